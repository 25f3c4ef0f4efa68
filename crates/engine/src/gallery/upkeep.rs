//! Changes to what is already enrolled, and to the gallery as a whole.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use super::enroll::Verdict;
use super::enroll::details::read_details;
use super::entry::check_name;
use super::store::{Store, side_files};
use super::stored_print::Change;
use super::{Checkup, Details, Enrolment, Entry, Error, Gallery, Notice, PrintId, Shard, Share};
use crate::formats::{EXTENSIONS, TemplateFormat, print_name};
use crate::progress::Progress;

/// How many prints are copied or described between two commits.
const BATCH: usize = 64;

impl Gallery {
    pub fn rename(&self, id: PrintId, name: &str) -> Result<(), Error> {
        check_name(name)?;
        let before = self.entry(id)?.name;
        let set = |name: &str| self.shard_of(id).apply(&[Change::Rename(id, name.to_owned())]);
        let free = || Ok::<_, Error>(self.holders(name)?.iter().all(|holder| holder.id == id));
        if free()? {
            set(name)?;
            if free()? {
                return Ok(());
            }
            // Another writer took the name meanwhile.
            set(&before)?;
        }
        Err(Error::NameTaken(name.to_owned()))
    }

    /// Replaces the print's subject and finger.
    pub fn describe(&self, id: PrintId, details: &Details) -> Result<(), Error> {
        self.shard_of(id).apply(&[self.description(id, details.tidied())?])
    }

    /// Gives each print the details in its row of a table, which may name it as its file is named and
    /// in other capitals. Returns how many were described, and the rows that were refused.
    pub fn describe_from(
        &self,
        table: &Path,
        progress: &Progress,
    ) -> Result<(usize, Vec<Notice>), Error> {
        let (mut wanted, mut refused) = (BTreeMap::new(), Vec::new());
        for (name, details) in read_details(table)? {
            let Some(entry) = self.find_as_file(&name)? else {
                refused.push(Notice::new(name, "no such print"));
                continue;
            };
            let details = details.or(&entry.details);
            if wanted.insert(entry.id, details.clone()).is_some_and(|earlier| earlier != details) {
                let cause = format!("{} is given other details in another row", entry.name);
                return Err(Error::Invalid(cause).within(table.display()));
            }
        }
        progress.start(wanted.len());
        for batch in Vec::from_iter(&wanted).chunks(BATCH) {
            let change = |&(&id, details): &(&PrintId, &Details)| {
                Ok((id, progress.step(|| self.description(id, details.clone()))??))
            };
            self.apply_all(batch.iter().map(change).collect::<Result<Vec<_>, Error>>()?)?;
        }
        Ok((wanted.len(), refused))
    }

    fn find_as_file(&self, name: &str) -> Result<Option<Entry>, Error> {
        let file = Path::new(name);
        let is_print = |kind: &OsStr| EXTENSIONS.iter().any(|own| kind.eq_ignore_ascii_case(own));
        let is_file =
            file.extension().is_some_and(is_print) || TemplateFormat::of_extension(file).is_some();
        match self.find(name)? {
            None if is_file => self.find(&print_name(file)),
            found => Ok(found),
        }
    }

    /// Makes each shard's changes in one transaction.
    pub(super) fn apply_all(
        &self,
        changes: impl IntoIterator<Item = (PrintId, Change)>,
    ) -> Result<(), Error> {
        let apply = |shard: &Shard, own: &[(PrintId, Change)]| {
            shard.apply(&own.iter().map(|own| own.1.clone()).collect::<Vec<_>>())
        };
        self.on_their_shards(changes, |(id, _)| *id, apply).map(drop)
    }

    /// Erases the print, its original and all that was derived from it. A card or a transaction
    /// stays until its last print goes: the names returned are those that still need it.
    pub fn remove(&self, id: PrintId) -> Result<Vec<String>, Error> {
        let sha256 = self.entry(id)?.sha256;
        self.shard_of(id).apply(&[Change::Remove(id)])?;
        Ok(self.shard_of(id).made_from(&sha256)?.into_iter().map(|entry| entry.name).collect())
    }

    /// Derives again the templates that another version of the extractor made. A search does this
    /// itself when it must, and so does each worker of a served gallery.
    pub fn refresh(&self, progress: &Progress) -> Result<(), Error> {
        self.shards.iter().filter_map(Shard::local).try_for_each(|store| store.refresh(progress))
    }

    /// Checks every original against its hash, and derives everything from it again. Returns the
    /// prints that failed, which searches will skip.
    pub fn rebuild(&self, progress: &Progress) -> Result<Vec<Notice>, Error> {
        self.file()?.rebuild(progress).map_err(|cause| cause.within(self.location()))
    }

    /// Reads all that is stored against its checksums, and repairs what is derived.
    pub fn check(&self, progress: &Progress) -> Result<Checkup, Error> {
        self.file()?.check(progress)
    }

    /// Copies the gallery as it is at one moment to the new file `target`, and checks the copy.
    pub fn backup(&self, target: &Path, progress: &Progress) -> Result<Checkup, Error> {
        self.file()?.backup(target, progress)
    }

    /// Opens a gallery to copy to. One that is created is as private as this one.
    pub fn open_for_copy(&self, target: &Path) -> Result<Self, Error> {
        if let Some(own) = self.file().ok().and_then(Store::path) {
            // If there is a file, or can be none, opening it is what tells.
            _ = side_files::create_like(target, Some(own));
        }
        Self::open_or_create(target)
    }

    /// Gives the space of removed prints back to the disk.
    pub fn compact(&self) -> Result<(), Error> {
        self.file()?.compact()
    }

    /// Turns the file of a replica that is no longer served into an ordinary gallery.
    pub fn detach(&self) -> Result<(), Error> {
        self.file()?.detach()
    }

    pub(super) fn file(&self) -> Result<&Store, Error> {
        let store = self.shards[0].local();
        store.ok_or_else(|| Error::Invalid("this needs a gallery file, not an address".into()))
    }

    /// Adds one share of this gallery's prints to `target`, without extracting them again. The
    /// unsolved latents go with the first share.
    pub fn copy_to(
        &self,
        target: &Self,
        share: Share,
        progress: &Progress,
    ) -> Result<Enrolment, Error> {
        let own = self.summary()?;
        if own.practice || own.prints + own.unsolved > 0 {
            target.admit(own.practice)?;
        }
        // In the order of their arrival, the prints that are new to a latent stay together.
        let mut arrivals = self.on_every_shard(Shard::arrivals)?.concat();
        arrivals.sort_by_key(|(_, arrival)| *arrival);
        let mut entries: Vec<_> = arrivals.iter().map(|(entry, _)| entry).collect();
        entries.retain(|entry| share.holds(entry.id));
        progress.start(entries.len());
        let verdict = |Entry { id, name, .. }: &&Entry| {
            progress.check()?;
            progress.advance(1);
            let verdict = match target.obstacle(*id, name)? {
                Some(obstacle) => obstacle,
                None => match self.shard_of(*id).record(id) {
                    Ok(record) => Verdict::Ready(Box::new(record)),
                    Err(cause) => Verdict::Refused(cause),
                },
            };
            Ok((name.clone(), verdict))
        };
        let mut all = Enrolment::default();
        for batch in entries.chunks(BATCH) {
            all.extend(target.store(batch.iter().map(verdict).collect::<Result<_, Error>>()?)?);
        }
        if share.index == 0 {
            all.refused.extend(self.copy_unsolved_to(target, &arrivals)?);
        }
        Ok(all)
    }
}
