//! The layers over the latent: their switches, and how each is drawn.

use casework::{Aid, Case, Mark};
use egui::{CollapsingHeader, Color32, Key, Modifiers, Slider, Ui, vec2};
use engine::analysis::Hypothesis;
use engine::flow::Element;
use engine::geometry::Point;
use engine::print::{Markup, Minutia};
use engine::ridges::Clarity;

use super::marks;
use super::strokes::{paint_elements, paint_flow};
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, keys, widgets};
use crate::app::workbench::{Analysed, Drawing};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Region,
    Singular,
    Elements,
    Groups,
    Consensus,
    Flow,
    Ridges,
    Minutiae,
    Clarity,
}

/// The layers that explain the method, and that casework seldom needs.
const STAGES: [Layer; 3] = [Layer::Elements, Layer::Groups, Layer::Consensus];

pub const FLOW: Color32 = ink::ORANGE;
const FOUND: Color32 = ink::SKY;
const SINGULAR: Color32 = ink::VERMILION;

/// In the order of the analysis, with the colour of its swatch and what it shows.
const LAYERS: [(Layer, &str, Color32, &str); 9] = [
    (
        Layer::Region,
        "Region",
        ink::YELLOW,
        "The outline that is analysed, its holes and your flow strokes",
    ),
    (
        Layer::Singular,
        "Cores and deltas",
        SINGULAR,
        "Yours are solid; those that the hypothesis adds are faint",
    ),
    (
        Layer::Elements,
        "Orientation elements",
        ink::PURPLE,
        "Every direction found in each block, of ridges and background alike",
    ),
    (
        Layer::Groups,
        "Groups",
        ink::BLUE,
        "Elements that continue one another, a colour for each group",
    ),
    (Layer::Consensus, "Consensus set", ink::GREEN, "The elements that agree with the hypothesis"),
    (Layer::Flow, "Flow", FLOW, "The ridge flow of the hypothesis"),
    (
        Layer::Ridges,
        "Enhanced ridges",
        Color32::from_rgb(250, 246, 232),
        "Synthesised along the flow: a search aid, not evidence",
    ),
    (
        Layer::Minutiae,
        "Minutiae",
        FOUND,
        "The software's are blue, and faint when doubtful; yours have their GYRO colour; accepted ones are purple until graded",
    ),
    (Layer::Clarity, "Clarity", ink::GREEN, "The software's estimate, in the six EFS levels"),
];

/// Whether each layer is on, and its opacity.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Layers([(bool, f32); 9]);

impl Default for Layers {
    fn default() -> Self {
        Self(LAYERS.map(|(layer, ..)| match layer {
            Layer::Region | Layer::Singular | Layer::Minutiae => (true, 1.0),
            Layer::Ridges => (true, 0.75),
            Layer::Clarity => (false, 0.4),
            _ => (false, 1.0),
        }))
    }
}

/// The hypothesis on screen.
pub struct Shown<'a> {
    pub analysed: &'a Analysed,
    pub hypothesis: &'a Hypothesis,
    pub drawing: &'a Drawing,
    /// Whether the marks that were found are outlined even within the examiner's own outline.
    pub with_outlines: bool,
}

impl Shown<'_> {
    /// The software's minutiae, in image pixels.
    pub fn found(&self, markup: &Markup) -> Vec<Minutia> {
        let all = self
            .hypothesis
            .ridges
            .minutiae
            .iter()
            .map(|each| self.analysed.analysis.minutia_in_image(*each));
        let spoken_for =
            || markup.minutiae.iter().map(|own| own.at).chain(markup.no_minutiae.iter().copied());
        all.filter(|each| spoken_for().all(|at| at.distance(each.at) > 0.5)).collect()
    }
}

impl Layers {
    /// These, and no others.
    pub fn only(layers: &[Layer]) -> Self {
        let mut only = Self::default();
        LAYERS.iter().for_each(|&(layer, ..)| only.switch(layer, layers.contains(&layer)));
        only
    }

    pub fn is_on(&self, layer: Layer) -> bool {
        let (on, opacity) = self.0[layer as usize];
        on && opacity > 0.0
    }

    /// Whatever its opacity.
    pub fn is_switched_on(&self, layer: Layer) -> bool {
        self.0[layer as usize].0
    }

    /// Whether a layer that is on shows this aid.
    pub fn show(&self, aid: Aid) -> bool {
        let shows = |layer| match layer {
            Layer::Region => false,
            Layer::Ridges => aid == Aid::Ridges,
            Layer::Clarity => aid == Aid::Quality,
            _ => aid == Aid::Proposals,
        };
        LAYERS.iter().any(|&(layer, ..)| self.is_on(layer) && shows(layer))
    }

    pub fn switch(&mut self, layer: Layer, on: bool) {
        self.0[layer as usize].0 = on;
    }

    /// True when a layer was switched.
    pub fn keys(&mut self, ui: &Ui) -> bool {
        let by_digit = keys::DIGITS.iter().position(|&key| keys::chord(ui, Modifiers::ALT, key));
        let index = by_digit.or(keys::pressed(ui, Key::E).then_some(Layer::Ridges as usize));
        index.and_then(|index| self.0.get_mut(index)).map(|(on, _)| *on ^= true).is_some()
    }

    /// True when a layer was switched or faded.
    pub fn ui(&mut self, ui: &mut Ui) -> bool {
        let before = self.0;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().slider_width = 76.0;
            let (stages, results): (Vec<_>, Vec<_>) =
                LAYERS.iter().map(|it| it.0).partition(|layer| STAGES.contains(layer));
            results.into_iter().for_each(|layer| self.row(ui, layer));
            // A layer that is on never has its switch out of sight.
            let is_needed = stages.iter().any(|&layer| self.is_switched_on(layer));
            let more =
                CollapsingHeader::new("Stages of the method").open(is_needed.then_some(true));
            more.show_unindented(ui, |ui| stages.into_iter().for_each(|layer| self.row(ui, layer)));
        });
        if self.is_on(Layer::Clarity) {
            clarity_legend(ui);
        }
        self.0 != before
    }

    fn row(&mut self, ui: &mut Ui, layer: Layer) {
        let index = layer as usize;
        let ((_, name, colour, meaning), (on, opacity)) = (LAYERS[index], &mut self.0[index]);
        ui.horizontal(|ui| {
            swatch(ui, vec2(3.0, 15.0), colour);
            ui.checkbox(on, name).on_hover_text(format!("{meaning}  (Alt+{})", index + 1));
            if *on {
                widgets::trailing(ui, |ui| {
                    ui.spacing_mut().interact_size.y = 16.0;
                    let fader = Slider::new(opacity, 0.0..=1.0).show_value(false);
                    ui.add(fader).accessible_name(format!("{name} opacity"));
                });
            }
        });
    }

    fn canvas(&self, layer: Layer, canvas: &Canvas) -> Option<Canvas> {
        self.is_on(layer).then(|| canvas.faded(self.0[layer as usize].1))
    }

    /// What the software made of the mark.
    pub fn paint_analysis(
        &self,
        canvas: &Canvas,
        shown: &Shown,
        markup: &Markup,
        found: &[Minutia],
    ) {
        let Shown { analysed, hypothesis, drawing, with_outlines } = shown;
        let analysis = &analysed.analysis;
        // Each other mark shows its best ridges, unless they would lie over one that crosses it.
        let shows = |&mark: &usize| {
            let covers = |other: usize| other == hypothesis.mark || other < mark;
            mark != hypothesis.mark && !analysis.marks[mark].crossed_by.is_some_and(covers)
        };
        let others = (0..analysis.marks.len()).filter(shows);
        let drawings = others.filter_map(|mark| analysed.drawings.get(&mark)).chain([*drawing]);
        let pictures = drawings.map(|drawing| (Layer::Ridges, &drawing.ridges));
        for (layer, picture) in pictures.chain([(Layer::Clarity, &analysed.clarity)]) {
            self.canvas(layer, &canvas.flat()).inspect(|canvas| canvas.picture(picture, 1.0));
        }
        if *with_outlines || markup.roi.is_empty() {
            self.canvas(Layer::Region, canvas).inspect(|it| marks::paint_found(it, analysed));
        }
        let fields = canvas.in_pixels_of(analysis.zoom);
        let chosen = |indices: &[usize]| -> Vec<&Element> {
            indices.iter().filter_map(|&index| analysis.elements.get(index)).collect()
        };
        if let Some(canvas) = self.canvas(Layer::Elements, &fields) {
            paint_elements(&canvas, &analysis.elements, ink::PURPLE);
        }
        if let Some(canvas) = self.canvas(Layer::Groups, &fields) {
            for (index, group) in analysis.groups.iter().enumerate() {
                paint_elements(&canvas, chosen(group), ink::series(index));
            }
        }
        if let Some(canvas) = self.canvas(Layer::Consensus, &fields) {
            paint_elements(&canvas, chosen(&hypothesis.consensus), ink::GREEN);
        }
        self.canvas(Layer::Flow, &fields).inspect(|canvas| paint_flow(canvas, &drawing.flow, FLOW));
        if let Some(canvas) = self.canvas(Layer::Minutiae, canvas) {
            let doubtful = canvas.faded(0.4);
            for minutia in found {
                let canvas =
                    if minutia.confidence >= Minutia::CONFIDENT { &canvas } else { &doubtful };
                canvas.minutia(minutia, FOUND);
            }
        }
        if let Some(canvas) = self.canvas(Layer::Singular, &fields.faded(0.5)) {
            // A hypothesis lists the marked points first.
            let singular = &hypothesis.singular;
            singular
                .cores
                .iter()
                .skip(markup.cores.len())
                .for_each(|&at| canvas.core(at, SINGULAR));
            singular
                .deltas
                .iter()
                .skip(markup.deltas.len())
                .for_each(|&at| canvas.delta(at, SINGULAR));
        }
    }

    /// What the examiner marked.
    pub fn paint_markup(&self, canvas: &Canvas, markup: &Markup, case: &Case, mark: &Mark) {
        if let Some(canvas) = self.canvas(Layer::Region, canvas) {
            marks::paint_siblings(&canvas, case, mark);
            let holes = markup.holes.iter().map(|hole| (hole, ink::PURPLE));
            for (outline, colour) in holes.chain([(&markup.roi, ink::YELLOW)]) {
                canvas.outline(outline, colour);
                outline.0.iter().for_each(|&vertex| canvas.dot(vertex, 2.5, colour));
            }
            markup.strokes.iter().for_each(|stroke| canvas.line(stroke, ink::GREEN));
        }
        if let Some(canvas) = self.canvas(Layer::Minutiae, canvas) {
            for minutia in &markup.minutiae {
                canvas.graded_minutia(minutia, case.gyro(mark, minutia));
            }
        }
        if let Some(canvas) = self.canvas(Layer::Singular, canvas) {
            markup.cores.iter().for_each(|&at| canvas.core(at, SINGULAR));
            markup.deltas.iter().for_each(|&at| canvas.delta(at, SINGULAR));
            let is_virtual = |at: &&Point| !markup.roi.is_empty() && !markup.roi.contains(**at);
            for &at in markup.cores.iter().chain(&markup.deltas).filter(is_virtual) {
                canvas.label(at, "virtual", Color32::WHITE);
            }
        }
    }
}

fn swatch(ui: &mut Ui, size: egui::Vec2, colour: Color32) {
    let (_, rect) = ui.allocate_space(size);
    ui.painter().rect(rect, 2, colour, (1.0, theme::palette(ui).line), egui::StrokeKind::Outside);
}

fn clarity_legend(ui: &mut Ui) {
    egui::Grid::new("clarity").min_row_height(14.0).min_col_width(0.0).spacing([6.0, 2.0]).show(
        ui,
        |ui| {
            for pair in Clarity::ALL.chunks(2) {
                for level in pair {
                    swatch(ui, vec2(10.0, 10.0), ink::clarity(*level));
                    ui.small(level.label());
                }
                ui.end_row();
            }
        },
    );
}
