//! Which finger of a card or slap, or which part of a palm, a row of a list is about.

use std::collections::BTreeMap;

use super::stored_print::{Change, Derived};
use super::{Candidate, Details, Error, Gallery, PrintId};
use crate::cards::{Fingertip, Split, check_sequence};
use crate::print::{Position, Segment};

impl Candidate {
    /// The part that was hit, or else what the whole print is said to show.
    pub fn position(&self) -> Option<Position> {
        self.segment.as_ref().map(|segment| segment.position).or(self.entry.details.finger)
    }
}

impl Gallery {
    /// The parts of a print. A single finger has none.
    pub fn segments(&self, id: PrintId) -> Result<Vec<Segment>, Error> {
        self.refresh(&Default::default())?;
        Ok(self.shard_of(id).segments(&[id])?.pop().map(|(_, own)| own).unwrap_or_default())
    }

    /// Replaces the parts of a print with those that an examiner has drawn or confirmed. Gives a
    /// warning if the ridges contradict them.
    pub fn set_segments(&self, id: PrintId, segments: &[Segment]) -> Result<Option<String>, Error> {
        let mut record = self.shard_of(id).received(&id)?;
        let (item, mut recipe) = record.reopen()?;
        recipe.segments = segments.to_vec();
        let (derived, reading) =
            Derived::new(item.print.as_ref(), &recipe, record.entry.details.finger)?;
        let reading = reading.ok_or(Error::NoImage)?;
        (record.recipe, record.derived) =
            (ron::to_string(&recipe).map_err(Error::invalid)?, derived);
        self.shard_of(id).apply(&[Change::Replace(Box::new(record))])?;
        Ok(check_sequence(&Fingertip::of_segments(
            &reading.exemplar.ridges,
            reading.zoom,
            segments,
        )))
    }

    /// Gives each row the segment in which its fit lies.
    pub(super) fn with_segments(&self, mut rows: Vec<Candidate>) -> Result<Vec<Candidate>, Error> {
        let ids = rows.iter().map(|row| row.entry.id);
        let found = self.on_their_shards(ids, |&id| id, |shard, ids| shard.segments(ids))?;
        let found: BTreeMap<_, _> = found.into_iter().flatten().collect();
        for row in &mut rows {
            let hit = row.fit.zip(found.get(&row.entry.id));
            row.segment =
                hit.and_then(|(fit, own)| Some(own[Segment::at(own, fit.place)?].clone()));
        }
        Ok(rows)
    }

    /// The change that gives a print these details. Its parts follow from what it is said to show.
    pub(super) fn description(&self, id: PrintId, details: Details) -> Result<Change, Error> {
        let stated = self.entry(id)?.details.finger;
        let may_gain_parts = Split::applies_to(details.finger);
        if stated == details.finger || !may_gain_parts && self.segments(id)?.is_empty() {
            return Ok(Change::Describe(id, details));
        }
        let mut record = self.shard_of(id).received(&id)?;
        record.entry.details = details;
        record.derived = Derived::again(&record);
        Ok(Change::Replace(Box::new(record)))
    }
}
