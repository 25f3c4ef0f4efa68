//! A mark's searches as the notes give them, with their settings in words.

use std::collections::BTreeSet;

use engine::gallery::SearchRequest;
use engine::wording::counted;

use super::{Block, agencies};
use crate::{Opinion, Record};

pub(super) fn blocks(record: &Record, opinion: &Opinion) -> Vec<Block> {
    let (mark, mut blocks) = (opinion.mark, agencies::sent(record, opinion.mark));
    let name = |print| match opinion.prints.get(&print) {
        Some(then) if !record.withholds_names(mark) => then.title(),
        _ => record.name(mark, print),
    };
    for (number, (stamp, search)) in (1..).zip(record.searches_of(mark)) {
        if let Some(list) = record.agency_list(stamp) {
            blocks.extend(agencies::list(record, (number, stamp), list, name));
            continue;
        }
        let ranked = (1..).zip(&search.candidates);
        let viewed = ranked.filter(|(_, row)| record.viewing(mark, row.exemplar).is_some());
        let viewed: Vec<_> = viewed
            .map(|(rank, row)| format!("{rank}. {}: {:.1}", name(row.exemplar), row.score))
            .collect();
        let list = match record.is_blind(mark) {
            true => "Withheld until the opinion is signed".into(),
            false => viewed.join("\n"),
        };
        blocks.push(Block::Heading(format!("Search {number}")));
        blocks.push(Block::facts([
            ("Made", format!("{} by {}", stamp.when(), stamp.examiner)),
            ("Gallery", format!("{}, {}", search.gallery, counted(search.size, "print"))),
            ("How", in_words(&search.parameters)),
            (
                "Returned",
                format!(
                    "{}, of which {} viewed",
                    counted(search.candidates.len(), "candidate"),
                    viewed.len()
                ),
            ),
            ("Viewed: rank, score", list),
        ]));
    }
    blocks
}

/// The journal keeps settings as structures, each in brackets at the end of a line. This keeps the
/// prose around them, and names the method and each setting that is not this release's default.
pub(super) fn in_words(recorded: &str) -> String {
    let usual = SearchRequest::default();
    let usual = [ron::to_string(&usual.params), ron::to_string(&usual.options)];
    let usual: BTreeSet<_> = usual.iter().flatten().flat_map(|text| settings(text)).collect();
    let (mut lines, mut chosen, mut any) = (Vec::new(), Vec::new(), false);
    for line in recorded.lines() {
        let start = if line.starts_with('(') { Some(0) } else { line.find("(method:") };
        let (prose, structure) = line.split_at(start.unwrap_or(line.len()));
        lines.extend(
            Some(prose.trim_end_matches([',', ' '])).filter(|it| !it.is_empty()).map(String::from),
        );
        any |= start.is_some();
        let is_told = |setting: &String| setting.starts_with("method") || !usual.contains(setting);
        chosen.extend(settings(structure).into_iter().filter(is_told).map(as_in_the_window));
    }
    lines.extend(any.then(|| format!("With {}; all else as usual", chosen.join(", "))));
    lines.join("\n")
}

/// The journal counts hypotheses from 0, and the window from 1.
fn as_in_the_window(setting: String) -> String {
    let index = setting.strip_prefix("hypothesis ").and_then(|index| index.parse::<u16>().ok());
    index.map_or(setting, |index| format!("hypothesis {}", u32::from(index) + 1))
}

/// Each setting of a structure as words, such as "ransac trials 50".
fn settings(structure: &str) -> Vec<String> {
    let (mut found, mut within, mut words) = (Vec::new(), Vec::new(), String::new());
    for letter in structure.replace("Some", "").chars() {
        match letter {
            '(' | '[' => within.push(std::mem::take(&mut words)),
            ',' | ')' | ']' => {
                if !words.trim().is_empty() {
                    let all = format!("{} {}", within.join(" "), std::mem::take(&mut words));
                    let plain = all.split_whitespace().map(|word| match word {
                        "true" => "on",
                        "false" => "off",
                        word => word,
                    });
                    found.push(plain.collect::<Vec<_>>().join(" "));
                }
                within.pop_if(|_| letter != ',');
            }
            ':' | '_' => words.push(' '),
            letter => words.push(letter),
        }
    }
    found
}
