//! The darkroom: a mark's steps in the side panel, and the gestures on the print that set them.

mod controls;
mod graphs;
mod look;
mod pointing;
mod spectrum;
mod stack;
mod suggestions;
mod surface;

use casework::{ImageId, Mark};
use egui::{Key, Ui};
use engine::darkroom::{Histogram, Negative};
use engine::geometry::{Point, Polygon};
use engine::print::{Operation, Stage, Step};
pub use look::Look;
use pointing::{Brush, Pointing};

use super::Shell;
use super::kit::{Lazy, keys, theme, widgets};

/// For one mark.
#[derive(Default)]
pub struct Darkroom {
    /// The step whose controls are open.
    selected: Option<usize>,
    /// What the next click or drag on the print does.
    pointing: Pointing,
    brush: Brush,
    shows_removed: bool,
    histogram: Lazy<(Basis, Polygon), Histogram>,
    spectrum: spectrum::Pane,
    strip: suggestions::Strip,
}

/// What a reading of the image rests on.
#[derive(Clone, PartialEq)]
struct Basis {
    copy: Option<ImageId>,
    steps: Vec<Step>,
    ppi: Option<f32>,
}

/// The mark that the controls work on.
struct Bench<'a> {
    mark: &'a Mark,
    negative: Option<Negative>,
    ppi: Option<f32>,
    /// The middle of the view, if there is a pane that takes the darkroom's gestures.
    in_view: Option<Point>,
}

impl<'a> Bench<'a> {
    fn of(shell: &mut Shell, mark: &'a Mark, in_view: Option<Point>) -> Self {
        Self { mark, negative: shell.negative(mark.id), ppi: shell.case.ppi(mark), in_view }
    }

    fn has_colour(&self) -> bool {
        self.negative.as_ref().is_some_and(Negative::has_colour)
    }

    fn basis(&self, steps: &[Step]) -> Basis {
        let copy = self.mark.processed.as_ref().map(|copy| copy.image);
        Basis { copy, steps: Step::of_tones(steps).into_iter().cloned().collect(), ppi: self.ppi }
    }
}

impl Darkroom {
    /// The panel beside a pane whose middle shows `in_view`.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        mark: &Mark,
        look: &mut Look,
        in_view: Point,
    ) {
        let bench = Bench::of(shell, mark, Some(in_view));
        widgets::section(ui, "Steps");
        if mark.processed.is_some() && !look.steps.is_empty() {
            let text = "Here the steps apply to the processed copy. The analysis applies them to the original.";
            widgets::notice(ui, theme::palette(ui).warning, text);
        }
        self.stack(ui, &bench, look);
        self.ask(ui, &shell.case, &bench, look);
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            self.add_menu(ui, &bench, look);
            let export = ui.add_enabled(bench.ppi.is_some(), egui::Button::new("Export at 1:1…"));
            let export = export
                .on_hover_text(
                    "The processed mark, cropped to its region, with a scale bar and its recipe",
                )
                .on_disabled_hover_text("Give the scale first");
            if export.clicked() {
                let (id, name) = (mark.id, format!("{}-processed.png", mark.label));
                shell.export_from_case(Some(id), &name, move |case| case.exhibit(id));
            }
        });
    }

    /// The steps that need no gesture on the print, for a menu.
    pub fn menu(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark, look: &mut Look) {
        let bench = Bench::of(shell, mark, None);
        self.stack(ui, &bench, look);
        ui.horizontal_wrapped(|ui| self.offer_steps(ui, &bench, look));
        look.form(ui);
    }

    /// Whether the examiner is in the middle of a step.
    pub fn is_in_use(&self) -> bool {
        self.selected.is_some() || !matches!(self.pointing, Pointing::Nothing)
    }

    /// Closes the open step, and gives the pointer back to the marking tools.
    pub fn rest(&mut self) {
        (self.selected, self.pointing, self.shows_removed) = (None, Pointing::Nothing, false);
        self.strip.hovered = None;
    }

    fn select(&mut self, step: Option<usize>) {
        self.rest();
        self.selected = step;
    }

    /// Escape gives up the gesture, and then closes the step.
    pub fn keys(&mut self, ui: &Ui) {
        if self.is_in_use() && !egui::Popup::is_any_open(ui) && keys::pressed(ui, Key::Escape) {
            self.select(self.selected.filter(|_| !matches!(self.pointing, Pointing::Nothing)));
        }
    }

    /// What the print shows meanwhile: colours to point at, a suggestion, or what was removed.
    pub fn shown(&self, look: &Look) -> Look {
        let mut shown = look.clone();
        match &self.pointing {
            Pointing::Colours(_) | Pointing::Recolour(_) => {
                shown.steps.retain(|step| step.apply.stage() == Stage::Geometry);
            }
            // Its points are placed on what it has not moved.
            Pointing::Surface(placing) => shown.steps.retain(|step| placing.follows(&step.apply)),
            _ => {
                self.strip.hovered.iter().for_each(|hovered| hovered.adopt(&mut shown.steps));
                let open = self.selected.filter(|&at| look.steps.get(at).is_some_and(|it| !it.off));
                if let Some(open) = open.filter(|_| self.shows_removed) {
                    let later = shown.steps.iter_mut().skip(open + 1);
                    later.for_each(|step| step.off |= step.apply.stage() != Stage::Geometry);
                    shown.removed = true;
                }
            }
        }
        shown
    }

    /// Of what `steps` leave in the region. While that is being counted, the last one stands in.
    fn histogram(&mut self, ui: &Ui, bench: &Bench, steps: &[Step]) -> Option<(Histogram, bool)> {
        let (negative, basis) = (bench.negative.clone()?, bench.basis(steps));
        let region = &bench.mark.markup().roi;
        let counted = self.histogram.get(ui, (basis.clone(), region.clone()), || {
            let region = region.clone();
            move || Histogram::of(&negative, &basis.steps, basis.ppi, &region)
        });
        let is_current = counted.is_some();
        Some((self.histogram.latest()?.1.clone(), is_current))
    }

    /// What to do next, while the darkroom has the pointer.
    pub fn instruction(&self, look: &Look) -> Option<String> {
        let open = self.selected.and_then(|at| look.steps.get(at)).map(|step| &step.apply);
        self.pointing.instruction().or_else(|| match open? {
            Operation::DodgeAndBurn(_) => Some("Drag on the print to lighten or darken it. The other buttons pan.".into()),
            Operation::Notches(_) => Some("Click the bright points of the spectrum, or drag along a streak. A right click takes a notch away.".into()),
            Operation::Curves(_) => Some("Drag the curve. A right click takes a point away.".into()),
            _ => None,
        })
    }
}
