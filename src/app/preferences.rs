//! What the window remembers from one run to the next.

use std::path::{Path, PathBuf};

use engine::formats;
use serde::{Deserialize, Serialize};

use super::shell::Bookmark;

const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Appearance {
    #[default]
    Dark,
    Light,
    Desktop,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    version: u32,
    pub appearance: Appearance,
    /// The size of text and controls; 1 is the usual.
    pub magnification: f32,
    pub examiner: String,
    /// The laboratory's profile.
    pub profile: Option<PathBuf>,
    /// Whether Analyse shows synthesised ridges.
    pub enhanced_ridges: bool,
    /// Paths and addresses, latest first.
    pub galleries: Vec<String>,
    /// Latest first.
    pub bookmarks: Vec<Bookmark>,
}

impl Default for Preferences {
    fn default() -> Self {
        let user = std::env::var("USER").or_else(|_| std::env::var("USERNAME"));
        Self {
            version: VERSION,
            appearance: Appearance::default(),
            magnification: 1.0,
            examiner: user.unwrap_or_default(),
            profile: None,
            enhanced_ridges: true,
            galleries: Vec::new(),
            bookmarks: Vec::new(),
        }
    }
}

impl Preferences {
    pub fn path(data_folder: &Path) -> PathBuf {
        data_folder.join("preferences.ron")
    }

    /// Nothing here is worth an error: a missing or unreadable file gives the defaults.
    pub fn read(path: &Path) -> Self {
        let read = ron::from_str::<Self>(&std::fs::read_to_string(path).unwrap_or_default()).ok();
        let usable =
            |read: &Self| read.version == VERSION && (0.2..=5.0).contains(&read.magnification);
        read.filter(usable).unwrap_or_default()
    }

    pub fn write(&self, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        Ok(formats::write_atomic(path, ron::to_string(self)?.as_bytes())?)
    }

    pub fn remember_gallery(&mut self, location: &str) {
        self.galleries.retain(|other| other != location);
        self.galleries.insert(0, location.into());
        self.galleries.truncate(8);
    }
}

impl From<Appearance> for egui::ThemePreference {
    fn from(appearance: Appearance) -> Self {
        match appearance {
            Appearance::Dark => Self::Dark,
            Appearance::Light => Self::Light,
            Appearance::Desktop => Self::System,
        }
    }
}
