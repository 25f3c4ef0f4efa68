//! The scan index: every print's [`Signature`] in one memory-mapped file beside the gallery.
//!
//! The file is a page with a [`Stamp`], then a fixed-size record for each slot. It is disposable.
//! One that is behind the gallery gets just the slots that changed; one that is missing, damaged
//! or from another history is made again; and where no file can be written, it lives in memory.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapMut, MmapOptions};
use rusqlite::Connection;

use crate::gallery::extractor::extractor;
use crate::gallery::{Error, PrintId};
use crate::matching::Signature;
use crate::signal::simd::{prefetch, vectorised};

/// Its last byte is the version of the layout.
const MAGIC: [u8; 8] = *b"RLINDEX1";
const FIRST_RECORD: usize = 4096;

/// A record is the signature, then the print's id and a checksum, padded to whole cache lines.
/// A vacant one is all zeros.
const SIGNATURE: usize = size_of::<Signature>();
const RECORD: usize = (SIGNATURE + 16).next_multiple_of(64);

/// The state of the gallery that an index reflects.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Stamp {
    magic: [u8; 8],
    extractor: i64,
    revision: i64,
    token: i64,
    slots: i64,
}

impl Stamp {
    fn of(database: &Connection) -> Result<Self, Error> {
        let sql = "SELECT number, token, (SELECT ifnull(max(slot), 0) FROM prints)
                   FROM revisions ORDER BY number DESC LIMIT 1";
        let (revision, token, slots) =
            database.prepare_cached(sql)?.query_row([], |row| row.try_into())?;
        Ok(Self { magic: MAGIC, extractor: extractor(), revision, token, slots })
    }

    /// The stamp of `file`, if the file is whole and reflects a past or present state of `database`.
    fn read(mut file: &File, database: &Connection) -> Result<Option<Self>, Error> {
        let mut stamp = Self::zeroed();
        let sql = "SELECT 1 FROM revisions WHERE number = ? AND token = ?";
        let usable = file.read_exact(bytemuck::bytes_of_mut(&mut stamp)).is_ok()
            && (stamp.magic, stamp.extractor) == (MAGIC, extractor())
            && file.metadata()?.len() >= stamp.length()
            && database.prepare_cached(sql)?.exists([stamp.revision, stamp.token])?;
        Ok(usable.then_some(stamp))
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

/// The index as it was at one revision.
#[derive(Clone)]
pub(super) struct View {
    stamp: Stamp,
    bytes: Arc<Mmap>,
}

impl View {
    pub fn slots(&self) -> usize {
        self.stamp.slots as usize
    }

    /// `None` if the slot is vacant or its record is damaged.
    pub fn get(&self, slot: usize) -> Option<(PrintId, &Signature)> {
        let (body, sum) = self.record(slot)?.split_last_chunk()?;
        let id = PrintId(i64::from_le_bytes(*body.last_chunk()?));
        let signature = bytemuck::try_from_bytes(&body[..SIGNATURE]).ok()?;
        (vectorised!(checksum(body)) == *sum).then_some((id, signature))
    }

    pub fn prefetch(&self, slot: usize) {
        prefetch(self.record(slot).unwrap_or_default());
    }

    fn record(&self, slot: usize) -> Option<&[u8]> {
        self.bytes.get(offset(slot as i64) as usize..)?.get(..RECORD)
    }

    pub fn is_current(&self, database: &Connection) -> Result<bool, Error> {
        Ok(self.stamp == Stamp::of(database)?)
    }
}

/// Not zero for a record of zeros. A plain sum keeps up with memory, and finds accidental damage.
#[inline(always)]
fn checksum(body: &[u8]) -> [u8; 8] {
    let words = body.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    words.fold(u64::from_le_bytes(MAGIC), u64::wrapping_add).to_le_bytes()
}

/// The methods that take a database need it inside a transaction, so that they see one state.
#[derive(Default)]
pub(super) struct Index {
    path: Option<PathBuf>,
    view: Option<View>,
}

impl Index {
    pub fn beside(gallery: &Path) -> Self {
        Self { path: Some(gallery.with_added_extension("index")), view: None }
    }

    /// Brings the file up to date after a change.
    pub fn follow(&mut self, database: &Connection) {
        self.view = None;
        if self.path.as_ref().is_some_and(|path| update_file(path, database).is_err()) {
            // The change itself is safe, but the old file may hold a print that was removed.
            self.discard();
        }
    }

    /// Makes the next [`Self::view`] start from nothing.
    pub fn discard(&mut self) {
        self.view = None;
        self.path.take_if(|path| fs::remove_file(&*path).is_err() && path.exists());
    }

    pub fn view(&mut self, database: &Connection) -> Result<View, Error> {
        let stamp = Stamp::of(database)?;
        if let Some(view) = self.view.as_ref().filter(|view| view.stamp == stamp) {
            return Ok(view.clone());
        }
        let mapped = self.path.as_ref().and_then(|path| map_file(path, stamp, database).ok());
        let bytes = mapped.map_or_else(|| in_memory(stamp, database), Ok)?;
        Ok(self.view.insert(View { stamp, bytes: Arc::new(bytes) }).clone())
    }
}

fn map_file(path: &Path, stamp: Stamp, database: &Connection) -> Result<Mmap, Error> {
    // A current index needs no right to write.
    let file = match File::open(path) {
        Ok(file) if Stamp::read(&file, database)? == Some(stamp) => file,
        _ => update_file(path, database)?,
    };
    // SAFETY: Ridgeline never shortens an index; it replaces the file. Another process may
    // rewrite the record of a print that is being enrolled or removed, but any bytes are a valid
    // `Signature`, and a torn record fails its checksum.
    #[allow(unsafe_code)]
    Ok(unsafe { MmapOptions::new().len(stamp.length() as usize).map(&file) }?)
}

fn update_file(path: &Path, database: &Connection) -> Result<File, Error> {
    let open = || {
        let mut options = OpenOptions::new();
        let file = options.read(true).write(true).create(true).truncate(false).open(path)?;
        file.lock()?;
        io::Result::Ok(file)
    };
    let stamp = Stamp::of(database)?;
    let mut file = open()?;
    let old = Stamp::read(&file, database)?;
    if old.is_none() && file.metadata()?.len() > 0 {
        fs::remove_file(path)?;
        file = open()?;
    }
    if old != Some(stamp) {
        file.set_len(stamp.length().max(file.metadata()?.len()))?;
        write_records(BufWriter::with_capacity(1 << 20, &file), old, database)?;
        // The stamp goes last. It needs no flush to the disk before it, since a record lost in
        // a power cut fails its checksum.
        file.rewind()?;
        file.write_all(bytemuck::bytes_of(&stamp))?;
    }
    file.unlock()?;
    Ok(file)
}

fn in_memory(stamp: Stamp, database: &Connection) -> Result<Mmap, Error> {
    let mut bytes = MmapMut::map_anon(stamp.length() as usize)?;
    write_records(Cursor::new(&mut bytes[..]), None, database)?;
    Ok(bytes.make_read_only()?)
}

/// Writes the slots that changed after `old`, or all of them.
fn write_records(
    mut out: impl Write + Seek,
    old: Option<Stamp>,
    database: &Connection,
) -> Result<(), Error> {
    let slots = match old {
        Some(_) => "SELECT DISTINCT slot FROM revisions WHERE number > ?",
        None => "SELECT slot FROM prints WHERE ? IS NULL",
    };
    let mut statement = database.prepare_cached(&format!(
        "SELECT slot, id, signature FROM ({slots})
         LEFT JOIN prints USING (slot) LEFT JOIN derived USING (slot) ORDER BY slot"
    ))?;
    let mut rows = statement.query([old.map(|stamp| stamp.revision)])?;
    let mut position = None;
    while let Some(row) = rows.next()? {
        let mut record = [0; RECORD];
        let signature = row.get_ref(2)?.as_blob().ok().filter(|bytes| bytes.len() == SIGNATURE);
        if let Some(signature) = signature {
            record[..SIGNATURE].copy_from_slice(signature);
            record[RECORD - 16..RECORD - 8].copy_from_slice(&row.get::<_, i64>(1)?.to_le_bytes());
            let sum = checksum(&record[..RECORD - 8]);
            record[RECORD - 8..].copy_from_slice(&sum);
        }
        let start = offset(row.get(0)?);
        if position.replace(start + RECORD as u64) != Some(start) {
            out.seek(SeekFrom::Start(start))?;
        }
        out.write_all(&record)?;
    }
    Ok(out.flush()?)
}
