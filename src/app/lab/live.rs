//! A result that follows its inputs: long work, which shows progress and can be cancelled.

use std::fmt::Display;

use egui::{Context, Ui};
use engine::progress::Progress;

use crate::app::kit::{Job, apart, theme, widgets};

/// When the key changes, the running work is cancelled and the new starts once it has stopped,
/// so dragging a slider never piles up threads.
pub struct Live<K, T> {
    job: Job<Result<T, String>>,
    /// The key of the running work, or of the last to end.
    key: Option<K>,
    superseded: bool,
    outcome: Option<Result<T, String>>,
}

impl<K, T> Default for Live<K, T> {
    fn default() -> Self {
        Self { job: Job::default(), key: None, superseded: false, outcome: None }
    }
}

impl<K: PartialEq + Clone, T: Send + 'static> Live<K, T> {
    /// Call it on every frame. Gives the value once it is that of `key`.
    pub fn follow<E: Display>(
        &mut self,
        ctx: &Context,
        key: &K,
        work: impl FnOnce(K, &Progress) -> Result<T, E> + Send + 'static,
    ) -> Option<&mut T>
    where
        K: Send + 'static,
    {
        while let Some(outcome) = self.job.poll() {
            // Work that ended before it saw the cancel still gives a picture while a slider moves.
            if !self.superseded || outcome.is_ok() {
                self.outcome = Some(outcome);
            }
        }
        if self.superseded || self.key.as_ref() != Some(key) {
            self.superseded = self.job.is_running();
            if self.superseded {
                self.job.progress().cancel();
                ctx.request_repaint_after(std::time::Duration::from_millis(30));
            } else {
                self.key = Some(key.clone());
                let key = key.clone();
                self.job.start(ctx, |progress| {
                    apart(|| work(key, progress).map_err(|error| error.to_string()))
                });
            }
        }
        if self.job.is_running() { None } else { self.latest() }
    }

    /// The last value, which may be that of an earlier key.
    pub fn latest(&mut self) -> Option<&mut T> {
        self.outcome.as_mut()?.as_mut().ok()
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn has_failed(&self) -> bool {
        !self.is_running() && matches!(self.outcome, Some(Err(_)))
    }

    /// Whether the user stopped the work.
    pub fn was_cancelled(&self) -> bool {
        self.has_failed() && self.job.progress().check().is_err()
    }

    /// Shows the progress of running work, or why there is no value.
    pub fn status(&mut self, ui: &mut Ui, doing: &str) {
        if self.is_running() {
            widgets::progress(ui, doing, self.job.progress());
        } else if self.was_cancelled() {
            ui.horizontal(|ui| {
                ui.label(format!("{doing} was cancelled."));
                if ui.button("Start again").clicked() {
                    self.key = None;
                }
            });
        } else if let Some(Err(cause)) = &self.outcome {
            widgets::notice(ui, theme::palette(ui).error, format!("No result: {cause}"));
        }
    }
}
