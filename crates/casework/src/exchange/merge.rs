//! Bringing a verifier's or a trainee's file back into the case that issued it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine::print::Minutia;

use crate::signing::keys::{distinct_names, same_name};
use crate::{
    Case, Change, Command, Comparison, Digest, Error, Findings, Gyro, Handout, Mark, MarkId,
    Opinion, Purpose, Record, Seal, Side, Stamp, Step,
};

/// Someone else's work on one mark, in this case's marks and pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Work {
    pub purpose: Purpose,
    pub mark: MarkId,
    pub examiner: String,
    /// The entry of this case that merged it.
    pub merged: Stamp,
    /// The signature in their own journal, unless there is none or they changed the work after it.
    pub signed: Option<Stamp>,
    /// Their statement, if a key signed it.
    pub seal: Option<Arc<Seal>>,
    /// It verifies only under a key that the roster knows.
    pub needs_key: bool,
    /// Why the record does not show that they worked blind, if it does not.
    pub not_blind: Option<&'static str>,
    /// The software's help that they had.
    pub help: Vec<String>,
    /// The opinions that were sent for verification.
    pub verifies: Vec<Digest>,
    pub copy: OwnCopy,
    /// The prints that they were given for the mark.
    pub list: Vec<MarkId>,
    /// Their analysis as it stood before they saw an exemplar.
    pub committed: Findings,
    pub findings: Findings,
    /// What they changed after seeing an exemplar.
    pub late: Vec<Change>,
    pub comparisons: BTreeMap<MarkId, Comparison>,
    pub viewed: BTreeSet<MarkId>,
    /// Their journal's entries on this mark.
    pub log: Vec<Step>,
}

/// One person's copy of a handout, which can come back several times as their work goes on.
#[derive(Debug, Clone, PartialEq)]
pub struct OwnCopy {
    /// An index into [`Record::handouts`].
    pub handout: usize,
    /// Its journal's last hash when it first came back, and this time.
    pub first: Digest,
    last: Digest,
}

impl Work {
    /// The colour of one of their minutiae.
    pub fn gyro(&self, minutia: &Minutia) -> Gyro {
        match self.late.contains(&Change::Added(*minutia)) {
            _ if self.findings.is_ungraded(minutia.at) => Gyro::Ungraded,
            true => Gyro::Orange,
            false => Gyro::of(minutia),
        }
    }

    pub fn conclusion(&self, against: MarkId) -> Option<crate::Conclusion> {
        self.comparisons.get(&against)?.conclusion
    }
}

impl Case {
    /// Adds a returned handout's whole journal to this one. Nothing here is overwritten.
    pub fn merge(&mut self, returned: &Case) -> Result<(), Error> {
        let lines = returned.journal().lines().iter().map(|(text, _)| text.to_string());
        self.apply(Command::Collect(lines.collect()))
    }
}

impl Record {
    /// The names under which a handout has been worked on, other than `examiner`.
    pub fn other_workers(&self, examiner: &str) -> BTreeSet<&str> {
        self.workers(usize::MAX).filter(|name| !same_name(name, examiner)).collect()
    }

    /// Each name under which work has come back in the same copy of a handout as `work`.
    pub fn names_in_copy(&self, work: &Work) -> Vec<&str> {
        let in_copy = self.returned.iter().filter(|other| other.copy.first == work.copy.first);
        distinct_names(in_copy.map(|other| &*other.examiner))
    }

    /// The name on each entry up to `last`. Those that only show an aid are nobody's work.
    fn workers(&self, last: usize) -> impl Iterator<Item = &str> {
        let shown: BTreeSet<_> = self.showings.iter().map(|it| it.stamp.entry).collect();
        let stamps = self.log.iter().take(last).map(|step| &step.stamp);
        let worked = stamps.filter(move |stamp| !shown.contains(&stamp.entry));
        worked.map(|stamp| stamp.examiner.trim()).filter(|name| !name.is_empty())
    }

    /// The work in a returned journal that this case does not hold yet.
    pub(crate) fn new_work(
        &self,
        lines: &[String],
        merged: &Stamp,
        needs_key: bool,
    ) -> Result<Vec<Work>, Error> {
        let mut theirs = Case::default();
        let replayed = lines.iter().all(|line| theirs.replay(line) && theirs.purpose.is_handout());
        let hashes: BTreeSet<_> = theirs.journal().lines().iter().map(|line| &line.1).collect();
        let place = self.handouts.iter().position(|it| replayed && hashes.contains(&it.head));
        let place = place.ok_or(Error::Refused("that file was not issued by this case"))?;
        let (handout, last) = (&self.handouts[place], theirs.journal().head());
        let earlier = self.returned.iter().rfind(|held| hashes.contains(&held.copy.last));
        let first = earlier.map_or(&last, |held| &held.copy.first).clone();
        let copy = OwnCopy { handout: place, first, last };
        let file = ReturnedFile { home: self, theirs: &theirs, handout, copy, merged, needs_key };
        let is_held = |new: &Work| {
            self.returned.iter().any(|held| {
                let is_older = new.purpose == Purpose::Exercise && held.log.starts_with(&new.log);
                held.log == new.log || is_older || new.signed.is_some() && held.signed == new.signed
            })
        };
        let work = theirs.assignments.keys().flat_map(|mark| file.work_on(&theirs.marks[mark.0]));
        Ok(work.filter(|new| !is_held(new)).collect())
    }
}

struct ReturnedFile<'a> {
    home: &'a Record,
    theirs: &'a Record,
    handout: &'a Handout,
    copy: OwnCopy,
    merged: &'a Stamp,
    needs_key: bool,
}

impl ReturnedFile<'_> {
    /// The work as it stands, after the last opinion of anyone who signed in the file before:
    /// adding to a colleague's file must not bury what she concluded.
    fn work_on(&self, mark: &Mark) -> Vec<Work> {
        let last = self.translate(mark, self.theirs.standing_opinion(mark.id), usize::MAX);
        let mut work = Vec::from_iter(last);
        let signed = self.theirs.opinions.iter().rev().filter(|opinion| opinion.mark == mark.id);
        for opinion in signed.filter(|_| self.handout.purpose == Purpose::Review) {
            if work.iter().all(|later| !same_name(&later.examiner, &opinion.stamp.examiner)) {
                work.extend(self.translate(&opinion.examined, Some(opinion), opinion.stamp.entry));
            }
        }
        work.reverse();
        work
    }

    /// `mark` as their journal had it at entry `last`.
    fn translate(&self, mark: &Mark, signed: Option<&Opinion>, last: usize) -> Option<Work> {
        let Self { theirs, handout, .. } = self;
        let alias = |id: MarkId| handout.aliases.get(id.0);
        let home = |id: MarkId| alias(id).map(|alias| alias.mark);
        let ours = alias(mark.id)?;
        let issued = theirs.log.iter().position(|step| step.stamp.hash == handout.head)?;
        let steps =
            theirs.log.iter().take(last).skip(issued + 1).filter(|it| it.mark == Some(mark.id));
        let log: Vec<_> = steps
            .map(|step| Step {
                mark: Some(ours.mark),
                against: step.against.and_then(home),
                against_title: None,
                ..step.clone()
            })
            .collect();
        let stamp = signed.map(|opinion| &opinion.stamp).or(log.last().map(|step| &step.stamp))?;
        let findings = mark.findings.shifted(ours.corner);
        let snapshot =
            theirs.snapshots.get(&mark.id).map(|then| then.findings.shifted(ours.corner));
        let comparisons = mark.comparisons.iter().filter_map(|(&against, comparison)| {
            let print = alias(against)?;
            let place = |side, at| if side == Side::Mark { ours.home(at) } else { print.home(at) };
            Some((print.mark, comparison.map(place)))
        });
        let viewed =
            theirs.viewings.iter().filter(|it| it.mark == mark.id && it.stamp.entry <= last);
        let list = theirs.assignments.get(&mark.id).into_iter().flat_map(|it| &it.candidates);
        Some(Work {
            purpose: handout.purpose,
            mark: ours.mark,
            examiner: stamp.examiner.clone(),
            merged: self.merged.clone(),
            signed: signed.map(|opinion| opinion.stamp.clone()),
            seal: signed.and_then(|opinion| opinion.seal.clone()),
            needs_key: self.needs_key,
            not_blind: self.not_blind(ours.mark, stamp),
            help: signed.map_or_else(|| theirs.disclosure(mark), |it| it.statement.help.clone()),
            verifies: handout.opinions.clone(),
            copy: self.copy.clone(),
            list: list.filter_map(|&print| home(print)).collect(),
            late: snapshot.as_ref().map_or(Vec::new(), |snapshot| findings.changes_since(snapshot)),
            committed: snapshot.unwrap_or_else(|| findings.clone()),
            findings,
            comparisons: comparisons.collect(),
            viewed: viewed.filter_map(|viewing| home(viewing.against)).collect(),
            log,
        })
    }

    /// What could have told an answer to whoever ended work on `mark` at `ended`.
    fn not_blind(&self, mark: MarkId, ended: &Stamp) -> Option<&'static str> {
        let is_hers = |name: &str| same_name(name, &ended.examiner);
        let signed = self.theirs.opinions.iter().filter(|it| it.stamp.entry <= ended.entry);
        let keys: BTreeSet<_> = signed.filter_map(|it| Some(&it.seal.as_ref()?.key)).collect();
        let mut earlier = self.home.reviews(mark).filter(|work| work.signed.is_some());
        [
            (
                keys.len() > 1 || !self.theirs.workers(ended.entry).all(is_hers),
                "the package held work under another name or key",
            ),
            (
                self.home.log.iter().any(|step| is_hers(&step.stamp.examiner)),
                "the verifier had opened the case itself",
            ),
            (
                earlier.any(|work| is_hers(&work.examiner)),
                "the verifier had examined the mark before",
            ),
            (self.handout.is_uneven, "one of the prints stood out by its size"),
        ]
        .into_iter()
        .find_map(|(applies, why)| applies.then_some(why))
    }
}
