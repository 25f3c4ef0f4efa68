//! The whole-print methods: flow models, classes, search filters and fingerprint-ness.

use std::hint::black_box;

use engine::flow::models::{ModelKind, ModelParams};
use engine::formats;
use engine::stats::Rate;
use lab::studies::flow_models::Subject;

use crate::block::Target::{AtLeast, AtMost, Under};
use crate::block::{Block, DEGREES, ERROR_RATE, MILLISECONDS, PERCENT, Unit};
use crate::rig::Rig;
use crate::searches::{counted, percent};
use crate::sheet::Sheet;
use crate::{Outcome, clock, non_prints};

/// The rolled prints that are fitted, and searched, for their times.
const TIMED: usize = 12;

pub fn flow_models(rig: &Rig, block: &mut Block) -> Outcome {
    let (staged, fields) = (rig.data.join("staged"), rig.data.join("flow"));
    let [latents] = rig.study(&[&"models", &staged, &"--reference", &fields])?;
    let (folder, count) = rig.first_rolled(TIMED)?;
    let [mut rolled] = rig.study(&[&"models", &folder])?;
    for (prints, sheet) in [("latents", &latents), ("rolled prints", &rolled)] {
        let name = format!("Worst recovery of a model's own field, {prints}");
        block.figure(name, sheet.largest("own field"), DEGREES, AtMost(1.0));
        let gap = sheet.number("sparse-fomfe", "error")? - sheet.number("fomfe", "error")?;
        let name = format!("Error of sparse FOMFE above that of the full model, {prints}");
        block.figure(name, gap, DEGREES, AtMost(1.0));
    }

    let read = |file| -> Outcome<_> {
        let (print, markup) = formats::load_print(file, None)?;
        Ok(Subject::new(&print, &markup)?)
    };
    let files = formats::expand(&folder)?;
    let subjects = files.iter().map(|file| read(file)).collect::<Outcome<Vec<_>>>()?;
    rolled.header.push("ms".into());
    for (kind, row) in ModelKind::ALL.into_iter().zip(&mut rolled.rows) {
        let ((), seconds) = clock::one_core(|| {
            for subject in &subjects {
                black_box(subject.fit(kind, &ModelParams::default()));
            }
            Ok(())
        })?;
        row.push(format!("{:.1}", 1e3 * seconds / count as f64));
    }
    block.figure("Slowest fit of a rolled print", rolled.largest("ms"), MILLISECONDS, Under(50.0));
    block.table(&latents.titled("Staged latents, against the reference fields, in degrees"));
    block.table(&rolled.titled(format!("{count} rolled prints, against the flow that was fitted")));
    Ok(())
}

pub fn classes(rig: &Rig, block: &mut Block) -> Outcome {
    let [accuracy, confusion] = rig.study(&[&"classes", &rig.data.join("classes.csv")])?;
    let built_in = |column| accuracy.number("built-in", column);
    block.figure("Right in five classes", built_in("5 classes")?, PERCENT, AtLeast(90.0));
    block.figure("Right in four classes", built_in("4 classes")?, PERCENT, AtLeast(94.0));
    block.figure("Rejected", built_in("rejected")?, PERCENT, AtMost(0.0));
    let (folder, count) = rig.first_rolled(50)?;
    let each = 1e3 * rig.seconds(&[&"classify", &folder])? / count as f64;
    block.figure("Classifying a rolled print, with its decoding", each, MILLISECONDS, Under(50.0));
    block.table(&accuracy);
    block.table(&confusion.titled("The built-in classifier's answers"));
    Ok(())
}

pub fn indexing(rig: &Rig, block: &mut Block) -> Outcome {
    let gallery = rig.gallery()?;
    let [filters] = rig.study(&[&"indexing", &gallery, &rig.data.join("rolled/truth.csv")])?;
    let fold = Unit { decimals: 1, suffix: "-fold" };
    block.figure("Cut in the prints scanned", filters.number("Both", "fold")?, fold, AtLeast(7.0));
    let lost = 100.0 - filters.number("Both", "mates kept %")?;
    block.figure("Mates lost", lost, PERCENT, AtMost(2.0));

    let (folder, count) = rig.first_rolled(TIMED)?;
    let whole = rig.seconds(&[&"search", &gallery, &folder])?;
    let filtered = rig.seconds(&[&"search", &gallery, &folder, &"--bins", &"--fomfe"])?;
    let [whole, filtered] = [whole, filtered].map(|seconds| seconds / count as f64);
    block.fact(
        "Processor time of a rolled search, with its analysis",
        format!("{whole:.2} s without filters, {filtered:.2} s with both"),
    );
    block.table(&filters);
    Ok(())
}

pub fn fingerprintness(rig: &Rig, block: &mut Block) -> Outcome {
    let others = non_prints::write(rig, &non_prints::KINDS, 40)?;
    let mut errors = Vec::new();
    for (folder, is_print) in [(rig.data.join("gallery"), true), (others, false)] {
        for row in rig.csv(&[&"screen", &folder])?.rows() {
            let kind = row.get("print").split('-').next().filter(|_| !is_print);
            let wrong = (row.number::<f32>("fingerprint")? >= 0.5) != is_print;
            errors.push((kind.unwrap_or("rolled prints").to_owned(), wrong));
        }
    }
    let all = Rate::of(errors.iter().map(|(_, wrong)| *wrong));
    block.figure("Images judged wrongly", percent(all), ERROR_RATE, Under(1.0));
    let mut sheet = Sheet::new("", &["Images", "Wrong"]);
    for kind in errors.chunk_by(|a, b| a.0 == b.0) {
        let wrong = Rate::of(kind.iter().map(|(_, wrong)| *wrong));
        sheet.rows.push(vec![kind[0].0.clone(), counted(wrong)]);
    }
    block.table(&sheet);
    Ok(())
}
