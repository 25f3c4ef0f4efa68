//! From the paths on a command line to the prints in them, each under a name of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use engine::formats;
use engine::formats::{Item, Listing, ResultKind};
use image::DynamicImage;
use rayon::prelude::*;

use super::{Console, Outcome, usage};

/// Files in hand at once, for each core.
const BATCH_PER_CORE: usize = 4;

impl Console {
    /// The files that `paths` stand for, with folders expanded.
    pub fn files(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let list = |path: &PathBuf| self.accept(path.display(), Listing::of(path));
        paths.iter().filter_map(list).flat_map(|listing| self.listed(listing)).collect()
    }

    /// The files of `listing`, after naming what it leaves out.
    pub fn listed(&self, listing: Listing) -> Vec<PathBuf> {
        listing.left_out.iter().for_each(|entry| self.note(format_args!("warning: {entry}")));
        listing.files
    }

    /// Writes an image that is a result, in the format that its extension names.
    pub fn write_image(&self, path: &Path, pixels: &DynamicImage, ppi: Option<f32>) -> Outcome {
        let bytes = formats::encode_image_for(path, pixels, ppi)?;
        Ok(self.overwrite.write(path, ResultKind::Print, &bytes)?)
    }

    /// Runs `work` on each print in `paths`, on every core, and hands the results to `take` in
    /// order, with the prints' names. A file that does not `load`, a print that fails and the
    /// second print of a name are refused; a file that is given twice is done once.
    pub fn each_print<T: Send, E: Display + Send, F: Display + Send>(
        &self,
        label: &str,
        paths: &[PathBuf],
        load: impl Fn(&Path, Option<f32>) -> Result<Vec<Item>, E> + Sync,
        work: impl Fn(Item) -> Result<T, F> + Sync,
        mut take: impl FnMut(&str, T) -> Outcome,
    ) -> Outcome {
        let mut files = self.files(paths);
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
        let mut owners = BTreeMap::new();
        self.working(label, |progress| {
            progress.start(files.len());
            let done = |item: Item| {
                (item.name.clone(), item.refused.clone(), item.warnings.clone(), work(item))
            };
            let process = |file: &PathBuf| {
                let results =
                    load(file, self.ppi).map(|items| items.into_iter().map(done).collect());
                progress.advance(1);
                results
            };
            for batch in files.chunks(BATCH_PER_CORE * rayon::current_num_threads()) {
                let results: Vec<Result<Vec<_>, E>> = batch.par_iter().map(process).collect();
                for (file, results) in batch.iter().zip(results) {
                    let results = self.accept(file.display(), results).unwrap_or_default();
                    for (name, refused, warnings, result) in results {
                        refused.iter().for_each(|cause| self.refuse(file.display(), cause));
                        let place = match name == formats::print_name(file) {
                            true => file.display().to_string(),
                            false => format!("{} ({name})", file.display()),
                        };
                        warnings.iter().for_each(|warning| self.warn(&place, warning));
                        // On Windows and macOS, results named `A` and `a` would be one file.
                        let key = name.to_lowercase();
                        if let Some(owner) = owners.get(&key) {
                            self.refuse(place, format!("{owner} is already named {name}"));
                        } else if let Some(result) = self.accept(&place, result) {
                            take(&name, result)?;
                            owners.insert(key, place);
                        }
                    }
                }
            }
            Ok(())
        })
    }
}

/// Stops a command from writing over one of the files that it reads.
pub fn protect(input: &Path, output: &Path) -> Outcome {
    if output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|i| i == output)) {
        return Err(usage(format!("{} is an input: write to another file", output.display())));
    }
    Ok(())
}
