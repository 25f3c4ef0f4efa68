//! ANSI/NIST-ITL transactions, in the Traditional encoding.
//!
//! A [`Transaction`] is a list of [`LogicalRecord`]s and gives back the bytes it was read from.
//! [`feature_search`], [`image_search`], [`comparison`] and [`collection`] build new ones.

mod build;
mod efs;
mod image;
mod items;
mod minutiae;
mod record;
mod subject;
mod transaction;

pub use build::{Envelope, collection, comparison, feature_search, image_search};
pub use efs::{
    Assessment, Conclusion, Correspondence, Determination, Examination, Lean, Signer, Value,
};
pub use record::LogicalRecord;
pub use transaction::Transaction;

use super::Error;

/// Lengths in Type-9 records are in hundredths of a millimetre.
const UNITS_PER_INCH: f32 = 2540.0;

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("ANSI/NIST data", detail)
}
