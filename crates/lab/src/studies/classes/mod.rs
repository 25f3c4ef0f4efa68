//! The pattern classifiers side by side: accuracy, confusion, rejects and consistency.

mod labelled;

use std::collections::BTreeMap;

use engine::learn;
use engine::learn::cross_validate;
use engine::pattern::{ClassModel, Classification, Design};
use engine::print::PatternClass;
use engine::progress::{Cancelled, Progress};
use engine::render::{Axis, Chart, Series};
use engine::stats::Rate;
pub use labelled::Labelled;
use labelled::Specimen;

use super::{Findings, Listing};

pub const FOLDS: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Format(#[from] engine::formats::Error),
    #[error(transparent)]
    Training(#[from] learn::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A design trained on the other folds, or `None` for the built-in model as it is.
pub type Entrant = Option<Design>;

type Answers = Vec<Option<Classification>>;

pub struct Study {
    labelled: Labelled,
    folds: usize,
    answers: Vec<(Entrant, Answers)>,
}

pub fn entrants() -> impl Iterator<Item = Entrant> {
    std::iter::once(None).chain(Design::ALL.map(Some))
}

pub fn entrant_name(entrant: Entrant) -> &'static str {
    entrant.map_or("built-in", Design::name)
}

/// As charts and sentences name it.
pub fn entrant_title(entrant: Entrant) -> &'static str {
    match entrant {
        None => "Built-in",
        Some(Design::Flow) => "Built-in, trained further",
        Some(Design::Knn) => "Nearest neighbours",
        Some(Design::Network) => "Neural network",
        Some(Design::Svm) => "Prabhakar's SVM",
        Some(Design::TwoStage) => "Two stages",
        Some(Design::Kristensen) => "Kristensen's SVM",
    }
}

impl Study {
    pub fn new(labelled: Labelled, folds: usize, progress: &Progress) -> Result<Self, Error> {
        let answer = |model: &ClassModel, print: &Specimen| {
            print.description(model.design()).map(|description| model.decide(description))
        };
        let shipped = ClassModel::shipped()?;
        let mut answers =
            vec![(None, labelled.prints.iter().map(|p| answer(shipped, p)).collect())];
        progress.start(Design::ALL.len());
        for design in Design::ALL {
            let train = |prints: &[&Specimen]| labelled::train(design, prints, progress);
            let finger = |print: &Specimen| print.finger.clone();
            answers.push((
                Some(design),
                cross_validate(&labelled.prints, finger, folds, train, answer)?,
            ));
            progress.advance(1);
        }
        Ok(Self { labelled, folds, answers })
    }

    /// The confusion matrix and the rates are `chosen`'s, rejecting confidences below `reject`.
    pub fn findings(&self, chosen: Entrant, reject: f32) -> Findings {
        let mut findings = Findings::new(self.labelled.source.clone());
        findings.problems = self.labelled.problems.clone();
        findings.notes = vec![
            self.answer(),
            format!("The built-in classifier has seen none of these prints. The others are trained on them, in {} folds by finger.", self.folds),
            "Accuracy is among the prints not rejected. Four classes merge the arches; Kristensen's four leave plain arches out.".into(),
            "The papers' figures are on other prints. Prabhakar's accept either of two labels, after 1.8% rejects.".into(),
        ];
        let columns = [
            "classifier",
            "5 classes",
            "paper's 5",
            "4 classes",
            "paper's 4",
            "rejected",
            "same class",
        ];
        let mut accuracy = Listing::new("accuracy", "Accuracy, in percent", columns);
        let (x, y) = (Axis::percent("Prints rejected"), Axis::percent("Accuracy in five classes"));
        let mut chart = Chart::new("Accuracy against rejects", x, y);
        for (entrant, answers) in &self.answers {
            let [five, four, rejected, same] = (self.rates(*entrant, answers, 0.0)).map(|rate| {
                if rate.total == 0 { String::new() } else { format!("{:.1}", 100.0 * rate.share()) }
            });
            let [paper_five, paper_four] = published(*entrant).map(String::from);
            let name = entrant_name(*entrant);
            accuracy.row([name.into(), five, paper_five, four, paper_four, rejected, same]);
            chart = chart.series(Series::line(entrant_title(*entrant), self.reject_curve(answers)));
        }
        findings.tables.push(accuracy);
        findings.chart("rejects", chart);
        if let Some((_, answers)) = self.answers.iter().find(|(entrant, _)| *entrant == chosen) {
            let title =
                |what| format!("{what}: {}, rejecting below {reject:.2}", entrant_title(chosen));
            findings.tables.push(self.confusion(title("Confusion"), answers, reject));
            let mut rates = Listing::of_rates("rates", title("Rates"));
            let names = [
                "right in 5 classes",
                "right in 4 classes",
                "rejected",
                "two impressions get one class",
            ];
            for (name, rate) in names.into_iter().zip(self.rates(chosen, answers, reject)) {
                rates.rate(name, rate);
            }
            findings.tables.push(rates);
        }
        findings
    }

    /// How the built-in classifier does, beside the best of the papers'.
    fn answer(&self) -> String {
        let right = |(entrant, answers): &(Entrant, Answers)| {
            let [five, four, ..] = self.rates(*entrant, answers, 0.0);
            (
                *entrant,
                [five, four].map(|rate| 100.0 * rate.count as f64 / rate.total.max(1) as f64),
            )
        };
        let all: Vec<_> = self.answers.iter().map(right).collect();
        let papers = all.iter().filter(|(entrant, _)| entrant.is_some_and(|d| d != Design::Flow));
        let best = papers.max_by(|a, b| a.1[0].total_cmp(&b.1[0]));
        let Some(((_, [five, four]), (paper, [theirs, _]))) = all.first().zip(best) else {
            return "No classifier was tried.".into();
        };
        format!(
            "The built-in classifier names {five:.0}% of these prints rightly, and {four:.0}% with the arches merged. The best of the papers' ({}) gets {theirs:.0}% of those that it accepts.",
            entrant_title(*paper)
        )
    }

    fn accepted(&self, answers: &Answers, reject: f32) -> Vec<(&Specimen, Option<PatternClass>)> {
        let class = |answer: &Option<Classification>| {
            answer.filter(|answer| answer.confidence >= reject).map(|answer| answer.class)
        };
        self.labelled.prints.iter().zip(answers.iter().map(class)).collect()
    }

    /// Right in five classes and in four, rejected, and successive impressions of one class.
    fn rates(&self, entrant: Entrant, answers: &Answers, reject: f32) -> [Rate; 4] {
        let accepted = self.accepted(answers, reject);
        let pairs = || accepted.iter().filter_map(|&(print, given)| Some([print.class, given?]));
        let merged = |class: PatternClass| class.max(PatternClass::TentedArch);
        let in_four = |pair: &[PatternClass; 2]| {
            entrant != Some(Design::Kristensen) || pair[0] != PatternClass::Arch
        };
        let mut fingers = BTreeMap::<_, Vec<_>>::new();
        for (print, given) in &accepted {
            fingers.entry(&print.finger).or_default().extend(*given);
        }
        [
            Rate::of(pairs().map(|[own, given]| own == given)),
            Rate::of(pairs().filter(in_four).map(|[own, given]| merged(own) == merged(given))),
            Rate::of(accepted.iter().map(|(_, given)| given.is_none())),
            Rate::of(fingers.values().flat_map(|own| own.windows(2).map(|two| two[0] == two[1]))),
        ]
    }

    fn confusion(&self, title: String, answers: &Answers, reject: f32) -> Listing {
        let given = PatternClass::ALL.map(Some).into_iter().chain([None]);
        let letters =
            given.clone().map(|class| class.map_or('?', PatternClass::letter).to_string());
        let mut table =
            Listing::new("confusion", title, ["true class".to_owned()].into_iter().chain(letters));
        let accepted = self.accepted(answers, reject);
        for own in PatternClass::ALL {
            let count =
                |class| accepted.iter().filter(|(p, c)| p.class == own && *c == class).count();
            table.row(
                [own.name().to_owned()]
                    .into_iter()
                    .chain(given.clone().map(|c| count(c).to_string())),
            );
        }
        table
    }

    /// Rejects the least confident prints first, up to half of them.
    fn reject_curve(&self, answers: &Answers) -> Vec<[f64; 2]> {
        let answered = self.labelled.prints.iter().zip(answers);
        let mut answered: Vec<(f32, bool)> = answered
            .filter_map(|(print, answer)| answer.map(|a| (a.confidence, a.class == print.class)))
            .collect();
        answered.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut right, mut curve) = (0.0, Vec::new());
        for (kept, (_, is_right)) in (1..).map(f64::from).zip(answered) {
            right += f64::from(is_right);
            curve.push([1.0 - kept / answers.len() as f64, right / kept]);
        }
        curve.into_iter().rev().take_while(|point| point[0] <= 0.5).collect()
    }
}

/// Percent right in five and in four classes: Prabhakar (2001), and Kristensen (2010).
fn published(entrant: Entrant) -> [&'static str; 2] {
    match entrant {
        None | Some(Design::Flow) => ["", ""],
        Some(Design::Knn) => ["85.4", "91.5"],
        Some(Design::Network) => ["86.4", "92.1"],
        Some(Design::Svm) => ["86.1", "91.8"],
        Some(Design::TwoStage) => ["90.0", "94.8"],
        Some(Design::Kristensen) => ["", "87.0"],
    }
}
