//! What `screen` reports of an image, and enrolment flags.

use super::alteration::{AlterationDetector, AlterationMaps, Finding};
use super::{Error, Fingerprintness, Likeness};
use crate::analysis::{self, Survey, exemplar_ridges};
use crate::print::{Field, Markup, Print};
use crate::ridges::Ridges;

/// Each measure runs from 0 to 1, with the decision at 0.5.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Screening {
    pub fingerprint: f32,
    /// Whether the skin looks changed, by whatever cause. It is 0 where there are no ridges to judge.
    pub altered: f32,
}

impl Screening {
    /// The names of [`Self::values`].
    pub const COLUMNS: &[&str] = &["fingerprint", "altered"];

    pub fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        Self::by(Fingerprintness::shipped()?, AlterationDetector::shipped()?, print, markup)
    }

    /// For a caller that already has the print's [`exemplar_ridges`].
    pub fn with_ridges(print: &Print, markup: &Markup, ridges: &Ridges) -> Result<Self, Error> {
        let (model, detector) = (Fingerprintness::shipped()?, AlterationDetector::shipped()?);
        Self::judge(model, detector, &Survey::grey(print, markup)?, Ok(ridges))
    }

    /// With a lab's own models.
    pub fn by(
        model: &Fingerprintness,
        detector: &AlterationDetector,
        print: &Print,
        markup: &Markup,
    ) -> Result<Self, Error> {
        let grey = Survey::grey(print, markup)?;
        Self::judge(
            model,
            detector,
            &grey,
            exemplar_ridges(print, markup).as_ref().map_err(Clone::clone),
        )
    }

    fn judge(
        model: &Fingerprintness,
        detector: &AlterationDetector,
        grey: &Field<f32>,
        ridges: Result<&Ridges, analysis::Error>,
    ) -> Result<Self, Error> {
        let fingerprint = Likeness::of(grey).map_or(0.0, |likeness| model.score(&likeness));
        let altered = match ridges.and_then(|ridges| AlterationMaps::new(grey, ridges)) {
            Err(analysis::Error::TooLittle) => 0.0,
            maps => detector.examine(&maps?).score,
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
            (self.altered >= 0.5)
                .then(|| format!("{} (altered {:.2})", Finding::FLAG, self.altered)),
        ];
        flags.into_iter().flatten().collect()
    }
}
