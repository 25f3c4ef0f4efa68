//! What a case needs of its examiner next. It follows from the examiner's own work alone, and never
//! from a score.

use crate::{Mark, MarkId, Record, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Due {
    Analysis(MarkId),
    Comparison(MarkId),
    /// No other mark awaits either.
    Signing,
}

impl Record {
    /// The marks in the order of work: image by image, so that those of one lift stay together.
    pub fn latents_by_image(&self) -> Vec<&Mark> {
        let mut marks: Vec<&Mark> = self.latents().collect();
        marks.sort_by_key(|mark| mark.image.0);
        marks
    }

    /// What is due once the analysis of `mark` is committed. In casework every mark is analysed
    /// before any is compared, so that no print sways an analysis. A handout goes mark by mark.
    pub fn after_analysis(&self, mark: MarkId) -> Due {
        let is_open = |mark: &&Mark| self.lacks_conclusion(mark);
        let own = self.mark(mark).ok().filter(is_open).filter(|_| self.purpose.is_handout());
        let first = || self.latents_by_image().into_iter().find(is_open);
        match (own, self.others(mark).find(|other| self.lacks_analysis(other))) {
            (None, Some(other)) => Due::Analysis(other.id),
            _ => own.or_else(first).map_or(Due::Signing, |mark| Due::Comparison(mark.id)),
        }
    }

    /// What is due once the examiner leaves the comparisons of `mark`.
    pub fn after_comparison(&self, mark: MarkId) -> Due {
        let due = |other: &Mark| match self.lacks_analysis(other) {
            true => Some(Due::Analysis(other.id)),
            false => self.lacks_conclusion(other).then_some(Due::Comparison(other.id)),
        };
        self.others(mark).find_map(due).unwrap_or(Due::Signing)
    }

    /// The marks after this one, and then those before it.
    fn others(&self, mark: MarkId) -> impl Iterator<Item = &Mark> {
        let mut marks = self.latents_by_image();
        let place = marks.iter().position(|other| other.id == mark).unwrap_or(0);
        marks.rotate_left(place);
        marks.into_iter().filter(move |other| other.id != mark)
    }

    fn lacks_analysis(&self, mark: &Mark) -> bool {
        let is_uncommitted = !self.snapshots.contains_key(&mark.id);
        self.opinion(mark.id).is_none()
            && mark.findings.value.is_none_or(|value| value.comparable() && is_uncommitted)
    }

    fn lacks_conclusion(&self, mark: &Mark) -> bool {
        self.opinion(mark.id).is_none()
            && mark.findings.value.is_some_and(Value::comparable)
            && mark.comparisons.values().all(|comparison| comparison.conclusion.is_none())
    }
}
