//! The Review page: a verifier's queue, or the first examiner's packages and what came back.

mod opinions;

use casework::{Command, EXTENSION, MarkId};
use egui::{Panel, Ui};

use super::Shell;
use super::acev::{Queue, SecondLook, list_row, standing_colour};
use super::kit::{Icon, widgets};

#[derive(Default)]
pub struct Review {
    queue: Queue,
    look: SecondLook,
    opinions: opinions::Opinions,
    /// Which of the mark's reviews is shown, counting back from the latest.
    earlier: usize,
}

impl Review {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if shell.case.purpose.is_handout() {
            return self.queue.ui(ui, shell);
        }
        widgets::side_panel(ui, Panel::left("packages"), 236.0, |ui| packages(ui, shell));
        shell.hint(match shell.case.handouts.as_slice() {
            [] => "Sign an opinion, then write a blind package for the verifier.",
            _ => "Keep this case saved (Ctrl+S): only it can merge the verifier's returned file.",
        });
        let reviews: Vec<_> =
            shell.mark.iter().flat_map(|&mark| shell.case.reviews(mark)).cloned().collect();
        let Some(last) = reviews.len().checked_sub(1) else {
            let text = "Sign your opinion and write a blind package. The verifier opens it, works \
                        alone and returns it; merge it, and both opinions appear here.";
            return widgets::centre(ui, 16, |ui| {
                widgets::empty_state(ui, Icon::Check, "No verification yet", text, |_| ());
            });
        };
        self.earlier = self.earlier.min(last);
        let mut against = None;
        widgets::side_panel(ui, Panel::right("opinions"), 360.0, |ui| {
            let names = reviews.iter().rev().map(|review| &review.examiner).enumerate();
            widgets::choice(ui, "Verifier", &mut self.earlier, names);
            against = widgets::scrolling(ui, |ui| {
                self.opinions.ui(ui, shell, &reviews[last - self.earlier])
            });
        });
        let review = &reviews[last - self.earlier];
        let against =
            against.filter(|&against| shell.apply(Command::View { mark: review.mark, against }));
        widgets::centre(ui, 0, |ui| match against {
            Some(against) => self.look.comparisons(ui, shell, review, against),
            None => self.look.ui(ui, shell, review, false),
        });
    }
}

fn packages(ui: &mut Ui, shell: &mut Shell) {
    let case = &shell.case;
    let signed: Vec<MarkId> = case
        .latents()
        .map(|mark| mark.id)
        .filter(|&id| case.standing_opinion(id).is_some())
        .collect();
    let current: Vec<_> = shell.mark.into_iter().filter(|id| signed.contains(id)).collect();
    widgets::section(ui, "Blind package");
    widgets::caption(
        ui,
        "A file for the verifier: the images under random labels, with nothing of your work or of the case.",
    );
    ui.vertical_centered_justified(|ui| {
        for (name, marks) in
            [("Package all signed marks…", signed), ("Package this mark…", current)]
        {
            let button = ui.add_enabled(!marks.is_empty(), egui::Button::new(name));
            if button.on_disabled_hover_text("Sign an opinion first").clicked() {
                let file_name = format!("For verification.{EXTENSION}");
                shell.hand_out(&file_name, move |case, path| case.write_package(&marks, path));
            }
        }
        ui.add_space(4.0);
        if widgets::primary(ui, "Merge returned file…", !shell.case.handouts.is_empty()).clicked()
        {
            shell.collect_returned();
        }
    });
    widgets::section(ui, "Marks");
    widgets::scrolling(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for mark in shell.case.latents_by_image() {
            let standing = shell.case.standing(mark.id);
            let state = (&*standing.to_string(), standing_colour(ui, standing));
            if list_row(ui, &mark.label, state, "", shell.mark == Some(mark.id)).clicked() {
                (shell.mark, shell.against) = (Some(mark.id), None);
            }
        }
    });
}
