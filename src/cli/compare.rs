use std::path::PathBuf;

use engine::analysis::load_exemplars;
use engine::evaluation::{PairScore, all_pairs};
use engine::formats::Item;
use engine::gallery::Error;
use engine::matching::{Cascade, Matcher};
use lab::classic::{Panel, Selection, Typing};

use super::scores::MatcherArgs;
use super::{Console, Outcome, usage};

/// Score every pair of prints
#[derive(clap::Args)]
pub struct Args {
    /// Images, ANSI/NIST transactions or folders
    #[arg(required = true, value_name = "PRINT")]
    prints: Vec<PathBuf>,
    #[command(flatten)]
    matcher: MatcherArgs,
    /// The minutiae that the Hough, string and dynamic matchers use
    #[arg(long, value_name = "WHICH", value_enum, default_value_t)]
    minutiae: Selection,
    /// Where those matchers get the types of minutiae, which must then agree
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    types: Typing,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let panel = args.matcher.panel()?;
    let refined = (args.minutiae, args.types) != Default::default();
    if refined && !panel.as_ref().is_some_and(Panel::uses_minutiae) {
        return Err(usage("--minutiae and --types need --matcher hough, string, dynamic or fused"));
    }
    let Some(mut panel) = panel else { return compare(&Cascade, &args.prints, console) };
    (panel.selection, panel.typing) = (args.minutiae, args.types);
    compare(&panel, &args.prints, console)
}

fn compare(matcher: &impl Matcher, paths: &[PathBuf], console: &Console) -> Outcome {
    let extract = |item: Item| {
        Ok::<_, Error>(matcher.features(&item.print.ok_or(Error::NoImage)?, &item.markup)?)
    };
    let (mut names, mut features) = (Vec::new(), Vec::new());
    console.each_print("Extracting", paths, load_exemplars, extract, |name, found| {
        names.push(name.to_owned());
        features.push(found);
        Ok(())
    })?;
    if names.len() < 2 && !console.has_refused() {
        return Err(usage("give at least two different prints"));
    }
    let pairs = console.working("Comparing", |progress| all_pairs(matcher, &features, progress))?;
    let mut table = console.table(&["a", "b", "score"]);
    for PairScore { a, b, score } in pairs {
        table.row(&[&names[a], &names[b], &table.score(score)])?;
    }
    Ok(table.finish()?)
}
