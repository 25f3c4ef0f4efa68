//! A latent at one scale, as it is or in a mirror, prepared for each stage.

use std::sync::OnceLock;

use super::surroundings::Surveyor;
use super::template::Features;
use crate::learn::MinutiaCode;
use crate::matching::MatchParams;
use crate::matching::scan::anchors::{Anchor, AnchorGroup};
use crate::matching::tracking::coarse_trace::CoarseTracer;
use crate::matching::tracking::overlay::Stencil;
use crate::matching::tracking::tracker::{Course, Seed};
use crate::matching::tracking::warp::BasisValues;
use crate::print::Minutia;
use crate::signal::simd::LANES;

/// The most minutiae of one hypothesis that are paired.
const MOST_MINUTIAE: usize = 400;
/// A minutia of any but the best hypothesis counts as this much less confident.
const RIVAL_MERIT: f32 = 0.6;

#[derive(Debug, Clone)]
pub(crate) struct Side {
    pub mirrored: bool,
    /// The latent's size over the size that it has here.
    pub scale: f32,
    /// How unlikely that is, as the logarithm of a scale.
    pub departure: f32,
    /// The minutiae of all hypotheses together, each once.
    pub anchors: Vec<Anchor>,
    /// The same in sixteens.
    pub groups: Vec<AnchorGroup>,
    coarse_tracer: OnceLock<CoarseTracer>,
    /// One for each anchor, on the course of its view.
    pub anchor_seeds: Vec<Seed>,
    stencil: OnceLock<Stencil>,
    /// In radians.
    max_rotation: f32,
    /// How many of the anchors are confident.
    pub confident: usize,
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

impl Side {
    /// Each hypothesis comes with its number in the analysis. `max_rotation` is in radians.
    pub fn new(
        hypotheses: &[(usize, Features)],
        (mirrored, scale, departure): (bool, f32, f32),
        max_rotation: f32,
        params: &MatchParams,
    ) -> Self {
        let view = |(hypothesis, features): &(usize, Features)| {
            let mut features = features.scaled(scale.recip());
            features.minutiae.truncate(MOST_MINUTIAE);
            View::new(*hypothesis, if mirrored { features.mirrored() } else { features }, params)
        };
        let views: Vec<View> = hypotheses.iter().map(view).collect();
        let anchors = anchors(&views, params);
        let seed = |anchor: &Anchor| views[anchor.view].course.seed(anchor.minutia.at);
        Self {
            mirrored,
            scale,
            departure,
            groups: anchors.chunks(LANES).map(AnchorGroup::new).collect(),
            coarse_tracer: OnceLock::new(),
            anchor_seeds: anchors.iter().map(seed).collect(),
            stencil: OnceLock::new(),
            max_rotation,
            confident: anchors
                .iter()
                .filter(|a| a.minutia.confidence >= Minutia::CONFIDENT)
                .count(),
            anchors,
            views,
        }
    }

    /// An early stage's score, less the cost of this scale being one more try.
    pub fn discounted(&self, score: f32) -> f32 {
        score * (1.0 - self.departure)
    }

    /// For the first group of anchors.
    pub fn coarse_tracer(&self, params: &MatchParams) -> &CoarseTracer {
        let starts =
            self.anchors.iter().map(|a| (a.minutia.at, &self.views[a.view].features.ridges));
        self.coarse_tracer.get_or_init(|| CoarseTracer::new(starts, &params.coarse_trace))
    }

    /// The best hypothesis's flow, which proposes poses without minutiae.
    pub fn stencil(&self, params: &MatchParams) -> Option<&Stencil> {
        let best = self.views.first()?;
        Some(self.stencil.get_or_init(|| {
            let field = best.features.texture();
            let texture = |at| field.get(at).copied().unwrap_or_default();
            Stencil::new(field.bounds(), texture, self.max_rotation, &params.overlay)
        }))
    }
}

impl View {
    fn new(hypothesis: usize, features: Features, params: &MatchParams) -> Self {
        let course = Course::new(&features.ridges, &params.tracking);
        let minutia_terms = features.minutiae.iter().map(|m| course.basis.terms(m.at)).collect();
        let centre = course.seed(course.clearest_point());
        Self { hypothesis, features, course, centre, minutia_terms }
    }
}

fn view_merit(view: usize) -> f32 {
    if view == 0 { 1.0 } else { RIVAL_MERIT }
}

/// The most useful first.
fn anchors(views: &[View], params: &MatchParams) -> Vec<Anchor> {
    let surveyors: Vec<_> = views.iter().map(|view| Surveyor::new(&view.features)).collect();
    let chosen = distinct_minutiae(views, params.anchors.count);
    let codes = MinutiaCode::of_each(chosen.iter().map(|(view, own)| surveyors[*view].around(own)));
    let anchor = |((view, minutia), code)| Anchor { minutia, view, code };
    let mut anchors: Vec<Anchor> = chosen.into_iter().zip(codes).map(anchor).collect();
    let merit = |own: &Anchor| own.weight() * view_merit(own.view);
    anchors.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    anchors
}

/// The most confident minutiae of all hypotheses, each once, with the hypothesis that gave it.
fn distinct_minutiae(views: &[View], count: usize) -> Vec<(usize, Minutia)> {
    let found = views.iter().map(|view| &view.features.minutiae).enumerate();
    let mut all: Vec<(usize, Minutia)> = found
        .flat_map(|(view, minutiae)| minutiae.iter().map(move |minutia| (view, *minutia)))
        .collect();
    let merit = |(view, minutia): &(usize, Minutia)| minutia.confidence * view_merit(*view);
    all.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut kept = Vec::new();
    for (view, minutia) in all {
        let repeats = |(_, other): &(usize, Minutia)| {
            other.at.distance(minutia.at) < 8.0
                && other.direction.minus(minutia.direction).abs() < 0.5
        };
        if kept.len() < count && !kept.iter().any(repeats) {
            kept.push((view, minutia));
        }
    }
    kept
}
