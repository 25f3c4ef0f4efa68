//! The list of steps: switching, opening, ordering, removing and adding them.

use egui::{Align2, FontId, Ui, vec2};
use engine::geometry::Point;
use engine::print::{Channel, Mixing, Operation, Stage, Step};

use super::pointing::Pointing;
use super::surface::{Placing, Shape};
use super::{Bench, Darkroom, Look, controls, graphs};
use crate::app::kit::{Icon, theme, widgets};

enum Action {
    Open,
    Swap(usize),
    Remove,
}

impl Darkroom {
    pub(super) fn stack(&mut self, ui: &mut Ui, bench: &Bench, look: &mut Look) {
        if self.selected.is_some_and(|at| at >= look.steps.len()) {
            self.rest();
        }
        if !self.is_in_use() {
            let histogram = self.histogram(ui, bench, &look.steps);
            graphs::histogram(ui, histogram.as_ref().map(|it| &it.0), None);
        }
        if look.steps.is_empty() && !self.is_in_use() {
            widgets::caption(ui, "No steps: the image is shown as it was received.");
        }
        let mut action = None;
        for index in 0..look.steps.len() {
            ui.push_id(index, |ui| {
                let is_open = self.selected == Some(index);
                let origin = self.strip.name_of(&look.steps[index]);
                action =
                    row(ui, look, index, origin, is_open).map(|it| (index, it)).or(action.take());
                if is_open && !matches!(self.pointing, Pointing::Surface(_)) {
                    let (earlier, rest) = look.steps.split_at_mut(index);
                    self.controls(ui, bench, earlier, &mut rest[0]);
                    ui.separator();
                }
            });
        }
        match action {
            Some((index, Action::Open)) => {
                self.select(Some(index).filter(|&it| self.selected != Some(it)));
            }
            Some((index, Action::Swap(other))) => {
                look.steps.swap(index, other);
                self.select(Some(other));
            }
            Some((index, Action::Remove)) => {
                look.steps.remove(index);
                self.rest();
            }
            None => {}
        }
    }

    pub(super) fn add_menu(&mut self, ui: &mut Ui, bench: &Bench, look: &mut Look) {
        widgets::menu(ui, "Add a step", |ui| self.offer_steps(ui, bench, look));
    }

    /// A button for each step that can be added here.
    pub(super) fn offer_steps(&mut self, ui: &mut Ui, bench: &Bench, look: &mut Look) {
        let can_point = bench.in_view.is_some();
        let diagonal = vec![Point::new(0.0, 0.0), Point::new(1.0, 1.0)];
        let mut add = |ui: &mut Ui, darkroom: &mut Self, operation: Operation, meaning: &str| {
            let button =
                ui.button(operation.name()).accessible_name(format!("Add: {}", operation.name()));
            if button.on_hover_text(meaning).clicked() {
                darkroom.select(Some(look.add(operation.into())));
            }
        };
        if bench.has_colour() {
            if can_point {
                let separate =
                    ui.button("Colour separation").accessible_name("Add: Colour separation");
                if separate
                    .on_hover_text("Click the ridges, the unwanted ink and the paper")
                    .clicked()
                {
                    self.rest();
                    self.pointing = Pointing::Colours(Vec::new());
                }
            }
            add(ui, self, Operation::Channel(Channel::Green), "One channel of RGB, Lab or CMYK");
            add(
                ui,
                self,
                controls::neutral_mixer(Mixing::Tones),
                "Your own mix of red, green and blue",
            );
            can_point.then(|| ui.separator());
        }
        add(
            ui,
            self,
            Operation::Levels { black: 0.0, white: 1.0, gamma: 1.0 },
            "Black point, white point and gamma",
        );
        add(ui, self, Operation::Curves(diagonal), "Any tone to any other");
        add(
            ui,
            self,
            Operation::LocalContrast(0.5),
            "Evens out brightness and contrast over a millimetre",
        );
        if can_point {
            add(ui, self, Operation::DodgeAndBurn(Vec::new()), "Lighten or darken with a brush");
            add(ui, self, Operation::Invert, "Reverse the tones, everywhere or in an area");
            ui.separator();
        }
        add(
            ui,
            self,
            Operation::RemovePattern,
            "Finds a halftone screen, a weave or ruled lines, and spares the ridges",
        );
        if !can_point {
            return;
        }
        add(
            ui,
            self,
            Operation::Notches(Vec::new()),
            "Paint out a pattern's peaks in the spectrum",
        );
        ui.separator();
        for (shape, meaning) in [
            (Shape::Perspective, "For a slanted photograph: from four points of a ruler or a card"),
            (Shape::Cylinder, "For a bottle or a can: from its measured radius"),
        ] {
            let button = ui.button(shape.name()).accessible_name(format!("Add: {}", shape.name()));
            if button.on_hover_text(meaning).clicked() {
                let held = look.steps.iter().position(|step| step.apply.name() == shape.name());
                self.select(held);
                self.pointing =
                    Pointing::Surface(Placing::new(shape, held.map(|at| &look.steps[at].apply)));
            }
        }
    }
}

/// `origin` names the suggestion that the step is.
fn row(
    ui: &mut Ui,
    look: &mut Look,
    index: usize,
    origin: Option<&str>,
    is_open: bool,
) -> Option<Action> {
    let stage = look.steps[index].apply.stage();
    let beside = [index.checked_sub(1), Some(index + 1)].map(|other| {
        let is_alike = |step: &Step| step.apply.stage() == stage && stage != Stage::Geometry;
        other.filter(|&other| is_open && look.steps.get(other).is_some_and(is_alike))
    });
    let step = &mut look.steps[index];
    let title = match (&step.apply, origin) {
        (Operation::Channel(channel), _) => format!("{channel} channel"),
        (mixer @ Operation::Mixer { .. }, Some(origin)) => format!("{origin} ({})", mixer.name()),
        (other, _) => other.name().into(),
    };
    let title = if step.area.is_empty() { title } else { title + ", in an area" };
    let mut action = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut on = !step.off;
        let switch = ui.add(egui::Checkbox::without_text(&mut on));
        switch
            .accessible_name(format!("Step {} is on", index + 1))
            .on_hover_text("Switch it off to compare");
        step.off = !on;
        let buttons = 1 + beside.iter().flatten().count();
        let size = vec2(ui.available_width() - 28.0 * buttons as f32, 28.0);
        let name = widgets::selectable(ui, size, &format!("Step {}: {title}", index + 1), is_open);
        let palette = theme::palette(ui);
        ui.painter().with_clip_rect(name.rect).text(
            name.rect.left_center() + vec2(6.0, 0.0),
            Align2::LEFT_CENTER,
            &title,
            if is_open { theme::semibold(13.0) } else { FontId::proportional(13.0) },
            if step.off { palette.weak } else { palette.text },
        );
        widgets::describe(&name, &step.to_string());
        if name.on_hover_text(step.to_string()).clicked() {
            action = Some(Action::Open);
        }
        for (other, (icon, name)) in
            beside.into_iter().zip([(Icon::Up, "Apply it earlier"), (Icon::Down, "Apply it later")])
        {
            if let Some(other) =
                other.filter(|_| widgets::icon_button(ui, icon, name, "").clicked())
            {
                action = Some(Action::Swap(other));
            }
        }
        if widgets::icon_button(ui, Icon::Close, &format!("Remove step {}", index + 1), "")
            .clicked()
        {
            action = Some(Action::Remove);
        }
    });
    action
}
