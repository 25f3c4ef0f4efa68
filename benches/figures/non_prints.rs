//! Images that are no fingerprints. They share no code with the generator, on whose decoys and
//! backgrounds the models were trained.

use std::f32::consts::{PI, TAU};
use std::path::{Path, PathBuf};

use ab_glyph::{Font, FontRef, ScaleFont};
use engine::gallery::Latent;
use engine::geometry::{Point, Polygon};
use engine::print::{Markup, Minutia};
use engine::progress::Progress;
use engine::signal::blur;
use engine::stats::stream;
use engine::{analysis, formats, gallery};
use ndarray::Array2;
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::Outcome;
use crate::block::Target::AtMost;
use crate::block::{Block, COUNT};
use crate::rig::Rig;

const SIDE: usize = 416;
const FONTS: [&[u8]; 2] = [
    include_bytes!("../../crates/engine/assets/fonts/Inter-Regular.otf"),
    include_bytes!("../../crates/engine/assets/fonts/Inter-SemiBold.otf"),
];

/// The higher a value, the darker.
type Ink = Array2<f32>;
type Kind = (&'static str, fn(&mut Pcg64) -> Outcome<Ink>);

pub const KINDS: [Kind; 5] =
    [("noise", noise), ("ruled", ruled), ("text", text), ("stripes", stripes), ("weave", weave)];

/// A folder with `each` images of every kind, at 500 ppi.
pub fn write(rig: &Rig, kinds: &[Kind], each: usize) -> Outcome<PathBuf> {
    let folder = rig.empty_folder("non-prints")?;
    for (seed, (name, draw)) in (1..).zip(kinds) {
        for number in 0..each {
            let random = &mut stream(seed, number);
            let ink = draw(random)?;
            let (mean, spread) = (ink.mean().unwrap_or(0.0), ink.std(0.0).max(1e-6));
            let (contrast, grain) =
                (random.random_range(25.0..70.0), random.random_range(1.0..15.0));
            let image = image::GrayImage::from_fn(SIDE as u32, SIDE as u32, |x, y| {
                let grey = 170.0 - contrast * (ink[(y as usize, x as usize)] - mean) / spread;
                [(grey + random.random_range(-grain..grain)) as u8].into()
            });
            let file = folder.join(format!("{name}-{number}.png"));
            formats::write_image(&file, &image.into(), Some(500.0))?;
        }
    }
    Ok(folder)
}

/// Noise, ruled paper and text, each marked as a latent and searched.
pub fn search(rig: &Rig, gallery: &Path, block: &mut Block) -> Outcome {
    let files = formats::expand(&write(rig, &KINDS[..3], 4)?)?;
    let corners = [(40.0, 40.0), (376.0, 40.0), (376.0, 376.0), (40.0, 376.0)];
    let markup = Markup { roi: Polygon(corners.map(Point::from).into()), ..Markup::default() };
    let (mut standing_out, mut confident, mut refused) = (0_u32, 0, 0);
    for file in &files {
        formats::write_markup(&formats::markup_path(file), &markup)?;
        let latent = Latent::open(file, None)?.remove(0);
        match gallery::SearchRequest::default().query(&latent, &Progress::default()) {
            Err(gallery::Error::Analysis(analysis::Error::TooLittle)) => refused += 1,
            examined => {
                let analysis = examined?.analysis.ok_or("no image")?;
                let minutiae = &analysis.hypotheses[0].ridges.minutiae;
                confident += minutiae.iter().filter(|m| m.confidence >= Minutia::CONFIDENT).count();
                for row in rig.csv(&[&"search", &gallery, file, &"--top=1"])?.rows() {
                    standing_out += u32::from(row.number::<f32>("chance")? < gallery::STANDS_OUT);
                }
            }
        }
    }
    let name =
        format!("Rows that stand out for {} images of noise, ruled paper and text", files.len());
    block.figure(name, f64::from(standing_out), COUNT, AtMost(0.0));
    block.figure("Confident minutiae in them", confident as f64, COUNT, AtMost(0.0));
    block.fact("Of those images, too little to search", refused);
    Ok(())
}

/// Paints by the distances along and across a random direction.
fn turned(random: &mut Pcg64, ink: impl Fn(f32, f32) -> f32) -> Ink {
    let angle = random.random_range(0.0..PI);
    Ink::from_shape_fn((SIDE, SIDE), |(y, x)| {
        let at = Point::new(x as f32, y as f32).rotated(angle);
        ink(at.x, at.y)
    })
}

fn noise(random: &mut Pcg64) -> Outcome<Ink> {
    let white = Ink::from_shape_simple_fn((SIDE, SIDE), || random.random());
    Ok(blur(&white, random.random_range(0.3..4.0)))
}

fn ruled(random: &mut Pcg64) -> Outcome<Ink> {
    let (spacing, width) = (random.random_range(9.0..60.0), random.random_range(2.0..4.0));
    Ok(blur(&turned(random, |_, across| f32::from(across.rem_euclid(spacing) < width)), 0.7))
}

fn stripes(random: &mut Pcg64) -> Outcome<Ink> {
    let (period, sway) = (random.random_range(6.0..24.0), random.random_range(0.0..8.0));
    Ok(turned(random, |along, across| {
        (TAU * (across + sway * (along / 40.0).sin()) / period).sin()
    }))
}

/// Cloth, dots or checks, under blotches.
fn weave(random: &mut Pcg64) -> Outcome<Ink> {
    let [warp, weft] = [(); 2].map(|()| TAU / random.random_range(6.0..30.0));
    let mix: f32 = random.random();
    let threads = turned(random, |along, across| {
        let [a, b] = [(along * warp).sin(), (across * weft).sin()];
        mix * a * b + (1.0 - mix) * a.max(b)
    });
    Ok(threads + 6.0 * noise(random)?)
}

fn text(random: &mut Pcg64) -> Outcome<Ink> {
    let size: f32 = random.random_range(12.0..48.0);
    let font = FontRef::try_from_slice(FONTS[random.random_range(0..FONTS.len())])?;
    let (font, mut sheet) = (font.as_scaled(size), Ink::zeros((SIDE, SIDE)));
    for line in 1..=(SIDE as f32 / size) as usize {
        let mut x = 0.0;
        while x < SIDE as f32 {
            let letter =
                if random.random_bool(0.18) { ' ' } else { random.random_range('a'..='z') };
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = (x, line as f32 * size).into();
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let at = (corner.y as usize + y as usize, corner.x as usize + x as usize);
                sheet.get_mut(at).into_iter().for_each(|ink| *ink += cover);
            });
        }
    }
    let wrapped = |distance: f32| distance.rem_euclid(SIDE as f32) as usize % SIDE;
    Ok(blur(&turned(random, |along, across| sheet[(wrapped(across), wrapped(along))]), 0.6))
}
