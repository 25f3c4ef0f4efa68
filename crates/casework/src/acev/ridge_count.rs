use engine::darkroom::Closeup;
use engine::geometry::Point;
use engine::print::{Markup, Print};
use engine::signal;

/// How far the filtered profile must swing each way to count, where clean ridges swing by 1.
const SWING: f32 = 0.25;

/// Room for the filters around the line, in analysis pixels.
const BORDER: f32 = 32.0;

/// A first count of the dark ridges that the line from `from` to `to` crosses, for the examiner to
/// correct. A ridge under either end is not counted.
pub fn count_ridges(print: &Print, markup: &Markup, from: Point, to: Point) -> u32 {
    let shown = Closeup::new(print, markup, markup.steps.clone());
    let [from, to] = [from, to].map(|end| shown.place(end));
    let Some(grey) = shown.around(&[from, to], BORDER) else { return 0 };
    let band = grey.with(signal::normalised_band(&grey.cells));
    let steps = from.distance(to).ceil().min(1e5) as usize;
    let profile = (0..=steps)
        .map(|step| band.sample(from + (to - from) * (step as f32 / steps.max(1) as f32)));
    let mut valleys: Vec<bool> = profile.filter(|v| v.abs() > SWING).map(|v| v > 0.0).collect();
    valleys.dedup();
    valleys.windows(3).filter(|run| run == &[true, false, true]).count() as u32
}
