//! A print together with the file that it was enrolled from.

use std::sync::Arc;

use super::{Error, Gallery, PrintId};
use crate::formats::Item;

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
        let (item, recipe) = record.reopen()?;
        let part = recipe.crop.is_none().then_some(recipe.item);
        Ok(Source { original: record.original, part, item })
    }
}
