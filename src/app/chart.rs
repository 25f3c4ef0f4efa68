//! Draws a [`Chart`] with egui_plot.

use egui::{Color32, Stroke, Ui, vec2};
use egui_plot::{
    Bar, BarChart, Corner, FilledArea, GridInput, GridMark, HLine, HoverPosition, Legend, Line,
    LineStyle, Plot, PlotPoint, PlotUi, Points, Text, VLine,
};
use engine::render::{Axis, Callout, Chart, Drawn, Layout, Marker, Shape};

use super::Shell;
use super::kit::{theme, widgets};

/// Only three thin lines can be told apart by colour under every colour deficiency, so each further
/// three get a pattern, which their legend repeats.
const PATTERNS: [(LineStyle, &str); 3] = [
    (LineStyle::Solid, ""),
    (LineStyle::Dashed { length: 7.0 }, "  – –"),
    (LineStyle::Dashed { length: 2.5 }, "  ····"),
];

/// The chart in the available width and `height`, under its title, note and export buttons.
/// Gives the values at a click.
pub fn show(ui: &mut Ui, shell: &mut Shell, chart: &Chart, height: f32) -> Option<[f64; 2]> {
    let top = ui.cursor().top();
    ui.horizontal(|ui| {
        widgets::trailing(ui, |ui| {
            for format in ["CSV", "PNG"] {
                let name = format!("Export {} as {format}", chart.title);
                if ui.button(format).accessible_name(&name).on_hover_text(name).clicked() {
                    let words = chart.title.split(|letter: char| !letter.is_alphanumeric());
                    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
                    let chart = chart.clone();
                    shell.export(&format!("{stem}.{format}").to_lowercase(), move |path| {
                        chart.save(path)
                    });
                }
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(widgets::strong(&chart.title)).truncate());
            });
        });
    });
    if !chart.note.is_empty() {
        widgets::caption(ui, &chart.note);
    }
    plot(ui, chart, height - (ui.cursor().top() - top))
}

/// The plot alone. Gives the values at a click.
pub fn plot(ui: &mut Ui, chart: &Chart, height: f32) -> Option<[f64; 2]> {
    let layout = chart.layout();
    let size = vec2(ui.available_width(), height.max(80.0));
    let palette = theme::palette(ui);
    let readout = |hover: &HoverPosition| match *hover {
        HoverPosition::NearDataPoint { plot_name, position, .. } => {
            let (x, y) = (chart.x.text(position.x), chart.y.text(position.y));
            Some(
                format!("{plot_name}\n{}: {x}\n{}: {y}", chart.x.label, chart.y.label)
                    .trim()
                    .into(),
            )
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    let mut plot = Plot::new(&chart.title)
        .width(size.x)
        .height(size.y)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_axis_zoom_drag(false)
        .allow_boxed_zoom(false)
        .show_crosshair(false)
        .grid_color(palette.line)
        .grid_fade(0.0)
        .x_axis_label(egui::RichText::new(&chart.x.label).weak())
        .y_axis_label(egui::RichText::new(&chart.y.label).weak())
        .x_grid_spacer(grid(&chart.x, size.x / 80.0))
        .y_grid_spacer(grid(&chart.y, size.y / 55.0))
        .x_axis_formatter(|mark, _| chart.x.text(mark.value))
        .y_axis_formatter(|mark, _| chart.y.text(mark.value))
        .label_formatter(readout);
    if layout.series.iter().any(|series| !series.name.is_empty()) {
        plot = plot.legend(
            Legend::default().position(emptiest_corner(&layout)).follow_insertion_order(true),
        );
    }
    let drawn = plot.show(ui, |plot| {
        // A little room, so that a curve along an edge is not cut in half.
        let padded = |[from, to]: [f64; 2]| from - (to - from) * 0.015..=to + (to - from) * 0.025;
        plot.set_plot_bounds_x(padded(layout.x));
        plot.set_plot_bounds_y(padded(layout.y));
        let mut curves = 0;
        for series in &layout.series {
            let is_curve = matches!(series.shape, Shape::Line { dashed: false, .. })
                && !series.name.is_empty();
            add_series(plot, series, if is_curve { PATTERNS[curves / 3 % 3] } else { PATTERNS[0] });
            curves += usize::from(is_curve);
        }
        layout.markers.iter().for_each(|marker| add_marker(plot, marker, &layout, palette.weak));
        layout.callouts.iter().for_each(|callout| add_callout(plot, callout));
    });
    let response = drawn.response.accessible_name(&chart.title);
    let click = response.interact_pointer_pos().filter(|_| response.clicked())?;
    let at = drawn.transform.value_from_position(click);
    Some([chart.x.value(at.x), chart.y.value(at.y)])
}

fn grid(axis: &Axis, wanted: f32) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (from, to), .. }| {
        // egui_plot fades labels by their step: these are spaced to fit, so none should fade.
        let ticks = axis.ticks([from, to], wanted as usize).into_iter();
        ticks.map(|tick| GridMark { value: tick.at, step_size: to - from }).collect()
    }
}

fn emptiest_corner(layout: &Layout) -> Corner {
    let share = |value: f64, [from, to]: [f64; 2]| (value - from) / (to - from);
    let crowd = |corner: [f64; 2]| {
        let near = |[x, y]: &&[f64; 2]| {
            (share(*x, layout.x) - corner[0]).abs() < 0.35
                && (share(*y, layout.y) - corner[1]).abs() < 0.35
        };
        layout.series.iter().flat_map(|series| &series.points).filter(near).count()
    };
    [
        (Corner::RightTop, [1.0, 1.0]),
        (Corner::RightBottom, [1.0, 0.0]),
        (Corner::LeftTop, [0.0, 1.0]),
        (Corner::LeftBottom, [0.0, 0.0]),
    ]
    .into_iter()
    .min_by_key(|&(_, at)| crowd(at))
    .map_or(Corner::RightTop, |(corner, _)| corner)
}

/// A little lighter on a dark ground.
fn on_ground(plot: &PlotUi, [red, green, blue]: [u8; 3]) -> Color32 {
    let lift = if plot.ctx().theme() == egui::Theme::Dark { 0.18 } else { 0.0 };
    Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, lift)
}

fn add_callout(plot: &mut PlotUi, callout: &Callout) {
    let colour = on_ground(plot, callout.rgb);
    plot.points(Points::new("", vec![callout.at]).radius(4.5).color(colour).allow_hover(false));
    let at = PlotPoint::new(callout.at[0], callout.text_y);
    let text = Text::new("", at, widgets::strong(format!("{}  ", callout.text)));
    plot.text(text.anchor(egui::Align2::RIGHT_CENTER).color(colour).allow_hover(false));
}

fn add_series(plot: &mut PlotUi, series: &Drawn, (pattern, sign): (LineStyle, &str)) {
    let colour = on_ground(plot, series.rgb);
    if series.band.len() > 1 {
        let [x, low, high] =
            [0, 1, 2].map(|part| series.band.iter().map(|row| row[part]).collect::<Vec<_>>());
        let band = FilledArea::new("", &x, &low, &high).allow_hover(false);
        plot.add(band.fill_color(colour.gamma_multiply(0.13)));
    }
    let (name, points) = (format!("{}{sign}", series.name), series.points.clone());
    match series.shape {
        Shape::Line { width, opacity, dashed } => {
            let style = if dashed { LineStyle::dashed_loose() } else { pattern };
            plot.line(
                // Left to itself, egui_plot fills in the corners of steps.
                Line::new(name, points)
                    .allow_band(false)
                    .stroke((width, colour.gamma_multiply(opacity)))
                    .style(style),
            );
        }
        Shape::Dots { radius, opacity } => {
            plot.points(
                Points::new(name, points).radius(radius).color(colour.gamma_multiply(opacity)),
            );
        }
        Shape::Bars { width, base } => {
            let bar = |[x, y]: [f64; 2]| {
                Bar::new(x, y - base)
                    .base_offset(base)
                    .width(width)
                    .fill(colour.gamma_multiply(0.7))
            };
            plot.bar_chart(
                BarChart::new(name, points.into_iter().map(bar).collect())
                    .color(colour)
                    .allow_hover(false),
            );
        }
    }
}

fn add_marker(plot: &mut PlotUi, marker: &Marker, layout: &Layout, colour: Color32) {
    let (stroke, dashed) = (Stroke::new(1.2, colour), LineStyle::dashed_dense());
    let (at, anchor) = if marker.vertical {
        plot.vline(VLine::new("", marker.at).stroke(stroke).style(dashed));
        (PlotPoint::new(marker.at, layout.y[1]), egui::Align2::LEFT_TOP)
    } else {
        plot.hline(HLine::new("", marker.at).stroke(stroke).style(dashed));
        (PlotPoint::new(layout.x[1], marker.at), egui::Align2::RIGHT_BOTTOM)
    };
    let label = egui::RichText::new(format!(" {} ", marker.label)).small();
    plot.text(Text::new("", at, label).anchor(anchor).color(colour).allow_hover(false));
}
