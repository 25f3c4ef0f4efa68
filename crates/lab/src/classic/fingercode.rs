//! FingerCode at several reference points. It takes up what Prabhakar (2001) leaves for later: a
//! frame of reference at each point, sectors weighed by clarity, and room for skin that stretches.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use engine::geometry::{Direction, Point};
use engine::signal::simd::{LANES, Lanes, sum};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};

use super::Bank;

/// Rings of sixteen sectors, their width, and the radius of the unused centre, in pixels.
const BANDS: usize = 4;
const BAND_WIDTH: f32 = 20.0;
const CENTRE: f32 = 10.0;
/// Each ring counts less than the one inside it, by this much.
const FADE: f32 = 0.5;
/// The differences at which a sector loses one bit of merit: between unit vectors of doubled
/// direction, and between logarithms of frequency.
const TURN_SLACK: f32 = 0.25;
const DENSITY_SLACK: f32 = 0.035;
/// The bits that two equal sectors earn, and the further ones for flow unlike the centre's, which
/// strangers share less often.
const REWARD: f32 = 2.2;
const RARITY: f32 = 0.3;
/// Pressure changes the spacing of a whole disc, so this share of its mean is taken out.
const LEVELLING: f32 = 0.7;
/// A probe's disc is also read this much longer, wider and more askew, and as much less.
const STRAINS: [f32; 3] = [0.2, 0.2, 0.3];
/// So many pairs of points, the best when rigid, are tried under every strain.
const SHORTLIST: usize = 120;

/// A ring's sectors: cosines, sines, densities, weights, and each one's half of the reward.
type Band = [Lanes; 5];
type Code = [Band; BANDS];

/// A print's codes, one for each reference point.
#[derive(Debug, Clone)]
pub struct Codes {
    bank: Bank,
    rigid: Vec<Code>,
    /// Made when a point is first shortlisted, and only for a probe.
    strained: Vec<OnceLock<Vec<Code>>>,
}

impl From<Bank> for Codes {
    fn from(bank: Bank) -> Self {
        let rigid = bank.points.iter().map(|&point| code(&bank, point, [0.0; 3])).collect();
        Self { strained: vec![OnceLock::new(); bank.points.len()], rigid, bank }
    }
}

impl Codes {
    /// Whole prints are taken to differ by no more radians than Prabhakar's ten rotations reach.
    pub const USUAL_ROTATION: f32 = 1.0;

    /// From 0 to 100: of the two codes that are most alike.
    pub fn score(&self, exemplar: &Self, max_rotation: f32) -> f32 {
        let best = dispatch!(Level::new(), simd => self.best(simd, exemplar, max_rotation));
        let full: f32 = (0..BANDS).map(|band| LANES as f32 * REWARD * weight(band)).sum();
        // A soft floor keeps the scores of strangers in order.
        50.0 * (1.0 + (2.0 * best / full - 1.0).tanh())
    }

    #[inline(always)]
    fn best<S: Simd>(&self, simd: S, exemplar: &Self, max_rotation: f32) -> f32 {
        let mut pairs = Vec::new();
        for (place, (ours, point)) in self.rigid.iter().zip(&self.bank.points).enumerate() {
            for (theirs, other) in exemplar.rigid.iter().zip(&exemplar.bank.points) {
                if other.1.minus(point.1).abs() <= max_rotation {
                    pairs.push((merit(simd, ours, theirs), place, theirs));
                }
            }
        }
        if pairs.len() > SHORTLIST {
            pairs.select_nth_unstable_by(SHORTLIST, |a, b| b.0.total_cmp(&a.0));
            pairs.truncate(SHORTLIST);
        }
        let mut best = f32::NEG_INFINITY;
        for (rigid, place, theirs) in pairs {
            best = best.max(rigid);
            for ours in self.strained(place) {
                best = best.max(merit(simd, ours, theirs));
            }
        }
        best
    }

    fn strained(&self, point: usize) -> &[Code] {
        self.strained[point].get_or_init(|| {
            let strain = |way: i32| {
                let signs = [way % 3, way / 3 % 3, way / 9].map(|third| (third + 1) % 3 - 1);
                std::array::from_fn(|part| signs[part] as f32 * STRAINS[part])
            };
            (1..27).map(|way| code(&self.bank, self.bank.points[point], strain(way))).collect()
        })
    }
}

fn weight(band: usize) -> f32 {
    (1.0 + FADE * band as f32).recip()
}

/// The code that the print would have at `centre` if its skin were relieved of a strain.
fn code(bank: &Bank, (centre, way): (Point, Direction), [longer, wider, skew]: [f32; 3]) -> Code {
    static SPOKES: OnceLock<[(f32, f32); LANES]> = OnceLock::new();
    let spoke = |sector: usize| ((sector as f32 + 0.5) * TAU / LANES as f32).sin_cos();
    let spokes = SPOKES.get_or_init(|| std::array::from_fn(spoke));
    let (long, wide) = (longer.exp(), wider.exp());
    let (along, across) = (way.unit(), way.turned(TAU / 4.0).unit());
    let [frame_cos, frame_sin] = way.orientation().doubled();
    let (mut code, mut densities, mut weights) = ([[[0.0; LANES]; 5]; BANDS], 0.0, 1e-3);
    for (ring, band) in code.iter_mut().enumerate() {
        let radius = CENTRE + BAND_WIDTH * (ring as f32 + 0.5);
        for (sector, &(y, x)) in spokes.iter().enumerate() {
            let at = centre + (along * (long * x + skew * y) + across * (wide * y)) * radius;
            let Some([cos, sin, density, clarity]) = bank.at(at) else { continue };
            let length = (cos * cos + sin * sin).sqrt().max(1e-6);
            let (cos, sin) = (
                (cos * frame_cos + sin * frame_sin) / length,
                (sin * frame_cos - cos * frame_sin) / length,
            );
            // The products of the parts of a step along the ridge, before and after the relief.
            let (xx, xy, yy) =
                (0.5 + 0.5 * cos, 0.5 * sin / wide, (0.5 - 0.5 * cos) / (wide * wide));
            let (xx, xy) = (
                (xx - 2.0 * skew * xy + skew * skew * yy) / (long * long),
                (xy - skew * yy) / long,
            );
            let square = (xx + yy).max(1e-6);
            let (cos, sin) = ((xx - yy) / square, 2.0 * xy / square);
            let density = density + longer + wider + 0.5 * square.ln();
            let reward = 0.5 * (REWARD + RARITY * (1.0 + (2.0 - 2.0 * cos).max(0.0) / 0.3).log2());
            let values =
                [cos / TURN_SLACK, sin / TURN_SLACK, density / DENSITY_SLACK, clarity, reward];
            band.iter_mut().zip(values).for_each(|(part, value)| part[sector] = value);
            (densities, weights) = (densities + values[2] * clarity, weights + clarity);
        }
    }
    for density in code.iter_mut().flat_map(|band| &mut band[2]) {
        *density -= LEVELLING * densities / weights;
    }
    code
}

/// In bits. A difference costs its logarithm, so a few spoilt sectors cannot outweigh the rest.
#[inline(always)]
fn merit<S: Simd>(simd: S, ours: &Code, theirs: &Code) -> f32 {
    let mut total = f32x16::splat(simd, 0.0);
    for (ring, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        let [cos, sin, density] = [
            gap(simd, &ours[0], &theirs[0]),
            gap(simd, &ours[1], &theirs[1]),
            gap(simd, &ours[2], &theirs[2]),
        ];
        let cost = (cos * cos + sin * sin + 1.0) * (density * density + 1.0);
        // The bits of a float, read as a whole number, are its logarithm to within 0.09.
        let bits =
            cost.bitcast::<i32x16<S>>().to_float::<f32x16<S>>() * (1.0 / 8_388_608.0) - 127.0;
        let reward = f32x16::from_slice(simd, &ours[4]) + f32x16::from_slice(simd, &theirs[4]);
        let clarity = f32x16::from_slice(simd, &ours[3]) * f32x16::from_slice(simd, &theirs[3]);
        total += (reward - bits) * clarity * weight(ring);
    }
    sum(total)
}

#[inline(always)]
fn gap<S: Simd>(simd: S, ours: &Lanes, theirs: &Lanes) -> f32x16<S> {
    f32x16::from_slice(simd, ours) - f32x16::from_slice(simd, theirs)
}
