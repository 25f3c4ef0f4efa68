//! Writes squares of natural and altered skin to standard output, for `training/alteration.py`.
//!
//! Each is 128 by 128 grey levels at 250 ppi, then a byte for each cell of four of those pixels:
//! 0 for natural skin, 1 for altered skin and 2 for neither.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Parser;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use ridgeline_engine::formats::load_print;
use ridgeline_engine::geometry::{Bounds, Point};
use ridgeline_engine::pattern::alteration::{Change, Specimen};
use ridgeline_engine::print::{Channel, Field, Print, picture};
use ridgeline_engine::signal::pool;
use ridgeline_engine::synth::{Alteration, Surgery};

const SQUARE: Bounds = Bounds { min: Point::new(0.0, 0.0), max: Point::new(256.0, 256.0) };

#[derive(Parser)]
struct Args {
    squares: usize,
    /// How many fingers to generate.
    fingers: usize,
    /// Natural prints at 500 ppi, to use beside the generated ones.
    prints: Vec<PathBuf>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Args { squares, fingers, prints } = Args::parse();
    let mut sources: Vec<Print> =
        (0..fingers).map(|n| Specimen::rolled(Specimen::SEED + 1, n)).collect();
    for path in prints {
        sources.push(load_print(&path, None)?.0);
    }
    let mut random = Pcg64Mcg::seed_from_u64(Specimen::SEED);
    for (seed, source) in (0..squares as u64).zip(sources.iter().cycle()) {
        let (print, change) = altered(square(source, &mut random), seed, &mut random);
        let grey = pool(&print.grey(Channel::Luminance), 2);
        let label = |at| change.as_ref().map_or(Some(false), |change| change.shows_at(at));
        let labels = Field::from_fn(SQUARE, 8.0, |at| label(at).map_or(2, u8::from));
        let bytes = grey.iter().map(|grey| (255.0 * grey + 0.5) as u8).chain(labels.cells);
        io::stdout().write_all(&bytes.collect::<Vec<u8>>())?;
    }
    Ok(())
}

/// Any part of the print, at any angle and somewhat larger or smaller, often in harsh contrast.
fn square(source: &Print, random: &mut Pcg64Mcg) -> Print {
    let grey =
        Field { origin: Point::default(), step: 1.0, cells: source.grey(Channel::Luminance) };
    let (size, mean) = (grey.bounds().size(), grey.cells.mean().unwrap_or(0.5));
    let blank = grey.cells.row(0).fold(mean, |most, &grey| most.max(grey));
    let centre = Point::new(
        size.x * random.random_range(0.25..0.75),
        size.y * random.random_range(0.25..0.75),
    );
    let across =
        Point::new(random.random_range(0.8..1.3), 0.0).rotated(random.random_range(0.0..6.3));
    let down = Point::new(-across.y, across.x);
    let square = Field::from_fn(SQUARE, 1.0, |at| {
        let Point { x, y } = at - SQUARE.centre();
        let from = centre + across * x + down * y;
        grey.get(from).map_or(blank, |_| grey.sample(from))
    });
    let (mean, spread) = (square.cells.mean().unwrap_or(0.5), square.cells.std(0.0).max(0.02));
    let (middle, gain) = match random.random_bool(0.5) {
        true => {
            (mean + spread * random.random_range(-0.6..0.3), random.random_range(0.3..0.8) / spread)
        }
        false => (mean, random.random_range(0.12..0.25) / spread),
    };
    let pixels = picture(&square.cells.mapv(|grey| (0.5 + gain * (grey - middle)).clamp(0.0, 1.0)));
    Print { pixels: Arc::new(pixels), ..source.clone() }
}

fn altered(print: Print, seed: u64, random: &mut Pcg64Mcg) -> (Print, Option<Change>) {
    use Alteration::*;
    let kinds = [Sham, Obliteration, Obliteration, ZCut, ZCut, Rotation, Transplant, Imitation];
    let Some(&kind) = kinds.get(random.random_range(0..kinds.len() + 2)) else {
        return (print, None);
    };
    let (least, most): (f32, f32) = match kind {
        ZCut => (0.08, 0.4),
        Imitation => (0.35, 0.8),
        _ => (0.15, 0.7),
    };
    let size = least * (most / least).powf(random.random());
    let seams = kind == Sham || random.random_bool(0.5);
    let altered = kind.apply(&print, &Surgery { size: (size, size), seams, seed, varied: true });
    (altered.print, Change::new(kind, altered.outline))
}
