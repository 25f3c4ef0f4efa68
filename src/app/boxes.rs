//! The boxes on a card, slap or palm, for the examiner to confirm or drag. Gallery and cases share it.

use egui::{Key, Panel, PointerButton, Ui};
use engine::geometry::{Bounds, Point, Polygon};
use engine::print::{Position, Segment};

use super::kit::theme::ink;
use super::kit::{Canvas, Drag, Icon, Picture, Viewer, keys, widgets};
use super::{Shell, gallery};

pub const PANEL: f32 = 300.0;
/// How near the pointer must be to a corner to mean it, in screen points.
const REACH: f32 = 9.0;
/// The shortest side of a box, in the image's pixels.
const SMALLEST: f32 = 32.0;

#[derive(Default)]
pub struct Boxes {
    pub segments: Vec<Segment>,
    chosen: Option<usize>,
    gesture: Option<Gesture>,
    viewer: Viewer,
}

enum Gesture {
    /// From one corner to the other.
    Draw([Point; 2]),
    /// The chosen box as it was, where it was gripped, and by which corner if by any.
    Adjust(Polygon, Point, Option<usize>),
}

/// Whether an exemplar may be seen yet.
pub fn is_visible(shell: &Shell) -> bool {
    gallery::unanalysed(shell).is_empty()
}

/// The same, filling the space with the reason if it may not.
pub fn is_shown(ui: &mut Ui, shell: &mut Shell) -> bool {
    let is_visible = is_visible(shell);
    if !is_visible {
        widgets::empty_state(ui, Icon::Eye, "The card is an exemplar", "", |ui| {
            gallery::veil(ui, shell)
        });
    }
    is_visible
}

/// The foot of the side panel, with `more` above it. `Some` once the user has confirmed or cancelled.
pub fn decision(
    ui: &mut Ui,
    verb: &str,
    enabled: bool,
    more: impl FnOnce(&mut Ui),
) -> Option<bool> {
    let foot = Panel::bottom("decision")
        .frame(egui::Frame::NONE)
        .resizable(false)
        .show_separator_line(false);
    let buttons = |ui: &mut Ui| {
        let escaped = !egui::Popup::is_any_open(ui) && keys::pressed(ui, Key::Escape);
        let cancelled = (ui.button("Cancel").clicked() || escaped).then_some(false);
        widgets::trailing(ui, |ui| widgets::primary(ui, verb, enabled).clicked().then_some(true))
            .or(cancelled)
    };
    let foot = foot.show(ui, |ui| {
        ui.add_space(6.0);
        more(ui);
        ui.horizontal(buttons).inner
    });
    foot.inner
}

/// What a box can be, in the order of a card: the position, and whether it is rolled.
fn kinds() -> impl Iterator<Item = (Position, bool)> {
    let fingers = [true, false]
        .into_iter()
        .flat_map(|rolled| Position::fingers().map(move |it| (it, rolled)));
    fingers.chain(Position::all().filter(|it| it.is_palm()).map(|palm| (palm, false)))
}

impl Boxes {
    pub fn new(segments: Vec<Segment>) -> Self {
        Self { segments, ..Self::default() }
    }

    /// What a new box is taken for.
    fn next(&self) -> (Position, bool) {
        let is_free = |kind: &(Position, bool)| {
            self.segments.iter().all(|own| (own.position, own.rolled) != *kind)
        };
        kinds().find(is_free).unwrap_or((Position::RIGHT_THUMB, true))
    }

    pub fn form(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Chosen box");
        match self.chosen {
            None => _ = ui.weak("Click a box to rename or remove it."),
            Some(chosen) => {
                let was = (self.segments[chosen].position, self.segments[chosen].rolled);
                let name =
                    |(position, rolled)| Segment { position, rolled, outline: Polygon::default() };
                let mut kind = was;
                if widgets::choice(ui, "Shows", &mut kind, kinds().map(|kind| (kind, name(kind)))) {
                    // A name that is taken is exchanged, which is how a wrong sequence is put right.
                    let holder =
                        self.segments.iter().position(|own| (own.position, own.rolled) == kind);
                    for (place, kind) in
                        holder.map(|holder| (holder, was)).into_iter().chain([(chosen, kind)])
                    {
                        (self.segments[place].position, self.segments[place].rolled) = kind;
                    }
                }
                if ui.button("Remove the box").clicked() || keys::pressed(ui, Key::Delete) {
                    self.segments.remove(chosen);
                    self.chosen = None;
                }
            }
        }
        widgets::section(ui, &format!("Boxes ({})", self.segments.len()));
        ui.horizontal_wrapped(|ui| {
            for (place, segment) in self.segments.iter().enumerate() {
                let button = egui::Button::new(tag(segment)).selected(self.chosen == Some(place));
                let button = ui
                    .add(button.min_size(egui::vec2(46.0, 0.0)))
                    .accessible_name(format!("Box of the {segment}"));
                if button.on_hover_text(segment.to_string()).clicked() {
                    self.chosen = Some(place);
                }
            }
        });
    }

    pub fn pane(&mut self, ui: &mut Ui, shell: &mut Shell, picture: &Picture) {
        let canvas = self.viewer.show(ui, "Card", picture, Drag::Tool);
        self.follow(&canvas, picture.bounds());
        paint(&canvas, &self.segments, self.chosen);
        let (position, rolled) = self.next();
        if let Some(Gesture::Draw(corners)) = self.gesture {
            let drawn =
                Segment::upright(position, rolled, Bounds::around(corners).unwrap_or_default());
            canvas.outline(&drawn.outline, ink::YELLOW);
        }
        let next = Segment { position, rolled, outline: Polygon::default() };
        shell.hint(format!(
            "Drag a box or its corner to correct it. Drag elsewhere to box the {next}."
        ));
    }

    fn follow(&mut self, canvas: &Canvas, sheet: Bounds) {
        let response = &canvas.response;
        let on_sheet = |at: Point| Bounds { min: at, max: at }.clipped(sheet).min;
        let pressed = response.ctx.input(|input| input.pointer.press_origin());
        let pointer = canvas.pointer().map(on_sheet);
        if response.dragged_by(PointerButton::Primary) {
            if let Some(from) = pressed.filter(|_| self.gesture.is_none()) {
                self.gesture = Some(self.grip(
                    on_sheet(canvas.transform.to_image(from)),
                    REACH / canvas.transform.zoom(),
                ));
            }
            match (&mut self.gesture, pointer, self.chosen) {
                (Some(Gesture::Draw(corners)), Some(to), _) => corners[1] = to,
                (Some(Gesture::Adjust(was, from, corner)), Some(to), Some(chosen)) => {
                    let moved = corner.map_or_else(
                        || Some(was.map(|at| at + to - *from)),
                        |corner| resized(was, corner, to),
                    );
                    if let Some(moved) = moved {
                        self.segments[chosen].outline = moved;
                    }
                }
                _ => {}
            }
        } else if let Some(Gesture::Draw(corners)) = self.gesture.take() {
            self.add(corners);
        } else if response.clicked() && response.interact_pointer_pos().is_none() {
            // From the keyboard, the box is whatever the pane shows.
            self.add(
                [response.rect.min, response.rect.max]
                    .map(|at| on_sheet(canvas.transform.to_image(at))),
            );
        } else if response.clicked() {
            self.chosen = pointer.and_then(|at| self.under(at));
        } else {
            return;
        }
        response.ctx.request_repaint();
    }

    fn under(&self, at: Point) -> Option<usize> {
        Segment::at(&self.segments, at).filter(|&place| self.segments[place].outline.contains(at))
    }

    fn grip(&mut self, at: Point, reach: f32) -> Gesture {
        let corner_of = |place: usize| {
            Some((
                place,
                Some(
                    self.segments[place]
                        .outline
                        .0
                        .iter()
                        .position(|corner| corner.distance(at) < reach)?,
                ),
            ))
        };
        let corner = self.chosen.into_iter().chain(0..self.segments.len()).find_map(corner_of);
        let held = corner.or_else(|| Some((self.under(at)?, None)));
        self.chosen = held.map(|held| held.0);
        held.map_or(Gesture::Draw([at; 2]), |(place, corner)| {
            Gesture::Adjust(self.segments[place].outline.clone(), at, corner)
        })
    }

    fn add(&mut self, corners: [Point; 2]) {
        let (bounds, (position, rolled)) =
            (Bounds::around(corners).unwrap_or_default(), self.next());
        if bounds.size().x.min(bounds.size().y) >= SMALLEST {
            self.chosen = Some(self.segments.len());
            self.segments.push(Segment::upright(position, rolled, bounds));
        }
    }
}

/// The outline with one corner moved. A box keeps its slant; `None` if it would grow too small.
fn resized(outline: &Polygon, corner: usize, to: Point) -> Option<Polygon> {
    let mut corners = outline.0.clone();
    corners[corner] = to;
    if let [_, _, _, _] = corners[..] {
        let opposite = corners[(corner + 2) % 4];
        for neighbour in [(corner + 1) % 4, (corner + 3) % 4] {
            let side = corners[neighbour] - opposite;
            let along = side * side.length().max(1.0).recip();
            corners[neighbour] = opposite
                + along * Some((to - opposite).dot(along)).filter(|&far| far >= SMALLEST)?;
        }
    }
    Some(Polygon(corners))
}

/// The position's code, with a p for a finger that was pressed flat.
fn tag(segment: &Segment) -> String {
    let plain = if segment.rolled || segment.position.is_palm() { "" } else { "p" };
    format!("{}{plain}", segment.position.code())
}

/// Each box has its tag, and its name too if all have room for theirs.
pub fn paint(canvas: &Canvas, segments: &[Segment], chosen: Option<usize>) {
    let width =
        |own: &Segment| own.outline.bounds().unwrap_or_default().size().x * canvas.transform.zoom();
    let has_room = segments.iter().all(|own| width(own) > 110.0);
    let colour = |place| if chosen == Some(place) { ink::YELLOW } else { ink::SKY };
    segments
        .iter()
        .enumerate()
        .for_each(|(place, own)| canvas.outline(&own.outline, colour(place)));
    for (place, segment) in segments.iter().enumerate() {
        let bounds = segment.outline.bounds().unwrap_or_default();
        let name = segment.position.to_string();
        let text = if has_room || chosen == Some(place) {
            format!("{} {name}", tag(segment))
        } else {
            tag(segment)
        };
        canvas.label(Point::new(bounds.min.x, bounds.max.y), &text, colour(place));
        if chosen == Some(place) {
            segment.outline.0.iter().for_each(|&corner| canvas.dot(corner, 4.0, ink::YELLOW));
        }
    }
}
