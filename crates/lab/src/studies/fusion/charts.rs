//! The fusion study's charts.

use engine::evaluation::charts;
use engine::render::{Axis, Chart, GREY, Series};
use engine::stats::Sample;

use super::{Column, Scores, title};
use crate::classic::MatcherKind;
use crate::studies::{Findings, thinned};

/// The most points of one kind in the scatter plot.
const MOST_DOTS: usize = 1500;

impl Scores {
    /// `columns` are the matchers' own scores, and then the fused ones.
    pub(super) fn add_charts(&self, columns: &[Column], findings: &mut Findings) {
        let (alone, fused) = columns.split_at(self.names.len());
        let rocs: Vec<_> = columns
            .iter()
            .filter_map(|(name, scores)| Some((title(name), self.roc(scores, None)?)))
            .collect();
        findings.chart("roc", charts::roc(rocs.iter().map(|(name, roc)| (*name, roc))));
        findings.chart("scatter", self.scatter([0, self.names.len() - 1]));
        let labels = ["score 1", "score 2", "score 3", "score 4", "score 5", "score 6"];
        for (column, label) in alone.iter().zip(labels).chain(fused.first().zip(Some("fused"))) {
            findings.chart(
                MatcherKind::named(&column.0).map_or(label, MatcherKind::name),
                self.densities(column),
            );
        }
    }

    fn scatter(&self, places: [usize; 2]) -> Chart {
        let series = |name: &str, kind| {
            Series::points(name, thinned(&self.dots(places, Some(kind)), MOST_DOTS).copied())
        };
        let [x, y] = places.map(|place| Axis::number(title(&self.names[place])));
        Chart::new("Two matchers' scores", x, y)
            .series(series("impostor", false).colour(GREY))
            .series(series("genuine", true))
    }

    fn densities(&self, (name, scores): &Column) -> Chart {
        let series = [("impostor", false), ("genuine", true)].map(|(label, kind)| {
            let own = self.comparisons.iter().zip(scores).filter(|(c, _)| c.scored.genuine == kind);
            Series::line(label, Sample::new(own.map(|(_, &score)| score)).density())
        });
        Chart::new(
            format!("Score densities: {}", title(name)),
            Axis::number("Score"),
            Axis::number("Density"),
        )
        .all_series(series)
    }
}
