//! How the gallery's commands show prints and candidates.

use std::io;

use engine::gallery::{Candidate, Details, Enrolment, Entry, Fit, Leads};

use super::Console;
use super::table::Table;

pub const ENTRY_COLUMNS: &[&str] = &["print", "subject", "finger", "ppi", "enrolled", "sha256"];
pub const CANDIDATE_COLUMNS: &[&str] = &[
    "latent",
    "rank",
    "candidate",
    "score",
    "subject",
    "finger",
    "chance",
    "mark",
    "scale",
    "x",
    "y",
];

pub fn entry_row(table: &mut Table, entry: &Entry) -> io::Result<()> {
    let [subject, finger] = cells(&entry.details);
    let enrolled = format!("{:.0}", entry.enrolled);
    table.row(&[&entry.name, &subject, &finger, &entry.ppi, &enrolled, &entry.sha256])
}

pub fn candidate_row(table: &mut Table, latent: &str, candidate: &Candidate) -> io::Result<()> {
    let Candidate { rank, mark, score, entry, chance, fit, .. } = candidate;
    let [subject, finger] =
        cells(&Details { finger: candidate.position(), ..entry.details.clone() });
    let fit = fit.map(|Fit { scale, place }| {
        [format!("{scale:.2}"), format!("{:.0}", place.x), format!("{:.0}", place.y)]
    });
    let (score, chance, [scale, x, y]) =
        (table.score(*score), chance_cell(*chance), fit.unwrap_or_default());
    table.row(&[
        &latent,
        rank,
        &entry.name,
        &score,
        &subject,
        &finger,
        &chance,
        &(mark + 1),
        &scale,
        &x,
        &y,
    ])
}

/// Rounded down, so that the figure is under 0.01 exactly when the row stands out.
fn chance_cell(chance: f32) -> String {
    match chance < 0.001 {
        true => format!("{chance:.1e}"),
        false => format!("{:.4}", (f64::from(chance) * 1e4).floor() / 1e4),
    }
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
        for Candidate { entry, score, segment, .. } in candidates {
            let part = segment.as_ref().map(|part| format!(", {part}")).unwrap_or_default();
            console.note(format_args!(
                "lead: compare {latent} with {}{part} (score {score:.2})",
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
