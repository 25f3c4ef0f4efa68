//! The darkroom's steps: what each is, how it reads in words, and which values it may have.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Channel, Flattening};
use crate::geometry::{Point, Polygon};

/// Red, green and blue, each from 0 to 1.
pub type Colour = [f32; 3];

/// One step of processing. Places and lengths in pixels are those of the untouched original.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub apply: Operation,
    /// Where it applies. When empty, everywhere.
    #[serde(default, skip_serializing_if = "Polygon::is_empty")]
    pub area: Polygon,
    /// Switched off, and kept.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub off: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Operation {
    Channel(Channel),
    /// A weighted sum of the three colours.
    Mixer {
        red: f32,
        green: f32,
        blue: f32,
        #[serde(default)]
        offset: f32,
        #[serde(default)]
        of: Mixing,
    },
    /// Keeps what tells `ridges` from `paper`, and cancels what tells the `inks` from it.
    Separate {
        ridges: Colour,
        #[serde(default)]
        inks: Vec<Colour>,
        paper: Colour,
    },
    /// Stretches the tones from `black` to `white` over the whole range. A `gamma` above 1 lightens.
    Levels {
        #[serde(default)]
        black: f32,
        #[serde(default = "one")]
        white: f32,
        #[serde(default = "one")]
        gamma: f32,
    },
    /// A smooth curve through pairs of a tone and what it becomes, from left to right.
    Curves(Vec<Point>),
    /// The share of locally equalised contrast that is mixed in.
    LocalContrast(f32),
    Invert,
    DodgeAndBurn(Vec<Dab>),
    Notches(Vec<Notch>),
    /// Finds and suppresses a background that repeats exactly.
    RemovePattern,
    /// How cases of format 1 removed a pattern. It weakens straight ridges too.
    FlattenPeaks,
    /// The `corners` of a rectangle, in order around it. From the first to the second is `width`,
    /// and on to the third is `height`, in millimetres.
    Perspective {
        corners: [Point; 4],
        width: f32,
        height: f32,
    },
    /// Unrolls a cylinder of `radius` millimetres. Its `crest` is the line nearest to the camera. A
    /// place on its `edge` gives the scale.
    Cylinder {
        crest: [Point; 2],
        radius: f32,
        #[serde(default)]
        edge: Option<Point>,
    },
}

fn one() -> f32 {
    1.0
}

/// What a mixer adds up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mixing {
    /// The file's own values.
    #[default]
    Tones,
    /// Their logarithms, in which inks and stains that lie over one another add.
    Density,
    /// Their squares, in which a glow adds to its background.
    Light,
}

/// One stroke of the dodging or burning brush.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dab {
    pub path: Vec<Point>,
    pub radius: f32,
    /// Each stop doubles the tone. Negative ones burn.
    pub stops: f32,
}

/// A disc of the spectrum that is removed, with its opposite. Both are in cycles per pixel.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Notch {
    pub at: Point,
    pub radius: f32,
}

/// Steps apply stage by stage, and within a stage in their own order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// From the original's colours to grey.
    Colour,
    Tone,
    Geometry,
}

impl Operation {
    pub fn stage(&self) -> Stage {
        match self {
            Self::Channel(_) | Self::Mixer { .. } | Self::Separate { .. } => Stage::Colour,
            Self::Perspective { .. } | Self::Cylinder { .. } => Stage::Geometry,
            _ => Stage::Tone,
        }
    }

    /// In a word or two, without its values.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Channel(_) => "Channel",
            Self::Mixer { .. } => "Mixer",
            Self::Separate { .. } => "Colour separation",
            Self::Levels { .. } => "Levels",
            Self::Curves(_) => "Curves",
            Self::LocalContrast(_) => "Local contrast",
            Self::Invert => "Invert",
            Self::DodgeAndBurn(_) => "Dodge and burn",
            Self::Notches(_) => "Notches",
            Self::RemovePattern => "Remove a pattern",
            Self::FlattenPeaks => "Flatten peaks",
            Self::Perspective { .. } => "Perspective",
            Self::Cylinder { .. } => "Cylinder",
        }
    }

    /// The places on which a step of geometry was measured.
    pub fn gauges(&self) -> Vec<Point> {
        match self {
            Self::Perspective { corners, .. } => corners.to_vec(),
            Self::Cylinder { crest, edge, .. } => crest.iter().chain(edge).copied().collect(),
            _ => Vec::new(),
        }
    }

    /// What is wrong with its values, if anything is.
    fn fault(&self) -> Option<&'static str> {
        let unit = |value: &f32| (0.0..=1.0).contains(value);
        let unless = |holds: bool, fault| (!holds).then_some(fault);
        match self {
            Self::Mixer { red, green, blue, offset, .. } => unless(
                [red, green, blue, offset].iter().all(|value| value.abs() <= 1000.0),
                "its numbers run from -1000 to 1000",
            ),
            Self::Separate { ridges, inks, paper } => {
                let mut parts = inks.iter().chain([ridges, paper]).flatten();
                unless(parts.all(unit), "red, green and blue each run from 0 to 1")
                    .or(unless(inks.len() <= Step::MOST_INKS, "it takes at most 4 inks"))
                    .or(unless(ridges != paper, "the ridges and the paper have the same colour"))
            }
            Self::Levels { black, white, gamma } => unless(
                unit(black) && unit(white) && black < white,
                "`black` and `white` run from 0 to 1, with `black` the lower",
            )
            .or(unless((0.1..=10.0).contains(gamma), "`gamma` runs from 0.1 to 10")),
            Self::Curves(points) => unless(
                (2..=Step::MOST_CURVE_POINTS).contains(&points.len())
                    && points.iter().all(|at| unit(&at.x) && unit(&at.y))
                    && points.windows(2).all(|pair| pair[1].x - pair[0].x >= 1e-4),
                "it takes 2 to 16 points from left to right, with numbers from 0 to 1",
            ),
            Self::LocalContrast(share) => unless(unit(share), "its share runs from 0 to 1"),
            Self::DodgeAndBurn(dabs) => unless(
                dabs.iter().all(|dab| (1.0..=1e4).contains(&dab.radius) && dab.stops.abs() <= 4.0),
                "`radius` runs from 1 to 10,000 pixels, and `stops` from -4 to 4",
            ),
            Self::Notches(notches) => unless(
                notches.iter().all(|Notch { at, radius }| {
                    at.x.abs() <= 0.5 && at.y.abs() <= 0.5 && *radius > 0.0 && *radius <= 0.1
                }),
                "`at` runs from -0.5 to 0.5 cycles per pixel, and `radius` up to 0.1",
            ),
            _ => None,
        }
    }
}

impl From<Operation> for Step {
    fn from(apply: Operation) -> Self {
        Self { apply, area: Polygon::default(), off: false }
    }
}

/// Steps that cannot be carried out. The text names the step and the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadSteps(pub String);

impl Step {
    pub const MOST_INKS: usize = 4;
    pub const MOST_CURVE_POINTS: usize = 16;

    /// Those that are switched on, in the order in which they apply.
    pub fn in_force(steps: &[Self]) -> Vec<&Self> {
        let mut on: Vec<_> = steps.iter().filter(|step| !step.off).collect();
        on.sort_by_key(|step| step.apply.stage());
        on
    }

    /// Those of them that change tones, and move no pixel.
    pub fn of_tones(steps: &[Self]) -> Vec<&Self> {
        let mut on = Self::in_force(steps);
        on.retain(|step| step.apply.stage() != Stage::Geometry);
        on
    }

    /// Each step in force, in words.
    pub fn recipe(steps: &[Self]) -> Vec<String> {
        Self::in_force(steps).iter().map(ToString::to_string).collect()
    }

    pub fn inverts_all(&self) -> bool {
        self.apply == Operation::Invert && self.area.is_empty()
    }

    /// Whether the steps leave the whole image's tones reversed.
    pub fn invert(steps: &[Self]) -> bool {
        steps.iter().filter(|step| !step.off && step.inverts_all()).count() % 2 == 1
    }

    /// The steps in force but for those that invert the finished tones, and whether those leave them
    /// reversed.
    pub fn before_last_inversion(steps: &[Self]) -> (Vec<Self>, bool) {
        let tones = Self::of_tones(steps);
        let last = tones.iter().rev().take_while(|step| step.inverts_all()).count();
        let mut kept: Vec<Self> = Self::in_force(steps).into_iter().cloned().collect();
        kept.drain(tones.len() - last..tones.len());
        (kept, last % 2 == 1)
    }

    /// Refuses steps that make no sense, or would keep the darkroom busy for minutes.
    pub fn check(steps: &[Self]) -> Result<(), BadSteps> {
        let (mut dabs, mut notches, mut points) = (0, 0, 0);
        for (index, step) in steps.iter().enumerate() {
            let is_geometry = step.apply.stage() == Stage::Geometry;
            let is_repeat = |earlier: &Self| {
                !earlier.off && !step.off && earlier.apply.name() == step.apply.name()
            };
            let places = std::cell::Cell::new(true);
            step.map(|at| {
                places.set(places.get() && at.x.abs() <= 1e6 && at.y.abs() <= 1e6);
                at
            });
            let fault = if !places.get() {
                Some("it holds a position that is out of range")
            } else if is_geometry && !step.area.is_empty() {
                Some("geometry cannot be limited to an area")
            } else if (1..3).contains(&step.area.0.len()) {
                Some("an area needs three corners")
            } else if is_geometry && steps[..index].iter().any(is_repeat) {
                Some("a mark can have only one such step switched on")
            } else {
                step.apply.fault().or_else(|| Flattening::fault(&step.apply))
            };
            if let Some(fault) = fault {
                return Err(BadSteps(format!(
                    "step {} ({}): {fault}",
                    index + 1,
                    step.apply.name()
                )));
            }
            points += step.area.0.len();
            match &step.apply {
                Operation::DodgeAndBurn(own) => {
                    dabs += own.len();
                    points += own.iter().map(|dab| dab.path.len()).sum::<usize>();
                }
                Operation::Notches(own) => notches += own.len(),
                _ => {}
            }
        }
        for (what, count, limit) in [
            ("steps", steps.len(), 32),
            ("strokes of dodging and burning", dabs, 300),
            ("notches", notches, 1_000),
            ("points in the steps", points, 20_000),
        ] {
            if count > limit {
                return Err(BadSteps(format!("{count} {what} are over the limit of {limit}")));
            }
        }
        Ok(())
    }

    /// The same step with every place passed through `transform`. Lengths stay as they are, so it
    /// does the same only after a shift.
    pub fn map(&self, transform: impl Fn(Point) -> Point) -> Self {
        let mut moved = self.clone();
        let own: Vec<&mut Point> = match &mut moved.apply {
            Operation::DodgeAndBurn(dabs) => {
                dabs.iter_mut().flat_map(|dab| &mut dab.path).collect()
            }
            Operation::Perspective { corners, .. } => corners.iter_mut().collect(),
            Operation::Cylinder { crest, edge, .. } => crest.iter_mut().chain(edge).collect(),
            _ => Vec::new(),
        };
        own.into_iter().chain(&mut moved.area.0).for_each(|at| *at = transform(*at));
        moved
    }

    /// Without its values, for a caption.
    pub fn summary(&self) -> String {
        let what = match &self.apply {
            Operation::Perspective { .. } => "perspective corrected".into(),
            Operation::Cylinder { .. } => "curve unrolled".into(),
            Operation::Channel(_)
            | Operation::Invert
            | Operation::RemovePattern
            | Operation::FlattenPeaks => self.apply.to_string(),
            other => other.name().to_lowercase(),
        };
        if self.area.is_empty() { what } else { what + " in an area" }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.apply)?;
        match self.area.bounds() {
            Some(area) => write!(f, ", in an area from {} to {}", pixel(area.min), pixel(area.max)),
            None => Ok(()),
        }
    }
}

fn pixel(at: Point) -> String {
    format!("({:.0}, {:.0})", at.x, at.y)
}

fn listed<T>(items: impl IntoIterator<Item = T>, words: impl Fn(T) -> String) -> String {
    items.into_iter().map(words).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colour = |parts: &Colour| format!("({})", listed(parts, |part| format!("{part:.3}")));
        match self {
            Self::Channel(channel) => write!(f, "{channel} channel"),
            Self::Mixer { red, green, blue, offset, of } => write!(
                f,
                "mix of {}: {red:.3} red {green:+.3} green {blue:+.3} blue {offset:+.3}",
                format!("{of:?}").to_lowercase()
            ),
            Self::Separate { ridges, inks, paper } => {
                write!(f, "colour separation of ridges {} on {}", colour(ridges), colour(paper))?;
                match inks.as_slice() {
                    [] => Ok(()),
                    inks => write!(f, " without the ink {}", listed(inks, colour)),
                }
            }
            Self::Levels { black, white, gamma } => {
                write!(f, "levels {black:.3} to {white:.3}, gamma {gamma:.2}")
            }
            Self::Curves(points) => {
                write!(f, "curve of {}", listed(points, |at| format!("{:.3} to {:.3}", at.x, at.y)))
            }
            Self::LocalContrast(share) => write!(f, "local contrast {share:.2}"),
            Self::Invert => f.write_str("tones reversed"),
            Self::DodgeAndBurn(dabs) => {
                let dodged = dabs.iter().filter(|dab| dab.stops > 0.0).count();
                let most = dabs.iter().map(|dab| dab.stops.abs()).fold(0.0, f32::max);
                let burnt = dabs.len() - dodged;
                write!(f, "strokes dodged: {dodged}, burnt: {burnt}, of up to {most:.2} stops")
            }
            Self::Notches(notches) => write!(f, "notches in the spectrum: {}", notches.len()),
            Self::RemovePattern => f.write_str("repeating pattern removed"),
            Self::FlattenPeaks => f.write_str("periodic background removed"),
            Self::Perspective { corners, width, height } => write!(
                f,
                "perspective corrected from a rectangle of {width} by {height} mm at {}",
                listed(*corners, pixel)
            ),
            Self::Cylinder { crest: [from, to], radius, edge } => {
                let (from, to) = (pixel(*from), pixel(*to));
                write!(f, "cylinder of radius {radius} mm unrolled about {from} to {to}")?;
                edge.map_or(Ok(()), |at| write!(f, ", with its edge at {}", pixel(at)))
            }
        }
    }
}
