//! Several marks searched together, as different fingers of one hand.

use casework::{Case, Command, Exemplar, HandSearch, Listed, ListedHand, MarkId};
use egui::{ScrollArea, Ui};
use engine::print::Markup;

use crate::app::acev::table;
use crate::app::kit::widgets;
use crate::app::{Page, Shell};

/// The marks ticked so far, while they are being chosen.
#[derive(Default)]
pub struct Choosing(Option<Vec<MarkId>>);

impl Choosing {
    pub fn ask(&mut self, marks: Vec<MarkId>) {
        self.0 = Some(marks);
    }

    /// True when a search starts.
    pub fn dialog(&mut self, shell: &mut Shell) -> bool {
        let Some(chosen) = &mut self.0 else { return false };
        let answer = widgets::dialog(&shell.ctx, "Search as one hand", |ui| {
            ui.weak("Choose two to five marks that different fingers of one hand left, in any order. Only prints that have a subject and a finger are listed.");
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                widgets::follow_focus(ui, |ui| {
                    for mark in shell.case.latents() {
                        let mut ticked = chosen.contains(&mark.id);
                        if ui.checkbox(&mut ticked, &mark.label).changed() {
                            chosen.retain(|&other| other != mark.id);
                            chosen.extend(ticked.then_some(mark.id));
                        }
                    }
                })
            });
            widgets::confirm(ui, "Search together", (2..=5).contains(&chosen.len()))
        });
        let chosen = self.0.take_if(|_| answer != Some(false)).filter(|_| answer == Some(true));
        chosen.and_then(|marks| start(shell, marks)).is_some()
    }
}

fn markups(case: &Case, marks: &[MarkId]) -> Vec<Markup> {
    marks.iter().map(|id| case.marks[id.0].markup().clone()).collect()
}

fn start(shell: &mut Shell, marks: Vec<MarkId>) -> Option<()> {
    let gallery = shell.gallery()?.clone();
    marks.iter().all(|&mark| shell.apply(Command::Commit(mark))).then_some(())?;
    shell.turn_to(*marks.first()?);
    let (case, request) = (shell.case.clone(), shell.request.clone());
    let searched = markups(&case, &marks);
    let search = move |progress: &_| case.search_hand(&marks, &gallery, &request, progress);
    let record = shell.on_this_case(move |shell, found: casework::ReturnedHands| {
        if markups(&shell.case, &found.marks) == searched {
            shell.messages.report(shell.case.record_hand_search(found));
        } else {
            shell.messages.info(super::run::OUTDATED);
        }
    });
    shell.spawn_long("Searching as one hand", search, record);
    Some(())
}

/// The hands in order, with a column for each mark.
pub fn list(ui: &mut Ui, shell: &mut Shell, search: &HandSearch) {
    shell.hint("Click a print to examine it in Compare. A rank is not a conclusion.");
    ui.heading("Searched as one hand");
    widgets::caption(ui, search.parameters.lines().next().unwrap_or(&search.gallery));
    widgets::caption(
        ui,
        "The hand's score adds up its fingers' evidence to order the list. It states no weight of evidence. Each mark still needs a conclusion of its own.",
    );
    let labels: Vec<_> =
        search.marks.iter().map(|id| shell.case.marks[id.0].label.clone()).collect();
    let columns =
        ["Rank", "Subject", "Hand", "Score"].into_iter().chain(labels.iter().map(String::as_str));
    widgets::scrolling_both(ui, |ui| {
        table(ui, "hands", columns, |ui| {
            for (rank, hand) in (1..).zip(&search.hands) {
                ui.weak(rank.to_string());
                ui.label(subject(&shell.case, search, hand));
                ui.label(&hand.side);
                ui.label(format!("{:.1}", hand.score));
                for (&mark, print) in search.marks.iter().zip(&hand.prints) {
                    match print {
                        Some(print) => cell(ui, shell, mark, *print),
                        None => _ = ui.weak("Not on the card"),
                    }
                }
                ui.end_row();
            }
        });
    });
}

/// Whose hand it is, under a neutral label until each of the marks may know.
fn subject(case: &Case, search: &HandSearch, hand: &ListedHand) -> String {
    let is_withheld = search.marks.iter().any(|&mark| case.withholds_names(mark));
    let print = hand.prints.iter().flatten().next().filter(|_| is_withheld);
    print.map_or_else(
        || hand.subject.clone(),
        |print| case.neutral_person(&case.marks[print.exemplar.0]),
    )
}

fn cell(ui: &mut Ui, shell: &mut Shell, mark: MarkId, print: Listed) {
    let [latent, exemplar] = [mark, print.exemplar].map(|id| &shell.case.marks[id.0]);
    let finger = exemplar.exemplar.as_ref().map(Exemplar::finger_name).unwrap_or_default();
    let link = ui.link(format!("{finger}, {:.1}", print.score));
    let name = format!(
        "{} with {}, score {:.1}",
        latent.label,
        shell.case.name(mark, exemplar.id),
        print.score
    );
    if link.accessible_name(name).clicked() {
        (shell.mark, shell.against) = (Some(mark), Some(print.exemplar));
        shell.go(Page::Compare);
    }
}
