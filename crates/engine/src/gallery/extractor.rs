//! Stamps for derived data. Whatever bears another stamp is made again from its original.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use crate::cards::Split;
use crate::learn::{MinutiaCode, Network, Stored};
use crate::matching::{Signature, Template};
use crate::pattern::{ClassModel, IndexKey};

/// Of all that is derived from an exemplar. It follows the weights, so retraining cannot leave
/// stale templates, and the signature's size, so a new layout is never read as the old one.
pub fn extractor() -> i64 {
    static STAMP: LazyLock<i64> = LazyLock::new(|| {
        let classes = ClassModel::shipped().map(Stored::to_bytes).unwrap_or_default();
        let forms =
            format!("{} {} {}", Template::VERSION, IndexKey::VERSION, size_of::<Signature>());
        stamp(&[
            forms.as_bytes(),
            &Split::VERSION.to_le_bytes(),
            Network::Exemplar.weights(),
            MinutiaCode::WEIGHTS,
            &classes,
        ])
    });
    *STAMP
}

/// Of the probe that is kept with an unsolved latent.
pub(super) fn probe_extractor() -> i64 {
    static STAMP: LazyLock<i64> =
        LazyLock::new(|| stamp(&[&extractor().to_le_bytes(), Network::Latent.weights()]));
    *STAMP
}

/// Always positive: 0 marks what is to be derived again.
pub(super) fn stamp(parts: &[&[u8]]) -> i64 {
    let hash = parts.iter().fold(Sha256::new(), Digest::chain_update).finalize();
    (u64::from_be_bytes(std::array::from_fn(|byte| hash[byte])) >> 1) as i64 | 1
}
