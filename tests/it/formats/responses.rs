//! Who is who on another system's list.

use engine::formats::ansi_nist::Response;
use image::GrayImage;

use super::transactions::tagged;
use super::*;

/// An SRL or SRE from `STATEAFIS`. The `details` are written as for [`tagged`].
pub fn response(
    purpose: &str,
    answers: &str,
    details: &str,
    prints: &[(u8, &GrayImage)],
) -> Vec<u8> {
    let listed: String = (1..=prints.len()).map(|idc| format!("~14|{idc}")).collect();
    let count = prints.len() + 1;
    let header = format!("3:1|{count}~2|0{listed} 4:{purpose} 8:STATEAFIS 10:{answers}");
    let image = |(idc, (position, grey)): (u8, &(u8, &GrayImage))| {
        let (width, height) = grey.dimensions();
        let fields = format!("6:{width} 7:{height} 8:1 9:500 10:500 11:NONE 12:8 13:{position}");
        tagged(14, idc, &fields, Some(grey))
    };
    let texts = [tagged(1, 0, &header, None), tagged(2, 0, details, None)];
    texts.into_iter().chain((1..).zip(prints).map(image)).flatten().collect()
}

pub fn list(details: &str, positions: &[u8]) -> Vec<u8> {
    let grey = stripes(24, 18).into_luma8();
    response("SRL", "7", details, &positions.iter().map(|&code| (code, &grey)).collect::<Vec<_>>())
}

/// Each candidate as `rank subject score prints`.
fn read(bytes: &[u8]) -> Vec<String> {
    let response = Response::read("file", bytes, None).unwrap().unwrap();
    let line = |it: &formats::ansi_nist::Respondent| {
        assert!(it.prints.iter().all(|&print| response.items[print].subject == it.subject));
        let (rank, score) = (it.rank.unwrap_or(0), it.score.unwrap_or(0.0));
        format!("{rank} {} {score} {:?}", it.subject.as_deref().unwrap_or("-"), it.prints)
    };
    response.candidates.iter().map(line).collect()
}

#[test]
fn prints_go_to_their_people_wherever_the_file_leaves_no_doubt() {
    for (details, positions, expected) in [
        ("64:1|A~2|B 74:2~7 89:90~80", &[2, 7][..], ["1 A (1) 90 [0]", "2 B (2) 80 [1]"]),
        ("64:1|A~2|B", &[1, 2, 1, 2], ["1 A (1) 0 [0, 1]", "2 B (2) 0 [2, 3]"]),
        ("64:1|A~2|B 79:1", &[3], ["1 A (1) 0 [0]", "2 B (2) 0 []"]),
        ("64:|A~|A", &[2, 2], ["1 A (candidate 1) 0 [0]", "2 A (candidate 2) 0 [1]"]),
        ("2033:1|A||1|2||90|||2~2|B||1|7||80|||1", &[7, 2], ["1 A (1) 90 [1]", "2 B (2) 80 [0]"]),
    ] {
        assert_eq!(read(&list(details, positions)), expected, "{details}");
    }
}

#[test]
fn where_there_is_doubt_the_prints_have_no_name_and_are_still_listed() {
    for (details, positions) in [
        ("64:1|A~2|B 74:2~7", &[7, 2][..]),
        ("64:1|A~2|B", &[3]),
        ("64:1|A~2|B", &[1, 2, 3, 4]),
        ("64:1|A~2|B 79:1", &[2, 7]),
    ] {
        let found = read(&list(details, positions));
        assert_eq!(found[..2], ["1 A (1) 0 []", "2 B (2) 0 []"], "{details}");
        assert!(found.len() == 2 + positions.len() && found[2] == "0 - 0 [0]");
    }
}

#[test]
fn a_lost_image_does_not_move_the_names_along() {
    let whole = list("64:1|A~2|B~3|C", &[2, 3, 4]);
    let marred = replaced(&whole, b"14.6:24", b"14.6:25");
    assert_eq!(read(&marred), ["1 A (1) 0 []", "2 B (2) 0 [0]", "3 C (3) 0 [1]"]);
    assert_eq!(read(&whole[..whole.len() - 9]), ["1 A (1) 0 [0]", "2 B (2) 0 [1]", "3 C (3) 0 []"]);
}

#[test]
fn an_sre_is_one_person_or_nobody_and_an_error_is_told() {
    let grey = stripes(24, 18).into_luma8();
    assert_eq!(
        read(&response("SRE", "7", "14:9 18:A 59:I", &[(1, &grey), (2, &grey)])),
        ["1 A (9) 0 [0, 1]"]
    );
    assert!(read(&response("SRE", "7", "18:ASKED 59:N", &[])).is_empty());
    let error = Response::read("file", &response("ERRL", "7", "60:L0008", &[]), None).unwrap_err();
    assert_eq!(error.to_string(), "STATEAFIS did not search the request 7: L0008");
    assert!(Response::read("file", &transactions::assorted(), None).unwrap().is_none());
}
