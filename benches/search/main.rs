//! Ridgeline beside NBIS on the same prints, and its growth with the size of the gallery.
//! `docs/contributing/benchmarks.md` explains the figures.

mod accuracy;
mod clock;
mod costs;
mod galleries;
mod growth;
mod nbis;
mod palms;

use std::path::PathBuf;

use clap::Parser;

/// As in the program itself. NBIS runs on it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
struct Args {
    /// Gallery sizes, smallest first
    #[arg(long, value_delimiter = ',', default_value = "1000,10000,100000")]
    sizes: Vec<usize>,
    /// Generate at most this many prints, and fill larger galleries with copies of them
    #[arg(long, value_name = "N", default_value_t = usize::MAX, hide_default_value = true)]
    generated: usize,
    /// Measure palm marks among this many palms instead
    #[arg(long, value_name = "N")]
    palms: Option<usize>,
    /// Where galleries are kept between runs
    #[arg(long, value_name = "DIR", default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/search"))]
    cache: PathBuf,
    /// Also measure accuracy on DIR/casework/truth.csv, against its mates and DIR/gallery
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Use only every Nth latent of that table
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Given by `cargo bench`. Without it, as under `cargo test`, nothing runs
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Outcome {
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let args = Args::parse();
    std::fs::create_dir_all(&args.cache)?;
    match args.palms {
        Some(size) if size.min(args.generated) > palms::MARKS => return palms::report(&args, size),
        Some(_) => return Err(format!("give more than {} palms", palms::MARKS).into()),
        None => {}
    }
    if !args.sizes.is_sorted() || args.sizes[0].min(args.generated) < 100 {
        return Err("give sizes of 100 or more, smallest first".into());
    }
    let latents = galleries::write_latents(&args.cache)?;
    let galleries = galleries::build(&args)?;
    let build = if cfg!(debug_assertions) { "a development build" } else { "a release build" };
    println!("{} threads, {build}", rayon::current_num_threads());

    let bozorth3 = costs::report(&latents)?;
    growth::report(&galleries, &latents, bozorth3)?;
    if let (Some(data), Some(largest)) = (&args.data, galleries.last()) {
        accuracy::report(data, args.every.get(), largest)?;
    }
    Ok(())
}
