use image::GenericImageView;

use crate::geometry::Point;
use crate::print::{ANALYSIS_PPI, Channel, Print};
use crate::signal;

/// How far the filtered profile must swing each way to count, where clean ridges swing by 1.
const SWING: f32 = 0.25;

/// Room for the filters around the line, in analysis pixels.
const BORDER: f32 = 32.0;

/// A first count of the dark ridges that the line from `from` to `to` crosses, for the examiner to
/// correct. A ridge under either end is not counted.
pub fn count_ridges(print: &Print, channel: Channel, from: Point, to: Point) -> u32 {
    let zoom = print.scale.map_or(1.0, |scale| ANALYSIS_PPI / scale.ppi);
    let Some([x, y, width, height]) =
        crate::geometry::Bounds::around([from, to]).and_then(|line| {
            super::mark::pixels_around(line, BORDER / zoom, print.pixels.dimensions())
        })
    else {
        return 0;
    };
    let grey = signal::resample(&print.centred_grey(channel, [x, y, width, height]), zoom);
    let origin = Point::new(x as f32, y as f32) * zoom;
    let band = crate::print::Field { origin, step: 1.0, cells: signal::normalised_band(&grey) };
    let steps = (from.distance(to) * zoom).ceil().min(1e5) as usize;
    let profile = (0..=steps)
        .map(|step| band.sample((from + (to - from) * (step as f32 / steps.max(1) as f32)) * zoom));
    let mut valleys: Vec<bool> = profile.filter(|v| v.abs() > SWING).map(|v| v > 0.0).collect();
    valleys.dedup();
    valleys.windows(3).filter(|run| run == &[true, false, true]).count() as u32
}
