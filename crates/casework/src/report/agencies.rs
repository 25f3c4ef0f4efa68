//! What the notes say of requests to other agencies, and of the lists that came back.

use engine::wording::counted;

use super::Block;
use super::searches::in_words;
use crate::{AgencyCandidate, AgencyList, MarkId, Record, Stamp};

pub(super) fn sent(record: &Record, mark: MarkId) -> Vec<Block> {
    let blocks = record.sent_of(mark).flat_map(|(stamp, sent)| {
        [
            Block::Heading(format!("{} for {}", sent.purpose, sent.destination)),
            Block::facts([
                ("Written", format!("{} by {}", stamp.when(), stamp.examiner)),
                ("File", format!("{}\nSHA-256 {}", sent.file_name, sent.sha256)),
                ("Control number", sent.control_number.clone()),
                ("It held", sent.account.clone()),
            ]),
        ]
    });
    blocks.collect()
}

/// `name` is what the notes call a print.
pub(super) fn list(
    record: &Record,
    (number, stamp): (usize, &Stamp),
    list: &AgencyList,
    name: impl Fn(MarkId) -> String,
) -> Vec<Block> {
    let (mark, agency) = (list.mark, &list.agency);
    let files: Vec<_> =
        list.files.iter().map(|(name, hash)| format!("{name}\nSHA-256 {hash}")).collect();
    let viewed = list.prints().filter(|&print| record.viewing(mark, print).is_some()).count();
    let (length, prints) = (list.length(), list.prints().count());
    let own = list
        .own
        .iter()
        .flat_map(|own| [in_words(&own.parameters)].into_iter().chain(own.remarks.clone()));
    let again = if list.own.is_some() { ", ranked by Ridgeline too" } else { "" };
    let mut blocks = vec![
        Block::Heading(format!("Search {number}: the list of {agency}{again}")),
        Block::facts([
            ("Entered", format!("{} by {}", stamp.when(), stamp.examiner)),
            ("Received as", files.join("\n")),
            ("Answers request", list.answers.clone()),
            (
                "Returned",
                format!(
                    "{} with {}, of which {viewed} viewed",
                    counted(length, "candidate"),
                    counted(prints, "print")
                ),
            ),
            ("To be noted", [list.cautions(), list.remarks.clone()].concat().join("\n")),
            ("Ridgeline's ranking", own.collect::<Vec<_>>().join("\n")),
        ]),
    ];
    // A later entry of the same list has the whole table, unless this one holds a ranking.
    let later = record.agency_lists.range(stamp.entry + 1..).map(|(_, later)| later);
    let mut later =
        later.filter(|later| later.mark == mark && later.files.starts_with(&list.files));
    if list.candidates.is_empty() || list.own.is_none() && later.next().is_some() {
        return blocks;
    } else if record.is_blind(mark) {
        blocks
            .push(Block::Text("Names and ranks are withheld until the opinion is signed.".into()));
        return blocks;
    }
    let rows = |candidate: &AgencyCandidate| {
        let row = |&print: &MarkId| {
            let own =
                list.own_place(print).map(|(rank, score)| format!("rank {rank}, score {score:.1}"));
            let seen = if record.viewing(mark, print).is_some() { "Yes" } else { "No" };
            // The agency's score is that of the finger that it hit.
            let is_hit = candidate.position.is_none() || print == candidate.prints[0];
            let theirs = if is_hit { candidate.place() } else { "the same person".into() };
            vec![name(print), theirs, own.unwrap_or("not ranked".into()), seen.into()]
        };
        let who = if record.withholds_names(mark) { "A candidate" } else { &candidate.subject };
        match candidate.prints.as_slice() {
            [] => vec![vec![
                format!("{who} (no print)"),
                candidate.place(),
                String::new(),
                "No".into(),
            ]],
            prints => prints.iter().map(row).collect(),
        }
    };
    let columns =
        vec![("Print", 0.46), ("The agency's", 0.22), ("Ridgeline's", 0.22), ("Viewed", 0.1)];
    blocks.push(Block::Table(columns, list.candidates.iter().flat_map(rows).collect()));
    blocks
}
