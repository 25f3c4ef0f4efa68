//! The Gallery page: browse, enrol, correct and remove prints, and follow up unsolved latents.

mod card;
mod details;
mod enrol;
mod grid;
mod unsolved;

use casework::{Browsed, Command, MarkId};
use egui::{Panel, TextEdit, Ui, vec2};
use engine::gallery::{Entry, Filter};

use super::kit::{Icon, theme, widgets};
use super::{Shell, search, source};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Prints,
    Unsolved,
}

#[derive(Default)]
pub struct Gallery {
    tab: Tab,
    filter: Filter,
    grid: grid::Grid,
    details: details::Details,
    enrol: enrol::Enrol,
    card: card::Card,
    unsolved: unsolved::Unsolved,
}

impl Gallery {
    /// Called on every frame: an enrolment goes on, and ends, whichever page is open.
    pub fn tick(&mut self, shell: &mut Shell) {
        self.enrol.tick(shell);
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        shell.gallery();
        let open = shell.source.current().cloned();
        if let Some(submission) = self.card.poll(shell).then(|| self.card.ui(ui, shell)) {
            return submission.into_iter().for_each(|card| self.enrol.offer(vec![card]));
        }
        widgets::toolbar(ui, "gallery", |ui| {
            source::menu(ui, shell);
            ui.add_enabled_ui(open.is_some() && !self.enrol.is_running(), |ui| {
                widgets::menu(ui, "Enrol", |ui| {
                    enrol::menu(ui, shell);
                    card::menu(ui, shell);
                    ui.separator();
                    details::menu(ui, shell);
                });
            });
            if let Some(open) = &open {
                self.views(ui, open.summary.unsolved);
            }
        });
        let Some(open) = open else {
            if !shell.take_dropped_prints().is_empty() {
                shell.messages.error("Open or create a gallery first, then drop the prints again.");
            }
            return widgets::centre(ui, 16, |ui| source::missing(ui, shell));
        };
        self.enrol.ui(ui, shell);
        details::take_table(shell, &open.gallery);
        if self.tab == Tab::Unsolved {
            return self.unsolved.ui(ui, shell, &open);
        }

        let unanalysed = unanalysed(shell);
        widgets::side_panel(ui, Panel::right("details"), 340.0, |ui| {
            let chosen = self.grid.selected.as_ref();
            self.details.ui(ui, shell, &open, chosen, unanalysed.is_empty());
            if let Some(entry) = chosen.filter(|_| std::mem::take(&mut self.details.wants_boxes)) {
                self.card.check(shell, &open.gallery, entry);
            }
        });
        widgets::centre(ui, 12, |ui| {
            if open.summary.prints == 0 {
                let text = "Enrol images, folders or ten-print transactions, or drop them here.";
                return widgets::empty_state(ui, Icon::Plus, "The gallery is empty", text, |ui| {
                    enrol::menu(ui, shell)
                });
            }
            let shown = self
                .grid
                .count()
                .map_or(String::new(), |count| format!("; {} shown", widgets::count(count)));
            let colour = if open.summary.practice {
                theme::palette(ui).warning
            } else {
                theme::palette(ui).weak
            };
            ui.label(
                egui::RichText::new(format!("{}; {}{shown}", open.summary, self.filter))
                    .small()
                    .color(colour),
            );
            if !unanalysed.is_empty() {
                widgets::card(ui, |ui| ui.horizontal(|ui| veil(ui, shell)));
            }
            let pictures = unanalysed.is_empty() && browse(shell, &open.gallery, None);
            self.grid.ui(ui, shell, &open.gallery, &self.filter, pictures);
        });
        shell.hint("Choose a print to see, correct or remove it. Drop files or folders here to enrol them.");
    }

    fn views(&mut self, ui: &mut Ui, unsolved: usize) {
        ui.add_space(12.0);
        for (tab, name, width) in [
            (Tab::Prints, "Prints".into(), 70.0),
            (Tab::Unsolved, format!("Unsolved latents ({unsolved})"), 160.0),
        ] {
            if widgets::tab(ui, vec2(width, 38.0), &name, self.tab == tab).clicked() {
                self.tab = tab;
            }
        }
        if self.tab == Tab::Prints {
            widgets::trailing(ui, |ui| {
                widgets::settings_menu(ui, "Subject and finger", |ui| {
                    search::options::filter_controls(ui, &mut self.filter)
                });
                let mut text = self.filter.name_contains.take().unwrap_or_default();
                ui.add(
                    TextEdit::singleline(&mut text).hint_text("Find by name").desired_width(180.0),
                )
                .accessible_name("Find by name");
                self.filter.name_contains = Some(text).filter(|text| !text.is_empty());
            });
        }
    }
}

/// The latents whose analysis has not been snapshotted. While there are any, no exemplar is shown.
pub(super) fn unanalysed(shell: &Shell) -> Vec<MarkId> {
    shell
        .case
        .latents()
        .map(|mark| mark.id)
        .filter(|id| !shell.case.snapshots.contains_key(id))
        .collect()
}

/// Journals that a print, or else the thumbnails, are about to be seen.
fn browse(shell: &mut Shell, gallery: &engine::gallery::Gallery, print: Option<&Entry>) -> bool {
    let print = print.map(|entry| (entry.name.clone(), entry.sha256.clone()));
    shell.apply(Command::Browse(Browsed { gallery: gallery.location().into(), print }))
}

pub(super) fn veil(ui: &mut Ui, shell: &mut Shell) {
    ui.label("Known prints can sway an analysis, so they are hidden until yours has a snapshot.");
    let button = ui.button("Snapshot and show").on_hover_text(
        "The journal records what you see here, and later changes to the case's marks as made after it",
    );
    if button.clicked() {
        unanalysed(shell).into_iter().for_each(|mark| _ = shell.apply(Command::Commit(mark)));
    }
}
