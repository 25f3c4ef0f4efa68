//! One print or mark from a file, with what the file says about it.

use std::fmt::Display;
use std::sync::Arc;

use super::examination::Examination;
use super::raster::{MAX_PIXELS, Raster};
use super::{Error, Origin};
use crate::geometry::Point;
use crate::print::{ANALYSIS_PPI, Markup, Position, Print, Scale, Segment};

/// One print or mark in a file.
#[derive(Debug, Clone, Default)]
pub struct Item {
    /// The file's name without its extension, and `-01`, `-02`... if the file holds several.
    pub name: String,
    /// `None` for markup that came without an image. Its coordinates are then 500 ppi pixels.
    pub print: Option<Print>,
    pub markup: Markup,
    pub finger: Option<Position>,
    /// The boxes that the file draws around its fingers.
    pub segments: Vec<Segment>,
    pub subject: Option<String>,
    /// Whether the file calls it a latent.
    pub latent: bool,
    pub efs: Examination,
    pub origin: Origin,
    /// Its number within a transaction: the image designation character.
    pub idc: Option<u8>,
    /// The size of the absent image, where a template states it.
    pub extent: Option<Point>,
    /// What the user should know about the file, though it loaded.
    pub warnings: Vec<String>,
    /// The file's records or pages that could not be read, each with its cause. The file's first
    /// item carries them.
    pub refused: Vec<String>,
    /// The scale that the user gave, whether or not it was needed.
    pub given_ppi: Option<f32>,
}

impl Item {
    pub fn new(print: Print, markup: Markup) -> Self {
        Self { name: print.name.clone(), print: Some(print), markup, ..Self::default() }
    }

    pub(super) fn of_image(raster: Raster, given_ppi: Option<f32>) -> Self {
        let Raster { pixels, stated, mut warnings } = raster;
        let print = Print { name: String::new(), pixels: Arc::new(pixels), scale: None };
        let (scale, doubts) = stated.choose(&print, given_ppi);
        warnings.extend(doubts);
        Self { warnings, given_ppi, ..Self::new(Print { scale, ..print }, Markup::default()) }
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

    /// The items that are `wanted`. What the others carry about the file as a whole stays with them.
    pub fn keep(items: Vec<Self>, wanted: impl Fn(&Self) -> bool) -> Vec<Self> {
        let (mut kept, others): (Vec<_>, Vec<_>) = items.into_iter().partition(wanted);
        for other in others {
            let Some(first) = kept.first_mut() else { break };
            first.refused.extend(other.refused);
            first
                .warnings
                .extend(other.warnings.into_iter().filter(|text| text.starts_with("record ")));
        }
        kept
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

/// The most pages or views of one file.
const MAX_PARTS: usize = 999;

/// A file's records, pages or views so far. One that fails costs only itself.
#[derive(Default)]
pub(super) struct Gathered {
    /// Each with its place among all of them, from 1.
    pub items: Vec<(usize, Item)>,
    /// Each with the name of its place.
    failures: Vec<(String, Error)>,
    count: usize,
    area: u64,
}

impl Gathered {
    /// Fails if the file as a whole is beyond the limits.
    pub fn add(&mut self, place: impl Display, part: Result<Item, Error>) -> Result<(), Error> {
        self.count += 1;
        match part {
            Ok(item) => {
                let pixels = item.print.iter().map(|print| &print.pixels);
                self.area +=
                    pixels.map(|p| u64::from(p.width()) * u64::from(p.height())).sum::<u64>();
                self.items.push((self.count, item));
            }
            Err(cause) => self.fail(place, cause),
        }
        if self.area > 2 * MAX_PIXELS {
            return Err(Error::invalid("the images add up to over 800 megapixels"));
        } else if self.count > MAX_PARTS {
            return Err(Error::invalid("the file holds over 999 prints"));
        }
        Ok(())
    }

    /// Notes a failure of something that would not have been an item of its own.
    pub fn fail(&mut self, place: impl Display, cause: Error) {
        self.failures.push((place.to_string(), cause));
    }

    /// Whether nothing was read, and nothing failed.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.failures.is_empty()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The items of the file called `name`, never none. A part that failed keeps its number, so
    /// that markup beside the file stays with its own print.
    pub fn named(mut self, name: &str) -> Result<Vec<Item>, Error> {
        if let ([], [(place, _)]) = (&self.items[..], &self.failures[..]) {
            let is_whole_file = place == "page 1";
            let (place, cause) = self.failures.remove(0);
            return Err(if is_whole_file { cause } else { cause.within(place) });
        }
        let failures: Vec<_> =
            self.failures.iter().map(|(place, cause)| format!("{place}: {cause}")).collect();
        match self.items.first_mut() {
            Some((_, first)) => first.refused = failures,
            None if failures.is_empty() => return Err(Error::invalid("the file holds no image")),
            None => return Err(Error::invalid(failures.join("\n"))),
        }
        let rename = |(number, mut item): (usize, Item)| {
            item.name =
                if self.count > 1 { format!("{name}-{number:02}") } else { name.to_owned() };
            if let Some(print) = &mut item.print {
                print.name.clone_from(&item.name);
            }
            item
        };
        Ok(self.items.into_iter().map(rename).collect())
    }
}

impl From<Vec<Item>> for Gathered {
    fn from(items: Vec<Item>) -> Self {
        Self { count: items.len(), items: (1..).zip(items).collect(), ..Self::default() }
    }
}
