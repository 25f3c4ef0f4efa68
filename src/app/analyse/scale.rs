//! Giving a mark its scale: from a ruler, typed, or estimated from the ridges.

use casework::{Edit, ImageId, Mark, Ruler, View};
use egui::{Button, Key, TextEdit, Ui};
use engine::geometry::Point;
use engine::print::{Markup, Scale};

use crate::app::Shell;
use crate::app::kit::{Lazy, theme, widgets};

/// What ASTM E3235 asks of a photograph of a latent.
const ADVISED_PPI: f32 = 1000.0;
const UNITS: [(f32, &str); 3] = [(25.4, "millimetres"), (2.54, "centimetres"), (1.0, "inches")];

enum Question {
    /// How far apart two places are, in a unit of which so many make an inch.
    Length {
        ends: [Point; 2],
        per_inch: f32,
    },
    Ppi,
}

#[derive(Default)]
pub struct Calibration {
    question: Option<(Question, String)>,
    estimate: Lazy<(String, ImageId), Option<f32>>,
}

impl Calibration {
    pub fn ask_length(&mut self, ends: [Point; 2]) {
        self.question = Some((Question::Length { ends, per_inch: UNITS[0].0 }, "10".into()));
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
            None => {
                let text = "Scale unknown. The file states no believable resolution, and the analysis never guesses one.";
                widgets::notice(ui, theme::palette(ui).warning, text);
            }
        }
        let mut measure = false;
        ui.horizontal(|ui| {
            measure = ui.button("Measure a ruler").clicked();
            if ui.button("Type it…").clicked() {
                self.question = Some((Question::Ppi, String::new()));
            }
            if mark.markup().ppi.is_some()
                && ui.button("Clear").on_hover_text("Go back to the file's scale").clicked()
            {
                set_scale(shell, mark, None, false);
            }
        });
        if scale.is_none() {
            self.offer_estimate(ui, shell, mark);
        }
        measure
    }

    fn offer_estimate(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
        let estimate = self.estimate.get(ui, (shell.case.id.clone(), mark.image), || {
            let (case, id) = (shell.case.clone(), mark.id);
            move || case.print(id).ok()?.estimated_ppi()
        });
        if let Some(&Some(ppi)) = estimate {
            if ui.add(Button::new(format!("Use the estimate: about {ppi:.0} ppi"))).clicked() {
                set_scale(shell, mark, Some(ppi.round()), true);
            }
            widgets::caption(
                ui,
                "From the ridge spacing. It can be a quarter off, and stays labelled as an estimate.",
            );
        }
    }

    pub fn dialog(&mut self, shell: &mut Shell, mark: &Mark) {
        let Some((mut question, mut typed)) = self.question.take() else { return };
        let mut ruler = None;
        let answer = widgets::dialog(&shell.ctx, "Set the scale", |ui| {
            let name =
                if matches!(question, Question::Ppi) { "Pixels per inch" } else { "Distance" };
            let field = widgets::row(ui, name, |ui| {
                ui.add(TextEdit::singleline(&mut typed).desired_width(150.0))
            });
            widgets::focus_first(&field);
            let number = typed.trim().replace(',', ".").parse::<f32>().ok();
            let ppi = match &mut question {
                Question::Ppi => number,
                Question::Length { ends: [from, to], per_inch } => {
                    widgets::choice(ui, "Unit", per_inch, UNITS);
                    let millimetres = number.map(|length| length * 25.4 / *per_inch);
                    ruler =
                        millimetres.map(|millimetres| Ruler { from: *from, to: *to, millimetres });
                    ruler.map(Ruler::ppi)
                }
            };
            let range = Scale::BELIEVABLE_PPI;
            let ppi = ppi.filter(|ppi| range.contains(ppi));
            ui.weak(ppi.map_or_else(
                || {
                    format!(
                        "The scale must come to between {} and {} ppi.",
                        range.start(),
                        range.end()
                    )
                },
                |ppi| format!("That is {ppi:.1} ppi."),
            ));
            let confirmed = widgets::confirm(ui, "Set scale", ppi.is_some());
            ppi.filter(|_| confirmed || ui.input(|input| input.key_pressed(Key::Enter)))
        });
        match answer {
            Some(None) => self.question = Some((question, typed)),
            Some(_) if let Some(ruler) = ruler => _ = shell.edit(mark.id, Edit::Calibrate(ruler)),
            Some(ppi) => set_scale(shell, mark, ppi, false),
            None => {}
        }
    }
}

fn set_scale(shell: &mut Shell, mark: &Mark, ppi: Option<f32>, ppi_estimated: bool) {
    let markup = Markup { ppi, ppi_estimated, ..mark.markup().clone() };
    shell.edit(mark.id, Edit::Markup { markup, view: View::Original });
}
