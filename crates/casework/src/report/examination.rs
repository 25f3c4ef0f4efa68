//! What a report says about one mark, in the order of ACE-V.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine::print::ScaleSource;

use super::Block;
use super::chart::{chart, markup_plate};
use super::content::facts;
use crate::{Case, Change, Digest, Error, Gyro, Mark, MarkId, Work};

pub fn chapter(case: &Case, mark: &Mark) -> Result<Vec<Block>, Error> {
    let mut blocks = vec![Block::Chapter(mark.label.clone())];
    blocks.extend(images(case, mark)?);
    blocks.extend([Block::Heading("Analysis".into()), analysis(case, mark)]);
    blocks.extend(searches(case, mark));
    blocks.extend(comparisons(case, mark)?);
    blocks.extend(opinions(case, mark));
    Ok(blocks)
}

fn images(case: &Case, mark: &Mark) -> Result<Vec<Block>, Error> {
    let (original, source) = (case.original(mark.image)?, case.source(mark.id)?);
    let scale = source.scale.map_or("Unknown".into(), |scale| {
        let how = match scale.source {
            ScaleSource::Calibration => "calibrated",
            ScaleSource::File => "as the file states",
            ScaleSource::Given => "assumed",
            ScaleSource::Estimate => "estimated from the ridges",
        };
        format!("{:.0} ppi, {how}", scale.ppi)
    });
    let steps = mark.adjustments.steps();
    let shown = Digest::of(mark.adjustments.render(&source).as_bytes());
    let mut record = vec![
        ("Original", format!("{}\nSHA-256 {}", original.file_name, original.sha256)),
        ("Scale", scale),
    ];
    if let Some(copy) = &mark.processed {
        let file = case.original(copy.image)?;
        let text = format!("{}: {}\nSHA-256 {}", file.file_name, copy.how, file.sha256);
        record.push(("Processed elsewhere", text));
    }
    record.push(match steps.as_slice() {
        [] => ("Processing steps", "None".into()),
        steps => {
            ("Processing steps", format!("{}\nSHA-256 of the pixels {shown}", steps.join(", ")))
        }
    });
    let received =
        if original.imageless { "No image was received" } else { "The original, as received" };
    let mut blocks = vec![
        Block::Pictures(vec![
            (case.image(mark.image)?.pixels, received.into()),
            (Arc::new(markup_plate(case, mark)?.into()), "As examined, with the markup".into()),
        ]),
        facts(record),
    ];
    let relied: Vec<_> = case.enhanced.iter().filter(|(id, ..)| *id == mark.id).collect();
    for row in relied.chunks(2) {
        let picture = |(_, image, parameters): &&(MarkId, _, String)| {
            let sha256 = &case.original(*image)?.sha256;
            let warning = "Synthesised ridges that were relied on. A search aid, not evidence.";
            Ok((case.image(*image)?.pixels, format!("{warning}\n{parameters}\nSHA-256 {sha256}")))
        };
        blocks.push(Block::Pictures(row.iter().map(picture).collect::<Result<_, Error>>()?));
    }
    Ok(blocks)
}

/// For example "3 green; 1 red".
fn tally(kinds: impl Iterator<Item = String>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    kinds.for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect::<Vec<_>>().join("; ")
}

fn analysis(case: &Case, mark: &Mark) -> Block {
    let (findings, mut notes) = (&mark.findings, mark.findings.notes.clone());
    let colour =
        |gyro: Gyro| format!("{} ({})", format!("{gyro:?}").to_lowercase(), gyro.meaning());
    let colours =
        findings.markup.minutiae.iter().map(|minutia| colour(case.gyro(mark.id, minutia)));
    let origins =
        findings.placements.iter().map(|each| format!("{} ({})", each.view, each.examiner));
    let late = case.snapshots.get(&mark.id).map(|_| match case.late_changes(mark).as_slice() {
        [] => "Nothing".into(),
        changes => Change::summary(changes),
    });
    let mut all = vec![
        ("Value", findings.value.map_or("Not decided".into(), |value| value.to_string())),
        ("Complex", if notes.complex { "Yes" } else { "" }.into()),
    ];
    all.extend(notes.lines().map(|(caption, text)| (caption, text.clone())));
    all.extend([
        ("Minutiae", tally(colours)),
        ("Features placed", tally(origins)),
        ("Snapshot", case.snapshots.get(&mark.id).map(|s| s.stamp.when()).unwrap_or_default()),
        ("Changed since", late.unwrap_or_default()),
    ]);
    facts(all)
}

fn searches(case: &Case, mark: &Mark) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (number, (stamp, search)) in (1..).zip(case.searches_of(mark.id)) {
        let rows = (1..).zip(&search.candidates).map(|(rank, row)| {
            format!("{rank}.\u{a0}{} ({:.1})", case.marks[row.exemplar.0].label, row.score)
        });
        let list = match case.is_blind(mark.id) {
            true => "Withheld until the opinion is signed".into(),
            false => rows.collect::<Vec<_>>().join(", "),
        };
        blocks.push(Block::Heading(format!("Search {number}")));
        blocks.push(facts([
            ("Made", format!("{} by {}", stamp.when(), stamp.examiner)),
            ("Gallery", format!("{}, {} prints", search.gallery, search.size)),
            ("Parameters", search.parameters.clone()),
            ("Returned (score)", list),
        ]));
    }
    blocks
}

fn comparisons(case: &Case, mark: &Mark) -> Result<Vec<Block>, Error> {
    let (viewed, unviewed): (Vec<_>, Vec<_>) =
        case.candidates(mark.id).into_iter().partition(|candidate| candidate.viewed);
    if viewed.is_empty() && unviewed.is_empty() {
        return Ok(Vec::new());
    }
    let rows = viewed.iter().map(|candidate| {
        let comparison = mark.comparisons.get(&candidate.id);
        vec![
            candidate.name.clone(),
            case.viewing(mark.id, candidate.id).map(|v| v.stamp.when()).unwrap_or_default(),
            comparison.map_or(0, |each| each.pairs.len()).to_string(),
            comparison.cloned().unwrap_or_default().verdict(),
        ]
    });
    let columns =
        vec![("Viewed", 0.35), ("First viewed", 0.24), ("Pairs", 0.08), ("Conclusion", 0.33)];
    let unviewed: Vec<_> = unviewed.into_iter().map(|candidate| candidate.name).collect();
    let mut blocks = vec![
        Block::Heading("Comparison and evaluation".into()),
        Block::Table(columns, rows.collect()),
        facts([("Not viewed", unviewed.join(", "))]),
    ];
    for (&against, comparison) in mark.comparisons.iter().filter(|(_, c)| !c.pairs.is_empty()) {
        let accepted = comparison.pairs.iter().filter(|pair| pair.machine).count();
        let late = comparison.pairs.iter().filter(|pair| case.is_late(mark.id, pair)).count();
        let caption = format!(
            "{}: {}. {} paired features: {late} not marked during the analysis, {accepted} accepted from the software.",
            case.name(mark.id, against),
            comparison.verdict(),
            comparison.pairs.len(),
        );
        blocks.push(Block::Pictures(vec![(
            Arc::new(chart(case, mark.id, against)?.into()),
            caption,
        )]));
    }
    Ok(blocks)
}

fn opinions(case: &Case, mark: &Mark) -> Vec<Block> {
    let standing = case.standing_opinion(mark.id);
    let mut record = vec![("Standing", case.standing(mark.id).to_string())];
    for opinion in case.opinions.iter().filter(|opinion| opinion.mark == mark.id) {
        let stamp = &opinion.stamp;
        let signed = format!("{}, {}\nSHA-256 {}", stamp.examiner, stamp.when(), stamp.hash);
        if standing == Some(opinion) {
            record.push(("Signed", signed));
        } else {
            let said = opinion.comparisons.iter().filter(|(_, each)| each.conclusion.is_some());
            let said =
                said.map(|(&id, each)| format!("\n{}: {}", case.name(mark.id, id), each.verdict()));
            record.push(("Signed, changed since", signed + &said.collect::<String>()));
        }
    }
    for (caption, notes) in [("Remark", &case.remarks), ("Resolution", &case.resolutions)] {
        let notes = notes.iter().filter(|(_, id, _)| *id == mark.id);
        record
            .extend(notes.map(|(by, _, text)| {
                (caption, format!("{text} ({}, {})", by.examiner, by.when()))
            }));
    }
    let mut blocks = vec![Block::Heading("Opinion".into()), facts(record)];
    blocks.extend(case.reviews(mark.id).flat_map(|review| verification(case, mark, review)));
    blocks
}

fn verification(case: &Case, mark: &Mark, review: &Work) -> [Block; 3] {
    let lines = case.side_by_side(review).into_iter();
    let rows = lines.map(|line| vec![case.name(mark.id, line.against), line.first, line.second]);
    let signed = review.signed.as_ref().map(|s| format!("{}\nSHA-256 {}", s.when(), s.hash));
    [
        Block::Heading(format!("Blind verification by {}", review.examiner)),
        facts([
            ("Result", case.agreement(review).to_string()),
            ("Signed", signed.unwrap_or_default()),
            ("Value", review.findings.value.map(|value| value.to_string()).unwrap_or_default()),
            ("Changed after viewing", Change::summary(&review.late)),
        ]),
        Block::Table(
            vec![("Print", 0.36), ("First examiner", 0.32), ("Verifier", 0.32)],
            rows.collect(),
        ),
    ]
}
