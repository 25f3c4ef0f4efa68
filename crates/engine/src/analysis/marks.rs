//! The marks of an analysis: what they are called, and the markup that each suggests.

use super::{Analysis, Hypothesis, region, touches};
use crate::geometry::Point;
use crate::print::{Crossing, Field, FlowField, Markup, Mask};

/// The spacing and length of the lines that record a separation, in pixels.
const LINE: f32 = 24.0;

/// One impression on the image.
#[derive(Debug, Clone, PartialEq)]
pub struct FoundMark {
    pub region: Mask,
    /// The chance in 100 that a search of a large gallery finds a mate that is there.
    pub quality: f32,
    /// The mark that lies across this one, as an index into [`Analysis::marks`].
    pub crossed_by: Option<usize>,
}

impl FoundMark {
    /// In analysis pixels.
    pub fn middle(&self) -> Point {
        let (sum, count) = (self.region.points())
            .fold((Point::default(), 0.0), |(sum, count), at| (sum + at, count + 1.0));
        sum * f32::max(count, 1.0).recip()
    }
}

/// A, B, C for the marks 0, 1, 2, and AA after Z.
pub fn mark_letter(index: usize) -> String {
    let before = if index >= 26 { mark_letter(index / 26 - 1) } else { String::new() };
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}

impl Analysis {
    pub fn best_of(&self, mark: usize) -> Option<&Hypothesis> {
        self.hypotheses.iter().find(|hypothesis| hypothesis.mark == mark)
    }

    /// One mark's outline, its real singular points and any separation from a mark across it, in image
    /// pixels, for the examiner to correct.
    pub fn proposed_markup(&self, mark: usize) -> Markup {
        let read = |mark: usize| Some((self.marks.get(mark)?, self.best_of(mark)?));
        let Some((found, best)) = read(mark) else { return Markup::default() };
        let real = |points: &[Point]| {
            points.iter().copied().filter(|&at| found.region.contains(at)).collect()
        };
        let crossing = found.crossed_by.and_then(read).map(|(other, theirs)| Crossing {
            outline: region::outline(&other.region),
            own: lines_along(&best.flow, &found.region),
            rival: lines_along(&theirs.flow, &other.region),
            conceded: Vec::new(),
        });
        let proposal = Markup {
            roi: region::outline(&found.region),
            cores: real(&best.singular.cores),
            deltas: real(&best.singular.deltas),
            crossing,
            ..Markup::default()
        };
        proposal.map(|at| self.in_image(at))
    }

    /// The [`touches`] among its marks.
    pub fn touches(&self) -> Vec<Vec<usize>> {
        // Two marks across each other take one finger's place.
        let tip = |(number, mark): (usize, &FoundMark)| {
            let leads = mark.crossed_by.is_none_or(|other| number < other);
            leads.then(|| (mark.middle(), mark.region.area()))
        };
        touches(&self.marks.iter().enumerate().map(tip).collect::<Vec<_>>())
    }
}

/// Short lines along `flow` throughout `region`.
fn lines_along(flow: &FlowField, region: &Mask) -> Vec<[Point; 2]> {
    let places = Field::from_fn(region.bounds().padded(0.0, LINE), LINE, |at| region.contains(at));
    let line = |at: Point| {
        let half = flow.orientation(at).unit() * (LINE / 2.0);
        [at - half, at + half]
    };
    places.points().map(line).collect()
}
