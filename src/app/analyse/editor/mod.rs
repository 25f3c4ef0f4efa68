//! Turns the pointer and the keys into changes of markup: one change for each gesture.

mod paint;

use egui::{Context, CursorIcon, Key, Modifiers, PointerButton, vec2};
use engine::geometry::{Direction, Point, Polygon};
use engine::print::{Markup, Minutia, MinutiaKind};

use super::handle::{Handle, REACH};
use super::tool::Tool;
use crate::app::kit::{Canvas, keys};

/// What a gesture works on.
pub struct Scene<'a> {
    pub canvas: &'a Canvas,
    pub markup: &'a Markup,
    /// The software's minutiae that are on screen, in image pixels.
    pub found: &'a [Minutia],
    /// The direction that a minutia takes when it is placed with a plain click.
    pub along_ridge: &'a dyn Fn(Point) -> Direction,
}

pub enum Outcome {
    Marked(Markup),
    /// One of the software's minutiae was taken as it stood.
    Accepted(Markup),
    /// Two places on a ruler.
    Measured([Point; 2]),
    Panned(egui::Vec2),
}

#[derive(Default)]
enum Gesture {
    #[default]
    Idle,
    /// `start` is the markup with the handle adopted; `grip` leads from the pointer to the handle.
    Moving { handle: Handle, grip: Point, start: Box<Markup>, draft: Box<Markup> },
    /// The pointer's path, while the button is down.
    Tracing(Vec<Point>),
    /// Corners clicked so far.
    Clicking(Vec<Point>),
}

#[derive(Default)]
pub struct Editor {
    pub tool: Tool,
    pub selected: Option<Handle>,
    hovered: Option<Handle>,
    gesture: Gesture,
    undone_at: Option<usize>,
}

impl Editor {
    pub fn with(tool: Tool) -> Self {
        Self { tool, ..Self::default() }
    }

    /// Drops the selection and the gesture after an undo, since what they point at may be gone.
    /// `undone_at` is the case's revision while there is something to redo.
    pub fn notice_undo(&mut self, undone_at: Option<usize>) {
        if undone_at.is_some() && self.undone_at != undone_at {
            *self = Self { undone_at, ..Self::with(self.tool) };
        }
    }

    /// The markup as it would be if the pointer let go now, and what is being moved.
    pub fn draft(&self) -> Option<(&Markup, Handle)> {
        match &self.gesture {
            Gesture::Moving { draft, handle, .. } => Some((draft, *handle)),
            _ => None,
        }
    }

    pub fn selected_minutia(&self) -> Option<usize> {
        match self.selected {
            Some(Handle::Minutia(index) | Handle::Tail(index)) => Some(index),
            _ => None,
        }
    }

    /// To be called before the viewer is shown, which would take Enter for a click.
    pub fn keys(&mut self, ctx: &Context, markup: &Markup) -> Option<Outcome> {
        if !egui::Popup::is_any_open(ctx) && keys::pressed(ctx, Key::Escape) {
            let busy = self.selected.is_some() || !matches!(self.gesture, Gesture::Idle);
            *self = Self::with(if busy { self.tool } else { Tool::Select });
        }
        if let Gesture::Clicking(corners) = &mut self.gesture {
            if keys::pressed(ctx, Key::Backspace) {
                corners.pop();
            }
            return keys::pressed(ctx, Key::Enter).then(|| self.close(markup, 0.0))?;
        }
        let handle = self.selected.filter(|_| self.draft().is_none())?;
        let delete = keys::pressed(ctx, Key::Delete) || keys::pressed(ctx, Key::Backspace);
        delete.then(|| self.delete(handle, markup))
    }

    pub fn delete(&mut self, handle: Handle, markup: &Markup) -> Outcome {
        let mut markup = markup.clone();
        handle.delete(&mut markup);
        (self.selected, self.hovered) = (None, None);
        Outcome::Marked(markup)
    }

    pub fn interact(&mut self, scene: &Scene) -> Option<Outcome> {
        let Scene { canvas, markup, .. } = scene;
        let response = &canvas.response;
        self.hovered = canvas.pointer().and_then(|at| self.pick(scene, at));
        if response.hovered() && !response.dragged() {
            response.ctx.set_cursor_icon(match (self.hovered, self.tool) {
                (Some(_), _) => CursorIcon::Move,
                (None, Tool::Select) => CursorIcon::Grab,
                (None, _) => CursorIcon::Crosshair,
            });
        }
        if response.drag_started_by(PointerButton::Primary) {
            let pressed = response.ctx.input(|input| input.pointer.press_origin());
            self.begin_drag(scene, canvas.transform.to_image(pressed?));
        }
        let dragged = canvas.is_drawn_on().then(|| self.drag(canvas));
        if response.dragged_by(PointerButton::Primary) {
            dragged?
        } else if matches!(self.gesture, Gesture::Moving { .. } | Gesture::Tracing(_)) {
            self.close(markup, 1.5 / canvas.transform.zoom())
        } else if response.secondary_clicked() {
            self.hovered.map(|handle| self.delete(handle, markup))
        } else if response.clicked() {
            self.click(scene, canvas.pointer()?)
        } else {
            self.nudge(scene)
        }
    }

    /// Each tool picks up what it places, and Select picks up everything.
    fn pick(&self, scene: &Scene, at: Point) -> Option<Handle> {
        let wanted = |handle: Handle| match self.tool {
            Tool::Select => true,
            Tool::Core | Tool::Delta => handle.is_singular(),
            Tool::Minutia => {
                matches!(handle, Handle::Minutia(_) | Handle::Tail(_) | Handle::Found(_))
            }
            _ => false,
        };
        Handle::near(at, scene.markup, scene.found, scene.canvas.transform.zoom(), wanted)
    }

    /// Adds the tool's feature at `at`.
    fn place(&self, scene: &Scene, markup: &mut Markup, at: Point) -> Option<Handle> {
        fn push<T>(items: &mut Vec<T>, item: T) -> usize {
            items.push(item);
            items.len() - 1
        }
        match self.tool {
            Tool::Core => Some(Handle::Core(push(&mut markup.cores, at))),
            Tool::Delta => Some(Handle::Delta(push(&mut markup.deltas, at))),
            Tool::Minutia => {
                let (direction, kind) = ((scene.along_ridge)(at), MinutiaKind::Unknown);
                Some(Handle::Tail(push(
                    &mut markup.minutiae,
                    Minutia { at, direction, kind, confidence: 1.0 },
                )))
            }
            _ => None,
        }
    }

    fn begin_drag(&mut self, scene: &Scene, at: Point) {
        let mut start = Box::new(scene.markup.clone());
        let held = self.pick(scene, at).map(|handle| handle.adopt(&mut start));
        let position =
            held.and_then(|handle| handle.position(&start, scene.canvas.transform.zoom()));
        if let Some(handle) = held.or_else(|| self.place(scene, &mut start, at)) {
            let grip = position.unwrap_or(at) - at;
            self.gesture = Gesture::Moving { handle, grip, draft: start.clone(), start };
            self.selected = Some(handle);
        } else if matches!(self.tool, Tool::Freehand | Tool::Hole | Tool::Stroke | Tool::Ruler)
            && matches!(self.gesture, Gesture::Idle)
        {
            self.gesture = Gesture::Tracing(vec![at]);
        }
    }

    fn drag(&mut self, canvas: &Canvas) -> Option<Outcome> {
        let at = canvas.pointer()?;
        match &mut self.gesture {
            Gesture::Moving { handle, grip, start, draft } => {
                draft.clone_from(start);
                handle.move_to(draft, at + *grip);
            }
            Gesture::Tracing(path) if self.tool == Tool::Ruler => *path = vec![*path.first()?, at],
            Gesture::Tracing(path) => canvas.follow(path, 3.0 / canvas.transform.zoom()),
            Gesture::Idle | Gesture::Clicking(_) => {
                return Some(Outcome::Panned(canvas.response.drag_delta()));
            }
        }
        None
    }

    fn click(&mut self, scene: &Scene, at: Point) -> Option<Outcome> {
        let mut markup = scene.markup.clone();
        match (self.tool, self.pick(scene, at)) {
            (Tool::Minutia, Some(found @ Handle::Found(_))) => {
                self.selected = Some(found.adopt(&mut markup));
                Some(Outcome::Accepted(markup))
            }
            (Tool::Select, picked) | (_, picked @ Some(_)) => {
                self.selected = picked;
                None
            }
            (Tool::Core | Tool::Delta | Tool::Minutia, None) => {
                self.selected = self.place(scene, &mut markup, at);
                Some(Outcome::Marked(markup))
            }
            (Tool::Brush, None) => None,
            (_, None) => self.add_corner(scene, at),
        }
    }

    fn add_corner(&mut self, scene: &Scene, at: Point) -> Option<Outcome> {
        let mut corners = match std::mem::take(&mut self.gesture) {
            Gesture::Clicking(corners) => corners,
            _ => Vec::new(),
        };
        // The last corner again is a double click.
        let is_here =
            |corner: &Point| corner.distance(at) * scene.canvas.transform.zoom() < REACH * 0.6;
        let returned = corners.first().is_some_and(is_here) || corners.last().is_some_and(is_here);
        if !returned {
            corners.push(at);
        }
        let done = if self.tool == Tool::Ruler {
            corners.len() == 2
        } else {
            returned && corners.len() >= 3
        };
        self.gesture = Gesture::Clicking(corners);
        done.then(|| self.close(scene.markup, 0.0))?
    }

    /// Ends the gesture. A traced outline keeps only the vertices that matter by `tolerance`.
    fn close(&mut self, markup: &Markup, tolerance: f32) -> Option<Outcome> {
        let points = match std::mem::take(&mut self.gesture) {
            Gesture::Idle => return None,
            Gesture::Moving { draft, .. } => return Some(Outcome::Marked(*draft)),
            Gesture::Tracing(points) | Gesture::Clicking(points) => points,
        };
        let outline = Polygon(points.clone()).simplified(tolerance);
        let mut markup = markup.clone();
        match (self.tool, points.as_slice()) {
            (Tool::Ruler, [from, to]) => return Some(Outcome::Measured([*from, *to])),
            (Tool::Stroke, [_, _, ..]) => markup.strokes.push(points),
            (Tool::Hole, _) if outline.0.len() >= 3 => markup.holes.push(outline),
            (Tool::Polygon | Tool::Freehand, _) if outline.0.len() >= 3 => {
                markup.roi = outline;
                self.tool = Tool::Select;
            }
            _ => return None,
        }
        Some(Outcome::Marked(markup))
    }

    /// Shift and an arrow move the selection by one pixel of the image.
    fn nudge(&mut self, scene: &Scene) -> Option<Outcome> {
        let (selected, transform) = (self.selected?, scene.canvas.transform);
        let arrows = [
            (Key::ArrowLeft, -1.0, 0.0),
            (Key::ArrowRight, 1.0, 0.0),
            (Key::ArrowUp, 0.0, -1.0),
            (Key::ArrowDown, 0.0, 1.0),
        ];
        let (_, x, y) = arrows
            .into_iter()
            .find(|arrow| keys::chord(&scene.canvas.response.ctx, Modifiers::SHIFT, arrow.0))?;
        let mut markup = scene.markup.clone();
        let handle = match selected.adopt(&mut markup) {
            Handle::Tail(index) => Handle::Minutia(index),
            other => other,
        };
        let from = transform.to_screen(handle.position(&markup, transform.zoom())?);
        handle.move_to(&mut markup, transform.to_image(from + vec2(x, y) * transform.zoom()))?;
        self.selected = Some(handle);
        Some(Outcome::Marked(markup))
    }
}
