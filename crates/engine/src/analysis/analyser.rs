use rayon::prelude::*;

use super::crop::Crop;
use super::flow_fields::{Observations, Reading};
use super::image_cues::ImageCues;
use super::mark_area::{MarkArea, MarkReader};
use super::{
    Analysis, Error, FoundMark, Hypothesis, Method, Params, Working, examiner_markup, quality,
    region, scale_check,
};
use crate::flow::{follow_strokes, group_elements};
use crate::print::{FlowField, Markup, Print, Scale, SingularPoints};
use crate::progress::{Cancelled, Progress};
use crate::ridges::Clarity;

/// Analyses one print again and again as its markup changes.
pub struct Analyser {
    print: Print,
    /// The image is taken to have this many times its stated pixels to the inch.
    denser: f32,
    cues: Option<ImageCues>,
    last: Option<Last>,
}

/// What a preview needs of the latest analysis.
struct Last {
    crop: Crop,
    markup: Markup,
    params: Params,
    marks: Vec<MarkArea>,
}

/// The `(mark, reading)` of each hypothesis: every mark's best, then every mark's second, and so on.
/// No mark goes without one.
fn ranking(marks: &[MarkArea], count: usize) -> Vec<(usize, usize)> {
    let each = marks
        .iter()
        .enumerate()
        .flat_map(|(number, mark)| (0..mark.readings.len()).map(move |reading| (number, reading)));
    let mut ranked: Vec<(usize, usize)> = each.collect();
    ranked.sort_by_key(|&(mark, reading)| (reading, mark));
    ranked.truncate(count.max(marks.len()));
    ranked
}

impl Analyser {
    pub fn new(print: Print) -> Self {
        Self::at_scale(print, 1.0)
    }

    pub(super) fn at_scale(print: Print, denser: f32) -> Self {
        Self { print, denser, cues: None, last: None }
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
        let (_, marked, crop) = frame_at(&self.print, markup, params.auto, self.denser)?;
        let unmoved = |last: &Last| Markup {
            cores: last.markup.cores.clone(),
            deltas: last.markup.deltas.clone(),
            ..marked.clone()
        };
        if let (Some(cues), Some(last)) = (&self.cues, &self.last)
            && (&last.crop, &cues.crop, &last.params) == (&crop, &crop, params)
            && last.markup == unmoved(last)
            && (last.markup.cores.len(), last.markup.deltas.len())
                == (marked.cores.len(), marked.deltas.len())
            && let Some(&(mark, reading)) = ranking(&last.marks, params.hypotheses).get(hypothesis)
            // Moving a point can give the points to the other of two crossed marks.
            && last.marks[mark].crossed_by.is_none()
        {
            let earlier = &last.marks[mark].readings[reading];
            // A hypothesis lists the marked points first, then those that it added.
            let moved = |now: &[_], before: &[_]| {
                now.iter().chain(before.iter().skip(now.len())).copied().collect()
            };
            let singular = SingularPoints {
                cores: moved(&marked.cores, &earlier.singular.cores),
                deltas: moved(&marked.deltas, &earlier.singular.deltas),
            };
            let bent = last.marks[mark].seen(cues, params).bent(earlier, &singular);
            return Ok(draw_ridges(cues, params, &last.marks, mark, bent, &marked));
        }
        let mut hypotheses = self.analyse(markup, params, &Progress::default())?.hypotheses;
        hypotheses.truncate(hypothesis.saturating_add(1));
        hypotheses.pop().ok_or(Error::TooLittle)
    }

    /// How `hypothesis` came about. The markup is analysed first, unless it was the latest.
    pub fn working(
        &mut self,
        markup: &Markup,
        params: &Params,
        hypothesis: usize,
        progress: &Progress,
    ) -> Result<Working, Error> {
        let (_, marked, crop) = frame_at(&self.print, markup, params.auto, self.denser)?;
        let is_latest = self.cues.as_ref().zip(self.last.as_ref()).is_some_and(|(cues, last)| {
            (&last.crop, &cues.crop, &last.params, &last.markup) == (&crop, &crop, params, &marked)
        });
        if !is_latest {
            self.analyse(markup, params, progress)?;
        }
        let (cues, last) = self.cues.as_ref().zip(self.last.as_ref()).ok_or(Error::TooLittle)?;
        let ranked = ranking(&last.marks, params.hypotheses);
        let number = hypothesis.saturating_add(1);
        let missing = Error::NoSuchHypothesis { number, count: ranked.len() };
        let &(mark, reading) = ranked.get(hypothesis).ok_or(missing)?;
        let mark = &last.marks[mark];
        Ok(Working::of(&mark.seen(cues, params), &mark.marked, &mark.readings[reading], progress)?)
    }

    fn run(
        &mut self,
        markup: &Markup,
        params: &Params,
        progress: &Progress,
        read_flow: impl Fn(&Observations, &SingularPoints) -> Result<Vec<Reading>, Cancelled>,
    ) -> Result<Analysis, Error> {
        let (scale, markup, crop) = frame_at(&self.print, markup, params.auto, self.denser)?;
        self.cues.take_if(|cues| cues.crop != crop);
        let cues = match &mut self.cues {
            Some(cues) => cues,
            empty => empty.insert(ImageCues::read(&self.print, crop.clone())?),
        };
        if matches!(params.method, Method::Learned | Method::Model(_)) || markup.roi.is_empty() {
            cues.learn(progress)?;
        }
        let cues = &*cues;
        let mut warnings = Vec::new();
        let reader = MarkReader { cues, markup: &markup, params, read_flow: &read_flow, progress };
        let marks = reader.all(&mut warnings)?;
        let hypotheses: Vec<Hypothesis> = ranking(&marks, params.hypotheses)
            .into_par_iter()
            .map(|(mark, reading)| {
                progress.check()?;
                Ok(draw_ridges(
                    cues,
                    params,
                    &marks,
                    mark,
                    marks[mark].readings[reading].clone(),
                    &markup,
                ))
            })
            .collect::<Result<_, Cancelled>>()?;
        let (best, main) = hypotheses.first().zip(marks.first()).ok_or(Error::TooLittle)?;
        warnings.extend(scale_check::contradiction(cues, &main.region, &best.ridges, scale));
        warnings.extend(cues.choice.clone());
        let region = region::union(&marks.iter().map(|mark| &mark.region).collect::<Vec<_>>());
        let (mut clarity, mut found) = (region.map(|_, _| Clarity::Background), Vec::new());
        // The hypotheses begin with each mark's best.
        for (mark, best) in marks.iter().zip(&hypotheses) {
            let shown = mark.seen(cues, params).shown(&best.flow, &mark.readings[0].consensus);
            for (at, &level) in quality::clarity_map(&best.ridges, &shown, &mark.region).iter() {
                clarity
                    .cell(at)
                    .inspect(|&cell| clarity.cells[cell] = level.max(clarity.cells[cell]));
            }
            let (region, quality) = (mark.region.clone(), quality::overall(&best.ridges.minutiae));
            found.push(FoundMark { region, quality, crossed_by: mark.crossed_by });
        }
        let analysis = Analysis {
            zoom: scale.zoom(),
            flattening: crop.flattening,
            method: params.method,
            elements: marks.iter().flat_map(|mark| mark.elements.iter().copied()).collect(),
            groups: group_elements(&main.elements, &best.singular, &params.ransac.groups),
            quality: found.iter().map(|mark| mark.quality).fold(0.0, f32::max),
            marks: found,
            region,
            clarity,
            warnings,
            hypotheses,
        };
        self.last = Some(Last { crop, markup, params: params.clone(), marks });
        Ok(analysis)
    }
}

/// The scale in force, the markup in analysis pixels, and the pixels to read.
pub(super) fn frame(
    print: &Print,
    markup: &Markup,
    auto: bool,
) -> Result<(Scale, Markup, Crop), Error> {
    frame_at(print, markup, auto, 1.0)
}

fn frame_at(
    print: &Print,
    markup: &Markup,
    auto: bool,
    denser: f32,
) -> Result<(Scale, Markup, Crop), Error> {
    let stated = print.scale_with(markup).ok_or(Error::ScaleUnknown)?;
    let scale = Scale { ppi: stated.ppi * denser, ..stated };
    let markup = if auto { &markup.without_features() } else { markup };
    let features = examiner_markup::prepared(markup, print.flattening(markup), scale.zoom())?;
    Ok((scale, features, Crop::choose(print, markup, scale)?))
}

fn draw_ridges(
    cues: &ImageCues,
    params: &Params,
    marks: &[MarkArea],
    mark: usize,
    reading: Reading,
    markup: &Markup,
) -> Hypothesis {
    let Reading { mut flow, singular, mut consensus, support } = reading;
    follow_strokes(&mut flow, &markup.strokes);
    let mut ridges = marks[mark].seen(cues, params).ridges(&flow, &consensus);
    examiner_markup::apply_minutiae(&mut ridges.minutiae, markup);
    // The analysis lists the elements of all marks together.
    let before: usize = marks[..mark].iter().map(|mark| mark.elements.len()).sum();
    consensus.iter_mut().for_each(|index| *index += before);
    Hypothesis { mark, flow, singular, consensus, support, ridges }
}
