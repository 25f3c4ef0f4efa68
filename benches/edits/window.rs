//! The real window without a display, and a stopwatch.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use ridgeline::app::{App, Options, kit};

pub struct Window {
    pub harness: Harness<'static, App>,
    pub frames: Vec<Duration>,
}

impl Window {
    /// Starts on `file`, with its data in `folder`. Nothing has been waited for yet.
    pub fn new(file: &Path, folder: &Path, size: impl Into<Vec2>) -> Self {
        let (file, data_folder) = (Some(file.into()), folder.join("data"));
        let options = Options { file, ppi: None, data_folder, desktop_dialogs: false };
        let builder = Harness::builder().with_size(size).with_accessibility_check(false);
        let harness = builder.build_eframe(|context| App::new(&context.egui_ctx, options));
        Self { harness, frames: Vec::new() }
    }

    pub fn click(&mut self, name: &str) {
        self.harness.get_all_by_label(name).last().iter().for_each(|node| node.click_accesskit());
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Prints how long `act` took in all, background work included, and its longest frame.
    pub fn measure(&mut self, name: &str, act: impl FnOnce(&mut Self)) {
        let start = Instant::now();
        self.frames.clear();
        act(self);
        let longest = self.frames.iter().max().map_or(0.0, |frame| frame.as_secs_f32() * 1e3);
        println!(
            "{name:<44} longest frame {longest:6.1} ms   in all {:6.2} s",
            start.elapsed().as_secs_f32()
        );
    }

    pub fn frame(&mut self) {
        let start = Instant::now();
        self.harness.step();
        let shapes = self.harness.output().shapes.clone();
        std::hint::black_box(self.harness.ctx.tessellate(shapes, 1.0));
        self.frames.push(start.elapsed());
    }

    /// The event's frame, the work that it starts, and the frame that shows the result.
    pub fn time(&mut self, event: Event) -> Duration {
        let start = Instant::now();
        self.harness.event(event);
        self.frame();
        while kit::jobs_running(&self.harness.ctx) > 0 {
            std::thread::sleep(Duration::from_micros(200));
        }
        self.frame();
        start.elapsed()
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) -> Duration {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.time(Event::PointerButton { pos, button, pressed, modifiers })
    }

    pub fn settle(&mut self) {
        let mut quiet = 0;
        while quiet < 4 {
            self.frame();
            quiet += 1;
            while kit::jobs_running(&self.harness.ctx) > 0 {
                std::thread::sleep(Duration::from_millis(1));
                quiet = 0;
            }
        }
    }

    /// Drags through `path` with the tool of `key`. Gives the time of each move, then of the drop.
    pub fn drag(&mut self, key: Key, path: &[Pos2]) -> (Vec<Duration>, Duration) {
        self.harness.key_press(key);
        self.time(Event::PointerMoved(path[0]));
        self.button(path[0], true);
        let moves = path[1..].iter().map(|&at| self.time(Event::PointerMoved(at))).collect();
        let drop = self.button(path[path.len() - 1], false);
        self.settle();
        (moves, drop)
    }
}

pub fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let at =
        |share: f32| times[((times.len() - 1) as f32 * share).round() as usize].as_secs_f32() * 1e3;
    println!(
        "{name:<34} median {:6.1} ms   95th percentile {:6.1} ms   longest {:6.1} ms   n = {}",
        at(0.5),
        at(0.95),
        at(1.0),
        times.len()
    );
}
