//! `NAME.markup.ron`: an examiner's markup, beside its image.

use std::path::{Path, PathBuf};

use ron::Value;
use ron::extensions::Extensions;

use super::error::within;
use super::{Error, disk, write_atomic};
use crate::print::{Markup, Step};

pub(super) const SUFFIX: &str = ".markup.ron";
pub(super) const MAX_MEGABYTES: u64 = 16;

/// No coordinate, angle or scale is larger, and the squares of those below stay finite.
const MAX_NUMBER: f64 = 1e9;

/// A whole hand has about 3,000 minutiae and a few dozen cores and deltas.
const MAX_MINUTIAE: usize = 5_000;
const MAX_SINGULAR_POINTS: usize = 100;
const MAX_VERTICES: usize = 100_000;

/// Fields that are read, though markup without steps is written with none of them.
const STEP_FIELDS: [&str; 3] = ["steps", "channel", "remove_pattern"];

/// Refuses markup that no print could bear, and that would keep an analysis busy for minutes.
pub(super) fn check(markup: &Markup) -> Result<(), Error> {
    let Markup { roi, holes, cores, deltas, minutiae, no_minutiae, strokes, .. } = markup;
    Step::check(&markup.steps).map_err(Error::invalid)?;
    let lines = holes.iter().chain([roi]).map(|outline| &outline.0).chain(strokes);
    let separation = markup.crossing.iter().flat_map(|crossing| crossing.points()).count();
    for (what, count, limit) in [
        ("points in `crossing`", separation, MAX_VERTICES),
        ("minutiae", minutiae.len().max(no_minutiae.len()), MAX_MINUTIAE),
        ("cores and deltas", cores.len() + deltas.len(), MAX_SINGULAR_POINTS),
        ("points in outlines and strokes", lines.clone().map(Vec::len).sum(), MAX_VERTICES),
    ] {
        if count > limit {
            return Err(Error::invalid(format!("{count} {what} are over the limit of {limit}")));
        }
    }
    let features = minutiae.iter().map(|minutia| &minutia.at).chain(cores).chain(deltas);
    let mut points = features.chain(no_minutiae).chain(lines.flatten());
    if !points.all(|at| [at.x, at.y].iter().all(|&number| f64::from(number.abs()) <= MAX_NUMBER)) {
        return Err(Error::invalid("the markup holds a position that is out of range"));
    }
    match minutiae.iter().map(|minutia| minutia.confidence).find(|c| !(0.0..=1.0).contains(c)) {
        Some(found) => Err(Error::invalid(format!("`confidence` runs from 0 to 1, not {found}"))),
        None => Ok(()),
    }
}

/// Where the markup of the image at `image` is kept.
pub fn markup_path(image: &Path) -> PathBuf {
    path_beside(image, "")
}

/// The same for a file's print whose name ends in `number`. The file's name is kept as it is
/// spelt on the disk, which need not be how the print's is.
pub(super) fn path_beside(file: &Path, number: &str) -> PathBuf {
    let mut name = file.file_stem().unwrap_or_default().to_owned();
    name.push(format!("{number}{SUFFIX}"));
    file.with_file_name(name)
}

/// Reads the markup file at `path`.
pub fn read_markup(path: &Path) -> Result<Markup, Error> {
    Ok(read_with_warnings(path)?.0)
}

pub(super) fn read_with_warnings(path: &Path) -> Result<(Markup, Vec<String>), Error> {
    within(path.display(), || decode_with_warnings(&disk::read_at_most(path, MAX_MEGABYTES)?))
}

pub fn decode_markup(bytes: &[u8]) -> Result<Markup, Error> {
    Ok(decode_with_warnings(bytes)?.0)
}

pub(super) fn decode_with_warnings(bytes: &[u8]) -> Result<(Markup, Vec<String>), Error> {
    let text = text(bytes)?;
    let markup = parse(&text)?;
    // The untyped form shows what typing hides: misspelt fields, and angles that were not finite.
    let known = fields(&encode_markup(&Markup::default())?)?;
    let mut warnings = Vec::new();
    for (name, value) in fields(&text)? {
        if !known.iter().any(|(known, _)| *known == name) && !STEP_FIELDS.contains(&&*name) {
            warnings.push(format!("the markup's unknown field `{name}` is ignored"));
        } else if !in_range(&value) {
            return Err(Error::invalid(format!("`{name}` holds a number that is out of range")));
        }
    }
    check(&markup)?;
    Ok((markup, warnings))
}

pub(super) fn text(bytes: &[u8]) -> Result<String, Error> {
    disk::check_length(bytes.len() as u64, MAX_MEGABYTES)?;
    disk::text(bytes)
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Error> {
    options().from_str(text).map_err(|error| {
        Error::damaged("markup", format!("line {}: {}", error.span.start.line, error.code))
    })
}

fn fields(text: &str) -> Result<Vec<(String, Value)>, Error> {
    let Value::Map(map) = parse(text)? else { return Ok(Vec::new()) };
    Ok(map.into_iter().filter_map(|(name, value)| Some((name.into_rust().ok()?, value))).collect())
}

fn in_range(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.into_f64().abs() <= MAX_NUMBER,
        Value::Seq(values) => values.iter().all(in_range),
        Value::Map(map) => map.values().all(in_range),
        Value::Option(inner) => inner.as_deref().is_none_or(in_range),
        _ => true,
    }
}

/// Markup that could not be read again is refused.
pub fn encode_markup(markup: &Markup) -> Result<String, Error> {
    check(markup)?;
    let layout = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
    let fields = options().to_string_pretty(markup, layout).map_err(Error::invalid)?;
    Ok(format!("Markup{fields}\n"))
}

/// Writes the markup file at `path`; see [`markup_path`].
pub fn write_markup(path: &Path, markup: &Markup) -> Result<(), Error> {
    write_atomic(path, encode_markup(markup)?.as_bytes())
}
