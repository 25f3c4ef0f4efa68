//! One impression alone, as it may leave the laboratory: cut out of its photograph or lift card,
//! in 8-bit grey at one of the two resolutions that agencies take.

use std::sync::Arc;

use image::{GrayImage, Luma};
use ndarray::Array2;

use super::template::observed;
use super::{Error, Item};
use crate::geometry::{Bounds, Point};
use crate::print::{Channel, Field, Markup, Mask, Print, Scale, ScaleSource};
use crate::signal;

/// So many pixels, with their features, stay under 2 MB without compression.
pub(super) const MOST_PLAIN_PIXELS: usize = 1_850_000;

/// EBTS gives an image's sides three or four digits.
const SIDES: std::ops::RangeInclusive<usize> = 100..=9999;

/// In inches, the longest side of an image that may be taken to hold one mark (52 mm).
const ONE_MARK: f32 = 2.05;

/// In inches, what is kept around an outline, or around a feature outside it (1 mm). With a flat
/// tone right at the outline, faint marks score lower against their mates.
const MARGIN: f32 = 0.04;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resolution {
    Ppi500 = 500,
    Ppi1000 = 1000,
}

impl Resolution {
    pub fn ppi(self) -> f32 {
        f32::from(self as u16)
    }
}

impl Item {
    /// Whether it has no outline, and is too large to be taken for a single mark.
    pub fn needs_outline(&self) -> bool {
        let (Some(_), Some(size), Some(ppi)) = (&self.print, self.size(), self.ppi()) else {
            return false;
        };
        self.markup.roi.is_empty() && size.x.max(size.y) > ONE_MARK * ppi
    }
}

/// `item` with nothing but the pixels inside its outline, and with its markup moved along.
pub(super) fn excerpt(
    item: &Item,
    wanted: Option<Resolution>,
    remarks: &mut Vec<String>,
) -> Result<Item, Error> {
    let ppi = item.ppi().ok_or(Error::ScaleUnknown)?;
    let (Some(print), Some(size)) = (&item.print, item.size()) else { return Ok(item.clone()) };
    if item.latent && item.needs_outline() {
        return Err(Error::invalid("outline the mark first, so that nothing else leaves with it"));
    } else if item.latent && item.markup.roi.is_empty() {
        remarks.push("the mark has no outline, so the whole image leaves".into());
    }
    if item.markup.crossing.is_some() {
        remarks.push("another mark lies across this one, and its ridges there leave too".into());
    }
    if item.markup.steps.iter().any(|step| !step.off) {
        return Err(Error::invalid("the darkroom's steps must be carried out before it leaves"));
    }
    let markup = observed(item)?;
    let paired = item.efs.correspondences.iter().map(|one| one.at);
    let features: Vec<_> = markup.minutiae.iter().map(|one| one.at).chain(paired).collect();

    let whole = Bounds { min: Point::default(), max: size };
    let around = Bounds::around(markup.roi.0.iter().chain(&features).copied());
    let around = around.filter(|_| !markup.roi.is_empty());
    let tight = around.map_or(whole, |bounds| bounds.padded(MARGIN * ppi, 1.0).clipped(whole));
    let area =
        |bounds: Bounds, zoom: f32| (bounds.size().x * bounds.size().y * zoom * zoom) as usize;
    let is_finer = ppi > 1.1 * Resolution::Ppi500.ppi();
    let fits = area(tight, Resolution::Ppi1000.ppi() / ppi) <= MOST_PLAIN_PIXELS;
    if wanted.is_none() && is_finer && !fits {
        remarks.push("the image is written at 500 ppi, since it is too large at 1000".into());
    }
    let usual = if is_finer && fits { Resolution::Ppi1000 } else { Resolution::Ppi500 };
    let target = wanted.unwrap_or(usual).ppi();
    let zoom = if ppi.round() == target { 1.0 } else { target / ppi };
    // An image that was made for one mark keeps its frame, and so its coordinates.
    let is_ready = zoom == 1.0
        && size.x.max(size.y) <= ONE_MARK * ppi
        && area(whole, 1.0) <= MOST_PLAIN_PIXELS;
    let window = if is_ready { whole } else { tight };
    if (window.size().x.max(window.size().y) * zoom).round() as usize > *SIDES.end() {
        return Err(Error::invalid("the image would be over 9999 pixels long: check its scale"));
    }

    let mut grey = tones(print, window);
    let kept = kept(&markup, &features, window, MARGIN * ppi);
    let ground = blank_the_rest(&mut grey, &kept)?;
    let place = |at: Point| (at - window.min) * zoom;
    let pixels = eight_bits(&signal::resample(&grey, zoom), ground);
    // Rounding the image's size must not push a feature off it.
    let limits = Point::new(pixels.width() as f32, pixels.height() as f32);
    let on_image = |at: Point| Point::new(at.x.min(limits.x), at.y.min(limits.y));

    let mut alone = item.clone();
    let scale = Scale::new(target, ScaleSource::File);
    alone.print = Some(Print { name: print.name.clone(), pixels: Arc::new(pixels.into()), scale });
    alone.markup = Markup { ppi: Some(target), ..markup.map(place) };
    let minutiae = alone.markup.minutiae.iter_mut().map(|minutia| &mut minutia.at);
    minutiae.for_each(|at| *at = on_image(*at));
    alone.efs.correspondences.iter_mut().for_each(|one| one.at = on_image(place(one.at)));
    if let Some(map) = &mut alone.efs.quality {
        (map.origin, map.step) = (place(map.origin), map.step * zoom);
    }
    Ok(alone)
}

/// From 0 to 1.
fn tones(print: &Print, window: Bounds) -> Array2<f32> {
    let [x, y, width, height] =
        [window.min.x, window.min.y, window.size().x, window.size().y].map(|side| side as u32);
    print.centred_grey(Channel::Luminance, [x, y, width, height]) + 0.5
}

/// The outline with a rim, less its holes, and the skin around each feature.
fn kept(markup: &Markup, features: &[Point], window: Bounds, reach: f32) -> Mask {
    let shape = (window.size().y as usize, window.size().x as usize);
    let cells = Array2::from_elem(shape, markup.roi.is_empty());
    let mut kept = Field { origin: window.min, step: 1.0, cells };
    let keep_around = |kept: &mut Mask, (from, to): (Point, Point)| {
        let around = Bounds::around([from, to]).unwrap_or_default().padded(reach, 1.0);
        for cell in kept.cells_within(around) {
            let at = kept.centre(cell);
            kept.cells[cell] |= at.nearest_on(from, to).distance(at) <= reach;
        }
    };
    kept.fill(&markup.roi, true);
    markup.roi.edges().for_each(|edge| keep_around(&mut kept, edge));
    markup.holes.iter().for_each(|hole| kept.fill(hole, false));
    let outside: Vec<_> = features.iter().copied().filter(|&at| !kept.contains(at)).collect();
    outside.into_iter().for_each(|at| keep_around(&mut kept, (at, at)));
    kept
}

/// Gives the tone that it used: the mark's mean, whose edge an encoder least takes for a ridge.
fn blank_the_rest(grey: &mut Array2<f32>, kept: &Mask) -> Result<f32, Error> {
    let inside = grey.iter().zip(&kept.cells).filter(|(_, kept)| **kept);
    let (sum, count) =
        inside.fold((0.0, 0.0), |(sum, count), (&tone, _)| (sum + f64::from(tone), count + 1.0));
    if count == 0.0 {
        return Err(Error::invalid("the outline holds no part of the image"));
    }
    let ground = (sum / count) as f32;
    grey.zip_mut_with(&kept.cells, |tone, &kept| *tone = if kept { *tone } else { ground });
    Ok(ground)
}

/// A small image is filled out with `ground`, on its right and below.
fn eight_bits(grey: &Array2<f32>, ground: f32) -> GrayImage {
    let [width, height] = [grey.ncols(), grey.nrows()].map(|side| side.max(*SIDES.start()) as u32);
    GrayImage::from_fn(width, height, |x, y| {
        Luma([(grey.get((y as usize, x as usize)).unwrap_or(&ground) * 255.0).round() as u8])
    })
}
