use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis};

use super::CELL;
use crate::geometry::Point;
use crate::print::Field;
use crate::signal::simd::{cos, vectorised};

/// The ridges near a point: brightness is `amplitude · cos(phase + vector · offset)`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Wave {
    /// Across the ridges, in radians per pixel. Zero outside the region.
    pub vector: Point,
    /// In radians: 0 in a valley, π on a ridge.
    pub phase: f32,
    pub amplitude: f32,
}

impl Wave {
    /// The same ridges, described with the vector that points the way `reference` does.
    #[inline(always)]
    pub fn facing(self, reference: Point) -> Self {
        let sign = 1.0_f32.copysign(self.vector.dot(reference));
        Self { vector: self.vector * sign, phase: self.phase * sign, ..self }
    }

    #[inline(always)]
    pub fn phase_at(self, offset: Point) -> f32 {
        self.phase + self.vector.dot(offset)
    }
}

/// In pixels, with the strong waves counting most. `None` if none has any strength.
pub fn typical_period(waves: impl Iterator<Item = Wave>) -> Option<f32> {
    let (sum, weight) = waves.fold((0.0, 0.0), |(sum, weight), wave| {
        let own = wave.amplitude * wave.amplitude;
        (sum + own * wave.vector.length(), weight + own)
    });
    (sum > 0.0).then(|| std::f32::consts::TAU * weight / sum)
}

const SIDE: usize = CELL as usize;

/// Draws the waves at full resolution, with `strength` in place of their amplitudes.
pub(super) fn draw(waves: &Field<Wave>, strength: &Field<f32>) -> Field<f32> {
    let (rows, columns) = waves.cells.dim();
    let mut pixels = Array2::zeros((rows * SIDE, columns * SIDE));
    pixels.axis_chunks_iter_mut(Axis(0), SIDE).into_par_iter().enumerate().for_each(
        |(row, mut band)| {
            for column in 0..columns {
                let tile = vectorised!(draw_cell(&waves.cells, &strength.cells, (row, column)));
                for (pixel, value) in tile.into_iter().enumerate() {
                    band[(pixel / SIDE, column * SIDE + pixel % SIDE)] = value;
                }
            }
        },
    );
    Field { origin: waves.origin, step: 1.0, cells: pixels }
}

/// Blends each wave around a cell into its pixels, by nearness.
#[inline(always)]
fn draw_cell(
    waves: &Array2<Wave>,
    strength: &Array2<f32>,
    (row, column): (usize, usize),
) -> [f32; SIDE * SIDE] {
    let mut tile = [0.0; SIDE * SIDE];
    for neighbour in 0..9 {
        let (down, across) = (neighbour / 3 - 1, neighbour % 3 - 1);
        let cell = (row.wrapping_add_signed(down), column.wrapping_add_signed(across));
        let (Some(wave), Some(&strength)) = (waves.get(cell), strength.get(cell)) else { continue };
        for (pixel, value) in tile.iter_mut().enumerate() {
            let offset =
                |index: usize, cells: isize| index as f32 + 0.5 - CELL * (0.5 + cells as f32);
            let offset = Point::new(offset(pixel % SIDE, across), offset(pixel / SIDE, down));
            let nearness =
                (1.0 - offset.x.abs() / CELL).max(0.0) * (1.0 - offset.y.abs() / CELL).max(0.0);
            *value += nearness * strength * cos(wave.phase_at(offset));
        }
    }
    tile
}
