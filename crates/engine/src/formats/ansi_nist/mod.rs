//! ANSI/NIST-ITL transactions: read in the Traditional and the XML encoding, and written in the
//! Traditional one.
//!
//! A [`Transaction`] is a list of [`LogicalRecord`]s and gives back the bytes it was read from.
//! [`feature_search`], [`image_search`], [`comparison`] and [`collection`] build new ones under an
//! [`Agency`]'s rules, and a [`Response`] is what comes back.

mod agency;
mod build;
mod efs;
mod envelope;
mod image;
mod items;
mod listing;
mod minutiae;
mod record;
mod response;
mod segments;
mod subject;
mod transaction;
pub(super) mod xml;

pub use agency::{Agency, Standard};
pub use build::{collection, comparison, feature_search, image_search};
pub use efs::{
    Assessment, Conclusion, Correspondence, Detection, Determination, Examination, Lean, Method,
    Mirrored, Reversed, Signer, UNRATED, Value,
};
pub use envelope::{Envelope, Priority};
pub use listing::ListedField;
pub use record::LogicalRecord;
pub use response::{Respondent, Response};
pub use transaction::Transaction;

use super::Error;

/// Lengths in Type-9 records are in hundredths of a millimetre.
const UNITS_PER_INCH: f32 = 2540.0;

/// Stands in a mandatory date that is not known. It is a legal date, and nobody's true one.
const UNKNOWN_DATE: &str = "19000101";

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::damaged("ANSI/NIST data", detail)
}
