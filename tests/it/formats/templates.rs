use engine::formats;
use engine::formats::TemplateFormat::*;
use engine::formats::{Item, encode_template};
use engine::geometry::Point;
use engine::print::{MinutiaKind, Position};

use super::{assert_near, assert_same_minutiae, items, marked, markup, refusal, replaced};

#[test]
fn binary_templates_keep_features_and_fingers_at_true_size() {
    for format in [Ansi378, Iso19794] {
        let fingers =
            [2, 7].map(|finger| Item { finger: Position::from_code(finger), ..marked(1000.0) });
        let back = items(&encode_template(format, &fingers).unwrap());
        assert_eq!((back[1].name.as_str(), back[1].finger), ("file-02", Position::from_code(7)));
        assert_eq!((back[1].ppi(), back[1].size()), (Some(500.0), Some(Point::new(60.0, 50.0))));
        let (found, expected) = (&back[1].markup, markup().map(|at| at * 0.5));
        assert_same_minutiae(&found.minutiae, &expected.minutiae);
        assert!(found.minutiae.iter().zip(&expected.minutiae).all(|(a, b)| a.kind == b.kind));
        assert_near(&found.cores, &expected.cores, 0.5);
        assert_near(&found.deltas, &expected.deltas, 0.5);
    }
}

#[test]
fn templates_have_a_product_owner_and_an_impression_type_that_their_standards_allow() {
    for latent in [false, true] {
        let item = [Item { latent, ..marked(500.0) }];
        let [ansi, iso] = [Ansi378, Iso19794].map(|format| encode_template(format, &item).unwrap());
        assert_eq!(ansi[10..12], [1, 3]);
        assert!(ansi[27] & 0xF <= 3 && iso[25] & 0xF <= 3);
    }
}

#[test]
fn each_standard_has_its_own_header_and_unit_of_angle() {
    let view = b"\0\xC8\0\xC8\0\xC5\0\xC5\x01\0\x03\0\x50\x01\x80\x0A\0\x14\x40\x32\0\0";
    let ansi = [b"FMR\0 20\0\0\x26\0\0\0\0\0\0", &view[..]].concat();
    let long_ansi = [b"FMR\0 20\0\0\0\0\0\0\x2A\0\0\0\0\0\0", &view[..]].concat();
    let iso = [b"FMR\0 20\0\0\0\0\x24\0\0", &view[..]].concat();
    for (file, degrees) in [(&ansi, 128.0), (&long_ansi, 128.0), (&iso, 90.0)] {
        let minutia = items(file)[0].markup.minutiae[0];
        assert_eq!((minutia.at, minutia.direction.degrees()), (Point::new(10.0, 20.0), degrees));
        assert_eq!((minutia.kind, minutia.confidence), (MinutiaKind::Bifurcation, 0.5));
    }
    assert!(refusal(&replaced(&iso, b" 20", b"030")).contains("19794-2:2005"));
    assert!(refusal(&replaced(&iso, b"\0\xC5\0\xC5", &[0; 4])).contains("scale unknown"));
}

fn xyt(text: &[u8]) -> Result<Vec<Item>, formats::Error> {
    formats::decode("file", text, Some(500.0))
}

#[test]
fn the_scale_of_an_xyt_is_never_guessed() {
    assert!(refusal(b"10 20 30\n").contains("scale unknown"));
    assert!(refusal(b"# ppi 72\n10 20 30\n").contains("scale unknown"));
    for comment in ["# ppi 1000", "#PPI: 1000", "# 1000 ppi"] {
        let read = xyt(format!("{comment}\n10 20 30\n").as_bytes()).unwrap();
        assert_eq!(read[0].markup.minutiae[0].at, Point::new(5.0, 10.0));
    }
    let fine = (marked(1000.0).print.unwrap(), markup());
    let laid = formats::decode_onto(b"10 20 30\n", &fine, None);
    assert!(laid.unwrap_err().to_string().contains("scale unknown"));
}

#[test]
fn xyt_counts_from_the_bottom_and_points_the_other_way() {
    let item = marked(500.0);
    let text = encode_template(Xyt, std::slice::from_ref(&item)).unwrap();
    assert_eq!(text, b"30 60 190 100\n81 75 20 100\n60 25 180 100\n");
    assert_eq!(encode_template(Xyt, &xyt(&text).unwrap()).unwrap(), text);

    for (item, given) in [(item, None), (marked(1000.0), Some(500.0))] {
        let text = encode_template(Xyt, std::slice::from_ref(&item)).unwrap();
        let laid = formats::decode_onto(&text, &(item.print.unwrap(), markup()), given).unwrap();
        assert_same_minutiae(&laid[0].markup.minutiae[..1], &markup().minutiae[..1]);
    }
}

#[test]
fn xyt_is_read_as_people_save_it() {
    let clean = &xyt(b"10 20 30 40\n50 60 70 80\n").unwrap()[0];
    for form in [
        "\u{feff}# note\r\n 10\t20  30 40\r\n\r\n50 60 70 80",
        "x,y,t,q\n10,20,30,40\n50, 60, 70, 80\n",
        "10,0;20;30;40\r50;60.0;70;80\r",
    ] {
        assert_eq!(xyt(form.as_bytes()).unwrap()[0].markup, clean.markup, "{form}");
    }
    assert!(refusal(b"10 20 30 40\n50 60\n").contains("line 2"));
    assert!(refusal(b"10 20 30\n50 NaN 1\n").contains("line 2"));
    assert!(refusal(b"Dear colleague").contains("not a supported"));
}

#[test]
fn what_a_template_cannot_hold_is_refused() {
    let refusal = |change: fn(&mut Item)| {
        let mut item = marked(500.0);
        change(&mut item);
        encode_template(Iso19794, &[item]).unwrap_err().to_string()
    };
    assert!(refusal(|item| item.markup.minutiae.clear()).contains("no minutiae"));
    assert!(refusal(|item| item.markup.minutiae = markup().minutiae.repeat(86)).contains("258"));
    assert!(refusal(|item| item.markup.minutiae[0].at.x = -3.0).contains("outside the image"));
}

#[test]
fn nothing_is_written_that_could_not_be_read_again() {
    let far = items(b"# ppi 100\n1 22103 0\n");
    assert!(encode_template(Xyt, &far).unwrap_err().to_string().contains("check the scale"));
    let mut crowded = markup();
    crowded.cores = crowded.cores.repeat(101);
    for markup in [crowded, markup().map(|at| at * 1e9), markup().map(|at| at * f32::NAN)] {
        assert!(formats::encode_markup(&markup).is_err());
    }
}
