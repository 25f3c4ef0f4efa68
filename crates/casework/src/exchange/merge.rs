//! Bringing a verifier's or a trainee's file back into the case that issued it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Alias, Case, Change, Command, Comparison, Digest, Error, Findings, Handout, MarkId, Purpose,
    Record, Stamp, Step,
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
    /// The opinions that were sent for verification.
    pub verifies: Vec<Digest>,
    pub findings: Findings,
    /// What they changed after seeing an exemplar.
    pub late: Vec<Change>,
    pub comparisons: BTreeMap<MarkId, Comparison>,
    pub viewed: BTreeSet<MarkId>,
    /// Their journal's entries on this mark.
    pub log: Vec<Step>,
}

impl Work {
    pub fn conclusion(&self, against: MarkId) -> Option<crate::Conclusion> {
        self.comparisons.get(&against)?.conclusion
    }
}

impl Case {
    /// Adds a returned handout's whole journal to this one. Nothing here is overwritten.
    pub fn merge(&mut self, returned: &Case) -> Result<(), Error> {
        let lines = returned.journal().lines().iter().map(|(text, _)| text.to_string());
        self.apply(Command::Merge(lines.collect()))
    }
}

impl Record {
    /// The work in a returned journal that this case does not hold yet.
    pub(crate) fn new_work(&self, lines: &[String], merged: &Stamp) -> Result<Vec<Work>, Error> {
        let mut theirs = Case::default();
        let replayed = lines.iter().all(|line| theirs.replay(line) && theirs.purpose.is_handout());
        let continues = |handout: &&Handout| {
            replayed && theirs.journal().lines().iter().any(|(_, hash)| *hash == handout.head)
        };
        let handout = self.handouts.iter().find(continues);
        let handout = handout.ok_or(Error::Refused("that file was not issued by this case"))?;
        let work: Vec<_> = (theirs.assignments.keys())
            .filter_map(|&mark| translate(&theirs, mark, handout, merged))
            .filter(|new| !self.returned.iter().any(|held| held.log == new.log))
            .collect();
        Ok(work)
    }
}

fn translate(theirs: &Record, id: MarkId, handout: &Handout, merged: &Stamp) -> Option<Work> {
    let alias = |id: MarkId| handout.aliases.get(id.0);
    let home = |id: MarkId| alias(id).map(|alias| alias.mark);
    let (mark, &Alias { mark: ours, corner, .. }) = (theirs.mark(id).ok()?, alias(id)?);
    let issued = theirs.log.iter().position(|step| step.stamp.hash == handout.head)?;
    let steps = theirs.log.iter().skip(issued + 1).filter(|step| step.mark == Some(id));
    let log: Vec<_> = steps
        .map(|step| Step { mark: Some(ours), against: step.against.and_then(home), ..step.clone() })
        .collect();
    let signed = theirs.standing_opinion(id).map(|opinion| opinion.stamp.clone());
    let findings = mark.findings.shifted(corner);
    let snapshot = theirs.snapshots.get(&id).map(|snapshot| snapshot.findings.shifted(corner));
    let comparisons = mark.comparisons.iter().filter_map(|(&against, comparison)| {
        Some((home(against)?, comparison.shifted(corner, alias(against)?.corner)))
    });
    let viewed = theirs.viewings.iter().filter(|viewing| viewing.mark == id);
    Some(Work {
        purpose: handout.purpose,
        mark: ours,
        examiner: signed.as_ref().or(log.last().map(|step| &step.stamp))?.examiner.clone(),
        merged: merged.clone(),
        signed,
        verifies: handout.opinions.clone(),
        late: snapshot.map_or(Vec::new(), |snapshot| findings.changes_since(&snapshot)),
        findings,
        comparisons: comparisons.collect(),
        viewed: viewed.filter_map(|viewing| home(viewing.against)).collect(),
        log,
    })
}
