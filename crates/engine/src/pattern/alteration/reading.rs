//! The ways in which an altered print is searched.

use super::{CutError, Finding, ZCut};
use crate::print::{Markup, Print};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// As it was taken.
    Whole,
    /// Without the altered skin, whose minutiae are spurious.
    Masked,
    /// With the flaps of a Z-cut put back.
    Restored,
}

impl Reading {
    pub const ALL: [Self; 3] = [Self::Whole, Self::Masked, Self::Restored];

    pub fn name(self) -> &'static str {
        ["whole", "masked", "restored"][self as usize]
    }

    /// The readings that differ from each other. The mask is the examiner's Z if there is one, and
    /// otherwise the detector's hot blocks.
    pub fn all_of(
        (print, markup): (&Print, &Markup),
        finding: Option<&Finding>,
        cut: Option<&ZCut>,
    ) -> Result<Vec<(Self, Print, Markup)>, CutError> {
        let zoom = print.scale_with(markup).map_or(1.0, |scale| scale.zoom());
        let flattening = print.flattening(markup);
        let hot = finding
            .into_iter()
            .flat_map(Finding::hot_strips)
            .map(|strip| strip.map(|at| flattening.original(at * zoom.recip())));
        let altered: Vec<_> = cut.map_or_else(|| hot.collect(), |cut| vec![cut.outline()]);
        let mut readings = vec![(Self::Whole, print.clone(), markup.clone())];
        if !altered.is_empty() {
            let holes = [&markup.holes[..], &altered].concat();
            readings.push((Self::Masked, print.clone(), Markup { holes, ..markup.clone() }));
        }
        if let Some(cut) = cut {
            let (print, markup) = cut.restore(print, markup)?;
            readings.push((Self::Restored, print, markup));
        }
        Ok(readings)
    }
}
