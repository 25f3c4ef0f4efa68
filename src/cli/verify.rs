use std::path::PathBuf;

use casework::{Case, Error};

use super::{Console, Outcome};

/// Check that a case's originals and journal are as they were written
///
/// Lists each mark's standing and the hash of its signed opinion, to hold against a printed report.
#[derive(clap::Args)]
pub struct Args {
    /// The case file, blind package or exercise
    case: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let case = match console.working("Checking", |_| Case::open(&args.case, "")) {
        Err(Error::Damaged(damage)) => {
            damage.iter().for_each(|each| console.refuse(args.case.display(), each));
            return Ok(());
        }
        opened => opened?,
    };
    let mut table = console.table(&["mark", "standing", "signed_by", "opinion_sha256"]);
    for mark in case.latents() {
        let signed = case.standing_opinion(mark.id).map(|opinion| opinion.stamp.clone());
        let (examiner, hash) = signed.map(|stamp| (stamp.examiner, stamp.hash)).unwrap_or_default();
        table.row(&[&mark.label, &case.standing(mark.id), &examiner, &hash])?;
    }
    table.finish()?;
    let (originals, entries, head) = (case.originals.len(), case.revision(), case.journal().head());
    console.note(format_args!(
        "intact: {originals} originals; journal entry {entries}, SHA-256 {head}"
    ));
    Ok(())
}
