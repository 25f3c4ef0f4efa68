//! Timing on one core.

use std::time::Instant;

use crate::Outcome;

/// The seconds that `work` takes with a single thread. On Linux this is processor time, which
/// other programs on the machine hardly change.
pub fn one_core<T: Send>(work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<(T, f64)> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        let (wall, before) = (Instant::now(), thread_seconds());
        let result = work()?;
        let busy = before.zip(thread_seconds()).map(|(before, after)| after - before);
        Ok((result, busy.unwrap_or_else(|| wall.elapsed().as_secs_f64())))
    })
}

fn thread_seconds() -> Option<f64> {
    // The kernel brings the figure up to date when the thread gives way.
    std::thread::yield_now();
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(statistics.split(' ').next()?.parse::<f64>().ok()? / 1e9)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
