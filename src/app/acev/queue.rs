use casework::{Mark, Purpose};
use egui::{RichText, Ui};
use engine::wording::counted;

use super::{Signer, table};
use crate::app::kit::{theme, widgets};
use crate::app::{Page, Shell};

/// A verifier's or a trainee's list of marks, each with its next step.
#[derive(Default)]
pub struct Queue {
    signer: Signer,
}

impl Queue {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let (title, returns_to) = match shell.case.purpose {
            Purpose::Review => ("Blind review", "the first examiner"),
            _ => ("Exercises", "your trainer"),
        };
        widgets::centre(ui, 24, |ui| {
            ui.heading(title);
            ui.weak("Give your name. Then analyse each mark and commit, compare, and sign.");
            if shell.case.purpose == Purpose::Review {
                ui.weak("Conclude on every print in a mark's list. Once you identify one, the rest may stay open.");
            }
            if shell.case.settings.unaided {
                ui.weak(shell.case.why_withheld());
            }
            if shell.case.purpose == Purpose::Exercise {
                ui.weak("Some lists do not hold the mate. An identification counts when it is signed and pairs features that you marked before comparing.");
            }
            let others = Vec::from_iter(shell.case.other_workers(&shell.case.examiner)).join(", ");
            if !others.is_empty() {
                let text = format!(
                    "This file holds work by {others}. If that is you, go on under that name. If not, \
                     your work in it will not count as blind: ask for a new file."
                );
                widgets::notice(ui, theme::palette(ui).warning, text);
            }
            let checked = format!(
                "The hashes of all {} images and of the journal are intact.",
                shell.case.originals.len()
            );
            ui.colored_label(theme::palette(ui).good, checked);
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                let label = ui.label("Your name").id;
                ui.text_edit_singleline(&mut shell.case.examiner).labelled_by(label);
                let awaits = |mark: &&Mark| shell.case.standing_opinion(mark.id).is_none();
                let unsigned = shell.case.latents().filter(awaits).count();
                let save = widgets::leading(ui, "Save for return…", unsigned == 0);
                if save.on_hover_text(format!("The file goes back to {returns_to}")).clicked() {
                    shell.save_as(&format!("{title} by {}", shell.case.examiner));
                }
                if unsigned > 0 {
                    ui.weak(format!("{} still to sign", counted(unsigned, "mark")));
                }
            });
            ui.add_space(8.0);
            let marks: Vec<_> = shell.case.latents().cloned().collect();
            let columns = ["Mark", "Value", "Viewed", "Conclusions", "Next"];
            widgets::scrolling(ui, |ui| {
                table(ui, "queue", columns, |ui| {
                    marks.iter().for_each(|mark| self.row(ui, shell, mark))
                });
            });
        });
        shell.hint("Work through each mark, sign it, then save the file for return.");
        self.signer.show(shell);
    }

    fn row(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
        let (viewed, candidates) = shell.case.viewed_of(mark.id);
        ui.label(&mark.label);
        ui.label(mark.findings.decision());
        ui.label(format!("{viewed} of {candidates}"));
        ui.label(shell.case.draft(mark).statement.conclusions().join("\n"));
        ui.horizontal(|ui| {
            let committed = shell.case.snapshots.contains_key(&mark.id);
            let (verb, page) =
                if committed { ("Compare", Page::Compare) } else { ("Analyse", Page::Analyse) };
            if ui.button(verb).accessible_name(format!("{verb} {}", mark.label)).clicked() {
                shell.turn_to(mark.id);
                shell.go(page);
            }
            if shell.case.standing_opinion(mark.id).is_some() {
                ui.label(RichText::new("Signed").color(theme::palette(ui).good));
            } else if mark.findings.value.is_some()
                && ui.button("Sign…").accessible_name(format!("Sign {}", mark.label)).clicked()
            {
                self.signer.open(shell, &[mark.id]);
            }
        });
        ui.end_row();
    }
}
