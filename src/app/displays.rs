//! The case's images as they are shown, rendered off the UI thread and kept while in use.

use std::collections::BTreeMap;

use casework::{Adjustments, Case, Error, ImageId, MarkId};
use egui::Context;

use super::kit::{Lazy, Picture};

/// Enough for a list of candidates; more are kept only while they are on screen.
const KEPT: usize = 32;

#[derive(PartialEq)]
struct Recipe {
    tones: Adjustments,
    processed: Option<ImageId>,
    ppi: Option<f32>,
}

#[derive(Default)]
struct Slot {
    picture: Lazy<Recipe, Result<Picture, String>>,
    drawn: u64,
}

/// By mark, and whether it is the untouched original.
#[derive(Default)]
pub struct Displays(BTreeMap<(MarkId, bool), Slot>);

impl Displays {
    /// Why the mark cannot be shown, if it cannot.
    pub fn failure(&self, id: MarkId) -> Option<&str> {
        self.0.get(&(id, false))?.picture.latest()?.1.as_ref().err().map(String::as_str)
    }

    /// The mark with `adjustments`, or with `None` its original. While new adjustments are being
    /// rendered, the last rendering stands in. An error is given once.
    pub fn get(
        &mut self,
        ctx: &Context,
        case: &Case,
        id: MarkId,
        adjustments: Option<Adjustments>,
    ) -> Result<Option<Picture>, String> {
        let Ok(mark) = case.mark(id) else { return Ok(None) };
        let tones = adjustments.unwrap_or_default().tones();
        let processed = adjustments.and(mark.processed.as_ref()).map(|copy| copy.image);
        let is_original = adjustments.is_none();
        let ppi = mark.markup().ppi.filter(|_| tones.local_contrast > 0.0);

        let frame = ctx.cumulative_frame_nr();
        if self.0.len() > KEPT {
            self.0.retain(|_, slot| slot.drawn + 1 >= frame);
        }
        let slot = self.0.entry((id, is_original)).or_default();
        slot.drawn = frame;
        let had_failed = matches!(slot.picture.latest(), Some((_, Err(_))));
        slot.picture.get(ctx, Recipe { tones, processed, ppi }, || {
            let case = case.clone();
            move || {
                let print = if is_original { case.print(id) } else { case.source(id) };
                let print = print.map_err(|error: Error| error.to_string())?;
                Ok(Picture::new(&tones.render(&print)))
            }
        });
        match slot.picture.latest() {
            Some((_, Ok(picture))) => Ok(Some(picture.clone())),
            Some((_, Err(error))) if !had_failed => Err(error.clone()),
            _ => Ok(None),
        }
    }
}
