//! The statistical models, against published values and independent fits.

use engine::stats::{Rate, Z_95};
use lab::studies::persistence::Published;

use crate::Outcome;
use crate::block::Target::AtMost;
use crate::block::{Block, Unit};
use crate::rig::Rig;
use crate::searches::counted;
use crate::sheet::Sheet;

/// Prabhakar's (2001) cells, minutiae in each print, correspondences, and their probability.
const PROBABILITIES: [(u32, u32, u32, &str); 8] = [
    (104, 26, 26, "5.27e-40"),
    (104, 26, 12, "3.87e-9"),
    (176, 36, 36, "5.47e-59"),
    (176, 36, 12, "6.10e-8"),
    (248, 46, 46, "1.33e-77"),
    (248, 46, 12, "5.86e-7"),
    (70, 12, 12, "1.22e-20"),
    (70, 12, 8, "6.19e-10"),
];

/// The relative difference within which two numbers agree to three digits.
const THREE_DIGITS: f64 = 5e-4;

pub fn individuality(rig: &Rig, block: &mut Block) -> Outcome {
    let mut sheet = Sheet::new("", &["M", "m = n", "q", "Published", "Ridgeline"]);
    for (cells, minutiae, matched, published) in PROBABILITIES {
        let [cells, minutiae, matched] = [cells, minutiae, matched].map(|n| n.to_string());
        let text = rig.run(&[
            &"stats",
            &"individuality",
            &"--cells",
            &cells,
            &"--probe",
            &minutiae,
            &"--exemplar",
            &minutiae,
            &"--matched",
            &matched,
        ])?;
        let found: f64 = text.split_whitespace().last().ok_or("no result")?.parse()?;
        sheet.rows.push(vec![cells, minutiae, matched, published.into(), format!("{found:.2e}")]);
    }
    let equal = Rate::of(sheet.rows.iter().map(|row| row[3] == row[4]));
    block.check("Values equal to three digits", counted(equal), "all", equal.count == equal.total);
    block.table(&sheet);
    Ok(())
}

pub fn persistence(rig: &Rig, block: &mut Block) -> Outcome {
    let peer = rig.peer("mixed_models.py", &[&rig.binary])?;
    let value = |check: &str| -> Outcome<f64> {
        let row = peer.rows().find(|row| row.get("check") == check);
        Ok(row.ok_or(format!("the peer did not report `{check}`"))?.number("value")?)
    };
    for (name, check) in [
        ("Difference from statsmodels, seven linear models", "linear"),
        ("Difference from statsmodels, 15,000 subjects", "large"),
        ("Difference from a grid integration, logistic model", "logistic"),
    ] {
        let (gap, target) = (value(check)?, format!("under {THREE_DIGITS:e}"));
        block.check(name, format!("{gap:.1e}"), target, gap < THREE_DIGITS);
    }
    let (ours, theirs) = (value("our seconds")?, value("their seconds")?);
    let times = format!("{ours:.3} s against {theirs:.1} s");
    let name = "A fit to 15,000 subjects, beside statsmodels";
    block.check(name, times, "a tenth of its time", ours <= theirs / 10.0);

    let fit = rig.csv(&[
        &"stats",
        &"persistence",
        &"--simulate=15000",
        &"--from=BT",
        &"--bootstrap=200",
    ])?;
    let (mut sheet, mut worst) = (Sheet::new("", &["Parameter", "Published", "Fitted"]), 0.0_f64);
    for (row, published) in fit.rows().zip(Published::BT.parameters()) {
        let error = (row.number::<f64>("95% high")? - row.number::<f64>("95% low")?) / (2.0 * Z_95);
        worst = worst.max((row.number::<f64>("estimate")? - published).abs() / error);
        sheet.rows.push(vec![
            row.get("parameter").into(),
            published.to_string(),
            row.get("estimate").into(),
        ]);
    }
    let errors = Unit { decimals: 1, suffix: " standard errors" };
    block.figure("Farthest parameter from the published one", worst, errors, AtMost(3.0));
    block.table(&sheet);
    Ok(())
}
