use casework::{Command, Edit, MarkId, Standing, Value};
use egui::Ui;

use super::standing_colour;
use crate::app::Shell;
use crate::app::kit::{theme, widgets};

/// Signs an opinion, after showing what it says.
#[derive(Default)]
pub struct Signer(Option<MarkId>);

impl Signer {
    /// The mark's standing, with the button that signs it. [`Self::show`] must follow.
    pub fn ui(&mut self, ui: &mut Ui, shell: &Shell, mark: MarkId) {
        ui.add_space(6.0);
        if let Some(opinion) = shell.case.standing_opinion(mark) {
            let standing = shell.case.standing(mark);
            let signed = format!("Signed by {}", opinion.stamp.examiner);
            return match shell.case.purpose.is_handout() {
                true => widgets::notice(ui, theme::palette(ui).good, signed),
                false => widgets::notice(
                    ui,
                    standing_colour(ui, standing),
                    format!("{signed}. {standing}."),
                ),
            };
        }
        if shell.case.opinion(mark).is_some() {
            let text = "Changed since it was signed. Any verification is void.";
            widgets::notice(ui, standing_colour(ui, Standing::Disputed), text);
        }
        ui.vertical_centered_justified(|ui| {
            if widgets::primary(ui, "Sign opinion…", true).clicked() {
                self.open(mark);
            }
        });
    }

    pub fn open(&mut self, mark: MarkId) {
        self.0 = Some(mark);
    }

    pub fn show(&mut self, shell: &mut Shell) {
        let Some(mark) = self.0.and_then(|id| shell.case.mark(id).ok()).cloned() else { return };
        let answer =
            widgets::dialog(&shell.ctx.clone(), &format!("Your opinion on {}", mark.label), |ui| {
                let mut value = mark.findings.value;
                let values = Value::ALL.map(|value| (Some(value), value));
                if widgets::choice(ui, "Value", &mut value, values) {
                    shell.edit(mark.id, Edit::Value(value));
                }
                widgets::card(ui, |ui| {
                    ui.label(shell.case.outcome(&mark));
                    let candidates = shell.case.candidates(mark.id);
                    let open = candidates.iter().filter(|candidate| candidate.conclusion.is_none());
                    let (viewed, unviewed): (Vec<_>, Vec<_>) =
                        open.partition(|candidate| candidate.viewed);
                    widgets::fact(ui, "Viewed, no conclusion", viewed.len());
                    widgets::fact(ui, "Not viewed", unviewed.len());
                });
                widgets::row(ui, "Your name", |ui| {
                    ui.text_edit_singleline(&mut shell.case.examiner)
                });
                let allowed = shell.case.check(&Command::Sign(mark.id), &shell.case.examiner);
                match &allowed {
                    Ok(()) => {
                        _ = widgets::caption(
                            ui,
                            "Signing freezes this opinion. A later change voids its verification.",
                        )
                    }
                    Err(why) => {
                        widgets::notice(ui, theme::palette(ui).warning, format!("Not yet: {why}."))
                    }
                }
                widgets::confirm(ui, "Sign", allowed.is_ok())
            });
        if answer == Some(true) {
            shell.apply(Command::Sign(mark.id));
        }
        self.0.take_if(|_| answer != Some(false));
    }
}
