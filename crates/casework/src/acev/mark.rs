use std::collections::BTreeMap;

use engine::geometry::{Bounds, Point};
use engine::pattern::alteration::ZCut;
use engine::print::{Markup, Print, Step};
use serde::{Deserialize, Serialize};

use super::adjustments::migrated_markup;
use super::darkroom::account_of_change;
use crate::{Adjustments, Change, Comparison, Conclusion, Edit, Exemplar, Findings, ImageId};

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
    /// The measurement that gave it its scale, if one did.
    pub ruler: Option<Ruler>,
    /// The scars of a Z-cut. It is no finding, and stays out of packages and exports.
    pub cut: Option<ZCut>,
    /// By the mark compared against.
    pub comparisons: BTreeMap<MarkId, Comparison>,
    /// Likewise, the pairs of a comparison that came with the mark.
    pub senders_pairs: BTreeMap<MarkId, Vec<crate::SendersPair>>,
}

/// Two places on a ruler in the image, and the distance between them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ruler {
    pub from: Point,
    pub to: Point,
    pub millimetres: f32,
}

impl Ruler {
    pub fn ppi(self) -> f32 {
        self.from.distance(self.to) * 25.4 / self.millimetres
    }
}

impl std::fmt::Display for Ruler {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { from, to, millimetres } = self;
        write!(
            f,
            "{millimetres:.2} mm on a ruler, from pixel {:.1}, {:.1} to {:.1}, {:.1}",
            from.x, from.y, to.x, to.y
        )
    }
}

/// A copy of an original, on the same pixel grid, that another program has processed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Processed {
    pub image: ImageId,
    /// What was done to it, in the examiner's words.
    pub how: String,
}

impl Mark {
    pub(crate) fn new(id: MarkId, image: ImageId, label: String) -> Self {
        Self {
            id,
            image,
            label,
            exemplar: None,
            removed: false,
            findings: Findings::default(),
            adjustments: Adjustments::default(),
            processed: None,
            ruler: None,
            cut: None,
            comparisons: BTreeMap::new(),
            senders_pairs: BTreeMap::new(),
        }
    }

    pub fn markup(&self) -> &Markup {
        &self.findings.markup
    }

    pub(crate) fn conclusions(&self) -> Vec<(MarkId, Conclusion)> {
        self.comparisons.iter().filter_map(|(&print, it)| Some((print, it.conclusion?))).collect()
    }

    pub fn is_from_gallery(&self) -> bool {
        self.exemplar.as_ref().is_some_and(|source| source.from_gallery)
    }

    pub fn is_elimination(&self) -> bool {
        self.exemplar.as_ref().is_some_and(|source| source.elimination)
    }

    /// Whose print it is or, failing that, its label.
    pub fn subject(&self) -> &str {
        let named = self.exemplar.as_ref().filter(|source| !source.subject.is_empty());
        named.map_or(&self.label, |source| &source.subject)
    }

    /// The label, with the subject and finger where they are known.
    pub fn title(&self) -> String {
        let source = self.exemplar.iter().flat_map(|source| {
            [source.subject.clone(), source.position_name().unwrap_or_default()]
        });
        match source.filter(|part| !part.is_empty()).collect::<Vec<_>>().as_slice() {
            [] => self.label.clone(),
            parts => format!("{} ({})", self.label, parts.join(", ")),
        }
    }

    /// `[x, y, width, height]` of the pixels within `margin` of the mark's region, or of all
    /// pixels if it has none.
    pub fn window(&self, print: &Print, margin: f32) -> [u32; 4] {
        let size = (print.pixels.width(), print.pixels.height());
        let region = self.markup().roi.bounds();
        region
            .and_then(|region| pixels_around(region, margin, size))
            .unwrap_or([0, 0, size.0, size.1])
    }

    /// Makes the edit and says what it did.
    pub(crate) fn edit(&mut self, edit: Edit, examiner: &str) -> String {
        match edit {
            Edit::Markup { markup, view } => {
                let before = self.findings.clone();
                self.ruler.take_if(|_| markup.ppi != before.markup.ppi);
                self.findings.set_markup(markup, examiner, view);
                match self.findings.changes_since(&before).as_slice() {
                    [] => self.recipe(),
                    changes if before.markup.steps != self.markup().steps => {
                        format!("Markup: {} ({view}). {}", Change::summary(changes), self.recipe())
                    }
                    changes => format!("Markup: {} ({view})", Change::summary(changes)),
                }
            }
            Edit::MarkupOfFormat1 { markup, view } => {
                let markup = migrated_markup(markup, &self.markup().steps);
                self.edit(Edit::Markup { markup, view }, examiner)
            }
            Edit::Develop(mut steps) => {
                steps.sort_by_key(|step| step.apply.stage());
                let before = std::mem::replace(&mut self.findings.markup.steps, steps);
                account_of_change(&before, &self.markup().steps)
            }
            Edit::AdjustOfFormat1(adjustments) => {
                (self.adjustments, self.findings.markup.steps) = adjustments.migrated();
                format!("{}. {}", self.recipe(), self.display())
            }
            Edit::Grade(at, gyro) => {
                self.findings.grade(at, gyro);
                format!("Minutia at {:.0}, {:.0} graded: {}", at.x, at.y, gyro.meaning())
            }
            Edit::Calibrate(ruler) => {
                let markup = &mut self.findings.markup;
                (markup.ppi, markup.ppi_estimated) = (Some(ruler.ppi()), false);
                self.ruler = Some(ruler);
                format!("Calibrated to {:.1} ppi: {ruler}", ruler.ppi())
            }
            Edit::Cut(cut) => {
                self.cut = cut;
                cut.map_or("Restoration set aside".into(), |cut| {
                    format!("Z-cut marked for restoration at {cut}")
                })
            }
            Edit::Adjust(adjustments) => {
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
            Edit::Paint(stroke) => {
                let text = format!("Clarity painted: {}", stroke.clarity.label());
                self.findings.clarity.push(stroke);
                text
            }
            Edit::Received(received) => received.enter(self),
            Edit::Label(label) => {
                format!("Renamed from {}", std::mem::replace(&mut self.label, label))
            }
            Edit::Source(exemplar) => {
                let role = exemplar.role().to_string().to_lowercase();
                let position = exemplar.position_name().unwrap_or("position unknown".into());
                let parts = if exemplar.confirmed { "; its parts checked" } else { "" };
                let text =
                    format!("Source given as {} ({role}), {position}{parts}", exemplar.subject);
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
            Edit::Exclude(others) => {
                for &against in &others {
                    let comparison = self.comparisons.entry(against).or_default();
                    comparison.conclusion = Some(Conclusion::Exclusion);
                }
                format!("None of these: {} viewed and excluded", others.len())
            }
        }
    }

    fn recipe(&self) -> String {
        match Step::recipe(&self.markup().steps).as_slice() {
            [] => "Darkroom: no steps".into(),
            steps => format!("Darkroom: {}", steps.join("; ")),
        }
    }

    fn display(&self) -> String {
        match self.adjustments.captions(&[]).as_slice() {
            [] => "Display: as received".into(),
            steps => format!("Display: {}", steps.join(", ")),
        }
    }
}

/// `[x, y, width, height]` of an image's pixels within `margin` of `region`, if it has any there.
pub(crate) fn pixels_around(region: Bounds, margin: f32, size: (u32, u32)) -> Option<[u32; 4]> {
    let (x, y) = ((region.min.x - margin) as u32, (region.min.y - margin) as u32);
    let right = ((region.max.x + margin).ceil() as u32).min(size.0);
    let bottom = ((region.max.y + margin).ceil() as u32).min(size.1);
    (right > x && bottom > y).then(|| [x, y, right - x, bottom - y])
}
