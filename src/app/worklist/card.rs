//! Checking a case's card, slap or palm: whose it is, and where each finger lies.

use casework::{Browsed, Command, Exemplar, MarkId};
use egui::{Panel, Ui};

use crate::app::Shell;
use crate::app::boxes::{self, Boxes};
use crate::app::compare::exemplar;
use crate::app::kit::{theme, widgets};

#[derive(Default)]
pub struct Card(Option<(MarkId, Exemplar, Boxes, Vec<String>)>);

impl Card {
    /// `notes` are the worklist's about its person.
    pub fn open(&mut self, shell: &Shell, print: MarkId, notes: Vec<String>) {
        let source = shell.case.mark(print).ok().and_then(|mark| mark.exemplar.clone());
        self.0 =
            source.map(|source| (print, source, Boxes::new(shell.case.segments(print)), notes));
        shell.ctx.request_repaint();
    }

    /// Whether there is one to show.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) -> bool {
        let Some((print, source, boxes, notes)) = &mut self.0 else { return false };
        // It goes by the name that it had where it was chosen: beside a mark, or above a column.
        let is_named = match shell.mark.filter(|_| shell.against.is_some()) {
            Some(mark) => !shell.case.withholds_names(mark),
            None => !shell.case.withholds_any_names(),
        };
        let print = *print;
        let mark = shell.case.marks[print.0].clone();
        let title = if is_named { mark.label.clone() } else { shell.case.neutral_person(&mark) };
        let decision = widgets::side_panel(ui, Panel::right("card"), boxes::PANEL, |ui| {
            let decision =
                boxes::decision(ui, "Confirm the boxes", boxes::is_visible(shell), |_| ());
            widgets::scrolling(ui, |ui| {
                ui.heading(title);
                if is_named {
                    widgets::row(ui, "Subject", |ui| {
                        ui.add(egui::TextEdit::singleline(&mut source.subject).desired_width(150.0))
                    });
                    exemplar::role(ui, source);
                }
                notes.iter().for_each(|note| widgets::notice(ui, theme::palette(ui).warning, note));
                boxes.form(ui);
            });
            decision
        });
        let sha256 = shell.case.originals[mark.image.0].sha256.to_string();
        let whose =
            if is_named { "of a named person".into() } else { shell.case.neutral_person(&mark) };
        let seen =
            Browsed { gallery: "the check of its parts".into(), print: Some((whose, sha256)) };
        widgets::centre(ui, 0, |ui| {
            if boxes::is_shown(ui, shell) && shell.apply(Command::Browse(seen)) {
                match shell.picture_with(print, None) {
                    Some(picture) => boxes.pane(ui, shell, &picture),
                    None => shell.await_picture(ui, print),
                }
            }
        });
        if let Some((_, source, boxes, _)) = self.0.take_if(|_| decision.is_some()) {
            if decision == Some(true) {
                shell.messages.report(shell.case.confirm_parts(print, source, &boxes.segments));
            }
            ui.request_repaint();
        }
        true
    }
}
