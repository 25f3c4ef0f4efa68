//! Charts and text as pictures.
//!
//! One plain description of a chart, which the window draws and commands save as PNG or CSV.
//!
//! A [`Chart`] holds values. [`Chart::layout`] turns it into shapes in plot coordinates, so a
//! renderer knows nothing of logarithms, steps or palettes.

mod axis;
mod canvas;
mod export;
mod layout;
mod picture;
mod typeset;

pub use axis::{Axis, Labels, Tick};
pub use canvas::Canvas;
pub use export::Error;
pub use layout::{Callout, Drawn, Layout, Shape};
pub use typeset::{FONTS, Face, Glyph, Lettering, Line, Run, typeset};

/// Okabe and Ito's (2008) colours, which stay apart under the common colour deficiencies.
/// Grey stands in for their black, so that all show on a light and on a dark ground.
pub const PALETTE: [[u8; 3]; 8] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
    [200, 188, 30],
    [135, 135, 135],
];

/// The place in [`PALETTE`] of the grey, for context that should recede.
pub const GREY: usize = 7;

#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    pub title: String,
    /// Stands under the title: the data's source, or a caveat that must travel with the picture.
    pub note: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub markers: Vec<Marker>,
    /// Only the first series' band is drawn. The numbers keep them all.
    pub first_band_only: bool,
    /// Each series' first point gets a dot, and its value is written beside it.
    pub marks_starts: bool,
}

impl Chart {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self {
            title: title.into(),
            note: String::new(),
            x,
            y,
            series: Vec::new(),
            markers: Vec::new(),
            first_band_only: false,
            marks_starts: false,
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.note = note.into();
        self
    }

    pub fn series(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    pub fn all_series(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        self.series.extend(series);
        self
    }

    pub fn marker(mut self, marker: Marker) -> Self {
        self.markers.push(marker);
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Line,
    Dashed,
    /// A thin, pale line: one of many.
    Faint,
    /// Each value holds until the next point.
    Step,
    Points,
    Bars,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    /// Series with an empty name stay out of the legend.
    pub name: String,
    pub style: Style,
    /// `[x, y]`, in the order drawn.
    pub points: Vec<[f64; 2]>,
    /// `[low, high]` for each point, or empty.
    pub band: Vec<[f64; 2]>,
    /// A place in [`PALETTE`]. By default, the series' place in its chart.
    pub colour: Option<usize>,
}

impl Series {
    pub fn new(
        style: Style,
        name: impl Into<String>,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        Self {
            name: name.into(),
            style,
            points: points.into_iter().collect(),
            band: Vec::new(),
            colour: None,
        }
    }

    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(Style::Line, name, points)
    }

    pub fn step(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(Style::Step, name, points)
    }

    pub fn points(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(Style::Points, name, points)
    }

    pub fn bars(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(Style::Bars, name, points)
    }

    pub fn band(mut self, band: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.band = band.into_iter().collect();
        self
    }

    pub fn colour(mut self, colour: usize) -> Self {
        self.colour = Some(colour);
        self
    }
}

/// A labelled line across the whole plot, such as a threshold.
#[derive(Debug, Clone, PartialEq)]
pub struct Marker {
    pub label: String,
    pub vertical: bool,
    pub at: f64,
}

impl Marker {
    pub fn vertical(label: impl Into<String>, x: f64) -> Self {
        Self { label: label.into(), vertical: true, at: x }
    }

    pub fn horizontal(label: impl Into<String>, y: f64) -> Self {
        Self { label: label.into(), vertical: false, at: y }
    }
}
