//! Palm marks among generated palms, by the real program.

use std::path::{Path, PathBuf};
use std::time::Instant;

use engine::formats::{self, ImageFormat};
use engine::gallery::{Gallery, Submission};
use engine::progress::Progress;
use engine::synth::{Grade, Palm};
use rayon::prelude::*;

use crate::clock::median;
use crate::galleries::{SEED, save_latent};
use crate::growth::search;
use crate::{Args, Outcome};

/// Palms 0 to 11 have a mark each, four of every grade.
pub const MARKS: usize = 12;
/// Palms generated between two enrolments.
const BATCH: usize = 8;

fn name(palm: usize) -> String {
    format!("palm-{palm:06}")
}

pub fn report(args: &Args, size: usize) -> Outcome {
    let generated = size.min(args.generated);
    let path = args
        .cache
        .join(format!("{:x}-palms-{size}-of-{generated}.db", engine::gallery::extractor()));
    fill(&path, generated, size)?;
    let mark = |number: usize| {
        let mark = Palm::new(SEED, number as u64).latent(0, Grade::ALL[number % 3]);
        save_latent(args.cache.join(format!("palm-mark-{number}.png")), &mark)
    };
    let marks: Vec<PathBuf> = (0..MARKS).map(mark).collect::<Outcome<_>>()?;
    println!(
        "| {size} palms ({} derived) | File to list: median, worst | Mates first |",
        size - generated
    );
    println!("|---|---|---|");
    for (list, options) in [("First list", &["--quick"][..]), ("Finished list", &[])] {
        let (mut times, mut found) = (Vec::new(), 0);
        for (palm, mark) in marks.iter().enumerate() {
            let start = Instant::now();
            let rows = String::from_utf8(search(&path, mark).args(options).output()?.stdout)?;
            times.push(start.elapsed().as_secs_f64());
            let first = rows.lines().nth(1).and_then(|row| row.split(',').nth(2));
            found += usize::from(first == Some(&name(palm)));
        }
        let worst = times.iter().copied().fold(0.0, f64::max);
        println!("| {list} | {:.2} s, {worst:.2} s | {found} of {MARKS} |", median(times));
    }
    Ok(())
}

fn fill(path: &Path, generated: usize, size: usize) -> Outcome {
    let (gallery, progress) = (Gallery::open_or_create(path)?, Progress::default());
    gallery.set_practice(true)?;
    let submission = |palm: usize| {
        let pixels = Palm::new(SEED, palm as u64).print(0).print.pixels;
        Ok(Submission::bytes(
            name(palm),
            formats::encode_image(ImageFormat::Png, &pixels, Some(500.0))?,
        ))
    };
    for first in (0..generated).step_by(BATCH) {
        let missing = (first..generated.min(first + BATCH)).into_par_iter();
        let missing = missing.filter(|&palm| matches!(gallery.find(&name(palm)), Ok(None)));
        let done =
            gallery.enroll(&missing.map(submission).collect::<Outcome<Vec<_>>>()?, &progress)?;
        done.refused.iter().for_each(|notice| eprintln!("refused {notice}"));
    }
    if size > generated {
        // No mate is copied, so the marks' ranks still mean something.
        let sources = (MARKS..generated).filter_map(|palm| gallery.find(&name(palm)).transpose());
        let sources = sources.map(|entry| Ok(entry?.id)).collect::<Outcome<Vec<_>>>()?;
        gallery.pad_with_copies(&sources, size, &progress)?;
    }
    Ok(())
}
