//! The Search page: the ranked list, its scores, and a candidate beside the latent.
//!
//! Lists are drawn from the case's record of each search, so they outlive their gallery.

mod hand;
mod list;
pub(super) mod options;
mod pair;
mod run;
mod unsolved;

use casework::{Command, MarkId};
use egui::{Panel, Ui};

use super::kit::{Icon, theme, widgets};
use super::{Page, Shell, agency, frame, source};

#[derive(Default)]
pub struct SearchPage {
    run: run::Run,
    pair: pair::Pair,
    unsolved: unsolved::Keeping,
    hand: hand::Choosing,
    /// An earlier search of the mark that is being looked at, counted from its first.
    earlier: Option<(MarkId, usize)>,
    /// The case for which the examiner agreed to search practice data.
    practice_allowed: String,
}

impl SearchPage {
    /// Called on every frame, so that a list is recorded whichever page is open when it arrives.
    pub fn tick(&mut self, shell: &mut Shell) {
        if std::mem::take(&mut shell.wants_search) && !shell.case.purpose.is_handout() {
            shell.gallery();
            self.run.request(shell);
        }
        let permitted = !self.needs_consent(shell);
        if self.run.advance(shell, permitted) {
            (self.earlier, shell.against) = (None, None);
        }
    }

    /// Practice prints and real ones meet only when the examiner says so.
    fn needs_consent(&self, shell: &Shell) -> bool {
        shell
            .source
            .current()
            .is_some_and(|open| shell.case.is_real_against_practice(&open.summary))
            && self.practice_allowed != shell.case.id
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let Some(mark) = shell.mark else {
            return widgets::centre(ui, 16, |ui| frame::no_latent(ui, shell));
        };
        if shell.case.purpose.is_handout() {
            return widgets::centre(ui, 16, |ui| {
                blind(ui, shell, "This file comes with its own candidates.")
            });
        }
        let has_gallery = shell.gallery().is_some();
        let count = shell.case.searches_of(mark).count();
        let index = self
            .earlier
            .filter(|earlier| earlier.0 == mark && earlier.1 < count)
            .map_or(count.saturating_sub(1), |earlier| earlier.1);
        let entered = shell.case.searches_of(mark).nth(index);
        let search = entered.map(|(_, search)| search.clone());
        let hands = entered.and_then(|(stamp, _)| shell.case.hand_search(stamp)).cloned();
        let outside = entered.and_then(|(stamp, _)| shell.case.agency_list(stamp)).cloned();
        // A list of hands names the candidates of all its marks.
        let mut named = hands.iter().flat_map(|hands| &hands.marks).chain([&mark]);
        let is_blind = named.any(|&mark| shell.case.is_blind(mark));
        self.toolbar(ui, shell, mark, has_gallery);
        self.unsolved.dialog(shell);
        let may_search = has_gallery && !self.needs_consent(shell);
        if let Some(marks) = shell.wants_hand.take_if(|_| may_search) {
            self.hand.ask(marks);
        }
        if self.hand.dialog(shell) {
            self.earlier = None;
        }

        match search {
            _ if self.needs_consent(shell) && (search.is_none() || self.run.is_active()) => {
                widgets::centre(ui, 16, |ui| self.ask_consent(ui, shell));
            }
            _ if !has_gallery && (search.is_none() || self.run.is_active()) => {
                widgets::centre(ui, 16, |ui| source::missing(ui, shell));
            }
            _ if self.run.is_active() => {
                widgets::side_panel(ui, Panel::left("list"), list::WIDTH, |ui| {
                    self.run.ui(ui, is_blind, !shell.case.withholds_names(mark))
                });
                widgets::centre(ui, 0, |ui| self.pair.ui(ui, shell, mark, None));
            }
            None => widgets::centre(ui, 16, |ui| not_searched(ui, shell)),
            Some(_) if is_blind => {
                widgets::centre(ui, 16, |ui| {
                    blind(
                        ui,
                        shell,
                        "The search is recorded. This laboratory withholds ranks, scores and names.",
                    )
                });
            }
            Some(_) if let Some(hands) = &hands => widgets::centre(ui, 16, |ui| {
                ui.allocate_ui(egui::vec2(list::WIDTH, 24.0), |ui| {
                    self.history(ui, shell, mark, index)
                });
                hand::list(ui, shell, hands);
            }),
            Some(search) => {
                widgets::side_panel(ui, Panel::left("list"), list::WIDTH, |ui| {
                    self.history(ui, shell, mark, index);
                    if index + 1 == count && outside.is_none() && self.run.is_outdated(shell, mark)
                    {
                        widgets::notice(
                            ui,
                            theme::palette(ui).warning,
                            "The markup has changed since this search.",
                        );
                    }
                    match &outside {
                        Some(outside) => agency::list(ui, shell, outside),
                        None => list::show(ui, shell, &search),
                    }
                });
                let listed = |id: &MarkId| search.candidates.iter().any(|row| row.exemplar == *id);
                let candidate = shell
                    .against
                    .filter(listed)
                    .filter(|&against| shell.apply(Command::View { mark, against }));
                widgets::centre(ui, 0, |ui| self.pair.ui(ui, shell, mark, candidate));
                shell.hint(match candidate {
                    None => "Look at the candidates with the arrow keys. A rank is not a conclusion.",
                    Some(_) => "Press C to examine this candidate in Compare, or P for the software's correspondences.",
                });
            }
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, shell: &mut Shell, mark: MarkId, has_gallery: bool) {
        widgets::toolbar(ui, "search", |ui| {
            frame::mark_menu(ui, shell);
            source::menu(ui, shell);
            options::menu(ui, shell);
            let searched = shell.case.searches_of(mark).next().is_some();
            let verb = if searched { "Search again" } else { "Search now" };
            if widgets::primary(ui, verb, has_gallery).on_hover_text("Ctrl+F").clicked() {
                shell.search();
            }
            let cmc = ui.add_enabled(has_gallery, egui::Button::new("CMC of this gallery"));
            let purpose = "How often a search of this gallery finds the mate, rank by rank";
            if cmc.on_hover_text(purpose).clicked() {
                shell.wants_cmc = true;
                shell.go(Page::Evaluate);
            }
            widgets::trailing(ui, |ui| {
                widgets::menu(ui, "Other agency", |ui| agency::menu(ui, shell));
                let keep =
                    ui.add_enabled(has_gallery && searched, egui::Button::new("Keep as unsolved…"));
                if keep
                    .on_hover_text(
                        "Have prints that are enrolled later searched against this latent",
                    )
                    .clicked()
                {
                    self.unsolved.ask(shell, mark);
                }
                let possible = has_gallery
                    && !self.needs_consent(shell)
                    && shell.case.latents().nth(1).is_some();
                let hand = ui.add_enabled(possible, egui::Button::new("Search as one hand…"));
                let purpose = "Rank subjects against several marks that one hand left";
                if hand
                    .on_hover_text(purpose)
                    .on_disabled_hover_text("It takes a gallery and two marks")
                    .clicked()
                {
                    self.hand.ask(vec![mark]);
                }
            });
        });
    }

    fn history(&mut self, ui: &mut Ui, shell: &Shell, mark: MarkId, mut index: usize) {
        let searches = shell.case.searches_of(mark).enumerate();
        let choices = searches.map(|(index, (stamp, _))| {
            (index, format!("{}, at {}", index + 1, &frame::local_time(stamp.time)[11..]))
        });
        if widgets::choice(ui, "Search number", &mut index, choices) {
            self.earlier = Some((mark, index));
        }
    }

    fn ask_consent(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let text = "This case is real, and the open gallery holds generated prints. Choose another gallery above.";
        widgets::empty_state(ui, Icon::Warning, "The gallery is practice data", text, |ui| {
            if ui.button("Search practice data anyway").clicked() {
                self.practice_allowed = shell.case.id.clone();
                shell.search();
            }
        });
    }
}

fn not_searched(ui: &mut Ui, shell: &mut Shell) {
    let text = "Your analysis is snapshotted before any candidate appears. You can change it afterwards, and the record will show that.";
    widgets::empty_state(ui, Icon::Search, "This mark has not been searched", text, |_| ());
    shell.hint("Choose the gallery and any options, then search (Ctrl+F).");
}

fn blind(ui: &mut Ui, shell: &mut Shell, text: &str) {
    widgets::empty_state(ui, Icon::Eye, "The list is blind", text, |ui| {
        if widgets::primary(ui, "Step through the candidates", true).clicked() {
            shell.go(Page::Compare);
        }
    });
}
