use std::path::PathBuf;

use image::{GrayImage, Luma};

use super::inputs::protect;
use super::options::AnalysisArgs;
use super::{Console, Outcome};
use crate::formats::{self, Item};
use crate::gallery::{Error, Latent};
use crate::geometry::Point;
use crate::print::ANALYSIS_PPI;
use crate::progress::Progress;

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
    protect(&args.latent, &args.out)?;
    let params = args.analysis.params();
    let enhance = |item: Item| {
        let latent = Latent::from(item);
        let analysis = latent.analyse(&params, &Progress::default())?;
        let ridges = analysis.hypotheses.first().ok_or(Error::NoImage)?.ridges.enhanced();
        let size = latent.size() * analysis.zoom;
        let image = GrayImage::from_fn(size.x.round() as u32, size.y.round() as u32, |x, y| {
            let value = ridges.get(Point::new(x as f32 + 0.5, y as f32 + 0.5)).unwrap_or(&0.0);
            Luma([(128.0 + 127.5 * value) as u8])
        });
        Ok::<_, Error>((image, analysis.warnings))
    };
    let mut first = true;
    console.each_print("Analysing", &[args.latent], Latent::items, enhance, |name, done| {
        let (image, warnings) = done;
        warnings.iter().for_each(|warning| console.warn(name, warning));
        if std::mem::take(&mut first) {
            formats::write_image(&args.out, &image.into(), Some(ANALYSIS_PPI))?;
        } else {
            console.refuse(name, "only the first latent is enhanced");
        }
        Ok(())
    })
}
