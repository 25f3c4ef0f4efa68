use std::fmt;

use engine::gallery::Guidance;
use engine::geometry::Point;
use engine::print::{Markup, Minutia, Stage, Step};
use serde::{Deserialize, Serialize};

use crate::BrushStroke;

/// The "A" of ACE-V: everything an examiner says about one mark by itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Findings {
    pub markup: Markup,
    /// One for each minutia, core and delta of the markup.
    pub placements: Vec<Placement>,
    pub value: Option<Value>,
    pub notes: Notes,
    pub clarity: Vec<BrushStroke>,
    /// What the mark's file says about how to search it.
    pub guidance: Guidance,
}

/// What a mark is good for (EFS field 9.353).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    Identification,
    ExclusionOnly,
    NoValue,
    NotAPrint,
}

impl Value {
    pub const ALL: [Self; 4] =
        [Self::Identification, Self::ExclusionOnly, Self::NoValue, Self::NotAPrint];

    pub fn comparable(self) -> bool {
        matches!(self, Self::Identification | Self::ExclusionOnly)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Identification => "Of value",
            Self::ExclusionOnly => "Exclusion only",
            Self::NoValue => "No value",
            Self::NotAPrint => "Not a print",
        })
    }
}

/// What left a mark. It decides which prints must be compared before a person is excluded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skin {
    #[default]
    Unknown,
    Finger,
    Palm,
}

impl Skin {
    pub const ALL: [Self; 3] = [Self::Unknown, Self::Finger, Self::Palm];
}

impl fmt::Display for Skin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "A finger or a palm",
            Self::Finger => "A finger",
            Self::Palm => "A palm",
        })
    }
}

/// The analysis form. Every line may stay empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// The lift or photograph, as the request names it.
    pub exhibit: String,
    pub found_at: String,
    pub skin: Skin,
    /// The part of the finger or palm.
    pub area: String,
    pub orientation: String,
    pub pattern: String,
    pub substrate: String,
    pub development: String,
    pub preservation: String,
    pub remarks: String,
    pub complex: bool,
}

impl Notes {
    /// Each line with its caption.
    pub fn lines(&mut self) -> [(&'static str, &mut String); 9] {
        [
            ("Exhibit", &mut self.exhibit),
            ("Found at", &mut self.found_at),
            ("Anatomical area", &mut self.area),
            ("Orientation", &mut self.orientation),
            ("Pattern", &mut self.pattern),
            ("Substrate", &mut self.substrate),
            ("Development", &mut self.development),
            ("Preservation", &mut self.preservation),
            ("Remarks", &mut self.remarks),
        ]
    }
}

/// What was on screen when a feature was placed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    #[default]
    Original,
    /// After steps of the darkroom.
    Adjusted,
    /// A copy processed in another program.
    Processed,
    /// Synthesised ridges.
    Enhanced,
    /// The software proposed the feature and the examiner accepted it.
    Machine,
    /// It came with the file.
    Imported,
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Original => "on the original",
            Self::Adjusted => "on the adjusted image",
            Self::Processed => "on the processed copy",
            Self::Enhanced => "on the enhanced ridges",
            Self::Machine => "accepted from the software",
            Self::Imported => "received with the file",
        })
    }
}

/// Who put a feature where it is, and on which view.
#[derive(Debug, Clone, PartialEq)]
pub struct Placement {
    pub at: Point,
    pub examiner: String,
    pub view: View,
    /// The examiner has given a confidence to what the software proposed.
    pub graded: bool,
}

/// Confidence in a minutia (Langenburg and Champod, 2011).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gyro {
    Green,
    Yellow,
    Red,
    /// First marked, or changed, after an exemplar was seen. Never chosen by hand.
    Orange,
    /// None of the four: the minutia is still the software's.
    Ungraded,
}

impl Gyro {
    pub const ALL: [Self; 4] = [Self::Green, Self::Yellow, Self::Red, Self::Orange];

    pub fn of(minutia: &Minutia) -> Self {
        match minutia.confidence {
            0.8.. => Self::Green,
            Minutia::CONFIDENT.. => Self::Yellow,
            _ => Self::Red,
        }
    }

    /// The [`Minutia::confidence`] that stands for this colour.
    pub fn confidence(self) -> f32 {
        match self {
            Self::Green | Self::Ungraded => 1.0,
            Self::Yellow | Self::Orange => 0.65,
            Self::Red => 0.3,
        }
    }

    pub fn rgb(self) -> [u8; 3] {
        match self {
            Self::Green => [30, 200, 90],
            Self::Yellow => [250, 220, 40],
            Self::Red => [240, 55, 65],
            Self::Orange => [255, 140, 20],
            Self::Ungraded => [204, 121, 167],
        }
    }

    /// The corners of the outline drawn around such a minutia, so that shape tells too.
    pub fn corners(self) -> u8 {
        match self {
            Self::Green => 20,
            Self::Ungraded => 6,
            Self::Yellow => 4,
            Self::Red => 3,
            Self::Orange => 5,
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Green => "high confidence",
            Self::Yellow => "medium confidence",
            Self::Red => "low confidence",
            Self::Orange => "marked after seeing an exemplar",
            Self::Ungraded => "accepted from the software and not graded",
        }
    }
}

/// One difference between two states of an analysis.
#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    Added(Minutia),
    Removed(Minutia),
    /// Names the part that changed.
    Other(&'static str),
}

impl Change {
    /// For example "2 minutiae added, cores changed".
    pub fn summary(changes: &[Self]) -> String {
        let counted = |verb, count| match count {
            0 => None,
            1 => Some(format!("1 minutia {verb}")),
            _ => Some(format!("{count} minutiae {verb}")),
        };
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for change in changes {
            match change {
                Self::Added(minutia) => added.push(minutia.at),
                Self::Removed(minutia) => removed.push(minutia.at),
                Self::Other(_) => {}
            }
        }
        let altered = added.iter().filter(|at| removed.contains(at)).count().min(removed.len());
        let others = changes.iter().filter_map(|change| match change {
            Self::Other(part) => Some(format!("{part} changed")),
            _ => None,
        });
        let minutiae = [
            counted("added", added.len() - altered),
            counted("removed", removed.len() - altered),
            counted("changed", altered),
        ];
        minutiae.into_iter().flatten().chain(others).collect::<Vec<_>>().join(", ")
    }
}

impl Findings {
    /// The value decision, in words.
    pub fn decision(&self) -> String {
        self.value.map_or("Not decided".into(), |value| value.to_string())
    }

    pub fn placement(&self, at: Point) -> Option<&Placement> {
        self.placements.iter().find(|placement| placement.at == at)
    }

    /// Whether the feature at this place was accepted from the software and is still its own.
    pub fn is_ungraded(&self, at: Point) -> bool {
        self.placement(at).is_some_and(|placed| placed.view == View::Machine && !placed.graded)
    }

    /// Gives the minutia at this place the examiner's confidence.
    pub(crate) fn grade(&mut self, at: Point, gyro: Gyro) {
        for minutia in self.markup.minutiae.iter_mut().filter(|minutia| minutia.at == at) {
            minutia.confidence = gyro.confidence();
        }
        for placed in self.placements.iter_mut().filter(|placed| placed.at == at) {
            placed.graded = placed.view == View::Machine;
        }
    }

    /// Takes `markup`, crediting the features that are new in it to `examiner` and `view`.
    pub(crate) fn set_markup(&mut self, markup: Markup, examiner: &str, view: View) {
        let minutiae = markup.minutiae.iter().map(|minutia| minutia.at);
        let features = minutiae.chain(markup.cores.iter().chain(&markup.deltas).copied());
        let new = |at| Placement { at, examiner: examiner.into(), view, graded: false };
        let confidence = |markup: &Markup, at| {
            markup.minutiae.iter().find(|minutia| minutia.at == at).map(|it| it.confidence)
        };
        let kept = |placed: &Placement| {
            // Format 1 graded a minutia by changing the markup.
            let regraded = confidence(&self.markup, placed.at) != confidence(&markup, placed.at);
            let graded = placed.graded || regraded && [placed.view, view] == [View::Machine; 2];
            Placement { graded, ..placed.clone() }
        };
        self.placements =
            features.map(|at| self.placement(at).map_or_else(|| new(at), kept)).collect();
        self.markup = markup;
    }

    /// The same findings on an image that begins `offset` earlier.
    pub(crate) fn shifted(&self, offset: Point) -> Self {
        let mut shifted = Self { markup: self.markup.map(|at| at + offset), ..self.clone() };
        let places = shifted.placements.iter_mut().map(|placement| &mut placement.at);
        let paths = shifted.clarity.iter_mut().flat_map(|stroke| &mut stroke.path);
        places.chain(paths).for_each(|at| *at = *at + offset);
        shifted
    }

    /// How these findings differ from `earlier`. A moved minutia is one removed and one added.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        let (now, then) = (&self.markup, &earlier.markup);
        let added = now.minutiae.iter().filter(|minutia| !then.minutiae.contains(minutia));
        let removed = then.minutiae.iter().filter(|minutia| !now.minutiae.contains(minutia));
        let others = [
            ("region", (&now.roi, &now.holes) != (&then.roi, &then.holes)),
            ("cores", now.cores != then.cores),
            ("deltas", now.deltas != then.deltas),
            ("scale", (now.ppi, now.ppi_estimated) != (then.ppi, then.ppi_estimated)),
            ("geometry", geometry(now) != geometry(then)),
            // Accepting one of the software's minutiae also retires its automatic twin.
            (
                "rejected minutiae",
                now.no_minutiae != then.no_minutiae && added.clone().count() == 0,
            ),
            (
                "grading",
                (now.minutiae.iter().filter(|minutia| then.minutiae.contains(minutia)))
                    .any(|minutia| self.is_ungraded(minutia.at) != earlier.is_ungraded(minutia.at)),
            ),
            ("separation from another mark", now.crossing != then.crossing),
            ("flow strokes", now.strokes != then.strokes),
            ("clarity map", self.clarity != earlier.clarity),
            ("value decision", self.value != earlier.value),
            ("notes", self.notes != earlier.notes),
        ];
        (added.copied().map(Change::Added))
            .chain(removed.copied().map(Change::Removed))
            .chain(others.into_iter().filter(|other| other.1).map(|other| Change::Other(other.0)))
            .collect()
    }
}

/// Steps of tone change how a mark looks. These change its shape and scale, on which an opinion rests.
fn geometry(markup: &Markup) -> Vec<&Step> {
    let mut steps = Step::in_force(&markup.steps);
    steps.retain(|step| step.apply.stage() == Stage::Geometry);
    steps
}
