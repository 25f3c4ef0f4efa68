//! Figures that the other benchmarks and the tests give.

use std::process::Command;

use crate::Outcome;
use crate::block::Target::{AtLeast, AtMost, Under};
use crate::block::{Block, COUNT, MILLISECONDS, PERCENT, RATIO, SECONDS, Unit};
use crate::rig::{Rig, printed};
use crate::searches::held_out;
use crate::sheet::Sheet;

pub const SECTIONS: [&str; 5] =
    ["stages", "real-marks", "speed-of-browsing", "speed-of-editing", "behaviour"];

/// Each promise, and the tests that hold the program to it.
const PROMISES: [(&str, &[&str]); 12] = [
    (
        "In the window: load, mark, pick a hypothesis, search, and find the mate",
        &["an_examiner_loads_marks_picks_a_hypothesis_searches_and_finds_the_mate"],
    ),
    (
        "The days of an examiner, a verifier and a trainer, in the window",
        &["the_examiners_day", "the_verifiers_day", "the_trainers_day"],
    ),
    (
        "Unknown ANSI/NIST records survive new markup",
        &["unknown_records_and_fields_survive_saving_and_new_markup"],
    ),
    (
        "The bytes of a blind package and of an exercise do not hold the answer",
        &[
            "a_packages_bytes_hold_nothing_of_the_first_examination",
            "generated_exercises_repeat_and_their_file_holds_neither_answers_nor_seed",
        ],
    ),
    ("An edited original or journal entry is reported", &["every_kind_of_alteration_is_reported"]),
    (
        "A case reopens and reports unchanged after its gallery is deleted",
        &["a_case_reopens_and_reports_unchanged_after_its_gallery_is_deleted"],
    ),
    (
        "200 kills while saving, and 200 while enrolling, lose nothing confirmed",
        &[
            "two_hundred_kills_while_saving_lose_nothing_confirmed",
            "two_hundred_kills_lose_nothing_that_was_confirmed",
        ],
    ),
    (
        "Three shards give the list of one file",
        &["three_shards_give_the_list_of_one_file_or_name_the_one_that_is_missing"],
    ),
    (
        "Killing a replica or one of three servers loses nothing",
        &["killing_a_replica_and_a_server_loses_nothing"],
    ),
    (
        "A bootstrap shows its progress and can be cancelled",
        &["a_bootstrap_shows_progress_and_can_be_cancelled"],
    ),
    (
        "A missing column, one visit a subject or no convergence gives a message and no number",
        &["what_cannot_be_fitted_gets_its_cause_and_no_number"],
    ),
    ("The number of threads changes no result", &["the_number_of_threads_changes_nothing"]),
];

/// The output that was saved for the section, or else that of Cargo with the arguments that
/// `prepare` gives it.
fn output(
    rig: &Rig,
    section: &str,
    prepare: impl FnOnce(&mut Command) -> Outcome<&mut Command>,
) -> Outcome<String> {
    if let Some((_, file)) = rig.args.saved.iter().find(|(name, _)| name == section) {
        return Ok(std::fs::read_to_string(file)?);
    }
    let mut cargo = Command::new(env!("CARGO"));
    printed(prepare(cargo.current_dir(env!("CARGO_MANIFEST_DIR")))?)
}

/// The first number in a text, such as 100000 in `100,000 prints`.
fn first_number(text: &str) -> Option<f64> {
    let plain = |word: &str| word.replace(',', "").trim_end_matches('%').parse().ok();
    text.split_whitespace().find_map(plain)
}

pub fn stages(rig: &Rig, block: &mut Block) -> Outcome {
    let text = output(rig, "stages", |cargo| {
        let inputs = [rig.gallery()?, rig.truth(&held_out(rig)?)?];
        Ok(cargo.args(["bench", "--bench", "stages", "--"]).args(inputs))
    })?;
    block.text(text.trim());
    Ok(())
}

pub fn searching(rig: &Rig, block: &mut Block) -> Outcome {
    let text = output(rig, "real-marks", |cargo| {
        Ok(cargo
            .args(["bench", "--bench", "search", "--", "--sizes=1000,100000", "--data"])
            .arg(&rig.data))
    })?;
    let sheets = Sheet::all_in(&text);
    let cell = |row: &dyn Fn(&str) -> bool, column: &str| {
        sheets.iter().find_map(|sheet| {
            let place = sheet.header.iter().position(|name| name.starts_with(column))?;
            first_number(sheet.rows.iter().find(|cells| row(&cells[0]))?.get(place)?)
        })
    };
    let large = |label: &str| first_number(label).is_some_and(|prints| prints >= 100_000.0);
    let unit = |decimals, suffix| Unit { decimals, suffix };
    for (name, column, unit, target) in [
        ("The first list among 100,000 prints", "First list", SECONDS, AtMost(0.35)),
        ("The finished list among them", "Finished list", SECONDS, AtMost(5.0)),
        ("Times bozorth3's comparisons a second", "Times bozorth3", COUNT, AtLeast(100.0)),
        ("Index a print", "Index a print", unit(0, " B"), Under(8000.0)),
        ("Memory beyond the index", "Memory beyond", unit(0, " MB"), Under(500.0)),
    ] {
        block.figure(name, cell(&large, column), unit, target);
    }
    let enrolling = cell(&|label| label.starts_with("Enrolling"), "Against");
    block.figure("Enrolment's share of mindtct's time", enrolling, RATIO, AtMost(0.5));
    for (row, column, least) in [
        ("Outlined, among", "Rank 1", 96.0),
        ("No markup, among", "Rank 1", 90.0),
        ("Outlined, with", "Rank 1", 91.0),
        ("No markup, with", "Rank 1", 87.0),
        ("Outlined, hidden", "Rank 1", 91.0),
        ("No markup, hidden", "Rank 1", 87.0),
        ("Outlined, among", "First and stands out", 88.0),
    ] {
        let mut labels = sheets.iter().flat_map(|sheet| &sheet.rows).map(|cells| &cells[0][..]);
        let label = labels.find(|label| label.starts_with(row)).unwrap_or(row);
        let name = format!("{label}: {}", column.to_lowercase());
        block.figure(name, cell(&|own| own == label, column), PERCENT, AtLeast(least));
    }
    block.text(text.trim());
    Ok(())
}

/// The longest of the times that follow `label`, on the lines of the window's benchmark that start
/// with `action`.
fn longest(text: &str, action: &str, label: &str) -> Option<f64> {
    let lines = text.lines().filter(|line| line.starts_with(action));
    lines.filter_map(|line| first_number(line.split_once(label)?.1)).reduce(f64::max)
}

/// The lines of the window's benchmark, as a table for each of their two kinds.
fn timings(text: &str, block: &mut Block) {
    let kinds: [&[&str]; 2] = [
        &["Repeated", "median", "95th percentile", "longest"],
        &["Step", "longest frame", "in all"],
    ];
    for header in kinds {
        let row = |line: &str| {
            let time = |label: &&str| {
                let words: Vec<_> = line.split_once(label)?.1.split_whitespace().take(2).collect();
                Some(words.join(" "))
            };
            let name = line.split_once(header[1]).map(|(name, _)| name.trim().to_owned());
            [name].into_iter().chain(header[1..].iter().map(time)).collect()
        };
        block.table(&Sheet {
            rows: text.lines().filter_map(row).collect(),
            ..Sheet::new("", header)
        });
    }
}

pub fn browsing(rig: &Rig, block: &mut Block) -> Outcome {
    let text = output(rig, "speed-of-browsing", |cargo| {
        Ok(cargo.args(["bench", "--bench", "edits", "--", "--copies=100000"]))
    })?;
    let opening = longest(&text, "Gallery: opened", "in all");
    block.figure("Opening the gallery in the window", opening, SECONDS, Under(1.0));
    let frame = longest(&text, "Scrolling", "95th percentile");
    block.figure("A frame while scrolling, 95th percentile", frame, MILLISECONDS, Under(16.7));
    timings(&text, block);
    Ok(())
}

pub fn editing(rig: &Rig, block: &mut Block) -> Outcome {
    let text =
        output(rig, "speed-of-editing", |cargo| Ok(cargo.args(["bench", "--bench", "edits"])))?;
    for (edit, most) in [("Core dragged", 33.0), ("New region", 150.0)] {
        let time = longest(&text, edit, "95th percentile");
        block.figure(format!("{edit}, 95th percentile"), time, MILLISECONDS, AtMost(most));
    }
    timings(&text, block);
    Ok(())
}

pub fn behaviour(rig: &Rig, block: &mut Block) -> Outcome {
    let text = output(rig, "behaviour", |cargo| {
        let names = PROMISES.iter().flat_map(|(_, tests)| *tests);
        Ok(cargo.args(["test", "--test", "it", "--"]).args(names))
    })?;
    let passed = |test: &&str| {
        let verdict = text.split_once(&format!("::{test} ... "))?.1;
        Some(verdict.starts_with("ok"))
    };
    for (promise, tests) in PROMISES {
        let results: Option<Vec<bool>> = tests.iter().map(passed).collect();
        let count = results.map(|all| all.into_iter().filter(|&passed| passed).count());
        let found = count.map(|count| format!("{count} of {} tests pass", tests.len()));
        block.check(promise, found.unwrap_or_default(), "all", count.map(|n| n == tests.len()));
    }
    Ok(())
}
