//! Saving, autosave, kills and tampering.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use casework::{Autosave, BrushStroke, Error};
use engine::formats;
use engine::ridges::Clarity;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::support::Scratch;

fn saved_case() -> (Scratch, Case, MarkId) {
    let (scratch, (case, mark, _)) = (Scratch::new(), searched_case());
    case.save(&scratch.path("a.ridgecase")).unwrap();
    (scratch, case, mark)
}

fn alter(scratch: &Scratch, sql: &str) {
    rusqlite::Connection::open(scratch.path("a.ridgecase")).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn a_case_reopens_as_it_was_with_its_originals_byte_for_byte() {
    let (scratch, mut case, mark) = saved_case();
    case.apply(Command::Remark(mark, "\"quoted\", \\ and 指紋\nsecond line".into())).unwrap();
    case.save(&scratch.path("a.ridgecase")).unwrap();
    let reopened = Case::open(&scratch.path("a.ridgecase"), "Colleague").unwrap();
    assert_eq!(*reopened, *case);
    assert_eq!(reopened.bytes(case.marks[0].image).unwrap(), &evidence("", 9.0).bytes);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
    let run = scratch.run(&["verify", "a.ridgecase", "--csv"]).exits(0).says("intact");
    assert_eq!(run.rows(), [["window-sill", "Draft", "", "", "", "", ""]]);
}

#[test]
fn every_kind_of_alteration_is_reported() {
    for (sql, words) in [
        (
            "UPDATE originals SET bytes = unhex(hex(bytes) || '00')",
            "window-sill.png does not have its recorded SHA-256",
        ),
        ("DELETE FROM originals", "card-2.png is missing"),
        (
            "UPDATE journal SET entry = replace(entry, 'First', 'Other') WHERE number = 4",
            "entry 4 was edited",
        ),
        ("UPDATE journal SET entry = 'nonsense' WHERE number = 3", "entry 3 cannot be replayed"),
        (
            "DELETE FROM journal WHERE number = 5",
            "entry 5 was edited, or an entry before it was removed",
        ),
        ("DELETE FROM journal WHERE number > 5", "does not end where it did"),
        ("UPDATE journal SET number = 99 WHERE number = 4", "entry 4 was edited"),
    ] {
        let (scratch, ..) = saved_case();
        alter(&scratch, sql);
        scratch.run(&["verify", "a.ridgecase"]).exits(1).says(words);
        scratch.run(&["report", "a.ridgecase", "--out", "a.pdf"]).exits(1).says(words);
        assert!(!scratch.path("a.pdf").exists());
    }
}

#[test]
fn no_flipped_bit_or_truncation_passes_as_another_case() {
    let (scratch, case, _) = saved_case();
    let (bytes, mut dice) = (scratch.read("a.ridgecase"), rand_pcg::Pcg64::seed_from_u64(1));
    let mut reported = 0;
    for round in 0..300 {
        let (mut damaged, at) = (bytes.clone(), dice.random_range(0..bytes.len()));
        if round % 10 == 0 {
            damaged.truncate(at)
        } else {
            damaged[at] ^= 1 << (round % 8)
        }
        match Case::open(&scratch.write("b.ridgecase", damaged), "") {
            // The bit was in unused space.
            Ok(opened) => assert_eq!(*opened, *case),
            Err(_) => reported += 1,
        }
    }
    assert!(reported > 100, "{reported}");
}

#[test]
fn a_newer_case_and_other_files_are_refused_and_untouched() {
    let (scratch, case, _) = saved_case();
    alter(&scratch, "PRAGMA user_version = 3");
    scratch.write("lift.png", &evidence("", 9.0).bytes);
    searched_case().0.save(&scratch.path("other.ridgecase")).unwrap();
    for (name, words) in [
        ("a.ridgecase", "newer Ridgeline"),
        ("lift.png", "left alone"),
        ("other.ridgecase", "left alone"),
    ] {
        let before = scratch.read(name);
        refused(case.save(&scratch.path(name)), words);
        refused(case.spare(&scratch.path(name)), "left alone");
        assert_eq!(scratch.read(name), before);
    }
    scratch.run(&["verify", "a.ridgecase"]).exits(1).says("newer").says("a.ridgecase");
    scratch.run(&["verify", "lift.png"]).exits(1).says("not a Ridgeline case");
    scratch.run(&["verify", "absent.ridgecase"]).exits(1).says("absent.ridgecase");
    scratch.run(&["report", "other.ridgecase", "--out", "other.ridgecase"]).exits(2);
}

#[test]
fn the_second_of_two_writers_is_told_and_overwrites_nothing() {
    let (scratch, mut first, mark) = saved_case();
    let path = scratch.path("a.ridgecase");
    let mut second = Case::open(&path, "Second").unwrap();
    first.apply(Command::Remark(mark, "one".into())).unwrap();
    first.save(&path).unwrap();
    assert!(matches!(second.save(&path), Err(Error::Diverged(_))));
    second.apply(Command::Remark(mark, "other".into())).unwrap();
    assert!(matches!(second.save(&path), Err(Error::Diverged(_))));
    assert_eq!(*Case::open(&path, "").unwrap(), *first);
}

#[test]
fn abandoned_work_is_offered_until_it_is_saved() {
    let (scratch, (case, ..)) = (Scratch::new(), searched_case());
    let [mut first, mut second] = [(); 2].map(|()| Autosave::new(scratch.path("data")));
    first.keep(&case).unwrap();
    assert_eq!(second.unsaved(), [], "its window is still open");
    drop(first);
    // A process that another test is starting can hold the lock for a moment longer.
    let mut attempts = (0..200).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    let unsaved = attempts.find_map(|_| second.unsaved().pop());
    let recovered = second.recover(&unsaved.unwrap(), "A").unwrap();
    assert_eq!(*recovered, *case);
    recovered.save(&scratch.path("kept.ridgecase")).unwrap();
    second.saved(&recovered, &scratch.path("kept.ridgecase")).unwrap();
    assert_eq!(second.recent(), [scratch.path("kept.ridgecase")]);
    assert_eq!(std::fs::read_dir(scratch.path("data/autosave")).unwrap().count(), 0);
    refused(Autosave::new(scratch.write("a file", "")).keep(&case), "a file");
}

const VICTIM: &str = "RIDGELINE_TEST_VICTIM";

/// Edits and saves for ever, announcing each save and confirming it with the journal's head.
fn save_until_killed(path: &Path) -> ! {
    let mut case = if path.exists() { Case::open(path, "A").unwrap() } else { searched_case().0 };
    loop {
        let period = case.revision() as f32;
        if case.revision().is_multiple_of(3) {
            case.add_latent(evidence("lift", period)).unwrap();
        }
        mark_up(&mut case, MarkId(0), View::Original, |markup| {
            markup.cores = vec![Point::new(period, 1.0)]
        });
        eprintln!("saving");
        case.save(path).unwrap();
        eprintln!("saved {}", case.journal().head());
    }
}

#[test]
fn two_hundred_kills_while_saving_lose_nothing_confirmed() {
    if let Some(path) = std::env::var_os(VICTIM) {
        save_until_killed(Path::new(&path));
    }
    let (scratch, mut dice) = (Scratch::new(), rand_pcg::Pcg64::seed_from_u64(4));
    let (mut confirmed, mut mid_save, mut saves) = (None, 0, 0);
    let mut round = Duration::from_millis(5);
    for kill in 0..200 {
        // A new file every so often, so that first saves are cut short too.
        let path = scratch.path(format!("{}.ridgecase", kill / 5));
        confirmed.take_if(|_| kill % 5 == 0);
        let mut victim = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["two_hundred_kills_while_saving", "--nocapture"])
            .env(VICTIM, &path)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(victim.stderr.take().unwrap()).lines().map(Result::unwrap);
        let mut last = lines.next().unwrap();
        // The delay spans one round of editing and saving, however slow the disk is.
        let started = Instant::now();
        let skipped: Vec<_> = lines.by_ref().take(2 * dice.random_range(0..2)).collect();
        if !skipped.is_empty() {
            round = started.elapsed();
        }
        std::thread::sleep(round.mul_f32(dice.random_range(0.0..1.2)));
        victim.kill().unwrap();
        victim.wait().unwrap();
        for line in skipped.into_iter().chain(lines) {
            assert!(line.starts_with("sav") || "saving".starts_with(&line), "{line}");
            if let Some(head) = line.strip_prefix("saved ").filter(|head| head.len() == 64) {
                (confirmed, saves) = (Some(head.to_owned()), saves + 1);
            }
            last = line;
        }
        mid_save += usize::from(last == "saving");
        if path.exists() || confirmed.is_some() {
            let case = Case::open(&path, "A").unwrap();
            let kept = |head: &String| {
                case.journal().lines().iter().any(|line| line.1.to_string() == *head)
            };
            assert!(confirmed.as_ref().is_none_or(kept), "kill {kill} lost a confirmed save");
        }
    }
    eprintln!("200 kills, {mid_save} of them inside a save; all {saves} confirmed saves kept");
    assert!(mid_save > 0 && saves > 0);
}

#[test]
fn reopening_an_older_save_keeps_the_copy_of_the_newer_work() {
    let (scratch, mut case, mark) = saved_case();
    let (path, mut autosave) = (scratch.path("a.ridgecase"), Autosave::new(scratch.path("data")));
    case.apply(Command::Remark(mark, "an hour's work".into())).unwrap();
    autosave.keep(&case).unwrap();
    let copies = || {
        let all =
            scratch.path("data/autosave").read_dir().unwrap().map(|file| file.unwrap().path());
        all.filter(|path| path.extension().unwrap() == "ridgecase").collect::<Vec<_>>()
    };
    assert!(Autosave::discard(&copies()[0]).is_err(), "a window is keeping it");
    autosave.saved(&Case::open(&path, "").unwrap(), &path).unwrap();
    assert_eq!(*Case::open(&copies()[0], "").unwrap(), *case);
}

#[test]
fn sql_that_a_case_brings_with_it_is_never_run() {
    let (scratch, mut case, mark) = saved_case();
    alter(&scratch, "CREATE TRIGGER t AFTER INSERT ON journal BEGIN DELETE FROM originals; END");
    case.apply(Command::Remark(mark, "one".into())).unwrap();
    case.save(&scratch.path("a.ridgecase")).unwrap();
    scratch.run(&["verify", "a.ridgecase"]).exits(0);
    alter(&scratch, "ALTER TABLE head RENAME TO h; CREATE VIEW head AS SELECT * FROM h");
    scratch.run(&["verify", "a.ridgecase"]).exits(1).says("structure of its file is damaged");
}

#[cfg(unix)]
#[test]
fn a_name_that_sqlite_would_interpret_is_just_a_name() {
    let (scratch, ..) = saved_case();
    for name in [":memory:", "file:b?mode=memory"] {
        scratch.write(name, scratch.read("a.ridgecase"));
        scratch.run(&["verify", name]).exits(0).says("intact");
    }
}

#[test]
fn minutiae_whose_scale_was_given_reopen() {
    let (scratch, mut case) = (Scratch::new(), Case::new("A", Purpose::Casework).unwrap());
    let file = Evidence::read(&scratch.write("m.xyt", "1200 20 30\n"), Some(1000.0)).unwrap();
    let mark = case.add_latent(file[0].clone()).unwrap();
    case.save(&scratch.path("a.ridgecase")).unwrap();
    let reopened = Case::open(&scratch.path("a.ridgecase"), "").unwrap();
    assert!(reopened.print(mark).unwrap().pixels == case.print(mark).unwrap().pixels);
}

#[test]
fn a_value_decision_and_a_clarity_map_arrive_with_their_mark() {
    let (mut sender, mark, _) = searched_case();
    for (clarity, x) in [(Clarity::SureEdges, 235.0), (Clarity::DoubtfulFlow, 250.0)] {
        let path = vec![Point::new(x, 145.0), Point::new(x, 165.0)];
        sender.edit(mark, Edit::Paint(BrushStroke { clarity, radius: 9.0, path })).unwrap();
    }
    let request = sender.build_request(&sender.draft_request(mark).unwrap()).unwrap().bytes;
    let incoming = Evidence::decode("in.lffs", request.into(), None).unwrap().remove(0);
    let sent = incoming.item.efs.quality.clone().unwrap();
    let mut case = Case::new("Receiver", Purpose::Casework).unwrap();
    let mark = case.add_latent(incoming).unwrap();
    let findings = &case.mark(mark).unwrap().findings;
    assert_eq!(findings.value, Some(Value::Identification));
    let map = findings.clarity_map(500.0).unwrap();
    assert!([1, 4].iter().all(|level| sent.cells.iter().any(|cell| cell == level)));
    assert!(sent.iter().all(|(at, &level)| map.get(at).map_or(0, |&found| found as u8) == level));
    assert!(case.log.last().unwrap().text.contains("\"Of value\" (First Examiner"));
}

#[test]
fn enrolled_minutiae_enter_a_case_at_their_scale_and_as_their_own_finger() {
    let scratch = Scratch::new();
    let views = [1, 2].map(|seed| {
        let text = crate::support::random_minutiae(seed);
        formats::decode("m", text.as_bytes(), None).unwrap().remove(0)
    });
    let template = formats::encode_template(formats::TemplateFormat::Iso19794, &views).unwrap();
    scratch.write("two.iso", template);
    scratch.write("bare.xyt", crate::support::random_minutiae(2).replace("# ppi 500", ""));
    scratch.run(&["enroll", "g.db", "two.iso", "bare.xyt", "--ppi", "250"]).exits(0);
    let gallery = engine::gallery::Gallery::open(scratch.path("g.db")).unwrap();
    for (name, zoom) in [("two-02", 1.0), ("bare", 2.0)] {
        let copy =
            Evidence::of_enrolled(&gallery, gallery.find(name).unwrap().unwrap().id).unwrap();
        assert_eq!(copy.item.markup.minutiae[0].at, views[1].markup.minutiae[0].at * zoom);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_leaves_the_case_and_the_report_as_they_were() {
    if let Some(path) = std::env::var_os(VICTIM) {
        let mut case = Case::open(path.as_ref(), "A").unwrap();
        case.apply(Command::Remark(MarkId(0), "long ".repeat(200_000))).unwrap();
        return refused(case.save(path.as_ref()), "a.ridgecase");
    }
    let (scratch, case, _) = saved_case();
    let limited = |blocks: usize, program: &Path, args: &[&str]| -> crate::support::Run {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"")]);
        shell.arg(program).args(args).env(VICTIM, "a.ridgecase").current_dir(scratch.path(""));
        shell.output().unwrap().into()
    };
    let saving =
        limited(800, &std::env::current_exe().unwrap(), &["leaves_the_case_and_the_report"]);
    assert!(saving.exits(0).stdout.contains("1 passed"));
    assert_eq!(*Case::open(&scratch.path("a.ridgecase"), "").unwrap(), *case);

    scratch.write("a.pdf", "the earlier report");
    let report = ["report", "a.ridgecase", "--out", "a.pdf"];
    limited(8, env!("CARGO_BIN_EXE_ridgeline").as_ref(), &report).exits(1).says("a.pdf");
    assert_eq!(scratch.read("a.pdf"), b"the earlier report");
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 2);
}

/// Appends an entry as a release with other rules might have written it.
pub fn append_entry(scratch: &Scratch, case: &Case, command: Command) {
    let stamp = casework::Stamp { examiner: "Earlier".into(), ..Default::default() };
    append_entry_as(scratch, case, &stamp, command);
}

pub fn append_entry_as(scratch: &Scratch, case: &Case, stamp: &casework::Stamp, command: Command) {
    let (time, examiner, software) = (stamp.time, stamp.examiner.clone(), "0.0.9".into());
    let text = ron::to_string(&casework::Entry { time, examiner, software, command }).unwrap();
    let hash = casework::Digest::of(format!("{}{text}", case.journal().head()).as_bytes());
    let file = rusqlite::Connection::open(scratch.path("a.ridgecase")).unwrap();
    file.execute("INSERT INTO journal VALUES (NULL, ?, ?)", (text, hash.to_string())).unwrap();
    file.execute("UPDATE head SET hash = ?", [hash.to_string()]).unwrap();
}

#[test]
fn history_is_checked_for_structure_and_only_new_commands_for_policy() {
    let (scratch, mut case, mark) = saved_case();
    let unfounded = Command::Resolve(mark, "Talked over".into());
    assert!(case.apply(unfounded.clone()).is_err(), "nothing is disputed");
    append_entry(&scratch, &case, unfounded);
    let reopened = Case::open(&scratch.path("a.ridgecase"), "Reader").unwrap();
    assert_eq!(reopened.resolutions.len(), 1);

    append_entry(&scratch, &reopened, Command::Sign(MarkId(99)));
    assert!(matches!(Case::open(&scratch.path("a.ridgecase"), "Reader"), Err(Error::Damaged(_))));
}

#[cfg(unix)]
#[test]
fn unsaved_work_is_closed_to_other_users() {
    use std::os::unix::fs::MetadataExt;
    let (scratch, (case, ..)) = (Scratch::new(), searched_case());
    Autosave::new(scratch.path("data")).keep(&case).unwrap();
    assert_eq!(scratch.path("data/autosave").metadata().unwrap().mode() & 0o077, 0);
}
