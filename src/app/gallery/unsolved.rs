//! The latents left in the gallery, and the later prints that score highly against them.

use casework::Case;
use egui::Ui;
use engine::gallery::{Error, Leads, UnsolvedEntry};

use super::details::change;
use crate::app::kit::{self, Icon, Job, Lazy, theme, widgets};
use crate::app::source::OpenGallery;
use crate::app::{Shell, frame};

#[derive(Default)]
pub struct Unsolved {
    entries: Lazy<u64, Result<Vec<UnsolvedEntry>, String>>,
    /// The revision of the gallery that the leads are for.
    searched: Option<u64>,
    searching: Job<Result<Vec<Leads>, Error>>,
    leads: Option<Vec<Leads>>,
    forgetting: Option<String>,
}

impl Unsolved {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, open: &OpenGallery) {
        let revision = shell.source.revision;
        if self.searched.replace(revision) != Some(revision) {
            let gallery = open.gallery.clone();
            self.leads = None;
            self.searching.start(ui, move |progress| kit::apart(|| gallery.leads(None, progress)));
        }
        if let Some(leads) =
            self.searching.poll().filter(|leads| !matches!(leads, Err(Error::Cancelled(_))))
        {
            self.leads = shell.messages.report(leads);
        }
        let list = || {
            let gallery = open.gallery.clone();
            move || gallery.unsolved().map_err(|error| error.to_string())
        };
        let entries = self.entries.get(ui, revision, list).cloned();
        self.confirm_forgetting(shell, open);
        shell.hint("A lead is a print, new to the gallery since the latent was kept, that stands out. Open the latent to examine it.");
        widgets::centre(ui, 16, |ui| match entries {
            Some(Ok(entries)) if entries.is_empty() => {
                let text = "After a search that finds nobody, choose Keep as unsolved. Prints enrolled later are then searched against it.";
                widgets::empty_state(ui, Icon::Search, "No unsolved latents", text, |_| ());
            }
            Some(Ok(entries)) => {
                if self.searching.is_running() {
                    widgets::progress(ui, "Searching the later prints", self.searching.progress());
                }
                widgets::scrolling(ui, |ui| {
                    entries.iter().for_each(|entry| {
                        widgets::card(ui, |ui| self.entry(ui, shell, open, entry))
                    })
                });
            }
            Some(Err(cause)) => widgets::notice(ui, theme::palette(ui).error, cause),
            None => {}
        });
    }

    fn entry(&mut self, ui: &mut Ui, shell: &mut Shell, open: &OpenGallery, entry: &UnsolvedEntry) {
        let name = &entry.name;
        let found = self.leads.iter().flatten().find(|leads| leads.latent == *name).cloned();
        let Leads { candidates: leads, skipped, .. } = found.clone().unwrap_or_default();
        let blind = shell.case.settings.blind_lists;
        ui.horizontal(|ui| {
            ui.label(widgets::strong(name));
            ui.weak(format!("{}  {}", frame::local_time(entry.since), entry.note));
            widgets::trailing(ui, |ui| {
                if ui.button("Forget…").accessible_name(format!("Forget {name}")).clicked() {
                    self.forgetting = Some(name.clone());
                }
                // A blind list shows no lead, so it can dismiss none.
                if let Some(shown) = found.filter(|_| !leads.is_empty() && !blind)
                    && ui.button("Dismiss leads").clicked()
                {
                    let (gallery, name) = (open.gallery.clone(), name.clone());
                    change(shell, "Saving", move || {
                        gallery.dismiss(&shown).map(|()| format!("Dismissed the leads for {name}."))
                    });
                }
                if ui.button("Open in a new case").accessible_name(format!("Open {name}")).clicked()
                {
                    reopen(shell, open, name.clone());
                }
            });
        });
        let colour = theme::palette(ui).warning;
        if blind && !leads.is_empty() {
            ui.colored_label(colour, "There are leads. Open the latent and search it.");
        } else {
            leads.iter().for_each(|candidate| {
                let (name, score) = (&candidate.entry.name, candidate.score);
                let part =
                    candidate.segment.as_ref().map(|part| format!(", {part}")).unwrap_or_default();
                ui.colored_label(colour, format!("Lead: {name}{part}, score {score:.1}"));
            });
        }
        for notice in &skipped {
            ui.colored_label(theme::palette(ui).error, format!("Not searched: {notice}"));
        }
        if leads.is_empty() && skipped.is_empty() && self.leads.is_some() {
            widgets::caption(ui, "No leads.");
        }
    }

    fn confirm_forgetting(&mut self, shell: &mut Shell, open: &OpenGallery) {
        let warning = |name: &String| {
            format!("The gallery's copy of {name} will be erased. Its case is not touched.")
        };
        let question = ("Forget an unsolved latent", "Erase");
        if let Some(name) = widgets::confirmed(&shell.ctx, &mut self.forgetting, question, warning)
        {
            let gallery = open.gallery.clone();
            change(shell, "Erasing", move || {
                gallery.forget_unsolved(&name).map(|()| format!("Erased {name}."))
            });
        }
    }
}

fn reopen(shell: &mut Shell, open: &OpenGallery, name: String) {
    let (gallery, examiner) = (open.gallery.clone(), shell.preferences.examiner.clone());
    let read = move || Case::of_unsolved(&gallery, &name, &examiner);
    shell.spawn("Opening the latent", read, |shell, case| shell.replace_case(case, None));
}
