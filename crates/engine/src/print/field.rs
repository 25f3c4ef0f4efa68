use std::ops::Range;

use ndarray::{Array2, s};
use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, Orientation, Point, Polygon};

/// Values on a grid of square cells laid over a print, in analysis pixels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Field<T> {
    /// The top-left corner of the first cell.
    pub origin: Point,
    /// The side of a cell.
    pub step: f32,
    /// Indexed by `(row, column)`.
    pub cells: Array2<T>,
}

/// Which cells belong to a region.
pub type Mask = Field<bool>;

/// Ridge orientation as [`Orientation::doubled`] vectors. A vector's length, at most 1, is the
/// confidence in it; zero means unknown.
pub type FlowField = Field<[f32; 2]>;

impl<T> Field<T> {
    /// Cells of side `step` covering `bounds`, each holding `value` of its centre.
    pub fn from_fn(bounds: Bounds, step: f32, mut value: impl FnMut(Point) -> T) -> Self {
        let count = |length: f32| (length / step).ceil() as usize;
        let shape = (count(bounds.size().y), count(bounds.size().x));
        let cells = tabulate(shape, |cell| value(centre(bounds.min, step, cell)));
        Self { origin: bounds.min, step, cells }
    }

    /// Other values on the same grid.
    pub fn with<U>(&self, cells: Array2<U>) -> Field<U> {
        Field { origin: self.origin, step: self.step, cells }
    }

    pub fn map<U>(&self, mut value: impl FnMut(Point, &T) -> U) -> Field<U> {
        let cell = |index| value(self.centre(index), &self.cells[index]);
        self.with(tabulate(self.cells.dim(), cell))
    }

    pub fn bounds(&self) -> Bounds {
        let size = Point::new(self.cells.ncols() as f32, self.cells.nrows() as f32) * self.step;
        Bounds { min: self.origin, max: self.origin + size }
    }

    /// The centre of the cell at `(row, column)`.
    #[inline(always)]
    pub fn centre(&self, cell: (usize, usize)) -> Point {
        centre(self.origin, self.step, cell)
    }

    /// The `(row, column)` of the cell under `at`.
    #[inline(always)]
    pub fn cell(&self, at: Point) -> Option<(usize, usize)> {
        let Point { x, y } = (at - self.origin) * self.step.recip();
        let (rows, columns) = self.cells.dim();
        let (row, column) = (y as i32 as usize, x as i32 as usize);
        (x >= 0.0 && y >= 0.0 && row < rows && column < columns).then_some((row, column))
    }

    /// The `(row, column)` of every cell that `bounds` touches.
    pub fn cells_within(&self, bounds: Bounds) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let (rows, columns) = self.cell_ranges(bounds);
        rows.flat_map(move |row| columns.clone().map(move |column| (row, column)))
    }

    /// The cells that `bounds` touches, as a field of their own.
    pub fn cropped(&self, bounds: Bounds) -> Self
    where
        T: Clone,
    {
        let (rows, columns) = self.cell_ranges(bounds);
        let origin = self.origin + Point::new(columns.start as f32, rows.start as f32) * self.step;
        Self { origin, step: self.step, cells: self.cells.slice(s![rows, columns]).to_owned() }
    }

    fn cell_ranges(&self, bounds: Bounds) -> (Range<usize>, Range<usize>) {
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| (corner - self.origin) * self.step.recip());
        let range = |from: f32, to: f32, count: usize| {
            let end = (to.ceil() as usize).min(count);
            (from as usize).min(end)..end
        };
        (range(min.y, max.y, self.cells.nrows()), range(min.x, max.x, self.cells.ncols()))
    }

    #[inline(always)]
    pub fn get(&self, at: Point) -> Option<&T> {
        self.cells.get(self.cell(at)?)
    }

    /// Every cell's centre and value, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Point, &T)> {
        self.cells.indexed_iter().map(|(cell, value)| (self.centre(cell), value))
    }

    /// Bilinear interpolation of `parts` of the cells; the edge cells extend outwards.
    #[inline(always)]
    pub fn interpolate<const N: usize>(
        &self,
        at: Point,
        parts: impl Fn(&T) -> [f32; N],
    ) -> [f32; N] {
        let (rows, columns) = self.cells.dim();
        if rows == 0 || columns == 0 {
            return [0.0; N];
        }
        let neighbours = |offset: f32, count: usize| {
            let position =
                (offset * self.step.recip() - 0.5).max(0.0).min((count - 1) as i32 as f32);
            let first = position as i32;
            (first as usize, (first as usize + 1).min(count - 1), position - first as f32)
        };
        let (top, bottom, down) = neighbours(at.y - self.origin.y, rows);
        let (left, right, across) = neighbours(at.x - self.origin.x, columns);
        let (a, b) = (parts(&self.cells[(top, left)]), parts(&self.cells[(top, right)]));
        let (c, d) = (parts(&self.cells[(bottom, left)]), parts(&self.cells[(bottom, right)]));
        std::array::from_fn(|part| {
            let upper = a[part] + (b[part] - a[part]) * across;
            let lower = c[part] + (d[part] - c[part]) * across;
            upper + (lower - upper) * down
        })
    }
}

// Going through `i32` makes each conversion a single instruction.
#[inline(always)]
fn centre(origin: Point, step: f32, (row, column): (usize, usize)) -> Point {
    origin + Point::new(column as i32 as f32 + 0.5, row as i32 as f32 + 0.5) * step
}

/// As `Array2::from_shape_fn`, with loops that the compiler can see through.
#[inline(always)]
fn tabulate<T>(shape: (usize, usize), mut value: impl FnMut((usize, usize)) -> T) -> Array2<T> {
    let mut cells = Vec::with_capacity(shape.0 * shape.1);
    for row in 0..shape.0 {
        cells.extend((0..shape.1).map(|column| value((row, column))));
    }
    Array2::from_shape_vec(shape, cells).unwrap_or_else(|_| Array2::from_shape_fn(shape, value))
}

impl Field<f32> {
    #[inline(always)]
    pub fn sample(&self, at: Point) -> f32 {
        self.interpolate(at, |&value| [value])[0]
    }
}

impl FlowField {
    #[inline(always)]
    pub fn sample(&self, at: Point) -> [f32; 2] {
        self.interpolate(at, |&vector| vector)
    }

    pub fn orientation(&self, at: Point) -> Orientation {
        Orientation::from_doubled(self.sample(at))
    }
}

impl Mask {
    /// Sets the cells whose centres lie inside `outline` to `value`.
    pub fn fill(&mut self, outline: &Polygon, value: bool) {
        let (rows, columns) = self.cells.dim();
        let (origin, step) = (self.origin, self.step);
        let column = |x: f32| (((x - origin.x) / step - 0.5).ceil() as usize).min(columns);
        for row in 0..rows {
            for (from, to) in outline.spans(self.centre((row, 0)).y) {
                (column(from)..column(to)).for_each(|column| self.cells[(row, column)] = value);
            }
        }
    }

    #[inline(always)]
    pub fn contains(&self, at: Point) -> bool {
        self.get(at).is_some_and(|&inside| inside)
    }

    /// The centres of the cells that are set.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.iter().filter_map(|(at, &inside)| inside.then_some(at))
    }

    /// In square pixels.
    pub fn area(&self) -> f32 {
        self.cells.iter().filter(|&&inside| inside).count() as f32 * self.step * self.step
    }
}
