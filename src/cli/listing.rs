//! How the gallery's commands show prints and candidates.

use std::io;

use engine::gallery::{Candidate, Details, Enrolment, Entry};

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
    enrolment.refused.iter().for_each(|notice| console.refuse(&notice.name, &notice.cause));
}
