use std::path::PathBuf;

use casework::Case;

use super::{Console, Outcome};

/// Get all that is intact out of a damaged case, and name what is lost
///
/// The new folder gets the originals, the journal as text, and a case that is marked as salvaged.
/// For a gallery, see `ridgeline gallery salvage`.
#[derive(clap::Args)]
pub struct Args {
    /// The case file, blind package or exercise. It is not changed
    case: PathBuf,
    /// A folder that does not exist yet
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Good copies of originals that are damaged in the case: files or folders
    #[arg(long, value_name = "FILE", num_args = 1..)]
    originals: Vec<PathBuf>,
    /// Whose name the journal gives for the salvage
    #[arg(long, value_name = "NAME", default_value = "")]
    examiner: String,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let copies = console.files(&args.originals);
    let done = console.working("Salvaging", |progress| {
        Case::salvage(&args.case, &args.out, &copies, &args.examiner, progress)
    })?;
    done.losses.in_words().iter().for_each(|loss| console.fault(format_args!("lost {loss}")));
    console.note(format_args!("{}: {done}", args.out.display()));
    Ok(())
}
