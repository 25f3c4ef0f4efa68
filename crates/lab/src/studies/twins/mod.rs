//! Do twins share prints? Prabhakar's (2001) comparison of genuine, twin and unrelated scores.

mod prints;
mod scores;
mod simulate;

use engine::evaluation::charts;
use engine::formats;
use engine::progress::Cancelled;
use engine::render::{Axis, Chart, Marker, Series};
use engine::stats::{Rate, Roc, Sample};
pub use scores::{Kinship, Scores, TwinScore};

use super::findings::figure;
use super::{Findings, Listing};

/// Without a threshold, the study uses the one that lets this share of unrelated pairs through.
const USUAL_FALSE_ACCEPTS: f64 = 0.01;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Table(#[from] formats::Error),
    #[error("there are no {kind} pairs to compare{cause}")]
    NoPairs { kind: &'static str, cause: String },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The scores, sorted by kind of pair.
#[derive(Debug, Clone)]
pub struct Study {
    /// Everything that does not depend on the threshold.
    fixed: Findings,
    pub genuine: Sample,
    pub twin: Sample,
    pub unrelated: Sample,
    /// The unrelated pairs whose classes are known.
    pub same_class: Sample,
    pub different_class: Sample,
    pub twin_classes_agree: Rate,
}

impl Study {
    pub fn new(scores: &Scores) -> Result<Self, Error> {
        let of = |kinship| scores.comparisons.iter().filter(move |c| c.kinship == kinship);
        let all = |kinship| Sample::new(of(kinship).map(|c| c.score));
        let strangers = |same| {
            Sample::new(
                of(Kinship::Unrelated).filter(|c| c.same_class() == Some(same)).map(|c| c.score),
            )
        };
        let mut study = Self {
            fixed: Findings::new(scores.source.clone()),
            genuine: all(Kinship::Genuine),
            twin: all(Kinship::Twin),
            unrelated: all(Kinship::Unrelated),
            same_class: strangers(true),
            different_class: strangers(false),
            twin_classes_agree: Rate::of(of(Kinship::Twin).filter_map(TwinScore::same_class)),
        };
        if study.twin.is_empty() || study.unrelated.is_empty() {
            let kind = if study.twin.is_empty() { "twin" } else { "unrelated" };
            let cause =
                scores.refused.first().map(|cause| format!(" ({cause})")).unwrap_or_default();
            return Err(Error::NoPairs { kind, cause });
        }
        study.fixed = study.describe(scores);
        Ok(study)
    }

    /// The score that 1% of unrelated pairs reach.
    pub fn usual_threshold(&self) -> f64 {
        self.unrelated.threshold_for(USUAL_FALSE_ACCEPTS).unwrap_or_default()
    }

    /// Pairs at or above the threshold count as accepted.
    pub fn findings(&self, threshold: f64) -> Findings {
        let mut errors =
            Listing::of_rates("errors", format!("Errors at a threshold of {}", figure(threshold)));
        errors.rate("false rejects: genuine", self.genuine.below(threshold));
        for (name, sample) in self.impostors() {
            errors.rate(format!("false accepts: {name}"), sample.at_least(threshold));
        }
        let mut findings = self.fixed.clone();
        findings.notes.insert(0, self.answer(threshold));
        findings.tables.insert(0, errors);
        for (_, chart) in findings.charts.iter_mut().filter(|(name, _)| *name != "roc") {
            chart.markers.push(Marker::vertical("threshold", threshold));
        }
        findings
    }

    /// Whether twins pass the threshold more often than unrelated people.
    fn answer(&self, threshold: f64) -> String {
        let [twins, strangers, same] =
            [&self.twin, &self.unrelated, &self.genuine].map(|scores| scores.at_least(threshold));
        let verdict = match (twins.interval(), strangers.interval()) {
            ([low, _], [_, high]) if low > high => "Yes",
            ([_, high], [low, _]) if high < low => "No",
            _ => "These pairs show no clear difference",
        };
        let percent = |rate: Rate| format!("{:.1}%", 100.0 * rate.share());
        let one_finger = match same.total {
            0 => String::new(),
            _ => format!(", and {} of pairs from one finger", percent(same)),
        };
        format!(
            "{verdict}: {} of {} twin pairs reach the threshold, against {} of unrelated pairs{one_finger}.",
            percent(twins),
            twins.total,
            percent(strangers),
        )
    }

    fn impostors(&self) -> impl Iterator<Item = (&'static str, &Sample)> + Clone {
        let kinds = [
            ("twins", &self.twin),
            ("unrelated", &self.unrelated),
            ("unrelated, same class", &self.same_class),
            ("unrelated, different class", &self.different_class),
        ];
        kinds.into_iter().filter(|(_, sample)| !sample.is_empty())
    }

    fn describe(&self, scores: &Scores) -> Findings {
        let mut findings = Findings::new(scores.source.clone());
        findings.problems.clone_from(&scores.refused);
        findings.notes.push("Intervals and p-values take the pairs as independent; pairs that share a print are not quite.".into());
        let rocs: Vec<(&str, Roc)> = self
            .impostors()
            .filter_map(|(name, sample)| {
                Some((name, Roc::new(self.genuine.clone(), sample.clone())?))
            })
            .collect();
        let kinds = || {
            self.impostors()
                .chain([("genuine", &self.genuine)])
                .filter(|(_, sample)| !sample.is_empty())
        };

        let columns = ["pairs", "count", "mean", "deviation", "median", "highest", "EER percent"];
        let mut table = Listing::new("scores", "Scores", columns);
        for (name, sample) in kinds() {
            let figures =
                [sample.mean(), sample.deviation(), sample.quantile(0.5), sample.quantile(1.0)];
            let eer = rocs
                .iter()
                .find(|roc| roc.0 == name)
                .map(|(_, roc)| format!("{:.2}", 100.0 * roc.equal_error_rate()));
            let figures = figures.map(|value| value.map(figure).unwrap_or_default());
            table.row(
                [name.to_owned(), sample.len().to_string()].into_iter().chain(figures).chain(eer),
            );
        }
        findings.tables.extend([table, self.tests()]);

        let mut classes = Listing::of_rates("classes", "Pairs of the same pattern class");
        classes.rate("twins", self.twin_classes_agree);
        classes.rate(
            "unrelated",
            Rate {
                count: self.same_class.len(),
                total: self.same_class.len() + self.different_class.len(),
            },
        );
        if classes.rows.is_empty() {
            findings.notes.push("No classes are given, so none are compared.".into());
        } else {
            findings.tables.push(classes);
        }

        let accepted = Axis::percent("Pairs at or above the score").log();
        let tails = kinds().map(|(name, sample)| Series::step(name, tail(sample)));
        let densities =
            kinds().map(|(name, sample)| Series::line(name, to_unit_peak(sample.density())));
        let height = Axis::number("Density, each scaled to a peak of 1");
        findings.chart(
            "distributions",
            Chart::new("Score distributions", self.score_axis(), height).all_series(densities),
        );
        findings.chart(
            "accepts",
            Chart::new("Accepts at each threshold", self.score_axis(), accepted).all_series(tails),
        );
        if rocs.is_empty() {
            findings.notes.push(
                "There are no genuine pairs, so there are no false rejects and no ROC.".into(),
            );
        } else {
            findings.chart("roc", charts::roc(rocs.iter().map(|(name, roc)| (*name, roc))));
        }
        findings
    }

    fn tests(&self) -> Listing {
        let mut table =
            Listing::new("tests", "Kolmogorov-Smirnov tests, two-sided", ["samples", "D", "p"]);
        let contrasts = [
            ("twins against unrelated", &self.twin, &self.unrelated),
            ("twins against same class", &self.twin, &self.same_class),
            ("same class against different class", &self.same_class, &self.different_class),
        ];
        for (name, first, second) in contrasts {
            if let Some((gap, p)) = first.kolmogorov_smirnov(second) {
                table.row([
                    name.to_owned(),
                    format!("{gap:.4}"),
                    if p < 1e-300 { "<1e-300".into() } else { format!("{p:.2e}") },
                ]);
            }
        }
        table
    }

    fn score_axis(&self) -> Axis {
        let [lowest, highest] = self.overlapping_scores();
        Axis::number("Score").range(lowest, highest)
    }

    /// The range in which the kinds of pair meet. Genuine scores can run far above it.
    pub fn overlapping_scores(&self) -> [f64; 2] {
        let kinds = || [&self.twin, &self.unrelated, &self.genuine].into_iter();
        let lowest =
            kinds().filter_map(|sample| sample.quantile(0.0)).fold(f64::INFINITY, f64::min);
        let tops =
            [self.twin.quantile(1.0), self.unrelated.quantile(1.0), self.genuine.quantile(0.25)];
        let highest = tops.into_iter().flatten().fold(lowest, f64::max);
        [lowest, highest + 0.1 * (highest - lowest)]
    }
}

/// The share of scores above each of a few hundred of them, the highest among these.
fn tail(sample: &Sample) -> impl Iterator<Item = [f64; 2]> {
    let mut last = f64::INFINITY;
    let above =
        sample.values().iter().map(|&score| [score, sample.at_least(score.next_up()).share()]);
    above.filter(move |&[_, share]| {
        let moved = share < 0.98 * last;
        last = if moved { share } else { last };
        moved
    })
}

fn to_unit_peak(curve: Vec<[f64; 2]>) -> impl Iterator<Item = [f64; 2]> {
    let peak = curve.iter().map(|point| point[1]).fold(0.0, f64::max);
    curve.into_iter().map(move |[x, y]| [x, y / peak])
}
