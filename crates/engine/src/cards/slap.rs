//! Fingers that were pressed together: the pads that lie as a hand's fingertips do.

use std::f32::consts::PI;

use super::skin::{Named, Pad, Skin};
use super::{Kind, Split, UP, angle_between, in_frame, listed, shown_by, unit};
use crate::geometry::{Point, Rigid};
use crate::print::Position;

/// The tips of a right hand from the index to the little finger, in distances from finger to finger.
const HAND: [Point; 4] =
    [Point::new(0.0, 0.55), Point::new(1.0, 0.0), Point::new(2.0, 0.35), Point::new(3.0, 1.45)];
/// How much hands differ from that, across the fingers and along them.
const SPREAD: Point = Point::new(0.2, 0.4);
/// The logarithms of the fingers' widths, against their mean.
const WIDTHS: [f32; 4] = [0.03, 0.05, 0.02, -0.1];
/// The furthest that neighbouring tips lie apart, in analysis pixels.
const STRIDE: f32 = 850.0;
/// Only so many of the likeliest pads are tried.
const MOST_TRIED: usize = 24;
/// With nothing stated, a hand needs this merit. A rival within `DOUBT` of the best is mentioned.
const CONVINCING: f32 = 12.0;
const DOUBT: f32 = 1.5;
/// The radii of a thumb that is pressed flat.
pub(super) const THUMB: std::ops::Range<f32> = 95.0..215.0;

/// One way to take some pads for the four fingers of a hand.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub left: bool,
    /// From the index to the little finger.
    pub pads: [Option<usize>; 4],
    pub up: Point,
    /// About a log likelihood ratio.
    pub merit: f32,
}

/// `digit` runs from 0 for the thumb.
pub(super) fn finger(left: bool, digit: usize) -> Position {
    Position::fingers().nth(5 * usize::from(left) + digit).unwrap_or(Position::RIGHT_THUMB)
}

impl Reading {
    pub fn named(self) -> impl Iterator<Item = Named> {
        let name = move |(digit, pad): (usize, Option<usize>)| {
            Some(Named {
                pad: pad?,
                position: finger(self.left, digit),
                rolled: false,
                up: self.up,
            })
        };
        (1..).zip(self.pads).filter_map(name)
    }

    pub fn count(self) -> usize {
        self.pads.iter().flatten().count()
    }

    pub fn shares_pads(self, other: Self) -> bool {
        self.pads.iter().any(|pad| pad.is_some() && other.pads.contains(pad))
    }

    pub fn middle(self, pads: &[Pad]) -> Point {
        let sum = self.named().fold(Point::default(), |sum, own| sum + pads[own.pad].centre);
        sum * (self.count() as f32).recip()
    }
}

/// Every plausible reading of the `free` pads, best first. Fingers are expected to point `up`.
pub(super) fn readings(pads: &[Pad], free: &[usize], up: Point) -> Vec<Reading> {
    let mut free: Vec<usize> = free.iter().copied().filter(|&pad| pads[pad].tip > 0.03).collect();
    free.sort_by(|&a, &b| {
        (pads[b].tip * pads[b].radius).total_cmp(&(pads[a].tip * pads[a].radius))
    });
    free.truncate(MOST_TRIED);
    let mut chains = vec![[None; 4]];
    for slot in 0..4 {
        let longer = |chain: [Option<usize>; 4]| {
            let last = (0..slot).rev().find_map(|before| Some((slot - before, chain[before]?)));
            let follows = move |&pad: &usize| {
                let is_near = |(gap, last): (usize, usize)| {
                    pads[pad].centre.distance(pads[last].centre) < STRIDE * (gap as f32).sqrt()
                };
                !chain.contains(&Some(pad)) && last.is_none_or(is_near)
            };
            let choices = free.iter().copied().filter(follows).map(Some).chain([None]);
            choices
                .map(move |pad| std::array::from_fn(|at| if at == slot { pad } else { chain[at] }))
        };
        chains = chains.into_iter().flat_map(longer).collect();
    }
    let both = chains.into_iter().flat_map(|chain| [(false, chain), (true, chain)]);
    let mut all: Vec<_> =
        both.filter_map(|(left, chain)| judge(pads, &free, left, chain, up)).collect();
    all.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    all
}

fn judge(
    pads: &[Pad],
    free: &[usize],
    left: bool,
    chain: [Option<usize>; 4],
    upright: Point,
) -> Option<Reading> {
    let side = if left { -1.0 } else { 1.0 };
    let tips = (0..4).filter_map(|slot| {
        Some((slot, Point::new(side * HAND[slot].x, HAND[slot].y), pads[chain[slot]?]))
    });
    let tips: Vec<(usize, Point, Pad)> = tips.collect();
    if tips.len() < 2 {
        return None;
    }
    let mean = |of: &dyn Fn(&(usize, Point, Pad)) -> Point| {
        tips.iter().fold(Point::default(), |sum, tip| sum + of(tip)) * (tips.len() as f32).recip()
    };
    let (model, middle, bend) =
        (mean(&|tip| tip.1), mean(&|tip| tip.2.centre), mean(&|tip| tip.2.bend));
    let size = |of: &dyn Fn(&(usize, Point, Pad)) -> Point| {
        tips.iter().map(|tip| of(tip).length()).sum::<f32>()
    };
    let pitch = size(&|tip| tip.2.centre - middle) / size(&|tip| tip.1 - model);
    let width = mean(&|tip| Point::new(tip.2.radius.ln() - WIDTHS[tip.0], 0.0)).x;
    let cost = |off: f32, spread: f32, most: f32| (0.5 * (off / spread).powi(2)).min(most);
    let sizes = tips.iter().map(|tip| cost(tip.2.radius.ln() - WIDTHS[tip.0] - width, 0.15, 4.0));
    let worth = tips.iter().map(|tip| 2.5 + 5.0 * tip.2.tip).sum::<f32>()
        - sizes.sum::<f32>()
        - cost(pitch.ln() - width - 2.8_f32.ln(), 0.25, f32::MAX);

    let fitted =
        Rigid::fit(&tips.iter().map(|tip| (tip.1, tip.2.centre)).collect::<Vec<_>>())?.rotation;
    let turned = |step: i32| {
        let up = UP.rotated(fitted + 0.08 * step as f32);
        let astray = |(_, ideal, pad): &(usize, Point, Pad)| {
            let off = in_frame(pad.centre - middle, up) * pitch.recip() - (*ideal - model);
            let slant = angle_between(pad.axis, up);
            cost(off.x, SPREAD.x, 12.0)
                + cost(off.y, SPREAD.y, 8.0)
                + pad.axis.length() * cost(slant.min(PI - slant), 0.2, 2.5)
        };
        // A scan may lie any way round, so leaning costs only so much.
        let lean = cost(angle_between(up, upright), 0.45, 4.0);
        (
            up,
            worth
                - tips.iter().map(astray).sum::<f32>()
                - lean
                - 6.0 * bend.dot(up).clamp(-0.3, 0.3),
        )
    };
    let (up, merit) = (-4..=4).map(turned).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let above = |(_, _, pad): &(usize, Point, Pad)| shadow(pads, free.iter().copied(), pad, up);
    let merit = (merit > 0.0).then(|| merit - 5.0 * tips.iter().map(above).sum::<f32>())?;
    (merit > 0.0).then_some(Reading { left, pads: chain, up, merit })
}

/// From 0 to 1: how surely `pad` is a lower joint of one of `others`.
pub(super) fn shadow(
    pads: &[Pad],
    others: impl Iterator<Item = usize>,
    pad: &Pad,
    up: Point,
) -> f32 {
    let covers = |other: &Pad| {
        let Point { x, y } = in_frame(pad.centre - other.centre, up) * other.radius.recip();
        x.abs() < 1.1 && (1.0..7.0).contains(&y) && other.radius > 0.75 * pad.radius
    };
    let covering = others.map(|other| pads[other]).filter(covers);
    covering.map(|other| (other.tip + 0.3 - 0.8 * pad.tip).clamp(0.0, 1.0)).fold(0.0, f32::max)
}

/// An image of fingers alone.
pub(super) fn split(skin: &Skin, stated: Option<Position>) -> Option<Split> {
    let expected = stated.map(shown_by).unwrap_or_default();
    let hands = |left| expected.iter().any(|position| (position.code() > 5) == left);
    let (named, mut remarks) = match expected[..] {
        [right, left] if hands(false) && hands(true) => {
            (pair(skin, [left, right], 0.1)?, Vec::new())
        }
        _ => fingers(skin, stated).or_else(|| stated.is_none().then(|| thumbs(skin))?)?,
    };
    let smallest = named.iter().map(|own| skin.pads[own.pad].radius).fold(f32::MAX, f32::min);
    let tips = skin.pads.iter().filter(|pad| pad.tip > 0.8 && pad.radius >= smallest);
    if stated.is_none() && tips.count() > named.len() + 2 {
        return Some(Split::remark(
            "it shows several prints in no layout that names them, so a list names no finger",
        ));
    }
    let lacking =
        expected.into_iter().filter(|&finger| named.iter().all(|own| own.position != finger));
    let lacking = listed(lacking);
    remarks
        .extend((!lacking.is_empty()).then(|| format!("the {lacking} could not be found on it")));
    Some(Split { kind: Some(Kind::Slap), segments: skin.segments(&named), remarks })
}

fn fingers(skin: &Skin, stated: Option<Position>) -> Option<(Vec<Named>, Vec<String>)> {
    let all = readings(&skin.pads, &(0..skin.pads.len()).collect::<Vec<_>>(), UP);
    let is_possible = |reading: &&Reading| match stated {
        Some(stated) => reading.named().all(|own| stated.may_show(own.position)),
        None => reading.count() >= 3 && reading.merit > CONVINCING,
    };
    let best = *all.iter().find(is_possible)?;
    let renames = |other: &&Reading| {
        other
            .named()
            .any(|own| best.named().any(|it| it.pad == own.pad && it.position != own.position))
    };
    let rival = all
        .iter()
        .filter(is_possible)
        .find(renames)
        .filter(|rival| rival.merit > best.merit - DOUBT);
    let taken = listed(best.named().map(|own| own.position));
    let doubt = match rival {
        Some(rival) if rival.left != best.left => {
            Some(format!("taken for the {taken}, but it may be the other hand: state which it is"))
        }
        Some(_) => {
            Some(format!("taken for the {taken}, but its shape leaves doubt: check the fingers"))
        }
        None if stated.is_none() && best.count() < 4 => {
            Some(format!("taken for the {taken}: a finger is missing"))
        }
        None => None,
    };
    let is_contrary = |other: &Reading| {
        other.left != best.left && other.count() == 4 && other.merit > best.merit + 6.0
    };
    let contrary = all.first().filter(|other| is_contrary(other)).map(|_| {
        "it has the shape of the other hand than the one stated: check the sequence".to_owned()
    });
    Some((best.named().collect(), doubt.into_iter().chain(contrary).collect()))
}

fn thumbs(skin: &Skin) -> Option<(Vec<Named>, Vec<String>)> {
    let named = pair(skin, [finger(true, 0), finger(false, 0)], 0.5)?;
    let is_thumb = |own: &Named| {
        THUMB.contains(&skin.pads[own.pad].radius) && skin.pads[own.pad].axis.length() > 0.05
    };
    let remark =
        "taken for the two thumbs, the left one on the left: state its position if it is not";
    named.iter().all(is_thumb).then(|| (named, vec![remark.into()]))
}

/// The two best tips that lie side by side, as these positions from left to right.
fn pair(skin: &Skin, positions: [Position; 2], least_tip: f32) -> Option<Vec<Named>> {
    let (pads, all) = (&skin.pads, 0..skin.pads.len());
    let worth =
        |&(a, b): &(usize, usize)| (pads[a].tip * pads[a].radius).min(pads[b].tip * pads[b].radius);
    let is_beside = |&(a, b): &(usize, usize)| {
        a != b
            && pads[a].tip.min(pads[b].tip) > least_tip
            && unit(pads[b].centre - pads[a].centre).x > 0.7
    };
    let pairs = all.clone().flat_map(|a| all.clone().map(move |b| (a, b)));
    let (left, right) = pairs.filter(is_beside).max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
    let name = |(pad, position)| Named { pad, position, rolled: false, up: UP };
    Some([left, right].into_iter().zip(positions).map(name).collect())
}
