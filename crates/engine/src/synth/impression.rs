use std::sync::Arc;

use image::{DynamicImage, GrayImage};
use ndarray::Array2;

use super::deposit::Deposit;
use super::skin::Skin;
use super::touch::{Touch, Warp};
use super::{bounds_of, centre_of, ramp};
use crate::geometry::{Direction, Orientation, Point};
use crate::print::{
    ANALYSIS_PPI, Field, FlowField, Markup, Mask, Minutia, Print, Scale, ScaleSource,
};

/// The side of a cell of the true flow, period and region, in pixels.
pub(super) const CELL: f32 = 8.0;

/// A generated image of a finger.
#[derive(Clone)]
pub struct Impression {
    /// Eight-bit grey at 500 ppi.
    pub print: Print,
    /// What a faultless examiner would mark: the region, and the cores and deltas inside it.
    pub markup: Markup,
    pub truth: Truth,
}

/// What an impression really shows, in its own pixels.
#[derive(Clone)]
pub struct Truth {
    /// Zero outside the region.
    pub flow: FlowField,
    /// Pixels from ridge to ridge; zero outside the region.
    pub period: Field<f32>,
    pub region: Mask,
    /// Those inside the region, visible or not.
    pub minutiae: Vec<Minutia>,
    /// The cosine of the ridge phase at every pixel: -1 on a ridge, 1 in a valley, 0 outside.
    pub ridges: Field<f32>,
    warp: Warp,
}

impl Truth {
    pub(super) fn new(skin: &Skin, touch: &Touch, deposit: &Deposit) -> Self {
        let warp = touch.warp.clone();
        let touched = |at: Point| {
            deposit.presence.get((at.y as usize, at.x as usize)).is_some_and(|&p| p > 0.3)
        };
        let region = Mask::from_fn(bounds_of(deposit.wave.dim()), CELL, touched);
        let measures = region
            .map(|at, &inside| if inside { measure(skin, &warp, at) } else { ([0.0; 2], 0.0) });
        let minutiae = skin.minutiae.iter().filter_map(|minutia| {
            let at = warp.to_image(minutia.at);
            let direction = Direction::of(warp.step_to_image(at, minutia.direction.unit()));
            region.contains(at).then_some(Minutia { at, direction, ..*minutia })
        });
        let ridges =
            &deposit.wave * &deposit.presence.mapv(|presence| ramp((presence - 0.25) / 0.2));
        Self {
            flow: measures.map(|_, measure| measure.0),
            period: measures.map(|_, measure| measure.1),
            minutiae: minutiae.collect(),
            ridges: Field { origin: Point::default(), step: 1.0, cells: ridges },
            region,
            warp,
        }
    }

    /// The point of the finger that lies under `at`.
    pub fn to_finger(&self, at: Point) -> Point {
        self.warp.to_finger(at)
    }

    /// Where a point of the finger lies on this impression.
    pub fn to_image(&self, on_finger: Point) -> Point {
        self.warp.to_image(on_finger)
    }
}

/// The finger's flow and period as they appear at `at`.
fn measure(skin: &Skin, warp: &Warp, at: Point) -> ([f32; 2], f32) {
    let on_skin = warp.to_finger(at);
    let [cos, sin] = skin.flow.sample(on_skin);
    let along = Orientation::from_doubled([cos, sin]).unit();
    let across =
        warp.step_to_image(at, Point::new(-along.y, along.x) * skin.period.sample(on_skin));
    let along = warp.step_to_image(at, along);
    let period = (along.x * across.y - along.y * across.x).abs() / along.length();
    (Orientation::of(along).doubled().map(|part| part * cos.hypot(sin).min(1.0)), period)
}

/// A picture of a touch, before it is named and stored in eight bits.
pub(super) struct Scene {
    /// From 0 for black to 1 for white.
    pub grey: Array2<f32>,
    pub touch: Touch,
    pub deposit: Deposit,
}

impl Scene {
    pub fn into_impression(self, skin: &Skin, name: String) -> Impression {
        let truth = Truth::new(skin, &self.touch, &self.deposit);
        let (rows, columns) = self.grey.dim();
        let corner = centre_of((rows - 1, columns - 1));
        let roi = self.touch.contact.outline().map(|on_finger| {
            let at = truth.to_image(on_finger);
            Point::new(at.x.clamp(0.0, corner.x).round(), at.y.clamp(0.0, corner.y).round())
        });
        let visible = |points: &[Point]| {
            points
                .iter()
                .map(|&point| truth.to_image(point))
                .filter(|&at| roi.contains(at))
                .collect()
        };
        let (cores, deltas) = (visible(&skin.singular.cores), visible(&skin.singular.deltas));
        let print = print_of(&self.grey, name);
        Impression { print, markup: Markup { roi, cores, deltas, ..Markup::default() }, truth }
    }
}

/// Greys from 0 to 1 as eight bits at 500 ppi.
pub(super) fn print_of(grey: &Array2<f32>, name: String) -> Print {
    let levels = grey.iter().map(|grey| (255.0 * grey + 0.5) as u8).collect();
    let pixels = GrayImage::from_vec(grey.ncols() as u32, grey.nrows() as u32, levels);
    Print {
        name,
        pixels: Arc::new(DynamicImage::ImageLuma8(pixels.unwrap_or_default())),
        scale: Scale::new(ANALYSIS_PPI, ScaleSource::File),
    }
}
