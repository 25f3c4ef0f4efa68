//! Each trainee's and the class's error rates, set after set.

use std::iter::Sum;

use engine::render::{Axis, Chart, Series, Style};
use engine::stats::Rate;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::signing::keys::{distinct_names, same_name};
use crate::tables::percent_and_interval;
use crate::{Attempt, Command, Error, Paper, Record, Verdict};

/// Places in the palette for false positives and negatives: of the class behind a trainee, and of
/// whoever the chart is about.
const COLOURS: [[usize; 2]; 2] = [[3, 2], [1, 0]];

/// Counts of exercises. Those that are unfinished or not begun are in none of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub answered: usize,
    /// Those whose list held the mate.
    pub mated: usize,
    pub correct: usize,
    /// A non-mate identified or supported.
    pub false_positives: usize,
    /// The mate excluded, or said to be more likely of another source.
    pub false_negatives: usize,
    /// Inconclusive, or judged of no value.
    pub undecided: usize,
    /// How many measured as easy, moderate and hard.
    pub levels: [usize; 3],
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            answered: sum.answered.saturating_add(next.answered),
            mated: sum.mated.saturating_add(next.mated),
            correct: sum.correct.saturating_add(next.correct),
            false_positives: sum.false_positives.saturating_add(next.false_positives),
            false_negatives: sum.false_negatives.saturating_add(next.false_negatives),
            undecided: sum.undecided.saturating_add(next.undecided),
            levels: [0, 1, 2].map(|level| sum.levels[level].saturating_add(next.levels[level])),
        })
    }
}

impl Tally {
    /// The titles of [`Self::cells`].
    pub const COLUMNS: [&str; 5] =
        ["Correct", "False positives", "False negatives", "Undecided", "Easy, moderate, hard"];
    pub const MEANING: &str = "A false positive identifies or supports a non-mate, and is counted among \
        all answered exercises. A false negative sets the mate aside, and is counted among those \
        whose list held it. Brackets give the 95% interval. Unfinished work is not counted.";

    /// False positives, then false negatives.
    pub fn errors(&self) -> [Rate; 2] {
        [
            Rate { count: self.false_positives, total: self.answered },
            Rate { count: self.false_negatives, total: self.mated },
        ]
    }

    pub fn cells(&self) -> [String; 5] {
        let of_all = |count| format!("{count} of {}", self.answered);
        let [positives, negatives] = self.errors().map(|rate| match rate.total {
            0 => "No such exercise".into(),
            total => format!("{} of {total}, {}", rate.count, percent_and_interval(rate, 0)),
        });
        let levels = self.levels.map(|count| count.to_string()).join(", ");
        [of_all(self.correct), positives, negatives, of_all(self.undecided), levels]
    }
}

/// One paper in numbers, which is all that a later set keeps of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The id of the case that handed it out, and which of that case's handouts it was.
    pub case: String,
    pub handout: usize,
    pub collected: Timestamp,
    pub trainee: String,
    pub tally: Tally,
}

/// A class's scores, handout by handout, oldest first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct History(Vec<Vec<Score>>);

impl History {
    pub fn sets(&self) -> usize {
        self.0.len()
    }

    /// Each once, as their name was first spelt.
    pub fn trainees(&self) -> Vec<&str> {
        distinct_names(self.0.iter().flatten().map(|score| &*score.trainee))
    }

    /// The sets that a trainee, or with `None` the class, took part in: each one's number from 1,
    /// its name and their tally.
    pub fn by_set(&self, trainee: Option<&str>) -> Vec<(usize, String, Tally)> {
        let is_meant = |score: &&Score| trainee.is_none_or(|it| same_name(it, &score.trainee));
        let row = |(number, set): (usize, &Vec<Score>)| {
            set.iter().find(is_meant)?;
            let day = set.iter().map(|score| score.collected).min()?.strftime("%Y-%m-%d");
            let tally = set.iter().filter(is_meant).map(|score| score.tally).sum();
            Some((number, format!("Set {number}, {day}"), tally))
        };
        (1..).zip(&self.0).filter_map(row).collect()
    }

    pub fn total(&self, trainee: Option<&str>) -> Tally {
        self.by_set(trainee).into_iter().map(|row| row.2).sum()
    }

    /// The class's two error rates by set, and a trainee's over them.
    pub fn chart(&self, trainee: Option<&str>) -> Chart {
        let sets = Axis::count("Set").range(0.75, self.sets() as f64 + 0.25);
        let rows = [None, trainee].into_iter().flat_map(|who| self.by_set(who));
        let worst = rows.flat_map(|row| row.2.errors()).map(Rate::share).fold(0.0, f64::max);
        let rates = Axis::percent("Share of exercises").range(0.0, (1.25 * worst).clamp(0.1, 1.0));
        let mut chart = Chart::new("Error rates over time", sets, rates);
        for who in [None].into_iter().chain(trainee.map(Some)) {
            for (kind, name) in ["false positives", "false negatives"].into_iter().enumerate() {
                let rates = self.by_set(who).into_iter().map(|row| (row.0, row.2.errors()[kind]));
                let rates = rates.filter(|(_, rate)| rate.total > 0);
                let points: Vec<_> = rates.map(|(set, rate)| [set as f64, rate.share()]).collect();
                let is_subject = who == trainee;
                let style = if is_subject { Style::Line } else { Style::Dashed };
                let name = format!("{}: {name}", who.unwrap_or("The class"));
                let colour = COLOURS[usize::from(is_subject)][kind];
                let dots = Series::points("", points.clone()).colour(colour);
                chart = chart.series(Series::new(style, name, points).colour(colour));
                chart = chart.all_series(Some(dots).filter(|_| is_subject || self.sets() == 1));
            }
        }
        chart
    }
}

impl Record {
    pub fn tally(&self, paper: &Paper) -> Tally {
        let count = |(mark, Attempt { grade, .. }): (_, &Attempt)| {
            let level =
                self.assignments.get(mark).and_then(|it| it.difficulty).map(|it| it.level());
            let is = |verdicts: &[Verdict]| usize::from(verdicts.contains(&grade.verdict));
            (grade.verdict != Verdict::Unfinished).then(|| Tally {
                answered: 1,
                mated: grade.mated.into(),
                correct: is(&[Verdict::Correct]),
                false_positives: is(&[
                    Verdict::ErroneousIdentification,
                    Verdict::MisleadingSupport,
                ]),
                false_negatives: grade.excludes_mate.into(),
                undecided: is(&[Verdict::Inconclusive, Verdict::NoValue]),
                levels: crate::Level::ALL.map(|each| usize::from(level == Some(each))),
            })
        };
        paper.attempts.iter().filter_map(count).sum()
    }

    fn own_scores(&self) -> Vec<Score> {
        let score = |paper: Paper| Score {
            case: self.id.clone(),
            tally: self.tally(&paper),
            handout: paper.handout,
            collected: paper.collected,
            trainee: paper.trainee,
        };
        self.papers().into_iter().map(score).collect()
    }

    /// Whether its [`Self::history`] holds anything.
    pub fn has_results(&self) -> bool {
        self.has_papers() || !self.recalled.is_empty()
    }

    /// This case's papers, and those recalled from earlier sets.
    pub fn history(&self) -> History {
        let mut scores = [self.recalled.clone(), self.own_scores()].concat();
        scores.sort_by_key(|score| score.collected);
        let mut sets = Vec::<Vec<Score>>::new();
        for score in scores {
            let is_same = |set: &&mut Vec<Score>| {
                (&set[0].case, set[0].handout) == (&score.case, score.handout)
            };
            match sets.iter_mut().find(is_same) {
                Some(set) => set.push(score),
                None => sets.push(vec![score]),
            }
        }
        History(sets)
    }

    /// The command that adds another set's results to this one's history, with those that it had
    /// recalled itself. A set counts once, however often it is added.
    pub fn recall(&self, other: &Self) -> Result<Command, Error> {
        require(!other.purpose.is_handout(), "that is a trainee's file; choose a trainer's case")?;
        require(other.id != self.id, "that is this very set")?;
        let is_new = |score: &&Score| {
            score.case != self.id && self.recalled.iter().all(|held| held.case != score.case)
        };
        let mut scores: Vec<_> = other.recalled.iter().filter(is_new).cloned().collect();
        scores.extend(other.own_scores());
        require(!scores.is_empty(), "that case holds no trainee's results that are new")?;
        Ok(Command::Recall(scores))
    }
}
