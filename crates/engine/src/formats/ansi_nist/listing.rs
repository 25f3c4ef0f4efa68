//! A transaction's fields for people to read, so that a sender sees all that leaves.

use super::Transaction;
use super::record::{DATA, LogicalRecord};

/// What the fields that Ridgeline writes are for. The two profiles use no number for both.
const NAMES: &[(u8, u16, &str)] = &[
    (1, 2, "Version"),
    (1, 3, "Records"),
    (1, 4, "Type"),
    (1, 5, "Date"),
    (1, 6, "Priority"),
    (1, 7, "To"),
    (1, 8, "From"),
    (1, 9, "Control number"),
    (1, 11, "Type-4 scanning"),
    (1, 12, "Type-4 resolution"),
    (1, 13, "Profile"),
    (1, 14, "Time"),
    (1, 15, "Character set"),
    (1, 17, "Agencies"),
    (2, 6, "Attention"),
    (2, 7, "Case"),
    (2, 8, "Exhibit"),
    (2, 9, "Mark"),
    (2, 10, "Case"),
    (2, 11, "Mark"),
    (2, 34, "Pattern"),
    (2, 67, "Equipment"),
    (2, 74, "Fingers"),
    (2, 76, "Priority"),
    (2, 79, "Images wanted"),
    (9, 3, "Impression"),
    (9, 4, "Format"),
    (9, 300, "Region"),
    (9, 301, "Orientation"),
    (9, 302, "Position"),
    (9, 307, "Pattern"),
    (9, 308, "Clarity map"),
    (9, 309, "Map's grid"),
    (9, 314, "Reversed tones"),
    (9, 315, "Mirrored"),
    (9, 320, "Cores"),
    (9, 321, "Deltas"),
    (9, 331, "Minutiae"),
    (9, 350, "Marked by"),
    (9, 353, "Value"),
    (9, 357, "Holes"),
    (13, 3, "Impression"),
    (13, 4, "Captured by"),
    (13, 5, "Captured on"),
    (13, 6, "Width"),
    (13, 7, "Height"),
    (13, 8, "Scale unit"),
    (13, 9, "Ppi across"),
    (13, 10, "Ppi down"),
    (13, 11, "Compression"),
    (13, 12, "Bits"),
    (13, 13, "Position"),
    (13, 20, "Comment"),
    (13, DATA, "Image"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedField {
    /// Such as `2.006`.
    pub tag: String,
    /// Empty for a field that the laboratory added.
    pub name: &'static str,
    /// Each subfield, with bars between its items. Of an image, its size in bytes.
    pub rows: Vec<String>,
}

impl Transaction {
    /// Every field of its tagged records but their lengths and IDCs.
    pub fn listing(&self) -> Vec<ListedField> {
        let each = self.records().iter().flat_map(|record| {
            let first = if record.kind() == 1 { 2 } else { 3 };
            record
                .numbers()
                .filter(move |&number| number >= first)
                .map(|number| listed(record, number))
        });
        each.collect()
    }
}

fn listed(record: &LogicalRecord, number: u16) -> ListedField {
    let name = NAMES.iter().find(|row| (row.0, row.1) == (record.kind(), number));
    let rows = match number {
        DATA => vec![format!("{} bytes", record.field(DATA).map_or(0, <[u8]>::len))],
        _ => record.rows(number).iter().map(|row| row.rest(0).join(" | ")).collect(),
    };
    ListedField {
        tag: format!("{}.{number:03}", record.kind()),
        name: name.map_or("", |row| row.2),
        rows,
    }
}
