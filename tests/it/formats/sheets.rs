//! Tables of details and of known mates, as people fill them in.

use engine::formats::Table;
use engine::gallery::{Submission, apply_details};
use engine::print::Position;

use super::specimens::workbook;
use super::*;
use crate::support::Scratch;

/// What `table` says about `clean.png`, and all that is said about the table.
fn details(table: &[u8]) -> (Option<String>, Option<Position>, String) {
    let mut submissions = [Submission::file("set/clean.png")];
    let scratch = Scratch::new();
    let notices = apply_details(&scratch.write("table", table), &mut submissions).unwrap();
    let [Submission { details, .. }] = submissions;
    (details.subject, details.finger, notices.iter().map(ToString::to_string).collect())
}

#[test]
fn details_are_read_as_they_are_meant() {
    let book = workbook(&["About this list", "Prints\nprint,subject,finger\nclean,TEST,2"]);
    for table in [
        "Print name,Subject ID,Finger No.\nclean,TEST,2".as_bytes(),
        b"File;Person;Position\nCLEAN.PNG;TEST;R Index",
        "print,subject,finger\n\u{200B}clean\u{A0},TEST,right\u{A0} index".as_bytes(),
        &book,
    ] {
        assert_eq!(
            details(table),
            (Some("TEST".into()), Some(Position::RIGHT_INDEX), String::new())
        );
    }
    let (subject, finger, said) = details(b"print,suspect,finger\nclean,TEST,n/a");
    assert!(subject.is_none() && finger.is_none() && said.contains("`suspect`"), "{said}");
}

#[test]
fn a_finger_may_be_spelt_in_many_ways() {
    for (code, spellings) in [
        (2, "R Index|R. INDEX|Rt index finger|index, right|RI|right hand forefinger|#2|2,0"),
        (9, "LR|L Ring|Ring (L)|l.r."),
        (10, "LL|L. Little|left pinky"),
        (13, "R plain 4 fingers"),
        (22, "Right writer’s palm"),
    ] {
        for text in spellings.split('|') {
            assert_eq!(text.parse().ok(), Position::from_code(code), "{text}");
        }
    }
    assert!(
        ["index", "R", "left right", "L1", "RT index thumb"]
            .iter()
            .all(|text| text.parse::<Position>().is_err())
    );
}

#[test]
fn a_workbook_that_is_ambiguous_or_too_large_is_refused() {
    let refusal = |bytes: &[u8]| Table::parse(bytes, &["print"]).unwrap_err().to_string();
    assert!(refusal(&workbook(&["print\na", "print\nb"])).contains("`Sheet1` and `Sheet2`"));
    let mut large = workbook(&["print\na"]);
    let listed = find(&large, b"PK\x01\x02");
    large[listed + 24..][..4].copy_from_slice(&(200u32 << 20).to_le_bytes());
    assert!(refusal(&large).contains("128 MB"), "{}", refusal(&large));
}

#[test]
fn a_mistyped_mate_is_counted_for_the_chart() {
    use engine::evaluation::{Outcome, Trial, missing_mates, missing_mates_note};
    let outcome = |(mate, mated): (Option<&str>, _)| {
        let trial = Trial { latent: "l".into(), mate: mate.map(Into::into), ..Trial::default() };
        Outcome { trial, mated, ..Outcome::default() }
    };
    let outcomes = [(Some("f1"), true), (Some("fl"), false), (None, false)].map(outcome);
    assert_eq!(missing_mates(&outcomes), [("l", "fl")]);
    assert!(missing_mates_note(&outcomes).unwrap().contains("1 of 3"));
}
