//! A newcomer's first five minutes.

use casework::Aid;
use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;
use engine::analysis::Method;
use ridgeline::app::Page;

use super::*;

impl Window {
    /// Whether `text` is painted anywhere, such as on the print.
    fn paints(&self, text: &str) -> bool {
        let says = |shape: &egui::Shape| matches!(shape, egui::Shape::Text(it) if it.galley.text().contains(text));
        self.output().shapes.iter().any(|clipped| says(&clipped.shape))
    }
}

#[test]
fn the_practice_case_shows_rivals_and_steps_through_r_ransac() {
    let mut window = Window::open(None);
    let is_on = window.get_by_label("Flow").accesskit_node().toggled();
    assert_eq!(is_on, Some(egui::accesskit::Toggled::True));
    assert!(window.shows("R-RANSAC HYPOTHESES") && window.shows("these and 8 lesser variants"));
    assert!(window.shows("Hypothesis 2") && !window.shows("Hypothesis 3"));
    window.get_by_label("Hypothesis 2").hover();
    assert!(window.settle().paints("Hypothesis 2 (blue) departs from 1"));
    window.get_by_label("Latent").hover();
    (0..3).for_each(|_| _ = window.press(Key::CloseBracket));
    assert_eq!(window.shell().request.options.hypothesis, Some(1), "the keys skip variants");

    for sign in ["Peak 1", "blocks", "groups", "It became hypothesis 2", "agree", "Tuned to"] {
        assert!(window.press(Key::L).shows(sign), "{sign}");
        assert_eq!(window.paints("Enhanced: a search aid"), sign == "Tuned to");
    }
    window.pick("Flow method", "Classic R-RANSAC").press(Key::Escape).click("4 Trials");
    assert_eq!(window.shell().request.params.method, Method::Ransac);
    assert!(window.shows("It became hypothesis 1"));
    assert!(window.pick("Flow method", "No flow model").shows("runs no trials"));
    assert!(
        window.press(Key::Escape).press(Key::PageDown).shows("Enhanced ridges"),
        "another mark starts bare"
    );
}

#[test]
fn stepping_through_an_unmarked_print_is_journalled_and_reached_by_tab() {
    let mut window = Window::open(Some(&save(&Scratch::new(), "lift.png", &latent(), Some(500.0))));
    let shown = |window: &Window| Vec::from_iter(window.case().showings.iter().map(|it| it.aid));
    assert_eq!(shown(&window), []);
    assert_eq!(shown(window.click("Method")), [Aid::Proposals]);
    assert!(shown(window.chord(Modifiers::SHIFT, Key::L)).contains(&Aid::Ridges));
    window.click("4 Trials").audit();
}

#[test]
fn a_cancelled_table_ends_the_request_for_a_cmc() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 17..18);
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.click("Search").use_gallery(&gallery).click("CMC of this gallery").click("Cancel");
    window
        .click("Choose a table…")
        .choose(&scratch.write("truth.csv", "latent,mate\nlatent,finger-17\n"));
    assert!(!window.paints("100.0%") && window.press(Key::R).paints("100.0%"));
}

#[test]
fn search_leads_to_the_cmc_of_its_gallery() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 16..19);
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    let truth = scratch.write("truth.csv", "latent,mate\nlatent,finger-17\n");
    window.click("Search").use_gallery(&gallery).click("CMC of this gallery").choose(&truth);
    assert_eq!(window.shell().page, Page::Evaluate);
    assert!(window.paints("100.0%") && window.shows("3 prints"));

    window.click("ROC").click("Analyse").pick("Flow method", "Classic R-RANSAC");
    window.click("Search").click("CMC of this gallery");
    assert!(
        window.shows("Cumulative match") && !window.shows("Method: Classic R-RANSAC"),
        "the run is kept"
    );

    // With the table at hand, one click is all that it takes.
    let elsewhere = Scratch::new();
    let (_, other) = gallery_of(&elsewhere, 16..18);
    window.click("Search").use_gallery(&other).click("CMC of this gallery");
    assert!(window.shows("Method: Classic R-RANSAC") && window.shows("2 prints"));
}
