//! Where an image has skin, and the pads in it: the largest discs that fit inside.
//!
//! Rules, captions and handwriting are too thin to hold a disc, and prints that touch still have a
//! disc each.

use ndarray::{Array2, Zip};

use super::{in_frame, out_of_frame};
use crate::geometry::{Bounds, Orientation, Point, Polygon};
use crate::print::{Field, Mask, Position, Segment};
use crate::signal::{Slopes, blur, smoothstep};

/// In analysis pixels, as are all lengths here.
const CELL: usize = 8;
/// The radius of the narrowest little finger: 3 mm.
const SMALLEST_PAD: f32 = 58.0;
/// Gaps of up to this many cells are smudges, scars or punched holes.
const LARGEST_HOLE: usize = 450;
/// More pads than any card has. The rest are the smallest.
const MOST_PADS: usize = 60;

pub(super) struct Skin {
    /// How far each cell lies inside the skin; 0 outside.
    pub depth: Field<f32>,
    /// Largest first.
    pub pads: Vec<Pad>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Pad {
    pub centre: Point,
    pub radius: f32,
    /// From 0 to 1: how clearly it has ridges that curve, as a fingertip's do and a joint's do not.
    pub tip: f32,
    /// Towards the inside of the ridges' curves, and so on the whole towards the wrist.
    pub bend: Point,
    /// The direction in which it is longest, either way, with a length from 0 (round) to 1.
    pub axis: Point,
}

/// A pad that has been named.
#[derive(Debug, Clone, Copy)]
pub(super) struct Named {
    pub pad: usize,
    pub position: Position,
    pub rolled: bool,
    /// A unit step towards the fingertip.
    pub up: Point,
}

struct Texture {
    /// Against that of the image's strong texture.
    strength: Array2<f32>,
    /// Doubled orientations, as long as they are coherent.
    lines: Array2<[f32; 2]>,
    /// The same, smoothed further.
    flow: [Array2<f32>; 2],
}

impl Skin {
    pub fn of(grey: &Field<f32>) -> Self {
        let slopes = Slopes::new(&blur(&grey.cells, 1.0), CELL);
        let lines = slopes.orientations(1.2 * CELL as f32);
        let flow = [0, 1].map(|part| blur(&lines.mapv(|line| line[part]), 2.0));
        let texture = Texture { strength: relative(slopes.power().mapv(f32::sqrt)), lines, flow };
        let cells = depths(&textured(&texture.strength));
        let depth = Field { origin: grey.origin, step: CELL as f32, cells };
        let discs = discs(&depth.with(blur(&depth.cells, 2.0)));
        let pads = discs.iter().map(|&disc| Pad::measure(disc, &discs, &depth, &texture)).collect();
        Self { depth, pads }
    }

    /// The cells of skin within `reach` of `centre`, each with its depth.
    fn around(
        depth: &Field<f32>,
        centre: Point,
        reach: f32,
    ) -> impl Iterator<Item = (Cell, Point)> {
        let cells = depth.cells_within(Bounds { min: centre, max: centre }.padded(reach, 1.0));
        let placed =
            cells.filter(|&cell| depth.cells[cell] > 0.0).map(|cell| (cell, depth.centre(cell)));
        placed.filter(move |(_, at)| at.distance(centre) < reach)
    }

    /// Whether `at` is nearer to `pad` than to any of `rivals`, for their sizes.
    pub fn belongs(&self, at: Point, pad: usize, mut rivals: impl Iterator<Item = usize>) -> bool {
        let reach = |pad: usize| at.distance(self.pads[pad].centre) / self.pads[pad].radius;
        rivals.all(|rival| reach(pad) <= reach(rival))
    }

    /// Boxes the skin around each pad, in analysis pixels.
    pub fn segments(&self, named: &[Named]) -> Vec<Segment> {
        const MARGIN: f32 = 14.0;
        let segment = |&Named { pad, position, rolled, up }: &Named| {
            let Pad { centre, radius, .. } = self.pads[pad];
            let limit = if rolled { Point::new(1.6, 1.55) } else { Point::new(1.35, 2.0) } * radius;
            let own = Self::around(&self.depth, centre, limit.length()).filter(|&(cell, at)| {
                self.depth.cells[cell] > 3.0 * CELL as f32
                    && self.belongs(at, pad, named.iter().map(|other| other.pad))
            });
            let inside = own
                .map(|(_, at)| in_frame(at - centre, up))
                .filter(|step| (step.x / limit.x).powi(4) + (step.y / limit.y).powi(4) < 1.0);
            let disc = [-radius, radius].map(|side| Point::new(side, side) * 0.8);
            let bounds = Bounds::around(inside.chain(disc)).unwrap_or_default();
            let boxed =
                Segment::upright(position, rolled, bounds.padded(3.0 * CELL as f32 + MARGIN, 1.0));
            Segment {
                outline: self.within(&boxed.outline.map(|step| centre + out_of_frame(step, up))),
                ..boxed
            }
        };
        named.iter().map(segment).collect()
    }

    /// The outline on whole pixels, drawn in to the image's edges.
    pub fn within(&self, outline: &Polygon) -> Polygon {
        outline.map(|at| {
            let Point { x, y } = Bounds { min: at, max: at }.clipped(self.depth.bounds()).min;
            Point::new(x.round(), y.round())
        })
    }
}

type Cell = (usize, usize);
/// A centre and a radius.
type Disc = (Point, f32);

impl Pad {
    fn measure(
        (centre, radius): Disc,
        discs: &[Disc],
        depth: &Field<f32>,
        texture: &Texture,
    ) -> Self {
        let (mut count, mut strength, mut coherence) = (0.0_f32, 0.0, 0.0);
        let (mut common, mut bend) = (Point::default(), Point::default());
        for (cell, _) in Skin::around(depth, centre, 1.25 * radius) {
            let line = Point::from(<(f32, f32)>::from(texture.lines[cell]));
            count += 1.0;
            strength += texture.strength[cell];
            coherence += line.length();
            common = common + line;
            bend = bend + texture.curvature(cell);
        }
        let share = count.max(1.0).recip();
        let variety = 1.0 - common.length() / coherence.max(f32::MIN_POSITIVE);
        let tip = smoothstep(0.2, 0.48, coherence * share)
            * smoothstep(0.1, 0.4, variety)
            * smoothstep(0.08, 0.22, strength * share);

        let is_own = |at: Point| {
            discs
                .iter()
                .all(|&(other, size)| at.distance(centre) / radius <= at.distance(other) / size)
        };
        let body = Skin::around(depth, centre, 2.2 * radius)
            .filter(|&(cell, at)| depth.cells[cell] > 0.3 * radius && is_own(at));
        let (mut long, mut spread) = (Point::default(), f32::MIN_POSITIVE);
        for step in body.map(|(_, at)| at - centre) {
            long = long + Point::new(step.x * step.x - step.y * step.y, -2.0 * step.x * step.y);
            spread += step.dot(step);
        }
        let length = smoothstep(0.1, 0.5, long.length() / spread);
        let axis = Orientation::from_doubled([long.x, long.y]).unit() * length;
        Self { centre, radius, tip, bend: bend * (share * radius / CELL as f32), axis }
    }
}

impl Texture {
    /// Towards the centre of the ridges' curve, in radians a cell.
    fn curvature(&self, (row, column): Cell) -> Point {
        let (rows, columns) = self.strength.dim();
        let flow = |cell: Cell| self.flow.each_ref().map(|part| part[cell]);
        let lean = |cell: Cell| Orientation::from_doubled(flow(cell));
        let across =
            lean((row, (column + 1).min(columns - 1))).minus(lean((row, column.saturating_sub(1))));
        let down =
            lean(((row + 1).min(rows - 1), column)).minus(lean((row.saturating_sub(1), column)));
        let along = lean((row, column)).unit();
        let turn = (0.5 * Point::new(across, down).dot(along)).clamp(-0.15, 0.15);
        let [cos, sin] = flow((row, column));
        Point::new(along.y, -along.x) * (turn * cos.hypot(sin))
    }
}

fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}

/// Scaled so that strong texture is 1, however little of the image has any.
fn relative(strength: Array2<f32>) -> Array2<f32> {
    let faint = 0.06 * quantile(strength.iter().copied(), 0.998);
    let strong = quantile(strength.iter().copied().filter(|&value| value > faint), 0.9);
    strength / strong.max(1e-4)
}

/// The cells whose texture stands above the paper's, and is not the mere fringe of a stronger one.
fn textured(strength: &Array2<f32>) -> Array2<bool> {
    let paper = (1.6 * quantile(strength.iter().copied(), 0.1)).clamp(0.1, 0.45);
    let above = Zip::from(strength)
        .and(&blur(strength, 8.0))
        .map_collect(|&own, &around| f32::from(own > paper.max(0.5 * around)));
    let mut skin = blur(&above, 2.0).mapv(|share| share > 0.6);
    let bare = Mask { origin: Point::default(), step: 1.0, cells: !&skin };
    let holes = bare.patches().into_iter().filter(|gap| gap.len() < LARGEST_HOLE);
    holes.flatten().filter_map(|at| bare.cell(at)).for_each(|cell| skin[cell] = true);
    skin
}

/// The chamfer distance to the nearest cell without skin, or to the image's edge.
fn depths(skin: &Array2<bool>) -> Array2<f32> {
    const BEHIND: [(isize, isize); 8] =
        [(0, -1), (-1, -1), (-1, 0), (-1, 1), (-1, -2), (-1, 2), (-2, -1), (-2, 1)];
    let steps = BEHIND
        .map(|(down, across)| (down, across, CELL as f32 * (down as f32).hypot(across as f32)));
    let mut depth = skin.mapv(|inside| if inside { f32::MAX } else { 0.0 });
    let mut order: Vec<Cell> =
        skin.indexed_iter().filter(|cell| *cell.1).map(|cell| cell.0).collect();
    for way in [1, -1] {
        for &(row, column) in &order {
            let through = steps.map(|(down, across, length)| {
                let from =
                    (row.wrapping_add_signed(way * down), column.wrapping_add_signed(way * across));
                depth.get(from).copied().unwrap_or(0.0) + length
            });
            depth[(row, column)] = through.into_iter().fold(depth[(row, column)], f32::min);
        }
        order.reverse();
    }
    depth
}

/// The deepest places, each well clear of those before it.
fn discs(depth: &Field<f32>) -> Vec<Disc> {
    let is_crest = |&(at, &own): &(Point, &f32)| {
        let near = Bounds { min: at, max: at }.padded(depth.step, 1.0);
        own >= SMALLEST_PAD
            && depth.cells_within(near).all(|cell| depth.cells[cell] < own + 0.5 * depth.step)
    };
    let mut crests: Vec<Disc> = depth.iter().filter(is_crest).map(|(at, &own)| (at, own)).collect();
    crests.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut discs: Vec<Disc> = Vec::new();
    for (at, radius) in crests {
        let is_part_of = |&(centre, size): &Disc| {
            let apart = at.distance(centre);
            // A finger tapers from its pad, while a smaller finger beside it has a neck between.
            let tapers = || {
                let between = (1..8).map(|step| at + (centre - at) * (step as f32 / 8.0));
                between.map(|at| depth.sample(at)).all(|here| here > 0.88 * radius)
            };
            apart < size + 0.7 * radius
                || radius < 0.8 * size && apart < size + 2.5 * radius && tapers()
        };
        if discs.len() < MOST_PADS && !discs.iter().any(is_part_of) {
            discs.push((at, radius));
        }
    }
    discs
}
