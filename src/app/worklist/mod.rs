//! The worklist, which Compare shows until a print is chosen. It is computed on every page.

mod arrivals;
mod card;
mod table;

use std::sync::Arc;

pub use arrivals::{ADD_PRINTS, Arrivals};
use casework::worklist::{self, Inputs, Work};
use casework::{Aid, Alignment, Command, MarkId};
use egui::Ui;
use engine::matching::Depth;

use super::kit::{self, Job};
use super::{Page, Shell};

#[derive(Default)]
pub struct Worklist {
    /// The case that all this is about.
    case: String,
    /// Nothing is computed, and no print is split, for a case that is merely being read.
    wanted: bool,
    /// The examiner asked for it in a case without prints of its own, to see the links.
    asked: bool,
    list: worklist::Worklist,
    job: Job<worklist::Worklist>,
    doing: Option<Work>,
    /// A mark whose thorough ranking is to be recorded as its list, once there is one.
    to_record: Option<MarkId>,
    /// The mark whose ranking [`Self::open_first_print`] has asked for.
    opening: Option<MarkId>,
    card: card::Card,
    /// Threads of its own, so that an edit's analysis never queues behind it.
    pool: Option<Arc<rayon::ThreadPool>>,
}

fn inputs(shell: &Shell) -> Inputs {
    Inputs {
        case: shell.case.clone(),
        request: shell.request.clone(),
        hypotheses: shell.choices.all(),
        gallery: shell.source.current().map(|open| (open.gallery.clone(), shell.source.revision)),
        in_hand: shell.mark.filter(|_| shell.page == Page::Analyse),
    }
}

impl Worklist {
    /// Called on every frame.
    pub fn tick(&mut self, shell: &mut Shell) {
        let has_arrivals = Arrivals::tick(shell);
        if self.case != shell.case.id {
            *self = Self { case: shell.case.id.clone(), ..Self::default() };
        }
        self.wanted |= has_arrivals;
        if !self.wanted || shell.case.purpose.is_handout() {
            return;
        }
        if let Some(list) = self.job.poll() {
            (self.list, self.job) = (list, Job::default());
            shell.messages.report(self.list.split_prints(&mut shell.case));
        }
        if !self.job.is_running() {
            self.go_on(shell);
        }
        if self.to_record.is_some_and(|mark| self.record(shell, mark, Depth::Thorough).is_some()) {
            self.to_record = None;
        }
    }

    fn go_on(&mut self, shell: &Shell) {
        let inputs = inputs(shell);
        self.doing = self.list.next(&inputs);
        let Some(work) = self.doing.clone() else { return self.pool = None };
        self.pool =
            self.pool.take().or_else(|| rayon::ThreadPoolBuilder::new().build().ok().map(Arc::new));
        let (list, pool) = (self.list.clone(), self.pool.clone());
        self.job.start(&shell.ctx, move |progress| {
            let step = || list.advanced(&work, &inputs, progress);
            match pool {
                Some(pool) => pool.install(step),
                None => kit::apart(step),
            }
        });
    }

    /// Makes the mark's ranking its list in the case, and says whether it could. `None` until it has
    /// been ranked at `depth`.
    fn record(&self, shell: &mut Shell, mark: MarkId, depth: Depth) -> Option<bool> {
        let search = self.list.search(&inputs(shell), mark, depth)?;
        let Some(search) = shell.messages.report(search) else { return Some(false) };
        let is_latest =
            shell.case.searches_of(mark).next_back().is_some_and(|latest| latest.1 == search);
        Some(is_latest || shell.apply(Command::Search(search)))
    }

    /// Commits the mark's analysis, and lists the case's prints for it as soon as they are ranked.
    pub fn rank(&mut self, shell: &mut Shell, mark: MarkId) {
        if shell.apply(Command::Commit(mark)) {
            (self.wanted, self.to_record) = (true, Some(mark));
            shell.ctx.request_repaint();
        }
    }

    /// Opens the first print of the list that [`Shell::wants_first_print`] names. The case's own prints
    /// are ranked for a mark that has no list yet. Call it on every frame.
    pub fn open_first_print(&mut self, shell: &mut Shell) {
        let is_awaited = |&mark: &MarkId| {
            shell.page == Page::Compare && shell.mark == Some(mark) && shell.against.is_none()
        };
        let Some(mark) = shell.wants_first_print.take().filter(is_awaited) else {
            return self.opening = None;
        };
        let has_list = shell.case.searches_of(mark).next().is_some();
        if has_list || shell.case.own_prints().next().is_none() {
            shell.against = shell.case.candidates(mark).first().map(|first| first.id);
            return shell.ctx.request_repaint();
        }
        if self.opening.replace(mark) != Some(mark) {
            self.rank(shell, mark);
        }
        // A ranking that failed has said why, and leaves the worklist in view.
        shell.wants_first_print = self.is_ranking(mark).then_some(mark);
    }

    pub fn is_ranking(&self, mark: MarkId) -> bool {
        self.to_record == Some(mark)
    }

    pub fn show(&mut self, shell: &mut Shell) {
        (self.asked, shell.against) = (true, None);
        shell.ctx.request_repaint();
    }

    /// Whether it stands where no print is chosen.
    pub fn is_offered(&self, shell: &Shell) -> bool {
        !shell.case.purpose.is_handout() && (self.asked || shell.case.own_prints().next().is_some())
    }

    /// How the worklist lays `against` beside `mark`. That it did is journalled.
    pub fn alignment(&self, shell: &mut Shell, mark: MarkId, against: MarkId) -> Option<Alignment> {
        let alignment = self.list.alignment(&inputs(shell), mark, against);
        alignment.filter(|_| shell.disclose(mark, Aid::Worklist))
    }

    /// Opens a print for its parts to be checked.
    pub fn check(&mut self, shell: &Shell, print: MarkId) {
        let mut columns = self.list.table(&inputs(shell)).columns.into_iter();
        let notes =
            columns.find(|column| column.prints.contains(&print)).map(|column| column.notes);
        self.card.open(shell, print, notes.unwrap_or_default());
    }

    /// Whether such a print has taken the page.
    pub fn shows_card(&mut self, ui: &mut Ui, shell: &mut Shell) -> bool {
        self.card.ui(ui, shell)
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if !std::mem::replace(&mut self.wanted, true) {
            ui.request_repaint();
        }
        // The gallery last used holds the unsolved latents.
        shell.gallery();
        let table = self.list.table(&inputs(shell));
        match table::ui(ui, shell, &table, self.doing.as_ref()) {
            None => {}
            Some(table::Choice::Print(mark, print)) => {
                shell.turn_to(mark);
                shell.against =
                    (self.record(shell, mark, Depth::Quick) == Some(true)).then_some(print);
            }
            Some(table::Choice::List(mark)) => {
                if shell.case.opinion(mark).is_none() {
                    self.rank(shell, mark);
                }
                shell.turn_to(mark);
                shell.against = shell.case.candidates(mark).first().map(|first| first.id);
            }
            Some(table::Choice::Check(print)) => self.check(shell, print),
        }
    }
}
