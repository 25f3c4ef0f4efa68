//! Any choice of matchers, alone or fused, behind one type.

use std::sync::Arc;

use engine::analysis::{Analysis, Error, WholePrint};
use engine::flow::BLOCK;
use engine::matching::fusion::{Fusion, FusionError, Rule};
use engine::matching::{Matcher, Probe, SearchOptions, Template};
use engine::print::{Markup, Print};
use engine::ridges::clear_flow;

use super::landmarks::{flipped, mirrored_flow};
use super::{
    Bank, ClassicParams, Codes, Detected, Landmarks, MatcherKind, PublishedCode, Selection, Typing,
    dynamic, hough, string,
};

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
    pub(super) codes: Vec<Codes>,
    pub(super) published: Vec<PublishedCode>,
    probe: Option<Probe>,
    template: Option<Template>,
    /// How far a latent may be turned, in radians. A whole print has none.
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

    pub(super) fn has(&self, kind: MatcherKind) -> bool {
        self.members.contains(&kind)
    }

    pub fn uses_minutiae(&self) -> bool {
        MatcherKind::OF_MINUTIAE.iter().any(|&kind| self.has(kind))
    }

    /// Whether a template is too little, and the image is needed too.
    pub fn needs_pixels(&self) -> bool {
        self.has(MatcherKind::Fingercode) || self.has(MatcherKind::FingercodePublished)
    }

    /// An exemplar from its template. If [`Self::needs_pixels`], it lacks its codes.
    pub fn exemplar(&self, template: Template) -> Portrait {
        let landmarks =
            self.uses_minutiae().then(|| Landmarks::pruned(&template.minutiae, &template.flow));
        Portrait {
            landmarks: landmarks.into_iter().collect(),
            template: self.has(MatcherKind::Cascade).then_some(template),
            ..Portrait::default()
        }
    }

    /// A latent under each of its hypotheses. FingerCode reads only the best one.
    pub fn analysed_latent(
        &self,
        (print, markup): (&Print, &Markup),
        analysis: &Analysis,
        options: &SearchOptions,
    ) -> Result<Portrait, Error> {
        let chosen = (analysis.hypotheses.iter().enumerate())
            .filter(|(index, _)| options.hypothesis.is_none_or(|only| only == *index))
            .map(|(_, hypothesis)| (&hypothesis.ridges, clear_flow(&hypothesis.ridges, BLOCK)));
        let chosen: Vec<_> = chosen.collect();
        let landmarks =
            chosen.iter().map(|(ridges, flow)| Landmarks::pruned(&ridges.minutiae, flow));
        let mut portrait =
            self.portrait(landmarks.collect(), Probe::new(analysis, options)?, options)?;
        let (ridges, flow) = chosen.first().ok_or(Error::TooLittle)?;
        if self.has(MatcherKind::Fingercode) {
            let bank = Bank::of(ridges).ok_or(Error::TooLittle)?;
            let other = options.mirrored.then(|| bank.mirrored());
            portrait.codes.extend([bank].into_iter().chain(other).map(Codes::from));
        }
        if self.has(MatcherKind::FingercodePublished) {
            let whole = WholePrint { grey: WholePrint::grey(print, markup)?, flow: flow.clone() };
            let other = options.mirrored.then(|| PublishedCode::of(&mirrored(&whole)).ok());
            portrait
                .published
                .extend([PublishedCode::of(&whole)?].into_iter().chain(other.flatten()));
        }
        Ok(portrait)
    }

    /// A latent that is minutiae alone.
    pub fn bare_latent(
        &self,
        template: &Template,
        options: &SearchOptions,
    ) -> Result<Portrait, Error> {
        if self.needs_pixels() {
            return Err(Error::TooLittle);
        }
        let landmarks = vec![Landmarks::new(template.minutiae.clone(), &template.flow)];
        self.portrait(landmarks, Probe::from_template(template, options), options)
    }

    fn portrait(
        &self,
        mut landmarks: Vec<Landmarks>,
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
        let stated = options.max_rotation.map(|degrees| degrees.abs().to_radians());
        let max_rotation = stated.or(Some(self.params.max_rotation));
        Ok(Portrait { landmarks, probe: Some(probe), max_rotation, ..Portrait::default() })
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
                a.score(b, probe.max_rotation.unwrap_or(Codes::USUAL_ROTATION))
            }),
            MatcherKind::FingercodePublished => {
                highest(&probe.published, &exemplar.published, PublishedCode::score)
            }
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
        let mut portrait = Portrait::default();
        if self.has(MatcherKind::FingercodePublished) {
            portrait.published.push(PublishedCode::of(&WholePrint::of(print, markup)?)?);
        }
        if self.uses_minutiae() || self.has(MatcherKind::Fingercode) {
            let detected = Detected::of(print, markup)?;
            if self.uses_minutiae() {
                let landmarks = Some(detected.landmarks(self.selection, self.typing)?);
                portrait
                    .landmarks
                    .push(landmarks.filter(|l| l.minutiae().len() >= 3).ok_or(Error::TooLittle)?);
            }
            if self.has(MatcherKind::Fingercode) {
                portrait.codes.push(Bank::of(&detected.ridges).ok_or(Error::TooLittle)?.into());
            }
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
