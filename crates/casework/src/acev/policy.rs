//! The rules of ACE-V that can refuse a new command. A journal is never held to them again, so a
//! stricter rule leaves older cases readable.

use engine::print::{Markup, Scale, Step};

use crate::error::require;
use crate::{
    Agreement, Annotation, Assignment, Command, Comparison, Conclusion, Edit, Error, MarkId,
    Profile, Record, Settings, Stamp, Standing, Steps, Value, View,
};

impl Record {
    /// Whether `command` would be accepted now.
    pub fn check(&self, command: &Command) -> Result<(), Error> {
        self.check_structure(command)?;
        if let Command::Edit(
            _,
            Edit::Develop(steps) | Edit::Markup { markup: Markup { steps, .. }, .. },
        ) = command
        {
            Step::check(steps)?;
        }
        match command {
            Command::Settings(settings) => {
                let help = |it: &Settings| (it.withhold_help, it.unaided);
                require(
                    self.issued.is_none() || help(settings) == help(&self.settings),
                    "a handout keeps the rules that it came with",
                )?;
                let keeps = |rules: &Profile| {
                    settings.blind_lists >= rules.blind_lists
                        && settings.withhold_help >= rules.withhold_help
                        && [rules.steps, self.settings.steps].contains(&settings.steps)
                };
                require(
                    self.profile.as_deref().is_none_or(keeps),
                    "the laboratory's profile sets that rule",
                )?;
                require(
                    self.fits_scale(settings.steps),
                    "the case holds conclusions that this scale lacks",
                )
            }
            Command::Adopt(profile) => {
                require(!self.purpose.is_handout(), "a handout keeps the rules that it came with")?;
                profile.check()
            }
            Command::Assist { mark, .. }
            | Command::ShowPairings { mark, .. }
            | Command::RelyOnEnhanced { mark, .. }
            | Command::Edit(mark, Edit::Markup { view: View::Machine, .. }) => require(
                !self.withholds_help(*mark),
                match self.settings.unaided {
                    true => "your trainer has set these exercises without the software's help",
                    false => {
                        "this laboratory withholds the software's help until you have decided the value"
                    }
                },
            ),
            Command::Edit(id, Edit::Remove | Edit::Source(_)) => require(
                self.opinion(*id).is_none(),
                "a signed mark stays in the case; change the opinion and sign again",
            ),
            Command::Edit(_, Edit::Calibrate(ruler)) => require(
                Scale::BELIEVABLE_PPI.contains(&ruler.ppi()),
                "that gives no believable scale",
            ),
            Command::Edit(id, Edit::Cut(Some(cut))) => self.check_cut(self.mark(*id)?, cut),
            Command::Edit(id, Edit::Compare { against, comparison }) => {
                self.check_comparison(*id, *against, comparison)
            }
            Command::Search(search) => self.check_committed(search.mark),
            Command::AgencyList(list) => self.check_committed(list.mark),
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
            Command::Sign(_) | Command::SignStatement(_) | Command::Merge(_) => {
                Err(Error::Refused("only signing or merging makes such an entry"))
            }
            Command::Edit(_, Edit::MarkupOfFormat1 { .. } | Edit::AdjustOfFormat1(_)) => {
                Err(Error::Refused("only journals of format 1 hold such an entry"))
            }
            Command::Amend(..) => Err(Error::Refused("only an edit makes such an entry")),
            Command::Salvage(_) => Err(Error::Refused("only a salvage makes such an entry")),
            Command::Resolve(id, how) => {
                require(self.standing(*id) == Standing::Disputed, "nothing is disputed")?;
                let agreed = self.has_review(*id, Agreement::Agrees);
                require(agreed, "a further examiner must agree first; or change the opinion")?;
                require(!how.trim().is_empty(), "say how the difference was resolved")
            }
            Command::Assign(mark, exercise @ Assignment { candidates, mate, .. }) => {
                self.check_key(*mark, exercise)?;
                candidates.iter().chain(mate).try_for_each(|&id| {
                    let private = self.mark(id)?.is_elimination();
                    require(!private, "elimination prints stay inside their case")
                })
            }
            Command::Collect(lines) => {
                let at_home = !self.purpose.is_handout();
                require(at_home, "open the case that issued the file, and merge it there")?;
                let is_new = !self.new_work(lines, &Stamp::default(), true)?.is_empty();
                require(is_new, "that file holds no work that is new to this case")
            }
            _ => Ok(()),
        }
    }

    /// Whether every conclusion in the case is on this scale.
    pub(crate) fn fits_scale(&self, steps: Steps) -> bool {
        let mut all = self.marks.iter().flat_map(|mark| mark.comparisons.values());
        all.all(|each| each.conclusion.is_none_or(|it| steps.conclusions().contains(&it)))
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
        require(comparison.notes.iter().all(Annotation::is_complete), "explain the discrepancy")?;
        let Some(conclusion) = comparison.conclusion else { return Ok(()) };
        let offered = self.settings.steps.conclusions().contains(&conclusion);
        require(offered, "that conclusion is not on this case's scale")?;
        let explained = !comparison.reason.trim().is_empty();
        require(conclusion != Conclusion::Inconclusive || explained, "say why it is inconclusive")
    }

    /// Whether `examiner` may sign the opinion on a mark, having given this `answer`.
    pub fn check_signature(&self, id: MarkId, examiner: &str, answer: &str) -> Result<(), Error> {
        let mark = self.mark(id)?;
        require(mark.exemplar.is_none() && !mark.removed, "only a listed mark has an opinion")?;
        require(!examiner.trim().is_empty(), "give your name before signing")?;
        require(self.awaits_signature(id), "this opinion is signed already")?;
        let value = mark.findings.value.ok_or(Error::Refused("decide the mark's value first"))?;
        let strongest = mark.comparisons.values().filter_map(|each| each.conclusion).max();
        require(
            value.comparable() || strongest.is_none(),
            "a mark of no value cannot carry conclusions; change one or the other",
        )?;
        require(
            value == Value::Identification || strongest != Some(Conclusion::Identification),
            "a mark of value for exclusion only cannot be identified; change one or the other",
        )?;
        match self.challenges(mark).first() {
            Some(&challenge) if !super::challenges::has_words(answer) => {
                Err(Error::Challenged(challenge))
            }
            _ => Ok(()),
        }
    }
}
