//! Persons, their neutral labels, and conclusions about the whole of one.

use casework::{Notes, Skin};
use engine::print::Position;

use super::*;

#[test]
fn a_person_is_excluded_only_when_all_the_relevant_skin_was_compared() {
    const CARD: u8 = 0;
    const TEN: [u8; 10] = [11, 2, 3, 4, 5, 6, 7, 8, 9, 10];
    for (skin, positions, expected) in [
        (Skin::Finger, &TEN[..], "Excluded: Ann"),
        (Skin::Finger, &[CARD], "Incomplete: fingers needed for Ann (1 print excluded)"),
        (Skin::Finger, &[13, 14, 15], "Incomplete: fingers needed for Ann (3 prints excluded)"),
        (Skin::Finger, &[21, 23, 1, 6], "Incomplete: fingers needed for Ann (4 prints excluded)"),
        (Skin::Finger, &TEN[1..], "Incomplete: fingers needed for Ann (9 prints excluded)"),
        (Skin::Finger, &[19], "Incomplete: fingers needed for Ann (1 print excluded)"),
        (Skin::Unknown, &TEN, "Incomplete: palms needed for Ann (10 prints excluded)"),
        (Skin::Unknown, &[&TEN[..], &[21, 23]].concat(), "Excluded: Ann"),
        (Skin::Unknown, &[2], "Incomplete: fingers and palms needed for Ann (1 print excluded)"),
        (Skin::Palm, &[21, 20], "Incomplete: palms needed for Ann (2 prints excluded)"),
        (Skin::Palm, &[], "Not compared: Ann"),
    ] {
        let (mut case, mark, _) = searched_case();
        case.edit(mark, Edit::Notes(Notes { skin, ..Notes::default() })).unwrap();
        let ann = Exemplar { subject: "Ann".into(), suspect: true, ..Exemplar::default() };
        case.add_exemplar(evidence("not compared", 5.0), ann.clone()).unwrap();
        for &code in positions {
            let source =
                Exemplar { finger: Position::from_code(code), card: code == CARD, ..ann.clone() };
            let print =
                case.add_exemplar(evidence("print", 20.0 + f32::from(code)), source).unwrap();
            conclude(&mut case, mark, print, Conclusion::Exclusion);
        }
        sign(&mut case, mark);
        assert_eq!(case.opinions[0].statement.conclusions(), [expected]);
    }
}

#[test]
fn persons_go_by_neutral_labels_until_the_opinion_is_signed_or_they_are_revealed() {
    for is_revealed in [false, true] {
        let (mut case, mark, listed) = searched_case();
        relabel(&mut case, listed[1], "Suspect 0", "7");
        conclude(&mut case, mark, listed[1], Conclusion::Inconclusive);
        let names =
            |case: &Case| case.candidates(mark).into_iter().map(|it| it.name).collect::<Vec<_>>();
        assert_eq!(names(&case), ["Person 1", "Person 1, left index", "Person 3", "Person 4"]);
        omits(&(report_of(&case) + &notes_of(&case)), &["Suspect", "card-"]);
        let sent = case.build_comparison(mark, listed[1]).unwrap();
        assert!(
            !holds(&sent.bytes, "Suspect") && sent.remarks.concat().contains("without its name")
        );
        if is_revealed {
            case.apply(Command::Reveal(mark)).unwrap();
            assert_eq!(names(&case)[1], "card-1 (Suspect 0, left index)");
        }
        sign(&mut case, mark);
        assert_eq!(names(&case)[1], "card-1 (Suspect 0, left index)");
        assert_eq!(report_of(&case).contains("revealed before signing"), is_revealed);
        assert!(holds(&case.build_comparison(mark, listed[1]).unwrap().bytes, "Suspect 0"));
    }
}

#[test]
fn none_of_these_passes_over_an_undivided_card_or_slap() {
    let (mut case, mark, _) = searched_case();
    for (code, is_excluded) in [(0, false), (13, false), (2, true), (19, true), (21, true)] {
        let source =
            Exemplar { finger: Position::from_code(code), card: code == 0, ..Exemplar::default() };
        let against = case.add_exemplar(evidence("print", 20.0 + f32::from(code)), source).unwrap();
        case.apply(Command::View { mark, against }).unwrap();
        case.none_of_these(mark).unwrap();
        assert_eq!(case.conclusion(mark, against).is_some(), is_excluded, "{code}");
    }
}

#[test]
fn the_command_line_names_nobody_in_a_draft() {
    let (scratch, (mut case, mark, listed)) = (crate::support::Scratch::new(), searched_case());
    conclude(&mut case, mark, listed[1], Conclusion::Inconclusive);
    case.save(&scratch.path("c")).unwrap();
    scratch.run(&["report", "c", "--out", "r.pdf", "--notes", "n.pdf"]).exits(0);
    let text = ["r.pdf", "n.pdf"].map(|name| poppler("pdftotext", &[], &scratch.path(name)));
    tells(&text[0], &["Inconclusive: Person 2"]);
    omits(&text.concat(), &["Suspect", "card-"]);
}

#[test]
fn the_names_shown_for_one_mark_do_not_tell_who_is_on_the_list_of_another() {
    let (mut case, first, _) = searched_case();
    let [second, third] = [7.0, 8.0].map(|it| case.add_latent(evidence("door", it)).unwrap());
    let own = Vec::from_iter((0..12_u8).map(|index| {
        let source = Exemplar { subject: format!("Neighbour {index}"), ..Exemplar::default() };
        case.add_exemplar(evidence("print", 20.0 + f32::from(index)), source).unwrap()
    }));
    let labels = |case: &Case| Vec::from_iter(own.iter().map(|&print| case.name(third, print)));
    let before = labels(&case);
    case.apply(Command::Commit(second)).unwrap();
    conclude(&mut case, first, own[2], Conclusion::Identification);
    sign(&mut case, first);

    let after = labels(&case);
    assert!(after.iter().all(|label| label.starts_with("Person ") && !before.contains(label)));
    assert_eq!(std::collections::BTreeSet::from_iter(&after).len(), own.len());
    let listed = Vec::from_iter(case.candidates(third).into_iter().map(|it| it.name));
    let columns = Vec::from_iter(case.persons_of_interest().iter().map(|it| it.neutral_label()));
    assert!(listed.is_sorted() && listed == columns, "no order is that of the names");
    assert!(case.would_unmask(first) && !case.would_unmask(second));

    // Only the second mark's list could have been seen under the old labels.
    for (mark, may_know) in [(second, true), (third, false)] {
        conclude(&mut case, mark, own[2], Conclusion::Exclusion);
        let help = case.draft(&case.marks[mark.0]).statement.help.concat();
        assert_eq!(help.contains("Names were shown for another mark"), may_know);
    }
    case.apply(Command::Reveal(second)).unwrap();
    assert_ne!(labels(&case), after);
    case.apply(Command::Reveal(third)).unwrap();
    assert!(!case.would_unmask(first));
}

#[test]
fn a_name_in_capitals_is_the_same_person() {
    let (mut case, ..) = searched_case();
    let before = case.persons().len();
    for (period, subject) in [(5.0, "Émile Doe"), (6.0, "ÉMILE  DOE")] {
        let source = Exemplar { subject: subject.into(), ..Exemplar::default() };
        case.add_exemplar(evidence("print", period), source).unwrap();
    }
    assert_eq!(case.persons().len(), before + 1);
}
