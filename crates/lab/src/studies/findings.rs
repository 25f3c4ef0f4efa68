//! What a study found, as tables and charts that a command prints and the Lab shows.

use std::fmt::{self, Display};
use std::io::{self, Write};

use engine::formats::CsvWriter;
use engine::render::Chart;
use engine::stats::Rate;

/// Where a study's data came from. It is shown with every result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// Made up by the program, in the way described.
    Simulated(String),
    /// The user's file or gallery, or a published model.
    Given(String),
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Simulated(how) => write!(f, "Simulated data: {how}."),
            Self::Given(what) => write!(f, "Source: {what}."),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Findings {
    pub source: Source,
    /// What a reader must know before quoting a figure.
    pub caveat: Option<&'static str>,
    /// The first answers the study's question, in a sentence.
    pub notes: Vec<String>,
    /// Parts that were asked for and could not be done, each with its cause.
    pub problems: Vec<String>,
    pub tables: Vec<Listing>,
    /// Each under the one word that names it.
    pub charts: Vec<(&'static str, Chart)>,
}

impl Findings {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            caveat: None,
            notes: Vec::new(),
            problems: Vec::new(),
            tables: Vec::new(),
            charts: Vec::new(),
        }
    }

    /// Adds a chart, or replaces the one of that name. The source and the caveat go into its
    /// note, so that they stay with a saved picture.
    pub fn chart(&mut self, name: &'static str, mut chart: Chart) {
        let parts =
            [self.source.to_string(), chart.note, self.caveat.unwrap_or_default().to_owned()];
        chart.note =
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
        match self.charts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = chart,
            None => self.charts.push((name, chart)),
        }
    }

    /// Leaves out the charts and tables of these names.
    pub fn without(mut self, names: &[&str]) -> Self {
        self.charts.retain(|(name, _)| !names.contains(name));
        self.tables.retain(|table| !names.contains(&table.name));
        self
    }

    pub fn table(&self, name: &str) -> Option<&Listing> {
        self.tables.iter().find(|table| table.name == name)
    }
}

/// A table of results.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    /// One word.
    pub name: &'static str,
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Too long to print unless it is asked for.
    pub long: bool,
}

impl Listing {
    pub fn new(
        name: &'static str,
        title: impl Into<String>,
        columns: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let columns = columns.into_iter().map(|column| column.to_string()).collect();
        Self { name, title: title.into(), columns, rows: Vec::new(), long: false }
    }

    /// Adds a row. Missing cells at its end stay empty.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut cells: Vec<String> = cells.into_iter().collect();
        cells.resize(self.columns.len(), String::new());
        self.rows.push(cells);
    }

    /// An empty table for [`Self::rate`].
    pub fn of_rates(name: &'static str, title: impl Into<String>) -> Self {
        Self::new(name, title, ["measure", "percent", "95% low", "95% high", "count", "of"])
    }

    /// Adds a rate with its interval, unless there were no cases.
    pub fn rate(&mut self, measure: impl Into<String>, rate: Rate) {
        if rate.total > 0 {
            let [low, high] = rate.interval();
            let percents = [rate.share(), low, high].map(|share| format!("{:.2}", 100.0 * share));
            let counts = [rate.count, rate.total].map(|count| count.to_string());
            self.row([measure.into()].into_iter().chain(percents).chain(counts));
        }
    }

    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(out, &self.columns)?;
        self.rows.iter().try_for_each(|row| writer.row(row))?;
        writer.flush()
    }
}

/// A number to five significant digits.
pub(super) fn figure(value: f64) -> String {
    let magnitude = value.abs().log10().floor();
    match magnitude {
        _ if value == 0.0 => "0".to_owned(),
        -4.0..=8.0 => format!("{value:.*}", (4.0 - magnitude).max(0.0) as usize),
        _ => format!("{value:.4e}"),
    }
}
