//! What a laboratory requires of the search. The software sets no criterion of its own.

use std::fmt;
use std::path::Path;

use engine::evaluation::{self, Outcome, Trial};
use engine::formats::{self, Table};
use engine::gallery::STANDS_OUT;
use engine::stats::Rate;

use super::{Difference, same_group};
use crate::Error;
use crate::tables::save_csv;

const COLUMNS: [&str; 4] = ["measure", "limit", "group", "judged"];

/// Keeps a limit that is met exactly, as 90% is by 9 of 10, from failing by rounding.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// The mate is at this rank or better.
    Rank(usize),
    /// FPIR: a non-mate stands out.
    FalsePositives,
    /// FNIR: the mate is not both first and standing out.
    FalseNegatives,
    /// The latent could not be searched.
    Failures,
    /// The latent did worse than in the earlier run.
    Worse,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Criterion {
    pub measure: Measure,
    /// In percent: the least for a rank, and the most for the other measures.
    pub limit: f64,
    /// `None` for all latents.
    pub group: Option<String>,
    /// The whole 95% interval must be within the limit, and not only the measured rate.
    pub by_interval: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Criteria(pub Vec<Criterion>);

#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    pub criterion: Criterion,
    /// Or why the run does not measure it, in which case it is not met.
    pub measured: Result<Rate, String>,
}

impl Measure {
    const NAMED: [Self; 4] =
        [Self::FalsePositives, Self::FalseNegatives, Self::Failures, Self::Worse];

    /// Those that the window offers.
    pub fn usual() -> impl Iterator<Item = Self> {
        [1, 5, 10, 20].map(Self::Rank).into_iter().chain(Self::NAMED)
    }

    pub fn bound(self) -> &'static str {
        if matches!(self, Self::Rank(_)) { "at least" } else { "at most" }
    }

    /// A new criterion starts here, so that nothing passes by a limit that nobody chose.
    pub fn strictest(self) -> f64 {
        if matches!(self, Self::Rank(_)) { 100.0 } else { 0.0 }
    }

    /// As a table of criteria has it.
    fn name(self) -> String {
        match self {
            Self::Rank(rank) => format!("rank {rank}"),
            Self::FalsePositives => "fpir".into(),
            Self::FalseNegatives => "fnir".into(),
            Self::Failures => "failed".into(),
            Self::Worse => "worse".into(),
        }
    }

    fn named(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let rank = text.strip_prefix("rank").or(text.strip_prefix("top"));
        let rank = rank.and_then(|rank| rank.trim_start_matches(['-', '_']).trim().parse().ok());
        (rank.filter(|&rank| rank > 0).map(Self::Rank))
            .or(Self::NAMED.into_iter().find(|measure| measure.name() == text))
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rank(1) => f.write_str("Mate at rank 1"),
            Self::Rank(rank) => write!(f, "Mate within rank {rank}"),
            Self::FalsePositives => f.write_str("False alarms (FPIR)"),
            Self::FalseNegatives => f.write_str("Misses (FNIR)"),
            Self::Failures => f.write_str("Not searchable"),
            Self::Worse => f.write_str("Worse than earlier"),
        }
    }
}

impl Criterion {
    fn covers(&self, trial: &Trial) -> bool {
        let wanted = self.group.as_deref().filter(|group| !same_group(group, "all"));
        wanted.is_none_or(|wanted| trial.group.as_ref().is_some_and(|it| same_group(it, wanted)))
    }

    /// Why a run of these trials could not judge it. That can be said before any search.
    pub fn obstacle<'a>(
        &self,
        trials: impl IntoIterator<Item = &'a Trial>,
        top: usize,
        has_earlier: bool,
    ) -> Option<String> {
        match self.measure {
            Measure::Rank(rank) if rank > top => Some(format!("the run stops at rank {top}")),
            Measure::Worse if !has_earlier => Some("no earlier run is given".into()),
            _ if trials.into_iter().any(|trial| self.covers(trial)) => None,
            _ => Some("no latent is in that group".into()),
        }
    }

    pub(super) fn judge(
        &self,
        outcomes: &[Outcome],
        top: usize,
        difference: Option<&Difference>,
    ) -> Judgement {
        let trials = outcomes.iter().map(|outcome| &outcome.trial);
        let rivals = outcomes.iter().map(|outcome| outcome.non_mates).max().unwrap_or(0);
        let is_certain = matches!(self.measure, Measure::Rank(rank) if rivals < rank);
        let certain =
            is_certain.then(|| "the gallery is too small for a mate to rank lower".into());
        let obstacle = self.obstacle(trials, top, difference.is_some()).or(certain);
        let own: Vec<_> = outcomes.iter().filter(|it| self.covers(&it.trial)).cloned().collect();
        let threshold = f64::from(evaluation::rarity(STANDS_OUT));
        let rate = match self.measure {
            Measure::Rank(rank) => evaluation::cmc_by_group(&own).first().map(|all| all.1.at(rank)),
            Measure::FalsePositives => Some(super::Calibration::at(STANDS_OUT, &own).observed),
            Measure::FalseNegatives => {
                evaluation::open_set(&own).map(|rates| rates.false_negatives(threshold))
            }
            Measure::Failures => Some(Rate::of(own.iter().map(|it| it.failure.is_some()))),
            Measure::Worse => difference.map(|difference| {
                let shared = difference.shared.iter();
                let own = shared.filter(|change| self.covers(&outcomes[change.row].trial));
                Rate::of(own.map(|change| change.shift == super::Shift::Worse))
            }),
        };
        let measured = rate.filter(|rate| rate.total > 0).ok_or("no search measures it".into());
        Judgement { criterion: self.clone(), measured: obstacle.map_or(measured, Err) }
    }

    fn of_row(row: formats::Row) -> Result<Self, formats::Error> {
        let [measure, limit, group, judged] = COLUMNS.map(|column| row.get(column));
        let measure = Measure::named(measure).ok_or_else(|| {
            row.error(format!("`{measure}` is none of rank N, fpir, fnir, failed and worse"))
        })?;
        let signs = if matches!(measure, Measure::Rank(_)) { [">=", "≥"] } else { ["<=", "≤"] };
        let limit = signs.into_iter().find_map(|sign| limit.strip_prefix(sign)).unwrap_or(limit);
        let number = limit.trim_end_matches('%').trim().replace(',', ".").parse::<f64>().ok();
        let number = (number.filter(|number| (0.0..=100.0).contains(number)))
            .ok_or_else(|| row.error(format!("`{limit}` is no percentage from 0 to 100")))?;
        // A workbook stores 90% as 0.9, and as a least rate that would pass anything.
        let could_be_share =
            number > 0.0 && number < 1.0 || number == 1.0 && matches!(measure, Measure::Rank(_));
        if could_be_share && !limit.ends_with('%') {
            let share = (number * 1e8).round() / 1e6;
            return Err(row.error(format!("`{limit}` is ambiguous: write {number}% or {share}%")));
        }
        let by_interval = match &*judged.to_lowercase() {
            "" | "rate" => false,
            "interval" => true,
            _ => return Err(row.error(format!("`{judged}` is neither rate nor interval"))),
        };
        let group = Some(group.to_owned()).filter(|it| !it.is_empty() && !same_group(it, "all"));
        Ok(Self { measure, limit: number, group, by_interval })
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} {}%", self.measure, self.measure.bound(), self.limit)?;
        self.group.iter().try_for_each(|group| write!(f, " of the group {group}"))?;
        f.write_str(if self.by_interval { ", with the whole interval" } else { "" })
    }
}

impl Criteria {
    /// A column that is not known is refused: it could be a condition that would go unheeded.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let table = Table::read(path, &COLUMNS[..2])?;
        let empty = (table.rows().len() == 0).then(|| "no criteria".to_owned());
        if let Some(cause) = table.unused(&COLUMNS).or(empty) {
            return Err(formats::Error::Invalid(cause).within(path.display()).into());
        }
        Ok(Self(table.rows().map(Criterion::of_row).collect::<Result<_, _>>()?))
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let row = |Criterion { measure, limit, group, by_interval }: &Criterion| {
            let judged = if *by_interval { "interval" } else { "rate" };
            let group = group.as_deref().unwrap_or("all");
            [measure.name(), format!("{limit}%"), group.into(), judged.into()]
        };
        save_csv(path, COLUMNS, self.0.iter().map(row))
    }
}

impl Judgement {
    pub fn is_met(&self) -> bool {
        let Criterion { measure, limit, by_interval, .. } = self.criterion;
        self.measured.as_ref().is_ok_and(|rate| {
            let [low, high] = if by_interval { rate.interval() } else { [rate.share(); 2] };
            match measure {
                Measure::Rank(_) => 100.0 * low >= limit - ROUNDING,
                _ => 100.0 * high <= limit + ROUNDING,
            }
        })
    }

    /// The rate with its interval, or why there is none.
    pub fn finding(&self) -> String {
        match &self.measured {
            Ok(rate) => super::with_interval(*rate),
            Err(cause) => format!("Not measured: {cause}"),
        }
    }
}
