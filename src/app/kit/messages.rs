//! Notices in the corner of the window. Errors stay until they are dismissed or left behind; the rest fade.

use std::fmt::Display;
use std::time::Duration;

use egui::{Align2, Area, Context, Frame, Id, Label, Order, ScrollArea, Stroke, vec2};

use super::{Icon, theme, widgets};

const NOTICE_SECONDS: f64 = 6.0;
/// A message that has been on screen for less than this may not have been seen.
const GLANCE_SECONDS: f64 = 2.0;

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
        self.push(text.to_string(), false);
    }

    pub fn error(&mut self, text: impl Display) {
        self.push(text.to_string(), true);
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

    pub fn show(&mut self, ctx: &Context) {
        let now = ctx.input(|input| input.time);
        self.0.retain_mut(|message| {
            let left = *message.first_shown.get_or_insert(now) + NOTICE_SECONDS - now;
            if !message.is_error && left > 0.0 {
                ctx.request_repaint_after(Duration::from_secs_f64(left));
            }
            message.is_error || left > 0.0
        });
        if self.0.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("messages")).order(Order::Foreground);
        area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -40.0)).show(ctx, |ui| {
            ScrollArea::vertical().max_height(320.0).min_scrolled_height(320.0).show(ui, |ui| {
                self.0.retain(|message| !message.dismissed(ui));
            });
            if self.0.len() > 2 && ui.button(format!("Dismiss all {}", self.0.len())).clicked() {
                self.0.clear();
            }
        });
    }
}

impl Message {
    fn dismissed(&self, ui: &mut egui::Ui) -> bool {
        let palette = theme::palette(ui);
        let (icon, colour) = if self.is_error {
            (Icon::Warning, palette.error)
        } else {
            (Icon::Info, palette.accent)
        };
        let frame = Frame::popup(ui.style()).stroke(Stroke::new(1.0, colour));
        let row = |ui: &mut egui::Ui| {
            widgets::icon(ui, icon, colour);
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
