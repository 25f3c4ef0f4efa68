use serde::{Deserialize, Serialize};

use super::{Channel, Crossing, Minutia};
use crate::geometry::{Point, Polygon};

/// What the examiner says about one mark, in the image's own pixels. Every field is optional.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Markup {
    /// The region of interest. When empty, the region is found automatically.
    pub roi: Polygon,
    /// Parts of the region to ignore.
    pub holes: Vec<Polygon>,
    /// A core or delta outside the region is a virtual one. An empty list means not marked.
    pub cores: Vec<Point>,
    pub deltas: Vec<Point>,
    /// A calibration, in pixels per inch. It overrides the file's scale.
    pub ppi: Option<f32>,
    /// Whether `ppi` was estimated from the ridges instead of measured.
    pub ppi_estimated: bool,
    /// Minutiae placed by the examiner. They replace automatic ones nearby.
    pub minutiae: Vec<Minutia>,
    /// Places where the examiner deleted an automatic minutia.
    pub no_minutiae: Vec<Point>,
    /// Lines drawn along the ridges. The flow follows them.
    pub strokes: Vec<Vec<Point>>,
    /// Set for a mark that has been separated from another that lies across it.
    pub crossing: Option<Crossing>,
    pub channel: Channel,
    /// Whether to suppress a periodic background, such as a halftone screen, before analysis.
    pub remove_pattern: bool,
}

impl Markup {
    /// Only what is true of all of the image, and so of any part of it.
    pub fn of_whole_image(&self) -> Self {
        let (roi, holes, cores, deltas, minutiae, no_minutiae, strokes) = Default::default();
        Self {
            roi,
            holes,
            cores,
            deltas,
            minutiae,
            no_minutiae,
            strokes,
            crossing: None,
            ..self.clone()
        }
    }

    /// The same markup with every position passed through `transform`. Directions stay as they are.
    pub fn map(&self, transform: impl Fn(Point) -> Point) -> Self {
        let points = |points: &Vec<Point>| points.iter().copied().map(&transform).collect();
        Self {
            roi: self.roi.map(&transform),
            holes: self.holes.iter().map(|hole| hole.map(&transform)).collect(),
            cores: points(&self.cores),
            deltas: points(&self.deltas),
            minutiae: self.minutiae.iter().map(|m| Minutia { at: transform(m.at), ..*m }).collect(),
            no_minutiae: points(&self.no_minutiae),
            strokes: self.strokes.iter().map(points).collect(),
            crossing: self.crossing.as_ref().map(|crossing| crossing.map(&transform)),
            ..*self
        }
    }

    /// Whether another mark lies across this place, so that a feature here may be of either.
    pub fn is_shared(&self, at: Point) -> bool {
        self.crossing.as_ref().is_some_and(|crossing| crossing.outline.contains(at))
    }
}

/// The cores and deltas of a flow field.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SingularPoints {
    pub cores: Vec<Point>,
    pub deltas: Vec<Point>,
}
