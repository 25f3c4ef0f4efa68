use casework::Exemplar;
use engine::print::Position;

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

#[test]
fn every_position_reads_back_from_its_name_and_its_code() {
    for each in (1..=86).filter_map(Position::from_code) {
        assert_eq!((position(&each.to_string()), position(&each.code().to_string())), (each, each));
    }
    assert!(["0", "87", "right", ""].iter().all(|text| text.parse::<Position>().is_err()));
}

#[test]
fn a_position_knows_the_skin_that_it_shows() {
    let showing = |wanted| {
        let all = Position::all().filter(|held| held.may_show(position(wanted)));
        all.map(Position::code).collect::<Vec<_>>()
    };
    assert_eq!(showing("left thumb"), [6, 12, 15, 19, 54]);
    assert_eq!(showing("right thenar"), [20, 21, 25, 29, 32, 37, 83]);
    assert!(showing("left index").contains(&46) && !showing("13").contains(&2));
}

#[test]
fn a_journal_keeps_words_that_name_no_position() {
    for (words, finger) in [("right index", Some(Position::RIGHT_INDEX)), ("the scarred one", None)]
    {
        let exemplar: Exemplar = ron::from_str(&format!("(finger: {words:?})")).unwrap();
        assert_eq!((exemplar.finger, &*exemplar.finger_name()), (finger, words));
        assert!(ron::to_string(&exemplar).unwrap().contains(&format!("finger:{words:?}")));
    }
}
