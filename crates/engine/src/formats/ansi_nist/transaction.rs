use super::record::{LogicalRecord, declared_length, row};
use super::{damaged, subject, xml};
use crate::formats::Error;
use crate::formats::error::within;

/// Field 1.003 lists the records, and is the only way to know which of them are binary.
const CONTENT: u16 = 3;
const CONTROL_NUMBER: u16 = 9;

/// The most that field 1.003 can count, after the header.
pub(super) const MAX_RECORDS: usize = 999;

/// A file of records. Saving gives back every record and field as it was read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Transaction {
    /// The Type-1 header, then the others.
    records: Vec<LogicalRecord>,
    /// Whatever followed the last record.
    trailer: Vec<u8>,
    /// What had to be assumed or changed in building it, for the sender to know.
    pub remarks: Vec<String>,
}

/// Where a damaged file breaks off.
pub(super) struct Break {
    pub index: usize,
    /// The types of that record and of all after it.
    pub lost: Vec<u8>,
    pub cause: Error,
}

/// How errors and warnings name the record at `index`.
pub(super) fn place(index: usize, kind: u8) -> String {
    format!("record {} (Type-{kind})", index + 1)
}

impl Transaction {
    /// Whether `bytes` begin a transaction in the Traditional encoding.
    pub fn recognises(bytes: &[u8]) -> bool {
        declared_length(1, bytes).is_some()
    }

    pub fn recognises_either_encoding(bytes: &[u8]) -> bool {
        Self::recognises(bytes) || xml::recognises(bytes)
    }

    /// The control number of the transaction in `bytes`, if they hold one.
    pub fn control_number_of(bytes: &[u8]) -> Option<String> {
        let read = Self::recognises_either_encoding(bytes).then(|| Self::salvage(bytes))?;
        Some(read.ok()?.0.control_number())
    }

    /// What is intact of a file in either encoding.
    pub(super) fn salvage(bytes: &[u8]) -> Result<(Self, Option<Break>), Error> {
        match Self::recognises(bytes) {
            true => Self::parse_up_to_damage(bytes),
            false => Ok((xml::parse(bytes)?, None)),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        match Self::parse_up_to_damage(bytes)? {
            (whole, None) => Ok(whole),
            (_, Some(Break { index, lost, cause })) => Err(cause.within(place(index, lost[0]))),
        }
    }

    /// A record of the wrong length hides where the later ones begin.
    fn parse_up_to_damage(mut bytes: &[u8]) -> Result<(Self, Option<Break>), Error> {
        let header = within(place(0, 1), || LogicalRecord::read(1, &mut bytes))?;
        let content = header.rows(CONTENT);
        if content.is_empty() {
            return Err(damaged("the list of records is missing").within(place(0, 1)));
        }
        if content.len() > 1 + MAX_RECORDS {
            return Err(damaged("it lists over 999 records").within(place(0, 1)));
        }
        let kinds = content[1..].iter().map(|listed| listed.number(0));
        let kinds: Vec<u8> = within(place(0, 1), || kinds.collect())?;
        let mut records = vec![header];
        for (index, &kind) in (1..).zip(&kinds) {
            match LogicalRecord::read(kind, &mut bytes) {
                Ok(record) => records.push(record),
                Err(cause) => {
                    let lost = kinds[index - 1..].to_vec();
                    return Ok((Self::of(records), Some(Break { index, lost, cause })));
                }
            }
        }
        Ok((Self { trailer: bytes.to_vec(), ..Self::of(records) }, None))
    }

    pub(super) fn new(mut header: LogicalRecord) -> Self {
        header.set_rows(CONTENT, [row![1, 0]]);
        Self::of(vec![header])
    }

    /// `records` begin with the header.
    pub(super) fn of(records: Vec<LogicalRecord>) -> Self {
        Self { records, trailer: Vec::new(), remarks: Vec::new() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut parts: Vec<Vec<u8>> = self.records.iter().map(LogicalRecord::to_bytes).collect();
        parts.push(self.trailer.clone());
        parts.concat()
    }

    /// The Type-1 header, then the other records in the order of the file.
    pub fn records(&self) -> &[LogicalRecord] {
        &self.records
    }

    /// The type of transaction, such as `LFFS`.
    pub fn purpose(&self) -> String {
        self.records[0].text(4).unwrap_or_default()
    }

    /// The sender's own number for it, by which a response refers to it.
    pub fn control_number(&self) -> String {
        self.records[0].row(CONTROL_NUMBER).text(0).to_owned()
    }

    pub(super) fn set_control_number(&mut self, number: &str) {
        self.records[0].set_text(CONTROL_NUMBER, number);
    }

    /// Adds a record after the last one whose type is not higher, and lists it in the header.
    pub fn insert(&mut self, record: LogicalRecord) {
        let last = self.records.iter().rposition(|other| other.kind() <= record.kind());
        self.records.insert(last.unwrap_or(0) + 1, record);
        let mut content = vec![row![1, self.records.len() - 1]];
        content.extend(self.records[1..].iter().map(|record| {
            row![record.kind(), format_args!("{:02}", record.idc().unwrap_or_default())]
        }));
        self.records[0].set_rows(CONTENT, content);
    }

    /// Declares UTF-8 in the header if any text needs it.
    pub(super) fn declare_character_set(&mut self) {
        if !self.records.iter().all(LogicalRecord::text_is_ascii) {
            // EBTS wants three digits, and no full stop in the version.
            let index = if subject::names_interpol(&self.records[0]) { "3" } else { "003" };
            self.records[0].set_rows(15, [row![index, "UTF-8", "4"]]);
        }
    }
}
