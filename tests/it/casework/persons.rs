//! Persons, their neutral labels, and conclusions about the whole of one.

use casework::{Notes, Skin};
use engine::print::Position;

use super::*;

#[test]
fn a_person_is_excluded_only_when_all_the_relevant_skin_was_compared() {
    const CARD: u8 = 0;
    for (skin, positions, expected) in [
        (Skin::Finger, &[CARD][..], "Excluded: Ann"),
        (Skin::Finger, &[13, 14, 15], "Excluded: Ann"),
        (Skin::Finger, &[13, 14, 1], "Incomplete: fingers needed for Ann (3 prints excluded)"),
        (Skin::Finger, &[19], "Incomplete: fingers needed for Ann (1 print excluded)"),
        (Skin::Unknown, &[CARD], "Incomplete: palms needed for Ann (1 print excluded)"),
        (Skin::Unknown, &[CARD, 21, 23], "Excluded: Ann"),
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
        tells(&report_of(&case.clone().for_reader(None)), &["Inconclusive: Suspect 0, left index"]);
        if is_revealed {
            case.apply(Command::Reveal(mark)).unwrap();
            assert_eq!(names(&case)[1], "card-1 (Suspect 0, left index)");
        }
        sign(&mut case, mark);
        assert_eq!(names(&case)[1], "card-1 (Suspect 0, left index)");
        assert_eq!(report_of(&case).contains("revealed before signing"), is_revealed);
    }
}

#[test]
fn a_name_in_capitals_is_the_same_person() {
    let (mut case, ..) = searched_case();
    let before = case.persons().len();
    for (period, subject) in [(5.0, "Émile Doe"), (6.0, "ÉMILE DOE")] {
        let source = Exemplar { subject: subject.into(), ..Exemplar::default() };
        case.add_exemplar(evidence("print", period), source).unwrap();
    }
    assert_eq!(case.persons().len(), before + 1);
}
