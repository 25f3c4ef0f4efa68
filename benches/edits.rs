//! How long the window takes from an edit to its finished pixels.
//!
//! The real window is driven without a display. A time runs from the pointer event, through the
//! frame that takes it and the work that it starts, to the end of the tessellation of the frame that
//! shows the result. The graphics card's own drawing is not included.

use std::error::Error;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use ridgeline::app::kit::{self, Transform, View};
use ridgeline::app::{App, Options};
use ridgeline::formats;
use ridgeline::geometry::{Bounds, Point};
use ridgeline::print::PatternClass;
use ridgeline::synth::{Finger, Grade};

const SIZE: Point = Point::new(800.0, 768.0);
const REGION: f32 = 400.0;

struct Window {
    harness: Harness<'static, App>,
    frames: Vec<Duration>,
}

impl Window {
    fn frame(&mut self) {
        let start = Instant::now();
        self.harness.step();
        let shapes = self.harness.output().shapes.clone();
        std::hint::black_box(self.harness.ctx.tessellate(shapes, 1.0));
        self.frames.push(start.elapsed());
    }

    /// The event's frame, the work that it starts, and the frame that shows the result.
    fn time(&mut self, event: Event) -> Duration {
        let start = Instant::now();
        self.harness.event(event);
        self.frame();
        while kit::jobs_running(&self.harness.ctx) > 0 {
            std::thread::sleep(Duration::from_micros(200));
        }
        self.frame();
        start.elapsed()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) -> Duration {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.time(Event::PointerButton { pos, button, pressed, modifiers })
    }

    fn settle(&mut self) {
        (0..6).for_each(|_| _ = self.time(Event::PointerGone));
    }

    /// Drags through `path` with the tool of `key`. Gives the time of each move, then of the drop.
    fn drag(&mut self, key: Key, path: &[Pos2]) -> (Vec<Duration>, Duration) {
        self.harness.key_press(key);
        self.time(Event::PointerMoved(path[0]));
        self.button(path[0], true);
        let moves = path[1..].iter().map(|&at| self.time(Event::PointerMoved(at))).collect();
        let drop = self.button(path[path.len() - 1], false);
        self.settle();
        (moves, drop)
    }
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let at =
        |share: f32| times[((times.len() - 1) as f32 * share).round() as usize].as_secs_f32() * 1e3;
    println!(
        "{name:<34} median {:6.1} ms   95th percentile {:6.1} ms   n = {}",
        at(0.5),
        at(0.95),
        times.len()
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let latent = Finger::of_class(1, 1, PatternClass::LeftLoop).latent(0, Grade::Bad);
    let mut sheet = image::GrayImage::new(SIZE.x as u32, SIZE.y as u32);
    image::imageops::tile(&mut sheet, &latent.print.pixels.to_luma8());
    let file = folder.path().join("latent.png");
    formats::write_image(&file, &sheet.into(), Some(500.0))?;

    let data_folder = folder.path().join("data");
    let options = Options { file: Some(file), ppi: None, data_folder, desktop_dialogs: false };
    let builder = Harness::builder().with_size([1366.0, 768.0]).with_accessibility_check(false);
    let harness = builder.build_eframe(|context| App::new(&context.egui_ctx, options));
    let mut window = Window { harness, frames: Vec::new() };
    window.settle();
    window.harness.get_by_label("Flow").click_accesskit();
    window.settle();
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
