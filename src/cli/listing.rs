//! How the gallery's commands show prints and candidates.

use std::io;

use engine::gallery::{Candidate, Details, Enrolment, Entry, Leads};

use super::Console;
use super::table::Table;

pub const ENTRY_COLUMNS: &[&str] = &["print", "subject", "finger", "ppi", "enrolled", "sha256"];
pub const CANDIDATE_COLUMNS: &[&str] =
    &["latent", "rank", "candidate", "score", "subject", "finger"];

pub fn entry_row(table: &mut Table, entry: &Entry) -> io::Result<()> {
    let [subject, finger] = cells(&entry.details);
    let enrolled = format!("{:.0}", entry.enrolled);
    table.row(&[&entry.name, &subject, &finger, &entry.ppi, &enrolled, &entry.sha256])
}

pub fn candidate_row(table: &mut Table, latent: &str, candidate: &Candidate) -> io::Result<()> {
    let Candidate { rank, score, entry } = candidate;
    let [subject, finger] = cells(&entry.details);
    table.row(&[&latent, rank, &entry.name, &table.score(*score), &subject, &finger])
}

fn cells(Details { subject, finger }: &Details) -> [String; 2] {
    [subject.clone(), finger.map(|finger| finger.code().to_string())].map(Option::unwrap_or_default)
}

pub fn report_problems(console: &Console, enrolment: &Enrolment) {
    enrolment.warnings.iter().for_each(|notice| console.warn(&notice.name, &notice.cause));
    enrolment.repeats.iter().for_each(|notice| console.note(format_args!("skipped {notice}")));
    enrolment.corrected.iter().for_each(|notice| console.note(format_args!("corrected {notice}")));
    enrolment.refused.iter().for_each(|notice| console.refuse(&notice.name, &notice.cause));
}

/// Names each lead, and what could not be searched for any.
pub fn report_leads(console: &Console, all: &[Leads]) {
    for Leads { latent, candidates, .. } in all {
        for Candidate { entry, score, .. } in candidates {
            console.note(format_args!(
                "lead: compare {latent} with {} (score {score:.2})",
                entry.name
            ));
        }
    }
    report_skipped(console, all);
}

pub fn report_skipped(console: &Console, all: &[Leads]) {
    let skipped = all.iter().flat_map(|leads| &leads.skipped).map(|own| (&own.name, &own.cause));
    for (name, cause) in skipped.collect::<std::collections::BTreeSet<_>>() {
        console.refuse(name, format_args!("skipped in the search for leads: {cause}"));
    }
}
