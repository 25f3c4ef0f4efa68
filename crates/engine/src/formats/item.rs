//! One print or mark from a file, with what the file says about it.

use std::sync::Arc;

use super::examination::Examination;
use super::raster::Raster;
use crate::geometry::Point;
use crate::print::{ANALYSIS_PPI, Markup, Position, Print, Scale, ScaleSource};

/// One print or mark in a file.
#[derive(Debug, Clone, Default)]
pub struct Item {
    /// The file's name without its extension, and `-01`, `-02`... if the file holds several.
    pub name: String,
    /// `None` for markup that came without an image. Its coordinates are then 500 ppi pixels.
    pub print: Option<Print>,
    pub markup: Markup,
    pub finger: Option<Position>,
    pub subject: Option<String>,
    /// Whether the file calls it a latent.
    pub latent: bool,
    pub efs: Examination,
    /// Its number within a transaction: the image designation character.
    pub idc: Option<u8>,
    /// The size of the absent image, where a template states it.
    pub extent: Option<Point>,
    /// What the user should know about the file, though it loaded.
    pub warnings: Vec<String>,
}

impl Item {
    pub fn new(print: Print, markup: Markup) -> Self {
        Self { name: print.name.clone(), print: Some(print), markup, ..Self::default() }
    }

    pub(super) fn of_image(raster: Raster, given_ppi: Option<f32>) -> Self {
        let stated = raster.ppi.and_then(|ppi| Scale::new(ppi, ScaleSource::File));
        let scale = stated.or_else(|| Scale::new(given_ppi?, ScaleSource::Given));
        let print = Print { name: String::new(), pixels: Arc::new(raster.pixels), scale };
        Self { warnings: raster.warnings, ..Self::new(print, Markup::default()) }
    }

    /// States the scale of markup that has no image.
    pub(super) fn without_image(mut self) -> Self {
        self.markup.ppi = Some(ANALYSIS_PPI);
        self
    }

    pub(super) fn call_scale_an_estimate(&mut self) {
        self.markup.ppi = self.ppi();
        self.markup.ppi_estimated = self.markup.ppi.is_some();
    }

    /// The scale in force for its pixels and markup.
    pub fn ppi(&self) -> Option<f32> {
        match &self.print {
            Some(print) => Some(print.scale_with(&self.markup)?.ppi),
            None => self.markup.ppi.filter(|ppi| Scale::BELIEVABLE_PPI.contains(ppi)),
        }
    }

    /// The image's width and height, if known.
    pub fn size(&self) -> Option<Point> {
        let size =
            |print: &Print| Point::new(print.pixels.width() as f32, print.pixels.height() as f32);
        self.print.as_ref().map(size).or(self.extent)
    }

    /// Whether anything has been marked on it or decided about it.
    pub fn has_markup(&self) -> bool {
        let Markup { roi, holes, cores, deltas, minutiae, .. } = &self.markup;
        let unexamined =
            Examination { positions: self.efs.positions.clone(), ..Default::default() };
        roi.0.len() + holes.len() + cores.len() + deltas.len() + minutiae.len() > 0
            || self.efs != unexamined
    }

    /// The positions to write: the finger, else the possible ones, else 0 for unknown.
    pub(super) fn positions(&self) -> Vec<u8> {
        match self.finger {
            None if !self.efs.positions.is_empty() => self.efs.positions.clone(),
            finger => vec![finger.map_or(0, Position::code)],
        }
    }
}

/// The position, if exactly one is named.
pub(super) fn sole_position(positions: &[u8]) -> Option<Position> {
    match *positions {
        [only] => Position::from_code(only),
        _ => None,
    }
}

/// The items of the file called `name`, each with its own name.
pub(super) fn named(name: &str, mut items: Vec<Item>) -> Vec<Item> {
    let several = items.len() > 1;
    for (number, item) in (1..).zip(&mut items) {
        item.name = if several { format!("{name}-{number:02}") } else { name.to_owned() };
        if let Some(print) = &mut item.print {
            print.name.clone_from(&item.name);
        }
    }
    items
}
