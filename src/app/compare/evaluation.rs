//! The conclusion, what it rests on, and what leaves the page.

use casework::{Command, Conclusion, Edit, Exemplar, Side, View, report};
use egui::{Button, DragValue, Key, Ui, vec2};
use engine::formats;
use engine::formats::ImageFormat;
use engine::print::{Markup, Position, Scale};

use super::Both;
use crate::app::Shell;
use crate::app::acev::{Signer, keyed_button, text_field};
use crate::app::kit::{keys, theme, widgets};

const REASONS: [&str; 4] = [
    "Too little detail in the mark",
    "The exemplar is unclear",
    "The exemplar lacks the area",
    "Some detail in agreement, but not enough",
];

#[derive(Default)]
pub struct Evaluation {
    /// The reason being typed for an inconclusive.
    reason: Option<String>,
    ppi: String,
}

impl Evaluation {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, both: &mut Both, signer: &mut Signer) {
        let bottom = egui::Panel::bottom("signature").frame(egui::Frame::NONE).resizable(false);
        bottom.show_separator_line(false).show(ui, |ui| signer.ui(ui, shell, both.mark));
        widgets::scrolling(ui, |ui| {
            self.conclusion(ui, shell, both);
            features(ui, shell, both);
            self.exemplar(ui, shell, both);
        });
        self.ask_reason(ui, both);
    }

    fn conclusion(&mut self, ui: &mut Ui, shell: &mut Shell, both: &mut Both) {
        widgets::section(ui, "Your conclusion on this print");
        let comparison = &mut both.comparison;
        for (&conclusion, key) in shell.case.settings.steps.conclusions().iter().zip(keys::DIGITS) {
            let chosen = comparison.conclusion == Some(conclusion);
            let clicked = keyed_button(ui, &conclusion.to_string(), key, chosen).clicked();
            if !(clicked || ui.is_enabled() && keys::pressed(ui, key)) {
                continue;
            }
            if conclusion == Conclusion::Inconclusive && !chosen {
                self.reason = Some(String::new());
            } else {
                comparison.conclusion = (!chosen).then_some(conclusion);
                comparison.reason.clear();
            }
        }
        if !comparison.reason.is_empty() {
            widgets::caption(ui, &comparison.reason);
        }
        ui.add_space(4.0);
        let none = keyed_button(ui, "None of these", Key::N, false);
        let none =
            none.on_hover_text("Excludes every print that you have viewed and not concluded on");
        if none.clicked() || ui.is_enabled() && keys::pressed(ui, Key::N) {
            match shell.messages.report(shell.case.none_of_these(both.mark)) {
                Some(0) | None => {}
                Some(left) => shell.messages.info(format!("Not viewed, so not excluded: {left}")),
            }
            ui.request_repaint();
        }
    }

    fn ask_reason(&mut self, ui: &Ui, both: &mut Both) {
        let Some(reason) = &mut self.reason else { return };
        let answer = widgets::dialog(ui, "Why is it inconclusive?", |ui| {
            for usual in REASONS {
                ui.radio_value(reason, usual.into(), usual);
            }
            let field = egui::TextEdit::singleline(reason).desired_width(f32::INFINITY);
            let field = ui.add(field.hint_text("Or in your own words")).accessible_name("Reason");
            let given = !reason.trim().is_empty();
            let entered = given && ui.input(|input| input.key_pressed(Key::Enter));
            widgets::focus_first(&field);
            widgets::confirm(ui, "Record", given) || entered
        });
        if answer == Some(true) {
            both.comparison.conclusion = Some(Conclusion::Inconclusive);
            both.comparison.reason = reason.trim().into();
        }
        self.reason.take_if(|_| answer != Some(false));
    }

    fn exemplar(&mut self, ui: &mut Ui, shell: &mut Shell, both: &Both) {
        let (id, exemplar) = (both.against, shell.case.marks[both.against.0].clone());
        widgets::section(ui, "Exemplar");
        let mut display = exemplar.adjustments;
        let mut even = display.local_contrast > 0.0;
        if ui.checkbox(&mut even, "Even out contrast").changed() {
            display.local_contrast = f32::from(u8::from(even));
        }
        ui.checkbox(&mut display.inverted, "Reverse tones");
        ui.checkbox(&mut display.mirrored, "Mirror");
        if display != exemplar.adjustments {
            shell.edit(id, Edit::Adjust(display));
        }
        if shell.case.ppi(&exemplar).is_none() {
            widgets::notice(
                ui,
                theme::palette(ui).warning,
                "Scale unknown. Give its pixels per inch.",
            );
            ui.horizontal(|ui| {
                ui.add(egui::TextEdit::singleline(&mut self.ppi).desired_width(70.0))
                    .accessible_name("Exemplar ppi");
                let ppi =
                    self.ppi.trim().parse().ok().filter(|ppi| Scale::BELIEVABLE_PPI.contains(ppi));
                if ui.add_enabled(ppi.is_some(), Button::new("Set")).clicked() {
                    let markup = Markup { ppi, ..exemplar.markup().clone() };
                    shell.edit(id, Edit::Markup { markup, view: View::Original });
                }
            });
        }
        let named = !shell.case.purpose.is_handout() && !shell.case.is_blind(both.mark);
        let Some(source) = exemplar.exemplar.filter(|source| named && !source.from_gallery) else {
            return;
        };
        text_field(ui, shell, ("Subject", id), &source.subject, move |case, subject| {
            let source = case.mark(id).ok()?.exemplar.clone()?;
            Some(Command::Edit(id, Edit::Source(Exemplar { subject, ..source })))
        });
        let mut finger = source.finger;
        let unknown = Some(source.finger_remark.clone()).filter(|remark| !remark.is_empty());
        let unknown = (None, unknown.unwrap_or("unknown".into()));
        let known = Position::all().map(|position| (Some(position), position.to_string()));
        if widgets::choice(ui, "Finger", &mut finger, [unknown].into_iter().chain(known)) {
            let source = Exemplar { finger, finger_remark: String::new(), ..source };
            shell.apply(Command::Edit(id, Edit::Source(source)));
        }
    }
}

fn features(ui: &mut Ui, shell: &mut Shell, both: &mut Both) {
    let (mark, against, comparison) = (both.mark, both.against, &mut both.comparison);
    widgets::section(ui, "Features");
    widgets::fact(ui, "Paired", comparison.pairs.len());
    let late = comparison.pairs.iter().filter(|pair| shell.case.is_late(mark, pair)).count();
    if late > 0 {
        widgets::fact(ui, "* Not marked in the analysis", late);
    }
    for (number, count) in (1..).zip(&mut comparison.counts) {
        let side = if count.side == Side::Mark { "mark" } else { "exemplar" };
        let field = DragValue::new(&mut count.ridges).range(0..=200).speed(0.05);
        widgets::row(ui, &format!("Count {number}, {side}"), |ui| {
            ui.add(field.update_while_editing(false))
        });
    }
    let mut renumbered = comparison.clone();
    renumbered.number_clockwise(&shell.case.marks[mark.0].adjustments);
    if renumbered != *comparison && ui.small_button("Number them clockwise").clicked() {
        *comparison = renumbered;
    }
    let name =
        format!("{} with {}", shell.case.marks[mark.0].label, shell.case.name(mark, against));
    let width = vec2((ui.available_width() - 8.0) / 2.0, 0.0);
    ui.horizontal(|ui| {
        let chart =
            ui.add_enabled(!comparison.pairs.is_empty(), Button::new("Chart…").min_size(width));
        if chart.on_hover_text("The numbered chart, as PNG").clicked() {
            shell.export_from_case(Some(mark), &format!("{name}.png"), move |case| {
                let chart = report::chart(case, mark, against)?;
                Ok(formats::encode_image(ImageFormat::Png, &chart.into(), None)?)
            });
        }
        let transaction = ui.add(Button::new("ANSI/NIST…").min_size(width));
        if transaction.on_hover_text("This comparison with its EFS markup").clicked() {
            shell.export_from_case(Some(mark), &format!("{name}.comp"), move |case| {
                case.comparison_file(mark, against)
            });
        }
    });
}
