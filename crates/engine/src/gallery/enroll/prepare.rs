//! From a submitted file to the records of its prints.

use std::sync::Arc;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::person::Person;
use super::{Content, FingerBox, Submission, Verdict};
use crate::analysis::scale_warning;
use crate::cards::{Fingertip, check_sequence, judge_fingers};
use crate::formats::{self, Item};
use crate::gallery::stored_print::{Derived, Reading, Recipe, StoredPrint};
use crate::gallery::{Details, Entry, Error, Gallery, PrintId};
use crate::pattern::Screening;
use crate::pattern::alteration::{AlterationDetector, AlterationMaps, Finding};
use crate::print::{ANALYSIS_PPI, Position, Print};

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

    /// Any warnings, and then the record or the refusal. The fingers that it shows join `tips`.
    pub fn derive(self, id: PrintId, tips: &mut Vec<Fingertip>) -> Result<Vec<Verdict>, Error> {
        let ppi = self.ppi();
        let Self { name, recipe, details, whole, original: (sha256, original) } = self;
        let mut verdicts = Vec::new();
        let print = whole.map(|whole| recipe.cut(&name, &whole));
        let made = Derived::new(print.as_ref(), &recipe, details.finger);
        // The middle of a card is no ridges, and at a wrong scale it would not have split.
        let is_split = matches!(&made, Ok((_, Some(reading))) if reading.split.kind.is_some());
        if let Some(warning) = print.as_ref().filter(|_| !is_split).and_then(scale_warning) {
            verdicts.push(Verdict::Warning(warning.to_string()));
        }
        let entry = Entry { id, name, sha256, details, ppi, enrolled: Timestamp::UNIX_EPOCH };
        let verdict = match made {
            Ok((derived, reading)) => {
                let flags = reading.map(|reading| look_over(reading, entry.details.finger, tips));
                verdicts.extend(flags.into_iter().flatten().map(Verdict::Warning));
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

/// What a person should look at in a print. The fingers that it shows join `tips`.
fn look_over(reading: Reading, stated: Option<Position>, tips: &mut Vec<Fingertip>) -> Vec<String> {
    let Reading { exemplar, template, split, zoom } = reading;
    if split.segments.is_empty() {
        tips.extend(stated.and_then(|stated| Fingertip::whole(stated, template)));
        let screening = Screening::of_exemplar(&exemplar).ok();
        return screening.iter().flat_map(Screening::flags).chain(split.remarks).collect();
    }
    tips.extend(Fingertip::of_segments(&exemplar.ridges, zoom, &split.segments));
    let flag = |skin: &_| {
        Finding::flag(
            AlterationDetector::shipped().ok()?.examine(&AlterationMaps::new(skin).ok()?).score,
        )
    };
    let flagged = judge_fingers(&exemplar, zoom, &split.segments, flag).into_iter();
    split
        .remarks
        .into_iter()
        .chain(flagged.map(|(finger, flag)| format!("its {finger} {flag}")))
        .collect()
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
        let subject = parts.first().and_then(|part| part.details.subject.clone());
        // A card that splits itself has checked its own sequence.
        let is_named = parts.len() > 1 || parts.iter().any(|part| !part.recipe.segments.is_empty());
        let mut tips = Vec::new();
        for part in parts {
            let Part { name, recipe, .. } = &part;
            let alone = *name == submission.name;
            let id = match alone {
                true => file_id,
                false => file_id.of_part(&format!("{} {:?}", recipe.item, recipe.crop)),
            };
            let label = if alone { label.clone() } else { format!("{label} ({name})") };
            let own = match (self.lookup(id)?, self.obstacle(id, name)?) {
                (Some(known), _) => self.resubmit(known, part, submission, &mut tips)?,
                (None, Some(obstacle)) => vec![obstacle],
                (None, None) => part.derive(id, &mut tips)?,
            };
            verdicts.extend(own.into_iter().map(|verdict| (label.clone(), verdict)));
        }
        let sequence = is_named.then(|| check_sequence(&tips)).flatten().map(Verdict::Warning);
        let person = Person::new(subject, hex::encode(sha256), tips).map(Verdict::Person);
        verdicts.extend(sequence.into_iter().chain(person).map(|verdict| (label.clone(), verdict)));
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
        let Item { name, print, markup, finger, subject, segments, .. } = item;
        remarks.extend(item.warnings.into_iter().map(Verdict::Warning));
        let details = submission.details.or(&Details { subject, finger });
        let recipe =
            Recipe { item: index, crop: None, given_ppi: submission.ppi, markup, segments };
        parts.push(Part { name, recipe, details, whole: print, original: original.clone() });
    }
    if !submission.boxes.is_empty() || !submission.segments.is_empty() {
        let [card] = &mut parts[..] else {
            return Err(Error::Invalid("boxes need a file with a single image".into()));
        };
        card.recipe.segments.clone_from(&submission.segments);
        if !submission.boxes.is_empty() {
            parts = submission.boxes.iter().map(|&at| boxed(card, at)).collect::<Result<_, _>>()?;
        }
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
    let corner = crate::geometry::Point::new(left as f32, top as f32);
    let markup = card.recipe.markup.without_features().map(|at| at - corner);
    Ok(Part {
        name: format!("{}-{:02}", card.name, finger.code()),
        recipe: Recipe {
            crop: Some([left, top, width, height]),
            markup,
            segments: Vec::new(),
            ..card.recipe
        },
        details: Details { finger: Some(finger), ..card.details.clone() }.tidied(),
        whole: card.whole.clone(),
        original: card.original.clone(),
    })
}
