//! A person's ten fingers, and the slaps and cards that are taken of them.

use std::sync::Arc;

use image::{DynamicImage, GrayImage};
use ndarray::{Array2, s};
use rayon::prelude::*;

use super::drawing::{Drawing, Lettering};
use super::exemplar::{plain_contact, pressed, rolled_contact};
use super::form::{Form, Space};
use super::random::{Purpose, Random};
use super::surface::capture;
use super::touch::{Touch, Warp};
use super::{Finger, Shape, blur, centre_of};
use crate::geometry::{Point, Polygon};
use crate::print::{ANALYSIS_PPI, Position, Print, Scale, ScaleSource, Segment};

const PLATEN: Shape = (1500, 1600);
/// The side of the square that holds any one touch.
const PATCH: usize = 720;

#[derive(Clone)]
pub struct Hands {
    keys: [u64; 2],
    /// From the right thumb to the left little finger.
    fingers: Vec<Finger>,
}

/// Which fingers are pressed at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slap {
    Right,
    Left,
    Thumbs,
}

/// What went wrong while prints were taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mishap {
    #[default]
    None,
    /// The finger is printed nowhere.
    Missing(Position),
    /// The two are rolled in each other's boxes.
    Swapped(Position, Position),
}

/// A generated slap or card, with where each finger really is.
#[derive(Clone)]
pub struct Sheet {
    pub print: Print,
    pub segments: Vec<Segment>,
}

/// One finger about to be printed.
struct Placed {
    position: Position,
    rolled: bool,
    at: Point,
    turn: f32,
}

impl Hands {
    /// Person `number`, from 1, has fingers `10 * number - 9` to `10 * number` of the population.
    pub fn new(seed: u64, number: u64) -> Self {
        let first = 10 * number.saturating_sub(1);
        let fingers =
            (1..=10).into_par_iter().map(|code| Finger::new(seed, first + code)).collect();
        Self { keys: [seed, number], fingers }
    }

    /// A position that is no single finger gives the right thumb.
    pub fn finger(&self, position: Position) -> &Finger {
        &self.fingers[position.sole_finger().map_or(0, |finger| usize::from(finger.code()) - 1)]
    }

    /// On a live scanner, 1600 pixels wide and 1500 high.
    pub fn slap(&self, slap: Slap, index: u64, mishap: Mishap) -> Sheet {
        let random =
            &mut Random::new(Purpose::Slap, &[self.keys[0], self.keys[1], index, slap as u64]);
        let middle = Point::new(800.0, 620.0) + random.offset(40.0, 90.0);
        let placed = match slap {
            Slap::Thumbs => [(6, -1.0), (1, 1.0)]
                .map(|(code, side)| {
                    let at = middle
                        + Point::new(
                            side * random.between(190.0, 290.0),
                            random.between(150.0, 260.0),
                        );
                    Placed::new(code, false, at, side * random.between(0.0, 0.2))
                })
                .into(),
            _ => {
                let turn = random.within(0.3);
                four_fingers(random, slap == Slap::Left, middle, turn)
            }
        };
        let name = format!("slap-{}-{index}", self.keys[1]);
        self.take(random, name, Array2::from_elem(PLATEN, 1.0), placed, mishap)
    }

    /// An inked card with handwriting, scanned up to four degrees askew.
    pub fn card(&self, form: Form, index: u64, mishap: Mishap) -> Sheet {
        let random =
            &mut Random::new(Purpose::Card, &[self.keys[0], self.keys[1], index, form as u64]);
        let (size, spaces) = form.spaces();
        let skew = random.within(0.07);
        let shape =
            ((size.y + size.x * skew.abs()) as usize, (size.x + size.y * skew.abs()) as usize);
        let on_scan = |at: Point| (at - size * 0.5).rotated(skew) + centre_of(shape) * 0.5;
        let (mut drawing, mut placed) = (Drawing::new(shape), Vec::new());
        for (space, bounds) in spaces {
            let rule = Segment::upright(Position::RIGHT_THUMB, false, bounds).outline.map(on_scan);
            rule.edges().for_each(|(from, to)| drawing.curve(&[from, to], 4.0));
            let lettering =
                Lettering { size: 34.0, stretch: 1.0, slant: 0.0, weight: 0.03, angle: skew };
            drawing.text(&space.caption(), on_scan(bounds.min + Point::new(24.0, 46.0)), lettering);
            let (middle, lean) = (on_scan(bounds.centre()), skew + 0.08 * random.normal());
            match space {
                Space::Rolled(code) => {
                    placed.push(Placed::new(code, true, middle + random.offset(90.0, 55.0), lean))
                }
                Space::Thumb(code) => {
                    placed.push(Placed::new(code, false, middle + random.offset(20.0, 90.0), lean))
                }
                Space::Slap { left } => {
                    placed.extend(four_fingers(random, left, middle - Point::new(0.0, 30.0), lean))
                }
                Space::Writing => {}
            }
            if space == Space::Writing || random.chance(0.3) {
                let start = bounds.min
                    + Point::new(
                        random.between(0.05, 0.3) * bounds.size().x,
                        random.between(90.0, 160.0),
                    );
                scrawl(random, &mut drawing, on_scan(start), 0.6 * bounds.size().x);
            }
        }
        let tone = random.between(0.85, 0.98);
        let paper = drawing.coverage().mapv_into(|ink| tone * (1.0 - 0.8 * ink));
        self.take(random, format!("card-{}-{index}", self.keys[1]), paper, placed, mishap)
    }

    fn take(
        &self,
        random: &mut Random,
        name: String,
        mut paper: Array2<f32>,
        mut placed: Vec<Placed>,
        mishap: Mishap,
    ) -> Sheet {
        placed.retain(|own| mishap != Mishap::Missing(own.position));
        if let Mishap::Swapped(one, other) = mishap {
            for own in
                placed.iter_mut().filter(|own| own.rolled && [one, other].contains(&own.position))
            {
                own.position = if own.position == one { other } else { one };
            }
        }
        let key = random.key();
        let touch = |(number, own): (usize, &Placed)| {
            own.press(
                &mut Random::new(Purpose::Card, &[key, number as u64]),
                self.finger(own.position),
            )
        };
        let touches: Vec<_> = placed.par_iter().enumerate().map(touch).collect();
        let mut segments = Vec::new();
        for (&Placed { position, rolled, at, .. }, (ink, outline)) in placed.iter().zip(touches) {
            let corner =
                Point::new(at.x.round(), at.y.round()) - Point::new(1.0, 1.0) * (PATCH / 2) as f32;
            lay(&mut paper, &ink, corner);
            segments.push(Segment { position, rolled, outline: outline.map(|at| at + corner) });
        }
        let grey = capture(random, &paper, 0.6, 0.003);
        let levels = grey.iter().map(|grey| (255.0 * grey + 0.5) as u8).collect();
        let pixels = GrayImage::from_vec(grey.ncols() as u32, grey.nrows() as u32, levels)
            .unwrap_or_default();
        let pixels = Arc::new(DynamicImage::ImageLuma8(pixels));
        Sheet {
            print: Print { name, pixels, scale: Scale::new(ANALYSIS_PPI, ScaleSource::File) },
            segments,
        }
    }
}

impl Placed {
    fn new(code: u8, rolled: bool, at: Point, turn: f32) -> Self {
        Self {
            position: Position::from_code(code).unwrap_or(Position::RIGHT_THUMB),
            rolled,
            at,
            turn,
        }
    }

    /// How dark it makes a patch around its place, and its outline there.
    fn press(&self, random: &mut Random, finger: &Finger) -> (Array2<f32>, Polygon) {
        let mut contact = if self.rolled { rolled_contact(random) } else { plain_contact(random) };
        if !self.rolled {
            let width =
                [160.0, 135.0, 138.0, 133.0, 115.0][usize::from(self.position.code() - 1) % 5];
            contact.half = Point::new(width, 1.45 * width) * random.between(0.92, 1.08);
        }
        let anchor = (centre_of((PATCH, PATCH)) * 0.5, contact.centre);
        let touch = Touch { warp: Warp::new(random, anchor, self.turn, 1.0), contact };
        let wear = 0.35 * random.between(0.0, 1.0).powi(2);
        let coverage = pressed(random, &finger.skin, &touch, (PATCH, PATCH), wear).coverage;
        let stain = blur(&coverage, 4.0) * random.between(0.0, 0.25);
        let ink =
            (coverage * random.between(0.55, 0.8) + stain).mapv_into(|ink| ink.clamp(0.0, 1.0));
        (ink, touch.contact.outline().map(|on_finger| touch.warp.to_image(on_finger)))
    }
}

/// The middle finger reaches furthest, and the little one least far.
fn four_fingers(random: &mut Random, left: bool, middle: Point, turn: f32) -> Vec<Placed> {
    let (side, pitch, arch) =
        (if left { -1.0 } else { 1.0 }, random.between(295.0, 370.0), random.between(0.75, 1.15));
    let place = |(digit, drop): (u8, f32)| {
        let step = Point::new(side * pitch * (f32::from(digit) - 3.5), arch * (drop - 200.0));
        let at = middle + (step + random.offset(12.0, 40.0)).rotated(turn);
        Placed::new(digit + 5 * u8::from(left), false, at, turn + random.within(0.1))
    };
    (2..).zip([150.0, 0.0, 110.0, 430.0]).map(place).collect()
}

/// A line of joined-up writing.
fn scrawl(random: &mut Random, drawing: &mut Drawing, start: Point, length: f32) {
    let (height, advance) =
        (random.between(25.0, 60.0), Point::new(16.0, 0.0).rotated(random.within(0.08)));
    let course: Vec<Point> = (0..(length / 16.0) as usize)
        .map(|step| start + advance * step as f32 + random.offset(22.0, height))
        .collect();
    drawing.curve(&course, random.between(3.0, 7.0));
}

/// Darkens the part of `paper` that lies under `ink`.
fn lay(paper: &mut Array2<f32>, ink: &Array2<f32>, corner: Point) {
    let span = |start: f32, count: usize| {
        let (from, to) = (start.max(0.0) as usize, ((start + PATCH as f32) as usize).min(count));
        let skipped = (-start).max(0.0) as usize;
        (from.min(to)..to, skipped.min(PATCH)..(skipped + to.saturating_sub(from)).min(PATCH))
    };
    let ((rows, own_rows), (columns, own_columns)) =
        (span(corner.y, paper.nrows()), span(corner.x, paper.ncols()));
    paper
        .slice_mut(s![rows, columns])
        .zip_mut_with(&ink.slice(s![own_rows, own_columns]), |paper, ink| *paper *= 1.0 - ink);
}
