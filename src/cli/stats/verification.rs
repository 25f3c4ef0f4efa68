//! `ridgeline stats verification`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lab::classic::MatcherKind;
use lab::studies::{Collection, verification};

use super::{Console, Outcome, Output};

/// What minutia verification and typing do to matching, on a plain extractor and on Ridgeline's
///
/// Tables: patches, errors. Chart: roc.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of prints named FINGER_IMPRESSION
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// What scores two prints
    #[arg(long, value_name = "NAME", default_value = "string", value_parser = minutia_matcher())]
    matcher: MatcherKind,
    #[command(flatten)]
    output: Output,
}

fn minutia_matcher() -> impl TypedValueParser<Value = MatcherKind> {
    let names = MatcherKind::OF_MINUTIAE.map(MatcherKind::name);
    PossibleValuesParser::new(names).map(|name| MatcherKind::named(&name).unwrap_or_default())
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let prints = Collection::of_folders(&args.folders, console.ppi)?;
    let findings =
        console.working("Verifying", |p| verification::study(&prints, args.matcher, p))?;
    args.output.show(&findings, None, console)
}
