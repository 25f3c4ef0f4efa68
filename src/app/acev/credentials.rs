//! The signer's name and passphrase. A first signing makes the key.

use casework::{Error, Key, Keyring};
use egui::{TextEdit, Ui};

use crate::app::Shell;
use crate::app::kit::widgets;

#[derive(Clone, Default)]
pub struct Credentials {
    pub name: String,
    passphrase: String,
    repeated: String,
    /// The passphrase is lost, so a new key is to be made.
    renewing: bool,
}

impl Credentials {
    pub fn of(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn makes_key(&self, keyring: &Keyring) -> bool {
        self.renewing || keyring.public(&self.name).is_none()
    }

    /// True once they are complete.
    pub fn ui(&mut self, ui: &mut Ui, shell: &Shell) -> bool {
        widgets::row(ui, "Your name", |ui| ui.text_edit_singleline(&mut self.name));
        if !shell.case.needs_key() {
            return true;
        }
        let secret = |ui: &mut Ui, name, text: &mut String| {
            widgets::row(ui, name, |ui| ui.add(TextEdit::singleline(text).password(true)))
        };
        widgets::focus_first(&secret(ui, "Passphrase", &mut self.passphrase));
        if !self.makes_key(&shell.keyring) {
            self.renewing = ui.link("I have lost my passphrase").clicked();
            return !self.passphrase.is_empty();
        }
        secret(ui, "Passphrase again", &mut self.repeated);
        if !self.passphrase.starts_with(&self.repeated) {
            widgets::caption(ui, "The two passphrases differ.");
        }
        let shortest = Keyring::SHORTEST_PASSPHRASE;
        let key = if self.renewing {
            "a new key. Your old one still checks what it signed"
        } else {
            "your key"
        };
        widgets::caption(
            ui,
            format!(
                "This makes {key}. Choose at least {shortest} characters; nobody can recover them."
            ),
        );
        self.passphrase.chars().count() >= shortest && self.passphrase == self.repeated
    }

    /// Slow on purpose, so it belongs on another thread.
    pub fn key(&self, keyring: &Keyring) -> Result<Key, Error> {
        match self.makes_key(keyring) {
            true => keyring.create(&self.name, &self.passphrase),
            false => keyring.unlock(&self.name, &self.passphrase),
        }
    }
}
