//! What the window has to say. A notice passes through the status bar, where it covers nothing. An
//! error stays above the page until it is dismissed or left behind.

use std::fmt::Display;
use std::time::Duration;

use egui::{Align2, Area, Context, Frame, Id, Label, Order, ScrollArea, Stroke, vec2};

use super::{Icon, theme, widgets};

const NOTICE_SECONDS: f64 = 6.0;
/// A message that has been on screen for less than this may not have been seen.
const GLANCE_SECONDS: f64 = 2.0;

/// The library's advice names commands. These are the window's ways to do the same.
const COMMANDS: [(&str, &str); 4] = [
    ("`ridgeline gallery check`", "“Check for damage” in the gallery menu"),
    ("`ridgeline gallery salvage`", "“Salvage a damaged gallery” in the gallery menu"),
    ("`ridgeline gallery describe`", "the print's details on the Gallery page"),
    ("`ridgeline salvage`", "“Salvage a damaged case” in the File menu"),
];

pub fn in_window_words(text: impl Display) -> String {
    COMMANDS.iter().fold(text.to_string(), |text, (command, way)| text.replace(command, way))
}

struct Message {
    text: String,
    is_error: bool,
    first_shown: Option<f64>,
}

#[derive(Default)]
pub struct Messages(Vec<Message>);

impl Messages {
    pub fn info(&mut self, text: impl Display) {
        self.0.retain(|message| message.is_error);
        self.push(in_window_words(text), false);
    }

    pub fn error(&mut self, text: impl Display) {
        self.push(in_window_words(text), true);
    }

    /// Shows the error, or passes the value on.
    pub fn report<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    fn push(&mut self, text: String, is_error: bool) {
        if self.0.iter().all(|message| message.text != text) {
            self.0.push(Message { text, is_error, first_shown: None });
        }
    }

    /// Forgets the messages that the user has seen, on leaving the page or case that they were about.
    pub fn leave(&mut self, ctx: &Context) {
        let now = ctx.input(|input| input.time);
        self.0.retain(|message| message.first_shown.is_none_or(|then| now - then < GLANCE_SECONDS));
    }

    /// For the status bar.
    pub fn notice(&self) -> Option<&str> {
        self.0.iter().find(|message| !message.is_error).map(|message| &*message.text)
    }

    /// Shows the errors, `clearance` points above the bottom of the window.
    pub fn show(&mut self, ctx: &Context, clearance: f32) {
        let now = ctx.input(|input| input.time);
        self.0.retain_mut(|message| {
            let is_new = message.first_shown.is_none();
            let left = *message.first_shown.get_or_insert(now) + NOTICE_SECONDS - now;
            if !message.is_error {
                // The status bar is drawn already, so it needs another frame to show a change.
                let wait = if is_new { 0.0 } else { left.max(0.0) };
                ctx.request_repaint_after(Duration::from_secs_f64(wait));
            }
            message.is_error || left > 0.0
        });
        let errors = self.0.iter().filter(|message| message.is_error).count();
        if errors == 0 {
            return;
        }
        let area = Area::new(Id::unique("messages")).order(Order::Foreground);
        area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -clearance)).show(ctx, |ui| {
            ScrollArea::vertical().max_height(320.0).min_scrolled_height(320.0).show(ui, |ui| {
                self.0.retain(|message| !message.is_error || !message.dismissed(ui));
            });
            if errors > 2 && ui.button(format!("Dismiss all {errors}")).clicked() {
                self.0.clear();
            }
        });
    }
}

impl Message {
    fn dismissed(&self, ui: &mut egui::Ui) -> bool {
        let colour = theme::palette(ui).error;
        let frame = Frame::popup(ui.style()).stroke(Stroke::new(1.0, colour));
        let row = |ui: &mut egui::Ui| {
            widgets::icon(ui, Icon::Warning, colour);
            ui.vertical(|ui| {
                ui.set_width(420.0);
                ui.add_space(4.0);
                let text = ui.add(Label::new(&self.text).wrap().selectable(true));
                ui.accesskit_node_builder(text.id, |node| {
                    node.set_live(egui::accesskit::Live::Polite)
                });
            });
            widgets::icon_button(ui, Icon::Close, "Dismiss", "").clicked()
        };
        frame.show(ui, |ui| ui.horizontal(row).inner).inner
    }
}
