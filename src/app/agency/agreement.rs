//! The part of the laboratory's profile that its requests are written by.

use egui::{ScrollArea, TextEdit, Ui};
use engine::formats::ansi_nist::{Agency, Standard};

use crate::app::kit::{theme, widgets};

pub fn agreement(ui: &mut Ui, agency: &mut Agency) {
    ui.add_space(4.0);
    widgets::choice(ui, "Standard", &mut agency.standard, Standard::ALL.map(|it| (it, it)));
    let mut lines = vec![
        ("Our identifier", &mut agency.identifier),
        ("Their identifier", &mut agency.destination),
    ];
    lines.extend(match agency.standard {
        Standard::Ebts => vec![
            ("Responses go to", &mut agency.attention),
            ("Camera or scanner: make", &mut agency.make),
            ("Model", &mut agency.model),
            ("Serial number", &mut agency.serial),
        ],
        Standard::Interpol => {
            vec![("Our name", &mut agency.name), ("Their name", &mut agency.destination_name)]
        }
    });
    for (name, text) in lines {
        widgets::row(ui, name, |ui| ui.text_edit_singleline(text));
    }
    widgets::section(ui, "Further Type-2 fields");
    let mut removed = None;
    ScrollArea::vertical().max_height(90.0).stick_to_bottom(true).show(ui, |ui| {
        for (place, (tag, value)) in agency.fields.iter_mut().enumerate() {
            let number = place + 1;
            ui.horizontal(|ui| {
                ui.add(TextEdit::singleline(tag).desired_width(70.0).hint_text("2.098"))
                    .accessible_name(format!("Number of field {number}"));
                ui.add(
                    TextEdit::singleline(value)
                        .desired_width(330.0)
                        .hint_text("Its value, with | between items"),
                )
                .accessible_name(format!("Value of field {number}"));
                if ui.button("Remove").accessible_name(format!("Remove field {number}")).clicked() {
                    removed = Some(place);
                }
            });
        }
    });
    if let Some(place) = removed {
        agency.fields.remove(place);
    }
    if ui.button("Add a field").clicked() {
        agency.fields.push(Default::default());
    }
    let is_begun = agency.fields.iter().all(|(tag, value)| !tag.is_empty() && !value.is_empty());
    if let Some(cause) = agency.check().err().filter(|_| is_begun) {
        widgets::notice(ui, theme::palette(ui).error, super::sentence(&cause.to_string()));
    }
}
