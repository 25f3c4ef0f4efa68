//! Fingerprint-ness (Yoon, 2014): whether an image's flow is one that a finger could have.
//!
//! Her five features describe the difference between the flow and the constrained model. They
//! cannot refuse stripes, which the model fits perfectly, so more follow that say how the flow
//! turns and what the lines are like.

use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::analysis::WholePrint;
use crate::flow::models::{ModelKind, ModelParams, Observed};
use crate::flow::{BLOCK, gradient_flow};
use crate::geometry::Point;
use crate::learn::{Classifier, Error, Example, Pairing, Scaler, Stored, Svm, SvmParams};
use crate::print::{Field, FlowField, Markup, PatternClass};
use crate::progress::Progress;
use crate::shipped;
use crate::signal::{blur, pool_of, resample};
use crate::stats::Sample;
use crate::synth::{Finger, decoy};

const CELL: usize = BLOCK as usize;
/// Foreground has at least this contrast, and this share of the image's strong contrast.
const FAINTEST: f32 = 0.012;
const FAINTEST_SHARE: f32 = 0.3;
/// Less foreground than this many blocks, about 5 mm by 5 mm, is no print.
const FEWEST_BLOCKS: usize = 40;
/// Grey levels of the co-occurrence matrix, over 90°.
const LEVELS: usize = 8;

/// What the classifier sees of an image.
#[derive(Debug, Clone, PartialEq)]
pub struct Likeness {
    /// Degrees between the flow and the model, in the foreground.
    pub difference: Field<Option<f32>>,
    /// Yoon's come first: the co-occurrence matrix's contrast, energy and homogeneity, then the
    /// differences' mean and standard deviation.
    pub features: Vec<f32>,
}

impl Likeness {
    /// `None` if the image is next to blank.
    pub fn of(grey: &Field<f32>) -> Option<Self> {
        Self::within(grey, |_| true)
    }

    /// Of the places that are `inside` alone.
    pub fn within(grey: &Field<f32>, inside: impl Fn(Point) -> bool) -> Option<Self> {
        let fine = blur(&grey.cells, 0.8);
        let (middle, broad) = (blur(&fine, 1.6), blur(&fine, 4.0));
        let energy = |pair| pool_of(pair, CELL, |[sharp, smooth]| (sharp - smooth).powi(2));
        let bands = [[&grey.cells, &fine], [&fine, &middle], [&middle, &broad]].map(energy);
        let mut contrast = energy([&fine, &broad]).sqrt();
        let detail = grey.with(fine - broad);
        let mut flow = gradient_flow(&detail, CELL, 8.0);
        for (cell, contrast) in contrast.indexed_iter_mut() {
            *contrast *= f32::from(inside(flow.centre(cell)));
        }
        let floor = FAINTEST.max(FAINTEST_SHARE * quantile(contrast.iter().copied(), 0.9));
        flow.cells.zip_mut_with(&contrast, |vector, &contrast| {
            *vector = vector.map(|part| part * f32::from(contrast > floor));
        });
        let known: Vec<_> =
            flow.cells.indexed_iter().filter(|(_, v)| **v != [0.0; 2]).map(|(c, _)| c).collect();
        let observed = Observed::new(&flow).filter(|_| known.len() >= FEWEST_BLOCKS)?;
        let params = ModelParams { steps: 6, ..ModelParams::default() };
        let difference = ModelKind::OdeConstrained.fit(&observed, &params).residuals(&flow);

        let over = |value: &dyn Fn((usize, usize)) -> f32| -> Vec<f32> {
            known.iter().map(|&cell| value(cell)).collect()
        };
        let differences = over(&|cell| difference.cells[cell].unwrap_or(0.0));
        let coherence = over(&|cell| flow.cells[cell][0].hypot(flow.cells[cell][1]));
        let balance = |a: usize, b: usize| {
            quantile(over(&|cell| ((bands[a][cell] + 1e-7) / (bands[b][cell] + 1e-7)).ln()), 0.5)
        };
        let contrasts = over(&|cell| contrast[cell].ln());
        let (mean, deviation) = moments(&differences);
        let features = [
            &co_occurrence(&difference.cells)[..],
            &[mean, deviation],
            &[0.25, 0.5].map(|share| (quantile(differences.iter().copied(), share) + 0.5).ln()),
            &[0.2, 0.5, 0.9].map(|share| (1.02 - quantile(coherence.iter().copied(), share)).ln()),
            &[balance(1, 2), balance(0, 1).max(-1.0), (moments(&contrasts).1 + 0.02).ln()],
            &[1, 3, 8].map(|lag| agreement(&flow, lag)),
        ];
        Some(Self { features: features.concat(), difference })
    }
}

fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    Sample::new(values).quantile(share.into()).unwrap_or(0.0) as f32
}

/// The mean and the standard deviation.
fn moments(values: &[f32]) -> (f32, f32) {
    let values = ndarray::aview1(values);
    (values.mean().unwrap_or(0.0), values.std(0.0))
}

/// Each cell with the one `lag` to its right, and with the one `lag` below.
fn neighbours<T: Copy>(cells: &Array2<T>, lag: usize) -> impl Iterator<Item = (T, T)> {
    cells.indexed_iter().flat_map(move |((row, column), &here)| {
        let others = [(row, column + lag), (row + lag, column)].into_iter();
        others.filter_map(move |other| Some((here, *cells.get(other)?)))
    })
}

/// Haralick's contrast, energy and homogeneity.
fn co_occurrence(degrees: &Array2<Option<f32>>) -> [f32; 3] {
    let level = |degrees: f32| ((degrees / 90.0 * LEVELS as f32) as usize).min(LEVELS - 1);
    let mut matrix = Array2::<f32>::zeros((LEVELS, LEVELS));
    for (a, b) in neighbours(degrees, 1).filter_map(|(a, b)| a.zip(b)) {
        matrix[(level(a), level(b))] += 1.0;
    }
    let matrix = (&matrix + &matrix.t()) / (2.0 * matrix.sum()).max(1.0);
    matrix.indexed_iter().fold([0.0; 3], |[contrast, energy, homogeneity], ((a, b), &share)| {
        let apart = a.abs_diff(b) as f32;
        [
            contrast + share * apart * apart,
            energy + share * share,
            homogeneity + share / (1.0 + apart),
        ]
    })
}

/// How alike the flow is `lag` blocks apart. A finger's is alike nearby, and not far away.
fn agreement(flow: &FlowField, lag: usize) -> f32 {
    let (mut along, mut lengths) = (0.0, f32::MIN_POSITIVE);
    for (a, b) in neighbours(&flow.cells, lag) {
        let (a, b) = (Point::new(a[0], a[1]), Point::new(b[0], b[1]));
        (along, lengths) = (along + a.dot(b), lengths + a.length() * b.length());
    }
    along / lengths
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fingerprintness {
    scaler: Scaler,
    svm: Svm,
}

impl Stored for Fingerprintness {
    const KIND: &'static str = "fingerprint-ness model";
    const VERSION: u32 = 1;
}

impl Fingerprintness {
    /// How many fingers the shipped model learnt from.
    pub const FINGERS: usize = 150;

    pub fn shipped() -> Result<&'static Self, Error> {
        shipped!(Fingerprintness, "fingerprintness.model")
    }

    /// Label 1 is a fingerprint, and 0 anything else.
    pub fn train(examples: &[Example], progress: &Progress) -> Result<Self, Error> {
        let scaler = Scaler::standard(examples);
        let params = SvmParams { cost: 10.0, gamma: 0.03, pairing: Pairing::OneAgainstOne };
        Ok(Self { svm: Svm::train(&scaler.apply_all(examples), &params, progress)?, scaler })
    }

    /// Four prints of each of `fingers` generated fingers, and four decoys beside each.
    pub fn generated(
        fingers: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<Vec<Example>, Error> {
        progress.start(fingers);
        let draw = |number: u64| {
            progress.check()?;
            progress.advance(1);
            let finger = Finger::of_class(seed, number, PatternClass::ALL[number as usize / 2 % 5]);
            let greys = [finger.rolled(0), finger.plain(0)]
                .map(|impression| WholePrint::grey(&impression.print, &Markup::default()));
            let mut images: Vec<_> =
                greys.into_iter().flatten().map(|grey| (grey.cells, 1)).collect();
            for (index, turn) in
                [(0, 2 * number), (usize::from(number.is_multiple_of(2)), 2 * number + 1)]
            {
                let worse = images.get(index).map(|(grey, _)| degraded(grey, seed, turn));
                images.extend(worse.map(|image| (image, 1)));
            }
            images.extend((0..4).map(|index| (decoy(seed, 4 * number + index) - 0.5, 0)));
            let example = |(cells, label)| {
                let likeness = Likeness::of(&Field { origin: Point::default(), step: 1.0, cells })?;
                Some(Example { features: likeness.features, label })
            };
            Ok(images.into_iter().filter_map(example).collect())
        };
        let drawn: Vec<Vec<Example>> =
            (0..fingers as u64).into_par_iter().map(draw).collect::<Result<_, Error>>()?;
        Ok(drawn.concat())
    }

    /// From 0 to 1, with the decision at 0.5.
    pub fn score(&self, likeness: &Likeness) -> f32 {
        self.svm.scores(&self.scaler.apply(&likeness.features)).get(1).copied().unwrap_or(0.0)
    }
}

/// A print as a coarse sensor gives it, or faint under noise and clutter.
fn degraded(grey: &Array2<f32>, seed: u64, number: u64) -> Array2<f32> {
    let level = |steps: u64| (number % steps) as f32 / (steps - 1) as f32;
    // Of the decoys, those numbered 0 to 5 in each eight are clutter and noise.
    let dirt = decoy(!seed, 8 * number + [4, 5, 0, 4, 1][number as usize % 5]);
    let strength = grey.std(0.0) / dirt.std(0.0).max(1e-3) * (0.2 + 1.0 * level(7));
    let (rows, columns) = dirt.dim();
    // Paper and scanners draw their grain out into level streaks.
    let stretch = 1 + number as usize / 2 % 3;
    let dirt = |(row, column): (usize, usize)| dirt[(row % rows, column / stretch % columns)];
    let dirty = blur(grey, 1.2 * level(11)) + Array2::from_shape_fn(grey.dim(), dirt) * strength;
    if !number.is_multiple_of(3) {
        return dirty;
    }
    let middle = dirty.slice(ndarray::s![60..grey.nrows() - 60, 50..grey.ncols() - 50]).to_owned();
    resample(&resample(&middle, 0.4), 2.2 + 1.4 * level(13))
}
