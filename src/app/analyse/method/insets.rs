//! One block's window, with its spectrum or its Gabor filter beside it.

use std::f32::consts::{FRAC_PI_2, TAU};

use egui::{Color32, Role, Sense, Ui, Vec2, WidgetInfo};
use engine::analysis::{Hypothesis, Working};
use engine::flow::Element;
use engine::geometry::Point;
use engine::print::Field;
use engine::ridges::gabor_filter;

use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Picture, View, widgets};

/// A spectrum is drawn at this many pixels to a cycle a pixel, so that it has an image's size.
const SPECTRUM_PIXELS: f32 = 256.0;

struct Block {
    place: Point,
    window: Picture,
    spectrum: Picture,
    peaks: Vec<Element>,
    filter: Option<Picture>,
}

#[derive(Default)]
pub struct Insets(Option<Block>);

impl Insets {
    /// The side of the window whose spectrum is taken, in analysis pixels.
    pub fn window_side(&mut self, working: &Working, place: Point) -> f32 {
        self.block(working, place).window.bounds().size().x
    }

    fn block(&mut self, working: &Working, place: Point) -> &mut Block {
        self.0.take_if(|block| block.place != place);
        self.0.get_or_insert_with(|| {
            let found = working.spectrum(place);
            let glow = |level: &f32| Color32::from_gray((255.0 * level.powf(1.5)) as u8);
            let spectrum = Picture::field(&found.magnitude, SPECTRUM_PIXELS.recip(), glow);
            Block {
                place,
                window: signed(&found.window),
                spectrum,
                peaks: found.peaks,
                filter: None,
            }
        })
    }

    pub fn spectrum(&mut self, ui: &mut Ui, working: &Working, place: Point, view: View) {
        let block = self.block(working, place);
        ui.columns_const(|[left, right]| {
            inset(left, "The window", &block.window, view);
            let canvas = inset(right, "Its spectrum", &block.spectrum, view);
            for (peak, side) in block.peaks.iter().flat_map(|peak| [(peak, 1.0), (peak, -1.0)]) {
                let normal = peak.orientation.turned(FRAC_PI_2).unit();
                canvas.ring(normal * (side * SPECTRUM_PIXELS / peak.period), 10.0, ink::YELLOW);
            }
        });
        for (peak, number) in block.peaks.iter().zip(1..) {
            widgets::fact(
                ui,
                &format!("Peak {number}"),
                lines(peak.orientation.degrees(), peak.period),
            );
        }
        if block.peaks.is_empty() {
            widgets::caption(ui, "This block has no peak at the spacing of ridges.");
        }
    }

    pub fn filter(
        &mut self,
        ui: &mut Ui,
        working: &Working,
        hypothesis: &Hypothesis,
        place: Point,
        view: View,
    ) {
        let wave = hypothesis.ridges.waves.get(place).filter(|wave| wave.vector.length() > 0.0);
        let (Some(wave), block) = (wave, self.block(working, place)) else { return };
        let filter = block.filter.get_or_insert_with(|| signed(&gabor_filter(wave)));
        ui.columns_const(|[left, right]| {
            inset(left, "The window", &block.window, view);
            inset(right, "The filter there", filter, view);
        });
        let degrees = hypothesis.flow.orientation(place).degrees();
        widgets::fact(ui, "Tuned to", lines(degrees, TAU / wave.vector.length()));
    }
}

fn lines(degrees: f32, period: f32) -> String {
    let millimetres = period * 25.4 / engine::print::ANALYSIS_PPI;
    format!("lines at {degrees:.0}°, {millimetres:.2} mm apart")
}

/// Mid-grey at zero, and black or white at the extreme.
fn signed(field: &Field<f32>) -> Picture {
    let extreme = field.cells.iter().fold(f32::MIN_POSITIVE, |most, value| value.abs().max(most));
    Picture::field(field, 1.0, |value| Color32::from_gray((128.0 + 127.0 * value / extreme) as u8))
}

/// A square picture over its name, turned as the mark is.
fn inset(ui: &mut Ui, name: &str, picture: &Picture, view: View) -> Canvas {
    let (rect, response) =
        ui.allocate_exact_size(Vec2::splat(ui.available_width()), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    ui.painter().rect_filled(rect, 0, Color32::from_gray(128));
    let canvas = Canvas::still(ui.painter(), &response, rect, view, picture.bounds());
    canvas.picture(picture, 1.0);
    widgets::caption(ui, name);
    canvas
}
