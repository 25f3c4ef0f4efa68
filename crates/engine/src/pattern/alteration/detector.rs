//! Whether a print looks altered, and where.

use image::{Rgb, RgbImage};
use serde::{Deserialize, Serialize};

use super::maps::BLOCK;
use super::{AlterationMaps, Specimen};
use crate::geometry::{Point, Polygon};
use crate::learn::{
    Classifier, Error, Example, Pairing, Perceptron, PerceptronParams, Scaler, Stored, Svm,
    SvmParams,
};
use crate::print::{Field, Markup, Print};
use crate::progress::Progress;
use crate::shipped;
use crate::signal::blur;
use crate::stats::Sample;

/// The share of the natural training prints that score 0.5 or more.
const FALSE_ALARMS: f64 = 0.005;
/// Blocks taken from each training print: inside its alteration, and outside.
const BLOCKS: [usize; 2] = [36, 44];
/// Blocks this near to an outline, in pixels, are neither altered nor natural.
const MARGIN: f32 = 14.0;
/// Further inside than this, skin that was moved in one piece looks natural and teaches nothing.
const RIM: f32 = 22.0;

/// Yoon's (2014) classifier: an SVM on [`AlterationMaps::histograms`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HistogramDetector(Svm);

impl HistogramDetector {
    /// Label 1 is an altered print.
    pub fn train(histograms: &[Example], progress: &Progress) -> Result<Self, Error> {
        let rooted = |e: &Example| Example { features: rooted(&e.features), label: e.label };
        let params = SvmParams { cost: 10.0, gamma: 0.3, pairing: Pairing::OneAgainstOne };
        Svm::train(&histograms.iter().map(rooted).collect::<Vec<_>>(), &params, progress).map(Self)
    }

    pub fn score(&self, histograms: &[f32]) -> f32 {
        chance(&self.0, &rooted(histograms))
    }
}

/// The bins that tell are the nearly empty ones, and roots give them their due.
fn rooted(histograms: &[f32]) -> Vec<f32> {
    histograms.iter().map(|share| share.sqrt()).collect()
}

fn chance(classifier: &impl Classifier, features: &[f32]) -> f32 {
    classifier.scores(features).get(1).copied().unwrap_or(0.0)
}

fn log_odds(chance: f32) -> f32 {
    ((chance + 1e-5) / (1.0 - chance + 1e-5)).ln()
}

/// Ridgeline's detector. A small network rates each block, and an SVM judges the print from that
/// heat map and from Yoon's two maps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AlterationDetector {
    blocks: BlockRater,
    scaler: Scaler,
    svm: Svm,
    /// The SVM's log odds at the decision.
    threshold: f32,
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
    const VERSION: u32 = 1;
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
            label: usize::from(specimen.outline.is_some()),
        };
        let examples: Vec<Example> = specimens.iter().map(example).collect();
        let scaler = Scaler::standard(&examples);
        let examples = scaler.apply_all(&examples);
        let params = SvmParams { cost: 3.0, gamma: 0.004, pairing: Pairing::OneAgainstOne };
        let svm = Svm::train(&examples, &params, progress)?;
        let natural = examples.iter().filter(|example| example.label == 0);
        let natural = Sample::new(natural.map(|example| log_odds(chance(&svm, &example.features))));
        let threshold = natural.threshold_for(FALSE_ALARMS).unwrap_or(0.0) as f32;
        Ok(Self { blocks, scaler, svm, threshold })
    }

    pub fn examine(&self, maps: &AlterationMaps) -> Finding {
        let heat = self.blocks.heat(maps);
        let odds = log_odds(chance(&self.svm, &self.scaler.apply(&summary(maps, &heat))));
        Finding { score: 1.0 / (1.0 + (0.5 * (self.threshold - odds)).exp()), heat }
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

fn block_examples(Specimen { maps, outline, moved }: &Specimen) -> Vec<Example> {
    let mut cells = [Vec::new(), Vec::new()];
    for (cell, _) in maps.region.cells.indexed_iter().filter(|(_, inside)| **inside) {
        let at = maps.region.centre(cell);
        let gap = |(a, b)| at.distance(at.nearest_on(a, b));
        let gap = outline.iter().flat_map(Polygon::edges).map(gap).fold(f32::MAX, f32::min);
        match outline.as_ref().is_some_and(|outline| outline.contains(at)) {
            true if gap < RIM || !moved => cells[0].push(cell),
            false if gap > MARGIN => cells[1].push(cell),
            _ => {}
        }
    }
    // False alarms are the costly error, so natural prints give more blocks.
    let counts = if outline.is_some() { BLOCKS } else { [0, 4 * BLOCKS[1]] };
    let spread = |(cells, count): (&Vec<(usize, usize)>, usize), label| -> Vec<Example> {
        let count = count.min(cells.len());
        let example =
            |index| Example { features: maps.cues.at(cells[index * cells.len() / count]), label };
        (0..count).map(example).collect()
    };
    [spread((&cells[0], counts[0]), 1), spread((&cells[1], counts[1]), 0)].concat()
}

/// The hottest place at each scale, the tails of Yoon's maps, and the print's size, quality and pattern.
fn summary(maps: &AlterationMaps, heat: &Field<f32>) -> Vec<f32> {
    let hottest =
        |sigma: f32| log_odds(blur(&heat.cells, sigma / BLOCK).fold(0.0, |a, &b| b.max(a)));
    let blocks = maps.region.points().count().max(1) as f32;
    let above = |map: &Field<f32>, level: f32| {
        (map.cells.iter().filter(|&&v| v > level).count() as f32 / blocks).sqrt()
    };
    let tails =
        [(&maps.error, 0.25), (&maps.error, 0.6), (&maps.density, 0.6), (heat, 0.5), (heat, 0.9)];
    [
        &[0.0, 6.0, 12.0, 24.0, 48.0].map(hottest)[..],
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
