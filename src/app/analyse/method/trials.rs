//! R-RANSAC's trials, one at a time.

use std::sync::Arc;

use egui::{Slider, Ui};
use engine::analysis::Working;
use engine::flow::{BLOCK, Trial};
use engine::geometry::Point;
use engine::render::{Axis, Chart, GREY, Marker, Series};

use crate::app::analyse::layers::FLOW;
use crate::app::analyse::strokes::{paint_elements, paint_flow};
use crate::app::chart;
use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Lazy, widgets};
use crate::app::workbench::flow_lines;

#[derive(Default)]
pub struct Trials {
    /// Counting from 1.
    number: usize,
    flow: Lazy<usize, Vec<Vec<Point>>>,
}

impl Trials {
    /// At the trial that became the hypothesis.
    pub fn of(working: &Working) -> Self {
        Self { number: working.source.unwrap_or(0) + 1, flow: Lazy::default() }
    }

    fn trial<'a>(&self, working: &'a Working) -> Option<&'a Trial> {
        working.trials.get(self.number.checked_sub(1)?)
    }

    pub fn ui(&mut self, ui: &mut Ui, working: &Working, hypothesis: usize) {
        let count = working.trials.len();
        if count == 0 {
            return;
        }
        ui.spacing_mut().slider_width = 170.0;
        widgets::row(ui, "Trial", |ui| ui.add(Slider::new(&mut self.number, 1..=count)));
        if let Some([number, _]) = chart::plot(ui, &self.chart(working), 220.0) {
            self.number = (number.round() as usize).clamp(1, count);
            ui.request_repaint();
        }
        let Some(trial) = self.trial(working) else { return };
        let Some(fit) = &trial.fit else {
            ui.label("No fit could explain this trial's own sample.");
            return;
        };
        let fate = if working.source == Some(self.number - 1) {
            format!("It became hypothesis {}.", hypothesis + 1)
        } else if trial.is_plausible {
            "It competes with the other trials.".into()
        } else {
            "It is rejected (grey): it would need a further core or delta.".into()
        };
        let (sample, share) = (trial.sample.len(), 100.0 * fit.support);
        ui.label(format!(
            "Fitted to {sample} elements, this flow has a consensus of {share:.0}%. {fate}"
        ));
    }

    fn chart(&self, working: &Working) -> Chart {
        let points = |is_plausible: bool| {
            let trials = working.trials.iter().zip(1..);
            let alike = trials.filter(move |(trial, _)| trial.is_plausible == is_plausible);
            alike.filter_map(|(trial, number)| {
                Some([number.into(), trial.fit.as_ref()?.support.into()])
            })
        };
        Chart::new("Consensus of each trial", Axis::rank(""), Axis::percent(""))
            .all_series(dots(points(false).collect(), GREY))
            .all_series(dots(points(true).collect(), 4))
            .marker(Marker::vertical("", self.number as f64))
    }

    pub fn paint(&mut self, fields: &Canvas, working: &Arc<Working>) {
        let Some(trial) = self.trial(working) else { return };
        let flow = self.flow.get(fields.painter.ctx(), self.number, || {
            let (fit, working) = (trial.fit.clone(), working.clone());
            let field = move |fit: engine::flow::FlowFit| {
                flow_lines(&fit.model.field(working.region.bounds(), BLOCK / 2.0), &working.region)
            };
            move || fit.map(field).unwrap_or_default()
        });
        flow.inspect(|lines| paint_flow(fields, lines, FLOW));
        for (indices, colour) in [(&trial.refused, ink::VERMILION), (&trial.sample, ink::SKY)] {
            paint_elements(fields, indices.iter().map(|&index| &working.elements[index]), colour);
        }
    }
}

/// In short series, because the dots of a long one are drawn faint and would look the lesser.
fn dots(points: Vec<[f64; 2]>, colour: usize) -> Vec<Series> {
    points.chunks(100).map(|part| Series::points("", part.to_vec()).colour(colour)).collect()
}
