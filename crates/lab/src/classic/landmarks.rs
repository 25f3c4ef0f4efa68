//! What the classic minutia matchers keep of a print.

use engine::geometry::{Direction, Point};
use engine::print::{Field, FlowField, Mask, Minutia};

/// More than this many minutiae, about a rolled print's, are cut to the most confident.
const MOST_MINUTIAE: usize = 120;
/// A faint print keeps this many, however doubtful.
const FEWEST_MINUTIAE: usize = 12;
/// A ridge is sampled this often to each side of its minutia, about one ridge period apart.
pub(super) const RIDGE_SAMPLES: usize = 5;
const RIDGE_STEP: f32 = 9.0;
pub(super) const NEIGHBOURS: usize = 8;
/// The least clarity at which minutiae would have been seen.
const SEEN: f32 = 0.3;

/// Minutiae, each with its ridge, and the area in which they were sought.
#[derive(Debug, Clone, PartialEq)]
pub struct Landmarks {
    pub(super) minutiae: Vec<Minutia>,
    pub(super) anchors: Vec<Anchor>,
    seen: Mask,
    flow: FlowField,
}

/// A minutia's surroundings, in the frame of its own ridge.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Anchor {
    pub axis: Direction,
    /// How far the ridge lies to the side of the axis, behind the minutia and ahead of it.
    pub ridge: [[f32; RIDGE_SAMPLES]; 2],
    /// Of the nearest minutiae: x, y, and the cosine and sine of their directions.
    pub neighbours: [[f32; NEIGHBOURS]; 4],
}

impl Landmarks {
    /// The confidence below which Ridgeline's extractor prunes a minutia for these matchers.
    pub const PRUNED_BELOW: f32 = 0.25;

    /// The dependable ones among `minutiae`, which come most confident first.
    pub fn pruned(minutiae: &[Minutia], flow: &FlowField) -> Self {
        Self::new(Self::dependable(minutiae).to_vec(), flow)
    }

    pub(super) fn dependable(minutiae: &[Minutia]) -> &[Minutia] {
        let sure = minutiae.iter().filter(|m| m.confidence >= Self::PRUNED_BELOW).count();
        &minutiae[..sure.clamp(FEWEST_MINUTIAE, MOST_MINUTIAE).min(minutiae.len())]
    }

    /// The vectors of `flow` are as long as the ridges are clear.
    pub fn new(mut minutiae: Vec<Minutia>, flow: &FlowField) -> Self {
        minutiae.truncate(MOST_MINUTIAE);
        Self {
            anchors: minutiae.iter().map(|m| Anchor::new(m, &minutiae, flow)).collect(),
            seen: flow.map(|_, &[cos, sin]| cos.hypot(sin) >= SEEN),
            flow: flow.clone(),
            minutiae,
        }
    }

    pub fn minutiae(&self) -> &[Minutia] {
        &self.minutiae
    }

    /// As seen in a mirror at x = 0.
    pub fn mirrored(&self) -> Self {
        let flip = |at: Point| Point::new(-at.x, at.y);
        let minutia =
            |m: &Minutia| Minutia { at: flip(m.at), direction: m.direction.mirrored(), ..*m };
        Self::new(self.minutiae.iter().map(minutia).collect(), &mirrored_flow(&self.flow))
    }

    pub(super) fn sees(&self, at: Point) -> bool {
        self.seen.contains(at)
    }
}

impl Anchor {
    fn new(minutia: &Minutia, all: &[Minutia], flow: &FlowField) -> Self {
        let [behind, ahead] =
            [-1.0, 1.0].map(|sign| follow(flow, minutia.at, minutia.direction.unit() * sign));
        let axis = Direction::of(ahead[1] - behind[1]);
        let local = |at: Point| (at - minutia.at).rotated(-axis.radians());
        let mut others: Vec<&Minutia> = all.iter().filter(|other| other.at != minutia.at).collect();
        others.sort_by_key(|other| (other.at.distance(minutia.at) * 16.0) as u32);
        // A place that stays empty has no direction, so it agrees with nothing.
        let mut neighbours = [[0.0; NEIGHBOURS]; 4];
        for (place, other) in others.into_iter().take(NEIGHBOURS).enumerate() {
            let (at, heading) = (local(other.at), other.direction.turned(-axis.radians()).unit());
            for (part, value) in neighbours.iter_mut().zip([at.x, at.y, heading.x, heading.y]) {
                part[place] = value;
            }
        }
        Self { axis, ridge: [behind, ahead].map(|side| side.map(|at| local(at).y)), neighbours }
    }
}

/// The course of the ridge that leaves `at` along `heading`. It runs straight where the flow is unknown.
fn follow(flow: &FlowField, mut at: Point, mut heading: Point) -> [Point; RIDGE_SAMPLES] {
    std::array::from_fn(|_| {
        let midway = at + heading * (0.5 * RIDGE_STEP);
        if flow.sample(midway) != [0.0; 2] {
            let along = flow.orientation(midway).unit();
            heading = along * along.dot(heading).signum();
        }
        at = at + heading * RIDGE_STEP;
        at
    })
}

pub(super) fn mirrored_flow(flow: &FlowField) -> FlowField {
    flipped(flow, |&[cos, sin]| [cos, -sin])
}

/// A field as seen in a mirror at x = 0.
pub(super) fn flipped<T>(field: &Field<T>, value: impl Fn(&T) -> T) -> Field<T> {
    let last = field.cells.ncols().saturating_sub(1);
    let cell = |(row, column)| value(&field.cells[(row, last - column)]);
    let origin = Point::new(-field.bounds().max.x, field.origin.y);
    Field { origin, ..field.with(ndarray::Array2::from_shape_fn(field.cells.dim(), cell)) }
}
