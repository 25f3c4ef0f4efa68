//! The peer: NIST's mindtct and bozorth3, as the `fprint-*` crates port them.

use engine::geometry::Point;
use engine::print::{Markup, Print};
pub use fprint_bozorth3::{Minutia, match_score};

use crate::Outcome;

/// The minutiae of a 500 ppi print inside its region, most reliable first.
pub fn extract(print: &Print, markup: &Markup) -> Outcome<Vec<Minutia>> {
    let grey = print.pixels.to_luma8();
    let (width, height) = (grey.width() as usize, grey.height() as usize);
    let image = fprint_mindtct::GrayImage::new(&grey, width, height, 500)?;
    let mut found = fprint_mindtct::detect_minutiae(image);
    // mindtct counts y from the bottom.
    let at = |x: i32, y: i32| Point::new(x as f32, height as f32 - y as f32);
    found.retain(|m| markup.roi.is_empty() || markup.roi.contains(at(m.x, m.y)));
    found.sort_by_key(|minutia| -minutia.quality);
    Ok(found.iter().map(|m| Minutia::from_xyt(m.x, m.y, m.theta)).collect())
}
