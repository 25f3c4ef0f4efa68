//! Which scale holds where a file states several, a doubtful one, or another than the user gave.

use std::cell::LazyCell;

use crate::print::{Print, Scale, ScaleSource};

/// Begins every warning about the choice, all of which a calibration makes void.
pub(super) const TOPIC: &str = "scale: ";

/// Screens and cameras state all sorts of figures below this, and no fingerprint scanner does.
pub(super) const DOUBTFUL_BELOW: f32 = 345.0;

/// Adults' ridge spacing seldom differs from the usual by more than this factor.
const SPREAD: f32 = 1.3;

/// The scales that an image states.
#[derive(Debug, Clone, Default)]
pub(super) struct Stated {
    /// Each once, the format's own field first.
    pub ppi: Vec<f32>,
    /// Whether the format is made for fingerprints, so that even a low scale was measured.
    pub vouched: bool,
    /// Whether the pixels were oblong.
    pub resampled: bool,
}

pub(super) fn agree(a: f32, b: f32) -> bool {
    (a / b - 1.0).abs() < 0.01
}

/// A warning if the `given` scale yields to the one that is `used`, which `source` states.
pub(super) fn unused(given: Option<f32>, used: f32, source: &str) -> Option<String> {
    let given = given.filter(|&given| !agree(given, used))?;
    Some(format!("{TOPIC}--ppi {given} is not used, since {source} states {used} ppi"))
}

impl Stated {
    /// The scale of `print`, and what the user should know about the choice.
    pub fn choose(&self, print: &Print, given: Option<f32>) -> (Option<Scale>, Vec<String>) {
        let users = given.and_then(|ppi| Scale::new(ppi, ScaleSource::Given));
        let Some(&first) = self.ppi.first() else { return (users, Vec::new()) };
        let files = |ppi| Scale::new(ppi, ScaleSource::File);
        if let Some(&confirmed) = self.ppi.iter().find(|&&ppi| given.is_some_and(|g| agree(g, ppi)))
        {
            return (files(confirmed), Vec::new());
        }
        let estimate = LazyCell::new(|| print.estimated_ppi());
        let misfit = |ppi: f32| estimate.map(|estimate| (estimate / ppi).max(ppi / estimate));
        let ridges = || match *estimate {
            Some(ppi) => format!("the ridges suggest about {:.0}", (ppi / 10.0).round() * 10.0),
            None => "the ridges cannot be measured".to_owned(),
        };
        let (mut chosen, mut warnings) = (first, Vec::new());
        if self.ppi.len() > 1 {
            for &other in &self.ppi {
                if misfit(first) > Some(SPREAD) && misfit(other) < misfit(chosen) {
                    chosen = other;
                }
            }
            let all: Vec<_> = self.ppi.iter().map(f32::to_string).collect();
            warnings.push(format!(
                "{TOPIC}the file's statements conflict ({} ppi) and {}, so {chosen} is used; --ppi can pick another of them",
                all.join(" or "),
                ridges()
            ));
        }
        if chosen < DOUBTFUL_BELOW && !self.vouched {
            let fits = |misfit_of_file| {
                misfit_of_file <= SPREAD
                    && given.and_then(misfit).is_none_or(|other| misfit_of_file < other)
            };
            if !misfit(chosen).is_some_and(fits) {
                let (scale, outcome) = match (users, *estimate) {
                    (Some(users), _) => (Some(users), format!("--ppi {} is used", users.ppi)),
                    (None, Some(_)) => {
                        (None, "it is not used: give the true scale with --ppi".into())
                    }
                    (None, None) => (files(chosen), "check it against a ruler".into()),
                };
                let doubt = format!("the file states {chosen} ppi, as a screen or a camera might");
                return (scale, vec![format!("{TOPIC}{doubt}, and {}, so {outcome}", ridges())]);
            }
        }
        warnings.extend(unused(given, chosen, "the file"));
        (files(chosen), warnings)
    }
}
