//! Searches by other agencies: the request that leaves, and the list that comes back.

mod agreement;
mod answers;
mod list;
mod preview;
mod request;
pub mod senders_pairs;

pub use agreement::agreement;
use casework::MarkId;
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

/// Writes a COMP called `name`, and says what had to be assumed in it.
pub fn send_comparison(shell: &mut Shell, mark: MarkId, against: MarkId, name: &str) {
    let (case, file_name) = (shell.case.clone(), format!("{name}.comp"));
    let build = move || case.build_comparison(mark, against);
    shell.spawn_on_case("Building the comparison", build, move |shell, outgoing| {
        if !outgoing.remarks.is_empty() {
            shell.messages.info(format!("In this file, {}.", outgoing.remarks.join("; ")));
        }
        shell.hand_out(&file_name, move |case, path| outgoing.write(case, path));
    });
}

/// A remark of the library's as a sentence.
fn sentence(remark: &str) -> String {
    let mut letters = remark.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}
