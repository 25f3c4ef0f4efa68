//! A latent at one scale, as it is or in a mirror, prepared for each stage.

use super::descriptor::Descriptor;
use super::ridge_map::Texture;
use super::template::Features;
use crate::matching::MatchParams;
use crate::matching::scan::anchors::{Anchor, AnchorGroup};
use crate::matching::tracking::coarse_trace::CoarseTracer;
use crate::matching::tracking::overlay::Stencil;
use crate::matching::tracking::tracker::{Course, Seed};
use crate::matching::tracking::warp::BasisValues;
use crate::print::{Field, Minutia};
use crate::signal::simd::LANES;

/// The most minutiae of one hypothesis that are paired.
const MOST_MINUTIAE: usize = 400;
/// A minutia of any but its mark's best hypothesis counts as this much less confident.
const RIVAL_MERIT: f32 = 0.6;

#[derive(Debug, Clone)]
pub(crate) struct Side {
    pub mirrored: bool,
    /// The latent's size over the size that it has here.
    pub scale: f32,
    /// The minutiae of all hypotheses together, each once.
    pub anchors: Vec<Anchor>,
    /// The same in sixteens.
    pub groups: Vec<AnchorGroup>,
    /// For the first group.
    pub coarse_tracer: CoarseTracer,
    /// One for each anchor, on the course of its view.
    pub anchor_seeds: Vec<Seed>,
    /// The best hypothesis's flow, which proposes poses without minutiae.
    pub stencil: Stencil,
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
        (mirrored, scale): (bool, f32),
        max_rotation: f32,
        params: &MatchParams,
    ) -> Self {
        let view = |(hypothesis, features): &(usize, Features)| {
            let mut features = features.scaled(scale.recip());
            features.minutiae.truncate(MOST_MINUTIAE);
            View::new(*hypothesis, if mirrored { features.mirrored() } else { features }, params)
        };
        let views: Vec<View> = hypotheses.iter().map(view).collect();
        let textures: Vec<Field<Texture>> =
            views.iter().map(|view| view.features.texture()).collect();
        let texture = |view: usize, at| {
            textures.get(view).and_then(|field| field.get(at)).copied().unwrap_or_default()
        };
        let describe = |&Anchor { minutia, view }: &Anchor| {
            Descriptor::new(&minutia, &views[view].features.minutiae, |at| texture(view, at))
        };
        let anchors = distinct_minutiae(&views, params.anchors.count);
        let starts = anchors.iter().map(|a| (a.minutia.at, &views[a.view].features.ridges));
        let group = |anchors| AnchorGroup::new(anchors, describe, &params.anchors);
        let seed = |anchor: &Anchor| views[anchor.view].course.seed(anchor.minutia.at);
        let bounds = textures.first().map(Field::bounds).unwrap_or_default();
        Self {
            mirrored,
            scale,
            groups: anchors.chunks(LANES).map(group).collect(),
            coarse_tracer: CoarseTracer::new(starts, &params.coarse_trace),
            anchor_seeds: anchors.iter().map(seed).collect(),
            stencil: Stencil::new(bounds, |at| texture(0, at), max_rotation, &params.overlay),
            confident: anchors
                .iter()
                .filter(|a| a.minutia.confidence >= Minutia::CONFIDENT)
                .count(),
            anchors,
            views,
        }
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
