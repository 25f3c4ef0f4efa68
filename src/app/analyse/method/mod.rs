//! The Method tab: the choice of method, and its working on this mark, stage by stage.

mod insets;
mod stage;
mod trials;

use std::sync::Arc;

use casework::{Aid, MarkId};
use egui::{Align2, Color32, FontId, Key, Modifiers, Ui, vec2};
use engine::analysis::{Method, Working};
use engine::geometry::{Point, Polygon};
use stage::Stage;

use super::layers::{FLOW, Layer, Layers, Shown};
use super::strokes::{paint_elements, paint_flow};
use crate::app::Shell;
use crate::app::evaluate::method_in_words;
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, View, keys, widgets};

const VEIL: Color32 = Color32::from_black_alpha(150);

/// The three methods of casework, and any other that Evaluate has put in force.
pub fn choice(ui: &mut Ui, shell: &mut Shell) {
    let current = &mut shell.request.params.method;
    let other = Some(*current).filter(|method| !Method::FOR_CASEWORK.contains(method));
    let methods = Method::FOR_CASEWORK.into_iter().chain(other);
    widgets::choice(
        ui,
        "Flow method",
        current,
        methods.map(|method| (method, method_in_words(method))),
    );
}

#[derive(Default)]
pub struct StepThrough {
    stage: Stage,
    /// Of the chosen hypothesis. What follows belongs to it.
    working: Option<Arc<Working>>,
    /// Where the spectrum and the filter are shown, in analysis pixels.
    place: Option<Point>,
    trials: trials::Trials,
    insets: insets::Insets,
}

impl StepThrough {
    /// True when a key asks for the tab.
    pub fn keys(&mut self, ui: &Ui, is_open: bool) -> bool {
        let (onward, back) = (keys::pressed(ui, Key::L), keys::chord(ui, Modifiers::SHIFT, Key::L));
        if is_open && (onward || back) {
            let count = Stage::ALL.len();
            self.stage =
                Stage::ALL[(self.stage as usize + if onward { 1 } else { count - 1 }) % count];
        }
        onward || back
    }

    pub fn layers(&self) -> Layers {
        use Layer::{Minutiae, Region, Ridges, Singular};
        Layers::only(match self.stage {
            Stage::Gabor => &[Region, Singular, Ridges, Minutiae],
            _ => &[Region, Singular],
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, mark: MarkId, view: View) {
        choice(ui, shell);
        widgets::caption(ui, stage::purpose(shell.request.params.method));
        self.stages(ui);
        ui.separator();

        let (analysis, index) = (shell.analysis(), shell.request.options.hypothesis.unwrap_or(0));
        let outcome = shell.workbench.working(&shell.ctx, index);
        let before = std::mem::replace(&mut self.working, outcome.clone().and_then(Result::ok));
        let (Some(working), Some(analysis)) = (self.working.clone(), analysis) else {
            let is_hopeless =
                shell.is_imageless(mark) || matches!(shell.workbench.current(), Some(Err(_)));
            return match outcome {
                Some(Err(cause)) => widgets::notice(ui, theme::palette(ui).warning, cause),
                _ if is_hopeless => {
                    _ = widgets::caption(ui, "There is no analysis to step through.")
                }
                _ => widgets::spinner(ui),
            };
        };
        let Some(hypothesis) = analysis.hypotheses.get(index) else { return };
        if before.is_none_or(|before| !Arc::ptr_eq(&before, &working)) {
            (self.trials, self.insets) = (trials::Trials::of(&working), Default::default());
            let place = self.place.filter(|&at| working.region.contains(at));
            self.place = place.or_else(|| Some(working.most_contested()));
        }
        // The panel shows them even while the print is bare.
        shell.disclose(mark, Aid::Proposals);
        ui.label(self.stage.account(analysis.method, &working, hypothesis));
        ui.add_space(4.0);
        let place = self.place.unwrap_or_default();
        match self.stage {
            Stage::Spectrum => self.insets.spectrum(ui, &working, place, view),
            Stage::Trials => self.trials.ui(ui, &working, index),
            Stage::Gabor => self.insets.filter(ui, &working, hypothesis, place, view),
            Stage::Elements | Stage::Groups | Stage::Consensus => {}
        }
    }

    fn stages(&mut self, ui: &mut Ui) {
        let (palette, size) = (theme::palette(ui), vec2(ui.available_width() / 3.0 - 2.0, 26.0));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for stage in Stage::ALL {
                let name = format!("{} {}", stage as usize + 1, stage.name());
                let response = widgets::selectable(ui, size, &name, self.stage == stage);
                let (at, font) =
                    (response.rect.left_center() + vec2(6.0, 0.0), FontId::proportional(12.5));
                ui.painter().text(at, Align2::LEFT_CENTER, name, font, palette.text);
                if response
                    .on_hover_text("L is the next stage, and Shift+L the one before")
                    .clicked()
                {
                    self.stage = stage;
                }
            }
        });
    }

    /// What the stage shows besides its layers.
    pub fn paint(&mut self, canvas: &Canvas, shown: &Shown) {
        let Some(working) = self.working.clone() else { return };
        let fields = canvas.in_pixels_of(shown.analysed.analysis.zoom);
        let elements = |indices: &[usize]| -> Vec<_> {
            indices.iter().map(|&index| &working.elements[index]).collect()
        };
        if !matches!(self.stage, Stage::Spectrum | Stage::Gabor) {
            // Elements would be lost among the lines that they stand for.
            canvas.painter.rect_filled(canvas.painter.clip_rect(), 0, VEIL);
        }
        match self.stage {
            Stage::Spectrum | Stage::Gabor => self.paint_window(&fields, &working),
            Stage::Elements => {
                paint_elements(
                    &fields,
                    working.blocks().flat_map(|block| &block[1..]),
                    ink::YELLOW,
                );
                paint_elements(&fields, working.blocks().map(|block| &block[0]), ink::SKY);
            }
            Stage::Groups => {
                for (number, group) in working.groups.iter().enumerate().rev() {
                    let opacity = if group.len() < stage::SMALL_GROUP { 0.35 } else { 1.0 };
                    paint_elements(&fields.faded(opacity), elements(group), ink::series(number));
                }
            }
            Stage::Trials => self.trials.paint(&fields, &working),
            Stage::Consensus => {
                paint_flow(&fields.faded(0.7), &shown.drawing.flow, FLOW);
                let dissents = |index: &usize| working.consensus.binary_search(index).is_err();
                let others: Vec<usize> = (0..working.elements.len()).filter(dissents).collect();
                paint_elements(&fields.faded(0.7), elements(&others), Color32::WHITE);
                paint_elements(&fields, elements(&working.consensus), ink::GREEN);
            }
        }
    }

    /// The window follows the pointer from block to block, and stays where that leaves the mark.
    fn paint_window(&mut self, fields: &Canvas, working: &Working) {
        let pointer = fields.pointer().filter(|&at| working.region.contains(at));
        let nearest = pointer.and_then(|pointer| {
            let centres = working.blocks().map(|block| block[0].at);
            centres.min_by(|a, b| a.distance(pointer).total_cmp(&b.distance(pointer)))
        });
        if nearest.is_some() && nearest != self.place {
            self.place = nearest;
            fields.painter.ctx().request_repaint();
        }
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        let place = self.place.unwrap_or_default();
        let side = self.insets.window_side(working, place);
        let corners = corners.map(|corner| place + Point::from(corner) * side);
        fields.outline(&Polygon(corners.to_vec()), ink::YELLOW);
    }
}
