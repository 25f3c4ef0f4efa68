//! From colours to grey: channels, the mixer and separation.

use std::sync::LazyLock;

use nalgebra::{Matrix3, Vector3};
use ndarray::{Array2, Zip};

use crate::print::{Channel, Colour, Mixing, Operation};
use crate::signal::ToneTable;

/// Keeps the noise of the darkest tones from swamping a logarithm.
const FOG: f32 = 0.01;
/// The tones that a separation gives to the colours that were pointed at.
const PAPER: f32 = 0.8;
const RIDGES: f32 = 0.3;
/// How much of an ink may stay, so that one which is nearly the ridges' colour brings no flood of noise.
const TOLERANCE: f32 = 0.002;

static LOGARITHM: LazyLock<ToneTable> = LazyLock::new(|| ToneTable::of(|tone| (tone + FOG).ln()));

/// What a mixer adds up for one colour's `tone`.
pub(super) fn mixed(of: Mixing, tone: f32) -> f32 {
    match of {
        Mixing::Tones => tone,
        Mixing::Density => LOGARITHM.at(tone),
        Mixing::Light => tone * tone,
    }
}

/// The grey that a step of colour makes of one plane or three.
pub(super) fn grey(planes: &[Array2<f32>], operation: &Operation) -> Array2<f32> {
    match *operation {
        Operation::Mixer { red, green, blue, offset, of } => {
            let sum = |[r, g, b]: Colour| (red * r + green * g + blue * b + offset).clamp(0.0, 1.0);
            let logarithm = &*LOGARITHM;
            match of {
                Mixing::Tones => each(planes, sum),
                Mixing::Light => each(planes, |[r, g, b]| sum([r * r, g * g, b * b])),
                Mixing::Density => each(planes, |[r, g, b]| {
                    sum([logarithm.at(r), logarithm.at(g), logarithm.at(b)])
                }),
            }
        }
        Operation::Separate { ridges, ref inks, paper } => {
            grey(planes, &separating(ridges, inks, paper))
        }
        Operation::Channel(channel) if channel != Channel::Luminance => {
            each(planes, |colour| channel.tone(colour).clamp(0.0, 1.0))
        }
        _ if planes.len() == 1 => planes[0].clone(),
        _ => each(planes, |colour| Channel::Luminance.tone(colour)),
    }
}

fn each(planes: &[Array2<f32>], tone: impl Fn(Colour) -> f32) -> Array2<f32> {
    let [red, green, blue] = [0, 1, 2].map(|part| &planes[part % planes.len()]);
    Zip::from(red).and(green).and(blue).map_collect(|&r, &g, &b| tone([r, g, b]))
}

/// The mixer that is blind to the inks (colour deconvolution: Berger and others, 2006). Ridges that
/// are darker than their ground absorb light, and lighter ones add it.
fn separating(ridges: Colour, inks: &[Colour], paper: Colour) -> Operation {
    let glows = Channel::Luminance.tone(ridges) > Channel::Luminance.tone(paper);
    let of = if glows { Mixing::Light } else { Mixing::Density };
    let place = |colour: Colour| Vector3::from(colour.map(|tone| mixed(of, tone)));
    let wanted = place(ridges) - place(paper);
    let mut unwanted = Matrix3::identity() * TOLERANCE;
    for ink in inks.iter().filter_map(|&ink| (place(ink) - place(paper)).try_normalize(1e-6)) {
        unwanted += ink * ink.transpose();
    }
    let weights = unwanted.try_inverse().unwrap_or_default() * wanted;
    let weights = weights * ((RIDGES - PAPER) / weights.dot(&wanted).max(1e-9));
    let offset = PAPER - weights.dot(&place(paper));
    Operation::Mixer { red: weights.x, green: weights.y, blue: weights.z, offset, of }
}
