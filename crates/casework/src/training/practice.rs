//! The practice case, its gallery and its evaluation set. All are generated, the same every time.

use engine::evaluation::Trial;
use engine::formats::ImageFormat;
use engine::gallery::{Details, Gallery, Latent, Submission};
use engine::print::{ANALYSIS_PPI, Markup, Position, Print};
use engine::progress::Progress;
use engine::synth::{Finger, Grade, Staging};
use engine::{formats, gallery};
use rayon::prelude::*;

use crate::{Case, Command, Error, Evidence, MarkId, Purpose, Settings};

const SEED: u64 = 2;
/// Fingers from this number on have no print in the gallery.
const ENROLLED: u64 = 50;
/// The finger whose mark lies across others.
const STRANGER: u64 = ENROLLED + 40;
const MATED_TRIALS: u64 = 48;
const MATELESS_TRIALS: u64 = 6;

/// How a finger left its mark.
#[derive(Clone, Copy)]
enum Scene {
    /// Large, and easy to examine.
    Clear,
    /// A part of the finger, on any clutter.
    Alone(Staging),
    /// Under the stranger's mark on printed lines. The number tells one such scene from another.
    Crossed(u64, Staging),
}

const RIVALS: Staging = Staging {
    radius: 150.0,
    stray: 25.0,
    severity: 0.2,
    lines: Some((12.0, 0.25)),
    crime_scene: false,
};
const POOR: Staging =
    Staging { radius: 70.0, stray: 20.0, severity: 0.6, lines: Some((12.0, 0.4)), ..RIVALS };
const PARTIAL: Staging =
    Staging { radius: 100.0, stray: 30.0, severity: 0.35, lines: None, crime_scene: false };
// Among only fifty prints, a mark must be very small before it has close rivals.
const SOILED: Staging = Staging { radius: 46.0, severity: 0.5, crime_scene: true, ..PARTIAL };
const FRAGMENT: Staging = Staging { radius: 45.0, severity: 0.4, lines: Some((12.0, 0.3)), ..POOR };

/// The marks of the case. The names give nothing away. A was picked because its two marks come
/// apart cleanly, and D because its mate comes first only while its core is well placed.
const MARKS: [(&str, u64, Scene); 4] = [
    ("Practice A", 8, Scene::Crossed(0, RIVALS)),
    ("Practice B", 16, Scene::Clear),
    ("Practice C", ENROLLED + 20, Scene::Clear),
    ("Practice D", 17, Scene::Crossed(65, POOR)),
];

/// The groups of the evaluation set. The fingers take them in turn, and none is picked.
const GROUPS: [(Grade, Scene); 3] = [
    (Grade::Good, Scene::Alone(PARTIAL)),
    (Grade::Bad, Scene::Alone(SOILED)),
    (Grade::Ugly, Scene::Crossed(0, FRAGMENT)),
];

/// A finger of the practice population. The gallery holds the first rolled print of the first fifty.
pub fn finger(number: u64) -> Finger {
    Finger::new(SEED, number)
}

fn latent(name: &str, number: u64, scene: Scene) -> (Print, Markup) {
    let source = finger(number);
    let impression = match scene {
        Scene::Clear => source.latent(0, Grade::Good),
        Scene::Alone(staging) => source.staged(0, &staging, None),
        Scene::Crossed(index, staging) => source.staged(index, &staging, Some(&finger(STRANGER))),
    };
    (Print { name: name.into(), ..impression.print }, impression.markup)
}

/// Subjects have ten fingers each.
fn details(finger: u64) -> (String, Details) {
    let (subject, position) = (format!("S{:02}", finger / 10 + 1), (finger % 10 + 1) as u8);
    (
        format!("{subject}-{position:02}"),
        Details { subject: Some(subject), finger: Position::from_code(position) },
    )
}

/// The crossed marks come marked up, as examples; the clear ones are left to the examiner.
pub fn case(examiner: &str) -> Result<Case, Error> {
    let mut case = Case::new(examiner, Purpose::Practice)?;
    let settings = Settings { title: "Practice".into(), ..Default::default() };
    case.apply(Command::Settings(settings))?;
    let latents: Vec<_> =
        MARKS.par_iter().map(|&(name, finger, scene)| latent(name, finger, scene)).collect();
    for ((print, markup), (.., scene)) in latents.into_iter().zip(MARKS) {
        let markup = if matches!(scene, Scene::Clear) { Markup::default() } else { markup };
        case.add_latent(Evidence::of_print(print)?.with_markup(markup))?;
    }
    Ok(case)
}

/// The name of the gallery print from the same finger as a practice mark, if there is one.
pub fn mate(case: &Case, mark: MarkId) -> Option<String> {
    let original = case.original(case.mark(mark).ok()?.image).ok()?;
    let name = formats::print_name(original.file_name.as_ref());
    let (_, finger, _) = MARKS.iter().find(|mark| mark.0 == name)?;
    (case.purpose == Purpose::Practice && *finger < ENROLLED).then(|| details(*finger).0)
}

pub fn gallery(progress: &Progress) -> Result<Gallery, gallery::Error> {
    progress.start(ENROLLED as usize);
    let submission = |number| {
        progress.check()?;
        let print = finger(number).rolled(0).print;
        let png = formats::encode_image(ImageFormat::Png, &print.pixels, Some(ANALYSIS_PPI))?;
        let (name, details) = details(number);
        progress.advance(1);
        Ok(Submission { details, ..Submission::bytes(name, png) })
    };
    let submissions: Vec<_> =
        (0..ENROLLED).into_par_iter().map(submission).collect::<Result<_, gallery::Error>>()?;
    let gallery = Gallery::in_memory("(built in)")?;
    gallery.set_practice(true)?;
    gallery.enroll(&submissions, progress)?;
    progress.check()?;
    Ok(gallery)
}

fn trial_fingers() -> impl Iterator<Item = (String, u64, (Grade, Scene))> {
    let fingers = (0..MATED_TRIALS).chain(ENROLLED..ENROLLED + MATELESS_TRIALS);
    fingers.zip(1..).map(|(finger, number)| {
        (format!("Trial {number:02}"), finger, GROUPS[finger as usize % GROUPS.len()])
    })
}

/// Latents with known answers in [`gallery`], for [`trial_latent`] to draw.
pub fn trials() -> Vec<Trial> {
    let trial = |(latent, finger, (grade, _)): (String, u64, (Grade, Scene))| Trial {
        latent,
        path: None,
        mate: (finger < ENROLLED).then(|| details(finger).0),
        group: Some(grade.name().into()),
    };
    trial_fingers().map(trial).collect()
}

pub fn trial_latent(trial: &Trial) -> Result<Latent, String> {
    let found = trial_fingers().find(|(name, ..)| *name == trial.latent);
    let (name, finger, (_, scene)) = found.ok_or("not a practice latent")?;
    let (print, markup) = latent(&name, finger, scene);
    Ok(Latent { name, print: Some(print), markup, guidance: Default::default() })
}
