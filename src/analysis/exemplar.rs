//! The short path for rolled and plain prints, which are clear enough to need no hypotheses.

use super::analyser::frame;
use super::learned::{ridge_maps, trusted_ridges};
use super::{Error, region, word};
use crate::flow::follow_strokes;
use crate::learn::Network;
use crate::print::{Markup, Print};
use crate::progress::Progress;
use crate::ridges::{Ridges, gabor};

/// The ridges and minutiae of an exemplar, from the small network's own flow.
pub fn exemplar_ridges(print: &Print, markup: &Markup) -> Result<Ridges, Error> {
    let (_, markup, window) = frame(print, markup, false)?;
    let mut maps = ridge_maps(Network::Exemplar, &window.read(print), &Progress::default())?;
    let region =
        region::select(window.bounds, markup.roi.is_empty().then_some(&maps.region), &markup)?;
    follow_strokes(&mut maps.flow, &markup.strokes);
    let mut ridges =
        trusted_ridges(gabor(&maps.ridges, &maps.flow, &maps.period, &region), &maps, &region);
    word::apply_minutiae(&mut ridges.minutiae, &markup);
    Ok(ridges)
}
