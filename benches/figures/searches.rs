//! Searches of the gallery with latents, rolled prints and plain ones.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use engine::evaluation::Trial;
use engine::formats::Table;
use engine::gallery::STANDS_OUT;
use engine::stats::{Rate, Roc, Sample};

use crate::block::Target::{AtLeast, AtMost, Under};
use crate::block::{Block, DEGREES, ERROR_RATE, PERCENT, SECONDS};
use crate::rig::{Rig, Words, path_of};
use crate::sheet::Sheet;
use crate::{Outcome, clock, non_prints};

/// Each set of `plain/`, with the target for its equal error rate.
pub const PLAIN: [(&str, f64); 3] =
    [("fvc2002-db1", 0.35), ("fvc2002-db3", 0.55), ("fvc2004-db1", 1.6)];

/// The RMS error of a guess, in degrees, which a point without an estimate is given.
const GUESS: f64 = 52.0;

/// One row of `evaluate --outcomes`.
#[derive(Clone)]
struct Searched {
    trial: Trial,
    rank: Option<usize>,
    mate_chance: Option<f32>,
    best_other: Option<f32>,
    quality: Option<f32>,
}

/// Constants are tuned on the mates whose number divides by four.
fn is_tuning(trial: &Trial) -> bool {
    let digits = trial.mate.iter().flat_map(|mate| mate.chars()).filter(char::is_ascii_digit);
    digits.collect::<String>().parse::<u64>().is_ok_and(|number| number % 4 == 0)
}

pub fn held_out(rig: &Rig) -> Outcome<Vec<Trial>> {
    Ok(rig.trials("staged")?.into_iter().filter(|trial| !is_tuning(trial)).collect())
}

fn evaluate(rig: &Rig, gallery: &Path, trials: &[Trial], options: Words) -> Outcome<Vec<Searched>> {
    let (truth, file) = (rig.truth(trials)?, rig.file("outcomes.csv"));
    rig.run(
        &[&[&"evaluate" as _, &gallery as _, &truth as _, &"--outcomes" as _, &file as _], options]
            .concat(),
    )?;
    let table = Table::read(&file, &["latent", "rank"])?;
    let searched = trials.iter().zip(table.rows()).map(|(trial, row)| Searched {
        trial: trial.clone(),
        rank: row.number("rank").ok(),
        mate_chance: row.number("mate_chance").ok(),
        best_other: row.number("best_non_mate_chance").ok(),
        quality: row.number("quality").ok(),
    });
    Ok(searched.collect())
}

fn within<'a>(rank: usize, searches: impl IntoIterator<Item = &'a Searched>) -> Rate {
    Rate::of(searches.into_iter().map(|search| search.rank.is_some_and(|own| own <= rank)))
}

pub fn percent(rate: Rate) -> f64 {
    100.0 * rate.share()
}

pub fn counted(rate: Rate) -> String {
    format!("{} of {}", rate.count, rate.total)
}

/// A table row of the rates at ranks 1 and 20.
fn ranks<'a>(name: &str, searches: impl IntoIterator<Item = &'a Searched> + Clone) -> Vec<String> {
    let [first, twentieth] = [1, 20].map(|rank| within(rank, searches.clone()));
    let rates = [first, twentieth].map(|rate| PERCENT.show(percent(rate)));
    [name.into(), first.total.to_string()].into_iter().chain(rates).collect()
}

pub fn latents(rig: &Rig, block: &mut Block) -> Outcome {
    let (gallery, staged, held_trials) = (rig.gallery()?, rig.trials("staged")?, held_out(rig)?);
    let (tuning, held): (Vec<_>, Vec<_>) =
        evaluate(rig, &gallery, &staged, &[])?.into_iter().partition(|s| is_tuning(&s.trial));
    let auto = evaluate(rig, &gallery, &held_trials, &[&"--auto"])?;
    let real = evaluate(rig, &gallery, &rig.trials("real")?, &[])?;
    let grade = |name| held.iter().filter(move |s| s.trial.group.as_deref() == Some(name));

    block.figure("Staged, rank 1", percent(within(1, &held)), PERCENT, AtLeast(70.0));
    block.figure("Staged, rank 20", percent(within(20, &held)), PERCENT, AtLeast(80.0));
    block.figure("Ugly, rank 1", percent(within(1, grade("ugly"))), PERCENT, AtLeast(40.0));
    block.figure("With no markup, rank 1", percent(within(1, &auto)), PERCENT, AtLeast(60.0));
    for (rank, least) in [(1, 3), (20, 2)] {
        let (name, found) = (format!("Real latents, rank {rank}"), within(rank, &real));
        block.check(name, counted(found), format!("at least {least}"), found.count >= least);
    }

    let errors = flow_errors(rig, &staged)?;
    let held_errors = staged.iter().zip(&errors).filter(|(trial, _)| !is_tuning(trial));
    let held_error = Sample::new(held_errors.map(|(_, &error)| error)).mean();
    block.figure("Flow error", held_error, DEGREES, AtMost(11.0));
    let all = Sample::new(errors).mean().ok_or("no latents")?;
    block.fact("Flow error on both halves", DEGREES.show(all));

    let passes = |chance: Option<f32>| chance.is_some_and(|chance| chance < STANDS_OUT);
    let kept = Rate::of(held.iter().filter(|s| s.rank == Some(1)).map(|s| passes(s.mate_chance)));
    let alarms = Rate::of(held.iter().filter_map(|s| Some(s.best_other? < STANDS_OUT)));
    let name = "Rank-1 hits that stand out";
    block.figure(name, percent(kept), PERCENT, AtLeast(85.0));
    let name = "Searches without the mate in which a row stands out";
    block.figure(name, percent(alarms), PERCENT, AtMost(2.0));
    non_prints::search(rig, &gallery, block)?;
    let seconds = search_seconds(rig, &gallery, &held_trials)?;
    block.figure("From a latent's file to its list", seconds, SECONDS, Under(1.0));

    let mut sheet = Sheet::new("", &["Latents", "Number", "Rank 1", "Rank 20"]);
    sheet
        .rows
        .extend(["good", "bad", "ugly"].map(|name| ranks(&format!("Grade {name}"), grade(name))));
    let looks = Table::read(&rig.data.join("staged/truth.csv"), &["latent"])?;
    let overlaps = |search: &&Searched| {
        let row = looks.rows().find(|row| row.get("latent") == search.trial.latent);
        row.is_some_and(|row| row.get("look").contains("overlap"))
    };
    sheet.rows.push(ranks("Under another mark", held.iter().filter(overlaps)));
    sheet.rows.push(ranks("Alone", held.iter().filter(|search| !overlaps(search))));
    for band in [0..40, 40..60, 60..80, 80..101] {
        let inside = |search: &&Searched| band.contains(&(search.quality.unwrap_or(0.0) as u8));
        let name = format!("Quality {} to {}", band.start, band.end - 1);
        sheet.rows.push(ranks(&name, held.iter().filter(inside)));
    }
    sheet.rows.extend([ranks("With no markup", &auto), ranks("The tuning half", &tuning)]);
    sheet.rows.retain(|row| row[1] != "0");
    block.table(&sheet);
    Ok(())
}

/// Each latent's RMS error in degrees, at the points of its reference field.
fn flow_errors(rig: &Rig, trials: &[Trial]) -> Outcome<Vec<f64>> {
    let estimates = rig.empty_folder("flow")?;
    rig.run(&[&"flow", &rig.data.join("staged"), &"--out", &estimates])?;
    let field = |folder: &Path, trial: &Trial| -> Outcome<BTreeMap<[i32; 2], f64>> {
        let table = Table::read(&folder.join(format!("{}.csv", trial.latent)), &["x", "y"])?;
        let points = table.rows();
        points.map(|p| Ok(([p.number("x")?, p.number("y")?], p.number("degrees")?))).collect()
    };
    let error = |trial| {
        let found = field(&estimates, trial).unwrap_or_default();
        let squares = field(&rig.data.join("flow"), trial)?.into_iter().map(|(at, known)| {
            let gap = found.get(&at).map(|found| (found - known + 90.0).rem_euclid(180.0) - 90.0);
            gap.unwrap_or(GUESS).powi(2)
        });
        Ok(Sample::new(squares).mean().ok_or("an empty reference field")?.sqrt())
    };
    trials.iter().map(error).collect()
}

/// The median wall time of the whole command, over every twelfth latent.
fn search_seconds(rig: &Rig, gallery: &Path, trials: &[Trial]) -> Outcome<f64> {
    let time = |trial| {
        let start = Instant::now();
        rig.run(&[&"search", &gallery, &path_of(trial)?])?;
        Ok(start.elapsed().as_secs_f64())
    };
    Ok(clock::median(trials.iter().step_by(12).map(time).collect::<Outcome<_>>()?))
}

pub fn front_ends(rig: &Rig, block: &mut Block) -> Outcome {
    let (gallery, trials, fields) = (rig.gallery()?, held_out(rig)?, rig.data.join("flow"));
    let variants: [(&str, Words); 5] = [
        ("`--method none`", &[&"--method=none"]),
        ("`--method least-squares`", &[&"--method=least-squares"]),
        ("`--method ransac --hypotheses 1`", &[&"--method=ransac", &"--hypotheses=1"]),
        ("`--method ransac`", &[&"--method=ransac"]),
        ("`--flow`: the reference fields, Yoon's upper bound", &[&"--flow", &fields]),
    ];
    let mut sheet = Sheet::new("", &["`evaluate` with", "Latents", "Rank 1", "Rank 20"]);
    let mut first = Vec::new();
    for (name, options) in variants {
        let searches = evaluate(rig, &gallery, &trials, options)?;
        first.push(percent(within(1, &searches)));
        sheet.rows.push(ranks(name, &searches));
    }
    let [none, least_squares, ransac] = [first[0], first[1], first[3]];
    block.figure("`ransac`, rank 1", ransac, PERCENT, AtLeast(25.0));
    for (name, lead) in [
        ("Lead of `ransac` over `least-squares`", ransac - least_squares),
        ("Lead of `least-squares` over `none`", least_squares - none),
    ] {
        block.check(name, format!("{lead:.1} points"), "above 0", lead > 0.0);
    }
    block.table(&sheet);
    Ok(())
}

pub fn exemplars(rig: &Rig, block: &mut Block) -> Outcome {
    let rolled = evaluate(rig, &rig.gallery()?, &rig.trials("rolled")?, &[])?;
    let held = within(1, rolled.iter().filter(|search| !is_tuning(&search.trial)));
    block.figure("Rolled, rank 1", percent(held), PERCENT, AtLeast(96.0));
    block.fact("Rolled, rank 1, on both halves", PERCENT.show(percent(within(1, &rolled))));
    for (set, target) in PLAIN {
        let pairs = rig.csv(&[&"compare", &rig.data.join("plain").join(set)])?;
        let scores = |genuine: bool| {
            let own = pairs.rows().filter(|pair| {
                let [a, b] = ["a", "b"].map(|side| pair.get(side).split('_').next());
                (a == b) == genuine
            });
            own.map(|pair| pair.number("score")).collect::<Result<Vec<f64>, _>>().map(Sample::new)
        };
        let rate =
            Roc::new(scores(true)?, scores(false)?).map(|roc| 100.0 * roc.equal_error_rate());
        block.figure(format!("Equal error rate on {set}"), rate, ERROR_RATE, AtMost(target));
    }
    Ok(())
}
