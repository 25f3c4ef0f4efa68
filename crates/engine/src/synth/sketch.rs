//! A finger's flow as an estimator might see it, with no image drawn: what classifiers train on.

use std::f32::consts::FRAC_PI_2;

use super::exemplar::{plain_contact, rolled_contact};
use super::noise::Noise;
use super::pattern::Pattern;
use super::ramp;
use super::random::{Purpose, Random};
use crate::flow::smoothed;
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, FlowField, PatternClass, SingularPoints};

/// A loop has a ridge between its delta and its core's own ridge. Nearer than this, in pixels,
/// there is none, and the pattern is a tented arch.
const RIDGE_COUNT_OF_ONE: f32 = 28.0;
/// A crest is a tent if its ridges turn by more than this, a right angle, within [`CREST`] pixels.
const TENT: f32 = 1.57;
const CREST: f32 = 24.0;

/// Covers more of each class than [`super::Finger`] does, up to the borders between them.
#[derive(Debug, Clone)]
pub struct Sketch {
    pub class: PatternClass,
    pub flow: FlowField,
}

/// A local steepening of an arch, which a little more would split into a core and a delta.
#[derive(Default)]
struct Crest {
    at: Point,
    width: f32,
    steepness: f32,
}

impl Sketch {
    /// The classes take turns by `number`.
    pub fn new(seed: u64, number: u64) -> Self {
        let random = &mut Random::new(Purpose::Patch, &[seed, number, u64::MAX]);
        let class = PatternClass::ALL[(number % 5) as usize];
        let (pattern, crest) = design(random, class);
        let contact =
            if random.chance(0.75) { rolled_contact(random) } else { plain_contact(random) };
        let (turn, size) = (0.16 * random.normal(), random.scale(0.85, 1.2));
        let axes = [Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
            .map(|axis| (axis + random.offset(0.09, 0.09)).rotated(turn) * size);
        let (shift, bend) = (random.offset(45.0, 70.0), random.within(0.0007));
        let most = if pattern.singular.cores.is_empty() || class == PatternClass::TentedArch {
            0.1
        } else {
            0.45
        };
        let (swirl, reach) = (most * random.normal(), random.between(70.0, 160.0));
        let hub = pattern.singular.cores.first().copied().unwrap_or_default();
        let warped = |upright: Point| {
            let offset = upright + Point::new(bend * upright.y * upright.y, 0.0) - hub;
            let turn = swirl / (1.0 + offset.dot(offset) / (reach * reach)).powi(2);
            hub + offset.rotated(turn)
        };
        let (unrest, smudges, errors) =
            (Noise::new(random, 22.0), Noise::new(random, 30.0), Noise::new(random, 14.0));
        let (unrest_size, cleanness) = (random.between(0.01, 0.09), random.between(0.0, 4.0));
        let (smudge_error, smudge_loss) =
            (random.sometimes(0.6, 0.1, 0.7), random.between(0.3, 1.3));
        let step = if random.chance(0.7) { 8.0 } else { 16.0 };
        let flow = Field::from_fn(Bounds::default().padded(240.0, 16.0), step, |at| {
            let upright = Point::new((at + shift).dot(axes[0]), (at + shift).dot(axes[1]));
            if contact.depth(upright) < 0.0 {
                return [0.0; 2];
            }
            let place = warped(upright);
            let on_finger = crest.orientation(&pattern, place).unit();
            // Where a step right and a step down go on the finger; inverting them brings it back.
            let [right, down] = [(axes[0].x, axes[1].x), (axes[0].y, axes[1].y)]
                .map(|step| warped(upright + step.into()) - place);
            let along = Point::new(
                down.y * on_finger.x - down.x * on_finger.y,
                right.x * on_finger.y - right.y * on_finger.x,
            );
            let smudge = ramp(1.5 * (smudges.at(at) - cleanness));
            let error = unrest_size * unrest.at(at) + smudge * smudge_error * errors.at(at);
            let trust = (1.0 - smudge_loss * smudge).max(0.0);
            Orientation::of(along).turned(error).doubled().map(|part| part * trust)
        });
        let mut soft = smoothed(&flow, random.between(3.0, 13.0));
        soft.cells.zip_mut_with(&flow.cells, |soft, sharp| {
            *soft = if *sharp == [0.0; 2] { *sharp } else { *soft };
        });
        Self { class, flow: soft }
    }
}

impl Crest {
    fn orientation(&self, pattern: &Pattern, at: Point) -> Orientation {
        let offset = at - self.at;
        let spread = offset.x.powi(2) + (0.6 * offset.y).powi(2) + self.width.powi(2) + 1e-3;
        let turn = -0.5 * (2.0 * self.steepness * self.width * offset.x / spread).atan();
        pattern.orientation(at).turned(turn)
    }

    /// The most that the ridges turn across the crest.
    fn sharpness(&self, pattern: &Pattern) -> f32 {
        let turn = |down: i32| {
            let [left, right] = [-0.5, 0.5].map(|side| {
                let at = self.at + Point::new(side * CREST, 10.0 * down as f32);
                self.orientation(pattern, at).minus(Orientation::default())
            });
            left - right
        };
        (-3..=3).map(turn).fold(0.0, f32::max)
    }
}

fn design(random: &mut Random, class: PatternClass) -> (Pattern, Crest) {
    use PatternClass::*;
    let hub = random.offset(15.0, 25.0);
    let pattern = match class {
        Arch => return arch(random, hub, class),
        TentedArch if random.chance(0.2) => return arch(random, hub, class),
        TentedArch if random.chance(0.85) => small_pair(random, hub, class),
        LeftLoop | RightLoop if random.chance(0.35) => small_pair(random, hub, class),
        LeftLoop | RightLoop if random.chance(0.3) => long_loop(random, class),
        Whorl if random.chance(0.65) => odd_whorl(random),
        _ => Pattern::new(random, class),
    };
    (pattern, Crest::default())
}

/// An arch with no singular points, whose crest makes it plain or tented.
fn arch(random: &mut Random, hub: Point, class: PatternClass) -> (Pattern, Crest) {
    loop {
        let pattern = Pattern::new(random, PatternClass::Arch);
        let steepness =
            if random.chance(0.2) { random.within(0.4) } else { random.scale(0.3, 5.0) };
        let crest = Crest { at: hub, width: random.scale(10.0, 90.0), steepness };
        let tented = crest.sharpness(&pattern) > TENT * random.scale(0.85, 1.15);
        if tented == (class == PatternClass::TentedArch) {
            return (pattern, crest);
        }
    }
}

/// A loop whose delta lies far below, so that it stands nearly upright.
fn long_loop(random: &mut Random, class: PatternClass) -> Pattern {
    let mut pattern = Pattern::new(random, PatternClass::TentedArch);
    let side = if class == PatternClass::LeftLoop { 1.0 } else { -1.0 };
    let offset = Point::new(side * random.between(20.0, 120.0), random.between(130.0, 280.0));
    let core = pattern.singular.cores[0] - Point::new(0.0, 0.25 * offset.y);
    pattern.singular = SingularPoints { cores: vec![core], deltas: vec![core + offset] };
    pattern.joint = core.y + offset.y + random.between(60.0, 120.0);
    pattern
}

/// An arch with a core and a delta close together, which their offset makes a `class`.
fn small_pair(random: &mut Random, hub: Point, class: PatternClass) -> Pattern {
    let mut pattern = Pattern::new(random, PatternClass::Arch);
    let drawn = std::iter::repeat_with(|| {
        let (distance, bearing) = (random.scale(18.0, 105.0), random.within(0.9));
        // The loop opens as far to one side of straight down as the delta lies to the other.
        let aside = distance * (2.0 * bearing).clamp(-FRAC_PI_2, FRAC_PI_2).sin();
        let made = match aside / (RIDGE_COUNT_OF_ONE * random.scale(0.5, 2.0)) {
            1.0.. => PatternClass::LeftLoop,
            ..-1.0 => PatternClass::RightLoop,
            _ => PatternClass::TentedArch,
        };
        (made, Point::new(0.0, distance).rotated(bearing))
    });
    let offset = drawn.filter(|(made, _)| *made == class).map(|(_, offset)| offset).next();
    let offset = offset.unwrap_or_default();
    let core = hub - offset * 0.6;
    pattern.singular = SingularPoints { cores: vec![core], deltas: vec![core + offset] };
    pattern
}

/// Central pockets, whose one delta is close to the centre, long whorls, and wide double loops.
fn odd_whorl(random: &mut Random) -> Pattern {
    let side = random.sign();
    let class = if side > 0.0 { PatternClass::LeftLoop } else { PatternClass::RightLoop };
    let pocket = random.chance(0.55);
    let mut pattern = Pattern::new(random, if pocket { class } else { PatternClass::Whorl });
    let SingularPoints { cores, deltas } = &mut pattern.singular;
    let top = cores[0];
    if pocket {
        let down = Point::new(0.0, 1.0).rotated(-side * random.between(0.2, 0.8));
        let lower = top + down * random.between(18.0, 60.0);
        cores.push(lower);
        deltas.push(lower + down.rotated(random.within(0.5)) * random.between(25.0, 110.0));
    } else {
        let apart =
            Point::new(0.0, random.scale(35.0, 230.0)).rotated(side * random.between(0.0, 1.2));
        *cores = vec![top - apart * 0.4, top + apart * 0.6];
        let (low, wide) = (0.35 * apart.y, 0.4 * apart.x.abs());
        deltas.iter_mut().for_each(|at| *at = *at + Point::new(wide.copysign(at.x), low));
        pattern.joint += low;
    }
    pattern
}
