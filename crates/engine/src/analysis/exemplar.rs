//! The short path for rolled and plain prints, which are clear enough to need no hypotheses.

use super::analyser::frame;
use super::learned::{ridge_maps, trusted_ridges};
use super::{Error, examiner_markup, region};
use crate::flow::{BLOCK, follow_strokes};
use crate::geometry::Polygon;
use crate::learn::Network;
use crate::print::{Field, Markup, Print};
use crate::progress::Progress;
use crate::ridges::{Ridges, gabor};

/// A rolled or plain print, read with the small network's own flow.
#[derive(Debug, Clone, PartialEq)]
pub struct Exemplar {
    /// From -0.5 to 0.5, with dark ridges.
    pub grey: Field<f32>,
    pub ridges: Ridges,
}

impl Exemplar {
    pub fn read(print: &Print, markup: &Markup) -> Result<Self, Error> {
        let (_, markup, crop) = frame(print, markup, false)?;
        let grey = crop.read(print);
        let mut maps = ridge_maps(Network::Exemplar, &grey, &Progress::default())?;
        let found = markup.roi.is_empty().then_some(&maps.region);
        let region = region::select(crop.bounds, found, &markup)?;
        follow_strokes(&mut maps.flow, &markup.strokes);
        let mut ridges =
            trusted_ridges(gabor(&maps.ridges, &maps.flow, &maps.period, &region), &maps, &region);
        examiner_markup::apply_minutiae(&mut ridges.minutiae, &markup);
        Ok(Self { grey, ridges })
    }

    /// The skin inside `outline`, as a print of its own.
    pub fn within(&self, outline: &Polygon) -> Option<Self> {
        let bounds = outline.bounds()?.padded(0.0, BLOCK);
        let ridges = self.ridges.within(bounds, |at| outline.contains(at));
        (!ridges.waves.cells.is_empty()).then(|| Self { grey: self.grey.cropped(bounds), ridges })
    }
}
