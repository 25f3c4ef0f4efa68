//! Another agency's list: each person with their prints, and whose rank is whose.

use casework::{AgencyCandidate, AgencyList, Command, MarkId};
use egui::{Id, Key, Ui};

use crate::app::acev::{list_row, reveal_button};
use crate::app::kit::{keys, theme, widgets};
use crate::app::{Page, Shell};

/// Where the list came from, what it lacks, and the offer to rank it.
pub fn provenance(ui: &mut Ui, shell: &mut Shell, list: &AgencyList) {
    let (agency, length) = (&list.agency, list.length());
    let files: Vec<_> = list.files.iter().map(|(name, _)| name.as_str()).collect();
    let text = match length {
        0 => format!("{agency} found no candidate."),
        1 => format!("1 candidate, chosen by {agency}"),
        _ => format!("{length} candidates, chosen and ranked by {agency}"),
    };
    widgets::caption(ui, text).on_hover_text(files.join("\n"));
    let remarks =
        list.own.iter().flat_map(|own| &own.remarks).filter(|_| !shell.case.is_blind(list.mark));
    for caution in list.cautions().iter().chain(remarks) {
        widgets::notice(ui, theme::palette(ui).warning, caution);
    }
    let verb = if list.own.is_some() { "Rank with Ridgeline again" } else { "Rank with Ridgeline" };
    let is_latest = shell.case.latest_agency_list(list.mark) == Some(list);
    let offer = "Scores the same prints. The agency's ranks are kept beside the new ones";
    if list.prints().next().is_some() && is_latest && ui.button(verb).on_hover_text(offer).clicked()
    {
        let (case, request, list) = (shell.case.clone(), shell.request.clone(), list.clone());
        let (before, markup) = (list.clone(), case.marks[list.mark.0].markup().clone());
        let record = shell.on_this_case(move |shell, ranked| {
            // The journal takes a ranking to be of the list and the markup that stand.
            let stands = shell.case.latest_agency_list(before.mark) == Some(&before)
                && *shell.case.marks[before.mark.0].markup() == markup;
            match stands {
                true => _ = shell.apply(Command::AgencyList(ranked)),
                false => {
                    shell.messages.info("The list or the markup changed meanwhile. Rank it again.")
                }
            }
        });
        let rank = move |progress: &_| case.rank_agency_list(&list, &request, progress);
        shell.spawn_long("Ranking the agency's list", rank, record);
    }
}

/// The list on the Search page, which never shows a blind one.
pub fn list(ui: &mut Ui, shell: &mut Shell, list: &AgencyList) {
    provenance(ui, shell, list);
    if list.candidates.is_empty() {
        return;
    }
    reveal_button(ui, shell, list.mark);
    let mut people = list.candidates.clone();
    if list.own.is_some() {
        let id = Id::unique("order of an agency's list");
        let mut is_own = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        widgets::tabs(ui, &mut is_own, &[(false, "Their order"), (true, "Ridgeline's order")]);
        ui.data_mut(|data| data.insert_temp(id, is_own));
        if is_own {
            let rank = |print: &MarkId| list.own_place(*print).map_or(usize::MAX, |it| it.0);
            people.iter_mut().for_each(|person| person.prints.sort_by_key(rank));
            people.sort_by_key(|person| person.prints.first().map_or(usize::MAX, rank));
        }
    }
    let prints: Vec<_> = people.iter().flat_map(|person| person.prints.iter().copied()).collect();
    let stepped = step(ui, shell, &prints);
    widgets::scrolling(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for person in &people {
            heading(ui, shell, list, person);
            person.prints.iter().for_each(|&print| row(ui, shell, (list, person), print, stepped));
        }
    });
}

fn step(ui: &Ui, shell: &mut Shell, prints: &[MarkId]) -> bool {
    // A focused pane or menu keeps its own arrows.
    let pressed = |key| ui.memory(|memory| memory.focused().is_none()) && keys::pressed(ui, key);
    let place = prints.iter().position(|&print| Some(print) == shell.against);
    let next = pressed(Key::ArrowDown).then(|| place.map_or(0, |place| place + 1));
    let previous = pressed(Key::ArrowUp).then(|| place.unwrap_or(0).saturating_sub(1));
    let Some(&print) = next.or(previous).and_then(|place| prints.get(place)) else { return false };
    shell.against = Some(print);
    ui.request_repaint();
    true
}

fn heading(ui: &mut Ui, shell: &Shell, list: &AgencyList, person: &AgencyCandidate) {
    let first = person.prints.first().map(|print| &shell.case.marks[print.0]);
    let name = match (first, shell.case.withholds_names(list.mark)) {
        (Some(print), true) => shell.case.neutral_person(print),
        (Some(print), false) => print.subject().into(),
        (None, false) if !person.subject.is_empty() => person.subject.clone(),
        (None, _) => "A candidate".into(),
    };
    ui.add_space(8.0);
    ui.add(egui::Label::new(widgets::strong(name)).truncate());
    let hit = person.position.map(|position| format!(", {position}")).unwrap_or_default();
    let bare = if person.prints.is_empty() { ". No print came" } else { "" };
    widgets::caption(ui, format!("Theirs: {}{hit}{bare}", person.place()));
}

fn row(
    ui: &mut Ui,
    shell: &mut Shell,
    (list, person): (&AgencyList, &AgencyCandidate),
    print: MarkId,
    stepped: bool,
) {
    let source = shell.case.marks[print.0].exemplar.as_ref();
    let position = source.and_then(|source| source.position_name());
    let number = person.prints.iter().position(|&other| other == print).unwrap_or(0) + 1;
    let name = position.unwrap_or_else(|| format!("print {number}"));
    let palette = theme::palette(ui);
    let state = match shell.case.viewing(list.mark, print) {
        Some(_) => ("Viewed", palette.text),
        None => ("Not viewed", palette.weak),
    };
    let own = match (list.own_place(print), &list.own) {
        (Some((rank, score)), _) => format!("Ridgeline: rank {rank}, score {score:.1}"),
        (None, Some(_)) => "Ridgeline could not rank it".into(),
        (None, None) => String::new(),
    };
    let is_selected = shell.against == Some(print);
    let response = ui.push_id(print, |ui| list_row(ui, &name, state, &own, is_selected)).inner;
    if is_selected && stepped {
        response.scroll_to_me(None);
    }
    if response.clicked() {
        shell.against = Some(print);
    }
    if response.double_clicked() {
        shell.go(Page::Compare);
    }
}
