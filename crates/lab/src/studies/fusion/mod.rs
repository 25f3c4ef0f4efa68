//! Prabhakar's (2001) study of fusion: each matcher alone, their correlations, the best subset, and
//! the three rules, all tested on fingers that training did not see.

mod charts;
mod held_out;
mod scores;
mod several;

use std::collections::{BTreeMap, BTreeSet};

use engine::matching::fusion::{Fusion, Rule, Scored};
use engine::progress::Progress;
use engine::stats::{Outcome, Rate, Roc, correlation};
use held_out::HeldOut;
pub use scores::{ScoredPair, Scores};

use super::error_rates::{equal_error, roc};
use super::{Findings, Listing, StudyError};
use crate::classic::MatcherKind;

/// A name, and a score for each comparison.
type Column = (String, Vec<f32>);

/// A matcher's name in words. A lab's own names stay as they are.
fn title(name: &str) -> &str {
    MatcherKind::named(name).map_or(name, |kind| kind.title())
}

impl Scores {
    pub fn study(&self, progress: &Progress) -> Result<Findings, StudyError> {
        let subsets = Fusion::subsets(&self.names, &self.rows())?;
        let alone: Vec<Column> = (0..self.names.len())
            .map(|place| (self.names[place].clone(), self.column(place)))
            .collect();
        let fused = self.fused(progress)?;
        let columns = [&alone[..], &fused].concat();

        let mut findings = Findings::new(self.source.clone());
        findings.problems.clone_from(&self.refused);
        let genuine = self.comparisons.iter().filter(|c| c.scored.genuine).count();
        findings.notes.push(self.answer(&alone, &fused[0]));
        findings.notes.push(format!(
            "{genuine} genuine and {} impostor comparisons. Each fused score comes from a model that saw neither finger, if the prints are named.",
            self.comparisons.len() - genuine
        ));
        findings.tables.extend(self.searches.then(|| self.first_ranks(&columns)));
        findings.tables.extend([
            self.errors(&columns),
            self.correlations(&alone),
            separations(&subsets),
        ]);
        let single = subsets
            .iter()
            .map(|(fusion, _)| fusion.names().collect::<Vec<_>>())
            .find(|names| names.len() == 1);
        if let Some(best) = single
            .and_then(|names| self.names.iter().position(|name| name == names[0]))
            .filter(|_| !self.searches)
        {
            findings.tables.push(self.combinations(best, progress)?);
        }

        self.add_charts(&columns, &mut findings);
        Ok(findings)
    }

    /// Whether the likelihood ratio errs less than the best matcher alone.
    fn answer(&self, alone: &[Column], fused: &Column) -> String {
        let error = |(_, scores): &Column| {
            self.roc(scores, None).map_or(0.0, |roc| 100.0 * roc.equal_error_rate())
        };
        let Some(best) = alone.iter().min_by(|a, b| error(a).total_cmp(&error(b))) else {
            return "There are no scores to fuse.".into();
        };
        let (name, before, after) = (title(&best.0), error(best), error(fused));
        if before == 0.0 {
            format!("These comparisons cannot tell: {name} alone makes no error on them.")
        } else if after < before {
            format!(
                "Fusion cuts the equal error rate from {before:.2}% for the best matcher alone ({name}) to {after:.2}%."
            )
        } else {
            format!(
                "Fusion gains nothing here: its equal error rate is {after:.2}%, and that of the best matcher alone ({name}) is {before:.2}%."
            )
        }
    }

    fn sets(&self) -> BTreeSet<&str> {
        self.comparisons.iter().map(|comparison| comparison.set.as_str()).collect()
    }

    fn column(&self, place: usize) -> Vec<f32> {
        self.comparisons.iter().map(|comparison| comparison.scored.scores[place]).collect()
    }

    fn roc(&self, scores: &[f32], set: Option<&str>) -> Option<Roc> {
        let rows =
            self.comparisons.iter().zip(scores).filter(|(c, _)| set.is_none_or(|set| c.set == set));
        roc(rows.map(|(comparison, &score)| (score, comparison.scored.genuine)))
    }

    fn fused(&self, progress: &Progress) -> Result<Vec<Column>, StudyError> {
        let held_out = HeldOut::new(self);
        let train =
            |rows: &[&Scored]| Ok([held_out.fit_all(rows)?, Fusion::select(&self.names, rows)?]);
        let answers = held_out.answers(progress, train, |[all, selected], row| {
            let [ratio, sum, product] = Rule::ALL.map(|rule| all.fuse_row(rule, row));
            [ratio, selected.fuse_row(Rule::LikelihoodRatio, row), sum, product]
        })?;
        let [ratio, sum, product] = Rule::ALL.map(Rule::name);
        let names = [ratio, "ratio of the selected", sum, product].into_iter().enumerate();
        Ok(names
            .map(|(place, name)| (name.to_owned(), answers.iter().map(|all| all[place]).collect()))
            .collect())
    }

    fn errors(&self, columns: &[Column]) -> Listing {
        let sets: Vec<&str> =
            Some(self.sets()).filter(|sets| sets.len() > 1).into_iter().flatten().collect();
        let header = ["matcher"].iter().chain(&sets).chain(&["all", "FRR at 0.1% FAR"]);
        let mut table = Listing::new("errors", "Equal error rates, percent", header);
        for (name, scores) in columns {
            let rates = sets
                .iter()
                .map(|&set| Some(set))
                .chain([None])
                .map(|set| equal_error(self.roc(scores, set)));
            let strict = self.roc(scores, None).map(|roc| {
                format!("{:.2}", 100.0 * roc.at_false_accepts(0.001).false_rejects.share())
            });
            table.row([name.clone()].into_iter().chain(rates).chain(strict));
        }
        table
    }

    fn first_ranks(&self, columns: &[Column]) -> Listing {
        let mut table =
            Listing::of_rates("ranks", "Mates that come first among the listed candidates");
        for (name, scores) in columns {
            let mut searches = BTreeMap::<&str, [Vec<f32>; 2]>::new();
            for (comparison, &score) in self.comparisons.iter().zip(scores) {
                let kinds = searches.entry(&comparison.prints[0]).or_default();
                kinds[usize::from(comparison.scored.genuine)].push(score);
            }
            // An image of several marks has several mates, which do not count against each other.
            let first = searches.values().flat_map(|[others, mates]| {
                mates.iter().map(|&mate| Outcome::ranked(mate, others.clone()) == Outcome::Rank(1))
            });
            table.rate(name, Rate::of(first));
        }
        table
    }

    fn correlations(&self, alone: &[Column]) -> Listing {
        let mut table = Listing::new(
            "correlations",
            "Pearson's correlation of the scores",
            ["matchers", "all", "genuine", "impostor"],
        );
        for (a, b) in (0..alone.len()).flat_map(|a| (a + 1..alone.len()).map(move |b| (a, b))) {
            let within = |kind: Option<bool>| {
                let pairs = self.dots([a, b], kind);
                correlation(&pairs).map(|r| format!("{r:.2}")).unwrap_or_default()
            };
            table.row(
                [format!("{} and {}", alone[a].0, alone[b].0)]
                    .into_iter()
                    .chain([None, Some(true), Some(false)].map(within)),
            );
        }
        table
    }

    fn combinations(&self, column: usize, progress: &Progress) -> Result<Listing, StudyError> {
        let heading =
            format!("{} with more prints: equal error rates, percent", title(&self.names[column]));
        let mut table = Listing::new(
            "several",
            heading,
            ["prints", "first alone", "second alone", "fused", "genuine"],
        );
        for (name, scores) in self.several(column) {
            let held_out = HeldOut::new(&scores);
            match held_out.answers(
                progress,
                |rows| held_out.fit_all(rows),
                |model, row| model.fuse_row(Rule::LikelihoodRatio, row),
            ) {
                Ok(fused) => {
                    let rates = [scores.column(0), scores.column(1), fused]
                        .map(|column| equal_error(scores.roc(&column, None)));
                    let genuine = scores.comparisons.iter().filter(|c| c.scored.genuine).count();
                    table.row(
                        [name.to_owned()].into_iter().chain(rates).chain([genuine.to_string()]),
                    );
                }
                // A set with few impressions, or a table without names, has no such row.
                Err(StudyError::Fusion(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(table)
    }

    fn dots(&self, places: [usize; 2], kind: Option<bool>) -> Vec<[f64; 2]> {
        let rows = self
            .comparisons
            .iter()
            .map(|c| &c.scored)
            .filter(|row| kind.is_none_or(|kind| row.genuine == kind));
        rows.map(|row| places.map(|place| f64::from(row.scores[place]))).collect()
    }
}

fn separations(subsets: &[(Fusion, f32)]) -> Listing {
    let mut table = Listing::new(
        "subsets",
        "Class separation of each subset, from 0 to 2",
        ["matchers", "separation"],
    );
    for (fusion, separation) in subsets {
        table.row([fusion.names().collect::<Vec<_>>().join(" + "), format!("{separation:.3}")]);
    }
    table
}
