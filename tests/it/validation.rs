//! The truth table's check and the validation report, on minutiae, which search at once.

use casework::Digest;
use casework::validation::{
    Calibration, Checker, Criteria, Earlier, Fault, Held, Inputs, TruthTable,
};
use engine::evaluation::{Outcome, read_truth};
use engine::formats::Item;
use engine::formats::ansi_nist::{self, Envelope};
use engine::gallery::Gallery;

use crate::evaluation::study;
use crate::support::*;

/// The words of a PDF, with single spaces.
pub fn words_of(pdf: &[u8]) -> String {
    let document = lopdf::Document::load_mem(pdf).unwrap();
    let pages: Vec<u32> = document.get_pages().into_keys().collect();
    document.extract_text(&pages).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn tells(pdf: &[u8], all: &[&str]) {
    let bare = |text: &str| text.replace(' ', "");
    let words = words_of(pdf);
    all.iter().for_each(|text| assert!(bare(&words).contains(&bare(text)), "{text:?} in {words}"));
}

fn report(scratch: &Scratch, table: &str, options: &[&str]) -> Run {
    scratch.run(&[&["evaluate", "g.db", table, "--report"], options].concat())
}

#[test]
fn the_report_alone_gives_version_hashes_rows_left_out_and_rates() {
    let scratch = study();
    scratch.write("set/copy.xyt", scratch.read("set/clear.xyt"));
    let table = [scratch.read("set/truth.csv"), b"tied.xyt,m1,a\n".to_vec()].concat();
    scratch.write("set/truth.csv", &table);
    report(&scratch, "set/truth.csv", &["v.pdf"]).exits(1).says("No criteria set. 1 row left out");
    let hash = |file| Digest::of(&scratch.read(file)).to_string();
    let listed = ["broken", "clear", "orphan", "stranger", "tied"].map(|name| {
        format!("{}  {name}.xyt\n", Digest::of(&scratch.read(&format!("set/{name}.xyt"))))
    });
    tells(
        &scratch.read("v.pdf"),
        &[
            concat!("Ridgeline ", env!("CARGO_PKG_VERSION")),
            &hash("set/truth.csv"),
            &hash("set/tied.xyt"),
            &Digest::of(listed.concat().as_bytes()).to_string(),
            "6: 4 with a mate in the gallery, 1 with no mate, 1 left out. Could not be searched: 2",
            "Mate at rank 1 25.0% (4.6 to 69.9), 1 of 4",
            "Misses (FNIR) 75.0% (30.1 to 95.4), 3 of 4",
            "Its stated mate, gone, is not in the gallery",
            "It repeats a row above",
            "not searched: copy",
            "neither passes nor fails",
            "How well chance held",
        ],
    );
    report(&scratch, "set/truth.csv", &["v.txt"]).exits(2).says("must end in .pdf");
    report(&scratch, "set/truth.csv", &["nowhere/v.pdf"]).exits(2).says("does not exist");
    report(&scratch, "set/truth.csv", &["v.pdf", "--earlier", "v.pdf"])
        .exits(2)
        .says("is an input");
}

#[test]
fn criteria_decide_the_status_and_one_that_could_mislead_is_refused() {
    let scratch = study();
    scratch.write("set/two.csv", "latent,mate,group\nclear.xyt,m0,a\ntied.xyt,m1,b\n");
    let judged = |criteria: &str| {
        scratch.write("c.csv", criteria);
        report(&scratch, "set/two.csv", &["v.pdf", "--criteria", "c.csv"])
    };
    judged(
        "\u{feff}Measure;Limit;Group\r\nRank-1;>= 50 %;\r\nrank\u{a0}1;99,5;A\r\nFailed;0;all\r\n",
    )
    .exits(0)
    .says("v.pdf: Criteria met");
    tells(&scratch.read("v.pdf"), &["at least 99.5% of the group A", "CRITERIA MET"]);
    let criteria = Criteria::read(&scratch.path("c.csv")).unwrap();
    criteria.write(&scratch.path("again.csv")).unwrap();
    assert_eq!(Criteria::read(&scratch.path("again.csv")).unwrap(), criteria);

    judged("measure,limit,judged\nrank 1,50,interval\nrank 2,100,\n")
        .exits(1)
        .says("not met: Mate at rank 1: at least 50%, with the whole interval")
        .says("1 criterion not met");
    judged("measure,limit\nrank 1,0.9\n")
        .exits(1)
        .says("line 2: `0.9` is ambiguous: write 0.9% or 90%");
    judged("measure,limit\nspeed,9\n").exits(1).says("`speed` is none of");
    judged("measure,limit,grade\nrank 1,9,a\n").exits(1).says("`grade`");
    judged("measure,limit\nrank 50,9\n").exits(2).says("stops at rank 20");
    judged("measure,limit,group\nrank 1,9,c\n").exits(2).says("no latent is in that group");
    judged("measure,limit\nrank 20,99\n").exits(1).says("the gallery is too small");
    judged("measure,limit\nworse,0\n").exits(2).says("no earlier run");
}

#[test]
fn a_run_is_compared_with_an_earlier_report_or_its_outcomes_latent_by_latent() {
    let scratch = study();
    scratch.write("set/t.csv", "latent,mate\nclear.xyt,m0\ntied.xyt,m1\nstranger.xyt,\n");
    report(&scratch, "set/t.csv", &["first.pdf", "--outcomes", "first.csv"]).exits(0);
    for earlier in ["first.pdf", "first.csv"] {
        report(&scratch, "set/t.csv", &["same.pdf", "--earlier", earlier])
            .exits(0)
            .says("0 did worse, 0 better, 0 changed only in score, and 3 did not change");
    }

    report(&scratch, "set/t.csv", &["ours.pdf", "--method", "fomfe"]).exits(0);
    for other in ["--as-published", "--refinements=1"] {
        let options = ["other.pdf", "--method", "fomfe", other, "--earlier", "ours.pdf"];
        report(&scratch, "set/t.csv", &options).exits(0);
        tells(&scratch.read("other.pdf"), &["Settings CHANGED"]);
    }

    scratch.write("rival.xyt", random_minutiae(0) + "\n");
    scratch.run(&["enroll", "g.db", "rival.xyt"]).exits(0);
    scratch.run(&["gallery", "remove", "g.db", "twin"]).exits(0);
    scratch.write("set/tied.xyt", random_minutiae(1) + "\n\n");
    scratch.write("set/t.csv", "latent,mate\nclear.xyt,m0\ntied.xyt,m1\norphan.xyt,\n");
    scratch.write("c.csv", "measure,limit\nworse,0\n");
    report(&scratch, "set/t.csv", &["next.pdf", "--earlier", "first.pdf", "--criteria", "c.csv"])
        .exits(1)
        .says("1 did worse, 1 better")
        .says("not met: Worse than earlier");
    tells(
        &scratch.read("next.pdf"),
        &[
            "Settings The same",
            "Gallery CHANGED",
            "clear.xyt 1 → 2",
            "tied.xyt 2 → 1",
            "markup has changed",
            "1 gained and 1 lost",
            "a probability of 1.000",
            "Only in the earlier run, with no mate",
            "Only in this run, with no mate",
        ],
    );

    let pdf = scratch.read("first.pdf");
    let whole = Earlier::read(&scratch.path("first.pdf")).unwrap().run;
    let attachment = pdf.windows(13).position(|it| it == b"/EmbeddedFile").unwrap();
    let places = (0..pdf.len()).step_by(pdf.len() / 20).chain((attachment..).step_by(40).take(20));
    for place in places.filter(|&place| place > 4 && place < pdf.len()) {
        let mut damaged = pdf.clone();
        damaged[place] ^= 0x10;
        match Earlier::read(&scratch.write("damaged.pdf", damaged)) {
            Ok(earlier) => assert_eq!(earlier.run, whole),
            Err(error) => assert!(error.to_string().contains("damaged:"), "{place}: {error}"),
        }
    }
}

#[test]
fn the_markup_of_a_transactions_one_latent_is_hashed_and_a_changed_table_is_refused() {
    let scratch = study();
    let print = |latent| Item { latent, ..Item::new(finger(0).plain(0).print, Default::default()) };
    let envelope = Envelope::at("2026-03-04T05:06:07Z".parse().unwrap());
    let both = ansi_nist::collection(&envelope, &[print(true), print(false)]).unwrap();
    scratch.write("set/both.an2", both.to_bytes());
    scratch.write("set/both-01.markup.ron", "Markup()");
    let table = scratch.write("set/t.csv", "latent,mate\nboth,m0\n");
    let (gallery, trials) =
        (Gallery::open(scratch.path("g.db")).unwrap(), read_truth(&table).unwrap());
    let take = || Inputs::take(&gallery, Some(&table), &trials, None);
    let inputs = take().unwrap();
    let hashed: Vec<_> = inputs.every_file().into_iter().map(|file| &file.name).collect();
    assert_eq!(hashed, ["both-01.markup.ron", "both.an2"]);

    scratch.write("set/t.csv", "latent,mate\nboth,m1\n");
    assert!(take().unwrap_err().to_string().contains("has changed"));
}

#[test]
fn chance_fails_only_on_more_than_luck() {
    let searches = |bold: usize| -> Vec<Outcome> {
        let chance = |index| if index < bold { 0.001 } else { 0.9 };
        (0..200)
            .map(|i| Outcome { non_mate_chance: Some(chance(i)), ..Outcome::default() })
            .collect()
    };
    assert_eq!(Calibration::at(0.01, &searches(3)).held(), Held::AsStated);
    assert_eq!(Calibration::at(0.0011, &searches(1)[..100]).held(), Held::AsStated);
    assert_eq!(Calibration::at(0.01, &searches(9)).held(), Held::TooOften);
    assert_eq!(Calibration::at(0.5, &searches(9)).held(), Held::LessOften);
}

#[test]
fn a_truth_table_is_built_from_names_and_each_kind_of_fault_is_found() {
    let scratch = study();
    scratch.write("set/m2-left.xyt", random_minutiae(2) + "\n\n");
    scratch.write("set/copy.xyt", scratch.read("set/stranger.xyt"));
    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let mut built = TruthTable::of_folder(&scratch.path("set"), None).unwrap();
    assert_eq!((built.rows.len(), built.fill_mates_by_name(&gallery).unwrap()), (7, 1));
    assert!(built.rows.iter().any(|row| (&*row.latent, &*row.mate) == ("m2-left", "m2")));

    let rows =
        "clear,m0\nm2-left,M2\nm2-left,M2\nm2-left,\nbroken,twni\nstranger,\ncopy,\nlost,m9\n,m3\n";
    let table =
        TruthTable::read(&scratch.write("set/t.csv", format!("latent,mate\n{rows}"))).unwrap();
    let check = Checker::new(&gallery, None).unwrap().check(&table).unwrap();
    let faults = |row| check.of_row(row).cloned().collect::<Vec<_>>();
    assert_eq!(faults(0), [Fault::Enrolled("m0".into())]);
    assert_eq!([1, 2, 3].map(faults), [vec![], vec![Fault::Repeats], vec![Fault::Contradicts]]);
    assert!(
        matches!(&faults(4)[..], [Fault::Unusable(_), Fault::MateMissing(Some(it))] if it == "twin")
    );
    assert_eq!(faults(6), [Fault::SameImage("stranger".into())]);
    assert!(matches!(faults(7)[..], [Fault::Unusable(_), Fault::MateMissing(None)]));
    assert_eq!(faults(8), [Fault::NoName]);
    assert_eq!(
        (check.can_run(), &check.unlisted[..]),
        (false, &["orphan".into(), "tied".into()][..])
    );
}
