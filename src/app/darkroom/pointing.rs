//! The darkroom's gestures on the print: pointing at colours, drawing an area, and the brush.

use std::fmt;

use casework::{Case, Mark};
use egui::{CursorIcon, PointerButton, Ui};
use engine::darkroom::colour_at;
use engine::geometry::{Point, Polygon};
use engine::print::{ANALYSIS_PPI, Colour, Dab, Operation, Step};

use super::controls::slider;
use super::surface::Placing;
use super::{Bench, Darkroom, Look};
use crate::app::Shell;
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, widgets};

#[derive(Default)]
pub enum Pointing {
    #[default]
    Nothing,
    /// For a new separation: the ridges, and then the ink unless it is skipped.
    Colours(Vec<Option<Colour>>),
    /// One colour of the open separation.
    Recolour(Swatch),
    /// The outline so far.
    Area(Vec<Point>),
    Surface(Placing),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Swatch {
    Ridges,
    Ink(usize),
    Paper,
}

impl fmt::Display for Swatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ink(index) => write!(f, "Ink {}", index + 1),
            Self::Ridges => f.write_str("Ridges"),
            Self::Paper => f.write_str("Paper"),
        }
    }
}

impl Pointing {
    pub fn instruction(&self) -> Option<String> {
        let swatch = match self {
            Self::Nothing => return None,
            Self::Area(_) => {
                return Some(
                    "Drag around the area, or click its corners and then the first again.".into(),
                );
            }
            Self::Surface(placing) => return Some(placing.instruction().into()),
            Self::Recolour(swatch) => *swatch,
            Self::Colours(so_far) => {
                [Swatch::Ridges, Swatch::Ink(0), Swatch::Paper][so_far.len().min(2)]
            }
        };
        Some(String::from(match swatch {
            Swatch::Ridges => "Click a strong ridge that lies on bare paper.",
            Swatch::Ink(_) => "Click the unwanted ink, where no ridge crosses it.",
            Swatch::Paper => "Click the bare paper, close to the mark.",
        }))
    }
}

pub struct Brush {
    stops: f32,
    burns: bool,
    /// In millimetres.
    width: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self { stops: 0.4, burns: false, width: 5.0 }
    }
}

impl Brush {
    pub fn ui(&mut self, ui: &mut Ui, dabs: &mut Vec<Dab>) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.burns, false, "Dodge").on_hover_text("Lightens");
            ui.selectable_value(&mut self.burns, true, "Burn").on_hover_text("Darkens");
            widgets::trailing(ui, |ui| {
                if ui.add_enabled(!dabs.is_empty(), egui::Button::new("Clear strokes")).clicked() {
                    dabs.clear();
                }
            });
        });
        slider(ui, "Stops", &mut self.stops, 0.05..=2.0, 2);
        // A brush as fine as a ridge could draw one.
        slider(ui, "Width, mm", &mut self.width, 2.0..=20.0, 1);
    }

    fn paint(&self, canvas: &Canvas, ppi: Option<f32>, dabs: &mut Vec<Dab>) {
        let radius = (self.width / 2.0 / 25.4 * ppi.unwrap_or(ANALYSIS_PPI)).round();
        let (response, Some(at)) = (&canvas.response, canvas.pointer()) else { return };
        canvas.ring(at, radius * canvas.transform.zoom(), egui::Color32::WHITE);
        if response.drag_started_by(PointerButton::Primary) || response.clicked() {
            let stops = if self.burns { -self.stops } else { self.stops };
            dabs.push(Dab { path: vec![pressed_at(canvas).unwrap_or(at)], radius, stops });
        }
        if let Some(dab) = dabs.last_mut().filter(|_| canvas.is_drawn_on()) {
            extend(&mut dab.path, canvas, radius / 3.0);
        }
    }
}

fn rounded(at: Point) -> Point {
    Point::new((at.x * 10.0).round() / 10.0, (at.y * 10.0).round() / 10.0)
}

pub fn pressed_at(canvas: &Canvas) -> Option<Point> {
    let origin = canvas.response.ctx.input(|input| input.pointer.press_origin());
    origin.map(|at| rounded(canvas.transform.to_image(at)))
}

fn extend(path: &mut Vec<Point>, canvas: &Canvas, apart: f32) {
    canvas.follow(path, apart);
    path.iter_mut().for_each(|at| *at = rounded(*at));
}

/// The area, once its outline is closed.
fn trace(path: &mut Vec<Point>, canvas: &Canvas) -> Option<Polygon> {
    let (response, point) = (&canvas.response, canvas.transform.zoom().recip());
    let mut is_closed = response.drag_stopped_by(PointerButton::Primary);
    if response.drag_started_by(PointerButton::Primary) {
        *path = Vec::from_iter(pressed_at(canvas));
    }
    if canvas.is_drawn_on() {
        extend(path, canvas, 6.0 * point);
    } else if let Some(at) = canvas.pointer().filter(|_| response.clicked()) {
        is_closed = path.first().is_some_and(|first| first.distance(at) < 8.0 * point);
        path.extend((!is_closed).then(|| rounded(at)));
    }
    canvas.line(&path.iter().copied().chain(canvas.pointer()).collect::<Vec<_>>(), ink::SKY);
    is_closed.then(|| Polygon(std::mem::take(path))).filter(|area| area.0.len() >= 3)
}

impl Darkroom {
    /// Whether the primary button is the darkroom's, and neither marks nor pans.
    pub fn has_pointer(&self, look: &Look) -> bool {
        let open = self.selected.and_then(|at| look.steps.get(at));
        !matches!(self.pointing, Pointing::Nothing)
            || open
                .is_some_and(|step| !step.off && matches!(step.apply, Operation::DodgeAndBurn(_)))
    }

    /// Whether a ruler or a bottle's edge is wanted, which may lie anywhere in the image.
    pub fn is_measuring(&self) -> bool {
        matches!(self.pointing, Pointing::Surface(_))
    }

    /// Whether a drag with the primary button has nothing to do but pan.
    pub fn lets_pan(&self) -> bool {
        match &self.pointing {
            Pointing::Surface(placing) => !placing.is_held(),
            other => matches!(other, Pointing::Colours(_) | Pointing::Recolour(_)),
        }
    }

    /// The panel's part of a gesture that is under way.
    pub(super) fn ask(&mut self, ui: &mut Ui, case: &Case, bench: &Bench, look: &mut Look) {
        if let Pointing::Surface(placing) = &mut self.pointing {
            match widgets::card(ui, |ui| placing.ui(ui, case, bench.mark, look)) {
                Some(Some(operation)) => {
                    look.steps.retain(|step| step.apply.name() != operation.name());
                    self.select(Some(look.add(operation.into())));
                }
                Some(None) => self.select(self.selected),
                None => {}
            }
            return;
        }
        let Some(instruction) = self.pointing.instruction() else { return };
        widgets::notice(ui, theme::palette(ui).accent, instruction);
        ui.horizontal(|ui| {
            if let Pointing::Colours(so_far) = &mut self.pointing
                && so_far.len() == 1
                && ui.button("There is no ink").clicked()
            {
                so_far.push(None);
            }
            if ui.button("Cancel").clicked() {
                self.select(self.selected);
            }
        });
    }

    /// Takes the gesture under way, and draws what belongs to the open step.
    pub fn on_print(&mut self, canvas: &Canvas, shell: &mut Shell, mark: &Mark, look: &mut Look) {
        let response = &canvas.response;
        if self.has_pointer(look) && response.hovered() && !response.dragged() {
            response.ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
        let (before, ppi) = (look.steps.clone(), shell.case.ppi(mark));
        let clicked = canvas.pointer().filter(|_| response.clicked());
        let colour = clicked.and_then(|at| colour_at(&shell.negative(mark.id)?, ppi, at));
        if let Pointing::Surface(placing) = &mut self.pointing {
            return placing.on_print(canvas, look.surface(&shell.case, mark).1);
        }
        let open = self.selected.and_then(|at| look.steps.get_mut(at));
        open.iter().for_each(|step| canvas.outline(&step.area, ink::SKY));
        match (&mut self.pointing, open, colour) {
            (Pointing::Colours(so_far), _, Some(colour)) => match **so_far {
                [Some(ridges), ink] => {
                    let inks = Vec::from_iter(ink);
                    let step = Operation::Separate { ridges, inks, paper: colour }.into();
                    self.select(Some(look.add(step)));
                }
                _ => so_far.push(Some(colour)),
            },
            (Pointing::Recolour(swatch), Some(step), Some(colour)) => {
                if let Operation::Separate { ridges, inks, paper } = &mut step.apply {
                    match *swatch {
                        Swatch::Ridges => *ridges = colour,
                        Swatch::Paper => *paper = colour,
                        Swatch::Ink(index) if index < inks.len() => inks[index] = colour,
                        Swatch::Ink(_) => inks.push(colour),
                    }
                }
                self.pointing = Pointing::Nothing;
            }
            (Pointing::Area(path), Some(step), _) => {
                if let Some(area) = trace(path, canvas) {
                    (step.area, self.pointing) = (area, Pointing::Nothing);
                }
            }
            (
                Pointing::Nothing,
                Some(Step { apply: Operation::DodgeAndBurn(dabs), off: false, .. }),
                _,
            ) => {
                self.brush.paint(canvas, ppi, dabs);
            }
            _ => {}
        }
        if look.steps != before || colour.is_some() {
            response.ctx.request_repaint();
        }
    }
}
