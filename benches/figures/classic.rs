//! The dissertations' image systems: matchers and their fusion, verification, altered prints.

use std::path::PathBuf;

use crate::Outcome;
use crate::block::Target::{AtLeast, AtMost, Under};
use crate::block::{Block, ERROR_RATE, PERCENT, RATIO};
use crate::rig::Rig;
use crate::searches::PLAIN;
use crate::sheet::Sheet;

fn plain(rig: &Rig) -> [PathBuf; 3] {
    PLAIN.map(|(set, _)| rig.data.join("plain").join(set))
}

pub fn fusion(rig: &Rig, block: &mut Block) -> Outcome {
    let [a, b, c] = plain(rig);
    let [errors, correlations, _, several] = rig.study(&[&"fusion", &a, &b, &c])?;
    let mut best = f64::INFINITY;
    for matcher in ["hough", "string", "dynamic", "fingercode"] {
        best = best.min(errors.number(matcher, "all")?);
    }
    let share = errors.number("likelihood ratio", "all")? / best;
    block.figure("Error of fusion over that of the best matcher", share, RATIO, AtMost(0.5));
    let [codes] = rig.study(&[&"fingercode", &a, &b, &c])?;
    let error = codes.number("fingercode", "all")?;
    block.figure("FingerCode's equal error rate", error, ERROR_RATE, Under(6.0));
    [errors, codes, correlations, several].iter().for_each(|sheet| block.table(sheet));
    Ok(())
}

pub fn verification(rig: &Rig, block: &mut Block) -> Outcome {
    let [a, b, c] = plain(rig);
    let [patches, errors] = rig.study(&[&"verification", &a, &b, &c])?;
    for (name, row) in [
        ("Patches right, generated fingers", "generated, true labels"),
        ("Patches right, plain prints, model-labelled", "these prints, model-labelled"),
    ] {
        block.figure(name, patches.number(row, "percent")?, PERCENT, AtLeast(90.0));
    }
    let pruned = errors.number("plain, pruned", "all")?;
    for (name, row) in [("verifying", "plain, verified"), ("typing", "plain, pruned and typed")] {
        let share = errors.number(row, "all")? / pruned;
        block.figure(
            format!("Plain extractor's error after {name}, over before"),
            share,
            RATIO,
            Under(1.0),
        );
    }
    block.table(&errors);
    Ok(())
}

pub fn alteration(rig: &Rig, block: &mut Block) -> Outcome {
    let (altered, rolled) = (rig.data.join("altered"), rig.data.join("rolled"));
    let (first, count) = rig.first_rolled(100)?;
    let [given, given_cards] = rig.study(&[&"alteration", &altered, &"--ppi=200"])?;
    let [made, made_cards] = rig.study(&[&"alteration", &rolled, &"--alter"])?;
    let [seamless] = rig.study(&[&"alteration", &first, &"--alter", &"--seamless"])?;

    let found = |sheet: &Sheet, row| sheet.number(row, "at 2% false alarms");
    block.figure("Found in `altered/`", found(&given, "all altered")?, PERCENT, AtLeast(88.0));
    let name = "Found in `rolled/`, obliterated or distorted by the generator";
    block.figure(name, found(&made, "all but imitated")?, PERCENT, AtLeast(88.0));
    let without = PERCENT.show(found(&seamless, "all but imitated")?);
    block.fact(format!("The first {count} of those, with no seams"), without);
    block.fact("Found in `rolled/`, imitated", PERCENT.show(found(&made, "imitated")?));
    for (set, cards) in [("altered", given_cards), ("rolled", made_cards)] {
        let referred = |kind| {
            let (count, total) =
                (cards.number(kind, "count").ok()?, cards.number(kind, "of").ok()?);
            Some(format!("{count} of {total} {kind}"))
        };
        let referred: Vec<_> =
            ["all altered", "natural"].into_iter().filter_map(referred).collect();
        block.fact(format!("Cards referred in `{set}/`"), referred.join("; "));
    }
    block.table(&given.titled("Percent flagged in `altered/`"));
    block.table(&made.titled("In `rolled/`, altered by the generator"));
    block.table(&seamless.titled("With no seams"));
    Ok(())
}

pub fn restoration(rig: &Rig, block: &mut Block) -> Outcome {
    let truth = rig.truth(rig.trials("rolled")?.iter().take(40))?;
    let [misses] = rig.study(&[&"restoration", &rig.gallery()?, &truth])?;
    let (whole, restored) =
        (misses.number("whole", "at rank 1")?, misses.number("restored", "at rank 1")?);
    let found = format!("{restored}, from {whole}");
    block.check("Rank-1 misses after restoration", found, "halved", 2.0 * restored <= whole);
    block.table(&misses);
    Ok(())
}
