//! From a transaction's records to prints with their markup.

use super::record::LogicalRecord;
use super::transaction::{Break, Transaction, place};
use super::{Respondent, image, minutiae, segments, subject};
use crate::formats::error::contained;
use crate::formats::item::{Gathered, sole_position};
use crate::formats::{Error, Item, markup};
use crate::print::ANALYSIS_PPI;

/// A few bytes of run lengths can stand for millions of cells.
const MAX_MAP_CELLS: usize = 50_000_000;

impl Transaction {
    /// Each friction-ridge image with its markup, then each markup that has no image.
    pub fn items(&self, name: &str, given_ppi: Option<f32>) -> Result<Vec<Item>, Error> {
        Ok(self.read_prints(None, name, given_ppi)?.or_refusal(self)?.items)
    }

    /// As [`Self::items`], for a file in either encoding that may break off.
    pub(in crate::formats) fn salvage_items(
        bytes: &[u8],
        name: &str,
        given_ppi: Option<f32>,
    ) -> Result<Vec<Item>, Error> {
        let (intact, damage) = Self::salvage(bytes)?;
        Ok(intact.read_prints(damage, name, given_ppi)?.or_refusal(&intact)?.items)
    }

    pub(super) fn read_prints(
        &self,
        damage: Option<Break>,
        name: &str,
        given_ppi: Option<f32>,
    ) -> Result<Prints, Error> {
        let records = self.records();
        // Each item's record, and each record's type, with those that were lost.
        let mut sources = Vec::new();
        let kinds = records.iter().map(LogicalRecord::kind);
        let kinds: Vec<_> = kinds.chain(damage.iter().flat_map(|at| at.lost.clone())).collect();
        let (mut found, mut warnings, mut unread) = (Gathered::default(), Vec::new(), Vec::new());
        for (index, record) in records.iter().enumerate() {
            let place = place(index, record.kind());
            match contained("image", || image::read(record, &records[0])).transpose() {
                Some(impression) => {
                    unread.extend(impression.is_err().then_some(record.idc()));
                    found.add(place, impression.map(|image| item_of(image, record, given_ppi)))?;
                    sources.resize(found.items.len(), index);
                }
                None => {
                    warnings.extend(why_left_out(record.kind()).map(|why| format!("{place} {why}")))
                }
            }
        }
        let is_cut_short = damage.is_some();
        if let Some(Break { index, lost, cause }) = damage {
            let beyond =
                std::iter::repeat_with(|| Error::invalid("lost with the damage before it"));
            for ((index, kind), cause) in (index..).zip(lost).zip([cause].into_iter().chain(beyond))
            {
                match kind {
                    4 | 13..=15 => found.add(place(index, kind), Err(cause))?,
                    _ => found.fail(place(index, kind), cause),
                }
            }
        }
        let mut map_cells = 0;
        for (index, record) in records.iter().enumerate().filter(|(_, record)| record.kind() == 9) {
            let (place, idc) = (place(index, 9), record.idc());
            let owner =
                found.items.iter().position(|(_, item)| item.print.is_some() && item.idc == idc);
            if owner.is_none() && (is_cut_short || unread.contains(&idc)) {
                warnings
                    .push(format!("{place} is left out, since its image may be one that was lost"));
                continue;
            }
            match add_markup(record, owner, &mut found, &mut map_cells) {
                Ok(warning) => warnings.extend(warning.map(|warning| format!("{place} {warning}"))),
                Err(cause) => found.fail(&place, cause),
            }
            sources.resize(found.items.len(), index);
            if map_cells > MAX_MAP_CELLS {
                return Err(Error::invalid("the quality maps add up to over 50 million cells"));
            }
        }
        let mut items = if found.is_empty() { Vec::new() } else { found.named(name)? };
        let (people, doubt) = subject::assign(self, name, &mut items, &sources, &kinds);
        warnings.extend(doubt);
        if let Some(first) = items.first_mut() {
            first.warnings.append(&mut warnings);
        }
        Ok(Prints { items, people, warnings })
    }
}

/// What a transaction holds, which may be no print at all.
pub(super) struct Prints {
    pub items: Vec<Item>,
    pub people: Vec<Respondent>,
    /// Those that no item could carry.
    pub warnings: Vec<String>,
}

impl Prints {
    fn or_refusal(mut self, transaction: &Transaction) -> Result<Self, Error> {
        if !self.items.is_empty() {
            return Ok(self);
        }
        self.warnings
            .insert(0, "the transaction holds no friction-ridge image and no minutiae".into());
        if transaction.is_response() {
            self.warnings
                .push("it answers a search, so open it in the window with its case".into());
        }
        Err(Error::invalid(self.warnings.join("; ")))
    }
}

fn item_of(impression: image::Impression, record: &LogicalRecord, given_ppi: Option<f32>) -> Item {
    let mut item = Item::of_image(impression.raster, given_ppi);
    (item.latent, item.idc) = (impression.latent, record.idc());
    item.finger = sole_position(&impression.positions);
    item.efs.positions = impression.positions;
    item.segments = segments::read(record, item.size().unwrap_or_default(), &mut item.warnings);
    if record.binary().is_none() {
        image::read_origin(record, &mut item);
    }
    item
}

/// What is said about a record of this type that gave no print, unless it never could.
fn why_left_out(kind: u8) -> Option<&'static str> {
    Some(match kind {
        1 | 2 | 9 | 98 => return None,
        4 | 13..=15 => {
            "is left out: it has no image, as for a finger that is amputated or was not printed"
        }
        3 | 5 | 6 => "is not read as a print: ask for a grey image of at least 500 ppi",
        7 | 16 | 20 | 99 => {
            "is not read as a print: if it holds one, ask for it as Type-13, 14 or 15"
        }
        19 => "is not read as a print: it is of a foot",
        _ => "is left out: it holds no friction ridges",
    })
}

/// Gives a Type-9 `record` to the image that is its `owner`, or makes an item of it. Returns a
/// warning, if any. `map_cells` counts the cells of the transaction's quality maps so far.
fn add_markup(
    record: &LogicalRecord,
    owner: Option<usize>,
    found: &mut Gathered,
    map_cells: &mut usize,
) -> Result<Option<&'static str>, Error> {
    let idc = record.idc();
    let mut item = match owner {
        Some(index) => found.items[index].1.clone(),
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
    if item.efs.positions.is_empty() {
        item.efs.positions = image_positions;
    }
    item.finger = item.finger.or(sole_position(&item.efs.positions));
    match owner {
        Some(index) => found.items[index].1 = item,
        None => found.add("", Ok(item.without_image()))?,
    }
    Ok(replaces.then_some("is shown in place of an earlier markup of the same image"))
}
