//! A mark's comparisons, signatures and verifications as the notes give them.

use std::sync::Arc;

use engine::geometry::Point;
use engine::print::MinutiaKind;
use engine::wording::counted;

use super::{Block, chart, examination, wording};
use crate::{
    Annotation, Case, Change, Compared, Error, Feature, Mark, Opinion, Pairing, Statement, Value,
    Work,
};

/// `opinion` is the mark's latest, or its draft.
pub(super) fn blocks(case: &Case, mark: &Mark, opinion: &Opinion) -> Result<Vec<Block>, Error> {
    let mut blocks = Vec::new();
    if !opinion.prints.is_empty() {
        blocks.extend([Block::Heading("Comparison and evaluation".into()), viewed(case, opinion)]);
    }
    for compared in
        opinion.statement.prints.iter().filter(|it| !it.features.is_empty() || !it.notes.is_empty())
    {
        blocks.extend(comparison(case, opinion, compared)?);
    }
    let signed: Vec<_> = case.opinions.iter().filter(|it| it.mark == mark.id).collect();
    let (latest, earlier) = signed.split_last().unzip();
    blocks.push(Block::Heading("Opinion".into()));
    let mut facts = vec![("Standing", wording::standing(case, mark.id))];
    facts.extend(stated(&opinion.statement));
    if let Some(latest) = latest {
        facts.extend([signature(case, latest), ("To be noted", case.cautions(latest).join("\n"))]);
    }
    if latest.is_some_and(|latest| !latest.stands_for(mark)) {
        facts.push(("Since, not signed", case.draft(mark).statement.conclusions().join("\n")));
    }
    for (by, _, text) in case.remarks.iter().filter(|remark| remark.1 == mark.id) {
        facts.push(("Remark", format!("{text} ({}, {})", by.examiner, by.when())));
    }
    blocks.push(Block::facts(facts));
    for superseded in earlier.unwrap_or_default().iter().rev() {
        let statement = &superseded.statement;
        let verdict = |it: &Compared| {
            format!("{}: {}; {}", it.source(), it.verdict(), counted(it.features.len(), "pair"))
        };
        let prints: Vec<_> = statement.prints.iter().map(verdict).collect();
        let facts = [
            ("Prints", prints.join("\n")),
            ("Explanation", statement.answer.clone()),
            signature(case, superseded),
        ];
        blocks.push(Block::Heading("Superseded opinion".into()));
        blocks.push(Block::facts(stated(statement).into_iter().chain(facts)));
    }
    blocks.extend(case.reviews(mark.id).flat_map(|review| verification(case, review)));
    Ok(blocks)
}

fn stated(statement: &Statement) -> [(&'static str, String); 3] {
    let open = match statement.left_open {
        0 => String::new(),
        _ if !statement.value.is_some_and(Value::comparable) => String::new(),
        count => format!("{count} on the list, viewed or not. They are not excluded"),
    };
    [
        ("Value", statement.decision()),
        ("Conclusions", statement.conclusions().join("\n")),
        ("Prints left open", open),
    ]
}

fn signature(case: &Case, Opinion { stamp, seal, .. }: &Opinion) -> (&'static str, String) {
    let key = wording::key(case, seal.as_deref(), stamp);
    ("Signed", format!("{}, {}\n({key})\nSHA-256 {}", stamp.examiner, stamp.when(), stamp.hash))
}

fn viewed(case: &Case, opinion: &Opinion) -> Block {
    let mut prints: Vec<_> =
        opinion.prints.values().map(|it| (case.viewing(opinion.mark, it.id), it)).collect();
    prints.sort_by_key(|(viewing, _)| viewing.map(|it| it.stamp.entry));
    let is_named = !case.withholds_names(opinion.mark);
    let rows = prints.into_iter().map(|(viewing, print)| {
        let compared = opinion.statement.compared(print.id);
        let role = print.exemplar.as_ref().map(|source| source.role().to_string());
        let name = match compared {
            Some(compared) if is_named => {
                format!("{} ({})", compared.source(), compared.print.label)
            }
            _ if is_named => print.title(),
            _ => case.name(opinion.mark, print.id),
        };
        vec![
            name,
            role.filter(|_| is_named).unwrap_or_default(),
            viewing.map(|viewing| viewing.stamp.when()).unwrap_or_default(),
            compared.map_or("No conclusion".into(), Compared::verdict),
        ]
    });
    let columns = vec![
        ("Viewed", 0.36),
        ("Role", 0.11),
        ("First viewed", 0.22),
        ("Conclusion and basis", 0.31),
    ];
    Block::Table(columns, rows.collect())
}

fn place(at: Point) -> String {
    format!("{:.0}, {:.0}", at.x, at.y)
}

fn comparison(case: &Case, opinion: &Opinion, compared: &Compared) -> Result<Vec<Block>, Error> {
    let drawn = opinion.examined.comparisons.get(&compared.id).is_some_and(|it| it.has_chart());
    let mut facts = vec![("Conclusion", compared.verdict())];
    let mut blocks = Vec::new();
    match drawn.then(|| chart::draw(case, opinion, compared.id)) {
        Some(Ok(chart)) => {
            blocks.push(Block::Pictures(vec![(Arc::new(chart.into()), String::new())]))
        }
        // One exemplar without a scale must not cost the whole notes.
        Some(Err(error @ Error::ScaleUnknown(_))) => facts.push(("No chart", error.to_string())),
        Some(Err(error)) => return Err(error),
        None => {}
    }
    facts.insert(0, ("Compared with", compared.source()));
    if let Some(print) =
        opinion.prints.get(&compared.id).filter(|_| !compared.print.file_name.is_empty())
    {
        let (file, sha256) = (&compared.print.file_name, &compared.print.sha256);
        facts.push((
            "Its image",
            format!("{file}, {}\nSHA-256 {sha256}", examination::scale(case, print)),
        ));
    }
    let note = |(index, note): (usize, &Annotation)| {
        format!("{}. {note} (at {})", Annotation::letter(index), place(note.at))
    };
    facts.push((
        "Notes",
        compared.notes.iter().enumerate().map(note).collect::<Vec<_>>().join("\n"),
    ));
    let columns = vec![
        ("Pair", 0.06),
        ("On the mark", 0.14),
        ("On the exemplar", 0.15),
        ("Type", 0.12),
        ("Direction", 0.1),
        ("Confidence", 0.12),
        ("Origin", 0.31),
    ];
    blocks.extend([
        Block::facts(facts),
        Block::Table(columns, (1..).zip(&compared.features).map(feature).collect()),
    ]);
    Ok(blocks)
}

fn feature((number, feature): (usize, &Feature)) -> Vec<String> {
    let kind = match feature.kind {
        MinutiaKind::Ending => "ending",
        MinutiaKind::Bifurcation => "bifurcation",
        MinutiaKind::Unknown => "not given",
    };
    let by = if feature.from_software { "the software" } else { "the examiner" };
    vec![
        number.to_string(),
        place(feature.mark),
        place(feature.exemplar),
        kind.into(),
        feature.direction.map_or("not given".into(), |it| format!("{:.0}°", it.degrees())),
        feature
            .confidence
            .map_or("not graded", |gyro| gyro.meaning().trim_end_matches(" confidence"))
            .into(),
        format!("{by}{}", if feature.late { ", after the analysis" } else { "" }),
    ]
}

fn verification(case: &Case, review: &Work) -> [Block; 3] {
    let sent = case.sent_opinion(review);
    let lines = case.side_by_side(review);
    let rest = lines.iter().filter(|it| !(it.is_notable || it.is_missed)).count();
    let rows = lines.into_iter().filter(|it| it.is_notable || it.is_missed).map(|line| {
        let pairs = sent.zip(review.comparisons.get(&line.against)).and_then(|(sent, hers)| {
            let ours = &sent.examined.comparisons.get(&line.against)?.pairs;
            let ppi = [case.ppi(&sent.examined)?, case.ppi(sent.prints.get(&line.against)?)?];
            let count =
                |kind| hers.pairs.iter().filter(|it| Pairing::of(it, ours, ppi) == kind).count();
            let (all, shared, conflicting) =
                (hers.pairs.len(), count(Pairing::Shared), count(Pairing::Conflicting));
            Some(format!("\n{all} pairs: {shared} shared, {conflicting} paired otherwise"))
        });
        vec![line.name, line.first, line.second + &pairs.unwrap_or_default()]
    });
    let signed = review.signed.as_ref().map(|stamp| {
        format!(
            "{}\n({})\nSHA-256 {}",
            stamp.when(),
            wording::key(case, review.seal.as_deref(), stamp),
            stamp.hash
        )
    });
    [
        Block::Heading(format!("Verification by {}", review.examiner)),
        Block::facts([
            ("Result", wording::verification(case, review)),
            (
                "Of opinion",
                sent.map(|opinion| opinion.stamp.hash.short().into()).unwrap_or_default(),
            ),
            ("Signed", signed.unwrap_or_default()),
            ("Value", review.findings.decision()),
            ("Changed after viewing", Change::summary(&review.late)),
            ("The software's help", review.help.join(".\n")),
            (
                "Other prints",
                if rest == 0 {
                    String::new()
                } else {
                    format!("{rest} excluded or left open by both")
                },
            ),
        ]),
        Block::Table(
            vec![("Print", 0.34), ("First examiner", 0.33), ("Verifier", 0.33)],
            rows.collect(),
        ),
    ]
}
