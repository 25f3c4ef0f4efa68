//! The working behind one hypothesis, stage by stage, for an examiner to step through.

use super::flow_fields::{Observations, Reading};
use crate::flow::{BLOCK, Element, ElementParams, Spectrum, Trial, group_elements};
use crate::geometry::Point;
use crate::print::{Field, Mask, SingularPoints};
use crate::progress::{Cancelled, Progress};

/// In analysis pixels. Indices are into its own `elements`.
#[derive(Debug, Clone, PartialEq)]
pub struct Working {
    /// Of the mark that the hypothesis reads.
    pub region: Mask,
    pub elements: Vec<Element>,
    /// Under the hypothesis's singular points, the largest first.
    pub groups: Vec<Vec<usize>>,
    /// The very trials of the analysis. Only R-RANSAC runs any.
    pub trials: Vec<Trial>,
    /// The trial that became the hypothesis. `None` if a plain fit had to stand in.
    pub source: Option<usize>,
    pub consensus: Vec<usize>,
    band: Field<f32>,
    element_params: ElementParams,
}

impl Working {
    pub(super) fn of(
        seen: &Observations,
        marked: &SingularPoints,
        reading: &Reading,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let trials = seen.trials(marked, progress)?;
        let is_source = |trial: &Trial| {
            trial.fit.as_ref().filter(|_| trial.is_plausible).is_some_and(|fit| {
                (&fit.consensus, &fit.model.singular) == (&reading.consensus, &reading.singular)
            })
        };
        let mut groups =
            group_elements(seen.elements, &reading.singular, &seen.params.ransac.groups);
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        Ok(Self {
            region: seen.region.clone(),
            elements: seen.elements.to_vec(),
            groups,
            source: trials.iter().position(is_source),
            trials,
            consensus: reading.consensus.clone(),
            band: seen.cues.band().cropped(seen.region.bounds().padded(2.0 * BLOCK, BLOCK)),
            element_params: seen.params.elements.clone(),
        })
    }

    /// Of the block under `at`.
    pub fn spectrum(&self, at: Point) -> Spectrum {
        Spectrum::of_block(&self.band, at, &self.element_params)
    }

    /// The elements of each block, the strongest first.
    pub fn blocks(&self) -> impl Iterator<Item = &[Element]> {
        self.elements.chunk_by(|a, b| a.block() == b.block())
    }

    /// The centre of the block in which a second direction is strongest.
    pub fn most_contested(&self) -> Point {
        let contest = |block: &[Element]| block.get(1).map_or(0.0, |second| second.strength);
        let middle = self.region.bounds().centre();
        let nearness = |block: &[Element]| -block[0].at.distance(middle);
        let most = self.blocks().max_by(|a, b| {
            contest(a).total_cmp(&contest(b)).then(nearness(a).total_cmp(&nearness(b)))
        });
        most.map_or(middle, |block| block[0].at)
    }
}
