//! The network that gives a minutia its code, as in `training/codes.py`.

use std::sync::LazyLock;

use safetensors::SafeTensors;

use super::convolution::Convolution;
use super::layers::rectified;
use super::tensor::Tensor;
use crate::learn::Error;
use crate::signal::simd::LANES;

pub const SURROUNDINGS_SIDE: usize = 16;
pub const SURROUNDINGS_CHANNELS: usize = 6;

/// A square of samples around a minutia, which points along the rows.
pub type Surroundings = [[[f32; SURROUNDINGS_CHANNELS]; SURROUNDINGS_SIDE]; SURROUNDINGS_SIDE];

/// What tells one minutia from others, and stays the same in every impression of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct MinutiaCode {
    pub bits: [u32; Self::WORDS],
    /// The bits that the surroundings show clearly enough to compare.
    pub known: [u32; Self::WORDS],
    /// Where this many known bits differ, another code is as likely to be of this minutia as not.
    pub neutral: f32,
    /// The probability that an exemplar of this skin has the minutia, and that the code picks it out.
    pub worth: f32,
}

struct Layers {
    /// Each halves the square.
    narrowing: [Convolution; 2],
    code: Convolution,
}

impl MinutiaCode {
    pub const WORDS: usize = 16;
    pub const WEIGHTS: &[u8] = include_bytes!("../../../assets/models/codes.safetensors");

    pub fn of_each(each: impl Iterator<Item = Surroundings>) -> Vec<Self> {
        static LAYERS: LazyLock<Result<Layers, Error>> = LazyLock::new(Layers::load);
        // The weights are built in, and a test reads them.
        let Ok(layers) = &*LAYERS else { return Vec::new() };
        let summaries: Vec<Vec<f32>> = each.map(|own| layers.summary(&own)).collect();
        let Some(channels) = summaries.first().map(Vec::len) else { return Vec::new() };
        let (columns, values) = (summaries.len(), summaries.concat());
        let outputs = layers.code.apply(&Tensor { rows: 1, columns, channels, values }.rounded());
        outputs.values.chunks_exact(outputs.channels).map(Self::read).collect()
    }

    fn read(outputs: &[f32]) -> Self {
        let (leanings, rest) = outputs.split_at(outputs.len() - LANES);
        let word = |index: usize, is_set: fn(f32) -> bool| {
            let own = leanings[32 * index..][..32].iter().enumerate();
            own.fold(0, |word, (bit, &leaning)| word | u32::from(is_set(leaning)) << bit)
        };
        let known: [u32; Self::WORDS] = std::array::from_fn(|at| word(at, |own| own.abs() > 1.0));
        let count: u32 = known.iter().map(|word| word.count_ones()).sum();
        Self {
            bits: std::array::from_fn(|at| word(at, |own| own > 0.0)),
            known,
            neutral: count as f32 * rest[0].clamp(0.0, 0.5),
            worth: (1.0 + (-rest[1]).exp()).recip(),
        }
    }
}

impl Layers {
    fn load() -> Result<Self, Error> {
        let file = &SafeTensors::deserialize(MinutiaCode::WEIGHTS)
            .map_err(|error| Error::Damaged(error.to_string()))?;
        let layer = |name, stride| Convolution::load(file, name, stride);
        Ok(Self { narrowing: [layer("near", 2)?, layer("wide", 2)?], code: layer("code", 1)? })
    }

    fn summary(&self, surroundings: &Surroundings) -> Vec<f32> {
        let seen = Tensor {
            rows: SURROUNDINGS_SIDE,
            columns: SURROUNDINGS_SIDE,
            channels: SURROUNDINGS_CHANNELS,
            values: surroundings.as_flattened().as_flattened().to_vec(),
        };
        let narrow =
            |seen: Tensor, layer: &Convolution| layer.apply(&seen.rounded()).map(rectified);
        self.narrowing.iter().fold(seen, narrow).values
    }
}
