//! What the pixels say before any markup is applied. Each part is computed once, when first needed.

use std::sync::{Arc, OnceLock};

use super::crop::Crop;
use super::learned::{Learned, ridge_maps};
use super::{Error, Warning};
use crate::learn::Network;
use crate::print::{Field, Print};
use crate::progress::Progress;
use crate::signal::normalised_band;

pub(super) struct ImageCues {
    pub crop: Crop,
    /// From -0.5 to 0.5, with dark ridges.
    pub grey: Field<f32>,
    /// How the colours were read, if the software chose.
    pub choice: Option<Warning>,
    band: OnceLock<Field<f32>>,
    pub learned: Option<Arc<Learned>>,
}

impl ImageCues {
    pub fn read(print: &Print, crop: Crop) -> Result<Self, Error> {
        let (grey, choice) = crop.read_latent(print)?;
        Ok(Self { crop, grey, choice, band: OnceLock::new(), learned: None })
    }

    /// Runs the network, unless it has run.
    pub fn learn(&mut self, progress: &Progress) -> Result<(), Error> {
        if self.learned.is_none() {
            let maps = ridge_maps(Network::Latent, &self.grey, progress)?;
            self.learned = Some(Arc::new(Learned::new(maps, None, self.band())));
        }
        Ok(())
    }

    /// The image in the band of ridge frequencies, at even contrast.
    pub fn band(&self) -> &Field<f32> {
        self.band.get_or_init(|| self.grey.with(normalised_band(&self.grey.cells)))
    }
}
