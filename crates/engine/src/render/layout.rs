//! A chart as shapes in plot coordinates, which every renderer shares.

use super::{Axis, Chart, Labels, Marker, PALETTE, Series, Style};

/// The share of the data's extent left clear at an end of an axis.
const MARGIN: f64 = 0.04;
/// The room for a callout's text, as shares of the plot's width and height.
const CALLOUT: [f64; 2] = [0.08, 0.055];

#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// The ends of the axes, the lower first.
    pub x: [f64; 2],
    pub y: [f64; 2],
    pub series: Vec<Drawn>,
    pub markers: Vec<Marker>,
    pub callouts: Vec<Callout>,
}

/// A dot on a series, with its value written to the left.
#[derive(Debug, Clone, PartialEq)]
pub struct Callout {
    pub at: [f64; 2],
    pub text: String,
    /// The height of the text, which keeps clear of the others.
    pub text_y: f64,
    pub rgb: [u8; 3],
}

/// One series, ready to draw.
#[derive(Debug, Clone, PartialEq)]
pub struct Drawn {
    pub name: String,
    pub rgb: [u8; 3],
    pub shape: Shape,
    /// `[x, y]`, with the corners of steps filled in.
    pub points: Vec<[f64; 2]>,
    /// `[x, low, high]`, with the corners of steps filled in.
    pub band: Vec<[f64; 3]>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// `width` is in points and `opacity` from 0 to 1.
    Line { width: f32, opacity: f32, dashed: bool },
    /// `radius` is in points and `opacity` from 0 to 1.
    Dots { radius: f32, opacity: f32 },
    /// A bar of this width rises from `base` to each point.
    Bars { width: f64, base: f64 },
}

impl Chart {
    /// Places every value. Those that an axis cannot show, such as zero on a log scale, are left out.
    pub fn layout(&self) -> Layout {
        let mut series: Vec<Drawn> =
            self.series.iter().enumerate().map(|(i, s)| self.place(s, i)).collect();
        let markers: Vec<Marker> = (self.markers.iter())
            .map(|m| Marker {
                at: if m.vertical { &self.x } else { &self.y }.place(m.at),
                ..m.clone()
            })
            .filter(|m| m.at.is_finite())
            .collect();

        let marked =
            |vertical| markers.iter().filter(move |m| m.vertical == vertical).map(|m| m.at);
        let (mut xs, mut ys): (Vec<f64>, Vec<f64>) =
            (marked(true).collect(), marked(false).collect());
        for drawn in &series {
            let (half, base) = match drawn.shape {
                Shape::Bars { width, base } => (width / 2.0, Some(base)),
                _ => (0.0, None),
            };
            xs.extend(drawn.points.iter().flat_map(|p| [p[0] - half, p[0] + half]));
            ys.extend(drawn.points.iter().map(|p| p[1]).chain(base));
            ys.extend(drawn.band.iter().flat_map(|b| [b[1], b[2]]));
        }
        let (mut x, y) = (extent(&self.x, &xs), extent(&self.y, &ys));
        let callouts = if self.marks_starts { self.callouts(&series, y) } else { Vec::new() };
        if !callouts.is_empty() {
            x[0] -= CALLOUT[0] * (x[1] - x[0]);
        }

        // On a log scale zero lies at minus infinity: bars and bands reach the foot of the plot.
        for drawn in &mut series {
            drawn.band.iter_mut().for_each(|b| b[1] = if b[1].is_finite() { b[1] } else { y[0] });
            if let Shape::Bars { base, .. } = &mut drawn.shape {
                *base = base.max(y[0]);
            }
        }
        Layout { x, y, series, markers, callouts }
    }

    fn callouts(&self, series: &[Drawn], [foot, top]: [f64; 2]) -> Vec<Callout> {
        let start = |drawn: &Drawn| {
            let at = *drawn.points.first()?;
            let text = match self.y.labels {
                Labels::Percent => format!("{:.1}%", 100.0 * self.y.value(at[1])),
                _ => self.y.text(at[1]),
            };
            Some(Callout { at, text, text_y: at[1], rgb: drawn.rgb })
        };
        let mut callouts: Vec<Callout> = series.iter().filter_map(start).collect();
        callouts.sort_by(|a, b| b.at[1].total_cmp(&a.at[1]));
        let gap = (top - foot) * CALLOUT[1].min(1.0 / callouts.len().max(1) as f64);
        let (mut ceiling, mut floor) = (top - gap / 2.0, foot + gap / 2.0);
        for callout in &mut callouts {
            callout.text_y = callout.text_y.min(ceiling);
            ceiling = callout.text_y - gap;
        }
        for callout in callouts.iter_mut().rev() {
            callout.text_y = callout.text_y.max(floor);
            floor = callout.text_y + gap;
        }
        callouts
    }

    /// Steps often run together. Each is wider than those drawn over it, so that it still shows.
    fn step_width(&self, index: usize) -> f32 {
        let is_step = |series: &&Series| series.style == Style::Step;
        let over = self.series[index + 1..].iter().filter(is_step).count();
        2.0 + 1.3 * over.min(3) as f32
    }

    fn place(&self, series: &Series, index: usize) -> Drawn {
        let (x, y) = (|v| self.x.place(v), |v| self.y.place(v));
        let points = series.points.iter().map(|p| [x(p[0]), y(p[1])]);
        let mut points: Vec<_> = points.filter(|p| p[0].is_finite() && p[1].is_finite()).collect();
        let band = series.points.iter().zip(&series.band).map(|(p, b)| [x(p[0]), y(b[0]), y(b[1])]);
        let mut band: Vec<_> = band.filter(|b| b[0].is_finite() && b[2].is_finite()).collect();
        if self.first_band_only && index > 0 {
            band.clear();
        }
        if series.style == Style::Step {
            (points, band) = (with_corners(&points), with_corners(&band));
        }
        let shape = match series.style {
            Style::Line | Style::Step | Style::Dashed if points.len() == 1 => {
                Shape::Dots { radius: 3.5, opacity: 1.0 }
            }
            Style::Line => Shape::Line { width: 2.0, opacity: 1.0, dashed: false },
            Style::Step => {
                Shape::Line { width: self.step_width(index), opacity: 1.0, dashed: false }
            }
            Style::Dashed => Shape::Line { width: 1.6, opacity: 1.0, dashed: true },
            Style::Faint => Shape::Line { width: 1.0, opacity: 0.35, dashed: false },
            Style::Points if points.len() > 200 => Shape::Dots { radius: 1.6, opacity: 0.45 },
            Style::Points => Shape::Dots { radius: 3.5, opacity: 1.0 },
            Style::Bars => {
                let gaps = points
                    .windows(2)
                    .map(|pair| (pair[1][0] - pair[0][0]).abs())
                    .filter(|&gap| gap > 0.0);
                Shape::Bars { width: 0.8 * gaps.reduce(f64::min).unwrap_or(1.0), base: y(0.0) }
            }
        };
        let rgb = PALETTE[series.colour.unwrap_or(index) % PALETTE.len()];
        Drawn { name: series.name.clone(), rgb, shape, points, band }
    }
}

/// Carries each point's values along to the x of the next.
fn with_corners<const N: usize>(points: &[[f64; N]]) -> Vec<[f64; N]> {
    let steps = points.windows(2).flat_map(|pair| {
        let mut corner = pair[0];
        corner[0] = pair[1][0];
        [pair[0], corner]
    });
    steps.chain(points.last().copied()).collect()
}

fn extent(axis: &Axis, places: &[f64]) -> [f64; 2] {
    let given = axis.range.map(|range| range.map(|value| axis.place(value)));
    if let Some(range) = given.filter(|[from, to]| (to - from).is_finite() && from < to) {
        return range;
    }
    let finite = || places.iter().copied().filter(|at| at.is_finite());
    let (Some(low), Some(high)) = (finite().reduce(f64::min), finite().reduce(f64::max)) else {
        return [0.0, 1.0];
    };
    let margin = if high > low { (high - low) * MARGIN } else { (low.abs() * MARGIN).max(0.5) };
    let [from, to] = [if low == 0.0 && high > 0.0 { 0.0 } else { low - margin }, high + margin];
    // No share lies beyond 0 or 100%.
    let [none, all] = [0.0, 1.0].map(|share| axis.place(share));
    let are_shares = axis.labels == Labels::Percent && low >= none && high <= all;
    if are_shares { [from.max(none), to.min(all)] } else { [from, to] }
}
