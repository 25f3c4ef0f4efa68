//! Whose print an exemplar is.

use engine::print::Position;
use serde::{Deserialize, Serialize};

use crate::Role;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Journalled", into = "Journalled")]
pub struct Exemplar {
    /// Empty if unknown.
    pub subject: String,
    pub finger: Option<Position>,
    /// What a journal gives as the finger, if those words name no position.
    pub finger_remark: String,
    /// A card with all ten fingers, which no position describes.
    pub card: bool,
    pub suspect: bool,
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

    /// What the print shows, if that is known.
    pub fn position_name(&self) -> Option<String> {
        let named = Some(self.finger_name()).filter(|name| !name.is_empty());
        named.or(self.card.then(|| "ten-print card".into()))
    }

    pub fn role(&self) -> Role {
        match self {
            Self { elimination: true, .. } => Role::Elimination,
            Self { suspect: true, .. } => Role::Suspect,
            _ => Role::Candidate,
        }
    }

    pub fn set_role(&mut self, role: Role) {
        (self.elimination, self.suspect) = (role == Role::Elimination, role == Role::Suspect);
    }
}

/// The journal holds the finger in words.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Journalled {
    subject: String,
    finger: String,
    card: bool,
    suspect: bool,
    elimination: bool,
    from_gallery: bool,
}

impl From<Journalled> for Exemplar {
    fn from(journalled: Journalled) -> Self {
        let Journalled { subject, finger: words, card, suspect, elimination, from_gallery } =
            journalled;
        let finger = words.parse().ok();
        let finger_remark = if finger.is_some() { String::new() } else { words };
        Self { subject, finger, finger_remark, card, suspect, elimination, from_gallery }
    }
}

impl From<Exemplar> for Journalled {
    fn from(exemplar: Exemplar) -> Self {
        let finger = exemplar.finger_name();
        let Exemplar { subject, card, suspect, elimination, from_gallery, .. } = exemplar;
        Self { subject, finger, card, suspect, elimination, from_gallery }
    }
}
