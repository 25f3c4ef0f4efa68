//! A day's work with another agency, and what can come from one.

use casework::{Aid, Conclusion, Digest, Profile, Standing};
use egui::{Key, vec2};
use engine::formats::ansi_nist::{self, Envelope, Transaction};
use image::{Rgb, RgbImage};
use ridgeline::app::Page;

use super::*;
use crate::formats::responses::response;
use crate::formats::transactions::compared;

/// Where the latent lies on its photograph.
const CORNER: Point = Point::new(700.0, 300.0);

/// The latent in purple on a cream card that is too large for one mark, with another mark by it.
fn photograph(scratch: &Scratch) -> PathBuf {
    let other = Finger::new(SEED, 1).latent(0, Grade::Good);
    let mut card = RgbImage::from_pixel(1400, 1000, Rgb([245, 240, 225]));
    for (mark, corner) in [(latent(), CORNER), (other, Point::new(40.0, 60.0))] {
        let grey = mark.print.pixels.to_luma8();
        let dyed = RgbImage::from_fn(grey.width(), grey.height(), |x, y| {
            let tone = grey[(x, y)][0];
            Rgb([140 + tone / 3, tone, 150 + tone / 4])
        });
        image::imageops::replace(&mut card, &dyed, corner.x as i64, corner.y as i64);
    }
    let path = scratch.path("card.png");
    formats::write_image(&path, &card.into(), Some(500.0)).unwrap();
    path
}

#[test]
fn the_day_of_an_outside_search() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&photograph(&scratch)));

    // The laboratory's agreement, made once.
    window
        .click("File")
        .click("Laboratory profile…")
        .click("Make a profile…")
        .choose(&scratch.path("lab.ridgelab"));
    window.click("Blind candidate lists").click("Other agency");
    window
        .fill("Our identifier", "XX0010000")
        .fill("Their identifier", "STATEAFIS")
        .click("Add a field");
    window
        .fill("Number of field 1", "2.098")
        .fill("Value of field 1", "1")
        .click("Save profile")
        .press(Key::Escape);
    assert_eq!(Profile::read(&scratch.path("lab.ridgelab")).unwrap().agency.fields.len(), 1);

    // Nothing leaves until the mark is outlined.
    window.click("File").click("Request a search…");
    assert!(window.shows("Outline the mark first"));
    window.click("Cancel");
    let (latent, on) = (latent(), window.on_latent());
    let outline: Vec<_> = latent.markup.roi.0.iter().map(|&at| on(at + CORNER)).collect();
    window.press(Key::F).drag(&outline).press(Key::M);
    for at in latent.truth.minutiae.iter().step_by(4).take(3).map(|it| on(it.at + CORNER)) {
        window.drag(&[at, at + vec2(12.0, 0.0), at + vec2(25.0, 0.0)]);
    }
    // The darkroom: a suggestion, and a rectangle of the card that was photographed square on.
    window.press(Key::V).press(Key::N).click("Suggestion: Separation 1").add_step("Perspective");
    let on = window.on_latent();
    for corner in [(100.0, 100.0), (1100.0, 100.0), (1100.0, 850.0), (100.0, 850.0)] {
        window.click_at(on(corner.into()));
    }
    window.fill("From 1 to 2, mm", "50.8").fill("From 2 to 3, mm", "38.1").click("Apply");
    window
        .press(Key::Escape)
        .press(Key::Num1)
        .click("ACE-V")
        .click("Notes")
        .fill("Remarks", "The neighbour, surely");

    window.click("Search").click("Other agency").click("Request a search…");
    window.fill("Case number", "B-17").fill("Captured on", "30.1.26");
    assert!(window.shows("year-month-day"));
    assert!(window.fill("Captured on", "2999-01-30").shows("is in the future"));
    window.fill("Captured on", "2026-01-30").click("left index").click("whorl");
    assert!(window.shows("processed: mix of"));
    assert!(window.shows("geometry corrected"));
    window.click("Every field");
    assert!(window.shows("XX0010000 | B-17") && window.shows("2.098"));
    window.click("Save request…").choose(&scratch.path("mark.lffs"));
    let (bytes, sent) = (scratch.read("mark.lffs"), window.case().sent[0].1.clone());
    assert_eq!(
        (Digest::of(&bytes), Transaction::parse(&bytes).unwrap().purpose()),
        (sent.sha256, "LFFS".into())
    );
    assert!(bytes.len() < 400_000 && !crate::support::holds(&bytes, b"neighbour"));
    let received = formats::decode("mark", &bytes, None).unwrap().remove(0);
    assert!(received.origin.is_corrected);
    assert_eq!((received.markup.minutiae.len(), received.efs.positions), (3, vec![7]));

    // The answer comes while another page is open, and finds its mark.
    let [one, mate, other] =
        [16, MATE, 18].map(|finger| Finger::new(SEED, finger).rolled(0).print.pixels.to_luma8());
    let details = "64:1|ROE~2|DOE~3|POE 74:7~7~7 89:900~800~700";
    let list =
        response("SRL", &sent.control_number, details, &[(7, &one), (7, &mate), (7, &other)]);
    window.click("Analyse").drop_files(&[scratch.write("answer.srl", list)]);
    assert_eq!((window.shell().page, window.case().latents().count()), (Page::Compare, 1));
    window.click("Rank with Ridgeline");
    let mark = window.mark().id;
    let source = window.case().latest_agency_list(mark).unwrap().candidates[1].prints[0];
    for candidate in window.case().candidates(mark) {
        window.press(Key::ArrowDown);
        assert!(window.shows("In random order") && !window.shows("DOE"));
        window.press(if candidate.id == source { Key::Num3 } else { Key::Num1 });
        if candidate.id == source {
            window.fill("Basis", "Flow and minutiae in sequence").press(Key::Escape);
        }
    }
    window.sign("Ana Examiner");
    assert_eq!(
        (window.case().conclusion(mark, source), window.case().standing(mark)),
        (Some(Conclusion::Identification), Standing::Unverified)
    );

    window.click("Search").click("Ridgeline's order").press(Key::ArrowUp);
    assert!(window.shows("DOE (2)") && window.shows("Theirs: rank 2, score 800"));
    assert_eq!(window.case().latest_agency_list(mark).unwrap().own_place(source).unwrap().0, 1);
    window.click("Report").click("Preview");
    assert!(
        window.shows("Identification: DOE (2), left index")
            && window.shows("STATEAFIS chose and ranked")
    );
    window.click("Export PDF…").choose(&scratch.path("report.pdf"));
    assert!(
        scratch.read("report.pdf").starts_with(b"%PDF") && window.case().settings.title == "B-17"
    );
}

#[test]
fn a_list_finds_the_request_that_came_with_it_and_otherwise_asks() {
    let scratch = Scratch::new();
    let item = formats::Item::new(latent().print, latent().markup);
    let request = ansi_nist::image_search(&Envelope::at(Default::default()), &item).unwrap();
    let grey = Finger::new(SEED, MATE).rolled(0).print.pixels.to_luma8();
    let list = |number: &str| response("SRL", number, "64:1|ROE~2|DOE", &[(2, &grey), (3, &grey)]);
    scratch.write("job/a.srl", list(&request.control_number()));
    scratch.write("job/b.lfis", request.to_bytes());
    let mut window = Window::open(Some(&scratch.path("job")));
    assert!(
        window.shows("chosen and ranked by STATEAFIS")
            && window.shows("Person 2")
            && !window.shows("DOE")
    );
    window.press(Key::ArrowDown).press(Key::P);
    assert!(window.shows("pairs of minutiae"));

    // Dropped among known prints, a list still does not become one person's.
    window.click("Compare").drop_files(&[scratch.write("stray.srl", list("0000"))]);
    assert!(window.shows("may be another case's") && window.case().agency_lists.len() == 1);
    window.click("Open the list");
    assert!(window.shows("the examiner chose the mark") && window.case().persons().len() == 2);
}

#[test]
fn a_senders_pairs_are_drawn_when_asked_for_and_that_is_recorded() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&scratch.write("theirs.comp", compared().to_bytes())));
    let is_drawn = |window: &Window| {
        let mut shapes = window.output().shapes.iter();
        shapes.any(
            |it| matches!(&it.shape, egui::Shape::Text(text) if text.galley.text() == "Sender 2"),
        )
    };
    let is_recorded =
        |window: &Window| window.case().showings.iter().any(|it| it.aid == Aid::SendersPairs);
    window.click("Compare").press(Key::ArrowDown);
    assert!(!is_drawn(&window) && !is_recorded(&window));
    window.click("Show the sender's 2 pairs");
    assert!(is_drawn(&window) && is_recorded(&window) && window.mark().comparisons.is_empty());
}
