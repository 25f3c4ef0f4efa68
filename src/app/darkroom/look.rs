//! How a mark is shown, as controls edit it before the case takes it.

use casework::{Adjustments, Case, Edit, Mark};
use egui::{Color32, Key, Modifiers, Ui};
use engine::print::{Flattening, Markup, Operation, Scale, Stage, Step};

use super::controls::slider;
use crate::app::Shell;
use crate::app::kit::theme::ink;
use crate::app::kit::{Icon, keys, widgets};

#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub adjustments: Adjustments,
    pub steps: Vec<Step>,
    /// Shows what the last step of tone took away, in place of what it left.
    pub removed: bool,
}

impl Look {
    pub fn of(mark: &Mark) -> Self {
        Self { adjustments: mark.adjustments, steps: mark.markup().steps.clone(), removed: false }
    }

    /// The mark's shape and scale under these steps.
    pub fn surface(&self, case: &Case, mark: &Mark) -> (Flattening, Option<f32>) {
        let Ok(original) = case.original(mark.image) else { return Default::default() };
        let mut steps = self.steps.clone();
        steps.retain(|step| step.apply.stage() == Stage::Geometry);
        let markup = Markup { steps, ppi: mark.markup().ppi, ..Markup::default() };
        let scale = Scale::in_force(original.scale, &markup);
        (Flattening::of(&markup, original.scale, original.size), scale.map(|scale| scale.ppi))
    }

    /// Enters in the case whatever differs from `mark`. While a control is held, it is given back instead.
    pub fn enter(self, shell: &mut Shell, mark: &Mark) -> Option<Self> {
        let (is_turned, is_developed) =
            (self.adjustments != mark.adjustments, self.steps != mark.markup().steps);
        if shell.ctx.input(|input| input.pointer.any_down()) {
            return (is_turned || is_developed).then_some(self);
        }
        if is_turned {
            shell.edit(mark.id, Edit::Adjust(self.adjustments));
        }
        if is_developed {
            shell.edit(mark.id, Edit::Develop(self.steps));
        }
        None
    }

    /// Adds a step at the end of its stage, and gives its place.
    pub fn add(&mut self, step: Step) -> usize {
        let place = self.steps.partition_point(|each| each.apply.stage() <= step.apply.stage());
        self.steps.insert(place, step);
        place
    }

    fn invert(&mut self) {
        match self.steps.iter().rposition(|step| !step.off && step.apply.stage() == Stage::Tone) {
            Some(last) if self.steps[last].inverts_all() => _ = self.steps.remove(last),
            _ => _ = self.add(Operation::Invert.into()),
        }
    }

    /// What must stay in view about a print that is not shown as it was received.
    pub fn badges(&self, flattening: Flattening, is_copy: bool) -> Vec<(String, Color32)> {
        let toned = Step::of_tones(&self.steps).iter().any(|step| !step.inverts_all());
        let Adjustments { rotation, mirrored } = self.adjustments;
        [
            (self.removed, "What this step takes away".into(), ink::YELLOW),
            (mirrored, "Mirrored".into(), ink::ORANGE),
            (flattening.reshapes(), flattening.notice().unwrap_or_default().into(), ink::ORANGE),
            (Step::invert(&self.steps), "Tones reversed".into(), ink::ORANGE),
            (is_copy, "Processed copy".into(), ink::ORANGE),
            (toned, "Tones adjusted".into(), Color32::WHITE),
            (rotation != 0.0, format!("Turned {rotation:.0}°"), Color32::WHITE),
        ]
        .into_iter()
        .filter_map(|(applies, text, colour)| applies.then_some((text, colour)))
        .collect()
    }

    /// Turning, mirroring and inverting, as a form.
    pub fn form(&mut self, ui: &mut Ui) {
        slider(ui, "Rotation", &mut self.adjustments.rotation, -180.0..=180.0, 0);
        ui.horizontal(|ui| {
            if ui.checkbox(&mut Step::invert(&self.steps), "Invert").changed() {
                self.invert();
            }
            ui.checkbox(&mut self.adjustments.mirrored, "Mirror");
        });
    }

    /// The same as a toolbar's buttons with their keys, laid out from the right.
    pub fn buttons(&mut self, ui: &mut Ui) {
        let pressed = |ui: &mut Ui, icon, name, key: Key, on| {
            widgets::icon_toggle(ui, icon, name, key.name(), on).clicked() || keys::pressed(ui, key)
        };
        if pressed(ui, Icon::Invert, "Invert tones", Key::I, Step::invert(&self.steps)) {
            self.invert();
        }
        let Adjustments { rotation, mirrored } = &mut self.adjustments;
        if pressed(ui, Icon::Mirror, "Mirror left to right", Key::H, *mirrored) {
            // Mirroring comes before turning, so this flips the picture as it stands on screen.
            (*mirrored, *rotation) = (!*mirrored, 0.0 - *rotation);
        }
        for (icon, name, key, sign) in [
            (Icon::RotateRight, "Turn right", Key::W, -1.0),
            (Icon::RotateLeft, "Turn left", Key::Q, 1.0),
        ] {
            let coarse = pressed(ui, icon, name, key, false).then_some(15.0);
            if let Some(degrees) = coarse.or(keys::chord(ui, Modifiers::SHIFT, key).then_some(1.0))
            {
                *rotation = 180.0 - (180.0 - *rotation - sign * degrees).rem_euclid(360.0);
            }
        }
    }
}
