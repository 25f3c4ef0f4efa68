//! Whole searches, by the real program, as the gallery grows.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use engine::gallery::{Filter, Gallery, SearchRequest};
use engine::matching::{Depth, Probe};
use engine::progress::Progress;

use crate::Outcome;
use crate::clock::{median, one_core};
use crate::costs::probe;
use crate::galleries::{Built, name};

/// The rows of a gallery that fit a screen.
const PAGE: usize = 40;

pub fn report(galleries: &[Built], latents: &[PathBuf], bozorth3: f64) -> Outcome {
    let probes =
        latents.iter().map(|path| probe(path, Depth::Quick)).collect::<Outcome<Vec<_>>>()?;
    println!(
        "\n| Prints | First list: median, worst | Repeated | Finished list: median, worst | Mates first | Comparisons a second a core \
         | Times bozorth3 | Memory beyond the index | Index a print | Open and show a page |\n\
         |---|---|---|---|---|---|---|---|---|---|"
    );
    for built in galleries {
        // This run also brings the index into the page cache.
        let memory = peak_memory(search(&built.path, &latents[0]).arg("--quick"))?;
        let first = median_and_worst(search_each(built, latents, &["--quick"])?.0);
        let repeated = median(search_each(built, latents, &["--quick"])?.0);
        let (finished, found) = search_each(built, latents, &[])?;
        let gallery = Gallery::open(&built.path)?;
        let searcher = gallery.searcher(
            &SearchRequest { depth: Depth::Quick, ..SearchRequest::default() },
            &Progress::default(),
        )?;
        let cascade = |probe: &Probe| {
            let query = probe.clone().into();
            let run = || Outcome::Ok(searcher.search(&query, &Progress::default())?);
            // bozorth3 has its templates in memory, so the pages that we read are brought there too.
            run()?;
            Ok(one_core(run)?.1)
        };
        let seconds = probes.iter().map(cascade).sum::<Outcome<f64>>()?;
        let pace = (built.prints * probes.len()) as f64 / seconds;
        let index = built.path.with_added_extension("index").metadata()?.len();
        println!(
            "| {} | {first} | {repeated:.2} s | {} | {found} of {} | {pace:.0} | {:.1} | {} | {} B | {:.0} ms |",
            built.label(),
            median_and_worst(finished),
            latents.len(),
            pace / bozorth3,
            memory.map_or("not measured".into(), |kilobytes| format!("{} MB", kilobytes / 1000)),
            index / built.prints as u64,
            show_last_page(built)?.as_secs_f64() * 1e3,
        );
    }
    Ok(())
}

fn median_and_worst(seconds: Vec<f64>) -> String {
    let worst = seconds.iter().copied().fold(0.0, f64::max);
    format!("{:.2} s, {worst:.2} s", median(seconds))
}

/// The seconds that each search takes, and how many put the mate first.
fn search_each(built: &Built, latents: &[PathBuf], options: &[&str]) -> Outcome<(Vec<f64>, usize)> {
    let (mut times, mut found) = (Vec::new(), 0);
    for (finger, latent) in latents.iter().enumerate() {
        let start = Instant::now();
        let list = String::from_utf8(search(&built.path, latent).args(options).output()?.stdout)?;
        times.push(start.elapsed().as_secs_f64());
        let first = list.lines().nth(1).ok_or("a search gave no list")?;
        found += usize::from(first.split(',').nth(2) == Some(&name(finger)));
    }
    Ok((times, found))
}

pub fn search(gallery: &Path, latent: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ridgeline"));
    command.arg("search").args([gallery, latent]).arg("--csv").stderr(Stdio::null());
    command
}

/// The most memory that the program holds apart from mapped files, in kilobytes. Linux only.
fn peak_memory(command: &mut Command) -> Outcome<Option<u64>> {
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let mut peak = None;
    while child.try_wait()?.is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()));
        let status = status.unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
        peak = peak.max(line.and_then(|line| line.split_whitespace().next()?.parse().ok()));
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(peak)
}

/// What the window asks of a gallery that it opens and scrolls to the end.
fn show_last_page(built: &Built) -> Outcome<Duration> {
    let start = Instant::now();
    let gallery = Gallery::open(&built.path)?;
    let offset = gallery.count(&Filter::default())?.saturating_sub(PAGE);
    for entry in gallery.entries(&Filter::default(), offset, PAGE)? {
        gallery.thumbnail(entry.id)?;
    }
    Ok(start.elapsed())
}
