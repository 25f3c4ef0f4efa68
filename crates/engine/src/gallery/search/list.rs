//! What a search returns.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::chance::STANDS_OUT;
use crate::analysis::mark_letter;
use crate::gallery::{Entry, Filter, Notice, Summary};
use crate::geometry::Point;
use crate::matching::Depth;
use crate::print::Segment;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// From 1.
    pub rank: usize,
    /// Which mark of the image the row is for, from 0.
    pub mark: usize,
    pub score: f32,
    pub entry: Entry,
    /// The probability that, without the source, some print of the gallery would score as high
    /// against this mark. It says nothing about identity: a look-alike can stand out.
    pub chance: f32,
    /// `None` from a matcher that does not say.
    pub fit: Option<Fit>,
    /// The part of a card, slap or palm in which the fit lies.
    pub segment: Option<Segment>,
}

/// How a latent lies on a candidate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The latent's size over the candidate's.
    pub scale: f32,
    /// The middle of the shared skin, in the candidate's own pixels.
    pub place: Point,
}

impl Candidate {
    /// Skin alone seldom stretches by more than this factor.
    const STRETCH: f32 = 1.15;

    pub fn stands_out(&self) -> bool {
        self.chance < STANDS_OUT
    }

    /// What to tell the examiner if the row stands out, but only at another scale than the stated.
    pub fn scale_remark(&self) -> Option<String> {
        let usual = Self::STRETCH.recip()..=Self::STRETCH;
        let Fit { scale, .. } = self.fit.filter(|fit| !usual.contains(&fit.scale))?;
        self.stands_out().then(|| {
            format!(
                "rank {} fits only at another scale: the mark is {scale:.2} times the size of \
                 the print. Check the scale; growth or distortion can also cause this",
                self.rank
            )
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CandidateList {
    pub gallery: Summary,
    pub filter: Filter,
    /// How many marks of the image were searched.
    pub marks: usize,
    /// How many prints the latent was compared with.
    pub searched: usize,
    /// Prints that passed the filter but could not be compared.
    pub skipped: Vec<Notice>,
    /// How many prints the pattern filters and bins left out.
    pub left_out: usize,
    pub depth: Depth,
    /// How many of the prints searched were compared in full.
    pub in_full: usize,
    pub candidates: Vec<Candidate>,
}

impl CandidateList {
    /// The line that goes with every list: its gallery, size, filters, prints skipped and depth.
    pub fn provenance(&self) -> String {
        let Self { gallery, filter, searched, skipped, depth, in_full, .. } = self;
        let depth = if *depth == Depth::Quick { "quick" } else { "thorough" };
        let skipped = skipped.len();
        let left_out =
            filter.is_by_pattern().then(|| format!(", {} left out by pattern", self.left_out));
        let left_out = left_out.unwrap_or_default();
        format!(
            "{gallery}; {filter}; {searched} searched, {skipped} skipped{left_out}; \
             {depth} search, {in_full} compared in full"
        )
    }

    /// How many rows stand out. They are the leading ones.
    pub fn standing_out(&self) -> usize {
        self.candidates.iter().take_while(|row| row.stands_out()).count()
    }

    pub fn scale_remarks(&self) -> Vec<String> {
        self.candidates.iter().filter_map(Candidate::scale_remark).collect()
    }

    /// For an image of several marks, a sentence that says so, and which mark each row that stands
    /// out is for.
    pub fn about_marks(&self) -> Option<String> {
        let rows = self.candidates.iter().filter(|row| row.stands_out());
        let rows =
            rows.map(|row| format!("; rank {} is for mark {}", row.rank, mark_letter(row.mark)));
        (self.marks > 1)
            .then(|| format!("{} marks were searched{}", self.marks, rows.collect::<String>()))
    }

    /// The same list with each print once, at its best row.
    pub fn once_each(mut self) -> Self {
        let mut seen = BTreeSet::new();
        self.candidates.retain(|row| seen.insert(row.entry.id));
        (1..).zip(&mut self.candidates).for_each(|(rank, row)| row.rank = rank);
        self
    }
}
