//! The strip of hypotheses: hovering shows where one departs from the chosen one, and clicking
//! chooses it.

use egui::{Align2, Color32, FontId, Key, Margin, Panel, Rect, Response, Ui, pos2, vec2};
use engine::analysis::{Hypothesis, Method, mark_letter};
use engine::geometry::{Bounds, Point};
use engine::wording::counted;

use super::layers::{FLOW, Layer, Layers};
use super::strokes::paint_flow;
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, View, keys, widgets};
use crate::app::workbench::Analysed;

const WIDTH: f32 = 132.0;
/// The height of a hypothesis's number and support.
const LEGEND: f32 = 32.0;
const HOVERED: Color32 = ink::SKY;

/// Gives the hypothesis under the pointer or the keyboard's focus. With none `chosen`, a search
/// uses them all. Their pictures show synthesised ridges and flow only if `layers` do.
pub fn show(
    ui: &mut Ui,
    analysed: Option<&Analysed>,
    layers: &Layers,
    chosen: &mut Option<usize>,
    view: View,
) -> Option<usize> {
    let frame =
        egui::Frame::new().fill(theme::palette(ui).panel).inner_margin(Margin::symmetric(6, 2));
    let panel = Panel::right("hypotheses").resizable(false).exact_size(WIDTH).frame(frame);
    let strip = |ui: &mut Ui| {
        ui.add_space(-2.0);
        let method = analysed.map(|analysed| analysed.analysis.method);
        let title = if method.is_some_and(Method::runs_trials) {
            "R-RANSAC hypotheses"
        } else {
            "Hypotheses"
        };
        egui::Frame::new()
            .inner_margin(Margin::symmetric(4, 0))
            .show(ui, |ui| widgets::section(ui, title));
        let analysed = analysed?;
        let offered: Vec<usize> = analysed.drawings.keys().copied().collect();
        step_by_key(ui, chosen, &offered);
        ui.spacing_mut().item_spacing.y = 2.0;
        let has_pictures = layers.is_on(Layer::Ridges) || layers.show(casework::Aid::Proposals);
        let room = (ui.available_height() - 70.0) / offered.len() as f32 - LEGEND;
        let height = LEGEND + if has_pictures { room.clamp(56.0, WIDTH - 12.0) } else { 0.0 };
        let mut hovered = None;
        widgets::scrolling(ui, |ui| {
            for &index in &offered {
                let name = format!("Hypothesis {}", index + 1);
                let size = vec2(ui.available_width(), height);
                let response = widgets::selectable(ui, size, &name, *chosen == Some(index));
                if has_pictures {
                    picture(ui, &response, analysed, index, layers, view);
                }
                let response = legend(ui, response, analysed, index, *chosen);
                if response.hovered() || response.has_focus() {
                    hovered = Some(index);
                }
                if response.clicked() {
                    *chosen = (*chosen != Some(index)).then_some(index);
                }
            }
            let text = caption(offered.len(), analysed.analysis.hypotheses.len(), *chosen);
            egui::Frame::new().inner_margin(4).show(ui, |ui| widgets::caption(ui, text));
        });
        hovered
    };
    panel.show(ui, strip).inner
}

fn caption(offered: usize, all: usize, chosen: Option<usize>) -> String {
    let variants = counted(all - offered, "lesser variant");
    match chosen {
        _ if all == 1 => "No other reading of the flow was found.".into(),
        Some(index) => format!("A search uses hypothesis {} alone.", index + 1),
        None if offered == all => "A search uses them all, unless you choose one.".into(),
        None if offered == 1 => format!("It has no real rival. A search uses it and {variants}."),
        None => format!("A search uses these and {variants}, unless you choose one."),
    }
}

fn step_by_key(ui: &Ui, chosen: &mut Option<usize>, offered: &[usize]) {
    if keys::pressed(ui, Key::CloseBracket) {
        *chosen = offered.iter().copied().find(|&index| Some(index) > *chosen).or(*chosen);
    }
    if keys::pressed(ui, Key::OpenBracket) {
        *chosen = offered.iter().copied().rfind(|&index| Some(index) < *chosen);
    }
}

fn picture(
    ui: &Ui,
    response: &Response,
    analysed: &Analysed,
    index: usize,
    layers: &Layers,
    view: View,
) {
    let (drawing, zoom) = (&analysed.drawings[&index], analysed.analysis.zoom);
    let rect = response.rect.shrink(3.0).with_max_y(response.rect.bottom() - LEGEND);
    ui.painter().rect_filled(rect, 3, Color32::from_gray(72));
    let bounds = Bounds::around(drawing.flow.iter().flatten().map(|&at| at * zoom.recip()));
    let bounds = bounds.map_or(drawing.ridges.bounds(), |bounds| bounds.padded(8.0 / zoom, 1.0));
    let canvas = Canvas::still(ui.painter(), response, rect, view, bounds);
    if layers.is_on(Layer::Ridges) {
        canvas.picture(&drawing.ridges, 0.45);
    }
    if layers.show(casework::Aid::Proposals) {
        paint_flow(&canvas.in_pixels_of(zoom), &drawing.flow, FLOW);
    }
}

fn legend(
    ui: &Ui,
    response: Response,
    analysed: &Analysed,
    index: usize,
    chosen: Option<usize>,
) -> Response {
    let (palette, painter) = (theme::palette(ui), ui.painter());
    let Hypothesis { mark, support, .. } = analysed.analysis.hypotheses[index];
    let row = response.rect.shrink2(vec2(5.0, 0.0));
    let baseline = row.bottom() - 12.0;
    let number = match analysed.outlines.is_empty() {
        true => (index + 1).to_string(),
        false => format!("{} · mark {}", index + 1, mark_letter(mark)),
    };
    let (percent, small) = (format!("{:.0}%", support * 100.0), FontId::proportional(11.0));
    let [left, right] = [row.left(), row.right()].map(|x| pos2(x, baseline));
    painter.text(left, Align2::LEFT_BOTTOM, number, theme::semibold(13.0), palette.text);
    painter.text(right, Align2::RIGHT_BOTTOM, &percent, small, palette.weak);
    let bar = Rect::from_min_max(left + vec2(0.0, 3.0), right + vec2(0.0, 6.0));
    widgets::meter(ui, bar, support, palette.accent);

    let departure = departure_text(analysed, index, chosen.unwrap_or(0)).unwrap_or_default();
    widgets::describe(&response, &format!("{percent} support. {departure}"));
    let action = if chosen == Some(index) {
        "Click again to search with all of them."
    } else {
        "Click to search with this one alone."
    };
    response.on_hover_text(format!(
        "{percent} of the orientation evidence supports this flow.\n{action}  ( [ and ] )"
    ))
}

fn departure_text(analysed: &Analysed, rival: usize, chosen: usize) -> Option<String> {
    let share = 100.0 * analysed.departure(rival, chosen)?.0.share;
    let (rival, chosen) = (rival + 1, chosen + 1);
    Some(format!(
        "Hypothesis {rival} (blue) departs from {chosen} (orange) on {share:.0}% of the skin that both read"
    ))
}

/// The flow of `rival`, and, tinted and with both flows, the area where it departs from `chosen`.
pub fn paint_departure(canvas: &Canvas, analysed: &Analysed, rival: usize, chosen: usize) {
    let fields = canvas.in_pixels_of(analysed.analysis.zoom);
    let lines = |index| analysed.drawings.get(&index).map_or(&[][..], |drawing| &drawing.flow);
    if let Some((departure, tint)) = analysed.departure(rival, chosen) {
        canvas.flat().picture(tint, 0.35);
        let parts =
            lines(chosen).iter().flat_map(|line| line.split(|&at| !departure.area.contains(at)));
        let parts: Vec<Vec<Point>> = parts.filter(|part| part.len() > 1).map(Vec::from).collect();
        paint_flow(&fields, &parts, FLOW);
    }
    paint_flow(&fields, lines(rival), HOVERED);
    if let Some(text) = departure_text(analysed, rival, chosen) {
        // Below the standing notices.
        let mut below = canvas.clone();
        let pane = canvas.painter.clip_rect();
        below.painter.set_clip_rect(pane.with_min_y(pane.top() + 28.0));
        below.badges([(text.as_str(), Color32::WHITE)]);
    }
}
