//! The rectangle that EFS measures from, and polygons inside it.

use crate::formats::Error;
use crate::formats::ansi_nist::record::Items;
use crate::geometry::{Bounds, Point, Polygon};

/// The longest side of a region, and its furthest offset.
const MAX_UNITS: f32 = 50_000.0;
const MAX_VERTICES: usize = 99;

/// Converts between the image's pixels and a record's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// In units of the file.
    pub offset: Point,
    pub size: Point,
    pub pixels_per_unit: f32,
}

impl Frame {
    pub fn read(region: &Items, pixels_per_unit: f32) -> Result<Self, Error> {
        let offset = |index| Ok::<_, Error>(region.optional::<i32>(index)?.unwrap_or(0) as f32);
        let size = Point::new(region.measure(0)?, region.measure(1)?);
        Ok(Self { offset: Point::new(offset(2)?, offset(3)?), size, pixels_per_unit })
    }

    /// The smallest frame that holds `pixels`.
    pub fn around(pixels: Bounds, pixels_per_unit: f32) -> Result<Self, Error> {
        let [min, max] = [pixels.min, pixels.max].map(|at| at * pixels_per_unit.recip());
        let offset = Point::new(min.x.round(), min.y.round());
        let size = Point::new(max.x.round() - offset.x, max.y.round() - offset.y);
        if [offset.x, offset.y, size.x, size.y].iter().any(|&length| length > MAX_UNITS) {
            return Err(Error::invalid("EFS cannot hold a region beyond 500 mm: check the scale"));
        }
        Ok(Self { offset, size: Point::new(size.x.max(1.0), size.y.max(1.0)), pixels_per_unit })
    }

    pub fn pixel(self, units: Point) -> Point {
        (self.offset + units) * self.pixels_per_unit
    }

    pub fn units(self, pixel: Point) -> [u32; 2] {
        let Point { x, y } = pixel * self.pixels_per_unit.recip() - self.offset;
        [x.min(self.size.x).round() as u32, y.min(self.size.y).round() as u32]
    }

    pub fn bounds(self) -> Bounds {
        Bounds { min: self.pixel(Point::default()), max: self.pixel(self.size) }
    }

    /// The point whose coordinates are item `index` and the next.
    pub fn read_point(self, row: &Items, index: usize) -> Result<Point, Error> {
        Ok(self.pixel(Point::new(row.measure(index)?, row.measure(index + 1)?)))
    }

    pub fn read_polygon(self, row: &Items, index: usize) -> Result<Polygon, Error> {
        let vertex = |text: &str| {
            let (x, y) = text.split_once(',')?;
            let [x, y] = [x, y].map(|number| number.trim().parse::<u32>().ok());
            Some(self.pixel(Point::new(x? as f32, y? as f32)))
        };
        let vertices: Option<_> = row.text(index).split_terminator('-').map(vertex).collect();
        vertices.map(Polygon).ok_or_else(|| row.unreadable(index))
    }

    /// The part of `outline` inside the frame, as one item. `None` if no area is left.
    pub fn polygon_text(self, outline: &Polygon) -> Option<String> {
        // The frame was rounded, which must not cut the corners off the outline that it bounds.
        let (Bounds { min, max }, slack) =
            (self.bounds(), Point::new(0.6, 0.6) * self.pixels_per_unit);
        let whole = clipped(outline, Bounds { min: min - slack, max: max + slack });
        let (mut outline, mut tolerance) = (whole.clone(), 0.25);
        while outline.0.len() > MAX_VERTICES {
            outline = whole.simplified(tolerance);
            tolerance *= 1.5;
        }
        let mut vertices: Vec<[u32; 2]> = outline.0.iter().map(|&at| self.units(at)).collect();
        vertices.dedup();
        if vertices.first() == vertices.last() {
            vertices.pop();
        }
        let texts: Vec<String> = vertices.iter().map(|[x, y]| format!("{x},{y}")).collect();
        (texts.len() >= 3).then(|| texts.join("-"))
    }
}

pub(super) fn rectangle(Bounds { min, max }: Bounds) -> Polygon {
    Polygon(vec![min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)])
}

/// The part of `outline` inside `bounds` (Sutherland and Hodgman, 1974).
pub(super) fn clipped(outline: &Polygon, bounds: Bounds) -> Polygon {
    let (right, down) = (Point::new(1.0, 0.0), Point::new(0.0, 1.0));
    let sides = [
        (bounds.min, right),
        (bounds.min, down),
        (bounds.max, right * -1.0),
        (bounds.max, down * -1.0),
    ];
    sides.into_iter().fold(outline.clone(), |outline, (corner, inward)| {
        let mut kept = Vec::new();
        for (from, to) in outline.edges() {
            let [before, after] = [from, to].map(|at| (at - corner).dot(inward));
            if before >= 0.0 {
                kept.push(from);
            }
            if before * after < 0.0 {
                kept.push(from + (to - from) * (before / (before - after)));
            }
        }
        Polygon(kept)
    })
}
