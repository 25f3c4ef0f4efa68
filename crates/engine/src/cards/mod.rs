//! Cards, slaps and palms: which skin lies where, and whether the fingers are in sequence.
//!
//! Nothing here knows a form. `skin` finds the pads of the fingers by their texture, `rows` finds
//! the rolled ones by their even spacing, and `slap` finds four fingers by the shape of a hand.
//! `card` chooses the naming on which all of those and the ridges agree. `docs/cards.md` has more.

mod card;
mod palm;
mod rows;
mod screening;
mod sequence;
mod skin;
mod slap;

pub use screening::{judge_fingers, screen};
pub use sequence::{Fingertip, SAME_SKIN, check_sequence};
use skin::Skin;

use crate::analysis::{Error, Exemplar, WholePrint};
use crate::geometry::Point;
use crate::print::{Field, Markup, Position, Print, Segment};
use crate::ridges::Ridges;

/// An image of unstated position with fewer analysis pixels than this shows one finger.
const SMALLEST_IMAGE: f32 = 0.7e6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Card,
    /// Several fingers, or both thumbs, pressed at once.
    Slap,
    Palm,
}

/// The parts of an exemplar. A single finger has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Split {
    pub kind: Option<Kind>,
    pub segments: Vec<Segment>,
    /// What is out of sequence, missing or assumed.
    pub remarks: Vec<String>,
}

impl Split {
    /// Raised whenever a change here could move or rename a segment, so that galleries follow.
    pub const VERSION: u32 = 1;

    /// `zoom` is the number of analysis pixels to one of the image's own, and `stated` is what the
    /// image is said to show.
    pub fn of(exemplar: &Exemplar, zoom: f32, stated: Option<Position>) -> Self {
        Self::find(&exemplar.grey, Some(&exemplar.ridges), stated).scaled(zoom.recip())
    }

    /// As [`Self::of`], but boxes that a transaction or an examiner has `given` prevail.
    pub fn unless_given(
        given: &[Segment],
        exemplar: &Exemplar,
        zoom: f32,
        stated: Option<Position>,
    ) -> Self {
        match given {
            [] => Self::of(exemplar, zoom, stated),
            _ => Self { segments: given.to_vec(), ..Self::default() },
        }
    }

    /// What an image shows, from its texture alone. That takes a tenth of the time of reading it.
    pub fn glance(print: &Print, markup: &Markup) -> Result<Option<Kind>, Error> {
        Ok(Self::find(&WholePrint::grey(print, markup)?, None, None).kind)
    }

    /// Whether an image that is said to show this can have parts.
    pub fn applies_to(stated: Option<Position>) -> bool {
        stated.is_none_or(|stated| match stated.is_palm() {
            true => palm::has_parts(stated),
            false => (2..=5).contains(&shown_by(stated).len()),
        })
    }

    fn find(grey: &Field<f32>, ridges: Option<&Ridges>, stated: Option<Position>) -> Self {
        let size = grey.bounds().size();
        if !Self::applies_to(stated) || stated.is_none() && size.x * size.y < SMALLEST_IMAGE {
            return Self::default();
        }
        let skin = Skin::of(grey);
        let found = match stated {
            Some(palm) if palm.is_palm() => palm::split(&skin, stated),
            Some(_) => slap::split(&skin, stated).or_else(|| {
                Some(Self::remark("its fingers could not be told apart, so a list names none"))
            }),
            None => card::split(&skin, ridges)
                .or_else(|| palm::split(&skin, None))
                .or_else(|| slap::split(&skin, None)),
        };
        let mut split = found.unwrap_or_default();
        split.segments.sort_by_key(|own| (own.position.is_palm(), !own.rolled, own.position));
        split
    }

    fn remark(text: &str) -> Self {
        Self { remarks: vec![text.into()], ..Self::default() }
    }

    fn scaled(self, factor: f32) -> Self {
        Self { segments: self.segments.iter().map(|own| own.scaled(factor)).collect(), ..self }
    }
}

/// Those of the ten fingers that an impression of this position may show.
fn shown_by(position: Position) -> Vec<Position> {
    Position::fingers().filter(|&finger| position.may_show(finger)).collect()
}

/// The top of an upright image.
const UP: Point = Point::new(0.0, -1.0);

/// `step` in a frame whose top lies along the unit step `up`: x to its right, and y down.
fn in_frame(step: Point, up: Point) -> Point {
    Point::new(step.dot(Point::new(-up.y, up.x)), -step.dot(up))
}

/// The inverse of [`in_frame`].
fn out_of_frame(step: Point, up: Point) -> Point {
    Point::new(-up.y, up.x) * step.x - up * step.y
}

fn unit(step: Point) -> Point {
    step * step.length().max(f32::MIN_POSITIVE).recip()
}

/// In radians, from 0 to π.
fn angle_between(a: Point, b: Point) -> f32 {
    unit(a).dot(unit(b)).clamp(-1.0, 1.0).acos()
}

fn listed(positions: impl IntoIterator<Item = Position>) -> String {
    let names: Vec<_> = positions.into_iter().map(|position| position.to_string()).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
