//! Scores the prints of twins: the user's, or generated ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use engine::formats;
use engine::formats::Table;
use engine::matching::{Cascade, Matcher};
use engine::print::{Markup, PatternClass, Position, Print};
use engine::progress::{Cancelled, Progress};
use engine::synth::Finger;
use rayon::prelude::*;

use super::{Error, Kinship, Scores, TwinScore};
use crate::stats::mixed::lower_triangle;
use crate::studies::Source;
use crate::studies::beside::{Beside, read_table};
use crate::studies::columns::{class, finger, text};

/// Each finger meets at most this many strangers after it in the list, so that the work grows
/// in step with the prints.
const STRANGERS: usize = 100;

/// One print of one person.
struct Specimen {
    person: usize,
    /// Shared by twins.
    family: usize,
    finger: Option<Position>,
    /// From the table, or the generator's truth.
    class: Option<PatternClass>,
}

/// The class that the study uses for a print: the given one, or else the classifier's.
fn class_of(given: Option<PatternClass>, print: &Print, markup: &Markup) -> Option<PatternClass> {
    given.or_else(|| Some(engine::pattern::classify(print, markup).ok()??.class))
}

impl Scores {
    /// Reads a table of scores, or scores a table of prints: `print,subject,twin`, and `finger`
    /// and `class` if they are there.
    pub fn read(path: &Path, ppi: Option<f32>, progress: &Progress) -> Result<Self, Error> {
        let (table, source) = read_table(path, &[])?;
        if !table.has("print") || table.has("score") {
            return Self::from_table(&table, source);
        }
        table.require(&["subject", "twin"])?;
        let (specimens, beside, matcher) = (specimens(&table)?, Beside::new(path, ppi), Cascade);
        let names: Vec<&str> = table.rows().map(|row| row.get("print")).collect();
        let extract = |i: usize| {
            beside.with_print(names[i], |print, markup| {
                prepare(&matcher, &specimens[i], print, markup)
            })
        };
        Ok(score(&matcher, &specimens, extract, source, progress)?)
    }

    /// Generates twins, with two rolled impressions of one finger each, and scores them.
    pub fn generated(twin_pairs: usize, seed: u64, progress: &Progress) -> Result<Self, Cancelled> {
        let person =
            |i: usize| Specimen { person: i / 2, family: i / 4, finger: None, class: None };
        let (specimens, matcher): (Vec<_>, _) =
            ((0..4 * twin_pairs).map(person).collect(), Cascade);
        let extract = |i: usize| {
            let first = Finger::new(seed, specimens[i].family as u64);
            let finger = if specimens[i].person % 2 == 0 { first } else { first.twin() };
            let print = finger.rolled(i as u64 % 2).print;
            let specimen = Specimen { class: Some(finger.class()), ..specimens[i] };
            prepare(&matcher, &specimen, &print, &Markup::default())
                .map_err(|error| format!("{}: {error}", print.name))
        };
        let how = format!(
            "{twin_pairs} pairs of generated twins, who always share their flow and class, seed {seed}"
        );
        score(&matcher, &specimens, extract, Source::Simulated(how), progress)
    }
}

type Prepared<M> = (<M as Matcher>::Features, Option<PatternClass>);

fn prepare<M: Matcher>(
    matcher: &M,
    specimen: &Specimen,
    print: &Print,
    markup: &Markup,
) -> Result<Prepared<M>, engine::analysis::Error> {
    Ok((matcher.features(print, markup)?, class_of(specimen.class, print, markup)))
}

/// `twin` is the subject's twin, or empty. It is enough that one of the two names the other.
fn specimens(table: &Table) -> Result<Vec<Specimen>, formats::Error> {
    let people: BTreeSet<&str> =
        table.rows().map(|row| text(row, "subject")).collect::<Result<_, _>>()?;
    let people: BTreeMap<&str, usize> = people.into_iter().zip(0..).collect();
    let mut twins = vec![None; people.len()];
    let mut listed = BTreeSet::new();
    for row in table.rows() {
        let (subject, name) = (people[row.get("subject")], row.get("twin"));
        if !listed.insert(text(row, "print")?) {
            return Err(row.error(format!("the print `{}` is listed twice", row.get("print"))));
        } else if name.is_empty() {
            continue;
        }
        let twin = people.get(name).copied().filter(|&twin| twin != subject);
        let twin = twin.ok_or_else(|| {
            row.error(format!("`{name}` in `twin` must be another subject of the table"))
        })?;
        for (one, other) in [(subject, twin), (twin, subject)] {
            if twins[one].replace(other).is_some_and(|earlier| earlier != other) {
                return Err(row.error("a subject is given two different twins"));
            }
        }
    }
    let specimens = table.rows().map(|row| {
        let person = people[row.get("subject")];
        let family = twins[person].map_or(person, |twin| person.min(twin));
        Ok(Specimen { person, family, finger: finger(row)?, class: class(row, "class")? })
    });
    specimens.collect()
}

fn score<M: Matcher>(
    matcher: &M,
    specimens: &[Specimen],
    extract: impl Fn(usize) -> Result<Prepared<M>, String> + Sync,
    source: Source,
    progress: &Progress,
) -> Result<Scores, Cancelled> {
    progress.start(specimens.len());
    let prepared = (0..specimens.len()).into_par_iter().map(|i| progress.step(|| extract(i)));
    let prepared = prepared.collect::<Result<Vec<_>, _>>()?;
    let usable = prepared
        .iter()
        .zip(specimens)
        .filter_map(|(print, specimen)| Some((specimen, print.as_ref().ok()?)));
    let pairs = pairs(usable);

    progress.start(pairs.len());
    let comparisons = pairs.par_iter().map(|&(kinship, a, b)| {
        progress.step(|| TwinScore {
            kinship,
            score: f64::from(matcher.score(&a.0, &b.0)),
            classes: [a.1, b.1],
        })
    });
    let comparisons = comparisons.collect::<Result<_, _>>()?;
    Ok(Scores {
        source,
        comparisons,
        refused: prepared.iter().filter_map(|print| print.as_ref().err().cloned()).collect(),
    })
}

/// All pairs of a finger's impressions are genuine. Different people meet only by the first
/// impression of the same finger, so that no pair of fingers counts twice.
fn pairs<'a, T: Copy>(prints: impl Iterator<Item = (&'a Specimen, T)>) -> Vec<(Kinship, T, T)> {
    let mut fingers: BTreeMap<_, Vec<T>> = BTreeMap::new();
    prints.for_each(|(s, print)| {
        fingers.entry((s.finger, s.family, s.person)).or_default().push(print)
    });
    let fingers: Vec<_> = fingers.into_iter().collect();
    let mut pairs = Vec::new();
    for (index, ((position, family, _), own)) in fingers.iter().enumerate() {
        pairs.extend(
            lower_triangle(own.len())
                .filter(|(a, b)| a != b)
                .map(|(a, b)| (Kinship::Genuine, own[b], own[a])),
        );
        let others =
            fingers[index + 1..].iter().take(STRANGERS).take_while(|(key, _)| key.0 == *position);
        pairs.extend(others.map(|(key, theirs)| {
            (if key.1 == *family { Kinship::Twin } else { Kinship::Unrelated }, own[0], theirs[0])
        }));
    }
    pairs
}
