//! What the pixels say before any markup is applied. Each part is computed once, when first needed.

use std::sync::OnceLock;

use super::Error;
use super::learned::Learned;
use super::window::Window;
use crate::print::{Field, Print};
use crate::progress::Progress;
use crate::signal::normalised_band;

pub(super) struct Evidence {
    pub window: Window,
    /// From -0.5 to 0.5, with dark ridges.
    pub grey: Field<f32>,
    band: OnceLock<Field<f32>>,
    pub learned: Option<Learned>,
}

impl Evidence {
    pub fn read(print: &Print, window: Window) -> Self {
        Self { window, grey: window.read(print), band: OnceLock::new(), learned: None }
    }

    /// Runs the network, unless it has run.
    pub fn learn(&mut self, progress: &Progress) -> Result<(), Error> {
        if self.learned.is_none() {
            self.learned = Some(Learned::read(&self.grey, self.band(), progress)?);
        }
        Ok(())
    }

    /// The image in the band of ridge frequencies, at even contrast.
    pub fn band(&self) -> &Field<f32> {
        self.band.get_or_init(|| self.grey.with(normalised_band(&self.grey.cells)))
    }
}
