//! The connected patches of a mask.

use super::Mask;
use crate::geometry::{Bounds, Point};

impl Mask {
    /// The centres of each patch's cells. Cells that share a side are connected.
    pub fn patches(&self) -> Vec<Vec<Point>> {
        let (mut free, mut patches) = (self.cells.clone(), Vec::new());
        for start in ndarray::indices(free.dim()) {
            let (mut frontier, mut patch) = (vec![start], Vec::new());
            while let Some(cell) = frontier.pop() {
                if free.get_mut(cell).is_some_and(std::mem::take) {
                    patch.push(self.centre(cell));
                    frontier.extend(beside(cell));
                }
            }
            patches.extend((!patch.is_empty()).then_some(patch));
        }
        patches
    }

    /// The cells of side `step` that hold any of `points`, with a margin of `grid` around them.
    pub fn of_points(points: &[Point], step: f32, grid: f32) -> Self {
        let bounds = Bounds::around(points.iter().copied()).unwrap_or_default().padded(grid, grid);
        let mut mask = Self::from_fn(bounds, step, |_| false);
        for &at in points {
            mask.cell(at).inspect(|&cell| mask.cells[cell] = true);
        }
        mask
    }

    /// One cell larger on every side, within the same bounds.
    pub fn grown(&self) -> Self {
        let is_set = |cell| self.cells.get(cell).is_some_and(|&set| set);
        let near = |cell| is_set(cell) || beside(cell).into_iter().any(is_set);
        self.with(ndarray::Array2::from_shape_fn(self.cells.dim(), near))
    }
}

/// The four cells that share a side with one. Some may lie off the grid.
pub fn beside((row, column): (usize, usize)) -> [(usize, usize); 4] {
    [
        (row + 1, column),
        (row.wrapping_sub(1), column),
        (row, column + 1),
        (row, column.wrapping_sub(1)),
    ]
}
