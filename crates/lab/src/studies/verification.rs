//! Prabhakar's (2001) study of minutia verification and typing, on an extractor as plain as his
//! and on Ridgeline's own.

use engine::analysis;
use engine::evaluation::charts;
use engine::matching::Matcher;
use engine::print::{Markup, Minutia, Print};
use engine::progress::Progress;
use engine::stats::Rate;

use super::collection::pairs;
use super::error_rates::{ErrorRates, headings};
use super::{Collection, Findings, Listing, StudyError};
use crate::classic::{Detected, MatcherKind, Panel, Portrait, Selection, Typing, Verifier};

/// The first is Prabhakar's starting point, and the next three are his refinements.
const VARIANTS: [(&str, Selection, Typing); 8] = [
    ("plain, pruned", Selection::PlainPruned, Typing::Ignored),
    ("plain, verified", Selection::PlainVerified, Typing::Ignored),
    ("plain, pruned and typed", Selection::PlainPruned, Typing::Skeleton),
    ("plain, verified and typed", Selection::PlainVerified, Typing::Skeleton),
    ("plain, all detected", Selection::Plain, Typing::Ignored),
    ("Ridgeline's, pruned", Selection::Pruned, Typing::Ignored),
    ("Ridgeline's, verified", Selection::Verified, Typing::Ignored),
    ("Ridgeline's, pruned and typed", Selection::Pruned, Typing::Phase),
];
/// Fingers with known minutiae on which the verifier is tested. Their population is not its own.
const TEST_FINGERS: usize = 20;
const TEST_SEED: u64 = Verifier::SEED + 1;

struct Examined {
    /// One for each variant, with its count of minutiae.
    variants: Vec<(Portrait, usize)>,
    /// For each patch, whether it is of a minutia and whether the verifier was right.
    patches: Vec<(bool, bool)>,
}

/// `matcher` scores every pair of prints named `FINGER_IMPRESSION` under each variant.
pub fn study(
    collection: &Collection,
    matcher: MatcherKind,
    progress: &Progress,
) -> Result<Findings, StudyError> {
    let (verifier, mut findings) = (Verifier::shipped()?, Findings::new(collection.source.clone()));
    let known = Verifier::generated(TEST_FINGERS, TEST_SEED, progress)?;
    let prints = collection.each(&mut findings.problems, progress, |place, print, markup| {
        examine(verifier, place, print, markup)
    })?;

    let mut patches = Listing::of_rates("patches", "Patches that the verifier gets right");
    let mut add = |name: &str, results: Vec<(bool, bool)>| {
        patches.rate(name, Rate::of(results.iter().map(|result| result.1)));
        for (part, kind) in [("minutiae", true), ("plain ridges", false)] {
            patches.rate(
                format!("{name}: {part}"),
                Rate::of(results.iter().filter(|r| r.0 == kind).map(|r| r.1)),
            );
        }
    };
    add(
        "generated, true labels",
        known.iter().map(|e| (e.label == 1, verifier.is_right(e))).collect(),
    );
    add(
        "these prints, model-labelled",
        prints.iter().flat_map(|(_, print)| print.patches.clone()).collect(),
    );
    findings.notes.push(
        "Model-labelled: minutiae are those of which Ridgeline's extractor is confident.".into(),
    );

    let pairs = pairs(&prints)?;
    let header = ["minutiae", "a print"].into_iter().chain(headings(&prints));
    let mut errors =
        Listing::new("errors", format!("{}: equal error rates, percent", matcher.title()), header);
    let mut curves = Vec::new();
    progress.start(VARIANTS.len() * pairs.len());
    for (place, (name, _, typing)) in VARIANTS.into_iter().enumerate() {
        let mut panel = Panel::of(&[matcher]);
        panel.typing = typing;
        let rates = ErrorRates::measure(&prints, &pairs, progress, |ours, theirs| {
            Some(panel.score(&ours.variants[place].0, &theirs.variants[place].0))
        })?;
        let count = prints.iter().map(|(_, print)| print.variants[place].1).sum::<usize>() as f32
            / prints.len().max(1) as f32;
        errors.row([name.to_owned(), format!("{count:.1}")].into_iter().chain(rates.cells));
        curves.extend(rates.roc.map(|curve| (name, curve)));
    }
    let rates: Vec<f64> = curves.iter().map(|(_, roc)| 100.0 * roc.equal_error_rate()).collect();
    findings.notes.insert(0, answer(&rates));
    if !curves.is_empty() {
        findings.chart("roc", charts::roc(curves.iter().map(|(name, curve)| (*name, curve))));
    }
    findings.tables.extend([patches, errors]);
    Ok(findings)
}

/// From the equal error rate of each of [`VARIANTS`].
fn answer(rates: &[f64]) -> String {
    let &[pruned, verified, _, both, _, own, own_verified, _] = rates else {
        return "Matching needs several fingers with several prints each, named FINGER_IMPRESSION."
            .into();
    };
    if pruned == 0.0 {
        return "These prints cannot tell: the plain extractor makes no error on them.".into();
    }
    format!(
        "Verifying takes the plain extractor's equal error rate from {pruned:.1}% to {verified:.1}%, and to {both:.1}% with types. It takes that of Ridgeline's extractor from {own:.1}% to {own_verified:.1}%."
    )
}

fn examine(
    verifier: &Verifier,
    place: usize,
    print: &Print,
    markup: &Markup,
) -> Result<Examined, analysis::Error> {
    let detected = Detected::of(print, markup)?;
    let all = &detected.ridges.minutiae;
    let sure: Vec<Minutia> =
        all.iter().filter(|m| m.confidence >= Minutia::CONFIDENT).copied().collect();
    let examples = Verifier::examples(&detected.grey, &detected.flow, &sure, all, place as u64);
    let variant = |&(_, selection, typing): &(&str, Selection, Typing)| {
        let landmarks = detected.landmarks(selection, typing)?;
        let count = landmarks.minutiae().len();
        Ok((landmarks.into(), count))
    };
    Ok(Examined {
        variants: VARIANTS.iter().map(variant).collect::<Result<_, analysis::Error>>()?,
        patches: examples
            .iter()
            .map(|example| (example.label == 1, verifier.is_right(example)))
            .collect(),
    })
}
