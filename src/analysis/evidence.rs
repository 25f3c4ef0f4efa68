//! What the pixels say before any markup is applied. Each part is computed once, when first needed.

use std::sync::OnceLock;

use super::window::Window;
use crate::print::{Field, Print};
use crate::signal::normalised_band;

pub(super) struct Evidence {
    pub window: Window,
    /// From -0.5 to 0.5, with dark ridges.
    pub grey: Field<f32>,
    band: OnceLock<Field<f32>>,
}

impl Evidence {
    pub fn read(print: &Print, window: Window) -> Self {
        Self { window, grey: window.read(print), band: OnceLock::new() }
    }

    /// The image in the band of ridge frequencies, at even contrast.
    pub fn band(&self) -> &Field<f32> {
        self.band.get_or_init(|| self.grey.with(normalised_band(&self.grey.cells)))
    }
}
