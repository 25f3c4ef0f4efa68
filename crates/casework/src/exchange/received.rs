//! What another examiner decided about a mark, as its ANSI/NIST file records it.

use engine::formats::ansi_nist::Assessment;
use engine::formats::{Item, ansi_nist as nist};
use engine::geometry::Point;
use engine::print::Field;
use engine::ridges::Clarity;
use serde::{Deserialize, Serialize};

use crate::{BrushStroke, Findings, Value};

/// The side of a cell of the examiner's own map, in inches (0.2 mm).
const CELL: f32 = 0.2 / 25.4;
/// A map beyond either limit is larger than a palm's, or speckle.
const MOST_CELLS: f32 = 1024.0;
const MOST_STROKES: usize = 20_000;

/// The value decision and the clarity map that came with a mark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Received {
    pub value: Option<Value>,
    pub clarity: Vec<BrushStroke>,
    /// What came, and from whom, in the journal's words.
    pub account: String,
}

impl Received {
    /// `None` if the file holds neither.
    pub(crate) fn with(item: &Item) -> Option<Self> {
        let (assessment, map) = (item.efs.assessment.as_ref(), item.efs.quality.as_ref());
        let clarity = map.zip(item.ppi()).map(|(map, ppi)| strokes(map, CELL * ppi));
        let of_map = clarity.as_ref().map(|strokes| match strokes {
            Some(_) => "a clarity map".to_owned(),
            None => "a clarity map that is too large to take over".to_owned(),
        });
        let parts: Vec<_> = assessment.map(account_of).into_iter().chain(of_map).collect();
        (!parts.is_empty()).then(|| Self {
            value: assessment.map(value_of),
            clarity: clarity.flatten().unwrap_or_default(),
            account: format!("Received with the file: {}", parts.join("; ")),
        })
    }

    /// Makes it part of `findings`, and says what it was.
    pub(crate) fn enter(self, findings: &mut Findings) -> String {
        findings.value = self.value.or(findings.value);
        findings.clarity.extend(self.clarity);
        self.account
    }
}

fn value_of(assessment: &Assessment) -> Value {
    match assessment.value {
        nist::Value::Identification => Value::Identification,
        nist::Value::ExclusionOnly => Value::ExclusionOnly,
        nist::Value::None => Value::NoValue,
        nist::Value::NotAPrint => Value::NotAPrint,
    }
}

fn account_of(assessment: &Assessment) -> String {
    let Assessment { by, comment, .. } = assessment;
    let name = format!("{} {}", by.given_name, by.surname);
    let day = by.time.map(|time| time.strftime("%Y-%m-%d").to_string()).unwrap_or_default();
    let mut details = vec![name.trim(), &by.affiliation, &day, comment];
    details.retain(|detail| !detail.is_empty());
    let decision = format!("the decision \"{}\"", value_of(assessment));
    if details.is_empty() { decision } else { format!("{decision} ({})", details.join(", ")) }
}

/// One stroke for each run of like cells, on a grid of side `step`. `None` if there are too many.
fn strokes(map: &Field<u8>, step: f32) -> Option<Vec<BrushStroke>> {
    // Rounding must not add a row or a column.
    let mut bounds = map.bounds();
    bounds.max = bounds.max - Point::new(step, step) * 0.5;
    if bounds.size().x.max(bounds.size().y) > MOST_CELLS * step {
        return None;
    }
    let level = |at| map.get(at).and_then(|&level| Clarity::ALL.get(usize::from(level)));
    let grid = Field::from_fn(bounds, step, |at| level(at).copied().unwrap_or_default());
    let cells: Vec<_> = grid.iter().collect();
    let runs = cells.chunk_by(|a, b| (a.0.y, a.1) == (b.0.y, b.1));
    let stroke = |run: &[(Point, &Clarity)]| BrushStroke {
        clarity: *run[0].1,
        radius: step / 2.0,
        path: vec![run[0].0, run[run.len() - 1].0],
    };
    let strokes: Vec<_> = runs.filter(|run| *run[0].1 != Clarity::Background).map(stroke).collect();
    (strokes.len() <= MOST_STROKES).then_some(strokes)
}
