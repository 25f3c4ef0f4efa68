//! A global model's guess at the flow beyond the region, and at the cores and deltas out there.

use std::sync::Arc;

use casework::{Aid, Edit, Mark, View};
use egui::{Stroke, Ui};
use engine::analysis::Analysis;
use engine::flow::models::{Extension, ModelKind};
use engine::print::{Markup, SingularPoints};

use crate::app::Shell;
use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Lazy, widgets};

/// How far the flow is extended, in analysis pixels: 7 mm.
const REACH: f32 = 140.0;

/// It knows a finger's shape, where a series swings freely beyond its samples.
const MODEL: ModelKind = ModelKind::OdeConstrained;

#[derive(Default)]
pub struct Extender {
    is_on: bool,
    extension: Lazy<Basis, Option<Extension>>,
}

/// What an extension was made from.
struct Basis(Arc<Analysis>, usize);

impl PartialEq for Basis {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

impl Extender {
    /// The extension of the present analysis once it is ready, with that analysis.
    fn current(
        &mut self,
        shell: &mut Shell,
        markup: &Markup,
    ) -> Option<(&Extension, Arc<Analysis>)> {
        let analysis = self.is_on.then(|| shell.analysis())??;
        shell.disclose(shell.mark?, Aid::Proposals).then_some(())?;
        let (index, own) = (shell.request.options.hypothesis.unwrap_or(0), analysis.clone());
        let basis = Basis(Arc::clone(&analysis), index);
        let extension = self.extension.get(&shell.ctx, basis, || {
            let Markup { cores, deltas, .. } = markup.map(|at| analysis.place_of(at));
            move || {
                let (flow, marked) =
                    (&analysis.hypotheses.get(index)?.flow, SingularPoints { cores, deltas });
                Extension::new(flow, &analysis.region, &marked, MODEL, REACH)
            }
        });
        Some((extension?.as_ref()?, own))
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
        ui.checkbox(&mut self.is_on, "Extend the flow")
            .on_hover_text("A model's guess at the flow, cores and deltas beyond the region");
        let Some((extension, analysis)) = self.current(shell, mark.markup()) else { return };
        let SingularPoints { cores, deltas } = &extension.proposed;
        widgets::fact(ui, "Fit inside the region", format!("{:.1}°", extension.error));
        widgets::fact(ui, "Proposed cores, deltas", format!("{}, {}", cores.len(), deltas.len()));
        let any = !(cores.is_empty() && deltas.is_empty());
        if ui.add_enabled(any, egui::Button::new("Accept proposed points")).clicked() {
            let mut markup = mark.markup().clone();
            markup.cores.extend(cores.iter().map(|&at| analysis.in_image(at)));
            markup.deltas.extend(deltas.iter().map(|&at| analysis.in_image(at)));
            shell.edit(mark.id, Edit::Markup { markup, view: View::Machine });
        }
        widgets::caption(ui, "A model's guess, in purple: nothing in the image supports it.");
    }

    pub fn paint(&mut self, canvas: &Canvas, shell: &mut Shell, mark: &Mark) {
        let Some((extension, analysis)) = self.current(shell, mark.markup()) else { return };
        let canvas = canvas.in_pixels_of(analysis.zoom);
        for stroke in [Stroke::new(3.0, ink::HALO), Stroke::new(1.4, ink::PURPLE)] {
            canvas.faded(0.8).flow(&extension.flow, 15.0, stroke, |_| true);
        }
        extension.proposed.cores.iter().for_each(|&at| canvas.core(at, ink::PURPLE));
        extension.proposed.deltas.iter().for_each(|&at| canvas.delta(at, ink::PURPLE));
    }
}
