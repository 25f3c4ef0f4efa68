//! The darkroom, through the library and the command line.

mod cases;
mod colour;
mod geometry;
pub mod scale;
mod tones;

use std::sync::{Arc, LazyLock};

use engine::darkroom::{Negative, colour_at};
use engine::print::{Markup, Operation, Print, Scale, ScaleSource, Step};
use engine::synth::{Grade, Impression, Photograph, Setting};
use ndarray::Array2;

use crate::support::finger;

pub static LATENT: LazyLock<Impression> = LazyLock::new(|| finger(1).latent(0, Grade::Good));

pub fn photograph(setting: Setting) -> Photograph {
    Photograph::of(&LATENT.print, &LATENT.markup, setting, 1)
}

fn with(steps: impl IntoIterator<Item = Operation>, markup: &Markup) -> Markup {
    Markup { steps: steps.into_iter().map(Step::from).collect(), ..markup.clone() }
}

fn print_of(pixels: impl Into<image::DynamicImage>, ppi: f32) -> Print {
    Print {
        name: "print".into(),
        pixels: Arc::new(pixels.into()),
        scale: Scale::new(ppi, ScaleSource::File),
    }
}

/// What pointing at the ridges, the inks and the paper gives.
fn separation(photograph: &Photograph) -> Operation {
    let negative = Negative::new(&photograph.print);
    let colour = |&at| colour_at(&negative, None, at).unwrap();
    let inks = photograph.inks.iter().map(colour).collect();
    Operation::Separate {
        ridges: colour(&photograph.ridge),
        inks,
        paper: colour(&photograph.paper),
    }
}

/// The correlation of the two images' detail at the wavelength of ridges.
fn likeness(a: &Array2<f32>, b: &Array2<f32>) -> f32 {
    let [a, b] = [a, b].map(|it| engine::signal::blur(it, 1.0) - engine::signal::blur(it, 3.0));
    (&a * &b).sum() / ((&a * &a).sum() * (&b * &b).sum()).sqrt()
}
