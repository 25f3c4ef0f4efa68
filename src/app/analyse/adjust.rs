//! The controls for how a mark is displayed.

use casework::Adjustments;
use egui::{Key, Modifiers, Slider, Ui};
use engine::print::Channel;

use crate::app::kit::{Icon, keys, widgets};

/// The least distance between the black point and the white.
const NARROWEST_LEVELS: f32 = 0.02;

pub fn tones(ui: &mut Ui, adjustments: &mut Adjustments) {
    ui.spacing_mut().slider_width = 110.0;
    widgets::section(ui, "Read by the analysis");
    let channels = [Channel::Luminance, Channel::Red, Channel::Green, Channel::Blue];
    widgets::choice(
        ui,
        "Channel",
        &mut adjustments.channel,
        channels.map(|each| (each, format!("{each:?}"))),
    );
    ui.checkbox(&mut adjustments.remove_pattern, "Remove periodic background")
        .on_hover_text("Suppresses a halftone screen, a weave or ruled lines");

    widgets::section(ui, "Display only");
    let levels = &mut adjustments.levels;
    let before = *levels;
    slider(ui, "Black point", Slider::new(&mut levels.black, 0.0..=1.0).fixed_decimals(2));
    slider(ui, "White point", Slider::new(&mut levels.white, 0.0..=1.0).fixed_decimals(2));
    if levels.black != before.black {
        levels.black = levels.black.min(levels.white - NARROWEST_LEVELS);
    } else if levels.white != before.white {
        levels.white = levels.white.max(levels.black + NARROWEST_LEVELS);
    }
    slider(
        ui,
        "Gamma",
        Slider::new(&mut levels.gamma, 0.25..=4.0).logarithmic(true).fixed_decimals(2),
    );
    slider(
        ui,
        "Local contrast",
        Slider::new(&mut adjustments.local_contrast, 0.0..=1.0).fixed_decimals(2),
    );
    slider(
        ui,
        "Rotation",
        Slider::new(&mut adjustments.rotation, -180.0..=180.0).fixed_decimals(0).suffix("°"),
    );
    ui.horizontal(|ui| {
        ui.checkbox(&mut adjustments.inverted, "Invert");
        ui.checkbox(&mut adjustments.mirrored, "Mirror");
        widgets::trailing(ui, |ui| {
            if ui
                .add_enabled(*adjustments != Adjustments::default(), egui::Button::new("Reset"))
                .clicked()
            {
                *adjustments = Adjustments::default();
            }
        });
    });
}

fn slider(ui: &mut Ui, name: &str, slider: Slider) {
    widgets::row(ui, name, |ui| {
        let size = egui::vec2(166.0, ui.spacing().interact_size.y);
        ui.spacing_mut().button_padding.x = 4.0;
        ui.spacing_mut().interact_size.x = 48.0;
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(slider)
        });
    });
}

/// The toolbar's buttons and their keys, laid out from the right.
pub fn buttons(ui: &mut Ui, adjustments: &mut Adjustments) {
    let pressed = |ui: &mut Ui, icon, name, key: Key, on| {
        widgets::icon_toggle(ui, icon, name, key.name(), on).clicked() || keys::pressed(ui, key)
    };
    adjustments.inverted ^= pressed(ui, Icon::Invert, "Invert tones", Key::I, adjustments.inverted);
    if pressed(ui, Icon::Mirror, "Mirror left to right", Key::H, adjustments.mirrored) {
        // Mirroring comes before turning, so this flips the picture as it stands on screen.
        (adjustments.mirrored, adjustments.rotation) =
            (!adjustments.mirrored, 0.0 - adjustments.rotation);
    }
    for (icon, name, key, sign) in [
        (Icon::RotateRight, "Turn right", Key::W, -1.0),
        (Icon::RotateLeft, "Turn left", Key::Q, 1.0),
    ] {
        let coarse = pressed(ui, icon, name, key, false).then_some(15.0);
        if let Some(degrees) = coarse.or(keys::chord(ui, Modifiers::SHIFT, key).then_some(1.0)) {
            adjustments.rotation =
                180.0 - (180.0 - adjustments.rotation - sign * degrees).rem_euclid(360.0);
        }
    }
}
