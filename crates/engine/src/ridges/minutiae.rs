//! Minutiae as the vortices of the ridge phase.

use std::f32::consts::{PI, TAU};

use super::{CELL, Wave};
use crate::geometry::{Direction, Point};
use crate::print::{Field, Minutia, MinutiaKind};
use crate::signal::simd::wrap;
use crate::signal::smoothstep;

/// Minutiae less confident than this are not reported.
const FAINTEST: f32 = 0.08;
/// The radius at which the ridges around a minutia must be clear, in pixels.
const RING: f32 = 11.0;
/// Opposite minutiae nearer than this, in pixels, lose confidence.
const NEAR: f32 = 20.0;

pub(super) fn find(waves: &Field<Wave>, clarity: &Field<f32>) -> Vec<Minutia> {
    let (rows, columns) = waves.cells.dim();
    let mut found: Vec<Minutia> =
        ndarray::indices((rows.saturating_sub(1), columns.saturating_sub(1)))
            .into_iter()
            .filter(|&cell| clarity.cells[cell] > 0.0)
            .filter_map(|cell| vortex(waves, cell))
            .map(|(at, direction)| Minutia {
                at,
                direction,
                kind: kind(waves, at, direction),
                confidence: surrounding_clarity(clarity, at),
            })
            .collect();
    discount_breaks(&mut found);
    found.retain(|minutia| minutia.confidence >= FAINTEST);
    found.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    found
}

/// The minutia between four cells, if the phase gains a whole turn around them.
fn vortex(waves: &Field<Wave>, (row, column): (usize, usize)) -> Option<(Point, Direction)> {
    let cells = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)];
    let reference = waves.cells[cells[0]].vector;
    let ring = cells.map(|cell| waves.cells[cell].facing(reference));
    let corners = cells.map(|cell| waves.centre(cell));
    let middle = (corners[0] + corners[2]) * 0.5;
    let vector = ring.iter().fold(Point::default(), |sum, wave| sum + wave.vector) * 0.25;
    let phases: [f32; 4] = std::array::from_fn(|i| ring[i].phase + vector.dot(middle - corners[i]));
    let turn: f32 = (0..4).map(|i| wrap(phases[(i + 1) % 4] - phases[i])).sum();
    // At a core or delta the flow itself turns, and the phase has no single meaning.
    let strays =
        |wave: &Wave| wave.vector.dot(reference) <= 0.5 * wave.vector.length() * reference.length();
    if turn.abs() < PI || ring.iter().any(strays) {
        return None;
    }
    // The amplitude vanishes at the vortex, so it lies nearest to the weakest corners.
    let weights = ring.map(|wave| (wave.amplitude + 1e-4).recip());
    let at = (0..4).fold(Point::default(), |sum, i| sum + corners[i] * weights[i])
        * weights.iter().sum::<f32>().recip();
    Some((at, Direction::of(Point::new(vector.y, -vector.x) * turn.signum())))
}

/// A minutia points along its extra line: a ridge for an ending, a valley for a bifurcation.
fn kind(waves: &Field<Wave>, at: Point, direction: Direction) -> MinutiaKind {
    let ahead = at + direction.unit() * (1.5 * CELL);
    match waves.cell(ahead).map(|cell| waves.cells[cell].phase_at(ahead - waves.centre(cell)).cos())
    {
        Some(brightness) if brightness < -0.3 => MinutiaKind::Ending,
        Some(brightness) if brightness > 0.3 => MinutiaKind::Bifurcation,
        _ => MinutiaKind::Unknown,
    }
}

/// A minutia is only as sure as the worst side of it: ridges also end where a print does.
fn surrounding_clarity(clarity: &Field<f32>, at: Point) -> f32 {
    let around: [f32; 8] = std::array::from_fn(|i| {
        clarity
            .get(at + Point::new(RING, 0.0).rotated(i as f32 * TAU / 8.0))
            .copied()
            .unwrap_or(0.0)
    });
    let (mean, least) = (around.iter().sum::<f32>() / 8.0, around.into_iter().fold(1.0, f32::min));
    (0.5 * (mean + least) * clarity.sample(at)).sqrt() * smoothstep(0.0, 0.15, least)
}

/// Two opposite vortices close together are more often a break or a blot than a real feature.
/// `found` is in row order.
fn discount_breaks(found: &mut [Minutia]) {
    for first in 0..found.len() {
        for second in first + 1..found.len() {
            let (a, b) = (found[first], found[second]);
            if b.at.y - a.at.y > NEAR + CELL {
                break;
            }
            if a.direction.minus(b.direction).abs() > 0.6 * PI {
                let trust = smoothstep(3.0, NEAR, a.at.distance(b.at));
                found[first].confidence *= trust;
                found[second].confidence *= trust;
            }
        }
    }
}
