//! A case's size and time grow no faster than the work in it.

use casework::{Mark, Pair, Side, Trace};
use engine::print::{Dab, Notch, Operation, Step};

use super::*;
use crate::support::Scratch;

fn journal_bytes(case: &Case) -> usize {
    case.journal().lines().iter().map(|line| line.0.len()).sum()
}

/// A stroke, a notch, a minutia, a pair and a trace in each round.
fn worked(rounds: u16) -> Case {
    let (mut case, mark, listed) = searched_case();
    let mut steps = [Operation::DodgeAndBurn(Vec::new()), Operation::Notches(Vec::new())];
    for round in (0..rounds).map(f32::from) {
        let path = Vec::from_iter((0..60_u8).map(|x| Point::new(x.into(), round)));
        for changed in 0..2 {
            match &mut steps[changed] {
                Operation::DodgeAndBurn(dabs) => {
                    dabs.push(Dab { path: path.clone(), radius: 30.0, stops: 0.5 })
                }
                Operation::Notches(all) => {
                    all.push(Notch { at: Point::new(0.2, round / 1000.0), radius: 0.01 })
                }
                _ => {}
            }
            case.edit(mark, Edit::Develop(steps.clone().map(Step::from).into())).unwrap();
        }
        mark_up(&mut case, mark, View::Adjusted, |it| it.minutiae.insert(1, minutia(9.0, round)));
        compare(&mut case, mark, listed[0], |it| {
            it.pairs.push(Pair::new(path[0], path[1]));
            it.traces.push(Trace { side: Side::Mark, points: path });
        });
    }
    assert_eq!(case.marks[mark.0].markup().steps, steps.map(Step::from));
    case
}

#[test]
fn an_edit_journals_only_what_is_new_and_replays_whole() {
    let (scratch, [few, mut many]) = (Scratch::new(), [10, 100].map(worked));
    let sizes = [&few, &many].map(journal_bytes);
    assert!(sizes[1] < 10 * sizes[0], "{sizes:?}");
    let Mark { findings, comparisons, .. } = &many.marks[0];
    let compared = comparisons.values().next().unwrap();
    assert_eq!([findings.markup.minutiae.len(), compared.pairs.len()], [102, 100]);

    (0..3).for_each(|_| many.apply(Command::Undo).unwrap());
    let undone = &many.log.last().unwrap().text;
    assert_eq!(undone, "Undone: Darkroom: notches changed; notches in the spectrum: 100");
    many.save(&scratch.path("case")).unwrap();
    assert!(*Case::open(&scratch.path("case"), "").unwrap() == *many);
}

/// Each mark has a list of 20, five of them compared and one charted. All are signed and verified.
fn verified(marks: u16, scratch: &Scratch) -> Case {
    let mut case = Case::new("First Examiner", Purpose::Casework).unwrap();
    case.apply(Command::Adopt(roster(&["First Examiner", "Second Examiner"]))).unwrap();
    let mut periods = (0..).map(|step: u16| 8.0 + f32::from(step) / 200.0);
    let mut next = |name: String| evidence(&name, periods.next().unwrap());
    for number in 0..marks {
        let mark = case.add_latent(next(format!("mark-{number}"))).unwrap();
        let minutiae = Vec::from_iter((1..13_u8).map(|it| minutia(20.0 * f32::from(it), 99.0)));
        let pairs = Vec::from_iter(minutiae.iter().map(|it| Pair::new(it.at, it.at)));
        mark_up(&mut case, mark, View::Original, |markup| markup.minutiae = minutiae);
        case.edit(mark, Edit::Value(Some(Value::Identification))).unwrap();
        let candidate = |rank: u8| {
            let source = Exemplar { subject: format!("S{number}-{rank}"), ..Exemplar::default() };
            (next(format!("print-{number}-{rank}")), source, 90.0 - f32::from(rank))
        };
        let list = Returned { candidates: (0..20).map(candidate).collect(), ..Default::default() };
        let listed = case.record_search(mark, list).unwrap();
        compare(&mut case, mark, listed[0], |it| {
            (it.pairs, it.conclusion) = (pairs, Some(Conclusion::Identification))
        });
        listed[1..5].iter().for_each(|&it| conclude(&mut case, mark, it, Conclusion::Exclusion));
        sign(&mut case, mark);
    }
    let (marks, path) = (Vec::from_iter(case.latents().cloned()), scratch.path(marks.to_string()));
    let ids = Vec::from_iter(marks.iter().map(|mark| mark.id));
    case.apply(case.write_package(&ids, &path).unwrap()).unwrap();
    let mut hers = Case::open(&path, "Second Examiner").unwrap();
    for mark in marks {
        let copy = counterpart(&case, mark.id);
        hers.edit(copy, Edit::Value(mark.findings.value)).unwrap();
        hers.apply(Command::Commit(copy)).unwrap();
        for (print, conclusion) in mark.comparisons.iter().map(|(id, it)| (*id, it.conclusion)) {
            conclude(&mut hers, copy, counterpart(&case, print), conclusion.unwrap());
        }
        sign(&mut hers, copy);
    }
    case.merge(&hers).unwrap();
    case
}

#[test]
#[ignore = "writes cases of 9 and 90 marks into the folder that KEEP names, for timing commands"]
fn write_cases() {
    let (scratch, folder) = (Scratch::new(), std::env::var_os("KEEP").unwrap());
    for marks in [9, 90] {
        let path = std::path::Path::new(&folder).join(format!("{marks}.ridgecase"));
        verified(marks, &scratch).save(&path).unwrap();
    }
}
