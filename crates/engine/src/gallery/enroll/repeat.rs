//! A print that is submitted again: the same, put right, or in conflict with what is enrolled.

use super::Verdict;
use super::prepare::Part;
use crate::cards::Fingertip;
use crate::gallery::stored_print::{Recipe, StoredPrint};
use crate::gallery::{Details, Entry, Error, Gallery, Submission};
use crate::print::Markup;

/// What `given` would change in `held`, in words.
pub(super) fn differences(held: &Details, given: &Details) -> Vec<String> {
    let new = given.or(held);
    let change = |what: &str, old: Option<String>, new: Option<String>| {
        let new = new.filter(|new| Some(new) != old.as_ref())?;
        Some(format!("{what} from {} to {new}", old.as_deref().unwrap_or("unknown")))
    };
    let fingers = [held.finger, new.finger].map(|finger| finger.map(|own| own.to_string()));
    let [old_finger, new_finger] = fingers;
    let subject = change("subject", held.subject.clone(), new.subject);
    subject.into_iter().chain(change("finger", old_finger, new_finger)).collect()
}

/// The same file under another name may be a mistake, so it changes nothing.
pub(super) fn conflict(known: &str, differences: &[String]) -> Verdict {
    Verdict::Refused(Error::Invalid(format!(
        "already enrolled as {known}, and this would change its {}: enrol it under that name, or \
         use `ridgeline gallery describe`",
        differences.join(" and its ")
    )))
}

impl Gallery {
    /// Whether nothing that is submitted could differ from `known`, without decoding it.
    pub(super) fn is_plain_repeat(&self, known: &Entry, submission: &Submission) -> bool {
        submission.ppi.is_none_or(|ppi| ppi == known.ppi)
            && !submission.has_markup()
            && submission.segments.is_empty()
            && differences(&known.details, &submission.details).is_empty()
            && self.shard_of(known.id).received(&known.id).is_ok()
    }

    /// Only what the user states is a correction. The rest stays as it was enrolled, or described.
    pub(super) fn resubmit(
        &self,
        known: Entry,
        mut part: Part,
        submission: &Submission,
        tips: &mut Vec<Fingertip>,
    ) -> Result<Vec<Verdict>, Error> {
        let shard = self.shard_of(known.id);
        let held: Recipe = ron::from_str(&shard.recipe(&known.id)?).map_err(Error::damaged)?;
        if part.whole.is_some()
            && part.recipe.markup == Markup::default()
            && !submission.has_markup()
        {
            part.recipe.markup = held.markup.clone();
        }
        let mut changes = Vec::new();
        let as_stored = |markup: &Markup| ron::from_str(&ron::to_string(markup).ok()?).ok();
        if part.ppi() != known.ppi {
            changes.push(format!("scale from {} to {} ppi", known.ppi, part.ppi()));
        } else if as_stored(&part.recipe.markup) != Some(held.markup) {
            changes.push(if part.whole.is_some() { "markup" } else { "minutiae's scale" }.into());
        }
        if submission.segments.is_empty() && !held.segments.is_empty() {
            part.recipe.segments = held.segments;
        } else if !submission.segments.is_empty() && submission.segments != held.segments {
            changes.push("fingers' boxes".into());
        }
        let reread = !changes.is_empty();
        changes.extend(differences(&known.details, &submission.details));
        if !changes.is_empty() && part.name != known.name {
            return Ok(vec![conflict(&known.name, &changes)]);
        }
        let damaged = shard.received(&known.id).is_err() || shard.has_failed(&known.id)?;
        changes.extend(damaged.then(|| "damaged copy in the gallery".into()));
        let said = format!("its {}", changes.join(" and its "));
        part.details = submission.details.or(&known.details);
        if changes.is_empty() {
            return Ok(vec![Verdict::Repeat(known.name)]);
        } else if !reread && !damaged {
            return Ok(vec![Verdict::Describe(known.id, part.details, said)]);
        }
        let replace = |verdict| match verdict {
            Verdict::Ready(record) => Verdict::Replace(record, said.clone()),
            other => other,
        };
        Ok(part.derive(known.id, tips)?.into_iter().map(replace).collect())
    }

    /// The scale that was given when a print of this file was enrolled, so that it can be read again.
    pub(super) fn scale_given_for(&self, sha256: &[u8; 32]) -> Result<Option<f32>, Error> {
        let shard = self.shard_of(crate::gallery::PrintId::of_original(sha256));
        let Some(first) = shard.made_from(&hex::encode(sha256))?.into_iter().next() else {
            return Ok(None);
        };
        let recipe: Recipe = ron::from_str(&shard.recipe(&first.id)?).map_err(Error::damaged)?;
        Ok(recipe.given_ppi)
    }
}

impl StoredPrint {
    /// The verdict on this print when `earlier`, in the same batch, has its content.
    pub(super) fn after(&self, earlier: &Entry) -> Verdict {
        match &differences(&earlier.details, &self.entry.details)[..] {
            [] => Verdict::Repeat(earlier.name.clone()),
            differences => conflict(&earlier.name, differences),
        }
    }
}
