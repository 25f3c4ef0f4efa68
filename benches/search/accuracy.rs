//! What a large gallery costs in accuracy.

use std::path::Path;

use engine::evaluation;
use engine::evaluation::Setup;
use engine::gallery::Gallery;
use engine::progress::Progress;

use crate::Outcome;
use crate::galleries::{Built, enroll_data};

/// 200 times the 500 prints of a measuring set stand for a gallery of 100,000.
const CROWD: usize = 200;

pub fn report(data: &Path, every: usize, largest: &Built) -> Outcome {
    let trials = evaluation::read_truth(&data.join("staged/truth.csv"))?;
    let trials: Vec<_> = trials.into_iter().step_by(every).collect();
    let alone = Gallery::in_memory("data")?;
    let size = enroll_data(&alone, data)?;
    let large = Gallery::open(&largest.path)?;

    println!("\n| {} latents against | Rank 1 | Rank 20 | Fall at rank 1 |", trials.len());
    println!("|---|---|---|---|");
    let mut baseline = None;
    for (label, gallery, crowd) in [
        (format!("The {size} prints alone"), &alone, 1),
        (format!("Each non-mate counted {CROWD} times in every shortlist"), &alone, CROWD),
        (format!("Hidden among {}", largest.label()), &large, 1),
    ] {
        let setup = Setup { crowd, ..Setup::default() };
        let outcomes = evaluation::run(gallery, &trials, &setup, &Progress::default(), |_| {})?;
        let (_, cmc) = evaluation::cmc_by_group(&outcomes).remove(0);
        let [first, twentieth] = [1, 20].map(|rank| 100.0 * cmc.at(rank).share());
        let fall = *baseline.get_or_insert(first) - first;
        println!("| {label} | {first:.1}% | {twentieth:.1}% | {fall:.1} points |");
    }
    Ok(())
}
