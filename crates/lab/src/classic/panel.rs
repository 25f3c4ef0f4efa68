//! Any choice of matchers, alone or fused, behind one type.

use std::sync::Arc;

use engine::analysis::{Analysis, Error, WholePrint};
use engine::flow::BLOCK;
use engine::matching::fusion::{Fusion, FusionError, Rule};
use engine::matching::{Matcher, Probe, SearchOptions, Template};
use engine::pattern::FingerCode;
use engine::print::{Markup, Print};
use engine::ridges::clear_flow;

use super::landmarks::{flipped, mirrored_flow};
use super::{
    ClassicParams, Detected, Landmarks, MatcherKind, Selection, Typing, dynamic, hough, string,
};
use crate::classic::FingerCodeMatcher;

/// Matchers that score a pair side by side, and the model that makes one score of theirs.
#[derive(Debug, Clone)]
pub struct Panel {
    members: Vec<MatcherKind>,
    fusion: Option<Arc<Fusion>>,
    pub params: ClassicParams,
    pub selection: Selection,
    pub typing: Typing,
}

/// What a panel's members keep of a print. A part that no member needs is absent.
#[derive(Debug, Clone, Default)]
pub struct Portrait {
    /// One for each hypothesis and mirror image of a latent; an exemplar has one.
    landmarks: Vec<Landmarks>,
    codes: Vec<[FingerCode; 2]>,
    probe: Option<Probe>,
    template: Option<Template>,
    /// How far a latent may be turned, in radians, if its search says.
    max_rotation: Option<f32>,
}

/// The fusion of the classic matchers, between whole prints.
pub fn shipped_fusion() -> Result<Fusion, FusionError> {
    Ok(engine::shipped!(Fusion, "fusion.model")?.clone())
}

impl Panel {
    pub fn new(kind: MatcherKind) -> Result<Self, FusionError> {
        match kind {
            MatcherKind::Fused => Self::fusing(shipped_fusion()?),
            single => Ok(Self::of(&[single])),
        }
    }

    /// `None` for the cascade, which searches through its index and needs no panel.
    pub fn unless_cascade(kind: MatcherKind) -> Result<Option<Self>, FusionError> {
        (kind != MatcherKind::Cascade).then(|| Self::new(kind)).transpose()
    }

    /// `members` without fusion: [`Self::scores`] gives them all, and [`Matcher::score`] the first.
    pub fn of(members: &[MatcherKind]) -> Self {
        let (params, selection, typing) = Default::default();
        let members = members.iter().copied().filter(|&kind| kind != MatcherKind::Fused).collect();
        Self { members, fusion: None, params, selection, typing }
    }

    /// The matchers that `fusion` was fitted to.
    pub fn fusing(fusion: Fusion) -> Result<Self, FusionError> {
        let member = |name: &str| {
            let kind = MatcherKind::named(name).filter(|&kind| kind != MatcherKind::Fused);
            kind.ok_or_else(|| FusionError::Unavailable(name.to_owned()))
        };
        let members: Vec<_> = fusion.names().map(member).collect::<Result<_, _>>()?;
        Ok(Self { fusion: Some(Arc::new(fusion)), ..Self::of(&members) })
    }

    pub fn members(&self) -> &[MatcherKind] {
        &self.members
    }

    fn has(&self, kind: MatcherKind) -> bool {
        self.members.contains(&kind)
    }

    pub fn uses_minutiae(&self) -> bool {
        MatcherKind::OF_MINUTIAE.iter().any(|&kind| self.has(kind))
    }

    /// Whether a template is too little, and the image is needed too.
    pub fn needs_pixels(&self) -> bool {
        self.has(MatcherKind::Fingercode)
    }

    /// An exemplar from its template and, if [`Self::needs_pixels`], its reading as a whole.
    pub fn exemplar(
        &self,
        template: Template,
        whole: Option<&WholePrint>,
    ) -> Result<Portrait, Error> {
        let landmarks =
            self.uses_minutiae().then(|| Landmarks::pruned(&template.minutiae, &template.flow));
        Ok(Portrait {
            landmarks: landmarks.into_iter().collect(),
            codes: self.codes(whole.into_iter())?,
            template: self.has(MatcherKind::Cascade).then_some(template),
            ..Portrait::default()
        })
    }

    /// A latent under each of its hypotheses. FingerCode reads its image around the best one's core.
    pub fn analysed_latent(
        &self,
        (print, markup): (&Print, &Markup),
        analysis: &Analysis,
        options: &SearchOptions,
    ) -> Result<Portrait, Error> {
        let probe = Probe::new(analysis, options)?;
        let chosen = (analysis.hypotheses.iter().enumerate())
            .filter(|(index, _)| options.hypothesis.is_none_or(|only| only == *index))
            .map(|(_, hypothesis)| (&hypothesis.ridges, clear_flow(&hypothesis.ridges, BLOCK)));
        let chosen: Vec<_> = chosen.collect();
        let mut wholes = Vec::new();
        if let Some((_, flow)) = chosen.first().filter(|_| self.needs_pixels()) {
            wholes.push(WholePrint { grey: WholePrint::grey(print, markup)?, flow: flow.clone() });
            wholes.extend(wholes.first().filter(|_| options.mirrored).map(mirrored));
        }
        let landmarks =
            chosen.iter().map(|(ridges, flow)| Landmarks::pruned(&ridges.minutiae, flow));
        self.portrait(landmarks.collect(), self.codes(wholes.iter())?, probe, options)
    }

    /// A latent that is minutiae alone.
    pub fn bare_latent(
        &self,
        template: &Template,
        options: &SearchOptions,
    ) -> Result<Portrait, Error> {
        let landmarks = vec![Landmarks::new(template.minutiae.clone(), &template.flow)];
        let probe = Probe::from_template(template, options);
        self.portrait(landmarks, self.codes(std::iter::empty())?, probe, options)
    }

    fn portrait(
        &self,
        mut landmarks: Vec<Landmarks>,
        codes: Vec<[FingerCode; 2]>,
        probe: Probe,
        options: &SearchOptions,
    ) -> Result<Portrait, Error> {
        landmarks.retain(|landmarks| landmarks.minutiae().len() >= 3);
        if options.mirrored {
            landmarks = landmarks.into_iter().flat_map(|side| [side.mirrored(), side]).collect();
        }
        if self.uses_minutiae() && landmarks.is_empty() {
            return Err(Error::TooLittle);
        }
        let max_rotation = options.max_rotation.map(|degrees| degrees.abs().to_radians());
        Ok(Portrait { landmarks, codes, probe: Some(probe), template: None, max_rotation })
    }

    fn codes<'a>(
        &self,
        wholes: impl Iterator<Item = &'a WholePrint>,
    ) -> Result<Vec<[FingerCode; 2]>, Error> {
        if !self.needs_pixels() {
            return Ok(Vec::new());
        }
        let codes: Vec<_> =
            wholes.filter_map(|s| FingerCodeMatcher::default().codes(s).ok()).collect();
        if codes.is_empty() { Err(Error::TooLittle) } else { Ok(codes) }
    }

    /// Each member's score: the highest over the probe's hypotheses.
    pub fn scores(&self, probe: &Portrait, exemplar: &Portrait) -> Vec<f32> {
        let params = ClassicParams {
            typed: self.params.typed || self.typing != Typing::Ignored,
            max_rotation: probe.max_rotation.unwrap_or(self.params.max_rotation),
            ..self.params
        };
        let by_minutiae = |score: fn(&Landmarks, &Landmarks, &ClassicParams) -> f32| {
            highest(&probe.landmarks, &exemplar.landmarks, |a, b| score(a, b, &params))
        };
        let score = |kind: &MatcherKind| match kind {
            MatcherKind::Hough => by_minutiae(hough::score),
            MatcherKind::String => by_minutiae(string::score),
            MatcherKind::Dynamic => by_minutiae(dynamic::score),
            MatcherKind::Fingercode => highest(&probe.codes, &exemplar.codes, |a, b| {
                FingerCodeMatcher::default().score(a, b)
            }),
            MatcherKind::Cascade | MatcherKind::Fused => {
                highest(probe.probe.as_slice(), exemplar.template.as_slice(), |a, b| {
                    a.compare(b).score
                })
            }
        };
        self.members.iter().map(score).collect()
    }
}

fn highest<A, B>(probes: &[A], exemplars: &[B], score: impl Fn(&A, &B) -> f32) -> f32 {
    let each = probes.iter().filter_map(|probe| Some(score(probe, exemplars.first()?)));
    each.reduce(f32::max).unwrap_or(0.0)
}

fn mirrored(whole: &WholePrint) -> WholePrint {
    WholePrint { grey: flipped(&whole.grey, |&grey| grey), flow: mirrored_flow(&whole.flow) }
}

impl From<Landmarks> for Portrait {
    fn from(landmarks: Landmarks) -> Self {
        Self { landmarks: vec![landmarks], ..Self::default() }
    }
}

impl Matcher for Panel {
    type Features = Portrait;

    fn features(&self, print: &Print, markup: &Markup) -> Result<Portrait, Error> {
        let whole = self.needs_pixels().then(|| WholePrint::of(print, markup)).transpose()?;
        let mut portrait = Portrait { codes: self.codes(whole.iter())?, ..Portrait::default() };
        if self.uses_minutiae() {
            let landmarks = Detected::of(print, markup)?.landmarks(self.selection, self.typing)?;
            portrait
                .landmarks
                .push(Some(landmarks).filter(|l| l.minutiae().len() >= 3).ok_or(Error::TooLittle)?);
        }
        if self.has(MatcherKind::Cascade) {
            let template = Template::extract(print, markup)?;
            portrait.probe = Some(Probe::from_template(&template, &SearchOptions::default()));
            portrait.template = Some(template);
        }
        Ok(portrait)
    }

    fn score(&self, probe: &Portrait, exemplar: &Portrait) -> f32 {
        let scores = self.scores(probe, exemplar);
        match &self.fusion {
            Some(fusion) => fusion.fuse(Rule::LikelihoodRatio, &scores),
            None => scores.first().copied().unwrap_or(0.0),
        }
    }
}
