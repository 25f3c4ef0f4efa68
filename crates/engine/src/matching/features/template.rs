use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::ridge_map::{RidgeMap, Texture, flow_between};
use super::surroundings::Surveyor;
use super::zones::zones;
use crate::analysis::{Error, Exemplar};
use crate::flow::BLOCK;
use crate::geometry::{Bounds, Orientation, Point};
use crate::learn::MinutiaCode;
use crate::matching::scan::signature::{SIGNATURE_MINUTIAE, Signature};
use crate::matching::tracking::overlay::Sheet;
use crate::print::{Field, FlowField, Markup, Minutia, Print};
use crate::ridges::Ridges;

/// The spacing of a template's waves, in pixels.
const STORED_CELL: f32 = 5.0;
/// The fewest minutiae that can be searched without an image.
const FEWEST_MINUTIAE: usize = 3;
/// Minutiae without an image must lie within this many analysis pixels of the origin: about 30 cm.
const FURTHEST: f32 = 6000.0;

/// Bytes that are not a template or probe of this version.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("damaged template: {0}")]
pub struct DecodeError(#[from] pub(crate) postcard::Error);

/// The minutiae and ridges of a print under one hypothesis.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Features {
    /// Most confident first.
    pub minutiae: Vec<Minutia>,
    pub ridges: RidgeMap,
}

impl Features {
    pub fn of(ridges: &Ridges) -> Self {
        Self { minutiae: ridges.minutiae.clone(), ridges: RidgeMap::new(ridges) }
    }

    pub fn bare(mut minutiae: Vec<Minutia>) -> Result<Self, Error> {
        minutiae.retain(|minutia| minutia.at.x.abs() <= FURTHEST && minutia.at.y.abs() <= FURTHEST);
        // Files that give no quality say 0.
        minutiae
            .iter_mut()
            .for_each(|minutia| minutia.confidence = minutia.confidence.clamp(0.3, 1.0));
        minutiae.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        (minutiae.len() >= FEWEST_MINUTIAE)
            .then(|| Self { minutiae, ridges: RidgeMap::empty() })
            .ok_or(Error::TooLittle)
    }

    pub fn mirrored(&self) -> Self {
        let flip = |m: &Minutia| Minutia {
            at: Point::new(-m.at.x, m.at.y),
            direction: m.direction.mirrored(),
            ..*m
        };
        Self { minutiae: self.minutiae.iter().map(flip).collect(), ridges: self.ridges.mirrored() }
    }

    pub fn scaled(&self, factor: f32) -> Self {
        let minutiae = self.minutiae.iter().map(|m| Minutia { at: m.at * factor, ..*m }).collect();
        Self { minutiae, ridges: self.ridges.scaled(factor) }
    }

    /// The texture on a grid: from the ridges or, without them, as the minutiae imply.
    pub fn texture(&self) -> Field<Texture> {
        if !self.ridges.is_empty() {
            return self.ridges.0.map(|_, packed| Texture::of(packed.wave()));
        }
        flow_between(&self.minutiae, 8.0).map(|_, &vector| Texture {
            orientation: Orientation::from_doubled(vector),
            density: 0.0,
            clarity: 0.4 * vector[0].hypot(vector[1]),
        })
    }
}

/// What a gallery keeps of an exemplar to search it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Template {
    /// Most confident first.
    pub minutiae: Vec<Minutia>,
    /// One vector a block, as long as the ridges there are clear.
    pub flow: FlowField,
    pub(crate) ridges: RidgeMap,
    /// A finger has one; a slap, card or palm has many. It is never empty.
    pub(crate) zones: Vec<Zone>,
}

/// As much of an exemplar as a search takes at a time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Zone {
    pub bounds: Bounds,
    pub sheet: Sheet,
    #[serde(with = "plain_bytes")]
    pub signature: Box<Signature>,
}

impl Template {
    /// Raised whenever the code of extraction or the stored form changes, so that galleries rebuild
    /// theirs. New weights need no new number.
    pub const VERSION: u32 = 9;

    pub fn extract(print: &Print, markup: &Markup) -> Result<Self, Error> {
        Self::of_ridges(&Exemplar::read(print, markup)?.ridges)
    }

    /// For a caller that has other uses for the [`Exemplar`].
    pub fn of_ridges(ridges: &Ridges) -> Result<Self, Error> {
        // The scan finds a print by its minutiae, and a blank image has none.
        if ridges.minutiae.is_empty() {
            return Err(Error::TooLittle);
        }
        Ok(Self::new(Features::of(ridges)))
    }

    /// A template of minutiae that came without an image, in analysis pixels.
    pub fn from_minutiae(minutiae: Vec<Minutia>) -> Result<Self, Error> {
        Features::bare(minutiae).map(Self::new)
    }

    pub(crate) fn new(features: Features) -> Self {
        let field = features.texture();
        let texture = |at| field.get(at).copied().unwrap_or_default();
        let Features { minutiae, ridges } = &features;
        let (bounds, surveyor) =
            (zones(&field.map(|_, here| here.clarity), minutiae), Surveyor::new(&features));
        let held = |bounds: Bounds| {
            let all = (0..minutiae.len()).filter(move |&index| bounds.contains(minutiae[index].at));
            all.take(SIGNATURE_MINUTIAE)
        };
        // Zones overlap, so each code is made once.
        let wanted: BTreeSet<usize> = bounds.iter().copied().flat_map(held).collect();
        let codes = MinutiaCode::of_each(wanted.iter().map(|&own| surveyor.around(&minutiae[own])));
        let codes: BTreeMap<usize, MinutiaCode> = wanted.into_iter().zip(codes).collect();
        let zone = |bounds: Bounds| {
            let described = held(bounds).filter_map(|own| Some((minutiae[own], codes.get(&own)?)));
            let clear = field.cells_within(bounds).filter(|&cell| field.cells[cell].clarity > 0.05);
            let clear = Bounds::around(clear.map(|cell| field.centre(cell)));
            let period = RidgeMap(ridges.0.cropped(bounds)).period();
            Zone {
                bounds,
                sheet: Sheet::new(clear.unwrap_or_default(), texture),
                signature: Box::new(Signature::new(described, period)),
            }
        };
        let flow = |at| texture(at).orientation.doubled().map(|part| part * texture(at).clarity);
        Self {
            zones: bounds.into_iter().map(zone).collect(),
            flow: Field::from_fn(field.bounds(), BLOCK, flow),
            ridges: ridges.thinned(STORED_CELL),
            minutiae: features.minutiae,
        }
    }

    pub(crate) fn features(&self) -> Features {
        Features { minutiae: self.minutiae.clone(), ridges: self.ridges.clone() }
    }

    /// One for each zone.
    pub fn signatures(&self) -> Vec<Signature> {
        self.zones.iter().map(|zone| *zone.signature).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing to memory cannot fail.
        postcard::to_stdvec(self).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(postcard::from_bytes(bytes)?)
    }
}

mod plain_bytes {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use crate::matching::Signature;

    pub fn serialize<S: Serializer>(
        signature: &Signature,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::bytes_of(signature))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Box<Signature>, D::Error> {
        bytemuck::try_pod_read_unaligned(<&[u8]>::deserialize(deserializer)?)
            .map(Box::new)
            .map_err(de::Error::custom)
    }
}
