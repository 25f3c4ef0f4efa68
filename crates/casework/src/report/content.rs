//! What a report says about the case as a whole.

use std::collections::BTreeSet;

use super::{Block, examination};
use crate::{Case, Error, Mark, Purpose, Standing, Step};

pub(super) fn title(case: &Case) -> String {
    match case.settings.title.trim() {
        "" => "Friction ridge examination".into(),
        title => format!("Friction ridge examination: {title}"),
    }
}

/// Facts whose values are not empty.
pub(super) fn facts<'a>(all: impl IntoIterator<Item = (&'a str, String)>) -> Block {
    let given = all.into_iter().filter(|(_, value)| !value.trim().is_empty());
    Block::Facts(given.map(|(caption, value)| (caption.into(), value)).collect())
}

/// The report before it is laid out.
pub fn blocks(case: &Case) -> Result<Vec<Block>, Error> {
    let mut blocks = summary(case);
    for mark in case.latents() {
        blocks.extend(examination::chapter(case, mark)?);
    }
    let columns = vec![("No.", 0.06), ("Time", 0.23), ("Examiner", 0.14), ("Entry", 0.57)];
    // Copying a candidate list into the case takes two entries a print; its search says it better.
    let steps = case.log.iter().filter(|step| !step.routine);
    blocks.extend([
        Block::Chapter("Journal".into()),
        Block::Text("Entries that only store an image or an exemplar are not listed.".into()),
        Block::Table(columns, steps.map(|step| entry(case, step)).collect()),
    ]);
    Ok(blocks)
}

fn entry(case: &Case, step: &Step) -> Vec<String> {
    let Step { stamp, .. } = step;
    vec![stamp.entry.to_string(), stamp.when(), stamp.examiner.clone(), case.describe(step)]
}

/// The first chapter.
pub fn summary(case: &Case) -> Vec<Block> {
    let mut blocks = conclusions(case);
    blocks.extend(originals(case));
    blocks
}

fn conclusions(case: &Case) -> Vec<Block> {
    let examiners: BTreeSet<_> = case.log.iter().map(|step| step.stamp.examiner.trim()).collect();
    let examiners: Vec<_> = examiners.into_iter().filter(|name| !name.is_empty()).collect();
    let standing = case.overall_standing();
    let meaning = match standing {
        Standing::Draft => "not every mark has a signed opinion",
        Standing::Disputed => "a second examiner holds a different opinion; both are given",
        Standing::Unverified => "signed, but a second examiner has not yet agreed on every mark",
        Standing::Resolved => "every opinion and the resolution are given",
        Standing::Verified => "a second examiner, working blind, agrees on every mark",
    };
    let practice = case.is_practice() || case.purpose == Purpose::Exercise;
    let scale: Vec<_> = case.settings.steps.conclusions().iter().map(|c| c.to_string()).collect();
    let row = |mark: &Mark| {
        let value = mark.findings.value.map_or("Not decided".into(), |value| value.to_string());
        vec![mark.label.clone(), value, case.outcome(mark), case.standing(mark.id).to_string()]
    };
    vec![
        Block::Chapter(title(case)),
        facts([
            ("Standing", format!("{standing}: {meaning}")),
            ("Practice", if practice { "Training material, not evidence" } else { "" }.into()),
            ("Laboratory", case.settings.laboratory.clone()),
            ("Examined by", examiners.join(", ")),
            ("Opened", case.log.first().map(|step| step.stamp.when()).unwrap_or_default()),
            ("Last entry", case.log.last().map(|step| step.stamp.when()).unwrap_or_default()),
            ("Information given", case.settings.context.clone()),
            ("Scale of conclusions", scale.join(", ")),
            ("Software", format!("Ridgeline {}", env!("CARGO_PKG_VERSION"))),
        ]),
        Block::Heading("Conclusions".into()),
        Block::Table(
            vec![("Mark", 0.2), ("Value", 0.15), ("Conclusions", 0.5), ("Standing", 0.15)],
            case.latents().map(row).collect(),
        ),
        Block::Text(
            "Conclusions are the examiners' opinions, not statements of certainty. The software \
             ranks candidates and proposes no conclusion. An exclusion concerns the print that was \
             compared, not the person. A candidate that was not viewed has not been excluded."
                .into(),
        ),
    ]
}

/// The images of the marks, and of the exemplars that were viewed.
fn originals(case: &Case) -> [Block; 2] {
    let viewed = case.viewings.iter().filter(|viewing| !case.is_blind(viewing.mark));
    let exemplars = viewed.map(|viewing| &case.marks[viewing.against.0]);
    let images: BTreeSet<_> = case.latents().chain(exemplars).map(|mark| mark.image).collect();
    let rows = images.into_iter().map(|image| &case.originals[image.0]).map(|original| {
        let (width, height) = original.size;
        vec![original.file_name.clone(), format!("{width} × {height}"), original.sha256.to_string()]
    });
    let columns = vec![("File as received", 0.19), ("Pixels", 0.13), ("SHA-256", 0.68)];
    [Block::Heading("Originals".into()), Block::Table(columns, rows.collect())]
}
