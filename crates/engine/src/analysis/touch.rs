//! Marks that lie as the neighbouring fingers of one touch do. Only the examiner can say whether they are.

use crate::geometry::Point;

/// The middles of neighbouring fingertips lie this far apart, in pixels: 13 to 33 mm.
const NEIGHBOURS: std::ops::Range<f32> = 260.0..650.0;
/// The line through a hand's fingertips turns by no more than this at each, in radians.
const BEND: f32 = 1.15;
/// A fingertip's mark, in square pixels.
const FINGERTIP: std::ops::Range<f32> = 12_000.0..200_000.0;

/// Each run of two to four such marks. A mark is given by its middle and its area in analysis pixels,
/// or as `None` if it is to be passed over.
pub fn touches(marks: &[Option<(Point, f32)>]) -> Vec<Vec<usize>> {
    let middles: Vec<Point> = marks.iter().map(|mark| mark.unwrap_or_default().0).collect();
    let is_tip = |&mark: &usize| marks[mark].is_some_and(|(_, area)| FINGERTIP.contains(&area));
    let mut free: Vec<usize> = (0..marks.len()).filter(is_tip).collect();
    std::iter::from_fn(|| {
        let runs = free.iter().map(|&first| run_from(first, &free, &middles));
        let worth = |run: &Vec<usize>| (run.len(), std::cmp::Reverse(run.iter().sum::<usize>()));
        let run = runs.max_by_key(worth).filter(|run| run.len() > 1)?;
        free.retain(|mark| !run.contains(mark));
        Some(run)
    })
    .collect()
}

/// Steps from mark to nearest neighbour for as long as the line bends little.
fn run_from(first: usize, free: &[usize], middles: &[Point]) -> Vec<usize> {
    let (mut run, mut heading) = (vec![first], None::<Point>);
    while let Some(&last) = run.last().filter(|_| run.len() < 4) {
        let step = |next: usize| middles[next] - middles[last];
        let fits = |&next: &usize| {
            let (step, length) = (step(next), step(next).length());
            !run.contains(&next)
                && NEIGHBOURS.contains(&length)
                && heading
                    .is_none_or(|ahead| ahead.dot(step) > BEND.cos() * ahead.length() * length)
        };
        let nearer = |&a: &usize, &b: &usize| step(a).length().total_cmp(&step(b).length());
        let Some(next) = free.iter().copied().filter(fits).min_by(nearer) else { break };
        heading = Some(step(next));
        run.push(next);
    }
    run
}
