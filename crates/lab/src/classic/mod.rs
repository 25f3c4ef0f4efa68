//! The four matchers that Prabhakar (2001) fuses, and his verification and typing of
//! minutiae. A [`Panel`] runs any of them; `docs/contributing/papers.md` describes them.

mod alignment;
mod bank;
mod dynamic;
mod fingercode;
mod hough;
mod kind;
mod landmarks;
mod lvq;
mod panel;
mod params;
mod plain;
mod plug;
mod published_code;
mod refinement;
mod skeleton;
mod string;
mod verifier;

pub use bank::Bank;
use fingercode::Codes;
pub use kind::MatcherKind;
pub use landmarks::Landmarks;
pub use panel::{Panel, Portrait, shipped_fusion};
pub use params::ClassicParams;
pub use plain::PlainReading;
pub use published_code::{PublishedCode, Rejection};
pub use refinement::{Detected, Selection, Typing};
pub use skeleton::Skeleton;
pub use verifier::Verifier;
