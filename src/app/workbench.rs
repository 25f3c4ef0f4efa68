//! Keeps the current mark's analysis up to date with its markup, off the UI thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use casework::{self, Case, MarkId};
use egui::mutex::Mutex;
use egui::{Color32, Context};
use engine::analysis;
use engine::analysis::{Analyser, Analysis, Departure, Hypothesis, Params, Rival, Working};
use engine::flow::streamlines;
use engine::geometry::{Point, Polygon};
use engine::print::{FlowField, Markup, Mask};
use engine::progress::Progress;
use rayon::prelude::*;

use super::kit::theme::ink;
use super::kit::{Job, Lazy, Picture};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Case(#[from] casework::Error),
    #[error(transparent)]
    Analysis(#[from] analysis::Error),
}

/// An analysis with its layers ready to draw.
pub struct Analysed {
    pub analysis: Arc<Analysis>,
    /// The hypotheses that are offered.
    pub rivals: Vec<Rival>,
    /// Of those, by their indices.
    pub drawings: BTreeMap<usize, Drawing>,
    /// Of each two of those that share skin, the lesser index first.
    departures: BTreeMap<(usize, usize), (Departure, Picture)>,
    pub clarity: Picture,
    /// Of each mark, if there are several, in image pixels.
    pub outlines: Vec<Polygon>,
}

/// A hypothesis ready to draw.
pub struct Drawing {
    pub ridges: Picture,
    /// In analysis pixels.
    pub flow: Vec<Vec<Point>>,
}

/// One hypothesis, bent to a singular point that is being dragged.
pub struct Preview {
    pub hypothesis: Hypothesis,
    pub drawing: Drawing,
}

type Request = (Markup, Params);

#[derive(Default)]
pub struct Workbench {
    /// The case and mark that everything below belongs to.
    subject: Option<(String, MarkId)>,
    /// Made by the first job, since the print may have to be decoded.
    analyser: Arc<Mutex<Option<Analyser>>>,
    requested: Option<Request>,
    job: Job<Result<Arc<Analysed>, Error>>,
    outcome: Option<Result<Arc<Analysed>, Error>>,
    up_to_date: bool,
    preview: Lazy<Markup, Option<Arc<Preview>>>,
    working: Lazy<(Request, usize), Result<Arc<Working>, String>>,
}

impl Workbench {
    /// Starts whatever the mark's markup now calls for.
    pub fn follow(&mut self, ctx: &Context, case: &Case, id: MarkId, params: &Params) {
        let Ok(mark) = case.mark(id) else { return };
        let subject = Some((case.id.clone(), id));
        if self.subject != subject {
            *self = Self { subject, ..Self::default() };
        }
        let markup = mark.markup();
        if self.requested.as_ref().is_none_or(|asked| (&asked.0, &asked.1) != (markup, params)) {
            let (markup, params) = (markup.clone(), params.clone());
            self.requested = Some((markup.clone(), params.clone()));
            let (analyser, case) = (self.analyser.clone(), case.clone());
            self.up_to_date = false;
            self.job.start(ctx, move |progress| {
                let mut slot = analyser.lock();
                let analyser = match &mut *slot {
                    Some(analyser) => analyser,
                    empty => empty.insert(Analyser::new(case.print(id)?)),
                };
                Ok(Arc::new(Analysed::new(analyser, &markup, &params, progress)?))
            });
        }
        if let Some(outcome) = self.job.poll() {
            (self.outcome, self.up_to_date, self.preview) = (Some(outcome), true, Lazy::default());
        }
    }

    pub fn is_busy(&self) -> bool {
        self.requested.is_some() && !self.up_to_date
    }

    /// The latest analysis, which stays on screen while the next is made.
    pub fn latest(&self) -> Option<&Arc<Analysed>> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    /// The outcome for the markup as it stands.
    pub fn current(&self) -> Option<Result<&Arc<Analysed>, &Error>> {
        self.outcome.as_ref().filter(|_| self.up_to_date).map(Result::as_ref)
    }

    /// Asks for `hypothesis` bent to the singular points of `markup`.
    pub fn bend(&mut self, ctx: &Context, markup: &Markup, hypothesis: usize) {
        let Some(((_, params), analysis)) =
            self.requested.as_ref().zip(self.latest().map(|latest| latest.analysis.clone()))
        else {
            return;
        };
        self.preview.get(ctx, markup.clone(), || {
            let (analyser, markup, params) =
                (self.analyser.clone(), markup.clone(), params.clone());
            move || {
                // A failure shows when the point is dropped and the markup is analysed in full.
                let hypothesis =
                    analyser.lock().as_mut()?.preview(&markup, &params, hypothesis).ok()?;
                let drawing = Drawing::new(&hypothesis, &analysis)?;
                Some(Arc::new(Preview { hypothesis, drawing }))
            }
        });
    }

    /// How `hypothesis` came about under the markup as it stands, once that is ready.
    pub fn working(
        &mut self,
        ctx: &Context,
        hypothesis: usize,
    ) -> Option<Result<Arc<Working>, String>> {
        self.current()?.ok()?;
        let request = self.requested.clone()?;
        let working = self.working.get(ctx, (request.clone(), hypothesis), || {
            let (analyser, (markup, params)) = (self.analyser.clone(), request);
            move || {
                let mut slot = analyser.lock();
                let analyser = slot.as_mut().ok_or("The mark has not been analysed.")?;
                let working = analyser.working(&markup, &params, hypothesis, &Progress::default());
                working.map(Arc::new).map_err(|error| error.to_string())
            }
        });
        working.cloned()
    }

    /// The last result of [`Self::bend`], until the analysis of the finished edit replaces it.
    pub fn preview(&mut self, dragging: bool) -> Option<Arc<Preview>> {
        if self.up_to_date && !dragging {
            self.preview = Lazy::default();
        }
        self.preview.latest()?.1.clone()
    }
}

impl Analysed {
    fn new(
        analyser: &mut Analyser,
        markup: &Markup,
        params: &Params,
        progress: &Progress,
    ) -> Result<Self, analysis::Error> {
        progress.check()?;
        let analysis = analyser.analyse(markup, params, progress)?;
        progress.check()?;
        let rivals = analysis.rivals();
        let draw = |&Rival { hypothesis, .. }: &Rival| {
            Some((hypothesis, Drawing::new(&analysis.hypotheses[hypothesis], &analysis)?))
        };
        let drawings: BTreeMap<_, _> = rivals.par_iter().filter_map(draw).collect();
        let pairs = drawings.keys().flat_map(|&b| drawings.range(..b).map(move |(&a, _)| (a, b)));
        let tinted = |(a, b)| {
            let departure = analysis.departure(a, b)?;
            let tint = |&parts: &bool| if parts { ink::PURPLE } else { Color32::TRANSPARENT };
            let picture = Picture::field(&departure.area, analysis.zoom, tint);
            Some(((a, b), (departure, picture)))
        };
        let departures = pairs.filter_map(tinted).collect();
        let clarity = Picture::placed_field(&analysis.clarity, analysis.zoom, |at, level| {
            if analysis.region.contains(at) { ink::clarity(*level) } else { Color32::TRANSPARENT }
        });
        let several = (0..analysis.marks.len()).filter(|_| analysis.marks.len() > 1);
        let outlines = several.map(|mark| analysis.proposed_markup(mark).roi).collect();
        Ok(Self { rivals, drawings, departures, clarity, outlines, analysis: Arc::new(analysis) })
    }

    /// Where two of the rivals part, and that as a tint. `None` if they share no skin.
    pub fn departure(&self, one: usize, other: usize) -> Option<&(Departure, Picture)> {
        self.departures.get(&(one.min(other), one.max(other)))
    }
}

impl Drawing {
    fn new(hypothesis: &Hypothesis, analysis: &Analysis) -> Option<Self> {
        let flow = flow_lines(&hypothesis.flow, &analysis.marks.get(hypothesis.mark)?.region);
        Some(Self { ridges: ridge_picture(hypothesis, analysis.zoom), flow })
    }
}

/// A line to about three ridges, and fewer on a palm.
pub fn flow_lines(flow: &FlowField, region: &Mask) -> Vec<Vec<Point>> {
    streamlines(flow, region, (region.area().sqrt() / 24.0).max(26.0))
}

/// Navy on ivory, so that synthesised ridges cannot be taken for the print, and transparent
/// wherever the print does not support them.
fn ridge_picture(hypothesis: &Hypothesis, zoom: f32) -> Picture {
    const RIDGE: [f32; 3] = [14.0, 30.0, 66.0];
    const VALLEY: [f32; 3] = [250.0, 246.0, 232.0];
    let clarity = &hypothesis.ridges.clarity;
    Picture::placed_field(&hypothesis.ridges.enhanced(), zoom, |at, &wave| {
        let cover = clarity.sample(at).max(wave.abs()).min(1.0);
        let valley = ((cover + wave) / 2.0).clamp(0.0, cover);
        let [red, green, blue] =
            [0, 1, 2].map(|part| (RIDGE[part] * (cover - valley) + VALLEY[part] * valley) as u8);
        Color32::from_rgba_premultiplied(red, green, blue, (cover * 255.0) as u8)
    })
}
