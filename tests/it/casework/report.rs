//! The report and the chart.

use casework::report::Block;
use casework::{Adjustments, Pair, Settings, Side, Trace, report};
use engine::formats;
use engine::gallery::{Gallery, SearchRequest, Submission};
use engine::progress::Progress;

use super::review::{signed_case, verified};
use super::*;
use crate::support::Scratch;

fn words(case: &Case) -> String {
    let words = |block| match block {
        Block::Chapter(text) | Block::Heading(text) | Block::Text(text) => vec![text],
        Block::Facts(facts) => {
            facts.into_iter().map(|(caption, value)| format!("{caption}: {value}")).collect()
        }
        Block::Table(_, rows) => rows.iter().map(|row| row.join(" | ")).collect(),
        Block::Pictures(pictures) => pictures.into_iter().map(|(_, caption)| caption).collect(),
    };
    report::blocks(case).unwrap().into_iter().flat_map(words).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_report_says_how_far_the_opinion_has_come() {
    assert!(words(&searched_case().0).contains("Standing: Draft:"));
    let (mut case, mark, listed) = signed_case(Conclusion::Identification);
    let unverified = words(&case);
    for part in [
        "Standing: Unverified:",
        "Identification (as seen): card-0 (Suspect 0)",
        "Not viewed: card-1 (Suspect 1), card-2",
        "county-gallery, 900 prints",
        &case.originals[0].sha256.to_string(),
        &case.originals[1].sha256.to_string(),
        &case.opinion(mark).unwrap().stamp.hash.to_string(),
    ] {
        assert!(unverified.contains(part), "{part:?} is not in\n{unverified}");
    }
    for (said, standing) in
        [(Conclusion::Identification, "Verified:"), (Conclusion::Exclusion, "Disputed:")]
    {
        let hers = verified(&mut case, "Verifier", &[(listed[0], said)]);
        case.merge(&hers).unwrap();
        let text = words(&case);
        assert!(text.contains(&format!("Standing: {standing}")));
        assert!(text.contains(&format!("Identification (as seen) | {said} (as seen)")));
        assert!(text.contains(&hers.opinions[0].stamp.hash.to_string()));
    }
}

#[test]
fn a_draft_report_does_not_uncover_a_blind_list() {
    let (mut case, mark, listed) = searched_case();
    case.apply(Command::Settings(Settings { blind_lists: true, ..Settings::default() })).unwrap();
    conclude(&mut case, mark, listed[0], Conclusion::Identification);
    case.edit(listed[0], Edit::Adjust(Adjustments { inverted: true, ..Adjustments::default() }))
        .unwrap();
    let draft = words(&case);
    assert!(["card-", "Suspect", "87.2"].iter().all(|secret| !draft.contains(secret)), "{draft}");
    case.apply(Command::Sign(mark)).unwrap();
    assert!(words(&case).contains("card-0 (87.2)"));
}

#[test]
fn a_case_reopens_and_reports_unchanged_after_its_gallery_is_deleted() {
    let (scratch, progress, (latent, rolled)) = (Scratch::new(), Progress::default(), &*PRINTS);
    std::fs::create_dir(scratch.path("gallery")).unwrap();
    let gallery = Gallery::open_or_create(scratch.path("gallery/g.db")).unwrap();
    let files = rolled.each_ref().map(|each| Evidence::of_print(each.print.clone()).unwrap());
    let submissions =
        files.each_ref().map(|file| Submission::bytes(file.item.name.clone(), file.bytes.clone()));
    gallery.enroll(&submissions, &progress).unwrap();

    let mut case = Case::new("=1+1 \"Ζωή\" 指紋", Purpose::Casework).unwrap();
    let mark = case
        .add_latent(
            Evidence::of_print(latent.print.clone()).unwrap().with_markup(latent.markup.clone()),
        )
        .unwrap();
    let request = SearchRequest::default();
    let (list, _) =
        case.search_gallery(mark, None, (&gallery, &request), &progress, |_| {}).unwrap();
    let listed = case.record_search(mark, list).unwrap();
    let against = listed[0];
    assert_eq!(case.bytes(case.marks[against.0].image).unwrap(), &files[0].bytes);
    case.apply(Command::View { mark, against }).unwrap();
    let pairs = case.propose_pairs(mark, against, &request).unwrap();
    case.edit(
        mark,
        Edit::Compare { against, comparison: Comparison { pairs, ..Comparison::default() } },
    )
    .unwrap();
    case.save(&scratch.path("c.ridgecase")).unwrap();
    let before = report::pdf(&case).unwrap();

    drop(gallery);
    std::fs::remove_dir_all(scratch.path("gallery")).unwrap();
    scratch
        .run(&["report", "c.ridgecase", "--out", "c.pdf", "--charts", "charts"])
        .exits(0)
        .says("draft");
    assert!(before.starts_with(b"%PDF") && before == scratch.read("c.pdf"));
    let chart = formats::load_print(&scratch.path("charts/chart-1.png"), None).unwrap().0;
    assert!(chart.pixels.to_rgb8() == report::chart(&case, mark, against).unwrap());
}

#[test]
fn a_chart_shows_both_prints_at_one_physical_scale() {
    let (mut case, mark, _) = searched_case();
    let fine = Print { scale: Scale::new(1000.0, ScaleSource::File), ..stripes("fine", 18.0) };
    let against =
        case.add_exemplar(Evidence::of_print(fine).unwrap(), Exemplar::default()).unwrap();
    case.apply(Command::View { mark, against }).unwrap();
    refused(report::chart(&case, mark, against), "pair some features");
    let pairs = vec![Pair::new(Point::new(198.5, 150.0), Point::new(198.5, 150.0))];
    case.edit(
        mark,
        Edit::Compare { against, comparison: Comparison { pairs, ..Comparison::default() } },
    )
    .unwrap();
    let chart = report::chart(&case, mark, against).unwrap();
    let (half, y) = (chart.width() / 2, chart.height() / 3);
    let difference =
        |x| u32::from(chart.get_pixel(x, y)[0].abs_diff(chart.get_pixel(x + half, y)[0]));
    let tones = (100..half - 100).map(|x| chart.get_pixel(x, y)[0]);
    assert!(tones.clone().min() < Some(50) && tones.max() > Some(200));
    assert!((100..half - 100).map(difference).sum::<u32>() / (half - 200) < 10);
}

#[test]
fn a_name_in_any_script_stays_text_in_the_pdf() {
    let (scratch, (mut case, mark, _)) = (Scratch::new(), searched_case());
    // No font has the last two, which are not assigned.
    let names = ["=1+1, \"Ζωή\"", "指紋鑑定", "שרה", "مريم", "अनिल", "a\u{1fc00}\u{1fc01}z"];
    for name in names {
        case.apply(Command::Remark(mark, format!("Seen by {name} today"))).unwrap();
    }
    scratch.write("c.pdf", report::pdf(&case).unwrap());
    let mut extract = std::process::Command::new("pdftotext");
    let output = extract.arg(scratch.path("c.pdf")).args(["-layout", "-"]).output();
    let text =
        String::from_utf8(output.expect("this test needs Poppler's `pdftotext`").stdout).unwrap();
    for part in names.iter().chain(&["U+1FC00"]) {
        assert!(text.contains(part), "{part:?} is not in\n{text}");
    }
}

#[test]
fn letters_that_the_built_in_font_lacks_come_from_the_systems_fonts() {
    let lettering = engine::render::Lettering { size: 10.0, bold: true, rgb: [0; 3] };
    let line = engine::render::typeset("שרה Levi", lettering, None).remove(0);
    assert_eq!(&*line.text, "שרה Levi", "this test needs a font with Hebrew, such as DejaVu Sans");
    let (left, right) = (&line.runs[0], line.runs.last().unwrap());
    assert!(left.face.id != right.face.id && left.x == 0.0 && right.x > 0.0);
    let last_letter = right.glyphs.last().unwrap().letters.clone();
    assert_eq!(&line.text[last_letter], "ש");
}

#[test]
fn outlines_and_traces_that_run_far_off_the_image_are_drawn_up_to_its_edge() {
    let (mut case, mark, listed) = searched_case();
    let (near, against) = (Point::new(240.0, 150.0), listed[0]);
    case.apply(Command::View { mark, against }).unwrap();
    let mut charts = Vec::new();
    for far in [1e4, 1e9] {
        let ends = [Point::new(-far, 153.0), Point::new(250.0, -far)];
        mark_up(&mut case, mark, View::Original, |markup| markup.roi.0[..2].copy_from_slice(&ends));
        let traces = vec![Trace { side: Side::Mark, points: vec![Point::new(-far, near.y), near] }];
        let comparison =
            Comparison { pairs: vec![Pair::new(near, near)], traces, ..Default::default() };
        case.edit(mark, Edit::Compare { against, comparison }).unwrap();
        report::blocks(&case).unwrap();
        charts.push(report::chart(&case, mark, against).unwrap());
    }
    let blue = |chart: &image::RgbImage| chart.pixels().filter(|p| p[2] > 150 && p[0] < 90).count();
    assert!(blue(&charts[0]) > 400 && blue(&charts[0]).abs_diff(blue(&charts[1])) < 20);
}
