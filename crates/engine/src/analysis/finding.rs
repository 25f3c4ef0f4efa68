//! Finding the separate marks of an image.

use ndarray::Array2;

use crate::learn::RidgeMaps;
use crate::print::{Field, beside};
use crate::signal::blur;

/// A mark is outlined where the chance of clear ridges reaches this, and this share of its highest.
const LEAST_CHANCE: f32 = 0.15;
const OUTLINE_SHARE: f32 = 0.35;
/// The blur that parts touching marks, in cells of 8 pixels. They are two if the neck between them
/// falls below this share of the lesser one's heart.
const NECK: f32 = 4.0;
const NECK_SHARE: f32 = 0.6;
/// A mark's worth is its area in cells, each weighed by the square of its chance. From this worth
/// on it counts for itself. Below, it must have this share of the best one's, and be among the first few.
const AMPLE_WORTH: f32 = 40.0;
const LESSER_SHARE: f32 = 0.06;
const FEW: usize = 3;

type Cell = (usize, usize);

/// Each mark as a field of 0 and 1, the clearest first.
pub(super) fn marks(maps: &RidgeMaps) -> impl Iterator<Item = Field<f32>> {
    let chance = blur(&(&maps.region.cells * &maps.clarity.cells), 1.5);
    let inside = chance.mapv(|chance| f32::from(chance > LEAST_CHANCE));
    let depth = blur(&inside, NECK) * &chance * inside;
    let outlined = |mut cells: Vec<Cell>| {
        let highest = cells.iter().map(|&cell| chance[cell]).fold(0.0, f32::max);
        cells.retain(|&cell| chance[cell] > OUTLINE_SHARE * highest);
        (cells.iter().map(|&cell| chance[cell].powi(2)).sum(), cells)
    };
    let mut rated: Vec<(f32, Vec<Cell>)> = hills(&depth).into_iter().map(outlined).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    let lesser = rated.first().map_or(0.0, |best| LESSER_SHARE * best.0);
    let counts = move |(place, (worth, _)): &(usize, (f32, _))| {
        *worth >= AMPLE_WORTH || (*place < FEW && *worth >= lesser)
    };
    rated.into_iter().enumerate().take_while(counts).map(|(_, (_, cells))| {
        let mut mark = maps.region.with(Array2::zeros(maps.region.cells.dim()));
        cells.into_iter().for_each(|cell| mark.cells[cell] = 1.0);
        mark
    })
}

/// The cells above zero, by the hill that they lie on. Hills with a high saddle between them are one.
fn hills(height: &Array2<f32>) -> Vec<Vec<Cell>> {
    let mut cells: Vec<Cell> =
        height.indexed_iter().filter(|(_, height)| **height > 0.0).map(|(cell, _)| cell).collect();
    cells.sort_by(|&a, &b| height[b].total_cmp(&height[a]));
    // Each hill begins with its peak, so a lower number is a higher hill.
    let (mut hill_of, mut hills) = (height.map(|_| None::<usize>), Vec::<Vec<Cell>>::new());
    for cell in cells {
        let mut touching: Vec<usize> =
            beside(cell).into_iter().filter_map(|other| *hill_of.get(other)?).collect();
        touching.sort_unstable();
        touching.dedup();
        let own = touching.first().copied().unwrap_or(hills.len());
        hills.resize(hills.len().max(own + 1), Vec::new());
        let mut joining = vec![cell];
        for &other in touching.iter().skip(1) {
            if height[cell] > NECK_SHARE * height[hills[other][0]] {
                joining.append(&mut hills[other]);
            }
        }
        joining.iter().for_each(|&cell| hill_of[cell] = Some(own));
        hills[own].extend(joining);
    }
    hills.retain(|cells| !cells.is_empty());
    hills
}
