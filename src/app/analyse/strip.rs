//! The strip of hypotheses: hovering previews one, clicking chooses it.

use egui::{Align2, Color32, FontId, Key, Margin, Panel, Rect, Ui, pos2, vec2};
use engine::analysis::{Hypothesis, mark_letter};

use crate::app::kit::{Canvas, View, keys, theme, widgets};
use crate::app::workbench::Analysed;

const WIDTH: f32 = 132.0;

/// Gives the hypothesis under the pointer or the keyboard's focus. With none `chosen`, a search
/// uses them all. Their pictures are synthesised ridges, so they follow that layer's switch.
pub fn show(
    ui: &mut Ui,
    analysed: Option<&Analysed>,
    with_ridges: bool,
    chosen: &mut Option<usize>,
    view: View,
) -> Option<usize> {
    let frame =
        egui::Frame::new().fill(theme::palette(ui).panel).inner_margin(Margin::symmetric(6, 2));
    let panel = Panel::right("hypotheses").resizable(false).exact_size(WIDTH).frame(frame);
    let strip = |ui: &mut Ui| {
        ui.add_space(-2.0);
        egui::Frame::new()
            .inner_margin(Margin::symmetric(4, 0))
            .show(ui, |ui| widgets::section(ui, "Hypotheses"));
        let analysed = analysed?;
        let count = analysed.ridges.len();
        step_by_key(ui, chosen, count);
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = (ui.available_height() / count as f32 - 1.3).clamp(40.0, 76.0);
        let mut hovered = None;
        widgets::scrolling(ui, |ui| {
            for index in 0..count {
                let response = thumbnail(
                    ui,
                    analysed,
                    index,
                    *chosen == Some(index),
                    height,
                    with_ridges.then_some(view),
                );
                if response.hovered() || response.has_focus() {
                    hovered = Some(index);
                }
                if response.clicked() {
                    *chosen = (*chosen != Some(index)).then_some(index);
                }
            }
            if count < 8 {
                ui.add_space(6.0);
                let text = if count == 1 {
                    "No other reading of the flow was found."
                } else {
                    "A search uses them all, unless you choose one."
                };
                egui::Frame::new().inner_margin(4).show(ui, |ui| widgets::caption(ui, text));
            }
        });
        hovered
    };
    panel.show(ui, strip).inner
}

fn step_by_key(ui: &Ui, chosen: &mut Option<usize>, count: usize) {
    if keys::pressed(ui, Key::CloseBracket) {
        *chosen = Some(chosen.map_or(0, |index| index + 1).min(count.saturating_sub(1)));
    }
    if keys::pressed(ui, Key::OpenBracket) {
        *chosen = chosen.and_then(|index| index.checked_sub(1));
    }
}

fn thumbnail(
    ui: &mut Ui,
    analysed: &Analysed,
    index: usize,
    chosen: bool,
    height: f32,
    view: Option<View>,
) -> egui::Response {
    let palette = theme::palette(ui);
    let name = format!("Hypothesis {}", index + 1);
    let response = widgets::selectable(ui, vec2(ui.available_width(), height), &name, chosen);
    let (row, ridges) = (response.rect.shrink(3.0), &analysed.ridges[index]);
    let image = row.with_max_x(row.left() + 62.0);
    if let Some(view) = view {
        ui.painter().rect_filled(image, 3, Color32::from_gray(96));
        Canvas::still(ui.painter(), &response, image, view, ridges.bounds()).picture(ridges, 1.0);
    }

    let Hypothesis { mark, support, .. } = analysed.analysis.hypotheses[index];
    let (left, middle) =
        (if view.is_some() { image.right() } else { row.left() } + 8.0, row.center().y);
    let painter = ui.painter();
    painter.text(
        pos2(left, middle - 2.0),
        Align2::LEFT_BOTTOM,
        if analysed.outlines.is_empty() {
            (index + 1).to_string()
        } else {
            format!("{} · {}", index + 1, mark_letter(mark))
        },
        theme::semibold(13.0),
        palette.text,
    );
    let percent = format!("{:.0}%", support * 100.0);
    painter.text(
        pos2(left, middle),
        Align2::LEFT_TOP,
        &percent,
        FontId::proportional(11.0),
        palette.weak,
    );
    let bar = Rect::from_min_max(pos2(left, middle + 15.0), pos2(row.right() - 2.0, middle + 18.0));
    widgets::meter(ui, bar, support, palette.accent);
    widgets::describe(&response, &format!("{percent} support"));
    let action = if chosen {
        "Click again to search with all of them."
    } else {
        "Click to search with this one alone."
    };
    response.on_hover_text(format!(
        "{percent} of the orientation evidence supports this flow.\n{action}  ( [ and ] )"
    ))
}
