//! Excel and OpenDocument workbooks, each sheet as the text that saving it as CSV would give.

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible};

use super::Error;
use super::disk::{MEGABYTE, check_length};
use super::error::contained;

/// What a workbook may expand to.
const MAX_MEGABYTES: u64 = 128;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub(super) fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("not a workbook that can be read ({cause}): save the table as CSV"))
}

/// The name and the text of each sheet that is not hidden. Line numbers are row numbers.
pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<(String, String)>, Error> {
    contained("workbook", || {
        check_expansion(bytes)?;
        let mut book =
            calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
        let mut shown = book.sheets_metadata().to_vec();
        shown.retain(|sheet| {
            sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
        });
        let (mut sheets, mut length) = (Vec::new(), 0);
        for sheet in shown {
            let cells = book.worksheet_range(&sheet.name).map_err(unreadable)?;
            let mut text =
                "\n".repeat(cells.start().map_or(0, |(row, _)| row.min(1 << 20) as usize));
            for row in cells.rows() {
                for cell in row {
                    let cell = written(cell).replace('"', "\"\"").replace(['\r', '\n'], " ");
                    text.extend(["\"", &cell, "\","]);
                    check_length((length + text.len()) as u64, MAX_MEGABYTES)?;
                }
                text.push('\n');
            }
            length += text.len();
            sheets.push((sheet.name, text));
        }
        Ok(sheets)
    })
}

/// The sizes that an archive states may lie, so its parts are expanded and counted.
fn check_expansion(bytes: &[u8]) -> Result<(), Error> {
    check_length(bytes.len() as u64, MAX_MEGABYTES)?;
    if !bytes.starts_with(ZIP) {
        return Ok(());
    }
    let (mut archive, mut length) =
        (zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?, 0);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        check_length(part.size(), MAX_MEGABYTES)?;
        length += io::copy(&mut part.take(MAX_MEGABYTES * MEGABYTE + 1), &mut io::sink())
            .map_err(unreadable)?;
        check_length(length, MAX_MEGABYTES)?;
    }
    Ok(())
}

fn written(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            match (hour, minute, second) {
                (0, 0, 0) => format!("{year:04}-{month:02}-{day:02}"),
                _ => format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"),
            }
        }
        other => other.to_string(),
    }
}
