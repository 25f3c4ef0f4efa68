//! The XML encoding loads wherever the Traditional one does.

use engine::formats::ansi_nist::{Mirrored, Response};
use engine::print::Position;

use super::xml_specimens::{candidate_list, card, hit, marked_request};
use super::*;
use crate::support::{Scratch, finger};

#[test]
fn a_request_loads_with_its_features_and_all_that_it_says() {
    let Item { markup, efs, origin, latent, print, .. } =
        items(marked_request().as_bytes()).remove(0);
    assert!(latent && print.unwrap().scale.unwrap().ppi == 500.0 && markup.roi.0.len() == 3);
    let (minutia, unit) = (markup.minutiae[0], 500.0 / 2540.0);
    assert_near(
        &[minutia.at, markup.cores[0]],
        &[(15.0, 10.0), (10.0, 5.0)].map(|at| Point::from(at) * unit),
        0.01,
    );
    assert_eq!(
        (minutia.kind, minutia.direction.degrees().round()),
        (MinutiaKind::Bifurcation, 270.0)
    );
    assert_eq!(
        (efs.mirrored, &efs.positions[..], &*efs.patterns[0]),
        (Some(Mirrored::Surely), &[7][..], "WU")
    );
    assert!(efs.is_automatic() && efs.detections[0].vendor == "Acme");
    assert_eq!(
        (efs.orientation.unwrap().degrees, origin.captured),
        (-36, "2019-03-04".parse().ok())
    );
}

#[test]
fn a_card_reads_alike_however_it_was_saved() {
    let grey = stripes(120, 100).into_luma8();
    let text = card(&grey);
    let saved = [
        text.clone().into_bytes(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace("?>", " encoding=\"ISO-8859-1\"?>").chars().map(|c| c as u8).collect(),
        text.replace("xmlns:n", "xmlns").replace("<n:", "<").replace("</n:", "</").into_bytes(),
        text.replace("Müller", "\n  <![CDATA[M]]>&#252;<!-- split -->ller ").into_bytes(),
    ];
    for bytes in saved {
        let item = items(&bytes).remove(0);
        assert_eq!(
            (item.subject.as_deref(), item.finger),
            (Some("Müller,Jo"), Position::from_code(3))
        );
        assert!(item.ppi() == Some(500.0) && item.print.unwrap().pixels.to_luma8() == grey);
    }
}

#[test]
fn a_slap_keeps_the_boxes_around_its_fingers() {
    let side = |name, value| {
        format!("<Segment{name}CoordinateValue>{value}</Segment{name}CoordinateValue>")
    };
    let sides =
        [("BottomVertical", 16), ("LeftHorizontal", 2), ("RightHorizontal", 9), ("TopVertical", 3)];
    let (tag, end) = ("FingerprintImageSegmentPositionSquare", "</n:FingerImpressionImage>");
    let sides = sides.map(|(name, value)| side(name, value)).concat();
    let boxed = format!("<{tag}><FingerPositionCode>4</FingerPositionCode>{sides}</{tag}>{end}");
    let text = hit("7", 1, "Roe", &[(13, &stripes(24, 18).into_luma8())]).replace(end, &boxed);
    let Item { finger, segments, .. } = items(text.as_bytes()).remove(0);
    assert_eq!((finger.unwrap().code(), segments[0].position.code()), (13, 4));
    let bounds = segments[0].outline.bounds().unwrap();
    assert_eq!((bounds.min, bounds.max), (Point::new(2.0, 3.0), Point::new(9.0, 16.0)));
}

#[test]
fn responses_give_their_candidates() {
    let grey = stripes(24, 18).into_luma8();
    let read = |text: String| Response::read("file", text.as_bytes(), None).unwrap().unwrap();
    let list = read(candidate_list(&[(2, &grey), (7, &grey)]));
    let second = &list.candidates[1];
    assert_eq!(
        (second.subject.as_deref(), second.score, &second.prints[..]),
        (Some("Name2,Jo (N2)"), Some(902.0), &[1][..])
    );
    assert_eq!(
        (&*list.agency, &*list.answers, list.items[1].finger),
        ("Central & North", "7", Position::from_code(7))
    );

    let one = read(hit("8", 2, "Roe", &[(1, &grey), (2, &grey)]));
    let [only] = &one.candidates[..] else { panic!("{one:?}") };
    assert_eq!((only.subject.as_deref(), only.prints.len()), (Some("Roe,Jo (XXA,42)"), 2));
    assert_eq!((only.rank, one.total, only.position), (Some(2), Some(3), Position::from_code(2)));
    assert!(read(hit("8", 1, "Roe", &[]).replace(">I<", ">N<")).candidates.is_empty());
    assert!(refusal(hit("8", 1, "Roe", &[]).as_bytes()).contains("answers a search"));
}

#[test]
fn it_enrols_from_a_folder_whose_other_xml_is_left_out() {
    let scratch = Scratch::new();
    scratch.write("set/card.xml", card(&finger(1).rolled(0).print.pixels.to_luma8()));
    scratch.write("set/camera.xml", "<?xml version=\"1.0\"?><lens>60</lens>");
    let run =
        scratch.run(&["enroll", "g.db", "set", "--csv"]).exits(0).says("camera.xml: left out");
    assert_eq!(run.rows()[0][..3], ["card", "Müller,Jo", "3"]);
    scratch.run(&["convert", "set/card.xml", "card.eft"]).exits(0);
    assert_eq!(items(&scratch.read("card.eft"))[0].subject.as_deref(), Some("Müller,Jo"));
}

#[test]
fn damage_costs_its_own_record_and_what_would_expand_is_refused() {
    let grey = stripes(24, 18).into_luma8();
    let text = candidate_list(&[(2, &grey), (7, &grey)]);
    let marred = items(text.replacen("Base64Object>", "Base64Object>?", 1).as_bytes());
    assert!(marred[0].refused[0].starts_with("record 3 (Type-14)"));
    assert_eq!(marred[0].subject.as_deref(), Some("Name2,Jo (N2)"));

    let within = |inner: String| text.replace("Central", &inner);
    for (text, cause) in [
        (text[..text.len() - 200].to_owned(), "damaged"),
        (text.replace("?>", "?><!DOCTYPE a [<!ENTITY b \"bb\">]>"), "DOCTYPE"),
        (within("<a>".repeat(100_000) + &"</a>".repeat(100_000)), "64 levels"),
        (within("<a/>".repeat(2_000_000)), "2 million"),
        (text.replace(">24<", ">30000<").replace(">18<", ">30000<"), "400 megapixels"),
    ] {
        assert!(refusal(text.as_bytes()).contains(cause), "{cause}");
    }
    let scratch = Scratch::new();
    let file = std::fs::OpenOptions::new().append(true).open(scratch.write("vast.xml", &text));
    file.unwrap().set_len(257 << 20).unwrap();
    scratch.run(&["convert", "vast.xml", "out"]).exits(1).says("256 MB");
}
