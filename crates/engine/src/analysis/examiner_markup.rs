//! The examiner's markup, made ready for analysis, and applied over what the machine found.

use super::Error;
use crate::print::{Flattening, Markup, Minutia};

/// An automatic minutia this near to a placed or deleted one is the same one, in analysis pixels.
pub(super) const SAME_MINUTIA: f32 = 8.0;

/// The features of the markup, in analysis pixels.
pub(super) fn prepared(
    markup: &Markup,
    flattening: Flattening,
    zoom: f32,
) -> Result<Markup, Error> {
    let vertices = markup.roi.0.len() + markup.holes.iter().map(|hole| hole.0.len()).sum::<usize>();
    for (what, count, limit) in [
        ("cores and deltas", markup.cores.len() + markup.deltas.len(), 32),
        ("placed and deleted minutiae", markup.minutiae.len() + markup.no_minutiae.len(), 5_000),
        ("holes", markup.holes.len(), 1_000),
        ("outline vertices", vertices, 100_000),
        ("stroke points", markup.strokes.iter().map(Vec::len).sum(), 100_000),
    ] {
        if count > limit {
            return Err(Error::TooMany { what, count, limit });
        }
    }
    Ok(flattening.features(markup).map(|at| at * zoom))
}

/// Puts the examiner's minutiae first, and drops the automatic ones that they replace or deleted.
pub(super) fn apply_minutiae(found: &mut Vec<Minutia>, markup: &Markup) {
    let spoken_for = || {
        markup.minutiae.iter().map(|minutia| minutia.at).chain(markup.no_minutiae.iter().copied())
    };
    found.retain(|minutia| spoken_for().all(|at| at.distance(minutia.at) > SAME_MINUTIA));
    found.splice(0..0, markup.minutiae.iter().copied());
}
