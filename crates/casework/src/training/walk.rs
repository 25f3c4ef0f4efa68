//! The guided walk: ACE-V step by step. A step counts as done when the case shows that it is.

use engine::print::Markup;

use super::grading::LEAST_OWN_PAIRS;
use super::practice;
use crate::{Case, Command, Error, Evidence, Mark, Purpose, Record, Settings, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Analysis,
    Search,
    Comparison,
    Evaluation,
    Signing,
    Verification,
}

pub struct Lesson {
    pub phase: Phase,
    pub text: &'static str,
    pub is_done: fn(&Record, &Mark) -> bool,
}

pub const LESSONS: [Lesson; 8] = [
    Lesson {
        phase: Phase::Analysis,
        text: "Study the mark alone: the surface, the distortion, the flow. Then outline the ridges that you can use (F), and place any core (C) or delta (D).",
        is_done: |_, mark| !mark.markup().roi.is_empty(),
    },
    Lesson {
        phase: Phase::Analysis,
        text: "Mark the minutiae that you can see, three at least (M). Say how sure you are of each: G high, Y medium, R low.",
        is_done: |_, mark| {
            let own = |at| mark.findings.placement(at).is_some_and(|it| it.view != View::Enhanced);
            mark.findings.own_minutiae().filter(|&at| own(at)).count() >= LEAST_OWN_PAIRS
        },
    },
    Lesson {
        phase: Phase::Analysis,
        text: "Decide what the mark is good for: 1 of value, 2 exclusion only, 3 no value. Only then does the software show what it makes of it.",
        is_done: |_, mark| mark.findings.value.is_some(),
    },
    Lesson {
        phase: Phase::Search,
        text: "Search. Your analysis is snapshotted now, and later changes turn orange. Rank 1 is not an answer.",
        is_done: |case, mark| case.searches_of(mark.id).next().is_some(),
    },
    Lesson {
        phase: Phase::Comparison,
        text: "Step through the list with the arrows, ridge flow first. Where it agrees, pair your own features (P) and count ridges (C).",
        is_done: |_, mark| {
            let own = |it: &crate::Comparison| it.pairs.iter().filter(|pair| !pair.machine).count();
            mark.comparisons.values().any(|comparison| own(comparison) >= LEAST_OWN_PAIRS)
        },
    },
    Lesson {
        phase: Phase::Evaluation,
        text: "Give your own conclusion on each print you viewed. It is an opinion, and inconclusive is a proper one.",
        is_done: |case, mark| {
            let mut viewed = case.viewed_beside(mark.id).peekable();
            viewed.peek().is_some() && viewed.all(|print| case.conclusion(mark.id, print).is_some())
        },
    },
    Lesson {
        phase: Phase::Signing,
        text: "Sign the opinion and read the report. It says unverified until a second examiner agrees.",
        is_done: |case, mark| case.standing_opinion(mark.id).is_some(),
    },
    Lesson {
        phase: Phase::Verification,
        text: "Write a blind package for a colleague, who repeats the work without yours. Then merge the returned file.",
        is_done: |case, _| !case.handouts.is_empty(),
    },
];

/// Whether the walk may go on from a lesson. No exemplar is seen before the value is decided.
pub fn may_leave(lesson: usize, mark: &Mark) -> bool {
    let leads_on = LESSONS.get(lesson + 1).is_some_and(|next| next.phase == Phase::Search);
    !leads_on || mark.findings.value.is_some()
}

/// One practice mark whose mate is in the practice gallery, bare, with the software's help withheld.
pub fn case(examiner: &str) -> Result<Case, Error> {
    let practice = practice::case(examiner)?;
    let is_bare = |mark: &&Mark| {
        *mark.markup() == Markup::default() && practice::mate(&practice, mark.id).is_some()
    };
    let mark = practice.latents().find(is_bare).ok_or(Error::Missing("mark"))?;
    let mut case = Case::new(examiner, Purpose::Practice)?;
    let settings =
        Settings { title: "Guided walk".into(), withhold_help: true, ..Default::default() };
    case.apply(Command::Settings(settings))?;
    case.add_latent(Evidence::of_print(practice.print(mark.id)?)?)?;
    Ok(case)
}
