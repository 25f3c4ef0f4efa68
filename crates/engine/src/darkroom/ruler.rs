//! Finding a ruler in a photograph.
//!
//! Ridges, screens and rulings repeat too. What only a ruler has is a row of short lines of which
//! every fifth, or every second and fourth, is longer.

use rayon::prelude::*;

use super::negative::Negative;
use super::tray::develop;
use crate::geometry::{Orientation, Point};
use crate::print::{Field, Print, Scale};
use crate::signal::{Slopes, blur};

/// Each halving of the image answers for ticks this many of its pixels apart.
const SPACINGS: std::ops::RangeInclusive<usize> = 6..=17;
/// A halving with more pixels than this would show a ruler of too few ppi to be of use.
const LARGEST: usize = 7 << 20;
/// Places from which a row is followed lie this many pixels apart.
const CELL: usize = 8;
const LEAST_TICKS: usize = 11;
/// The least contrast of a tick.
const FAINTEST: f32 = 0.04;
/// A tick that marks five or a half is at least this many times as long as the others.
const LONGER: f32 = 1.12;

/// Two ticks of a ruler, in the image's pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FoundRuler {
    pub from: Point,
    pub to: Point,
    pub millimetres: f32,
    /// Whether it was read as sixteenths of an inch.
    pub is_in_inches: bool,
    /// The share by which its ticks are wider apart at one end. A slanted photograph does that.
    pub taper: f32,
}

impl FoundRuler {
    pub fn ppi(&self) -> f32 {
        self.from.distance(self.to) * 25.4 / self.millimetres
    }
}

#[derive(Clone, Copy)]
struct Tick {
    /// The end that lies further back along the ticks' common heading.
    start: Point,
    length: f32,
}

/// The longest ruler in the image, for the examiner to confirm.
pub fn find_ruler(print: &Print) -> Option<FoundRuler> {
    let negative = Negative::new(print);
    let frames = (0..8).map(|level| negative.whole(level)).filter(|frame| {
        frame.pixels() <= LARGEST && frame.rows.len().max(frame.columns.len()) >= 80
    });
    let mut best: Option<(f32, FoundRuler)> = None;
    for frame in frames {
        let cells = blur(&develop(&negative, &[], None, &frame).tones, 0.6);
        let flow = Slopes::new(&cells, CELL).orientations(5.0);
        let flow = Field { origin: Point::default(), step: CELL as f32, cells: flow };
        let image = Field { origin: Point::default(), step: 1.0, cells };
        let lined: Vec<_> = flow.iter().filter(|(_, [cos, sin])| cos.hypot(*sin) > 0.6).collect();
        let follow = |&(at, &lines): &(Point, &[f32; 2])| {
            let row = Row::at(&image, at, Orientation::from_doubled(lines).unit())?;
            row.read(&row.ticks(at)?)
        };
        for (span, found) in lined.par_iter().filter_map(follow).collect::<Vec<_>>() {
            // Of two readings that reach as far, the finer image's has the truer ends.
            let (pitch, span) = (frame.pitch(), span * frame.pitch());
            let found = FoundRuler { from: found.from * pitch, to: found.to * pitch, ..found };
            if best.is_none_or(|best| span > 1.02 * best.0)
                && Scale::BELIEVABLE_PPI.contains(&found.ppi())
            {
                best = Some((span, found));
            }
        }
    }
    best.map(|best| best.1)
}

/// Lines side by side.
struct Row<'a> {
    image: &'a Field<f32>,
    /// A step of one pixel along a line, and one across.
    along: Point,
    across: Point,
    spacing: f32,
    /// 1 if the lines are dark, else -1.
    sign: f32,
}

impl<'a> Row<'a> {
    /// The lines around `at`, if they repeat.
    fn at(image: &'a Field<f32>, at: Point, along: Point) -> Option<Self> {
        let across = Point::new(-along.y, along.x);
        let mut profile: [f32; 64] =
            std::array::from_fn(|step| image.sample(at + across * (step as f32 - 31.5)));
        let mean = profile.iter().sum::<f32>() / 64.0;
        profile.iter_mut().for_each(|tone| *tone -= mean);
        let likeness = |lag: usize| {
            let products = profile.iter().zip(&profile[lag..]).map(|(a, b)| a * b);
            products.sum::<f32>() / (64 - lag) as f32
        };
        let power = likeness(0);
        let is_peak = |&lag: &usize| {
            likeness(lag) > (0.5 * power).max(likeness(lag - 1)).max(likeness(lag + 1))
        };
        let lag = (3..=*SPACINGS.end()).find(is_peak).filter(|lag| SPACINGS.contains(lag))?;
        // Ticks are thinner than the gaps between them.
        let sign = -profile.iter().map(|tone| tone.powi(3)).sum::<f32>().signum();
        (power.sqrt() > FAINTEST / 3.0).then_some(Self {
            image,
            along,
            across,
            spacing: lag as f32,
            sign,
        })
    }

    /// How much a line through `at` stands out from the weaker of its sides.
    fn contrast(&self, at: Point) -> f32 {
        let tone =
            |step: f32| self.sign * self.image.sample(at + self.across * (step * self.spacing));
        tone(-0.45).min(tone(0.45)) - tone(0.0)
    }

    /// The middle of the line within `reach` spacings of `at`, and its contrast.
    fn line_near(&self, at: Point, reach: f32) -> Option<(Point, f32)> {
        let place = |step: f32| at + self.across * (step * reach * self.spacing / 4.0);
        let depth = |step: f32| -self.sign * self.image.sample(place(step));
        let deepest = (-4..=4_i8).map(f32::from).max_by(|&a, &b| depth(a).total_cmp(&depth(b)))?;
        let [before, middle, after] = [-1.0, 0.0, 1.0].map(|step| depth(deepest + step));
        let nudge = 0.5 * (after - before) / (2.0 * middle - before - after).max(1e-6);
        let found = place(deepest + nudge.clamp(-0.5, 0.5));
        let contrast = self.contrast(found);
        (contrast > FAINTEST && self.image.get(found).is_some()).then_some((found, contrast))
    }

    /// The whole of the line through `at`, unless it is too long or too short for a tick.
    fn tick(&self, at: Point, contrast: f32) -> Option<Tick> {
        let end = |way: f32| {
            let mut steps =
                (1..(24.0 * self.spacing) as u16).map(|step| 0.5 * way * f32::from(step));
            steps.find(|&far| self.contrast(at + self.along * far) < 0.4 * contrast)
        };
        let (back, on) = (end(-1.0)?, end(1.0)?);
        let tick = Tick { start: at + self.along * back, length: on - back };
        (tick.length > 0.7 * self.spacing).then_some(tick)
    }

    /// The ticks on both sides of `at`, in order, for as long as they come evenly.
    fn ticks(&self, at: Point) -> Option<Vec<Tick>> {
        let (seed, contrast) = self.line_near(at, 0.5)?;
        let mut ticks = vec![self.tick(seed, contrast)?];
        for way in [-1.0, 1.0] {
            let (mut at, mut spacing, mut shortest) = (seed, self.spacing, ticks[0].length);
            while let Some((next, contrast)) =
                self.line_near(at + self.across * (way * spacing), 0.25)
                && let Some(tick) = self.tick(next, contrast).filter(|_| ticks.len() < 1000)
            {
                spacing += 0.3 * ((next - at).dot(self.across).abs() - spacing);
                // The middles of the short ticks lead along the ruler, however it is sheared.
                let is_short = tick.length < LONGER * shortest;
                at = if is_short { tick.start + self.along * (tick.length / 2.0) } else { next };
                shortest = if is_short { 0.5 * (shortest + tick.length) } else { shortest };
                ticks.push(tick);
            }
            if way < 0.0 {
                ticks.reverse();
            }
        }
        (ticks.len() >= LEAST_TICKS).then_some(ticks)
    }

    /// The ruler that the ticks make, if they do, with the length of their row.
    fn read(&self, ticks: &[Tick]) -> Option<(f32, FoundRuler)> {
        let stands_out = |every: usize, among: usize| {
            let longer = |phase: &usize| {
                let own = (*phase..ticks.len()).step_by(every);
                let taller = |&at: &usize| {
                    let beside = [at.checked_sub(among), Some(at + among)].into_iter().flatten();
                    beside
                        .filter_map(|other| ticks.get(other))
                        .all(|other| ticks[at].length > LONGER * other.length)
                };
                own.len() >= 2 && 100 * own.clone().filter(taller).count() >= 85 * own.len()
            };
            (0..every).find(longer)
        };
        let (unit, every, first) = match stands_out(2, 1) {
            None => (1.0, 5, stands_out(5, 1)?),
            Some(_)
                if let Some(first) = stands_out(10, 2).filter(|_| stands_out(4, 2).is_none()) =>
            {
                (0.5, 10, first)
            }
            Some(_) => (25.4 / 16.0, 4, stands_out(4, 2)?),
        };
        let count = (ticks.len() - 1 - first) / every * every;

        // All ticks stand on one line, at their starts or at their ends.
        let foot = |tick: &Tick, share: f32| tick.start + self.along * (share * tick.length);
        let wobble = |share: f32| {
            let bend = |three: &[Tick]| {
                (foot(&three[0], share) + foot(&three[2], share) - foot(&three[1], share) * 2.0)
                    .length()
            };
            ticks.windows(3).map(bend).sum::<f32>() / (ticks.len() - 2) as f32
        };
        let share = [0.0, 0.5, 1.0].into_iter().min_by(|&a, &b| wobble(a).total_cmp(&wobble(b)))?;
        if wobble(share) > 0.2 * self.spacing || count < 2 * every {
            return None;
        }
        let inward = self.along * ((0.5 - share) * 0.8 * self.spacing);
        let place = |at: usize| {
            let on_tick = foot(&ticks[at], share) + inward;
            self.line_near(on_tick, 0.2).map_or(on_tick, |line| line.0)
        };
        let [from, middle, to] = [0, count / 2, count].map(|at| place(first + at));
        let near = from.distance(middle) / (count / 2) as f32;
        let far = middle.distance(to) / (count - count / 2) as f32;
        let taper = 2.0 * (near.max(far) / near.min(far) - 1.0);
        let millimetres = unit * count as f32;
        let found = FoundRuler { from, to, millimetres, is_in_inches: every == 4, taper };
        Some((foot(&ticks[0], share).distance(foot(&ticks[ticks.len() - 1], share)), found))
    }
}
