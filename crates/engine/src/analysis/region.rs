//! The region to analyse: as the examiner drew it, or as found.

use std::collections::VecDeque;

use ndarray::Array2;

use super::Error;
use super::image_cues::ImageCues;
use crate::flow::BLOCK;
use crate::geometry::{Bounds, Point, Polygon};
use crate::learn::RidgeMaps;
use crate::print::{Field, Markup, Mask};
use crate::ridges::CELL;
use crate::signal::blur;

/// About 3 mm by 3 mm, or six ridges each way.
const SMALLEST_AREA: f32 = 3000.0;

/// A mark is outlined where the chance of clear ridges reaches this, and this share of its highest.
const LEAST_CHANCE: f32 = 0.15;
const OUTLINE_SHARE: f32 = 0.35;
/// The blur that parts touching marks, in cells of 8 pixels, and the share of the peak that is a heart.
const NECK: f32 = 4.0;
const HEART_SHARE: f32 = 0.72;
/// Further marks are analysed too if they have this share of the first one's clarity.
const LESSER_MARK: f32 = 0.06;
const MOST_MARKS: usize = 3;

/// The region on the grid of [`CELL`]s, cropped to whole blocks around it. `found` is the probability
/// of ridges, and stands in for an ROI that was not drawn.
pub(super) fn select(
    bounds: Bounds,
    found: Option<&Field<f32>>,
    markup: &Markup,
) -> Result<Mask, Error> {
    let mut region =
        Field::from_fn(bounds, CELL, |at| found.is_some_and(|found| found.sample(at) > 0.5));
    region.fill(&markup.roi, true);
    markup.holes.iter().for_each(|hole| region.fill(hole, false));
    let around = Bounds::around(region.points()).filter(|_| region.area() >= SMALLEST_AREA);
    Ok(region.cropped(around.ok_or(Error::TooLittle)?.padded(CELL, BLOCK)))
}

/// The ROI or, if none was drawn, the marks that the network finds. Those too small are left out.
pub(super) fn regions(cues: &ImageCues, markup: &Markup) -> Vec<Mask> {
    let select = |found: Option<&Field<f32>>| select(cues.crop.bounds, found, markup).ok();
    match cues.learned.as_ref().filter(|_| markup.roi.is_empty()) {
        Some(learned) => marks(&learned.maps).iter().map(Some).filter_map(select).collect(),
        None => select(None).into_iter().collect(),
    }
}

/// The separate marks in an image, each as a field of 0 and 1, the clearest first.
fn marks(maps: &RidgeMaps) -> Vec<Field<f32>> {
    let chance = blur(&(&maps.region.cells * &maps.clarity.cells), 1.5);
    let highest = chance.iter().copied().fold(0.0, f32::max);
    let inside = chance.mapv(|chance| chance > (OUTLINE_SHARE * highest).max(LEAST_CHANCE));
    // Marks that touch have hearts of their own, which the wider blur parts at the neck between them.
    let depth = blur(&inside.mapv(f32::from), NECK) * &chance;
    let deepest = depth.iter().copied().fold(0.0, f32::max);
    let mut free = depth.mapv(|depth| depth > HEART_SHARE * deepest);
    let mut patches: Vec<Vec<Cell>> = Vec::new();
    for start in ndarray::indices(free.dim()) {
        if std::mem::take(&mut free[start]) {
            patches.extend(spread(vec![vec![start]], &mut free));
        }
    }
    let mut free = inside;
    patches.iter().flatten().for_each(|&cell| free[cell] = false);
    let mut rated: Vec<(f32, Vec<Cell>)> = spread(patches, &mut free)
        .into_iter()
        .map(|patch| (patch.iter().map(|&cell| chance[cell].powi(2)).sum(), patch))
        .collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = rated.first().map_or(0.0, |best| LESSER_MARK * best.0);
    let drawn = |(_, patch): (f32, Vec<Cell>)| {
        let mut mark = maps.region.map(|_, _| 0.0);
        patch.into_iter().for_each(|cell| mark.cells[cell] = 1.0);
        mark
    };
    rated.into_iter().take(MOST_MARKS).filter(|(worth, _)| *worth >= least).map(drawn).collect()
}

type Cell = (usize, usize);

/// Grows all patches at the same pace into the `free` cells, and takes those cells.
fn spread(mut patches: Vec<Vec<Cell>>, free: &mut Array2<bool>) -> Vec<Vec<Cell>> {
    let mut frontier: VecDeque<(usize, Cell)> = patches
        .iter()
        .enumerate()
        .flat_map(|(number, patch)| patch.iter().map(move |&cell| (number, cell)))
        .collect();
    while let Some((number, (row, column))) = frontier.pop_front() {
        for cell in [
            (row + 1, column),
            (row.wrapping_sub(1), column),
            (row, column + 1),
            (row, column.wrapping_sub(1)),
        ] {
            if free.get_mut(cell).is_some_and(std::mem::take) {
                patches[number].push(cell);
                frontier.push_back((number, cell));
            }
        }
    }
    patches
}

/// The cells of any of the regions.
pub(super) fn union(regions: &[&Mask]) -> Mask {
    let corners = regions.iter().flat_map(|region| [region.bounds().min, region.bounds().max]);
    Field::from_fn(Bounds::around(corners).unwrap_or_default(), CELL, |at| {
        regions.iter().any(|region| region.contains(at))
    })
}

/// An outline around each row's outermost cells, with few enough vertices to edit.
pub(super) fn outline(region: &Mask) -> Polygon {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    let half = Point::new(region.step / 2.0, 0.0);
    for (row, cells) in region.cells.rows().into_iter().enumerate() {
        let mut inside = (0..cells.len()).filter(|&column| cells[column]);
        if let Some(first) = inside.next() {
            left.push(region.centre((row, first)) - half);
            right.push(region.centre((row, inside.next_back().unwrap_or(first))) + half);
        }
    }
    Polygon(left.into_iter().chain(right.into_iter().rev()).collect()).simplified(CELL)
}
