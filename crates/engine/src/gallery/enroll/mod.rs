//! Enrolment: batches are prepared on every core and stored one transaction each, so a run that
//! is stopped keeps what it confirmed, and running it again does only the rest.

pub(super) mod details;
mod person;
mod prepare;
mod repeat;
mod submission;
mod timing_copies;

use std::fmt;

use jiff::Timestamp;
use person::Person;
use rayon::prelude::*;
pub use submission::{Content, FingerBox, Submission, apply_details};

use super::stored_print::{Change, StoredPrint};
use super::{Details, Entry, Error, Gallery, Notice, PrintId};
use crate::progress::Progress;

/// Files in a batch, for each core.
const BATCH_PER_CORE: usize = 16;

/// A batch ends once its files are this large, which bounds the memory that it takes.
const BATCH_BYTES: u64 = 64 << 20;

/// What became of some submissions.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Enrolment {
    /// These are safe from a crash.
    pub enrolled: Vec<Entry>,
    /// Skipped, because the same content is in the gallery already.
    pub repeats: Vec<Notice>,
    /// In the gallery already, and put right there.
    pub corrected: Vec<Notice>,
    pub refused: Vec<Notice>,
    /// About files that were read all the same.
    pub warnings: Vec<Notice>,
    /// Whether it was stopped before the end.
    pub cancelled: bool,
}

impl fmt::Display for Enrolment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (new, repeats, refused) = (self.enrolled.len(), self.repeats.len(), self.refused.len());
        write!(formatter, "{new} enrolled, {repeats} already there, {refused} refused")?;
        match self.corrected.len() {
            0 => Ok(()),
            corrected => write!(formatter, ", {corrected} corrected"),
        }
    }
}

impl Enrolment {
    pub(super) fn extend(&mut self, other: Self) {
        self.enrolled.extend(other.enrolled);
        self.repeats.extend(other.repeats);
        self.corrected.extend(other.corrected);
        self.refused.extend(other.refused);
        self.warnings.extend(other.warnings);
    }

    fn note(&mut self, label: &str, verdict: Verdict) {
        match verdict {
            Verdict::Ready(record) => self.enrolled.push(record.entry),
            Verdict::Repeat(name) => {
                self.repeats.push(Notice::new(label, format!("already enrolled as {name}")));
            }
            Verdict::Describe(_, _, what) | Verdict::Replace(_, what) => {
                self.corrected.push(Notice::new(label, what));
            }
            Verdict::Refused(cause) => self.refused.push(Notice::new(label, cause)),
            Verdict::Warning(text) => self.warnings.push(Notice::new(label, text)),
            Verdict::Person(_) => {}
        }
    }
}

pub(super) enum Verdict {
    Ready(Box<StoredPrint>),
    /// Holds the name that the same content has in the gallery.
    Repeat(String),
    /// Corrections of a print that is enrolled, each with what it changes.
    Describe(PrintId, Details, String),
    Replace(Box<StoredPrint>, String),
    Refused(Error),
    Warning(String),
    /// To be looked for under other names, once the prints are stored.
    Person(Person),
}

impl Gallery {
    /// Of two submissions with one name or one content, the earlier is enrolled.
    pub fn enroll(
        &self,
        submissions: &[Submission],
        progress: &Progress,
    ) -> Result<Enrolment, Error> {
        self.enroll_live(submissions, progress, |_| {})
    }

    /// As [`Self::enroll`], passing each batch to `on_stored` once it is safe.
    pub fn enroll_live(
        &self,
        submissions: &[Submission],
        progress: &Progress,
        mut on_stored: impl FnMut(&Enrolment),
    ) -> Result<Enrolment, Error> {
        progress.start(submissions.len());
        let mut all = Enrolment::default();
        let mut rest = submissions;
        while !rest.is_empty() && !all.cancelled {
            let batch;
            (batch, rest) = rest.split_at(batch_length(rest));
            let prepare = |submission| {
                progress.check().ok()?;
                let verdicts = self.prepare(submission);
                progress.advance(1);
                Some(verdicts)
            };
            let prepared: Vec<_> = batch.par_iter().with_max_len(1).map(prepare).collect();
            all.cancelled = prepared.iter().any(Option::is_none);
            // Keeping only an unbroken run leaves the order of enrolment as it would have been.
            let run = prepared.into_iter().map_while(|done| done).collect::<Result<Vec<_>, _>>()?;
            let mut verdicts: Vec<_> = run.into_iter().flatten().collect();
            let now = Timestamp::now();
            for (_, verdict) in &mut verdicts {
                if let Verdict::Ready(record) = verdict {
                    record.entry.enrolled = now;
                }
            }
            let people: Vec<_> =
                verdicts.extract_if(.., |own| matches!(own.1, Verdict::Person(_))).collect();
            let mut stored = self.store(verdicts)?;
            for (label, verdict) in people.iter().filter(|_| !stored.enrolled.is_empty()) {
                let Verdict::Person(person) = verdict else { continue };
                let warning = self.other_names(person).unwrap_or_else(|cause| {
                    Some(format!("this person was not looked for under other names: {cause}"))
                });
                stored.warnings.extend(warning.map(|warning| Notice::new(label, warning)));
            }
            on_stored(&stored);
            all.extend(stored);
        }
        Ok(all)
    }

    /// Stores the records that are ready, and reads back which of them went in.
    pub(super) fn store(&self, verdicts: Vec<(String, Verdict)>) -> Result<Enrolment, Error> {
        let mut report = Enrolment::default();
        let mut sent: Vec<(String, Box<StoredPrint>)> = Vec::new();
        let mut corrections = Vec::new();
        for (label, verdict) in verdicts {
            corrections.extend(match &verdict {
                Verdict::Describe(id, new, _) => Some((*id, self.description(*id, new.clone())?)),
                Verdict::Replace(new, _) => Some((new.entry.id, Change::Replace(new.clone()))),
                _ => None,
            });
            let Verdict::Ready(record) = verdict else {
                report.note(&label, verdict);
                continue;
            };
            let mut earlier = sent.iter().map(|(_, record)| &record.entry);
            if let Some(same) = earlier.clone().find(|other| other.id == record.entry.id) {
                report.note(&label, record.after(same));
            } else if earlier.any(|other| other.name == record.entry.name) {
                report.note(&label, Verdict::Refused(Error::NameTaken(record.entry.name)));
            } else {
                sent.push((label, record));
            }
        }
        let new = sent.iter().map(|(_, record)| (record.entry.id, Change::Enrol(record.clone())));
        self.apply_all(corrections.into_iter().chain(new))?;
        for (label, record) in sent {
            report.note(&label, self.confirm(record)?);
        }
        Ok(report)
    }

    /// Another writer may have been quicker, with the same content or the same name.
    fn confirm(&self, record: Box<StoredPrint>) -> Result<Verdict, Error> {
        let Entry { id, name, enrolled, .. } = &record.entry;
        let holders = self.holders(name)?;
        if holders == std::slice::from_ref(&record.entry) {
            return Ok(Verdict::Ready(record));
        }
        match self.lookup(*id)? {
            Some(theirs) if theirs.enrolled != *enrolled => Ok(Verdict::Repeat(theirs.name)),
            Some(_) if holders.iter().all(|holder| holder.id == *id) => Ok(Verdict::Ready(record)),
            None if holders.is_empty() => {
                Ok(Verdict::Refused(Error::Invalid("it did not stay in the gallery".into())))
            }
            _ => {
                self.shard_of(*id).apply(&[Change::Remove(*id)])?;
                Ok(Verdict::Refused(Error::NameTaken(name.clone())))
            }
        }
    }
}

fn batch_length(submissions: &[Submission]) -> usize {
    let mut bytes = 0;
    let fits = |submission: &&Submission| {
        let room = bytes < BATCH_BYTES;
        bytes += submission.byte_count();
        room
    };
    submissions.iter().take(BATCH_PER_CORE * rayon::current_num_threads()).take_while(fits).count()
}
