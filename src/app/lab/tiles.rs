//! What the Lab's pages on one print share: the choice of that print, and a grid of small views.

use std::path::PathBuf;

use egui::{Align2, FontId, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use engine::formats;
use engine::geometry::Bounds;
use engine::print::{Markup, PatternClass, Print};
use engine::synth::{Finger, Grade};

use crate::app::Shell;
use crate::app::kit::{Ask, Canvas, View, theme, widgets};

const OPEN: &str = "Open a print for the Lab";
const LINE_HEIGHT: f32 = 15.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Specimen {
    Generated { class: PatternClass, number: u64, latent: bool },
    File(PathBuf),
}

impl Default for Specimen {
    fn default() -> Self {
        Self::Generated { class: PatternClass::LeftLoop, number: 1, latent: false }
    }
}

impl Specimen {
    pub fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::section(ui, "Print");
        match self {
            Self::Generated { class, number, latent } => {
                widgets::choice(ui, "Generated", class, PatternClass::ALL.map(|c| (c, c.name())));
                ui.checkbox(latent, "As a latent");
                *number += u64::from(ui.button("Draw again").clicked());
            }
            Self::File(path) => {
                widgets::fact(ui, "File", formats::print_name(path));
                if ui.button("Use a generated print").clicked() {
                    *self = Self::default();
                }
            }
        }
        if ui.button("Open a print…").clicked() {
            shell.ask(OPEN, Ask::File(formats::EXTENSIONS));
        }
        if let Some(path) = shell.chooser.answer(OPEN) {
            *self = Self::File(path);
        }
    }

    pub fn load(&self, ppi: Option<f32>) -> Result<(Print, Markup), formats::Error> {
        match *self {
            Self::File(ref path) => formats::load_print(path, ppi),
            Self::Generated { class, number, latent } => {
                let finger = Finger::of_class(1, number, class);
                let mark = if latent { finger.latent(0, Grade::Good) } else { finger.rolled(0) };
                Ok((mark.print, if latent { mark.markup } else { Markup::default() }))
            }
        }
    }
}

/// Fills `height` with a square view of `bounds` for each caption, as large as they fit.
pub fn grid(
    ui: &mut Ui,
    captions: &[String],
    height: f32,
    bounds: impl Fn(usize) -> Bounds,
    mut paint: impl FnMut(usize, &Canvas),
) {
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), height));
    let lines = captions.iter().map(|caption| caption.lines().count()).max().unwrap_or(1);
    let caption_height = 5.0 + LINE_HEIGHT * lines as f32;
    let side = |columns: usize| {
        let rows = captions.len().div_ceil(columns) as f32;
        (area.width() / columns as f32).min(area.height() / rows - caption_height)
    };
    let columns = (1..=captions.len()).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(1);
    let (width, side) = (area.width() / columns as f32, side(columns).max(8.0));
    for (index, caption) in captions.iter().enumerate() {
        let (column, row) = ((index % columns) as f32, (index / columns) as f32);
        let corner = area.min + vec2(column * width, row * (side + caption_height));
        let cell = Rect::from_min_size(corner, vec2(width, side + caption_height));
        let response = ui.interact(cell, ui.scope_id().with(("tile", index)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, caption));
        let (font, colour) = (FontId::proportional(12.0), theme::palette(ui).text);
        for (line, text) in caption.lines().enumerate() {
            let below = cell.center_top() + vec2(0.0, side + LINE_HEIGHT * line as f32);
            ui.painter_at(cell).text(below, Align2::CENTER_TOP, text, font.clone(), colour);
        }
        let view = Rect::from_min_size(corner, vec2(width, side)).shrink(2.0);
        paint(index, &Canvas::still(ui.painter(), &response, view, View::default(), bounds(index)));
    }
}
