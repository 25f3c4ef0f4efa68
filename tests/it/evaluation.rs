//! `evaluate`, on minutiae where images would add only time.

use engine::evaluation;
use engine::evaluation::Setup;
use engine::gallery::Gallery;
use engine::progress::Progress;

use crate::support::*;

const TRUTH: &str = "latent,mate,group\nclear.xyt,m0,a\ntied.xyt,m1,a\nbroken.xyt,m2,b\n\
                     lost,m2,b\nstranger.xyt,,b\norphan.xyt,gone,b\n";

/// One latent is found first, one ties with a twin of its mate, two fail and two have no mate.
pub fn study() -> Scratch {
    let scratch = Scratch::new();
    let mut files = scratch.write_minutiae(0..4);
    files.push("twin.xyt".into());
    scratch.write("twin.xyt", random_minutiae(1) + "\n");
    scratch.run_on(&["enroll", "g.db"], &files).exits(0);
    for (name, seed) in [("clear", 0), ("tied", 1), ("stranger", 8), ("orphan", 9)] {
        scratch.write(&format!("set/{name}.xyt"), random_minutiae(seed));
    }
    scratch.write("set/broken.xyt", "");
    scratch.write("set/truth.csv", TRUTH);
    scratch
}

#[test]
fn ties_and_failures_count_against_the_mate_and_the_mateless_stand_apart() {
    let scratch = study();
    let run = scratch.run(&["evaluate", "g.db", "set/truth.csv", "--csv", "--top", "2"]).exits(1);
    assert!(run.stdout.starts_with("group,rank,rate,n"));
    let rows: Vec<String> = run.rows().iter().map(|row| row[..4].join(" ")).collect();
    let all = ["all 1 0.2500 4", "all 2 0.5000 4"];
    let groups = ["a 1 0.5000 2", "a 2 1.0000 2", "b 1 0.0000 2", "b 2 0.0000 2"];
    assert_eq!(rows, [&all[..], &groups].concat());
    run.says("refused broken.xyt")
        .says("refused lost")
        .says("its mate gone is not in the gallery")
        .says("2 with no mate, left out of the rates: stranger.xyt, orphan.xyt");
}

#[test]
fn a_table_saved_by_a_spreadsheet_gives_the_same_result() {
    let scratch = study();
    let body = TRUTH
        .replace("latent,mate,group", "Latent,MATE,Group\n,,")
        .replace(",m0", ",M0")
        .replace(",m1,a", ",m1,A.");
    let saved =
        format!("\u{feff}Spring study,,\n{body},,\n").replace(',', ";").replace('\n', "\r\n");
    scratch.write("set/saved.csv", saved);
    let cmc = |table| scratch.run(&["evaluate", "g.db", table, "--csv"]).stdout;
    assert_eq!(cmc("set/saved.csv"), cmc("set/truth.csv"));

    scratch.write("set/twice.csv", "latent,mate\nclear.xyt,m0\nclear.xyt,m1\n");
    let run = scratch.run(&["evaluate", "g.db", "set/twice.csv"]);
    run.exits(0).says("the table gives it 2 mates, and 1 of its marks were found");
    scratch.write("set/twice.csv", "latent,mate\nclear.xyt,m0\nclear.xyt,\n");
    let run = scratch.run(&["evaluate", "g.db", "set/twice.csv"]);
    run.exits(1).says("line 3: clear.xyt has another answer");
}

#[test]
fn curves_and_outcomes_are_written() {
    let scratch = study();
    let plots = ["--plot", "cmc.png", "--roc", "roc.png", "--open-set", "open.png"];
    scratch
        .run(&[&["evaluate", "g.db", "set/truth.csv", "--outcomes", "o.csv"], &plots[..]].concat());
    for plot in ["cmc.png", "roc.png", "open.png"] {
        assert!(image::open(scratch.path(plot)).unwrap().width() >= 600);
    }
    assert!(holds(&scratch.read("o.csv"), b"\ntied.xyt,m1,a,2,"));
    scratch.run(&["evaluate", "g.db", "set/truth.csv", "--outcomes", "set/truth.csv"]).exits(2);

    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let trials = evaluation::read_truth(&scratch.path("set/truth.csv")).unwrap();
    let outcomes =
        evaluation::run(&gallery, &trials, &Setup::default(), &Progress::default(), |_| {})
            .unwrap();
    let lowest = f64::from(f32::MIN).next_up();
    let roc = evaluation::roc(&outcomes).unwrap().at(lowest);
    assert_eq!((roc.false_rejects.count, roc.false_rejects.total), (2, 4));
    assert_eq!(roc.false_accepts.total, 4 + 4 + 5 + 5);
    let open_set = evaluation::open_set(&outcomes).unwrap();
    assert_eq!(open_set.false_negatives(lowest).count, 3);
    assert_eq!(open_set.false_positives(lowest).total, 4);
}

#[test]
fn given_orientation_fields_replace_the_estimated_ones() {
    let scratch = Scratch::with_gallery(2);
    scratch.write_latent(1);
    scratch.write("latents/truth.csv", "latent,mate\nl1,f1\n");
    let evaluate =
        || scratch.run(&["evaluate", "g.db", "latents/truth.csv", "--csv", "--flow", "flow"]);
    assert_eq!(evaluate().exits(1).says("l1.csv").rows()[0][..4], ["all", "1", "0.0000", "1"]);
    scratch.run(&["flow", "latents", "--out", "flow"]).exits(0);
    assert_eq!(evaluate().exits(0).rows()[0][..4], ["all", "1", "1.0000", "1"]);
}

#[test]
fn a_group_named_all_has_a_row_of_its_own_and_a_run_replaces_only_its_own_tables() {
    let scratch = study();
    scratch.write("set/t.csv", "latent,mate,group\nclear.xyt,m0,all\ntied.xyt,m1,b\n");
    let evaluate = |table| {
        let outputs = ["--outcomes", table, "--plot", "cmc.csv"];
        scratch.run(
            &[&["evaluate", "g.db", "set/t.csv", "--csv", "--top", "1"], &outputs[..]].concat(),
        )
    };
    let run = evaluate("outcomes.csv").exits(0);
    assert_eq!([run.column(0), run.column(3)], [["all", "all (group)", "b"], ["2", "1", "1"]]);
    evaluate("outcomes.csv").exits(0);
    evaluate("set/truth.csv").exits(1).says("--overwrite");
}
