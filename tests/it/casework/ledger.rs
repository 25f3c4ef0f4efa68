//! A journal whose end was cut off, with every hash in its file put right.

use casework::{Autosave, Ledger};

use super::*;
use crate::support::Scratch;

#[test]
fn a_dispute_that_was_cut_off_is_noticed_by_each_witness() {
    let (scratch, (mut case, mark, listed)) = (Scratch::new(), searched_case());
    conclude(&mut case, mark, listed[0], Conclusion::Identification);
    sign(&mut case, mark);
    case.save(&scratch.path("signed")).unwrap();
    case.apply(case.write_package(&[mark], &scratch.path("package")).unwrap()).unwrap();
    case.save(&scratch.path("cut")).unwrap();
    let mut hers = Case::open(&scratch.path("package"), "Second Examiner").unwrap();
    hers.edit(MarkId(0), Edit::Value(Some(Value::NoValue))).unwrap();
    sign(&mut hers, MarkId(0));
    hers.save(&scratch.path("returned")).unwrap();
    case.merge(&hers).unwrap();
    case.save(&scratch.path("whole")).unwrap();

    let head = case.journal().head().to_string();
    for (option, witness, words) in [
        ("--holds", &*head, "no entry has that SHA-256"),
        ("--against", "returned", "holds work that the case lacks"),
        ("--against", "whole", "which this file lacks"),
    ] {
        scratch.run(&["verify", "cut", option, witness]).exits(1).says(words);
        scratch.run(&["verify", "whole", option, witness]).exits(0).says("intact");
    }
    scratch.run(&["verify", "signed", "--against", "returned"]).exits(1).says("no record");
    scratch.run(&["verify", "whole", "--holds", "a"]).exits(1).says("12 hexadecimal digits");

    let (data, mut cut) = (scratch.path("data"), Case::open(&scratch.path("cut"), "").unwrap());
    let (ledger, mut autosave) = (Ledger::new(&data), Autosave::new(data.clone()));
    autosave.saved(&case, &scratch.path("whole")).unwrap();
    autosave.saved(&cut, &scratch.path("cut")).unwrap();
    for command in [&["verify", "cut"][..], &["report", "cut", "--out", "r.pdf"]] {
        let output = scratch.command(command).env("RIDGELINE_DATA", &data).output().unwrap();
        crate::support::Run::from(output).exits(1).says("entries were cut off");
    }
    cut.apply(Command::FallShort(ledger.missing_from(&cut).unwrap())).unwrap();
    assert_eq!(ledger.missing_from(&cut), None);
    let signed = format!("up to entry {}.", cut.opinions[0].stamp.entry);
    tells(&report_of(&cut), &["Missing entries: The case had been saved", &head[..12], &signed]);
}
