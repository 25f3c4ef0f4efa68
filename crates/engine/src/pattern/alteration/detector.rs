//! Whether a print looks altered, and where.

use image::{Rgb, RgbImage};
use ndarray::Zip;
use serde::{Deserialize, Serialize};

use super::maps::BLOCK;
use super::verdict::{Verdict, chance, log_odds};
use super::{AlterationMaps, HistogramDetector, Specimen, YoonMaps};
use crate::analysis::{self, Exemplar};
use crate::geometry::{Point, Polygon};
use crate::learn::{
    Error, Example, Pairing, Perceptron, PerceptronParams, Scaler, Stored, SvmParams,
};
use crate::print::{Field, Markup, Print};
use crate::progress::Progress;
use crate::shipped;
use crate::signal::blur;

/// Blocks taken from each training print: inside its alteration, and outside.
const BLOCKS: [usize; 2] = [36, 44];

/// Either way of judging a print.
#[derive(Debug, Clone, Copy)]
pub enum Detector<'a> {
    Ridgeline(&'a AlterationDetector),
    Yoon(&'a HistogramDetector),
}

impl Detector<'_> {
    pub fn examine(self, exemplar: &Exemplar) -> Result<Finding, analysis::Error> {
        Ok(match self {
            Self::Ridgeline(detector) => detector.examine(&AlterationMaps::new(exemplar)?),
            Self::Yoon(detector) => detector.examine(&YoonMaps::new(exemplar)?),
        })
    }
}

/// Ridgeline's detector. A small network rates each block, and an SVM judges the print from that
/// heat map and from Yoon's two maps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AlterationDetector {
    blocks: BlockRater,
    scaler: Scaler,
    verdict: Verdict,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct BlockRater(Scaler, Perceptron);

/// A reason for a person to look. Injury and disease change ridges as surgery does.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// From 0 to 1, with the decision at 0.5.
    pub score: f32,
    /// From 0 to 1 for each block, in analysis pixels.
    pub heat: Field<f32>,
}

impl Stored for AlterationDetector {
    const KIND: &'static str = "alteration model";
    const VERSION: u32 = 2;
}

impl AlterationDetector {
    pub fn shipped() -> Result<&'static Self, Error> {
        shipped!(AlterationDetector, "alteration.model")
    }

    pub fn train(specimens: &[Specimen], progress: &Progress) -> Result<Self, Error> {
        let examples: Vec<Example> = specimens.iter().flat_map(block_examples).collect();
        let scaler = Scaler::standard(&examples);
        let params =
            PerceptronParams { hidden: vec![32, 16], epochs: 8, batch: 128, ..Default::default() };
        let network = Perceptron::train(&scaler.apply_all(&examples), &params, progress)?;
        let blocks = BlockRater(scaler, network);

        let example = |specimen: &Specimen| Example {
            features: summary(&specimen.maps, &blocks.heat(&specimen.maps)),
            label: usize::from(specimen.change.is_some()),
        };
        let examples: Vec<Example> = specimens.iter().map(example).collect();
        let scaler = Scaler::standard(&examples);
        let examples = scaler.apply_all(&examples);
        let params = SvmParams { cost: 3.0, gamma: 0.004, pairing: Pairing::OneAgainstOne };
        Ok(Self { blocks, scaler, verdict: Verdict::train(&examples, &params, progress)? })
    }

    pub fn examine(&self, maps: &AlterationMaps) -> Finding {
        let heat = self.blocks.heat(maps);
        let score = self.verdict.score(&self.scaler.apply(&summary(maps, &heat)));
        Finding { score, heat: together(maps, &heat) }
    }
}

impl BlockRater {
    fn heat(&self, maps: &AlterationMaps) -> Field<f32> {
        let rate = |(cell, &inside): ((usize, usize), &bool)| match inside {
            true => chance(&self.1, &self.0.apply(&maps.cues.at(cell))),
            false => 0.0,
        };
        let rates = maps.region.cells.indexed_iter().map(rate).collect();
        maps.region.with(
            ndarray::Array2::from_shape_vec(maps.region.cells.dim(), rates).unwrap_or_default(),
        )
    }
}

fn block_examples(Specimen { maps, change, .. }: &Specimen) -> Vec<Example> {
    let mut cells = [Vec::new(), Vec::new()];
    for (cell, _) in maps.region.cells.indexed_iter().filter(|(_, inside)| **inside) {
        let at = maps.region.centre(cell);
        match change.as_ref().map_or(Some(false), |change| change.shows_at(at)) {
            Some(true) => cells[0].push(cell),
            Some(false) => cells[1].push(cell),
            None => {}
        }
    }
    // False alarms are the costly error, so natural prints give more blocks.
    let counts = if change.is_some() { BLOCKS } else { [0, 4 * BLOCKS[1]] };
    let spread = |(cells, count): (&Vec<(usize, usize)>, usize), label| -> Vec<Example> {
        let count = count.min(cells.len());
        let example =
            |index| Example { features: maps.cues.at(cells[index * cells.len() / count]), label };
        (0..count).map(example).collect()
    };
    [spread((&cells[0], counts[0]), 1), spread((&cells[1], counts[1]), 0)].concat()
}

/// The mean odds of the two raters. They err in different places, since one reads the pixels and
/// the other the flow.
fn together(maps: &AlterationMaps, heat: &Field<f32>) -> Field<f32> {
    let mean = |&a: &f32, &b: &f32| 1.0 / (1.0 + (-0.5 * (log_odds(a) + log_odds(b))).exp());
    heat.with(Zip::from(&maps.seen.cells).and(&heat.cells).map_collect(mean))
}

/// The hottest place at each scale, the tails of Yoon's maps, and the print's size, quality and pattern.
fn summary(maps: &AlterationMaps, heat: &Field<f32>) -> Vec<f32> {
    let hottest = |heat: &Field<f32>| {
        [0.0, 6.0, 12.0, 24.0, 48.0]
            .map(|sigma| log_odds(blur(&heat.cells, sigma / BLOCK).fold(0.0, |a, &b| b.max(a))))
    };
    let blocks = maps.region.points().count().max(1) as f32;
    let above = |map: &Field<f32>, level: f32| {
        (map.cells.iter().filter(|&&v| v > level).count() as f32 / blocks).sqrt()
    };
    let tails =
        [(&maps.error, 0.25), (&maps.error, 0.6), (&maps.density, 0.6), (heat, 0.5), (heat, 0.9)];
    [
        &hottest(&maps.seen)[..],
        &[0.5, 0.9].map(|level| above(&maps.seen, level)),
        &hottest(&together(maps, heat)),
        &hottest(heat),
        &tails.map(|(map, level)| above(map, level)),
        &[blocks.ln()],
        &maps.cues.quality,
        &maps.cues.pattern,
    ]
    .concat()
}

impl Finding {
    /// What is said of a print that scores 0.5 or more.
    pub const FLAG: &str = "may have scarred, damaged or moved skin: a person should look at it";

    /// Yoon refers a subject when at least this many of the ten fingers look altered: five sound
    /// ones are enough to search.
    pub const FINGERS_TO_REFER: usize = 6;

    /// What is said of a print with this score, if anything.
    pub fn flag(score: f32) -> Option<String> {
        (score >= 0.5).then(|| format!("{} (altered {score:.2})", Self::FLAG))
    }

    /// The decision for one subject, from each finger's score.
    pub fn refers_subject(scores: &[f32]) -> bool {
        Self::flagged(scores) >= Self::FINGERS_TO_REFER
    }

    pub fn flagged(scores: &[f32]) -> usize {
        scores.iter().filter(|&&score| score >= 0.5).count()
    }

    /// The print in grey, tinted by the heat.
    pub fn drawn_over(&self, print: &Print, markup: &Markup) -> RgbImage {
        const TINT: [f32; 3] = [213.0, 94.0, 0.0];
        let zoom = print.scale_with(markup).map_or(1.0, |scale| scale.zoom());
        let (grey, flattening) =
            (crate::darkroom::tones_of(print, markup), print.flattening(markup));
        RgbImage::from_fn(print.pixels.width(), print.pixels.height(), |x, y| {
            let at = flattening.flat(Point::new(x as f32 + 0.5, y as f32 + 0.5)) * zoom;
            let share = self.heat.get(at).map_or(0.0, |_| 0.6 * self.heat.sample(at));
            Rgb(TINT.map(|tint| {
                (255.0 * grey[(y as usize, x as usize)] * (1.0 - share) + tint * share) as u8
            }))
        })
    }

    /// The hot blocks as strips, in analysis pixels. Minutiae there are likely to be spurious.
    pub fn hot_strips(&self) -> Vec<Polygon> {
        let hot = blur(&self.heat.cells, 1.0).mapv(|heat| heat > 0.5);
        let mut strips = Vec::new();
        for (row, line) in hot.rows().into_iter().enumerate() {
            let columns: Vec<usize> = (0..line.len()).filter(|&column| line[column]).collect();
            for run in columns.chunk_by(|a, b| a + 1 == *b) {
                let corner = self.heat.centre((row, run[0])) - Point::new(0.5, 0.5) * BLOCK;
                let width = run.len() as f32;
                let corners = [(0.0, 0.0), (width, 0.0), (width, 1.0), (0.0, 1.0)];
                strips
                    .push(Polygon(corners.map(|step| corner + Point::from(step) * BLOCK).to_vec()));
            }
        }
        strips
    }
}
