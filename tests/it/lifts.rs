//! Skin of any extent, images of several marks, and marks across each other.

use casework::{Case, Evidence, View};
use engine::analysis::{Analyser, Analysis, Params, mark_letter, touches};
use engine::formats;
use engine::gallery::{Gallery, Latent, SearchRequest};
use engine::geometry::{Point, Polygon};
use engine::matching::{Depth, Template};
use engine::print::{Crossing, Markup, Print};
use engine::progress::Progress;
use engine::synth::{Finger, Grade, Lift, Palm};

use crate::support::{Scratch, finger};

fn analysed(print: &Print, markup: &Markup) -> Analysis {
    Analyser::new(print.clone()).analyse(markup, &Params::default(), &Progress::default()).unwrap()
}

fn gallery_of(prints: impl IntoIterator<Item = Print>) -> Gallery {
    let template =
        |print: Print| (print.name.clone(), Template::extract(&print, &Markup::default()).unwrap());
    Gallery::of_templates("prints", &prints.into_iter().map(template).collect::<Vec<_>>()).unwrap()
}

/// Each row's print, mark and place, best first.
fn search(
    gallery: &Gallery,
    print: &Print,
    markup: &Markup,
    depth: Depth,
) -> Vec<(String, usize, Point)> {
    let (print, markup, quiet) = (Some(print.clone()), markup.clone(), Progress::default());
    let latent = Latent { name: "mark".into(), print, markup, guidance: Default::default() };
    let request = SearchRequest { depth, ..SearchRequest::default() };
    let query = request.query(&latent, &quiet).unwrap();
    let list = gallery.searcher(&request, &quiet).unwrap().search(&query, &quiet).unwrap();
    assert_eq!(list.searched, gallery.summary().unwrap().prints);
    list.candidates
        .into_iter()
        .map(|row| (row.entry.name, row.mark, row.fit.unwrap().place))
        .collect()
}

#[test]
fn any_part_of_a_palm_is_found_at_its_place_and_no_palm_fills_the_list() {
    let palm = Palm::new(3, 1);
    let (print, other) = (palm.print(0), Palm::new(3, 2).print(0).print);
    let gallery = gallery_of([print.print.clone(), other, finger(0).rolled(0).print]);
    for (index, depth) in [(0, Depth::Quick), (1, Depth::Quick), (2, Depth::Thorough)] {
        let mark = palm.latent(index, Grade::Good);
        let rows = search(&gallery, &mark.print, &mark.markup, depth);
        let middle = mark.markup.roi.bounds().unwrap().centre();
        let place = print.truth.to_image(mark.truth.to_finger(middle));
        assert_eq!((&rows[0].0, rows.len()), (&print.print.name, 3), "mark {index}");
        assert!(rows[0].2.distance(place) < 70.0, "{:?} is not {place:?}", rows[0].2);
    }
}

#[test]
fn every_mark_of_a_lift_has_its_own_rows() {
    let (scratch, fingers) = (Scratch::with_gallery(6), [0, 1, 2, 3].map(finger));
    let lift = Lift::scattered(&fingers.each_ref(), 0, Grade::Good);
    formats::write_image(&scratch.write("lift.png", []), &lift.print.pixels, Some(500.0)).unwrap();
    let run = scratch
        .run(&["search", "g.db", "lift.png", "--csv", "--quick"])
        .exits(0)
        .says("mark 4 is at");
    let leading =
        |column| run.column(column)[..4].iter().cloned().collect::<std::collections::BTreeSet<_>>();
    assert_eq!(leading(2), ["f0", "f1", "f2", "f3"].map(String::from).into());
    assert_eq!(leading(7).len(), 4, "each row is for another mark");
    assert_eq!(run.rows().len(), 6, "a print has a further row only where it stands out");

    scratch.write("truth.csv", "latent,mate\nlift,f0\nlift,f1\nlift,f2\nlift,f3\n");
    let trials = engine::evaluation::read_truth(&scratch.path("truth.csv")).unwrap();
    let mut setup = engine::evaluation::Setup::default();
    setup.request.depth = Depth::Quick;
    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let outcomes =
        engine::evaluation::run(&gallery, &trials[..2], &setup, &Progress::default(), |_| {})
            .unwrap();
    assert!(outcomes.iter().all(|outcome| outcome.rank.is_some_and(|rank| rank <= 3)));
}

fn case_of(print: &Print) -> (Case, casework::MarkId) {
    let mut case = Case::new("Examiner", casework::Purpose::Casework).unwrap();
    let mark = case.add_latent(Evidence::of_print(print.clone()).unwrap()).unwrap();
    (case, mark)
}

#[test]
fn a_further_mark_is_proposed_where_no_mark_is_outlined_and_neighbours_make_a_hand() {
    let fingers = [0, 1, 2].map(finger);
    let lift = Lift::touch(&fingers.each_ref(), 0, Grade::Good);
    let (analysis, (mut case, first)) =
        (analysed(&lift.print, &Markup::default()), case_of(&lift.print));
    let markup = case.completed_markup(case.mark(first).unwrap(), &analysis);
    case.redraw(first, markup.clone(), View::Machine).unwrap();
    let second = case.add_mark_beside(first).unwrap();
    let further = case.completed_markup(case.mark(second).unwrap(), &analysis);
    assert!(!markup.roi.contains(further.roi.bounds().unwrap().centre()));
    assert!(further.cores.iter().all(|&core| !markup.roi.contains(core)));

    assert_eq!(case.take_marks(second, &analysis, &[]).unwrap().len(), 2);
    assert_eq!(case.touch_of(case.mark(first).unwrap()).unwrap().len(), 3);
}

#[test]
fn marks_that_lie_far_apart_or_round_a_corner_are_no_hand() {
    let at = |places: &[(f32, f32)]| {
        touches(&places.iter().map(|&at| Some((at.into(), 60_000.0))).collect::<Vec<_>>())
    };
    assert_eq!(at(&[(0.0, 0.0), (900.0, 0.0)]), Vec::<Vec<usize>>::new());
    assert_eq!(at(&[(0.0, 0.0), (400.0, 0.0), (400.0, 400.0)])[0].len(), 2);
    assert_eq!(at(&[(0.0, 100.0), (800.0, 60.0), (400.0, 0.0)])[0].len(), 3);
    assert_eq!([0, 25, 26].map(mark_letter), ["A", "Z", "AA"]);
}

#[test]
fn two_marks_across_each_other_become_two_marks_with_their_own_candidates() {
    let fingers: [Finger; 2] = [0, 1].map(finger);
    let lift = Lift::crossed(fingers.each_ref(), 0, Grade::Good);
    let gallery = gallery_of((0..5).map(|number| finger(number).rolled(0).print));
    let rows = search(&gallery, &lift.print, &Markup::default(), Depth::Thorough);
    let mut mates = [&rows[0].0, &rows[1].0];
    mates.sort();
    assert_eq!(mates, ["rolled-0-0", "rolled-1-0"]);
    assert_ne!(rows[0].1, rows[1].1);

    let (mut case, first) = case_of(&lift.print);
    let marks = case.take_marks(first, &analysed(&lift.print, &Markup::default()), &[]).unwrap();
    let [own, other] = [0, 1].map(|at| case.mark(marks[at]).unwrap().markup().clone());
    let stored = formats::decode_markup(formats::encode_markup(&own).unwrap().as_bytes()).unwrap();
    let leaders = [&stored, &other]
        .map(|markup| search(&gallery, &lift.print, markup, Depth::Thorough).remove(0).0);
    assert!(leaders[0] != leaders[1] && leaders.iter().all(|leader| mates.contains(&leader)));

    // A stroke along the other mark's ridges takes them, and the other mark is told.
    let crossing = own.crossing.clone().unwrap();
    let across = |line: &&[Point; 2]| {
        let unit = |line: &[Point; 2]| (line[1] - line[0]) * line[0].distance(line[1]).recip();
        let middle = |line: &[Point; 2]| (line[0] + line[1]) * 0.5;
        crossing.own.iter().any(|ours| {
            middle(ours).distance(middle(line)) < 1.0 && unit(ours).dot(unit(line)).abs() < 0.3
        })
    };
    let stroke = *crossing.rival.iter().find(across).unwrap();
    case.redraw(marks[0], Markup { strokes: vec![stroke.to_vec()], ..own }, View::Original)
        .unwrap();
    let holds = |case: &Case| {
        let markups = [0, 1].map(|at| case.mark(marks[at]).unwrap().markup());
        markups.map(|it| it.crossing.as_ref().unwrap().own_lines(&it.strokes).contains(&stroke))
    };
    assert_eq!(holds(&case), [true, false]);
    case.redraw(marks[0], stored, View::Original).unwrap();
    assert_eq!(holds(&case), [false, true], "deleting the stroke gives the area back");
    let disclosed = format!("{:?}", case.draft(case.mark(marks[0]).unwrap()).statement);
    assert!(disclosed.contains("Another mark lies across this one"));
}

#[test]
fn the_examiners_cores_go_to_the_one_of_two_crossed_marks_that_shows_them() {
    let lift = Lift::crossed([0, 1].map(finger).each_ref(), 0, Grade::Good);
    let found = analysed(&lift.print, &Markup::default());
    let mut tried = 0;
    for mark in 0..2 {
        let cores = found.proposed_markup(mark).cores;
        let Some(&core) = cores.first() else { continue };
        let marked = analysed(&lift.print, &Markup { cores, ..Markup::default() });
        assert_eq!(marked.marks[0].region, found.marks[mark].region);
        let has_core = |mark| marked.best_of(mark).unwrap().singular.cores.contains(&core);
        assert_eq!([0, 1].map(has_core), [true, false]);
        tried += 1;
    }
    assert!(tried > 0);
}

#[test]
fn a_stroke_along_a_marks_own_ridges_moves_nothing() {
    let lines = |half: Point| {
        (0..9)
            .map(move |at| Point::new((at % 3) as f32, (at / 3) as f32) * 24.0)
            .map(move |at| [at - half, at + half])
            .collect()
    };
    let crossing = Crossing {
        outline: Polygon::default(),
        conceded: Vec::new(),
        own: lines(Point::new(12.0, 0.0)),
        rival: lines(Point::new(0.0, 12.0)),
    };
    let after = |from, to| crossing.own_lines(&[vec![Point::from(from), Point::from(to)]]);
    assert_eq!(after((0.0, 24.0), (48.0, 26.0)), crossing.own);
    assert_eq!(after((24.0, 0.0), (26.0, 48.0)), crossing.rival);
}
