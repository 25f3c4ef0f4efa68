//! A case's marks as the darkroom leaves them.

use engine::darkroom;
use engine::formats::{self, ImageFormat};
use engine::print::{Flattening, Step};

use crate::{Alignment, Case, Error, Mark, MarkId, Pair, Record};

/// What became of the steps, in words. Those that stayed as they were are not told again.
pub(super) fn account_of_change(before: &[Step], after: &[Step]) -> String {
    let [before, after] = [before, after].map(Step::in_force);
    let (mut gone, mut new) = (before.clone(), after.clone());
    new.retain(|step| gone.iter().position(|old| old == step).map(|at| gone.remove(at)).is_none());
    let name = |step: &Step| step.apply.name().to_lowercase();
    let mut changes = Vec::new();
    for step in &new {
        let replaced =
            gone.iter().position(|old| name(old) == name(step)).map(|at| gone.remove(at));
        changes.push(name(step) + if replaced.is_some() { " changed" } else { " added" });
    }
    changes.extend(gone.into_iter().map(|step| name(step) + " taken out"));
    if before == after {
        changes.push("no change to the steps that are on".into());
    } else if changes.is_empty() {
        let order: Vec<_> = after.into_iter().map(name).collect();
        changes.push(format!("steps put in the order {}", order.join(", ")));
    }
    let values: String = new.iter().map(|step| format!("; {step}")).collect();
    format!("Darkroom: {}{values}", changes.join(", "))
}

impl Record {
    /// What the mark's steps of geometry do.
    pub fn flattening(&self, mark: &Mark) -> Flattening {
        let original = &self.originals[mark.image.0];
        Flattening::of(mark.markup(), original.scale, original.size)
    }

    /// [`Alignment::fit`] for two marks as they are shown.
    pub fn alignment(&self, ids: [MarkId; 2], pairs: &[Pair]) -> Option<Alignment> {
        let [mark, exemplar] = [self.mark(ids[0]).ok()?, self.mark(ids[1]).ok()?];
        let [ours, theirs] = [mark, exemplar].map(|each| self.flattening(each));
        let flat = |pair: &Pair| Pair::new(ours.flat(pair.mark), theirs.flat(pair.exemplar));
        let pairs: Vec<_> = pairs.iter().map(flat).collect();
        let Alignment { anchor, rotation } =
            Alignment::fit(&pairs, &mark.adjustments, &exemplar.adjustments)?;
        let anchor = Pair::new(ours.original(anchor.mark), theirs.original(anchor.exemplar));
        Some(Alignment { anchor, rotation })
    }
}

impl Case {
    /// A PNG of the mark as it is shown, cropped, at 1:1, with a scale bar and its recipe.
    pub fn exhibit(&self, id: MarkId) -> Result<Vec<u8>, Error> {
        let mark = self.mark(id)?;
        let mut processed = darkroom::processed(&self.source(id)?, mark.markup(), None)?;
        let elsewhere =
            mark.processed.iter().map(|copy| format!("in another program: {}", copy.how));
        processed.recipe.splice(0..0, elsewhere);
        let kind = if self.is_practice() { ", a generated print" } else { "" };
        let sha256 = self.original(mark.image)?.sha256.short();
        let title = format!("{}{kind}. The original's SHA-256 begins {sha256}.", mark.label);
        let picture = darkroom::exhibit(&processed, &title);
        Ok(formats::encode_image(ImageFormat::Png, &picture, Some(processed.ppi))?)
    }
}
