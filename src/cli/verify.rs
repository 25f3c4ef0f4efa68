use std::path::PathBuf;

use casework::{Case, Error, Profile, report};

use super::{Console, Outcome};

/// Check that a case's originals, journal and signatures are as they were written
///
/// Lists each mark's standing, who signed and verified it, and the hash of its opinion, to hold
/// against a printed report.
#[derive(clap::Args)]
pub struct Args {
    /// The case file, blind package or exercise
    case: PathBuf,
    /// Confirm keys with this laboratory profile's roster, not with the copy in the case
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Write the signed opinions and the roster into this folder, for ssh-keygen to check
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let case = match console.working("Checking", |_| Case::open(&args.case, "")) {
        Err(Error::Damaged(damage)) => {
            damage.iter().for_each(|each| console.refuse(args.case.display(), each));
            console.note(format_args!("The case is damaged or altered. {}.", casework::SALVAGE));
            return Ok(());
        }
        opened => opened?,
    };
    let case = case.for_reader(args.profile.as_deref().map(Profile::read).transpose()?);
    let mut table = console.table(&[
        "mark",
        "standing",
        "signed_by",
        "opinion_sha256",
        "key",
        "signer",
        "verification",
    ]);
    for mark in case.reported() {
        let signed = case.standing_opinion(mark.id).map(|opinion| {
            let (stamp, seal) = (&opinion.stamp, opinion.seal.as_deref());
            let key = seal.map(|seal| seal.fingerprint.clone()).unwrap_or_default();
            [
                stamp.examiner.clone(),
                stamp.hash.to_string(),
                key,
                case.trust(seal, stamp).to_string(),
            ]
        });
        let [examiner, hash, key, trust] = signed.unwrap_or_default();
        let reviews: Vec<_> =
            case.reviews(mark.id).map(|it| report::verification(&case, it)).collect();
        table.row(&[
            &mark.label,
            &case.standing(mark.id),
            &examiner,
            &hash,
            &key,
            &trust,
            &reviews.join(" "),
        ])?;
        let cautions = case.opinion(mark.id).map(|opinion| case.cautions(opinion));
        cautions.into_iter().flatten().for_each(|caution| console.warn(&mark.label, caution));
    }
    table.finish()?;
    let (originals, entries, head) = (case.originals.len(), case.revision(), case.journal().head());
    let state = if case.salvages.is_empty() { "intact" } else { "salvaged" };
    if !case.salvages.is_empty() {
        console.fault(case.salvage_notice());
    }
    console.note(format_args!(
        "{state}: {originals} originals; journal entry {entries}, SHA-256 {head}"
    ));
    if let Some(folder) = args.export {
        let count = case.export_opinions(&folder)?;
        let checks = folder.join("checks.txt");
        console.note(format_args!("{count} signed opinions exported; see {}", checks.display()));
    }
    Ok(())
}
