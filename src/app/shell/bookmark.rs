//! Where the examiner left each case, so that it reopens there.

use casework::MarkId;
use engine::geometry::Point;
use serde::{Deserialize, Serialize};

use super::Shell;
use crate::app::Page;
use crate::app::analyse::Layers;

/// The cases whose places are remembered.
const KEPT: usize = 32;

/// It holds nothing of the case but its random id, since preferences are no place for evidence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    case: String,
    page: Page,
    mark: Option<MarkId>,
    pub framing: Option<Framing>,
    #[serde(default)]
    layers: Option<Layers>,
}

/// What Analyse shows of a mark, once the examiner has moved or magnified it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Framing {
    pub mark: MarkId,
    pub centre: Point,
    pub zoom: f32,
}

impl Shell {
    pub fn bookmark(&self) -> Bookmark {
        let Self { page, mark, framing, layers, .. } = *self;
        Bookmark { case: self.case.id.clone(), page, mark, framing, layers }
    }

    /// Only a case that has a file can be reopened.
    pub(super) fn leave_bookmark(&mut self) {
        if self.file.is_some() {
            let bookmark = self.bookmark();
            let kept = &mut self.preferences.bookmarks;
            kept.retain(|other| other.case != bookmark.case);
            kept.insert(0, bookmark);
            kept.truncate(KEPT);
        }
    }

    /// No exemplar comes back by itself, since the journal records each viewing as the examiner's act.
    pub(super) fn return_to_bookmark(&mut self) {
        let kept = self.preferences.bookmarks.iter().find(|it| it.case == self.case.id).cloned();
        let Some(Bookmark { page, mark, framing, layers, .. }) = kept else { return };
        self.mark = self.case.latents().map(|latent| latent.id).find(|&id| Some(id) == mark);
        (self.framing, self.layers) = (framing, layers);
        self.settle_marks();
        // The other pages are not about a case.
        if matches!(page, Page::Analyse | Page::Search | Page::Compare | Page::Report) {
            self.go(page);
        }
    }

    /// The last work of a window that is closing.
    pub(in crate::app) fn close(&mut self) {
        self.finish_tasks();
        self.leave_bookmark();
        self.store_preferences();
        self.finish_tasks();
        self.storage.finish(&self.case);
    }
}
