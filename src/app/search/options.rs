//! What narrows or widens a search.

use egui::{DragValue, Ui};
use engine::gallery;
use engine::pattern::PatternFilter;
use engine::print::{PatternClass, Position};

use crate::app::Shell;
use crate::app::kit::widgets;

const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];

/// A button that says which options are in force, and opens them.
pub fn menu(ui: &mut Ui, shell: &mut Shell) {
    let gallery::SearchRequest { options, filter, top, .. } = &mut shell.request;
    let in_force = [
        options.hypothesis.map(|index| format!("hypothesis {}", index + 1)),
        options.mirrored.then(|| "mirrored too".into()),
        options.max_rotation.map(|degrees| format!("±{degrees:.0}°")),
        (!filter.fingers.is_empty()).then(|| "some fingers".into()),
        filter.subject.as_ref().map(|_| "one subject".into()),
        filter.pattern.is_on().then(|| "by pattern".into()),
    ];
    let in_force: Vec<String> = in_force.into_iter().flatten().collect();
    let title = format!(
        "Options: {}",
        if in_force.is_empty() { "none".into() } else { in_force.join(", ") }
    );
    widgets::settings_menu(ui, &title, |ui| {
        ui.checkbox(&mut options.mirrored, "Search the mirror image too")
            .on_hover_text("For a mark that may be reversed: lifted, or seen through glass");
        ui.horizontal(|ui| {
            let mut limited = options.max_rotation.is_some();
            let mut degrees = options.max_rotation.unwrap_or(45.0);
            ui.checkbox(&mut limited, "Limit rotation")
                .on_hover_text("From upright, as the image was received");
            let limit = DragValue::new(&mut degrees)
                .range(5.0..=180.0)
                .fixed_decimals(0)
                .prefix("±")
                .suffix("°");
            widgets::trailing(ui, |ui| {
                ui.add_enabled(limited, limit).accessible_name("Largest rotation")
            });
            options.max_rotation = limited.then_some(degrees);
        });

        if let Some(index) = options.hypothesis {
            let mut alone = true;
            ui.checkbox(&mut alone, format!("Use hypothesis {} alone", index + 1));
            options.hypothesis.take_if(|_| !alone);
        }
        widgets::row(ui, "Candidates listed", |ui| ui.add(DragValue::new(top).range(1..=200)));
        filter_controls(ui, filter);
        pattern_controls(ui, &mut filter.pattern);
    });
}

pub fn filter_controls(ui: &mut Ui, filter: &mut gallery::Filter) {
    widgets::optional_text(ui, "Only the subject", &mut filter.subject);
    widgets::section(ui, "Only these fingers");
    let fingers = |first| FINGERS.into_iter().zip(Position::fingers().skip(first)).collect();
    let palms = [("Right", 21), ("Left", 23)]
        .into_iter()
        .filter_map(|(name, code)| Some((name, Position::from_code(code)?)));
    let rows: [(_, Vec<_>); 3] =
        [("Right", fingers(0)), ("Left", fingers(FINGERS.len())), ("Palm", palms.collect())];
    for (row, positions) in rows {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.0;
            ui.add_sized([36.0, 24.0], egui::Label::new(row));
            for (name, finger) in positions {
                let on = filter.fingers.contains(&finger);
                if ui
                    .add(egui::Button::new(name).selected(on))
                    .accessible_name(finger.to_string())
                    .clicked()
                {
                    filter.fingers.retain(|&other| other != finger);
                    filter.fingers.extend((!on).then_some(finger));
                    filter.fingers.sort_unstable();
                }
            }
        });
    }
    widgets::caption(ui, "Prints of unknown finger always stay in.");
}

fn pattern_controls(ui: &mut Ui, filter: &mut PatternFilter) {
    widgets::section(ui, "Only these patterns");
    ui.horizontal(|ui| {
        for class in PatternClass::ALL {
            let on = filter.classes.contains(&class);
            let button = ui.add(egui::Button::new(class.letter().to_string()).selected(on));
            if button.accessible_name(class.name()).on_hover_text(class.name()).clicked() {
                filter.classes.retain(|&other| other != class);
                filter.classes.extend((!on).then_some(class));
                filter.classes.sort_unstable();
            }
        }
    });
    ui.checkbox(&mut filter.bins, "Classes that the latent might be");
    ui.checkbox(&mut filter.flow, "Ridge flow like the latent's")
        .on_hover_text("Applies to whole, upright prints; a part of a finger passes everything");
    widgets::caption(ui, "These filters can lose the mate. A print of doubtful class stays in.");
}
