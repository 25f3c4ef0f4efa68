use std::collections::BTreeMap;

use crate::{Comparison, Findings, Mark, MarkId, Stamp};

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

/// A signed, frozen opinion on one mark. Its hash is its stamp's, which covers the whole journal
/// up to the signature.
#[derive(Debug, Clone, PartialEq)]
pub struct Opinion {
    pub stamp: Stamp,
    pub mark: MarkId,
    pub findings: Findings,
    pub comparisons: BTreeMap<MarkId, Comparison>,
}

impl Opinion {
    /// Whether `mark` still says what was signed. How it is displayed is not part of an opinion.
    pub fn stands_for(&self, mark: &Mark) -> bool {
        !mark.removed
            && (mark.findings == self.findings
                || mark.findings.changes_since(&self.findings).is_empty())
            && (mark.comparisons == self.comparisons
                || substance(&mark.comparisons).eq(substance(&self.comparisons)))
    }
}

fn substance(all: &BTreeMap<MarkId, Comparison>) -> impl Iterator<Item = (MarkId, Comparison)> {
    (all.iter().map(|(&against, each)| (against, Comparison { alignment: None, ..each.clone() })))
        .filter(|(_, each)| *each != Comparison::default())
}
