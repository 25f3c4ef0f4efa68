//! One search, from the request to its entry in the case.

use casework::{Command, MarkId, Returned};
use egui::Ui;
use engine::gallery::{Candidate, Notice};
use engine::print::Markup;

use crate::app::kit::{Job, widgets};
use crate::app::{Page, Shell};

pub const OUTDATED: &str =
    "The markup changed during the search, so its list was dropped. Search again.";

enum Update {
    Provisional(Vec<Candidate>),
    Done(Result<(Returned, Vec<Notice>), String>),
}

#[derive(PartialEq)]
struct Searched {
    case: String,
    mark: MarkId,
    markup: Markup,
}

impl Searched {
    fn now(shell: &Shell, mark: MarkId) -> Option<Self> {
        Some(Self {
            case: shell.case.id.clone(),
            mark,
            markup: shell.case.mark(mark).ok()?.markup().clone(),
        })
    }
}

#[derive(Default)]
pub struct Run {
    /// Asked for, and waiting for the analysis, the gallery or the examiner's consent.
    waiting: Option<Searched>,
    running: Option<Searched>,
    recorded: Option<Searched>,
    job: Job<Update>,
    provisional: Vec<Candidate>,
}

impl Run {
    pub fn request(&mut self, shell: &Shell) {
        self.waiting = shell.mark.and_then(|mark| Searched::now(shell, mark));
        (self.running, self.job, self.provisional) = Default::default();
    }

    pub fn is_active(&self) -> bool {
        self.waiting.is_some() || self.running.is_some()
    }

    pub fn is_outdated(&self, shell: &Shell, mark: MarkId) -> bool {
        self.recorded.as_ref().zip(Searched::now(shell, mark)).is_some_and(|(then, now)| {
            (&then.case, then.mark) == (&now.case, now.mark) && then.markup != now.markup
        })
    }

    /// True when a list has just been recorded.
    pub fn advance(&mut self, shell: &mut Shell, permitted: bool) -> bool {
        // A search must never start by surprise, after the examiner has moved on.
        let stands = |asked: &Searched| {
            shell.page == Page::Search
                && shell.mark.and_then(|mark| Searched::now(shell, mark)).as_ref() == Some(asked)
        };
        if !self.waiting.as_ref().is_some_and(stands) || self.job.progress().check().is_err() {
            self.waiting = None;
        } else if permitted {
            self.start(shell);
        }
        while let Some(update) = self.job.poll() {
            match update {
                Update::Provisional(candidates) => self.provisional = candidates,
                Update::Done(result) => return self.record(shell, result).is_some(),
            }
        }
        self.running.take_if(|_| !self.job.is_running());
        false
    }

    fn start(&mut self, shell: &mut Shell) -> Option<()> {
        let (mark, analysis) = (shell.mark?, shell.analysis());
        let gallery = shell.source.current()?.gallery.clone();
        if analysis.is_none() && !shell.is_imageless(mark) {
            let failure = shell.workbench.current()?.err()?.to_string();
            shell.messages.error(failure);
            self.waiting = None;
            return None;
        }
        let asked = self.waiting.take()?;
        shell.apply(Command::Commit(mark)).then_some(())?;
        let (case, request) = (shell.case.clone(), shell.request.clone());
        self.running = Some(asked);
        self.job.stream(&shell.ctx, move |progress, outbox| {
            let show = |found: &[Candidate]| outbox.send(Update::Provisional(found.to_vec()));
            let result = case.search_gallery(mark, analysis, (&gallery, &request), progress, show);
            let result = result.map_err(|error| error.to_string());
            if progress.check().is_ok() {
                outbox.send(Update::Done(result));
            }
        });
        Some(())
    }

    fn record(
        &mut self,
        shell: &mut Shell,
        result: Result<(Returned, Vec<Notice>), String>,
    ) -> Option<()> {
        let searched = self.running.take()?;
        let (list, skipped) = shell.messages.report(result)?;
        // The journal takes a list to belong to the markup that stands when it is entered.
        if Searched::now(shell, searched.mark).as_ref() != Some(&searched) {
            shell.messages.info(OUTDATED);
            return None;
        }
        if let Some(first) = skipped.first() {
            shell.messages.error(format!(
                "{} of the gallery's prints could not be searched. {first}",
                skipped.len()
            ));
        }
        shell.messages.report(shell.case.record_search(searched.mark, list))?;
        self.recorded = Some(searched);
        Some(())
    }

    /// The search under way, with its leaders so far unless lists are blind.
    pub fn ui(&self, ui: &mut Ui, is_blind: bool, is_named: bool) {
        widgets::progress(
            ui,
            match (&self.running, self.provisional.is_empty()) {
                (None, _) => "Analysing",
                (_, true) => "Searching",
                (_, false) => "Looking deeper",
            },
            self.job.progress(),
        );
        if !is_blind && !self.provisional.is_empty() {
            widgets::section(ui, "First list");
            for candidate in self.provisional.iter().take(20) {
                let name = if is_named { &candidate.entry.name } else { "A candidate" };
                widgets::fact(ui, name, format!("{:.1}", candidate.score));
            }
        }
    }
}
