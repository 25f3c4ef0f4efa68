//! The report: what was asked, what was found, and how far it can be relied on.

use std::collections::BTreeMap;

use engine::print::{Operation, Scale, ScaleSource, Step};

use super::Block;
use super::wording::{self, by_sentence, day};
use crate::{Case, Conclusion, Mark, Opinion, Outcome, Value};

pub(super) const TITLE: &str = "Friction ridge report";

const LIMITS: &str = "Conclusions are the examiners' opinions, not statements of certainty. The software \
    proposes no conclusion. A mark does not show when or how it was left. Excluding a print does not \
    exclude its person, and a candidate that was not viewed has not been excluded. Times come from \
    the computer's clock. The bench notes give the images, the features and every step.";

pub fn summary(case: &Case) -> Vec<Block> {
    let opinions: Vec<_> =
        case.reported().map(|mark| wording::opinion_or_draft(case, mark)).collect();
    let settings = &case.settings;
    let address = case.profile.as_ref().map_or("", |profile| &profile.address);
    let mut blocks = vec![
        Block::Chapter(wording::title(case, TITLE)),
        Block::facts([
            ("Laboratory", format!("{}\n{address}", settings.laboratory).trim().into()),
            ("Standing", wording::overall_standing(case)),
            ("Salvage", case.salvage_notice()),
            ("Missing entries", case.shortfall_notice()),
            ("Practice", wording::practice(case)),
            ("Requested by", settings.requested_by.clone()),
            ("Request", settings.request.clone()),
            ("Information given", settings.context.clone()),
            ("Persons", persons(&opinions)),
        ]),
        Block::Heading("Conclusions".into()),
        Block::Table(
            vec![
                ("Mark, exhibit and place", 0.32),
                ("The examiner's opinion", 0.48),
                ("Standing", 0.2),
            ],
            opinions.iter().map(|opinion| row(case, opinion)).collect(),
        ),
        Block::Text(meanings(&opinions)),
    ];
    let verifications = |opinion: &Opinion| {
        case.reviews(opinion.mark).map(|review| wording::verification(case, review)).collect()
    };
    for (heading, rows) in [
        ("To be noted", by_sentence(&opinions, |opinion| cautions(case, opinion))),
        ("The images", by_sentence(&opinions, |opinion| changed_images(case, opinion))),
        ("Signatures", by_sentence(&opinions, |opinion| Vec::from_iter(signature(case, opinion)))),
        ("Verification", by_sentence(&opinions, verifications)),
        ("The software's help", by_sentence(&opinions, |opinion| opinion.statement.help.clone())),
    ] {
        if !rows.is_empty() {
            let table = Block::Table(vec![("Marks", 0.2), ("", 0.8)], rows);
            blocks.extend([Block::Heading(heading.into()), table]);
        }
    }
    let roster = case.profile.as_ref().map(|profile| {
        format!(" Keys were held against the laboratory profile {}.", profile.digest().short())
    });
    blocks.extend([
        Block::Heading("Limits".into()),
        Block::Text(format!("{LIMITS} {}.{}", case.signed_extent(), roster.unwrap_or_default())),
    ]);
    blocks
}

fn is_signed(opinion: &Opinion) -> bool {
    opinion.stamp.entry > 0
}

fn row(case: &Case, opinion: &Opinion) -> Vec<String> {
    let statement = &opinion.statement;
    let mark = [&*statement.mark.label, &statement.notes.exhibit, &statement.notes.found_at];
    let mut said = match statement.value {
        Some(Value::NoValue) => vec!["Of no value: too little detail to compare".into()],
        Some(Value::NotAPrint) => vec!["Not a print".into()],
        Some(Value::Identification) => statement.conclusions(),
        Some(Value::ExclusionOnly) => {
            [vec!["Of value for exclusion only".into()], statement.conclusions()].concat()
        }
        None => [vec!["Value not decided".into()], statement.conclusions()].concat(),
    };
    let mut standing = wording::standing(case, opinion.mark);
    if is_signed(opinion) {
        standing += &format!("\nOpinion {}", opinion.stamp.hash.short());
        let is_flagged = !case.cautions(opinion).is_empty();
        said.extend(is_flagged.then(|| "See \"To be noted\" below".into()));
    } else {
        said.insert(0, "Not signed".into());
    }
    let mark: Vec<_> = mark.into_iter().filter(|line| !line.trim().is_empty()).collect();
    vec![mark.join("\n"), said.join("\n"), standing]
}

/// Those who were named in the case, and candidates who were not simply set aside.
fn persons(opinions: &[Opinion]) -> String {
    let all = opinions.iter().flat_map(|opinion| &opinion.statement.persons);
    let of_interest =
        all.filter(|it| it.is_named_in_case || matches!(it.outcome, Outcome::Concluded(_)));
    // A draft's neutral label beside the name would tell who it stands for.
    let named = of_interest.filter_map(|it| Some(((it.number, &it.name), it.role?)));
    let named: BTreeMap<_, _> = named.collect();
    let listed = named
        .iter()
        .map(|((_, name), role)| format!("{name} ({})", role.to_string().to_lowercase()));
    listed.collect::<Vec<_>>().join("; ")
}

/// What the words in the table mean. Only those that it uses are explained.
fn meanings(opinions: &[Opinion]) -> String {
    let prints = || opinions.iter().flat_map(|opinion| &opinion.statement.prints);
    let persons =
        || opinions.iter().flat_map(|it| &it.statement.persons).filter(|it| it.is_named_in_case);
    let uses = |conclusion| prints().any(|print| print.conclusion == Some(conclusion));
    let all = [
        (
            uses(Conclusion::Identification),
            "Identification: in the examiner's opinion, the person who gave that print left the mark.",
        ),
        (
            uses(Conclusion::SupportForSame) || uses(Conclusion::SupportForDifferent),
            "Support: the detail points that way, but is not enough to identify or exclude.",
        ),
        (uses(Conclusion::Inconclusive), "Inconclusive: the comparison could not decide."),
        (
            persons().any(|person| person.outcome == Outcome::Excluded),
            "Excluded: all the person's skin that could have left the mark was compared, and in the \
             examiner's opinion none of it did.",
        ),
        (
            persons().any(|person| matches!(person.outcome, Outcome::Incomplete { .. })),
            "Incomplete: the person cannot be excluded until the missing prints are compared.",
        ),
    ];
    all.into_iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(" ")
}

/// Whatever was done to the mark or a compared print that goes beyond its tones and its turn.
fn changed_images(case: &Case, opinion: &Opinion) -> Vec<String> {
    let concluded = opinion.statement.prints.iter().filter(|it| it.conclusion.is_some());
    let prints = concluded.filter_map(|it| {
        Some((format!("The print of {}", it.source()), opinion.prints.get(&it.id)?))
    });
    let images = [("The mark".to_owned(), &*opinion.examined)].into_iter().chain(prints);
    let sentences = |(name, image): (String, &Mark)| {
        let (markup, mut changes) = (image.markup(), Vec::new());
        changes.extend(Step::in_force(&markup.steps).iter().filter_map(|step| match step.apply {
            Operation::Perspective { .. } => {
                Some("was corrected for perspective, from measurements on its own image")
            }
            Operation::Cylinder { .. } => {
                Some("was unrolled from a curved surface, from measurements on its own image")
            }
            _ => None,
        }));
        let scale = Scale::in_force(case.originals[image.image.0].scale, markup);
        let others = [
            (image.adjustments.mirrored, "was examined as a mirror image"),
            (
                image.processed.is_some(),
                "was examined in a copy that another program had processed",
            ),
            (
                scale.is_some_and(|scale| scale.source == ScaleSource::Estimate),
                "has a scale that was estimated from its ridges, not measured",
            ),
        ];
        changes.extend(others.into_iter().filter(|it| it.0).map(|it| it.1));
        changes.into_iter().map(move |change| format!("{name} {change}"))
    };
    images.flat_map(sentences).collect()
}

/// With the opinions that this one superseded.
fn cautions(case: &Case, opinion: &Opinion) -> Vec<String> {
    if !is_signed(opinion) {
        return Vec::new();
    }
    let earlier =
        case.opinions.iter().filter(|it| it.mark == opinion.mark && it.stamp != opinion.stamp);
    let superseded = earlier.map(|Opinion { stamp, statement, .. }| {
        let (hash, said) = (stamp.hash.short(), statement.conclusions().join(". "));
        let (by, day, value) = (&stamp.examiner, day(stamp), statement.decision());
        format!("This supersedes opinion {hash}, which {by} signed on {day}: {value}. {said}.")
    });
    case.cautions(opinion).into_iter().chain(superseded).collect()
}

fn signature(case: &Case, opinion: &Opinion) -> Option<String> {
    let Opinion { stamp, seal, .. } = opinion;
    is_signed(opinion).then(|| {
        format!(
            "Signed by {} on {}\n({})",
            stamp.examiner,
            day(stamp),
            wording::key(case, seal.as_deref(), stamp)
        )
    })
}
