//! Whose print an exemplar is.

use std::ops::Not;

use engine::print::Position;
use serde::{Deserialize, Serialize};

use crate::{MarkId, Role};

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
    /// The card, slap or palm that it is outlined on.
    pub part_of: Option<MarkId>,
    /// Such a part is a finger that was pressed flat.
    pub plain: bool,
    /// The examiner has checked the print's parts.
    pub confirmed: bool,
}

impl Exemplar {
    /// Empty if unknown.
    pub fn finger_name(&self) -> String {
        let plain = if self.plain { "plain " } else { "" };
        self.finger.map_or_else(|| self.finger_remark.clone(), |finger| format!("{plain}{finger}"))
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
    #[serde(skip_serializing_if = "Option::is_none")]
    part_of: Option<MarkId>,
    #[serde(skip_serializing_if = "Not::not")]
    plain: bool,
    #[serde(skip_serializing_if = "Not::not")]
    confirmed: bool,
}

impl From<Journalled> for Exemplar {
    fn from(journalled: Journalled) -> Self {
        let Journalled {
            subject,
            finger: words,
            card,
            suspect,
            elimination,
            from_gallery,
            part_of,
            plain,
            confirmed,
        } = journalled;
        let finger = words.parse().ok();
        let finger_remark = if finger.is_some() { String::new() } else { words };
        Self {
            subject,
            finger,
            finger_remark,
            card,
            suspect,
            elimination,
            from_gallery,
            part_of,
            plain,
            confirmed,
        }
    }
}

impl From<Exemplar> for Journalled {
    fn from(exemplar: Exemplar) -> Self {
        let finger = exemplar.finger.map_or(exemplar.finger_remark, |finger| finger.to_string());
        let Exemplar {
            subject,
            card,
            suspect,
            elimination,
            from_gallery,
            part_of,
            plain,
            confirmed,
            ..
        } = exemplar;
        Self {
            subject,
            finger,
            card,
            suspect,
            elimination,
            from_gallery,
            part_of,
            plain,
            confirmed,
        }
    }
}
