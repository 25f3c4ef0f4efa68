//! A new gallery from all that is intact in a damaged one, which is only read.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use rusqlite::types::Value;
use sha2::{Digest, Sha256};

use super::derived::Part;
use super::migration::{self, PAGE_SIZE};
use super::rows::{Listing, Totals, get};
use super::{Place, Store, side_files};
use crate::gallery::search::unsolved::{Kept, Review};
use crate::gallery::stored_print::{Derived, Recipe, StoredPrint};
use crate::gallery::{Entry, Error, Gallery, Notice, PrintId, Submission};
use crate::pages::{self, Pages, Row};
use crate::progress::Progress;
use crate::wording::counted;

/// Prints stored in one transaction.
const BATCH: usize = 64;

/// What became of a damaged gallery's contents.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Salvage {
    pub prints: usize,
    pub latents: usize,
    pub lost: Vec<Notice>,
    /// About what was kept, but needs a look.
    pub warnings: Vec<Notice>,
}

impl Display for Salvage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{} and {} kept; ",
            counted(self.prints, "print"),
            counted(self.latents, "unsolved latent")
        )?;
        formatter.write_str(if self.lost.is_empty() {
            "nothing was lost"
        } else {
            "some were lost"
        })
    }
}

impl Gallery {
    /// Writes the new file `target`.
    pub fn salvage(damaged: &Path, target: &Path, progress: &Progress) -> Result<Salvage, Error> {
        let in_source = |cause: Error| cause.within(damaged.display());
        let place = Place::of(damaged, false).map_err(in_source)?;
        // If SQLite can, it undoes a change that was cut short, and keeps writers waiting.
        let lock = place.connect(false).and_then(|database| {
            database.execute_batch("BEGIN")?;
            Ok((migration::format(&database), database))
        });
        let pages = Pages::open(damaged, PAGE_SIZE.into()).map_err(|e| in_source(e.into()))?;
        let wreck = Wreck::sort(&pages, progress)?;
        match lock.as_ref().map(|(format, _)| format) {
            Ok(Err(Error::Newer(format))) if wreck.totals.is_none() => {
                return Err(in_source(Error::Newer(*format)));
            }
            Err(Error::Locked) | Ok(Err(Error::Locked)) => return Err(in_source(Error::Locked)),
            _ if wreck.prints.is_empty() && !pages::had_table(damaged, "recipes") => {
                return Err(in_source(Error::NotAGallery));
            }
            _ => {}
        }
        let (draft, name) =
            (side_files::draft(target, Some(damaged))?, target.display().to_string());
        let gallery = Self::local(&name, Store::open_draft(&draft, &name)?);
        let salvage = wreck.copy_to(&gallery, &place.name, progress)?;
        drop((gallery, lock));
        side_files::publish(draft, target)?;
        Ok(salvage)
    }
}

/// The rows that were found, by what they seem to be.
struct Wreck<'a> {
    pages: &'a Pages,
    totals: Option<Totals>,
    /// The count of prints and the practice mark, as format 1 has them.
    unsealed_totals: Option<(u32, bool)>,
    /// With whether each has a seal.
    prints: BTreeMap<PrintId, (Listing, bool)>,
    originals: BTreeMap<String, Vec<Row>>,
    /// Recipes and all that is derived.
    by_slot: BTreeMap<i64, Vec<Row>>,
    latents: Vec<Row>,
    reviews: BTreeMap<String, (crate::gallery::UnsolvedEntry, Review)>,
}

impl<'a> Wreck<'a> {
    fn sort(pages: &'a Pages, progress: &Progress) -> Result<Self, Error> {
        let (totals, unsealed_totals, prints, originals, by_slot, latents, reviews) =
            Default::default();
        let mut wreck =
            Self { pages, totals, unsealed_totals, prints, originals, by_slot, latents, reviews };
        for row in pages.rows(progress)? {
            wreck.take(row);
        }
        if wreck.totals.is_some() {
            wreck.prints.retain(|_, (_, sealed)| *sealed);
        }
        Ok(wreck)
    }

    fn take(&mut self, row: Row) -> Option<()> {
        match row.shape.as_bytes() {
            b"tb" => {
                let sha256 = get(&self.pages.values(&row, 1)?, 0).unwrap_or_default();
                self.originals.entry(sha256).or_default().push(row);
            }
            b"0t" | b"0tn" | b"0b" | [b'0', b'n', _, b'b', b'b', b'b', b'b'] => {
                self.by_slot.entry(row.key).or_default().push(row);
            }
            b"ttntnbb" | b"ttntnbbn" => self.latents.push(row),
            b"ttntn" => {
                let (latent, review) = Review::read(&self.values(&row)?)?;
                self.reviews.entry(latent.name.clone()).or_insert((latent, review));
            }
            [b'0', b'n', b't', b't', _, _, b'n', b'n', rest @ ..] => {
                let (mut values, sealed) = (self.values(&row)?, !rest.is_empty());
                values[0] = row.key.into();
                let listing =
                    if sealed { Listing::read(&values) } else { Listing::unsealed(&values) };
                let listing = listing.filter(|listing| listing.entry.sha256.len() == 64)?;
                self.prints.entry(listing.entry.id).or_insert((listing, sealed));
            }
            b"nn0n" | b"nntn" if row.key == 1 && self.unsealed_totals.is_none() => {
                let values = self.values(&row)?;
                self.unsealed_totals = Some((get(&values, 0)?, get(&values, 1)?));
            }
            [b'n', b'n', _, _, _, _, _, _, b'n'] if self.totals.is_none() => {
                self.totals = Totals::read(&self.values(&row)?);
            }
            _ => {}
        }
        Some(())
    }

    fn values(&self, row: &Row) -> Option<Vec<Value>> {
        self.pages.values(row, usize::MAX)
    }

    fn in_slot(&self, slot: i64, columns: usize) -> impl Iterator<Item = Vec<Value>> {
        let rows = self.by_slot.get(&slot).into_iter().flatten();
        rows.filter(move |row| row.shape.len() == columns).filter_map(|row| self.values(row))
    }

    fn bytes(&self, row: &Row) -> Option<(String, Arc<[u8]>)> {
        let bytes: Vec<u8> = get(&self.values(row)?, 1)?;
        Some((hex::encode(Sha256::digest(&bytes)), bytes.into()))
    }

    /// An original is known by its bytes, so it is found even if the hash beside it is damaged.
    fn original(&self, sha256: &str, strays: &[&Row]) -> Option<Arc<[u8]>> {
        let rows = self.originals.get(sha256).map_or(strays.to_vec(), |own| own.iter().collect());
        rows.into_iter()
            .filter_map(|row| self.bytes(row))
            .find(|found| found.0 == sha256)
            .map(|found| found.1)
    }

    fn recipe(&self, listing: &Listing, sealed: bool) -> Option<String> {
        if sealed {
            return self.in_slot(listing.slot, 3).find_map(|row| listing.recipe(&row));
        }
        let mut texts = self.in_slot(listing.slot, 2).filter_map(|row| get::<String>(&row, 1));
        texts.find(|text| ron::from_str::<Recipe>(text).is_ok())
    }

    /// Out of date if any part is lost, so that it is made again.
    fn derived(&self, Listing { slot, entry, .. }: &Listing) -> Derived {
        let open = |part: Part, row: &[Value], column| {
            Some(part.open(entry.id, &get::<Vec<u8>>(row, column)?)?.to_vec())
        };
        let row = self.in_slot(*slot, 7).next().unwrap_or_default();
        let parts = std::array::from_fn(|place| match Part::ALL[place] {
            Part::Coarse => self.in_slot(*slot, 2).find_map(|row| open(Part::Coarse, &row, 1)),
            part => open(part, &row, 3 + place),
        });
        Derived::of_parts(parts).filter(|derived| !derived.template.is_empty()).unwrap_or_default()
    }

    fn copy_to(
        &self,
        gallery: &Gallery,
        file: &str,
        progress: &Progress,
    ) -> Result<Salvage, Error> {
        let (store, mut report) = (gallery.file()?, Salvage::default());
        let stated = self.totals.as_ref().map(|totals| (totals.prints as u32, totals.practice));
        let stated = stated.or(self.unsealed_totals);
        if self.prints.values().any(|(_, sealed)| !sealed) {
            let cause = "format 1 has no checksums on names, subjects, fingers, scales or latents: \
                         compare `ridgeline gallery list` with your records";
            report.warnings.push(Notice::new(file, cause));
        }
        if stated.is_none() {
            let cause = "its totals are lost: how many prints and latents it held, and whether it \
                         was practice data";
            report.lost.push(Notice::new(file, cause));
        }
        let sequence = self.totals.as_ref().map_or(0, |totals| totals.sequence);
        let values = (stated.is_some_and(|stated| stated.1), sequence);
        let sql = "UPDATE gallery SET practice = ?, sequence = ?";
        store.write(|now| Ok(now.database.execute(sql, values).map(drop)?))?;

        let claimed: BTreeSet<&String> = self.prints.values().map(|p| &p.0.entry.sha256).collect();
        let strays = self.originals.iter().filter(|(sha256, _)| !claimed.contains(sha256));
        let strays: Vec<&Row> = strays.flat_map(|(_, rows)| rows).collect();
        self.copy_prints(store, &strays, &mut report, progress)?;
        self.copy_nameless(gallery, &strays, &mut report, progress)?;
        let unlisted =
            stated.map_or(0, |stated| (stated.0 as usize).saturating_sub(self.prints.len()));
        if unlisted > 0 {
            report
                .lost
                .push(Notice::new(file, format!("the names and details of {unlisted} prints")));
        }
        self.copy_latents(store, file, &mut report)?;
        store.refresh(progress)?;
        let summary = store.summary()?;
        Ok(Salvage { prints: summary.prints, latents: summary.unsolved, ..report })
    }

    fn copy_prints(
        &self,
        store: &Store,
        strays: &[&Row],
        report: &mut Salvage,
        progress: &Progress,
    ) -> Result<(), Error> {
        let mut prints: Vec<_> = self.prints.values().collect();
        prints.sort_by_key(|(listing, _)| listing.slot);
        progress.start(prints.len());
        for batch in prints.chunks(BATCH) {
            store.write(|now| {
                for (listing, sealed) in batch {
                    let Entry { name, sha256, details, .. } = &listing.entry;
                    let found = progress
                        .step(|| (self.original(sha256, strays), self.recipe(listing, *sealed)))?;
                    let (Some(original), Some(recipe)) = found else {
                        let what = if found.0.is_none() { "original" } else { "scale and markup" };
                        let subject = details.subject.as_deref().unwrap_or("unknown");
                        let cause = format!(
                            "damaged {what}: enrol it again (subject {subject}, SHA-256 {sha256})"
                        );
                        report.lost.push(Notice::new(name, cause));
                        continue;
                    };
                    let (entry, derived) = (listing.entry.clone(), self.derived(listing));
                    let arrival = if *sealed { listing.arrival } else { listing.slot };
                    now.enrol(&StoredPrint { entry, arrival, recipe, original, derived }, arrival)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Enrols the intact originals that no print is left to claim.
    fn copy_nameless(
        &self,
        gallery: &Gallery,
        strays: &[&Row],
        report: &mut Salvage,
        progress: &Progress,
    ) -> Result<(), Error> {
        for row in strays {
            let stated = self.pages.values(row, 1).and_then(|values| get(&values, 0));
            let Some((sha256, bytes)) = self.bytes(row) else { continue };
            if stated.as_ref() == Some(&sha256) {
                let nameless = Submission::bytes(format!("nameless-{sha256:.12}"), bytes);
                let done = gallery.enroll(&[nameless], progress)?;
                let cause = "its name and details are lost, and it is enrolled under this name";
                report
                    .warnings
                    .extend(done.enrolled.iter().map(|own| Notice::new(&own.name, cause)));
                report.lost.extend(done.refused);
            }
        }
        Ok(())
    }

    fn copy_latents(&self, store: &Store, file: &str, report: &mut Salvage) -> Result<(), Error> {
        let mut missing: BTreeSet<String> = self.reviews.keys().cloned().collect();
        let mut found = BTreeSet::new();
        for values in self.latents.iter().filter_map(|row| self.values(row)) {
            let unsealed = values.len() == 7 && self.totals.is_none();
            let kept = match unsealed {
                true => Kept::unsealed(&values).filter(|kept| kept.is_readable()),
                false => Kept::read(&values),
            };
            let Some(mut kept) = kept else {
                missing.extend(get::<String>(&values, 0).filter(|_| self.reviews.is_empty()));
                continue;
            };
            if !found.insert(kept.entry.name.clone()) {
                continue;
            }
            match self.reviews.get(&kept.entry.name) {
                Some(review) => (kept.entry, kept.review) = review.clone(),
                None => report
                    .warnings
                    .push(Notice::new(&kept.entry.name, "every print is new to it again")),
            }
            kept.extractor *= i64::from(!kept.probe.is_empty());
            store.write(|now| kept.put(now.database))?;
        }
        let named = missing
            .difference(&found)
            .map(|name| Notice::new(name, "damaged unsolved latent: add it again"));
        report.lost.extend(named);
        let stated = self.totals.as_ref().map_or(0, |totals| totals.latents);
        if let unnamed @ 1.. = stated.saturating_sub(missing.union(&found).count()) {
            report
                .lost
                .push(Notice::new(file, format!("{unnamed} unsolved latents, with their names")));
        }
        Ok(())
    }
}
