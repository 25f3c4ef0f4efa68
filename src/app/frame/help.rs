//! The Help menu: the keys of the page in view, and what the window's terms mean.

use egui::{Grid, Key, Label, ScrollArea, Ui};

use super::menus::item;
use crate::app::Page;
use crate::app::kit::{keys, widgets};

type Lines = &'static [(&'static str, &'static str)];

const ANYWHERE: Lines = &[
    ("Ctrl+1 to 9", "The pages, left to right"),
    ("Ctrl+Enter", "Go on to what needs you next, on Analyse, Compare and Report"),
    ("Ctrl+F", "Search the current mark"),
    ("Page Up, Down", "The previous or next mark"),
    ("Tab, Space", "Move between controls; press one"),
    ("Wheel, +, -", "Zoom a print"),
    ("Arrows, Space", "On a print reached by Tab: pan, finely with Ctrl; click at the cross"),
];

const ANALYSE: Lines = &[
    ("V, P, F, X", "Select; polygon region; freehand region; hole"),
    ("C, D, M, S", "Core; delta; minutia; flow stroke"),
    ("N", "The darkroom, and back"),
    ("B, K", "Clarity brush; ruler"),
    ("A", "Propose markup"),
    ("1 to 4", "Of value; exclusion only; no value; not a print"),
    ("G, Y, R", "High, medium or low confidence in the selected minutia"),
    ("T, U", "Change its type; reverse it"),
    ("Delete", "Remove the selection"),
    ("Hold O", "The original, with nothing over it"),
    ("E, Alt+1 to 9", "Enhanced ridges on or off; each layer"),
    ("[, ]", "The previous or next hypothesis"),
    ("L, Shift+L", "Step through the method; go back a stage"),
    ("Z, Shift+Z", "Fit; actual pixels"),
    ("Q, W, H, I", "Turn left; turn right; mirror; invert"),
];

const SEARCH: Lines = &[
    ("Up, Down", "The previous or next candidate"),
    ("P", "The software's correspondences"),
    ("C", "Take the candidate to Compare"),
];

const COMPARE: Lines = &[
    ("Up, Down", "The previous or next candidate"),
    ("Left, Right", "The same person's other fingers and palms"),
    ("W", "The worklist"),
    ("Digits, N", "Your conclusion; none of these"),
    ("V, P, T, C", "Pan; pair features; trace a ridge; count ridges"),
    ("D", "Note a discrepancy, scar, crease or other detail"),
    ("Right click, Delete", "Remove the pair, note, trace or count at the pointer or the cross"),
    ("A, [, ]", "Align on your pairs; turn the exemplar"),
    ("L, F", "Pan together or apart; fit the mark"),
    ("X, B", "Overlay; blink"),
    ("M", "The software's pairings"),
    ("H, hold O", "Hide the annotations; see the pixels as received"),
];

const TERMS: Lines = &[
    ("Mark, latent", "An impression of unknown source. One image can carry several"),
    ("Exemplar", "A print of known source"),
    ("Gallery", "A file of exemplars to search"),
    ("Region", "The outline around the ridges that are analysed"),
    (
        "Hypothesis",
        "One reading of the ridge flow. Its percentage is the share of the orientation evidence that agrees with it",
    ),
    (
        "Method",
        "How the flow is estimated. Learned R-RANSAC is the most accurate; the others are for comparison",
    ),
    (
        "R-RANSAC",
        "Randomised random sample consensus: flows are fitted to random samples of the directions seen, and those that most directions agree with are kept",
    ),
    ("Enhanced ridges", "Drawn by a filter along the flow. A search aid, not evidence"),
    ("Snapshot", "Your analysis as it stood before you saw any exemplar. Later changes are marked"),
    (
        "GYRO",
        "Green, yellow, red: your confidence in a minutia. Orange: marked after the snapshot. Purple: accepted from the software, and not yet graded",
    ),
    (
        "Clarity",
        "How surely flow, minutiae and ridge edges can be seen, on the scale of the Extended Feature Set (EFS)",
    ),
    ("Score", "It orders a list. It is neither a probability nor a conclusion"),
    (
        "Stands out",
        "A gallery without the source would seldom hold a print that scores as high. A look-alike can stand out too",
    ),
    ("Blind package", "A file for a verifier, with nothing of the first examiner's work"),
    ("Roster", "The keys that the laboratory's profile gives to its examiners"),
    (
        "LFFS, LFIS",
        "ANSI/NIST requests to another agency: a search with your features, or with the image",
    ),
    ("Mate", "The exemplar from a latent's own finger, where that is known"),
    ("CMC", "How often the mate is found within each rank"),
    (
        "ROC, EER",
        "Mates accepted against non-mates accepted, as a threshold moves; the rate at which both errors are equal",
    ),
    ("Open set", "The same for whole searches, some of which have no mate"),
];

#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Keys,
    Terms,
}

/// The topic that is open.
#[derive(Default)]
pub struct Help(Option<Topic>);

impl Help {
    pub fn menu(&mut self, ui: &mut Ui) {
        for (topic, name, key) in [(Topic::Keys, "Keys", "F1"), (Topic::Terms, "Terms", "")] {
            if item(ui, name, key) {
                self.0 = Some(topic);
            }
        }
        ui.separator();
        ui.weak(concat!("Ridgeline ", env!("CARGO_PKG_VERSION")));
    }

    pub fn show(&mut self, ui: &Ui, page: Page) {
        if keys::pressed(ui, Key::F1) {
            self.0 = Some(Topic::Keys);
        }
        let Some(topic) = &mut self.0 else { return };
        let here: Lines = match page {
            Page::Analyse => ANALYSE,
            Page::Search => SEARCH,
            Page::Compare => COMPARE,
            Page::Evaluate => &[("R", "Run")],
            Page::Gallery => &[("Arrows, Home, End", "Step through the prints")],
            Page::Report | Page::Review | Page::Train | Page::Lab => &[],
        };
        let closed = widgets::dialog(ui, "Help", |ui| {
            ui.set_width(640.0);
            widgets::tabs(ui, topic, &[(Topic::Keys, "Keys"), (Topic::Terms, "Terms")]);
            let lines =
                if *topic == Topic::Keys { [here, ANYWHERE].concat() } else { TERMS.into() };
            let height = ui.content_rect().height() - 220.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                Grid::new("help").num_columns(2).min_row_height(18.0).striped(true).show(
                    ui,
                    |ui| {
                        for (name, meaning) in lines {
                            ui.label(widgets::strong(name));
                            ui.add(Label::new(meaning).wrap());
                            ui.end_row();
                        }
                    },
                );
            });
            ui.horizontal(|ui| widgets::trailing(ui, |ui| ui.button("Close").clicked())).inner
        });
        self.0.take_if(|_| closed != Some(false));
    }
}
