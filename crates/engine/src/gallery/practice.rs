//! Real and practice prints never share a gallery.

use sha2::{Digest, Sha256};

use super::stored_print::Change;
use super::{Error, Gallery, PrintId, Submission};

impl Gallery {
    /// Declares what the prints that are here already are.
    pub fn set_practice(&self, practice: bool) -> Result<(), Error> {
        self.on_every_shard(|shard| shard.apply(&[Change::Practice(practice)])).map(drop)
    }

    /// Fails unless prints or latents of this kind may be added.
    pub fn takes(&self, practice: bool) -> Result<(), Error> {
        let held = self.summary()?;
        let fits = held.practice == practice || practice && held.prints + held.unsolved == 0;
        fits.then_some(()).ok_or(Error::Mixed { practice: held.practice })
    }

    /// As [`Self::takes`], and an empty gallery becomes a practice one.
    pub(super) fn admit(&self, practice: bool) -> Result<(), Error> {
        self.takes(practice)?;
        match practice && !self.summary()?.practice {
            true => self.set_practice(true),
            false => Ok(()),
        }
    }

    /// Fails unless the gallery is of the kind that `submissions` are declared to be, and marks it
    /// if they are practice data. If it has prints that were not marked so, the submissions must be
    /// among them: that declares them, and mixes nothing.
    pub fn admit_prints(&self, submissions: &[Submission], practice: bool) -> Result<(), Error> {
        let is_here = |submission: &Submission| {
            let Ok(sha256) = submission.read().map(Sha256::digest) else { return false };
            let shard = self.shard_of(PrintId::of_original(&sha256.into()));
            shard.made_from(&hex::encode(sha256)).is_ok_and(|prints| !prints.is_empty())
        };
        match self.admit(practice) {
            Err(Error::Mixed { .. })
                if practice && !submissions.is_empty() && submissions.iter().all(is_here) =>
            {
                self.set_practice(true)
            }
            outcome => outcome,
        }
    }
}
