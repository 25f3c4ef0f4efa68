//! What `screen` reports of an image, and enrolment flags.

use super::alteration::{AlterationDetector, Detector, Finding};
use super::{Error, Fingerprintness, Likeness};
use crate::analysis::{self, Exemplar, WholePrint};
use crate::print::{Field, Markup, Print};

/// Each measure runs from 0 to 1, with the decision at 0.5.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Screening {
    pub fingerprint: f32,
    /// Whether the skin looks changed, by whatever cause. It is 0 for what is no fingerprint
    /// and has no ridges.
    pub altered: f32,
}

impl Screening {
    /// The names of [`Self::values`].
    pub const COLUMNS: &[&str] = &["fingerprint", "altered"];

    /// Greys that all lie within this, one level in 255, are a blank image.
    const BLANK: f32 = 0.004;
    /// Where the ridges have this clarity, there is skin.
    const SKIN: f32 = 0.3;

    pub fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        let detector = Detector::Ridgeline(AlterationDetector::shipped()?);
        Self::by(Fingerprintness::shipped()?, detector, print, markup)
    }

    /// For a caller that has read the print already.
    pub fn of_exemplar(exemplar: &Exemplar) -> Result<Self, Error> {
        let (model, detector) = (Fingerprintness::shipped()?, AlterationDetector::shipped()?);
        Self::judge(model, Detector::Ridgeline(detector), &exemplar.grey, Ok(exemplar))
    }

    /// With a lab's own models.
    pub fn by(
        model: &Fingerprintness,
        detector: Detector,
        print: &Print,
        markup: &Markup,
    ) -> Result<Self, Error> {
        match Exemplar::read(print, markup) {
            Ok(exemplar) => Self::judge(model, detector, &exemplar.grey, Ok(&exemplar)),
            // A region that was drawn too small says nothing about the image.
            Err(cause) if !markup.roi.is_empty() => Err(cause.into()),
            Err(cause) => {
                Self::judge(model, detector, &WholePrint::grey(print, markup)?, Err(cause))
            }
        }
    }

    pub(crate) fn judge(
        model: &Fingerprintness,
        detector: Detector,
        grey: &Field<f32>,
        exemplar: Result<&Exemplar, analysis::Error>,
    ) -> Result<Self, Error> {
        if grey
            .cells
            .first()
            .is_none_or(|first| grey.cells.iter().all(|grey| (grey - first).abs() < Self::BLANK))
        {
            return Err(analysis::Error::TooLittle.into());
        }
        let score = |likeness: Option<Likeness>| likeness.map_or(0.0, |found| model.score(&found));
        let mut fingerprint = score(Likeness::of(grey));
        // A card's box and captions are no finger's flow, so the skin gets a hearing of its own.
        if let (..0.5, Ok(Exemplar { ridges, .. })) = (fingerprint, &exemplar) {
            let is_skin = |at| ridges.clarity.sample(at) > Self::SKIN;
            fingerprint = fingerprint.max(score(Likeness::within(grey, is_skin)));
        }
        let altered = match exemplar.and_then(|exemplar| detector.examine(exemplar)) {
            Err(analysis::Error::TooLittle) if fingerprint < 0.5 => 0.0,
            finding => finding?.score,
        };
        Ok(Self { fingerprint, altered })
    }

    pub fn values(&self) -> Vec<f32> {
        vec![self.fingerprint, self.altered]
    }

    /// What a person should look at.
    pub fn flags(&self) -> Vec<String> {
        let flags = [
            (self.fingerprint < 0.5).then(|| {
                format!(
                    "may not be a fingerprint (fingerprint-ness {:.2}): look at it",
                    self.fingerprint
                )
            }),
            Finding::flag(self.altered),
        ];
        flags.into_iter().flatten().collect()
    }
}
