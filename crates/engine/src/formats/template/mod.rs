//! Minutiae without an image: ANSI INCITS 378-2004, ISO/IEC 19794-2:2005 and NBIS `.xyt`.

pub(super) mod fmr;
pub(super) mod xyt;

use std::path::Path;

use super::{Error, Item, disk};
use crate::geometry::{Bounds, Point};
use crate::print::{Markup, MinutiaKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TemplateFormat {
    Ansi378,
    Iso19794,
    Xyt,
}

impl TemplateFormat {
    pub fn of_extension(path: &Path) -> Option<Self> {
        Some(match disk::extension(path).as_str() {
            "ansi" | "378" | "ansi378" | "ansi2004" => Self::Ansi378,
            "iso" | "iso19794" | "iso2005" | "ist" | "fmr" => Self::Iso19794,
            "xyt" => Self::Xyt,
            _ => return None,
        })
    }
}

/// The minutiae of `items` as one template. An `.xyt` file holds one finger, the others several.
pub fn encode_template(format: TemplateFormat, items: &[Item]) -> Result<Vec<u8>, Error> {
    if items.iter().all(|item| item.markup.minutiae.is_empty()) {
        return Err(Error::invalid("there are no minutiae to write"));
    }
    match (format, items) {
        (TemplateFormat::Xyt, [item]) => Ok(xyt::encode(item)?.into_bytes()),
        (TemplateFormat::Xyt, _) => Err(Error::invalid("an .xyt file holds one print")),
        _ => fmr::encode(format == TemplateFormat::Iso19794, items),
    }
}

/// The markup that may be passed on as seen on the print. Virtual cores and deltas, which lie
/// outside the region, steer our own analysis, but another system would take them as evidence.
pub(super) fn observed(item: &Item) -> Result<Markup, Error> {
    let limit = item.size().unwrap_or(Point::new(f32::MAX, f32::MAX));
    let on_image = |at: Point| (0.0..=limit.x).contains(&at.x) && (0.0..=limit.y).contains(&at.y);
    let mut markup = item.markup.clone();
    let paired = item.efs.correspondences.iter().map(|one| one.at);
    let mut marked = markup.minutiae.iter().map(|minutia| minutia.at).chain(paired);
    if let Some(Point { x, y }) = marked.find(|&at| !on_image(at)) {
        return Err(Error::invalid(format!("the feature at ({x}, {y}) lies outside the image")));
    }
    let roi = &item.markup.roi;
    let seen = |&at: &Point| on_image(at) && (roi.is_empty() || roi.contains(at));
    markup.cores.retain(seen);
    markup.deltas.retain(seen);
    Ok(markup)
}

/// To or from NBIS's convention: y runs up from the bottom, and minutiae point the other way.
/// With no `height`, the features turn over within their own bounds, which keeps their shape.
pub(super) fn flipped(markup: &Markup, height: Option<f32>) -> Markup {
    let points = markup.minutiae.iter().map(|minutia| &minutia.at);
    let bounds = Bounds::around(points.chain(&markup.cores).chain(&markup.deltas).copied());
    let height = height.or(bounds.map(|bounds| bounds.min.y + bounds.max.y)).unwrap_or_default();
    let mut flipped = markup.map(|at| Point::new(at.x, height - at.y));
    for minutia in &mut flipped.minutiae {
        minutia.direction = (minutia.direction.degrees() + 180.0).into();
    }
    flipped
}

/// The type codes that INCITS 378 and ISO 19794-2 share.
pub(super) fn kind_of_code(code: u16) -> MinutiaKind {
    match code {
        1 => MinutiaKind::Ending,
        2 => MinutiaKind::Bifurcation,
        _ => MinutiaKind::Unknown,
    }
}

/// Quality runs from 1 to 100; other values mean that none was measured.
pub(super) fn confidence_of_quality(quality: u8) -> f32 {
    if (1..=100).contains(&quality) { f32::from(quality) / 100.0 } else { 1.0 }
}

fn quality_of_confidence(confidence: f32) -> u8 {
    ((confidence * 100.0).round() as u8).clamp(1, 100)
}
