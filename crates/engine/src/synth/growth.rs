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
use super::links::{Link, Links, NEIGHBOURS, phasor, settle_row};
use super::noise::Noise;
use super::random::Random;
use crate::geometry::{Bounds, Direction, Orientation, Point};
use crate::print::{Field, FlowField, Minutia, MinutiaKind};
use crate::signal::simd::vectorised;

/// The area of a finger's skin, in square pixels.
const FINGER_AREA: f32 = 400_000.0;
const SIDE: usize = 4;
pub(super) const STEP: f32 = SIDE as f32;

#[derive(Clone, Copy)]
struct Cell {
    phasor: Complex32,
    /// Across the ridges, in turns a pixel.
    wave: Point,
}

/// The ridges of one stretch of skin.
#[derive(Clone)]
pub(super) struct Ridges(Field<Cell>);

impl Ridges {
    /// `course` gives a unit step along the ridges at a point, and their period.
    pub fn grow(
        random: &mut Random,
        bounds: Bounds,
        course: impl Fn(Point) -> (Point, f32),
    ) -> Self {
        let mut ridges = Self(Field::from_fn(bounds, STEP, |at| {
            let (along, period) = course(at);
            let wave = Point::new(-along.y, along.x) * period.recip();
            Cell { phasor: phasor(random.between(0.0, 1.0)) * 0.1, wave }
        }));
        let links = ridges.links();
        // Longer growth lets more pairs of minutiae meet and cancel.
        ridges.settle(&links, 20 + random.below(20));
        let fingers = (bounds.size().x * bounds.size().y / FINGER_AREA).round().max(1.0);
        for _ in 0..(3 + random.below(18)) * fingers as usize {
            let at = Point::new(random.normal(), random.normal()) * (130.0 * fingers.sqrt());
            ridges.add_pair(at, random.sign() * random.between(7.0, 18.0));
        }
        ridges.settle(&links, 1);
        ridges.roughen(random);
        ridges
    }

    /// Shifts the ridges sideways by a fraction of a pixel here and there: real ones wander.
    fn roughen(&mut self, random: &mut Random) {
        let (size, [x, y]) = (random.between(0.15, 0.6), [(); 2].map(|()| Noise::new(random, 5.0)));
        self.0 = self.0.map(|at, cell| {
            let shift = Point::new(x.at(at), y.at(at)) * size;
            Cell { phasor: cell.phasor * phasor(cell.wave.dot(shift)), ..*cell }
        });
    }

    /// The cell at `step` from `cell` and the link from it. Edge cells stand in for those beyond.
    #[inline(always)]
    fn neighbour(&self, (row, column): (usize, usize), step: (isize, isize)) -> (&Cell, Link) {
        let cells = &self.0.cells;
        let other = (
            row.saturating_add_signed(step.0).min(cells.nrows() - 1),
            column.saturating_add_signed(step.1).min(cells.ncols() - 1),
        );
        let offset = Point::new(
            (other.1 as i32 - column as i32) as f32,
            (other.0 as i32 - row as i32) as f32,
        ) * STEP;
        (&cells[other], Link::new(cells[(row, column)].wave, cells[other].wave, offset))
    }

    /// The links to the inner cells of each inner row, one neighbour after another. They weigh more
    /// along the ridges, which keeps them smooth, and sum to one.
    fn links(&self) -> Vec<[Links; 8]> {
        let (rows, columns) = self.0.cells.dim();
        let waves: Vec<Point> = self.0.cells.iter().map(|cell| cell.wave).collect();
        let line = |row: usize, first: usize| &waves[row * columns + first..][..columns - 2];
        let to_row = |row: usize| {
            let mut totals = vec![0.0; columns - 2];
            let mut links = NEIGHBOURS.map(|(down, across)| {
                let from = line(row.wrapping_add_signed(down), (1 + across) as usize);
                let step = Point::new(across as f32, down as f32);
                vectorised!(Links::new(line(row, 1), from, step, &mut totals))
            });
            for part in links.iter_mut().flat_map(|links| [&mut links.re, &mut links.im]) {
                part.iter_mut().zip(&totals).for_each(|(part, total)| *part /= total);
            }
            links
        };
        (1..rows - 1).map(to_row).collect()
    }

    fn settle(&mut self, links: &[[Links; 8]], rounds: usize) {
        let columns = self.0.cells.ncols();
        let mut re: Vec<f32> = self.0.cells.iter().map(|cell| cell.phasor.re).collect();
        let mut im: Vec<f32> = self.0.cells.iter().map(|cell| cell.phasor.im).collect();
        for (row, links) in (0..rounds).flat_map(|_| (1..).zip(links)) {
            for parity in 0..2 {
                vectorised!(settle_row(&mut re, &mut im, (row, columns), links, parity));
            }
        }
        for ((cell, re), im) in self.0.cells.iter_mut().zip(re).zip(im) {
            cell.phasor = Complex32::new(re, im);
        }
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

    /// The cosine of the phase at every pixel between the cells' centres.
    pub fn drawn(&self) -> Field<f32> {
        let (rows, columns) = self.0.cells.dim();
        let width = (columns - 1) * SIDE;
        let mut pixels = vec![0.0; (rows - 1) * SIDE * width];
        for (row, band) in pixels.chunks_exact_mut(SIDE * width).enumerate() {
            vectorised!(for column in 0..columns - 1 {
                let square = self.draw_square((row, column));
                for (line, values) in square.as_chunks::<SIDE>().0.iter().enumerate() {
                    band[line * width + column * SIDE..][..SIDE].copy_from_slice(values);
                }
            });
        }
        let cells = Array2::from_shape_vec(((rows - 1) * SIDE, width), pixels).unwrap_or_default();
        Field { origin: self.0.centre((0, 0)), step: 1.0, cells }
    }

    #[inline(always)]
    fn draw_square(&self, (row, column): (usize, usize)) -> [f32; SIDE * SIDE] {
        const ACROSS: [f32; SIDE * SIDE] =
            [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5];
        const DOWN: [f32; SIDE * SIDE] =
            [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5, 2.5, 2.5, 2.5, 2.5, 3.5, 3.5, 3.5, 3.5];
        let first = self.0.cells[(row, column)].wave;
        let (mut re, mut im) = ([0.0; SIDE * SIDE], [0.0; SIDE * SIDE]);
        for (below, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let cell = self.0.cells[(row + below, column + right)];
            let sense = 1.0_f32.copysign(cell.wave.dot(first));
            let corner = Point::new(right as f32, below as f32) * STEP;
            for pixel in 0..SIDE * SIDE {
                let offset = Point::new(ACROSS[pixel], DOWN[pixel]) - corner;
                let weight = (1.0 - offset.x.abs() / STEP) * (1.0 - offset.y.abs() / STEP);
                let value = cell.phasor * phasor(cell.wave.dot(offset)) * weight;
                re[pixel] += value.re;
                im[pixel] += value.im * sense;
            }
        }
        for (re, im) in re.iter_mut().zip(im) {
            *re /= (*re * *re + im * im + 0.004).sqrt();
        }
        re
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

    pub fn minutiae(&self, flow: &FlowField, drawn: &Field<f32>) -> Vec<Minutia> {
        let (rows, columns) = self.0.cells.dim();
        let squares =
            (2..rows - 3).flat_map(|row| (2..columns - 3).map(move |column| (row, column)));
        squares.filter_map(|square| self.vortex(square, flow, drawn)).collect()
    }

    /// The minutia in the square of cells whose top left is `square`, if the phase winds there.
    fn vortex(
        &self,
        square: (usize, usize),
        flow: &FlowField,
        drawn: &Field<f32>,
    ) -> Option<Minutia> {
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
        let on_ridge = drawn.sample(at + crowded * 5.0) < drawn.sample(at - crowded * 5.0);
        let kind = if on_ridge { MinutiaKind::Ending } else { MinutiaKind::Bifurcation };
        Some(Minutia { at, direction: Direction::of(crowded), kind, confidence: 1.0 })
    }
}
