//! Measuring the surface: the corners of a rectangle, or the crest and edge of a cylinder.

use casework::{Case, Mark};
use egui::{PointerButton, TextEdit, Ui};
use engine::geometry::{Point, Polygon};
use engine::print::{Flattening, Operation, Stage};

use super::Look;
use super::controls::capitalised;
use super::pointing::pressed_at;
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, widgets};

/// How near the pointer must be to pick a point up, in screen points.
const REACH: f32 = 12.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Perspective,
    Cylinder,
}

impl Shape {
    pub fn of(operation: &Operation) -> Self {
        if matches!(operation, Operation::Cylinder { .. }) {
            Self::Cylinder
        } else {
            Self::Perspective
        }
    }

    pub fn name(self) -> &'static str {
        ["Perspective", "Cylinder"][self as usize]
    }
}

/// A step of geometry that is not in the case yet. No length is ever assumed.
pub struct Placing {
    shape: Shape,
    points: Vec<Point>,
    /// The two sides, or the radius, as typed.
    lengths: [String; 2],
    held: Option<usize>,
}

impl Placing {
    pub fn new(shape: Shape, so_far: Option<&Operation>) -> Self {
        let lengths = match so_far {
            Some(Operation::Perspective { width, height, .. }) => {
                [width, height].map(f32::to_string)
            }
            Some(Operation::Cylinder { radius, .. }) => [radius.to_string(), String::new()],
            _ => Default::default(),
        };
        Self { shape, points: so_far.map_or(Vec::new(), Operation::gauges), lengths, held: None }
    }

    /// Whether it applies after `other`.
    pub fn follows(&self, other: &Operation) -> bool {
        other.stage() != Stage::Geometry
            || (self.shape, Shape::of(other)) == (Shape::Cylinder, Shape::Perspective)
    }

    pub fn instruction(&self) -> &'static str {
        match (self.shape, self.points.len()) {
            (Shape::Perspective, ..4) => {
                "Click the four corners of a rectangle on a ruler or a card, in order around it."
            }
            (Shape::Perspective, _) => {
                "Zoom in and drag each corner true. Then give the two sides."
            }
            (Shape::Cylinder, ..2) => {
                "Click two places along the crest, the line that is nearest to the camera."
            }
            (Shape::Cylinder, 2) => {
                "Give the radius. If an edge is in view, click it, and it gives the scale too."
            }
            (Shape::Cylinder, _) => {
                "Drag the points until both outer lines lie on the edges. Give the radius."
            }
        }
    }

    fn length(&self, index: usize) -> Option<f32> {
        widgets::typed_number(&self.lengths[index])
    }

    fn operation(&self) -> Option<Operation> {
        Some(match (self.shape, self.points.as_slice()) {
            (Shape::Perspective, &[a, b, c, d]) => Operation::Perspective {
                corners: [a, b, c, d],
                width: self.length(0)?,
                height: self.length(1)?,
            },
            (Shape::Cylinder, &[from, to, ref edge @ ..]) => Operation::Cylinder {
                crest: [from, to],
                radius: self.length(0)?,
                edge: edge.first().copied(),
            },
            _ => return None,
        })
    }

    /// What the step would come to, or why it cannot be applied.
    fn outcome(
        operation: &Operation,
        case: &Case,
        mark: &Mark,
        look: &Look,
    ) -> Result<String, String> {
        Flattening::fault(operation).map_or(Ok(()), |fault| Err(capitalised(fault)))?;
        let mut look = look.clone();
        look.steps.retain(|step| step.apply.name() != operation.name());
        look.add(operation.clone().into());
        let (flattening, ppi) = look.surface(case, mark);
        let ppi = ppi.ok_or("Click the edge, or give the scale first.")?;
        Ok(match flattening.tilt().filter(|_| Shape::of(operation) == Shape::Perspective) {
            Some(tilt) => format!(
                "Photographed about {tilt:.0}° from square on. The scale becomes {ppi:.0} ppi."
            ),
            None => format!("The scale along the crest is {ppi:.0} ppi."),
        })
    }

    /// Once it is over: the step, or `None` if it was given up.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        case: &Case,
        mark: &Mark,
        look: &Look,
    ) -> Option<Option<Operation>> {
        ui.label(widgets::strong(self.shape.name()));
        widgets::caption(ui, self.instruction());
        let names: &[&str] = match self.shape {
            Shape::Perspective => &["From 1 to 2, mm", "From 2 to 3, mm"],
            Shape::Cylinder => &["Radius, mm"],
        };
        for (name, typed) in names.iter().zip(&mut self.lengths) {
            widgets::row(ui, name, |ui| ui.add(TextEdit::singleline(typed).desired_width(80.0)));
        }
        let operation = self.operation();
        let outcome = operation.as_ref().map(|it| Self::outcome(it, case, mark, look));
        match &outcome {
            Some(Ok(words)) => _ = widgets::caption(ui, words),
            Some(Err(fault)) => widgets::notice(ui, theme::palette(ui).warning, fault),
            None => {}
        }
        let buttons = |ui: &mut Ui| {
            let applied = widgets::primary(ui, "Apply", matches!(outcome, Some(Ok(_)))).clicked();
            let cancelled = ui.button("Cancel").clicked();
            if ui.add_enabled(!self.points.is_empty(), egui::Button::new("Undo a point")).clicked()
            {
                self.points.pop();
            }
            if applied { Some(operation) } else { cancelled.then_some(None) }
        };
        ui.horizontal(buttons).inner
    }

    /// `ppi` is the scale so far.
    pub fn on_print(&mut self, canvas: &Canvas, ppi: Option<f32>) {
        let (response, most) =
            (&canvas.response, if self.shape == Shape::Perspective { 4 } else { 3 });
        let near = |at: Point| {
            self.points
                .iter()
                .position(|point| point.distance(at) * canvas.transform.zoom() < REACH)
        };
        if response.drag_started_by(PointerButton::Primary) {
            self.held = pressed_at(canvas).and_then(near);
        }
        match (canvas.pointer(), self.held.filter(|_| response.dragged())) {
            (Some(at), Some(held)) if held < self.points.len() => self.points[held] = at,
            (Some(at), _)
                if response.clicked() && near(at).is_none() && self.points.len() < most =>
            {
                self.points.push(at);
                response.ctx.request_repaint();
            }
            _ => self.held = None,
        }

        match (self.shape, self.points.as_slice()) {
            (Shape::Perspective, [_, _, _, _]) => {
                canvas.faded(0.45).outline(&Polygon(self.points.clone()), ink::SKY)
            }
            (Shape::Cylinder, &[from, to, ref edge @ ..]) => {
                let (flat, level) = (canvas.flat(), |at| canvas.transform.flattening().flat(at));
                let (from, to) = (level(from), level(to));
                let across =
                    Point::new(from.y - to.y, to.x - from.x) * from.distance(to).max(1.0).recip();
                let to_edge = edge.first().map(|&edge| (level(edge) - from).dot(across).abs());
                let radius = to_edge.or(self.length(0).zip(ppi).map(|(mm, ppi)| mm / 25.4 * ppi));
                flat.line(&[from, to], ink::SKY);
                for offset in radius.into_iter().flat_map(|radius| [radius, -radius]) {
                    flat.faded(0.7).line(&[from, to].map(|at| at + across * offset), ink::SKY);
                }
            }
            (_, points) => canvas.line(points, ink::SKY),
        }
        for (number, &at) in (1..).zip(&self.points) {
            canvas.ring(at, 7.0, ink::SKY);
            let is_edge = self.shape == Shape::Cylinder && number == 3;
            canvas.label(at, &if is_edge { "edge".into() } else { number.to_string() }, ink::SKY);
        }
    }

    /// Whether a drag is moving one of its points.
    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }
}
