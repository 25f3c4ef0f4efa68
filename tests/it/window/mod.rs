//! The window, driven as a user would.

mod access;
mod agencies;
mod analyse;
mod bad_input;
#[cfg(feature = "cluster")]
mod cluster;
mod darkroom;
mod days;
mod evaluate;
mod files;
mod first_steps;
mod frame;
mod gallery;
mod record;
mod search;
mod short_path;
mod train;
mod viewer;
mod worklist;

use std::path::PathBuf;
use std::sync::LazyLock;

use casework::{Case, Mark};
use egui::Pos2;
use egui_kittest::kittest::Queryable;
use engine::formats;
use engine::gallery::{Gallery, Submission};
use engine::geometry::{Bounds, Point};
use engine::print::Markup;
use engine::progress::Progress;
use engine::synth::{Finger, Grade, Impression};
use ridgeline::app::kit::{Transform, View};

use crate::driver::Window;
use crate::support::Scratch;

const SEED: u64 = 2;
const MATE: u64 = 17;
const FINGERS: std::ops::Range<u64> = 15..20;

fn latent() -> Impression {
    static LATENT: LazyLock<Impression> =
        LazyLock::new(|| Finger::new(SEED, MATE).latent(0, Grade::Good));
    LATENT.clone()
}

fn save(scratch: &Scratch, name: &str, impression: &Impression, ppi: Option<f32>) -> PathBuf {
    let path = scratch.write(name, []);
    formats::write_image(&path, &impression.print.pixels, ppi).unwrap();
    path
}

/// `latent.png`, with its true markup beside it.
fn marked_latent(scratch: &Scratch) -> PathBuf {
    scratch.write_print("latent.png", &latent(), true)
}

/// `prints/finger-N.png`.
fn rolled(scratch: &Scratch, finger: u64) -> PathBuf {
    let name = format!("prints/finger-{finger}.png");
    scratch.write_print(&name, &Finger::new(SEED, finger).rolled(0), false)
}

fn gallery_of(scratch: &Scratch, fingers: impl Iterator<Item = u64>) -> (Gallery, PathBuf) {
    let path = scratch.path("prints.gallery");
    let gallery = Gallery::open_or_create(&path).unwrap();
    let prints: Vec<_> = fingers.map(|finger| Submission::file(rolled(scratch, finger))).collect();
    assert_eq!(gallery.enroll(&prints, &Progress::default()).unwrap().refused, []);
    (gallery, path)
}

impl Window {
    fn case(&self) -> &Case {
        &self.state().shell.case
    }

    fn mark(&self) -> &Mark {
        let shell = &self.state().shell;
        shell.case.mark(shell.mark.unwrap()).unwrap()
    }

    fn markup(&self) -> Markup {
        self.mark().markup().clone()
    }

    /// Where pixels of an image of `size` lie while `pane` shows all of it.
    fn placing(&self, pane: &str, size: (u32, u32)) -> impl Fn(Point) -> Pos2 + use<> {
        let pane = self.get_by_label(pane).rect();
        let whole = Bounds { min: Point::default(), max: Point::new(size.0 as f32, size.1 as f32) };
        let transform =
            Transform::new(View::default().fitting(whole, pane.size() * 0.97), pane, 1.0);
        move |at| transform.to_screen(at)
    }

    fn on_latent(&self) -> impl Fn(Point) -> Pos2 + use<> {
        self.placing("Latent", self.state().shell.case.original(self.mark().image).unwrap().size)
    }

    fn use_gallery(&mut self, path: &std::path::Path) -> &mut Self {
        self.click_containing("Gallery: ").click("Open a gallery…").choose(path)
    }

    fn click_containing(&mut self, text: &str) -> &mut Self {
        self.get_all_by_label_contains(text).next().unwrap().click_accesskit();
        self.settle()
    }
}
