//! The histogram, and the curve that is drawn over it.

use egui::{Color32, PointerButton, Pos2, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use engine::darkroom::{self, Histogram};
use engine::geometry::Point;
use engine::print::Step;

use super::controls::slider;
use crate::app::kit::{theme, widgets};

/// The least distance between two points of a curve, in tones.
const APART: f32 = 0.01;

/// The root of each count, so that a mark's few tones show beside its background's many.
fn bars(ui: &Ui, rect: Rect, histogram: Option<&Histogram>) {
    let palette = theme::palette(ui);
    ui.painter().rect_filled(rect, 3, palette.bar);
    let counts = histogram.map_or(&[][..], |it| &it.counts);
    let tallest = (counts.iter().copied().max().unwrap_or(1).max(1) as f32).sqrt();
    let mut mesh = egui::Mesh::default();
    for (index, &count) in counts.iter().enumerate() {
        let x = |edge: usize| rect.left() + rect.width() * edge as f32 / counts.len() as f32;
        let top = rect.bottom() - 0.94 * rect.height() * (count as f32).sqrt() / tallest;
        let bar = Rect::from_min_max(pos2(x(index), top), pos2(x(index + 1), rect.bottom()));
        mesh.add_colored_rect(bar, palette.weak.gamma_multiply(0.55));
    }
    ui.painter().add(mesh);
}

/// What lies beyond the `kept` tones is shaded.
pub fn histogram(ui: &mut Ui, histogram: Option<&Histogram>, kept: Option<[f32; 2]>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 52.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Histogram"));
    bars(ui, rect, histogram);
    if let Some([black, white]) = kept.map(|ends| ends.map(|at| rect.left() + at * rect.width())) {
        for (x, beyond) in [(black, rect.with_max_x(black)), (white, rect.with_min_x(white))] {
            ui.painter().rect_filled(beyond, 0, Color32::from_black_alpha(90));
            ui.painter().vline(x, rect.y_range(), (1.5, theme::palette(ui).accent));
        }
    }
    response.on_hover_text("The tones within the region, from black to white");
}

pub fn curve(ui: &mut Ui, histogram: Option<&Histogram>, points: &mut Vec<Point>) {
    let (outer, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 160.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Curve"));
    let rect = outer.shrink(5.0);
    let on_screen = |at: Point| rect.lerp_inside(vec2(at.x, 1.0 - at.y));
    let tone_at = |at: Pos2| {
        let share = (at - rect.min) / rect.size();
        Point::new(share.x, 1.0 - share.y)
    };
    let near = |points: &[Point], at: Pos2| {
        let distances = points.iter().map(|&point| on_screen(point).distance(at)).enumerate();
        distances.filter(|it| it.1 < 10.0).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    };
    let mut chosen: usize = ui.data(|data| data.get_temp(response.id)).unwrap_or(0);
    let pressed =
        ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos());
    if response.drag_started_by(PointerButton::Primary) || response.clicked() {
        // From the keyboard, a new point falls in the middle.
        let at = pressed.unwrap_or(rect.center());
        let held = near(points, at).or_else(|| insert(points, tone_at(at).x));
        chosen = held.unwrap_or(chosen);
    } else if response.secondary_clicked()
        && let Some(index) = pressed.and_then(|at| near(points, at)).filter(|_| points.len() > 2)
    {
        points.remove(index);
    }
    chosen = chosen.min(points.len().saturating_sub(1));
    ui.data_mut(|data| data.insert_temp(response.id, chosen));
    let Some(mut moved) = points.get(chosen).copied() else { return };
    if let Some(at) =
        response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary))
    {
        moved = tone_at(at);
    }

    bars(ui, rect, histogram);
    let palette = theme::palette(ui);
    ui.painter().line_segment([rect.left_bottom(), rect.right_top()], (1.0, palette.line));
    let line = (0..=128_u8).map(|step| f32::from(step) / 128.0);
    let line = line.map(|tone| on_screen(Point::new(tone, darkroom::curve(points, tone))));
    ui.painter().line(line.collect(), Stroke::new(1.8, palette.accent));
    for (index, &point) in points.iter().enumerate() {
        let fill = if index == chosen { palette.accent } else { palette.panel };
        ui.painter().circle(on_screen(point), 4.0, fill, (1.5, palette.accent));
    }
    widgets::focus_ring(ui, &response);
    slider(ui, "Tone", &mut moved.x, 0.0..=1.0, 3);
    slider(ui, "Becomes", &mut moved.y, 0.0..=1.0, 3);
    if moved != points[chosen] {
        let least = chosen.checked_sub(1).map_or(0.0, |before| points[before].x + APART);
        let most = points.get(chosen + 1).map_or(1.0, |after| after.x - APART);
        let x = if least <= most { moved.x.clamp(least, most) } else { points[chosen].x };
        points[chosen] = Point::new(rounded(x), rounded(moved.y.clamp(0.0, 1.0)));
    }
}

/// To the decimals that the recipe gives.
fn rounded(tone: f32) -> f32 {
    (tone * 1000.0).round() / 1000.0
}

/// Adds a point on the curve, if there is room, and gives its place.
fn insert(points: &mut Vec<Point>, tone: f32) -> Option<usize> {
    let tone = rounded(tone.clamp(0.0, 1.0));
    let has_room = points.iter().all(|point| (point.x - tone).abs() >= APART);
    (has_room && points.len() < Step::MOST_CURVE_POINTS).then(|| {
        let place = points.partition_point(|point| point.x < tone);
        points.insert(place, Point::new(tone, rounded(darkroom::curve(points, tone))));
        place
    })
}
