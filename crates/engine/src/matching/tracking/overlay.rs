//! Poses from the probe's flow and spacing laid over the exemplar's at every pose.
//!
//! It needs no minutiae, so a latent with few still gets poses; those that it has add their votes.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, Point, Rigid};
use crate::matching::features::ridge_map::Texture;
use crate::print::{Field, Minutia};
use crate::signal::simd::vectorised;

/// The spacing of positions tried, in pixels.
const STEP: f32 = 12.0;
const ROTATIONS: usize = 48;
/// Positions handled at once.
const RUN: usize = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OverlayParams {
    /// The most points of the probe that are laid over.
    pub points: usize,
    /// The difference that counts neither for nor against a pose, in 256ths of 180°.
    pub neutral: u8,
    /// What a pair of certain minutiae adds, in the same units.
    pub vote: f32,
}

impl Default for OverlayParams {
    fn default() -> Self {
        Self { points: 64, neutral: 26, vote: 40.0 }
    }
}

/// Orientation, spacing and weight, a byte each.
fn quantised(texture: Texture) -> [u8; 3] {
    let slope = (texture.orientation.radians() / PI * 256.0).round() as u32 as u8;
    [slope, (128.0 + 70.0 * texture.density) as u8, (texture.clarity.sqrt() * 24.0).round() as u8]
}

/// An exemplar's texture as three planes of bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sheet(Field<[u8; 3]>);

impl Sheet {
    pub fn new(bounds: Bounds, texture: impl Fn(Point) -> Texture) -> Self {
        Self(Field::from_fn(bounds, STEP, |at| quantised(texture(at))))
    }
}

/// The probe's texture at one rotation, as offsets in cells from its centre.
#[derive(Debug, Clone)]
struct Turned {
    rotation: f32,
    points: Vec<([i32; 2], [u8; 3])>,
}

#[derive(Debug, Clone)]
pub(crate) struct Stencil {
    centre: Point,
    /// The furthest offset, in cells.
    reach: usize,
    turns: Vec<Turned>,
    /// Each point stands for this many cells.
    stands_for: f32,
}

impl Stencil {
    /// `max_rotation` is in radians.
    pub fn new(
        bounds: Bounds,
        texture: impl Fn(Point) -> Texture,
        max_rotation: f32,
        params: &OverlayParams,
    ) -> Self {
        let clarity = Field::from_fn(bounds, STEP, |at| texture(at).clarity);
        let clear = || clarity.iter().filter(|(_, clarity)| **clarity > 0.02);
        let weight = clear().map(|(_, clarity)| clarity).sum::<f32>().max(f32::MIN_POSITIVE);
        let centre = clear().fold(Point::default(), |sum, (at, &clarity)| sum + at * clarity)
            * weight.recip();
        let reach =
            (clear().map(|(at, _)| at.distance(centre)).fold(0.0, f32::max) / STEP).ceil() as i32;
        let stands_for = clear().count().div_ceil(params.points.max(1)).max(1);
        let turned = |rotation: f32| {
            let offsets =
                (-reach..=reach).flat_map(|row| (-reach..=reach).map(move |column| [row, column]));
            // A slanted lattice thins the points evenly.
            let slant = (stands_for as f32).sqrt().ceil() as i32;
            let points = offsets
                .filter(|[row, column]| (row * slant + column) % stands_for as i32 == 0)
                .filter_map(|offset| {
                    let here = texture(
                        centre
                            + (Point::new(offset[1] as f32, offset[0] as f32) * STEP)
                                .rotated(-rotation),
                    );
                    let here = Texture { orientation: here.orientation.turned(rotation), ..here };
                    (here.clarity > 0.02).then(|| (offset, quantised(here)))
                });
            Turned { rotation, points: points.take(512).collect() }
        };
        let rotations = (0..ROTATIONS).map(|turn| (turn as f32 / ROTATIONS as f32 - 0.5) * TAU);
        let turns = rotations
            .filter(|rotation| rotation.abs() <= max_rotation + PI / ROTATIONS as f32)
            .map(turned)
            .collect();
        Self { centre, reach: reach as usize, turns, stands_for: stands_for as f32 }
    }

    /// The `count` best poses, best first. The probe's centre stays on the sheet.
    pub fn best_poses(
        &self,
        sheet: &Sheet,
        minutiae: [&[Minutia]; 2],
        count: usize,
        params: &OverlayParams,
    ) -> Vec<Rigid> {
        let (rows, columns) = sheet.0.cells.dim();
        // One blank margin serves as the right of one row and the left of the next.
        let stride = columns + self.reach;
        let (start, length) = (self.reach * (stride + 1), (rows * stride).next_multiple_of(RUN));
        let mut planes = [(); 3].map(|()| vec![0_u8; length + 2 * start]);
        for ((row, column), cell) in sheet.0.cells.indexed_iter() {
            (0..3).for_each(|plane| planes[plane][start + row * stride + column] = cell[plane]);
        }
        let mut sums = vec![0_i16; length];
        let (mut best, mut floor) = (Vec::<(i16, usize, usize)>::new(), 0);
        let votes = Votes::new(minutiae[1]);
        for (number, turn) in self.turns.iter().enumerate() {
            let shift = |[row, column]: [i32; 2]| {
                start.wrapping_add_signed((row * stride as i32 + column) as isize)
            };
            let points: Vec<(usize, [u8; 3])> =
                turn.points.iter().map(|&(offset, cell)| (shift(offset), cell)).collect();
            vectorised!(slide(&planes, &points, params.neutral, sums.as_chunks_mut().0));
            let worth = params.vote / self.stands_for;
            votes.cast(minutiae[0], self.centre, turn.rotation, |at, weight| {
                let Point { x, y } = (at - sheet.0.origin) * STEP.recip() - Point::new(0.5, 0.5);
                if x >= 0.0 && y >= 0.0 && (x as usize) < columns && (y as usize) + 1 < rows {
                    let first = y as usize * stride + x as usize;
                    for position in [first, first + 1, first + stride, first + stride + 1] {
                        if let Some(sum) = sums.get_mut(position) {
                            *sum = sum.saturating_add((worth * weight) as i16);
                        }
                    }
                }
            });
            for (run, sums) in sums.chunks(RUN).enumerate() {
                if sums.iter().copied().fold(i16::MIN, i16::max) > floor {
                    let above = (run * RUN..)
                        .zip(sums)
                        .filter(|&(position, &sum)| sum > floor && position % stride < columns);
                    best.extend(above.map(|(position, &sum)| (sum, number, position)));
                }
                if best.len() > 2 * count {
                    floor = best.select_nth_unstable_by(count, |a, b| b.cmp(a)).1.0;
                    best.truncate(count);
                }
            }
        }
        best.sort_unstable_by(|a, b| b.cmp(a));
        let pose = |(_, turn, position): (i16, usize, usize)| {
            let onto = sheet.0.centre((position / stride, position % stride));
            Rigid::pinning(self.centre, onto, self.turns[turn].rotation)
        };
        best.into_iter().take(count).map(pose).collect()
    }
}

/// Sums, for each position, how well the points agree with the planes under them.
#[inline(always)]
fn slide(planes: &[Vec<u8>; 3], points: &[(usize, [u8; 3])], neutral: u8, sums: &mut [[i16; RUN]]) {
    for (run, sums) in sums.iter_mut().enumerate() {
        let mut sum = [0_i16; RUN];
        for &(shift, [slope, spacing, weight]) in points {
            let under = |plane: usize| {
                planes[plane].get(shift.wrapping_add(run * RUN)..)?.first_chunk::<RUN>()
            };
            let (Some(slopes), Some(spacings), Some(weights)) = (under(0), under(1), under(2))
            else {
                continue;
            };
            for lane in 0..RUN {
                let turn = (slopes[lane].wrapping_sub(slope) as i8).unsigned_abs();
                let difference = turn.saturating_add(spacings[lane].abs_diff(spacing)).min(100);
                let cap = weights[lane].min(weight) as i8;
                let agreement =
                    (neutral.wrapping_sub(difference) as i8).min(cap).max(cap.wrapping_neg());
                sum[lane] = sum[lane].wrapping_add(agreement.into());
            }
        }
        *sums = sum;
    }
}

/// An exemplar's minutiae, sorted into one bin for each rotation step.
struct Votes<'a>([Vec<&'a Minutia>; ROTATIONS]);

impl<'a> Votes<'a> {
    fn new(minutiae: &'a [Minutia]) -> Self {
        let mut bins = [(); ROTATIONS].map(|()| Vec::new());
        for minutia in minutiae {
            let bin = Self::bin(minutia.direction.radians());
            (0..5).for_each(|near| bins[(bin + ROTATIONS + near - 2) % ROTATIONS].push(minutia));
        }
        Self(bins)
    }

    fn bin(radians: f32) -> usize {
        ((radians / TAU + 1.0) * ROTATIONS as f32) as usize % ROTATIONS
    }

    /// Calls `vote` with where `centre` would lie for each pair that `rotation` aligns.
    fn cast(
        &self,
        probe: &[Minutia],
        centre: Point,
        rotation: f32,
        mut vote: impl FnMut(Point, f32),
    ) {
        let (sin, cos) = rotation.sin_cos();
        for ours in probe {
            let Point { x, y } = centre - ours.at;
            let arm = Point::new(x * cos + y * sin, y * cos - x * sin);
            for theirs in &self.0[Self::bin(ours.direction.radians() + rotation)] {
                vote(theirs.at + arm, ours.confidence * theirs.confidence);
            }
        }
    }
}
