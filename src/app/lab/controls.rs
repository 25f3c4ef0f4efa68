//! Controls that the Lab's pages have in common.

use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::SystemTime;

use egui::emath::Numeric;
use egui::{DragValue, Slider, Ui};
use engine::formats;

use crate::app::Shell;
use crate::app::kit::{Ask, widgets};

/// A named number that can be typed, over a slider. True when it changed.
pub fn slider<N: Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut N,
    range: RangeInclusive<N>,
) -> bool {
    let [from, to] = [range.start(), range.end()].map(|end| end.to_f64());
    let field = DragValue::new(value)
        .range(range.clone())
        .speed((to - from) / 400.0)
        .update_while_editing(false);
    let typed = widgets::row(ui, name, |ui| {
        ui.add(field.max_decimals(if N::INTEGRAL { 0 } else { 3 })).changed()
    });
    ui.add_space(-4.0);
    ui.spacing_mut().slider_width = ui.available_width();
    // Counts that span orders of magnitude need room at their low end.
    let bar = Slider::new(value, range)
        .show_value(false)
        .logarithmic(from > 0.0 && to > 50.0 * from)
        .clamping(egui::SliderClamping::Edits);
    ui.add(bar).accessible_name(format!("Slide {}", name.to_lowercase())).changed() || typed
}

/// A table that the user chose. Choosing the same file again reads it again.
#[derive(Debug, Clone, PartialEq)]
pub struct Chosen {
    pub path: PathBuf,
    at: SystemTime,
}

/// A button that asks for a table, and gives it on a later frame.
pub fn load_table(ui: &mut Ui, shell: &mut Shell, label: &str, columns: &str) -> Option<Chosen> {
    let title = label.trim_end_matches('…');
    if ui.button(label).on_hover_text(columns).clicked() {
        shell.ask(title, Ask::TABLE);
    }
    shell.chooser.answer(title).map(|path| Chosen { path, at: SystemTime::now() })
}

/// Asks where to save a CSV table, and writes it there.
pub fn export_table(
    shell: &mut Shell,
    name: &str,
    write: impl FnOnce(&mut Vec<u8>) -> io::Result<()> + Send + 'static,
) {
    shell.export(&format!("{name}.csv"), |path| {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        formats::write_atomic(path, &bytes)
    });
}
