//! A burglary of nine marks, from scans at 1000 ppi and from camera photographs.

use casework::{
    Aid, Annotation, Detail, Notes, Pair, RidgeCount, Ruler, Settings, Side, Skin, Standing,
};
use engine::formats::{self, ImageFormat};
use image::imageops::FilterType;
use image::{DynamicImage, Rgb, RgbImage};
use rand::{RngExt, SeedableRng};

use super::*;
use crate::support::Scratch;

const PLACES: [&str; 9] = [
    "Kitchen window, inside of the sill",
    "Kitchen window, outside of the pane",
    "Back door, above the handle",
    "Jewellery box in the bedroom, lid",
    "Jewellery box in the bedroom, base",
    "Glass on the kitchen table",
    "Television, left edge",
    "Drawer in the hall",
    "Garden gate",
];

/// The latent at `zoom` times 500 ppi on a larger, grainy, tinted surface, and where it lies there.
fn captured(zoom: u32, seed: u64) -> (DynamicImage, Point) {
    let small = &PRINTS.0.print.pixels;
    let fine = small
        .resize(small.width() * zoom, small.height() * zoom, FilterType::Triangle)
        .into_luma8();
    let (mut dice, margin) = (rand_pcg::Pcg64::seed_from_u64(seed), 60 * zoom);
    let pixel = |x: u32, y: u32| {
        let tone = fine
            .get_pixel_checked(x.wrapping_sub(margin), y.wrapping_sub(margin))
            .map_or(200, |it| it[0]);
        let grain = dice.random_range(-6.0..6.0);
        Rgb([1.0, 0.95, 0.85].map(|tint: f32| (f32::from(tone) * tint + grain) as u8))
    };
    let image = RgbImage::from_fn(fine.width() + 2 * margin, fine.height() + 2 * margin, pixel);
    (image.into(), Point::new(margin as f32, margin as f32))
}

fn add_mark(case: &mut Case, number: usize) -> (MarkId, Vec<Pair>) {
    let (latent, is_photograph) = (&PRINTS.0, number % 3 == 2);
    let zoom = if is_photograph { 4 } else { 2 };
    let (pixels, corner) = captured(zoom, number as u64);
    let file = formats::encode_image(ImageFormat::Bmp, &pixels, (!is_photograph).then_some(1000.0))
        .unwrap();
    let evidence =
        Evidence::decode(&format!("Mark {}.bmp", number + 1), file.into(), None).unwrap().remove(0);
    let (mark, place) = (case.add_latent(evidence).unwrap(), |at: Point| corner + at * zoom as f32);
    let minutiae: Vec<_> = latent.truth.minutiae.iter().copied().take(14).collect();
    let markup =
        Markup { minutiae: minutiae[..minutiae.len() - 2].into(), ..latent.markup.clone() }
            .map(place);
    case.edit(mark, Edit::Markup { markup, view: View::Original }).unwrap();
    if is_photograph {
        let ruler =
            Ruler { from: Point::new(20.0, 20.0), to: Point::new(807.4, 20.0), millimetres: 10.0 };
        case.edit(mark, Edit::Calibrate(ruler)).unwrap();
    }
    let exhibit =
        format!("{} AE/{}", if is_photograph { "Photograph" } else { "Lift" }, number + 1);
    let skin = if number == 7 { Skin::Unknown } else { Skin::Finger };
    case.edit(
        mark,
        Edit::Notes(Notes { exhibit, found_at: PLACES[number].into(), skin, ..Notes::default() }),
    )
    .unwrap();
    case.apply(Command::Assist { mark, aid: Aid::Ridges }).unwrap();
    case.edit(
        mark,
        Edit::Value(Some(if number == 8 { Value::NoValue } else { Value::Identification })),
    )
    .unwrap();
    let across = |at| PRINTS.1[0].truth.to_image(latent.truth.to_finger(at));
    (mark, minutiae.iter().map(|it| Pair::new(place(it.at), across(it.at))).collect())
}

/// Seven marks are identified, one is left open and one is of no value. Another examiner agrees.
fn burglary(scratch: &Scratch) -> Case {
    let mut case = Case::new("Ana Examiner", Purpose::Casework).unwrap();
    let (title, requested_by) = ("27/0113".into(), "The burglary squad".into());
    let request = "Compare the marks from the scene with the suspect and the householder.".into();
    case.apply(Command::Settings(Settings { title, requested_by, request, ..Settings::default() }))
        .unwrap();
    let letterhead = Profile {
        laboratory: "County Laboratory".into(),
        address: "1 High Street".into(),
        ..roster(&["Ana Examiner", "Bea Verifier"])
    };
    case.apply(Command::Adopt(letterhead)).unwrap();
    let mut source =
        Exemplar { subject: "Sam Suspect".into(), card: true, suspect: true, ..Default::default() };
    let card = Evidence::of_print(PRINTS.1[0].print.clone()).unwrap();
    let suspect = case.add_exemplar(card, source).unwrap();
    source =
        Exemplar { subject: "Hal Householder".into(), elimination: true, ..Default::default() };
    let householder = Vec::from_iter(engine::print::Position::fingers().map(|finger| {
        let print = evidence("finger", 9.0 + f32::from(finger.code()));
        case.add_exemplar(print, Exemplar { finger: Some(finger), ..source.clone() }).unwrap()
    }));
    let mut marks = Vec::new();
    for number in 0..9 {
        let (mark, pairs) = add_mark(&mut case, number);
        if number < 8 {
            householder.iter().for_each(|&it| conclude(&mut case, mark, it, Conclusion::Exclusion));
            conclude(
                &mut case,
                mark,
                suspect,
                if number < 7 { Conclusion::Identification } else { Conclusion::Inconclusive },
            );
        }
        if number < 7 {
            compare(&mut case, mark, suspect, |it| {
                let at = (pairs[0].exemplar + pairs[3].exemplar) * 0.5;
                it.notes = vec![Annotation {
                    side: Side::Exemplar,
                    at,
                    detail: Detail::Crease,
                    explanation: "not in the mark".into(),
                }];
                it.counts = vec![RidgeCount {
                    side: Side::Mark,
                    from: pairs[1].mark,
                    to: pairs[2].mark,
                    ridges: 4,
                }];
                it.alignment =
                    casework::Alignment::fit(&pairs, &Default::default(), &Default::default());
                (it.pairs, it.position) = (pairs, "right index".parse().ok());
                it.reason = "The flow and every paired minutia agree in sequence".into();
                it.number_clockwise(&Default::default());
            });
        }
        case.sign(mark, "", Some(&key("Ana Examiner"))).unwrap();
        marks.push(mark);
    }
    case.apply(case.write_package(&marks, &scratch.path("package")).unwrap()).unwrap();
    let mut hers = Case::open(&scratch.path("package"), "Bea Verifier").unwrap();
    for mark in marks.into_iter().map(|id| &case.marks[id.0]) {
        let copy = counterpart(&case, mark.id);
        hers.edit(copy, Edit::Value(mark.findings.value)).unwrap();
        hers.apply(Command::Commit(copy)).unwrap();
        for (&print, comparison) in &mark.comparisons {
            conclude(&mut hers, copy, counterpart(&case, print), comparison.conclusion.unwrap());
        }
        sign(&mut hers, copy);
    }
    case.merge(&hers).unwrap();
    case
}

/// With `KEEP` set to a folder, the case and its documents are left there to be looked at.
#[test]
fn nine_marks_give_a_report_of_two_pages_and_notes_under_15_mb() {
    let scratch = Scratch::new();
    let case = burglary(&scratch);
    assert_eq!(case.overall_standing(), Standing::Verified);
    case.save(&scratch.path("nine.ridgecase")).unwrap();
    scratch
        .run(&["report", "nine.ridgecase", "--out", "report.pdf", "--notes", "notes.pdf"])
        .exits(0);
    for (folder, name) in std::env::var_os("KEEP")
        .iter()
        .flat_map(|it| ["nine.ridgecase", "report.pdf", "notes.pdf"].map(|name| (it, name)))
    {
        std::fs::copy(scratch.path(name), std::path::Path::new(folder).join(name)).unwrap();
    }
    let [report, notes] = ["report.pdf", "notes.pdf"].map(|name| scratch.path(name));
    let text = poppler("pdftotext", &[], &report);
    assert!(text.matches('\u{c}').count() <= 2 && scratch.read("notes.pdf").len() < 15_000_000);
    let head = case.journal().head().to_string();
    tells(
        &text,
        &[
            "Sam Suspect, right index",
            "Excluded: Hal Householder",
            "palms needed",
            PLACES[8],
            &head,
        ],
    );
    omits(&poppler("pdftotext", &[], &notes), &["Reduced to", "Some(", ":("]);
    for document in [&report, &notes] {
        tells(
            &poppler("pdfinfo", &["-meta"], document),
            &["<pdfaid:part>2<", "<pdfaid:conformance>B<"],
        );
    }

    // One of the chart's two plates has more pixels than the photograph has between its features.
    let (&against, comparison) = case.marks[13].comparisons.first_key_value().unwrap();
    let paired = engine::geometry::Bounds::around(comparison.pairs.iter().map(|pair| pair.mark))
        .unwrap()
        .size();
    let width = casework::report::chart(&case, MarkId(13), against).unwrap().width();
    assert!(width as f32 * 0.4 > paired.x.max(paired.y));
    tells(&poppler("pdfimages", &["-list"], &notes), &[&format!(" {width} ")]);
}
