//! The practice case, its gallery and its evaluation set. All are generated, the same every time.

use engine::evaluation::Trial;
use engine::formats::ImageFormat;
use engine::gallery::{Details, Gallery, Latent, Submission};
use engine::print::{ANALYSIS_PPI, Markup, Position, Print};
use engine::progress::Progress;
use engine::synth::{Finger, Grade};
use engine::{formats, gallery};
use rayon::prelude::*;

use crate::{Case, Command, Error, Evidence, MarkId, Purpose, Settings};

const SEED: u64 = 2;
/// Fingers from this number on have no print in the gallery.
const ENROLLED: u64 = 50;
const MATED_TRIALS: u64 = 24;
const MATELESS_TRIALS: u64 = 6;

/// The marks of the case. The names give nothing away.
const MARKS: [(&str, u64, Grade); 4] = [
    ("Practice A", 5, Grade::Bad),
    ("Practice B", 16, Grade::Good),
    ("Practice C", ENROLLED + 20, Grade::Good),
    ("Practice D", 2, Grade::Bad),
];

/// A finger of the practice population. The gallery holds the first rolled print of the first fifty.
pub fn finger(number: u64) -> Finger {
    Finger::new(SEED, number)
}

fn latent(name: &str, finger: u64, grade: Grade) -> (Print, Markup) {
    let impression = Finger::new(SEED, finger).latent(0, grade);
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

/// The first mark comes marked up, as an example; the others are left to the examiner.
pub fn case(examiner: &str) -> Result<Case, Error> {
    let mut case = Case::new(examiner, Purpose::Practice)?;
    let settings = Settings { title: "Practice".into(), ..Default::default() };
    case.apply(Command::Settings(settings))?;
    let latents: Vec<_> =
        MARKS.par_iter().map(|&(name, finger, grade)| latent(name, finger, grade)).collect();
    for (index, (print, markup)) in latents.into_iter().enumerate() {
        let markup = if index == 0 { markup } else { Markup::default() };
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
    let submission = |finger| {
        progress.check()?;
        let print = Finger::new(SEED, finger).rolled(0).print;
        let png = formats::encode_image(ImageFormat::Png, &print.pixels, Some(ANALYSIS_PPI))?;
        let (name, details) = details(finger);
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

fn trial_fingers() -> impl Iterator<Item = (String, u64, Grade)> {
    let fingers = (0..MATED_TRIALS).chain(ENROLLED..ENROLLED + MATELESS_TRIALS);
    fingers.zip(1..).map(|(finger, number)| {
        (format!("Trial {number:02}"), finger, Grade::ALL[finger as usize % 3])
    })
}

/// Latents with known answers in [`gallery`], for [`trial_latent`] to draw.
pub fn trials() -> Vec<Trial> {
    let trial = |(latent, finger, grade): (String, u64, Grade)| Trial {
        latent,
        path: None,
        mate: (finger < ENROLLED).then(|| details(finger).0),
        group: Some(grade.name().into()),
    };
    trial_fingers().map(trial).collect()
}

pub fn trial_latent(trial: &Trial) -> Result<Latent, String> {
    let found = trial_fingers().find(|(name, ..)| *name == trial.latent);
    let (name, finger, grade) = found.ok_or("not a practice latent")?;
    let (print, markup) = latent(&name, finger, grade);
    Ok(Latent { name, print: Some(print), markup, guidance: Default::default() })
}
