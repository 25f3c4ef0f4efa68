//! Signs that work is under way.

use egui::{Rect, Ui, Vec2, vec2};
use engine::progress::Progress;

use super::{count, meter, trailing};
use crate::app::kit::theme;

/// Seconds between two frames of an animation. A smooth one would compete with the work.
const TICK: f32 = 0.25;

/// A ring of dots that turns.
pub fn spinner(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(Vec2::splat(16.0));
    paint_spinner(ui, rect);
}

fn paint_spinner(ui: &Ui, rect: Rect) {
    let beat = (ui.input(|input| input.time) / f64::from(TICK) % 8.0).floor() as f32;
    for dot in (1..=8_u8).map(f32::from) {
        let heading = Vec2::angled((beat + dot) * std::f32::consts::TAU / 8.0);
        let colour = theme::palette(ui).accent.gamma_multiply(dot / 8.0);
        ui.painter().circle_filled(
            rect.center() + heading * rect.width() * 0.38,
            rect.width() / 10.0,
            colour,
        );
    }
    ui.request_repaint_after_secs(TICK);
}

/// Fills the space where something is about to appear.
pub fn waiting(ui: &mut Ui, text: &str) {
    let middle = ui.available_rect_before_wrap().center();
    paint_spinner(ui, Rect::from_center_size(middle - vec2(0.0, 30.0), Vec2::splat(24.0)));
    ui.centered_and_justified(|ui| ui.weak(text));
}

/// How far a job is, if it counts its steps.
pub fn steps(ui: &mut Ui, progress: &Progress) {
    if let (done, total @ 1..) = progress.counts() {
        ui.weak(format!("{} of {}", count(done), count(total)));
    }
}

/// What a running job is doing and how far it is, with a button that cancels it.
pub fn progress(ui: &mut Ui, doing: &str, progress: &Progress) {
    ui.horizontal(|ui| {
        spinner(ui);
        ui.label(doing);
        trailing(ui, |ui| {
            if ui.button("Cancel").clicked() {
                progress.cancel();
            }
            steps(ui, progress);
        });
    });
    let (done, total) = progress.counts();
    let (_, bar) = ui.allocate_space(vec2(ui.available_width(), 4.0));
    meter(ui, bar, done as f32 / total.max(1) as f32, theme::palette(ui).accent);
}
