//! The network that rates skin as altered, as in `training/alteration.py`.

use std::sync::LazyLock;

use ndarray::{Array2, Zip};
use safetensors::SafeTensors;

use super::convolution::Convolution;
use super::layers::{Level, rectified, residual};
use super::tensor::Tensor;
use super::{CELL, tiles};
use crate::learn::Error;
use crate::print::Field;
use crate::signal::{blur, pool};

const WEIGHTS: &[u8] = include_bytes!("../../../assets/models/alteration.safetensors");
/// The sigma of the mean and of the contrast that the view takes out, in its own pixels.
const SURROUNDINGS: f32 = 10.0;
const CONTRAST_FLOOR: f32 = 0.02;
/// Pixels of the view to a cell of the coarsest level.
const COARSEST: usize = 32;

struct Layers {
    stem: Convolution,
    look: Convolution,
    near: Convolution,
    below: Level,
    mix: Convolution,
    odds: Convolution,
}

/// For each cell of eight pixels, the log odds that the skin is cut, moved or destroyed there. `grey`
/// is at 500 ppi, and is read at half of that.
pub fn altered_skin(grey: &Field<f32>) -> Result<Field<f32>, Error> {
    static LAYERS: LazyLock<Result<Layers, Error>> = LazyLock::new(Layers::load);
    let layers = LAYERS.as_ref().map_err(Error::clone)?;
    let (rows, columns) = grey.cells.dim();
    let mut odds = Array2::zeros((rows.div_ceil(CELL), columns.div_ceil(CELL)));
    for (down, kept_down) in tiles(rows) {
        for (across, kept_across) in tiles(columns) {
            let tile = grey.cells.slice(ndarray::s![down.clone(), across.clone()]);
            let cells = layers.run(&view(pool(&tile.to_owned(), 2)));
            for y in kept_down.clone().step_by(CELL) {
                for x in kept_across.clone().step_by(CELL) {
                    odds[(y / CELL, x / CELL)] =
                        cells.at((y - down.start) / CELL, (x - across.start) / CELL)[0];
                }
            }
        }
    }
    Ok(Field { step: CELL as f32, ..grey.with(odds) })
}

/// At even contrast, with each block of two by two pixels as channels.
fn view(grey: Array2<f32>) -> Tensor {
    let mut detail = &grey - &blur(&grey, SURROUNDINGS);
    let power = blur(&(&detail * &detail), SURROUNDINGS);
    Zip::from(&mut detail)
        .and(&power)
        .for_each(|detail, power| *detail /= (power + CONTRAST_FLOOR.powi(2)).sqrt());
    let [rows, columns] =
        [grey.nrows(), grey.ncols()].map(|side| side.max(1).next_multiple_of(COARSEST) / 2);
    let mut blocks = Tensor::zeros(rows, columns, 4);
    for ((y, x), &value) in detail.indexed_iter() {
        blocks.row_mut(y / 2)[4 * (x / 2) + 2 * (y % 2) + x % 2] = value;
    }
    blocks
}

impl Layers {
    fn load() -> Result<Self, Error> {
        let file = &SafeTensors::deserialize(WEIGHTS)
            .map_err(|error| Error::Damaged(error.to_string()))?;
        Ok(Self {
            stem: Convolution::load(file, "stem", 1)?,
            look: Convolution::load(file, "look", 2)?,
            near: Convolution::load(file, "near", 1)?,
            below: Level::load(file, "below")?,
            mix: Convolution::load(file, "mix", 1)?,
            odds: Convolution::load(file, "odds", 1)?,
        })
    }

    fn run(&self, blocks: &Tensor) -> Tensor {
        let magnitudes = self.stem.apply(&blocks.rounded()).rounded().magnitudes();
        let seen = self.look.apply(&magnitudes).map(rectified);
        let wide = self.below.apply(residual(&self.near, seen));
        self.odds.apply(&residual(&self.mix, wide).rounded())
    }
}
