//! What the fingers of one submission show together: their sequence, and whose they may be.

use std::collections::{BTreeMap, BTreeSet};

use crate::cards::{Fingertip, SAME_SKIN};
use crate::gallery::{Entry, Error, Gallery, SearchRequest};
use crate::matching::Depth;
use crate::progress::Progress;

/// So many fingers of a person are searched, and so many of those must find another name.
const SEARCHED: usize = 3;
const AGREEING: usize = 2;

/// Someone whose card, slap or transaction is being enrolled.
pub(in crate::gallery) struct Person {
    subject: Option<String>,
    /// Of the file.
    sha256: String,
    tips: Vec<Fingertip>,
}

impl Person {
    /// `None` if there are too few fingers to know anyone by.
    pub(super) fn new(
        subject: Option<String>,
        sha256: String,
        tips: Vec<Fingertip>,
    ) -> Option<Self> {
        let tips = Fingertip::clearest(tips, SEARCHED);
        (tips.len() >= AGREEING).then_some(Self { subject, sha256, tips })
    }

    fn is_named_on(&self, entry: &Entry) -> bool {
        let subjects = self.subject.as_ref().zip(entry.details.subject.as_ref());
        entry.sha256 == self.sha256
            || subjects.is_some_and(|(own, other)| own.eq_ignore_ascii_case(other))
    }
}

impl Gallery {
    /// A warning if the person's fingers are enrolled under another name too.
    pub(super) fn other_names(&self, person: &Person) -> Result<Option<String>, Error> {
        let (request, quiet) = (
            SearchRequest { depth: Depth::Quick, ..SearchRequest::default() },
            Progress::default(),
        );
        let searcher = self.searcher(&request, &quiet)?;
        let mut prints = BTreeMap::<Option<String>, BTreeSet<String>>::new();
        let mut agreeing = 0;
        for (done, tip) in person.tips.iter().enumerate() {
            if agreeing >= AGREEING || agreeing + person.tips.len() - done < AGREEING {
                break;
            }
            let mut found = searcher.search(&tip.probe().into(), &quiet)?.candidates;
            found.retain(|row| {
                row.stands_out() && row.score >= SAME_SKIN && !person.is_named_on(&row.entry)
            });
            agreeing += usize::from(!found.is_empty());
            for Entry { name, details, .. } in found.into_iter().map(|row| row.entry) {
                prints.entry(details.subject).or_default().insert(name);
            }
        }
        let names = prints.into_iter().map(|(subject, prints)| {
            let prints = Vec::from_iter(prints).join(", ");
            subject.map_or(prints.clone(), |subject| format!("{subject} ({prints})"))
        });
        let names = names.collect::<Vec<_>>().join("; ");
        Ok((agreeing >= AGREEING).then(|| {
            format!("this person may be enrolled already under another name: compare with {names}")
        }))
    }
}
