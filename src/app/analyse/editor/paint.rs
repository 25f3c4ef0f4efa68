//! What the editor draws over the print.

use engine::geometry::Point;
use engine::print::Markup;

use super::{Editor, Gesture, Handle};
use crate::app::kit::Canvas;
use crate::app::kit::theme::ink;

impl Editor {
    /// The gesture under way, and rings around what is selected and what is under the pointer.
    pub fn paint(&self, canvas: &Canvas, markup: &Markup) {
        if let Gesture::Tracing(points) | Gesture::Clicking(points) = &self.gesture {
            let path: Vec<Point> = points.iter().copied().chain(canvas.pointer()).collect();
            canvas.line(&path, ink::YELLOW);
            if matches!(self.gesture, Gesture::Clicking(_)) {
                points.iter().for_each(|&corner| canvas.dot(corner, 3.5, ink::YELLOW));
            }
        }
        let selected = self.selected_minutia().map(Handle::Minutia).or(self.selected);
        let hovered = self.hovered.filter(|_| self.draft().is_none());
        for (handle, opacity) in [(hovered, 0.55), (selected, 1.0)] {
            if let Some(handle) = handle
                && let Some(at) = handle.position(markup, canvas.transform.zoom())
            {
                canvas.faded(opacity).ring(
                    at,
                    if handle.is_singular() { 17.0 } else { 10.0 },
                    egui::Color32::WHITE,
                );
            }
        }
    }
}
