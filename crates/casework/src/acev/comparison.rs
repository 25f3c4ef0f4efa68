use std::fmt;

use engine::geometry::{Bounds, Direction, Point, Rigid};
use engine::print::{MinutiaKind, Position};
use serde::{Deserialize, Serialize};

use crate::{Adjustments, Gyro};

/// The "C" and "E" of ACE-V for one mark against one other. Positions are in each image's pixels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    /// Numbered from 1 in this order.
    pub pairs: Vec<Pair>,
    pub traces: Vec<Trace>,
    pub counts: Vec<RidgeCount>,
    pub notes: Vec<Annotation>,
    pub alignment: Option<Alignment>,
    pub conclusion: Option<Conclusion>,
    /// The finger or palm that the conclusion is about, on an exemplar that shows several.
    pub position: Option<Position>,
    /// The written basis. Required for an inconclusive.
    pub reason: String,
}

/// Which of the two compared images.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    Mark,
    Exemplar,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Mark { "mark" } else { "exemplar" })
    }
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Mark { Self::Exemplar } else { Self::Mark }
    }
}

/// A feature that the examiner finds in both images.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub mark: Point,
    pub exemplar: Point,
    /// The software proposed it and the examiner accepted it.
    #[serde(default)]
    pub machine: bool,
    /// Its type and its direction on the mark, where no minutia of the analysis gives them.
    #[serde(default)]
    pub kind: MinutiaKind,
    #[serde(default)]
    pub direction: Option<Direction>,
    /// The examiner's confidence in the pair, if it was given.
    #[serde(default)]
    pub grade: Option<Gyro>,
    /// Left off the chart. It still belongs to the opinion.
    #[serde(default)]
    pub uncharted: bool,
}

impl Pair {
    pub fn new(mark: Point, exemplar: Point) -> Self {
        let (kind, direction, grade) = Default::default();
        Self { mark, exemplar, machine: false, kind, direction, grade, uncharted: false }
    }

    pub fn on(&self, side: Side) -> Point {
        match side {
            Side::Mark => self.mark,
            Side::Exemplar => self.exemplar,
        }
    }
}

/// Something that the examiner points out in one image.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    pub side: Side,
    pub at: Point,
    pub detail: Detail,
    /// Required for a discrepancy.
    pub explanation: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    Discrepancy,
    Scar,
    Crease,
    IncipientRidge,
    /// A pore, a dot or the shape of a ridge's edge.
    Other,
}

impl Detail {
    pub const ALL: [Self; 5] =
        [Self::Discrepancy, Self::Scar, Self::Crease, Self::IncipientRidge, Self::Other];
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Discrepancy => "Discrepancy",
            Self::Scar => "Scar",
            Self::Crease => "Crease",
            Self::IncipientRidge => "Incipient ridge",
            Self::Other => "Other fine detail",
        })
    }
}

impl Annotation {
    pub fn is_complete(&self) -> bool {
        self.detail != Detail::Discrepancy || !self.explanation.trim().is_empty()
    }

    /// The label of a comparison's note: A to Z, then AA and on.
    pub fn letter(index: usize) -> String {
        let before = (index / 26).checked_sub(1).map(Self::letter).unwrap_or_default();
        format!("{before}{}", char::from(b'A' + (index % 26) as u8))
    }
}

impl fmt::Display for Annotation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on the {}", self.detail, self.side)?;
        match self.explanation.trim() {
            "" => Ok(()),
            explanation => write!(f, ": {explanation}"),
        }
    }
}

/// A line drawn along a ridge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub side: Side,
    pub points: Vec<Point>,
}

/// The ridges that the examiner counts between two places.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RidgeCount {
    pub side: Side,
    pub from: Point,
    pub to: Point,
    pub ridges: u32,
}

/// How the exemplar is laid beside the mark: turned and shifted, never warped.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Alignment {
    /// Two places that are shown level with each other.
    pub anchor: Pair,
    /// Degrees, counterclockwise, by which the exemplar is turned beyond the mark's own turn.
    pub rotation: f32,
}

impl Alignment {
    /// The turn and shift that lay `pairs` over each other best, given how each image is mirrored.
    pub fn fit(pairs: &[Pair], mark: &Adjustments, exemplar: &Adjustments) -> Option<Self> {
        let mean = |side| {
            let sum = pairs.iter().map(|pair| pair.on(side)).reduce(|a, b| a + b)?;
            Some(sum * (pairs.len() as f32).recip())
        };
        let anchor = Pair::new(mean(Side::Mark)?, mean(Side::Exemplar)?);
        let upright = |pair: &Pair| (exemplar.flip(pair.exemplar), mark.flip(pair.mark));
        let motion = Rigid::fit(&pairs.iter().map(upright).collect::<Vec<_>>())?;
        Some(Self { anchor, rotation: motion.rotation.to_degrees() })
    }
}

/// The examiner's opinion on the source of two impressions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Conclusion {
    Exclusion,
    SupportForDifferent,
    Inconclusive,
    SupportForSame,
    Identification,
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Exclusion => "Exclusion",
            Self::SupportForDifferent => "Support for different sources",
            Self::Inconclusive => "Inconclusive",
            Self::SupportForSame => "Support for same source",
            Self::Identification => "Identification",
        })
    }
}

/// The laboratory's scale of conclusions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Steps {
    #[default]
    Three,
    Five,
}

impl Steps {
    pub fn conclusions(self) -> &'static [Conclusion] {
        use Conclusion::*;
        match self {
            Self::Three => &[Exclusion, Inconclusive, Identification],
            Self::Five => {
                &[Exclusion, SupportForDifferent, Inconclusive, SupportForSame, Identification]
            }
        }
    }
}

pub(crate) fn verdict(conclusion: Option<Conclusion>, reason: &str) -> String {
    match (conclusion, reason.trim()) {
        (None, _) => "No conclusion".into(),
        (Some(conclusion), "") => conclusion.to_string(),
        (Some(conclusion), reason) => format!("{conclusion} ({reason})"),
    }
}

impl Comparison {
    /// The conclusion with its reason.
    pub fn verdict(&self) -> String {
        verdict(self.conclusion, &self.reason)
    }

    /// What is left without the way that it is displayed and charted, if anything is.
    pub(crate) fn substance(&self) -> Option<Self> {
        let mut plain = Self { alignment: None, ..self.clone() };
        plain.pairs.iter_mut().for_each(|pair| pair.uncharted = false);
        (plain != Self::default()).then_some(plain)
    }

    pub fn has_chart(&self) -> bool {
        !self.notes.is_empty() || self.pairs.iter().any(|pair| !pair.uncharted)
    }

    /// How the exemplar is displayed beside the mark.
    pub fn exemplar_display(&self, mark: &Adjustments, exemplar: &Adjustments) -> Adjustments {
        let aligned = self.alignment.map(|alignment| mark.rotation + alignment.rotation);
        Adjustments { rotation: aligned.unwrap_or(exemplar.rotation), ..*exemplar }
    }

    /// The same comparison with every place passed through `place`.
    pub(crate) fn map(&self, place: impl Fn(Side, Point) -> Point) -> Self {
        let mut moved = self.clone();
        let shift = |side, at: &mut Point| *at = place(side, *at);
        moved.notes.iter_mut().for_each(|note| shift(note.side, &mut note.at));
        for pair in moved.pairs.iter_mut().chain(moved.alignment.as_mut().map(|a| &mut a.anchor)) {
            shift(Side::Mark, &mut pair.mark);
            shift(Side::Exemplar, &mut pair.exemplar);
        }
        for Trace { side, points } in &mut moved.traces {
            points.iter_mut().for_each(|at| shift(*side, at));
        }
        for count in &mut moved.counts {
            shift(count.side, &mut count.from);
            shift(count.side, &mut count.to);
        }
        moved
    }

    /// Renumbers the pairs as a chart is read: clockwise from the top, as the mark is displayed.
    pub fn number_clockwise(&mut self, mark: &Adjustments) {
        let shown = |pair: &Pair| mark.turn(pair.mark);
        let middle = Bounds::around(self.pairs.iter().map(shown)).unwrap_or_default().centre();
        let hour = |pair: &Pair| {
            let Point { x, y } = shown(pair) - middle;
            x.atan2(-y).rem_euclid(std::f32::consts::TAU)
        };
        self.pairs.sort_by(|a, b| hour(a).total_cmp(&hour(b)));
    }

    pub(crate) fn summary(&self) -> String {
        let counts = [
            ("pairs", self.pairs.len()),
            ("traces", self.traces.len()),
            ("ridge counts", self.counts.len()),
            ("notes", self.notes.len()),
        ];
        let counts = counts
            .iter()
            .filter(|each| each.1 > 0)
            .map(|(what, count)| format!("; {what}: {count}"));
        let turned = self.alignment.map(|each| format!("; exemplar turned {:.1}°", each.rotation));
        [self.verdict()].into_iter().chain(counts).chain(turned).collect()
    }
}
