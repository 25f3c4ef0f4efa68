use std::path::PathBuf;

use engine::formats::{ImageFormat, Item};
use engine::gallery::{Error, Latent};
use engine::geometry::{Bounds, Point};
use engine::print::ANALYSIS_PPI;
use engine::progress::Progress;

use super::inputs::protect;
use super::options::AnalysisArgs;
use super::{Console, Outcome, usage};

/// Write a latent's enhanced ridges, a search aid, as a 500 ppi image
///
/// The image covers the whole latent, and is mid-grey wherever the original does not support ridges.
#[derive(clap::Args)]
pub struct Args {
    latent: PathBuf,
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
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
        let analysis = latent.analyse(&params, &Progress::default())?;
        let whole = Bounds { min: Point::default(), max: latent.size() * analysis.zoom };
        let image = analysis.hypotheses.first().ok_or(Error::NoImage)?.enhanced_image(whole);
        Ok::<_, Error>((image, analysis.warnings))
    };
    let mut first = true;
    console.each_print("Analysing", &[args.latent], Latent::items, enhance, |name, done| {
        let (image, warnings) = done;
        warnings.iter().for_each(|warning| console.warn(name, warning));
        if std::mem::take(&mut first) {
            console.write_image(&args.out, &image.into(), Some(ANALYSIS_PPI))?;
        } else {
            console.refuse(name, "only the first latent is enhanced");
        }
        Ok(())
    })
}
