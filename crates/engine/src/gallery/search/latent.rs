//! What is searched: a marked image, or minutiae alone.

use std::path::Path;

use crate::analysis::{self, Analyser, Analysis, Params};
use crate::formats::{self, Item};
use crate::gallery::{Error, Guidance};
use crate::geometry::Point;
use crate::matching::Template;
use crate::print::{ANALYSIS_PPI, Markup, Minutia, Print};
use crate::progress::Progress;

#[derive(Debug, Clone)]
pub struct Latent {
    pub name: String,
    /// `None` for markup that came without an image.
    pub print: Option<Print>,
    pub markup: Markup,
    pub guidance: Guidance,
}

impl From<Item> for Latent {
    fn from(item: Item) -> Self {
        Self {
            guidance: Guidance::of(&item),
            name: item.name,
            print: item.print,
            markup: item.markup,
        }
    }
}

impl Latent {
    /// The latents in a file, with their markup; never none.
    pub fn open(path: &Path, given_ppi: Option<f32>) -> Result<Vec<Self>, Error> {
        Ok(Self::items(path, given_ppi)?.into_iter().map(Self::from).collect())
    }

    /// As [`Self::open`], with all that the file says about each.
    pub fn items(path: &Path, given_ppi: Option<f32>) -> Result<Vec<Item>, Error> {
        let mut items = formats::load(path, given_ppi)?;
        // A transaction that has latents may carry exemplars for comparison too.
        if items.iter().any(|item| item.latent) {
            items = Item::keep(items, |item| item.latent);
        }
        for item in &mut items {
            let account = Guidance::of(item).account();
            item.warnings.extend(account.map(|account| format!("a search follows {account}")));
        }
        Ok(items)
    }

    /// The image's width and height, in flat pixels.
    pub fn size(&self) -> Point {
        self.print.as_ref().map(|print| print.flat_size(&self.markup)).unwrap_or_default()
    }

    pub fn analyse(&self, params: &Params, progress: &Progress) -> Result<Analysis, Error> {
        let print = self.print.clone().ok_or(Error::NoImage)?;
        Ok(Analyser::new(print).analyse(&self.markup, params, progress)?)
    }

    /// The same print in an exemplar's role.
    pub fn template(&self) -> Result<Template, analysis::Error> {
        match &self.print {
            Some(print) => Template::extract(print, &self.markup),
            None => Template::from_minutiae(bare_minutiae(&self.markup)),
        }
    }
}

/// The minutiae of markup that has no image, in analysis pixels.
pub(crate) fn bare_minutiae(markup: &Markup) -> Vec<Minutia> {
    let zoom = markup.ppi.map_or(1.0, |ppi| ANALYSIS_PPI / ppi);
    markup.map(|at| at * zoom).minutiae
}
