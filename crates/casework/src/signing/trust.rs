//! What a signature shows about who made it.

use std::fmt;

use crate::{Record, Seal, Stamp};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trust {
    /// There is no key, so anyone could have typed the name.
    TypedName,
    NoRoster,
    UnknownKey,
    /// The key had been retired when it signed.
    RetiredKey,
    /// The roster gives the key to this examiner.
    Confirmed(String),
}

impl fmt::Display for Trust {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TypedName => f.write_str("a typed name, with no key"),
            Self::NoRoster => f.write_str("the case has no roster to confirm the key"),
            Self::UnknownKey => f.write_str("the key is not on the roster"),
            Self::RetiredKey => f.write_str("the roster had retired the key by then"),
            Self::Confirmed(name) => write!(f, "the roster gives the key to {name}"),
        }
    }
}

impl Record {
    /// What the roster in force says of a signature that was made at `stamp`.
    pub fn trust(&self, seal: Option<&Seal>, stamp: &Stamp) -> Trust {
        let Some(seal) = seal else { return Trust::TypedName };
        let Some(profile) = &self.profile else { return Trust::NoRoster };
        match profile.member(&seal.key) {
            None => Trust::UnknownKey,
            Some(member) if member.retired.is_some_and(|time| time < stamp.time) => {
                Trust::RetiredKey
            }
            Some(member) => Trust::Confirmed(member.name.clone()),
        }
    }

    /// Practice and exercises are signed with a name alone.
    pub fn needs_key(&self) -> bool {
        !self.is_practice() && self.purpose != crate::Purpose::Exercise
    }
}
