//! A file that comes twice, and a print whose gallery has learnt more about it.

use casework::Sorting;
use engine::geometry::Polygon;
use engine::print::{Position, Segment};

use super::*;

#[test]
fn a_file_is_known_by_its_contents_and_its_repeat_is_told() {
    let (mut case, ..) = searched_case();
    let notice = |name| case.repeat_notice(&[evidence(name, 9.0)], true).unwrap();
    assert_eq!(notice("window-sill"), "window-sill is in this case already.");
    assert_eq!(notice("copy"), "copy is the same file as the mark window-sill.");
    assert_eq!(case.repeat_notice(&[evidence("other", 8.0)], true), None);

    let cards = ["doe", "roe"].map(|name| vec![evidence(name, 30.0)]);
    let notices = case.add_people(Sorting::of(cards.into(), true)).unwrap();
    tells(&notices.concat(), &["roe is in this case already, as doe"]);
    assert_eq!(case.own_prints().count(), 1);
}

#[test]
fn the_next_search_brings_a_prints_new_subject_and_name() {
    let (mut case, mark, _) = searched_case();
    let search = |case: &mut Case, name: &str, subject: &str| {
        let mut slap = evidence(name, 30.0);
        let outline = Polygon([(9.0, 9.0), (99.0, 9.0), (99.0, 99.0)].map(Point::from).into());
        slap.item.segments =
            vec![Segment { position: Position::RIGHT_INDEX, rolled: false, outline }];
        let source = Exemplar { subject: subject.into(), ..Exemplar::default() };
        let list = Returned { candidates: vec![(slap, source, 50.0)], ..Returned::default() };
        case.record_search(mark, list).unwrap()[0]
    };
    let finger = search(&mut case, "scan-7", "");
    conclude(&mut case, mark, finger, Conclusion::Identification);
    sign(&mut case, mark);
    for subject in ["Doe", ""] {
        assert_eq!(search(&mut case, "doe-slap", subject), finger);
        assert_eq!(case.marks[finger.0].title(), "doe-slap (Doe, plain right index)");
    }
    assert!(case.awaits_signature(mark) && case.undoable().is_none());
    sign(&mut case, mark);
    tells(&report_of(&case), &["| Identification: Doe, plain right index"]);
}
