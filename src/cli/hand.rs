use std::path::PathBuf;

use engine::formats::Item;
use engine::gallery::{Gallery, HandCandidate, HandPrint, Latent, SearchRequest};
use engine::matching::fusion::Fusion;
use engine::progress::Progress;

use super::classify::read_model;
use super::options::{AnalysisArgs, DepthArgs, FilterArgs, MatchingArgs, count};
use super::{Console, Outcome};

const COLUMNS: &[&str] =
    &["rank", "subject", "hand", "score", "latent", "candidate", "finger", "finger_score"];

/// Rank subjects against latents that different fingers of one hand left
#[derive(clap::Args)]
pub struct Args {
    /// A gallery whose prints have a subject and a finger
    gallery: PathBuf,
    /// Up to five latents, one for each finger, in any order; or one image of a whole touch
    #[arg(required = true, value_name = "LATENT")]
    latents: Vec<PathBuf>,
    /// How many subjects to list
    #[arg(long, value_name = "N", default_value_t = SearchRequest::default().top, value_parser = count(1000))]
    top: usize,
    /// A lab's own model from `train fusion --matchers cascade`
    #[arg(long, value_name = "FILE")]
    fusion: Option<PathBuf>,
    #[command(flatten)]
    depth: DepthArgs,
    #[command(flatten)]
    analysis: AnalysisArgs,
    #[command(flatten)]
    matching: MatchingArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let gallery = Gallery::open(&args.gallery)?;
    let model =
        args.fusion.as_deref().map_or_else(|| Ok(Fusion::of_latent_scores()?), read_model)?;
    let request = SearchRequest {
        params: args.analysis.params(),
        options: args.matching.options(),
        top: args.top,
        depth: args.depth.depth(),
        filter: args.filter.filter(),
        ..SearchRequest::default()
    };
    let query = |item: Item| request.query(&item.into(), &Progress::default());
    let (mut names, mut queries) = (Vec::new(), Vec::new());
    console.each_print("Analysing", &args.latents, Latent::items, query, |name, query| {
        query.warnings().iter().for_each(|warning| console.warn(name, warning));
        match query.of_touch().filter(|_| args.latents.len() == 1) {
            Some(touch) => touch.into_iter().for_each(|(mark, query)| {
                names.push(format!("{name} mark {}", mark + 1));
                queries.push(query);
            }),
            None => {
                names.push(name.to_owned());
                queries.push(query);
            }
        }
        Ok(())
    })?;
    if queries.is_empty() {
        return Ok(());
    }
    let found =
        console.working("Searching", |p| gallery.search_hand(&queries, &model, &request, p))?;
    if let Some(list) = found.lists.first() {
        console.note(format_args!(
            "{}; prints with no subject or finger are left out",
            list.provenance()
        ));
        list.skipped.iter().for_each(|print| console.refuse(&print.name, &print.cause));
    }
    if found.candidates.is_empty() {
        return Err(
            "no candidate has a subject and a finger: give them with `enroll --details`".into()
        );
    }
    let mut table = console.table(COLUMNS);
    for (rank, HandCandidate { subject, hand, score, prints, .. }) in (1..).zip(&found.candidates) {
        let score = table.score(*score);
        for (latent, print) in names.iter().zip(prints) {
            let cells = print.as_ref().map(|HandPrint { entry, finger, score, .. }| {
                [entry.name.clone(), finger.code().to_string(), table.score(*score)]
            });
            let [name, finger, own] = cells.unwrap_or_default();
            table.row(&[&rank, subject, hand, &score, latent, &name, &finger, &own])?;
        }
    }
    Ok(table.finish()?)
}
