use std::sync::Arc;

use image::DynamicImage;
use serde::{Deserialize, Serialize};

use super::{Markup, Scale, ScaleSource};

/// A decoded friction-ridge image. Clones share the pixels.
#[derive(Debug, Clone)]
pub struct Print {
    /// The file name without its extension.
    pub name: String,
    /// Full depth and colour, after EXIF rotation.
    pub pixels: Arc<DynamicImage>,
    /// The file's own scale, else the one the user gave for files without.
    pub scale: Option<Scale>,
}

impl Print {
    /// The scale in force: the markup's calibration if it has one, else the print's own.
    pub fn scale_with(&self, markup: &Markup) -> Option<Scale> {
        let source =
            if markup.ppi_estimated { ScaleSource::Estimate } else { ScaleSource::Calibration };
        markup.ppi.map_or(self.scale, |ppi| Scale::new(ppi, source))
    }
}

/// Which part of a colour image carries the print.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    #[default]
    Luminance,
    Red,
    Green,
    Blue,
}
