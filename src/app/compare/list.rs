//! What the mark can be compared with. Names only: no exemplar pixel shows until one is chosen.

use std::collections::BTreeSet;

use casework::{Candidate, Command, Evidence, Exemplar, Intake, MarkId};
use egui::{Key, Ui};
use engine::formats;
use engine::progress::Cancelled;

use crate::app::acev::{conclusion_colour, list_row, reveal_button};
use crate::app::kit::{Ask, Job, keys, theme, widgets};
use crate::app::{Shell, agency, frame};

const ADD_PRINTS: &str = "Add prints to the case";

#[derive(Default)]
pub struct List {
    /// Prints that wait to be told whose they are.
    arriving: Option<(Vec<Evidence>, Exemplar)>,
    reading: Job<Result<Intake, Cancelled>>,
}

impl List {
    /// While a pane is `panning`, the arrows are its own.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, mark: MarkId, panning: bool) {
        frame::mark_menu(ui, shell);
        let candidates = shell.case.candidates(mark);
        let stepped = !panning && step(ui, shell, &candidates);
        let viewed = candidates.iter().filter(|candidate| candidate.viewed).count();
        widgets::section(ui, &format!("{viewed} of {} viewed", candidates.len()));
        provenance(ui, shell, mark);
        if !shell.case.purpose.is_handout() {
            let bottom =
                egui::Panel::bottom("own prints").frame(egui::Frame::NONE).resizable(false);
            bottom.show_separator_line(false).show(ui, |ui| own_prints(ui, shell, mark));
        }
        widgets::scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            candidates.iter().for_each(|candidate| row(ui, shell, candidate, stepped));
            other_marks(ui, shell, mark, &candidates);
        });
        self.receive(shell);
    }

    fn receive(&mut self, shell: &mut Shell) {
        let own_case = !shell.case.purpose.is_handout();
        let dropped =
            own_case.then(|| shell.take_dropped_prints()).filter(|paths| !paths.is_empty());
        if let Some(paths) = shell.chooser.answers(ADD_PRINTS).or(dropped) {
            let ppi = shell.ppi;
            self.reading.start(&shell.ctx, move |progress| Intake::read(&paths, ppi, progress));
        }
        if let Some(Ok(Intake { files, answers, remarks })) = self.reading.poll() {
            shell.answers.extend(answers);
            remarks.iter().for_each(|remark| shell.messages.error(remark));
            let prints: Vec<_> = files.into_iter().flatten().collect();
            let subject = prints.iter().find_map(|print| print.item.subject.clone());
            let source = Exemplar { subject: subject.unwrap_or_default(), ..Exemplar::default() };
            self.arriving = (!prints.is_empty()).then_some((prints, source));
        }
        let Some((prints, source)) = &mut self.arriving else { return };
        let answer = widgets::dialog(&shell.ctx, "Whose prints are these?", |ui| {
            widgets::row(ui, "Subject", |ui| {
                widgets::focus_first(&ui.text_edit_singleline(&mut source.subject))
            });
            super::exemplar::role(ui, source);
            if matches!(prints.as_slice(), [print] if print.item.finger.is_none()) {
                super::exemplar::position(ui, source);
            }
            widgets::caption(ui, "They are kept in this case, and enrolled in no gallery.");
            widgets::confirm(ui, "Add", true)
        });
        if answer == Some(true) {
            for print in prints.drain(..) {
                shell.messages.report(shell.case.add_print(print, source.clone()));
            }
        }
        self.arriving.take_if(|_| answer != Some(false));
    }
}

/// Moves through the list by keyboard, and says whether it did.
fn step(ui: &Ui, shell: &mut Shell, candidates: &[Candidate]) -> bool {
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
    let next = next.and_then(|index| candidates.get(index));
    next.inspect(|candidate| shell.against = Some(candidate.id)).is_some()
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
    let earlier = case.exemplars().filter(|_| !case.is_blind(mark));
    let mut others =
        case.latents().chain(earlier).filter(|other| !listed.contains(&other.id)).peekable();
    if others.peek().is_none() || case.purpose.is_handout() {
        return;
    }
    ui.add_space(6.0);
    ui.collapsing("Others in the case", |ui| {
        for (id, name) in others.map(|other| (other.id, case.name(mark, other.id))) {
            if ui.add(egui::Button::selectable(false, name).truncate()).clicked() {
                shell.against = Some(id);
            }
        }
    });
}

fn own_prints(ui: &mut Ui, shell: &mut Shell, mark: MarkId) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        let add = ui.button("Add prints…").on_hover_text("A suspect's or a householder's");
        if add.clicked() {
            shell.ask(ADD_PRINTS, Ask::Files(formats::EXTENSIONS));
        }
        let any = shell.case.exemplars().any(|exemplar| !exemplar.is_from_gallery());
        let rank = ui.add_enabled(any, egui::Button::new("Rank them"));
        if rank.on_hover_text("Searches the prints that were added to this case").clicked() {
            let (case, request) = (shell.case.clone(), shell.request.clone());
            let record =
                shell.on_this_case(|shell, search| _ = shell.apply(Command::Search(search)));
            let search = move |progress: &_| case.search_own(mark, &request, progress);
            shell.spawn_long("Searching the case's prints", search, record);
        }
    });
}
