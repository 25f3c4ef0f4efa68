//! The rules of ACE-V that can refuse a new command. A journal is never held to them again, so a
//! stricter rule leaves older cases readable.

use crate::error::require;
use crate::{
    Agreement, Assignment, Command, Comparison, Conclusion, Edit, Error, Mark, MarkId, Record,
    Stamp, Standing, Value,
};

impl Record {
    /// Whether `command` would be accepted now.
    pub fn check(&self, command: &Command, examiner: &str) -> Result<(), Error> {
        self.check_structure(command)?;
        match command {
            Command::Settings(settings) => {
                let mut all = self.marks.iter().flat_map(|mark| mark.comparisons.values());
                let offered = |conclusion| settings.steps.conclusions().contains(&conclusion);
                let fits = all.all(|comparison| comparison.conclusion.is_none_or(offered));
                require(fits, "the case holds conclusions that this scale lacks")
            }
            Command::Edit(id, Edit::Compare { against, comparison }) => {
                self.check_comparison(*id, *against, comparison)
            }
            Command::Search(search) => self.check_committed(search.mark),
            Command::SearchHand(search) => {
                search.marks.iter().try_for_each(|&mark| self.check_committed(mark))
            }
            Command::Browse(_) => self.latents().try_for_each(|mark| self.check_committed(mark.id)),
            Command::View { mark, .. } => self.check_committed(*mark),
            Command::Commit(id) => require(
                !self.purpose.is_handout() || self.marks[id.0].findings.value.is_some(),
                "decide the mark's value before committing the analysis",
            ),
            Command::Edit(id, Edit::Exclude(others)) => {
                others.iter().try_for_each(|&against| self.check_viewed(*id, against))
            }
            Command::Sign(id) => {
                require(!examiner.trim().is_empty(), "give your name before signing")?;
                self.check_signature(&self.marks[id.0])
            }
            Command::Resolve(id, how) => {
                require(self.standing(*id) == Standing::Disputed, "nothing is disputed")?;
                let agreed = self.last_review(*id, Agreement::Agrees).is_some();
                require(agreed, "a further examiner must agree first; or change the opinion")?;
                require(!how.trim().is_empty(), "say how the difference was resolved")
            }
            Command::Assign(_, Assignment { candidates, mate }) => {
                candidates.iter().chain(mate).try_for_each(|&id| {
                    let private = self.mark(id)?.is_elimination();
                    require(!private, "elimination prints stay inside their case")
                })
            }
            Command::Merge(lines) => {
                let at_home = !self.purpose.is_handout();
                require(at_home, "open the case that issued the file, and merge it there")?;
                let is_new = !self.new_work(lines, &Stamp::default())?.is_empty();
                require(is_new, "that file holds no work that is new to this case")
            }
            _ => Ok(()),
        }
    }

    fn check_committed(&self, mark: MarkId) -> Result<(), Error> {
        let ready = !self.purpose.is_handout() || self.snapshots.contains_key(&mark);
        require(ready, "commit your own analysis before seeing an exemplar")
    }

    fn check_viewed(&self, mark: MarkId, against: MarkId) -> Result<(), Error> {
        require(self.viewing(mark, against).is_some(), "view the exemplar before judging it")
    }

    fn check_comparison(
        &self,
        mark: MarkId,
        against: MarkId,
        comparison: &Comparison,
    ) -> Result<(), Error> {
        self.check_viewed(mark, against)?;
        let Some(conclusion) = comparison.conclusion else { return Ok(()) };
        let offered = self.settings.steps.conclusions().contains(&conclusion);
        require(offered, "that conclusion is not on this case's scale")?;
        let explained = !comparison.reason.trim().is_empty();
        require(conclusion != Conclusion::Inconclusive || explained, "say why it is inconclusive")
    }

    fn check_signature(&self, mark: &Mark) -> Result<(), Error> {
        let signed = self.standing_opinion(mark.id).is_some();
        require(!signed, "this opinion is signed already")?;
        let value = mark.findings.value.ok_or(Error::Refused("decide the mark's value first"))?;
        let strongest = mark.comparisons.values().filter_map(|each| each.conclusion).max();
        require(
            value.comparable() || strongest.is_none(),
            "a mark of no value cannot carry conclusions; change one or the other",
        )?;
        require(
            value == Value::Identification || strongest != Some(Conclusion::Identification),
            "a mark of value for exclusion only cannot be identified; change one or the other",
        )
    }
}
