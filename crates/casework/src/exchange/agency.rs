//! A case's marks and comparisons as ANSI/NIST transactions.

use engine::formats::ansi_nist::{Assessment, Determination, Envelope, Examination, Signer};
use engine::formats::{Item, ansi_nist as nist};
use engine::gallery::Latent;

use crate::{Case, Comparison, Conclusion, Error, MarkId, Stamp, Value};

/// What another agency is asked to search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request {
    /// An LFFS: the examiner's features.
    Features,
    /// An LFIS: the image.
    Image,
}

impl Case {
    /// A mark as a search request for another agency's system.
    pub fn request_file(&self, mark: MarkId, request: Request) -> Result<Vec<u8>, Error> {
        let build =
            if request == Request::Features { nist::feature_search } else { nist::image_search };
        Ok(build(&self.envelope(), &self.item(mark)?)?.to_bytes())
    }

    /// A comparison with both images, the pairs and the conclusion.
    pub fn comparison_file(&self, mark: MarkId, against: MarkId) -> Result<Vec<u8>, Error> {
        if self.mark(against)?.is_elimination() {
            return Err(Error::Refused("elimination prints stay inside their case"));
        }
        let comparison = self.mark(mark)?.comparisons.get(&against).cloned().unwrap_or_default();
        let pairs: Vec<_> =
            comparison.pairs.iter().map(|pair| (pair.mark, pair.exemplar)).collect();
        let signed = self.standing_opinion(mark).map(|opinion| &opinion.stamp);
        let determination = Determination {
            other: 0,
            conclusion: coded(&comparison),
            is_final: signed.is_some(),
            by: self.signer(signed),
            comment: comparison.verdict(),
        };
        let mut exemplar = self.item(against)?;
        let as_signed = self.standing_opinion(mark).and_then(|it| it.prints.get(&against));
        if let Some(source) = as_signed.and_then(|print| print.exemplar.as_ref()) {
            exemplar.subject = Some(source.subject.clone()).filter(|name| !name.is_empty());
            exemplar.finger = source.finger;
        }
        exemplar.finger = comparison.position.or(exemplar.finger);
        if self.is_blind(mark) {
            (exemplar.subject, exemplar.finger) = (None, None);
        }
        let built = nist::comparison(
            &self.envelope(),
            &self.item(mark)?,
            &exemplar,
            &pairs,
            &[determination],
        );
        Ok(built?.to_bytes())
    }

    fn envelope(&self) -> Envelope {
        let last = self.log.last().map(|step| step.stamp.time).unwrap_or_default();
        let mut envelope = Envelope { case: self.settings.title.clone(), ..Envelope::at(last) };
        let given = [
            (&self.settings.agency, &mut envelope.agency),
            (&self.settings.destination, &mut envelope.destination),
        ];
        for (identifier, field) in given.into_iter().filter(|(given, _)| !given.trim().is_empty()) {
            *field = identifier.trim().into();
        }
        envelope
    }

    fn signer(&self, signed: Option<&Stamp>) -> Signer {
        let name = signed.map_or(&self.examiner, |stamp| &stamp.examiner).trim();
        let (given_name, surname) = name.rsplit_once(' ').unwrap_or(("", name));
        Signer {
            surname: surname.into(),
            given_name: given_name.into(),
            affiliation: self.settings.laboratory.clone(),
            time: signed.or(self.log.last().map(|step| &step.stamp)).map(|stamp| stamp.time),
        }
    }

    fn item(&self, id: MarkId) -> Result<Item, Error> {
        let (mark, Latent { name, print, markup, .. }) = (self.mark(id)?, self.latent(id)?);
        let assessment = mark.findings.value.map(|value| Assessment {
            value: match value {
                Value::Identification => nist::Value::Identification,
                Value::ExclusionOnly => nist::Value::ExclusionOnly,
                Value::NoValue => nist::Value::None,
                Value::NotAPrint => nist::Value::NotAPrint,
            },
            by: self.signer(self.standing_opinion(id).map(|opinion| &opinion.stamp)),
            comment: mark.findings.notes.remarks.clone(),
        });
        let clarity = self.ppi(mark).and_then(|ppi| mark.findings.clarity_map(ppi));
        let efs = Examination {
            quality: clarity.map(|map| map.map(|_, &level| level as u8)),
            tones_reversed: mark.adjustments.inverted,
            mirrored: mark.adjustments.mirrored,
            assessment,
            ..Examination::default()
        };
        let source = mark.exemplar.as_ref();
        Ok(Item {
            name,
            print,
            markup,
            finger: source.and_then(|source| source.finger),
            subject: source.map(|source| source.subject.clone()).filter(|name| !name.is_empty()),
            latent: source.is_none(),
            efs,
            ..Item::default()
        })
    }
}

/// EFS has no graded conclusions, so they travel as inconclusives with their words in the comment.
fn coded(comparison: &Comparison) -> nist::Conclusion {
    match comparison.conclusion {
        Some(Conclusion::Identification) => nist::Conclusion::Identification,
        Some(Conclusion::SupportForSame) => nist::Conclusion::InconclusiveWithSimilarities,
        Some(Conclusion::Inconclusive) => nist::Conclusion::InconclusiveInsufficient,
        Some(Conclusion::SupportForDifferent) => nist::Conclusion::InconclusiveWithDissimilarities,
        Some(Conclusion::Exclusion) => nist::Conclusion::FingerExcluded,
        None => nist::Conclusion::None,
    }
}
