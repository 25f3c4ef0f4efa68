use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Adjustments, Change, Comparison, Edit, Findings, ImageId};
use crate::print::Markup;

/// Names a [`Mark`] within its case, for good.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MarkId(pub usize);

/// One impression on an image: a latent, or an exemplar of known source. The unit of undo.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub id: MarkId,
    pub image: ImageId,
    pub label: String,
    /// `None` for a latent.
    pub exemplar: Option<Exemplar>,
    /// Taken off the lists. It stays in the journal.
    pub removed: bool,
    pub findings: Findings,
    pub adjustments: Adjustments,
    /// A copy processed elsewhere, displayed in place of the original.
    pub processed: Option<Processed>,
    /// By the mark compared against.
    pub comparisons: BTreeMap<MarkId, Comparison>,
}

/// Whose print an exemplar is. Either text may be empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exemplar {
    pub subject: String,
    pub finger: String,
    /// From someone with legitimate access. Such a print never leaves its case.
    pub elimination: bool,
}

/// A copy of an original, on the same pixel grid, that another program has processed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Processed {
    pub image: ImageId,
    /// What was done to it, in the examiner's words.
    pub how: String,
}

impl Mark {
    pub(super) fn new(id: MarkId, image: ImageId, label: String) -> Self {
        Self {
            id,
            image,
            label,
            exemplar: None,
            removed: false,
            findings: Findings::default(),
            adjustments: Adjustments::default(),
            processed: None,
            comparisons: BTreeMap::new(),
        }
    }

    pub fn markup(&self) -> &Markup {
        &self.findings.markup
    }

    /// Makes the edit and says what it did.
    pub(super) fn edit(&mut self, edit: Edit, examiner: &str) -> String {
        match edit {
            Edit::Markup { markup, view } => {
                let before = self.findings.clone();
                self.adjustments.channel = markup.channel;
                self.adjustments.remove_pattern = markup.remove_pattern;
                self.findings.set_markup(markup, examiner, view);
                match self.findings.changes_since(&before).as_slice() {
                    [] => self.display(),
                    changes => format!("Markup: {} ({view})", Change::summary(changes)),
                }
            }
            Edit::Adjust(adjustments) => {
                self.findings.markup.channel = adjustments.channel;
                self.findings.markup.remove_pattern = adjustments.remove_pattern;
                self.adjustments = adjustments;
                self.display()
            }
            Edit::Processed(processed) => {
                self.processed = processed;
                self.processed.as_ref().map_or("Processed copy set aside".into(), |copy| {
                    format!("Processed copy attached: {}", copy.how)
                })
            }
            Edit::Value(value) => {
                self.findings.value = value;
                value.map_or("Value decision withdrawn".into(), |value| format!("Value: {value}"))
            }
            Edit::Notes(notes) => {
                self.findings.notes = notes;
                "Analysis notes edited".into()
            }
            Edit::Label(label) => {
                format!("Renamed from {}", std::mem::replace(&mut self.label, label))
            }
            Edit::Source(exemplar) => {
                let text = format!("Source given as {} {}", exemplar.subject, exemplar.finger);
                self.exemplar = Some(exemplar);
                text
            }
            Edit::Remove => {
                self.removed = true;
                "Removed from the lists".into()
            }
            Edit::Compare { against, comparison } => {
                let text = comparison.summary();
                if comparison == Comparison::default() {
                    self.comparisons.remove(&against);
                } else {
                    self.comparisons.insert(against, comparison);
                }
                text
            }
        }
    }

    fn display(&self) -> String {
        match self.adjustments.steps().as_slice() {
            [] => "Display: as received".into(),
            steps => format!("Display: {}", steps.join(", ")),
        }
    }
}
