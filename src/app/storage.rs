//! Saving and autosaving, in order, on one thread beside the window's.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use casework::{Autosave, Case, Error, Unsaved};
use egui::Context;
use egui::mutex::Mutex;

use super::kit::Job;

pub enum Task {
    /// Look for unsaved work that other windows left.
    Survey,
    Keep(Case),
    /// The case needs no copy as it stands.
    Skip(Case),
    /// The case was just read from this file.
    Opened(Case, PathBuf),
    Save(Case, PathBuf),
    Recover(Unsaved, String),
    Discard(Unsaved),
}

/// What the window has to act on.
pub enum Event {
    Saved { case_id: String, revision: usize, path: PathBuf },
    Recovered(Box<Case>),
}

struct Report {
    outcome: Result<Option<Event>, Error>,
    was_keep: bool,
    lists: Option<(Vec<PathBuf>, Vec<Unsaved>)>,
}

pub struct Storage {
    autosave: Arc<Mutex<Autosave>>,
    queue: Arc<Mutex<VecDeque<Task>>>,
    job: Job<Option<Report>>,
    /// The case and revision last queued.
    queued: (String, usize),
    /// Those that last needed no copy.
    untouched: (String, usize),
    pub recent: Vec<PathBuf>,
    pub unsaved: Vec<Unsaved>,
    /// Why the last autosave failed, until the case is safe again.
    pub failure: Option<String>,
}

impl Storage {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            autosave: Arc::new(Mutex::new(Autosave::new(folder))),
            queue: Arc::new(Mutex::new([Task::Survey].into())),
            job: Job::default(),
            queued: Default::default(),
            untouched: Default::default(),
            recent: Vec::new(),
            unsaved: Vec::new(),
            failure: None,
        }
    }

    pub fn push(&mut self, task: Task) {
        if let Task::Keep(case) | Task::Skip(case) | Task::Opened(case, _) = &task {
            self.queued = (case.id.clone(), case.revision());
        }
        if let Task::Skip(_) = task {
            self.untouched = self.queued.clone();
        }
        let mut queue = self.queue.lock();
        // On a slow disk, only the latest state of a case need wait.
        queue.pop_back_if(|last| matches!((&*last, &task), (Task::Keep(old), Task::Keep(new)) if old.id == new.id));
        queue.push_back(task);
    }

    /// Whether nothing has been done to `case` that is worth a copy.
    pub fn is_untouched(&self, case: &Case) -> bool {
        (&self.untouched.0, self.untouched.1) == (&case.id, case.revision())
    }

    /// Queues whatever is new in `case`.
    pub fn keep(&mut self, case: &Case) {
        if (&self.queued.0, self.queued.1) != (&case.id, case.revision()) {
            self.push(Task::Keep(case.clone()));
        }
    }

    pub fn is_writing(&self) -> bool {
        self.job.is_running()
    }

    /// Moves the queue along, and hands over the next thing that happened.
    pub fn poll(&mut self, ctx: &Context) -> Result<Option<Event>, Error> {
        let report = self.job.poll().flatten();
        if report.is_some() {
            ctx.request_repaint();
        } else if !self.job.is_running() && !self.queue.lock().is_empty() {
            let (autosave, queue) = (self.autosave.clone(), self.queue.clone());
            self.job.start(ctx, move |_| {
                // Taking the task under this lock keeps the order when `finish` joins in.
                let mut autosave = autosave.lock();
                let task = queue.lock().pop_front();
                task.map(|task| task.report(&mut autosave))
            });
        }
        let Some(Report { outcome, was_keep, lists }) = report else { return Ok(None) };
        if let Some(lists) = lists {
            (self.recent, self.unsaved) = lists;
        }
        if was_keep {
            self.failure = outcome.as_ref().err().map(Error::to_string);
        } else if matches!(outcome, Ok(Some(Event::Saved { .. }))) {
            self.failure = None;
        }
        outcome
    }

    /// Writes everything that is still waiting, before the window goes.
    pub fn finish(&mut self, case: &Case) {
        self.keep(case);
        let mut autosave = self.autosave.lock();
        for task in self.queue.lock().drain(..) {
            if let Err(error) = task.run(&mut autosave) {
                eprintln!("error: {error}");
            }
        }
    }
}

impl Task {
    fn report(self, autosave: &mut Autosave) -> Report {
        let was_keep = matches!(self, Self::Keep(_));
        let outcome = self.run(autosave);
        Report {
            outcome,
            was_keep,
            lists: (!was_keep).then(|| (autosave.recent(), autosave.unsaved())),
        }
    }

    fn run(self, autosave: &mut Autosave) -> Result<Option<Event>, Error> {
        match self {
            Self::Survey => {}
            Self::Keep(case) => autosave.keep(&case)?,
            Self::Skip(case) => autosave.skip(&case),
            Self::Opened(case, path) => autosave.saved(&case, &path)?,
            Self::Discard(unsaved) => Autosave::discard(&unsaved.path)?,
            Self::Save(case, path) => {
                case.save(&path)?;
                autosave.saved(&case, &path)?;
                return Ok(Some(Event::Saved {
                    case_id: case.id.clone(),
                    revision: case.revision(),
                    path,
                }));
            }
            Self::Recover(unsaved, examiner) => {
                return Ok(Some(Event::Recovered(Box::new(
                    autosave.recover(&unsaved, &examiner)?,
                ))));
            }
        }
        Ok(None)
    }
}
