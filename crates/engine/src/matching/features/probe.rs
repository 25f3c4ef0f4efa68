//! A latent made ready to be compared with many exemplars.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::mark_probe::{MarkProbe, Source};
use super::template::Features;
use crate::analysis::{Analysis, Error, Rereading};
use crate::matching::{DecodeError, MatchParams, Template};
use crate::print::Minutia;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchOptions {
    /// Search the mirror image as well.
    pub mirrored: bool,
    /// How far the latent may be turned from the exemplar, in degrees. Any amount if `None`.
    pub max_rotation: Option<f32>,
    /// Search with this hypothesis alone, counting from 0.
    pub hypothesis: Option<usize>,
}

/// It has a mark for each on the latent's image, and scores as the best of them does.
#[derive(Debug, Clone)]
pub struct Probe {
    pub(crate) marks: Vec<Arc<MarkProbe>>,
}

impl Probe {
    pub fn new(analysis: &Analysis, options: &SearchOptions) -> Result<Self, Error> {
        let count = analysis.hypotheses.len();
        if let Some(index) = options.hypothesis.filter(|&index| index >= count) {
            return Err(Error::NoSuchHypothesis { number: index.saturating_add(1), count });
        }
        let source = |mark: usize| {
            let chosen = analysis.hypotheses.iter().enumerate().filter(|(index, hypothesis)| {
                hypothesis.mark == mark && options.hypothesis.is_none_or(|only| only == *index)
            });
            let hypotheses =
                chosen.map(|(index, own)| (index, Features::of(&own.ridges))).collect();
            Source {
                mark,
                scale: 1.0,
                hypotheses,
                options: options.clone(),
                params: MatchParams::default(),
            }
        };
        let mut probe = Self::prepare((0..analysis.marks.len()).map(source));
        probe.marks.retain(|mark| mark.is_searchable());
        if probe.marks.is_empty() { Err(Error::TooLittle) } else { Ok(probe) }
    }

    /// Adds the marks of a second reading, each as one more view of the mark that it repeats.
    pub fn add(
        &mut self,
        Rereading { analysis, scale, marks }: &Rereading,
        options: &SearchOptions,
    ) {
        let Ok(again) = Self::new(analysis, options) else { return };
        let source = |source: &Source| {
            let mark = marks[source.mark]?;
            let hypotheses =
                source.hypotheses.iter().map(|(_, features)| (mark, features.scaled(*scale)));
            Some(Source { mark, scale: *scale, hypotheses: hypotheses.collect(), ..source.clone() })
        };
        self.marks.extend(Self::prepare(again.sources().filter_map(source)).marks);
    }

    /// The same probe, scoring by other constants than the shipped ones: for experiments.
    pub fn with_params(&self, params: &MatchParams) -> Self {
        Self::prepare(
            self.sources().map(|source| Source { params: params.clone(), ..source.clone() }),
        )
    }

    /// A probe of minutiae that came without an image, in analysis pixels.
    pub fn from_minutiae(minutiae: Vec<Minutia>, options: &SearchOptions) -> Result<Self, Error> {
        Ok(Self::single(Features::bare(minutiae)?, options))
    }

    /// An exemplar in the latent's role.
    pub fn from_template(template: &Template, options: &SearchOptions) -> Self {
        Self::single(template.features(), options)
    }

    /// A probe of each reading of each mark, with the mark's place among [`Analysis::marks`].
    pub fn each_reading(&self) -> impl Iterator<Item = (usize, Self)> {
        self.marks.iter().map(|mark| (mark.number(), Self { marks: vec![mark.clone()] }))
    }

    /// The first mark's best hypothesis in an exemplar's role, so that latents can be ranked against each other.
    pub fn template(&self) -> Option<Template> {
        let (_, best) = self.sources().next()?.hypotheses.first()?;
        (!best.minutiae.is_empty()).then(|| Template::new(best.clone()))
    }

    /// The probe of one of [`Analysis::marks`], if that can be searched.
    pub fn of_mark(&self, number: usize) -> Option<Self> {
        let marks: Vec<_> =
            self.marks.iter().filter(|mark| mark.number() == number).cloned().collect();
        (!marks.is_empty()).then_some(Self { marks })
    }

    /// Whether it has enough minutiae for the scan and the coarse trace to mean anything.
    pub fn has_anchors(&self) -> bool {
        self.marks.iter().all(|mark| mark.has_anchors())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Writing to memory cannot fail.
        postcard::to_stdvec(&self.sources().collect::<Vec<_>>()).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(Self::prepare(postcard::from_bytes::<Vec<Source>>(bytes)?))
    }

    fn single(features: Features, options: &SearchOptions) -> Self {
        let (hypotheses, options) = (vec![(0, features)], options.clone());
        Self::prepare([Source {
            mark: 0,
            scale: 1.0,
            hypotheses,
            options,
            params: MatchParams::default(),
        }])
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.marks.iter().map(|mark| &mark.source)
    }

    fn prepare(sources: impl IntoIterator<Item = Source>) -> Self {
        Self { marks: sources.into_iter().map(|source| MarkProbe::new(source).into()).collect() }
    }
}
