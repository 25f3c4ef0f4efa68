//! How a mark lies on the screen, and the display settings that journals of format 1 hold.

use engine::geometry::Point;
use engine::print::{Channel, Markup, Operation, Step};
use serde::{Deserialize, Serialize};

/// How a mark is turned and mirrored for viewing. That changes no pixel, so it is no step of the
/// darkroom, and is left to whoever draws.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustments {
    /// Degrees counterclockwise on screen, after mirroring.
    pub rotation: f32,
    /// Left and right exchanged.
    pub mirrored: bool,
}

impl Adjustments {
    /// A step in the image as it lies on screen.
    pub fn turn(&self, step: Point) -> Point {
        self.flip(step).rotated(self.rotation.to_radians())
    }

    /// The inverse of [`Self::turn`].
    pub fn turn_back(&self, step: Point) -> Point {
        self.flip(step.rotated(-self.rotation.to_radians()))
    }

    pub(crate) fn flip(&self, step: Point) -> Point {
        if self.mirrored { Point::new(-step.x, step.y) } else { step }
    }

    /// All that was done to a mark that has these `steps` and is shown so, in a few words each.
    pub fn captions(&self, steps: &[Step]) -> Vec<String> {
        let mut captions: Vec<_> = Step::in_force(steps).into_iter().map(Step::summary).collect();
        captions.dedup();
        captions.extend(self.mirrored.then(|| "mirrored".into()));
        captions.extend((self.rotation != 0.0).then(|| format!("turned {:.1}°", self.rotation)));
        captions
    }
}

/// The fixed set of adjustments of format 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct AdjustmentsOfFormat1 {
    rotation: f32,
    mirrored: bool,
    channel: Channel,
    remove_pattern: bool,
    local_contrast: f32,
    levels: Levels,
    inverted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Levels {
    black: f32,
    white: f32,
    gamma: f32,
}

impl AdjustmentsOfFormat1 {
    /// The view and the steps that show the mark as it was shown then.
    pub(crate) fn migrated(self) -> (Adjustments, Vec<Step>) {
        let Levels { black, white, gamma } = self.levels;
        let is_levelled = (black, white, gamma) != (0.0, 1.0, 1.0);
        // The sliders could push each other a little beyond their ends.
        let (black, white) = (black.clamp(0.0, 0.999), white.clamp(0.001, 1.0));
        let steps = [
            (self.channel != Channel::Luminance, Operation::Channel(self.channel)),
            (self.remove_pattern, Operation::FlattenPeaks),
            (self.local_contrast > 0.0, Operation::LocalContrast(self.local_contrast)),
            (is_levelled, Operation::Levels { black, white, gamma }),
            (self.inverted, Operation::Invert),
        ];
        (
            Adjustments { rotation: self.rotation, mirrored: self.mirrored },
            steps.into_iter().filter(|step| step.0).map(|step| step.1.into()).collect(),
        )
    }
}

/// Markup of format 1 stated the channel and the removal of a pattern, and left the rest of the
/// steps `so_far` alone.
pub(crate) fn migrated_markup(mut markup: Markup, so_far: &[Step]) -> Markup {
    for step in markup.steps.iter_mut().filter(|step| step.apply == Operation::RemovePattern) {
        step.apply = Operation::FlattenPeaks;
    }
    let is_stated =
        |step: &Step| matches!(step.apply, Operation::Channel(_) | Operation::FlattenPeaks);
    markup.steps.extend(so_far.iter().filter(|step| !is_stated(step)).cloned());
    markup
}
