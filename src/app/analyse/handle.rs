//! The parts of a markup that can be picked up.

use engine::geometry::{Direction, Point, Polygon};
use engine::print::{Markup, Minutia};

use crate::app::kit::Canvas;

/// How near the pointer must be to pick something up, in screen points.
pub const REACH: f32 = 11.0;

/// The region's outline, or one of its holes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    Region,
    Hole(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Handle {
    Core(usize),
    Delta(usize),
    Minutia(usize),
    /// The end of a minutia's tail, which turns it.
    Tail(usize),
    /// One of the software's minutiae, which becomes the examiner's when moved.
    Found(Minutia),
    Vertex(Outline, usize),
    /// A place on the edge after a vertex, which becomes a vertex when moved.
    Edge(Outline, usize, Point),
    Stroke(usize, Point),
}

impl Outline {
    fn all(markup: &Markup) -> impl Iterator<Item = (Self, &Polygon)> {
        let holes = markup.holes.iter().enumerate().map(|(index, hole)| (Self::Hole(index), hole));
        [(Self::Region, &markup.roi)].into_iter().chain(holes)
    }

    fn of(self, markup: &mut Markup) -> Option<&mut Vec<Point>> {
        match self {
            Self::Region => Some(&mut markup.roi.0),
            Self::Hole(index) => markup.holes.get_mut(index).map(|hole| &mut hole.0),
        }
    }
}

fn numbered<T>(
    items: impl IntoIterator<Item = T>,
    handle: impl Fn(usize, T) -> Handle,
) -> Vec<Handle> {
    items.into_iter().enumerate().map(|(index, item)| handle(index, item)).collect()
}

impl Handle {
    /// The nearest handle within reach of `at` that is `wanted`. Points come before lines.
    pub fn near(
        at: Point,
        markup: &Markup,
        found: &[Minutia],
        zoom: f32,
        wanted: impl Fn(Self) -> bool,
    ) -> Option<Self> {
        let mut points = [
            numbered(&markup.cores, |index, _| Self::Core(index)),
            numbered(&markup.deltas, |index, _| Self::Delta(index)),
            numbered(&markup.minutiae, |index, _| Self::Minutia(index)),
            numbered(&markup.minutiae, |index, _| Self::Tail(index)),
        ]
        .concat();
        let mut lines = Vec::new();
        for (outline, polygon) in Outline::all(markup) {
            points.extend(numbered(&polygon.0, |index, _| Self::Vertex(outline, index)));
            lines.extend(numbered(polygon.edges(), |index, (a, b)| {
                Self::Edge(outline, index, at.nearest_on(a, b))
            }));
        }
        for (index, stroke) in markup.strokes.iter().enumerate() {
            lines.extend(
                stroke.windows(2).map(|ends| Self::Stroke(index, at.nearest_on(ends[0], ends[1]))),
            );
        }
        let nearest = |handles: Vec<Self>| {
            (handles.into_iter().filter(|&handle| wanted(handle)))
                .filter_map(|handle| {
                    Some((handle, handle.position(markup, zoom)?.distance(at) * zoom))
                })
                .filter(|&(_, distance)| distance <= REACH)
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let found = found.iter().copied().map(Self::Found).collect();
        [points, found, lines].into_iter().find_map(nearest).map(|(handle, _)| handle)
    }

    /// `zoom` is screen points to an image pixel.
    pub fn position(self, markup: &Markup, zoom: f32) -> Option<Point> {
        match self {
            Self::Core(index) => markup.cores.get(index).copied(),
            Self::Delta(index) => markup.deltas.get(index).copied(),
            Self::Minutia(index) => markup.minutiae.get(index).map(|minutia| minutia.at),
            Self::Tail(index) => {
                let minutia = markup.minutiae.get(index)?;
                Some(minutia.at + minutia.direction.unit() * (Canvas::TAIL / zoom))
            }
            Self::Vertex(Outline::Region, index) => markup.roi.0.get(index).copied(),
            Self::Vertex(Outline::Hole(hole), index) => {
                markup.holes.get(hole)?.0.get(index).copied()
            }
            Self::Found(Minutia { at, .. }) | Self::Edge(.., at) | Self::Stroke(_, at) => Some(at),
        }
    }

    pub fn is_singular(self) -> bool {
        matches!(self, Self::Core(_) | Self::Delta(_))
    }

    /// Makes it a part of `markup` if it is not one yet, and gives the handle that then holds it.
    pub fn adopt(self, markup: &mut Markup) -> Self {
        match self {
            Self::Found(minutia) => {
                // Or the software's would reappear once the examiner's is moved away.
                markup.no_minutiae.push(minutia.at);
                markup.minutiae.push(Minutia { confidence: 1.0, ..minutia });
                Self::Minutia(markup.minutiae.len() - 1)
            }
            Self::Edge(outline, index, at) => {
                if let Some(vertices) = outline.of(markup).filter(|vertices| index < vertices.len())
                {
                    vertices.insert(index + 1, at);
                }
                Self::Vertex(outline, index + 1)
            }
            other => other,
        }
    }

    pub fn move_to(self, markup: &mut Markup, to: Point) -> Option<()> {
        match self {
            Self::Core(index) => *markup.cores.get_mut(index)? = to,
            Self::Delta(index) => *markup.deltas.get_mut(index)? = to,
            Self::Minutia(index) => markup.minutiae.get_mut(index)?.at = to,
            Self::Tail(index) => {
                let minutia = markup.minutiae.get_mut(index)?;
                minutia.direction = Direction::of(to - minutia.at);
            }
            Self::Vertex(outline, index) => *outline.of(markup)?.get_mut(index)? = to,
            Self::Stroke(index, from) => {
                markup.strokes.get_mut(index)?.iter_mut().for_each(|at| *at = *at + (to - from));
            }
            Self::Found(_) | Self::Edge(..) => {}
        }
        Some(())
    }

    /// An edge stands for its whole outline, and so does one of its last three vertices.
    pub fn delete(self, markup: &mut Markup) {
        fn remove<T>(items: &mut Vec<T>, index: usize) {
            if index < items.len() {
                items.remove(index);
            }
        }
        match self {
            Self::Core(index) => remove(&mut markup.cores, index),
            Self::Delta(index) => remove(&mut markup.deltas, index),
            Self::Minutia(index) | Self::Tail(index) => remove(&mut markup.minutiae, index),
            Self::Stroke(index, _) => remove(&mut markup.strokes, index),
            Self::Found(minutia) => markup.no_minutiae.push(minutia.at),
            Self::Vertex(outline, index) | Self::Edge(outline, index, _) => {
                match outline.of(markup) {
                    Some(vertices) if vertices.len() > 3 && matches!(self, Self::Vertex(..)) => {
                        remove(vertices, index)
                    }
                    Some(vertices) => vertices.clear(),
                    None => {}
                }
                markup.holes.retain(|hole| !hole.is_empty());
            }
        }
    }
}
