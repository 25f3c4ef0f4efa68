//! Shows a study's findings: its answer, a chart, and below it a table beside the notes.

use egui::{Align, Align2, Label, Layout, RichText, ScrollArea, Ui, vec2};
use lab::studies::{Findings, Listing, Source, cell_in_words, in_words};

use super::Live;
use super::controls::export_table;
use crate::app::kit::{theme, widgets};
use crate::app::{Shell, chart};

const ROW_HEIGHT: f32 = 19.0;
const NOTES_WIDTH: f32 = 300.0;
const MOST_PROBLEMS: usize = 20;

/// The names of the chart and the table in view. A name that is absent stands for the first.
#[derive(Default)]
pub struct FindingsView {
    pub chart: &'static str,
    pub table: &'static str,
}

impl FindingsView {
    /// The progress or failure of `study`, over the findings last drawn from it.
    pub fn beneath<K: PartialEq + Clone, T: Send + 'static>(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        (study, doing): (&mut Live<K, T>, &str),
        findings: Option<&mut Findings>,
    ) {
        study.status(ui, doing);
        if let Some(findings) = findings.filter(|_| !study.has_failed()) {
            self.ui(ui, shell, findings, study.is_running());
        }
    }

    /// `stale` findings are faded, because newer ones are on their way.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, findings: &Findings, stale: bool) {
        if stale {
            ui.multiply_opacity(0.6);
        }
        findings.notes.first().inspect(|sentence| answer(ui, sentence));
        let height = ui.available_height();
        let charts: Vec<_> = findings.charts.iter().map(|chart| chart.0).collect();
        if let Some((_, shown)) = findings.charts.get(pick(ui, "chart", &mut self.chart, &charts)) {
            chart::show(ui, shell, shown, height * 0.62 - 30.0);
        }
        ui.separator();
        let size = ui.available_size();
        ui.horizontal_top(|ui| {
            let column = Layout::top_down(Align::Min);
            ui.allocate_ui_with_layout(vec2(size.x - NOTES_WIDTH - 12.0, size.y), column, |ui| {
                ui.take_available_width();
                let tables: Vec<_> = findings.tables.iter().map(|table| table.name).collect();
                if let Some(listing) =
                    findings.tables.get(pick(ui, "table", &mut self.table, &tables))
                {
                    table(ui, shell, listing);
                }
            });
            ui.allocate_ui_with_layout(vec2(ui.available_width(), size.y), column, |ui| {
                ui.push_id("notes", |ui| widgets::scrolling(ui, |ui| notes(ui, findings)));
            });
        });
    }
}

/// What the page's data says to its question.
pub fn answer(ui: &mut Ui, sentence: &str) {
    widgets::card(ui, |ui| ui.add(Label::new(widgets::strong(sentence)).wrap()));
}

/// A row of names, one of them chosen. Gives its place. A lone name needs no row.
fn pick(ui: &mut Ui, kind: &str, chosen: &mut &'static str, names: &[&'static str]) -> usize {
    let place = |chosen: &str| names.iter().position(|name| *name == chosen).unwrap_or(0);
    if names.len() < 2 {
        return 0;
    }
    ui.horizontal(|ui| {
        for (index, &name) in names.iter().enumerate() {
            let text = in_words(name);
            if ui
                .selectable_label(index == place(chosen), &text)
                .accessible_name(format!("{text} {kind}"))
                .clicked()
            {
                *chosen = name;
            }
        }
    });
    place(chosen)
}

fn notes(ui: &mut Ui, findings: &Findings) {
    let palette = theme::palette(ui);
    match &findings.source {
        Source::Simulated(_) => widgets::notice(ui, palette.warning, &findings.source),
        Source::Given(_) => drop(widgets::caption(ui, findings.source.to_string())),
    }
    findings.caveat.into_iter().for_each(|caveat| widgets::notice(ui, palette.warning, caveat));
    // The last problems are the study's own; those before them are single prints.
    let hidden = findings.problems.len().saturating_sub(MOST_PROBLEMS);
    findings.problems[hidden..]
        .iter()
        .rev()
        .for_each(|problem| widgets::notice(ui, palette.error, format!("Left out: {problem}")));
    if hidden > 0 {
        widgets::notice(ui, palette.error, format!("{hidden} more were left out."));
    }
    for note in findings.notes.iter().skip(1) {
        widgets::caption(ui, note);
    }
}

fn table(ui: &mut Ui, shell: &mut Shell, listing: &Listing) {
    ui.horizontal(|ui| {
        widgets::trailing(ui, |ui| {
            if ui.button("CSV").accessible_name("Export the table as CSV").clicked() {
                let listing = listing.clone();
                export_table(shell, listing.name, move |out| listing.write_csv(out));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(widgets::strong(&listing.title)).truncate())
            });
        });
    });
    if listing.rows.is_empty() {
        ui.weak("None.");
        return;
    }
    let headers: Vec<String> = listing.columns.iter().map(|name| in_words(name)).collect();
    let worded = |cells: &[String]| -> Vec<String> {
        listing.columns.iter().zip(cells).map(|(name, cell)| cell_in_words(name, cell)).collect()
    };
    let first_rows: Vec<_> = listing.rows.iter().take(200).map(|cells| worded(cells)).collect();
    // Width and alignment, from the header and the first rows.
    let columns: Vec<(f32, Align)> = (headers.iter().enumerate())
        .map(|(column, header)| {
            let cells =
                || first_rows.iter().map(|row| &row[column]).filter(|cell| !cell.is_empty());
            let width = |text: &String| {
                ui.painter().layout_no_wrap(text.clone(), font(), theme::palette(ui).text).size().x
            };
            let widest =
                cells().max_by_key(|cell| cell.len()).map_or(0.0, width).max(width(header));
            let numbers = cells().all(|cell| cell.trim_start_matches('<').parse::<f64>().is_ok());
            (widest + 10.0, if numbers { Align::Max } else { Align::Min })
        })
        .collect();
    ui.spacing_mut().item_spacing = vec2(12.0, 0.0);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ScrollArea::horizontal().id_salt(listing.name).auto_shrink(false).show(ui, |ui| {
        row(ui, &headers, &columns, true);
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            listing.rows.len(),
            |ui, visible| {
                for index in visible {
                    if index % 2 == 0 {
                        let stripe = Align2::LEFT_TOP
                            .anchor_size(ui.cursor().min, vec2(ui.available_width(), ROW_HEIGHT));
                        ui.painter().rect_filled(stripe, 2, theme::palette(ui).bar);
                    }
                    row(ui, &worded(&listing.rows[index]), &columns, false);
                }
            },
        );
    });
}

fn font() -> egui::FontId {
    egui::FontId::proportional(12.0)
}

fn row(ui: &mut Ui, cells: &[String], columns: &[(f32, Align)], header: bool) {
    ui.horizontal(|ui| {
        ui.add_space(4.0);
        for (cell, &(width, align)) in cells.iter().zip(columns) {
            let layout = if align == Align::Max {
                Layout::right_to_left(Align::Center)
            } else {
                Layout::left_to_right(Align::Center)
            };
            ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| {
                ui.take_available_width();
                let text = RichText::new(cell).font(font());
                ui.add(Label::new(if header { text.weak() } else { text }).truncate());
            });
        }
    });
}
