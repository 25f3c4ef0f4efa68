//! What the examiner can say about an exemplar: its scale, what it shows and whose it is.

use casework::{Command, Edit, Exemplar, MarkId, Role, View};
use egui::{Button, Ui};
use engine::print::{Markup, Position, Scale};

use super::Both;
use crate::app::Shell;
use crate::app::acev::text_field;
use crate::app::kit::{theme, widgets};

/// `typed_ppi` is kept between frames. Gives a print whose parts are to be checked.
pub(super) fn ui(
    ui: &mut Ui,
    shell: &mut Shell,
    both: &Both,
    typed_ppi: &mut String,
) -> Option<MarkId> {
    let (id, exemplar) = (both.against, shell.case.marks[both.against.0].clone());
    if shell.case.ppi(&exemplar).is_none() {
        let text = "The exemplar's scale is unknown. Give its pixels per inch.";
        widgets::notice(ui, theme::palette(ui).warning, text);
        ui.horizontal(|ui| {
            ui.add(egui::TextEdit::singleline(typed_ppi).desired_width(70.0))
                .accessible_name("Exemplar ppi");
            let ppi =
                typed_ppi.trim().parse().ok().filter(|ppi| Scale::BELIEVABLE_PPI.contains(ppi));
            if ui.add_enabled(ppi.is_some(), Button::new("Set")).clicked() {
                let markup = Markup { ppi, ..exemplar.markup().clone() };
                shell.edit(id, Edit::Markup { markup, view: View::Original });
            }
        });
    }
    let is_open = !shell.case.purpose.is_handout() && !shell.case.is_blind(both.mark);
    let mut source = exemplar.exemplar.filter(|source| is_open && !source.from_gallery)?;
    // Whose a card is holds for all its parts, so that is corrected on the card.
    if let Some(whole) = source.part_of.or(shell.case.has_parts(id).then_some(id)) {
        ui.add_space(6.0);
        return ui.button("Check the whole print…").clicked().then_some(whole);
    }
    ui.collapsing("Correct this print's details", |ui| {
        let mut changed = position(ui, &mut source);
        if !shell.case.withholds_names(both.mark) {
            text_field(ui, shell, ("Subject", id), &source.subject, move |case, subject| {
                let source = case.mark(id).ok()?.exemplar.clone()?;
                Some(Command::Edit(id, Edit::Source(Exemplar { subject, ..source })))
            });
            changed |= role(ui, &mut source);
        }
        if changed {
            shell.edit(id, Edit::Source(source));
        }
    });
    None
}

/// True when it was changed.
pub fn position(ui: &mut Ui, source: &mut Exemplar) -> bool {
    let mut shows = (source.finger, source.card && source.finger.is_none());
    let unknown = Some(source.finger_remark.clone()).filter(|remark| !remark.is_empty());
    let vague = [
        ((None, false), unknown.unwrap_or("unknown".into())),
        ((None, true), "ten-print card".into()),
    ];
    let known = Position::all().map(|position| ((Some(position), false), position.to_string()));
    let changed = widgets::choice(ui, "Shows", &mut shows, vague.into_iter().chain(known));
    if changed {
        ((source.finger, source.card), source.finger_remark) = (shows, String::new());
    }
    changed
}

/// True when it was changed.
pub fn role(ui: &mut Ui, source: &mut Exemplar) -> bool {
    let mut role = source.role();
    let changed = widgets::choice(ui, "Role", &mut role, Role::ALL.map(|role| (role, role)));
    source.set_role(role);
    changed
}
