use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::Error;

/// A trained model as a file: a line naming its kind and version, a checksum, then the model.
pub trait Stored: Serialize + DeserializeOwned {
    /// What messages call it.
    const KIND: &'static str;
    /// Raised whenever the model's form or its features change.
    const VERSION: u32;

    fn to_bytes(&self) -> Vec<u8> {
        // Writing to memory cannot fail.
        let body = postcard::to_stdvec(self).unwrap_or_default();
        [heading::<Self>().as_bytes(), &Sha256::digest(&body)[..], &body].concat()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        bytes
            .strip_prefix(heading::<Self>().as_bytes())
            .and_then(|rest| rest.split_at_checked(Sha256::output_size()))
            .filter(|(checksum, body)| Sha256::digest(body)[..] == **checksum)
            .and_then(|(_, body)| postcard::from_bytes(body).ok())
            .ok_or(Error::Unreadable { kind: Self::KIND })
    }
}

fn heading<M: Stored>() -> String {
    format!("Ridgeline {} {}\n", M::KIND, M::VERSION)
}

/// The model that is built into the calling crate under this file name, decoded when first asked for.
#[macro_export]
macro_rules! shipped {
    ($kind:ty, $file:literal) => {{
        static MODEL: std::sync::LazyLock<Result<$kind, $crate::learn::Error>> =
            std::sync::LazyLock::new(|| {
                let bytes =
                    include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/models/", $file));
                $crate::learn::Stored::from_bytes(bytes)
            });
        MODEL.as_ref().map_err(Clone::clone)
    }};
}
