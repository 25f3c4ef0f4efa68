//! Working without a pointer, and without sight of the screen.

use std::collections::BTreeMap;

use egui::accesskit::{Action, Role};
use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;
use ridgeline::app::Page;

use super::*;

impl Window {
    /// Walks the accessibility tree: every enabled control has a name, and Tab reaches it.
    #[track_caller]
    pub fn audit(&mut self) -> &mut Self {
        let in_dialog = self.ctx.memory(|memory| memory.top_modal_layer().is_some());
        let nodes = self.root().children_recursive().map(|node| node.accesskit_node());
        let controls = nodes.filter(|node| {
            let acts = egui::accessibility::is_input(node.role())
                || node.role() == Role::Canvas
                || node.role() != Role::Label && node.data().supports_action(Action::Focus);
            acts && !node.is_disabled() && !node.is_hidden() && node.role() != Role::ScrollBar
        });
        let mut unreached: BTreeMap<_, _> = controls
            .map(|node| {
                (format!("{:?}", node.id()), (node.role(), node.label().unwrap_or_default()))
            })
            .collect();
        let unnamed: Vec<_> = unreached.values().filter(|each| each.1.trim().is_empty()).collect();
        assert!(unreached.len() > 10 && unnamed.is_empty() && !in_dialog, "{unnamed:?}");
        for _ in 0..3 * unreached.len() {
            if unreached.is_empty() {
                break;
            }
            self.key_press(Key::Tab);
            self.step();
            for node in self.root().children_recursive().filter(|node| node.is_focused()) {
                unreached.remove(&format!("{:?}", node.accesskit_node().id()));
            }
        }
        assert!(unreached.is_empty(), "Tab never reaches {:?}", unreached.values());
        self.press(Key::Escape)
    }
}

#[test]
fn every_control_of_every_page_has_a_name_and_is_reached_by_tab() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 16..19);
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.audit().click("Darkroom").audit().click("ACE-V").click("Notes").click("Files").audit();
    window.click("Search this mark").audit().use_gallery(&gallery).press(Key::ArrowDown).audit();
    for page in Page::ALL.iter().filter(|&&page| page != Page::Analyse) {
        window.click(page.name()).audit();
    }
    for lab in [
        "Twins",
        "Persistence",
        "Flow models",
        "FingerCode",
        "Classes",
        "Indexing",
        "Fusion",
        "Minutia checks",
        "Altered prints",
    ] {
        // These study many prints, and their findings are drawn as those of the others are.
        if ["Classes", "Indexing", "Fusion", "Minutia checks"].contains(&lab) {
            window.start(lab).click("Cancel");
            assert!(window.shows("was cancelled"), "{lab}");
        }
        window.click(lab).audit();
    }
}

#[test]
fn features_are_paired_traced_and_removed_without_a_pointer() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    assert!(window.click("Compare").shows("Nothing to compare with yet"));
    window.drop_files(&[rolled(&scratch, MATE)]).click("Add");
    window.press(Key::ArrowDown).press(Key::P);
    let comparison = |window: &Window| window.mark().comparisons.values().next().unwrap().clone();
    for pane in ["Mark image", "Exemplar image"] {
        window.get_by_label(pane).focus();
        window.settle().press(Key::Space);
    }
    window.press(Key::T).press(Key::Space).press(Key::ArrowDown);
    window.chord(Modifiers::COMMAND, Key::ArrowRight).press(Key::Space).press(Key::Space);
    let (pair, trace) = (comparison(&window).pairs[0], comparison(&window).traces[0].clone());
    let step = trace.points[1] - trace.points[0];
    assert!(trace.points[0].distance(pair.exemplar) < 1.0 && step.y > 5.0 * step.x && step.x > 0.0);
    assert_eq!(comparison(window.press(Key::Delete)).traces, []);
}

#[test]
fn tab_scrolls_a_control_into_view() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    window.click("ACE-V").click("Notes").click("Files");
    let bottom = |window: &Window| window.get_by_label("Remove this mark").rect().bottom();
    assert!(bottom(&window) > 740.0);
    while !window.get_by_label("Remove this mark").is_focused() {
        window.chord(Modifiers::SHIFT, Key::Tab);
    }
    window.run_steps(30);
    assert!(bottom(&window) <= 740.0);
}

#[test]
fn help_gives_the_keys_of_the_page_and_the_terms() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    assert!(window.press(Key::F1).shows("Hold O") && !window.shows("none of these"));
    assert!(window.click("Terms").shows("GYRO"));
    assert!(window.click("Close").click("Compare").press(Key::F1).shows("none of these"));
}
