//! Prabhakar's (2001) filterbank matcher.

use std::f32::consts::PI;

use engine::analysis::{Error, WholePrint};
use engine::matching::Matcher;
use engine::pattern::{CodeParams, Filtered, FingerCode};
use engine::print::{Markup, Print};
use serde::{Deserialize, Serialize};

/// Scores `100 · (1 - distance)` between FingerCodes, at their best rotation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FingerCodeMatcher {
    pub code: CodeParams,
    /// Whole sectors of rotation to try each way: Prabhakar's 2 reach 45°.
    pub steps: u8,
}

impl Default for FingerCodeMatcher {
    fn default() -> Self {
        Self { code: CodeParams::MATCHING, steps: 2 }
    }
}

impl FingerCodeMatcher {
    /// The codes of the print as it lies, and turned by half a sector.
    pub fn codes(&self, whole: &WholePrint) -> Result<[FingerCode; 2], Error> {
        let centre = self.code.centre(whole).ok_or(Error::TooLittle)?;
        let turns = [0.0, PI / self.code.sectors as f32];
        Ok(turns.map(|turn| Filtered::new(whole, centre, turn, &self.code).code()))
    }
}

impl Matcher for FingerCodeMatcher {
    type Features = [FingerCode; 2];

    fn features(&self, print: &Print, markup: &Markup) -> Result<Self::Features, Error> {
        self.codes(&WholePrint::of(print, markup)?)
    }

    fn score(&self, [probe, _]: &Self::Features, exemplar: &Self::Features) -> f32 {
        let steps = isize::from(self.steps);
        let turned = |step| exemplar.iter().map(move |code| probe.distance(code, step));
        100.0 * (1.0 - (-steps..=steps).flat_map(turned).fold(1.0, f32::min))
    }
}
