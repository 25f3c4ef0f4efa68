use serde::{Deserialize, Serialize};

use super::ridge_map::RidgeMap;
use crate::matching::{DecodeError, Template};

/// All that [`crate::matching::Stage::CoarseTrace`] reads of a print's ridges: a fifth of its template.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CoarseRidges {
    pub(crate) ridges: RidgeMap,
}

impl CoarseRidges {
    /// About one ridge period, in pixels.
    const CELL: f32 = 9.0;

    pub fn of(template: &Template) -> Self {
        Self { ridges: template.ridges.thinned(Self::CELL) }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing to memory cannot fail.
        postcard::to_stdvec(self).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(postcard::from_bytes(bytes)?)
    }
}
