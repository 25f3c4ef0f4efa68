//! The bench notes: the case's files and persons, a chapter for each mark, and the journal.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Block, examination, wording};
use crate::acev::persons::first_label;
use crate::{Case, Error, Exemplar, Mark, Person, Step};

pub(super) const TITLE: &str = "Bench notes";

pub fn notes(case: &Case) -> Result<Vec<Block>, Error> {
    let marks: Vec<_> = case.reported().collect();
    let chapters = marks.par_iter().map(|mark| examination::chapter(case, mark));
    let chapters = chapters.collect::<Result<Vec<_>, _>>()?.concat();
    Ok([heading(case), persons(case), originals(case), chapters, journal(case)].concat())
}

fn heading(case: &Case) -> Vec<Block> {
    let examiners: BTreeSet<_> = case.log.iter().map(|step| step.stamp.examiner.trim()).collect();
    let examiners: Vec<_> = examiners.into_iter().filter(|name| !name.is_empty()).collect();
    let settings = &case.settings;
    let scale: Vec<_> = settings.steps.conclusions().iter().map(|it| it.to_string()).collect();
    let rules = [
        (settings.blind_lists, "Candidate lists are blind."),
        (settings.withhold_help, "The software's help is withheld until the value is decided."),
    ];
    let rules: Vec<_> = rules.into_iter().filter(|rule| rule.0).map(|rule| rule.1).collect();
    let when = |step: Option<&Step>| step.map(|step| step.stamp.when()).unwrap_or_default();
    let profile = case.profile.as_ref().map(|profile| format!("SHA-256 {}", profile.digest()));
    vec![
        Block::Chapter(wording::title(case, TITLE)),
        Block::facts([
            ("Standing", wording::overall_standing(case)),
            ("Salvage", case.salvage_notice()),
            ("Missing entries", case.shortfall_notice()),
            ("Practice", wording::practice(case)),
            ("Laboratory", settings.laboratory.clone()),
            ("Laboratory profile", profile.unwrap_or_default()),
            ("Worked on by", examiners.join(", ")),
            ("Opened", when(case.log.first())),
            ("Last entry", when(case.log.last())),
            ("Information given", settings.context.clone()),
            ("Scale of conclusions", scale.join(", ")),
            ("Rules", rules.join(" ")),
            ("Software", format!("Ridgeline {}", env!("CARGO_PKG_VERSION"))),
            (
                "Pictures",
                "Charts have at least the originals' resolution unless they say otherwise. All \
                 pictures here are compressed as JPEG; the case file holds the originals."
                    .into(),
            ),
        ]),
    ]
}

/// As the case has them now. Each opinion names its own.
fn persons(case: &Case) -> Vec<Block> {
    let row = |person: Person| {
        let sources = person
            .prints
            .iter()
            .filter(|&&id| !case.has_parts(id))
            .flat_map(|id| &case.marks[id.0].exemplar);
        let position =
            |source: &Exemplar| source.position_name().unwrap_or("position unknown".into());
        let positions: Vec<_> = sources.map(position).collect();
        vec![
            person.name.clone(),
            person.role.to_string(),
            first_label(person.number),
            positions.join(", "),
        ]
    };
    let rows: Vec<_> = case.persons_of_interest().into_iter().map(row).collect();
    if rows.is_empty() || case.withholds_any_names() {
        return Vec::new();
    }
    let columns = vec![("Name", 0.22), ("Role", 0.12), ("First label", 0.12), ("Prints", 0.54)];
    vec![Block::Heading("Persons, as the case now has them".into()), Block::Table(columns, rows)]
}

/// The images of the marks, and of the exemplars that were viewed.
fn originals(case: &Case) -> Vec<Block> {
    let viewed = case.viewings.iter().filter(|viewing| !case.withholds_names(viewing.mark));
    let exemplars = viewed.map(|viewing| &case.marks[viewing.against.0]);
    let mut seen = BTreeSet::new();
    let row = |mark: &Mark| {
        let original = &case.originals[mark.image.0];
        let (width, height) = original.size;
        let origin = match &original.cut_from {
            Some(card) => format!("Cut by Ridgeline from a card with the SHA-256\n{card}"),
            None if mark.is_from_gallery() => "Copied from a candidate list".into(),
            None => "As received".into(),
        };
        let file = format!("{}\n{width} × {height} pixels", original.file_name);
        vec![file, format!("{}\n{origin}", original.sha256)]
    };
    let rows = case.reported().chain(exemplars).filter(|mark| seen.insert(mark.image)).map(row);
    let columns = vec![("File", 0.3), ("SHA-256 and origin", 0.7)];
    vec![Block::Heading("Images".into()), Block::Table(columns, rows.collect())]
}

fn journal(case: &Case) -> Vec<Block> {
    // Copying a candidate list into the case takes two entries a print; its search says it better.
    let steps: Vec<_> = case.log.iter().filter(|step| !step.routine).collect();
    let kind = |step: &Step| step.text.split(';').next().map(str::to_owned);
    let is_repeat = |one: &&Step, next: &&Step| {
        (one.mark, one.against, &one.stamp.examiner, kind(one))
            == (next.mark, next.against, &next.stamp.examiner, kind(next))
    };
    let row = |run: &[&Step]| {
        let (first, last) = (&run[0].stamp, run[run.len() - 1]);
        let (number, times) = match run.len() {
            1 => (first.entry.to_string(), String::new()),
            count => {
                (format!("{}–{}", first.entry, last.stamp.entry), format!(" (the last of {count})"))
            }
        };
        vec![number, last.stamp.when(), first.examiner.clone(), case.describe(last) + &times]
    };
    let columns = vec![("No.", 0.09), ("Time", 0.22), ("Examiner", 0.14), ("Entry", 0.55)];
    vec![
        Block::Chapter("Journal".into()),
        Block::Text(
            "Entries that only store an image or an exemplar are not listed, and a run of like \
             entries takes one line."
                .into(),
        ),
        Block::Table(columns, steps.chunk_by(is_repeat).map(row).collect()),
    ]
}
