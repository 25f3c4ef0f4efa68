//! Sentences that the report, the notes, the window and the command line share.

use std::collections::BTreeMap;

use crate::{
    Agreement, Dispute, Mark, MarkId, Opinion, Purpose, Record, Seal, Stamp, Standing, Work,
};

pub(super) fn title(record: &Record, document: &str) -> String {
    match record.settings.title.trim() {
        "" => document.into(),
        case => format!("{document}: {case}"),
    }
}

/// A mark's standing, and whether it rests on typed names.
pub fn standing(record: &Record, mark: MarkId) -> String {
    match record.standing(mark) {
        standing if standing != Standing::Draft && record.rests_on_typed_names(mark) => {
            format!("{standing}, on typed names")
        }
        standing => standing.to_string(),
    }
}

pub(super) fn overall_standing(record: &Record) -> String {
    let standing = record.overall_standing();
    let meaning = match standing {
        Standing::Draft => "not every mark has a signed opinion that still stands",
        Standing::Disputed => "a second examiner holds a different opinion; both are given",
        Standing::Unverified => "signed, but a second examiner has not yet agreed on every mark",
        Standing::Unconfirmed => {
            "the roster does not show that another person made the second signature"
        }
        Standing::Resolved => "every opinion and the end of the difference are given",
        Standing::Verified => "a second examiner agrees on every mark",
    };
    let typed = record.reported().any(|mark| record.rests_on_typed_names(mark.id));
    let typed = if typed { " It rests on typed names, which no key confirms." } else { "" };
    format!("{standing}: {meaning}.{typed}")
}

pub(super) fn practice(record: &Record) -> String {
    let practice = record.is_practice() || record.purpose == Purpose::Exercise;
    if practice { "Training material, not evidence" } else { "" }.into()
}

pub(super) fn day(stamp: &Stamp) -> String {
    stamp.time.strftime("%Y-%m-%d").to_string()
}

/// The key behind a signature, and what the roster says of it.
pub(super) fn key(record: &Record, seal: Option<&Seal>, stamp: &Stamp) -> String {
    match (seal, record.trust(seal, stamp)) {
        (Some(seal), trust) => format!("key {}; {trust}", seal.fingerprint),
        (None, trust) => trust.to_string(),
    }
}

/// What one verifier's work amounts to.
pub fn verification(record: &Record, review: &Work) -> String {
    let blind = review.not_blind.map_or("worked blind".into(), |why| {
        format!("not shown to have worked blind, since {why}")
    });
    let trust =
        review.signed.as_ref().map(|at| format!("; {}", record.trust(review.seal.as_deref(), at)));
    let (name, agreement) = (&review.examiner, record.agreement(review));
    let mut text = format!("{name} ({blind}{}). {agreement}.", trust.unwrap_or_default());
    let concluded = record.sent_opinion(review).into_iter().flat_map(|sent| &sent.statement.prints);
    let mut passed_over =
        concluded.filter(|it| it.conclusion.is_some() && review.conclusion(it.id).is_none());
    if matches!(agreement, Agreement::Agrees | Agreement::Unconfirmed)
        && passed_over.next().is_some()
    {
        text += " That covers the identification; not every other print was compared again.";
    }
    let Some(dispute) = record.dispute(review) else { return text };
    if let Some(sent) =
        record.sent_opinion(review).filter(|it| it.statement.value != review.findings.value)
    {
        text += &format!(
            " Value: {} against {}.",
            review.findings.decision(),
            sent.statement.decision()
        );
    }
    for line in record.side_by_side(review).into_iter().filter(|line| line.differs) {
        text += &format!(
            " On {}: {} against the first examiner's {}.",
            line.name, line.second, line.first
        );
    }
    text + &match dispute {
        Dispute::Open => " It is not resolved.".into(),
        Dispute::Conceded => {
            " The first examiner has since signed the verifier's conclusion.".into()
        }
        Dispute::Resolved(by, how) => {
            format!(" Resolved on {} by {}: {how}", day(by), by.examiner)
                + if how.ends_with('.') { "" } else { "." }
        }
    }
}

/// The mark's latest signed opinion, whatever has changed since, or else its draft.
pub(super) fn opinion_or_draft(record: &Record, mark: &Mark) -> Opinion {
    record.opinion(mark.id).cloned().unwrap_or_else(|| record.draft(mark))
}

/// Each sentence once, in the order of first use, with the marks that it holds for.
pub(super) fn by_sentence<'a>(
    opinions: &'a [Opinion],
    sentences: impl Fn(&'a Opinion) -> Vec<String>,
) -> Vec<Vec<String>> {
    let mut found = BTreeMap::<String, (usize, Vec<&str>)>::new();
    for opinion in opinions {
        let mut own = sentences(opinion);
        own.dedup();
        for sentence in own {
            let place = found.len();
            found
                .entry(sentence)
                .or_insert((place, Vec::new()))
                .1
                .push(&opinion.statement.mark.label);
        }
    }
    let mut rows: Vec<_> = found.into_iter().collect();
    rows.sort_by_key(|(_, (place, _))| *place);
    let row = |(sentence, (_, marks)): (String, (usize, Vec<&str>))| {
        let is_all = marks.len() == opinions.len() && marks.len() > 1;
        vec![if is_all { "All".into() } else { marks.join(", ") }, sentence]
    };
    rows.into_iter().map(row).collect()
}
