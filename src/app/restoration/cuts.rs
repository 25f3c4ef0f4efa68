//! Marking a Z-cut on the print: four clicks, then seven handles to drag.

use egui::PointerButton;
use engine::geometry::Point;
use engine::pattern::alteration::ZCut;

use crate::app::kit::Canvas;
use crate::app::kit::theme::ink;

/// How near the pointer must be to take a handle, in screen points.
const GRIP: f32 = 12.0;

#[derive(Default)]
pub struct Cuts {
    /// The corners clicked so far, while the Z is being marked.
    pub corners: Option<Vec<Point>>,
    pub cut: Option<ZCut>,
    held: Option<usize>,
}

impl Cuts {
    /// With a cut to adjust, or else ready for the first click.
    pub fn resuming(cut: Option<ZCut>) -> Self {
        Self { corners: cut.is_none().then(Vec::new), cut, held: None }
    }

    pub fn begin(&mut self) {
        *self = Self::resuming(None);
    }

    pub fn is_in_use(&self) -> bool {
        self.corners.is_some() || self.cut.is_some()
    }

    pub fn ui(&mut self, canvas: &Canvas) {
        let pointer = canvas.pointer();
        if let Some(corners) = &mut self.corners {
            corners.extend(pointer.filter(|_| canvas.response.clicked()));
            corners.iter().for_each(|&at| canvas.dot(at, 4.0, ink::YELLOW));
            canvas.line(&corners.iter().copied().chain(pointer).collect::<Vec<_>>(), ink::YELLOW);
            if let Ok(all) = corners[..].try_into() {
                (self.cut, self.corners) = (Some(ZCut::straight(all)), None);
            }
        }
        let Some(ZCut(points)) = &mut self.cut else { return };
        if canvas.response.drag_started_by(PointerButton::Primary) {
            self.held =
                canvas.response.ctx.input(|input| input.pointer.press_origin()).and_then(|press| {
                    let gap =
                        |index: &usize| canvas.transform.to_screen(points[*index]).distance(press);
                    (0..points.len())
                        .filter(|index| gap(index) < GRIP)
                        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                });
        }
        if let Some((held, at)) = self.held.zip(pointer) {
            // A corner takes the middles of its cuts along, so that straight cuts stay straight.
            let step = (at - points[held]) * if held % 2 == 0 { 0.5 } else { 0.0 };
            for (index, point) in
                points.iter_mut().enumerate().filter(|(index, _)| index.abs_diff(held) <= 1)
            {
                *point = if index == held { at } else { *point + step };
            }
        }
        self.held.take_if(|_| !canvas.response.dragged());
        canvas.line(points, ink::YELLOW);
        for (index, &at) in points.iter().enumerate() {
            canvas.ring(at, if index % 2 == 0 { 7.0 } else { 4.0 }, ink::YELLOW);
        }
    }
}
