//! Marks staged to order, for teaching: as small and as poor as is asked, on printed lines, and
//! under another mark.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use super::crime_scene::{on_film, smudge, soil};
use super::impression::Scene;
use super::latent::{DevelopedMark, partial_contact, photograph, surface_for};
use super::random::{Purpose, Random};
use super::surface::{clouds, lines, overlay};
use super::touch::{Touch, Warp};
use super::{Finger, Impression, centre_of, paint};
use crate::geometry::Point;

/// The surface that shows around a mark, in pixels.
const SURROUND: f32 = 70.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Staging {
    /// Of the area in contact, in pixels.
    pub radius: f32,
    /// How far the middle of that may lie from the finger's core, in pixels.
    pub stray: f32,
    /// From 0 for a mark as clear as an exemplar to 1 for one that is barely there.
    pub severity: f32,
    /// Paper printed with lines of this spacing in pixels, and this opacity. Without them the mark is
    /// smeared and blotted by chance, and lies on any clutter.
    pub lines: Option<(f32, f32)>,
    /// Whether it is also buried in powder, soiled and photographed on film.
    pub crime_scene: bool,
}

impl Finger {
    /// A mark of the skin around the core, with one of `across` over it at about a right angle. The
    /// markup and the truth are this finger's.
    pub fn staged(&self, index: u64, staging: &Staging, across: Option<&Self>) -> Impression {
        let Staging { radius, stray, severity, .. } = *staging;
        let radius = radius.clamp(20.0, 250.0);
        let random = &mut self.random(Purpose::Staging, index);
        let side = ((2.6 * radius + 2.0 * SURROUND) as usize).next_multiple_of(32);
        let (shape, middle) = ((side, side), centre_of((side, side)) * 0.5);
        let develop = |random: &mut Random, finger: &Self, place, around, rotation| {
            let mut contact = partial_contact(random, radius, stray);
            contact.centre = contact.centre + around;
            let warp = Warp::new(random, (place, contact.centre), rotation, 1.0 + severity);
            let develop =
                if staging.lines.is_some() { DevelopedMark::plain } else { DevelopedMark::new };
            develop(random, &finger.skin, Touch { warp, contact }, shape, severity)
        };
        let (core, rotation) = (self.singular().cores.first(), random.within(FRAC_PI_4));
        let mark = develop(random, self, middle, core.copied().unwrap_or_default(), rotation);
        let mut surface = match staging.lines {
            Some((spacing, opacity)) => {
                let (mut paper, normal) = (clouds(random, shape, 0.05), random.heading());
                let printed = paint(shape, |at| lines(at.dot(normal), spacing, 2.2));
                overlay(&mut paper, &printed, opacity);
                paper
            }
            None => surface_for(random, shape, severity, 0.45 + 0.5 * severity),
        };
        if staging.crime_scene {
            smudge(random, &mut surface, &mark.deposit.presence);
        }
        mark.lay_on(&mut surface);
        if let Some(finger) = across {
            let place = middle + random.heading() * (0.55 * radius);
            let turned = rotation + random.sign() * FRAC_PI_2;
            let mut other = develop(random, finger, place, Point::new(0.0, -radius), turned);
            // One powder developed both.
            other.opacity = mark.opacity;
            other.lay_on(&mut surface);
        }
        let grey = if staging.crime_scene {
            soil(random, &mut surface);
            on_film(random, &surface)
        } else {
            photograph(random, &surface, severity)
        };
        let scene = Scene { grey, touch: mark.touch, deposit: mark.deposit };
        scene.into_impression(&self.skin, format!("staged-{}-{index}", self.number()))
    }
}
