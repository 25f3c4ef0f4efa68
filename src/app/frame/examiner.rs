//! Who is at work, and their key.

use egui::{Button, RichText, Ui};
use engine::formats;

use crate::app::Shell;
use crate::app::kit::widgets;

/// The name being typed, while the dialog is open.
#[derive(Default)]
pub struct Examiner(Option<String>);

impl Examiner {
    pub fn button(&mut self, ui: &mut Ui, shell: &Shell) {
        let name: String = shell.case.examiner.trim().chars().take(30).collect();
        let text = format!("At work: {}", if name.is_empty() { "nobody named" } else { &name });
        let button = Button::new(RichText::new(text).size(12.0)).small().frame_when_inactive(false);
        if ui.add(button).on_hover_text("Every entry in the journal carries this name").clicked() {
            self.0 = Some(shell.case.examiner.clone());
        }
    }

    pub fn show(&mut self, shell: &mut Shell) {
        let Some(name) = &mut self.0 else { return };
        let mut wanted = None;
        let answer = widgets::dialog(&shell.ctx, "Who is at work?", |ui| {
            let was_typing = ui.text_edit_focused();
            widgets::row(ui, "Your name", |ui| {
                widgets::focus_first(&ui.text_edit_singleline(name))
            });
            if shell.case.purpose.is_handout() {
                widgets::caption(ui, "This name holds until you leave this file.");
            }
            match shell.keyring.public(name) {
                None => _ = widgets::caption(ui, "Your key is made when you first sign casework."),
                Some(key) => {
                    widgets::caption(
                        ui,
                        "Your key is on this computer. The keeper of the laboratory's profile needs its public half.",
                    );
                    wanted = ui.button("Save my public key…").clicked().then_some(key);
                }
            }
            let is_named = !name.trim().is_empty();
            widgets::confirm(ui, "Continue", is_named)
                || wanted.is_some()
                || is_named && was_typing && ui.input(|input| input.key_pressed(egui::Key::Enter))
        });
        if answer == Some(true) {
            shell.set_examiner(name.trim());
        }
        if let Some(key) = wanted {
            let write = move |path: &std::path::Path| formats::write_atomic(path, key.as_bytes());
            shell.export(&format!("{}.pub", name.trim()), write);
        }
        self.0.take_if(|_| answer != Some(false));
    }
}
