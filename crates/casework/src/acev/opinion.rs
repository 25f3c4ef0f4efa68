//! Opinions: signing one freezes it, and a correction is a new one.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::journal::chain::now;
use crate::{
    Case, Challenge, Command, Comparison, Conclusion, Error, Findings, Key, Mark, MarkId, Record,
    Seal, Stamp, Statement,
};

/// A mark's analysis as it stood before any exemplar was shown beside it.
#[derive(Debug, Clone, PartialEq)]
pub struct Snapshot {
    pub stamp: Stamp,
    pub findings: Findings,
}

/// The first time that an exemplar was opened beside a mark.
#[derive(Debug, Clone, PartialEq)]
pub struct Viewing {
    pub stamp: Stamp,
    pub mark: MarkId,
    pub against: MarkId,
}

/// An opinion on one mark, frozen with all that it rests on. Its hash is its stamp's, which covers
/// the whole journal up to the signature.
#[derive(Debug, Clone, PartialEq)]
pub struct Opinion {
    pub stamp: Stamp,
    pub mark: MarkId,
    pub statement: Arc<Statement>,
    /// `None` if it rests on a typed name.
    pub seal: Option<Arc<Seal>>,
    /// The mark as it stood.
    pub examined: Arc<Mark>,
    /// What it had been viewed beside, as those stood.
    pub prints: Arc<BTreeMap<MarkId, Mark>>,
}

impl Opinion {
    /// Whether `mark` still says what was signed. How it is displayed is not part of an opinion.
    pub fn stands_for(&self, mark: &Mark) -> bool {
        let then = &self.examined;
        !mark.removed
            && (mark.findings == then.findings
                || mark.findings.changes_since(&then.findings).is_empty())
            && (mark.comparisons == then.comparisons || substance(mark).eq(substance(then)))
    }

    pub fn conclusion(&self, against: MarkId) -> Option<Conclusion> {
        self.examined.comparisons.get(&against)?.conclusion
    }
}

fn substance(mark: &Mark) -> impl Iterator<Item = (MarkId, Comparison)> {
    mark.comparisons.iter().filter_map(|(&against, each)| Some((against, each.substance()?)))
}

impl Record {
    pub(crate) fn freeze(&self, mark: &Mark, statement: Statement, stamp: &Stamp) -> Opinion {
        let beside = self.viewed_beside(mark.id).chain(mark.comparisons.keys().copied());
        Opinion {
            stamp: stamp.clone(),
            mark: mark.id,
            statement: statement.into(),
            seal: None,
            examined: mark.clone().into(),
            prints: Arc::new(beside.map(|id| (id, self.marks[id.0].clone())).collect()),
        }
    }

    /// The opinion that an entry of format 1 signed: the mark and its exemplars as they then stood.
    pub(crate) fn opinion_of_format_1(&self, mark: &Mark, stamp: &Stamp) -> Opinion {
        let (examiner, time) = (stamp.examiner.clone(), stamp.time);
        let mut statement = Statement { examiner, time, ..self.statement(mark, true) };
        // That format had nowhere to write one.
        statement.challenges.retain(|&challenge| challenge != Challenge::NoBasis);
        self.freeze(mark, statement, stamp)
    }

    /// The opinion that `signed` holds, if its signature and its place in the journal are right.
    pub(crate) fn read_opinion(&self, signed: Signed, stamp: &Stamp) -> Result<Opinion, Error> {
        let Signed { mark, text, signature } = signed;
        let statement: Statement = ron::from_str(&text).map_err(|error| error.code)?;
        let in_place = self.log.last().is_some_and(|step| step.stamp.hash == statement.follows)
            && (&statement.examiner, statement.time) == (&stamp.examiner, stamp.time)
            && statement.mark.label == self.marks[mark.0].label;
        require(in_place, "the statement was made for another place in the journal")?;
        let seal = signature.map(|signature| Seal::check(text, signature)).transpose()?;
        Ok(Opinion {
            seal: seal.map(Arc::new),
            ..self.freeze(&self.marks[mark.0], statement, stamp)
        })
    }

    /// The mark as it stands, in the form of an opinion that nobody has signed.
    pub fn draft(&self, mark: &Mark) -> Opinion {
        self.freeze(mark, self.statement(mark, !self.withholds_names(mark.id)), &Stamp::default())
    }

    /// The mark's signed opinion, unless it has been changed since.
    pub fn standing_opinion(&self, mark: MarkId) -> Option<&Opinion> {
        let signed = self.opinion(mark).filter(|opinion| !self.has_gap_after(opinion.stamp.entry));
        signed.filter(|opinion| opinion.stands_for(&self.marks[mark.0]))
    }

    /// Whether there is something to sign: no opinion stands, or one of its prints was relabelled.
    pub fn awaits_signature(&self, mark: MarkId) -> bool {
        self.standing_opinion(mark).is_none_or(|opinion| self.relabelled(opinion).next().is_some())
    }

    /// The prints of an opinion that the case now gives to another person or position.
    fn relabelled<'a>(&'a self, opinion: &'a Opinion) -> impl Iterator<Item = [&'a Mark; 2]> {
        let concluded = opinion.prints.values().filter(|it| opinion.conclusion(it.id).is_some());
        concluded.map(|then| [then, &self.marks[then.id.0]]).filter(|[then, now]| {
            let stated = |it: &Mark| it.exemplar.as_ref().map(|it| (it.finger, it.card, it.role()));
            then.identity() != now.identity() || stated(then) != stated(now)
        })
    }

    /// What a reader of an opinion must be told besides: its contradictions and gaps, and what has
    /// changed in the case since.
    pub fn cautions(&self, opinion: &Opinion) -> Vec<String> {
        let (statement, now) = (&opinion.statement, &self.marks[opinion.mark.0]);
        let challenges = statement.challenges.iter().map(|challenge| format!("{challenge}. "));
        let mut cautions = match (challenges.collect::<String>(), statement.answer.as_str()) {
            (challenged, _) if challenged.is_empty() => Vec::new(),
            (challenged, "") => vec![format!("{challenged}It was signed without an explanation.")],
            (challenged, answer) => vec![format!("{challenged}The examiner explains: {answer}")],
        };
        let described = |print: &Mark| match &print.exemplar {
            Some(source) => {
                format!("{}, {}", print.title(), source.role().to_string().to_lowercase())
            }
            None => print.title(),
        };
        cautions.extend(self.relabelled(opinion).map(|prints| {
            let [then, now] = prints.map(described);
            format!("After signing, the print {then}, was relabelled as {now}. The opinion does not say that.")
        }));
        if !statement.case_number.is_empty() && statement.case_number != self.settings.title {
            let signed = &statement.case_number;
            cautions.push(format!(
                "It was signed under the case number {signed}, which was changed afterwards."
            ));
        }
        if now.label != statement.mark.label {
            cautions.push(format!("After signing, the mark was renamed {}.", now.label));
        }
        if now.removed {
            cautions.push("After signing, the mark was taken off the case's lists.".into());
        } else if !opinion.stands_for(now) {
            cautions
                .push("The work was changed after signing, and the changes are not signed.".into());
        }
        cautions
    }
}

/// A statement as the journal holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Signed {
    pub mark: MarkId,
    pub text: String,
    /// An OpenSSH signature of `text`.
    pub signature: Option<String>,
}

impl Case {
    /// Signs the opinion on `mark`, with the examiner's `answer` to its challenges. With a key, it
    /// is the key's owner who signs.
    pub fn sign(&mut self, mark: MarkId, answer: &str, key: Option<&Key>) -> Result<(), Error> {
        let examiner = key.map_or(self.examiner.trim(), Key::name).to_owned();
        self.check_signature(mark, &examiner, answer)?;
        require(key.is_some() || !self.needs_key(), "casework is signed with a key")?;
        let (time, stated) = (now(), self.statement(self.mark(mark)?, true));
        let answer = if stated.challenges.is_empty() { "" } else { answer.trim() }.into();
        let text = Statement { examiner: examiner.clone(), time, answer, ..stated }.text()?;
        let signature = key.map(|key| key.sign(&text)).transpose()?;
        self.enter(examiner, time, Command::SignStatement(Signed { mark, text, signature }))
    }
}
