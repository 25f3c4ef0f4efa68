//! From a submitted file to the records of its prints.

use std::sync::Arc;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::{Content, FingerBox, Submission, Verdict};
use crate::analysis::scale_warning;
use crate::formats::{self, Item};
use crate::gallery::stored_print::{Derived, Recipe, StoredPrint};
use crate::gallery::{Details, Entry, Error, Gallery, PrintId};
use crate::pattern::Screening;
use crate::print::{ANALYSIS_PPI, Markup, Print};

/// One print of a submission, before anything is derived from it.
pub(super) struct Part {
    pub name: String,
    pub recipe: Recipe,
    pub details: Details,
    pub whole: Option<Print>,
    original: Original,
}

/// A file's SHA-256 in hexadecimal, and its bytes.
type Original = (String, Arc<[u8]>);

impl Part {
    pub fn ppi(&self) -> f32 {
        let scale = self.whole.as_ref().and_then(|whole| whole.scale_with(&self.recipe.markup));
        scale.map_or(ANALYSIS_PPI, |scale| scale.ppi)
    }

    /// Any warnings, and then the record or the refusal.
    pub fn derive(self, id: PrintId) -> Result<Vec<Verdict>, Error> {
        let ppi = self.ppi();
        let Self { name, recipe, details, whole, original: (sha256, original) } = self;
        let mut verdicts = Vec::new();
        let print = whole.map(|whole| recipe.cut(&name, &whole));
        if let Some(warning) = print.as_ref().and_then(scale_warning) {
            verdicts.push(Verdict::Warning(warning.to_string()));
        }
        let entry = Entry { id, name, sha256, details, ppi, enrolled: Timestamp::UNIX_EPOCH };
        let verdict = match Derived::with_exemplar(print.as_ref(), &recipe.markup) {
            Ok((derived, exemplar)) => {
                let screening = exemplar.and_then(|read| Screening::of_exemplar(&read).ok());
                verdicts.extend(screening.iter().flat_map(Screening::flags).map(Verdict::Warning));
                let recipe = ron::to_string(&recipe).map_err(Error::invalid)?;
                Verdict::Ready(Box::new(StoredPrint {
                    entry,
                    arrival: 0,
                    recipe,
                    original,
                    derived,
                }))
            }
            Err(cause) => Verdict::Refused(cause),
        };
        verdicts.push(verdict);
        Ok(verdicts)
    }
}

impl Gallery {
    /// The verdicts on each print in `submission`, with what messages call it. Only a failure of
    /// the gallery itself is an error.
    pub(super) fn prepare(&self, submission: &Submission) -> Result<Vec<(String, Verdict)>, Error> {
        let label = submission.label();
        let original = match submission.read() {
            Ok(original) => original,
            Err(cause) => return Ok(vec![(label, Verdict::Refused(cause))]),
        };
        let sha256: [u8; 32] = Sha256::digest(&original).into();
        let file_id = PrintId::of_original(&sha256);
        // A file that is one print is known before it is decoded, so resuming takes little time.
        let known = self.lookup(file_id)?.filter(|_| submission.boxes.is_empty());
        if let Some(known) = known.filter(|known| self.is_plain_repeat(known, submission)) {
            return Ok(vec![(label, Verdict::Repeat(known.name))]);
        }
        let ppi = submission.ppi.or(self.scale_given_for(&sha256)?);
        let submission = &Submission { ppi, ..submission.clone() };
        let (parts, remarks) = match parts(submission, &(hex::encode(sha256), original)) {
            Ok(found) => found,
            Err(cause) => return Ok(vec![(label, Verdict::Refused(cause))]),
        };
        let mut verdicts: Vec<_> =
            remarks.into_iter().map(|remark| (label.clone(), remark)).collect();
        for part in parts {
            let Part { name, recipe, .. } = &part;
            let alone = *name == submission.name;
            let id = match alone {
                true => file_id,
                false => file_id.of_part(&format!("{} {:?}", recipe.item, recipe.crop)),
            };
            let label = if alone { label.clone() } else { format!("{label} ({name})") };
            let own = match (self.lookup(id)?, self.obstacle(id, name)?) {
                (Some(known), _) => self.resubmit(known, part, submission)?,
                (None, Some(obstacle)) => vec![obstacle],
                (None, None) => part.derive(id)?,
            };
            verdicts.extend(own.into_iter().map(|verdict| (label.clone(), verdict)));
        }
        Ok(verdicts)
    }

    /// Why a print cannot be enrolled, if its content or its name is here already.
    pub(in crate::gallery) fn obstacle(
        &self,
        id: PrintId,
        name: &str,
    ) -> Result<Option<Verdict>, Error> {
        if let Some(known) = self.lookup(id)? {
            return Ok(Some(Verdict::Repeat(known.name)));
        }
        Ok(self.holders(name)?.pop().map(|holder| match holder.id == id {
            true => Verdict::Repeat(holder.name),
            false => Verdict::Refused(Error::NameTaken(holder.name)),
        }))
    }
}

/// The prints in a submission, and what else reading it gave.
fn parts(submission: &Submission, original: &Original) -> Result<(Vec<Part>, Vec<Verdict>), Error> {
    let items = formats::decode(&submission.name, &original.1, submission.ppi)?;
    let (mut parts, mut remarks) = (Vec::new(), Vec::new());
    let has_exemplars = items.iter().any(|item| !item.latent);
    for (index, mut item) in items.into_iter().enumerate() {
        remarks.extend(item.refused.drain(..).map(|cause| Verdict::Refused(Error::Invalid(cause))));
        if item.latent && has_exemplars {
            item.warnings.push(format!("{} is a latent, so it is left out", item.name));
            remarks.extend(item.warnings.into_iter().map(Verdict::Warning));
            continue;
        }
        match (&submission.markup, &submission.content) {
            (Some(markup), _) => item.markup = markup.clone(),
            (None, Content::File(path)) => item.read_markup_beside(path)?,
            (None, Content::Bytes(_)) => {}
        }
        let Item { name, print, markup, finger, subject, .. } = item;
        remarks.extend(item.warnings.into_iter().map(Verdict::Warning));
        let details = submission.details.or(&Details { subject, finger });
        let recipe = Recipe { item: index, crop: None, given_ppi: submission.ppi, markup };
        parts.push(Part { name, recipe, details, whole: print, original: original.clone() });
    }
    if !submission.boxes.is_empty() {
        let [card] = &parts[..] else {
            return Err(Error::Invalid("boxes need a file with a single image".into()));
        };
        parts = submission.boxes.iter().map(|&at| boxed(card, at)).collect::<Result<_, _>>()?;
    }
    Ok((parts, remarks))
}

fn boxed(card: &Part, FingerBox { bounds, finger }: FingerBox) -> Result<Part, Error> {
    let pixels = &card.whole.as_ref().ok_or(Error::NoImage)?.pixels;
    let span = |a: f32, b: f32, size: u32| {
        let [from, to] = [a.min(b), a.max(b)].map(|edge| (edge.round() as u32).min(size));
        (from, to - from)
    };
    let (left, width) = span(bounds.min.x, bounds.max.x, pixels.width());
    let (top, height) = span(bounds.min.y, bounds.max.y, pixels.height());
    if width == 0 || height == 0 {
        return Err(Error::Invalid(format!("the box of the {finger} holds none of the image")));
    }
    // Of the card's markup, only what is true of the whole image holds for one finger.
    let Markup { ppi, ppi_estimated, channel, remove_pattern, .. } = card.recipe.markup;
    let markup = Markup { ppi, ppi_estimated, channel, remove_pattern, ..Markup::default() };
    Ok(Part {
        name: format!("{}-{:02}", card.name, finger.code()),
        recipe: Recipe { crop: Some([left, top, width, height]), markup, ..card.recipe },
        details: Details { finger: Some(finger), ..card.details.clone() }.tidied(),
        whole: card.whole.clone(),
        original: card.original.clone(),
    })
}
