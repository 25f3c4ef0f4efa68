//! Each kind of bad input, as it looks in the window.

use egui::{Key, Modifiers};
use engine::geometry::Polygon;
use engine::print::Minutia;
use image::{DynamicImage, GrayImage, ImageEncoder, Luma};
use rand::{RngExt, SeedableRng};

use super::*;

fn write(
    scratch: &Scratch,
    name: &str,
    pixels: &DynamicImage,
    ppi: Option<f32>,
    markup: &Markup,
) -> PathBuf {
    let bytes = formats::encode_image(formats::ImageFormat::Png, pixels, ppi).unwrap();
    let path = scratch.write(name, bytes);
    formats::write_markup(&formats::markup_path(&path), markup).unwrap();
    path
}

/// The latent's markup with another region.
fn outlined(corners: &[(f32, f32)]) -> Markup {
    Markup { roi: Polygon(corners.iter().map(|&at| at.into()).collect()), ..Markup::default() }
}

impl Window {
    /// Opens `file` and searches it. Gives the best score, if a list came back.
    fn best_score(&mut self, file: PathBuf) -> Option<f32> {
        self.click("Analyse").drop_files(&[file]).chord(Modifiers::COMMAND, Key::F);
        Some(self.case().searches_of(self.mark().id).next()?.1.candidates[0].score)
    }
}

#[test]
fn however_a_latent_is_stored_it_scores_the_same() {
    let (scratch, Impression { print, markup, .. }) = (Scratch::new(), latent());
    let mut window = Window::open(Some(&gallery_of(&scratch, 17..18).1));
    let plain = window.best_score(marked_latent(&scratch)).unwrap();
    let mut inverted = (*print.pixels).clone();
    inverted.invert();
    let stored = [
        ("colour.PNG", print.pixels.to_rgba8().into()),
        ("deep.jpg", print.pixels.to_luma16().into()),
        ("white.png", inverted),
    ];
    let mut files = Vec::from(
        stored.map(|(name, pixels)| write(&scratch, name, &pixels, Some(500.0), &markup)),
    );

    let (mut turned, lying) = (Vec::new(), print.pixels.rotate270().into_luma8());
    let mut encoder = image::codecs::png::PngEncoder::new(&mut turned);
    let turn_right = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(turn_right.into()).unwrap();
    encoder
        .write_image(&lying, lying.width(), lying.height(), image::ExtendedColorType::L8)
        .unwrap();
    files.push(write(
        &scratch,
        "exif.png",
        &print.pixels,
        None,
        &Markup { ppi: Some(500.0), ..markup.clone() },
    ));
    scratch.write("exif.png", turned);

    let fine = print.pixels.resize_exact(1152, 1152, image::imageops::FilterType::Triangle);
    files.push(write(&scratch, "fine.png", &fine, Some(1000.0), &markup.map(|at| at * 2.0)));
    for file in files {
        let score = window.best_score(file.clone()).unwrap();
        assert!((score / plain - 1.0).abs() < 0.15, "{file:?}: {score} against {plain}");
    }
}

#[test]
fn a_missing_or_contradicted_scale_is_said() {
    let (scratch, Impression { print, markup, .. }) = (Scratch::new(), latent());
    let mut window = Window::open(Some(&gallery_of(&scratch, 17..18).1));
    for ppi in [72.0, 300.0] {
        let file = write(&scratch, &format!("{ppi}.png"), &print.pixels, Some(ppi), &markup);
        assert_eq!(window.best_score(file), None);
        assert!(window.click("Analyse").shows("Scale unknown") && window.shows("measure a ruler"));
    }
    let large = print.pixels.resize_exact(1152, 1152, image::imageops::FilterType::Triangle);
    window.drop_files(&[write(
        &scratch,
        "wrong.png",
        &large,
        Some(500.0),
        &markup.map(|at| at * 2.0),
    )]);
    assert!(window.shows("spacing"));
}

#[test]
fn too_little_gives_no_list_and_an_odd_region_is_used() {
    let (scratch, print) = (Scratch::new(), latent().print);
    let mut window = Window::open(Some(&gallery_of(&scratch, 17..18).1));
    let blank = |side| GrayImage::from_pixel(side, side, Luma([200])).into();
    let tiny = outlined(&[(280.0, 280.0), (283.0, 280.0), (283.0, 283.0)]);
    let little = [
        (blank(1), Markup::default()),
        (blank(300), Markup::default()),
        ((*print.pixels).clone(), tiny),
    ];
    for (number, (pixels, markup)) in little.iter().enumerate() {
        let file = write(&scratch, &format!("{number}.png"), pixels, Some(500.0), markup);
        assert_eq!(window.best_score(file), None);
        assert!(window.shows("Too little to search"));
        window.click("Dismiss");
    }
    let crossed = outlined(&[(-200.0, -100.0), (900.0, 700.0), (900.0, -100.0), (-200.0, 700.0)]);
    assert!(
        window
            .best_score(write(&scratch, "crossed.png", &print.pixels, Some(500.0), &crossed))
            .is_some()
    );

    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let noise = GrayImage::from_fn(300, 300, |_, _| Luma([random.random()])).into();
    window.drop_files(&[write(&scratch, "noise.png", &noise, Some(500.0), &Markup::default())]);
    let found =
        window.shell().analysis().map(|analysis| analysis.hypotheses[0].ridges.minutiae.clone());
    assert!(found.iter().flatten().all(|minutia| minutia.confidence < Minutia::CONFIDENT));
}

#[test]
fn damaged_oversized_and_newer_files_are_named_and_the_others_go_on() {
    let scratch = Scratch::new();
    let good = marked_latent(&scratch);
    let whole = scratch.read("latent.png");
    let mut huge = Vec::new();
    let mut header = png::Encoder::new(&mut huge, 30_000, 30_000).write_header().unwrap();
    header.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
    drop(header);
    scratch.write("wordy.markup.ron", vec![b' '; 17 << 20]);
    let files = [
        scratch.write("cut.png", &whole[..whole.len() / 2]),
        scratch.write("huge.png", huge),
        scratch.write("wordy.png", &whole),
    ];
    let mut window = Window::open(Some(&good));
    window.drop_files(
        &[&files[..], &[scratch.write("other/latent.png", [&whole[..], b" "].concat())]].concat(),
    );
    assert!(
        ["cut.png", "huge.png", "megapixels", "wordy.markup.ron"]
            .iter()
            .all(|name| window.shows(name))
    );
    assert_eq!((window.case().latents().count(), &*window.mark().label), (2, "latent (2)"));
    window.click("Dismiss all 3");

    let (case, gallery) = (scratch.path("new.ridgecase"), gallery_of(&scratch, 0..0).1);
    window.case().save(&case).unwrap();
    for file in [case, gallery] {
        rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 99).unwrap();
        let before = std::fs::read(&file).unwrap();
        assert!(window.drop_files(std::slice::from_ref(&file)).shows("newer"));
        window.click("Dismiss");
        assert_eq!(std::fs::read(&file).unwrap(), before);
    }
}

#[test]
fn a_comparison_transaction_opens_with_its_exemplar_unseen_and_its_bytes_kept() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.click("Compare").drop_files(&[rolled(&scratch, MATE)]).click("Add");
    window.press(Key::ArrowDown).click("ANSI/NIST…");
    assert!(window.shows("The print as it leaves") && window.shows("No conclusion; preliminary"));
    window.click("Save comparison…").choose(&scratch.path("pair"));
    let window = Window::open(Some(&scratch.path("pair.comp")));
    let case = window.case();
    assert_eq!((case.latents().count(), case.exemplars().count(), case.snapshots.len()), (1, 1, 0));
    assert_eq!(**case.bytes(window.mark().image).unwrap(), scratch.read("pair.comp"));
}

#[test]
fn a_second_writer_is_refused_and_both_keep_their_work() {
    let scratch = Scratch::new();
    let (mut first, file) =
        (Window::open(Some(&marked_latent(&scratch))), scratch.path("c.ridgecase"));
    first.chord(Modifiers::COMMAND, Key::S).choose(&file);
    let mut second = Window::open(Some(&file));
    first.press(Key::I).chord(Modifiers::COMMAND, Key::S);
    second.press(Key::H).chord(Modifiers::COMMAND, Key::S);
    assert!(second.shows("save yours under another name") && second.mark().adjustments.mirrored);
    assert_eq!(Case::open(&file, "").unwrap().marks, first.case().marks);
}

#[test]
fn odd_names_a_spreadsheets_table_and_ties_failures_and_mateless_latents_are_evaluated() {
    let scratch = Scratch::new();
    let (gallery, path) = gallery_of(&scratch, 17..18);
    let twin = [scratch.read("prints/finger-17.png"), vec![0]].concat();
    gallery.enroll(&[Submission::bytes("twin", twin)], &Progress::default()).unwrap();
    let odd = "=1+1, 'Ж' \u{645}";
    [odd, "alone"]
        .iter()
        .for_each(|name| _ = scratch.write_print(&format!("{name}.png"), &latent(), true));
    scratch.write("torn.png", "not an image");
    let table = format!(
        "\u{feff}Trial 3\r\nLATENT;Mate\r\n\r\n{odd};finger-17\r\ntorn;finger-17\r\nalone;\r\n"
    );
    let mut window = Window::open(Some(&path));
    window
        .click("Evaluate")
        .click("Choose a table…")
        .choose(&scratch.write("t.csv", table))
        .click("Run");
    assert!(window.shows("Miss torn: failed") && window.shows("1 with no mate"));
    window.audit().click(&format!("Miss {odd}: rank 2"));
    assert_eq!(window.mark().label, odd);
}

#[test]
fn a_scale_a_quarter_off_still_finds_the_mate_and_rings_find_nothing() {
    let (scratch, Impression { print, markup, .. }) = (Scratch::new(), latent());
    let mut window = Window::open(Some(&gallery_of(&scratch, 17..18).1));
    window.best_score(write(&scratch, "off.png", &print.pixels, Some(385.0), &markup)).unwrap();
    assert!(window.shows("1 candidate stands out") && window.shows("another scale"));

    let ring = |x: u32, y: u32| (x as f32 - 200.0).hypot(y as f32 - 200.0) * 0.7;
    let rings =
        GrayImage::from_fn(400, 400, |x, y| Luma([(128.0 + 90.0 * ring(x, y).sin()) as u8]));
    let file = write(&scratch, "rings.png", &rings.into(), Some(500.0), &Markup::default());
    let is_listed = window.best_score(file).is_some();
    assert!(window.shows(if is_listed { "Nothing stands out" } else { "Too little to search" }));
}

#[test]
fn an_enrolment_skips_a_repeat_and_names_a_namesake_and_a_damaged_record() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&gallery_of(&scratch, 17..18).1));
    let (again, namesake) =
        (scratch.read("prints/finger-17.png"), std::fs::read(rolled(&scratch, 18)));
    let card = crate::formats::transactions::assorted();
    let files = [
        scratch.write("again.png", again),
        scratch.write("other/finger-17.png", namesake.unwrap()),
        scratch.write("cut.an2", &card[..card.len() - 9]),
    ];
    window.click("Gallery").drop_files(&files).click("Start enrolling");
    for said in ["1 enrolled, 1 already there", "already named finger-17", "(Type-99)"] {
        assert!(window.shows(said), "{said}");
    }
}
