//! What lies around a minutia, seen along its direction: all that its code is made from.

use std::f32::consts::TAU;

use super::ridge_map::flow_between;
use super::template::Features;
use crate::analysis::Error;
use crate::geometry::{Orientation, Point};
use crate::learn::{SURROUNDINGS_CHANNELS, SURROUNDINGS_SIDE, Surroundings};
use crate::print::{FlowField, Minutia};
use crate::ridges::{Ridges, USUAL_PERIOD};

/// Pixels from sample to sample.
const STEP: f32 = 12.0;
/// Where the minutia lies among the samples, on each axis.
const MIDDLE: f32 = (SURROUNDINGS_SIDE - 1) as f32 / 2.0;

/// Takes the surroundings of any of a print's minutiae.
pub(crate) struct Surveyor<'a> {
    features: &'a Features,
    /// It stands in for the ridges of minutiae that came without an image.
    implied_flow: Option<FlowField>,
}

impl<'a> Surveyor<'a> {
    pub fn new(features: &'a Features) -> Self {
        let implied = || flow_between(&features.minutiae, STEP / 2.0);
        Self { features, implied_flow: features.ridges.is_empty().then(implied) }
    }

    /// The channels are the clarity; the doubled flow and the crowding of the ridges, each times the
    /// clarity; and the directions of the minutiae, times their confidence.
    pub fn around(&self, centre: &Minutia) -> Surroundings {
        let ahead = centre.direction.unit();
        let aside = Point::new(-ahead.y, ahead.x);
        let seen = |step: Point| Point::new(step.dot(ahead), step.dot(aside));
        let mut samples = [[[0.0; SURROUNDINGS_CHANNELS]; SURROUNDINGS_SIDE]; SURROUNDINGS_SIDE];
        for (row, line) in samples.iter_mut().enumerate() {
            for (column, sample) in line.iter_mut().enumerate() {
                let offset = ahead * (column as f32 - MIDDLE) + aside * (row as f32 - MIDDLE);
                let (along, clarity, crowding) = self.ridges_at(centre.at + offset * STEP);
                let Point { x, y } = seen(along);
                let parts = [1.0, x * x - y * y, 2.0 * x * y, crowding];
                sample[..4].copy_from_slice(&parts.map(|part| part * clarity));
            }
        }
        for minutia in &self.features.minutiae {
            let place = seen(minutia.at - centre.at) * STEP.recip() + Point::new(MIDDLE, MIDDLE);
            if place.x.min(place.y) <= -1.0 || place.x.max(place.y) >= SURROUNDINGS_SIDE as f32 {
                continue;
            }
            // The qualities in other programs' files are on no common scale.
            let confidence = if self.implied_flow.is_some() { 1.0 } else { minutia.confidence };
            let heading = seen(minutia.direction.unit()) * confidence;
            let nearest = |at: f32| {
                let both = (at as usize..SURROUNDINGS_SIDE).take(2);
                both.map(move |index| (index, (1.0 - (at - index as f32).abs()).max(0.0)))
            };
            for (row, down) in nearest(place.y) {
                for (column, across) in nearest(place.x) {
                    samples[row][column][4] += down * across * heading.x;
                    samples[row][column][5] += down * across * heading.y;
                }
            }
        }
        samples
    }

    /// A unit step along the ridges, their clarity, and how much closer than usual they lie.
    fn ridges_at(&self, at: Point) -> (Point, f32, f32) {
        if let Some(flow) = &self.implied_flow {
            let vector = flow.get(at).copied().unwrap_or_default();
            let along = Orientation::from_doubled(vector).unit();
            return (along, 0.4 * vector[0].hypot(vector[1]), 0.0);
        }
        let wave = self.features.ridges.0.get(at).copied().unwrap_or_default().wave();
        let frequency = wave.vector.dot(wave.vector).sqrt().max(0.1);
        let along = Point::new(-wave.vector.y, wave.vector.x) * frequency.recip();
        (along, wave.amplitude, (2.0 * (frequency * USUAL_PERIOD / TAU - 1.0)).clamp(-1.0, 1.0))
    }
}

/// Each minutia of `ridges` with its surroundings, to train the codes on. They are seen
/// `with_ridges`, or as if the minutiae had come without an image.
pub fn survey(ridges: &Ridges, with_ridges: bool) -> Result<Vec<(Minutia, Surroundings)>, Error> {
    let features =
        if with_ridges { Features::of(ridges) } else { Features::bare(ridges.minutiae.clone())? };
    let surveyor = Surveyor::new(&features);
    Ok(features.minutiae.iter().map(|minutia| (*minutia, surveyor.around(minutia))).collect())
}
