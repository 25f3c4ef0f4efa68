//! The three minutia matchers that Prabhakar (2001) fuses, and his verification and typing of
//! minutiae. A [`Panel`] runs any of them; `docs/classic.md` has their error rates.

mod alignment;
mod dynamic;
mod fingercode;
mod hough;
mod kind;
mod landmarks;
mod lvq;
mod panel;
mod params;
mod plug;
mod refinement;
mod skeleton;
mod string;
mod verifier;

pub use fingercode::FingerCodeMatcher;
pub use kind::MatcherKind;
pub use landmarks::Landmarks;
pub use panel::{Panel, Portrait, shipped_fusion};
pub use params::ClassicParams;
pub use refinement::{Detected, Selection, Typing};
pub use skeleton::Skeleton;
pub use verifier::Verifier;
