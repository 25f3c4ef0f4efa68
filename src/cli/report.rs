use std::path::PathBuf;

use casework::{Case, report};
use engine::formats;

use super::{Console, Outcome, usage};

/// Write a case's report
#[derive(clap::Args)]
pub struct Args {
    /// The case file
    case: PathBuf,
    /// Where the report goes
    #[arg(long, value_name = "FILE.pdf")]
    out: PathBuf,
    /// Also write each numbered comparison chart into this folder, as PNG
    #[arg(long, value_name = "DIR")]
    charts: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    if !args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf")) {
        return Err(usage("--out must name a .pdf file"));
    }
    let case = console.working("Checking", |_| Case::open(&args.case, ""))?;
    case.spare(&args.out)?;
    formats::write_atomic(&args.out, &console.working("Drawing", |_| report::pdf(&case))?)?;
    console.note(format_args!("{}: {}", args.out.display(), case.overall_standing()));
    let Some(folder) = args.charts else { return Ok(()) };
    std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let paired = case.latents().flat_map(|mark| {
        let paired = mark.comparisons.iter().filter(|(_, each)| !each.pairs.is_empty());
        paired.map(|(&against, _)| (mark.id, against))
    });
    for (number, (mark, against)) in (1..).zip(paired) {
        let path = folder.join(format!("chart-{number}.png"));
        case.spare(&path)?;
        formats::write_image(&path, &report::chart(&case, mark, against)?.into(), None)?;
    }
    Ok(())
}
