//! Examiners' keys and their signatures, in OpenSSH's formats.

use std::path::{Path, PathBuf};

use engine::formats;
use ssh_key::{Algorithm, HashAlg, LineEnding, PrivateKey, PublicKey, SshSig};

use crate::error::require;
use crate::{Digest, Error};

/// Keeps a signature on an opinion from passing as one on anything else.
pub(crate) const NAMESPACE: &str = "ridgeline-opinion";

/// An examiner's key, unlocked.
#[derive(Debug, Clone)]
pub struct Key {
    name: String,
    private: PrivateKey,
}

impl Key {
    pub fn generate(name: &str) -> Result<Self, Error> {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        require(!name.is_empty(), "give your name first")?;
        let mut private = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519)?;
        private.set_comment(name.as_str());
        Ok(Self { name, private })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line of a `.pub` file: the public key, then the examiner's name.
    pub fn public(&self) -> Result<String, Error> {
        Ok(self.private.public_key().to_openssh()?)
    }

    pub(crate) fn sign(&self, text: &str) -> Result<String, Error> {
        let signature = self.private.sign(NAMESPACE, HashAlg::Sha512, text.as_bytes())?;
        Ok(signature.to_pem(LineEnding::LF)?)
    }
}

/// A text with a signature that has been checked against it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seal {
    pub text: String,
    pub signature: String,
    /// The public key, without a name.
    pub key: String,
    /// As `ssh-keygen -l` prints it.
    pub fingerprint: String,
}

impl Seal {
    pub(crate) fn check(text: String, signature: String) -> Result<Self, Error> {
        let parsed = SshSig::from_pem(&signature)?;
        let key = PublicKey::new(parsed.public_key().clone(), "");
        key.verify(NAMESPACE, text.as_bytes(), &parsed)?;
        let fingerprint = key.fingerprint(HashAlg::Sha256).to_string();
        Ok(Self { text, signature, key: key.to_openssh()?, fingerprint })
    }
}

/// The keys of those who work at this computer, each under its passphrase.
#[derive(Debug, Clone)]
pub struct Keyring(PathBuf);

impl Keyring {
    pub const SHORTEST_PASSPHRASE: usize = 8;

    pub fn new(data_folder: &Path) -> Self {
        Self(data_folder.join("keys"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.join(Digest::of(plain_name(name).as_bytes()).short())
    }

    /// The examiner's public key, if there is one.
    pub fn public(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.path(name).with_extension("pub")).ok()
    }

    /// Makes a new key. One that the examiner had before is set aside, never deleted.
    pub fn create(&self, name: &str, passphrase: &str) -> Result<Key, Error> {
        let long_enough = passphrase.chars().count() >= Self::SHORTEST_PASSPHRASE;
        require(long_enough, "a passphrase needs at least 8 characters")?;
        let (key, path) = (Key::generate(name)?, self.path(name));
        let locked = key.private.encrypt(&mut rand::rng(), passphrase)?;
        std::fs::create_dir_all(&self.0).map_err(Error::io(&self.0))?;
        if let Ok(earlier) = std::fs::read(&path) {
            let aside = path.with_extension(Digest::of(&earlier).short());
            std::fs::rename(&path, aside).map_err(Error::io(&path))?;
        }
        locked.write_openssh_file(&path, LineEnding::LF)?;
        formats::write_atomic(&path.with_extension("pub"), (key.public()? + "\n").as_bytes())?;
        Ok(key)
    }

    pub fn unlock(&self, name: &str, passphrase: &str) -> Result<Key, Error> {
        let path = self.path(name);
        let locked = PrivateKey::from_openssh(std::fs::read(&path).map_err(Error::io(&path))?)?;
        let private = locked.decrypt(passphrase).map_err(|_| Error::Passphrase)?;
        Ok(Key { name: private.comment().to_string(), private })
    }
}

/// A name without the letter case and the spacing that typing can change.
pub(crate) fn plain_name(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Each name once, as it was first spelt.
pub(crate) fn distinct_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    names.filter(|name| seen.insert(plain_name(name))).collect()
}

pub(crate) fn same_name(one: &str, other: &str) -> bool {
    plain_name(one) == plain_name(other)
}
