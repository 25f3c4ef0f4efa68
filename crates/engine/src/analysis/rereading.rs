//! A second reading of marks whose ridges are spaced unusually, at the scale that makes them usual.
//! A child's finger and a careless calibration both give such marks, and every filter suits them worse.

use super::{Analyser, Analysis, Error, Method, Params};
use crate::print::{Markup, Print, USUAL_PERIOD};
use crate::progress::Progress;

/// Ridges are spaced unusually from this factor on, and are made usual by no more than this one.
const UNUSUAL: f32 = 1.14;
const MOST: f32 = 1.45;
/// The network's periods lean towards the usual one, and this power makes up for it.
const LEANING: f32 = 1.15;

pub struct Rereading {
    pub analysis: Analysis,
    /// The size of things in the first analysis over their size in this one.
    pub scale: f32,
    /// For each of its marks, the unusual mark of the first analysis that it repeats, if any.
    pub marks: Vec<Option<usize>>,
}

impl Rereading {
    /// `None` if the clearest mark of `first` is spaced as usual.
    pub fn of(
        first: &Analysis,
        (print, markup): (&Print, &Markup),
        params: &Params,
        progress: &Progress,
    ) -> Result<Option<Self>, Error> {
        let unusual = |mark: usize| {
            let ratio = first.best_of(mark)?.ridges.period()? / USUAL_PERIOD;
            (!(UNUSUAL.recip()..UNUSUAL).contains(&ratio)).then_some(ratio)
        };
        let Some(ratio) = unusual(0).filter(|_| params.method == Method::Learned) else {
            return Ok(None);
        };
        let scale = ratio.powf(LEANING).clamp(MOST.recip(), MOST);
        let analysis =
            match Analyser::at_scale(print.clone(), scale).analyse(markup, params, progress) {
                Err(Error::TooLittle | Error::TooLarge { .. }) => return Ok(None),
                analysis => analysis?,
            };
        let repeats = |middle| {
            let apart = |mark: &usize| first.marks[*mark].middle().distance(middle);
            let holding = (0..first.marks.len())
                .filter(|&mark| first.marks[mark].region.bounds().contains(middle));
            holding
                .min_by(|a, b| apart(a).total_cmp(&apart(b)))
                .filter(|&mark| unusual(mark).is_some())
        };
        let marks = analysis.marks.iter().map(|mark| repeats(mark.middle() * scale)).collect();
        Ok(Some(Self { analysis, scale, marks }))
    }
}
