//! Cases: the record, the file, review, training and the report.

mod agencies;
mod file;
mod growth;
mod help;
mod ledger;
mod nine_marks;
mod opinions;
mod persons;
mod record;
mod repeats;
mod report;
mod restoration;
mod review;
mod salvage;
mod signatures;
mod training;
mod worklist;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use casework::report::Block;
use casework::{
    Case, Command, Comparison, Conclusion, Edit, Evidence, Exemplar, Key, MarkId, Profile, Purpose,
    Returned, Value, View,
};
use engine::geometry::{Direction, Point};
use engine::print::{Markup, Minutia, MinutiaKind, Print, Scale, ScaleSource};
use engine::synth::{Finger, Grade, Impression};
use image::{GrayImage, Luma};

/// A good latent, a rolled print of its finger, and rolled prints of two other fingers.
static PRINTS: LazyLock<(Impression, [Impression; 3])> = LazyLock::new(|| {
    let fingers = [17, 3, 4].map(|number| Finger::new(2, number));
    (fingers[0].latent(0, Grade::Good), fingers.map(|finger| finger.rolled(0)))
});

/// Upright stripes, `period` pixels apart at 500 ppi. Quick, where no real ridges are needed.
fn stripes(name: &str, period: f32) -> Print {
    let tone = |x: u32, _| {
        Luma([(128.0 + 100.0 * (std::f32::consts::TAU * x as f32 / period).cos()) as u8])
    };
    let pixels = Arc::new(GrayImage::from_fn(400, 300, tone).into());
    Print { name: name.into(), pixels, scale: Scale::new(500.0, ScaleSource::File) }
}

fn evidence(name: &str, period: f32) -> Evidence {
    Evidence::of_print(stripes(name, period)).unwrap()
}

fn minutia(x: f32, y: f32) -> Minutia {
    let (direction, kind) = (Direction::from_degrees(30.0), MinutiaKind::Ending);
    Minutia { at: Point::new(x, y), direction, kind, confidence: 1.0 }
}

fn mark_up(case: &mut Case, mark: MarkId, view: View, change: impl FnOnce(&mut Markup)) {
    let mut markup = case.mark(mark).unwrap().markup().clone();
    change(&mut markup);
    case.edit(mark, Edit::Markup { markup, view }).unwrap();
}

/// A mark of value with a region and two minutiae, searched, and its four candidates.
fn searched_case() -> (Case, MarkId, Vec<MarkId>) {
    let mut case = Case::new("First Examiner", Purpose::Casework).unwrap();
    let mark = case.add_latent(evidence("window-sill", 9.0)).unwrap();
    mark_up(&mut case, mark, View::Original, |markup| {
        markup.roi.0 = [(180.0, 140.0), (260.0, 140.0), (260.0, 190.0)].map(Point::from).into();
        markup.minutiae = vec![minutia(240.0, 150.0), minutia(250.0, 170.0)];
    });
    case.edit(mark, Edit::Value(Some(Value::Identification))).unwrap();
    let candidate = |index: u8| {
        let source = Exemplar { subject: format!("Suspect {index}"), ..Exemplar::default() };
        (
            evidence(&format!("card-{index}"), 10.0 + f32::from(index)),
            source,
            87.25 - f32::from(index),
        )
    };
    let candidates = (0..4).map(candidate).collect();
    let list = Returned {
        standing_out: None,
        remarks: Vec::new(),
        gallery: "county-gallery".into(),
        size: 900,
        parameters: "defaults".into(),
        candidates,
    };
    let listed = case.record_search(mark, list).unwrap();
    (case, mark, listed)
}

fn conclude(case: &mut Case, mark: MarkId, against: MarkId, conclusion: Conclusion) {
    compare(case, mark, against, |it| {
        (it.conclusion, it.reason) = (Some(conclusion), "as seen".into())
    });
}

#[track_caller]
fn refused<T: std::fmt::Debug>(outcome: Result<T, impl std::fmt::Display>, words: &str) {
    let Err(error) = outcome else { panic!("accepted, but should say {words:?}") };
    assert!(error.to_string().contains(words), "{error}");
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// What `print` is in the last handout of `case`.
fn counterpart(case: &Case, print: MarkId) -> MarkId {
    MarkId(case.handouts.last().unwrap().aliases.iter().position(|it| it.mark == print).unwrap())
}

/// The same key whenever the name is the same.
fn key(name: &str) -> Key {
    static KEYS: Mutex<BTreeMap<String, Key>> = Mutex::new(BTreeMap::new());
    KEYS.lock().unwrap().entry(name.into()).or_insert_with(|| Key::generate(name).unwrap()).clone()
}

fn roster(names: &[&str]) -> Profile {
    let mut profile = Profile::default();
    names.iter().for_each(|name| profile.admit(&key(name).public().unwrap()).unwrap());
    profile
}

/// Under the key of whoever is at work, and with an answer to any challenge.
fn sign(case: &mut Case, mark: MarkId) {
    case.sign(mark, "for the test", Some(&key(&case.examiner))).unwrap();
}

fn relabel(case: &mut Case, print: MarkId, subject: &str, finger: &str) {
    let source = case.marks[print.0].exemplar.clone().unwrap();
    let source = Exemplar { subject: subject.into(), finger: finger.parse().ok(), ..source };
    case.edit(print, Edit::Source(source)).unwrap();
}

fn compare(case: &mut Case, mark: MarkId, against: MarkId, change: impl FnOnce(&mut Comparison)) {
    case.apply(Command::View { mark, against }).unwrap();
    let mut comparison = case.marks[mark.0].comparisons.get(&against).cloned().unwrap_or_default();
    change(&mut comparison);
    case.edit(mark, Edit::Compare { against, comparison }).unwrap();
}

fn words(blocks: Vec<Block>) -> String {
    let words = |block| match block {
        Block::Chapter(text) | Block::Heading(text) | Block::Text(text) => vec![text],
        Block::Facts(facts) => {
            facts.into_iter().map(|(caption, value)| format!("{caption}: {value}")).collect()
        }
        Block::Table(_, rows) => rows.iter().map(|row| row.join(" | ")).collect(),
        Block::Pictures(pictures) => pictures.into_iter().map(|(_, caption)| caption).collect(),
    };
    blocks.into_iter().flat_map(words).collect::<Vec<_>>().join("\n")
}

fn report_of(case: &Case) -> String {
    words(casework::report::summary(case))
}

fn notes_of(case: &Case) -> String {
    words(casework::report::notes(case).unwrap())
}

#[track_caller]
fn tells(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in\n{text}"));
}

#[track_caller]
fn omits(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(!text.contains(part), "{part:?} is in\n{text}"));
}

/// What a program of Poppler's prints about a PDF.
fn poppler(program: &str, options: &[&str], pdf: &std::path::Path) -> String {
    let mut command = std::process::Command::new(program);
    command.args(options).arg(pdf).args((program == "pdftotext").then_some("-"));
    String::from_utf8(command.output().expect("this test needs Poppler").stdout).unwrap()
}
