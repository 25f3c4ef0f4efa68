//! A print as it leaves for a system that knows nothing of steps.

use super::processed::processed_around;
use super::{Error, ProcessedMark, steps_read};
use crate::formats::Item;
use crate::formats::ansi_nist::{Reversed, UNRATED};
use crate::geometry::{Bounds, Point};
use crate::print::{Channel, Field, Markup, Operation, Stage, Step};
use crate::signal::polarity;

/// No agency takes a finer image.
const FINEST_PPI: f32 = 1000.0;

/// An item whose steps have been carried out on its pixels and its features.
pub struct Sendable {
    pub item: Item,
    /// `None` if there was nothing to do.
    mark: Option<ProcessedMark>,
}

impl Sendable {
    /// The crop also holds the places that are `wanted`. A last inversion is not carried out but
    /// stated, as EFS has it. An item that cannot leave as it is, is left for its writer to refuse.
    pub fn of(item: &Item, is_latent: bool, wanted: &[Point]) -> Result<Self, Error> {
        let (steps, is_inverted) = Step::before_last_inversion(&item.markup.steps);
        let mut markup = Markup { steps, ..item.markup.clone() };
        let mut item =
            Item { markup: Markup { steps: Vec::new(), ..markup.clone() }, ..item.clone() };
        if is_inverted {
            item.efs.tones_reversed = Some(Reversed::Wholly);
        }
        let marked = Item { markup: markup.clone(), ..item.clone() };
        let (Some(print), Some(ppi)) = (&marked.print, marked.ppi()) else {
            return Ok(Self { item, mark: None });
        };
        if is_latent && marked.needs_outline() {
            return Ok(Self { item: marked, mark: None });
        }
        let (steps, chosen) =
            if is_latent { steps_read(print, &markup)? } else { (markup.steps, 0) };
        if steps.is_empty() {
            return Ok(Self { item, mark: None });
        }
        let changes_polarity = |step: &Step| {
            !matches!(step.apply, Operation::Channel(Channel::Luminance))
                && (step.inverts_all() || step.apply.stage() == Stage::Colour)
        };
        let is_restated = steps.iter().any(changes_polarity);
        markup.steps = steps;
        let mark = processed_around(print, (&markup, chosen), Some(ppi.min(FINEST_PPI)), wanted)?;

        // The examiner who inverted a colour image did not see the reading that the software chose.
        let is_reversed = if chosen > 0 { polarity(&mark.grey) < 0.0 } else { is_inverted };
        if is_restated {
            item.efs.tones_reversed = is_reversed.then_some(Reversed::Wholly);
        }
        item.efs.correspondences.iter_mut().for_each(|one| one.at = mark.place(one.at));
        item.efs.quality = item.efs.quality.take().map(|map| {
            let (rows, columns) = mark.grey.dim();
            let all =
                Bounds { min: Point::default(), max: Point::new(columns as f32, rows as f32) };
            let level = |at| map.get(mark.in_original(at)).copied().unwrap_or(UNRATED);
            Field::from_fn(all, (map.step * mark.ppi / ppi).max(1.0), level)
        });
        item.origin.is_corrected |= mark.flattening.reshapes();
        (item.print, item.markup) = (Some(mark.print(&print.name)), mark.markup.clone());
        Ok(Self { item, mark: Some(mark) })
    }

    /// Where a pixel of the original lies in it.
    pub fn place(&self, at: Point) -> Point {
        self.mark.as_ref().map_or(at, |mark| mark.place(at))
    }

    /// What was done to it, if anything was.
    pub fn remark(&self) -> Option<String> {
        self.mark.as_ref().map(|mark| format!("the image is processed: {}", mark.recipe.join("; ")))
    }
}
