//! Leaving a latent in the gallery, to be searched against prints that are enrolled later.

use casework::MarkId;
use egui::TextEdit;
use engine::gallery::Unsolved;

use crate::app::Shell;
use crate::app::kit::widgets;

/// The mark, with the name and the note being typed.
#[derive(Default)]
pub struct Keeping(Option<(MarkId, String, String)>);

impl Keeping {
    pub fn ask(&mut self, shell: &mut Shell, mark: MarkId) {
        let label = shell.case.mark(mark).map(|mark| mark.label.clone()).unwrap_or_default();
        self.0 = Some((mark, label, shell.case.settings.title.clone()));
    }

    pub fn dialog(&mut self, shell: &mut Shell) {
        let Some((mark, mut name, mut note)) = self.0.take() else { return };
        let answer = widgets::dialog(&shell.ctx, "Keep as unsolved", |ui| {
            ui.weak("A copy of the image and its markup goes into the gallery.");
            for (label, text) in [("Name", &mut name), ("Note", &mut note)] {
                let field = TextEdit::singleline(text).desired_width(340.0);
                widgets::focus_first(&widgets::row(ui, label, |ui| ui.add(field)));
            }
            widgets::confirm(ui, "Keep", !name.trim().is_empty())
        });
        match answer {
            Some(true) => keep(shell, mark, name, note),
            Some(false) => self.0 = Some((mark, name, note)),
            None => {}
        }
    }
}

fn keep(shell: &mut Shell, mark: MarkId, name: String, note: String) {
    let Some(gallery) = shell.gallery().cloned() else { return };
    let (case, request) = (shell.case.clone(), shell.request.clone());
    let work = move || -> Result<(), Box<dyn std::error::Error>> {
        let latent = Unsolved::of(&case.latent(mark)?, &case.request_for(&[mark], &request)?)?;
        Ok(gallery.keep_unsolved(&Unsolved {
            name,
            note,
            practice: case.is_practice(),
            ..latent
        })?)
    };
    shell.spawn("Keeping the latent", work, |shell, ()| {
        shell.messages.info("Kept. It is listed under Gallery, Unsolved latents.");
        shell.gallery_changed();
    });
}
