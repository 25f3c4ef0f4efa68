//! A panel as the engine's search takes it.

use engine::analysis::{Analysis, WholePrint};
use engine::gallery::{Entry, Error, Gallery, GalleryMatcher, Latent, PluggedMatcher};
use engine::matching::SearchOptions;
use engine::print::Markup;

use super::{Panel, Portrait};

impl GalleryMatcher for Panel {
    fn enrolled(&self, gallery: &Gallery, entry: &Entry) -> Result<Portrait, Error> {
        let template = gallery.template(entry.id)?;
        let calibration = Markup { ppi: Some(entry.ppi), ..Markup::default() };
        let whole = match self.needs_pixels() {
            true => Some(WholePrint::of(&gallery.print(entry.id)?, &calibration)?),
            false => None,
        };
        Ok(self.exemplar(template, whole.as_ref())?)
    }

    fn latent(
        &self,
        latent: &Latent,
        analysis: Option<&Analysis>,
        options: &SearchOptions,
    ) -> Result<Portrait, Error> {
        Ok(match latent.print.as_ref().zip(analysis) {
            Some((print, found)) => {
                self.analysed_latent((print, &latent.markup), found, options)?
            }
            None if self.needs_pixels() => return Err(Error::NoImage),
            None => self.bare_latent(&latent.template()?, options)?,
        })
    }
}

impl From<Panel> for PluggedMatcher {
    fn from(panel: Panel) -> Self {
        Self::new(panel)
    }
}
