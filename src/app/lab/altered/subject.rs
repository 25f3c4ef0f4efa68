//! The print on the bench, and what the detector makes of it.

use std::path::PathBuf;

use casework::practice;
use engine::analysis::Exemplar;
use engine::formats;
use engine::gallery::Error;
use engine::pattern::alteration::{
    AlterationDetector, Detector, Finding, HistogramDetector, YoonMaps,
};
use engine::print::{Field, Markup, Print};
use engine::synth::{Alteration, Surgery};
use lab::studies::{StudyError, alteration};

use crate::app::kit::Picture;
use crate::app::kit::theme::ink;

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    /// A finger of the practice gallery. `None` leaves it natural.
    Generated {
        kind: Option<Alteration>,
        number: u64,
    },
    File(PathBuf),
}

impl Default for Origin {
    fn default() -> Self {
        Self::Generated { kind: Some(Alteration::ZCut), number: 1 }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Layer {
    #[default]
    Heat,
    Error,
    Density,
    None,
}

pub struct Subject {
    pub print: Print,
    pub markup: Markup,
    pub finding: Finding,
    /// What both detectors make of it, in a sentence.
    pub answer: String,
    pub picture: Picture,
    /// In the order of [`Layer`].
    pub layers: [Picture; 3],
}

impl Subject {
    pub fn open(origin: Origin, ppi: Option<f32>) -> Result<Self, StudyError> {
        let (print, markup) = match origin {
            Origin::File(path) => formats::load_print(&path, ppi)?,
            Origin::Generated { kind, number } => {
                let natural = practice::finger(number).rolled(1).print;
                let altered = kind.map(|kind| {
                    kind.apply(&natural, &Surgery { seed: number, ..Surgery::default() }).print
                });
                (altered.unwrap_or(natural), Markup::default())
            }
        };
        let exemplar = Exemplar::read(&print, &markup).map_err(Error::from)?;
        let detector = Detector::Ridgeline(AlterationDetector::shipped()?);
        let finding = detector.examine(&exemplar).map_err(Error::from)?;
        let maps = YoonMaps::new(&exemplar).map_err(Error::from)?;
        let answer =
            alteration::answer(finding.score, HistogramDetector::shipped()?.examine(&maps).score);
        let zoom = print.scale_with(&markup).map_or(1.0, |scale| scale.zoom());
        let layer = |map: &Field<f32>| {
            Picture::field(map, zoom, |&value| ink::VERMILION.gamma_multiply(value))
        };
        let layers = [&finding.heat, &maps.error, &maps.density].map(layer);
        Ok(Self {
            picture: Picture::new(&print.pixels).laid_flat(print.flattening(&markup)),
            print,
            markup,
            finding,
            answer,
            layers,
        })
    }
}
