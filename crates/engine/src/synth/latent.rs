//! Marks left by chance: small, distorted, faint, and on a cluttered surface.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::deposit::{Deposit, Transfer};
use super::impression::{Impression, Scene};
use super::noise::Noise;
use super::random::{Purpose, Random};
use super::skin::Skin;
use super::surface::{self, capture, overlay};
use super::touch::{Contact, Touch, Warp};
use super::{Finger, Shape, centre_of};
use crate::geometry::Point;

const LATENT: Shape = (576, 576);

/// How hard a latent is, in the three grades of NIST Special Database 27.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grade {
    Good,
    Bad,
    Ugly,
}

impl Grade {
    pub const ALL: [Self; 3] = [Self::Good, Self::Bad, Self::Ugly];

    pub fn name(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Ugly => "ugly",
        }
    }

    /// From 0 for a mark as clear as an exemplar to 1 for one that is barely there.
    pub(super) fn severity(self) -> f32 {
        match self {
            Self::Good => 0.15,
            Self::Bad => 0.5,
            Self::Ugly => 0.8,
        }
    }
}

impl Finger {
    /// A latent of part of the finger, turned by up to 45°, on an image 576 pixels square.
    pub fn latent(&self, index: u64, grade: Grade) -> Impression {
        let random =
            &mut self.random(Purpose::Latent, index.wrapping_mul(3).wrapping_add(grade as u64));
        let scene = left_by(random, &self.skin, grade, Point::default(), 45.0_f32.to_radians());
        scene.into_impression(&self.skin, format!("{}-{}-{index}", grade.name(), self.number()))
    }
}

/// A mark of the skin near `around`, turned by up to `turn` radians.
pub(super) fn left_by(
    random: &mut Random,
    skin: &Skin,
    grade: Grade,
    around: Point,
    turn: f32,
) -> Scene {
    let severity = grade.severity();
    let mut contact = partial_contact(random, 155.0 - 70.0 * severity, 30.0 + 70.0 * severity);
    contact.centre = contact.centre + around;
    let middle = centre_of(LATENT) * 0.5 + random.offset(60.0, 60.0);
    let rotation = random.within(turn);
    let touch = Touch {
        warp: Warp::new(random, (middle, contact.centre), rotation, 1.0 + severity),
        contact,
    };
    let mark = DevelopedMark::new(random, skin, touch, LATENT, severity);
    let mut surface = surface_for(random, LATENT, severity, 0.45 + 0.5 * severity);
    mark.lay_on(&mut surface);
    if random.chance(0.4 * severity) {
        let stranger = Finger::new(random.key(), 0);
        let beside = middle + random.heading() * random.between(150.0, 220.0);
        let touch = stray_touch(random, beside, 130.0);
        DevelopedMark::new(random, &stranger.skin, touch, LATENT, severity).lay_on(&mut surface);
    }
    Scene { grey: photograph(random, &surface, severity), touch: mark.touch, deposit: mark.deposit }
}

/// About `radius` pixels in radius, and up to `stray` pixels from the middle of the pad.
pub(super) fn partial_contact(random: &mut Random, radius: f32, stray: f32) -> Contact {
    let elongation = random.between(0.9, 1.3);
    Contact {
        centre: random.offset(stray, stray),
        half: Point::new(radius / elongation, radius * elongation),
        squareness: 0.0,
        edge: Noise::new(random, 0.25 * radius),
        raggedness: radius * random.between(0.04, 0.12),
    }
}

/// Any part of a finger, at any angle, around `middle`.
pub(super) fn stray_touch(random: &mut Random, middle: Point, radius: f32) -> Touch {
    let contact = partial_contact(random, radius, 140.0);
    let (rotation, distortion) = (random.angle(), random.between(0.5, 2.5));
    Touch { warp: Warp::new(random, (middle, contact.centre), rotation, distortion), contact }
}

/// A developed mark, ready to be laid on a surface.
pub(super) struct DevelopedMark {
    pub touch: Touch,
    pub deposit: Deposit,
    /// How much full coverage darkens the surface.
    pub opacity: f32,
    /// How much the whole area of contact darkens it.
    haze: f32,
}

impl DevelopedMark {
    pub fn new(
        random: &mut Random,
        skin: &Skin,
        touch: Touch,
        shape: Shape,
        severity: f32,
    ) -> Self {
        let Self { touch, mut deposit, mut opacity, .. } =
            Self::plain(random, skin, touch, shape, severity);
        if random.chance(0.15 + 0.3 * severity) {
            let (share, length) = (random.between(0.15, 0.6), random.between(5.0, 18.0));
            deposit.smear(random, share, length);
        }
        if random.chance(0.3 + 0.5 * severity) {
            let (share, level) =
                (random.between(0.1, 0.2 + 0.3 * severity), random.sometimes(0.4, 0.3, 1.3));
            deposit.blot(random, share, level);
        }
        if random.chance(0.25) {
            deposit.dot(random);
            opacity *= 1.4;
        } else if random.chance(0.25) {
            deposit.dust(random);
            opacity *= 2.0;
        }
        let haze = random.sometimes(0.4, -0.15, 0.3);
        Self { touch, deposit, opacity: opacity.min(0.95), haze }
    }

    /// Without the smears, dots and grains that [`Self::new`] may add.
    pub fn plain(
        random: &mut Random,
        skin: &Skin,
        touch: Touch,
        shape: Shape,
        severity: f32,
    ) -> Self {
        let wear = random.between(0.3 * severity, 0.4 + 0.5 * severity);
        let transfer = Transfer { margin: random.scale(8.0, 40.0), ..Transfer::new(random, wear) };
        let deposit =
            Transfer { level: 0.7 * transfer.level, ..transfer }.apply(random, skin, &touch, shape);
        let opacity = 0.62 * 0.17_f32.powf(severity) * random.scale(0.7, 1.4);
        Self { touch, deposit, opacity, haze: 0.0 }
    }

    pub fn lay_on(&self, surface: &mut Array2<f32>) {
        overlay(surface, &self.deposit.presence, self.haze);
        overlay(surface, &self.deposit.coverage, self.opacity);
    }
}

pub(super) fn surface_for(
    random: &mut Random,
    shape: Shape,
    severity: f32,
    boldness: f32,
) -> Array2<f32> {
    let layers = (random.between(0.3, 2.2) + 2.6 * severity) as usize;
    surface::cluttered(random, shape, layers, boldness)
}

/// Exposes for the scene's mean tone, so that highlights may burn out.
pub(super) fn photograph(random: &mut Random, scene: &Array2<f32>, severity: f32) -> Array2<f32> {
    let exposure = random.between(0.35, 0.85) / scene.mean().unwrap_or(1.0).max(0.05);
    let sigma = random.scale(0.4, 0.9 + 0.5 * severity);
    let noise = random.scale(0.004 + 0.006 * severity, 0.025 + 0.03 * severity);
    capture(random, &(scene * exposure), sigma, noise)
}
