//! Ridges at four bytes a cell: the form in which they are stored and compared.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use ndarray::Array2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::flow::smoothed;
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, FlowField, Minutia};
use crate::ridges::{CELL, Ridges, USUAL_PERIOD, Wave, typical_period};
use crate::signal::simd::nearest;

/// Wave vectors are stored in these units, in radians per pixel.
pub(crate) const VECTOR_UNIT: f32 = 0.01;

#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Packed {
    vector: [i8; 2],
    phase: u8,
    clarity: u8,
}

impl Packed {
    fn new(wave: Wave, clarity: f32) -> Self {
        Self {
            vector: [wave.vector.x, wave.vector.y].map(|part| nearest(part / VECTOR_UNIT) as i8),
            phase: nearest(wave.phase / TAU * 256.0) as i32 as u8,
            clarity: nearest(clarity * 255.0) as u8,
        }
    }

    /// The wave, with its clarity as its amplitude.
    #[inline(always)]
    pub fn wave(self) -> Wave {
        Wave {
            vector: Point::new(self.vector[0].into(), self.vector[1].into()) * VECTOR_UNIT,
            phase: f32::from(self.phase) * (TAU / 256.0),
            amplitude: f32::from(self.clarity) * (1.0 / 255.0),
        }
    }
}

/// A print's ridges. It is empty for minutiae that came without an image.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RidgeMap(pub Field<Packed>);

impl RidgeMap {
    pub fn new(ridges: &Ridges) -> Self {
        let cells = ndarray::Zip::from(&ridges.waves.cells).and(&ridges.clarity.cells);
        Self(ridges.waves.with(cells.map_collect(|&wave, &clarity| Packed::new(wave, clarity))))
    }

    /// The same ridges in fewer cells, of `step` pixels.
    pub fn thinned(&self, step: f32) -> Self {
        let packed = |wave: Wave| Packed::new(wave, wave.amplitude);
        Self(Field::from_fn(self.0.bounds(), step, |at| packed(self.wave(at))))
    }

    pub fn empty() -> Self {
        Self(Field::from_fn(Bounds::default(), CELL, |_| Packed::default()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.cells.is_empty()
    }

    /// The wave as seen from `at`, with its clarity as its amplitude; all zero outside the print.
    #[inline(always)]
    pub fn wave(&self, at: Point) -> Wave {
        let Point { x, y } = (at - self.0.origin) * self.0.step.recip();
        let (row, column) = (y.floor(), x.floor());
        let Some(packed) = self.0.cells.get((row as i32 as usize, column as i32 as usize)) else {
            return Wave::default();
        };
        let wave = packed.wave();
        Wave {
            phase: wave.phase_at(Point::new(x - column - 0.5, y - row - 0.5) * self.0.step),
            ..wave
        }
    }

    /// The points of a grid at which there are ridges to follow.
    pub fn clear_points(&self, spacing: f32) -> Vec<Point> {
        Field::from_fn(self.0.bounds(), spacing, |at| self.wave(at).amplitude > 0.05)
            .points()
            .collect()
    }

    /// The same ridges on skin `factor` times as large.
    pub fn scaled(&self, factor: f32) -> Self {
        let stretch = |packed: Packed| Packed {
            vector: packed.vector.map(|part| nearest(f32::from(part) / factor) as i8),
            ..packed
        };
        let Field { origin, step, cells } = &self.0;
        Self(Field { origin: *origin * factor, step: step * factor, cells: cells.mapv(stretch) })
    }

    /// The typical distance between clear ridges, in pixels. `None` if there are none.
    pub fn period(&self) -> Option<f32> {
        typical_period(self.0.cells.iter().map(|packed| packed.wave()))
    }

    /// The ridges as seen in a mirror at x = 0.
    pub fn mirrored(&self) -> Self {
        let flip = |packed: Packed| Packed {
            vector: [packed.vector[0].saturating_neg(), packed.vector[1]],
            ..packed
        };
        let origin = Point::new(-self.0.bounds().max.x, self.0.origin.y);
        Self(Field {
            origin,
            step: self.0.step,
            cells: self.0.cells.slice(ndarray::s![.., ..;-1]).mapv(flip),
        })
    }
}

/// The slope and spacing of the ridges at a point, and how far to trust them.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Texture {
    pub orientation: Orientation,
    /// The natural logarithm of the frequency over the usual one.
    pub density: f32,
    pub clarity: f32,
}

impl Texture {
    pub fn of(wave: Wave) -> Self {
        Self {
            orientation: Orientation::of(Point::new(-wave.vector.y, wave.vector.x)),
            density: (wave.vector.length().max(0.1) * USUAL_PERIOD / TAU).ln(),
            clarity: wave.amplitude,
        }
    }
}

/// The flow that bare minutiae imply, in cells of `step` pixels.
pub(crate) fn flow_between(minutiae: &[Minutia], step: f32) -> FlowField {
    let bounds = Bounds::around(minutiae.iter().map(|minutia| minutia.at)).unwrap_or_default();
    let mut flow = Field::from_fn(bounds.padded(2.0 * step, step), step, |_| [0.0_f32; 2]);
    for minutia in minutiae {
        if let Some(cell) = flow.cell(minutia.at) {
            flow.cells[cell] = minutia.direction.orientation().doubled();
        }
    }
    let sigma = 22.0;
    let lone_peak = (step / sigma).powi(2) / TAU;
    smoothed(&flow, sigma)
        .map(|_, vector| vector.map(|part| part / vector[0].hypot(vector[1]).max(lone_peak)))
}

/// The cells travel as one run of bytes, so that reading them is a copy.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    origin: Point,
    step: f32,
    shape: (usize, usize),
    #[serde(with = "serde_bytes")]
    cells: &'a [u8],
}

impl Serialize for RidgeMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells: Vec<Packed> = self.0.cells.iter().copied().collect();
        Stored {
            origin: self.0.origin,
            step: self.0.step,
            shape: self.0.cells.dim(),
            cells: bytemuck::cast_slice(&cells),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RidgeMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { origin, step, shape, cells } = Stored::deserialize(deserializer)?;
        let cells = bytemuck::try_cast_slice::<u8, Packed>(cells).map_err(de::Error::custom)?;
        let cells = Array2::from_shape_vec(shape, cells.to_vec()).map_err(de::Error::custom)?;
        Ok(Self(Field { origin, step, cells }))
    }
}
