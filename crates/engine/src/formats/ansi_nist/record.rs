//! One record: binary, or a list of tagged fields.

use std::fmt::Display;
use std::str::FromStr;

use super::damaged;
use crate::formats::Error;
use crate::formats::disk::name_text;

const END_OF_RECORD: u8 = 0x1C;
const END_OF_FIELD: u8 = 0x1D;
const END_OF_SUBFIELD: char = '\x1E';
const END_OF_ITEM: char = '\x1F';

const LENGTH: u16 = 1;
const IDC: u16 = 2;
/// Raw data, always last and never searched for separators.
pub(super) const DATA: u16 = 999;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogicalRecord {
    kind: u8,
    /// All the bytes of a binary record, or of each field with its tag as it was spelt.
    parts: Vec<Vec<u8>>,
}

/// A field's number and the start of its value, if `bytes` begin with a tag of `kind`.
fn tag(kind: u8, bytes: &[u8]) -> Option<(u16, usize)> {
    let colon = bytes.iter().take(16).position(|&byte| byte == b':')?;
    let (stated_kind, number) = str::from_utf8(&bytes[..colon]).ok()?.split_once('.')?;
    (stated_kind.parse() == Ok(kind)).then_some((number.parse().ok()?, colon + 1))
}

/// The length that the tagged record at the front of `bytes` declares.
pub(super) fn declared_length(kind: u8, bytes: &[u8]) -> Option<usize> {
    let (LENGTH, start) = tag(kind, bytes)? else { return None };
    let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&bytes[start..][..digits]).ok()?.parse().ok()
}

fn is_binary(kind: u8) -> bool {
    (3..=8).contains(&kind)
}

impl LogicalRecord {
    /// An empty tagged record. Type-1 has no image designation character (IDC).
    pub fn new(kind: u8, idc: Option<u8>) -> Self {
        let mut record = Self { kind, parts: Vec::new() };
        record.set_text(LENGTH, 0);
        if let Some(idc) = idc {
            record.set_text(IDC, format_args!("{idc:02}"));
        }
        record
    }

    /// Takes the record of `kind` from the front of `bytes`.
    pub(super) fn read(kind: u8, bytes: &mut &[u8]) -> Result<Self, Error> {
        let length = if is_binary(kind) {
            bytes.first_chunk().map(|&length| u32::from_be_bytes(length) as usize)
        } else {
            declared_length(kind, bytes)
        };
        let length = length.filter(|&length| length > 4);
        let length = length.ok_or_else(|| damaged("the record or its length is missing"))?;
        let left = bytes.len();
        let whole = bytes.split_off(..length).ok_or_else(|| {
            damaged(format_args!("its length is {length} bytes, but the file ends after {left}"))
        })?;
        if is_binary(kind) {
            return Ok(Self { kind, parts: vec![whole.to_vec()] });
        }
        let mut rest = whole
            .strip_suffix(&[END_OF_RECORD])
            .ok_or_else(|| damaged("the record does not end where its length says"))?;
        let mut parts = Vec::new();
        while tag(kind, rest).is_none_or(|(number, _)| number != DATA) {
            let Some(end) = rest.iter().position(|&byte| byte == END_OF_FIELD) else { break };
            parts.push(rest[..end].to_vec());
            rest = &rest[end + 1..];
        }
        parts.push(rest.to_vec());
        Ok(Self { kind, parts })
    }

    /// The record as it stands in a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.parts.join(&END_OF_FIELD);
        if is_binary(self.kind) {
            return bytes;
        }
        bytes.push(END_OF_RECORD);
        if declared_length(self.kind, &bytes) != Some(bytes.len()) {
            // The length counts its own digits.
            let others = bytes.len() - self.parts[0].len();
            // INTERPOL's table gives the length of a Type-9 at least four.
            let digits = if self.kind == 9 { 4 } else { 1 };
            let field = |length: usize| format!("{}.001:{length:0digits$}", self.kind).into_bytes();
            let mut length = others;
            while length != others + field(length).len() {
                length = others + field(length).len();
            }
            bytes.splice(..self.parts[0].len(), field(length));
        }
        bytes
    }

    /// The record type, such as 13 for a latent image.
    pub fn kind(&self) -> u8 {
        self.kind
    }

    /// The number that ties an image to its markup.
    pub fn idc(&self) -> Option<u8> {
        match self.binary() {
            Some(bytes) => bytes.get(4).copied(),
            None => self.text(IDC)?.trim().parse().ok(),
        }
    }

    pub(super) fn binary(&self) -> Option<&[u8]> {
        self.parts.first().filter(|_| is_binary(self.kind)).map(Vec::as_slice)
    }

    /// The value of a tagged field.
    pub fn field(&self, number: u16) -> Option<&[u8]> {
        self.parts.iter().find_map(|part| {
            let (found, start) = tag(self.kind, part)?;
            (found == number).then(|| &part[start..])
        })
    }

    /// The numbers of a tagged record's fields, in the order of the file.
    pub(super) fn numbers(&self) -> impl Iterator<Item = u16> {
        self.parts.iter().filter_map(|part| Some(tag(self.kind, part)?.0))
    }

    pub fn text(&self, number: u16) -> Option<String> {
        self.field(number).map(name_text)
    }

    pub(super) fn text_is_ascii(&self) -> bool {
        let is_data = |part: &[u8]| tag(self.kind, part).is_none_or(|(number, _)| number == DATA);
        self.parts.iter().all(|part| is_data(part) || part.is_ascii())
    }

    /// A field's subfields; none if it is absent or empty.
    pub(super) fn rows(&self, number: u16) -> Vec<Items> {
        let text = self.text(number).unwrap_or_default();
        let rows = text.split(END_OF_SUBFIELD).filter(|row| !row.is_empty());
        let items = |row: &str| row.split(END_OF_ITEM).map(|item| item.trim().to_owned()).collect();
        rows.map(|row| Items { kind: self.kind, number, items: items(row) }).collect()
    }

    /// A field's first subfield, with no items if it is absent.
    pub(super) fn row(&self, number: u16) -> Items {
        let first = self.rows(number).into_iter().next();
        first.unwrap_or(Items { kind: self.kind, number, items: Vec::new() })
    }

    /// Replaces or adds a field of a tagged record. The other fields keep their bytes.
    pub fn set(&mut self, number: u16, value: &[u8]) {
        let part = [format!("{}.{number:03}:", self.kind).as_bytes(), value].concat();
        let number_of = |part: &Vec<u8>| tag(self.kind, part).map(|(number, _)| number);
        if let Some(index) = self.parts.iter().position(|part| number_of(part) == Some(number)) {
            self.parts[index] = part;
        } else {
            let later = self.parts.iter().position(|part| number_of(part) > Some(number));
            self.parts.insert(later.unwrap_or(self.parts.len()), part);
        }
    }

    pub(super) fn set_text(&mut self, number: u16, value: impl Display) {
        self.set_rows(number, [row![value]]);
    }

    /// Sets a field from its subfields, unless there are none. Control characters in an item,
    /// which would be read as separators, become spaces.
    pub(super) fn set_rows(&mut self, number: u16, rows: impl IntoIterator<Item = Vec<String>>) {
        let joined = |items: Vec<String>| {
            let clean: Vec<_> = items.iter().map(|i| i.replace(char::is_control, " ")).collect();
            clean.join(&END_OF_ITEM.to_string())
        };
        let rows: Vec<String> = rows.into_iter().map(joined).collect();
        if !rows.is_empty() {
            self.set(number, rows.join(&END_OF_SUBFIELD.to_string()).as_bytes());
        }
    }
}

/// The items of a subfield, from anything that can be displayed.
macro_rules! row {
    ($($item:expr),* $(,)?) => { vec![$($item.to_string()),*] };
}
pub(super) use row;

/// The items of one subfield. Missing ones read as empty.
pub(super) struct Items {
    kind: u8,
    number: u16,
    items: Vec<String>,
}

impl Items {
    /// The items that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(String::as_str).filter(|item| !item.is_empty())
    }

    /// The items from `index` on.
    pub fn rest(&self, index: usize) -> &[String] {
        self.items.get(index..).unwrap_or_default()
    }

    pub fn text(&self, index: usize) -> &str {
        self.items.get(index).map_or("", String::as_str)
    }

    pub fn number<T: FromStr>(&self, index: usize) -> Result<T, Error> {
        self.text(index).parse().map_err(|_| self.unreadable(index))
    }

    pub fn optional<T: FromStr>(&self, index: usize) -> Result<Option<T>, Error> {
        (!self.text(index).is_empty()).then(|| self.number(index)).transpose()
    }

    /// A whole number, ready for arithmetic.
    pub fn measure(&self, index: usize) -> Result<f32, Error> {
        Ok(self.number::<i32>(index)? as f32)
    }

    pub fn unreadable(&self, index: usize) -> Error {
        let (kind, number, item) = (self.kind, self.number, self.text(index));
        damaged(format_args!("field {kind}.{number:03} holds `{item:.40}` as item {}", index + 1))
    }
}
