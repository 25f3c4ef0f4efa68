use engine::geometry::{Bounds, Point};
use engine::print::{ANALYSIS_PPI, Field, Print};
use engine::signal;
use image::GenericImageView;

use super::mark::pixels_around;
use crate::Adjustments;

/// How far the filtered profile must swing each way to count, where clean ridges swing by 1.
const SWING: f32 = 0.25;

/// Room for the filters around the line, in analysis pixels.
const BORDER: f32 = 32.0;

/// A first count of the dark ridges that the line from `from` to `to` crosses, for the examiner to
/// correct. A ridge under either end is not counted.
pub fn count_ridges(print: &Print, display: &Adjustments, from: Point, to: Point) -> u32 {
    let zoom = print.scale.map_or(1.0, |scale| ANALYSIS_PPI / scale.ppi);
    let Some([x, y, width, height]) = Bounds::around([from, to])
        .and_then(|line| pixels_around(line, BORDER / zoom, print.pixels.dimensions()))
    else {
        return 0;
    };
    let grey = print.centred_grey(display.channel, [x, y, width, height]);
    let grey = signal::resample(&grey, zoom) * if display.inverted { -1.0 } else { 1.0 };
    let origin = Point::new(x as f32, y as f32) * zoom;
    let band = Field { origin, step: 1.0, cells: signal::normalised_band(&grey) };
    let steps = (from.distance(to) * zoom).ceil().min(1e5) as usize;
    let profile = (0..=steps)
        .map(|step| band.sample((from + (to - from) * (step as f32 / steps.max(1) as f32)) * zoom));
    let mut valleys: Vec<bool> = profile.filter(|v| v.abs() > SWING).map(|v| v > 0.0).collect();
    valleys.dedup();
    valleys.windows(3).filter(|run| run == &[true, false, true]).count() as u32
}
