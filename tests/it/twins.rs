//! The twin study, from scores and from prints.

use engine::synth::Finger;
use lab::studies::twins::{Scores, Study};

use crate::support::Scratch;

const SCORES: &str = "kind,score,class_a,class_b\ngenuine,90,W,W\ngenuine,8.5,L,L\ntwin,12,W,W\ntwin,9,L,R\n\
    unrelated,10,W,W\nunrelated,3,W,L\nunrelated,2,A,T\nunrelated,1,?,R\n";

fn table(scratch: &Scratch, file: &str, name: &str) -> Vec<String> {
    let run = scratch
        .run(&["stats", "twins", file, "--threshold", "10", "--csv", "--table", name])
        .exits(0);
    run.rows().iter().map(|row| format!("{}: {}", row[0], row[1])).collect()
}

#[test]
fn errors_classes_and_tests_follow_from_a_table_of_scores() {
    let scratch = Scratch::new();
    scratch.write("scores.csv", SCORES);
    let errors = [
        "false rejects: genuine: 50.00",
        "false accepts: twins: 50.00",
        "false accepts: unrelated: 25.00",
        "false accepts: unrelated, same class: 100.00",
        "false accepts: unrelated, different class: 0.00",
    ];
    assert_eq!(table(&scratch, "scores.csv", "errors"), errors);
    assert_eq!(table(&scratch, "scores.csv", "classes"), ["twins: 50.00", "unrelated: 33.33"]);
    assert_eq!(table(&scratch, "scores.csv", "tests")[0], "twins against unrelated: 0.7500");

    let saved = format!(
        "\u{feff}Twin study;;;\n\n{}",
        SCORES.to_uppercase().replace(',', ";").replace('.', ",")
    );
    scratch.write("saved.csv", saved.replace('\n', "\r\n"));
    assert_eq!(table(&scratch, "saved.csv", "errors"), errors);
}

#[test]
fn a_faulty_table_gets_its_cause_and_no_number() {
    let scratch = Scratch::new();
    for (content, cause) in [
        ("kind,value\ntwin,1\n", "no column `score`"),
        ("kind,score\nsibling,1\n", "line 2"),
        ("kind,score\nunrelated,1\n", "no twin pairs"),
        ("print,subject\na,1\n", "no column `twin`"),
        ("print,subject,twin\na,ann,bea\n", "another subject"),
        ("print,subject,twin\na,ann,bea\nb,bea,cat\nc,cat,\n", "two different twins"),
    ] {
        scratch.write("t.csv", content);
        assert_eq!(scratch.run(&["stats", "twins", "t.csv"]).exits(1).says(cause).stdout, "");
    }
}

#[test]
fn simulated_scores_are_labelled_and_have_the_published_rates() {
    let study = Study::new(&Scores::simulated(10_000, 1)).unwrap();
    let rates = [
        study.genuine.below(20.0),
        study.twin.at_least(20.0),
        study.unrelated.at_least(20.0),
        study.twin_classes_agree,
    ];
    for (rate, published) in rates.into_iter().zip([0.022, 0.0479, 0.0102, 0.775]) {
        assert!((rate.share() / published - 1.0).abs() < 0.1, "{rate}");
    }
    let scratch = Scratch::new();
    assert!(
        scratch
            .run(&["stats", "twins", "--plot", "roc.png", "--chart", "roc"])
            .exits(0)
            .stdout
            .starts_with("Simulated data")
    );
    assert!(image::open(scratch.path("roc.png")).is_ok());
}

#[test]
fn prints_of_twins_score_below_those_of_one_finger() {
    let scratch = Scratch::new();
    let (ann, cat) = (Finger::new(5, 0), Finger::new(5, 1));
    for (name, finger, index) in
        [("ann1", &ann, 0), ("ann2", &ann, 1), ("bea", &ann.twin(), 0), ("cat", &cat, 0)]
    {
        scratch.rolled(&format!("{name}.png"), finger, index);
    }
    scratch.write("t.csv", "print,subject,twin,class\nann1,Ann,Bea,W\nann2.png,Ann,,W\nbea,Bea,,whorl\ncat,Cat,,left loop\nlost,Dee,,\n");
    let run = scratch.run(&[
        "stats",
        "twins",
        "t.csv",
        "--csv",
        "--table",
        "scores",
        "--save-scores",
        "s.csv",
    ]);
    let rows = run.exits(1).says("lost: no such print").rows();
    let counts: Vec<_> = rows.iter().map(|row| format!("{}: {}", row[0], row[1])).collect();
    assert_eq!(counts, ["twins: 1", "unrelated: 2", "unrelated, different class: 2", "genuine: 1"]);
    assert!(rows[3][2].parse::<f64>().unwrap() > rows[0][2].parse::<f64>().unwrap(), "{rows:?}");
    assert_eq!(
        scratch.run(&["stats", "twins", "s.csv", "--csv", "--table", "scores"]).exits(0).rows(),
        rows
    );
}
