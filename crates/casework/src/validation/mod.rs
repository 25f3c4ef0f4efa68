//! A laboratory's validation of the search: its table of known answers, its pass criteria, and
//! the record of a run, which a later run is compared with.

mod check;
mod criteria;
mod difference;
mod inputs;
mod rates;
mod run;
mod truth;

use std::fmt;

pub use check::{Check, Checker, Fault, Remark};
pub use criteria::{Criteria, Criterion, Judgement, Measure};
pub use difference::{Change, Difference, Earlier, Shift};
use engine::evaluation::{Outcome, Setup};
use engine::wording::counted;
pub use inputs::{Hashed, Inputs};
pub use rates::{Calibration, Held, percent, with_interval};
pub use run::{Conditions, Row, Run};
pub use truth::{TruthRow, TruthTable};

/// A finished evaluation, with all that its report says.
#[derive(Debug, Clone)]
pub struct Validation {
    pub inputs: Inputs,
    /// In the order of the latents' names.
    pub outcomes: Vec<Outcome>,
    /// The last rank that is reported.
    pub top: usize,
    pub run: Run,
    pub difference: Option<Difference>,
    pub judgements: Vec<Judgement>,
}

/// What the criteria say of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    NoCriteria,
    Met,
    /// This many were missed, or could not be judged.
    NotMet(usize),
}

impl Validation {
    /// `matcher` names what scored the pairs, which `setup` cannot say.
    pub fn new(
        inputs: Inputs,
        (setup, matcher): (&Setup, &str),
        mut outcomes: Vec<Outcome>,
        criteria: &Criteria,
        earlier: Option<&Earlier>,
    ) -> Self {
        outcomes.sort_by_cached_key(|it| (it.trial.latent.clone(), it.trial.mate.clone()));
        let (run, top) = (Run::new(&inputs, setup, matcher, &outcomes), setup.request.top);
        let difference = earlier.map(|earlier| Difference::between(earlier, &run));
        let judge = |criterion: &Criterion| criterion.judge(&outcomes, top, difference.as_ref());
        let judgements = criteria.0.iter().map(judge).collect();
        Self { inputs, outcomes, top, run, difference, judgements }
    }

    pub fn verdict(&self) -> Verdict {
        match self.judgements.iter().filter(|judgement| !judgement.is_met()).count() {
            _ if self.judgements.is_empty() => Verdict::NoCriteria,
            0 => Verdict::Met,
            missed => Verdict::NotMet(missed),
        }
    }

    /// The rows whose stated mate is not in the gallery. Leaving them out can raise the CMC.
    pub fn left_out(&self) -> usize {
        engine::evaluation::missing_mates(&self.outcomes).len()
    }

    /// The verdict, with whatever must never be quoted apart from it.
    pub fn standing(&self) -> String {
        let left_out = self.left_out();
        let parts = [
            self.inputs.gallery.practice.then(|| "Practice data".to_owned()),
            Some(self.verdict().to_string()),
            (left_out > 0).then(|| format!("{} left out", counted(left_out, "row"))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(". ")
    }

    /// Whether the criteria are met, on real prints, with no row left out.
    pub fn is_clean_pass(&self) -> bool {
        self.verdict() == Verdict::Met && self.left_out() == 0 && !self.inputs.gallery.practice
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoCriteria => f.write_str("No criteria set"),
            Self::Met => f.write_str("Criteria met"),
            Self::NotMet(1) => f.write_str("1 criterion not met"),
            Self::NotMet(count) => write!(f, "{count} criteria not met"),
        }
    }
}

/// `Good` and `good.` are one group, as they are in a truth table.
fn group_key(group: &str) -> String {
    group.trim().trim_end_matches('.').to_lowercase()
}

fn same_group(one: &str, other: &str) -> bool {
    group_key(one) == group_key(other)
}
