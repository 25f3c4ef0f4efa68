use std::path::PathBuf;

use engine::formats::Item;
use engine::gallery::{Error, Gallery, Latent, SearchRequest, Unsolved};
use engine::progress::Progress;

use super::listing::{CANDIDATE_COLUMNS, candidate_row};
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
        #[command(flatten)]
        analysis: AnalysisArgs,
        #[command(flatten)]
        matching: MatchingArgs,
    },
    /// List the latents that are kept
    List { gallery: PathBuf },
    /// List the strong candidates enrolled since each latent was kept or reviewed
    Leads { gallery: PathBuf },
    /// Dismiss a latent's leads so far
    Reviewed { gallery: PathBuf, latent: String },
    /// Erase a latent
    Remove { gallery: PathBuf, latent: String },
}

pub fn run(args: Args, console: &Console) -> Outcome {
    match args.action {
        Action::Add { gallery, latents, note, analysis, matching } => {
            let gallery = Gallery::open(gallery)?;
            let (params, options) = (analysis.params(), matching.options());
            let request = SearchRequest { params, options, ..SearchRequest::default() };
            let pack = |item: Item| {
                let latent = Latent::from(item);
                // One kept at a wrong scale would wait for ever, so its warnings are shown now.
                let warnings = request.query(&latent, &Progress::default())?.warnings();
                let packed = Unsolved::of(&latent, &request)?;
                Ok::<_, Error>((Unsolved { note: note.clone(), ..packed }, warnings))
            };
            console.each_print("Analysing", &latents, Latent::items, pack, |name, packed| {
                let (latent, warnings) = packed;
                warnings.iter().for_each(|warning| console.warn(name, warning));
                if console.accept(name, gallery.keep_unsolved(&latent)).is_some() {
                    console.note(format_args!("kept {name}"));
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
                "{summary}; only those enrolled since each of {} latents was kept or reviewed",
                summary.unsolved
            ));
            let mut table = console.table(CANDIDATE_COLUMNS);
            for lead in leads {
                candidate_row(&mut table, &lead.latent, &lead.candidate)?;
            }
            Ok(table.finish()?)
        }
        Action::Reviewed { gallery, latent } => Ok(Gallery::open(gallery)?.mark_reviewed(&latent)?),
        Action::Remove { gallery, latent } => Ok(Gallery::open(gallery)?.forget_unsolved(&latent)?),
    }
}
