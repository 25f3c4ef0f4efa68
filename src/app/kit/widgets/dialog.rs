//! Questions that need an answer before the work goes on.

use egui::{Context, Frame, Id, Modal, Response, Ui};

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
        field.request_focus();
    }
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
