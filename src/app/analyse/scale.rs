//! Giving a mark its scale: from a ruler, typed, or estimated from the ridges.

use casework::{Edit, Mark, Ruler, View};
use egui::{Button, Key, TextEdit, Ui};
use engine::darkroom::{self, FoundRuler};
use engine::geometry::{Point, Polygon};
use engine::print::{Markup, Scale, ScaleSource};

use crate::app::Shell;
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, Lazy, widgets};

/// What ASTM E3235 asks of a photograph of a latent.
const ADVISED_PPI: f32 = 1000.0;
const UNITS: [(f32, &str); 3] = [(25.4, "millimetres"), (2.54, "centimetres"), (1.0, "inches")];
/// A ruler whose ticks close up by more than this share was photographed at a slant.
const NOTICEABLE_TAPER: f32 = 0.025;

enum Question {
    /// How far apart two places are, in a unit of which so many make an inch.
    Length {
        ends: [Point; 2],
        per_inch: f32,
        is_slanted: bool,
    },
    Ppi,
}

/// For one mark.
#[derive(Default)]
pub struct Calibration {
    /// It is asked in the panel, so that the ruler stays in view and can be magnified.
    question: Option<(Question, String)>,
    is_new: bool,
    wants_ruler: bool,
    ruler: Lazy<(), Option<FoundRuler>>,
    estimate: Lazy<Polygon, Option<f32>>,
}

impl Calibration {
    fn ask(&mut self, question: Question, proposed: String) {
        (self.question, self.is_new) = (Some((question, proposed)), true);
    }

    pub fn ask_length(&mut self, ends: [Point; 2]) {
        self.ask(Question::Length { ends, per_inch: UNITS[0].0, is_slanted: false }, "10".into());
    }

    /// The two places whose distance is being asked.
    pub fn line(&self) -> Option<[Point; 2]> {
        match self.question {
            Some((Question::Length { ends, .. }, _)) => Some(ends),
            _ => None,
        }
    }

    pub fn paint(&self, canvas: &Canvas) {
        if let Some(ends) = self.line() {
            canvas.line(&ends, ink::YELLOW);
            ends.into_iter().for_each(|end| canvas.ring(end, 7.0, ink::YELLOW));
        }
    }

    /// True when the examiner wants to measure a ruler.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) -> bool {
        widgets::section(ui, "Scale");
        let scale = shell.scale(mark.id);
        match scale {
            Some(scale) => {
                ui.label(crate::app::frame::describe_scale(scale));
                if scale.ppi < ADVISED_PPI * 0.99 {
                    widgets::caption(ui, "Usable, though below the 1000 ppi advised for latents.");
                }
            }
            None if self.question.is_some() => {}
            None => {
                let text = "Scale unknown. The file states no believable resolution, and the analysis never guesses one.";
                widgets::notice(ui, theme::palette(ui).warning, text);
            }
        }
        if scale.is_some_and(|scale| scale.source == ScaleSource::Geometry) {
            if self.question.take().is_some() {
                shell
                    .messages
                    .info("A step of geometry sets this mark's scale. Measure that again instead.");
            }
            return false;
        }
        if self.question.is_some() {
            widgets::card(ui, |ui| self.answer(ui, shell, mark));
            return false;
        }
        let mut measure = false;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            widgets::menu(ui, "Ruler", |ui| {
                self.wants_ruler |= ui.button("Find the ruler").clicked();
                measure = ui.button("Measure a ruler").on_hover_text("K").clicked();
            });
            if ui.button("Type it…").clicked() {
                self.ask(Question::Ppi, String::new());
            }
            if mark.markup().ppi.is_some()
                && ui.button("Clear").on_hover_text("Go back to the file's scale").clicked()
            {
                set_scale(shell, mark, None, false);
            }
        });
        if scale.is_none() || self.wants_ruler {
            self.offer(ui, shell, mark, scale.is_none());
        }
        measure
    }

    /// The ruler if the image has one, and failing that an estimate.
    fn offer(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark, is_unknown: bool) {
        let sought = self.ruler.get(ui, (), || {
            let (case, id) = (shell.case.clone(), mark.id);
            move || darkroom::find_ruler(&case.print(id).ok()?)
        });
        let Some(&sought) = sought else {
            widgets::caption(ui, "Looking for a ruler…");
            return;
        };
        let was_asked = std::mem::take(&mut self.wants_ruler);
        match sought {
            Some(found) => {
                let offer = format!("Check the ruler found: {:.0} ppi", found.ppi());
                if was_asked || widgets::primary(ui, &offer, true).clicked() {
                    let per_inch = UNITS[if found.is_in_inches { 2 } else { 0 }].0;
                    let length = (found.millimetres / 25.4 * per_inch * 100.0).round() / 100.0;
                    let (ends, is_slanted) =
                        ([found.from, found.to], found.taper > NOTICEABLE_TAPER);
                    self.ask(Question::Length { ends, per_inch, is_slanted }, length.to_string());
                }
            }
            None if was_asked => {
                shell.messages.info("No ruler was found. Measure it yourself (K).")
            }
            None if is_unknown => self.offer_estimate(ui, shell, mark),
            None => {}
        }
    }

    fn offer_estimate(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
        let estimate = self.estimate.get(ui, mark.markup().roi.clone(), || {
            let (case, id, markup) = (shell.case.clone(), mark.id, mark.markup().clone());
            move || darkroom::estimate_ppi(&case.print(id).ok()?, &markup)
        });
        if let Some(&Some(ppi)) = estimate {
            let ppi = (ppi / 10.0).round() * 10.0;
            if ui.add(Button::new(format!("Use the estimate: about {ppi:.0} ppi"))).clicked() {
                set_scale(shell, mark, Some(ppi), true);
            }
            widgets::caption(
                ui,
                "From the ridge spacing. It can be a quarter off, and stays labelled as an estimate.",
            );
        }
    }

    fn answer(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
        let Some((question, typed)) = &mut self.question else { return };
        ui.label(widgets::strong("Set the scale"));
        let name = if matches!(question, Question::Ppi) { "Pixels per inch" } else { "Distance" };
        let field =
            widgets::row(ui, name, |ui| ui.add(TextEdit::singleline(typed).desired_width(100.0)));
        if std::mem::take(&mut self.is_new) {
            widgets::focus_and_select(&field);
        }
        let (number, mut ruler) = (widgets::typed_number(typed), None);
        let ppi = match question {
            Question::Ppi => number,
            Question::Length { ends: [from, to], per_inch, is_slanted } => {
                widgets::choice(ui, "Unit", per_inch, UNITS);
                if *is_slanted {
                    let text = "Its ticks close up towards one end, so the photograph is slanted. Add the step Perspective instead.";
                    widgets::notice(ui, theme::palette(ui).warning, text);
                }
                let millimetres = number.map(|length| length * 25.4 / *per_inch);
                ruler = millimetres.map(|millimetres| Ruler { from: *from, to: *to, millimetres });
                ruler.map(Ruler::ppi)
            }
        };
        let (least, most) = Scale::BELIEVABLE_PPI.into_inner();
        let ppi = ppi.filter(|ppi| (least..=most).contains(ppi));
        let refusal = format!("The scale must come to between {least} and {most} ppi.");
        widgets::caption(ui, ppi.map_or(refusal, |ppi| format!("That is {ppi:.1} ppi.")));
        let left_by = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        let (mut confirmed, mut cancelled) = (left_by(Key::Enter), left_by(Key::Escape));
        ui.horizontal(|ui| {
            confirmed |= widgets::primary(ui, "Set scale", ppi.is_some()).clicked();
            cancelled |= ui.button("Cancel").clicked();
        });
        if !(confirmed && ppi.is_some()) {
            self.question.take_if(|_| cancelled);
            return;
        }
        match ruler {
            Some(ruler) => _ = shell.edit(mark.id, Edit::Calibrate(ruler)),
            None => set_scale(shell, mark, ppi, false),
        }
        self.question = None;
    }
}

fn set_scale(shell: &mut Shell, mark: &Mark, ppi: Option<f32>, ppi_estimated: bool) {
    let markup = Markup { ppi, ppi_estimated, ..mark.markup().clone() };
    shell.edit(mark.id, Edit::Markup { markup, view: View::Original });
}
