//! The software's help is disclosed, can be withheld, and stays the software's.

use casework::{Aid, Gyro, Settings, Standing, shows_ridges};
use engine::gallery::SearchRequest;
use rand::{RngExt, SeedableRng};

use super::*;

#[test]
fn an_opinion_says_what_was_shown_before_and_after_the_value_was_decided() {
    let (mut case, mark, _) = searched_case();
    case.apply(Command::Assist { mark, aid: Aid::Ridges }).unwrap();
    case.edit(mark, Edit::Value(Some(Value::NoValue))).unwrap();
    case.apply(Command::Assist { mark, aid: Aid::Quality }).unwrap();
    sign(&mut case, mark);
    for text in [report_of(&case), notes_of(&case)] {
        tells(
            &text,
            &[
                "Synthesised ridges were shown before the value",
                "quality were shown only after the value",
            ],
        );
        omits(&text, &["Proposed features"]);
    }
}

#[test]
fn a_laboratory_can_withhold_all_help_until_the_value_is_decided() {
    let (mut case, mark, listed) = searched_case();
    case.apply(Command::Settings(Settings { withhold_help: true, ..Settings::default() })).unwrap();
    let helps = [
        Command::Assist { mark, aid: Aid::Ridges },
        Command::ShowPairings { mark, against: listed[0] },
        Command::Edit(mark, Edit::Markup { markup: Markup::default(), view: View::Machine }),
    ];
    for help in helps {
        case.edit(mark, Edit::Value(None)).unwrap();
        refused(case.apply(help.clone()), "withholds");
        case.edit(mark, Edit::Value(Some(Value::ExclusionOnly))).unwrap();
        case.apply(help).unwrap();
    }
}

#[test]
fn an_accepted_minutia_has_no_colour_until_it_is_graded() {
    let mut case = Case::new("A", Purpose::Casework).unwrap();
    let mark = case.add_latent(evidence("mark", 9.0)).unwrap();
    let accepted = [minutia(50.0, 50.0), minutia(90.0, 50.0)];
    mark_up(&mut case, mark, View::Machine, |markup| markup.minutiae = accepted.into());
    let colours = |case: &Case| accepted.map(|it| case.gyro(&case.marks[mark.0], &it));
    assert_eq!(colours(&case), [Gyro::Ungraded; 2]);
    case.edit(mark, Edit::Grade(accepted[0].at, Gyro::Green)).unwrap();
    assert_eq!(colours(&case), [Gyro::Green, Gyro::Ungraded]);
    case.edit(mark, Edit::Value(Some(Value::NoValue))).unwrap();
    case.apply(Command::Commit(mark)).unwrap();
    sign(&mut case, mark);
    tells(&report_of(&case), &["Some accepted minutiae were not graded"]);
    case.edit(mark, Edit::Grade(accepted[1].at, Gyro::Green)).unwrap();
    assert_eq!(
        (colours(&case), case.standing(mark)),
        ([Gyro::Green, Gyro::Orange], Standing::Draft)
    );
}

#[test]
fn no_pair_is_offered_where_an_original_is_blank() {
    let (latent, rolled) = &*PRINTS;
    let mut case = Case::new("A", Purpose::Casework).unwrap();
    let marked =
        Evidence::of_print(latent.print.clone()).unwrap().with_markup(latent.markup.clone());
    let mark = case.add_latent(marked).unwrap();
    let mut add = |print| {
        // Given minutiae make the matcher pair them whatever the pixels show.
        let markup = Markup { minutiae: rolled[0].truth.minutiae.clone(), ..Markup::default() };
        let print = case.add_exemplar(
            Evidence::of_print(print).unwrap().with_markup(markup),
            Exemplar::default(),
        );
        case.propose_pairs(mark, print.unwrap(), &SearchRequest::default()).unwrap()
    };
    let whole = add(rolled[0].print.clone());
    let (mut grey, mut dice) =
        (rolled[0].print.pixels.to_luma8(), rand_pcg::Pcg64::seed_from_u64(1));
    let is_wiped =
        |at: Point, within| whole.iter().take(2).any(|pair| pair.exemplar.distance(at) < within);
    for (x, y, pixel) in grey.enumerate_pixels_mut() {
        if is_wiped(Point::new(x as f32, y as f32), 18.0) {
            *pixel = Luma([dice.random_range(236..244)]);
        }
    }
    let wiped = add(Print { pixels: Arc::new(grey.into()), ..rolled[0].print.clone() });
    assert!(wiped.len() >= 5 && wiped.iter().all(|pair| !is_wiped(pair.exemplar, 8.0)));

    let plain = |print| engine::darkroom::Closeup::new(print, &Default::default(), Vec::new());
    let truth = &rolled[0].truth.minutiae;
    let kept = truth.iter().filter(|it| shows_ridges(&plain(&rolled[0].print), it.at)).count();
    let grain = GrayImage::from_fn(400, 300, |_, _| Luma([dice.random_range(225..245)]));
    let paper = Print { pixels: Arc::new(grain.into()), ..stripes("paper", 9.0) };
    let places = (0..100_u16).map(|step| {
        Point::new(f32::from(step % 10) * 35.0 + 40.0, f32::from(step / 10) * 25.0 + 40.0)
    });
    let passed = places.filter(|&at| shows_ridges(&plain(&paper), at)).count();
    eprintln!(
        "true minutiae kept: {kept} of {}; places on grainy paper passed: {passed} of 100",
        truth.len()
    );
    assert!(kept * 100 >= truth.len() * 85 && passed == 0);
}

#[test]
fn ranking_and_pairing_follow_the_examiners_method_and_hypothesis() {
    let (latent, rolled) = &*PRINTS;
    let mut case = Case::new("A", Purpose::Casework).unwrap();
    let marked =
        Evidence::of_print(latent.print.clone()).unwrap().with_markup(latent.markup.clone());
    let mark = case.add_latent(marked).unwrap();
    let mate = case
        .add_exemplar(Evidence::of_print(rolled[0].print.clone()).unwrap(), Exemplar::default())
        .unwrap();
    let (usual, mut chosen) = (SearchRequest::default(), SearchRequest::default());
    (chosen.params.method, chosen.options.hypothesis) = (engine::analysis::Method::Ransac, Some(0));
    let gallery = engine::gallery::Gallery::in_memory("prints").unwrap();
    let file = case.bytes(case.marks[mate.0].image).unwrap().clone();
    gallery
        .enroll(&[engine::gallery::Submission::bytes("mate", file)], &Default::default())
        .unwrap();
    let [first, second] = [&usual, &chosen].map(|it| {
        case.search_gallery(mark, None, (&gallery, it), &Default::default(), |_| ()).unwrap().0
    });
    assert_ne!(first.candidates[0].2, second.candidates[0].2);
    assert_ne!(
        case.propose_pairs(mark, mate, &usual).unwrap(),
        case.propose_pairs(mark, mate, &chosen).unwrap()
    );
    case.record_search(mark, second).unwrap();
    tells(&notes_of(&case), &["With method Ransac, hypothesis 1; all else as usual"]);
}
