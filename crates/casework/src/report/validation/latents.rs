//! A validation, latent by latent: the difference from an earlier run, the outcomes and the hashes.

use crate::report::Block;
use crate::validation::{Conditions, Row, Shift, Validation};

fn score(score: Option<f32>) -> String {
    score.map_or("–".into(), |score| format!("{score:.1}"))
}

fn chance(chance: Option<f32>) -> String {
    match chance {
        None => "–".into(),
        Some(chance) if chance < 0.0001 => "<0.0001".into(),
        Some(chance) => format!("{chance:.4}"),
    }
}

pub(super) fn difference(validation: &Validation) -> Vec<Block> {
    let Some(difference) = &validation.difference else {
        let text =
            "No earlier run was given. A later run can be compared with this report's own file.";
        return vec![
            Block::Heading("Difference from an earlier run".into()),
            Block::Text(text.into()),
        ];
    };
    let [gained, lost] = difference.at_rank_one();
    let first = format!(
        "{gained} gained and {lost} lost. Two equally good runs would differ as much with a \
         probability of {:.3} (McNemar's exact test)",
        difference.p_value()
    );
    let mut facts =
        vec![("Earlier run", format!("{}\n{}", difference.file.name, difference.file.sha256))];
    facts.extend(match difference.conditions.as_ref().zip(validation.run.conditions.as_ref()) {
        Some((before, now)) => conditions(before, now),
        None => vec![(
            "Conditions",
            "A table of outcomes does not record its software, settings or data".into(),
        )],
    });
    facts.extend([("Latents", difference.to_string()), ("Mates at rank 1", first)]);

    let changed =
        difference.shared.iter().filter(|it| it.shift != Shift::Same || !it.account.is_empty());
    let changed = changed.map(|change| {
        let (before, now) = (&change.before, &change.now);
        let colon = if change.account.is_empty() { "" } else { ": " };
        vec![
            now.latent.clone(),
            format!("{} → {}", before.place(), now.place()),
            format!("{} → {}", score(before.mate_score), score(now.mate_score)),
            format!("{} → {}", score(before.non_mate_score), score(now.non_mate_score)),
            format!("{}{colon}{}", change.shift, change.account),
        ]
    });
    let alone = |row: &Row, run: &str| {
        let mate = row.mate.as_ref().map_or("no mate".into(), |mate| format!("the mate {mate}"));
        let [mates, others] = [row.mate_score, row.non_mate_score].map(score);
        vec![row.latent.clone(), row.place(), mates, others, format!("Only in {run}, with {mate}")]
    };
    let gone = difference.only_earlier.iter().map(|row| alone(row, "the earlier run"));
    let new = difference.only_now.iter().map(|row| alone(row, "this run"));
    let rows: Vec<_> = gone.chain(new).chain(changed).collect();
    let columns = vec![
        ("Latent", 0.16),
        ("Mate's rank", 0.19),
        ("Mate's score", 0.15),
        ("Best non-mate", 0.15),
        ("Change", 0.35),
    ];
    let rest = match rows.is_empty() {
        true => "Every latent has the rank and the scores that it had.",
        false => {
            "A latent that lost anything counts as worse. Those not listed have the rank and the scores that they had."
        }
    };
    vec![
        Block::Chapter("Difference from the earlier run".into()),
        Block::facts(facts),
        Block::Text(rest.into()),
        Block::Table(columns, rows),
    ]
}

fn conditions(before: &Conditions, now: &Conditions) -> Vec<(&'static str, String)> {
    let said = |same: bool, was: String| {
        if same { "The same".into() } else { format!("CHANGED. It was: {was}") }
    };
    let same_program = before.program.is_some() && before.program == now.program;
    let program = before.program.as_ref().map_or("not hashed".into(), ToString::to_string);
    let gallery = format!("{} prints\n{}", before.prints, before.gallery);
    vec![
        ("Its date", before.day.clone()),
        ("Software", said(same_program, format!("{}\n{program}", before.software))),
        ("Settings", said(before.settings == now.settings, before.settings.clone())),
        ("Gallery", said(before.gallery == now.gallery, gallery)),
    ]
}

pub(super) fn every_latent(Validation { outcomes, run, .. }: &Validation) -> Vec<Block> {
    let rows = outcomes.iter().zip(&run.rows).map(|(outcome, row)| {
        vec![
            row.latent.clone(),
            row.mate.clone().unwrap_or_default(),
            outcome.trial.group.clone().unwrap_or_default(),
            row.place(),
            score(row.mate_score),
            chance(row.mate_chance),
            score(row.non_mate_score),
            chance(row.non_mate_chance),
        ]
    });
    let columns = vec![
        ("Latent", 0.17),
        ("Mate", 0.19),
        ("Group", 0.11),
        ("Rank", 0.1),
        ("Score", 0.08),
        ("Chance", 0.1),
        ("Best non-mate", 0.14),
        ("Its chance", 0.11),
    ];
    let mut blocks =
        vec![Block::Chapter("Every latent".into()), Block::Table(columns, rows.collect())];
    let warnings = outcomes.iter().filter(|outcome| !outcome.warnings.is_empty());
    let warnings: Vec<_> =
        warnings.map(|it| vec![it.trial.latent.clone(), it.warnings.join("\n")]).collect();
    if !warnings.is_empty() {
        blocks.push(Block::Heading("Warnings on latents that were searched and counted".into()));
        blocks.push(Block::Table(vec![("Latent", 0.17), ("Warning", 0.83)], warnings));
    }
    blocks
}

pub(super) fn hashes(Validation { inputs, .. }: &Validation) -> Vec<Block> {
    let files = inputs.every_file().into_iter();
    let rows: Vec<_> = files.map(|file| vec![file.name.clone(), file.sha256.to_string()]).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let text =
        "The hash of the latents on the first page is that of this list, as sha256sum prints it.";
    vec![
        Block::Heading("The SHA-256 of each file".into()),
        Block::Text(text.into()),
        Block::Table(vec![("File", 0.3), ("SHA-256", 0.7)], rows),
    ]
}
