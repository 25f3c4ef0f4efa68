use std::path::PathBuf;

use engine::analysis::{Analysis, FoundMark};
use engine::formats::Item;
use engine::gallery::{Error, Filter, Gallery, Latent, SearchRequest};
use engine::geometry::Point;
use engine::matching::Depth;
use engine::progress::Progress;

use super::classify::BinArgs;
use super::listing::{CANDIDATE_COLUMNS, candidate_row};
use super::options::{AnalysisArgs, DepthArgs, FilterArgs, MatchingArgs, PatternArgs, count};
use super::scores::MatcherArgs;
use super::{Console, Outcome};

/// Rank a gallery's prints against each latent
#[derive(clap::Args)]
pub struct Args {
    /// A gallery file or a nats:// address
    gallery: PathBuf,
    /// Images, ANSI/NIST transactions, minutiae without an image, or folders
    #[arg(required = true, value_name = "LATENT")]
    latents: Vec<PathBuf>,
    /// How many candidates to list
    #[arg(long, value_name = "N", default_value_t = SearchRequest::default().top, value_parser = count(u32::MAX.into()))]
    top: usize,
    #[command(flatten)]
    matcher: MatcherArgs,
    #[command(flatten)]
    depth: DepthArgs,
    #[command(flatten)]
    analysis: AnalysisArgs,
    #[command(flatten)]
    matching: MatchingArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    bins: BinArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let gallery = Gallery::open(&args.gallery)?;
    let request = SearchRequest {
        params: args.analysis.params(),
        options: args.matching.options(),
        top: args.top,
        depth: args.depth.depth(),
        filter: Filter { pattern: args.pattern.filter(), ..args.filter.filter() },
        matcher: args.matcher.panel()?.map(Into::into),
        bins: args.bins.model()?,
    };
    let searcher = console.working("Reading the gallery", |p| gallery.searcher(&request, p))?;

    // A latent that cannot be analysed is refused, but a gallery that fails ends the command.
    let search_one = |item: Item| {
        let progress = Progress::default();
        let latent = Latent::from(item);
        let query = request.query(&latent, &progress)?;
        let guided = latent.guidance.applied_to(&request);
        let own = (guided.filter != request.filter).then(|| gallery.searcher(&guided, &progress));
        let own = own.transpose()?;
        Ok::<_, Error>((
            (query.warnings(), query.analysis.as_deref().map(marks_found).unwrap_or_default()),
            own.as_ref().unwrap_or(&searcher).search(&query, &progress),
        ))
    };
    let mut table = console.table(CANDIDATE_COLUMNS);
    let mut stated = None;
    console.each_print("Searching", &args.latents, Latent::items, search_one, |name, found| {
        let ((warnings, marks), list) = (found.0, found.1?);
        marks.iter().for_each(|line| console.note(format_args!("{name}: {line}")));
        warnings
            .iter()
            .chain(&list.scale_remarks())
            .for_each(|warning| console.warn(name, warning));
        match list.standing_out() {
            _ if list.searched == 0 => console.refuse(name, "no print was left to compare it with"),
            0 if list.depth == Depth::Quick => console.note(format_args!(
                "{name}: nothing stands out; a search without --quick looks further"
            )),
            0 => console.note(format_args!("{name}: nothing stands out; that excludes nobody")),
            1 => console.note(format_args!("{name}: rank 1 stands out; a look-alike can, too")),
            last => console
                .note(format_args!("{name}: ranks 1 to {last} stand out; look-alikes can, too")),
        }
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

/// Where each mark of the image lies, if it has several.
fn marks_found(analysis: &Analysis) -> Vec<String> {
    let place = |(number, mark): (usize, &FoundMark)| {
        let Point { x, y } = analysis.in_image(mark.middle());
        let crossed = mark.crossed_by.map(|other| format!(", across mark {}", other + 1));
        format!("mark {number} is at {x:.0}, {y:.0}{}", crossed.unwrap_or_default())
    };
    let touch = |marks: Vec<usize>| {
        let numbers: Vec<String> = marks.iter().map(|mark| (mark + 1).to_string()).collect();
        format!(
            "marks {} lie as neighbouring fingers do; `ridgeline hand` searches them together",
            numbers.join(", ")
        )
    };
    let places = (1..).zip(&analysis.marks).filter(|_| analysis.marks.len() > 1).map(place);
    places.chain(analysis.touches().into_iter().take(1).map(touch)).collect()
}
