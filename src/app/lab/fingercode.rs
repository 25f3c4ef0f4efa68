//! The Lab's page on FingerCode: the filtered images and the discs.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui::{Color32, Ui};
use engine::analysis::WholePrint;
use engine::gallery::Error;
use engine::geometry::Point;
use engine::pattern::{CodeParams, Filtered, Reference};
use engine::print::Field;
use lab::studies::fingercode;

use super::controls::slider;
use super::tiles::{Specimen, grid};
use super::{Bench, Live};
use crate::app::Shell;
use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Picture, widgets};

const PRESETS: [(CodeParams, &str); 4] = [
    (CodeParams::MATCHING, "Prabhakar, live scans"),
    (CodeParams::ROLLED, "Prabhakar, rolled prints"),
    (CodeParams::CLASSIFICATION, "Prabhakar, classes"),
    (CodeParams::KRISTENSEN, "Kristensen"),
];
const REFERENCES: [(Reference, &str); 3] = [
    (Reference::Sine, "Sharpest bend"),
    (Reference::TopCore, "Top core"),
    (Reference::Symmetry, "Most like a core"),
];

pub struct Filterbank {
    specimen: Specimen,
    params: CodeParams,
    whole: Live<Specimen, Arc<WholePrint>>,
    stages: Live<(Specimen, CodeParams), Stages>,
}

/// The print first, then each step from it to its code.
struct Stages {
    params: CodeParams,
    centre: Point,
    answer: String,
    captions: Vec<String>,
    pictures: Vec<Picture>,
}

impl Default for Filterbank {
    fn default() -> Self {
        let (whole, stages) = Default::default();
        Self { specimen: Specimen::default(), params: CodeParams::MATCHING, whole, stages }
    }
}

impl Bench for Filterbank {
    fn question(&self) -> &'static str {
        "How much does a FingerCode change when its reference point slips?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.specimen.controls(ui, shell);
        widgets::section(ui, "Sectors");
        let params = &mut self.params;
        let own = PRESETS.iter().all(|preset| preset.0 != *params).then_some((*params, "Your own"));
        widgets::choice(ui, "As in", params, PRESETS.into_iter().chain(own));
        widgets::choice(ui, "Reference point", &mut params.reference, REFERENCES);
        slider(ui, "Rings", &mut params.bands, 1..=8);
        slider(ui, "Ring width", &mut params.band_width, 10.0..=30.0);
        slider(ui, "Sectors a ring", &mut params.sectors, 4..=24);
        widgets::section(ui, "Filters");
        slider(ui, "Directions", &mut params.filters, 2..=8);
        let mut measured = params.period.is_none();
        if ui.checkbox(&mut measured, "Measure the ridge period").changed() {
            params.period = (!measured).then_some(CodeParams::PERIOD);
        }
        if let Some(period) = &mut params.period {
            slider(ui, "Ridge period", period, 6.0..=14.0);
        }
        slider(ui, "Filter width", &mut params.sigma, 2.0..=8.0);
        widgets::fact(ui, "Features", params.bands * params.sectors * params.filters);
        widgets::caption(
            ui,
            "A sector is light where its filter answers. Lengths are pixels at 500 ppi.",
        );
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ppi = shell.ppi;
        let whole = self.whole.follow(ui, &self.specimen, move |specimen, _| {
            let (print, markup) = specimen.load(ppi)?;
            Ok::<_, Error>(Arc::new(WholePrint::of(&print, &markup)?))
        });
        let Some(whole) = whole.cloned() else {
            return self.whole.status(ui, "Reading the print");
        };
        self.stages.follow(ui, &(self.specimen.clone(), self.params), move |(_, params), _| {
            Stages::new(&whole, params).ok_or("this print has no such reference point")
        });
        if self.stages.has_failed() {
            self.stages.status(ui, "Filtering");
        }
        let Some(stages) = self.stages.latest() else { return };
        super::findings::answer(ui, &stages.answer);
        let bounds = |index: usize| stages.pictures[index].bounds();
        grid(ui, &stages.captions, ui.available_height(), bounds, |index, canvas| {
            canvas.picture(&stages.pictures[index], 1.0);
            if index == 0 {
                stages.tessellation(canvas);
            }
        });
    }
}

impl Stages {
    fn new(whole: &WholePrint, params: CodeParams) -> Option<Self> {
        let centre = params.centre(whole)?;
        let filtered = Filtered::new(whole, centre, 0.0, &params);
        let code = filtered.code();
        let grey = |level: f32| Color32::from_gray((255.0 * level) as u8);
        let disc = |image: &Field<f32>, level: &dyn Fn(f32, (usize, usize)) -> f32| {
            Picture::placed_field(image, 1.0, |at, &value| {
                let sector = params.sector(at).filter(|&sector| code.present[sector]);
                sector.map_or(Color32::TRANSPARENT, |sector| grey(level(value, sector)))
            })
        };
        let waves = |image| disc(image, &|value, _| 0.5 + 0.3 * value);
        let mut stages = vec![
            ("Sectors".to_owned(), Picture::field(&whole.grey, 1.0, |value| grey(value + 0.5))),
            ("Normalised".to_owned(), waves(&filtered.normalised)),
        ];
        let degrees = |filter: usize| 180.0 * filter as f32 / params.filters as f32;
        for (filter, image) in filtered.components.iter().enumerate() {
            stages.push((format!("Filtered at {:.1}°", degrees(filter)), waves(image)));
            let deviation = |_, (band, sector): (usize, usize)| code.values[(band, sector, filter)];
            stages.push((format!("Code at {:.1}°", degrees(filter)), disc(image, &deviation)));
        }
        let (captions, pictures) = stages.into_iter().unzip();
        let answer = fingercode::slip_answer(whole, centre, &params);
        Some(Self { params, centre, answer, captions, pictures })
    }

    fn tessellation(&self, canvas: &Canvas) {
        let CodeParams { bands, band_width, sectors, drop, .. } = self.params;
        let canvas = canvas.faded(0.8);
        for band in 1..=bands + 1 {
            canvas.ring(
                self.centre,
                band as f32 * band_width * canvas.transform.zoom(),
                ink::ORANGE,
            );
        }
        for sector in 0..sectors {
            let heading = Point::new(1.0, 0.0).rotated(TAU * sector as f32 / sectors as f32);
            canvas.line(
                &[band_width, self.params.radius()].map(|r| self.centre + heading * r),
                ink::ORANGE,
            );
        }
        canvas.dot(self.centre - Point::new(0.0, drop), 2.5, ink::SKY);
    }
}
