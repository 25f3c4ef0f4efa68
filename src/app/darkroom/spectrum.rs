//! The spectrum on which notches are painted.

use egui::{Color32, CursorIcon, PointerButton, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use engine::darkroom::{RIDGES_PER_INCH, Spectrum};
use engine::geometry::{Bounds, Point};
use engine::print::{ANALYSIS_PPI, Notch, Step};

use super::controls::slider;
use super::pointing::pressed_at;
use super::{Basis, Bench};
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, Lazy, Picture, View, widgets};

/// A click goes to the brightest cell within this many screen points.
const SNAP: f32 = 5.0;

pub struct Pane {
    spectrum: Lazy<(Basis, Point), (Spectrum, Picture)>,
    /// The highest frequency shown, and a notch's radius, in cycles per inch.
    highest: f32,
    radius: f32,
}

impl Default for Pane {
    fn default() -> Self {
        Self { spectrum: Lazy::default(), highest: 180.0, radius: 5.0 }
    }
}

impl Pane {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        bench: &Bench,
        earlier: &[Step],
        notches: &mut Vec<Notch>,
    ) {
        let ppi = bench.ppi.unwrap_or(ANALYSIS_PPI);
        // Without a region it follows the view, in strides, so that a small pan leaves it alone.
        let in_view = bench.in_view.unwrap_or_default() * (4.0 / ppi);
        let in_view = Point::new(in_view.x.round(), in_view.y.round()) * (ppi / 4.0);
        let centre = bench.mark.markup().roi.bounds().map_or(in_view, Bounds::centre);
        if let Some(negative) = bench.negative.clone() {
            let basis = bench.basis(earlier);
            self.spectrum.get(ui, (basis.clone(), centre), || {
                move || {
                    let spectrum = Spectrum::of(&negative, &basis.steps, basis.ppi, centre);
                    let picture = Picture::grey(&spectrum.brightness);
                    (spectrum, picture)
                }
            });
        }
        let (rect, response) =
            ui.allocate_exact_size(Vec2::splat(ui.available_width()), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Spectrum"));
        ui.painter().rect_filled(rect, 0, Color32::BLACK);
        if let Some((_, (spectrum, picture))) = self.spectrum.latest() {
            let zero = Point::new(1.0, 1.0) * (spectrum.brightness.nrows() as f32 / 2.0 + 0.5);
            let reach = Point::new(1.0, 1.0) * (self.highest / ppi / spectrum.step);
            let shown = Bounds { min: zero - reach, max: zero + reach };
            let canvas = Canvas::still(ui.painter(), &response, rect, View::default(), shown);
            canvas.picture(picture, 1.0);
            edit(&canvas, spectrum, zero, (self.radius / ppi).min(0.1), notches);
            let circle = |at: Point, radius: f32, stroke: Stroke| {
                let centre = canvas.transform.to_screen(zero + at * spectrum.step.recip());
                canvas.painter.circle_stroke(
                    centre,
                    radius / spectrum.step * canvas.transform.zoom(),
                    stroke,
                );
            };
            for edge in [RIDGES_PER_INCH.start, RIDGES_PER_INCH.end]
                .into_iter()
                .filter(|_| bench.ppi.is_some())
            {
                circle(
                    Point::default(),
                    edge / ppi,
                    Stroke::new(1.0, ink::YELLOW.gamma_multiply(0.45)),
                );
            }
            for (notch, side) in notches.iter().flat_map(|notch| [(notch, 1.0), (notch, -1.0)]) {
                circle(notch.at * side, notch.radius, Stroke::new(1.4, ink::VERMILION));
            }
        }
        widgets::focus_ring(ui, &response);
        response.on_hover_cursor(CursorIcon::Crosshair);
        slider(ui, "Notch size", &mut self.radius, 2.0..=20.0, 0);
        slider(ui, "Shown to", &mut self.highest, 60.0..=500.0, 0);
        if bench.ppi.is_some()
            && notches.iter().any(|it| RIDGES_PER_INCH.contains(&(it.at.length() * ppi)))
        {
            let text =
                "A notch between the yellow rings can take ridges with it. Check what is removed.";
            widgets::notice(ui, theme::palette(ui).warning, text);
        } else {
            widgets::caption(ui, "In cycles per inch. Ridges lie between the yellow rings.");
        }
    }
}

/// `zero` is the place of zero frequency among the spectrum's cells, and `radius` is in cycles per pixel.
fn edit(canvas: &Canvas, spectrum: &Spectrum, zero: Point, radius: f32, notches: &mut Vec<Notch>) {
    let (response, Some(pointer)) = (&canvas.response, canvas.pointer()) else { return };
    let frequency = |cell: Point| (cell - zero) * spectrum.step;
    let apart = |notch: &Notch, at: Point| notch.at.distance(at).min(notch.at.distance(at * -1.0));
    if response.secondary_clicked() {
        notches.retain(|notch| apart(notch, frequency(pointer)) > 1.2 * notch.radius);
    }
    let started = pressed_at(canvas).filter(|_| response.drag_started_by(PointerButton::Primary));
    let dragged = response.dragged_by(PointerButton::Primary).then_some(pointer);
    let clicked = response.clicked().then(|| {
        let reach = SNAP / canvas.transform.zoom();
        let cells = spectrum.brightness.indexed_iter();
        let cells = cells.map(|((y, x), &tone)| (Point::new(x as f32 + 0.5, y as f32 + 0.5), tone));
        let near = cells.filter(|cell| cell.0.distance(pointer) <= reach);
        near.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(pointer, |brightest| brightest.0)
    });
    for at in [started, dragged, clicked].into_iter().flatten().map(frequency) {
        let is_new = notches.iter().all(|notch| apart(notch, at) > 0.7 * notch.radius);
        if is_new && at.x.abs().max(at.y.abs()) <= 0.5 && at.length() > radius {
            notches.push(Notch { at, radius });
        }
    }
}
