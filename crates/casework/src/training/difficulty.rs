//! How hard an exercise is, measured by how far a search sets its source above its non-mates.

use std::fmt;

use engine::gallery::{Query, SearchRequest};
use engine::geometry::Point;
use engine::matching::Template;
use engine::print::ANALYSIS_PPI;
use engine::progress::Progress;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Alignment, Assignment, Case, Error, MarkId, Pair};

/// The source's lead over the closest non-mate, in points of score, from which an exercise is
/// moderate and from which it is easy.
const LEADS: [f32; 2] = [50.0, 120.0];
/// The same in the mark's quality, for one whose source is not known.
const QUALITIES: [f32; 2] = [80.0, 88.0];
/// With less of a lead, the place where the source scored may be chance's.
const SURE_LEAD: f32 = 15.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    Easy,
    Moderate,
    Hard,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Moderate, Self::Hard];
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Easy => "Easy",
            Self::Moderate => "Moderate",
            Self::Hard => "Hard",
        })
    }
}

/// What a search made of an exercise when it was set.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Difficulty {
    /// The mark's quality for searching, from 0 to 100.
    pub quality: f32,
    /// The score of the source, if one is known.
    pub source: Option<f32>,
    /// The best score of a non-mate, and how many prints it is the best of.
    pub rival: f32,
    pub among: usize,
    pub rival_stands_out: bool,
}

impl Difficulty {
    pub fn level(&self) -> Level {
        let (measure, [moderate, easy]) =
            self.source.map_or((self.quality, QUALITIES), |source| (source - self.rival, LEADS));
        match measure {
            _ if measure >= easy => Level::Easy,
            _ if measure >= moderate => Level::Moderate,
            _ => Level::Hard,
        }
    }

    /// Of a mark whose closest non-mate among so many prints scored `rival`.
    pub(super) fn new(query: &Query, rival: f32, among: usize) -> Self {
        let quality = query.analysis.as_ref().map_or(0.0, |analysis| analysis.quality);
        Self { quality, source: None, rival, among, rival_stands_out: false }
    }

    pub(super) fn among(query: &Query, non_mates: &[Template]) -> Self {
        let scores = non_mates.par_iter().map(|template| query.probe.compare(template).score);
        Self::new(query, scores.reduce_with(f32::max).unwrap_or_default(), non_mates.len())
    }

    /// Adds the source's score, and gives how the mark lies on it if that is beyond doubt. `pixels`
    /// takes the template's places to the print's own.
    pub(super) fn score_source(
        &mut self,
        query: &Query,
        source: &Template,
        pixels: impl Fn(Point) -> Point,
    ) -> Option<Alignment> {
        let found = query.probe.compare(source);
        self.source = Some(found.score);
        let is_sure = found.score - self.rival >= SURE_LEAD && !found.mirrored;
        let analysis = query.analysis.as_ref().filter(|_| is_sure && found.pairs.len() > 1)?;
        let pairs = found.pairs.iter();
        let pairs = pairs.map(|(ours, its)| Pair::new(analysis.in_image(ours.at), pixels(its.at)));
        Alignment::fit(&pairs.collect::<Vec<_>>(), &Default::default(), &Default::default())
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { quality, rival, among, .. } = self;
        match self.source {
            Some(source) => write!(f, "The source scores {source:.0}")?,
            None => write!(f, "No source is known")?,
        }
        write!(f, ", and the closest of {among} non-mates {rival:.0}. Quality {quality:.0} of 100.")
    }
}

impl Case {
    /// The exercise with its difficulty, unless the mark or one of its prints cannot be searched.
    pub fn measured(&self, mark: MarkId, exercise: Assignment) -> Assignment {
        let measure = || -> Result<_, Error> {
            let query = self.query(mark, &SearchRequest::default(), None, &Progress::default())?;
            let others = exercise.candidates.par_iter().filter(|&&it| Some(it) != exercise.mate);
            let others: Vec<_> = others.map(|&it| self.template(it)).collect::<Result<_, _>>()?;
            let mut difficulty = Difficulty::among(&query, &others);
            difficulty.rival_stands_out = self.non_mate_stood_out(mark, &exercise);
            let Some(mate) = exercise.mate else { return Ok((difficulty, None)) };
            let print = self.mark(mate)?;
            let zoom = self.ppi(print).map_or(1.0, |ppi| ppi / ANALYSIS_PPI);
            let pixels = |at: Point| self.flattening(print).original(at * zoom);
            let fit = difficulty.score_source(&query, &self.template(mate)?, pixels);
            Ok((difficulty, fit))
        };
        match measure() {
            Ok((difficulty, fit)) => Assignment { difficulty: Some(difficulty), fit, ..exercise },
            Err(_) => exercise,
        }
    }

    /// In the mark's latest search, from which the list was taken.
    fn non_mate_stood_out(&self, mark: MarkId, exercise: &Assignment) -> bool {
        self.searches_of(mark).next_back().is_some_and(|(_, search)| {
            let leading = search.candidates.iter().take(search.standing_out.unwrap_or(0));
            let mut prints = leading.map(|row| row.exemplar);
            prints.any(|it| Some(it) != exercise.mate && exercise.candidates.contains(&it))
        })
    }
}
