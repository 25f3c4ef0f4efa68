use std::path::{Path, PathBuf};

use casework::{Case, report};
use engine::formats;

use super::{Console, Outcome, usage};

/// Write a case's report, and its bench notes
#[derive(clap::Args)]
pub struct Args {
    /// The case file
    case: PathBuf,
    /// Where the report goes
    #[arg(long, value_name = "FILE.pdf")]
    out: PathBuf,
    /// Also write the bench notes: images, charts, features and the journal
    #[arg(long, value_name = "FILE.pdf")]
    notes: Option<PathBuf>,
    /// Also write each numbered comparison chart into this folder, as PNG
    #[arg(long, value_name = "DIR")]
    charts: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let is_pdf = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pdf"));
    if !is_pdf(&args.out) || !args.notes.as_deref().is_none_or(is_pdf) {
        return Err(usage("--out and --notes must name .pdf files"));
    }
    // On Windows and macOS, `A.pdf` and `a.pdf` are one file.
    let place =
        |path: &Path| Some(std::path::absolute(path).ok()?.to_string_lossy().to_lowercase());
    if args.notes.as_deref().and_then(place) == place(&args.out) {
        return Err(usage("--out and --notes must name different files"));
    }
    let case = console.working("Checking", |_| Case::open(&args.case, ""))?;
    super::verify::check_ledger(&case, console);
    for path in [&args.out].into_iter().chain(&args.notes) {
        case.spare(path)?;
        console.overwrite.check(path, formats::ResultKind::Report)?;
    }
    formats::write_atomic(&args.out, &report::pdf(&case)?)?;
    if let Some(path) = &args.notes {
        formats::write_atomic(path, &console.working("Drawing", |_| report::notes_pdf(&case))?)?;
    }
    console.note(format_args!("{}: {}", args.out.display(), case.overall_standing()));
    let Some(folder) = args.charts else { return Ok(()) };
    std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let charted = case.latents().flat_map(|mark| {
        let charted = mark.comparisons.iter().filter(|(_, each)| each.has_chart());
        charted.map(|(&against, _)| (mark.id, against))
    });
    for (number, (mark, against)) in (1..).zip(charted) {
        let path = folder.join(format!("chart-{number}.png"));
        case.spare(&path)?;
        let chart = formats::encode_figure(&report::chart(&case, mark, against)?.into())?;
        console.overwrite.write(&path, formats::ResultKind::Plot, &chart)?;
    }
    Ok(())
}
