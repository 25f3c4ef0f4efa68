//! A panel as the engine's search takes it.

use engine::analysis::{self, Analysis, Exemplar, WholePrint};
use engine::gallery::{Coder, Entry, Error, Gallery, GalleryMatcher, Latent, PluggedMatcher};
use engine::learn::Stored;
use engine::matching::SearchOptions;
use engine::print::{Markup, Print};
use engine::progress::Progress;

use super::{Bank, MatcherKind, Panel, Portrait, PublishedCode};

/// Makes one kind of code for a gallery to store.
struct Encoding<C>(fn(&Print, &Markup) -> Result<C, analysis::Error>);

const BANK: Encoding<Bank> = Encoding(|print, markup| {
    Bank::of(&Exemplar::read(print, markup)?.ridges).ok_or(analysis::Error::TooLittle)
});
const PUBLISHED: Encoding<PublishedCode> =
    Encoding(|print, markup| Ok(PublishedCode::of(&WholePrint::of(print, markup)?)?));

impl<C: Stored> Coder for Encoding<C> {
    fn name(&self) -> &'static str {
        C::KIND
    }

    fn stamp(&self) -> i64 {
        C::VERSION.into()
    }

    fn code(&self, print: &Print, markup: &Markup) -> Result<Vec<u8>, Error> {
        Ok(self.0(print, markup)?.to_bytes())
    }
}

impl<C: Stored> Encoding<C> {
    fn of(&self, gallery: &Gallery, entry: &Entry) -> Result<C, Error> {
        Ok(C::from_bytes(&gallery.code(entry.id, self)?).map_err(analysis::Error::from)?)
    }
}

impl GalleryMatcher for Panel {
    fn prepare(
        &self,
        gallery: &Gallery,
        entries: &[Entry],
        progress: &Progress,
    ) -> Result<(), Error> {
        if self.has(MatcherKind::Fingercode) {
            gallery.store_codes(entries, &BANK, progress)?;
        }
        if self.has(MatcherKind::FingercodePublished) {
            gallery.store_codes(entries, &PUBLISHED, progress)?;
        }
        Ok(())
    }

    fn enrolled(&self, gallery: &Gallery, entry: &Entry) -> Result<Portrait, Error> {
        let mut portrait = self.exemplar(gallery.template(entry.id)?);
        if self.has(MatcherKind::Fingercode) {
            portrait.codes.push(BANK.of(gallery, entry)?.into());
        }
        if self.has(MatcherKind::FingercodePublished) {
            portrait.published.push(PUBLISHED.of(gallery, entry)?);
        }
        Ok(portrait)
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
