//! New transactions: latent searches, comparisons and plain collections of prints.

use super::efs::{self, Correspondence, Determination};
use super::envelope::Purpose;
use super::record::LogicalRecord;
use super::{Envelope, Standard, Transaction, UNKNOWN_DATE, image};
use crate::formats::error::within;
use crate::formats::excerpt::{MOST_PLAIN_PIXELS, excerpt};
use crate::formats::{Error, Item};
use crate::geometry::Point;
use crate::print::Position;

/// EBTS gives a Type-13 record's length seven digits.
const LONGEST_REQUEST: usize = 9_999_999;

/// An LFFS: the mark's features, and its image if it has one.
pub fn feature_search(envelope: &Envelope, latent: &Item) -> Result<Transaction, Error> {
    if latent.markup.minutiae.is_empty() {
        return Err(Error::invalid("a feature search needs minutiae"));
    }
    search(Purpose::Features, envelope, latent)
}

/// An LFIS: the mark's image, and its markup if it has any.
pub fn image_search(envelope: &Envelope, latent: &Item) -> Result<Transaction, Error> {
    if latent.print.is_none() {
        return Err(Error::invalid("an image search needs an image"));
    }
    search(Purpose::Image, envelope, latent)
}

fn search(purpose: Purpose, envelope: &Envelope, latent: &Item) -> Result<Transaction, Error> {
    if latent.print.is_none() && envelope.agency.standard == Standard::Interpol {
        return Err(Error::invalid("INTERPOL's profile wants the image with every mark"));
    }
    let mut latent = Item { latent: true, ..latent.clone() };
    // A search has no use for anybody's remarks, or for comparisons that were made before.
    latent.efs.assessment.iter_mut().for_each(|assessment| assessment.comment.clear());
    (latent.efs.correspondences, latent.efs.determinations) = Default::default();
    let mut remarks = Vec::new();
    let alone = excerpt(&latent, envelope.resolution, &mut remarks)?;
    let request = build(purpose, envelope, &[alone], remarks)?;
    if request.records().iter().any(|record| record.to_bytes().len() > LONGEST_REQUEST) {
        return Err(Error::invalid(
            "the mark takes over 10 MB: send it at 500 ppi, or outline less of it",
        ));
    }
    Ok(request)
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
    let mut sides = [Item { latent: true, ..latent.clone() }, exemplar.clone()];
    let mut remarks = Vec::new();
    for (side, item) in sides.iter_mut().enumerate() {
        let labelled = |(label, &(a, b)): (u32, &(Point, Point))| Correspondence {
            label: label.to_string(),
            at: [a, b][side],
            debatable: false,
        };
        let of_other = |one: &Determination| Determination { other: 2 - side as u8, ..one.clone() };
        item.efs.correspondences = (1..).zip(pairs).map(labelled).collect();
        item.efs.determinations = determinations.iter().map(of_other).collect();
        item.efs.assessment.iter_mut().for_each(|assessment| assessment.comment.clear());
        *item = excerpt(item, envelope.resolution, &mut remarks)?;
    }
    build(Purpose::Comparison, envelope, &sides, remarks)
}

/// Any prints of at most one subject, such as a ten-print card, each whole and with its markup.
pub fn collection(envelope: &Envelope, items: &[Item]) -> Result<Transaction, Error> {
    build(Purpose::Collection, envelope, items, Vec::new())
}

fn build(
    purpose: Purpose,
    envelope: &Envelope,
    items: &[Item],
    mut remarks: Vec<String>,
) -> Result<Transaction, Error> {
    if !(1..=99).contains(&items.len()) {
        return Err(Error::invalid("a transaction holds 1 to 99 prints"));
    }
    envelope.agency.check()?;
    let mut transaction = Transaction::new(envelope.header(purpose, &mut remarks));
    transaction.insert(envelope.details(purpose, items, &mut remarks)?);
    for (idc, item) in (1..).zip(items) {
        // Image records state whole pixels per inch, and the markup must use the same figure.
        let ppi = item.ppi().map(f32::round);
        within(&item.name, || {
            let has_finer_position = purpose.is_search()
                && item.positions() != envelope.agency.standard.coarse_positions(&item.positions());
            if item.has_markup() || item.print.is_none() || has_finer_position {
                transaction.insert(markup_record(item, idc, ppi)?);
            }
            if let Some(record) = image_record(purpose, envelope, item, idc)? {
                transaction.insert(record);
            }
            Ok(())
        })?;
    }
    if items.iter().any(|item| item.print.is_some() && item.origin.captured.is_none()) {
        remarks.push(format!("the date of capture is not known, so it is written {UNKNOWN_DATE}"));
    }
    transaction.declare_character_set();
    transaction.set_control_number(&envelope.control_number(&transaction.to_bytes()));
    transaction.remarks = remarks;
    Ok(transaction)
}

fn image_record(
    purpose: Purpose,
    envelope: &Envelope,
    item: &Item,
    idc: u8,
) -> Result<Option<LogicalRecord>, Error> {
    let Some(print) = &item.print else { return Ok(None) };
    let mut positions = item.positions();
    let palm =
        positions.iter().all(|&code| Position::from_code(code).is_some_and(Position::is_palm));
    let kind = if item.latent { 13 } else { 14 + u8::from(palm) };
    if purpose.is_search() || positions.len() > 6 {
        positions = envelope.agency.standard.coarse_positions(&positions);
    }
    let mut record = LogicalRecord::new(kind, Some(idc));
    record.set_text(3, impression_code(item));
    // Whoever captured the image stays its source, if the profile can name them.
    let is_legal = |name: &String| {
        envelope.agency.standard == Standard::Interpol
            || (9..=35).contains(&name.len()) && name.bytes().all(|c| c.is_ascii_alphanumeric())
    };
    let source = item.origin.agency.clone().filter(is_legal);
    record.set_text(4, source.unwrap_or_else(|| envelope.sender()));
    let area = print.pixels.width() as usize * print.pixels.height() as usize;
    let is_packed = purpose != Purpose::Collection && area > MOST_PLAIN_PIXELS;
    image::write(&mut record, &print.pixels, item.ppi().map(f32::round), &positions, is_packed)?;
    image::write_origin(&mut record, item);
    // Neither profile has a field for it.
    if !purpose.is_search() {
        image::write_hash(&mut record);
    }
    Ok(Some(record))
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
