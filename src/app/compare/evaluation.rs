//! The panel beside the images: the conclusion and what it rests on.

use casework::{Command, Comparison, Conclusion, Edit, MarkId};
use egui::{Key, Ui};
use engine::print::Position;

use super::{Both, exemplar, features};
use crate::app::Shell;
use crate::app::acev::{Signer, keyed_button, onward, text_area};
use crate::app::darkroom::{Darkroom, Look};
use crate::app::kit::{keys, widgets};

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
    /// A look whose control is still held.
    pub adjusting: Option<(MarkId, Look)>,
    /// The darkroom of the image whose tones were last opened.
    darkroom: Option<((String, MarkId), Darkroom)>,
    /// A print whose parts the examiner has asked to check.
    pub to_check: Option<MarkId>,
}

impl Evaluation {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, both: &mut Both, signer: &mut Signer) {
        let bottom = egui::Panel::bottom("signature").frame(egui::Frame::NONE).resizable(false);
        bottom.show_separator_line(false).show(ui, |ui| {
            signer.ui(ui, shell, both.mark);
            if onward::comparison_button(ui, shell, both.mark) {
                onward::leave_comparison(shell, both.mark);
            }
        });
        widgets::scrolling(ui, |ui| {
            self.conclusion(ui, shell, both);
            grounds(ui, shell, both);
            features::ui(ui, shell, both);
            self.tones(ui, shell, both);
            self.to_check = exemplar::ui(ui, shell, both, &mut self.ppi);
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
                comparison.position.take_if(|_| chosen);
            }
        }
        ui.add_space(4.0);
        let mut all = shell.case.marks[both.mark.0].comparisons.values();
        let has_source = all.any(|each| each.conclusion > Some(Conclusion::Inconclusive));
        let name = if has_source { "Exclude the rest" } else { "None of these" };
        let none = keyed_button(ui, name, Key::N, false);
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

    /// Either image's tones. They enter the case when the slider is let go.
    fn tones(&mut self, ui: &mut Ui, shell: &mut Shell, both: &Both) {
        widgets::section(ui, "Tones");
        let mut held = self.adjusting.take();
        ui.horizontal(|ui| {
            for (name, id) in [("Mark", both.mark), ("Exemplar", both.against)] {
                let mark = shell.case.marks[id.0].clone();
                let held = held.take_if(|held| held.0 == id);
                let mut look = held.map_or_else(|| Look::of(&mark), |held| held.1);
                widgets::settings_menu(ui, name, |ui| {
                    let subject = (shell.case.id.clone(), id);
                    self.darkroom.take_if(|open| open.0 != subject);
                    let (_, darkroom) = self.darkroom.get_or_insert((subject, Darkroom::default()));
                    darkroom.menu(ui, shell, &mark, &mut look);
                });
                if let Some(look) = look.enter(shell, &mark) {
                    self.adjusting = Some((id, look));
                }
            }
        });
    }
}

/// The written basis, and the finger on a print that shows several.
fn grounds(ui: &mut Ui, shell: &mut Shell, both: &mut Both) {
    let (mark, against, comparison) = (both.mark, both.against, &mut both.comparison);
    let Some(conclusion) = comparison.conclusion else { return };
    let stated = shell.case.marks[against.0].exemplar.as_ref().map(|source| source.finger);
    if let Some(stated) = stated.filter(|stated| stated.and_then(Position::sole_finger).is_none()) {
        let parts = Position::all().filter(|&part| stated.is_none_or(|whole| whole.may_show(part)));
        let parts = parts.filter(|part| part.is_finger() || part.is_palm());
        let parts = parts.map(|part| (Some(part), part.to_string()));
        let whole = (None, "the whole print".to_owned());
        widgets::choice(ui, "About", &mut comparison.position, [whole].into_iter().chain(parts));
    }
    text_area(ui, shell, ("Basis", (mark, against)), &comparison.reason, move |case, reason| {
        let so_far = case.mark(mark).ok()?.comparisons.get(&against)?.clone();
        let is_given = conclusion != Conclusion::Inconclusive || !reason.trim().is_empty();
        let comparison = Comparison { reason, ..so_far };
        is_given.then_some(Command::Edit(mark, Edit::Compare { against, comparison }))
    });
}
