//! What the mark can be compared with. Names only: no exemplar pixel shows until one is chosen.

use std::collections::BTreeSet;

use casework::{Candidate, MarkId};
use egui::{Key, Ui};
use engine::formats;

use crate::app::acev::{conclusion_colour, keyed_button, list_row, reveal_button};
use crate::app::kit::{Ask, keys, theme, widgets};
use crate::app::worklist::{ADD_PRINTS, Worklist};
use crate::app::{Shell, agency, frame};

/// While a pane is `panning`, the arrows are its own.
pub fn ui(ui: &mut Ui, shell: &mut Shell, mark: MarkId, panning: bool, worklist: &mut Worklist) {
    let is_own_case = !shell.case.purpose.is_handout();
    frame::mark_menu(ui, shell);
    if is_own_case {
        let is_shown = shell.against.is_none() && worklist.is_offered(shell);
        if keyed_button(ui, "Worklist", Key::W, is_shown).clicked() || keys::pressed(ui, Key::W) {
            worklist.show(shell);
        }
    }
    let candidates = shell.case.candidates(mark);
    if !panning {
        step(ui, shell, &candidates);
        step_through_person(ui, shell, mark);
    }
    // A print that was chosen by a key or in the worklist may be far down the list.
    let was_shown = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), shell.against)
    });
    let stepped = was_shown != shell.against;
    let viewed = candidates.iter().filter(|candidate| candidate.viewed).count();
    widgets::section(ui, &format!("{viewed} of {} viewed", candidates.len()));
    provenance(ui, shell, mark);
    if is_own_case {
        let bottom = egui::Panel::bottom("own prints").frame(egui::Frame::NONE).resizable(false);
        bottom.show_separator_line(false).show(ui, |ui| own_prints(ui, shell, mark, worklist));
        let dropped = Some(shell.take_dropped_prints()).filter(|paths| !paths.is_empty());
        if let Some(paths) = shell.chooser.answers(ADD_PRINTS).or(dropped) {
            shell.sort(paths, true);
        }
    }
    widgets::scrolling(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        candidates.iter().for_each(|candidate| row(ui, shell, candidate, stepped));
        other_marks(ui, shell, mark, &candidates);
    });
}

/// Left and right move through the fingers and palms of the person on screen. A blind list does not
/// tell which prints are one person's.
fn step_through_person(ui: &Ui, shell: &mut Shell, mark: MarkId) -> Option<()> {
    let shown = shell.case.mark(shell.against?).ok().filter(|_| !shell.case.is_blind(mark))?;
    let forwards = keys::pressed(ui, Key::ArrowRight);
    (forwards || keys::pressed(ui, Key::ArrowLeft)).then_some(())?;
    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    let prints = shell.case.same_person(shown);
    let place = prints.iter().position(|&print| print == shown.id)?;
    shell.against =
        Some(prints[(place + if forwards { 1 } else { prints.len() - 1 }) % prints.len()]);
    Some(())
}

/// Moves through the list by keyboard.
fn step(ui: &Ui, shell: &mut Shell, candidates: &[Candidate]) {
    let current = candidates.iter().position(|candidate| Some(candidate.id) == shell.against);
    let next = match (keys::pressed(ui, Key::ArrowDown), keys::pressed(ui, Key::ArrowUp)) {
        (true, _) => Some(current.map_or(0, |index| index + 1)),
        (_, true) => current.and_then(|index| index.checked_sub(1)),
        _ => None,
    };
    if next.is_some() {
        // The arrows must not also move the keyboard focus.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    shell.against = next.and_then(|index| Some(candidates.get(index)?.id)).or(shell.against);
}

fn provenance(ui: &mut Ui, shell: &mut Shell, mark: MarkId) {
    if let Some(list) = shell.case.latest_agency_list(mark).cloned() {
        agency::provenance(ui, shell, &list);
    } else if let Some((_, search)) = shell.case.searches_of(mark).next_back() {
        let gallery = search.gallery.rsplit(std::path::is_separator).next().unwrap_or_default();
        let size = widgets::count(search.size);
        widgets::caption(ui, format!("From {gallery}, {size} prints"))
            .on_hover_text(&search.parameters);
    }
    if shell.case.purpose.is_handout() || shell.case.is_blind(mark) {
        widgets::caption(ui, "In random order. The source may not be among them.");
    }
    if shell.case.exemplars().next().is_some() {
        reveal_button(ui, shell, mark);
    }
}

fn row(ui: &mut Ui, shell: &mut Shell, candidate: &Candidate, stepped: bool) {
    let palette = theme::palette(ui);
    let (state, colour) = match candidate.conclusion {
        Some(conclusion) => (conclusion.to_string(), conclusion_colour(ui, conclusion)),
        None if candidate.viewed => ("Viewed".into(), palette.text),
        None => ("Not viewed".into(), palette.weak),
    };
    let listed = match (candidate.agency_rank, candidate.listed) {
        (Some(theirs), Some((ours, _))) => Some(format!("theirs #{theirs}, ours #{ours}")),
        (Some(theirs), None) => Some(format!("theirs #{theirs}")),
        (None, ours) => ours.map(|(rank, score)| format!("#{rank}  {score:.1}")),
    };
    let selected = shell.against == Some(candidate.id);
    let row =
        list_row(ui, &candidate.name, (&state, colour), &listed.unwrap_or_default(), selected);
    if row.clicked() {
        shell.against = Some(candidate.id);
    }
    if selected && stepped {
        row.scroll_to_me(None);
    }
}

fn other_marks(ui: &mut Ui, shell: &mut Shell, mark: MarkId, candidates: &[Candidate]) {
    let case = &shell.case;
    let listed: BTreeSet<_> =
        candidates.iter().map(|candidate| candidate.id).chain([mark]).collect();
    let earlier = if case.is_blind(mark) { Vec::new() } else { case.exemplars_for(mark) };
    let others = case.latents().map(|other| other.id).chain(earlier);
    let mut others = others.filter(|other| !listed.contains(other)).peekable();
    if others.peek().is_none() || case.purpose.is_handout() {
        return;
    }
    ui.add_space(6.0);
    ui.collapsing("Others in the case", |ui| {
        for (id, name) in others.map(|other| (other, case.name(mark, other))) {
            if ui.add(egui::Button::selectable(false, name).truncate()).clicked() {
                shell.against = Some(id);
            }
        }
    });
}

fn own_prints(ui: &mut Ui, shell: &mut Shell, mark: MarkId, worklist: &mut Worklist) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        let add = ui.button("Add prints…").on_hover_text("A suspect's or a householder's");
        if add.clicked() {
            shell.ask(ADD_PRINTS, Ask::Files(formats::EXTENSIONS));
        }
        let possible = shell.case.own_prints().next().is_some() && !worklist.is_ranking(mark);
        let rank = ui.add_enabled(possible, egui::Button::new("Rank them"));
        if rank
            .on_hover_text("Lists the prints that were added to this case by their scores")
            .clicked()
        {
            worklist.rank(shell, mark);
        }
        if worklist.is_ranking(mark) {
            widgets::spinner(ui);
        }
    });
}
