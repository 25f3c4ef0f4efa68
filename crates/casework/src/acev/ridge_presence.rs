//! Whether an original shows ridges at a place, judged from its pixels alone.

use engine::geometry::{Bounds, Point};
use engine::print::{ANALYSIS_PPI, Channel, Field, Minutia, Print};
use engine::signal::{Slopes, blur, resample};
use image::GenericImageView;

use super::mark::pixels_around;
use crate::{Case, Error, MarkId};

/// The neighbourhood that is read, in analysis pixels each way.
const REACH: f32 = 32.0;
/// Less contrast than this at the wavelength of ridges, half a grey level in 255, is blank.
const FAINTEST: f32 = 0.002;
/// Paper beside a print has only a little of the print's contrast.
const LEAST_SHARE_OF_SURROUNDINGS: f32 = 0.35;
/// The grain of paper has contrast too, but no direction.
const LEAST_COHERENCE: f32 = 0.3;

pub fn shows_ridges(print: &Print, channel: Channel, at: Point) -> bool {
    let zoom = print.scale.map_or(1.0, |scale| ANALYSIS_PPI / scale.ppi);
    let around =
        pixels_around(Bounds { min: at, max: at }, REACH / zoom, print.pixels.dimensions());
    let Some(window @ [x, y, ..]) = around else { return false };
    let grey = resample(&print.centred_grey(channel, window), zoom);
    let band = blur(&grey, 1.0) - blur(&grey, 3.0);
    let power = &band * &band;
    let origin = Point::new(x as f32, y as f32) * zoom;
    let near = Field { origin, step: 1.0, cells: blur(&power, 3.0) };
    let Some(cell) = near.cell(at * zoom) else { return false };
    let (contrast, surroundings) = (near.cells[cell].sqrt(), blur(&power, 14.0)[cell].sqrt());
    let flow = Slopes::new(&band, 1).orientations(7.0);
    contrast > FAINTEST.max(LEAST_SHARE_OF_SURROUNDINGS * surroundings)
        && flow.get(cell).is_some_and(|[cos, sin]| cos.hypot(*sin) > LEAST_COHERENCE)
}

impl Case {
    /// Tells whether a mark's original shows ridges at a place. Minutiae that came without an image
    /// are taken as given.
    pub fn ridge_test(&self, id: MarkId) -> Result<impl Fn(Point) -> bool + use<>, Error> {
        let (mark, mut print) = (self.mark(id)?, self.print(id)?);
        print.scale = print.scale_with(mark.markup());
        let (imageless, channel) = (self.original(mark.image)?.imageless, mark.markup().channel);
        Ok(move |at| imageless || shows_ridges(&print, channel, at))
    }

    /// Drops the matcher's pairs, in analysis pixels, where either original shows no ridges.
    pub fn keep_supported(
        &self,
        [mark, against]: [MarkId; 2],
        pairs: &mut Vec<(Minutia, Minutia)>,
    ) -> Result<(), Error> {
        let test = |id: MarkId| {
            let pixels = self.ppi(self.mark(id)?).map_or(1.0, |ppi| ppi / ANALYSIS_PPI);
            self.ridge_test(id).map(|test| move |minutia: &Minutia| test(minutia.at * pixels))
        };
        let (on_mark, on_exemplar) = (test(mark)?, test(against)?);
        pairs.retain(|(ours, theirs)| on_mark(ours) && on_exemplar(theirs));
        Ok(())
    }
}
