use std::path::PathBuf;

use engine::evaluation::write_flow;
use engine::formats::Item;
use engine::gallery::{Error, Latent};
use engine::progress::Progress;

use super::options::AnalysisArgs;
use super::{Console, Outcome};

/// Write each latent's orientation field to DIR/NAME.csv
///
/// The columns are x,y,degrees of the best hypothesis, inside the region, at x, y = 8, 24, 40...
/// in 500 ppi pixels. Degrees run along the ridge, counterclockwise on screen.
#[derive(clap::Args)]
pub struct Args {
    /// Images, ANSI/NIST transactions or folders
    #[arg(required = true, value_name = "LATENT")]
    latents: Vec<PathBuf>,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    analysis: AnalysisArgs,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    std::fs::create_dir_all(&args.out).map_err(|e| format!("{}: {e}", args.out.display()))?;
    let params = args.analysis.params();
    let analyse = |item: Item| {
        let latent = Latent::from(item);
        Ok::<_, Error>((latent.analyse(&params, &Progress::default())?, latent))
    };
    console.each_print("Analysing", &args.latents, Latent::items, analyse, |name, done| {
        let (analysis, latent) = done;
        analysis.warnings.iter().for_each(|warning| console.warn(name, warning));
        let file = args.out.join(format!("{name}.csv"));
        Ok(write_flow(&file, &latent, &analysis, params.auto)?)
    })
}
