//! Edits as the journal keeps them. An edit gives a mark's whole markup, steps or comparison, so a
//! journal of those would grow with the square of the work. An amendment gives only what is new.

use engine::print::{Dab, Markup, Minutia, Notch, Operation, Step};
use serde::{Deserialize, Serialize};

use crate::{Command, Comparison, Edit, Error, Mark, MarkId, Pair, Record, Trace, View};

/// How a list changed: from the place `at`, `removed` items gave way to the `added` ones.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Splice<T> {
    at: usize,
    removed: usize,
    added: Vec<T>,
}

impl<T: Clone + PartialEq> Splice<T> {
    fn between(before: &[T], after: &[T]) -> Self {
        let at = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        let ends = before[at..].iter().rev().zip(after[at..].iter().rev());
        let kept = ends.take_while(|(old, new)| old == new).count();
        Self { at, removed: before.len() - at - kept, added: after[at..after.len() - kept].into() }
    }

    /// `None` if it reaches beyond the list.
    fn onto(self, list: &[T]) -> Option<Vec<T>> {
        let (start, rest) = list.split_at_checked(self.at)?;
        Some([start, &self.added, rest.get(self.removed..)?].concat())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Amendment {
    /// The minutiae change as stated, the darkroom's steps stay, and all else is as in `markup`, if
    /// that is given.
    Marked {
        minutiae: Splice<Minutia>,
        markup: Option<Markup>,
        view: View,
    },
    Steps(Splice<Step>),
    /// Of the step of dodging and burning at this place.
    Strokes(usize, Splice<Dab>),
    Notches(usize, Splice<Notch>),
    /// The pairs and the traces change as stated, and all else is as in `comparison`.
    Compared {
        against: MarkId,
        pairs: Splice<Pair>,
        traces: Splice<Trace>,
        comparison: Comparison,
    },
}

fn without_lists(markup: &Markup) -> Markup {
    Markup { minutiae: Vec::new(), steps: Vec::new(), ..markup.clone() }
}

impl Amendment {
    /// `None` if the edit has nothing to repeat.
    fn of(mark: &Mark, edit: &Edit) -> Option<Self> {
        let before = mark.markup();
        match edit {
            Edit::Markup { markup, view }
                if markup.steps == before.steps && *before != Markup::default() =>
            {
                Some(Self::Marked {
                    minutiae: Splice::between(&before.minutiae, &markup.minutiae),
                    markup: Some(without_lists(markup)).filter(|it| *it != without_lists(before)),
                    view: *view,
                })
            }
            Edit::Develop(steps) if !before.steps.is_empty() => {
                let splice = Splice::between(&before.steps, steps);
                Self::within_a_step(&before.steps, &splice).or(Some(Self::Steps(splice)))
            }
            &Edit::Compare { against, ref comparison } => {
                let before = mark.comparisons.get(&against)?;
                let (pairs, traces) = Default::default();
                Some(Self::Compared {
                    against,
                    pairs: Splice::between(&before.pairs, &comparison.pairs),
                    traces: Splice::between(&before.traces, &comparison.traces),
                    comparison: Comparison { pairs, traces, ..comparison.clone() },
                })
            }
            _ => None,
        }
    }

    fn within_a_step(steps: &[Step], splice: &Splice<Step>) -> Option<Self> {
        let (1, [new]) = (splice.removed, &splice.added[..]) else { return None };
        let old =
            steps.get(splice.at).filter(|old| (&old.area, old.off) == (&new.area, new.off))?;
        match (&old.apply, &new.apply) {
            (Operation::DodgeAndBurn(old), Operation::DodgeAndBurn(new)) => {
                Some(Self::Strokes(splice.at, Splice::between(old, new)))
            }
            (Operation::Notches(old), Operation::Notches(new)) => {
                Some(Self::Notches(splice.at, Splice::between(old, new)))
            }
            _ => None,
        }
    }

    /// The edit that it stands for, unless it does not fit the mark.
    fn edit(self, mark: &Mark) -> Option<Edit> {
        let before = mark.markup();
        let with_step = |place: usize, apply| {
            let mut steps = before.steps.clone();
            steps[place].apply = apply;
            Edit::Develop(steps)
        };
        Some(match self {
            Self::Marked { minutiae, markup, view } => {
                let (minutiae, steps) = (minutiae.onto(&before.minutiae)?, before.steps.clone());
                let rest = markup.unwrap_or_else(|| without_lists(before));
                Edit::Markup { markup: Markup { minutiae, steps, ..rest }, view }
            }
            Self::Steps(splice) => Edit::Develop(splice.onto(&before.steps)?),
            Self::Strokes(place, splice) => {
                let Operation::DodgeAndBurn(old) = &before.steps.get(place)?.apply else {
                    return None;
                };
                with_step(place, Operation::DodgeAndBurn(splice.onto(old)?))
            }
            Self::Notches(place, splice) => {
                let Operation::Notches(old) = &before.steps.get(place)?.apply else { return None };
                with_step(place, Operation::Notches(splice.onto(old)?))
            }
            Self::Compared { against, pairs, traces, comparison } => {
                let before = mark.comparisons.get(&against)?;
                let (pairs, traces) = (pairs.onto(&before.pairs)?, traces.onto(&before.traces)?);
                Edit::Compare { against, comparison: Comparison { pairs, traces, ..comparison } }
            }
        })
    }
}

impl Record {
    /// A checked command as it is journalled.
    pub(crate) fn in_short(&self, command: Command) -> Command {
        let Command::Edit(id, edit) = &command else { return command };
        let id = *id;
        Amendment::of(&self.marks[id.0], edit).map_or(command, |short| Command::Amend(id, short))
    }

    /// The inverse of [`Self::in_short`].
    pub(crate) fn in_full(&self, command: Command) -> Result<Command, Error> {
        let Command::Amend(id, amendment) = command else { return Ok(command) };
        let edit = amendment.edit(self.mark(id)?);
        Ok(Command::Edit(id, edit.ok_or(Error::Refused("the amendment does not fit its mark"))?))
    }
}
