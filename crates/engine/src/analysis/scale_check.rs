//! What the ridge spacing says about a print's scale.

use std::path::Path;

use super::Warning;
use super::image_cues::ImageCues;
use crate::formats::{self, Item};
use crate::learn::RidgeMaps;
use crate::print::{Mask, Print, Scale, USUAL_PERIOD};
use crate::ridges::Ridges;
use crate::signal::dominant_period;

/// Adults' ridge spacing varies by about a quarter either way; beyond this factor the scale is suspect.
const SUSPECT: f32 = 1.55;
/// Beyond this factor the network's period leans towards the usual one, so it clears no scale.
const LEANING: f32 = 1.3;
/// The filters pass no ridges under about 6 pixels apart, so closer ones come out just above that.
const CROWDED: f32 = 7.0;
/// The network's period counts where its clarity passes this, over at least this many square pixels.
const CLEAR: f32 = 0.3;
const LEAST_AREA: f32 = 1000.0;

/// A warning if the ridges in the middle half inch of an exemplar contradict its scale.
pub fn scale_warning(print: &Print) -> Option<Warning> {
    let scale = print.scale?;
    let side = ((scale.ppi / 2.0) as u32).max(256);
    suspicion(print.middle_period(side)? * scale.zoom(), scale)
}

/// A warning if the ridges in the region are spaced unlike any finger's. Where the network finds
/// none, the clearest lines stand in for them.
pub(super) fn contradiction(
    cues: &ImageCues,
    region: &Mask,
    enhanced: &Ridges,
    scale: Scale,
) -> Option<Warning> {
    let learned = cues.learned.as_ref().and_then(|learned| read_period(&learned.maps, region));
    let decisive = |period: &f32| {
        !(LEANING..SUSPECT).contains(&(period / USUAL_PERIOD).max(USUAL_PERIOD / period))
    };
    let lines = || dominant_period(&cues.grey.cropped(region.bounds()).cells);
    let crowded =
        || (enhanced.period()? < CROWDED).then_some(Warning::RidgesCrowded { stated: scale.ppi });
    let period = learned.filter(decisive).or_else(lines);
    period.and_then(|period| suspicion(period, scale)).or_else(crowded)
}

/// The median period of the ridges that the network sees clearly.
fn read_period(maps: &RidgeMaps, region: &Mask) -> Option<f32> {
    let clear = |at| region.contains(at) && maps.clarity.sample(at) > CLEAR;
    let mut periods: Vec<f32> =
        maps.period.iter().filter(|(at, _)| clear(*at)).map(|(_, period)| *period).collect();
    periods.sort_by(f32::total_cmp);
    let enough = periods.len() as f32 * maps.period.step.powi(2) >= LEAST_AREA;
    periods.get(periods.len() / 2).copied().filter(|_| enough)
}

/// `period` is in analysis pixels.
fn suspicion(period: f32, scale: Scale) -> Option<Warning> {
    let ratio = period / USUAL_PERIOD;
    (!(SUSPECT.recip()..SUSPECT).contains(&ratio))
        .then_some(Warning::ScaleContradicted { stated: scale.ppi, estimated: scale.ppi * ratio })
}

/// As [`formats::load`], with a warning for each exemplar whose ridges contradict its scale.
pub fn load_exemplars(path: &Path, ppi: Option<f32>) -> Result<Vec<Item>, formats::Error> {
    let mut items = formats::load(path, ppi)?;
    for Item { print, markup, warnings, .. } in &mut items {
        let scaled = print.clone().map(|print| Print { scale: print.scale_with(markup), ..print });
        warnings.extend(scaled.as_ref().and_then(scale_warning).map(|found| found.to_string()));
    }
    Ok(items)
}
