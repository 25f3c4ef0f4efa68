//! The panels that a page is divided into.

use egui::{Align, Frame, Layout, Margin, Panel, ScrollArea, Ui};

use crate::app::kit::theme;

/// A side panel of fixed width with the usual margins. Pass `Panel::left(..)` or `Panel::right(..)`.
pub fn side_panel<R>(ui: &mut Ui, panel: Panel, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(theme::palette(ui).panel).inner_margin(Margin::symmetric(12, 10));
    panel.resizable(false).exact_size(width).frame(frame).show(ui, add).inner
}

/// Fills what is left of a panel, and scrolls if that is too little.
pub fn scrolling<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| follow_focus(ui, add)).inner
}

/// The same for a table, which may be too wide as well.
pub fn scrolling_both<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ScrollArea::both().auto_shrink(false).show(ui, |ui| follow_focus(ui, add)).inner
}

/// For the contents of a scroll area: brings a control into view when Tab reaches it.
pub fn follow_focus<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let focused = |ui: &Ui| ui.memory(|memory| memory.focused());
    let before = focused(ui);
    let added = add(ui);
    let control = focused(ui).and_then(|id| ui.read_response(id));
    let arrived = |control: &egui::Response| Some(control.id) != before || control.gained_focus();
    let inside = |control: &egui::Response| {
        control.layer_id == ui.layer_id() && ui.min_rect().contains(control.rect.center())
    };
    if let Some(control) = control.filter(arrived).filter(inside) {
        ui.scroll_to_rect(control.rect, None);
    }
    added
}

/// A bar of controls along the bottom of the remaining space.
pub fn footer<R>(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    bar(ui, Panel::bottom(name), add)
}

/// A row of controls along the top of the remaining space.
pub fn toolbar<R>(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    bar(ui, Panel::top(name), add)
}

fn bar<R>(ui: &mut Ui, panel: Panel, add: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(theme::palette(ui).panel).inner_margin(Margin::symmetric(10, 0));
    let panel = panel.resizable(false).exact_size(40.0).frame(frame);
    panel.show(ui, |ui| ui.horizontal_centered(add).inner).inner
}

/// The space left between the panels, with `margin` points around it.
pub fn centre<R>(ui: &mut Ui, margin: i8, add: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(theme::palette(ui).panel).inner_margin(margin);
    egui::CentralPanel::no_frame().frame(frame).show(ui, add).inner
}

/// Lays the rest of a row out from the right.
pub fn trailing<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), add).inner
}
