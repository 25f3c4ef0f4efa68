//! Keeps the current mark's analysis up to date with its markup, off the UI thread.

use std::sync::Arc;

use casework::{self, Case, MarkId};
use egui::mutex::Mutex;
use egui::{Color32, Context};
use engine::analysis;
use engine::analysis::{Analyser, Analysis, Hypothesis, Params};
use engine::geometry::Polygon;
use engine::print::Markup;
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
    /// The enhanced ridges of each hypothesis.
    pub ridges: Vec<Picture>,
    pub clarity: Picture,
    /// Of each mark, if there are several, in image pixels.
    pub outlines: Vec<Polygon>,
}

/// One hypothesis, bent to a singular point that is being dragged.
pub struct Preview {
    pub hypothesis: Hypothesis,
    pub ridges: Picture,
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
}

impl Workbench {
    /// Starts whatever the mark's markup now calls for. True if that makes other hypotheses than
    /// before, so that a choice among them no longer holds.
    pub fn follow(&mut self, ctx: &Context, case: &Case, id: MarkId, params: &Params) -> bool {
        let Ok(mark) = case.mark(id) else { return false };
        let subject = Some((case.id.clone(), id));
        if self.subject != subject {
            *self = Self { subject, ..Self::default() };
        }
        let markup = mark.markup();
        let mut flow_changed = false;
        if self.requested.as_ref().is_none_or(|asked| (&asked.0, &asked.1) != (markup, params)) {
            let (markup, params) = (markup.clone(), params.clone());
            let earlier = self.requested.replace((markup.clone(), params.clone()));
            flow_changed = earlier.is_none_or(|(earlier, earlier_params)| {
                let Markup { minutiae, no_minutiae, .. } = markup.clone();
                earlier_params != params || markup != Markup { minutiae, no_minutiae, ..earlier }
            });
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
        flow_changed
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
        let Some(((_, params), zoom)) =
            self.requested.as_ref().zip(self.latest().map(|latest| latest.analysis.zoom))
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
                Some(Arc::new(Preview { ridges: ridge_picture(&hypothesis, zoom), hypothesis }))
            }
        });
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
        let ridges =
            analysis.hypotheses.par_iter().map(|each| ridge_picture(each, analysis.zoom)).collect();
        let clarity = Picture::placed_field(&analysis.clarity, analysis.zoom, |at, level| {
            if analysis.region.contains(at) { ink::clarity(*level) } else { Color32::TRANSPARENT }
        });
        let several = (0..analysis.marks.len()).filter(|_| analysis.marks.len() > 1);
        let outlines = several.map(|mark| analysis.proposed_markup(mark).roi).collect();
        Ok(Self { ridges, clarity, outlines, analysis: Arc::new(analysis) })
    }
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
