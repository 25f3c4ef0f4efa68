//! What every command shares: data on standard output, messages and progress on standard error,
//! and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use engine::formats::Overwrite;
use engine::gallery::{Event, Listener};
use engine::progress::Progress;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::Outcome;
use super::table::Table;

const REDRAW: Duration = Duration::from_millis(150);
const COUNTED: &str = "{msg} {wide_bar} {pos}/{len}, {eta} left";
const UNCOUNTED: &str = "{msg} {spinner} {elapsed}";

pub struct Console {
    /// Whether `--csv` was given.
    pub csv: bool,
    /// The value of `--ppi`.
    pub ppi: Option<f32>,
    /// Whether `--overwrite` was given.
    pub overwrite: Overwrite,
    refused: AtomicBool,
    bars: MultiProgress,
    _galleries: Listener,
}

impl Console {
    pub fn new(csv: bool, ppi: Option<f32>, overwrite: Overwrite) -> Self {
        let bars = MultiProgress::new();
        let shown = bars.clone();
        let _galleries = Listener::new(move |gallery, event| {
            if *event != Event::Failed {
                note(&shown, format_args!("{gallery}: {event}"));
            }
        });
        Self { csv, ppi, overwrite, refused: AtomicBool::new(false), bars, _galleries }
    }

    /// Starts a table on standard output. End it with [`Table::finish`].
    pub fn table(&self, columns: &[&str]) -> Table<'_> {
        Table::new(self, columns)
    }

    /// Writes a line of data.
    pub fn line(&self, text: impl Display) -> io::Result<()> {
        self.write(format!("{text}\n").as_bytes())
    }

    pub(super) fn write(&self, data: &[u8]) -> io::Result<()> {
        self.bars.suspend(|| io::stdout().write_all(data))
    }

    /// Writes a message for people.
    pub fn note(&self, message: impl Display) {
        note(&self.bars, message);
    }

    /// Says something about an input that was used all the same.
    pub fn warn(&self, input: impl Display, warning: impl Display) {
        self.note(format_args!("warning: {input}: {warning}"));
    }

    pub fn has_refused(&self) -> bool {
        self.refused.load(Relaxed)
    }

    /// Names an input that was refused, and makes the exit status 1.
    pub fn refuse(&self, input: impl Display, cause: impl Display) {
        self.refused.store(true, Relaxed);
        let (input, cause) = (input.to_string(), cause.to_string());
        if cause.starts_with(&format!("{input}: ")) {
            self.note(format_args!("refused {cause}"));
        } else {
            self.note(format_args!("refused {input}: {cause}"));
        }
    }

    /// Names something that is damaged or lost, and makes the exit status 1.
    pub fn fault(&self, message: impl Display) {
        self.refused.store(true, Relaxed);
        self.note(message);
    }

    /// The value of `result`, or `None` after refusing `input` with its error.
    pub fn accept<T>(&self, input: impl Display, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|cause| self.refuse(input, cause)).ok()
    }

    /// Runs `work`, showing its progress if standard error is a terminal.
    pub fn working<T>(&self, label: &str, work: impl FnOnce(&Progress) -> T) -> T {
        let progress = Progress::default();
        let bar = self.bars.add(ProgressBar::new_spinner().with_message(label.to_owned()));
        let result = std::thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            let (bar, progress) = (&bar, &progress);
            scope.spawn(move || {
                while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                    let (done, total) = progress.counts();
                    let template = if total == 0 { UNCOUNTED } else { COUNTED };
                    ProgressStyle::with_template(template)
                        .into_iter()
                        .for_each(|s| bar.set_style(s));
                    bar.set_length(total as u64);
                    bar.set_position(done as u64);
                }
            });
            work(progress)
        });
        bar.finish_and_clear();
        result
    }

    pub(super) fn finish(self, outcome: Outcome) -> ExitCode {
        let so_far = ExitCode::from(u8::from(self.has_refused()));
        let Err(error) = outcome else { return so_far };
        if let Some(usage) = error.downcast_ref::<clap::Error>() {
            usage.exit();
        }
        // The reader has all that it wants, as with `| head`.
        if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
        {
            return so_far;
        }
        self.note(format_args!("error: {error}"));
        ExitCode::FAILURE
    }
}

fn note(bars: &MultiProgress, message: impl Display) {
    // Messages quote file names and file contents, which must not steer the terminal.
    let unprintable = |letter: char| letter.is_control() && letter != '\n';
    let message = message.to_string().replace(unprintable, "\u{fffd}");
    // With standard error closed there is nowhere left to say so.
    let _ = bars.suspend(|| writeln!(io::stderr(), "{message}"));
}
