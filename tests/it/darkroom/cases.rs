//! Steps in a case: its journal, its packages, and the adjustments of format 1.

use casework::{Case, Command, Comparison, Edit, Evidence, Key, MarkId, Pair, Purpose, Value};
use engine::darkroom::{developed, tones_of};
use engine::geometry::Point;
use engine::print::{Channel, Minutia};
use engine::signal::blur;

use super::*;
use crate::support::Scratch;

fn slanted_case() -> (Case, MarkId, Photograph) {
    let (mut case, photograph) =
        (Case::new("A", Purpose::Casework).unwrap(), photograph(Setting::Slanted));
    let evidence = Evidence::of_print(photograph.print.clone())
        .unwrap()
        .with_markup(photograph.markup.clone());
    let id = case.add_latent(evidence).unwrap();
    let steps = [photograph.geometry.clone().unwrap(), separation(&photograph)];
    case.edit(id, Edit::Develop(steps.map(Step::from).into())).unwrap();
    (case, id, photograph)
}

#[test]
fn steps_are_journalled_in_words_undone_and_replayed_with_any_number_of_threads() {
    let ((mut case, id, photograph), scratch) = (slanted_case(), Scratch::new());
    let said = &case.log.last().unwrap().text;
    assert!(
        said.starts_with("Darkroom: colour separation") && said.contains("; perspective corrected"),
        "{said}"
    );
    assert_eq!(case.marks[id.0].markup().roi, photograph.markup.roi);
    let mut steps = case.marks[id.0].markup().steps.clone();
    steps.extend([Operation::RemovePattern, Operation::LocalContrast(0.7 / 3.0)].map(Step::from));
    case.edit(id, Edit::Develop(steps)).unwrap();
    case.save(&scratch.path("case")).unwrap();
    let replay = |case: &Case, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| case.exhibit(id).unwrap())
    };
    assert!(replay(&case, 1) == replay(&Case::open(&scratch.path("case"), "B").unwrap(), 3));
    case.apply(Command::Undo).unwrap();
    assert_eq!(case.marks[id.0].markup().steps.len(), 2);
    let refused = case.edit(id, Edit::Develop(vec![Operation::LocalContrast(7.0).into()]));
    assert!(refused.unwrap_err().to_string().contains("step 1 (Local contrast)"));
}

#[test]
fn a_verifier_gets_untouched_pixels_with_the_ruler_and_new_geometry_voids_a_signature() {
    let ((mut case, id, photograph), scratch) = (slanted_case(), Scratch::new());
    case.edit(id, Edit::Value(Some(Value::NoValue))).unwrap();
    case.sign(id, "", Some(&Key::generate("A").unwrap())).unwrap();
    let Command::Issue(handout) = case.write_package(&[id], &scratch.path("package")).unwrap()
    else {
        panic!()
    };
    let package = Case::open(&scratch.path("package"), "B").unwrap();
    let (theirs, corner) = (package.print(MarkId(0)).unwrap().pixels, handout.aliases[0].corner);
    let ours = photograph.print.pixels.crop_imm(
        corner.x as u32,
        corner.y as u32,
        theirs.width(),
        theirs.height(),
    );
    assert!(package.marks[0].markup().steps.is_empty());
    let is_kept = |at: Point| {
        let [x, y] = [at.x - corner.x, at.y - corner.y].map(|it| it as u32);
        theirs.crop_imm(x, y, 4, 4) == ours.crop_imm(x, y, 4, 4)
    };
    let gauges = photograph.geometry.unwrap().gauges();
    assert!(gauges.iter().chain(&photograph.markup.roi.0).all(|&at| is_kept(at)));
    assert!(
        casework::report::summary(&case).iter().any(|block| {
            format!("{block:?}").contains("The mark was corrected for perspective")
        })
    );

    let mut steps = case.marks[id.0].markup().steps.clone();
    for (index, stands) in [(0, true), (1, false)] {
        steps[index].off = true;
        case.edit(id, Edit::Develop(steps.clone())).unwrap();
        assert_eq!(case.standing_opinion(id).is_some(), stands);
    }
}

#[test]
fn the_steps_that_stand_for_format_1_give_its_picture_and_its_entries_are_not_made_anew() {
    let mut case = Case::new("A", Purpose::Casework).unwrap();
    let print = photograph(Setting::Ninhydrin).print;
    let id = case.add_latent(Evidence::of_print(print.clone()).unwrap()).unwrap();
    let entry = "Adjust((rotation:15.0,mirrored:true,channel:Blue,remove_pattern:false,local_contrast:0.5,levels:(black:0.1,white:0.9,gamma:1.2),inverted:true))";
    let edit: Edit = ron::from_str(entry).unwrap();
    assert!(case.edit(id, edit).unwrap_err().to_string().contains("format 1"));

    let steps = [
        Operation::Channel(Channel::Blue),
        Operation::LocalContrast(0.5),
        Operation::Levels { black: 0.1, white: 0.9, gamma: 1.2 },
        Operation::Invert,
    ];
    let blue = print.grey(Channel::Blue);
    let detail = &blue - &blur(&blue, 20.0);
    let even = &detail / &blur(&(&detail * &detail), 20.0).mapv(|power| (power + 1e-4).sqrt());
    let mixed = (even.mapv(|it| (0.5 + 0.2 * it).clamp(0.0, 1.0)) + blue) / 2.0;
    let then = mixed.mapv(|tone| 1.0 - ((tone - 0.1) / 0.8).clamp(0.0, 1.0).powf(1.0 / 1.2));
    let markup = with(steps, &Markup::default());
    let apart = (tones_of(&print, &markup) - then).mapv(f32::abs);
    assert!(apart.mean().unwrap() < 1.0 / 255.0, "{:?}", apart.mean());
    assert!(developed(&print, &markup).as_luma16().is_some());
}

#[test]
fn a_chart_and_an_alignment_take_the_mark_as_it_lies_flat() {
    let (mut case, id, photograph) = slanted_case();
    let square_on = Evidence::of_print(LATENT.print.clone()).unwrap();
    let against = case.add_exemplar(square_on, Default::default()).unwrap();
    case.apply(Command::View { mark: id, against }).unwrap();
    let pair = |it: &Minutia| Pair::new(photograph.place(it.at), it.at);
    let pairs: Vec<_> = LATENT.truth.minutiae.iter().take(8).map(pair).collect();
    let alignment = case.alignment([id, against], &pairs);
    let comparison = Comparison { pairs, alignment, ..Comparison::default() };
    case.edit(id, Edit::Compare { against, comparison }).unwrap();

    // The two plates then show the same skin in the same places.
    let chart = print_of(casework::report::chart(&case, id, against).unwrap(), 500.0);
    let (width, tones) = (chart.pixels.width() as usize, chart.grey(Channel::Red));
    let [left, right] = [0, width / 2].map(|start| {
        let middle = ndarray::s![width / 5..width * 2 / 5, start + width / 6..start + width / 3];
        engine::signal::pool(&tones.slice(middle).to_owned(), 3)
    });
    assert!(likeness(&left, &right) > 0.6, "{}", likeness(&left, &right));
    assert!(casework::report::notes_pdf(&case).unwrap().starts_with(b"%PDF"));
}
