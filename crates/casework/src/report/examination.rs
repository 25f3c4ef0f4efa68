//! What the notes say about one mark, in the order of ACE-V.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine::print::{ScaleSource, Step};
use image::DynamicImage;

use super::markup_plate::markup_plate;
use super::{Block, opinions, searches, wording};
use crate::{Aid, Case, Digest, Error, Gyro, Mark, Opinion, Value};

/// The longer side of a picture that only shows where a mark lies, in pixels.
const OVERVIEW: u32 = 700;

pub fn chapter(case: &Case, mark: &Mark) -> Result<Vec<Block>, Error> {
    let opinion = wording::opinion_or_draft(case, mark);
    let mut blocks = vec![Block::Chapter(opinion.statement.mark.label.clone())];
    blocks.extend(images(case, &opinion.examined)?);
    blocks.extend([Block::Heading("Analysis".into()), analysis(case, &opinion)]);
    blocks.extend(help(case, &opinion)?);
    blocks.extend(searches::blocks(case, &opinion));
    blocks.extend(opinions::blocks(case, mark, &opinion)?);
    Ok(blocks)
}

fn overview(pixels: Arc<DynamicImage>) -> Arc<DynamicImage> {
    match pixels.width().max(pixels.height()) {
        ..=OVERVIEW => pixels,
        _ => pixels.thumbnail(OVERVIEW, OVERVIEW).into(),
    }
}

/// A mark's scale, and where it came from.
pub(super) fn scale(case: &Case, mark: &Mark) -> String {
    let stated = case.originals[mark.image.0].scale;
    engine::print::Scale::in_force(stated, mark.markup()).map_or("Unknown".into(), |scale| {
        let how = match (mark.ruler, scale.source) {
            (_, ScaleSource::Geometry) => "as the correction of its geometry sets it".into(),
            (Some(ruler), _) => format!("measured as {ruler}"),
            (None, ScaleSource::Calibration) => {
                "as the examiner gave it, with no ruler on record".into()
            }
            (None, ScaleSource::File) => "as the file states".into(),
            (None, ScaleSource::Given) => "assumed".into(),
            (None, ScaleSource::Estimate) => "estimated from the ridges".into(),
        };
        format!("{:.0} ppi, {how}", scale.ppi)
    })
}

fn images(case: &Case, mark: &Mark) -> Result<Vec<Block>, Error> {
    let (original, source) = (case.original(mark.image)?, case.source_of(mark)?);
    let mut record = vec![
        ("Original", format!("{}\nSHA-256 {}", original.file_name, original.sha256)),
        ("Scale", scale(case, mark)),
    ];
    if let Some(copy) = &mark.processed {
        let file = case.original(copy.image)?;
        let text = format!("{}: {}\nSHA-256 {}", file.file_name, copy.how, file.sha256);
        record.push(("Processed elsewhere", text));
    }
    let shown = engine::darkroom::developed(&source, mark.markup());
    let steps = [Step::recipe(&mark.markup().steps), mark.adjustments.captions(&[])].concat();
    record.push(match steps.as_slice() {
        [] => ("Processing steps", "None".into()),
        steps => {
            let pixels = Digest::of(shown.as_bytes());
            ("Processing steps", format!("{}\nSHA-256 of the pixels {pixels}", steps.join("\n")))
        }
    });
    let received = if original.imageless { "No image was received" } else { "The whole original" };
    let plate = markup_plate(case, mark, &shown)?;
    let notice = case.flattening(mark).notice().map(|notice| format!(". {notice}"));
    let examined = format!("As examined, with the markup{}", notice.unwrap_or_default());
    Ok(vec![
        Block::Pictures(vec![
            (overview(case.image(mark.image)?.pixels), received.into()),
            (Arc::new(plate.into()), examined),
        ]),
        Block::facts(record),
    ])
}

/// For example "3 green; 1 red".
fn tally(kinds: impl Iterator<Item = String>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    kinds.for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect::<Vec<_>>().join("; ")
}

fn analysis(case: &Case, Opinion { examined: mark, statement, .. }: &Opinion) -> Block {
    let (findings, mut notes) = (&mark.findings, statement.notes.clone());
    let colour = |gyro| match gyro {
        Gyro::Green => "green (high confidence)".to_owned(),
        Gyro::Yellow => "yellow (medium confidence)".into(),
        Gyro::Red => "red (low confidence)".into(),
        Gyro::Orange => format!("orange ({})", gyro.meaning()),
        Gyro::Ungraded => format!("purple ({})", gyro.meaning()),
    };
    let colours = findings.markup.minutiae.iter().map(|minutia| colour(case.gyro(mark, minutia)));
    let origins =
        findings.placements.iter().map(|each| format!("{} ({})", each.view, each.examiner));
    let snapshot = case.snapshots.get(&mark.id);
    let late = snapshot.map(|_| match statement.changed_late.as_str() {
        "" => "Nothing".into(),
        changes => changes.to_owned(),
    });
    let of_value = statement.value.is_some_and(Value::comparable);
    let mut all = vec![
        ("Value", statement.decision()),
        ("Left by", if of_value { notes.skin.to_string() } else { String::new() }),
        ("Complex", if notes.complex { "Yes" } else { "" }.into()),
    ];
    all.extend(notes.lines().map(|(caption, text)| (caption, text.clone())));
    all.extend([
        ("Minutiae", tally(colours)),
        ("Features placed", tally(origins)),
        ("Snapshot", snapshot.map(|snapshot| snapshot.stamp.when()).unwrap_or_default()),
        ("Changed since", late.unwrap_or_default()),
    ]);
    Block::facts(all)
}

fn help(case: &Case, Opinion { mark, statement, .. }: &Opinion) -> Result<Vec<Block>, Error> {
    let shown = Aid::ALL.into_iter().filter_map(|aid| {
        let mut all = case.showings.iter().filter(|it| (it.mark, it.aid) == (*mark, aid));
        let first = all.next()?.stamp.when();
        Some(format!("{aid}: {} in all, the first at {first}", 1 + all.count()))
    });
    let disclosed =
        if statement.help.is_empty() { "None".into() } else { statement.help.join(".\n") + "." };
    let mut blocks = vec![Block::facts([
        ("The software's help", disclosed),
        ("Showings", shown.collect::<Vec<_>>().join("\n")),
    ])];
    let relied: Vec<_> = case.enhanced.iter().filter(|(id, ..)| id == mark).collect();
    for row in relied.chunks(3) {
        let picture = |(_, image, how): &&(_, _, String)| {
            let (sha256, how) = (case.original(*image)?.sha256.short(), searches::in_words(how));
            let warning = "Synthesised ridges that were relied on. A search aid, not evidence.";
            Ok((
                overview(case.image(*image)?.pixels),
                format!("{warning}\n{how}\nSHA-256 {sha256}"),
            ))
        };
        blocks.push(Block::Pictures(row.iter().map(picture).collect::<Result<_, Error>>()?));
    }
    Ok(blocks)
}
