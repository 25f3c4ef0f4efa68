use std::path::PathBuf;

use engine::darkroom;
use engine::formats::{ImageFormat, Item};
use engine::gallery::{Error, Latent};
use engine::geometry::{Bounds, Point};
use engine::print::ANALYSIS_PPI;
use engine::progress::Progress;

use super::inputs::protect;
use super::options::AnalysisArgs;
use super::{Console, Outcome, usage};

/// Write a latent's enhanced ridges, a search aid, as a 500 ppi image; or its processed mark
///
/// The image covers the whole latent, and is mid-grey wherever the original does not support ridges.
#[derive(clap::Args)]
pub struct Args {
    latent: PathBuf,
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Write the mark as its markup's steps leave it instead: cropped to its region, at 1:1, with a
    /// scale bar and its recipe
    #[arg(long)]
    processed: bool,
    #[command(flatten)]
    analysis: AnalysisArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    if ImageFormat::of_extension(&args.out).is_none() || args.latent.is_dir() {
        return Err(usage("give one latent, and an image such as FILE.png for --out"));
    }
    protect(&args.latent, &args.out)?;
    let params = args.analysis.params();
    let enhance = |item: Item| {
        let latent = Latent::from(item);
        if args.processed {
            let Latent { name, print, markup, .. } = latent;
            let markup = if params.auto { markup.without_features() } else { markup };
            let mark = darkroom::processed(&print.ok_or(Error::NoImage)?, &markup, None);
            let mark = mark.map_err(engine::analysis::Error::from)?;
            return Ok((darkroom::exhibit(&mark, &name), mark.ppi, Vec::new()));
        }
        let analysis = latent.analyse(&params, &Progress::default())?;
        let whole = Bounds { min: Point::default(), max: latent.size() * analysis.zoom };
        let image = analysis.hypotheses.first().ok_or(Error::NoImage)?.enhanced_image(whole);
        Ok::<_, Error>((image.into(), ANALYSIS_PPI, analysis.warnings))
    };
    let mut first = true;
    console.each_print(
        "Analysing",
        std::slice::from_ref(&args.latent),
        Latent::items,
        enhance,
        |name, done| {
            let (image, ppi, warnings) = done;
            warnings.iter().for_each(|warning| console.warn(name, warning));
            if std::mem::take(&mut first) {
                console.write_image(&args.out, &image, Some(ppi))?;
            } else {
                console.refuse(name, "only the first latent is enhanced");
            }
            Ok(())
        },
    )
}
