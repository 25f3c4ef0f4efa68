//! The validation report: the verdict and what it rests on first, then the figures, then each latent.

mod figures;
mod latents;

use engine::evaluation;
use engine::gallery::STANDS_OUT;
use engine::wording::counted;

use super::{Block, pdf};
use crate::Error;
use crate::validation::{Calibration, Fault, Validation, Verdict, with_interval};

const TITLE: &str = "Validation report";

/// It carries the record of its run, so that a later run can be compared with it.
pub fn validation_pdf(validation: &Validation) -> Result<Vec<u8>, Error> {
    let conditions = validation.run.conditions.as_ref().ok_or(Error::Missing("run"))?;
    let frame = pdf::Frame {
        title: format!("{TITLE}: {}", conditions.software),
        standing: validation.standing(),
        is_sound: validation.is_clean_pass(),
        footer: format!("Run of {}. Gallery SHA-256 {}", conditions.day, conditions.gallery),
        // The day alone, so that a run that is repeated at once gives the same bytes.
        made: format!("{}T00:00:00Z", conditions.day).parse().unwrap_or_default(),
        attachment: Some(("validation-run.ron", validation.run.to_text()?)),
    };
    pdf::write(&frame, &validation_blocks(validation)?)
}

pub fn validation_blocks(validation: &Validation) -> Result<Vec<Block>, Error> {
    let parts = [
        summary(validation),
        criteria(validation),
        tested(validation),
        approval(),
        left_out(validation),
        figures::blocks(validation)?,
        latents::difference(validation),
        latents::every_latent(validation),
        latents::hashes(validation),
    ];
    Ok(parts.concat())
}

fn summary(validation: &Validation) -> Vec<Block> {
    let outcomes = &validation.outcomes;
    let all = evaluation::cmc_by_group(outcomes).into_iter().next().unwrap_or_default().1;
    let threshold = f64::from(evaluation::rarity(STANDS_OUT));
    let misses = evaluation::open_set(outcomes).map(|rates| rates.false_negatives(threshold));
    let failed = outcomes.iter().filter(|outcome| outcome.failure.is_some()).count();
    let mateless = outcomes.iter().filter(|outcome| outcome.trial.mate.is_none()).count();
    let within = format!("Mate within rank {}", validation.top);
    let mut blocks = vec![Block::Chapter(TITLE.into())];
    blocks.extend(validation.inputs.gallery.practice.then(|| {
        Block::Text(
            "PRACTICE DATA. These prints are generated, and say nothing about real ones.".into(),
        )
    }));
    blocks.push(Block::Text(
        "This report measures how the search ranks prints whose source is known. It holds for this \
         software, these settings, a gallery of this size and latents like these. It does not \
         measure examiners, and says nothing about any one case. Brackets give 95% Wilson \
         intervals, which take the latents as independent."
            .into(),
    ));
    blocks.push(Block::facts([
        ("Result", validation.standing()),
        (
            "Rows",
            format!(
                "{}: {} with a mate in the gallery, {mateless} with no mate, {} left out. Could not be searched: {failed}",
                outcomes.len(),
                all.mated(),
                validation.left_out(),
            ),
        ),
        ("Mate at rank 1", with_interval(all.at(1))),
        (&within, if validation.top > 1 { with_interval(all.at(validation.top)) } else { "".into() }),
        ("False alarms (FPIR)", with_interval(Calibration::at(STANDS_OUT, outcomes).observed)),
        ("Misses (FNIR)", with_interval(misses.unwrap_or_default())),
        ("Chance", figures::how_chance_held(outcomes)),
        (
            "Earlier run",
            validation.difference.as_ref().map_or("None was given".into(), ToString::to_string),
        ),
    ]));
    blocks
}

fn criteria(validation: &Validation) -> Vec<Block> {
    let heading = Block::Heading("The laboratory's pass criteria".into());
    if validation.verdict() == Verdict::NoCriteria {
        let text = "The laboratory gave no pass criteria, so this report neither passes nor fails the software.";
        return vec![heading, Block::Text(text.into())];
    }
    let rows = validation.judgements.iter().map(|judgement| {
        let result = if judgement.is_met() { "Met" } else { "NOT MET" };
        vec![judgement.criterion.to_string(), judgement.finding(), result.into()]
    });
    let columns = vec![("Criterion", 0.55), ("Measured", 0.33), ("Result", 0.12)];
    vec![heading, Block::Table(columns, rows.collect())]
}

fn tested(Validation { inputs, run, .. }: &Validation) -> Vec<Block> {
    let Some(conditions) = &run.conditions else { return Vec::new() };
    let hashed = |what: String, digest: &crate::Digest| format!("{what}\n{digest}");
    let software = match &inputs.program {
        Some(digest) => hashed(conditions.software.clone(), digest),
        None => format!("{}. Its file could not be read for a hash", conditions.software),
    };
    let table = inputs.table.as_ref().map(|table| hashed(table.name.clone(), &table.sha256));
    let files = format!("{}, listed at the end", counted(inputs.every_file().len(), "file"));
    let latents = inputs.latents_sha256().map(|digest| hashed(files, &digest));
    vec![
        Block::Heading("What was tested, with the SHA-256 of each".into()),
        Block::facts([
            ("Date", format!("{} (UTC)", conditions.day)),
            ("Software", software),
            ("Settings", conditions.settings.clone()),
            ("Gallery", hashed(inputs.gallery.to_string(), &inputs.gallery_sha256)),
            ("Truth table", table.unwrap_or("None: the program made the latents".into())),
            ("Latents and markup", latents.unwrap_or_default()),
        ]),
    ]
}

fn approval() -> Vec<Block> {
    let rows = ["Carried out by", "Approved by"].map(|role| vec![format!("{role}\n\u{a0}")]);
    let columns =
        vec![("", 0.22), ("Name and laboratory", 0.36), ("Signature", 0.28), ("Date", 0.14)];
    vec![Block::Heading("Approval".into()), Block::Table(columns, rows.into())]
}

fn left_out(Validation { inputs, outcomes, .. }: &Validation) -> Vec<Block> {
    let mut rows = Vec::new();
    let mut row = |name: &str, what: String, effect: &str| {
        rows.push(vec![name.to_owned(), what, effect.to_owned()]);
    };
    for (latent, mate) in evaluation::missing_mates(outcomes) {
        let effect = "LEFT OUT of the CMC and the misses. It counts as a search with no mate, so a mistyped name can raise the false alarms";
        row(latent, format!("Its stated mate, {mate}, is not in the gallery"), effect);
    }
    for outcome in outcomes {
        if let Some(cause) = &outcome.failure {
            let effect = if outcome.mated { "A miss at every rank" } else { "In no error rate" };
            row(&outcome.trial.latent, format!("It could not be searched: {cause}"), effect);
        }
    }
    for (latent, fault) in &inputs.faults {
        let effect = match fault {
            Fault::MateMissing(_) => continue,
            Fault::Repeats => "The repeat is left out",
            Fault::Enrolled(_) => "Counted, though finding itself tests nothing",
            _ => "Counted, so the intervals are too narrow",
        };
        row(latent, fault.to_string(), effect);
    }
    let skipped = outcomes.iter().flat_map(|outcome| &outcome.skipped);
    let skipped: std::collections::BTreeMap<_, _> =
        skipped.map(|it| (&it.name, &it.cause)).collect();
    for (print, cause) in skipped {
        row(print, format!("This print of the gallery was not compared: {cause}"), "In no list");
    }
    let mut blocks = vec![Block::Heading("Rows left out, and other exceptions".into())];
    blocks.push(match rows.is_empty() {
        true => Block::Text(
            "No row was left out, every latent was searched, and no print was skipped.".into(),
        ),
        false => Block::Table(vec![("Name", 0.2), ("What", 0.48), ("Effect", 0.32)], rows),
    });
    let mateless = outcomes.iter().filter(|outcome| outcome.trial.mate.is_none());
    let mateless: Vec<_> = mateless.map(|outcome| &*outcome.trial.latent).collect();
    let notes = [
        ("With no mate, and so in no CMC", mateless.join(", ")),
        ("Beside the table, but not in it, and so not searched", inputs.unlisted.join(", ")),
        ("The table has", inputs.unused.clone().unwrap_or_default()),
    ];
    let notes = notes.into_iter().filter(|(_, names)| !names.is_empty());
    blocks.extend(notes.map(|(what, names)| Block::Text(format!("{what}: {names}."))));
    blocks
}
