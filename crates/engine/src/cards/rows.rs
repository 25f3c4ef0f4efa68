//! The rolled prints of a card: large pads at even steps along a line, five to a hand.

use super::skin::Pad;
use super::{angle_between, in_frame, unit};
use crate::geometry::Point;

pub(super) const BOXES: usize = 5;
/// The distance from box to box, in analysis pixels: 24 to 64 mm.
const PITCH: std::ops::Range<f32> = 480.0..1250.0;
/// The radii of a rolled print, and of one that is full.
const RADII: std::ops::Range<f32> = 110.0..430.0;
const FULL: f32 = 220.0;
/// How far a print may lie from the middle of its box: along the row in pitches, and across it.
const ALONG: f32 = 0.36;
const ACROSS: f32 = 260.0;

#[derive(Debug, Clone)]
pub(super) struct Row {
    /// From the first print to the last, with a gap where a box is empty.
    pub pads: Vec<Option<usize>>,
    /// The middle of the first of those boxes, and the step to the next.
    pub start: Point,
    pub step: Point,
    merit: f32,
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = usize> {
        self.pads.iter().flatten().copied()
    }

    pub fn middle(&self) -> Point {
        self.start + self.step * ((self.pads.len() - 1) as f32 / 2.0)
    }

    /// The same row, running the way of `heading`.
    pub fn towards(mut self, heading: Point) -> Self {
        if self.step.dot(heading) < 0.0 {
            self.start = self.start + self.step * (self.pads.len() - 1) as f32;
            self.step = self.step * -1.0;
            self.pads.reverse();
        }
        self
    }

    /// The pads nearest to five boxes, if at least three have one.
    fn gather(pads: &[Pad], large: &[usize], start: Point, step: Point) -> Option<Self> {
        let (pitch, up) = (step.length(), unit(Point::new(step.y, -step.x)));
        let mut boxes = [None::<(usize, f32)>; BOXES];
        let mut merit = 0.0;
        for &index in large {
            let Pad { centre, radius, tip, .. } = pads[index];
            let Point { x, y } = in_frame(centre - start, up);
            let (place, worth) =
                ((x / pitch).round(), (radius / FULL).min(1.2).powi(2) * (0.6 + 0.4 * tip));
            if y.abs() > ACROSS || !(0.0..BOXES as f32).contains(&place) {
                continue;
            }
            let astray = Point::new((x / pitch - place) / ALONG, y / ACROSS);
            let fit = worth * (1.0 - 0.3 * astray.dot(astray));
            // Prints between the boxes tell against a row: the plain impressions lie so.
            merit -= 0.6 * worth;
            let held = &mut boxes[place as usize];
            if astray.x.abs() < 1.0 && held.is_none_or(|(_, other)| fit + 0.6 * worth > other) {
                *held = Some((index, fit + 0.6 * worth));
            }
        }
        merit += boxes.iter().flatten().map(|held| held.1).sum::<f32>();
        let (first, last) =
            (boxes.iter().position(Option::is_some)?, boxes.iter().rposition(Option::is_some)?);
        let found: Vec<_> =
            boxes[first..=last].iter().map(|held| held.map(|held| held.0)).collect();
        let placed = found
            .iter()
            .enumerate()
            .filter_map(|(place, pad)| Some((place as f32, pads[(*pad)?].centre)));
        let placed: Vec<_> = placed.collect();
        (placed.len() >= 3).then(|| {
            let (start, step) = line_through(&placed);
            Self { pads: found, start, step, merit }
        })
    }

    fn can_lie_beside(&self, other: &Self) -> bool {
        let other = &other.clone().towards(self.step);
        let apart = in_frame(other.middle() - self.middle(), unit(self.step)).x.abs();
        angle_between(self.step, other.step) < 0.2
            && (self.step.length() / other.step.length()).ln().abs() < 0.22
            && apart > 1.5 * ACROSS
            && self.filled().all(|own| other.filled().all(|pad| pad != own))
    }
}

/// The least-squares start and step of points that have these numbers.
fn line_through(placed: &[(f32, Point)]) -> (Point, Point) {
    let share = (placed.len() as f32).recip();
    let mean = placed.iter().map(|own| own.0).sum::<f32>() * share;
    let sum = |weight: &dyn Fn(f32) -> f32| {
        placed.iter().fold(Point::default(), |sum, &(number, at)| sum + at * weight(number))
    };
    let spread: f32 = placed.iter().map(|own| (own.0 - mean).powi(2)).sum();
    let step = sum(&|number| (number - mean) / spread);
    (sum(&|_| share) - step * mean, step)
}

/// Two rows, or one that is full, or none.
pub(super) fn find(pads: &[Pad]) -> Vec<Row> {
    let is_large = |&index: &usize| RADII.contains(&pads[index].radius) && pads[index].tip > 0.05;
    let large: Vec<usize> = (0..pads.len()).filter(is_large).collect();
    let mut rows = Vec::new();
    for (first, second) in
        large.iter().flat_map(|&a| large.iter().filter(move |&&b| a < b).map(move |&b| (a, b)))
    {
        let (from, to) = (pads[first].centre, pads[second].centre);
        for boxes in 2..BOXES {
            let step = (to - from) * (boxes as f32).recip();
            let starts = (0..BOXES - boxes).map(|before| from - step * before as f32);
            let starts = starts.filter(|_| PITCH.contains(&step.length()));
            rows.extend(starts.filter_map(|start| Row::gather(pads, &large, start, step)));
        }
    }
    rows.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let Some(best) = rows.first().filter(|best| best.merit > 1.5).cloned() else {
        return Vec::new();
    };
    let is_partner = |other: &&Row| {
        other.merit > 0.45 * best.merit
            && best.filled().count() + other.filled().count() >= 7
            && best.can_lie_beside(other)
    };
    match rows.iter().find(is_partner) {
        Some(other) => vec![other.clone().towards(best.step), best],
        None if best.filled().count() == BOXES && best.merit > 3.0 => vec![best],
        None => Vec::new(),
    }
}
