use std::path::PathBuf;

use super::listing::{CANDIDATE_COLUMNS, candidate_row};
use super::options::{AnalysisArgs, FilterArgs, MatchingArgs, PatternArgs, count};
use super::scores::MatcherArgs;
use super::{Console, Outcome};
use crate::formats::Item;
use crate::gallery::{Error, Filter, Gallery, Latent, Search};
use crate::progress::Progress;

/// Rank a gallery's prints against each latent
#[derive(clap::Args)]
pub struct Args {
    /// A gallery file or a nats:// address
    gallery: PathBuf,
    /// Images, ANSI/NIST transactions, minutiae without an image, or folders
    #[arg(required = true, value_name = "LATENT")]
    latents: Vec<PathBuf>,
    /// How many candidates to list
    #[arg(long, value_name = "N", default_value_t = Search::default().top, value_parser = count(u32::MAX.into()))]
    top: usize,
    #[command(flatten)]
    matcher: MatcherArgs,
    #[command(flatten)]
    analysis: AnalysisArgs,
    #[command(flatten)]
    matching: MatchingArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    pattern: PatternArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let gallery = Gallery::open(&args.gallery)?;
    console.working("Updating templates", |progress| gallery.refresh(progress))?;
    let (params, options) = (args.analysis.params(), args.matching.options());
    let search = Search {
        top: args.top,
        filter: Filter { pattern: args.pattern.filter(), ..args.filter.filter() },
    };
    if gallery.count(&search.filter)? == 0 {
        return Err(format!("{}; {}: nothing to search", gallery.summary()?, search.filter).into());
    }
    let roster =
        |panel| console.working("Reading", |p| gallery.roster(panel, &options, &search.filter, p));
    let roster = args.matcher.panel()?.map(roster).transpose()?;

    // A latent that cannot be analysed is refused, but a gallery that fails ends the command.
    let search_one = |item: Item| {
        let (latent, progress) = (Latent::from(item), Progress::default());
        let (list, analysis) = match &roster {
            Some(roster) => roster
                .search(&latent, &params, search.top)
                .map(|(list, found)| (Ok(list), found))?,
            None => {
                let (probe, analysis) = latent.examine(&params, &options, &progress)?;
                (gallery.search(&probe, &search, &progress), analysis)
            }
        };
        let warnings = analysis.map(|analysis| analysis.warnings).unwrap_or_default();
        Ok::<_, Error>((warnings, list))
    };
    let mut table = console.table(CANDIDATE_COLUMNS);
    let mut stated = None;
    console.each_print("Searching", &args.latents, Latent::items, search_one, |name, found| {
        let (warnings, list) = (found.0, found.1?);
        warnings.iter().for_each(|warning| console.warn(name, warning));
        let statement = (list.provenance(), list.skipped);
        if stated.as_ref() != Some(&statement) {
            console.note(&statement.0);
            statement.1.iter().for_each(|print| console.refuse(&print.name, &print.cause));
            stated = Some(statement);
        }
        for candidate in &list.candidates {
            candidate_row(&mut table, name, candidate)?;
        }
        Ok(table.flush()?)
    })?;
    Ok(table.finish()?)
}
