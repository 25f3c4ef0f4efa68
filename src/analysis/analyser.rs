use rayon::prelude::*;

use super::evidence::Evidence;
use super::flow_fields::{self, Observations, Reading};
use super::window::Window;
use super::{Analysis, Error, Hypothesis, Method, Params, quality, region, scale_check, word};
use crate::flow::{Element, follow_strokes, group_elements};
use crate::print::{FlowField, Markup, Mask, Print, Scale, SingularPoints};
use crate::progress::{Cancelled, Progress};

/// Analyses one print again and again as its markup changes.
pub struct Analyser {
    print: Print,
    evidence: Option<Evidence>,
    last: Option<Last>,
}

/// What a preview needs of the latest analysis.
struct Last {
    window: Window,
    markup: Markup,
    params: Params,
    region: Mask,
    elements: Vec<Element>,
    readings: Vec<Reading>,
}

impl Analyser {
    pub fn new(print: Print) -> Self {
        Self { print, evidence: None, last: None }
    }

    pub fn analyse(
        &mut self,
        markup: &Markup,
        params: &Params,
        progress: &Progress,
    ) -> Result<Analysis, Error> {
        self.run(markup, params, progress, |seen, marked| seen.readings(marked, progress))
    }

    /// Analyses with a flow field from elsewhere, in analysis pixels, as the only hypothesis.
    pub fn analyse_with_flow(
        &mut self,
        markup: &Markup,
        flow: &FlowField,
    ) -> Result<Analysis, Error> {
        let params = Params { method: Method::Ransac, ..Params::default() };
        self.run(markup, &params, &Progress::default(), |seen, marked| {
            Ok(vec![seen.given(flow.clone(), marked)])
        })
    }

    /// One hypothesis of the latest analysis, bent to the singular points of `markup`: quick enough
    /// to follow the pointer. Any other change of markup is analysed in full.
    pub fn preview(
        &mut self,
        markup: &Markup,
        params: &Params,
        hypothesis: usize,
    ) -> Result<Hypothesis, Error> {
        let (_, marked, window) = frame(&self.print, markup, params.auto)?;
        let unmoved = |last: &Last| Markup {
            cores: last.markup.cores.clone(),
            deltas: last.markup.deltas.clone(),
            ..marked.clone()
        };
        if let (Some(evidence), Some(last)) = (&self.evidence, &self.last)
            && (last.window, evidence.window, &last.params) == (window, window, params)
            && last.markup == unmoved(last)
            && (last.markup.cores.len(), last.markup.deltas.len())
                == (marked.cores.len(), marked.deltas.len())
            && let Some(earlier) = last.readings.get(hypothesis)
        {
            // A hypothesis lists the marked points first, then those that it added.
            let moved = |now: &[_], before: &[_]| {
                now.iter().chain(before.iter().skip(now.len())).copied().collect()
            };
            let singular = SingularPoints {
                cores: moved(&marked.cores, &earlier.singular.cores),
                deltas: moved(&marked.deltas, &earlier.singular.deltas),
            };
            let seen =
                Observations { evidence, region: &last.region, elements: &last.elements, params };
            return Ok(draw_ridges(&seen, seen.bent(earlier, &singular), &marked));
        }
        let mut hypotheses = self.analyse(markup, params, &Progress::default())?.hypotheses;
        hypotheses.truncate(hypothesis.saturating_add(1));
        hypotheses.pop().ok_or(Error::TooLittle)
    }

    fn run(
        &mut self,
        markup: &Markup,
        params: &Params,
        progress: &Progress,
        read_flow: impl FnOnce(&Observations, &SingularPoints) -> Result<Vec<Reading>, Cancelled>,
    ) -> Result<Analysis, Error> {
        let (scale, markup, window) = frame(&self.print, markup, params.auto)?;
        self.evidence.take_if(|evidence| evidence.window != window);
        let evidence = self.evidence.get_or_insert_with(|| Evidence::read(&self.print, window));
        if params.method == Method::Learned || markup.roi.is_empty() {
            evidence.learn(progress)?;
        }
        let evidence = &*evidence;
        let found = evidence
            .learned
            .as_ref()
            .filter(|_| markup.roi.is_empty())
            .map(|learned| region::main_mark(&learned.maps));
        let region = region::select(window.bounds, found.as_ref(), &markup)?;
        let elements = flow_fields::elements(evidence, &region, &markup, params);
        if elements.is_empty() {
            return Err(Error::TooLittle);
        }
        let seen = Observations { evidence, region: &region, elements: &elements, params };
        let readings = read_flow(
            &seen,
            &SingularPoints { cores: markup.cores.clone(), deltas: markup.deltas.clone() },
        )?;
        let hypotheses: Vec<Hypothesis> = readings
            .par_iter()
            .map(|reading| progress.check().map(|()| draw_ridges(&seen, reading.clone(), &markup)))
            .collect::<Result<_, _>>()?;
        let best = hypotheses.first().ok_or(Error::TooLittle)?;
        let analysis = Analysis {
            zoom: scale.zoom(),
            method: params.method,
            groups: group_elements(&elements, &best.singular, &params.ransac.groups),
            clarity: quality::clarity_map(&best.ridges, &region),
            quality: quality::overall(&best.ridges),
            warnings: scale_check::contradiction(&evidence.grey, &region, scale)
                .into_iter()
                .collect(),
            region: region.clone(),
            elements: elements.clone(),
            hypotheses,
        };
        self.last =
            Some(Last { window, markup, params: params.clone(), region, elements, readings });
        Ok(analysis)
    }
}

/// The scale in force, the markup in analysis pixels, and the pixels to read.
pub(super) fn frame(
    print: &Print,
    markup: &Markup,
    auto: bool,
) -> Result<(Scale, Markup, Window), Error> {
    let scale = print.scale_with(markup).ok_or(Error::ScaleUnknown)?;
    let markup = word::prepared(markup, scale.zoom(), auto)?;
    let window = Window::choose(print, &markup, scale.zoom())?;
    Ok((scale, markup, window))
}

fn draw_ridges(seen: &Observations, reading: Reading, markup: &Markup) -> Hypothesis {
    let Reading { mut flow, singular, consensus, support } = reading;
    follow_strokes(&mut flow, &markup.strokes);
    let mut ridges = seen.ridges(&flow, &consensus);
    word::apply_minutiae(&mut ridges.minutiae, markup);
    Hypothesis { flow, singular, consensus, support, ridges }
}
