use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Console, Outcome};

/// Print a script with which a shell completes commands and options
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "ridgeline", &mut script);
    Ok(console.write(&script)?)
}
