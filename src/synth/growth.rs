//! Ridges as the phase of a complex field, grown from noise along a flow.
//!
//! Each cell holds a phasor and the wave vector that the pattern asks for. Cells repeatedly adopt
//! the phase that their neighbours predict for them. Where the predictions cannot be reconciled a
//! vortex remains, and a vortex of phase is a minutia (Larkin and Fletcher, 2007). A wave vector's
//! sign is arbitrary, so a neighbour whose vector points the other way is conjugated.

use std::f32::consts::TAU;

use ndarray::Array2;
use rustfft::num_complex::Complex32;

use super::blur;
use super::dice::Dice;
use super::noise::{Noise, cos_sin};
use super::pattern::Pattern;
use crate::geometry::{Bounds, Direction, Orientation, Point};
use crate::print::{Field, FlowField, Minutia, MinutiaKind};

/// The skin that is grown, in pixels from the middle of the pad.
pub(super) const SKIN: Bounds =
    Bounds { min: Point::new(-300.0, -320.0), max: Point::new(300.0, 340.0) };
const STEP: f32 = 4.0;
const NEIGHBOURS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];

#[derive(Clone, Copy)]
struct Cell {
    phasor: Complex32,
    /// Across the ridges, in turns a pixel.
    wave: Point,
}

/// How a neighbour's phasor becomes its prediction for a cell.
#[derive(Clone, Copy, Default)]
struct Link {
    turn: Complex32,
    /// -1 to conjugate first.
    sense: f32,
}

impl Link {
    /// From the cell `from`, which lies `offset` away from the cell `to`.
    fn new(to: &Cell, from: &Cell, offset: Point) -> Self {
        let sense = 1.0_f32.copysign(to.wave.dot(from.wave));
        Self { turn: phasor(-0.5 * (to.wave + from.wave * sense).dot(offset)), sense }
    }

    fn carry(self, phasor: Complex32) -> Complex32 {
        Complex32::new(phasor.re, phasor.im * self.sense) * self.turn
    }
}

fn phasor(turns: f32) -> Complex32 {
    let [cos, sin] = cos_sin(turns);
    Complex32::new(cos, sin)
}

/// The ridges of one finger.
#[derive(Clone)]
pub(super) struct Ridges(Field<Cell>);

impl Ridges {
    pub fn grow(dice: &mut Dice, pattern: &Pattern) -> Self {
        let mut ridges = Self(Field::from_fn(SKIN, STEP, |at| {
            let along = pattern.orientation(at).unit();
            let wave = Point::new(-along.y, along.x) * pattern.period(at, along).recip();
            Cell { phasor: phasor(dice.between(0.0, 1.0)) * 0.1, wave }
        }));
        let links = ridges.links();
        // Longer growth lets more pairs of minutiae meet and cancel.
        ridges.settle(&links, 20 + dice.below(20));
        for _ in 0..3 + dice.below(18) {
            let at = Point::new(dice.normal(), dice.normal()) * 130.0;
            ridges.add_pair(at, dice.sign() * dice.between(7.0, 18.0));
        }
        ridges.settle(&links, 1);
        ridges.roughen(dice);
        ridges
    }

    /// Shifts the ridges sideways by a fraction of a pixel here and there: real ones wander.
    fn roughen(&mut self, dice: &mut Dice) {
        let (size, [x, y]) = (dice.between(0.15, 0.6), [(); 2].map(|()| Noise::new(dice, 5.0)));
        self.0 = self.0.map(|at, cell| {
            let shift = Point::new(x.at(at), y.at(at)) * size;
            Cell { phasor: cell.phasor * phasor(cell.wave.dot(shift)), ..*cell }
        });
    }

    /// The cell at `step` from `cell` and the link from it. Edge cells stand in for those beyond.
    fn neighbour(&self, (row, column): (usize, usize), step: (isize, isize)) -> (&Cell, Link) {
        let cells = &self.0.cells;
        let other = (
            row.saturating_add_signed(step.0).min(cells.nrows() - 1),
            column.saturating_add_signed(step.1).min(cells.ncols() - 1),
        );
        let offset = Point::new(other.1 as f32 - column as f32, other.0 as f32 - row as f32) * STEP;
        (&cells[other], Link::new(&cells[(row, column)], &cells[other], offset))
    }

    /// Links weigh more along the ridges, which keeps them smooth, and sum to one.
    fn links(&self) -> Array2<[Link; 8]> {
        Array2::from_shape_fn(self.0.cells.dim(), |cell| {
            let wave = self.0.cells[cell].wave;
            let weights = NEIGHBOURS.map(|(down, across)| {
                let step = Point::new(across as f32, down as f32);
                let crossing = step.dot(wave).powi(2) / (step.dot(step) * wave.dot(wave));
                (1.0 - 0.7 * crossing) / step.dot(step)
            });
            let total: f32 = weights.iter().sum();
            std::array::from_fn(|index| {
                let link = self.neighbour(cell, NEIGHBOURS[index]).1;
                Link { turn: link.turn * (weights[index] / total), ..link }
            })
        })
    }

    fn settle(&mut self, links: &Array2<[Link; 8]>, rounds: usize) {
        let (rows, columns) = links.dim();
        let mut phasors: Vec<Complex32> = self.0.cells.iter().map(|cell| cell.phasor).collect();
        let strides = NEIGHBOURS.map(|(down, across)| down * columns as isize + across);
        for _ in 0..rounds {
            // Alternate cells first: an update then never waits for the one before it.
            for (row, first) in (1..rows - 1).flat_map(|row| [(row, 1), (row, 2)]) {
                for column in (first..columns - 1).step_by(2) {
                    let index = row * columns + column;
                    let predictions = links[(row, column)].iter().zip(strides);
                    let mean: Complex32 = predictions
                        .map(|(link, stride)| {
                            link.carry(phasors[index.wrapping_add_signed(stride)])
                        })
                        .sum();
                    // Saturates softly, so that vortices slide instead of sticking to the grid.
                    phasors[index] = mean * (1.5 / (1.0 + 1.25 * mean.norm_sqr()).sqrt());
                }
            }
        }
        self.0.cells.iter_mut().zip(phasors).for_each(|(cell, phasor)| cell.phasor = phasor);
    }

    /// Two opposite vortices `half` either side of `at`: a short ridge, a lake, a spur or a crossover.
    fn add_pair(&mut self, at: Point, half: f32) {
        const REACH: usize = 10;
        let Some((row, column)) = self.0.cell(at) else { return };
        let wave = self.0.cells[(row, column)].wave;
        let along = Point::new(wave.y, -wave.x) * (half / wave.length());
        let (rows, columns) = self.0.cells.dim();
        for row in row.saturating_sub(REACH)..(row + REACH + 1).min(rows) {
            for column in column.saturating_sub(REACH)..(column + REACH + 1).min(columns) {
                let offset = self.0.centre((row, column)) - at;
                let [a, b] = [offset - along, offset + along].map(|p| Complex32::new(p.x, p.y));
                let fade = super::ramp((30.0 - offset.length()) / 10.0);
                let cell = &mut self.0.cells[(row, column)];
                let turns = (a * b.conj()).arg() / TAU * fade;
                cell.phasor *= phasor(turns * 1.0_f32.copysign(cell.wave.dot(wave)));
            }
        }
    }

    /// The cosine of the phase: -1 on the crest of a ridge, 1 at the bottom of a valley.
    pub fn wave(&self, at: Point) -> f32 {
        let (rows, columns) = self.0.cells.dim();
        let grid = (at - self.0.origin) * STEP.recip() - Point::new(0.5, 0.5);
        let (x, y) =
            (grid.x.clamp(0.0, columns as f32 - 1.01), grid.y.clamp(0.0, rows as f32 - 1.01));
        let (row, column) = (y as u32 as usize, x as u32 as usize);
        let (across, down) = (x - column as f32, y - row as f32);
        let first = self.0.cells[(row, column)].wave;
        let corner = |below: usize, right: usize, weight: f32| {
            let cell = &self.0.cells[(row + below, column + right)];
            let offset = Point::new(across - right as f32, down - below as f32) * STEP;
            let value = cell.phasor * phasor(cell.wave.dot(offset)) * weight;
            Complex32::new(value.re, value.im * 1.0_f32.copysign(cell.wave.dot(first)))
        };
        let sum = corner(0, 0, (1.0 - across) * (1.0 - down))
            + corner(0, 1, across * (1.0 - down))
            + corner(1, 0, (1.0 - across) * down)
            + corner(1, 1, across * down);
        sum.re / (sum.norm_sqr() + 0.004).sqrt()
    }

    /// The flow and period of the ridges as grown, which stray a little from those asked for.
    pub fn measure(&self) -> (FlowField, Field<f32>) {
        let waves = Array2::from_shape_fn(self.0.cells.dim(), |index| {
            let cell = &self.0.cells[index];
            let lead = |step| {
                let (other, link) = self.neighbour(index, step);
                (link.carry(other.phasor) * cell.phasor.conj()).im
            };
            let excess = Point::new(lead((0, 1)) - lead((0, -1)), lead((1, 0)) - lead((-1, 0)));
            cell.wave + excess * (0.5 / (STEP * TAU))
        });
        let smooth = |part: fn(Point) -> f32| blur(&waves.mapv(part), 1.2);
        let cos = smooth(|wave| (wave.y * wave.y - wave.x * wave.x) / wave.dot(wave));
        let sin = smooth(|wave| 2.0 * wave.x * wave.y / wave.dot(wave));
        let flow = ndarray::Zip::from(&cos).and(&sin).map_collect(|&cos, &sin| [cos, sin]);
        (self.0.with(flow), self.0.with(smooth(Point::length).mapv(f32::recip)))
    }

    pub fn minutiae(&self, flow: &FlowField) -> Vec<Minutia> {
        let (rows, columns) = self.0.cells.dim();
        let squares =
            (2..rows - 3).flat_map(|row| (2..columns - 3).map(move |column| (row, column)));
        squares.filter_map(|square| self.vortex(square, flow)).collect()
    }

    /// The minutia in the square of cells whose top left is `square`, if the phase winds there.
    fn vortex(&self, square: (usize, usize), flow: &FlowField) -> Option<Minutia> {
        const CORNERS: [(isize, isize); 4] = [(0, 0), (0, 1), (1, 1), (1, 0)];
        let values = CORNERS.map(|step| {
            let (cell, link) = self.neighbour(square, step);
            link.carry(cell.phasor)
        });
        let steps: [Complex32; 4] = std::array::from_fn(|i| values[(i + 1) % 4] * values[i].conj());
        if steps.iter().all(|step| step.re > 0.0) {
            return None;
        }
        let winding = (steps.iter().map(|step| step.arg()).sum::<f32>() / TAU).round();
        let at = self.0.centre(square) + Point::new(0.5, 0.5) * STEP;
        let [cos, sin] = flow.sample(at);
        // At a core or a delta the flow has no direction to give a minutia.
        if winding == 0.0 || cos.hypot(sin) < 0.6 {
            return None;
        }
        let wave = self.0.cells[square].wave;
        let along = Orientation::from_doubled([cos, sin]).unit();
        let crowded = along * (winding * along.dot(Point::new(wave.y, -wave.x))).signum();
        let on_ridge = self.wave(at + crowded * 5.0) < self.wave(at - crowded * 5.0);
        let kind = if on_ridge { MinutiaKind::Ending } else { MinutiaKind::Bifurcation };
        Some(Minutia { at, direction: Direction::of(crowded), kind, confidence: 1.0 })
    }
}
