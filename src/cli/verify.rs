use std::path::PathBuf;

use casework::{Autosave, Case, Error, Ledger, Profile, report};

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
    /// Check that the journal holds the entry with this hash, from the foot of a report
    #[arg(long, value_name = "SHA256")]
    holds: Option<String>,
    /// Check that the case holds all the work in this returned package or other copy
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
}

/// Says so if the case went further when it was last saved on this computer.
pub(super) fn check_ledger(case: &Case, console: &Console) {
    let ledger = Autosave::user_folder().map(|folder| Ledger::new(&folder));
    if let Some(saved) = ledger.and_then(|ledger| ledger.missing_from(case)) {
        console.fault(saved.missed());
    }
}

fn check_end(case: &Case, args: &Args, console: &Console) {
    check_ledger(case, console);
    if let Some(hash) = &args.holds
        && let Some(entry) = console.accept(hash, case.entry_with_hash(hash))
    {
        console.note(format_args!("{hash} is the hash of entry {entry}"));
    }
    for path in &args.against {
        let checked = Case::open(path, "").and_then(|other| case.check_against(&other));
        if console.accept(path.display(), checked).is_some() {
            console.note(format_args!("The case holds all the work in {}", path.display()));
        }
    }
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
    let case = match &args.profile {
        Some(path) => case.under_roster(Profile::read(path)?),
        None => case,
    };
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
    check_end(&case, &args, console);
    let notices = [case.salvage_notice(), case.shortfall_notice()];
    notices.iter().filter(|notice| !notice.is_empty()).for_each(|notice| console.fault(notice));
    let state = match (case.salvages.is_empty(), console.has_refused()) {
        (false, _) => "salvaged",
        (true, true) => "not shown to be whole",
        (true, false) => "intact",
    };
    console.note(case.signed_extent());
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
