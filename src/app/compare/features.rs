//! The pairs, counts and notes of a comparison, and the files that are made of them.

use casework::{Annotation, Feature, Gyro, Pair, report};
use egui::{Button, DragValue, Ui, vec2};
use engine::formats;
use engine::formats::ImageFormat;
use engine::print::MinutiaKind;

use super::Both;
use crate::app::kit::widgets;
use crate::app::{Shell, agency};

pub fn ui(ui: &mut Ui, shell: &mut Shell, both: &mut Both) {
    let (mark, against, comparison) = (both.mark, both.against, &mut both.comparison);
    let (case, examined) = (&shell.case, &shell.case.marks[mark.0]);
    widgets::section(ui, "Features");
    widgets::fact(ui, "Paired", comparison.pairs.len());
    let features: Vec<_> =
        comparison.pairs.iter().map(|pair| case.feature(examined, pair)).collect();
    let shared = comparison.pairs.iter().filter(|pair| examined.markup().is_shared(pair.mark));
    for (meaning, count) in [
        ("Where another mark crosses it", shared.count()),
        ("* Not marked in the analysis", features.iter().filter(|it| it.late).count()),
        ("In purple, not yet graded", features.iter().filter(|it| is_ungraded(it)).count()),
    ] {
        if count > 0 {
            widgets::fact(ui, meaning, count);
        }
    }
    for (number, count) in (1..).zip(&mut comparison.counts) {
        let field = DragValue::new(&mut count.ridges).range(0..=200).speed(0.05);
        widgets::row(ui, &format!("Count {number}, {}", count.side), |ui| {
            ui.add(field.update_while_editing(false))
        });
    }
    for (index, note) in comparison.notes.iter().enumerate() {
        widgets::caption(ui, format!("{}: {note}", Annotation::letter(index)));
    }
    if !comparison.pairs.is_empty() {
        ui.collapsing("Grade and chart the pairs", |ui| {
            for (number, (pair, feature)) in (1..).zip(comparison.pairs.iter_mut().zip(&features)) {
                ui.horizontal(|ui| pair_row(ui, number, pair, feature));
            }
        });
    }
    let mut renumbered = comparison.clone();
    renumbered.number_clockwise(&examined.adjustments);
    if renumbered != *comparison && ui.small_button("Number them clockwise").clicked() {
        *comparison = renumbered;
    }
    let name = format!("{} with {}", examined.label, case.name(mark, against));
    let width = vec2((ui.available_width() - 8.0) / 2.0, 0.0);
    ui.horizontal(|ui| {
        let chart = ui.add_enabled(comparison.has_chart(), Button::new("Chart…").min_size(width));
        if chart.on_hover_text("The numbered chart, as PNG").clicked() {
            shell.export_from_case(Some(mark), &format!("{name}.png"), move |case| {
                let chart = report::chart(case, mark, against)?;
                Ok(formats::encode_image(ImageFormat::Png, &chart.into(), None)?)
            });
        }
        let transaction = ui.add(Button::new("ANSI/NIST…").min_size(width));
        if transaction.on_hover_text("This comparison with its EFS markup").clicked() {
            shell.wants_comparison = Some((mark, against));
        }
    });
    agency::senders_pairs::switch(ui, shell, mark, against);
}

/// Whether a pair is still the software's.
pub fn is_ungraded(feature: &Feature) -> bool {
    feature.from_software && feature.confidence.is_none()
}

fn pair_row(ui: &mut Ui, number: usize, pair: &mut Pair, feature: &Feature) {
    let mut charted = !pair.uncharted;
    let tick = ui
        .checkbox(&mut charted, number.to_string())
        .accessible_name(format!("Chart pair {number}"));
    tick.on_hover_text("Shown on the chart");
    pair.uncharted = !charted;
    widgets::trailing(ui, |ui| {
        let confidence = feature.confidence.map_or("not graded", Gyro::meaning);
        let menu = ui.menu_button(confidence, |ui| {
            for gyro in [Gyro::Green, Gyro::Yellow, Gyro::Red] {
                if ui.selectable_label(feature.confidence == Some(gyro), gyro.meaning()).clicked() {
                    pair.grade = Some(gyro);
                }
            }
            // A type that the analysis gives is changed there.
            if feature.kind == pair.kind {
                ui.separator();
                ui.selectable_value(&mut pair.kind, MinutiaKind::Ending, "ending");
                ui.selectable_value(&mut pair.kind, MinutiaKind::Bifurcation, "bifurcation");
            }
        });
        menu.response.accessible_name(format!("Grade pair {number}"));
    });
}
