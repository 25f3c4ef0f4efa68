//! What `screen` reports of an image, and enrolment flags.

use super::{Error, Fingerprintness, Likeness};
use crate::analysis::Survey;
use crate::print::{Markup, Print};

/// Each measure runs from 0 to 1, with the decision at 0.5.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Screening {
    pub fingerprint: f32,
}

impl Screening {
    /// The names of [`Self::values`].
    pub const COLUMNS: &[&str] = &["fingerprint"];

    pub fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        Self::by(Fingerprintness::shipped()?, print, markup)
    }

    /// With a lab's own model of fingerprint-ness.
    pub fn by(model: &Fingerprintness, print: &Print, markup: &Markup) -> Result<Self, Error> {
        let grey = Survey::grey(print, markup)?;
        Ok(Self { fingerprint: Likeness::of(&grey).map_or(0.0, |likeness| model.score(&likeness)) })
    }

    pub fn values(&self) -> Vec<f32> {
        vec![self.fingerprint]
    }

    /// What a person should look at.
    pub fn flags(&self) -> Vec<String> {
        let flags = [(self.fingerprint < 0.5).then(|| {
            format!(
                "may not be a fingerprint (fingerprint-ness {:.2}): look at it",
                self.fingerprint
            )
        })];
        flags.into_iter().flatten().collect()
    }
}
