//! Rows read straight from the pages of a damaged SQLite file, for the salvage of galleries and
//! cases. SQLite itself gives up on all that lies under a damaged header, schema or tree.
//!
//! Nothing says which table a row is from, or that it is intact. The caller tells by its shape,
//! and by the hash or checksum that it carries. See <https://sqlite.org/fileformat2.html>.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rusqlite::types::Value;

use crate::progress::Progress;

const SIGNATURE: &[u8] = b"SQLite format 3\0";
const FILE_HEADER: usize = 100;
const TABLE_LEAF: u8 = 0x0d;
const MOST_COLUMNS: usize = 16;

pub struct Pages {
    file: File,
    size: usize,
    count: usize,
}

/// Where a row lies.
#[derive(Debug, Clone)]
pub struct Row {
    pub key: i64,
    /// A letter for each value: `0` for null, `n` for a number, `t` for text and `b` for bytes.
    pub shape: String,
    page: usize,
    start: usize,
    length: usize,
    /// How much of it is on its own page. The rest is on a chain of pages from `overflow`.
    local: usize,
    overflow: usize,
}

/// Our statements fit our tables, so one that no longer does has met damage too.
pub fn is_damage(error: &rusqlite::Error) -> bool {
    use rusqlite::Error::*;
    use rusqlite::ErrorCode::{ConstraintViolation, DatabaseCorrupt, TypeMismatch, Unknown};
    match error {
        SqliteFailure(failure, _) => {
            [DatabaseCorrupt, Unknown, ConstraintViolation, TypeMismatch].contains(&failure.code)
        }
        SqlInputError { .. } | QueryReturnedNoRows | QueryReturnedMoreThanOneRow => true,
        InvalidColumnType(..) | IntegralValueOutOfRange(..) | FromSqlConversionFailure(..) => true,
        _ => matches!(error, Utf8Error(..)),
    }
}

/// Whether a file that SQLite or its header disowns once held a table called `table`.
pub fn had_table(path: &Path, table: &str) -> bool {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut start));
    let wanted = format!("CREATE TABLE {table} (");
    let wiped = start.len() > 4096 && start[..512].iter().all(|&byte| byte == 0);
    wiped || start.windows(wanted.len()).any(|text| text == wanted.as_bytes())
}

impl Pages {
    /// `usual_size` is that of the pages if the header no longer says.
    pub fn open(path: &Path, usual_size: usize) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut header = [0; 18];
        let signed = file.read_exact(&mut header).is_ok() && header.starts_with(SIGNATURE);
        let stated = number(&header, 16, 2).filter(|size| size.is_power_of_two() && *size >= 512);
        let size = stated.filter(|_| signed).unwrap_or(usual_size);
        let count = file.metadata()?.len().div_ceil(size as u64) as usize;
        Ok(Self { file, size, count })
    }

    /// The rows of sound pages, and then whatever looks like a row on the others.
    pub fn rows(&self, progress: &Progress) -> Result<Vec<Row>, crate::progress::Cancelled> {
        progress.start(self.count);
        let (mut rows, mut next, mut explained) = (Vec::new(), vec![0], vec![true]);
        for page in 1..=self.count {
            let bytes = progress.step(|| self.page(page))?;
            let listed = listed_rows(page, &bytes);
            next.push(number(&bytes, 0, 4).unwrap_or(0));
            explained.push(listed.is_some());
            rows.extend(listed.into_iter().flatten());
        }
        for row in &rows {
            let mut page = row.overflow;
            while explained.get(page) == Some(&false) {
                explained[page] = true;
                page = next[page];
            }
        }
        for page in (1..=self.count).filter(|&page| !explained[page]) {
            progress.check()?;
            let bytes = self.page(page);
            rows.extend((0..self.size).filter_map(|at| Some(cell(page, &bytes, at)?.0)));
        }
        rows.retain(|row| row.length / self.size <= self.count);
        Ok(rows)
    }

    /// The row's first `count` values, if they can be read.
    pub fn values(&self, row: &Row, count: usize) -> Option<Vec<Value>> {
        let mut bytes = self.page(row.page).get(row.start..row.start + row.local)?.to_vec();
        let (mut at, mut kinds) = header(&bytes)?;
        kinds.truncate(count);
        let needed = at + kinds.iter().map(|&kind| width(kind)).sum::<usize>();
        let mut page = row.overflow;
        while bytes.len() < needed.min(row.length) && (1..=self.count).contains(&page) {
            let more = self.page(page);
            bytes.extend(&more[4..]);
            page = number(&more, 0, 4)?;
        }
        let read = |kind| {
            let stored = bytes.get(at..at + width(kind))?;
            at += stored.len();
            Some(value(kind, stored))
        };
        kinds.into_iter().map(read).collect()
    }

    /// Zeros stand in for what the disk cannot give.
    fn page(&self, page: usize) -> Vec<u8> {
        let (mut file, mut bytes) = (&self.file, Vec::with_capacity(self.size));
        let start = SeekFrom::Start((page as u64 - 1) * self.size as u64);
        _ = file.seek(start).and_then(|_| file.take(self.size as u64).read_to_end(&mut bytes));
        bytes.resize(self.size, 0);
        bytes
    }
}

/// The rows of a page whose cells and gaps account for every byte of it.
fn listed_rows(page: usize, bytes: &[u8]) -> Option<Vec<Row>> {
    let head = if page == 1 { FILE_HEADER } else { 0 };
    (bytes[head] == TABLE_LEAF).then_some(())?;
    let (mut rows, mut end) = (Vec::new(), number(bytes, head + 5, 2)?);
    let mut starts = std::collections::BTreeSet::new();
    for place in 0..number(bytes, head + 3, 2)? {
        let start = number(bytes, head + 8 + 2 * place, 2).filter(|&at| starts.insert(at))?;
        let (row, length) = cell(page, bytes, start)?;
        rows.push(row);
        end += length.max(4);
    }
    let mut gap = number(bytes, head + 1, 2)?;
    while gap != 0 {
        end += number(bytes, gap + 2, 2)?;
        gap = number(bytes, gap, 2).filter(|&next| next == 0 || next > gap)?;
    }
    (end + usize::from(bytes[head + 7]) == bytes.len()).then_some(rows)
}

/// The row whose cell starts `at`, if its lengths add up, and the length of that cell.
fn cell(page: usize, bytes: &[u8], at: usize) -> Option<(Row, usize)> {
    let mut start = at;
    let length = varint(bytes, &mut start).filter(|length| (2..1 << 31).contains(length))? as usize;
    let key = varint(bytes, &mut start)? as i64;
    let (most, least) = (bytes.len() - 35, (bytes.len() - 12) * 32 / 255 - 23);
    let local = match length > most {
        true => Some(least + (length - least) % (bytes.len() - 4)).filter(|&fit| fit <= most),
        false => Some(length),
    };
    let local = local.unwrap_or(least);
    let (header, kinds) = header(bytes.get(start..start + local)?)?;
    let stated: u64 = kinds.iter().map(|&kind| width(kind) as u64).sum();
    (header as u64 + stated == length as u64).then_some(())?;
    let pointer = if local < length { 4 } else { 0 };
    let overflow = number(bytes, start + local, pointer)?;
    let letter = |kind: usize| match kind {
        0 => '0',
        1..12 => 'n',
        _ if kind.is_multiple_of(2) => 'b',
        _ => 't',
    };
    let shape = kinds.into_iter().map(letter).collect();
    Some((Row { key, shape, page, start, length, local, overflow }, start + local + pointer - at))
}

/// The length of a row's header, and the serial type of each of its values.
fn header(bytes: &[u8]) -> Option<(usize, Vec<usize>)> {
    let (mut at, mut kinds) = (0, Vec::new());
    let length = varint(bytes, &mut at)?;
    while (at as u64) < length && kinds.len() < MOST_COLUMNS {
        kinds.push(u32::try_from(varint(bytes, &mut at)?).ok()? as usize);
    }
    (at as u64 == length && !kinds.is_empty()).then_some((at, kinds))
}

fn width(kind: usize) -> usize {
    match kind {
        0..=4 => kind,
        5 => 6,
        6 | 7 => 8,
        _ => kind.saturating_sub(12) / 2,
    }
}

/// Text that is no longer UTF-8 comes as bytes.
fn value(kind: usize, bytes: &[u8]) -> Value {
    let whole = || {
        let sign = bytes.first().map_or(0, |&first| i64::from(first as i8 >> 7));
        bytes.iter().fold(sign, |sum, &byte| sum << 8 | i64::from(byte))
    };
    match kind {
        0 | 10 | 11 => Value::Null,
        1..=6 => Value::Integer(whole()),
        7 => Value::Real(f64::from_bits(whole() as u64)),
        8 | 9 => Value::Integer(kind as i64 - 8),
        _ if kind.is_multiple_of(2) => Value::Blob(bytes.into()),
        _ => String::from_utf8(bytes.into())
            .map_or_else(|broken| Value::Blob(broken.into_bytes()), Value::Text),
    }
}

fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..at + length)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

fn varint(bytes: &[u8], at: &mut usize) -> Option<u64> {
    let mut sum = 0;
    for place in 0..9 {
        let byte = u64::from(*bytes.get(*at)?);
        *at += 1;
        sum = if place == 8 { sum << 8 | byte } else { sum << 7 | byte & 0x7f };
        if byte < 0x80 {
            break;
        }
    }
    Some(sum)
}
