//! Text that lives in the case. It becomes one command when typing pauses, not one a letter.

use std::hash::Hash;
use std::sync::Arc;

use casework::{Case, Command};
use egui::{Id, Response, TextEdit, Ui};

use crate::app::Shell;

const PAUSE_SECONDS: f64 = 1.5;

type Commit = dyn Fn(&Case, String) -> Option<Command> + Send + Sync;

/// Kept apart from its field, which a change of page can take away at any moment.
#[derive(Clone)]
struct Draft {
    field: Id,
    case: String,
    text: String,
    typed: f64,
    commit: Arc<Commit>,
}

/// A captioned field showing `text`. `owner` tells it from the same field of another mark, and
/// `commit` makes the command that stores what was typed.
pub fn text_field(
    ui: &mut Ui,
    shell: &mut Shell,
    (caption, owner): (&str, impl Hash + std::fmt::Debug),
    text: &str,
    commit: impl Fn(&Case, String) -> Option<Command> + Send + Sync + 'static,
) {
    edit(ui, shell, Id::unique((caption, owner)), text, commit, |ui, text, field| {
        let row = |ui: &mut Ui| {
            let label = ui.allocate_ui(egui::vec2(98.0, 22.0), |ui| {
                ui.set_min_width(98.0);
                ui.weak(caption).id
            });
            let edit = TextEdit::singleline(text).id(field).desired_width(ui.available_width());
            ui.add(edit).labelled_by(label.inner)
        };
        ui.horizontal(row).inner
    });
}

/// The same for sentences: as wide as the panel, with the caption inside while it is empty.
pub fn text_area(
    ui: &mut Ui,
    shell: &mut Shell,
    (caption, owner): (&str, impl Hash + std::fmt::Debug),
    text: &str,
    commit: impl Fn(&Case, String) -> Option<Command> + Send + Sync + 'static,
) {
    edit(ui, shell, Id::unique((caption, owner)), text, commit, |ui, text, field| {
        let edit = TextEdit::multiline(text).id(field).desired_rows(2).desired_width(f32::INFINITY);
        ui.add(edit.hint_text(caption)).accessible_name(caption)
    });
}

fn edit(
    ui: &mut Ui,
    shell: &mut Shell,
    field: Id,
    text: &str,
    commit: impl Fn(&Case, String) -> Option<Command> + Send + Sync + 'static,
    draw: impl FnOnce(&mut Ui, &mut String, Id) -> Response,
) {
    let draft =
        ui.data(|data| data.get_temp::<Draft>(Id::NULL)).filter(|draft| draft.field == field);
    let mut text = draft.map_or(text.to_owned(), |draft| draft.text);
    if draw(ui, &mut text, field).changed() {
        settle(shell, |draft| draft.field != field);
        let (case, typed) = (shell.case.id.clone(), ui.input(|input| input.time));
        let draft = Draft { field, case, text, typed, commit: Arc::new(commit) };
        ui.data_mut(|data| data.insert_temp(Id::NULL, draft));
    }
}

/// Stores the text being typed once it is left alone. To be called before every frame.
pub fn settle_fields(shell: &mut Shell) {
    let ctx = shell.ctx.clone();
    let (now, acting) =
        ctx.input(|input| (input.time, input.pointer.any_down() || input.modifiers.command));
    settle(shell, |draft| {
        ctx.request_repaint_after_secs(PAUSE_SECONDS as f32);
        acting || now - draft.typed >= PAUSE_SECONDS || !ctx.memory(|m| m.has_focus(draft.field))
    });
}

/// Stores it at once.
pub fn store_typed_text(shell: &mut Shell) {
    settle(shell, |_| true);
}

fn settle(shell: &mut Shell, is_due: impl FnOnce(&Draft) -> bool) {
    let draft = shell.ctx.data(|data| data.get_temp::<Draft>(Id::NULL));
    let Some(Draft { case, text, commit, .. }) = draft.filter(is_due) else { return };
    shell.ctx.data_mut(|data| data.remove::<Draft>(Id::NULL));
    if let Some(command) = commit(&shell.case, text).filter(|_| case == shell.case.id) {
        shell.apply(command);
    }
}
