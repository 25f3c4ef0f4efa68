//! Whose print an exemplar is.

use engine::print::Position;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Journalled", into = "Journalled")]
pub struct Exemplar {
    /// Empty if unknown.
    pub subject: String,
    pub finger: Option<Position>,
    /// What a journal gives as the finger, if those words name no position.
    pub finger_remark: String,
    /// From someone with legitimate access. Such a print never leaves its case.
    pub elimination: bool,
    /// It came with a candidate list.
    pub from_gallery: bool,
}

impl Exemplar {
    /// Empty if unknown.
    pub fn finger_name(&self) -> String {
        self.finger.map_or_else(|| self.finger_remark.clone(), |finger| finger.to_string())
    }
}

/// The journal holds the finger in words.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Journalled {
    subject: String,
    finger: String,
    elimination: bool,
    from_gallery: bool,
}

impl From<Journalled> for Exemplar {
    fn from(Journalled { subject, finger: words, elimination, from_gallery }: Journalled) -> Self {
        let finger = words.parse().ok();
        let finger_remark = if finger.is_some() { String::new() } else { words };
        Self { subject, finger, finger_remark, elimination, from_gallery }
    }
}

impl From<Exemplar> for Journalled {
    fn from(exemplar: Exemplar) -> Self {
        let finger = exemplar.finger_name();
        let Exemplar { subject, elimination, from_gallery, .. } = exemplar;
        Self { subject, finger, elimination, from_gallery }
    }
}
