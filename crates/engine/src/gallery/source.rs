//! A print together with the file that it was enrolled from.

use std::sync::Arc;

use super::stored_print::Recipe;
use super::{Error, Gallery, PrintId};
use crate::formats::{self, Item};

pub struct Source {
    /// The file as it was received.
    pub original: Arc<[u8]>,
    /// Which of the file's items it is, from 0; `None` if it is a box on one.
    pub part: Option<usize>,
    /// Under its name in the gallery, and with the scale in force.
    pub item: Item,
}

impl Gallery {
    pub fn source(&self, id: PrintId) -> Result<Source, Error> {
        let record = self.shard_of(id).received(&id)?;
        let recipe: Recipe = ron::from_str(&record.recipe).map_err(Error::damaged)?;
        let name = record.entry.name;
        let items = formats::decode(&name, &record.original, recipe.given_ppi)?;
        let item = items.into_iter().nth(recipe.item);
        let item = item.ok_or_else(|| Error::damaged("a print is missing"))?;
        let print = item.print.as_ref().map(|whole| recipe.cut(&name, whole));
        let part = recipe.crop.is_none().then_some(recipe.item);
        Ok(Source { original: record.original, part, item: Item { name, print, ..item } })
    }
}
