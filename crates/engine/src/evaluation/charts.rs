//! The error curves, drawn.

use crate::render::{Axis, Chart, Series};
use crate::stats::{Cmc, OpenSet, OperatingPoint, Roc};

/// Long lists get a log scale, since the first ranks matter most.
pub fn cmc<'a>(curves: impl IntoIterator<Item = (&'a str, &'a Cmc)>, last_rank: usize) -> Chart {
    let curve = |(name, cmc): (&str, &Cmc)| {
        let ranks = cmc.corners(last_rank);
        let points = ranks.iter().map(|&rank| [rank as f64, cmc.at(rank).share()]);
        Series::step(format!("{name} (n = {})", cmc.mated()), points)
            .band(ranks.iter().map(|&rank| cmc.at(rank).interval()))
    };
    let x = Axis { log: last_rank > 50, ..Axis::rank("Rank").range(1.0, last_rank.max(2) as f64) };
    let y = Axis::percent("Mate at this rank or better");
    let chart = Chart::new("Cumulative match characteristic", x, y);
    let chart = with_legible_bands(chart.all_series(curves.into_iter().map(curve)));
    let note = "Dots mark rank 1. Ties count against the mate, and a failed search is a miss.";
    Chart { marks_starts: true, note: format!("{} {note}", chart.note), ..chart }
}

/// Bands over one another hide the curves, so of several only the first keeps its own.
fn with_legible_bands(chart: Chart) -> Chart {
    let note = match &chart.series[..] {
        [first, _, ..] => format!("The band is the 95% Wilson interval of {}.", first.name),
        _ => "The band is the 95% Wilson interval.".into(),
    };
    Chart { first_band_only: true, ..chart.note(note) }
}

pub fn roc<'a>(curves: impl IntoIterator<Item = (&'a str, &'a Roc)>) -> Chart {
    let curve = |(name, roc): (&str, &Roc)| {
        roc_curve(format!("{name} (EER {:.2}%)", 100.0 * roc.equal_error_rate()), roc)
    };
    let (x, y) = (Axis::percent("False accepts").log(), Axis::percent("Genuine accepts"));
    Chart::new("Receiver operating characteristic", x, y).all_series(curves.into_iter().map(curve))
}

/// Genuine accepts against false accepts.
pub fn roc_curve(name: impl Into<String>, roc: &Roc) -> Series {
    let place = |at: OperatingPoint| [at.false_accepts.share(), 1.0 - at.false_rejects.share()];
    Series::line(name, roc.measurable_points().into_iter().map(place))
}

/// The least FNIR at each FPIR.
pub fn open_set<'a>(curves: impl IntoIterator<Item = (&'a str, &'a OpenSet)>) -> Chart {
    let curve = |(name, set): (&str, &OpenSet)| {
        let errors = |threshold| [set.false_positives(threshold), set.false_negatives(threshold)];
        let rates: Vec<_> = set.thresholds().into_iter().map(errors).collect();
        Series::step(name, rates.iter().map(|[alarms, misses]| [alarms.share(), misses.share()]))
            .band(rates.iter().map(|[_, misses]| misses.interval()))
    };
    let x = Axis::percent("Mateless searches with a candidate (FPIR)").log();
    let chart = Chart::new("Open-set identification", x, Axis::percent("Mates missed (FNIR)"));
    with_legible_bands(chart.all_series(curves.into_iter().map(curve)))
}
