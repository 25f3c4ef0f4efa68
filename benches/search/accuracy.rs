//! Real marks among few prints and among many.

use std::path::Path;

use engine::evaluation::{self, Setup};
use engine::gallery::{Gallery, STANDS_OUT};
use engine::progress::Progress;
use engine::stats::Rate;

use crate::Outcome;
use crate::galleries::{Built, enroll_data};

/// 170 times the 598 real prints stand for a gallery of 100,000.
const CROWD: usize = 170;

pub fn report(data: &Path, every: usize, largest: &Built) -> Outcome {
    let trials = evaluation::read_truth(&data.join("casework/truth.csv"))?;
    let trials: Vec<_> = trials.into_iter().step_by(every).collect();
    let alone = Gallery::in_memory("data")?;
    let size = enroll_data(&alone, data)?;
    let large = Gallery::open(&largest.path)?;

    println!(
        "\n| {} real marks | Rank 1 | Rank 20 | First and stands out | A non-mate stands out |\n\
         |---|---|---|---|---|",
        trials.len()
    );
    for (among, gallery, crowd) in [
        (format!("among {size}"), &alone, 1),
        (format!("with `--crowd {CROWD}`"), &alone, CROWD),
        (format!("hidden among {}", largest.label()), &large, 1),
    ] {
        for (marked, auto) in [("Outlined", false), ("No markup", true)] {
            let mut setup = Setup { crowd, ..Setup::default() };
            setup.request.params.auto = auto;
            let all = evaluation::run(gallery, &trials, &setup, &Progress::default(), |_| {})?;
            let stands_out = |chance: Option<f32>| chance.is_some_and(|own| own < STANDS_OUT);
            let rates = [
                Rate::of(all.iter().map(|it| it.rank == Some(1))),
                Rate::of(all.iter().map(|it| it.rank.is_some_and(|rank| rank <= 20))),
                Rate::of(all.iter().map(|it| it.rank == Some(1) && stands_out(it.mate_chance))),
                Rate::of(all.iter().map(|it| stands_out(it.non_mate_chance))),
            ];
            let cells = rates.map(|rate| format!("{:.1}% ({})", 100.0 * rate.share(), rate.count));
            println!("| {marked}, {among} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}
