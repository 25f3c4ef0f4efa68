//! The row above the two images.

use casework::{Alignment, Command};
use egui::{Key, Slider, Ui};

use super::Both;
use super::panes::{Layout, Panes};
use super::tools::{Tool, Tools};
use crate::app::Shell;
use crate::app::kit::{Icon, keys, widgets};

const TURN_DEGREES: f32 = 5.0;

/// A toggle that its key works too. True when either was used.
fn control(ui: &mut Ui, icon: Icon, name: &str, key: Key, on: bool) -> bool {
    let clicked = widgets::icon_toggle(ui, icon, name, key.symbol_or_name(), on).clicked();
    clicked || ui.is_enabled() && keys::pressed(ui, key)
}

pub fn ui(ui: &mut Ui, shell: &mut Shell, both: &mut Both, panes: &mut Panes, tools: &mut Tools) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (tool, icon, name, key) in [
        (Tool::Pan, Icon::Pointer, "Pan", Key::V),
        (Tool::Pair, Icon::Minutia, "Pair features", Key::P),
        (Tool::Trace, Icon::Stroke, "Trace a ridge", Key::T),
        (Tool::Count, Icon::Ruler, "Count ridges", Key::C),
        (Tool::Note, Icon::Info, "Note a detail", Key::D),
    ] {
        if control(ui, icon, name, key, tools.tool == tool) {
            tools.choose(tool);
            panes.layout = Layout::Beside;
        }
    }
    ui.separator();
    panes.unlinked ^= control(ui, Icon::Link, "Pan together", Key::L, !panes.unlinked);
    if control(ui, Icon::Fit, "Fit the mark", Key::F, false) {
        panes.fit(&shell.case, both);
    }
    for (icon, name, key, factor) in
        [(Icon::ZoomOut, "Zoom out", "-", 0.8), (Icon::ZoomIn, "Zoom in", "+", 1.25)]
    {
        if widgets::icon_button(ui, icon, name, key).clicked() {
            panes.zoom_by(factor);
        }
    }
    tools.hidden ^= control(ui, Icon::Eye, "Show annotations", Key::H, !tools.hidden);
    ui.separator();
    if shell.case.viewing(both.mark, both.against).is_some() {
        alignment(ui, shell, both, panes);
        if !shell.case.settings.unaided {
            ui.separator();
            pairings(ui, shell, both, tools);
        }
    }
    widgets::trailing(ui, |ui| {
        for (layout, name, key) in
            [(Layout::Blink, "Blink", Key::B), (Layout::Overlay, "Overlay", Key::X)]
        {
            let button =
                ui.selectable_label(panes.layout == layout, name).on_hover_text(key.name());
            if button.clicked() || keys::pressed(ui, key) {
                panes.layout = if panes.layout == layout { Layout::Beside } else { layout };
            }
        }
        if panes.layout == Layout::Overlay {
            ui.spacing_mut().slider_width = 70.0;
            ui.add(Slider::new(&mut panes.fade, -0.5..=0.5).show_value(false))
                .accessible_name("Overlay");
        }
    });
}

fn alignment(ui: &mut Ui, shell: &Shell, both: &mut Both, panes: &Panes) {
    let [mark, exemplar] = [both.mark, both.against].map(|id| shell.case.marks[id.0].adjustments);
    let comparison = &mut both.comparison;
    for (icon, name, key, turn) in [
        (Icon::RotateLeft, "Turn the exemplar left", Key::OpenBracket, TURN_DEGREES),
        (Icon::RotateRight, "Turn the exemplar right", Key::CloseBracket, -TURN_DEGREES),
    ] {
        if control(ui, icon, name, key, false) {
            let rotation =
                comparison.exemplar_display(&mark, &exemplar).rotation - mark.rotation + turn;
            comparison.alignment = Some(Alignment { anchor: panes.middles(), rotation });
        }
    }
    let possible = comparison.alignment.is_some() || !comparison.pairs.is_empty();
    let button = egui::Button::selectable(comparison.alignment.is_some(), "Align");
    let align = ui.add_enabled(possible, button);
    let align = align.on_hover_text("Turns and shifts the exemplar onto your pairs  (A)");
    if align.on_disabled_hover_text("Pair a feature or two first").clicked()
        || keys::pressed(ui, Key::A)
    {
        let fitted = shell.case.alignment([both.mark, both.against], &comparison.pairs);
        comparison.alignment = fitted.filter(|_| fitted != comparison.alignment);
    }
}

fn pairings(ui: &mut Ui, shell: &mut Shell, both: &mut Both, tools: &mut Tools) {
    if control(ui, Icon::Wand, "Show the software's pairings", Key::M, tools.proposing) {
        let request = Command::ShowPairings { mark: both.mark, against: both.against };
        tools.proposing = !tools.proposing && shell.apply(request);
    }
    match tools.proposed(shell, both) {
        None if tools.proposing => _ = ui.weak("Pairing…"),
        Some(proposed) if proposed.is_empty() => _ = ui.weak("No more pairs"),
        Some(proposed) => {
            let accept = ui.button(format!("Accept {}", proposed.len()));
            if accept.on_hover_text("Or click them one by one with the pairing tool").clicked() {
                both.comparison.pairs.extend(proposed);
            }
        }
        None => {}
    }
}
