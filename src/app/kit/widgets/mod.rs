//! Small controls with the window's look. Each has a name for screen readers and takes focus.

mod activity;
mod dialog;
mod layout;

use std::fmt::Display;

pub use activity::{progress, spinner, steps, waiting};
pub use dialog::{confirm, confirmed, dialog, focus_and_select, focus_first};
use egui::{
    Align, Button, Color32, ComboBox, Frame, Label, Layout, Rect, Response, RichText, Role, Sense,
    Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};
pub use layout::{
    centre, follow_focus, footer, scrolling, scrolling_both, side_panel, toolbar, trailing,
};

use super::messages::in_window_words;
use super::{Icon, theme};

/// The heading of a group of controls.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    let text = RichText::new(title.to_uppercase()).font(theme::semibold(10.5));
    ui.label(text.extra_letter_spacing(0.7).color(theme::palette(ui).weak));
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::semibold(13.0))
}

/// Small, wrapped, secondary text.
pub fn caption(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap())
}

/// A name on the left and its value on the right.
pub fn fact(ui: &mut Ui, name: &str, value: impl Display) {
    let size = vec2(ui.available_width(), 17.0);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.weak(name);
        trailing(ui, |ui| ui.add(Label::new(value.to_string()).truncate()));
    });
}

pub fn card<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let palette = theme::palette(ui);
    let frame = Frame::new().fill(palette.bar).stroke(Stroke::new(1.0, palette.line));
    let fill = |ui: &mut Ui| {
        ui.take_available_width();
        add(ui)
    };
    frame.corner_radius(6).inner_margin(10).show(ui, fill).inner
}

/// A tinted box of text, in one of the palette's signal colours.
pub fn notice(ui: &mut Ui, colour: Color32, text: impl Display) {
    let frame = Frame::new().fill(colour.gamma_multiply(0.12)).corner_radius(4).inner_margin(8);
    frame.show(ui, |ui| {
        ui.take_available_width();
        ui.add(Label::new(RichText::new(in_window_words(text)).size(12.0).color(colour)).wrap());
    });
}

/// The one button that leads on.
pub fn primary(ui: &mut Ui, text: &str, enabled: bool) -> Response {
    let palette = theme::palette(ui);
    let (ink, fill) =
        if enabled { (palette.on_accent, palette.accent) } else { (palette.text, palette.raised) };
    let button = Button::new(strong(text).color(ink)).fill(fill);
    let response = ui.add_enabled(enabled, button.stroke(Stroke::NONE).min_size(vec2(0.0, 26.0)));
    focus_ring(ui, &response);
    response
}

/// A button that is the [`primary`] one for as long as it `leads`.
pub fn leading(ui: &mut Ui, text: &str, leads: bool) -> Response {
    if leads {
        primary(ui, text, true)
    } else {
        ui.add(Button::new(text).min_size(vec2(0.0, 26.0)))
    }
}

pub fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        let stroke = Stroke::new(1.5, theme::palette(ui).text);
        ui.painter().rect_stroke(response.rect, 4, stroke, StrokeKind::Inside);
    }
}

/// The background of a control that the caller draws: a tool, a thumbnail, a row of a list.
pub fn selectable(ui: &mut Ui, size: Vec2, name: &str, selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), selected, name));
    let palette = theme::palette(ui);
    if selected || response.hovered() {
        ui.painter().rect_filled(rect, 5, if selected { palette.selected } else { palette.raised });
    }
    focus_ring(ui, &response);
    response
}

/// Tells a screen reader what is painted on a control besides its name.
pub fn describe(response: &Response, text: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_description(text.trim()));
}

pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) {
    let (_, rect) = ui.allocate_space(Vec2::splat(16.0));
    icon.paint(ui.painter(), rect, colour);
}

/// `key` is the shortcut as the tooltip names it, or empty.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, key: &str) -> Response {
    icon_toggle(ui, icon, name, key, false)
}

pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, key: &str, on: bool) -> Response {
    sized_icon(ui, icon, (name, key), on, 28.0)
}

/// A larger toggle, for a rail of tools.
pub fn tool(ui: &mut Ui, icon: Icon, name: &str, key: &str, on: bool) -> Response {
    sized_icon(ui, icon, (name, key), on, 36.0)
}

fn sized_icon(ui: &mut Ui, icon: Icon, (name, key): (&str, &str), on: bool, side: f32) -> Response {
    let response = selectable(ui, Vec2::splat(side), name, on);
    let palette = theme::palette(ui);
    let rect = Rect::from_center_size(response.rect.center(), Vec2::splat(side / 2.0 + 3.0));
    icon.paint(ui.painter(), rect, if on { palette.accent } else { palette.text });
    response.on_hover_text(if key.is_empty() { name.into() } else { format!("{name}  ({key})") })
}

/// An underlined tab, `size` points large.
pub fn tab(ui: &mut Ui, size: Vec2, name: &str, selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, ui.is_enabled(), selected, name));
    let palette = theme::palette(ui);
    let colour = if selected || response.hovered() { palette.text } else { palette.weak };
    let font = if selected { theme::semibold(13.0) } else { egui::FontId::proportional(13.0) };
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, name, font, colour);
    if selected {
        ui.painter().hline(rect.x_range().shrink(6.0), rect.bottom() - 1.0, (2.0, palette.accent));
    }
    focus_ring(ui, &response);
    response
}

/// Tabs that share the width.
pub fn tabs<T: PartialEq + Copy>(ui: &mut Ui, current: &mut T, choices: &[(T, &str)]) {
    let size = vec2(ui.available_width() / choices.len() as f32, 30.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let rule = Stroke::new(1.0, theme::palette(ui).line);
        ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() + size.y - 0.5, rule);
        for &(value, name) in choices {
            if tab(ui, size, name, *current == value).clicked() {
                *current = value;
            }
        }
    });
}

/// A named drop-down on one row. True when the choice changed.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    current: &mut T,
    choices: impl IntoIterator<Item = (T, impl Display)>,
) -> bool {
    row(ui, name, |ui| bare_choice(ui, name, current, choices).changed())
}

/// The drop-down alone. `name` tells it from others, and is not shown.
pub fn bare_choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    current: &mut T,
    choices: impl IntoIterator<Item = (T, impl Display)>,
) -> Response {
    let mut choices: Vec<_> =
        choices.into_iter().map(|(value, text)| (value, text.to_string())).collect();
    let shown = choices.iter().find(|(value, _)| value == current).map_or("", |(_, text)| text);
    let list = ComboBox::from_id_salt(name).selected_text(shown).width(150.0).truncate();
    let list = list.icon(|ui, rect, _, _| chevron(ui, rect.center() + vec2(4.0, 0.0)));
    let pick = |ui: &mut Ui| {
        choices
            .iter()
            .position(|(value, text)| ui.selectable_label(value == current, text).clicked())
    };
    let egui::InnerResponse { inner: picked, mut response } = list.show_ui(ui, pick);
    if let Some(index) = picked.flatten() {
        *current = choices.swap_remove(index).0;
        response.mark_changed();
    }
    response
}

/// A named text field on one row, for text that may be left out.
pub fn optional_text(ui: &mut Ui, name: &str, text: &mut Option<String>) {
    let mut typed = text.take().unwrap_or_default();
    row(ui, name, |ui| ui.add(egui::TextEdit::singleline(&mut typed).desired_width(150.0)));
    *text = Some(typed).filter(|typed| !typed.is_empty());
}

fn drop_down(ui: &mut Ui, title: &str) -> Response {
    let button = Button::new(title).right_text("   ");
    let response = ui.add(button).accessible_name(title);
    chevron(ui, response.rect.right_center() - vec2(13.0, 0.0));
    response
}

fn chevron(ui: &Ui, centre: egui::Pos2) {
    let points = [vec2(-4.0, -2.0), vec2(0.0, 2.0), vec2(4.0, -2.0)].map(|step| centre + step);
    ui.painter().line(points.to_vec(), Stroke::new(1.4, theme::palette(ui).weak));
}

/// A button that drops a list of commands.
pub fn menu(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) {
    egui::Popup::menu(&drop_down(ui, title)).show(add);
}

/// A button that drops a small form, which stays open until a click outside it.
pub fn settings_menu(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) {
    let popup = egui::Popup::from_toggle_button_response(&drop_down(ui, title));
    popup.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).gap(4.0).show(|ui| {
        ui.set_width(310.0);
        add(ui);
    });
}

/// A name on the left, which also labels the controls that `add` puts on the right.
pub fn row<R>(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal(|ui| {
        let label = ui.label(name).id;
        ui.label_inputs_by(label, |ui| trailing(ui, add))
    })
    .inner
}

/// A bar from 0 to 1.
pub fn meter(ui: &Ui, rect: Rect, share: f32, colour: Color32) {
    ui.painter().rect_filled(rect, 2, theme::palette(ui).hovered);
    let filled = rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0));
    ui.painter().rect_filled(filled, 2, colour);
}

/// The number in a field, with a point or a comma before its decimals.
pub fn typed_number(text: &str) -> Option<f32> {
    text.trim().replace(',', ".").parse().ok()
}

/// A number with its thousands apart.
pub fn count(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// Fills the space with what is missing and how to get it; `actions` adds the buttons.
pub fn empty_state(
    ui: &mut Ui,
    icon: Icon,
    title: &str,
    text: &str,
    actions: impl FnOnce(&mut Ui),
) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - 110.0).max(0.0));
        let (_, rect) = ui.allocate_space(Vec2::splat(44.0));
        icon.paint(ui.painter(), rect, theme::palette(ui).weak);
        ui.add_space(6.0);
        ui.heading(title);
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width().min(420.0));
            ui.add(Label::new(RichText::new(text).weak()).wrap());
        });
        ui.add_space(8.0);
        actions(ui);
    });
}
