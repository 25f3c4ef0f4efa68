//! New transactions: latent searches, comparisons and plain collections of prints.

use jiff::Timestamp;

use super::efs::{self, Correspondence, Determination};
use super::record::{LogicalRecord, row};
use super::{Transaction, image};
use crate::formats::error::within;
use crate::formats::{Error, Item};
use crate::geometry::Point;
use crate::print::Position;

/// Who sends a transaction to whom, and under which numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct Envelope {
    /// The sender's agency identifier.
    pub agency: String,
    /// The receiver's agency identifier.
    pub destination: String,
    /// The sender's own number for this transaction.
    pub control_number: String,
    /// The case number; may be empty.
    pub case: String,
    pub time: Timestamp,
}

impl Envelope {
    /// With the agencies unspecified and the time as the control number.
    pub fn at(time: Timestamp) -> Self {
        let unspecified = || "UNSPECIFIED".to_owned();
        let control_number = efs::timestamp(time);
        Self {
            agency: unspecified(),
            destination: unspecified(),
            control_number,
            case: String::new(),
            time,
        }
    }

    fn date(&self) -> String {
        self.time.strftime("%Y%m%d").to_string()
    }
}

/// An LFFS: the latent's markup, and its image if it has one.
pub fn feature_search(envelope: &Envelope, latent: &Item) -> Result<Transaction, Error> {
    if latent.markup.minutiae.is_empty() {
        return Err(Error::invalid("a feature search needs minutiae"));
    }
    build("LFFS", envelope, &[as_latent(latent)?])
}

/// An LFIS: the latent's image, and its markup if it has any.
pub fn image_search(envelope: &Envelope, latent: &Item) -> Result<Transaction, Error> {
    if latent.print.is_none() {
        return Err(Error::invalid("an image search needs an image"));
    }
    build("LFIS", envelope, &[as_latent(latent)?])
}

/// A COMP: two impressions, the `pairs` of corresponding points in their own pixels, and what was
/// concluded.
pub fn comparison(
    envelope: &Envelope,
    latent: &Item,
    exemplar: &Item,
    pairs: &[(Point, Point)],
    determinations: &[Determination],
) -> Result<Transaction, Error> {
    if pairs.len() > 999 {
        return Err(Error::invalid("a comparison holds at most 999 pairs"));
    }
    let mut sides = [as_latent(latent)?, exemplar.clone()];
    for (side, item) in sides.iter_mut().enumerate() {
        let labelled = |(label, &(a, b)): (u32, &(Point, Point))| Correspondence {
            label: label.to_string(),
            at: [a, b][side],
            debatable: false,
        };
        let of_other = |one: &Determination| Determination { other: 2 - side as u8, ..one.clone() };
        item.efs.correspondences = (1..).zip(pairs).map(labelled).collect();
        item.efs.determinations = determinations.iter().map(of_other).collect();
    }
    build("COMP", envelope, &sides)
}

/// Any prints of at most one subject, such as a ten-print card, each with its markup.
pub fn collection(envelope: &Envelope, items: &[Item]) -> Result<Transaction, Error> {
    build("MISC", envelope, items)
}

fn as_latent(item: &Item) -> Result<Item, Error> {
    item.ppi().ok_or(Error::ScaleUnknown)?;
    Ok(Item { latent: true, ..item.clone() })
}

fn build(purpose: &str, envelope: &Envelope, items: &[Item]) -> Result<Transaction, Error> {
    if !(1..=99).contains(&items.len()) {
        return Err(Error::invalid("a transaction holds 1 to 99 prints"));
    }
    let mut transaction = Transaction::new(header(purpose, envelope)?);
    transaction.insert(details(purpose, envelope, items)?);
    for (idc, item) in (1..).zip(items) {
        // Image records state whole pixels per inch, and the markup must use the same figure.
        let ppi = item.ppi().map(f32::round);
        within(&item.name, || {
            if item.has_markup() || item.print.is_none() {
                transaction.insert(markup_record(item, idc, ppi)?);
            }
            if let Some(print) = &item.print {
                let positions = item.positions();
                let palm = positions
                    .iter()
                    .all(|&code| Position::from_code(code).is_some_and(Position::is_palm));
                let kind = if item.latent { 13 } else { 14 + u8::from(palm) };
                let mut record = LogicalRecord::new(kind, Some(idc));
                record.set_text(3, impression_code(item));
                record.set_text(4, &envelope.agency);
                record.set_text(5, envelope.date());
                image::write(&mut record, &print.pixels, ppi, &positions)?;
                if item.markup.ppi_estimated {
                    record.set_text(image::COMMENT, image::ESTIMATED);
                }
                transaction.insert(record);
            }
            Ok(())
        })?;
    }
    transaction.declare_character_set();
    Ok(transaction)
}

fn header(purpose: &str, envelope: &Envelope) -> Result<LogicalRecord, Error> {
    let mut header = LogicalRecord::new(1, None);
    header.set_text(2, "0502");
    header.set_text(4, purpose);
    header.set_text(5, envelope.date());
    for (field, name, value) in [
        (7, "destination", &envelope.destination),
        (8, "agency", &envelope.agency),
        (9, "control number", &envelope.control_number),
    ] {
        if value.trim().is_empty() || !value.is_ascii() {
            return Err(Error::invalid(format!("the {name} must be given, in ASCII characters")));
        }
        header.set_text(field, value);
    }
    // Only transactions with Type-4 records state a resolution here.
    header.set_text(11, "00.00");
    header.set_text(12, "00.00");
    header.set_text(14, efs::timestamp(envelope.time));
    Ok(header)
}

fn details(purpose: &str, envelope: &Envelope, items: &[Item]) -> Result<LogicalRecord, Error> {
    let mut details = LogicalRecord::new(2, Some(0));
    if !envelope.case.is_empty() {
        details.set_rows(10, [row![envelope.agency, envelope.case]]);
    }
    let mut subjects = items.iter().filter(|item| !item.latent).filter_map(|i| i.subject.as_ref());
    if let Some(subject) = subjects.next() {
        if subjects.any(|other| other != subject) {
            return Err(Error::invalid("a transaction holds the prints of one subject"));
        }
        details.set_text(18, subject);
    }
    if purpose.starts_with("LF") {
        details
            .set_rows(74, items[0].positions().iter().map(|code| row![format_args!("{code:02}")]));
    }
    Ok(details)
}

/// Latent, or unknown: nothing here records whether a print was rolled.
fn impression_code(item: &Item) -> u8 {
    if item.latent { 4 } else { 29 }
}

fn markup_record(item: &Item, idc: u8, ppi: Option<f32>) -> Result<LogicalRecord, Error> {
    let mut record = LogicalRecord::new(9, Some(idc));
    record.set_text(3, impression_code(item));
    record.set_text(4, "U");
    efs::write(&mut record, item, ppi.ok_or(Error::ScaleUnknown)?)?;
    Ok(record)
}

impl Transaction {
    /// Adds the markup of one of this transaction's [`items`](Self::items) as a new Type-9 record.
    /// Earlier markup stays in the file, since its other fields refer to its own minutiae.
    pub fn add_markup(&mut self, item: &Item) -> Result<(), Error> {
        let idc = item.idc.ok_or_else(|| Error::invalid("the print is not from a transaction"))?;
        let own_ppi = item.print.as_ref().map_or(item.ppi(), |print| Some(print.scale?.ppi));
        if own_ppi != item.ppi() {
            return Err(Error::invalid(
                "the calibration contradicts the record: export a new search",
            ));
        }
        self.insert(markup_record(item, idc, own_ppi)?);
        self.declare_character_set();
        Ok(())
    }
}
