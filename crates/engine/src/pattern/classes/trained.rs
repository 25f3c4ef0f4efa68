//! Training, storing and running a classifier of any design.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Classification, Description, Design};
use crate::analysis::{self, WholePrint};
use crate::learn::{
    Classifier, Error, Example, Neighbours, Pairing, Perceptron, PerceptronParams, Scaler, Stored,
    Svm, SvmParams, ranked,
};
use crate::print::{Markup, PatternClass, Print};
use crate::progress::Progress;
use crate::shipped;
use crate::synth::Sketch;

/// Prabhakar's K.
const NEIGHBOURS: usize = 10;
/// His Gaussian kernel has a sigma of 10.
const PRABHAKAR_SVM: SvmParams =
    SvmParams { cost: 100.0, gamma: 0.005, pairing: Pairing::OneAgainstRest };
const KRISTENSEN_SVM: SvmParams =
    SvmParams { cost: 8.0, gamma: 1.0 / 512.0, pairing: Pairing::OneAgainstOne };
/// Added to the features of sketches, so that no answer rests on detail that only sketches have.
const NOISE: f32 = 0.3;
/// From this confidence on, the slower second reading of a print would not change its class.
const SURE: f32 = 0.9;
/// The index of each class's mirror image.
const MIRRORED: [usize; 5] = [0, 1, 3, 2, 4];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassModel {
    design: Design,
    scaler: Option<Scaler>,
    rule: Rule,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Rule {
    Neighbours(Neighbours),
    Network(Perceptron),
    Svm(Svm),
    /// The neighbours name two classes, and that pair's network decides.
    TwoStage(Neighbours, Vec<([usize; 2], Perceptron)>),
}

impl Stored for ClassModel {
    const KIND: &'static str = "pattern classifier";
    const VERSION: u32 = 2;
}

impl ClassModel {
    /// How many sketches the shipped model learnt from.
    pub const SKETCHES: usize = 20_000;

    pub fn shipped() -> Result<&'static Self, Error> {
        shipped!(ClassModel, "classes.model")
    }

    /// Trains the default classifier from nothing, on generated flow fields.
    pub fn from_sketches(count: usize, seed: u64, progress: &Progress) -> Result<Self, Error> {
        progress.start(count);
        let draw = |number: usize| {
            progress.check()?;
            progress.advance(1);
            let Sketch { class, flow } = Sketch::new(seed, number as u64);
            let mut views =
                Description::of_flow(&flow).map_or_else(Vec::new, |d| examples(&d, class));
            let mut random = Pcg64Mcg::seed_from_u64(seed ^ (number as u64) << 32);
            for feature in views.iter_mut().flat_map(|view| &mut view.features) {
                *feature += NOISE * random.sample::<f32, _>(StandardNormal);
            }
            Ok(views)
        };
        let drawn: Vec<Vec<Example>> =
            (0..count).into_par_iter().map(draw).collect::<Result<_, Error>>()?;
        let examples: Vec<Example> = drawn.into_iter().flatten().collect();
        let params = PerceptronParams {
            hidden: vec![96, 48],
            epochs: 2,
            batch: 128,
            rate: 0.003,
            decay: 0.3,
            seed,
        };
        let rule = Rule::Network(Perceptron::train(&examples, &params, progress)?);
        Ok(Self { design: Design::Flow, scaler: None, rule })
    }

    /// Fits a design to labelled prints. [`Design::Flow`] goes on from the shipped model.
    pub fn train(
        design: Design,
        prints: &[(&Description, PatternClass)],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let raw: Vec<Example> =
            prints.iter().flat_map(|&(description, class)| examples(description, class)).collect();
        let scaler = match design {
            Design::Flow | Design::Knn => None,
            Design::Kristensen => Some(Scaler::range(&raw)),
            _ => Some(Scaler::standard(&raw)),
        };
        let scaled = scaler.as_ref().map(|scaler| scaler.apply_all(&raw));
        let examples = scaled.as_ref().unwrap_or(&raw);
        let rule = match design {
            Design::Flow => Self::shipped()?.rule.tuned(examples, progress)?,
            Design::Knn => Rule::Neighbours(Neighbours::train(examples, NEIGHBOURS)?),
            Design::Network => Rule::Network(network(examples, progress)?),
            Design::Svm => Rule::Svm(Svm::train(examples, &PRABHAKAR_SVM, progress)?),
            Design::Kristensen => Rule::Svm(Svm::train(examples, &KRISTENSEN_SVM, progress)?),
            Design::TwoStage => Rule::TwoStage(
                Neighbours::train(&raw, NEIGHBOURS)?,
                pairwise_networks(examples, progress)?,
            ),
        };
        Ok(Self { design, scaler, rule })
    }

    pub fn design(&self) -> Design {
        self.design
    }

    /// The class of an upright print. `None` if it has no reference point, or too little around it.
    pub fn read(
        &self,
        print: &Print,
        markup: &Markup,
    ) -> Result<Option<Classification>, analysis::Error> {
        let whole = WholePrint::of(print, markup)?;
        let first = (self.design == Design::Flow).then(|| self.classify(&whole)).flatten();
        if first.is_some_and(|first| first.confidence >= SURE) {
            return Ok(first);
        }
        Ok(self.design.study(&whole, print, markup)?.map(|description| self.decide(&description)))
    }

    /// As [`Self::read`], from one reading alone.
    pub fn classify(&self, whole: &WholePrint) -> Option<Classification> {
        Some(self.decide(&self.design.describe(whole)?))
    }

    /// `description` must be by this model's design.
    pub fn decide(&self, description: &Description) -> Classification {
        let mut mean = [0.0; 5];
        for (index, raw) in description.views.iter().enumerate() {
            let scaled = self.scaler.as_ref().map(|scaler| scaler.apply(raw));
            let features = scaled.as_ref().unwrap_or(raw);
            let scores = match &self.rule {
                Rule::Neighbours(rule) => rule.scores(features),
                Rule::Network(rule) => rule.scores(features),
                Rule::Svm(rule) => rule.scores(features),
                Rule::TwoStage(first, second) => {
                    return two_stage(first.scores(raw), second, features);
                }
            };
            for (class, score) in scores.into_iter().take(5).enumerate() {
                mean[seen_in(index, class)] += score / description.views.len() as f32;
            }
        }
        Classification::of(&mean)
    }
}

impl Rule {
    fn tuned(&self, examples: &[Example], progress: &Progress) -> Result<Self, Error> {
        let Self::Network(network) = self else { return Ok(self.clone()) };
        let params = PerceptronParams { epochs: 2, batch: 64, rate: 0.0003, ..Default::default() };
        Ok(Self::Network(network.clone().tuned(examples, &params, progress)?))
    }
}

/// What `class` is in the view at `index`, and the other way round.
fn seen_in(index: usize, class: usize) -> usize {
    if index % 2 == 1 { MIRRORED[class] } else { class }
}

fn examples(description: &Description, class: PatternClass) -> Vec<Example> {
    let example = |(index, view): (usize, &Vec<f32>)| Example {
        features: view.clone(),
        label: seen_in(index, class as usize),
    };
    description.views.iter().enumerate().map(example).collect()
}

/// Prabhakar's network has one hidden layer of 20.
fn network(examples: &[Example], progress: &Progress) -> Result<Perceptron, Error> {
    let params =
        PerceptronParams { hidden: vec![20], epochs: 30, decay: 1.0, ..Default::default() };
    Perceptron::train(examples, &params, progress)
}

fn pairwise_networks(
    examples: &[Example],
    progress: &Progress,
) -> Result<Vec<([usize; 2], Perceptron)>, Error> {
    let seen = |class: &usize| examples.iter().any(|example| example.label == *class);
    let pairs = (0..5).filter(seen).flat_map(|b| (0..b).filter(seen).map(move |a| [a, b]));
    let train = |pair: [usize; 2]| {
        let side = |example: &Example| {
            let label = pair.iter().position(|&class| class == example.label)?;
            Some(Example { features: example.features.clone(), label })
        };
        Ok((pair, network(&examples.iter().filter_map(side).collect::<Vec<_>>(), progress)?))
    };
    pairs.map(train).collect()
}

/// The confidence is the first stage's largest vote, as in Prabhakar's (K, K') rule for rejects.
fn two_stage(
    votes: Vec<f32>,
    networks: &[([usize; 2], Perceptron)],
    features: &[f32],
) -> Classification {
    let mut first = Classification::of(&votes);
    let order = ranked(&first.shares);
    let pair = [order[0].min(order[1]), order[0].max(order[1])];
    if let Some((_, network)) = networks.iter().find(|(known, _)| *known == pair)
        && first.shares[order[1]] > 0.0
    {
        first.class = PatternClass::ALL[pair[network.predict(features).min(1)]];
    }
    first
}
