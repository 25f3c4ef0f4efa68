//! The generated galleries and latents. They are kept between runs, and a stopped run resumes.

use std::path::{Path, PathBuf};
use std::process::Command;

use engine::formats;
use engine::formats::ImageFormat;
use engine::gallery::{Filter, Gallery, Share, Submission};
use engine::progress::Progress;
use engine::synth::{Finger, Grade, Impression};
use rayon::prelude::*;

use crate::{Args, Outcome};

pub const SEED: u64 = 5;

/// Fingers 0 to 8 have a latent each, three of every grade.
const LATENTS: usize = 9;

/// Prints generated between two enrolments.
const BATCH: usize = 256;

/// Generous estimates of the disk that a print takes, with and without an original of its own.
const BYTES_GENERATED: usize = 350_000;
const BYTES_COPIED: usize = 135_000;

pub struct Built {
    pub path: PathBuf,
    pub prints: usize,
    pub copies: usize,
}

impl Built {
    pub fn label(&self) -> String {
        match self.copies {
            0 => self.prints.to_string(),
            copies => format!("{} ({copies} derived)", self.prints),
        }
    }
}

pub fn name(finger: usize) -> String {
    format!("generated-{finger:07}")
}

/// The latent at place N comes from finger N.
pub fn write_latents(cache: &Path) -> Outcome<Vec<PathBuf>> {
    let write = |number: usize| {
        let latent = Finger::new(SEED, number as u64).latent(0, Grade::ALL[number % 3]);
        save_latent(cache.join(format!("latent-{number}.png")), &latent)
    };
    (0..LATENTS).into_par_iter().map(write).collect()
}

/// Writes the image, and its markup beside it.
pub fn save_latent(path: PathBuf, latent: &Impression) -> Outcome<PathBuf> {
    formats::write_image(&path, &latent.print.pixels, Some(500.0))?;
    formats::write_markup(&formats::markup_path(&path), &latent.markup)?;
    Ok(path)
}

pub fn exemplar(finger: usize) -> Outcome<Submission> {
    let pixels = Finger::new(SEED, finger as u64).rolled(0).print.pixels;
    Ok(Submission::bytes(
        name(finger),
        formats::encode_image(ImageFormat::Png, &pixels, Some(500.0))?,
    ))
}

/// One gallery for each size, with the prints of `--data` hidden among the generated ones.
pub fn build(args: &Args) -> Outcome<Vec<Built>> {
    let mut built: Vec<Built> = Vec::new();
    let progress = Progress::default();
    for &size in &args.sizes {
        let generated = size.min(args.generated);
        let data = if args.data.is_some() { "-data" } else { "" };
        let file = format!("{:x}-{size}-of-{generated}{data}.db", engine::gallery::extractor());
        let path = args.cache.join(file);
        let needed = generated * BYTES_GENERATED + (size - generated) * BYTES_COPIED;
        check_disk(
            &args.cache,
            (needed as u64).saturating_sub(path.metadata().map_or(0, |m| m.len())),
        )?;
        let gallery = Gallery::open_or_create(&path)?;
        gallery.set_practice(true)?;

        let smaller = built.iter().rfind(|smaller| smaller.copies == 0);
        if let Some(smaller) =
            smaller.filter(|smaller| gallery.summary().is_ok_and(|s| s.prints < smaller.prints))
        {
            Gallery::open(&smaller.path)?.copy_to(&gallery, Share::WHOLE, &progress)?;
        }
        generate(&gallery, generated)?;
        let hidden = args.data.as_deref().map_or(Ok(0), |data| enroll_data(&gallery, data))?;
        if size > generated {
            eprintln!("filling {} with copies", path.display());
            // No mate is copied, so the latents' ranks still mean something.
            let sources = (LATENTS..generated).filter_map(|n| gallery.find(&name(n)).transpose());
            let sources = sources.map(|entry| Ok(entry?.id)).collect::<Outcome<Vec<_>>>()?;
            gallery.pad_with_copies(&sources, size + hidden, &progress)?;
        }
        let copies = Filter { name_contains: Some("-copy-".into()), ..Filter::default() };
        built.push(Built {
            path,
            prints: gallery.summary()?.prints,
            copies: gallery.count(&copies)?,
        });
    }
    Ok(built)
}

fn generate(gallery: &Gallery, count: usize) -> Outcome {
    for first in (0..count).step_by(BATCH) {
        let missing = (first..count.min(first + BATCH)).into_par_iter();
        let missing = missing.filter(|&finger| matches!(gallery.find(&name(finger)), Ok(None)));
        let submissions = missing.map(exemplar).collect::<Outcome<Vec<_>>>()?;
        let done = gallery.enroll(&submissions, &Progress::default())?;
        done.refused.iter().for_each(|notice| eprintln!("refused {notice}"));
        if !submissions.is_empty() {
            eprintln!("generated {} of {count}", count.min(first + BATCH));
        }
    }
    Ok(())
}

/// Enrols the real prints, and returns their number.
pub fn enroll_data(gallery: &Gallery, data: &Path) -> Outcome<usize> {
    let mut files = formats::expand(&data.join("gallery"))?;
    files.extend(formats::expand(&data.join("casework/mates"))?);
    let submissions: Vec<_> = files.into_iter().map(Submission::file).collect();
    let done = gallery.enroll(&submissions, &Progress::default())?;
    done.refused.iter().for_each(|notice| eprintln!("refused {notice}"));
    Ok(done.enrolled.len() + done.repeats.len())
}

fn check_disk(folder: &Path, needed: u64) -> Outcome {
    let report = Command::new("df").arg("-Pk").arg(folder).output().map(|df| df.stdout);
    let report = String::from_utf8(report.unwrap_or_default())?;
    let free =
        report.lines().nth(1).and_then(|line| line.split_whitespace().nth(3)?.parse::<u64>().ok());
    let gigabytes = needed as f64 / 1e9;
    match free {
        Some(kilobytes) if kilobytes * 1024 < needed => {
            Err(format!("{} needs {gigabytes:.1} GB more, which is not free", folder.display())
                .into())
        }
        Some(_) => Ok(()),
        None => {
            eprintln!("the free space is unknown; up to {gigabytes:.1} GB will be written");
            Ok(())
        }
    }
}
