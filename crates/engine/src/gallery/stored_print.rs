//! All that is stored for one print, and the changes that a shard can be asked to make.

use std::sync::Arc;

use image::codecs::jpeg::JpegEncoder;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::search::latent::bare_minutiae;
use super::search::unsolved::{Kept, Review};
use super::{Details, Entry, Error, PrintId};
use crate::analysis::Exemplar;
use crate::cards::Split;
use crate::formats::{self, Item};
use crate::gallery::extractor::extractor;
use crate::matching::{CoarseRidges, Template};
use crate::print::{ANALYSIS_PPI, Markup, Position, Print, Scale, ScaleSource, Segment};

/// The longer side of a thumbnail, in pixels.
const THUMBNAIL_SIDE: u32 = 160;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct StoredPrint {
    pub entry: Entry,
    /// Its place in the sequence of the shard that it was read from.
    pub arrival: i64,
    /// A [`Recipe`] in RON, which stays readable when markup gains fields.
    pub recipe: String,
    pub original: Arc<[u8]>,
    pub derived: Derived,
}

/// How to get from an original file to one of its prints.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Recipe {
    /// Which of the file's items, from 0.
    pub item: usize,
    /// The box on a card: left, top, width and height in the image's pixels.
    pub crop: Option<[u32; 4]>,
    /// The scale given for a file that states none.
    pub given_ppi: Option<f32>,
    /// In the print's pixels, after cropping.
    pub markup: Markup,
    /// Its parts as a transaction or an examiner gave them. Without any, they are found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Segment>,
}

impl StoredPrint {
    /// A print that is known by its template alone.
    pub fn of_template(id: PrintId, name: &str, template: &Template) -> Self {
        let (sha256, details, enrolled) = Default::default();
        let entry = Entry { id, name: name.into(), sha256, details, ppi: ANALYSIS_PPI, enrolled };
        let derived = Derived::of(template);
        Self { entry, arrival: 0, recipe: String::new(), original: [].into(), derived }
    }

    /// The print, with the scale in force, and its markup. Minutiae may come without an image.
    pub fn open(&self) -> Result<(Option<Print>, Markup), Error> {
        let (item, recipe) = self.reopen()?;
        Ok((item.print, recipe.markup))
    }

    /// The print as it was enrolled, whatever scale its file would be given today.
    pub fn reopen(&self) -> Result<(Item, Recipe), Error> {
        let mut recipe: Recipe = ron::from_str(&self.recipe).map_err(Error::damaged)?;
        let Entry { name, ppi, .. } = &self.entry;
        let mut item = formats::reopen(name, &self.original, recipe.item, None, recipe.given_ppi)?;
        item.print = item.print.map(|whole| {
            let print = recipe.cut(name, &whole);
            let source =
                if recipe.given_ppi == Some(*ppi) { ScaleSource::Given } else { ScaleSource::File };
            let scale = print.scale.filter(|scale| scale.ppi == *ppi).or(Scale::new(*ppi, source));
            Print { scale, ..print }
        });
        // A gallery of format 1 kept no boxes, but its transactions have them.
        if recipe.segments.is_empty() && recipe.crop.is_none() {
            recipe.segments.clone_from(&item.segments);
        }
        Ok((Item { name: name.clone(), ..item }, recipe))
    }
}

impl Recipe {
    pub fn cut(&self, name: &str, whole: &Print) -> Print {
        let pixels = match self.crop {
            Some([x, y, width, height]) => Arc::new(whole.pixels.crop_imm(x, y, width, height)),
            None => whole.pixels.clone(),
        };
        Print { name: name.to_owned(), pixels, scale: whole.scale_with(&self.markup) }
    }
}

/// What can be made again from the original.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Derived {
    pub extractor: i64,
    /// Why there is no template. Such a print is named as skipped in every list.
    pub failure: Option<String>,
    /// One for each zone.
    pub signature: Vec<u8>,
    /// An [`Overview`].
    pub overview: Vec<u8>,
    pub template: Vec<u8>,
    /// [`CoarseRidges`].
    pub coarse: Vec<u8>,
    /// An [`IndexKey`]; empty if the print has none.
    pub pattern: Vec<u8>,
}

/// What lists show of a print. It is stored in the column `thumbnail`, before any stored codes.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Overview {
    /// A JPEG; empty if there is no image.
    pub thumbnail: Vec<u8>,
    pub segments: Vec<Segment>,
}

impl Overview {
    /// A print that has none is stored with no bytes.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).unwrap_or_default()
    }
}

/// What an image's [`Derived`] was made from.
pub(super) struct Reading {
    pub exemplar: Exemplar,
    pub template: Template,
    pub split: Split,
    /// Analysis pixels to one of the image's.
    pub zoom: f32,
}

impl Derived {
    /// `stated` is what the print is said to show.
    pub fn new(
        print: Option<&Print>,
        Recipe { markup, segments, .. }: &Recipe,
        stated: Option<Position>,
    ) -> Result<(Self, Option<Reading>), Error> {
        let Some(print) = print else {
            return Ok((Self::of(&Template::from_minutiae(bare_minutiae(markup))?), None));
        };
        // Its boxes, and the places that a list gives, would not lie on its ridges.
        if print.flattening(markup).reshapes() {
            return Err(Error::invalid(
                "a known print cannot have steps of geometry: enrol a flat image of it",
            ));
        }
        let exemplar = Exemplar::read(print, markup)?;
        let template = Template::of_ridges(&exemplar.ridges)?;
        let zoom = print.scale_with(markup).map_or(1.0, |scale| scale.zoom());
        let split = Split::unless_given(segments, &exemplar, zoom, stated);
        let overview =
            Overview { thumbnail: thumbnail(Some(print))?, segments: split.segments.clone() };
        let overview = postcard::to_stdvec(&overview).map_err(Error::invalid)?;
        let derived = Self { overview, ..Self::of(&template) };
        Ok((derived, Some(Reading { exemplar, template, split, zoom })))
    }

    fn of(template: &Template) -> Self {
        Self {
            extractor: extractor(),
            failure: None,
            signature: bytemuck::cast_slice(&template.signatures()).to_vec(),
            overview: Vec::new(),
            template: template.to_bytes(),
            coarse: CoarseRidges::of(template).to_bytes(),
            pattern: template.index_key().map(|key| key.to_bytes()).unwrap_or_default(),
        }
    }

    /// Derives a stored print again. A failure is kept, and does not stop the other prints.
    pub fn again(record: &StoredPrint) -> Self {
        let stated = record.entry.details.finger;
        let made = record
            .reopen()
            .and_then(|(item, recipe)| Self::new(item.print.as_ref(), &recipe, stated));
        made.map_or_else(|cause| Self::failed(&cause), |(derived, _)| derived)
    }

    pub fn failed(cause: &Error) -> Self {
        Self { extractor: extractor(), failure: Some(cause.to_string()), ..Self::default() }
    }
}

/// A JPEG; empty if there is no image.
pub(super) fn thumbnail(print: Option<&Print>) -> Result<Vec<u8>, Error> {
    let mut jpeg = Vec::new();
    if let Some(print) = print {
        let small = print.pixels.thumbnail(THUMBNAIL_SIDE, THUMBNAIL_SIDE).into_luma8();
        JpegEncoder::new(&mut jpeg).encode_image(&small).map_err(Error::invalid)?;
    }
    Ok(jpeg)
}

pub(super) fn decode_template(bytes: &[u8]) -> Result<Template, Error> {
    Template::from_bytes(bytes).map_err(|_| unreadable_template())
}

pub(super) fn unreadable_template() -> Error {
    Error::invalid("its template cannot be read; run `ridgeline gallery rebuild`")
}

/// One edit of a shard. An edit that no longer makes sense, such as renaming a print that is gone,
/// does nothing, so every replica can apply the same edits without being asked.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Change {
    Enrol(Box<StoredPrint>),
    /// Puts right a print that is enrolled: its original, its scale and all that follows from them.
    Replace(Box<StoredPrint>),
    Rename(PrintId, String),
    Describe(PrintId, Details),
    Remove(PrintId),
    Keep(Box<Kept>),
    Review(String, Timestamp, Review),
    /// A latent's probe, made again from these settings.
    Probe {
        latent: String,
        settings: String,
        extractor: i64,
        probe: Vec<u8>,
    },
    Forget(String),
    Practice(bool),
}

impl Change {
    pub fn erases(&self) -> bool {
        matches!(self, Self::Remove(_) | Self::Forget(_))
    }

    pub fn claimed_name(&self) -> Option<&str> {
        match self {
            Self::Enrol(record) => Some(&record.entry.name),
            Self::Rename(_, name) => Some(name),
            _ => None,
        }
    }
}
