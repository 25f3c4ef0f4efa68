use serde::{Deserialize, Serialize};

use crate::geometry::{Direction, Point};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MinutiaKind {
    Ending,
    Bifurcation,
    #[default]
    Unknown,
}

/// A place where a ridge ends or divides.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Minutia {
    pub at: Point,
    /// As in EFS: back along an ending's ridge, or between a bifurcation's branches.
    pub direction: Direction,
    #[serde(default)]
    pub kind: MinutiaKind,
    /// From 0 to 1.
    #[serde(default = "certain")]
    pub confidence: f32,
}

fn certain() -> f32 {
    1.0
}

impl Minutia {
    /// The least confidence at which a minutia is shown as dependable.
    pub const CONFIDENT: f32 = 0.5;
}
