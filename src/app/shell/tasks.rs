//! Background work that ends by changing the window, named in the status bar while it runs.

use std::fmt::Display;
use std::time::Duration;

use engine::progress::Progress;

use super::Shell;
use crate::app::kit::{self, Job};

/// What a task does to the window when it ends.
type Sequel = Box<dyn FnOnce(&mut Shell) + Send>;

pub struct Task {
    pub doing: String,
    cancellable: bool,
    job: Job<Sequel>,
}

impl Task {
    /// `None` unless the task counts its steps and can be cancelled.
    pub fn progress(&self) -> Option<&Progress> {
        self.cancellable.then(|| self.job.progress())
    }
}

/// Oldest first.
#[derive(Default)]
pub struct Tasks(Vec<Task>);

impl Tasks {
    pub fn first(&self) -> Option<&Task> {
        self.0.first()
    }
}

impl Shell {
    /// Runs `work` in the background, and then `sequel` on the window. An error is shown instead.
    pub fn spawn<T: Send + 'static, E: Display>(
        &mut self,
        doing: &str,
        work: impl FnOnce() -> Result<T, E> + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.start_task(doing, false, |_| work(), sequel);
    }

    /// As [`Self::spawn`], for long work that counts its steps and can be cancelled.
    pub fn spawn_long<T: Send + 'static, E: Display + Send>(
        &mut self,
        doing: &str,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.start_task(doing, true, |progress| kit::apart(|| work(progress)), sequel);
    }

    /// Guards a sequel that makes sense only while the present case is open.
    pub fn on_this_case<T, S: FnOnce(&mut Self, T) + Send + 'static>(
        &self,
        sequel: S,
    ) -> impl FnOnce(&mut Self, T) + Send + use<T, S> {
        let case = self.case.id.clone();
        move |shell, value| match shell.case.id == case {
            true => sequel(shell, value),
            false => {
                shell.messages.error("Work ended after its case was closed, and is not in it.")
            }
        }
    }

    /// [`Self::spawn`] with such a sequel.
    pub fn spawn_on_case<T: Send + 'static>(
        &mut self,
        doing: &str,
        work: impl FnOnce() -> Result<T, casework::Error> + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.spawn(doing, work, self.on_this_case(sequel));
    }

    fn start_task<T: Send + 'static, E: Display>(
        &mut self,
        doing: &str,
        cancellable: bool,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let mut job = Job::<Sequel>::default();
        job.start(&self.ctx, |progress| {
            let result = work(progress).map_err(|error| error.to_string());
            let cancelled = progress.check().is_err();
            Box::new(move |shell: &mut Self| match result {
                _ if cancelled => {}
                Ok(value) => sequel(shell, value),
                Err(error) => shell.messages.error(error),
            })
        });
        self.tasks.0.push(Task { doing: doing.into(), cancellable, job });
    }

    /// One a frame, so that many that end together do not hold the window up.
    pub(super) fn finish_a_task(&mut self) {
        let mut ended = None;
        self.tasks.0.retain_mut(|task| {
            if ended.is_some() {
                return true;
            }
            ended = task.job.poll();
            ended.is_none() && task.job.is_running()
        });
        if let Some(sequel) = ended {
            sequel(self);
            self.ctx.request_repaint();
        }
    }

    /// Before the window goes: what is being written is finished, and journalled.
    pub(in crate::app) fn finish_tasks(&mut self) {
        self.tasks.0.retain(|task| !task.cancellable);
        while !self.tasks.0.is_empty() {
            self.finish_a_task();
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
