//! Drawing over a print in the print's own pixels, at sizes that stay the same on screen.

use std::f32::consts::FRAC_PI_4;

use casework::Gyro;
use egui::{
    Align2, Color32, Event, FontId, Painter, PointerButton, Pos2, Rect, Response, Shape, Stroke,
    Vec2, vec2,
};
use engine::geometry::{Bounds, Orientation, Point, Polygon};
use engine::print::{Flattening, FlowField, Minutia, MinutiaKind};

use super::theme::{self, ink};
use super::{Picture, View};

/// The width of what is drawn over a print, in screen points.
const LINE: f32 = 2.0;

/// Between image pixels and screen points.
#[derive(Debug, Clone, Copy)]
pub struct Transform {
    view: View,
    /// What the image's geometry steps do on the way.
    flattening: Flattening,
    /// Where the image's corner falls. It is a whole screen pixel, so that at full size each
    /// image pixel is exactly one of the screen's.
    corner: Pos2,
}

impl Transform {
    pub fn new(view: View, pane: Rect, pixels_per_point: f32) -> Self {
        Self::over(Flattening::default(), view, pane, pixels_per_point)
    }

    /// For an image that is shown laid flat.
    pub fn over(flattening: Flattening, view: View, pane: Rect, pixels_per_point: f32) -> Self {
        let unplaced = Self { view, flattening, corner: Pos2::ZERO };
        let corner = pane.center() - unplaced.to_screen(view.centre).to_vec2();
        Self { corner: (corner * pixels_per_point).round() / pixels_per_point, ..unplaced }
    }

    pub fn flattening(&self) -> Flattening {
        self.flattening
    }

    /// The image's pixels that can lie within `rect`.
    pub(super) fn seen(&self, rect: Rect) -> Bounds {
        let corners = [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()];
        let flat = corners.map(|at| Self::step_to_image(self.view, at - self.corner));
        self.flattening.original_bounds(Bounds::around(flat).unwrap_or_default())
    }

    pub fn zoom(&self) -> f32 {
        self.view.zoom
    }

    pub fn to_screen(&self, at: Point) -> Pos2 {
        self.corner + self.step(self.flattening.flat(at))
    }

    pub fn to_image(&self, at: Pos2) -> Point {
        self.flattening.original(Self::step_to_image(self.view, at - self.corner))
    }

    /// A step of one screen point along a minutia's direction.
    fn heading(&self, minutia: &Minutia) -> Vec2 {
        self.step(self.flattening.flat_minutia(*minutia).direction.unit()) / self.view.zoom
    }

    fn step(&self, step: Point) -> Vec2 {
        let x = if self.view.mirrored { -step.x } else { step.x };
        let turned = Point::new(x, step.y).rotated(self.view.rotation);
        vec2(turned.x, turned.y) * self.view.zoom
    }

    pub(super) fn step_to_image(view: View, step: Vec2) -> Point {
        let Point { x, y } = Point::new(step.x, step.y).rotated(-view.rotation) * view.zoom.recip();
        Point::new(if view.mirrored { -x } else { x }, y)
    }
}

/// A pane that has just been drawn, to draw more on and to take input from.
#[derive(Clone)]
pub struct Canvas {
    pub response: Response,
    pub painter: Painter,
    pub transform: Transform,
}

impl Canvas {
    /// A still view of `bounds` in the part `rect` of a widget, such as a thumbnail.
    pub fn still(
        painter: &Painter,
        response: &Response,
        rect: Rect,
        view: View,
        bounds: Bounds,
    ) -> Self {
        let view = view.fitting(bounds, rect.size());
        let transform = Transform::new(view, rect, painter.pixels_per_point());
        Self { response: response.clone(), painter: painter.with_clip_rect(rect), transform }
    }

    /// The same pane, for drawing a layer at `opacity`.
    pub fn faded(&self, opacity: f32) -> Self {
        let mut faded = self.clone();
        faded.painter.multiply_opacity(opacity);
        faded
    }

    /// The same pane, for things measured in flat pixels.
    pub fn flat(&self) -> Self {
        let transform = Transform { flattening: Flattening::default(), ..self.transform };
        Self { transform, ..self.clone() }
    }

    /// The same pane, for things measured in other pixels: `zoom` of them to a flat one.
    pub fn in_pixels_of(&self, zoom: f32) -> Self {
        let mut scaled = self.flat();
        scaled.transform.view.zoom /= zoom;
        scaled
    }

    /// The image point under the pointer, also while a drag has left the pane. A click made with
    /// the keyboard falls on the cross in the middle.
    pub fn pointer(&self) -> Option<Point> {
        let response = &self.response;
        let middle = response.clicked().then(|| response.rect.center());
        let at = response.interact_pointer_pos().or(middle).or(response.hover_pos());
        at.map(|at| self.transform.to_image(at))
    }

    /// Whether the primary button is dragging, or ends a drag in this frame.
    pub fn is_drawn_on(&self) -> bool {
        self.response.dragged_by(PointerButton::Primary)
            || self.response.drag_stopped_by(PointerButton::Primary)
    }

    /// Adds to `path` where the pointer went in this frame with its button down, `apart` image pixels
    /// from point to point. It takes every move, so that slow frames cut no corners.
    pub fn follow(&self, path: &mut Vec<Point>, apart: f32) {
        let (events, is_down) =
            self.response.ctx.input(|input| (input.events.clone(), input.pointer.primary_down()));
        let press = |event: &Event| match *event {
            Event::PointerButton { button: PointerButton::Primary, pressed, .. } => Some(pressed),
            _ => None,
        };
        let mut is_down = events.iter().find_map(press).map_or(is_down, |pressed| !pressed);
        for event in &events {
            is_down = press(event).unwrap_or(is_down);
            if let (&Event::PointerMoved(at), true) = (event, is_down) {
                let at = self.transform.to_image(at);
                path.extend(
                    path.last().is_none_or(|last| last.distance(at) >= apart).then_some(at),
                );
            }
        }
    }

    pub fn picture(&self, picture: &Picture, opacity: f32) {
        picture.paint(&self.painter, &self.transform, opacity);
    }

    fn haloed(&self, width: f32, colour: Color32, shape: impl Fn(Stroke) -> Shape) {
        self.painter.add(shape(Stroke::new(width + 2.0, ink::HALO)));
        self.painter.add(shape(Stroke::new(width, colour)));
    }

    fn on_screen(&self, points: &[Point]) -> Vec<Pos2> {
        points.iter().map(|&at| self.transform.to_screen(at)).collect()
    }

    pub fn line(&self, points: &[Point], colour: Color32) {
        self.haloed(LINE, colour, |stroke| Shape::line(self.on_screen(points), stroke));
    }

    pub fn outline(&self, polygon: &Polygon, colour: Color32) {
        self.haloed(LINE, colour, |stroke| Shape::closed_line(self.on_screen(&polygon.0), stroke));
    }

    /// A circle of `radius` screen points.
    pub fn ring(&self, at: Point, radius: f32, colour: Color32) {
        let centre = self.transform.to_screen(at);
        // A circle's stroke lies outside its radius.
        self.haloed(LINE, colour, |stroke| {
            Shape::circle_stroke(centre, radius - stroke.width / 2.0, stroke)
        });
    }

    pub fn dot(&self, at: Point, radius: f32, colour: Color32) {
        self.painter.circle(self.transform.to_screen(at), radius, colour, (1.0, ink::HALO));
    }

    pub fn core(&self, at: Point, colour: Color32) {
        self.ring(at, 10.0, colour);
        self.dot(at, 2.5, colour);
    }

    pub fn delta(&self, at: Point, colour: Color32) {
        let centre = self.transform.to_screen(at);
        let corners =
            [vec2(0.0, -13.0), vec2(11.3, 6.5), vec2(-11.3, 6.5)].map(|step| centre + step);
        self.haloed(LINE, colour, |stroke| Shape::closed_line(corners.to_vec(), stroke));
        self.dot(at, 2.5, colour);
    }

    /// A circle for an ending, a square for a bifurcation, and a tail along its direction.
    pub fn minutia(&self, minutia: &Minutia, colour: Color32) {
        let centre = self.transform.to_screen(minutia.at);
        let along = self.transform.heading(minutia);
        let tail = [centre + along * 4.5, centre + along * Self::TAIL];
        self.haloed(LINE, colour, |stroke| Shape::line_segment(tail, stroke));
        if minutia.kind == MinutiaKind::Bifurcation {
            let across = along.rot90();
            let corners = [along + across, along - across, -along - across, across - along];
            let corners = corners.map(|step| centre + step * 4.2);
            self.haloed(LINE, colour, |stroke| Shape::closed_line(corners.to_vec(), stroke));
        } else {
            self.ring(minutia.at, 4.5, colour);
        }
    }

    /// An examiner's minutia. A doubtful or late one is framed, so that shape tells as well as colour.
    pub fn graded_minutia(&self, minutia: &Minutia, gyro: Gyro) {
        let colour = ink::gyro(gyro);
        if !matches!(gyro, Gyro::Green | Gyro::Ungraded) {
            let corners = gyro_outline(gyro, self.transform.to_screen(minutia.at), 12.5);
            self.haloed(1.0, colour, |stroke| Shape::closed_line(corners.clone(), stroke));
        }
        self.minutia(minutia, colour);
    }

    /// A minutia's number, on the side away from its tail.
    pub fn number(&self, minutia: &Minutia, number: usize, colour: Color32) {
        let at = self.transform.to_screen(minutia.at) - self.transform.heading(minutia) * 16.0;
        self.plate(at, Align2::CENTER_CENTER, &number.to_string(), colour, vec2(2.5, 0.5));
    }

    /// The length of a minutia's tail, in screen points.
    pub const TAIL: f32 = 17.0;

    /// A short stroke along a ridge, `length` image pixels long.
    pub fn tick(&self, at: Point, orientation: Orientation, length: f32, stroke: Stroke) {
        let half = orientation.unit() * (length / 2.0);
        let ends = [at - half, at + half].map(|end| self.transform.to_screen(end));
        if self.painter.clip_rect().intersects(Rect::from_two_pos(ends[0], ends[1])) {
            self.painter.line_segment(ends, stroke);
        }
    }

    /// The flow as strokes at least `spacing` screen points apart, wherever `inside` holds.
    pub fn flow(
        &self,
        flow: &FlowField,
        spacing: f32,
        stroke: Stroke,
        inside: impl Fn(Point) -> bool,
    ) {
        let every = (spacing / (flow.step * self.transform.zoom())).ceil().max(1.0) as usize;
        for ((row, column), &vector) in flow.cells.indexed_iter() {
            let at = flow.centre((row, column));
            if row % every == 0 && column % every == 0 && vector != [0.0; 2] && inside(at) {
                let length = 0.75 * flow.step * every as f32;
                self.tick(at, Orientation::from_doubled(vector), length, stroke);
            }
        }
    }

    /// Text on a dark plate, just above and to the right of `at`.
    pub fn label(&self, at: Point, text: &str, colour: Color32) {
        let corner = self.transform.to_screen(at) + vec2(7.0, -7.0);
        self.plate(corner, Align2::LEFT_BOTTOM, text, colour, vec2(3.0, 1.0));
    }

    /// Labels for places that may lie close together. Each takes the nearest spot where it covers no
    /// other label and no place, with a leader if that is far.
    pub fn labels(&self, labels: &[(Point, String, Color32)]) {
        const PADDING: Vec2 = vec2(3.0, 1.0);
        let places = labels.iter().map(|label| self.transform.to_screen(label.0));
        let mut taken: Vec<Rect> =
            places.clone().map(|at| Rect::from_center_size(at, Vec2::splat(9.0))).collect();
        for (at, (_, text, colour)) in places.zip(labels) {
            let size =
                self.painter.layout_no_wrap(text.clone(), theme::semibold(11.0), *colour).size()
                    + PADDING * 2.0;
            let spot = |try_number: u8| {
                let (far, way) = (
                    6.0 + 13.0 * f32::from(try_number / 8),
                    Vec2::angled((f32::from(try_number) - 1.0) * FRAC_PI_4),
                );
                (
                    Rect::from_center_size(
                        at + way * far + way / way.abs().max_elem() * size / 2.0,
                        size,
                    ),
                    try_number >= 8,
                )
            };
            let is_free =
                |(rect, _): &(Rect, bool)| taken.iter().all(|other| !other.intersects(*rect));
            let (rect, is_far) = (0..64).map(spot).find(is_free).unwrap_or(spot(0));
            if is_far {
                self.haloed(1.0, *colour, |stroke| {
                    Shape::line_segment([at, rect.clamp(at)], stroke)
                });
            }
            taken.push(self.plate(rect.min, Align2::LEFT_TOP, text, *colour, PADDING).expand(1.0));
        }
    }

    /// Standing notices along the pane's top edge, such as "Mirrored".
    pub fn badges<'a>(&self, badges: impl IntoIterator<Item = (&'a str, Color32)>) {
        let mut corner = self.painter.clip_rect().left_top() + vec2(10.0, 10.0);
        let (left, pane) = (corner.x, self.painter.clip_rect());
        for (text, colour) in badges {
            let width =
                self.painter.layout_no_wrap(text.into(), theme::semibold(11.0), colour).size().x;
            if corner.x > left && corner.x + width + 24.0 > pane.right() {
                corner = Pos2::new(left, corner.y + 26.0);
            }
            corner.x =
                self.plate(corner, Align2::LEFT_TOP, text, colour, vec2(8.0, 4.0)).right() + 6.0;
        }
    }

    fn plate(&self, at: Pos2, anchor: Align2, text: &str, colour: Color32, padding: Vec2) -> Rect {
        let galley = self.painter.layout_no_wrap(text.into(), theme::semibold(11.0), colour);
        let rect = anchor.anchor_size(at, galley.size() + padding * 2.0);
        self.painter.rect_filled(rect, 4, Color32::from_black_alpha(205));
        self.painter.galley(rect.min + padding, galley, colour);
        rect
    }

    /// A bar of a round length in the lower left corner.
    pub fn scale_bar(&self, ppi: f32) {
        let points_per_mm = self.transform.zoom() * ppi / 25.4;
        let lengths = [100.0, 50.0, 20.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.2];
        let mm = lengths.into_iter().find(|mm| mm * points_per_mm <= 140.0).unwrap_or(0.1);
        let start = self.painter.clip_rect().left_bottom() + vec2(18.0, -20.0);
        let end = start + vec2(mm * points_per_mm, 0.0);
        let plate = Rect::from_min_max(start - vec2(8.0, 12.0), end + vec2(56.0, 10.0));
        self.painter.rect_filled(plate, 4, Color32::from_black_alpha(205));
        let up = vec2(0.0, -5.0);
        self.painter.line(vec![start + up, start, end, end + up], Stroke::new(1.5, Color32::WHITE));
        let (text, font) = (format!("{mm} mm"), FontId::proportional(11.0));
        self.painter.text(end + vec2(8.0, -1.0), Align2::LEFT_CENTER, text, font, Color32::WHITE);
    }
}

/// The shape that stands for a GYRO colour.
pub fn gyro_outline(gyro: Gyro, centre: Pos2, radius: f32) -> Vec<Pos2> {
    let corner = |index: u8| {
        let turn = f32::from(index) / f32::from(gyro.corners()) - 0.25;
        centre + Vec2::angled(turn * std::f32::consts::TAU) * radius
    };
    (0..gyro.corners()).map(corner).collect()
}
