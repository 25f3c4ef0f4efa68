//! Writes the minutiae of several impressions of many fingers to standard output, for
//! `training/codes.py`.
//!
//! Each is five native `f32`: its finger, its impression (0 for the exemplar), and its x, y and
//! direction on the skin. Then come its surroundings (`i8`, times 100).

use std::error::Error;
use std::io::{self, Write};

use clap::Parser;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use ridgeline_engine::analysis::{self, Analyser, Exemplar, Params};
use ridgeline_engine::geometry::{Direction, Point};
use ridgeline_engine::matching::survey;
use ridgeline_engine::print::{Markup, Minutia};
use ridgeline_engine::progress::Progress;
use ridgeline_engine::ridges::Ridges;
use ridgeline_engine::synth::{Impression, Mates};

/// How often an impression is taken as minutiae alone.
const BARE: f64 = 0.06;

#[derive(Parser)]
struct Args {
    fingers: u64,
    seed: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Args { fingers, seed } = Args::parse();
    let write = |finger| io::stdout().write_all(&records(seed, finger));
    Ok((0..fingers).into_par_iter().try_for_each(write)?)
}

fn records(seed: u64, finger: u64) -> Vec<u8> {
    let Mates { exemplars, mark } = Mates::new(seed, finger);
    let (random, mut bytes) = (&mut Pcg64Mcg::seed_from_u64(seed ^ finger), Vec::new());
    let as_exemplar = |own: &Impression| Ok(Exemplar::read(&own.print, &Markup::default())?.ridges);
    let read = exemplars.iter().map(|own| (own, as_exemplar(own)));
    let read = read.chain(mark.iter().map(|own| (own, as_mark(own))));
    for (number, (Impression { truth, .. }, ridges)) in read.enumerate() {
        let with_ridges = !random.random_bool(BARE);
        let found = ridges.and_then(|mut ridges| {
            misread(&mut ridges.minutiae, with_ridges, random);
            survey(&ridges, with_ridges)
        });
        for (Minutia { at, direction, .. }, surroundings) in found.unwrap_or_default() {
            let [place, ahead] = [at, at + direction.unit()].map(|at| truth.to_finger(at));
            let heading = Direction::of(ahead - place).radians();
            let truth = [finger as f32, number as f32, place.x, place.y, heading];
            bytes.extend(truth.iter().flat_map(|value| value.to_ne_bytes()));
            let samples = surroundings.as_flattened().as_flattened();
            bytes.extend(samples.iter().map(|value| (100.0 * value).round() as i8 as u8));
        }
    }
    bytes
}

fn as_mark(mark: &Impression) -> Result<Ridges, analysis::Error> {
    let markup = Markup { roi: mark.markup.roi.clone(), ..Markup::default() };
    let params = Params { hypotheses: 1, ..Params::default() };
    let found =
        Analyser::new(mark.print.clone()).analyse(&markup, &params, &Progress::default())?;
    Ok(found.hypotheses.into_iter().next().ok_or(analysis::Error::TooLittle)?.ridges)
}

/// Real minutiae wander along their ridges, and come and go, more than generated ones do.
fn misread(minutiae: &mut Vec<Minutia>, with_ridges: bool, random: &mut Pcg64Mcg) {
    let (wander, loss) = (random.random_range(0.0..4.0), random.random_range(0.0..0.12));
    minutiae.retain(|own| (with_ridges || own.confidence > 0.3) && !random.random_bool(loss));
    for minutia in minutiae {
        let [along, across, turn] =
            [(); 3].map(|()| wander * random.sample::<f32, _>(StandardNormal));
        let slip = Point::new(along, 0.3 * across).rotated(minutia.direction.radians());
        minutia.at = minutia.at + slip;
        minutia.direction = minutia.direction.turned(turn * if with_ridges { 0.015 } else { 0.04 });
    }
}
