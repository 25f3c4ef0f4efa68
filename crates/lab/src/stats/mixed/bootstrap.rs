//! The cluster bootstrap: subjects are drawn with replacement, each with all its observations.

use engine::progress::Progress;
use engine::stats::{Sample, stream};
use rand::RngExt;
use rayon::prelude::*;

use super::{Error, Fit, Model};

/// With more than this share of refits failing, the rest no longer stand for the whole.
const MAX_FAILURES: f64 = 0.05;

#[derive(Debug, Clone, PartialEq)]
pub struct Bootstrap {
    fits: Vec<Fit>,
    /// Refits that did not converge, and are left out.
    pub failed: usize,
}

impl Bootstrap {
    /// Advances `progress` by one for each of the `samples`; the caller starts it.
    pub fn run(
        model: &dyn Model,
        fit: &Fit,
        samples: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let subjects = model.subjects();
        let refits = (0..samples).into_par_iter().map(|sample| {
            progress.check()?;
            let (mut rng, mut weights) = (stream(seed, sample), vec![0.0; subjects]);
            (0..subjects).for_each(|_| weights[rng.random_range(0..subjects)] += 1.0);
            let refit = model.fit_weighted(&weights, Some(&fit.position), progress);
            progress.advance(1);
            progress.check().map(|()| refit.ok())
        });
        let fits: Vec<Fit> = refits.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let failed = samples - fits.len();
        if failed as f64 > MAX_FAILURES * samples as f64 {
            return Err(Error::UnstableBootstrap { failed, tried: samples });
        }
        Ok(Self { fits, failed })
    }

    /// The refits that converged.
    pub fn samples(&self) -> usize {
        self.fits.len()
    }

    /// The 95% percentile interval of anything that follows from a fit.
    pub fn interval(&self, of: impl Fn(&Fit) -> f64) -> Option<[f64; 2]> {
        let values = Sample::new(self.fits.iter().map(of));
        Some([values.quantile(0.025)?, values.quantile(0.975)?])
    }
}
