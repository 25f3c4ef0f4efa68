//! Bytes to prints and back: images, WSQ, ANSI/NIST, minutiae templates, tables.
//!
//! [`load`] opens any supported file as a list of [`Item`]s. Formats are recognised by content,
//! and every function that takes a path names that path in its errors.

pub mod ansi_nist;
mod bytes;
mod csv_writer;
mod disk;
mod durable;
mod error;
mod examination;
mod excerpt;
mod export;
mod find;
mod finger_image;
mod foreign;
mod item;
mod load;
mod markup;
mod origin;
mod overwrite;
mod raster;
mod resolution;
mod scale_choice;
mod table;
mod template;
mod windows;
mod workbook;

pub use csv_writer::CsvWriter;
pub use disk::{portable_name, print_name, text as decode_text};
pub use durable::{Draft, write_atomic};
pub use error::Error;
pub use excerpt::Resolution;
pub use export::{Output, Target};
pub use find::{EXTENSIONS, Listing, expand, read_file};
pub use item::Item;
pub use load::{decode, decode_onto, decode_print, load, load_print, load_unmarked, reopen};
pub use markup::{decode_markup, encode_markup, markup_path, read_markup, write_markup};
pub use origin::Origin;
pub use overwrite::{Overwrite, ResultKind, encode_figure};
pub use raster::{ImageFormat, MAX_PIXELS, encode_image, encode_image_for, write_image};
pub use table::{Row, Table};
pub use template::{TemplateFormat, encode_template};
pub(crate) use windows::rename;
pub use windows::whole_path;
