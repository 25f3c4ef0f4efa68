//! Orientation elements and lines of flow, drawn in analysis pixels.

use egui::{Color32, Shape, Stroke};
use engine::flow::Element;
use engine::geometry::Point;

use crate::app::kit::Canvas;
use crate::app::kit::theme::ink;

/// The stronger an element, the longer its stroke.
pub fn paint_elements<'a>(
    canvas: &Canvas,
    elements: impl IntoIterator<Item = &'a Element>,
    colour: Color32,
) {
    for element in elements {
        let length = 7.0 + 8.0 * element.strength;
        for stroke in [Stroke::new(3.4, ink::HALO), Stroke::new(1.8, colour)] {
            canvas.tick(element.at, element.orientation, length, stroke);
        }
    }
}

pub fn paint_flow(canvas: &Canvas, lines: &[Vec<Point>], colour: Color32) {
    // Finer on a thumbnail, where they lie close.
    let width = (2.5 * canvas.transform.zoom()).clamp(1.2, 2.2);
    for stroke in [Stroke::new(1.8 * width, ink::HALO), Stroke::new(width, colour)] {
        for line in lines {
            let points = line.iter().map(|&at| canvas.transform.to_screen(at)).collect();
            canvas.painter.add(Shape::line(points, stroke));
        }
    }
}
