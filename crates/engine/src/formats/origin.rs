//! Where an image came from, as far as an agency must be told.

use std::io::Cursor;

use exif::{In, Tag, Value};
use jiff::civil::Date;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Origin {
    /// The day on which it was photographed, scanned or taken.
    pub captured: Option<Date>,
    /// The identifier of the agency that did so, if a transaction gives it.
    pub agency: Option<String>,
    /// Whether it was reshaped, to undo a perspective or a curved surface.
    pub is_corrected: bool,
}

impl Origin {
    /// The day on which a camera or a scanner says that it made the image in `bytes`. EXIF's plain
    /// date is not used, since editors set it to the day of saving.
    pub fn date_in_image(bytes: &[u8]) -> Option<Date> {
        let exif = exif::Reader::new().read_from_container(&mut Cursor::new(bytes)).ok()?;
        [Tag::DateTimeOriginal, Tag::DateTimeDigitized].into_iter().find_map(|tag| {
            let Value::Ascii(texts) = &exif.get_field(tag, In::PRIMARY)?.value else { return None };
            Date::strptime("%Y:%m:%d", texts.first()?.get(..10)?).ok()
        })
    }
}
