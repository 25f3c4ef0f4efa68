//! The report and the chart.

use casework::{Annotation, Detail, Digest, Pair, Ruler, Settings, Side, Trace, report};
use engine::formats;
use engine::gallery::{Gallery, SearchRequest, Submission};
use engine::progress::Progress;
use proptest::prelude::*;

use super::review::{signed_case, verified};
use super::*;
use crate::support::Scratch;

#[test]
fn both_documents_say_how_far_the_opinion_has_come() {
    tells(&report_of(&searched_case().0), &["Standing: Draft:", "Not signed"]);
    let (mut case, mark, listed) = signed_case(Conclusion::Identification);
    let hash = case.opinion(mark).unwrap().stamp.hash.clone();
    let report = report_of(&case);
    tells(&report, &["Standing: Unverified:", "Identification: Suspect 0", hash.short()]);
    omits(&report, &["87.2", "Suspect 1"]);
    let [latent, print] = [0, 1].map(|index| case.originals[index].sha256.to_string());
    let notes = notes_of(&case);
    tells(
        &notes,
        &[
            "county-gallery, 900 prints",
            "4 candidates, of which 1 viewed",
            &latent,
            &print,
            &hash.to_string(),
        ],
    );
    omits(&notes, &["Suspect 1"]);
    for (verifier, said, standing) in [
        ("Second", Conclusion::Identification, "Verified:"),
        ("Third", Conclusion::Exclusion, "Disputed:"),
    ] {
        let hers = verified(&mut case, verifier, &[(listed[0], said)]);
        case.merge(&hers).unwrap();
        tells(
            &report_of(&case),
            &[&format!("Standing: {standing}"), &format!("{verifier} (worked blind")],
        );
        let both = format!("Identification (as seen) | {said} (as seen)");
        tells(&notes_of(&case), &[&both, &hers.opinions[0].stamp.hash.to_string()]);
    }
}

#[test]
fn a_draft_report_does_not_uncover_a_blind_list() {
    let (mut case, mark, listed) = searched_case();
    case.apply(Command::Settings(Settings { blind_lists: true, ..Settings::default() })).unwrap();
    conclude(&mut case, mark, listed[0], Conclusion::Identification);
    relabel(&mut case, listed[0], "Suspect 9", "2");
    omits(&(report_of(&case) + &notes_of(&case)), &["card-", "Suspect", "87.2", "Person"]);
    sign(&mut case, mark);
    tells(&notes_of(&case), &["1. card-0 (Suspect 9, right index): 87.2"]);
}

#[test]
fn the_notes_give_the_ruler_the_role_and_a_crop_for_what_it_is() {
    let (scratch, (mut case, mark, _)) = (Scratch::new(), searched_case());
    scratch.rolled("card.png", &crate::support::finger(1), 0);
    scratch.run(&["enroll", "g.db", "card.png", "--box", "2=40,40,400,400"]).exits(0);
    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let boxed =
        Evidence::of_enrolled(&gallery, gallery.find("card-02").unwrap().unwrap().id).unwrap();
    let source =
        Exemplar { subject: "Householder".into(), elimination: true, ..Exemplar::default() };
    let against = case.add_exemplar(boxed, source).unwrap();
    let ruler =
        Ruler { from: Point::new(10.0, 20.0), to: Point::new(210.0, 20.0), millimetres: 10.0 };
    case.edit(mark, Edit::Calibrate(ruler)).unwrap();
    conclude(&mut case, mark, against, Conclusion::Exclusion);
    sign(&mut case, mark);
    let card = format!(
        "Cut by Ridgeline from a card with the SHA-256\n{}",
        Digest::of(&scratch.read("card.png"))
    );
    let ruled = "508 ppi, measured as 10.00 mm on a ruler, from pixel 10.0, 20.0 to 210.0, 20.0";
    tells(&notes_of(&case), &[&card, ruled, "Householder | Elimination"]);
    tells(&report_of(&case), &["Householder (elimination)"]);
    mark_up(&mut case, mark, View::Original, |markup| markup.ppi = Some(600.0));
    assert_eq!(case.marks[mark.0].ruler, None);
}

#[test]
fn notes_and_the_choice_of_pairs_reach_the_chart_and_the_documents() {
    let (mut case, mark, listed) = searched_case();
    let (against, at) = (listed[0], Point::new(240.0, 150.0));
    let note = |detail, words: &str| Annotation {
        side: Side::Exemplar,
        at,
        detail,
        explanation: words.into(),
    };
    compare(&mut case, mark, against, |it| {
        it.pairs = vec![Pair::new(at, at), Pair::new(at * 0.9, at * 0.9)]
    });
    let comparison =
        Comparison { notes: vec![note(Detail::Discrepancy, " ")], ..Comparison::default() };
    refused(case.edit(mark, Edit::Compare { against, comparison }), "explain the discrepancy");
    compare(&mut case, mark, against, |it| {
        it.notes = vec![note(Detail::Discrepancy, "a slip"), note(Detail::Scar, "")]
    });
    conclude(&mut case, mark, against, Conclusion::Identification);
    refused(case.sign(mark, "", Some(&key("A"))), "in spite of a noted discrepancy");
    let draft = report::chart(&case, mark, against).unwrap();
    sign(&mut case, mark);
    tells(
        &notes_of(&case),
        &[
            "A. Discrepancy on the exemplar: a slip",
            "B. Scar on the exemplar",
            "1 | 240, 150 | 240, 150 | ending | 30° | high | the examiner\n",
            "2 | 216, 135 | 216, 135 | not given | not given | not graded | the examiner, after the analysis",
        ],
    );
    let signed = report::chart(&case, mark, against).unwrap();
    let heading =
        |chart: &image::RgbImage| chart.rows().take(56).flatten().copied().collect::<Vec<_>>();
    assert!(heading(&signed) != heading(&draft), "the chart bears its standing");
    compare(&mut case, mark, against, |it| it.pairs[1].uncharted = true);
    let red = |chart: &image::RgbImage| chart.pixels().filter(|p| p[0] > 200 && p[1] < 60).count();
    assert!(red(&report::chart(&case, mark, against).unwrap()) < red(&signed) * 3 / 4);
    assert_eq!(case.standing(mark), casework::Standing::Unverified);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]
    #[test]
    fn leaders_never_cross(places in prop::collection::vec((-200f32..200.0, -60f32..200.0), 1..40)) {
        let features: Vec<Point> = places.into_iter().map(Point::from).collect();
        let leaders: Vec<_> = features.iter().copied().zip(report::leader_ends(&features, 245.0, 38.0)).collect();
        let side = |(a, b): (Point, Point), c: Point| ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / a.distance(b);
        let parts = |line, (from, to)| side(line, from).min(side(line, to)) < -0.1 && side(line, from).max(side(line, to)) > 0.1;
        for (index, &one) in leaders.iter().enumerate() {
            prop_assert!(leaders[..index].iter().all(|&other| !(parts(one, other) && parts(other, one))));
        }
    }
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
    let before = [report::pdf(&case).unwrap(), report::notes_pdf(&case).unwrap()];
    tells(&notes_of(&case), &["With method Learned; all else as usual"]);

    drop(gallery);
    std::fs::remove_dir_all(scratch.path("gallery")).unwrap();
    scratch
        .run(&["report", "c.ridgecase", "--out", "c.pdf", "--notes", "n.pdf", "--charts", "charts"])
        .exits(0)
        .says("draft");
    assert!(before == [scratch.read("c.pdf"), scratch.read("n.pdf")]);
    scratch.run(&["report", "c.ridgecase", "--out", "c.pdf", "--notes", "./c.pdf"]).exits(2);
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
    let tones = (110..half - 110).map(|x| chart.get_pixel(x, y)[0]);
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
    let text = poppler(
        "pdftotext",
        &["-layout"],
        &scratch.write("c.pdf", report::notes_pdf(&case).unwrap()),
    );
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
        report::notes(&case).unwrap();
        charts.push(report::chart(&case, mark, against).unwrap());
    }
    let blue = |chart: &image::RgbImage| chart.pixels().filter(|p| p[2] > 150 && p[0] < 90).count();
    assert!(blue(&charts[0]) > 400 && blue(&charts[0]).abs_diff(blue(&charts[1])) < 20);
}
