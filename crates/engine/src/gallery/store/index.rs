//! The scan index: every print's [`Signature`] in one file beside the gallery.
//!
//! The file is a page with a [`Stamp`], then a fixed-size record for each slot. It is disposable.
//! One that is behind the gallery gets just the slots that changed; one that is missing, damaged
//! or from another history is made again; and where no file can be written, it lives in memory.
//! It is read, never mapped: a mapped file that shrinks, or whose share drops, ends the program.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Cursor, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rusqlite::Connection;

use super::derived::Part;
use super::{side_files, wait};
use crate::gallery::event::{Event, tell};
use crate::gallery::extractor::extractor;
use crate::gallery::{Error, PrintId};
use crate::matching::Signature;

/// Its last byte is the version of the layout.
const MAGIC: [u8; 8] = *b"RLINDEX2";
const FIRST_RECORD: usize = 4096;

/// A record is the first zone's signature, the number of zones, then the print's id and a checksum,
/// padded to whole cache lines. A vacant one is all zeros. The signatures of a palm or card are
/// many enough to be read from the gallery as quickly.
const SIGNATURE: usize = size_of::<Signature>();
const RECORD: usize = (SIGNATURE + 20).next_multiple_of(size_of::<Line>());

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; 8]);

/// The state of the gallery that an index reflects.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Stamp {
    magic: [u8; 8],
    extractor: i64,
    revision: i64,
    token: i64,
    slots: i64,
    sum: i64,
}

impl Stamp {
    fn of(database: &Connection) -> Result<Self, Error> {
        let sql = "SELECT number, token, (SELECT ifnull(max(slot), 0) FROM prints),
                          (SELECT max(slot) FROM prints) IS (SELECT max(slot) FROM spare_prints)
                   FROM revisions ORDER BY number DESC LIMIT 1";
        let (revision, token, slots, agreed): (_, _, u32, bool) =
            database.prepare_cached(sql)?.query_row([], |row| row.try_into())?;
        let (magic, extractor, slots) = (MAGIC, extractor(), slots.into());
        let stamp = Self { magic, extractor, revision, token, slots, sum: 0 }.summed();
        agreed.then_some(stamp).ok_or_else(|| Error::damaged("the list of prints"))
    }

    fn summed(self) -> Self {
        Self { sum: crc32fast::hash(bytemuck::bytes_of(&Self { sum: 0, ..self })).into(), ..self }
    }

    /// Whatever stands at the start of `file`.
    fn read(file: &File) -> Self {
        let mut stamp = Self::zeroed();
        _ = read_at(file, bytemuck::bytes_of_mut(&mut stamp), 0);
        stamp
    }

    /// Whether it reflects a past or present state of `database`.
    fn is_of(&self, database: &Connection) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM revisions WHERE number = ? AND token = ?";
        Ok(database.prepare_cached(sql)?.exists([self.revision, self.token])?)
    }

    fn is_whole(&self, file: &File) -> bool {
        *self == self.summed() && file.metadata().is_ok_and(|file| file.len() >= self.length())
    }

    fn length(&self) -> u64 {
        offset(self.slots.saturating_add(1))
    }
}

/// Where the record of `slot` starts. Slots count from 1.
fn offset(slot: i64) -> u64 {
    let before = (slot as u64).wrapping_sub(1).saturating_mul(RECORD as u64);
    before.saturating_add(FIRST_RECORD as u64)
}

/// Needs no position in the file, so that all cores can read at once.
#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, bytes, offset)
}

/// Here a writer's lock keeps readers out too. They wait, or they would take the index for damaged.
#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<usize> {
    const LOCK_VIOLATION: i32 = 33;
    for _ in 0..super::QUIET_TRIES {
        match std::os::windows::fs::FileExt::seek_read(file, bytes, offset) {
            Err(error) if error.raw_os_error() == Some(LOCK_VIOLATION) => {
                std::thread::sleep(super::RETRY);
            }
            outcome => return outcome,
        }
    }
    Err(io::ErrorKind::TimedOut.into())
}

/// The index as it was at one revision, unless it has been changed or damaged since.
#[derive(Clone)]
pub(super) struct View {
    stamp: Stamp,
    bytes: Arc<Bytes>,
}

enum Bytes {
    File(File),
    Memory(Vec<u8>),
}

pub(super) struct Indexed<'a> {
    pub id: PrintId,
    /// `None` for a print of several zones.
    pub signature: Option<&'a Signature>,
}

/// Room for the records that one core is working on.
#[derive(Default)]
pub(super) struct Records(Vec<Line>);

impl View {
    pub fn slots(&self) -> i64 {
        self.stamp.slots
    }

    /// The intact records among `count` slots from `first`.
    pub fn read<'a>(
        &self,
        first: i64,
        count: usize,
        Records(lines): &'a mut Records,
    ) -> impl Iterator<Item = Indexed<'a>> + use<'a> {
        let needed = count * RECORD / size_of::<Line>();
        lines.resize(needed.max(lines.len()), Line::zeroed());
        let room: &mut [u8] = bytemuck::cast_slice_mut(&mut lines[..needed]);
        let length = match &*self.bytes {
            Bytes::File(file) => read_at(file, room, offset(first)),
            Bytes::Memory(bytes) => {
                io::Read::read(&mut bytes.get(offset(first) as usize..).unwrap_or(&[]), room)
            }
        };
        let room: &'a [u8] = room;
        (first..).zip(room[..length.unwrap_or(0)].chunks_exact(RECORD)).filter_map(
            |(slot, record)| {
                let (body, sum) = record.split_last_chunk()?;
                let id = PrintId(i64::from_le_bytes(*body.last_chunk()?));
                let signature = bytemuck::try_from_bytes(&body[..SIGNATURE]).ok()?;
                let is_all = u32::from_le_bytes(*body[SIGNATURE..].first_chunk()?) == 1;
                (checksum(slot, body) == *sum)
                    .then_some(Indexed { id, signature: is_all.then_some(signature) })
            },
        )
    }

    pub fn is_current(&self, database: &Connection) -> Result<bool, Error> {
        Ok(self.stamp == Stamp::of(database)?)
    }
}

/// It holds only in the record's own slot, and for this extractor.
fn checksum(slot: i64, body: &[u8]) -> [u8; 8] {
    (i64::from(crc32fast::hash(body)) ^ extractor() ^ slot << 32).to_le_bytes()
}

/// The methods that take a database need it inside a transaction, so that they see one state.
pub(super) struct Index {
    /// What messages call the gallery.
    name: String,
    /// The gallery's file, while an index can be kept beside it.
    gallery: Option<PathBuf>,
    view: Option<View>,
}

fn beside(gallery: &Path) -> PathBuf {
    gallery.with_added_extension("index")
}

impl Index {
    pub fn new(name: &str, gallery: Option<&Path>) -> Self {
        Self { name: name.into(), gallery: gallery.map(Path::to_owned), view: None }
    }

    /// Brings the file up to date after a change.
    pub fn follow(&mut self, database: &Connection) {
        self.view = None;
        if self.gallery.as_ref().is_some_and(|file| self.update_file(file, database).is_err()) {
            // The change itself is safe, but the old file may hold a print that was removed.
            self.discard();
        }
    }

    /// Makes all of it again, since a record of `damaged` cannot be read.
    pub fn repair(&mut self, damaged: &View, database: &Connection) -> Result<(), Error> {
        // Another search may have been quicker.
        if self.view.as_ref().is_some_and(|view| Arc::ptr_eq(&view.bytes, &damaged.bytes)) {
            self.discard();
            self.view(database)?;
            self.tell_of_repair();
        }
        Ok(())
    }

    fn tell_of_repair(&self) {
        tell(&self.name, &Event::Repaired("the index was damaged, and has been made again".into()));
    }

    fn discard(&mut self) {
        self.view = None;
        self.gallery
            .take_if(|file| fs::remove_file(beside(file)).is_err() && beside(file).exists());
    }

    pub fn view(&mut self, database: &Connection) -> Result<View, Error> {
        let stamp = Stamp::of(database)?;
        if let Some(view) = self.view.as_ref().filter(|view| view.stamp == stamp) {
            return Ok(view.clone());
        }
        let file = self.gallery.as_ref().and_then(|gallery| {
            // A current index needs no right to write.
            let current = |file: &File| Stamp::read(file) == stamp && stamp.is_whole(file);
            let file = File::open(beside(gallery)).ok().filter(current);
            let file = file.inspect(|file| side_files::take_permissions(file, gallery));
            file.or_else(|| self.update_file(gallery, database).ok())
        });
        let bytes = match file {
            Some(file) => Bytes::File(file),
            None => {
                let mut bytes = Cursor::new(Vec::new());
                write_records(&mut bytes, None, stamp, database)?;
                Bytes::Memory(bytes.into_inner())
            }
        };
        Ok(self.view.insert(View { stamp, bytes: Arc::new(bytes) }).clone())
    }

    fn update_file(&self, gallery: &Path, database: &Connection) -> Result<File, Error> {
        let (path, stamp) = (beside(gallery), Stamp::of(database)?);
        let open = || {
            let file = side_files::private().create(true).open(&path)?;
            side_files::take_permissions(&file, gallery);
            for tries in 0.. {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) if wait(&self.name, tries) => {}
                    outcome => return outcome.map(|()| file).map_err(io::Error::from),
                }
            }
            Err(io::ErrorKind::TimedOut.into())
        };
        let existed = path.exists();
        if !existed {
            erase_orphans(gallery.parent().unwrap_or(gallery), database);
        }
        let mut file = open()?;
        let found = Stamp::read(&file);
        let damaged = existed && !found.is_whole(&file) && found.magic != *b"RLINDEX1";
        let usable = found.is_whole(&file)
            && (found.magic, found.extractor) == (MAGIC, extractor())
            && found.is_of(database)?;
        let old = usable.then_some(found);
        if old.is_none() && file.metadata()?.len() > 0 {
            fs::remove_file(&path)?;
            // On a Windows share, the name stays taken until the file is closed.
            drop(file);
            file = open()?;
        }
        if old != Some(stamp) {
            file.set_len(stamp.length().max(file.metadata()?.len()))?;
            write_records(BufWriter::with_capacity(1 << 20, &file), old, stamp, database)?;
            // The stamp goes last. It needs no flush to the disk before it, since a record lost in
            // a power cut fails its checksum.
            file.rewind()?;
            file.write_all(bytemuck::bytes_of(&stamp))?;
        }
        file.unlock()?;
        if damaged {
            self.tell_of_repair();
        }
        Ok(file)
    }
}

/// Erases each index in `folder` that this gallery left behind when it was renamed or moved.
pub(super) fn erase_orphans(folder: &Path, database: &Connection) {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "index")) {
        let orphan = path.is_file() && path.with_extension("").try_exists().is_ok_and(|is| !is);
        let Some(file) = orphan.then(|| side_files::private().open(&path).ok()).flatten() else {
            continue;
        };
        let stamp = Stamp::read(&file);
        if stamp.magic[..7] == MAGIC[..7] && stamp.is_of(database).unwrap_or(false) {
            _ = (&file).rewind().and_then(|()| side_files::overwrite(&file));
            _ = fs::remove_file(path);
        }
    }
}

/// Writes the slots that changed after `old`, or all of them. A damaged signature stays out, and
/// the scan then misses its print and mends it.
fn write_records(
    mut out: impl Write + Seek,
    old: Option<Stamp>,
    new: Stamp,
    database: &Connection,
) -> Result<(), Error> {
    let slots = match old {
        Some(_) => "SELECT DISTINCT slot FROM revisions WHERE number > ?",
        None => "SELECT slot FROM prints WHERE ? IS NULL",
    };
    let sql = format!("SELECT slot, id FROM ({slots}) LEFT JOIN prints USING (slot) ORDER BY slot");
    let mut statement = database.prepare_cached(&sql)?;
    let mut rows = statement.query([old.map(|stamp| stamp.revision)])?;
    let (mut position, last) = (None, new.slots.max(old.map_or(0, |old| old.slots)));
    while let Some(row) = rows.next()? {
        let (slot, mut record) = (row.get(0)?, [0; RECORD]);
        if !(1..=last).contains(&slot) {
            continue;
        }
        if let Some(id) = row.get::<_, Option<i64>>(1)? {
            Part::Signature.read(database, PrintId(id), |_, signature| {
                if let Some(first) = signature.get(..SIGNATURE) {
                    let zones = (signature.len() / SIGNATURE) as u32;
                    record[..SIGNATURE].copy_from_slice(first);
                    record[SIGNATURE..][..4].copy_from_slice(&zones.to_le_bytes());
                    record[RECORD - 16..RECORD - 8].copy_from_slice(&id.to_le_bytes());
                    let sum = checksum(slot, &record[..RECORD - 8]);
                    record[RECORD - 8..].copy_from_slice(&sum);
                }
            })?;
        }
        if position.replace(slot + 1) != Some(slot) {
            out.seek(SeekFrom::Start(offset(slot)))?;
        }
        out.write_all(&record)?;
    }
    Ok(out.flush()?)
}
