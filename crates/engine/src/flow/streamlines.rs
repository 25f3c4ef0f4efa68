//! A flow field as evenly spaced lines, for people to look at.

use crate::geometry::{Bounds, Point};
use crate::print::{Field, FlowField, Mask};

/// A line advances by this share of the spacing, and ends within the second of another line.
const STRIDE: f32 = 0.15;
const NEAREST: f32 = 0.55;
/// A line's own points are in its way once they lie this many strides behind.
const OWN_STRIDES: i32 = 10;
/// The cosine of the sharpest turn in one stride. Sharper ones happen only at a core or delta.
const STRAIGHTNESS: f32 = 0.5;

/// The points drawn so far, by place, each with its line and its number along that.
struct Drawn(Field<Vec<(Point, usize, i32)>>);

impl Drawn {
    fn is_clear(&self, at: Point, distance: f32, (line, stride): (usize, i32)) -> bool {
        let reach = Point::new(distance, distance);
        let around = Bounds { min: at - reach, max: at + reach };
        self.0.cells_within(around).flat_map(|cell| &self.0.cells[cell]).all(
            |&(other, of, at_stride)| {
                (of == line && (at_stride - stride).abs() < OWN_STRIDES)
                    || other.distance(at) >= distance
            },
        )
    }
}

/// Lines along `flow` throughout `region`, about `spacing` pixels apart.
pub fn streamlines(flow: &FlowField, region: &Mask, spacing: f32) -> Vec<Vec<Point>> {
    let spacing = spacing.max(4.0);
    let mut drawn = Drawn(Field::from_fn(region.bounds(), spacing, |_| Vec::new()));
    let seeds = Field::from_fn(region.bounds(), spacing / 4.0, |at| region.contains(at));
    let mut lines = Vec::new();
    for (line, seed) in seeds.points().enumerate() {
        if !drawn.is_clear(seed, spacing, (line, 0)) {
            continue;
        }
        let [mut points, onward] = [-1, 1].map(|way| {
            let (mut at, mut points) = (seed, Vec::new());
            let mut heading = flow.orientation(seed).unit() * way as f32;
            // It ends, because it never comes near its own track.
            loop {
                let stride = way * points.len() as i32;
                let is_free = region.contains(at)
                    && flow.sample(at) != [0.0; 2]
                    && drawn.is_clear(at, NEAREST * spacing, (line, stride));
                let Some(cell) = drawn.0.cell(at).filter(|_| is_free) else { break points };
                drawn.0.cells[cell].push((at, line, stride));
                points.push(at);
                let along = flow.orientation(at + heading * (0.5 * STRIDE * spacing)).unit();
                let cosine = along.dot(heading);
                if cosine.abs() < STRAIGHTNESS {
                    break points;
                }
                heading = along * cosine.signum();
                at = at + heading * (STRIDE * spacing);
            }
        });
        points.reverse();
        points.extend(onward.into_iter().skip(1));
        if points.len() as f32 * STRIDE > 1.0 {
            lines.push(points);
        }
    }
    lines
}
