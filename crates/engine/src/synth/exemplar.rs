//! Prints taken on purpose: rolled in ink on a card, or pressed on a live scanner.

use ndarray::Array2;

use super::deposit::{Deposit, Transfer};
use super::drawing::{Drawing, Lettering};
use super::impression::{Impression, Scene};
use super::noise::Noise;
use super::random::{Purpose, Random};
use super::skin::Skin;
use super::surface::{self, capture, overlay};
use super::touch::{Contact, Touch, Warp};
use super::{Finger, Shape, blur, centre_of};
use crate::geometry::Point;

const ROLLED: Shape = (512, 512);
const PLAIN: Shape = (416, 352);

impl Finger {
    /// An inked impression rolled from nail to nail, 512 pixels square.
    pub fn rolled(&self, index: u64) -> Impression {
        let random = &mut self.random(Purpose::Rolled, index);
        let anchor = (centre_of(ROLLED) * 0.5, Point::new(0.0, 10.0) + random.offset(22.0, 25.0));
        let rotation = 0.09 * random.normal();
        let touch = Touch {
            warp: Warp::new(random, anchor, rotation, 1.0),
            contact: rolled_contact(random),
        };
        let wear = 0.55 * random.between(0.0, 1.0).powi(2);
        let name = format!("rolled-{}-{index}", self.number());
        inked(random, &self.skin, touch, ROLLED, wear).into_impression(&self.skin, name)
    }

    /// A flat impression on a live scanner, 352 pixels wide and 416 high.
    pub fn plain(&self, index: u64) -> Impression {
        let random = &mut self.random(Purpose::Plain, index);
        let contact = plain_contact(random);
        let anchor = (centre_of(PLAIN) * 0.5 + random.offset(20.0, 20.0), contact.centre);
        let rotation = 0.14 * random.normal();
        let touch = Touch { warp: Warp::new(random, anchor, rotation, 1.0), contact };
        let wear = 0.55 * random.between(0.0, 1.0).powi(2);
        let name = format!("plain-{}-{index}", self.number());
        scanned(random, &self.skin, touch, PLAIN, wear).into_impression(&self.skin, name)
    }
}

pub(super) fn rolled_contact(random: &mut Random) -> Contact {
    Contact {
        centre: Point::new(0.0, 45.0) + random.offset(15.0, 15.0),
        half: Point::new(random.between(195.0, 265.0), random.between(260.0, 305.0)),
        squareness: random.between(0.6, 1.3),
        edge: Noise::new(random, 28.0),
        raggedness: random.between(3.0, 11.0),
    }
}

pub(super) fn plain_contact(random: &mut Random) -> Contact {
    Contact {
        centre: Point::new(0.0, -15.0) + random.offset(35.0, 40.0),
        half: Point::new(random.between(120.0, 160.0), random.between(165.0, 205.0)),
        squareness: random.between(0.0, 0.7),
        edge: Noise::new(random, 30.0),
        raggedness: random.between(1.0, 5.0),
    }
}

/// The deposit of a deliberate touch, with the slips and blots that come with `wear`.
pub(super) fn pressed(
    random: &mut Random,
    skin: &Skin,
    touch: &Touch,
    shape: Shape,
    wear: f32,
) -> Deposit {
    let mut deposit = Transfer::new(random, wear).apply(random, skin, touch, shape);
    if random.chance(0.6 * wear) {
        let (share, length) = (random.between(0.1, 0.45), random.between(4.0, 14.0));
        deposit.smear(random, share, length);
    }
    if random.chance(wear) {
        let (share, level) = (random.between(0.0, 0.45 * wear), random.between(0.0, 1.0));
        deposit.blot(random, share, level);
    }
    if random.chance(0.2 * wear) {
        deposit.dot(random);
    }
    deposit
}

/// Ink on a ten-print card.
pub(super) fn inked(
    random: &mut Random,
    skin: &Skin,
    touch: Touch,
    shape: Shape,
    wear: f32,
) -> Scene {
    let deposit = pressed(random, skin, &touch, shape, wear);
    let mut card = Array2::from_elem(shape, random.between(0.72, 1.0));
    if random.chance(0.3 * wear) {
        overlay(&mut card, &surface::edge(random, shape), random.between(0.1, 0.5));
    }
    // Ink also greys the valleys, most where it lies thickest.
    let (stain, blackness) =
        (random.between(0.0, 0.3 + 0.6 * wear), random.between(0.7 - 0.5 * wear, 0.92));
    overlay(&mut card, &blur(&deposit.coverage, 4.0), stain);
    overlay(&mut card, &deposit.coverage.mapv(|coverage| coverage.min(1.0)), blackness);
    overlay(&mut card, &card_printing(random, shape), random.between(0.5, 0.85));
    if random.chance(0.4 * wear) {
        overlay(&mut card, &surface::handwriting(random, shape), random.between(0.3, 0.8));
    }
    if random.chance(0.3) {
        overlay(&mut card, &surface::specks(random, shape), random.between(0.05, 0.3));
    }
    let (sigma, noise) =
        (random.between(0.5, 0.9 + 0.7 * wear), random.scale(0.004, 0.015 + 0.03 * wear));
    Scene { grey: capture(random, &card, sigma, noise), touch, deposit }
}

/// The rules and caption of a card's box.
fn card_printing(random: &mut Random, shape: Shape) -> Array2<f32> {
    const CAPTIONS: [&str; 5] =
        ["1. R. THUMB", "2. R. INDEX", "8. L. MIDDLE", "9. L. RING", "5. R. LITTLE"];
    let mut drawing = Drawing::new(shape);
    let (size, tilt) = (centre_of(shape), random.within(0.02));
    let corner = Point::new(random.between(-60.0, 30.0), size.y - random.between(-60.0, 45.0));
    for side in [Point::new(size.x + 60.0, 0.0), Point::new(0.0, -size.y - 60.0)] {
        drawing.curve(&[corner - side, corner + side.rotated(tilt)], random.between(2.0, 4.5));
    }
    let lettering = Lettering { size: 30.0, stretch: 1.0, slant: 0.0, weight: 0.02, angle: tilt };
    drawing.text(
        CAPTIONS[random.below(CAPTIONS.len())],
        corner + Point::new(20.0, -14.0),
        lettering,
    );
    drawing.coverage()
}

/// An optical sensor's clean white, or the grey and noise of a capacitive or thermal one.
pub(super) fn scanned(
    random: &mut Random,
    skin: &Skin,
    touch: Touch,
    shape: Shape,
    wear: f32,
) -> Scene {
    let deposit = pressed(random, skin, &touch, shape, wear);
    let optical = random.chance(0.55);
    let (tone, shading, noise) = if optical {
        (random.between(0.95, 1.2), 0.01, random.scale(0.002, 0.02))
    } else {
        (
            random.between(0.35, 0.9),
            random.scale(0.02, 0.12),
            random.scale(0.008, 0.03 + 0.06 * wear),
        )
    };
    let mut platen = surface::clouds(random, shape, shading) * tone;
    overlay(&mut platen, &deposit.presence, random.sometimes(0.4, -0.2, 0.35));
    overlay(
        &mut platen,
        &deposit.coverage.mapv(|c| c.min(1.0)),
        random.between(0.75 - 0.5 * wear, 1.0),
    );
    if random.chance(0.5 * wear) {
        overlay(&mut platen, &surface::specks(random, shape), random.between(0.1, 0.6));
    }
    let sigma = random.between(0.4, 0.9 + 0.6 * wear);
    Scene { grey: capture(random, &platen, sigma, noise), touch, deposit }
}
