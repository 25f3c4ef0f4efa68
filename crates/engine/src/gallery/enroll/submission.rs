//! What is handed in for enrolment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formats;
use crate::gallery::entry::check_name;
use crate::gallery::{Details, Error, Notice, read_details, unused_details};
use crate::geometry::Bounds;
use crate::print::{Markup, Position, Segment};

/// SQLite holds no value over 1,000 MB.
const MAX_ORIGINAL_MEGABYTES: u64 = 900;

/// An image, a transaction or a minutiae template, still encoded.
#[derive(Debug, Clone)]
pub enum Content {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

/// One finger on a scanned card.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FingerBox {
    /// In the image's own pixels.
    pub bounds: Bounds,
    pub finger: Position,
}

impl FingerBox {
    /// The segments that can be prints of their own, each under a position that no other has: the
    /// rolled fingers, the plain thumbs, a plain finger that was not rolled, and the parts of palms.
    pub fn of_segments(segments: &[Segment]) -> Vec<Self> {
        let mut boxes: Vec<Self> = Vec::new();
        let (rolled, plain): (Vec<_>, Vec<_>) = segments.iter().partition(|own| own.rolled);
        for &Segment { position, rolled, ref outline } in rolled.into_iter().chain(plain) {
            let as_plain =
                Position::all().find(|it| !it.is_finger() && it.sole_finger() == Some(position));
            let finger = as_plain.filter(|_| !rolled).unwrap_or(position);
            if boxes.iter().all(|held| held.finger != finger) {
                boxes.extend(outline.bounds().map(|bounds| Self { bounds, finger }));
            }
        }
        boxes
    }
}

/// One file to enrol.
#[derive(Debug, Clone)]
pub struct Submission {
    pub name: String,
    pub content: Content,
    /// They override what a transaction says.
    pub details: Details,
    /// The scale, if the file states none.
    pub ppi: Option<f32>,
    /// `None` takes the markup in the file or beside it.
    pub markup: Option<Markup>,
    /// If there are any, each becomes a print named `NAME-02` after its finger.
    pub boxes: Vec<FingerBox>,
    /// The parts of an image that stays one print, if an examiner has drawn or confirmed them.
    pub segments: Vec<Segment>,
}

impl Submission {
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::new(formats::print_name(&path), Content::File(path))
    }

    pub fn bytes(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::new(name.into(), Content::Bytes(bytes.into()))
    }

    fn new(name: String, content: Content) -> Self {
        let details = Details::default();
        Self {
            name,
            content,
            details,
            ppi: None,
            markup: None,
            boxes: Vec::new(),
            segments: Vec::new(),
        }
    }

    /// What messages call it: its path, if it has one.
    pub(super) fn label(&self) -> String {
        match &self.content {
            Content::File(path) => path.display().to_string(),
            Content::Bytes(_) => self.name.clone(),
        }
    }

    pub(in crate::gallery) fn read(&self) -> Result<Arc<[u8]>, Error> {
        check_name(&self.name)?;
        if self.byte_count() > MAX_ORIGINAL_MEGABYTES << 20 {
            return Err(formats::Error::TooManyBytes { megabytes: MAX_ORIGINAL_MEGABYTES }.into());
        }
        Ok(match &self.content {
            Content::File(path) => formats::read_file(path)?.into(),
            Content::Bytes(bytes) => bytes.clone(),
        })
    }

    /// Whether markup comes with a file that is one print, apart from any inside it.
    pub(super) fn has_markup(&self) -> bool {
        let beside =
            matches!(&self.content, Content::File(path) if formats::markup_path(path).exists());
        beside || self.markup.is_some()
    }

    pub(super) fn byte_count(&self) -> u64 {
        match &self.content {
            Content::File(path) => path.metadata().map_or(0, |file| file.len()),
            Content::Bytes(bytes) => bytes.len() as u64,
        }
    }
}

/// Gives each submission the details in its row of a `print,subject,finger` table, where `print`
/// is its name or its file's. Returns the rows that no submission took, and the submissions that
/// have no row.
pub fn apply_details(table: &Path, submissions: &mut [Submission]) -> Result<Vec<Notice>, Error> {
    let rows = read_details(table)?;
    let mut unused: BTreeSet<&String> = rows.keys().collect();
    let mut notices: Vec<_> = unused_details(table)
        .into_iter()
        .map(|text| Notice::new(table.display().to_string(), text))
        .collect();
    // A name in other capitals counts, unless that could mean another row or another print.
    let mut by_lower_case = BTreeMap::<_, Vec<_>>::new();
    rows.iter().for_each(|row| by_lower_case.entry(row.0.to_lowercase()).or_default().push(row));
    let mut namesakes = BTreeMap::<_, BTreeSet<_>>::new();
    for Submission { name, .. } in submissions.iter() {
        namesakes.entry(name.to_lowercase()).or_default().insert(name.clone());
    }
    for submission in submissions {
        let label = submission.label();
        let file_name = Path::new(&label).file_name().unwrap_or_default().to_string_lossy();
        let keys = [submission.name.as_str(), &file_name, &label];
        let is_alone = namesakes[&submission.name.to_lowercase()].len() == 1;
        let alike = |key: &&str| match by_lower_case.get(&key.to_lowercase())?[..] {
            [only] if is_alone => Some(only),
            _ => None,
        };
        let exact = keys.iter().find_map(|&key| rows.get_key_value(key));
        match exact.or_else(|| keys.iter().find_map(alike)) {
            Some((key, details)) => {
                submission.details = details.or(&submission.details);
                unused.remove(key);
            }
            None => notices.push(Notice::new(&label, format!("not in {}", table.display()))),
        }
    }
    let unmet = format!("in {}, but not among the prints", table.display());
    notices.extend(unused.into_iter().map(|name| Notice::new(name, &unmet)));
    Ok(notices)
}
