//! From the outcomes of a set to its error curves.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Error, Outcome};
use crate::formats::{self, CsvWriter};
use crate::stats::{self, Cmc, OpenSet, Roc, Sample, Searched};

/// The name of the group that holds every latent.
const ALL: &str = "all";

/// Stands for the score of a print that an early stage dropped: below every real score.
const DROPPED: f32 = f32::MIN;

/// Every outcome under [`ALL`], then those of each group in the order of their names.
fn groups(outcomes: &[Outcome]) -> impl Iterator<Item = (String, Vec<&Outcome>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for outcome in outcomes {
        if let Some(group) = &outcome.trial.group {
            groups.entry(group.clone()).or_default().push(outcome);
        }
    }
    // A group of that very name needs another, unless it is everything.
    if let Some(own) = groups.remove(ALL).filter(|own| own.len() < outcomes.len()) {
        groups.entry(format!("{ALL} (group)")).or_default().extend(own);
    }
    [(ALL.to_owned(), outcomes.iter().collect())].into_iter().chain(groups)
}

/// The ranks of the mated latents, `all` first. `None` is a miss.
pub fn ranks_by_group(outcomes: &[Outcome]) -> Vec<(String, Vec<Option<usize>>)> {
    let ranks = |group: Vec<&Outcome>| group.iter().filter(|o| o.mated).map(|o| o.rank).collect();
    groups(outcomes).map(|(name, group)| (name, ranks(group))).collect()
}

/// `all` first.
pub fn cmc_by_group(outcomes: &[Outcome]) -> Vec<(String, Cmc)> {
    let counted = |outcome: &Outcome| match (outcome.mated, outcome.rank) {
        (false, _) => stats::Outcome::NoMate,
        (true, None) => stats::Outcome::Miss,
        (true, Some(rank)) => stats::Outcome::Rank(rank),
    };
    groups(outcomes).map(|(name, group)| (name, Cmc::new(group.into_iter().map(counted)))).collect()
}

/// The cascade as a verifier of every pair that was searched. A pair that did not reach the last
/// stage is rejected at every threshold, and so is the mate of a latent that failed.
pub fn roc(outcomes: &[Outcome]) -> Option<Roc> {
    let mated = outcomes.iter().filter(|outcome| outcome.mated);
    let genuine = mated.map(|outcome| outcome.mate_score.unwrap_or(DROPPED));
    let impostor = outcomes.iter().flat_map(|outcome| {
        let scores = outcome.non_mate_scores.iter().copied();
        scores.chain(std::iter::repeat(DROPPED)).take(outcome.non_mates)
    });
    Roc::new(Sample::new(genuine), Sample::new(impostor))
}

/// A chance as [`open_set`] sets thresholds on it: the higher, the rarer.
pub fn rarity(chance: f32) -> f32 {
    -chance.max(f32::MIN_POSITIVE).log10()
}

/// Each mated search counts twice: as it is, with the mate wanted at rank 1, and with its mate
/// taken out of the list. A latent that failed is a miss, and is no mateless search.
pub fn open_set(outcomes: &[Outcome]) -> Option<OpenSet> {
    let mated = outcomes.iter().filter(|outcome| outcome.mated);
    let mated =
        mated.map(|o| Searched::Mated(o.mate_chance.filter(|_| o.rank == Some(1)).map(rarity)));
    let searched = outcomes.iter().filter(|outcome| outcome.failure.is_none());
    let mateless = searched.map(|o| Searched::Mateless(o.non_mate_chance.map(rarity)));
    OpenSet::new(mated.chain(mateless))
}

/// How the header that [`write_outcomes`] writes begins.
pub const OUTCOMES_START: &str = "latent,mate,group,rank,mate_score,best_non_mate_score";

/// Writes one CSV row for each latent.
pub fn write_outcomes(path: &Path, outcomes: &[Outcome]) -> Result<(), Error> {
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let header = format!("{OUTCOMES_START},quality,failure,mate_chance,best_non_mate_chance");
    let mut table = CsvWriter::new(Vec::new(), header.split(','))?;
    for outcome in outcomes {
        table.row([
            outcome.trial.latent.clone(),
            cell(outcome.trial.mate.as_ref()),
            cell(outcome.trial.group.as_ref()),
            cell(outcome.rank),
            cell(outcome.mate_score),
            cell(outcome.non_mate_scores.first()),
            cell(outcome.quality),
            cell(outcome.failure.as_ref()),
            cell(outcome.mate_chance.map(|chance| format!("{chance:.2e}"))),
            cell(outcome.non_mate_chance.map(|chance| format!("{chance:.2e}"))),
        ])?;
    }
    Ok(formats::write_atomic(path, &table.finish()?)?)
}
