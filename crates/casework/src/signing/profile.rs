//! The laboratory's profile: its letterhead, its rules, its roster and its agreement with an
//! agency, as one file to share.

use std::path::Path;

use engine::formats;
use engine::formats::ansi_nist::Agency;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ssh_key::{HashAlg, PublicKey};

use super::keys::same_name;
use crate::error::require;
use crate::{Digest, Error, Steps};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
// A mistyped rule must not be dropped in silence.
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub laboratory: String,
    pub address: String,
    pub steps: Steps,
    pub blind_lists: bool,
    pub withhold_help: bool,
    pub roster: Vec<Member>,
    /// Left out while empty, so that a profile without one keeps its digest.
    #[serde(skip_serializing_if = "is_unset")]
    pub agency: Agency,
}

fn is_unset(agency: &Agency) -> bool {
    *agency == Agency::default()
}

/// A key that the laboratory gives to one of its examiners.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub name: String,
    /// An OpenSSH public key.
    pub key: String,
    /// The key still confirms what it signed up to then.
    #[serde(default)]
    pub retired: Option<Timestamp>,
}

impl Member {
    /// The key's type and its bytes, without any comment.
    pub(crate) fn bare_key(&self) -> String {
        self.key.split_whitespace().take(2).collect::<Vec<_>>().join(" ")
    }

    pub fn fingerprint(&self) -> String {
        let key = PublicKey::from_openssh(&self.key);
        key.map(|key| key.fingerprint(HashAlg::Sha256).to_string()).unwrap_or_default()
    }
}

impl Profile {
    pub const EXTENSION: &str = "ridgelab";

    pub fn read(path: &Path) -> Result<Self, Error> {
        let unusable = |cause: String| Error::Profile { cause, path: path.into() };
        let bytes = formats::read_file(path)?;
        let text = formats::decode_text(&bytes).map_err(|error| unusable(error.to_string()))?;
        let profile: Self = ron::from_str(&text).map_err(|error| unusable(error.to_string()))?;
        profile.check().map_err(|error| unusable(error.to_string()))?;
        Ok(profile)
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        self.check()?;
        let text = ron::ser::to_string_pretty(self, Default::default())?;
        Ok(formats::write_atomic(path, text.as_bytes())?)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        for (place, member) in self.roster.iter().enumerate() {
            let is_key = PublicKey::from_openssh(&member.key).is_ok();
            require(is_key, "the roster holds something that is no OpenSSH public key")?;
            require(!member.name.trim().is_empty(), "a key on the roster needs a name")?;
            let is_new = self.roster[..place].iter().all(|it| it.bare_key() != member.bare_key());
            require(is_new, "a key can be on the roster only once")?;
        }
        Ok(self.agency.check()?)
    }

    /// Adds the line of a `.pub` file under the name in it, and retires that examiner's earlier keys.
    pub fn admit(&mut self, public: &str) -> Result<(), Error> {
        let key = PublicKey::from_openssh(public.trim())
            .map_err(|_| Error::Refused("that is no OpenSSH public key"))?;
        let (name, mut wider) = (key.comment().to_string(), self.clone());
        for earlier in wider.roster.iter_mut().filter(|member| same_name(&member.name, &name)) {
            earlier.retired.get_or_insert_with(Timestamp::now);
        }
        let key = PublicKey::new(key.key_data().clone(), "").to_openssh()?;
        wider.roster.push(Member { name, key, retired: None });
        wider.check().map(|()| *self = wider)
    }

    /// Tells one version of a profile from another.
    pub fn digest(&self) -> Digest {
        Digest::of(ron::to_string(self).unwrap_or_default().as_bytes())
    }

    pub(crate) fn member(&self, key: &str) -> Option<&Member> {
        self.roster.iter().find(|member| member.bare_key() == key)
    }
}
