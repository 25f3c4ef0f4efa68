//! What another examiner decided about a mark, as its ANSI/NIST file records it.

use engine::formats::ansi_nist::{Assessment, Correspondence, Determination, Signer};
use engine::formats::{Item, ansi_nist as nist};
use engine::gallery::Guidance;
use engine::geometry::Point;
use engine::print::Field;
use engine::ridges::Clarity;
use serde::{Deserialize, Serialize};

use crate::{Adjustments, BrushStroke, Mark, MarkId, Value};

/// The side of a cell of the examiner's own map, in inches (0.2 mm).
const CELL: f32 = 0.2 / 25.4;
/// A map beyond either limit is larger than a palm's, or speckle.
const MOST_CELLS: f32 = 1024.0;
const MOST_STROKES: usize = 20_000;

/// The value decision, the clarity map and the guidance that came with a mark.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Received {
    pub value: Option<Value>,
    pub clarity: Vec<BrushStroke>,
    #[serde(default)]
    pub guidance: Guidance,
    #[serde(default)]
    pub complex: bool,
    /// The impression that the sender compared it with, and their pairs.
    #[serde(default)]
    pub pairs: Option<(MarkId, Vec<SendersPair>)>,
    /// What came, and from whom, in the journal's words.
    pub account: String,
}

/// Two places that another examiner holds to correspond, in each image's pixels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SendersPair {
    pub label: String,
    pub mark: Point,
    pub exemplar: Point,
    pub debatable: bool,
}

impl Received {
    /// `None` if the file holds none of them.
    pub(crate) fn with(item: &Item) -> Option<Self> {
        let (assessment, map) = (item.efs.assessment.as_ref(), item.efs.quality.as_ref());
        let clarity = map.zip(item.ppi()).map(|(map, ppi)| strokes(map, CELL * ppi));
        let of_map = clarity.as_ref().map(|strokes| match strokes {
            Some(_) => "a clarity map".to_owned(),
            None => "a clarity map that is too large to take over".to_owned(),
        });
        let guidance = Guidance::of(item);
        let parts: Vec<_> = [assessment.map(account_of), of_map, guidance.account()]
            .into_iter()
            .flatten()
            .collect();
        (!parts.is_empty()).then(|| Self {
            value: assessment.map(value_of),
            clarity: clarity.flatten().unwrap_or_default(),
            guidance,
            complex: assessment.is_some_and(|it| it.complex),
            pairs: None,
            account: format!("Received with the file: {}", parts.join("; ")),
        })
    }

    /// The display that undoes the mirroring and the turn that the file states, if it states either.
    pub(crate) fn display(item: &Item) -> Option<Adjustments> {
        let mirrored = item.efs.mirrored.is_some();
        let lean = Guidance::of(item).lean.map_or(0.0, |(degrees, _)| f32::from(degrees));
        let rotation = if mirrored { lean } else { 0.0 - lean };
        Some(Adjustments { mirrored, rotation }).filter(|shown| *shown != Adjustments::default())
    }

    /// The sender's comparison of two of a file's impressions, if it holds one. It goes on record
    /// as theirs, and never as a comparison of this case's examiner.
    pub(crate) fn comparison(mark: &Item, (against, other): (MarkId, &Item)) -> Option<Self> {
        let about = |ours: &Item, theirs: &Item| {
            let all = ours.efs.determinations.iter();
            all.filter(|each| Some(each.other) == theirs.idc).cloned().collect::<Vec<_>>()
        };
        let decided = Some(about(mark, other)).filter(|own| !own.is_empty());
        let decided = decided.unwrap_or_else(|| about(other, mark));
        let pair = |ours: &Correspondence| {
            let theirs = other.efs.correspondences.iter().find(|each| each.label == ours.label)?;
            let (label, debatable) = (ours.label.clone(), ours.debatable || theirs.debatable);
            Some(SendersPair { label, mark: ours.at, exemplar: theirs.at, debatable })
        };
        let pairs: Vec<_> = mark.efs.correspondences.iter().filter_map(pair).collect();
        let in_words = |SendersPair { label, mark, exemplar, debatable }: &SendersPair| {
            let [from, to] = [mark, exemplar].map(|Point { x, y }| format!("({x:.0}, {y:.0})"));
            format!("{label}: {from} to {to}{}", if *debatable { ", debatable" } else { "" })
        };
        let listed = pairs.iter().map(in_words).collect::<Vec<_>>().join("; ");
        let mut parts: Vec<_> = decided.iter().map(conclusion_of).collect();
        parts.extend(
            (!pairs.is_empty()).then(|| format!("{} corresponding points ({listed})", pairs.len())),
        );
        let account = format!(
            "Received with the file: a comparison with {}: {}",
            other.name,
            parts.join("; ")
        );
        let pairs = (!pairs.is_empty()).then_some((against, pairs));
        (!parts.is_empty()).then(|| Self { account, pairs, ..Self::default() })
    }

    /// Makes it part of `mark`, and says what it was.
    pub(crate) fn enter(self, mark: &mut Mark) -> String {
        mark.senders_pairs.extend(self.pairs);
        let findings = &mut mark.findings;
        findings.notes.complex |= self.complex;
        findings.value = self.value.or(findings.value);
        findings.clarity.extend(self.clarity);
        if self.guidance != Guidance::default() {
            let notes = &mut findings.notes;
            [notes.area, notes.orientation, notes.pattern] = self.guidance.words();
            findings.guidance = self.guidance;
        }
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
    signed(
        format!("the decision \"{}\"", value_of(assessment)),
        &assessment.by,
        &assessment.comment,
    )
}

fn conclusion_of(decided: &Determination) -> String {
    let words = match decided.conclusion {
        nist::Conclusion::Identification => "Identification",
        nist::Conclusion::InconclusiveWithSimilarities => {
            "Inconclusive, with corresponding features"
        }
        nist::Conclusion::InconclusiveWithDissimilarities => {
            "Inconclusive, with dissimilar features"
        }
        nist::Conclusion::InconclusiveNoOverlap => "Inconclusive, with no overlap",
        nist::Conclusion::InconclusiveInsufficient => "Inconclusive, with too little detail",
        nist::Conclusion::FingerExcluded => "Exclusion of the finger",
        nist::Conclusion::SubjectExcluded => "Exclusion of the person",
        nist::Conclusion::None => "None",
    };
    let state = if decided.is_final { "final" } else { "preliminary" };
    signed(format!("the {state} conclusion \"{words}\""), &decided.by, &decided.comment)
}

fn signed(decision: String, by: &Signer, comment: &str) -> String {
    let name = format!("{} {}", by.given_name, by.surname);
    let day = by.time.map(|time| time.strftime("%Y-%m-%d").to_string()).unwrap_or_default();
    let mut details = vec![name.trim(), &by.affiliation, &day, comment];
    details.retain(|detail| !detail.is_empty());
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
