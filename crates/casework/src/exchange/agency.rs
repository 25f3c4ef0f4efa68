//! A case's marks and comparisons as ANSI/NIST transactions for another agency.

use std::path::Path;

use engine::darkroom::Sendable;
use engine::formats::ansi_nist::{
    Determination, Envelope, Lean, ListedField, Mirrored, Transaction,
};
use engine::formats::{self, Item, ansi_nist as nist};
use engine::print::{Minutia, Position};
use engine::wording::counted;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::correspondence;
use crate::error::require;
use crate::{Case, Command, Comparison, Conclusion, Digest, Error, MarkId, Record, Stamp};

/// What another agency is asked to search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Searched {
    /// An LFFS: the examiner's features.
    Features,
    /// An LFIS: the image.
    Image,
}

/// All that the examiner decides about a search request.
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub mark: MarkId,
    pub searched: Searched,
    pub envelope: Envelope,
    pub captured: Option<Date>,
    /// Every position that the mark may be of; none for any finger.
    pub positions: Vec<Position>,
    /// As [`Examination::patterns`](nist::Examination::patterns).
    pub patterns: Vec<String>,
    pub orientation: Option<Lean>,
    pub mirrored: Option<Mirrored>,
}

/// A transaction that is ready to leave. What it says of itself is read back from its bytes.
#[derive(Debug, Clone)]
pub struct Outgoing {
    pub bytes: Vec<u8>,
    /// The mark as its receiver will find it.
    pub shown: Item,
    /// Likewise what it was compared with, in a COMP.
    pub compared: Option<Item>,
    pub fields: Vec<ListedField>,
    /// What had to be assumed or changed.
    pub remarks: Vec<String>,
    sent: Sent,
}

/// A transaction that left the case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    pub mark: MarkId,
    pub file_name: String,
    pub sha256: Digest,
    /// Such as `LFFS`.
    pub purpose: String,
    pub destination: String,
    /// A response names it.
    pub control_number: String,
    pub captured: Option<Date>,
    /// What it held, in words.
    pub account: String,
}

impl Outgoing {
    fn of(mark: MarkId, bytes: Vec<u8>, remarks: Vec<String>) -> Result<Self, Error> {
        let read = Transaction::parse(&bytes)?;
        let mut items = read.items("request", None)?.into_iter();
        let (shown, compared) = (items.next().ok_or(Error::Missing("mark"))?, items.next());
        let sent = Sent {
            mark,
            file_name: String::new(),
            sha256: Digest::of(&bytes),
            purpose: read.purpose(),
            destination: read.records()[0].text(7).unwrap_or_default(),
            control_number: read.control_number(),
            captured: shown.origin.captured,
            account: String::new(),
        };
        Ok(Self { bytes, shown, compared, fields: read.listing(), remarks, sent })
    }

    /// What it tells about the mark, line by line.
    pub fn summary(&self) -> Vec<(&'static str, String)> {
        let Item { markup, efs, origin, .. } = &self.shown;
        let image = self.shown.size().zip(self.shown.ppi()).map(|(size, ppi)| {
            let corrected = if origin.is_corrected { ", geometry corrected" } else { "" };
            format!("{} × {} pixels, 8-bit grey, {ppi} ppi{corrected}", size.x, size.y)
        });
        let doubtful = markup.minutiae.iter().filter(|it| it.confidence < Minutia::CONFIDENT);
        let features = format!(
            "minutiae {} ({} debatable), cores {}, deltas {}",
            markup.minutiae.len(),
            doubtful.count(),
            markup.cores.len(),
            markup.deltas.len()
        );
        let position =
            |&code: &u8| Position::from_code(code).map_or("unknown".into(), |it| it.to_string());
        let positions: Vec<String> = efs.positions.iter().map(position).collect();
        let patterns: Vec<_> = efs.general_patterns().map(super::described::pattern_name).collect();
        let or_unknown = |text: String| if text.is_empty() { "unknown".into() } else { text };
        let lean = efs.orientation.filter(|_| self.shown.has_markup());
        let lean = lean.map(|it| format!("{}° ± {}° from upright", it.degrees, it.uncertainty));
        let mut lines = vec![
            ("Image", image.unwrap_or("none".into())),
            ("Features", features),
            ("Position", or_unknown(positions.join(" or "))),
            ("Pattern", or_unknown(patterns.join(" or "))),
            ("Orientation", or_unknown(lean.unwrap_or_default())),
        ];
        if let Some(Item { subject, finger, .. }) = &self.compared {
            let name = subject.clone().unwrap_or("no name".into());
            let finger = finger.map(|finger| format!(", {finger}")).unwrap_or_default();
            let concluded = efs.determinations.iter().map(|it| {
                let state = if it.is_final { "final" } else { "preliminary" };
                let pairs = counted(efs.correspondences.len(), "pair");
                ("Conclusion", format!("{}; {state}; {pairs}", it.comment))
            });
            lines.extend([("Compared with", name + &finger)].into_iter().chain(concluded));
        }
        lines
    }

    /// Writes these very bytes. Gives the command that journals it.
    pub fn write(&self, case: &Case, path: &Path) -> Result<Command, Error> {
        case.spare(path)?;
        formats::write_atomic(path, &self.bytes)?;
        let lines = self.summary().into_iter().map(|(name, text)| format!("{name}: {text}"));
        let remarks = self.remarks.iter().map(|remark| format!("Note: {remark}"));
        Ok(Command::Send(Sent {
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            account: lines.chain(remarks).collect::<Vec<_>>().join("\n"),
            ..self.sent.clone()
        }))
    }
}

impl Record {
    /// The transactions that a mark has left in, oldest first.
    pub fn sent_of(&self, mark: MarkId) -> impl DoubleEndedIterator<Item = &(Stamp, Sent)> {
        self.sent.iter().filter(move |(_, sent)| sent.mark == mark)
    }

    /// The laboratory's agreement, with the identifiers that this case gives in their place.
    pub fn agency(&self) -> nist::Agency {
        let usual = self.profile.as_ref().map(|it| it.agency.clone()).unwrap_or_default();
        usual.between(&self.settings.agency, &self.settings.destination, &self.settings.laboratory)
    }
}

impl Case {
    /// A request as the analysis, the display and the mark's own file suggest it.
    pub fn draft_request(&self, mark: MarkId) -> Result<Request, Error> {
        let Item { markup, efs, origin, .. } = self.described(mark)?;
        let positions = efs.positions.iter().map(|&code| Position::from_code(code));
        Ok(Request {
            mark,
            searched: if markup.minutiae.is_empty() { Searched::Image } else { Searched::Features },
            envelope: self.envelope(mark)?,
            captured: origin.captured,
            // One unknown among several opens them all.
            positions: positions.collect::<Option<_>>().unwrap_or_default(),
            patterns: efs.patterns,
            orientation: efs.orientation,
            mirrored: efs.mirrored,
        })
    }

    /// The same request of the same case always gives the same bytes.
    pub fn build_request(&self, request: &Request) -> Result<Outgoing, Error> {
        let mark = self.mark(request.mark)?;
        require(mark.exemplar.is_none(), "only a mark is sent to be searched")?;
        require(!self.purpose.is_handout(), "a handout's marks stay in it")?;
        // Somewhere it is tomorrow already.
        let tomorrow = Timestamp::from_second(Timestamp::now().as_second() + 24 * 3600);
        let latest = tomorrow.unwrap_or_default().to_zoned_datetime(TimeZone::UTC).date();
        let is_past = |date: Date| date <= latest;
        require(request.captured.is_none_or(is_past), "the date of capture is in the future")?;
        self.check_alone(request.mark, request.mark)?;
        let mut item = self.described(request.mark)?;
        item.origin.captured = request.captured;
        item.efs.positions = request.positions.iter().map(|position| position.code()).collect();
        item.efs.patterns.clone_from(&request.patterns);
        (item.efs.orientation, item.efs.mirrored) = (request.orientation, request.mirrored);
        let processed = Sendable::of(&item, true, &[])?;
        let mut built = match request.searched {
            Searched::Features => nist::feature_search(&request.envelope, &processed.item)?,
            Searched::Image => nist::image_search(&request.envelope, &processed.item)?,
        };
        built.remarks.extend(processed.remark());
        let remarks = [
            (
                self.is_practice(),
                "this is a generated print, which no agency should be asked to search",
            ),
            (mark.processed.is_some(), "the image is the processed copy, not the original"),
            (
                mark.findings.notes.complex && mark.findings.value.is_none(),
                "EFS calls a mark complex only with its value, which you have not decided",
            ),
        ];
        built.remarks.extend(remarks.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        Outgoing::of(request.mark, built.to_bytes(), built.remarks)
    }

    /// A comparison with both impressions, the pairs and the conclusion.
    pub fn build_comparison(&self, mark: MarkId, against: MarkId) -> Result<Outgoing, Error> {
        require(
            !self.mark(against)?.is_elimination(),
            "elimination prints stay inside their case",
        )?;
        [mark, against].into_iter().try_for_each(|id| self.check_alone(mark, id))?;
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
            complex: false,
        };
        let mut exemplar = self.described(against)?;
        let as_signed = self.standing_opinion(mark).and_then(|it| it.prints.get(&against));
        if let Some(source) = as_signed.and_then(|print| print.exemplar.as_ref()) {
            exemplar.subject = Some(source.subject.clone()).filter(|name| !name.is_empty());
            exemplar.finger = source.finger;
        }
        exemplar.finger = comparison.position.or(exemplar.finger);
        let withheld = exemplar.subject.take_if(|_| self.withholds_names(mark));
        exemplar.finger.take_if(|_| self.is_blind(mark));
        let (envelope, latent) = (self.envelope(mark)?, self.described(mark)?);
        let (ours, theirs): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
        let latent = Sendable::of(&latent, true, &ours)?;
        let exemplar = Sendable::of(&exemplar, exemplar.latent, &theirs)?;
        let pairs: Vec<_> =
            pairs.iter().map(|&(a, b)| (latent.place(a), exemplar.place(b))).collect();
        let mut built =
            nist::comparison(&envelope, &latent.item, &exemplar.item, &pairs, &[determination])?;
        built.remarks.extend(latent.remark().into_iter().chain(exemplar.remark()));
        built.remarks.extend(withheld.map(|_| {
            "the print goes without its name until you sign the opinion or reveal the names".into()
        }));
        Outgoing::of(mark, correspondence::completed(&built)?, built.remarks)
    }

    /// Whether the `examined` mark, or its print, can be cut out of its image without another mark.
    fn check_alone(&self, examined: MarkId, id: MarkId) -> Result<(), Error> {
        let mark = self.mark(id)?;
        self.ppi(mark).ok_or_else(|| Error::ScaleUnknown(self.name(examined, id)))?;
        let is_shared = self.latents().any(|other| other.image == mark.image && other.id != id);
        require(
            !is_shared || !mark.markup().roi.is_empty(),
            "outline the mark first, since its image holds other marks",
        )
    }

    fn envelope(&self, mark: MarkId) -> Result<Envelope, Error> {
        let mut agency = self.agency();
        if agency.attention.trim().is_empty() {
            agency.attention.clone_from(&self.examiner);
        }
        // Marks that were removed keep their numbers.
        let before = self.marks.iter().take(mark.0).filter(|other| other.exemplar.is_none());
        Ok(Envelope {
            agency,
            case: self.settings.title.clone(),
            exhibit: self.mark(mark)?.findings.notes.exhibit.clone(),
            mark: (before.count() % 9999 + 1) as u16,
            ..Envelope::at(Timestamp::now())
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
