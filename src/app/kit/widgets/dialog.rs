//! Questions that need an answer before the work goes on.

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Frame, Id, Modal, Response, TextEdit, Ui};

use super::{primary, trailing};

/// A modal dialog. `None` once it is closed by Escape, by Cancel or by a click outside.
pub fn dialog<R>(ctx: &Context, title: &str, add: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let frame = Frame::window(&ctx.global_style());
    let modal = Modal::new(Id::unique(("dialog", title))).frame(frame).show(ctx, |ui| {
        ui.set_width(440.0);
        ui.heading(title);
        ui.add_space(4.0);
        add(ui)
    });
    (!modal.should_close()).then_some(modal.inner)
}

/// A dialog's last row: Cancel, and `verb`, which makes this true.
pub fn confirm(ui: &mut Ui, verb: &str, enabled: bool) -> bool {
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        let confirmed = primary(ui, verb, enabled).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        confirmed
    };
    ui.horizontal(|ui| trailing(ui, buttons)).inner
}

/// Gives `field` the keyboard unless something else has it.
pub fn focus_first(field: &Response) {
    if field.ctx.memory(|memory| memory.focused().is_none()) {
        focus_and_select(field);
    }
}

/// Gives a text field the keyboard, so that what is typed replaces what it proposes.
pub fn focus_and_select(field: &Response) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let end = CCursor::new(usize::from(u16::MAX));
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::default(), end)));
    state.store(&field.ctx, field.id);
}

/// Asks about what is `pending` for as long as there is something, and gives it once the user
/// has chosen `verb`.
pub fn confirmed<T>(
    ctx: &Context,
    pending: &mut Option<T>,
    (title, verb): (&str, &str),
    warning: impl FnOnce(&T) -> String,
) -> Option<T> {
    let text = warning(pending.as_ref()?);
    let answer = dialog(ctx, title, |ui| {
        ui.label(text);
        confirm(ui, verb, true)
    });
    pending.take_if(|_| answer != Some(false)).filter(|_| answer == Some(true))
}
