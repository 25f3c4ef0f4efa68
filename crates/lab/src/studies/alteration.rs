//! How many altered prints the detectors find, kind by kind.

use std::collections::BTreeSet;

use engine::analysis::{self, Exemplar};
use engine::evaluation::charts;
use engine::learn::{Example, cross_validate};
use engine::pattern::alteration::{
    AlterationDetector, AlterationMaps, Finding, HistogramDetector, YoonMaps,
};
use engine::print::{Markup, Print};
use engine::progress::Progress;
use engine::render::{Axis, Chart};
use engine::stats::{Rate, Sample};
use engine::synth::{Alteration, Surgery};

use super::error_rates::roc;
use super::{Collection, Findings, Listing, StudyError};

const NATURAL: &str = "natural";
/// Imitation is made to pass for natural, and sets without it are compared by this row.
const BUT_IMITATED: &str = "all but imitated";
const FALSE_ALARMS: f64 = 0.02;
const FOLDS: usize = 10;

struct Judged {
    finger: String,
    kind: String,
    score: f32,
    histograms: Vec<f32>,
}

impl Judged {
    fn is_altered(&self) -> bool {
        self.kind != NATURAL && self.kind != Alteration::Sham.name()
    }
}

/// Whether one print looks altered, from the scores of Ridgeline's detector and of Yoon's.
pub fn answer(own: f32, yoons: f32) -> String {
    let verdict = match own >= 0.5 {
        true => format!("This print {}", Finding::FLAG),
        false => "Nothing here is flagged, though skilful surgery can pass".into(),
    };
    format!(
        "{verdict}. Ridgeline's detector gives {own:.2} and Yoon's {yoons:.2}, where 0.5 raises a flag."
    )
}

/// With `surgery`, the prints are natural and the generator alters each in every way. Without, they
/// are named `FINGER-KIND`, and the kind of the untouched ones is `natural`.
pub fn study(
    collection: &Collection,
    detector: &AlterationDetector,
    surgery: Option<Surgery>,
    progress: &Progress,
) -> Result<Findings, StudyError> {
    let mut findings = Findings::new(collection.source.clone());
    let judge = |finger: &str, kind: &str, print: &Print, markup: &Markup| {
        let exemplar = Exemplar::read(print, markup)?;
        let (finger, kind) = (finger.to_owned(), kind.to_lowercase());
        Ok::<_, analysis::Error>(Judged {
            finger,
            kind,
            score: detector.examine(&AlterationMaps::new(&exemplar)?).score,
            histograms: YoonMaps::new(&exemplar)?.histograms(),
        })
    };
    let prints = collection.each(&mut findings.problems, progress, |place, print, markup| {
        let Some(surgery) = surgery else {
            let (finger, kind) = print.name.rsplit_once('-').unwrap_or((&print.name, NATURAL));
            return Ok(vec![judge(finger, kind, print, markup)?]);
        };
        let surgery = Surgery { seed: surgery.seed.wrapping_add(place as u64), ..surgery };
        let kinds = Alteration::ALL.into_iter().chain(surgery.seams.then_some(Alteration::Sham));
        let altered = kinds.map(|kind| {
            judge(&print.name, kind.name(), &kind.apply(print, &surgery).print, markup)
        });
        [judge(&print.name, NATURAL, print, markup)].into_iter().chain(altered).collect()
    })?;
    let prints: Vec<Judged> = prints.into_iter().flat_map(|(_, judged)| judged).collect();
    if !(prints.iter().any(Judged::is_altered) && prints.iter().any(|print| print.kind == NATURAL))
    {
        let cause =
            findings.problems.first().map(|cause| format!(" ({cause})")).unwrap_or_default();
        return Err(StudyError::Unfit(format!(
            "the study needs prints named FINGER-natural and FINGER-KIND, or natural ones to alter{cause}"
        )));
    }

    let own: Vec<f32> = prints.iter().map(|print| print.score).collect();
    let train = |training: &[&Judged]| {
        let example = |print: &&Judged| Example {
            features: print.histograms.clone(),
            label: usize::from(print.is_altered()),
        };
        HistogramDetector::train(&training.iter().map(example).collect::<Vec<_>>(), progress)
    };
    let published = cross_validate(
        &prints,
        |print| print.finger.clone(),
        FOLDS,
        train,
        |svm, print| svm.score(&print.histograms),
    )?;
    let shipped = HistogramDetector::shipped()?;
    let built_in: Vec<f32> = prints.iter().map(|print| shipped.score(&print.histograms)).collect();
    findings.notes.push("Yoon's SVM is cross-validated over the fingers of this set, as in the dissertation. Ridgeline's detector and the built-in model of hers are not trained here.".into());
    findings.notes.extend(surgery.map(|_| "The generator made the alterations. A sham is a scar around skin that stays in place: finding it is a false alarm.".into()));
    report(&mut findings, &prints, [&own, &published, &built_in]);
    Ok(findings)
}

fn report(findings: &mut Findings, prints: &[Judged], detectors: [&[f32]; 3]) {
    let scores = |detector: &[f32], kind: &str| -> Vec<f32> {
        let belongs = |print: &Judged| match kind {
            "all altered" => print.is_altered(),
            BUT_IMITATED => print.is_altered() && print.kind != Alteration::Imitation.name(),
            _ => print.kind == kind,
        };
        prints
            .iter()
            .zip(detector)
            .filter(|(print, _)| belongs(print))
            .map(|(_, &score)| score)
            .collect()
    };
    let header = [
        "kind",
        "prints",
        "at 2% false alarms",
        "at 0.5",
        "Yoon's SVM at 2%",
        "Yoon's built-in at 2%",
        "Yoon's built-in at 0.5",
    ];
    let mut table = Listing::new("found", "Prints that are flagged, percent", header);
    let mut cards =
        Listing::of_rates("cards", "Subjects referred, taking each ten prints in order as a card");
    let mut chart = Chart::new(
        "Altered prints found",
        Axis::percent("False alarms").log(),
        Axis::percent("Found"),
    );
    let kinds: BTreeSet<&str> = prints.iter().map(|print| print.kind.as_str()).collect();
    let last = kinds.contains(Alteration::Imitation.name()).then_some(BUT_IMITATED);
    for kind in ["all altered"].into_iter().chain(kinds).chain(last) {
        let own = scores(detectors[0], kind);
        let [strict, published, built_in] = detectors.map(|detector| {
            let threshold = Sample::new(scores(detector, NATURAL)).threshold_for(FALSE_ALARMS);
            Sample::new(scores(detector, kind)).at_least(threshold.unwrap_or(f64::INFINITY))
        });
        if kind == "all altered" {
            let [own, hers] = [strict, published].map(|rate| 100.0 * rate.share());
            findings.notes.insert(0, format!("At 2% false alarms, Ridgeline's detector finds {own:.0}% of the altered prints and Yoon's finds {hers:.0}%."));
        }
        let flagged = |detector| Sample::new(scores(detector, kind)).at_least(0.5);
        let rates = [strict, flagged(detectors[0]), published, built_in, flagged(detectors[2])]
            .map(|rate| format!("{:.1}", 100.0 * rate.share()));
        table.row([kind.to_owned(), own.len().to_string()].into_iter().chain(rates));
        cards.rate(
            kind,
            Rate::of(own.as_chunks::<10>().0.iter().map(|card| Finding::refers_subject(card))),
        );
        let natural = scores(detectors[0], NATURAL);
        let both = own
            .iter()
            .map(|&score| (score, true))
            .chain(natural.iter().map(|&score| (score, false)));
        chart = chart.all_series(
            roc(both).filter(|_| kind != NATURAL).map(|curve| charts::roc_curve(kind, &curve)),
        );
    }
    findings.tables.extend([table, cards]);
    findings.chart("roc", chart);
}
