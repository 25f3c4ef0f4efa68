//! The controls of the step that is open.

use std::ops::RangeInclusive;

use egui::{Color32, Slider, SliderClamping, Ui, vec2};
use engine::geometry::Polygon;
use engine::print::{Channel, Colour, Mixing, Operation, Stage, Step};

use super::pointing::{Pointing, Swatch};
use super::surface::{Placing, Shape};
use super::{Bench, Darkroom, graphs};
use crate::app::kit::widgets;

/// The least distance between the black point and the white.
const NARROWEST_LEVELS: f32 = 0.005;

/// True when the value was moved. Merely showing it, or passing it with Tab, neither rounds nor
/// limits it. A range of many times its start is logarithmic.
pub fn slider(
    ui: &mut Ui,
    name: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    decimals: u8,
) -> bool {
    let (least, most) = (*range.start(), *range.end());
    let mut shown = *value;
    let slider = Slider::new(&mut shown, range)
        .logarithmic(least > 0.0 && most > 8.0 * least)
        .fixed_decimals(decimals.into())
        .clamping(SliderClamping::Edits);
    widgets::row(ui, name, |ui| {
        let size = vec2(180.0, ui.spacing().interact_size.y);
        let spacing = ui.spacing_mut();
        (spacing.slider_width, spacing.button_padding.x, spacing.interact_size.x) =
            (120.0, 3.0, 52.0);
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.allocate_ui_with_layout(size, layout, |ui| ui.add(slider));
    });
    let rounding = 0.51 * 0.1_f32.powi(decimals.into());
    let is_moved = shown != *value && (shown - value.clamp(least, most)).abs() > rounding;
    if is_moved {
        *value = shown;
    }
    is_moved
}

/// One that shows the image much as the luminance does.
pub fn neutral_mixer(of: Mixing) -> Operation {
    let (gain, offset) = if of == Mixing::Density { (0.4, 1.0) } else { (1.0, 0.0) };
    Operation::Mixer { red: 0.3 * gain, green: 0.6 * gain, blue: 0.1 * gain, offset, of }
}

impl Darkroom {
    pub(super) fn controls(
        &mut self,
        ui: &mut Ui,
        bench: &Bench,
        earlier: &[Step],
        step: &mut Step,
    ) {
        let can_point = bench.in_view.is_some();
        match &mut step.apply {
            Operation::Channel(channel) => {
                widgets::choice(ui, "Channel", channel, Channel::ALL.map(|each| (each, each)));
            }
            mixer @ Operation::Mixer { .. } => mix(ui, mixer),
            Operation::Separate { ridges, inks, paper } if can_point => {
                self.swatches(ui, [*ridges, *paper], inks);
            }
            Operation::Levels { black, white, gamma } => {
                let counted = self.histogram(ui, bench, earlier);
                graphs::histogram(ui, counted.as_ref().map(|it| &it.0), Some([*black, *white]));
                if slider(ui, "Black point", black, 0.0..=1.0, 3) {
                    *black = black.min(*white - NARROWEST_LEVELS).max(0.0);
                }
                if slider(ui, "White point", white, 0.0..=1.0, 3) {
                    *white = white.max(*black + NARROWEST_LEVELS).min(1.0);
                }
                slider(ui, "Gamma", gamma, 0.25..=4.0, 2);
                let stretch = counted.filter(|it| it.1).and_then(|it| it.0.stretch);
                let button = ui.add_enabled(stretch.is_some(), egui::Button::new("Stretch"));
                let button = button.on_hover_text("Spreads the region's tones from black to white");
                stretch.filter(|_| button.clicked()).into_iter().for_each(|it| step.apply = it);
            }
            Operation::Curves(points) => {
                let counted = self.histogram(ui, bench, earlier);
                graphs::curve(ui, counted.as_ref().map(|it| &it.0), points);
            }
            Operation::LocalContrast(share) => {
                slider(ui, "Amount", share, 0.0..=1.0, 2);
            }
            Operation::DodgeAndBurn(dabs) if can_point => self.brush.ui(ui, dabs),
            Operation::Notches(notches) if can_point => {
                self.spectrum.ui(ui, bench, earlier, notches)
            }
            geometry @ (Operation::Perspective { .. } | Operation::Cylinder { .. }) => {
                widgets::caption(ui, capitalised(&geometry.to_string()));
                if can_point && ui.button("Measure again…").clicked() {
                    self.pointing =
                        Pointing::Surface(Placing::new(Shape::of(geometry), Some(geometry)));
                }
            }
            _ => {}
        }
        let filters = matches!(
            step.apply,
            Operation::Notches(_) | Operation::RemovePattern | Operation::FlattenPeaks
        );
        self.shows_removed &= filters;
        if can_point && filters {
            ui.checkbox(&mut self.shows_removed, "Show what is removed").on_hover_text(
                "If you can see the mark's ridges there, the step is taking them too",
            );
        }
        if can_point && step.apply.stage() != Stage::Geometry {
            self.area(ui, &mut step.area);
        }
    }

    fn area(&mut self, ui: &mut Ui, area: &mut Polygon) {
        ui.horizontal(|ui| {
            let is_drawing = matches!(self.pointing, Pointing::Area(_));
            let name = if area.is_empty() { "Limit to an area" } else { "Draw the area again" };
            if ui.add(egui::Button::new(name).selected(is_drawing)).clicked() {
                self.pointing =
                    if is_drawing { Pointing::Nothing } else { Pointing::Area(Vec::new()) };
            }
            if !area.is_empty() && ui.button("Everywhere").clicked() {
                area.0.clear();
            }
        });
    }

    fn swatches(&mut self, ui: &mut Ui, [ridges, paper]: [Colour; 2], inks: &mut Vec<Colour>) {
        let numbered = inks.iter().enumerate().map(|(index, &ink)| (Swatch::Ink(index), ink));
        let all =
            [(Swatch::Ridges, ridges)].into_iter().chain(numbered).chain([(Swatch::Paper, paper)]);
        let mut dropped = None;
        for (swatch, colour) in all {
            ui.horizontal(|ui| {
                let [red, green, blue] = colour.map(|part| (255.0 * part + 0.5) as u8);
                let (_, rect) = ui.allocate_space(vec2(22.0, 18.0));
                ui.painter().rect_filled(rect, 3, Color32::from_rgb(red, green, blue));
                ui.label(swatch.to_string());
                widgets::trailing(ui, |ui| {
                    let is_armed = matches!(self.pointing, Pointing::Recolour(it) if it == swatch);
                    let again = ui.add(egui::Button::new("Point again").selected(is_armed));
                    if again.accessible_name(format!("Point again: {swatch}")).clicked() {
                        self.pointing =
                            if is_armed { Pointing::Nothing } else { Pointing::Recolour(swatch) };
                    }
                    if let Swatch::Ink(index) = swatch
                        && ui.button("Keep it").accessible_name(format!("Keep {swatch}")).clicked()
                    {
                        dropped = Some(index);
                    }
                });
            });
        }
        dropped.into_iter().for_each(|index| _ = inks.remove(index));
        let more = ui.add_enabled(inks.len() < Step::MOST_INKS, egui::Button::new("Another ink"));
        if more.on_hover_text("Two inks can be cancelled wholly, and more in part").clicked() {
            self.pointing = Pointing::Recolour(Swatch::Ink(inks.len()));
        }
    }
}

fn mix(ui: &mut Ui, mixer: &mut Operation) {
    let Operation::Mixer { red, green, blue, offset, of } = mixer else { return };
    let reach = if *of == Mixing::Tones { 2.0 } else { 10.0 };
    for (name, weight) in [("Red", red), ("Green", green), ("Blue", blue), ("Offset", offset)] {
        slider(ui, name, weight, -reach..=reach, 2);
    }
    let kinds =
        [(Mixing::Tones, "tones"), (Mixing::Density, "densities"), (Mixing::Light, "light")];
    if widgets::choice(ui, "Mix of", of, kinds) {
        *mixer = neutral_mixer(*of);
    }
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
