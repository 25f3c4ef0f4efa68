//! A whole card: the naming of its prints on which their places and their ridges agree best.

use std::f32::consts::FRAC_PI_2;

use rayon::prelude::*;

use super::rows::{self, BOXES, Row};
use super::sequence::{Claim, Findings, Likeness, cut_out};
use super::skin::{Named, Pad, Skin};
use super::slap::{Reading, THUMB, finger, readings, shadow};
use super::{Kind, Split, UP, angle_between, in_frame, listed, out_of_frame, unit};
use crate::geometry::{Bounds, Point};
use crate::print::Position;
use crate::ridges::Ridges;

/// On the scale of a slap's merit: what it is worth that a plain finger agrees with its rolled one,
/// and what it costs that it agrees with a thumb, or that a row runs otherwise than most forms'.
const AGREEMENT: f32 = 6.0;
const THUMB_IN_SLAP: f32 = 8.0;
const UNUSUAL: f32 = 8.0;
/// The least merit of a slap on a card.
const SLAP: f32 = 12.0;

/// A pad of more than this radius is rolled, or a thumb.
const LARGE: f32 = 175.0;

/// How the boxes of one row are named.
#[derive(Clone, Copy)]
struct Order {
    left: bool,
    /// From the little finger to the thumb.
    reversed: bool,
    /// Empty boxes before the first print.
    skipped: usize,
}

struct Card<'a> {
    skin: &'a Skin,
    up: Point,
    /// In reading order, as their boxes are.
    rows: Vec<Row>,
    /// The rows run down the card, where no order is usual.
    in_columns: bool,
    /// The pads outside the rows.
    free: Vec<usize>,
    likeness: Likeness,
}

/// One order for each row, with all that follows from it.
struct Naming {
    orders: Vec<Order>,
    rolled: Vec<Named>,
    slaps: Vec<Reading>,
    merit: f32,
}

pub(super) fn split(skin: &Skin, ridges: Option<&Ridges>) -> Option<Split> {
    let (pads, rows) = (&skin.pads, rows::find(&skin.pads));
    if rows.is_empty() {
        return without_rows(skin, ridges);
    }
    let rolled: Vec<usize> = rows.iter().flat_map(Row::filled).collect();
    let free: Vec<usize> = (0..pads.len()).filter(|pad| !rolled.contains(pad)).collect();
    let likeness = ridges.map(|ridges| compare(skin, ridges, &rolled)).unwrap_or_default();
    // Many more large prints, none of them a second impression, are a sheet and no person's card.
    let large = free.iter().filter(|&&pad| pads[pad].radius > LARGE && pads[pad].tip > 0.3).count();
    let repeated = free.iter().filter_map(|&pad| likeness.partner(pad, rolled.iter().copied()));
    if large > 4 && repeated.count() < 3 {
        return None;
    }
    let mut remarks = Vec::new();
    let named = Card::new(skin, rows, free, likeness).name(&mut remarks)?;
    Some(Split { kind: Some(Kind::Card), segments: skin.segments(&named), remarks })
}

/// Both slaps, and whatever else lies on the sheet and agrees with one of their fingers.
fn without_rows(skin: &Skin, ridges: Option<&Ridges>) -> Option<Split> {
    let (pads, all) = (&skin.pads, Vec::from_iter(0..skin.pads.len()));
    let is_sure = |slap: &Reading| {
        slap.merit > 2.0 * SLAP && slap.named().all(|own| pads[own.pad].radius < LARGE)
    };
    let readings: Vec<Reading> = readings(pads, &all, UP).into_iter().filter(is_sure).collect();
    let first = *readings.first()?;
    let slaps = [
        first,
        *readings.iter().find(|other| other.left != first.left && !other.shares_pads(first))?,
    ];
    let mut named: Vec<Named> = slaps.iter().flat_map(|slap| slap.named()).collect();
    let free: Vec<usize> =
        all.into_iter().filter(|&pad| named.iter().all(|own| own.pad != pad)).collect();
    let large: Vec<usize> = free.iter().copied().filter(|&pad| pads[pad].radius > LARGE).collect();
    let likeness = ridges.map(|ridges| compare(skin, ridges, &large)).unwrap_or_default();
    let up = unit(slaps[0].up + slaps[1].up);
    let card = Card { skin, up, rows: Vec::new(), in_columns: false, free, likeness };
    let mut remarks = Vec::new();
    named.extend(card.thumbs(&[], &slaps, &mut remarks));
    let rolled = large.iter().filter(|&&pad| named.iter().all(|own| own.pad != pad));
    let rolled = rolled
        .map(|&pad| Some(Named { pad, position: card.rolled_as(pad, &named)?, rolled: true, up }));
    let rolled: Vec<_> = rolled.collect();
    if !rolled.is_empty() {
        let unnamed = rolled.iter().filter(|own| own.is_none()).count();
        remarks.push(format!("its rolled prints lie in no rows of five, so they are named by the slaps alone; unnamed: {unnamed}"));
    }
    named.extend(rolled.into_iter().flatten());
    Some(Split { kind: Some(Kind::Card), segments: skin.segments(&named), remarks })
}

fn compare(skin: &Skin, ridges: &Ridges, rolled: &[usize]) -> Likeness {
    let tips =
        || (0..skin.pads.len()).filter(|pad| skin.pads[*pad].tip > 0.1 || rolled.contains(pad));
    let cut = |(index, pad): (usize, &Pad)| {
        let reach = pad.radius * if rolled.contains(&index) { 1.3 } else { 1.7 };
        let is_own = |at: Point| at.distance(pad.centre) < reach && skin.belongs(at, index, tips());
        let around = Bounds { min: pad.centre, max: pad.centre }.padded(reach, 1.0);
        tips().any(|tip| tip == index).then(|| cut_out(ridges, around, is_own))?
    };
    let templates: Vec<_> = skin.pads.par_iter().enumerate().map(cut).collect();
    Likeness::of(&templates.iter().map(Option::as_ref).collect::<Vec<_>>(), |pad| {
        rolled.contains(&pad)
    })
}

impl<'a> Card<'a> {
    fn new(skin: &'a Skin, rows: Vec<Row>, free: Vec<usize>, likeness: Likeness) -> Self {
        let along = unit(rows.iter().fold(Point::default(), |sum, row| sum + row.step));
        // Ridges arch towards the fingertip. Where they say little, the scan is upright.
        let tipwards = skin.pads.iter().fold(UP * 0.4, |sum, pad| sum - pad.bend * pad.tip);
        let ways = (0..4).map(|turns| along.rotated(turns as f32 * FRAC_PI_2));
        let up = ways.max_by(|a, b| a.dot(tipwards).total_cmp(&b.dot(tipwards))).unwrap_or(UP);
        let onwards = out_of_frame(Point::new(1.0, 1.0), up);
        let mut rows: Vec<Row> = rows.into_iter().map(|row| row.towards(onwards)).collect();
        let across = onwards - along * along.dot(onwards);
        rows.sort_by(|a, b| a.middle().dot(across).total_cmp(&b.middle().dot(across)));
        Self { skin, up, rows, in_columns: along.dot(up).abs() > 0.5, free, likeness }
    }

    fn name(&self, remarks: &mut Vec<String>) -> Option<Vec<Named>> {
        let mut slaps = readings(&self.skin.pads, &self.free, self.up);
        slaps.retain(|slap| angle_between(slap.up, self.up) < 1.2);
        let namings = self.orders().into_iter().map(|orders| self.naming(orders, &slaps));
        let Naming { orders, mut rolled, slaps, .. } =
            namings.reduce(|a, b| if b.merit > a.merit { b } else { a })?;
        let mut plain: Vec<Named> = slaps.iter().flat_map(|slap| slap.named()).collect();

        let findings = Findings::of(&claims(&rolled), &claims(&plain), &self.likeness);
        let renamed =
            if findings.misplaced.is_empty() { "" } else { ". Each is named after the plain one" };
        remarks.extend(findings.remark().map(|remark| remark + renamed));
        for &((pad, _), truth) in &findings.misplaced {
            rolled.iter_mut().filter(|own| own.pad == pad).for_each(|own| own.position = truth);
        }
        self.rename_displaced(&mut rolled, &findings);
        let is_confirmed =
            plain.iter().any(|own| self.rolled_as(own.pad, &rolled) == Some(own.position));
        match (&orders[..], is_confirmed) {
            ([_], false) => remarks.push("it has one row of fingers, taken for the right hand: check that".into()),
            (_, false) if self.in_columns => {
                remarks.push("its first column is taken for the right hand: check that".into());
            }
            ([first, _], _) if first.left && !self.in_columns => remarks.push(
                "hands out of sequence: by the plain impressions the left hand is rolled first, and is named so".into(),
            ),
            _ => {}
        }
        for order in orders.iter().filter(|order| order.reversed) {
            let hand = if order.left { "left" } else { "right" };
            remarks.push(format!("by the plain impressions the {hand} hand is rolled from the little finger to the thumb, and is named so"));
        }
        plain.extend(self.thumbs(&rolled, &slaps, remarks));
        plain.extend(self.strays(&rolled, &plain));

        let is_due =
            |finger: &Position| orders.iter().any(|order| order.left == (finger.code() > 5));
        let lacking = Position::fingers()
            .filter(is_due)
            .filter(|&it| rolled.iter().all(|own| own.position != it));
        let lacking = listed(lacking);
        remarks.extend(
            (!lacking.is_empty()).then(|| format!("no rolled print of the {lacking} was found")),
        );
        Some([rolled, plain].concat())
    }

    /// Every way to name the rows, the usual one first.
    fn orders(&self) -> Vec<Vec<Order>> {
        let of_row = |row: &Row, left: bool| {
            let skips = 0..=BOXES - row.pads.len();
            skips.flat_map(move |skipped| {
                [false, true].map(|reversed| Order { left, reversed, skipped })
            })
        };
        let mut all = Vec::new();
        for left in [false, true] {
            for first in of_row(&self.rows[0], left) {
                match self.rows.get(1) {
                    Some(row) => all.extend(of_row(row, !left).map(|second| vec![first, second])),
                    None => all.push(vec![first]),
                }
            }
        }
        all
    }

    fn naming(&self, orders: Vec<Order>, readings: &[Reading]) -> Naming {
        let (mut rolled, mut merit) = (Vec::new(), 0.0);
        for (row, &Order { left, reversed, skipped }) in self.rows.iter().zip(&orders) {
            for (place, pad) in (skipped..).zip(&row.pads) {
                let position = finger(left, if reversed { BOXES - 1 - place } else { place });
                rolled.extend(pad.map(|pad| Named { pad, position, rolled: true, up: self.up }));
            }
            let middle = row.start + row.step * ((BOXES / 2) as f32 - skipped as f32);
            let astray = (middle - self.middle()).dot(row.step) / row.step.dot(row.step);
            merit -= 4.0 * astray.abs() + UNUSUAL * f32::from(reversed);
        }
        if orders[0].left {
            merit -= if self.in_columns || orders.len() == 1 { 1.0 } else { UNUSUAL };
        }
        let said: Vec<_> =
            (0..self.skin.pads.len()).map(|pad| self.rolled_as(pad, &rolled)).collect();
        let support = |own: Named| match said[own.pad] {
            Some(position) if position == own.position => AGREEMENT,
            Some(position) if is_thumb(position) => -THUMB_IN_SLAP,
            _ => 0.0,
        };
        let judged = |reading: &Reading| Reading {
            merit: reading.merit + reading.named().map(support).sum::<f32>(),
            ..*reading
        };
        let judged: Vec<Reading> =
            readings.iter().map(judged).filter(|it| it.merit > SLAP).collect();
        let best = |left: bool, beside: Option<Reading>| {
            let fitting = judged
                .iter()
                .filter(|it| it.left == left && beside.is_none_or(|other| !it.shares_pads(other)));
            fitting.copied().max_by(|a, b| a.merit.total_cmp(&b.merit))
        };
        let total = |slaps: &Vec<Reading>| slaps.iter().map(|slap| slap.merit).sum::<f32>();
        let both = [false, true].map(|left| {
            let first = best(left, None);
            first.into_iter().chain(best(!left, first)).collect::<Vec<_>>()
        });
        let slaps =
            both.into_iter().max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default();
        Naming { orders, rolled, merit: merit + total(&slaps), slaps }
    }

    /// Where the middle box of a row is to be expected.
    fn middle(&self) -> Point {
        let full = self.rows.iter().find(|row| row.pads.len() == BOXES).map(Row::middle);
        let tips = self.skin.pads.iter().filter(|pad| pad.tip > 0.5).map(|pad| pad.centre);
        full.or(Bounds::around(tips).map(Bounds::centre)).unwrap_or_default()
    }

    /// The name of the one of `rolled` that shows the same skin as `pad`.
    fn rolled_as(&self, pad: usize, rolled: &[Named]) -> Option<Position> {
        let partner = self.likeness.partner(pad, rolled.iter().map(|own| own.pad))?;
        rolled.iter().find(|own| own.pad == partner).map(|own| own.position)
    }

    /// Where a print has been given the name of another box, the print in that box takes its old
    /// name, unless the two are one finger. A thumb, or a print too poor to agree, is renamed so.
    fn rename_displaced(&self, rolled: &mut [Named], findings: &Findings) {
        for &((pad, said), truth) in &findings.misplaced {
            let is_vacant = rolled.iter().all(|own| own.position != said);
            let is_displaced = |own: &&mut Named| {
                own.position == truth
                    && findings.misplaced.iter().all(|moved| moved.0.0 != own.pad)
                    && self.likeness.partner(own.pad, [pad].into_iter()).is_none()
            };
            if let Some(displaced) = rolled.iter_mut().find(is_displaced).filter(|_| is_vacant) {
                displaced.position = said;
            }
        }
    }

    /// The plain thumbs, which lie in the order of their slaps. Each is named after its rolled print.
    fn thumbs(&self, rolled: &[Named], slaps: &[Reading], remarks: &mut Vec<String>) -> Vec<Named> {
        let pads = &self.skin.pads;
        let fingers = || slaps.iter().flat_map(|slap| slap.named()).map(|own| own.pad);
        let agrees = |pad: usize| self.rolled_as(pad, rolled);
        let is_likely = |&pad: &usize| match agrees(pad) {
            Some(position) => is_thumb(position),
            None => {
                let is_joint = shadow(pads, fingers(), &pads[pad], self.up) > 0.0;
                pads[pad].tip > 0.6
                    && THUMB.contains(&pads[pad].radius)
                    && !is_joint
                    && !slaps.is_empty()
            }
        };
        let free = self.free.iter().copied().filter(|&pad| fingers().all(|own| own != pad));
        let mut thumbs: Vec<usize> = free.filter(is_likely).collect();
        // Without rows, a rolled print that is larger than a thumb could be taken for one.
        thumbs.retain(|&pad| !self.rows.is_empty() || pads[pad].axis.length() > 0.2);
        thumbs.sort_by_key(|&pad| agrees(pad).is_none());
        thumbs.truncate(2);

        let of_hand = |left: bool| Some(slaps.iter().find(|slap| slap.left == left)?.middle(pads));
        let between = of_hand(false).zip(of_hand(true)).map(|(right, left)| unit(right - left));
        let expected = match thumbs[..] {
            [one, other] => {
                let step = pads[other].centre - pads[one].centre;
                let rightwards = between.map(|way| step.dot(way)).filter(|far| far.abs() > 150.0);
                let is_left = rightwards.unwrap_or(in_frame(step, self.up).x) > 0.0;
                let mut expected = [finger(is_left, 0), finger(!is_left, 0)];
                let crossed =
                    [agrees(one) == Some(expected[1]), agrees(other) == Some(expected[0])];
                if crossed.contains(&true) {
                    expected.reverse();
                    let text = "thumbs out of sequence: each plain thumb lies by the slap of the other hand. They are named as they were rolled";
                    remarks
                        .extend(rightwards.filter(|_| crossed == [true; 2]).map(|_| text.into()));
                }
                expected.to_vec()
            }
            _ => Vec::new(),
        };
        let name = |(place, &pad): (usize, &usize)| {
            let position = agrees(pad).or(expected.get(place).copied())?;
            Some(Named { pad, position, rolled: false, up: self.up })
        };
        thumbs.iter().enumerate().filter_map(name).collect()
    }

    /// Further plain prints, which only their ridges can name.
    fn strays(&self, rolled: &[Named], plain: &[Named]) -> Vec<Named> {
        let stray = |&pad: &usize| {
            let position = self.rolled_as(pad, rolled)?;
            let is_new = plain.iter().all(|own| own.pad != pad && own.position != position);
            is_new.then_some(Named { pad, position, rolled: false, up: self.up })
        };
        self.free.iter().filter_map(stray).collect()
    }
}

fn is_thumb(position: Position) -> bool {
    [finger(false, 0), finger(true, 0)].contains(&position)
}

fn claims(named: &[Named]) -> Vec<Claim> {
    named.iter().map(|own| (own.pad, own.position)).collect()
}
