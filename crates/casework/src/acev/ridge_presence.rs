//! Whether an original shows ridges at a place, judged from its pixels alone.

use engine::darkroom::{Closeup, steps_read};
use engine::geometry::Point;
use engine::print::{ANALYSIS_PPI, Minutia, Stage};
use engine::signal::{Slopes, blur};

use crate::{Case, Error, MarkId};

/// The neighbourhood that is read, in analysis pixels each way.
const REACH: f32 = 32.0;
/// Less contrast than this at the wavelength of ridges, half a grey level in 255, is blank.
const FAINTEST: f32 = 0.002;
/// Paper beside a print has only a little of the print's contrast.
const LEAST_SHARE_OF_SURROUNDINGS: f32 = 0.35;
/// The grain of paper has contrast too, but no direction.
const LEAST_COHERENCE: f32 = 0.3;

pub fn shows_ridges(image: &Closeup, at: Point) -> bool {
    let at = image.place(at);
    let Some(grey) = image.around(&[at], REACH) else { return false };
    let band = blur(&grey.cells, 1.0) - blur(&grey.cells, 3.0);
    let power = &band * &band;
    let near = grey.with(blur(&power, 3.0));
    let Some(cell) = near.cell(at) else { return false };
    let (contrast, surroundings) = (near.cells[cell].sqrt(), blur(&power, 14.0)[cell].sqrt());
    let flow = Slopes::new(&band, 1).orientations(7.0);
    contrast > FAINTEST.max(LEAST_SHARE_OF_SURROUNDINGS * surroundings)
        && flow.get(cell).is_some_and(|[cos, sin]| cos.hypot(*sin) > LEAST_COHERENCE)
}

impl Case {
    /// Tells whether a mark's original shows ridges at a place. Minutiae that came without an image
    /// are taken as given.
    pub fn ridge_test(&self, id: MarkId) -> Result<impl Fn(Point) -> bool + use<>, Error> {
        let (mark, print) = (self.mark(id)?, self.print(id)?);
        let imageless = self.original(mark.image)?.imageless;
        // The colours are read as a search reads them. No filter is applied, since one could ring.
        let read = steps_read(&print, mark.markup()).ok().filter(|_| mark.exemplar.is_none());
        let mut steps = read.map_or_else(|| mark.markup().steps.clone(), |read| read.0);
        steps.retain(|step| step.apply.stage() == Stage::Colour);
        let image = Closeup::new(&print, mark.markup(), steps);
        Ok(move |at| imageless || shows_ridges(&image, at))
    }

    /// Drops the matcher's pairs, in analysis pixels, where either original shows no ridges.
    pub fn keep_supported(
        &self,
        [mark, against]: [MarkId; 2],
        pairs: &mut Vec<(Minutia, Minutia)>,
    ) -> Result<(), Error> {
        let test = |id: MarkId| {
            let pixels = self.ppi(self.mark(id)?).map_or(1.0, |ppi| ppi / ANALYSIS_PPI);
            let (flattening, test) = (self.flattening(self.mark(id)?), self.ridge_test(id)?);
            Ok::<_, Error>(move |minutia: &Minutia| test(flattening.original(minutia.at * pixels)))
        };
        let (on_mark, on_exemplar) = (test(mark)?, test(against)?);
        pairs.retain(|(ours, theirs)| on_mark(ours) && on_exemplar(theirs));
        Ok(())
    }
}
