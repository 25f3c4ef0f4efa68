//! Screening the fingers of a card or slap one by one. As a whole, it has no finger's flow.

use rayon::prelude::*;

use super::Split;
use crate::analysis::Exemplar;
use crate::pattern::alteration::Detector;
use crate::pattern::{Error, Fingerprintness, Screening};
use crate::print::{Markup, Position, Print, Segment};

/// What `judge` says of each finger among `segments`, from its rolled impression if it has one. `zoom`
/// is the number of analysis pixels to one of the image's.
pub fn judge_fingers<T: Send>(
    exemplar: &Exemplar,
    zoom: f32,
    segments: &[Segment],
    judge: impl Fn(&Exemplar) -> Option<T> + Sync,
) -> Vec<(Segment, T)> {
    let is_rolled = |finger| segments.iter().any(|own| own.rolled && own.position == finger);
    let judged =
        |own: &Segment| Some((own.clone(), judge(&exemplar.within(&own.scaled(zoom).outline)?)?));
    let wanted = |own: &&Segment| own.position.is_finger() && own.rolled == is_rolled(own.position);
    segments.par_iter().filter(wanted).filter_map(judged).collect()
}

/// As [`Screening::by`]. An image of several fingers has the highest of their measures, which follow.
pub fn screen(
    model: &Fingerprintness,
    detector: Detector,
    (print, markup): (&Print, &Markup),
    (stated, given): (Option<Position>, &[Segment]),
) -> Result<(Screening, Vec<(Segment, Screening)>), Error> {
    let Ok(exemplar) = Exemplar::read(print, markup) else {
        return Ok((Screening::by(model, detector, print, markup)?, Vec::new()));
    };
    let zoom = print.scale_with(markup).map_or(1.0, |scale| scale.zoom());
    let split = Split::unless_given(given, &exemplar, zoom, stated);
    let judge = |skin: &Exemplar| Screening::judge(model, detector, &skin.grey, Ok(skin));
    let fingers = judge_fingers(&exemplar, zoom, &split.segments, |skin| judge(skin).ok());
    let highest = fingers.iter().map(|finger| finger.1).reduce(|a, b| Screening {
        fingerprint: a.fingerprint.max(b.fingerprint),
        altered: a.altered.max(b.altered),
    });
    Ok((highest.map_or_else(|| judge(&exemplar), Ok)?, fingers))
}
