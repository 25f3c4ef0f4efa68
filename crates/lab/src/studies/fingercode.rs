//! What FingerCode owes to its reference point: Prabhakar's (2001) one, against several.

use std::f32::consts::TAU;

use engine::analysis::{self, WholePrint};
use engine::evaluation::charts;
use engine::geometry::Point;
use engine::matching::Matcher;
use engine::pattern::{CodeParams, Filtered};
use engine::progress::Progress;

use super::collection::pairs;
use super::error_rates::{ErrorRates, equal_error, headings};
use super::{Collection, Findings, Listing, StudyError};
use crate::classic::{MatcherKind, Panel};

const KINDS: [MatcherKind; 2] = [MatcherKind::FingercodePublished, MatcherKind::Fingercode];

/// Each matcher scores every pair of prints named `FINGER_IMPRESSION` that it does not reject.
pub fn study(collection: &Collection, progress: &Progress) -> Result<Findings, StudyError> {
    let mut findings = Findings::new(collection.source.clone());
    let panels = KINDS.map(|kind| Panel::of(&[kind]));
    let prints = collection.each(&mut findings.problems, progress, |_, print, markup| {
        let read = |panel: &Panel| match panel.features(print, markup) {
            Err(analysis::Error::Rejected(_)) => Ok(None),
            read => read.map(Some),
        };
        panels.iter().map(read).collect::<Result<Vec<_>, _>>()
    })?;
    let pairs = pairs(&prints)?;
    let header = ["matcher", "rejected"].into_iter().chain(headings(&prints));
    let title = "Prints rejected, and equal error rates among the rest, percent";
    let (mut errors, mut curves) = (Listing::new("errors", title, header), Vec::new());
    let mut clauses = Vec::new();
    progress.start(KINDS.len() * pairs.len());
    for (place, (kind, panel)) in KINDS.into_iter().zip(&panels).enumerate() {
        let rates = ErrorRates::measure(&prints, &pairs, progress, |ours, theirs| {
            let (ours, theirs) = ours[place].as_ref().zip(theirs[place].as_ref())?;
            Some((panel.score(ours, theirs) + panel.score(theirs, ours)) / 2.0)
        })?;
        let rejected = prints.iter().filter(|(_, read)| read[place].is_none()).count();
        let rejected = format!("{:.1}", 100.0 * rejected as f64 / prints.len().max(1) as f64);
        let way = ["With one reference point", "With several"][place];
        clauses.push(match equal_error(rates.roc.clone()).as_str() {
            "" => format!("{way}, too few prints named FINGER_IMPRESSION are left to tell."),
            rate => format!("{way} the equal error rate is {rate}%, after {rejected}% rejects."),
        });
        errors.row([kind.to_string(), rejected].into_iter().chain(rates.cells));
        curves.extend(rates.roc.map(|curve| (kind.title(), curve)));
    }
    findings.notes.push(clauses.join(" "));
    if !curves.is_empty() {
        findings.chart("roc", charts::roc(curves.iter().map(|(name, curve)| (*name, curve))));
    }
    findings.tables.push(errors);
    Ok(findings)
}

/// A sentence on how far the code around `centre` changes when that slips by one ridge, and by four.
pub fn slip_answer(whole: &WholePrint, centre: Point, params: &CodeParams) -> String {
    const WAYS: usize = 3;
    let code = |at| Filtered::new(whole, at, 0.0, params).code();
    let own = code(centre);
    let spread = own.values.std(0.0).max(1e-6);
    let [near, far] = [10.0, 40.0].map(|pixels| {
        let slipped =
            |way| centre + Point::new(pixels, 0.0).rotated(TAU * way as f32 / WAYS as f32);
        let distances = (0..WAYS).map(|way| own.distance(&code(slipped(way)), 0));
        100.0 * distances.sum::<f32>() / WAYS as f32 / spread
    });
    format!(
        "A slip of one ridge (0.5 mm) moves this print's {} numbers by {near:.0}% of their spread, and a slip of four ridges by {far:.0}%.",
        own.values.len()
    )
}
