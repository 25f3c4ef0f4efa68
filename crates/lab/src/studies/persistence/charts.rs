//! The persistence study's charts.

use engine::render::{Axis, Chart, GREY, Marker, Series, Style};
use engine::stats::{Rate, Sample};
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::logistic::logistic;

use super::model::Values;
use super::subjects::Trend;
use super::{Covariate, Error, Estimate, Pair, Study};
use crate::stats::mixed::population_average;
use crate::studies::{Findings, thinned};

/// More points than this only blacken a plot.
const MOST_POINTS: usize = 3000;
const MOST_LINES: usize = 60;

impl Study {
    pub(super) fn add_charts(&self, findings: &mut Findings) {
        findings.chart("trend", self.trend_chart());
        if let Some(Ok(decision)) = &self.decision {
            findings.chart("decision", self.decision_chart(decision));
        }
        if self.options.model.random() > 1 {
            findings.chart("subjects", self.subjects_chart());
        }
        if let Some(Ok(chart)) =
            self.subjects_by_distance().first().map(|name| self.subject_chart(name))
        {
            findings.chart("subject", chart);
        }
        findings.chart("residuals", self.residual_chart());
        findings.chart("normality", self.normality_chart());
    }

    /// One subject's scores and trend, against the population's.
    pub fn subject_chart(&self, name: &str) -> Result<Chart, Error> {
        let subject = self.scores.subjects.iter().position(|known| known == name);
        let trend = &self.trends[subject.ok_or_else(|| Error::NoSuchSubject(name.to_owned()))?];
        let pairs = || trend.rows.iter().map(|&row| &self.scores.pairs[row]);
        let population = self.sweep(pairs()).map(|(x, values)| {
            [x, self.linear.fit.combination(&self.options.model.design(&values)).0]
        });
        Ok(self
            .score_chart(format!("Subject {name}"))
            .note(if trend.outlier {
                format!("An outlier: {}.", trend.remark)
            } else {
                String::new()
            })
            .series(Series::points("Scores", pairs().map(|pair| [self.across(pair), pair.score])))
            .series(Series::line("The subject's trend", self.own_line(trend)))
            .series(Series::new(Style::Dashed, "Population", population).colour(GREY)))
    }

    fn trend_chart(&self) -> Chart {
        let model = self.options.model;
        let dots =
            thinned(&self.scores.pairs, MOST_POINTS).map(|pair| [self.across(pair), pair.score]);
        let lines = thinned(&self.trends, MOST_LINES).enumerate().map(|(index, trend)| {
            Series::new(
                Style::Faint,
                if index == 0 { "Some subjects' trends" } else { "" },
                self.own_line(trend),
            )
            .colour(0)
        });
        let groups = match model.grouping() {
            Some(Covariate::Male) => vec![("Male", Some(1.0)), ("Not male", Some(0.0))],
            Some(_) => vec![("White", Some(1.0)), ("Not white", Some(0.0))],
            None => vec![("Population", None)],
        };
        let means = groups.into_iter().zip(1..).map(|((name, group), colour)| {
            let members = self
                .scores
                .pairs
                .iter()
                .filter(|pair| model.grouping().and_then(|by| pair.get(by)) == group);
            let designs: Vec<_> =
                self.sweep(members).map(|(x, values)| (x, model.design(&values))).collect();
            Series::line(
                format!("{name}, with 95% band"),
                designs.iter().map(|(x, design)| [*x, self.linear.fit.combination(design).0]),
            )
            .band(designs.iter().map(|(_, design)| self.linear.interval(design)))
            .colour(colour)
        });
        self.score_chart(format!("One finger's scores, explained by {}", model.title()))
            .note(if model.random() > 2 { "Other covariates are held at their means." } else { "" })
            .series(Series::points("Scores", dots).colour(GREY))
            .all_series(lines)
            .all_series(means)
    }

    fn decision_chart(&self, decision: &Estimate) -> Chart {
        let years = |pair: &Pair| pair.get(Covariate::Interval).unwrap_or(0.0);
        let longest = self.scores.pairs.iter().map(years).fold(0.0, f64::max);
        let steps = || (0..=40).map(|step| longest * f64::from(step) / 40.0);
        let mut bins = [Rate::default(); 12];
        for (pair, &accepted) in self.scores.pairs.iter().zip(&self.accepted) {
            let bin = &mut bins[((years(pair) / longest * 12.0) as usize).min(11)];
            *bin = Rate { count: bin.count + usize::from(accepted), total: bin.total + 1 };
        }
        let observed = bins
            .iter()
            .zip(0..)
            .filter(|(bin, _)| bin.total > 0)
            .map(|(bin, i)| [longest * (f64::from(i) + 0.5) / 12.0, bin.share()]);
        let median = Series::line(
            "Median subject, with 95% band",
            steps().map(|t| [t, logistic(decision.fit.combination(&[1.0, t]).0)]),
        );
        Chart::new(
            "True acceptance over time",
            Axis::number(Covariate::Interval.axis()),
            Axis::percent("Genuine pairs accepted"),
        )
        .series(median.band(steps().map(|t| decision.interval(&[1.0, t]).map(logistic))))
        .series(Series::line(
            "Mean over subjects",
            steps().map(|t| [t, population_average(&decision.fit, t)]),
        ))
        .series(Series::points("Observed", observed).colour(GREY))
    }

    fn subjects_chart(&self) -> Chart {
        let place = |trend: &Trend| [trend.coefficients[0], trend.coefficients[1]];
        let slope = Axis::number(format!("Slope on {}", self.options.model.terms()[1]));
        Chart::new("Each subject's intercept and slope", Axis::number("Intercept"), slope)
            .series(Series::points(
                "Subjects",
                thinned(&self.trends, MOST_POINTS).filter(|trend| !trend.outlier).map(place),
            ))
            .series(Series::points(
                "Outliers",
                self.trends.iter().filter(|trend| trend.outlier).map(place),
            ))
            .series(
                Series::points(
                    "Population",
                    [[self.linear.fit.fixed[0], self.linear.fit.fixed[1]]],
                )
                .colour(4),
            )
    }

    fn residual_chart(&self) -> Chart {
        let dots = thinned(&self.scores.pairs, MOST_POINTS)
            .map(|pair| [self.fitted(pair), pair.score - self.fitted(pair)]);
        Chart::new(
            "Residuals",
            Axis::number("Score on the subject's trend"),
            Axis::number("Residual"),
        )
        .note("A band of even height supports the model.")
        .series(Series::points("", dots))
        .marker(Marker::horizontal("", 0.0))
    }

    fn normality_chart(&self) -> Chart {
        let model = self.options.model;
        let residuals =
            Sample::new(self.scores.pairs.iter().map(|pair| pair.score - self.fitted(pair)));
        let effects = model.terms()[..model.random()].iter().enumerate().map(|(term, name)| {
            normal_plot(
                format!("Subjects' {name}"),
                &Sample::new(self.trends.iter().map(|trend| trend.coefficients[term])),
            )
        });
        Chart::new("Normal probability plot", Axis::number("Normal quantile"), Axis::number("Standardised value"))
            .note("Normal values follow the dashed line. If the tails leave it, trust only bootstrap intervals.")
            .series(normal_plot("Residuals".to_owned(), &residuals))
            .all_series(effects)
            .series(Series::new(Style::Dashed, "", [[-4.0; 2], [4.0; 2]]).colour(GREY))
    }

    /// The covariate along the x axis.
    fn leading(&self) -> Covariate {
        self.options.model.covariates().first().copied().unwrap_or(Covariate::Interval)
    }

    fn across(&self, pair: &Pair) -> f64 {
        pair.get(self.leading()).unwrap_or(f64::NAN)
    }

    fn score_chart(&self, title: String) -> Chart {
        let score = if self.options.standardise { "Standardised score" } else { "Score" };
        Chart::new(title, Axis::number(self.leading().axis()), Axis::number(score))
    }

    fn fitted(&self, pair: &Pair) -> f64 {
        self.trends[pair.subject].at(self.options.model.design(&pair.values))
    }

    fn own_line(&self, trend: &Trend) -> Vec<[f64; 2]> {
        let sweep = self.sweep(trend.rows.iter().map(|&row| &self.scores.pairs[row]));
        sweep.map(|(x, values)| [x, trend.at(self.options.model.design(&values))]).collect()
    }

    /// Steps the leading covariate over its range in these pairs, with the others at their means.
    fn sweep<'a>(
        &self,
        pairs: impl Iterator<Item = &'a Pair> + Clone,
    ) -> impl Iterator<Item = (f64, Values)> {
        let count = pairs.clone().count() as f64;
        let means = Covariate::ALL
            .map(|covariate| pairs.clone().map(|pair| Some(pair.get(covariate)? / count)).sum());
        let xs = pairs.map(|pair| self.across(pair));
        let (from, to) =
            xs.fold((f64::INFINITY, f64::NEG_INFINITY), |(from, to), x| (from.min(x), to.max(x)));
        let leading = self.leading() as usize;
        (0..=12).map(move |step| {
            let (x, mut values): (f64, Values) =
                (from + (to - from) * f64::from(step) / 12.0, means);
            values[leading] = Some(x);
            (x, values)
        })
    }
}

/// Standardised values against normal quantiles, thinned in the middle but not in the tails.
fn normal_plot(name: String, sample: &Sample) -> Series {
    let (mean, deviation) = sample.mean().zip(sample.deviation()).unwrap_or((0.0, 1.0));
    let mut points: Vec<[f64; 2]> = Vec::new();
    for (index, value) in sample.values().iter().enumerate() {
        let quantile = Normal::standard().inverse_cdf((index as f64 + 0.5) / sample.len() as f64);
        if points.last().is_none_or(|last| quantile - last[0] > 0.03) {
            points.push([quantile, (value - mean) / deviation]);
        }
    }
    Series::line(name, points)
}
