use serde::{Deserialize, Serialize};

use super::{Compressed, FlowModel, Observed, fomfe, legendre, ode, polynomial, rational, sparse};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ModelKind {
    /// Yoon's differential equations, free.
    Ode,
    /// The best of the next three.
    OdeConstrained,
    /// Constrained to that many singular points.
    Ode0,
    Ode2,
    Ode4,
    Fomfe,
    SparseFomfe,
    CompressedFomfe,
    Rational,
    Polynomial,
    Legendre,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelParams {
    /// Harmonics along each axis. The sparse-FOMFE paper's 5 make 121 terms.
    pub fourier_order: usize,
    /// The terms that the sparse models keep for the cosine, and for the sine. The paper has 20.
    pub sparsity: usize,
    /// `C` in the `C · S · log₁₀(n / S)` measurements of compressed sensing. The paper has 10.
    pub oversampling: f32,
    /// Total degrees: 4 in Gu, Zhou and Zhang, as Yoon (2014) reports it.
    pub polynomial_order: usize,
    pub legendre_order: usize,
    /// The most steps of descent in the differential-equation and rational models.
    pub steps: usize,
    /// Steps of descent on the angles after a series' linear fit. With 0, FOMFE, its sparse forms
    /// and the polynomial are as published. Many more only chase noise with stray singular points.
    pub refinements: usize,
    /// Of the random measurements.
    pub seed: u64,
}

impl Default for ModelParams {
    fn default() -> Self {
        Self {
            fourier_order: 5,
            sparsity: 30,
            oversampling: 5.0,
            polynomial_order: 4,
            legendre_order: 8,
            steps: 25,
            refinements: 5,
            seed: 1,
        }
    }
}

impl ModelParams {
    /// With the papers' value wherever the default departs from it.
    pub fn as_published(self) -> Self {
        Self { sparsity: 20, oversampling: 10.0, refinements: 0, ..self }
    }
}

impl ModelKind {
    pub const ALL: [Self; 11] = [
        Self::Ode,
        Self::OdeConstrained,
        Self::Ode0,
        Self::Ode2,
        Self::Ode4,
        Self::Fomfe,
        Self::SparseFomfe,
        Self::CompressedFomfe,
        Self::Rational,
        Self::Polynomial,
        Self::Legendre,
    ];

    /// As typed after `--method`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn title(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Ode => ("ode", "Differential equations, free"),
            Self::OdeConstrained => ("ode-constrained", "Differential equations, 0, 2 or 4 points"),
            Self::Ode0 => ("ode-0", "Differential equations, no points"),
            Self::Ode2 => ("ode-2", "Differential equations, 2 points"),
            Self::Ode4 => ("ode-4", "Differential equations, 4 points"),
            Self::Fomfe => ("fomfe", "FOMFE"),
            Self::SparseFomfe => ("sparse-fomfe", "Sparse FOMFE"),
            Self::CompressedFomfe => ("compressed-fomfe", "Compressed-sensing FOMFE"),
            Self::Rational => ("rational", "Rational (zero-pole)"),
            Self::Polynomial => ("polynomial", "Polynomial"),
            Self::Legendre => ("legendre", "Legendre"),
        }
    }

    pub fn fit(self, observed: &Observed, params: &ModelParams) -> Box<dyn FlowModel> {
        match self {
            Self::Ode => Box::new(ode::free(observed, params)),
            Self::OdeConstrained => Box::new(ode::constrained(observed, 0..=2, params)),
            Self::Ode0 => Box::new(ode::constrained(observed, 0..=0, params)),
            Self::Ode2 => Box::new(ode::constrained(observed, 1..=1, params)),
            Self::Ode4 => Box::new(ode::constrained(observed, 2..=2, params)),
            Self::Fomfe => Box::new(fomfe::fit(observed, params)),
            Self::SparseFomfe => Box::new(sparse::fit(observed, params)),
            Self::CompressedFomfe => {
                Box::new(Compressed::measure(observed, params).recover(params))
            }
            Self::Rational => Box::new(rational::fit(observed, params)),
            Self::Polynomial => Box::new(polynomial::fit(observed, params)),
            Self::Legendre => Box::new(legendre::fit(observed, params)),
        }
    }
}
