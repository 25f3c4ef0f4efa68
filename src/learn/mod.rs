//! The classifiers and networks that several stages share.

mod unet;

pub use unet::{Network, RidgeMaps};

/// Why a model gave no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the built-in model is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    Cancelled(#[from] crate::progress::Cancelled),
}
