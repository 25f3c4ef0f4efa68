use std::path::{Path, PathBuf};

use engine::analysis::load_exemplars;
use engine::cards::Split;
use engine::formats::Item;
use engine::gallery::{BinModel, Error};
use engine::learn::Stored;
use engine::pattern::ClassModel;

use super::{Console, Outcome};

/// Give each upright print its pattern class
///
/// A is a plain arch, T a tented arch, L and R left and right loops, W a whorl, and ? a print that
/// was rejected.
#[derive(clap::Args)]
pub struct Args {
    /// Images, ANSI/NIST transactions or folders
    #[arg(required = true, value_name = "PRINT")]
    prints: Vec<PathBuf>,
    /// A classifier from `ridgeline train classes` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Answer ? below this confidence, from 0 to 1
    #[arg(long, value_name = "CONFIDENCE", default_value_t = 0.0, value_parser = share)]
    reject: f32,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let own: Option<ClassModel> = args.model.as_deref().map(read_model).transpose()?;
    let model = own.as_ref().unwrap_or(ClassModel::shipped()?);
    let classify = |item: Item| {
        let print = item.print.ok_or(Error::NoImage)?;
        let has_parts = Split::glance(&print, &item.markup)?.is_some();
        let found = if has_parts { None } else { model.read(&print, &item.markup)? };
        Ok::<_, Error>((found, has_parts))
    };
    let mut table = console.table(&["print", "class", "confidence"]);
    console.each_print("Classifying", &args.prints, load_exemplars, classify, |name, done| {
        let (found, has_parts) = done;
        if has_parts {
            console.warn(name, "a card, a slap or a palm has no class: give one finger at a time");
        }
        let accepted = found.filter(|found| found.confidence >= args.reject);
        let class = accepted.map_or('?', |found| found.class.letter());
        let confidence = table.score(found.map_or(0.0, |found| found.confidence));
        Ok(table.row(&[&name, &class, &confidence])?)
    })?;
    Ok(table.finish()?)
}

#[derive(clap::Args)]
pub struct BinArgs {
    /// Only prints of the latent's own class, by a classifier from `ridgeline train classes`. It
    /// applies to whole, upright prints
    #[arg(long, value_name = "FILE", conflicts_with_all = ["matcher", "fusion"])]
    class_model: Option<PathBuf>,
}

impl BinArgs {
    pub fn model(&self) -> Outcome<Option<BinModel>> {
        Ok(self.class_model.as_deref().map(read_model::<ClassModel>).transpose()?.map(Into::into))
    }
}

/// Reads a file that `ridgeline train` wrote.
pub(super) fn read_model<M: Stored>(path: &Path) -> Outcome<M> {
    let read = || -> Outcome<M> { Ok(M::from_bytes(&std::fs::read(path)?)?) };
    read().map_err(|cause| format!("{}: {cause}", path.display()).into())
}

pub(super) fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}
