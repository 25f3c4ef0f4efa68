//! Checksums on rows and values. They find accidents, and are no defence against a forger.

use rusqlite::types::{Value, ValueRef};

/// The CRC-32 of `values`, with their types and lengths.
pub(super) fn of<'a>(values: impl IntoIterator<Item = impl Into<ValueRef<'a>>>) -> i64 {
    let mut sum = crc32fast::Hasher::new();
    for value in values {
        let (kind, number, bytes): (u8, i64, &[u8]) = match value.into() {
            ValueRef::Null => (0, 0, &[]),
            ValueRef::Integer(number) => (1, number, &[]),
            // SQLite stores a whole number as an integer, whatever its column's type.
            ValueRef::Real(number) if number.fract() == 0.0 => (1, number as i64, &[]),
            ValueRef::Real(number) => (2, number.to_bits() as i64, &[]),
            ValueRef::Text(text) => (3, text.len() as i64, text),
            ValueRef::Blob(bytes) => (4, bytes.len() as i64, bytes),
        };
        let mut head = [kind; 9];
        head[1..].copy_from_slice(&number.to_le_bytes());
        sum.update(&head);
        sum.update(bytes);
    }
    sum.finalize().into()
}

/// `values`, and their seal after them.
pub(super) fn row(mut values: Vec<Value>) -> Vec<Value> {
    values.push(of(&values).into());
    values
}

/// The values before the seal, if it is theirs.
pub(super) fn open_row(row: &[Value]) -> Option<&[Value]> {
    let (seal, values) = row.split_last()?;
    (*seal == Value::Integer(of(values))).then_some(values)
}

/// Says what some bytes are: of which print or latent, which part, and by which extractor.
pub(super) struct Label<'a>(pub ValueRef<'a>, pub &'a str, pub i64);

impl Label<'_> {
    fn sum(&self, bytes: &[u8]) -> [u8; 4] {
        (of([self.0, self.1.into(), ValueRef::Integer(self.2), bytes.into()]) as u32).to_le_bytes()
    }

    pub fn seal(&self, bytes: &[u8]) -> Vec<u8> {
        [bytes, &self.sum(bytes)].concat()
    }

    pub fn open<'b>(&self, sealed: &'b [u8]) -> Option<&'b [u8]> {
        let (bytes, sum) = sealed.split_last_chunk()?;
        (self.sum(bytes) == *sum).then_some(bytes)
    }
}
