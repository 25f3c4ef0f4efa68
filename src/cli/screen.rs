use std::fmt::Display;
use std::path::PathBuf;

use super::classify::read_model;
use super::{Console, Outcome};
use crate::formats::{self, Item};
use crate::gallery::Error;
use crate::pattern::{Fingerprintness, Screening};

/// Check that each image is a fingerprint
///
/// Each measure runs from 0 to 1, with the decision at 0.5.
#[derive(clap::Args)]
pub struct Args {
    /// Images, ANSI/NIST transactions or folders
    #[arg(required = true, value_name = "PRINT")]
    prints: Vec<PathBuf>,
    /// A model from `ridgeline train fingerprintness` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let own: Option<Fingerprintness> = args.model.as_deref().map(read_model).transpose()?;
    let model = own.as_ref().unwrap_or(Fingerprintness::shipped()?);
    let screen = |item: Item| -> Outcome<Screening> {
        Ok(Screening::by(model, &item.print.ok_or(Error::NoImage)?, &item.markup)?)
    };
    let mut table = console.table(&[&["print"], Screening::COLUMNS].concat());
    console.each_print("Screening", &args.prints, formats::load, screen, |name, found| {
        let mut cells = vec![name.to_owned()];
        cells.extend(found.values().into_iter().map(|value| table.score(value)));
        Ok(table.row(&cells.iter().map(|cell| cell as &dyn Display).collect::<Vec<_>>())?)
    })?;
    Ok(table.finish()?)
}
