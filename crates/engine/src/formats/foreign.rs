//! Well-known formats that we do not read, each with its name and the way out.

use file_format::{FileFormat, Kind};

use super::Error;

pub(super) fn camera_raw() -> Error {
    let way_out =
        "develop it in the camera's software or a photo editor, and save it as TIFF at full size";
    Error::Foreign { name: "camera raw".into(), way_out }
}

/// Why a file of this `format` is not read.
pub(super) fn refusal(format: FileFormat) -> Error {
    let named = |way_out| {
        let name = match format.short_name() {
            Some(short) => format!("{short} ({})", format.name()),
            None => format.name().to_owned(),
        };
        Error::Foreign { name, way_out }
    };
    match (format, format.kind()) {
        (FileFormat::NikonElectronicFile, _) => camera_raw(),
        (_, Kind::Image) if format.name().contains(" Raw") => camera_raw(),
        (_, Kind::Image) => {
            named("open it in an image editor, and save it as TIFF or PNG at full size")
        }
        (FileFormat::Zip, _) => {
            named("unpack the archive or, if it is an office document, ask for the original images")
        }
        (FileFormat::ExtensibleMarkupLanguage, _) => {
            named("of XML, only an ANSI/NIST-ITL information exchange package is read")
        }
        (FileFormat::Sqlite3, _) => named("if it is a case or a gallery, open it as one"),
        (_, Kind::Archive | Kind::Compressed) => named("unpack it first"),
        (_, Kind::Video) => named("save the frame that shows the print as TIFF or PNG"),
        (FileFormat::CompoundFileBinary, _) | (_, Kind::Document | Kind::Presentation) => {
            named("ask for the original images")
        }
        _ => Error::Unrecognised,
    }
}
