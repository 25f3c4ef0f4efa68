//! The rules of ACE-V that can refuse a command.

use super::{
    Agreement, Assignment, Command, Comparison, Conclusion, Edit, Error, Mark, MarkId, Record,
    Standing, Value,
};

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Refused(otherwise)) }
}

impl Record {
    /// Whether `command` would be accepted. Whatever passes has only valid ids.
    pub fn check(&self, command: &Command, examiner: &str) -> Result<(), Error> {
        let opens = matches!(command, Command::Open { .. });
        require(opens == self.log.is_empty(), "a journal opens once, with its first entry")?;
        let (mark, against) = self.concerns(command);
        mark.into_iter().chain(against).try_for_each(|id| self.mark(id).map(drop))?;
        require(against.is_none() || mark != against, "a mark cannot be compared with itself")?;
        match command {
            Command::Undo => require(mark.is_some(), "there is nothing to undo"),
            Command::Redo => require(mark.is_some(), "there is nothing to redo"),
            Command::AddMark { image, .. } | Command::RelyOnEnhanced { image, .. } => {
                self.original(*image).map(drop)
            }
            Command::Settings(settings) => {
                let mut all = self.marks.iter().flat_map(|mark| mark.comparisons.values());
                let offered = |conclusion| settings.steps.conclusions().contains(&conclusion);
                let fits = all.all(|comparison| comparison.conclusion.is_none_or(offered));
                require(fits, "the case holds conclusions that this scale lacks")
            }
            Command::Edit(id, Edit::Processed(Some(copy))) => require(
                self.original(copy.image)?.size == self.original(self.marks[id.0].image)?.size,
                "a processed copy must have the original's width and height, so that marks stay on their ridges",
            ),
            Command::Edit(id, Edit::Compare { against, comparison }) => {
                self.check_comparison(*id, *against, comparison)
            }
            Command::Search(search) => {
                search.candidates.iter().try_for_each(|row| self.mark(row.exemplar).map(drop))?;
                self.check_committed(search.mark)
            }
            Command::SearchHand(search) => {
                let prints = search.hands.iter().flat_map(|hand| hand.prints.iter().flatten());
                let mut all = prints.map(|row| row.exemplar).chain(search.marks.iter().copied());
                all.try_for_each(|id| self.mark(id).map(drop))?;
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
            Command::Issue(handout) => {
                handout.aliases.iter().try_for_each(|alias| self.mark(alias.mark).map(drop))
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
