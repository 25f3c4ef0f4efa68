//! A pane that shows a print and lets it be zoomed, panned and turned.

use egui::{
    EventFilter, Key, Modifiers, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, Vec2,
    WidgetInfo, vec2,
};
use engine::geometry::{Bounds, Point, Rigid};
use engine::print::Flattening;

use super::{Canvas, Picture, Transform, keys, theme, widgets};

const ZOOM_STEP: f32 = 1.25;

/// How a print lies in its pane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    /// The image point in the middle of the pane.
    pub centre: Point,
    /// Screen points to an image pixel, or to a flat one if the image is laid flat.
    pub zoom: f32,
    /// Radians, counterclockwise on screen.
    pub rotation: f32,
    /// Left and right are exchanged before turning.
    pub mirrored: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { centre: Point::default(), zoom: 1.0, rotation: 0.0, mirrored: false }
    }
}

impl View {
    /// Turned as this one, but showing all of `bounds` in a pane of `size`.
    pub fn fitting(self, bounds: Bounds, size: Vec2) -> Self {
        let (sin, cos) = (self.rotation.sin().abs(), self.rotation.cos().abs());
        let Point { x, y } = bounds.size();
        let turned = vec2(x * cos + y * sin, x * sin + y * cos).max(Vec2::splat(1.0));
        Self { centre: bounds.centre(), zoom: (size / turned).min_elem().clamp(1e-3, 64.0), ..self }
    }

    /// The view of another print that shows the same skin, the same way up and at the same
    /// physical size. A point of this print, times `scale` and then moved by `pose`, is the
    /// corresponding pixel of the other.
    pub fn linked(self, scale: f32, pose: Rigid) -> Self {
        let turn = if self.mirrored { pose.rotation } else { -pose.rotation };
        Self {
            centre: pose.apply(self.centre * scale),
            zoom: self.zoom / scale,
            rotation: self.rotation + turn,
            mirrored: self.mirrored,
        }
    }
}

/// What dragging with the primary button does. The other buttons always pan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Drag {
    Pans,
    /// The caller handles it, through [`Canvas::response`].
    Tool,
}

/// Starts by fitting the whole picture.
#[derive(Debug, Default)]
pub struct Viewer {
    pub view: View,
    /// That of the picture last shown.
    flattening: Flattening,
    placed: bool,
    /// What stays in view as the pane changes size, until the user moves.
    framed: Option<Bounds>,
    moved: bool,
    focused: bool,
}

impl Viewer {
    pub fn fit(&mut self, bounds: Bounds) {
        (self.placed, self.framed) = (true, Some(bounds));
    }

    /// What was last fitted, unless the view has moved since.
    pub fn framed(&self) -> Option<Bounds> {
        self.framed
    }

    pub fn set_view(&mut self, view: View) {
        (self.view, self.placed, self.framed) = (view, true, None);
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.set_view(View { zoom: (self.view.zoom * factor).clamp(0.01, 64.0), ..self.view });
    }

    /// Whether the user moved the view when it was last shown: it then leads a linked one.
    pub fn moved(&self) -> bool {
        self.moved
    }

    /// Whether it had the keyboard when it was last shown: the arrows then pan it.
    pub fn has_focus(&self) -> bool {
        self.focused
    }

    /// Fills the available space with `picture`. `name` is what a screen reader calls the pane.
    pub fn show(&mut self, ui: &mut Ui, name: &str, picture: &Picture, drag: Drag) -> Canvas {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        if !self.placed {
            self.fit(picture.bounds());
        }
        self.flattening = picture.flattening();
        if let Some(bounds) = self.framed {
            let flat = self.view.fitting(self.flattening.flat_bounds(bounds), rect.size() * 0.97);
            self.view = View { centre: self.flattening.original(flat.centre), ..flat };
        }
        let before = self.view;
        self.follow_pointer(ui, &response, drag);
        self.follow_keys(ui, &response);
        self.moved = self.view != before;
        if self.moved {
            self.framed = None;
            ui.request_repaint();
        }

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0, theme::palette(ui).well);
        let transform = Transform::over(self.flattening, self.view, rect, ui.pixels_per_point());
        let canvas = Canvas { response, painter, transform };
        canvas.picture(picture, 1.0);
        if !ui.input(|input| input.pointer.has_pointer() && canvas.response.contains_pointer()) {
            widgets::focus_ring(ui, &canvas.response);
        }
        self.focused = canvas.response.has_focus();
        if self.focused {
            for arm in [vec2(9.0, 0.0), vec2(0.0, 9.0)] {
                let ends = [rect.center() - arm, rect.center() + arm];
                canvas.line(&ends.map(|at| transform.to_image(at)), egui::Color32::WHITE);
            }
        }
        canvas
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, drag: Drag) {
        let taken = drag == Drag::Tool && response.dragged_by(PointerButton::Primary);
        if response.dragged() && !taken {
            self.pan(response.drag_delta());
            ui.set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        if let Some(pointer) = response.hover_pos() {
            let factor =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp());
            if factor != 1.0 {
                self.zoom_about(pointer, response.rect, factor);
            }
        }
    }

    fn follow_keys(&mut self, ui: &Ui, response: &Response) {
        if response.has_focus() {
            let arrows = EventFilter {
                horizontal_arrows: true,
                vertical_arrows: true,
                ..Default::default()
            };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
            // Fine steps let the cross reach any feature.
            let fine = ui.input(|input| input.modifiers.command);
            let (held, stride) =
                if fine { (Modifiers::COMMAND, 2.0) } else { (Modifiers::NONE, 24.0) };
            let step = |key| f32::from(u8::from(keys::chord(ui, held, key)));
            let across = step(Key::ArrowLeft) - step(Key::ArrowRight);
            self.pan(vec2(across, step(Key::ArrowUp) - step(Key::ArrowDown)) * stride);
        }
        // With no pointer on any pane, the first one shown takes these.
        if keys::pressed(ui, Key::Plus) || keys::pressed(ui, Key::Equals) {
            self.zoom_by(ZOOM_STEP);
        }
        if keys::pressed(ui, Key::Minus) {
            self.zoom_by(ZOOM_STEP.recip());
        }
    }

    /// Moves the print by `delta` screen points.
    pub fn pan(&mut self, delta: Vec2) {
        if delta != Vec2::ZERO {
            let step = Transform::step_to_image(self.view, delta);
            let centre = self.flattening.original(self.flattening.flat(self.view.centre) - step);
            self.set_view(View { centre, ..self.view });
        }
    }

    fn zoom_about(&mut self, pointer: Pos2, pane: Rect, factor: f32) {
        let offset = pointer - pane.center();
        self.pan(-offset);
        self.zoom_by(factor);
        self.pan(offset);
    }
}
