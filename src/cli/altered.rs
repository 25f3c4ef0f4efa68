use std::borrow::Cow;
use std::path::PathBuf;

use engine::analysis::{Exemplar, load_exemplars};
use engine::formats::Item;
use engine::gallery::{Gallery, SearchRequest};
use engine::pattern::alteration::{AlterationDetector, Detector, HistogramDetector, Reading, ZCut};

use super::classify::read_model;
use super::inputs::protect;
use super::listing::CANDIDATE_COLUMNS;
use super::options::{FilterArgs, count};
use super::{Console, Outcome};

/// Show where a print looks altered, undo a Z-cut, and search it whole, masked and restored
#[derive(clap::Args)]
pub struct Args {
    /// A rolled or plain print
    print: PathBuf,
    /// The corners of the Z from end to end, in the image's pixels: "x,y x,y x,y x,y". Seven points
    /// also give the middle of each cut
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true)]
    z_cut: Option<ZCut>,
    /// Draw the detector's heat over the print
    #[arg(long, value_name = "FILE.png")]
    heat_map: Option<PathBuf>,
    /// Write the print with its flaps put back
    #[arg(long, value_name = "FILE.png", requires = "z_cut")]
    restored: Option<PathBuf>,
    /// List candidates from this gallery, fused by highest rank
    #[arg(long, value_name = "GALLERY")]
    search: Option<PathBuf>,
    /// How many candidates to list
    #[arg(long, value_name = "N", default_value_t = SearchRequest::default().top, value_parser = count(10_000))]
    top: usize,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(clap::Args)]
pub struct DetectorArgs {
    /// A lab's own model from `train alteration`
    #[arg(long, value_name = "FILE")]
    alteration_model: Option<PathBuf>,
}

impl DetectorArgs {
    pub fn load(&self) -> Outcome<Cow<'static, AlterationDetector>> {
        Ok(match &self.alteration_model {
            Some(file) => Cow::Owned(read_model(file)?),
            None => Cow::Borrowed(AlterationDetector::shipped()?),
        })
    }
}

/// The detectors of altered prints.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum DetectorKind {
    /// Rates each block, and then the print
    #[default]
    Ridgeline,
    /// Yoon's (2014) SVM on histograms of the flow's error and of the minutiae's density
    Yoon,
}

#[derive(clap::Args)]
pub struct DetectorChoice {
    /// Which detector judges whether the skin is altered
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    detector: DetectorKind,
    #[command(flatten)]
    model: DetectorArgs,
}

impl DetectorChoice {
    pub fn with<T>(&self, work: impl FnOnce(Detector) -> T) -> Outcome<T> {
        Ok(match (self.detector, &self.model.alteration_model) {
            (DetectorKind::Ridgeline, _) => work(Detector::Ridgeline(&*self.model.load()?)),
            (DetectorKind::Yoon, Some(file)) => work(Detector::Yoon(&read_model(file)?)),
            (DetectorKind::Yoon, None) => work(Detector::Yoon(HistogramDetector::shipped()?)),
        })
    }
}

pub fn run(args: Args, console: &Console) -> Outcome {
    for output in [&args.heat_map, &args.restored].into_iter().flatten() {
        [&args.print]
            .into_iter()
            .chain(&args.search)
            .try_for_each(|input| protect(input, output))?;
    }
    let mut items = load_exemplars(&args.print, console.ppi)?;
    let (Some(Item { print: Some(print), markup, warnings, refused, .. }), []) =
        (items.pop(), &items[..])
    else {
        let cause = "it must hold one image: take that out with `ridgeline convert`";
        console.refuse(args.print.display(), cause);
        return Ok(());
    };
    refused.iter().for_each(|cause| console.refuse(args.print.display(), cause));
    warnings.iter().for_each(|warning| console.warn(&print.name, warning));
    let found =
        args.detector.with(|detector| detector.examine(&Exemplar::read(&print, &markup)?))?;
    let Some(finding) = console.accept(args.print.display(), found) else { return Ok(()) };
    let readings = Reading::all_of((&print, &markup), Some(&finding), args.z_cut.as_ref())?;
    let ppi = print.scale_with(&markup).map(|scale| scale.ppi);
    if let Some(file) = &args.heat_map {
        console.write_image(file, &finding.drawn_over(&print, &markup).into(), ppi)?;
    }
    if let Some((file, (_, restored, _))) = args.restored.as_ref().zip(readings.last()) {
        console.write_image(file, &restored.pixels, ppi)?;
        console.note("The restored image is a search aid. Compare from the original.");
    }
    let Some(gallery) = &args.search else {
        let mut table = console.table(&["print", "altered"]);
        table.row(&[&print.name, &format!("{:.3}", finding.score)])?;
        return Ok(table.finish()?);
    };

    let (gallery, request) = (
        Gallery::open(gallery)?,
        SearchRequest { top: args.top, filter: args.filter.filter(), ..SearchRequest::default() },
    );
    let found = console
        .working("Searching", |progress| gallery.search_altered(&readings, &request, progress))?;
    console.note(found.fused.provenance());
    found.fused.skipped.iter().for_each(|print| console.refuse(&print.name, &print.cause));
    let mut table =
        console.table(&[&CANDIDATE_COLUMNS[..4], &Reading::ALL.map(Reading::name)].concat());
    for candidate in &found.fused.candidates {
        let [whole, masked, restored] = Reading::ALL.map(|reading| {
            found.rank(reading, candidate).map(|rank| rank.to_string()).unwrap_or_default()
        });
        let (rank, name, score) =
            (candidate.rank, &candidate.entry.name, table.score(candidate.score));
        table.row(&[&print.name, &rank, name, &score, &whole, &masked, &restored])?;
    }
    Ok(table.finish()?)
}
