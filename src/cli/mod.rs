//! The command line: a thin face on the library.
//!
//! A command is a file with an `Args` and a `run`, and one line in the list below.

mod altered;
mod classify;
mod compare;
mod completions;
mod console;
mod convert;
mod enhance;
mod enroll;
mod evaluate;
mod flow;
mod gallery;
mod generate;
mod hand;
mod inputs;
mod listing;
mod options;
mod report;
mod salvage;
mod scores;
mod screen;
mod search;
#[cfg(feature = "cluster")]
mod serve;
mod stats;
mod table;
mod train;
mod unsolved;
mod verify;
#[cfg(feature = "gui")]
mod window;
mod windows_paths;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use console::Console;
use engine::formats::Overwrite;
use engine::print::Scale;

/// How a command ends. An error stops it; input that is merely refused goes to
/// [`Console::refuse`], and the command goes on with the rest.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

macro_rules! commands {
    ($($(#[$gate:meta])* $variant:ident => $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($(#[$gate])* $variant($module::Args),)*
        }

        impl Command {
            fn run(self, console: &Console) -> Outcome {
                match self {
                    $($(#[$gate])* Self::$variant(args) => $module::run(args, console),)*
                }
            }
        }
    };
}

// Each line, such as `Enroll => enroll,`, also needs its `mod` above. The help text is the doc
// comment of its `Args`.
commands! {
    Convert => convert,
    Enroll => enroll,
    Search => search,
    Hand => hand,
    Altered => altered,
    Evaluate => evaluate,
    Flow => flow,
    Enhance => enhance,
    Compare => compare,
    Classify => classify,
    Screen => screen,
    Train => train,
    Gallery => gallery,
    Unsolved => unsolved,
    Generate => generate,
    #[cfg(feature = "cluster")]
    Serve => serve,
    Report => report,
    Verify => verify,
    Salvage => salvage,
    Stats => stats,
    Completions => completions,
}

/// A workstation for latent fingerprint examiners. With no command, opens the window.
#[derive(Parser)]
#[command(name = "ridgeline", version)]
struct Cli {
    /// A latent, a folder of them, a case or a gallery to open in the window [default: the practice case]
    file: Option<PathBuf>,
    /// Print CSV in place of a table for people
    #[arg(long, global = true)]
    csv: bool,
    /// The scale, in pixels per inch, of prints whose files state none
    #[arg(long, global = true, value_name = "N", value_parser = believable_ppi)]
    ppi: Option<f32>,
    /// Let a result replace an image, a transaction, a template or markup
    #[arg(long, global = true)]
    overwrite: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

/// Runs the program. The status is 0 when all is done, 1 when some input was refused, and 2 for
/// wrong usage.
pub fn main() -> ExitCode {
    let mut words = std::env::args_os().collect();
    if cfg!(windows) {
        words = windows_paths::mended(words, Cli::command())
            .unwrap_or_else(|advice| Cli::command().error(ErrorKind::InvalidValue, advice).exit());
    }
    let Cli { file, csv, ppi, overwrite, command } = Cli::parse_from(words);
    let console =
        Console::new(csv, ppi, if overwrite { Overwrite::Asked } else { Overwrite::Never });
    let outcome = match (command, file) {
        (Some(command), None) => command.run(&console),
        (Some(_), Some(file)) => Err(usage(format!("unexpected argument '{}'", file.display()))),
        // A bare word that names no file is more likely a mistyped command than a lost file.
        (None, Some(file)) if !file.exists() && file.file_stem() == Some(file.as_os_str()) => {
            Err(usage(format!("'{}' is neither a command nor a file", file.display())))
        }
        #[cfg(feature = "gui")]
        (None, file) => window::open(file, &console),
        #[cfg(not(feature = "gui"))]
        (None, _) => Err(usage("this build has no window: give a command")),
    };
    console.finish(outcome)
}

/// Refuses the inputs that a study left out. Each problem reads `INPUT: cause`.
fn refuse_each(problems: &[String], console: &Console) {
    for problem in problems {
        console.refuse(problem.split(": ").next().unwrap_or_default(), problem);
    }
}

/// An error that ends the program with status 2.
fn usage(message: impl std::fmt::Display) -> Box<dyn std::error::Error + Send + Sync> {
    Cli::command().error(ErrorKind::InvalidValue, message).into()
}

fn believable_ppi(text: &str) -> Result<f32, String> {
    let range = Scale::BELIEVABLE_PPI;
    let ppi = text.parse().ok().filter(|ppi| range.contains(ppi));
    ppi.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}
