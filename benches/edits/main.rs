//! How long the window takes from an edit to its finished pixels, and on large inputs.
//!
//! The real window is driven without a display. A time runs from the pointer event, through the
//! frame that takes it and the work that it starts, to the end of the tessellation of the frame that
//! shows the result. The graphics card's own drawing is not included.

mod gallery;
mod large;
mod sliders;
mod window;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Parser;
use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use engine::formats;
use engine::geometry::{Bounds, Point};
use engine::print::PatternClass;
use engine::synth::{Finger, Grade};
use ridgeline::app::kit::{Transform, View};
use window::{Window, report};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const LAPTOP: [f32; 2] = [1366.0, 768.0];
const SIZE: Point = Point::new(800.0, 768.0);
const REGION: f32 = 400.0;

#[derive(Parser)]
struct Args {
    /// Time only opening and scrolling this gallery
    #[arg(long, value_name = "FILE")]
    gallery: Option<PathBuf>,
    /// The same, on a gallery of this many copies of a generated print
    #[arg(long, value_name = "N", conflicts_with = "gallery")]
    copies: Option<usize>,
    /// Time only the darkroom's sliders
    #[arg(long)]
    sliders: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Outcome {
    let (args, scratch) = (Args::parse(), tempfile::tempdir()?);
    let folder = scratch.path();
    let copies = args.copies.map(|count| gallery::of_copies(folder, count)).transpose()?;
    if let Some(file) = args.gallery.or(copies) {
        return gallery::browse(&file, folder);
    }
    sliders::sliders(folder)?;
    if args.sliders {
        return Ok(());
    }
    edits(folder)?;
    large::images(folder)?;
    large::case(folder)
}

fn edits(folder: &Path) -> Outcome {
    let latent = Finger::of_class(1, 1, PatternClass::LeftLoop).latent(0, Grade::Bad);
    let mut sheet = image::GrayImage::new(SIZE.x as u32, SIZE.y as u32);
    image::imageops::tile(&mut sheet, &latent.print.pixels.to_luma8());
    let file = folder.join("latent.png");
    formats::write_image(&file, &sheet.into(), Some(500.0))?;

    let mut window = Window::new(&file, folder, LAPTOP);
    window.settle();
    window.click("Flow");
    window.frames.clear();

    let pane = window.harness.get_by_label("Latent").rect();
    let view =
        View::default().fitting(Bounds { min: Point::default(), max: SIZE }, pane.size() * 0.97);
    let transform = Transform::new(view, pane, 1.0);
    let core = transform
        .to_screen(latent.markup.cores.first().copied().unwrap_or(Point::new(288.0, 288.0)));
    let regions = |window: &mut Window| -> Vec<Duration> {
        let region = |step: u8| {
            let corner = Point::new(70.0 + f32::from(step), 110.0 - f32::from(step));
            let corners = [(0.0, 0.0), (REGION, 0.0), (REGION, REGION), (0.0, REGION)];
            window.drag(Key::F, &corners.map(|step| transform.to_screen(corner + step.into()))).1
        };
        (0..30).map(region).collect()
    };
    report("New region, nothing else marked", regions(&mut window));
    window.drag(Key::C, &[core]);
    report("New region, core marked", regions(&mut window));
    let circling = (0..=120_u8)
        .map(|step| f32::from(step) / 8.0)
        .map(|turn| core + vec2(turn.sin(), 1.0 - turn.cos()) * 30.0);
    report("Core dragged", window.drag(Key::V, &circling.collect::<Vec<_>>()).0.split_off(4));
    let hypotheses =
        window.harness.state_mut().shell.analysis().map_or(0, |analysis| analysis.hypotheses.len());
    report("One frame", window.frames);
    println!("{hypotheses} hypotheses, {} threads", rayon::current_num_threads());
    Ok(())
}
