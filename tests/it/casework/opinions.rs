//! A signed opinion is complete, and nothing changes it.

use casework::{Challenge, Notes, Pair, Settings, Standing};
use engine::formats;
use proptest::prelude::*;

use super::file::append_entry;
use super::*;
use crate::support::Scratch;

fn identify(case: &mut Case, mark: MarkId, against: MarkId) {
    let at = Point::new(240.0, 150.0);
    compare(case, mark, against, |it| it.pairs = vec![Pair::new(at, at)]);
    conclude(case, mark, against, Conclusion::Identification);
}

#[test]
fn relabelling_a_print_is_flagged_and_only_a_new_opinion_names_another_person() {
    let (scratch, (mut case, mark, listed)) = (Scratch::new(), searched_case());
    relabel(&mut case, listed[0], "Ann Lee", "right index");
    identify(&mut case, mark, listed[0]);
    sign(&mut case, mark);
    relabel(&mut case, listed[0], "Bo Roe", "left thumb");
    for text in [report_of(&case), notes_of(&case)] {
        tells(
            &text,
            &[
                "Identification: Ann Lee, right index",
                "was relabelled as card-0 (Bo Roe, left thumb)",
            ],
        );
        omits(&text, &["Identification: Bo Roe", "with card-0 (Bo Roe", "1. card-0 (Bo Roe"]);
    }
    let sent =
        formats::decode("x", &case.build_comparison(mark, listed[0]).unwrap().bytes, None).unwrap();
    assert_eq!(sent[1].finger, "right index".parse().ok());
    case.save(&scratch.path("c")).unwrap();
    scratch.run(&["verify", "c"]).exits(0).says("relabelled");

    sign(&mut case, mark);
    let report = report_of(&case);
    tells(
        &report,
        &[
            "| Identification: Bo Roe, left thumb",
            "This supersedes opinion",
            "Identification: Ann Lee",
        ],
    );
    omits(&report, &["relabelled"]);
    assert_eq!(case.opinions[1].statement.supersedes.as_ref(), Some(&case.opinions[0].stamp.hash));
    refused(case.sign(mark, "", Some(&key("A"))), "signed already");
}

#[test]
fn two_marks_are_identified_to_two_fingers_of_one_card() {
    let (mut case, first, listed) = searched_case();
    let second = case.add_mark_beside(first).unwrap();
    case.edit(second, Edit::Value(Some(Value::Identification))).unwrap();
    for (mark, finger) in [(first, "2"), (second, "6")] {
        identify(&mut case, mark, listed[0]);
        compare(&mut case, mark, listed[0], |it| it.position = finger.parse().ok());
        sign(&mut case, mark);
    }
    tells(
        &report_of(&case),
        &[
            "window-sill | Identification: Suspect 0, right index |",
            "(2) | Identification: Suspect 0, left thumb |",
        ],
    );
}

#[test]
fn a_contradiction_or_an_empty_basis_must_be_answered_in_writing() {
    type Work = fn(&mut Case, MarkId, &[MarkId]);
    fn second_print(case: &mut Case, listed: &[MarkId], finger: &str) {
        relabel(case, listed[0], "Ann", "2");
        relabel(case, listed[1], "Ann", finger);
    }
    let faults: [(Challenge, Work); 6] = [
        (Challenge::SeveralPersons, |case, mark, listed| identify(case, mark, listed[1])),
        (Challenge::SeveralFingers, |case, mark, listed| {
            second_print(case, listed, "3");
            identify(case, mark, listed[1]);
        }),
        (Challenge::IdentifiedAndExcluded, |case, mark, listed| {
            second_print(case, listed, "2");
            conclude(case, mark, listed[1], Conclusion::Exclusion);
        }),
        (Challenge::NoFeatures, |case, mark, listed| {
            compare(case, mark, listed[0], |it| it.pairs.clear())
        }),
        (Challenge::NoBasis, |case, mark, listed| {
            compare(case, mark, listed[0], |it| it.reason.clear())
        }),
        (Challenge::NoConclusion, |case, mark, listed| {
            compare(case, mark, listed[0], |it| it.conclusion = None)
        }),
    ];
    for (challenge, work) in faults {
        let (mut case, mark, listed) = searched_case();
        identify(&mut case, mark, listed[0]);
        assert_eq!(case.challenges(&case.marks[mark.0]), []);
        work(&mut case, mark, &listed);
        assert_eq!(case.challenges(&case.marks[mark.0]), [challenge]);
        refused(case.sign(mark, " ", Some(&key("A"))), &challenge.to_string());
        case.sign(mark, "I have my reasons", Some(&key("A"))).unwrap();
        tells(
            &report_of(&case),
            &[&format!("{challenge}. The examiner explains: I have my reasons")],
        );
    }
}

#[test]
fn a_signature_of_format_1_names_what_then_stood_and_its_faults_are_flagged() {
    let (scratch, (mut case, mark, listed)) = (Scratch::new(), searched_case());
    listed[..2].iter().for_each(|&print| identify(&mut case, mark, print));
    refused(case.apply(Command::Sign(mark)), "only signing");
    case.save(&scratch.path("a.ridgecase")).unwrap();
    append_entry(&scratch, &case, Command::Sign(mark));
    let mut case = Case::open(&scratch.path("a.ridgecase"), "Later").unwrap();
    relabel(&mut case, listed[0], "Bo Roe", "");
    assert_eq!(case.standing(mark), Standing::Unverified);
    tells(
        &report_of(&case),
        &[
            "Identification: Suspect 0\nIdentification: Suspect 1",
            "more than one person. It was signed without an explanation",
            "relabelled as card-0 (Bo Roe)",
            "Unverified, on typed names",
        ],
    );
}

/// One of every kind of later command. A refusal is as good as any other result.
fn meddle(case: &mut Case, kind: u8, target: usize) {
    let (mark, other) = (MarkId(0), MarkId(target % case.marks.len()));
    let notes = Notes { exhibit: format!("later {target}"), ..Notes::default() };
    let finger = (1 + target % 10).to_string().parse().ok();
    let source = Exemplar {
        subject: format!("Later {target}"),
        finger,
        suspect: true,
        ..Exemplar::default()
    };
    let said = [None, Some(Conclusion::Exclusion), Some(Conclusion::Identification)][target % 3];
    let comparison = Comparison { conclusion: said, ..Comparison::default() };
    let markup = Markup { ppi: Some(700.0), ..Markup::default() };
    _ = match kind {
        0 | 1 => case.edit(other, Edit::Source(source)),
        2 => case.edit(other, Edit::Label(format!("later {target}"))),
        3 => case.edit(other, Edit::Remove),
        4 => case.edit(other, Edit::Markup { markup, view: View::Machine }),
        5 => case.edit(mark, Edit::Value(Some(Value::ALL[target % 4]))),
        6 => case.edit(mark, Edit::Notes(notes)),
        7 => case.edit(mark, Edit::Compare { against: other, comparison }),
        8 => case.edit(other, Edit::Develop(vec![engine::print::Operation::Invert.into()])),
        9 => case.apply(Command::Undo),
        10 => case.apply(Command::Redo),
        11 => case.apply(Command::Settings(Settings { blind_lists: true, ..Settings::default() })),
        12 => case.apply(Command::Assist { mark, aid: casework::Aid::ALL[target % 4] }),
        13 => case.add_exemplar(evidence("later", 30.0 + target as f32), source).map(drop),
        14 => case.apply(Command::View { mark, against: other }),
        15 => case.none_of_these(mark).map(drop),
        _ => case.sign(mark, "later", Some(&key("Later"))),
    };
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]
    #[test]
    fn no_later_commands_change_what_a_signed_opinion_says(
        commands in prop::collection::vec((0..17_u8, 0..30_usize), 1..25),
    ) {
        let (mut case, mark, listed) = searched_case();
        relabel(&mut case, listed[0], "Ann Lee", "2");
        identify(&mut case, mark, listed[0]);
        // No pair is charted, since drawing takes time.
        compare(&mut case, mark, listed[0], |it| it.pairs[0].uncharted = true);
        conclude(&mut case, mark, listed[1], Conclusion::Exclusion);
        sign(&mut case, mark);
        let (signed, notes) = (case.opinions[0].clone(), notes_of(&case));
        commands.into_iter().for_each(|(kind, target)| meddle(&mut case, kind, target));

        let scratch = Scratch::new();
        case.save(&scratch.path("c")).unwrap();
        let case = Case::open(&scratch.path("c"), "").unwrap();
        prop_assert_eq!(&case.opinions[0], &signed);
        let (report, later_notes) = (report_of(&case), notes_of(&case));
        for text in [&report, &later_notes] {
            tells(text, &["Identification: Ann Lee, right index", "Prints excluded: Suspect 1", signed.stamp.hash.short()]);
        }
        if case.opinions.len() == 1 {
            tells(&report, &["window-sill | Identification: Ann Lee, right index\nPrints excluded: Suspect 1"]);
            let part = |from, to| &notes[notes.find(from).unwrap()..notes.rfind(to).unwrap()];
            tells(&later_notes, &[part("The whole original", "\nSearch 1"), part("Comparison and evaluation", "\nOpinion\n")]);
        }
    }
}

#[test]
fn a_full_stop_is_no_answer_and_a_changed_case_number_is_flagged() {
    let (mut case, mark, _) = searched_case();
    let numbered =
        |title: &str| Command::Settings(Settings { title: title.into(), ..Settings::default() });
    case.apply(numbered("C-1")).unwrap();
    case.edit(mark, Edit::Value(Some(Value::Identification))).unwrap();
    refused(case.check_signature(mark, "Ann", " . "), "no conclusion");
    sign(&mut case, mark);
    case.apply(numbered("C-199")).unwrap();
    tells(&report_of(&case), &["signed under the case number C-1,"]);
    tells(&notes_of(&case), &["number C-1, ", "number C-199, "]);
}
