//! The known mate's rank, following the markup as it is changed.

use std::sync::{Arc, OnceLock};

use casework::{Case, Error, Lineup, MarkId, Placing, practice};
use egui::{RichText, Ui};
use engine::analysis::Params;
use engine::gallery::{Gallery, Query};
use engine::matching::SearchOptions;
use engine::print::Markup;

use crate::app::kit::{Icon, Lazy, theme, widgets};
use crate::app::{Page, Shell};

type Key = (String, MarkId, Markup, Params, SearchOptions);

#[derive(Default)]
pub struct Demonstration {
    running: bool,
    placing: Lazy<Key, Result<Placing, String>>,
    /// The case's exemplars, with the case and its number of marks.
    lineup: ((String, usize), Arc<OnceLock<Lineup>>),
    /// The latest placing and the one before it, and whose they are.
    history: (Option<MarkId>, [Option<Placing>; 2]),
}

/// Where the mate is to be found.
enum Among {
    Case(Box<Case>, MarkId, Arc<OnceLock<Lineup>>),
    Gallery(Gallery, String),
}

impl Among {
    fn place(self, query: &Query) -> Result<Placing, Error> {
        match self {
            Self::Gallery(gallery, mate) => Placing::in_gallery(&gallery, query, &mate),
            Self::Case(case, mate, lineup) => {
                let prints: Vec<_> = case.exemplars().map(|print| print.id).collect();
                let lineup = match lineup.get() {
                    Some(lineup) => lineup,
                    None => {
                        let made = Lineup::of(&case, &prints)?;
                        lineup.get_or_init(|| made)
                    }
                };
                lineup.place(query, mate)
            }
        }
    }
}

fn assigned_mate(case: &Case, mark: MarkId) -> Option<MarkId> {
    case.assignments.get(&mark)?.mate
}

fn has_mate(case: &Case, mark: MarkId) -> bool {
    assigned_mate(case, mark).is_some() || practice::mate(case, mark).is_some()
}

impl Demonstration {
    /// On the current mark if its mate is known and its analysis may be shown, else on the practice case.
    pub fn start(&mut self, shell: &mut Shell) {
        *self = Self { running: true, ..Self::default() };
        let is_fit = |mark| has_mate(&shell.case, mark) && !shell.case.withholds_help(mark);
        if !shell.mark.is_some_and(is_fit) {
            shell.open_practice();
        }
        shell.go(Page::Analyse);
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let shown = |&mark: &MarkId| {
            self.running && shell.page == Page::Analyse && has_mate(&shell.case, mark)
        };
        let Some(mark) = shell.mark.filter(shown) else { return };
        let outcome = self.follow(shell, mark);
        let [latest, before] = self.history.1;
        super::strip(ui, "demonstration", 52.0, |ui| {
            match (&outcome, latest) {
                (Some(Err(error)), _) => _ = ui.label(RichText::new(error).size(19.0)),
                (_, None) => {
                    _ = ui.label(RichText::new("Searching for the known mate…").size(21.0))
                }
                (_, Some(Placing { rank, among, score, rival })) => {
                    let text = RichText::new(format!("Known mate: rank {rank} of {among}"))
                        .font(theme::semibold(24.0));
                    ui.label(if outcome.is_some() { text } else { text.weak() });
                    ui.add_space(12.0);
                    ui.label(
                        RichText::new(format!("score {score:.1}, best non-mate {rival:.1}"))
                            .size(21.0),
                    );
                    if let Some(Placing { rank, score, .. }) = before {
                        ui.add_space(12.0);
                        ui.label(
                            RichText::new(format!("before: rank {rank}, score {score:.1}"))
                                .size(21.0)
                                .weak(),
                        );
                    }
                }
            }
            self.running &= !widgets::trailing(ui, |ui| {
                widgets::icon_button(ui, Icon::Close, "End the demonstration", "").clicked()
            });
        });
    }

    /// The placing for the markup as it stands, once it is known.
    fn follow(&mut self, shell: &mut Shell, mark: MarkId) -> Option<Result<Placing, String>> {
        if self.history.0 != Some(mark) {
            self.history = (Some(mark), [None; 2]);
        }
        let gallery = practice::mate(&shell.case, mark)
            .and_then(|mate| Some((shell.gallery()?.clone(), mate)));
        let (analysis, case) = (shell.analysis()?, &shell.case);
        let holdings = (case.id.clone(), case.marks.len());
        if self.lineup.0 != holdings {
            self.lineup = (holdings, Arc::default());
        }
        let among = match assigned_mate(case, mark) {
            Some(mate) => Among::Case(Box::new(case.clone()), mate, self.lineup.1.clone()),
            None => gallery.map(|(gallery, mate)| Among::Gallery(gallery, mate))?,
        };
        let (markup, options) =
            (case.mark(mark).ok()?.markup().clone(), shell.request.options.clone());
        let key = (case.id.clone(), mark, markup, shell.request.params.clone(), options.clone());
        let (case, request) = (case.clone(), shell.request.clone());
        let work = move || {
            let query = case.query(mark, &request, Some(analysis), &Default::default());
            query.and_then(|query| among.place(&query)).map_err(|error| error.to_string())
        };
        let outcome = self.placing.get(&shell.ctx, key, || work)?.clone();
        if let Some(&placing) = outcome.as_ref().ok().filter(|&&new| Some(new) != self.history.1[0])
        {
            self.history.1 = [Some(placing), self.history.1[0]];
        }
        Some(outcome)
    }
}
