//! The Lab's page on the global flow models.

use std::sync::Arc;

use egui::{Color32, Stroke, Ui};
use engine::flow::models::{ModelKind, ModelParams};
use engine::gallery::Error;
use engine::pattern::Screening;
use engine::print::{FlowField, SingularPoints};
use lab::studies::flow_models::{Subject, answer, findings};
use lab::studies::{Findings, in_words};
use rayon::prelude::*;

use super::controls::slider;
use super::tiles::{Specimen, grid};
use super::{Bench, FindingsView, Live};
use crate::app::Shell;
use crate::app::kit::theme::ink;
use crate::app::kit::{Picture, widgets};

/// The residual that is drawn at full strength, in degrees.
const WORST_RESIDUAL: f32 = 30.0;

#[derive(Default)]
pub struct Models {
    specimen: Specimen,
    params: ModelParams,
    plotting: bool,
    read: Live<Specimen, Read>,
    fits: Live<(Specimen, ModelParams), Vec<Fit>>,
    errors: Live<(Specimen, ModelParams), Findings>,
    view: FindingsView,
}

struct Read {
    subject: Arc<Subject>,
    picture: Picture,
    /// How like a fingerprint's its flow is, by the differential equations' fit.
    fingerprintness: Option<f32>,
}

struct Fit {
    kind: ModelKind,
    numbers: usize,
    error: f32,
    flow: FlowField,
    residuals: Picture,
    singular: SingularPoints,
}

impl Bench for Models {
    fn question(&self) -> &'static str {
        "How few numbers describe a print's flow?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.specimen.controls(ui, shell);
        if let Some(value) = self.read.latest().and_then(|read| read.fingerprintness) {
            widgets::fact(ui, "Fingerprint-ness", format!("{value:.2}"));
        }
        widgets::section(ui, "Models");
        let params = &mut self.params;
        slider(ui, "Fourier order", &mut params.fourier_order, 1..=7);
        slider(ui, "Sparse terms", &mut params.sparsity, 2..=60);
        slider(ui, "Oversampling", &mut params.oversampling, 0.5..=10.0);
        slider(ui, "Polynomial order", &mut params.polynomial_order, 1..=10);
        slider(ui, "Legendre order", &mut params.legendre_order, 1..=10);
        slider(ui, "Refinements", &mut params.refinements, 0..=10);
        widgets::caption(
            ui,
            "Orange marks where a model leaves the print's own flow, fully at 30°. Errors are root mean squares. The papers have 20 sparse terms, an oversampling of 10 and no refinements.",
        );
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ppi = shell.ppi;
        let ready = self.read.follow(ui, &self.specimen, move |specimen, _| read(&specimen, ppi));
        let subject = ready.map(|read| Arc::clone(&read.subject));
        widgets::tabs(ui, &mut self.plotting, &[(false, "Side by side"), (true, "Errors")]);
        self.read.status(ui, "Reading the print");
        let Some(subject) = subject else { return };
        let key = (self.specimen.clone(), self.params);
        if self.plotting {
            self.errors.follow(ui, &key, move |(_, params), _| {
                Ok::<_, Error>(findings(&[subject.errors(None, &params, true)], false))
            });
            let stale = self.errors.is_running();
            self.errors.latest().inspect(|found| self.view.ui(ui, shell, found, stale));
            return;
        }
        self.fits.follow(ui, &key, move |(_, params), progress| {
            let fit = |kind| progress.step(|| Fit::new(&subject, kind, &params));
            // The best of these three is shown, and the table has each.
            let fixed = [ModelKind::Ode0, ModelKind::Ode2, ModelKind::Ode4];
            let shown = ModelKind::ALL.into_par_iter().filter(|kind| !fixed.contains(kind));
            shown.map(fit).collect::<Result<Vec<_>, _>>()
        });
        if let Some((read, fits)) = self.read.latest().zip(self.fits.latest()) {
            side_by_side(ui, read, fits);
        }
    }
}

fn read(specimen: &Specimen, ppi: Option<f32>) -> Result<Read, Error> {
    let (print, markup) = specimen.load(ppi)?;
    let subject = Subject::new(&print, &markup)?;
    Ok(Read {
        picture: Picture::field(&subject.whole.grey, 1.0, |grey| {
            Color32::from_gray((180.0 + 150.0 * grey) as u8)
        }),
        subject: Arc::new(subject),
        fingerprintness: Screening::of(&print, &markup).ok().map(|found| found.fingerprint),
    })
}

impl Fit {
    fn new(subject: &Subject, kind: ModelKind, params: &ModelParams) -> Self {
        let (model, flow) = (subject.fit(kind, params), &subject.whole.flow);
        let heat = |residual: &Option<f32>| {
            ink::VERMILION.gamma_multiply(0.9 * (residual.unwrap_or(0.0) / WORST_RESIDUAL).min(1.0))
        };
        Self {
            kind,
            numbers: model.parameters(),
            error: model.error(flow),
            flow: model.field(flow.bounds(), flow.step),
            residuals: Picture::field(&model.residuals(flow), 1.0, heat),
            singular: model.singular(flow.bounds()),
        }
    }
}

fn side_by_side(ui: &mut Ui, read: &Read, fits: &[Fit]) {
    let whole = &read.subject.whole;
    let sizes: Vec<_> = fits.iter().map(|fit| (fit.kind, fit.numbers as f32, fit.error)).collect();
    super::findings::answer(ui, &answer(&sizes));
    let captions = fits.iter().map(|Fit { kind, numbers, error, .. }| {
        format!("{}\n{numbers} numbers, {error:.1}° off", in_words(kind.name()))
    });
    let captions: Vec<_> =
        ["The print's own flow".to_owned()].into_iter().chain(captions).collect();
    let known = whole.flow.iter().map(|(at, _)| at).filter(|&at| whole.has_ridges(at));
    let bounds = engine::geometry::Bounds::around(known).unwrap_or_default().padded(8.0, 1.0);
    grid(
        ui,
        &captions,
        ui.available_height(),
        |_| bounds,
        |index, canvas| {
            canvas.picture(&read.picture, 1.0);
            let fit = index.checked_sub(1).and_then(|index| fits.get(index));
            fit.inspect(|fit| canvas.picture(&fit.residuals, 1.0));
            let flow = fit.map_or(&whole.flow, |fit| &fit.flow);
            canvas.flow(flow, 8.0, Stroke::new(1.3, ink::BLUE), |at| whole.has_ridges(at));
            if let Some(SingularPoints { cores, deltas }) = fit.map(|fit| &fit.singular) {
                let on_print = |at: &&_| whole.has_ridges(**at);
                cores.iter().filter(on_print).for_each(|&at| canvas.core(at, ink::YELLOW));
                deltas.iter().filter(on_print).for_each(|&at| canvas.delta(at, ink::YELLOW));
            }
        },
    );
}
