use std::path::PathBuf;

use super::{Console, Outcome, usage};
use crate::evaluation::{PairScore, all_pairs};
use crate::formats::{self, Item};
use crate::gallery::Error;
use crate::matching::{Cascade, FingerCodeMatcher, Matcher};

/// Score every pair of prints
#[derive(clap::Args)]
pub struct Args {
    /// Images, ANSI/NIST transactions or folders
    #[arg(required = true, value_name = "PRINT")]
    prints: Vec<PathBuf>,
    #[arg(long, value_name = "NAME", value_enum, default_value_t = Choice::Cascade)]
    matcher: Choice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// The matcher that searches use
    Cascade,
    /// Prabhakar's Gabor filterbank around a reference point
    Fingercode,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    match args.matcher {
        Choice::Cascade => compare(&Cascade, &args.prints, console),
        Choice::Fingercode => compare(&FingerCodeMatcher::default(), &args.prints, console),
    }
}

fn compare(matcher: &impl Matcher, paths: &[PathBuf], console: &Console) -> Outcome {
    let extract = |item: Item| {
        Ok::<_, Error>(matcher.features(&item.print.ok_or(Error::NoImage)?, &item.markup)?)
    };
    let (mut names, mut features) = (Vec::new(), Vec::new());
    console.each_print("Extracting", paths, formats::load, extract, |name, found| {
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
