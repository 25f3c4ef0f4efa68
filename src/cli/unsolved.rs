use std::path::PathBuf;

use engine::formats::Item;
use engine::gallery::{Error, Gallery, Latent, SearchRequest, Unsolved};
use engine::progress::Progress;
use engine::wording::counted;

use super::listing::{CANDIDATE_COLUMNS, candidate_row, report_leads, report_skipped};
use super::options::{AnalysisArgs, MatchingArgs};
use super::{Console, Outcome};

/// Keep latents in a gallery, to be searched against the prints enrolled later
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Keep latents with their markup
    Add {
        gallery: PathBuf,
        #[arg(required = true, value_name = "LATENT")]
        latents: Vec<PathBuf>,
        /// A case number, say
        #[arg(long, default_value = "")]
        note: String,
        /// They are practice data. A practice gallery keeps no others
        #[arg(long)]
        practice: bool,
        #[command(flatten)]
        analysis: AnalysisArgs,
        #[command(flatten)]
        matching: MatchingArgs,
    },
    /// List the latents that are kept
    List { gallery: PathBuf },
    /// List the strong candidates that are new since each latent was kept or reviewed
    Leads { gallery: PathBuf },
    /// Dismiss the leads of a latent that `leads` last listed
    Reviewed { gallery: PathBuf, latent: String },
    /// Erase a latent
    Remove { gallery: PathBuf, latent: String },
}

pub fn run(args: Args, console: &Console) -> Outcome {
    match args.action {
        Action::Add { gallery, latents, note, practice, analysis, matching } => {
            let gallery = Gallery::open(gallery)?;
            gallery.takes(practice).map_err(|cause| match cause {
                Error::Mixed { practice: true } => {
                    format!("{cause}. If these are too, add --practice")
                }
                _ => cause.to_string(),
            })?;
            let (params, options) = (analysis.params(), matching.options());
            let request = SearchRequest { params, options, ..SearchRequest::default() };
            let pack = |item: Item| {
                let latent = Latent::from(item);
                // One kept at a wrong scale would wait for ever, so its warnings are shown now.
                let warnings = request.query(&latent, &Progress::default())?.warnings();
                let packed = Unsolved::of(&latent, &request)?;
                Ok::<_, Error>((Unsolved { note: note.clone(), practice, ..packed }, warnings))
            };
            console.each_print("Analysing", &latents, Latent::items, pack, |name, packed| {
                let (latent, warnings) = packed;
                warnings.iter().for_each(|warning| console.warn(name, warning));
                if console.accept(name, gallery.keep_unsolved(&latent)).is_some() {
                    console.note(format_args!("kept {name}; only prints enrolled from now on can be leads, so search it too"));
                }
                Ok(())
            })
        }
        Action::List { gallery } => {
            let mut table = console.table(&["latent", "since", "note"]);
            for latent in Gallery::open(gallery)?.unsolved()? {
                table.row(&[&latent.name, &format!("{:.0}", latent.since), &latent.note])?;
            }
            Ok(table.finish()?)
        }
        Action::Leads { gallery } => {
            let gallery = Gallery::open(gallery)?;
            let leads = console.working("Searching", |progress| gallery.leads(None, progress))?;
            let summary = gallery.summary()?;
            console.note(format_args!(
                "{summary} and {}; only the prints that are new since each latent was kept or reviewed",
                counted(summary.unsolved, "unsolved latent")
            ));
            let mut table = console.table(CANDIDATE_COLUMNS);
            for own in &leads {
                let mut rows = own.candidates.iter();
                rows.try_for_each(|lead| candidate_row(&mut table, &own.latent, lead))?;
            }
            table.finish()?;
            report_skipped(console, &leads);
            Ok(gallery.mark_shown(&leads)?)
        }
        Action::Reviewed { gallery, latent } => {
            let gallery = Gallery::open(gallery)?;
            let dismissed = gallery.mark_reviewed(&latent)?;
            let left = console.working("Searching", |_| gallery.leads_of(&latent))?;
            let pending = left.candidates.len();
            console
                .note(format_args!("Leads of {latent}: {dismissed} dismissed, {pending} pending"));
            if pending > 0 {
                console
                    .note("A lead stays pending until `ridgeline unsolved leads` has listed it.");
            }
            report_leads(console, &[left]);
            Ok(())
        }
        Action::Remove { gallery, latent } => Ok(Gallery::open(gallery)?.forget_unsolved(&latent)?),
    }
}
