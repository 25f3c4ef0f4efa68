//! The layers, as in `training/network.py`. Their number and widths come from the weights.

use safetensors::SafeTensors;

use super::convolution::Convolution;
use super::tensor::Tensor;
use crate::learn::Error;
use crate::progress::Progress;

pub struct Layers {
    stem: Convolution,
    stages: Vec<Stage>,
    ridges: Convolution,
    maps: Convolution,
}

/// Updates the context from the signal's magnitudes, then filters the signal through its gates.
struct Stage {
    look: Convolution,
    below: Level,
    mix: Convolution,
    wide_gate: Convolution,
    near_gate: Convolution,
    filter: Convolution,
}

/// One coarser level of a U-Net, holding those below it.
pub struct Level {
    down: Convolution,
    below: Option<Box<Level>>,
    mix: Convolution,
    up: Convolution,
}

impl Layers {
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let file =
            &SafeTensors::deserialize(bytes).map_err(|error| Error::Damaged(error.to_string()))?;
        let names = (0..).map(|index| format!("stages.{index}"));
        let stages =
            names.take_while(|name| holds(file, name)).map(|name| Stage::load(file, &name));
        Ok(Self {
            stem: Convolution::load(file, "stem", 1)?,
            stages: stages.collect::<Result<_, _>>()?,
            ridges: Convolution::load(file, "ridges", 1)?,
            maps: Convolution::load(file, "maps", 1)?,
        })
    }

    /// The ridges as blocks of pixels, and the maps.
    pub fn run(&self, blocks: &Tensor, progress: &Progress) -> Result<(Tensor, Tensor), Error> {
        let (mut signal, mut context) = (self.stem.apply(&blocks.rounded()), None);
        for stage in &self.stages {
            progress.check()?;
            let (filtered, wide) = stage.apply(signal, context);
            (signal, context) = (filtered, Some(wide));
        }
        let context = context.ok_or_else(|| Error::Damaged("no stages".into()))?;
        Ok((self.ridges.apply(&signal.rounded()), self.maps.apply(&context.rounded())))
    }
}

impl Stage {
    fn load(file: &SafeTensors, name: &str) -> Result<Self, Error> {
        let layer = |part: &str, stride| Convolution::load(file, &format!("{name}.{part}"), stride);
        Ok(Self {
            look: layer("look", 2)?,
            below: Level::load(file, &format!("{name}.below"))?,
            mix: layer("mix", 1)?,
            wide_gate: layer("wide_gate", 1)?,
            near_gate: layer("near_gate", 1)?,
            filter: layer("filter", 1)?,
        })
    }

    fn apply(&self, signal: Tensor, context: Option<Tensor>) -> (Tensor, Tensor) {
        let magnitude = signal.rounded().magnitudes();
        let seen = match context {
            Some(context) => self.look.apply_onto(&magnitude, context, plus_rectified),
            None => self.look.apply(&magnitude).map(rectified),
        };
        let wide = residual(&self.mix, self.below.apply(seen));
        let wide_gate = self.wide_gate.apply(&wide.rounded());
        let gated = |value: f32, gate: f32| value * (gate * (1.0 / 6.0) + 0.5).clamp(0.0, 1.0);
        let passed = self.near_gate.apply_onto_with(&magnitude, Some(&wide_gate), signal, gated);
        (self.filter.apply_onto(&passed.rounded(), passed, |value, change| change + value), wide)
    }
}

impl Level {
    pub fn load(file: &SafeTensors, name: &str) -> Result<Self, Error> {
        let layer = |part: &str, stride| Convolution::load(file, &format!("{name}.{part}"), stride);
        let below = format!("{name}.below");
        Ok(Self {
            down: layer("down", 2)?,
            below: holds(file, &below)
                .then(|| Self::load(file, &below).map(Box::new))
                .transpose()?,
            mix: layer("mix", 1)?,
            up: layer("up", 1)?,
        })
    }

    pub fn apply(&self, above: Tensor) -> Tensor {
        let mut here = self.down.apply(&above.rounded()).map(rectified);
        if let Some(below) = &self.below {
            here = below.apply(here);
        }
        above.plus_enlarged(&self.up.apply(&residual(&self.mix, here).rounded()))
    }
}

/// Whether the weights include a stage or level of this name.
fn holds(file: &SafeTensors, name: &str) -> bool {
    file.tensor(&format!("{name}.mix.weight")).is_ok()
}

pub fn residual(layer: &Convolution, input: Tensor) -> Tensor {
    layer.apply_onto(&input.rounded(), input, plus_rectified)
}

pub fn rectified(value: f32) -> f32 {
    value.max(0.0)
}

fn plus_rectified(value: f32, other: f32) -> f32 {
    rectified(other) + value
}
