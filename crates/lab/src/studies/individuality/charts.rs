//! The individuality study's charts.

use engine::render::{Axis, Chart, GREY, Marker, Series, Style};

use super::{Measured, Study};
use crate::stats::individuality::{Correspondences, Displacements, RIDGE_PERIOD, earlier_models};
use crate::studies::Findings;

const MATCHED: &str = "Corresponding minutiae (q)";

impl Study<'_> {
    pub(super) fn add_charts(&self, model: &Correspondences, findings: &mut Findings) {
        findings.chart("chance", self.tail_chart(model));
        findings.chart("distribution", self.distribution_chart(model));
        findings.chart("misjudged", self.misjudged_chart());
        findings.chart("earlier", self.earlier_chart());
        if let Some(displacements) = self.displacements {
            findings.chart("tolerance", tolerance_chart(displacements));
        }
    }

    fn tail_chart(&self, model: &Correspondences) -> Chart {
        // A few steps past q: the far tail would flatten the part that can be measured.
        let seen = self.chance.and_then(|m| m.value.matched.quantile(1.0)).unwrap_or(0.0) as u32;
        let last = self.matched.max(seen) + 2;
        let tail = |model: &Correspondences| {
            (0..=last.min(model.most()))
                .map(|q| [f64::from(q), model.at_least(q).value()])
                .collect::<Vec<_>>()
        };
        let mut chart = Chart::new(
            "The chance that at least this many minutiae correspond",
            Axis::count(MATCHED),
            Axis::number("Probability").log(),
        )
        .series(Series::line(format!("Model: {}", self.inputs()), tail(model)))
        .marker(Marker::vertical(format!("q = {}", self.matched), f64::from(self.matched)));
        if let Some(Measured { source, value: chance, .. }) = self.chance {
            let measured = Series::line(
                "Measured, with 95% band",
                (0..=seen).map(|q| [f64::from(q), chance.at_least(q).share()]),
            );
            let alike = chance.overlap(RIDGE_PERIOD).correspondences().ok();
            chart = (chart.note(source.to_string()))
                .series(measured.band((0..=seen).map(|q| chance.at_least(q).interval())))
                .all_series(alike.map(|model| {
                    Series::new(Style::Dashed, "Model, for the measured patches", tail(&model))
                }));
        }
        chart
    }

    fn distribution_chart(&self, model: &Correspondences) -> Chart {
        let exactly =
            (0..=model.most()).filter_map(|q| Some([f64::from(q), model.exactly(q).ok()?.value()]));
        let measured = self.chance.map(|Measured { value: chance, .. }| {
            Series::line(
                "Measured",
                (0..=chance.params.probe).map(|q| [f64::from(q), chance.exactly(q).share()]),
            )
        });
        Chart::new(
            "The chance that exactly this many minutiae correspond",
            Axis::count(MATCHED),
            Axis::percent("Pairs of different fingers"),
        )
        .note(self.chance.map(|measured| measured.source.to_string()).unwrap_or_default())
        .series(Series::bars(format!("Model: {}", self.inputs()), exactly))
        .all_series(measured)
    }

    fn misjudged_chart(&self) -> Chart {
        let lines = self.misjudged().map(|(missed, chances)| {
            Series::line(
                format!("{missed} overlooked"),
                (0..).zip(chances).map(|(wrong, chance)| [f64::from(wrong), chance.value()]),
            )
        });
        let title = format!("If some of {} correspondences were misjudged", self.matched);
        Chart::new(
            title,
            Axis::count("Minutiae wrongly paired"),
            Axis::number("Probability of the rest").log(),
        )
        .all_series(lines)
    }

    fn earlier_chart(&self) -> Chart {
        let last = self.matched.clamp(12, 72);
        let curves = earlier_models(1).into_iter().enumerate().map(|(index, (author, _))| {
            let points =
                (1..=last).map(|count| [f64::from(count), earlier_models(count)[index].1.value()]);
            // There are more authors than colours, so the later ones are dashed.
            Series::new(if index < GREY { Style::Line } else { Style::Dashed }, author, points)
                .colour(index % GREY)
        });
        Chart::new(
            "Earlier models of one whole configuration",
            Axis::count("Minutiae"),
            Axis::number("Probability").log(),
        )
        .all_series(curves)
    }
}

fn tolerance_chart(Measured { source, value: found, .. }: &Measured<Displacements>) -> Chart {
    let curves = [("Distance, in pixels", &found.distances), ("Turn, in degrees", &found.angles)]
        .map(|(name, sample)| {
            let shares = (0..=199).map(|step| f64::from(step) / 200.0);
            Series::line(name, shares.filter_map(|share| Some([sample.quantile(share)?, share])))
        });
    let y = Axis::percent("Correspondences within it").range(0.0, 1.0);
    Chart::new(
        "Displacement between impressions of one finger",
        Axis::number("Pixels at 500 ppi, or degrees"),
        y,
    )
    .note(source.to_string())
    .all_series(curves)
    .marker(Marker::vertical(
        format!("{:.1} px", found.tolerance.distance),
        found.tolerance.distance,
    ))
    .marker(Marker::vertical(format!("{:.1}°", found.tolerance.angle), found.tolerance.angle))
}
