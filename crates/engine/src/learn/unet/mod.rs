//! The networks that tell ridges from background. `docs/contributing/networks.md` describes them.

mod altered_skin;
mod convolution;
mod layers;
mod minutia_code;
mod tensor;
mod views;

use std::ops::Range;
use std::sync::LazyLock;

pub use altered_skin::altered_skin;
use layers::Layers;
pub use minutia_code::{MinutiaCode, SURROUNDINGS_CHANNELS, SURROUNDINGS_SIDE, Surroundings};
use ndarray::{Array2, ArrayViewMut2, aview1, s};
use tensor::Tensor;
use views::views;

use super::Error;
use crate::geometry::{Bounds, Point};
use crate::print::{Field, FlowField};
use crate::progress::Progress;

/// Pixels to a cell of the signal stream, of the maps, and of the coarsest level.
const BLOCK: usize = 4;
const CELL: usize = 8;
const COARSEST: usize = 32;
/// Larger images are cut into tiles of this side, each run with a margin of context around it.
const TILE: usize = 1024;
const MARGIN: usize = 160;
/// The period, in pixels, that the network's logarithmic output is relative to.
const TYPICAL_PERIOD: f32 = 9.0;

/// A trained network.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Network {
    /// For marks on cluttered surfaces.
    Latent,
    /// A smaller, faster one for rolled and plain prints.
    Exemplar,
}

/// What a network reads from an image. All but `ridges` have cells of eight pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct RidgeMaps {
    /// The expected cosine of the ridge phase at each pixel, from -1 where the image's pattern is
    /// dark to 1 where it is light. It shrinks to 0 where the image does not say.
    pub ridges: Field<f32>,
    /// The expected doubled orientation; its length is the confidence.
    pub flow: FlowField,
    /// Pixels from ridge to ridge.
    pub period: Field<f32>,
    /// The probability of friction ridge skin.
    pub region: Field<f32>,
    /// The expected local correlation of `ridges` with the true ridges, from 0 to 1.
    pub clarity: Field<f32>,
}

impl Network {
    /// Reads `grey`, at 500 ppi, with white 1 above black.
    pub fn run(self, grey: &Array2<f32>, progress: &Progress) -> Result<RidgeMaps, Error> {
        let layers = self.layers()?;
        let (rows, columns) = grey.dim();
        let mut ridges = Array2::zeros((rows, columns));
        let mut maps = Array2::from_elem((rows.div_ceil(CELL), columns.div_ceil(CELL)), [0.0; 5]);
        for (down, kept_down) in tiles(rows) {
            for (across, kept_across) in tiles(columns) {
                let tile = grey.slice(s![down.clone(), across.clone()]);
                let (blocks, cells) = layers.run(&views(tile, self == Self::Latent), progress)?;
                let corner = (kept_down.start - down.start, kept_across.start - across.start);
                unblock(
                    &blocks,
                    corner,
                    ridges.slice_mut(s![kept_down.clone(), kept_across.clone()]),
                );
                for y in kept_down.clone().step_by(CELL) {
                    for x in kept_across.clone().step_by(CELL) {
                        let cell = cells.at((y - down.start) / CELL, (x - across.start) / CELL);
                        maps[(y / CELL, x / CELL)] = std::array::from_fn(|map| cell[map]);
                    }
                }
            }
        }
        Ok(RidgeMaps::new(ridges, maps))
    }

    /// The file of weights that is built into the program.
    pub fn weights(self) -> &'static [u8] {
        match self {
            Self::Latent => include_bytes!("../../../assets/models/latent.safetensors"),
            Self::Exemplar => include_bytes!("../../../assets/models/exemplar.safetensors"),
        }
    }

    fn layers(self) -> Result<&'static Layers, Error> {
        type Loaded = LazyLock<Result<Layers, Error>>;
        static LATENT: Loaded = LazyLock::new(|| Layers::load(Network::Latent.weights()));
        static EXEMPLAR: Loaded = LazyLock::new(|| Layers::load(Network::Exemplar.weights()));
        let loaded = match self {
            Self::Latent => &LATENT,
            Self::Exemplar => &EXEMPLAR,
        };
        loaded.as_ref().map_err(Error::clone)
    }
}

impl RidgeMaps {
    fn new(ridges: Array2<f32>, maps: Array2<[f32; 5]>) -> Self {
        let maps = Field { origin: Point::default(), step: CELL as f32, cells: maps };
        Self {
            ridges: Field { origin: Point::default(), step: 1.0, cells: ridges },
            flow: maps
                .map(|_, &[cos, sin, ..]| [cos, sin].map(|part| part / cos.hypot(sin).max(1.0))),
            period: maps.map(|_, &[_, _, log, ..]| TYPICAL_PERIOD * log.clamp(-0.8, 0.8).exp()),
            region: maps.map(|_, &[.., odds, _]| (1.0 + (-odds).exp()).recip()),
            clarity: maps.map(|_, &[.., clarity]| clarity.clamp(0.0, 1.0)),
        }
    }

    /// The same maps with their top left corner at `origin`.
    pub fn placed(mut self, origin: Point) -> Self {
        let Self { ridges, flow, period, region, clarity } = &mut self;
        [ridges, period, region, clarity].into_iter().for_each(|map| map.origin = origin);
        flow.origin = origin;
        self
    }

    /// `bounds` must lie on the corners of cells.
    pub fn cropped(&self, bounds: Bounds) -> Self {
        Self {
            ridges: self.ridges.cropped(bounds),
            flow: self.flow.cropped(bounds),
            period: self.period.cropped(bounds),
            region: self.region.cropped(bounds),
            clarity: self.clarity.cropped(bounds),
        }
    }
}

/// Fills `image` with the pixels of `blocks` from `(top, left)`, the corner of a block.
fn unblock(blocks: &Tensor, (top, left): (usize, usize), mut image: ArrayViewMut2<f32>) {
    let mut pixels: Vec<[f32; BLOCK]> = Vec::new();
    for (y, mut line) in (top..).zip(image.rows_mut()) {
        let quads = blocks.row(y / BLOCK)[left * BLOCK..].as_chunks::<BLOCK>().0;
        pixels.clear();
        pixels.extend(quads[y % BLOCK..].iter().step_by(BLOCK));
        let values = aview1(&pixels.as_flattened()[..line.len()]);
        line.zip_mut_with(&values, |to, from| *to = from.clamp(-1.0, 1.0));
    }
}

/// Along one axis, the pixels that each tile reads and those that it answers for.
fn tiles(length: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let side = if length <= TILE + 2 * MARGIN { length.max(1) } else { TILE };
    (0..length).step_by(side).map(move |start| {
        let end = (start + side).min(length);
        (start.saturating_sub(MARGIN)..(end + MARGIN).min(length), start..end)
    })
}
