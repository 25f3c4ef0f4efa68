//! The classifiers and networks that several stages share.

mod examples;
mod neighbours;
mod perceptron;
mod scaler;
mod stored;
mod svm;
mod unet;

pub use examples::{Classifier, Example, cross_validate, dimensions, ranked, shares};
pub use neighbours::Neighbours;
pub use perceptron::{Perceptron, PerceptronParams};
pub use scaler::Scaler;
pub use stored::Stored;
pub use svm::{Pairing, Svm, SvmParams};
pub use unet::{
    MinutiaCode, Network, RidgeMaps, SURROUNDINGS_CHANNELS, SURROUNDINGS_SIDE, Surroundings,
    altered_skin,
};

/// Why a model gave no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the built-in model is damaged: {0}")]
    Damaged(String),
    #[error("not a {kind} of this version of Ridgeline, or a damaged one: train it again")]
    Unreadable { kind: &'static str },
    #[error("training needs examples of at least two classes")]
    TooFewClasses,
    #[error("the examples' features differ in length, or are not all finite")]
    Ragged,
    #[error("{count} examples, and the limit for this classifier is {limit}")]
    TooMany { count: usize, limit: usize },
    #[error(transparent)]
    Cancelled(#[from] crate::progress::Cancelled),
}
