use egui::Key;
use engine::gallery::{Details, Filter};
use engine::print::Position;

use super::*;

fn names(gallery: &Gallery) -> Vec<String> {
    gallery
        .entries(&Filter::default(), 0, 99)
        .unwrap()
        .into_iter()
        .map(|entry| entry.name)
        .collect()
}

#[test]
fn a_folder_is_enrolled_then_browsed_described_renamed_and_pruned() {
    let scratch = Scratch::new();
    (15..18).for_each(|finger| _ = rolled(&scratch, finger));
    scratch.write("prints/torn.png", "not an image");
    let (path, mut window) =
        (scratch.path("new.gallery"), Window::open(Some(&marked_latent(&scratch))));
    window.click("Gallery").click("Create a gallery…").choose(&path);
    window.click("Enrol a folder…").choose(&scratch.path("prints")).click("Start enrolling");
    assert!(window.shows("3 enrolled, 0 already there, 1 refused") && window.shows("torn"));

    window.click("finger-16");
    assert!(window.query_by_label("Print").is_none(), "no exemplar before the snapshot");
    window.click("Snapshot and show");
    assert!(window.query_by_label("Print").is_some() && window.shell().case.snapshots.len() == 1);

    let seen = |window: &Window, text| {
        window.case().log.iter().filter(|step| step.text.starts_with(text)).count()
    };
    window.click("finger-15").click("finger-16");
    assert_eq!(
        ["Thumbnails of", "Print finger-16", "Print finger-17"].map(|text| seen(&window, text)),
        [1, 1, 0]
    );

    let table = scratch.write("who.csv", "print;subject;finger\r\nfinger-15;Doe;left index\r\n");
    window.click("Enrol").click("Details from a table…").choose(&table);
    let gallery = Gallery::open(&path).unwrap();
    let described = Details { subject: Some("Doe".into()), finger: Position::from_code(7) };
    assert_eq!(gallery.find("finger-15").unwrap().unwrap().details, described);

    window.fill("Name", "=renamed").click("Save changes");
    window.click("finger-17").click("Remove…").click("Erase");
    assert_eq!(names(&gallery), ["=renamed", "finger-15"]);
    window.fill("Find by name", "15");
    assert!(window.shows("1 shown") && window.query_by_label("=renamed").is_none());
}

#[test]
fn the_fingers_of_a_card_are_boxed_and_labelled() {
    let scratch = Scratch::new();
    let mut card = image::GrayImage::from_pixel(1100, 540, image::Luma([255]));
    for (finger, left) in [(16, 20), (17, 560)] {
        image::imageops::overlay(
            &mut card,
            &Finger::new(SEED, finger).rolled(0).print.pixels.to_luma8(),
            left,
            10,
        );
    }
    formats::write_image(&scratch.path("card.png"), &card.into(), Some(500.0)).unwrap();
    let (gallery, path) = gallery_of(&scratch, 0..0);

    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.click("Gallery").use_gallery(&path).click("Enrol").click("Enrol a scanned card…");
    window.choose(&scratch.path("card.png")).click("Snapshot and show").fill("Subject", "Roe");
    let on_card = window.placing("Card", (1100, 540));
    for left in [20.0, 560.0] {
        window.drag(&[0.0, 250.0, 512.0].map(|step| on_card(Point::new(left + step, 10.0 + step))));
    }
    window.click("Enrol the boxed fingers");
    let entries = gallery.entries(&Filter::default(), 0, 9).unwrap();
    let details: Vec<_> = entries
        .iter()
        .map(|entry| (entry.details.subject.as_deref(), entry.details.finger.map(Position::code)))
        .collect();
    assert_eq!(details, [(Some("Roe"), Some(1)), (Some("Roe"), Some(2))]);
    window.click("Analyse").click("Search this mark").press(Key::ArrowDown).click("Reveal names");
    assert!(window.shows(&format!("Rank 1: {}", entries[1].name)));

    window.click("Gallery").click(&entries[1].name).fill("Subject", "Poe").click("Save changes");
    assert_eq!(
        window.case().exemplars().filter(|print| print.subject().contains("Poe")).count(),
        1
    );
}

#[test]
fn a_gallery_is_checked_and_backed_up_and_a_damaged_one_is_offered_a_salvage() {
    let scratch = Scratch::new();
    scratch.run_on(&["enroll", "g.db"], &scratch.write_minutiae(0..3)).exits(0);
    let mut window = Window::open(Some(&scratch.path("g.db")));
    window.click("Gallery: g.db").click("Check for damage");
    assert!(window.shows("3 prints and 0 unsolved latents checked: intact"));
    window
        .click("Close")
        .click("Gallery: g.db")
        .click("Back up…")
        .choose(&scratch.path("b.gallery"));
    assert!(window.shows("b.gallery: 3 prints"));
    window
        .click("Close")
        .click("Gallery: g.db")
        .click("Back up…")
        .choose(&scratch.path("b.gallery"));
    assert!(window.shows("is never replaced") && !window.shows("Replace"));

    let mut bytes = scratch.read("b.gallery");
    bytes[..4096].fill(0);
    window.click("Cancel").use_gallery(&scratch.write("b.gallery", bytes));
    window.click("Salvage…").choose(&scratch.path("new.gallery"));
    assert!(window.shows("nothing was lost") && window.shows("Gallery: new.gallery"));
    assert_eq!(names(&Gallery::open(scratch.path("new.gallery")).unwrap()), ["m0", "m1", "m2"]);
}
