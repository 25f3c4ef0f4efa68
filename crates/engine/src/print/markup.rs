use serde::{Deserialize, Serialize};

use super::{Channel, Crossing, Minutia, Operation, Step};
use crate::geometry::{Point, Polygon};

/// What the examiner says about one mark, in the image's own pixels. Every field is optional.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written")]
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
    /// How the image is processed, on screen and for the analysis.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

/// Markup as files hold it, where two fields can stand for steps.
#[derive(Default, Deserialize)]
#[serde(default, rename = "Markup")]
struct Written {
    roi: Polygon,
    holes: Vec<Polygon>,
    cores: Vec<Point>,
    deltas: Vec<Point>,
    ppi: Option<f32>,
    ppi_estimated: bool,
    minutiae: Vec<Minutia>,
    no_minutiae: Vec<Point>,
    strokes: Vec<Vec<Point>>,
    crossing: Option<Crossing>,
    steps: Vec<Step>,
    channel: Channel,
    remove_pattern: bool,
}

impl From<Written> for Markup {
    fn from(written: Written) -> Self {
        let Written { roi, holes, cores, deltas, ppi, ppi_estimated, .. } = written;
        let Written { minutiae, no_minutiae, strokes, crossing, mut steps, channel, .. } = written;
        let short = [
            (channel != Channel::Luminance).then_some(Operation::Channel(channel)),
            written.remove_pattern.then_some(Operation::RemovePattern),
        ];
        steps.splice(0..0, short.into_iter().flatten().map(Step::from));
        steps.sort_by_key(|step| step.apply.stage());
        Self {
            roi,
            holes,
            cores,
            deltas,
            ppi,
            ppi_estimated,
            minutiae,
            no_minutiae,
            strokes,
            crossing,
            steps,
        }
    }
}

impl Markup {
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
            steps: self.steps.iter().map(|step| step.map(&transform)).collect(),
            ..*self
        }
    }

    /// Whether another mark lies across this place, so that a feature here may be of either.
    pub fn is_shared(&self, at: Point) -> bool {
        self.crossing.as_ref().is_some_and(|crossing| crossing.outline.contains(at))
    }

    /// Only what says how to read the pixels: the scale and the steps.
    pub fn without_features(&self) -> Self {
        let Self { ppi, ppi_estimated, .. } = *self;
        Self { ppi, ppi_estimated, steps: self.steps.clone(), ..Self::default() }
    }
}

/// The cores and deltas of a flow field.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SingularPoints {
    pub cores: Vec<Point>,
    pub deltas: Vec<Point>,
}
