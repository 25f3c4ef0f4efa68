//! The parts of `ridgeline train` that fit fusion, the minutia verifier and the alteration detector.

use std::path::PathBuf;

use engine::formats::Item;
use engine::gallery::Error;
use engine::pattern::alteration::{AlterationDetector, HistogramDetector, Specimen};
use engine::{analysis, formats};
use lab::classic::Verifier;

use super::{Console, Outcome, refuse_each, save};
use crate::cli::altered::DetectorKind;
use crate::cli::inputs::protect;
use crate::cli::options::count;
use crate::cli::scores::ScoreArgs;

#[derive(clap::Subcommand)]
pub enum Model {
    /// Fit the fusion of matchers to a lab's own prints or scores
    Fusion {
        #[command(flatten)]
        scores: ScoreArgs,
        /// Keep only the subset of matchers that separates the classes best
        #[arg(long)]
        select: bool,
        /// Where to write the model
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Train the minutia verifier on generated prints
    Verifier {
        /// How many fingers to generate
        #[arg(long, value_name = "N", default_value_t = Verifier::FINGERS, value_parser = count(2000))]
        fingers: usize,
        /// Where to write the model
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Train the detector of altered prints, on prints that the generator alters
    Alteration {
        /// Natural prints to use beside the generated ones
        #[arg(value_name = "PRINT")]
        natural: Vec<PathBuf>,
        /// Which detector to train
        #[arg(long, value_name = "NAME", value_enum, default_value_t)]
        detector: DetectorKind,
        /// How many fingers to generate
        #[arg(long, value_name = "N", default_value_t = Specimen::FINGERS, value_parser = count(Specimen::MOST_PRINTS as u64))]
        fingers: usize,
        /// Where to write the model
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

pub fn run(model: Model, console: &Console) -> Outcome {
    match model {
        Model::Fusion { scores: source, select, out } => {
            source
                .table()
                .into_iter()
                .chain(source.gallery.as_deref())
                .try_for_each(|input| protect(input, &out))?;
            let scores = source.gather(console)?;
            refuse_each(&scores.refused, console);
            let fusion = scores.fit(select)?;
            let (names, separation) =
                (fusion.names().collect::<Vec<_>>().join(", "), fusion.separation(&scores.rows()));
            console.note(format_args!(
                "Fused {names}. Class separation in training: {separation:.3} of 2"
            ));
            save(&fusion, &out, console)
        }
        Model::Verifier { fingers, out } => {
            let train = |progress: &_| {
                Verifier::train(&Verifier::lessons(fingers, Verifier::SEED, progress)?, progress)
            };
            save(&console.working("Training", train)?, &out, console)
        }
        Model::Alteration { natural, detector, fingers, out } => {
            console.files(&natural).iter().try_for_each(|input| protect(input, &out))?;
            let scaled = |item: Item| {
                let mut print = item.print.ok_or(Error::NoImage)?;
                print.scale =
                    Some(print.scale_with(&item.markup).ok_or(analysis::Error::ScaleUnknown)?);
                Ok::<_, Error>(print)
            };
            let mut prints = Vec::new();
            // Names do not matter here, and the folders of different sets often share them.
            for path in natural.chunks(1) {
                console.each_print("Reading", path, formats::load, scaled, |_, print| {
                    prints.push(print);
                    let room = fingers + prints.len() <= Specimen::MOST_PRINTS;
                    room.then_some(()).ok_or_else(|| {
                        format!("training takes at most {} prints", Specimen::MOST_PRINTS).into()
                    })
                })?;
            }
            let gather =
                |progress: &_| Specimen::gather(fingers, &prints, Specimen::SEED, progress);
            let specimens = console.working("Altering", gather)?;
            match detector {
                DetectorKind::Ridgeline => {
                    let train = |progress: &_| AlterationDetector::train(&specimens, progress);
                    save(&console.working("Training", train)?, &out, console)
                }
                DetectorKind::Yoon => {
                    let examples = Specimen::histograms(&specimens);
                    let train = |progress: &_| HistogramDetector::train(&examples, progress);
                    save(&console.working("Training", train)?, &out, console)
                }
            }
        }
    }
}
