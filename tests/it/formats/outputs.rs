//! What a result may replace, and saving where the volume lacks something.

use engine::formats::ImageFormat::Png;
use engine::formats::Overwrite;
use engine::formats::ResultKind::{Model, Plot, Print, Report, Table};

use super::specimens::{Sheet, pdf};
use super::*;
use crate::support::Scratch;

#[test]
fn no_command_replaces_evidence_or_markup_unasked() {
    let scratch = Scratch::with_gallery(1);
    scratch.write_latent(0);
    let other = encoded(Png, &stripes(20, 20), Some(500.0));
    let plot = formats::encode_figure(&stripes(8, 8)).unwrap();
    let commands: [(&[&str], _, &[u8]); 8] = [
        (&["convert", "prints/f0.png"], "other.png", &other),
        (&["convert", "latents/l0.png"], "old.markup.ron", b"Markup(cores: [(1, 2)])"),
        (&["convert", "latents/l0.png"], "old.lfis", &transactions::assorted()),
        (&["enhance", "latents/l0.png", "--out"], "other.png", &other),
        (&["convert", "prints/f0.png"], "plot.png", &plot),
        (&["gallery", "export", "g.db", "f0", "--out"], "other.dat", &other),
        (&["gallery", "export", "g.db", "f0", "--out"], "letter.docx", b"A statement"),
        (&["gallery", "export", "g.db", "f0", "--out"], "truth.csv", b"latent,mate"),
    ];
    for (command, name, before) in commands {
        scratch.write(name, before);
        scratch.run(&[command, &[name]].concat()).exits(1).says("--overwrite");
        assert!(scratch.read(name) == before);
        scratch.run(&[command, &[name, "--overwrite"]].concat()).exits(0);
        assert!(scratch.read(name) != before);
    }
    scratch.run(&["gallery", "export", "g.db", "f0", "--out", "other.dat"]).exits(0);
    scratch.run(&["stats", "twins", "--save-scores", "other.dat"]).exits(1).says("--overwrite");
}

#[test]
fn a_result_replaces_only_an_earlier_one_of_its_kind() {
    let scratch = Scratch::new();
    let scan = Sheet::of(&stripes(8, 8).into_luma8());
    let letter = Sheet { drawing: "BT (Letter) Tj ET".into(), ..scan.clone() };
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/1/worked.ridgecase");
    let case = casework::Case::open(fixture.as_ref(), "").unwrap();
    let kinds = [Plot, Report, Table("kind,score\n"), Model, Print];
    for (name, bytes, own) in [
        ("plot.png", formats::encode_figure(&stripes(8, 8)).unwrap(), Some(Plot)),
        ("plot.csv", b"series,rank,rate".to_vec(), Some(Plot)),
        ("report.pdf", casework::report::pdf(&case).unwrap(), Some(Report)),
        ("scores.csv", b"kind,score\n".to_vec(), Some(kinds[2])),
        ("own.model", b"Ridgeline".to_vec(), Some(Model)),
        ("people.csv", b"print,subject\n".to_vec(), None),
        ("letter.pdf", pdf(&[letter]), None),
        ("notes.txt", b"Seen at the window".to_vec(), None),
        ("scan.pdf", pdf(&[scan]), None),
        ("damaged.png", b"unreadable".to_vec(), None),
    ] {
        let path = scratch.write(name, bytes);
        let replacing = kinds.iter().filter(|&&kind| Overwrite::Never.check(&path, kind).is_ok());
        assert_eq!(Vec::from_iter(replacing), Vec::from_iter(&own), "{name}");
    }
}

/// Runs this test again under strace, which makes `calls` fail with `error`, as a share would.
#[cfg(target_os = "linux")]
fn on_a_share(calls: &str, error: &str) -> bool {
    let test = "formats::outputs::a_share_without_a_full_sync_or_a_careful_rename_can_be_saved_to";
    let mut strace = std::process::Command::new("strace");
    strace.args(["-f", "-o", "/dev/null", &format!("-einject={calls}:error={error}")]);
    let run = strace
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", test])
        .env("ON_A_SHARE", calls);
    String::from_utf8(run.output().unwrap().stdout).unwrap().contains("1 passed")
}

#[cfg(target_os = "linux")]
#[test]
fn a_share_without_a_full_sync_or_a_careful_rename_can_be_saved_to() {
    let Ok(failing) = std::env::var("ON_A_SHARE") else {
        assert!(
            on_a_share("fsync", "EOPNOTSUPP") && on_a_share("renameat2,link,linkat", "EOPNOTSUPP")
        );
        return assert!(!on_a_share("fsync", "EIO"), "a disk that fails must not go unnoticed");
    };
    let scratch = Scratch::new();
    formats::write_atomic(&scratch.path("export"), b"whole").unwrap();
    assert!(formats::Draft::of(&scratch.path("export")).unwrap().create().is_err());
    assert_eq!(scratch.read("export"), b"whole");
    // A case's own syncs are SQLite's.
    if failing != "fsync" {
        let (case, path) =
            (casework::Case::new("A", Default::default()).unwrap(), scratch.path("case"));
        case.save(&path).unwrap();
        assert_eq!(casework::Case::open(&path, "").unwrap().id, case.id);
    }
}
