use casework::{Command, Purpose, Settings};
use egui::{Key, Modifiers};
use engine::gallery::Details;
use engine::print::Position;
use ridgeline::app::Page;

use super::*;

fn listed(window: &Window) -> Vec<(String, f32)> {
    let case = &window.state().shell.case;
    let rows = &case.searches.last().unwrap().1.candidates;
    rows.iter().map(|row| (case.mark(row.exemplar).unwrap().label.clone(), row.score)).collect()
}

#[test]
fn an_examiner_loads_marks_picks_a_hypothesis_searches_and_finds_the_mate() {
    let (scratch, latent) = (Scratch::new(), latent());
    let (_, gallery) = gallery_of(&scratch, FINGERS);
    let mut window = Window::open(Some(&save(&scratch, "lift.png", &latent, Some(500.0))));
    assert!(window.shows("Outline the friction ridges") && window.shows("500 ppi, from the file"));

    let on_latent = window.on_latent();
    let outline: Vec<_> = latent.markup.roi.0.iter().map(|&at| on_latent(at)).collect();
    window.press(Key::F).drag(&outline);
    for (key, points) in [(Key::C, &latent.markup.cores), (Key::D, &latent.markup.deltas)] {
        points.iter().for_each(|&at| _ = window.press(key).click_at(on_latent(at)));
    }
    assert_eq!(window.markup().cores.len(), latent.markup.cores.len());
    window.click("Hypothesis 1");
    assert_eq!(window.shell().request.options.hypothesis, Some(0));

    window.click("Search this mark");
    assert!(window.shows("No gallery is open") && window.shell().case.snapshots.is_empty());
    window.use_gallery(&gallery);
    let list = listed(&window);
    assert_eq!((list.len(), list[0].0.as_str()), (5, "finger-17"));
    assert!(window.shows("5 prints; no filter; 5 searched, 0 skipped"));
    assert!(window.shows("1 candidate stands out"));

    let case = &window.shell().case;
    assert!(case.snapshots.len() == 1 && case.viewings.is_empty(), "nothing is preselected");
    window.press(Key::ArrowDown).press(Key::P);
    assert!(window.shows("Candidate") && window.shows("pairs of minutiae, under hypothesis 1"));
    assert_eq!(window.shell().case.viewings.len(), 1);
    let revision = window.shell().case.revision();
    assert_eq!(window.settle().shell().case.revision(), revision, "asking is journalled once");
    window.press(Key::C);
    assert_eq!(window.shell().page, Page::Compare);
}

#[test]
fn a_list_without_the_mate_says_so_and_the_latent_finds_a_later_enrolment() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 15..17);
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.chord(Modifiers::COMMAND, Key::F).use_gallery(&gallery);
    assert!(window.shows("Nothing stands out"));

    window.click("Keep as unsolved…").click("Keep").click("Gallery");
    window
        .click("Enrol")
        .click("Enrol files…")
        .choose(&rolled(&scratch, MATE))
        .click("Start enrolling");
    assert!(window.shows("Leads for unsolved latents: 1"));
    window.click("Unsolved latents (1)");
    assert!(window.shows("Lead: finger-17"));
    let markup = window.markup();
    window.click("Open latent");
    assert_eq!((window.markup().roi, window.shell().case.searches.len()), (markup.roi, 0));
    window.click("Gallery").click("Forget latent").click("Erase");
    assert!(window.shows("No unsolved latents"));
}

#[test]
fn practice_data_is_not_searched_for_a_real_latent_unasked() {
    let scratch = Scratch::new();
    let (gallery, path) = gallery_of(&scratch, 17..18);
    gallery.set_practice(true).unwrap();
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.click("Search this mark").use_gallery(&path).click("Search now");
    assert!(
        window.shows("The gallery is practice data") && window.shell().case.searches.is_empty()
    );
    window.click("Search practice data anyway");
    assert!(window.shows("PRACTICE gallery"));
}

#[test]
fn a_blind_list_shows_no_rank_score_or_name() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 17..18);
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.shell().apply(Command::Settings(Settings { blind_lists: true, ..Settings::default() }));
    window.click("Search this mark").use_gallery(&gallery);
    assert_eq!(listed(&window).len(), 1);
    assert!(
        window.shows("The list is blind") && !window.shows("finger-17") && !window.shows("Rank")
    );
}

#[test]
fn a_mirrored_latent_is_found_with_the_option_and_filters_are_stated() {
    let (scratch, mut latent) = (Scratch::new(), latent());
    let (_, gallery) = gallery_of(&scratch, 16..19);
    let width = latent.print.pixels.width() as f32;
    latent.print.pixels = latent.print.pixels.fliph().into();
    let path = save(&scratch, "mirrored.png", &latent, Some(500.0));
    let markup = latent.markup.map(|at| Point::new(width - at.x, at.y));
    formats::write_markup(&formats::markup_path(&path), &markup).unwrap();

    let mut window = Window::open(Some(&path));
    window.click("Search this mark").use_gallery(&gallery);
    assert!(window.shows("Nothing stands out"));
    window.click("Options: none").click("Search the mirror image too").click("left index");
    window.click("Search again");
    assert!(listed(&window)[0].0 == "finger-17" && window.shows("1 candidate stands out"));
    assert!(window.shows("only left index or unknown finger"));
}

#[test]
fn the_practice_case_opens_under_its_banner_and_its_first_mark_is_found() {
    let mut window = Window::open(None);
    assert!(window.shows("Its marks are generated") && window.shows("Hypothesis 1"));
    window.click("Search this mark");
    let mark = window.mark().id;
    assert_eq!(
        Some(listed(&window).swap_remove(0).0),
        casework::practice::mate(&window.shell().case, mark)
    );

    let scratch = Scratch::new();
    window.chord(Modifiers::COMMAND, Key::O).choose(&marked_latent(&scratch));
    let case = &window.shell().case;
    assert_eq!((case.purpose, case.latents().count()), (Purpose::Casework, 1));
    window.click("Search this mark");
    assert!(
        window.shows("The gallery is practice data") && window.shell().case.searches.is_empty()
    );
}

#[test]
fn two_marks_searched_as_one_hand_rank_its_subject_first_and_are_recorded() {
    let scratch = Scratch::new();
    let (gallery, path) = gallery_of(&scratch, 15..19);
    let second =
        scratch.write_print("second.png", &Finger::new(SEED, 18).latent(0, Grade::Good), true);
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.drop_files(&[second, path]).click("Search");
    let search = |window: &mut Window| {
        _ = window.click("Search as one hand…").click("latent").click("Search together")
    };
    search(&mut window);
    assert!(window.shows("no candidate has a subject and a finger"));

    for (print, subject, finger) in [(15, "Doe", 7), (16, "Doe", 8), (17, "Roe", 7), (18, "Roe", 8)]
    {
        let entry = gallery.find(&format!("finger-{print}")).unwrap().unwrap();
        let details =
            Details { subject: Some(subject.into()), finger: Position::from_code(finger) };
        gallery.describe(entry.id, &details).unwrap();
    }
    search(window.click("Dismiss"));
    let hands = window.case().hand_searches.values().next().unwrap().hands.clone();
    assert_eq!((&*hands[0].subject, &*hands[0].side, hands.len()), ("Roe", "left", 2));
    assert!(window.shows("Person 1") && !window.shows("Roe"));
    window.audit().click_containing("latent with Person 1, left index");
    assert_eq!((window.shell().page, window.case().viewings.len()), (Page::Compare, 1));
    window.click("Reveal names");
    assert_eq!(window.case().candidates(window.mark().id)[0].name, "finger-17 (Roe, left index)");

    window.case().save(&scratch.path("hand.ridgecase")).unwrap();
    assert!(*Case::open(&scratch.path("hand.ridgecase"), "").unwrap() == **window.case());
    window.shell().apply(Command::Settings(Settings { blind_lists: true, ..Settings::default() }));
    assert!(window.click("Search").shows("The list is blind") && !window.shows("Roe"));
}
