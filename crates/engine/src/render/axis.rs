//! An axis: its scale, its ticks and how its values read.

/// How the values of an axis are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    Number,
    /// Whole numbers only.
    Count,
    /// Whole numbers from 1, which always has a tick.
    Rank,
    /// Shares from 0 to 1, written as percentages.
    Percent,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub label: String,
    pub labels: Labels,
    pub log: bool,
    /// The values at both ends. By default the axis fits the data.
    pub range: Option<[f64; 2]>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tick {
    /// In plot coordinates.
    pub at: f64,
    pub text: String,
}

impl Axis {
    pub fn number(label: impl Into<String>) -> Self {
        Self { label: label.into(), labels: Labels::Number, log: false, range: None }
    }

    pub fn count(label: impl Into<String>) -> Self {
        Self { labels: Labels::Count, ..Self::number(label) }
    }

    pub fn rank(label: impl Into<String>) -> Self {
        Self { labels: Labels::Rank, ..Self::number(label) }
    }

    pub fn percent(label: impl Into<String>) -> Self {
        Self { labels: Labels::Percent, ..Self::number(label) }
    }

    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }

    pub fn range(self, from: f64, to: f64) -> Self {
        Self { range: Some([from, to]), ..self }
    }

    /// A value's plot coordinate. Not finite for a value that the axis cannot show.
    pub fn place(&self, value: f64) -> f64 {
        if self.log { value.log10() } else { value }
    }

    /// The value at a plot coordinate.
    pub fn value(&self, at: f64) -> f64 {
        if self.log { 10f64.powf(at) } else { at }
    }

    /// The value at a plot coordinate, as people read it.
    pub fn text(&self, at: f64) -> String {
        let value = self.value(at);
        match self.labels {
            Labels::Number => short(value),
            Labels::Count | Labels::Rank => format!("{:.0}", value.round() + 0.0),
            Labels::Percent => format!("{}%", short(value * 100.0)),
        }
    }

    /// Round values between two plot coordinates: about `wanted` of them.
    pub fn ticks(&self, [from, to]: [f64; 2], wanted: usize) -> Vec<Tick> {
        let span = to - from;
        if !(span.is_finite() && span > 0.0) {
            return Vec::new();
        }
        let wanted = wanted.clamp(2, 50) as f64;
        let mut places: Vec<f64> = if self.log && span < 0.5 {
            self.round_values(self.value(from), self.value(to), wanted).map(f64::log10).collect()
        } else if self.log && span * 3.0 <= wanted + 1.0 {
            let decades = multiples(from.floor(), to, 1.0);
            decades
                .flat_map(|decade| [1.0, 2.0, 5.0].map(|digit: f64| decade + digit.log10()))
                .collect()
        } else if self.log {
            multiples(from, to, round_step(span / wanted).max(1.0)).collect()
        } else {
            self.round_values(from, to, wanted).collect()
        };
        if self.labels == Labels::Rank {
            let first = self.place(1.0);
            places.retain(|at| at - first > 0.4 * span / wanted);
            places.insert(0, first);
        }
        let visible = from - span * 1e-9..=to + span * 1e-9;
        places
            .into_iter()
            .filter(|at| visible.contains(at))
            .map(|at| Tick { at, text: self.text(at) })
            .collect()
    }

    fn round_values(&self, from: f64, to: f64, wanted: f64) -> impl Iterator<Item = f64> {
        let least = if matches!(self.labels, Labels::Count | Labels::Rank) { 1.0 } else { 0.0 };
        multiples(from, to, round_step((to - from) / wanted).max(least))
    }
}

/// The nearest of 1, 2 or 5 times a power of ten.
fn round_step(rough: f64) -> f64 {
    let decade = 10f64.powf(rough.log10().floor());
    let digit =
        [(1.4, 1.0), (3.0, 2.0), (7.0, 5.0)].into_iter().find(|&(below, _)| rough / decade < below);
    decade * digit.map_or(10.0, |(_, digit)| digit)
}

fn multiples(from: f64, to: f64, step: f64) -> impl Iterator<Item = f64> {
    ((from / step - 1e-9).ceil() as i64..=(to / step + 1e-9).floor() as i64)
        .take(200)
        .map(move |k| k as f64 * step)
}

/// Five significant digits at most, with no trailing zeros.
fn short(value: f64) -> String {
    let rounded = format!("{value:.4e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}
