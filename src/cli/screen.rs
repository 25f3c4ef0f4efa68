use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

use engine::analysis::load_exemplars;
use engine::cards;
use engine::formats::Item;
use engine::gallery::Error;
use engine::pattern::alteration::{Detector, Finding};
use engine::pattern::{Fingerprintness, Screening};

use super::altered::DetectorChoice;
use super::classify::read_model;
use super::{Console, Outcome};

/// Check that each image is a fingerprint, and whether its skin looks altered
///
/// Each measure runs from 0 to 1, with the decision at 0.5. A high `altered` asks for a
/// person's look: injury and disease change ridges too.
#[derive(clap::Args)]
pub struct Args {
    /// Images, ANSI/NIST transactions or folders
    #[arg(required = true, value_name = "PRINT")]
    prints: Vec<PathBuf>,
    /// A model from `ridgeline train fingerprintness` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    detector: DetectorChoice,
    /// The prints are the ten fingers of one subject. A transaction names its subject itself
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    args.detector.with(|detector| screen(&args, detector, console))?
}

fn screen(args: &Args, detector: Detector, console: &Console) -> Outcome {
    let own: Option<Fingerprintness> = args.model.as_deref().map(read_model).transpose()?;
    let model = own.as_ref().unwrap_or(Fingerprintness::shipped()?);
    let screen = |item: Item| -> Outcome<_> {
        // A card's slaps show fingers that it also has rolled.
        let rolled = item.finger.is_none_or(|finger| finger.is_finger()) && !item.latent;
        let subject = args.subject.clone().or(item.subject).filter(|_| rolled);
        let print = item.print.ok_or(Error::NoImage)?;
        let parts = (item.finger, &item.segments[..]);
        Ok((cards::screen(model, detector, (&print, &item.markup), parts)?, subject))
    };
    let mut subjects = BTreeMap::<String, Vec<f32>>::new();
    let mut table = console.table(&[&["print"], Screening::COLUMNS].concat());
    console.each_print("Screening", &args.prints, load_exemplars, screen, |name, done| {
        let ((found, fingers), subject) = done;
        for (finger, own) in &fingers {
            Finding::flag(own.altered)
                .inspect(|flag| console.warn(name, format!("its {finger} {flag}")));
        }
        if let Some(subject) = subject {
            let whole = fingers.is_empty().then_some(found.altered);
            let scores = fingers.iter().map(|(_, own)| own.altered).chain(whole);
            subjects.entry(subject).or_default().extend(scores);
        }
        let mut cells = vec![name.to_owned()];
        cells.extend(found.values().into_iter().map(|value| table.score(value)));
        Ok(table.row(&cells.iter().map(|cell| cell as &dyn Display).collect::<Vec<_>>())?)
    })?;
    table.finish()?;
    for (subject, scores) in subjects {
        let (flagged, least) = (Finding::flagged(&scores), Finding::FINGERS_TO_REFER);
        let decision = match Finding::refers_subject(&scores) {
            true => "a person should look at these hands".to_owned(),
            false => format!("fewer than the {least} that refer a subject"),
        };
        console.note(format_args!(
            "Subject {subject}: {flagged} of {} prints flagged; {decision}",
            scores.len()
        ));
    }
    Ok(())
}
