//! `ridgeline stats individuality`.

use std::path::PathBuf;

use engine::gallery::Gallery;
use lab::stats::individuality;
use lab::stats::individuality::{
    ChanceParams, DIRECTION_AGREEMENT, Displacements, Overlap, RIDGE_PERIOD, Tolerance,
};
use lab::studies::individuality::{Measured, Population, Study, twelve_points};

use super::{Console, Outcome, Output, count, positive, usage};

/// The chance that minutiae of two different fingers correspond
///
/// The last line gives the model's probability of exactly q. With no options, it is that of the
/// twelve-point guideline. Tables: chance, distribution, misjudged, earlier, tolerance. Each has
/// a chart of the same name.
#[derive(clap::Args)]
pub struct Args {
    /// M: the places that a minutia can take in the overlap
    #[arg(long, value_name = "M", group = "size", requires = "probe")]
    cells: Option<u32>,
    /// The overlap in pixels at 500 ppi, from which M follows
    #[arg(long, value_name = "PIXELS", group = "size", requires = "probe", value_parser = positive)]
    area: Option<f64>,
    /// m: the probe's minutiae in the overlap
    #[arg(long, value_name = "m", requires_all = ["size", "exemplar", "matched"])]
    probe: Option<u32>,
    /// n: the exemplar's minutiae in the overlap
    #[arg(long, value_name = "n", requires = "probe")]
    exemplar: Option<u32>,
    /// q: the minutiae that correspond
    #[arg(long, value_name = "q", requires = "probe")]
    matched: Option<u32>,
    /// The chance that two minutiae in one place agree in direction [default: 1/3.75]
    #[arg(long, value_name = "P", value_parser = positive)]
    agreement: Option<f64>,
    /// How far apart corresponding minutiae may lie, for --area and --gallery
    #[arg(long, value_name = "PIXELS", default_value_t = Tolerance::default().distance, value_parser = positive)]
    tolerance: f64,
    /// How far their directions may differ, for --gallery
    #[arg(long, value_name = "DEGREES", default_value_t = Tolerance::default().angle, value_parser = positive)]
    angle: f64,
    /// From ridge to ridge, for --area
    #[arg(long, value_name = "PIXELS", default_value_t = RIDGE_PERIOD, value_parser = positive)]
    period: f64,
    /// Estimate both tolerances from mated pairs: prints `a,b`, or marked minutiae
    /// `pair,x1,y1,angle1,x2,y2,angle2`
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["tolerance", "angle"])]
    mated: Option<PathBuf>,
    /// Measure the rate of chance correspondence on this gallery, beside the model's
    #[arg(long)]
    gallery: Option<PathBuf>,
    /// How many patches are tried on the gallery
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = count(1, 10_000_000))]
    trials: usize,
    /// Seeds the random choices: one seed gives one result
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let read = |path| {
        console.working("Aligning mated pairs", |progress| {
            Measured::<Displacements>::read(path, console.ppi, progress)
        })
    };
    let displacements = args.mated.as_deref().map(read).transpose()?;
    let tolerance = displacements
        .as_ref()
        .map_or(Tolerance { distance: args.tolerance, angle: args.angle }, |found| {
            found.value.tolerance
        });

    let (usual, twelve) = twelve_points();
    let overlap = Overlap {
        cells: args
            .cells
            .or(args.area.map(|area| individuality::cells(area, tolerance.distance, args.period)))
            .unwrap_or(usual.cells),
        probe: args.probe.unwrap_or(usual.probe),
        exemplar: args.exemplar.unwrap_or(usual.exemplar),
        agreement: args.agreement.unwrap_or(DIRECTION_AGREEMENT),
    };
    let matched = args.matched.unwrap_or(twelve);
    overlap.correspondences().and_then(|model| model.exactly(matched)).map_err(usage)?;

    let params =
        ChanceParams { probe: overlap.probe, tolerance, trials: args.trials, seed: args.seed };
    let measure = |path| -> Outcome<_> {
        let gallery = Gallery::open(path)?;
        Ok(console.working("Measuring", |progress| {
            Population::of(&gallery, progress)?.measure(params, progress)
        })?)
    };
    let chance = args.gallery.as_ref().map(measure).transpose()?;
    let findings =
        Study { overlap, matched, chance: chance.as_ref(), displacements: displacements.as_ref() }
            .findings()?;
    args.output.show(&findings, args.mated.as_deref(), console)
}
