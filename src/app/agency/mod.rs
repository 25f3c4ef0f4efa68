//! Searches by other agencies: the request that leaves, and the list that comes back.

mod agreement;
mod answers;
mod comparison;
mod list;
mod preview;
mod request;
pub mod senders_pairs;

pub use agreement::agreement;
use egui::{Button, Ui};
use engine::formats;
pub use list::{list, provenance};

use super::Shell;
use super::kit::Ask;

pub const REQUEST: &str = "Request a search…";
const OPEN: &str = "Open an agency's response";

#[derive(Default)]
pub struct Dialogs {
    request: request::Dialog,
    comparison: comparison::Dialog,
    answers: answers::Dialog,
}

impl Dialogs {
    /// Called on every frame, whichever page is open.
    pub fn show(&mut self, shell: &mut Shell) {
        if let Some(paths) = shell.chooser.answers(OPEN) {
            shell.read_prints(paths, std::convert::identity, |shell, files| {
                for print in files.iter().filter_map(|file| file.first()) {
                    shell.messages.error(format!("{} is no SRL or SRE response", print.file_name));
                }
            });
        }
        self.request.show(shell);
        self.comparison.show(shell);
        self.answers.show(shell);
    }
}

pub fn menu(ui: &mut Ui, shell: &mut Shell) {
    let is_own = !shell.case.purpose.is_handout();
    if ui.add_enabled(is_own && shell.mark.is_some(), Button::new(REQUEST)).clicked() {
        shell.wants_request = shell.mark;
        ui.close();
    }
    if ui.add_enabled(is_own, Button::new("Open a response…")).clicked() {
        shell.ask(OPEN, Ask::Files(formats::EXTENSIONS));
        ui.close();
    }
}

/// A remark of the library's as a sentence.
fn sentence(remark: &str) -> String {
    let mut letters = remark.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}
