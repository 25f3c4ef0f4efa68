//! From a transaction's records to prints with their markup.

use super::record::LogicalRecord;
use super::transaction::{Transaction, place};
use super::{image, minutiae};
use crate::formats::error::within;
use crate::formats::item::{named, sole_position};
use crate::formats::raster::MAX_PIXELS;
use crate::formats::{Error, Item, markup};
use crate::print::ANALYSIS_PPI;

/// A few bytes of run lengths can stand for millions of cells.
const MAX_MAP_CELLS: usize = 50_000_000;

impl Transaction {
    /// Each friction-ridge image with its markup, then each markup that has no image.
    pub fn items(&self, name: &str, given_ppi: Option<f32>) -> Result<Vec<Item>, Error> {
        let records = self.records();
        let (mut items, mut warnings, mut area) = (Vec::new(), Vec::new(), 0);
        for (index, record) in records.iter().enumerate() {
            let place = place(index, record.kind());
            match within(&place, || image::read(record, &records[0]))? {
                Some(found) => {
                    area += u64::from(found.raster.pixels.width())
                        * u64::from(found.raster.pixels.height());
                    if area > 2 * MAX_PIXELS {
                        return Err(Error::invalid("the images add up to over 800 megapixels"));
                    }
                    let mut item = Item::of_image(found.raster, given_ppi);
                    (item.latent, item.idc) = (found.latent, record.idc());
                    item.finger = sole_position(&found.positions);
                    item.efs.positions = found.positions;
                    if record.row(image::COMMENT).text(0) == image::ESTIMATED {
                        item.call_scale_an_estimate();
                    }
                    items.push(item);
                }
                None if (3..=7).contains(&record.kind()) => {
                    warnings.push(format!("{place} is not read as a print"));
                }
                None => {}
            }
        }
        let mut map_cells = 0;
        for (index, record) in records.iter().enumerate().filter(|(_, record)| record.kind() == 9) {
            let add = || add_markup(record, &mut items, &mut map_cells);
            let warning = within(place(index, 9), add)?;
            warnings.extend(warning.map(|warning| format!("{} {warning}", place(index, 9))));
        }
        let first = items.first_mut().ok_or_else(|| {
            Error::invalid("the transaction holds no friction-ridge image and no minutiae")
        })?;
        first.warnings.extend(warnings);
        // The fingers on one card are one person's, even if the card does not say whose.
        let is_card = items.iter().filter(|item| !item.latent && item.print.is_some()).count() > 1;
        let subject = self.subject().or_else(|| is_card.then(|| name.to_owned()));
        for item in items.iter_mut().filter(|item| !item.latent) {
            item.subject.clone_from(&subject);
        }
        Ok(named(name, items))
    }

    /// The name (2.018) and the FBI or state number (2.014, 2.015), as EBTS places them.
    fn subject(&self) -> Option<String> {
        let details = self.records().iter().find(|record| record.kind() == 2)?;
        let text = |field| Some(details.row(field).text(0).to_owned()).filter(|t| !t.is_empty());
        match (text(18), text(14).or_else(|| text(15))) {
            (Some(name), Some(number)) => Some(format!("{name} ({number})")),
            (name, number) => name.or(number),
        }
    }
}

/// Gives a Type-9 `record` to its image, or makes an item of it. Returns a warning, if any.
/// `map_cells` counts the cells of the transaction's quality maps so far.
fn add_markup(
    record: &LogicalRecord,
    items: &mut Vec<Item>,
    map_cells: &mut usize,
) -> Result<Option<&'static str>, Error> {
    let idc = record.idc();
    let owner = items.iter().position(|item| item.print.is_some() && item.idc == idc);
    let mut item = match owner {
        Some(index) => items[index].clone(),
        None => {
            let impression = record.row(3).number::<u8>(0);
            Item {
                idc,
                latent: impression.is_ok_and(|code| (4..=7).contains(&code)),
                ..Item::default()
            }
        }
    };
    let ppi = item.print.as_ref().map_or(Some(ANALYSIS_PPI), |print| Some(print.scale?.ppi));
    let Some(ppi) = ppi else { return Ok(Some("cannot be placed on an image of unknown scale")) };
    let replaces = item.has_markup();
    let image_positions = item.efs.positions.clone();
    let estimated = item.markup.ppi_estimated;
    if !minutiae::read(record, ppi, &mut item)? {
        return Ok(Some("holds minutiae only in a vendor's own form"));
    }
    markup::check(&item.markup)?;
    if estimated {
        item.call_scale_an_estimate();
    }
    *map_cells += item.efs.quality.as_ref().map_or(0, |map| map.cells.len());
    if *map_cells > MAX_MAP_CELLS {
        return Err(Error::invalid("the quality maps add up to over 50 million cells"));
    }
    if item.efs.positions.is_empty() {
        item.efs.positions = image_positions;
    }
    item.finger = item.finger.or(sole_position(&item.efs.positions));
    match owner {
        Some(index) => items[index] = item,
        None => items.push(item.without_image()),
    }
    Ok(replaces.then_some("is shown in place of an earlier markup of the same image"))
}
