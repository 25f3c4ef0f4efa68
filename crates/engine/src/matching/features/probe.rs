//! A latent made ready to be compared with many exemplars.

use std::f32::consts::PI;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::descriptor::Descriptor;
use super::ridge_map::Texture;
use super::template::Features;
use crate::analysis::{Analysis, Error};
use crate::matching::scan::anchors::{Anchor, AnchorGroup};
use crate::matching::tracking::coarse_trace::CoarseTracer;
use crate::matching::tracking::overlay::Stencil;
use crate::matching::tracking::tracker::{Course, Seed};
use crate::matching::tracking::warp::BasisValues;
use crate::matching::{DecodeError, MatchParams, Template};
use crate::print::{Field, Minutia};
use crate::signal::simd::LANES;

/// The most minutiae of one hypothesis that are paired.
const MOST_MINUTIAE: usize = 400;
/// A minutia of any but its mark's best hypothesis counts as this much less confident.
const RIVAL_MERIT: f32 = 0.6;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchOptions {
    /// Search the mirror image as well.
    pub mirrored: bool,
    /// How far the latent may be turned from the exemplar, in degrees. Any amount if `None`.
    pub max_rotation: Option<f32>,
    /// Search with this hypothesis alone, counting from 0.
    pub hypothesis: Option<usize>,
}

/// All that defines a probe. The rest is derived from it.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Source {
    /// Each with its number in the analysis.
    hypotheses: Vec<(usize, Features)>,
    options: SearchOptions,
    #[serde(skip)]
    params: MatchParams,
}

#[derive(Debug, Clone)]
pub struct Probe {
    source: Source,
    /// The latent as it is and, if asked for, in a mirror.
    pub(crate) sides: Vec<Side>,
}

#[derive(Debug, Clone)]
pub(crate) struct Side {
    pub mirrored: bool,
    /// The minutiae of all hypotheses together, each once.
    pub anchors: Vec<Anchor>,
    /// The same in sixteens. The first two stages use the first group alone.
    pub groups: Vec<AnchorGroup>,
    pub coarse_trace: CoarseTracer,
    /// One for each anchor, on the course of its view.
    pub anchor_seeds: Vec<Seed>,
    /// The best hypothesis's flow, if there are too few minutiae to propose poses.
    pub stencil: Option<Stencil>,
    pub views: Vec<View>,
}

/// One hypothesis, prepared for each stage.
#[derive(Debug, Clone)]
pub(crate) struct View {
    pub hypothesis: usize,
    pub features: Features,
    pub course: Course,
    pub centre: Seed,
    /// The warp's basis at each minutia.
    pub minutia_terms: Vec<BasisValues>,
}

impl Probe {
    pub fn new(analysis: &Analysis, options: &SearchOptions) -> Result<Self, Error> {
        Self::with_params(analysis, options, &MatchParams::default())
    }

    /// A probe that scores by other constants than the shipped ones, for experiments.
    pub fn with_params(
        analysis: &Analysis,
        options: &SearchOptions,
        params: &MatchParams,
    ) -> Result<Self, Error> {
        let count = analysis.hypotheses.len();
        if let Some(index) = options.hypothesis.filter(|&index| index >= count) {
            return Err(Error::NoSuchHypothesis { number: index.saturating_add(1), count });
        }
        let chosen = analysis
            .hypotheses
            .iter()
            .enumerate()
            .filter(|(index, _)| options.hypothesis.is_none_or(|only| only == *index));
        let hypotheses =
            chosen.map(|(index, hypothesis)| (index, Features::of(&hypothesis.ridges))).collect();
        let probe =
            Self::prepare(Source { hypotheses, options: options.clone(), params: params.clone() });
        let searchable = |side: &Side| {
            side.anchors.len() >= 3 || side.views.iter().any(|view| view.course.len() >= 8)
        };
        if probe.sides.iter().any(searchable) { Ok(probe) } else { Err(Error::TooLittle) }
    }

    /// A probe of minutiae that came without an image, in analysis pixels.
    pub fn from_minutiae(minutiae: Vec<Minutia>, options: &SearchOptions) -> Result<Self, Error> {
        Ok(Self::single(Features::bare(minutiae)?, options))
    }

    /// An exemplar in the latent's role.
    pub fn from_template(template: &Template, options: &SearchOptions) -> Self {
        Self::single(template.features(), options)
    }

    fn single(features: Features, options: &SearchOptions) -> Self {
        Self::prepare(Source {
            hypotheses: vec![(0, features)],
            options: options.clone(),
            params: MatchParams::default(),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing to memory cannot fail.
        postcard::to_stdvec(&self.source).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(Self::prepare(postcard::from_bytes(bytes)?))
    }

    pub(crate) fn params(&self) -> &MatchParams {
        &self.source.params
    }

    /// In radians.
    pub(crate) fn max_rotation(&self) -> f32 {
        self.source.options.max_rotation.map_or(PI, |degrees| degrees.abs().to_radians().min(PI))
    }

    fn prepare(source: Source) -> Self {
        let mut probe = Self { source, sides: Vec::new() };
        let mirrors = [false, true]
            .into_iter()
            .filter(|&mirrored| !mirrored || probe.source.options.mirrored);
        probe.sides = mirrors.map(|mirrored| probe.side(mirrored)).collect();
        probe
    }

    fn side(&self, mirrored: bool) -> Side {
        let params = self.params();
        let (views, textures): (Vec<View>, Vec<Field<Texture>>) =
            (self.source.hypotheses.par_iter())
                .map(|(hypothesis, features)| {
                    let mut features =
                        if mirrored { features.mirrored() } else { features.clone() };
                    features.minutiae.truncate(MOST_MINUTIAE);
                    let (course, texture) =
                        (Course::new(&features.ridges, &params.tracking), features.texture());
                    let view = View {
                        hypothesis: *hypothesis,
                        centre: course.seed(course.clearest_point()),
                        minutia_terms: features
                            .minutiae
                            .iter()
                            .map(|minutia| course.basis.terms(minutia.at))
                            .collect(),
                        course,
                        features,
                    };
                    (view, texture)
                })
                .unzip();
        let texture = |view: usize, at| {
            textures.get(view).and_then(|field| field.get(at)).copied().unwrap_or_default()
        };
        let describe = |&Anchor { minutia, view }: &Anchor| {
            Descriptor::new(&minutia, &views[view].features.minutiae, |at| texture(view, at))
        };
        let anchors = distinct_minutiae(&views, params.anchors.count);
        let confident =
            anchors.iter().filter(|anchor| anchor.minutia.confidence >= Minutia::CONFIDENT).count();
        let bounds = textures.first().map(Field::bounds).unwrap_or_default();
        Side {
            mirrored,
            groups: anchors
                .chunks(LANES)
                .map(|anchors| AnchorGroup::new(anchors, describe, &params.anchors))
                .collect(),
            coarse_trace: CoarseTracer::new(
                anchors.iter().map(|a| (a.minutia.at, &views[a.view].features.ridges)),
                &params.coarse_trace,
            ),
            anchor_seeds: anchors
                .iter()
                .map(|anchor| views[anchor.view].course.seed(anchor.minutia.at))
                .collect(),
            stencil: (confident < params.overlay.below_minutiae).then(|| {
                Stencil::new(bounds, |at| texture(0, at), self.max_rotation(), &params.overlay)
            }),
            anchors,
            views,
        }
    }
}

/// The most confident minutiae of all hypotheses, each once, with the hypothesis that gave it.
fn distinct_minutiae(views: &[View], count: usize) -> Vec<Anchor> {
    let found = views.iter().map(|view| &view.features.minutiae).enumerate();
    let mut all: Vec<(usize, Minutia)> = found
        .flat_map(|(view, minutiae)| minutiae.iter().map(move |minutia| (view, *minutia)))
        .collect();
    let area = |view: &View| view.features.ridges.0.bounds();
    let leads: Vec<bool> = (0..views.len())
        .map(|view| views[..view].iter().all(|earlier| area(earlier) != area(&views[view])))
        .collect();
    let merit = |(view, minutia): &(usize, Minutia)| {
        minutia.confidence * if leads[*view] { 1.0 } else { RIVAL_MERIT }
    };
    all.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut kept: Vec<Anchor> = Vec::new();
    for (view, minutia) in all {
        let repeats = |Anchor { minutia: other, .. }: &Anchor| {
            other.at.distance(minutia.at) < 8.0
                && other.direction.minus(minutia.direction).abs() < 0.5
        };
        if kept.len() < count && !kept.iter().any(repeats) {
            kept.push(Anchor { minutia, view });
        }
    }
    kept
}
