//! Work off the UI thread. No frame waits for it, and its results wake the window.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use egui::{Context, Id};
use engine::progress::Progress;

/// Held by every worker thread, so that its count of owners says how many there are.
#[derive(Clone, Default)]
struct Activity(Arc<()>);

fn activity(ctx: &Context) -> Activity {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Activity>(Id::NULL).clone())
}

/// How many jobs this window has under way.
pub fn jobs_running(ctx: &Context) -> usize {
    // The context's copy and the one just taken are not workers.
    Arc::strong_count(&activity(ctx).0) - 2
}

/// Runs long parallel work on threads of its own, so that an edit's analysis never queues behind it.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Where a worker posts its results.
pub struct Outbox<T> {
    sender: Sender<T>,
    ctx: Context,
}

impl<T> Outbox<T> {
    pub fn send(&self, value: T) {
        // Nobody listens to a job that has been replaced.
        if self.sender.send(value).is_ok() {
            self.ctx.request_repaint();
        }
    }
}

/// One piece of background work at a time: starting another, or dropping the job, cancels it.
pub struct Job<T> {
    results: Option<Receiver<T>>,
    progress: Progress,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { results: None, progress: Progress::default() }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(&mut self, ctx: &Context, work: impl FnOnce(&Progress) -> T + Send + 'static) {
        self.stream(ctx, |progress, outbox| outbox.send(work(progress)));
    }

    /// Starts work that reports several results as it goes.
    pub fn stream(
        &mut self,
        ctx: &Context,
        work: impl FnOnce(&Progress, &Outbox<T>) + Send + 'static,
    ) {
        let (sender, results) = channel();
        *self = Self { results: Some(results), progress: Progress::default() };
        let (progress, activity, ctx) = (self.progress.clone(), activity(ctx), ctx.clone());
        std::thread::spawn(move || {
            work(&progress, &Outbox { sender, ctx: ctx.clone() });
            ctx.request_repaint();
            drop(activity);
        });
    }

    /// The next result that has arrived. Call it on every frame.
    pub fn poll(&mut self) -> Option<T> {
        let result = self.results.as_ref()?.try_recv();
        if matches!(result, Err(TryRecvError::Disconnected)) {
            self.results = None;
        }
        result.ok()
    }

    /// True until [`Self::poll`] has seen the work end.
    pub fn is_running(&self) -> bool {
        self.results.is_some()
    }

    /// Cancelling it asks the work to stop; whatever the work then returns is still delivered.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}

/// A value that is recomputed in the background whenever its key changes. Changes that come
/// faster than the work are coalesced, so dragging a slider never piles up threads.
pub struct Lazy<K, T> {
    job: Job<(K, T)>,
    value: Option<(K, T)>,
}

impl<K, T> Default for Lazy<K, T> {
    fn default() -> Self {
        Self { job: Job::default(), value: None }
    }
}

impl<K: PartialEq + Send + 'static, T: Send + 'static> Lazy<K, T> {
    /// The value for `key` if it is ready. `prepare` runs only when the work has to start, and
    /// returns that work.
    pub fn get<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W) -> Option<&T>
    where
        W: FnOnce() -> T + Send + 'static,
    {
        self.poll();
        if self.value.as_ref().is_some_and(|(held, _)| *held == key) {
            return self.latest().map(|(_, value)| value);
        }
        if !self.job.is_running() {
            let work = prepare();
            self.job.start(ctx, |_| (key, work()));
        }
        None
    }

    /// Takes in whatever work has ended.
    pub fn poll(&mut self) {
        while let Some(value) = self.job.poll() {
            self.value = Some(value);
        }
    }

    /// The last value computed, with its key, which may be an earlier one.
    pub fn latest(&self) -> Option<&(K, T)> {
        self.value.as_ref()
    }
}
