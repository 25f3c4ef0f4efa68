//! Kristensen's (2010) search: a trained classifier puts each print in a bin, and a probe is
//! compared only with the prints of its own.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::analysis::{self, WholePrint};
use crate::gallery::extractor::stamp;
use crate::gallery::{Coder, Error, Filter, Gallery, Latent, PrintId};
use crate::learn::Stored;
use crate::pattern::ClassModel;
use crate::print::{Markup, PatternClass, Print};
use crate::progress::Progress;

/// With fewer square pixels of ridges than a FingerCode's disc, 116 mm², a print has no bin.
const LEAST_AREA: f32 = 45_000.0;
/// With more, it is a slap, card or palm.
const MOST_AREA: f32 = 600_000.0;

/// A trained classifier, as a request holds it.
#[derive(Debug, Clone)]
pub struct BinModel {
    model: Arc<ClassModel>,
    stamp: i64,
}

/// The bins of a trained classifier that one latent is searched in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    /// Empty if the classifier rejected the latent, so that every print stays in.
    pub classes: Vec<PatternClass>,
    /// The prints of the other bins.
    pub(in crate::gallery) others: Vec<PrintId>,
}

impl From<ClassModel> for BinModel {
    fn from(model: ClassModel) -> Self {
        Self { stamp: stamp(&[&model.to_bytes()]), model: Arc::new(model) }
    }
}

impl BinModel {
    fn class_of(&self, print: &Print, markup: &Markup) -> Result<Option<PatternClass>, Error> {
        let whole = match WholePrint::of(print, markup) {
            Err(analysis::Error::TooLittle) => return Ok(None),
            whole => whole?,
        };
        let area = whole.flow.map(|_, &vector| vector != [0.0; 2]).area();
        let is_finger = (LEAST_AREA..MOST_AREA).contains(&area);
        let description = is_finger.then(|| self.model.design().study(&whole, print, markup));
        Ok(description.transpose()?.flatten().map(|found| self.model.decide(&found).class))
    }

    /// The latent's class and, if it may be `mirrored`, that of its mirror image.
    pub(super) fn classes(
        &self,
        latent: &Latent,
        mirrored: bool,
    ) -> Result<Vec<PatternClass>, Error> {
        use PatternClass::{LeftLoop, RightLoop};
        let class = latent.print.as_ref().map(|print| self.class_of(print, &latent.markup));
        Ok(match class.transpose()?.flatten() {
            Some(LeftLoop | RightLoop) if mirrored => vec![LeftLoop, RightLoop],
            class => class.into_iter().collect(),
        })
    }
}

impl Coder for BinModel {
    fn name(&self) -> &'static str {
        "class"
    }

    fn stamp(&self) -> i64 {
        self.stamp
    }

    fn code(&self, print: &Print, markup: &Markup) -> Result<Vec<u8>, Error> {
        Ok(self.class_of(print, markup)?.map(|class| class as u8).into_iter().collect())
    }
}

/// The class of each print that has one. The others are in every bin.
#[derive(Clone)]
pub(super) struct Bins(Arc<[(PrintId, PatternClass)]>);

impl Bins {
    pub fn read(
        gallery: &Gallery,
        model: &BinModel,
        filter: &Filter,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let entries = gallery.entries(filter, 0, gallery.count(filter)?)?;
        gallery.store_codes(&entries, model, progress)?;
        progress.start(entries.len());
        let class = |id| {
            let code = gallery.code(id, model).ok()?;
            Some((id, *PatternClass::ALL.get(usize::from(*code.first()?))?))
        };
        let classes = entries.par_iter().map(|entry| progress.step(|| class(entry.id)));
        Ok(Self(classes.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()))
    }

    pub fn of(&self, classes: &[PatternClass]) -> Bin {
        let others = self.0.iter().filter(|(_, own)| !classes.is_empty() && !classes.contains(own));
        Bin { classes: classes.to_vec(), others: others.map(|print| print.0).collect() }
    }
}

impl std::fmt::Display for Bin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let letters: Vec<String> = self.classes.iter().map(|c| c.letter().to_string()).collect();
        match letters.join(" or ").as_str() {
            "" => formatter.write_str("any class, as the trained classifier gave the latent none"),
            letters => write!(formatter, "class {letters} by the trained classifier, or no class"),
        }
    }
}
