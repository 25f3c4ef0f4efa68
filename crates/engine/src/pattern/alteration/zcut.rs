//! Yoon's (2014) restoration of a Z-cut: the two flaps of skin are put back where they grew.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::spline::Spline;
use crate::geometry::{Bounds, Direction, Point, Polygon, Rigid};
use crate::print::{Field, Markup, Print, picture};

/// Control points along each edge of a flap.
const CONTROLS: usize = 6;
/// Skin within about this share of an edge's length from the tip moves rigidly.
const RIGID_SHARE: f32 = 0.06;
/// Minutiae this near to a scar are not believed, in analysis pixels.
const SCAR_REACH: f32 = 7.0;
/// The least area of a flap, in square analysis pixels: about four ridges each way.
const SMALLEST_FLAP: f32 = 600.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum CutError {
    #[error(
        "give the four corners of the Z as `x,y x,y x,y x,y`, or seven points with the middle of each cut"
    )]
    Malformed,
    #[error("the cuts do not form a Z: its two ends must lie on opposite sides of the middle cut")]
    NotAZ,
    #[error("the cuts lie outside the image")]
    Outside,
}

/// The scars from one end of the Z to the other, in the image's own pixels: four corners, with a
/// point on each cut between them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ZCut(pub [Point; 7]);

impl FromStr for ZCut {
    type Err = CutError;

    fn from_str(text: &str) -> Result<Self, CutError> {
        let words = text.split([' ', ',', ';', '(', ')']).filter(|word| !word.is_empty());
        let numbers = words.map(|word| word.parse().ok().filter(|n: &f32| n.is_finite()));
        let numbers: Vec<f32> = numbers.collect::<Option<_>>().ok_or(CutError::Malformed)?;
        let (pairs, []) = numbers.as_chunks::<2>() else { return Err(CutError::Malformed) };
        let points: Vec<Point> = pairs.iter().map(|&[x, y]| Point::new(x, y)).collect();
        let straight = points[..].try_into().map(Self::straight);
        straight.or_else(|_| points[..].try_into().map(Self)).map_err(|_| CutError::Malformed)
    }
}

/// As it is parsed.
impl fmt::Display for ZCut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.map(|at| format!("{:.1},{:.1}", at.x, at.y)).join(" "))
    }
}

impl ZCut {
    pub fn straight(corners: [Point; 4]) -> Self {
        Self(std::array::from_fn(|index| (corners[index / 2] + corners[index.div_ceil(2)]) * 0.5))
    }

    /// The skin that was moved.
    pub fn outline(&self) -> Polygon {
        Polygon([0, 1, 2, 6, 5, 4].map(|index| self.0[index]).to_vec())
    }

    /// The print with its flaps swapped back, and `markup` with the seams that remain as holes.
    pub fn restore(&self, print: &Print, markup: &Markup) -> Result<(Print, Markup), CutError> {
        let zoom = print.scale_with(markup).map_or(1.0, |scale| scale.zoom());
        let grey = Field {
            origin: Point::default(),
            step: 1.0,
            cells: crate::darkroom::tones_of(print, markup),
        };
        self.check(grey.bounds(), zoom)?;
        let [a, ab, b, bc, c, cd, d] = self.0;
        let mut restored = grey.clone();
        for (edges, home) in [([a, ab, b, bc, c], d), ([d, cd, c, bc, b], a)] {
            let back = Spline::through(&controls(edges, home)).ok_or(CutError::NotAZ)?;
            let place = Polygon(vec![edges[0], home, edges[4]]);
            let mut inside = grey.cropped(place.bounds().unwrap_or_default()).map(|_, _| false);
            inside.fill(&place, true);
            for (cell, at) in inside.points().filter_map(|at| Some((grey.cell(at)?, at))) {
                restored.cells[cell] = grey.sample(back.apply(at));
            }
        }
        let print = Print {
            name: format!("{}-restored", print.name),
            pixels: Arc::new(picture(&restored.cells)),
            scale: print.scale_with(markup),
        };
        // Features that were marked on the altered skin no longer lie on their ridges.
        let seams = [(b, a), (a, d), (d, c)].map(|(from, to)| band(from, to, SCAR_REACH / zoom));
        let holes = [&markup.holes[..], &seams].concat();
        let mut steps = markup.steps.clone();
        steps.retain(|step| step.apply.stage() == crate::print::Stage::Geometry);
        Ok((print, Markup { roi: markup.roi.clone(), holes, steps, ..Markup::default() }))
    }

    /// Whether it can be restored in an `image` that has `zoom` analysis pixels to each of its own.
    pub fn check(&self, image: Bounds, zoom: f32) -> Result<(), CutError> {
        let [a, _, b, _, c, _, d] = self.0;
        let near = image.padded(image.size().length(), 1.0);
        if !(self.0.iter().all(|&at| near.contains(at))
            && self.0.iter().any(|&at| image.contains(at)))
        {
            return Err(CutError::Outside);
        }
        let area = |p: Point, q: Point, r: Point| {
            0.5 * zoom * zoom * ((q - p).x * (r - p).y - (q - p).y * (r - p).x)
        };
        // Both diagonals must split the four corners into two flaps.
        let opposite = |areas: [f32; 2]| {
            areas[0] * areas[1] < 0.0 && areas.iter().all(|a| a.abs() >= SMALLEST_FLAP)
        };
        let convex =
            opposite([area(b, c, a), area(b, c, d)]) && opposite([area(a, d, b), area(a, d, c)]);
        convex.then_some(()).ok_or(CutError::NotAZ)
    }
}

/// Where points on the edge of a flap belong, and where they are. `edges` runs from one end of the
/// flap's base over its tip to the other; the tip belongs at `home`, and the base stays.
fn controls(edges: [Point; 5], home: Point) -> Vec<(Point, Point)> {
    let [first, _, tip, _, last] = edges;
    let pivot = (first + last) * 0.5;
    let rigid =
        Rigid::pinning(tip, home, Direction::of(home - pivot).minus(Direction::of(tip - pivot)));
    let shares = || (0..CONTROLS).map(|index| index as f32 / CONTROLS as f32);
    let mut pairs = vec![(home, tip)];
    pairs.extend(shares().skip(1).map(|share| first + (last - first) * share).map(|at| (at, at)));
    for (end, middle) in [(first, edges[1]), (last, edges[3])] {
        let bend = end.distance(middle) / (end.distance(middle) + middle.distance(tip)).max(1e-3);
        pairs.extend(shares().map(|share| {
            let marked = match share < bend {
                true => end + (middle - end) * (share / bend),
                false => middle + (tip - middle) * ((share - bend) / (1.0 - bend)),
            };
            let (flat, scaled) = (end + (tip - end) * share, end + (home - end) * share);
            let rigidity = 2.0 / (1.0 + ((1.0 - share) / RIGID_SHARE).exp());
            (scaled + (rigid.apply(flat) - scaled) * rigidity, marked)
        }));
    }
    pairs
}

fn band(from: Point, to: Point, reach: f32) -> Polygon {
    let along = (to - from) * (reach / from.distance(to));
    let across = Point::new(-along.y, along.x);
    Polygon(vec![from + across, to + across, to - across, from - across])
}
