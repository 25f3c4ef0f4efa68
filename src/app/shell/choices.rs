//! The hypothesis that the examiner has chosen for each mark.

use std::collections::BTreeMap;

use casework::{Case, MarkId};
use engine::analysis::Params;
use engine::gallery::SearchRequest;
use engine::print::Markup;

/// All that a mark's hypotheses are made from. A choice among them lapses when this changes.
type Basis = (Markup, Params);

#[derive(Default)]
pub struct Choices {
    /// The mark that the request's choice is about.
    current: Option<(MarkId, Basis)>,
    chosen: BTreeMap<MarkId, (Basis, usize)>,
}

fn basis(case: &Case, mark: MarkId, params: &Params) -> Option<Basis> {
    let (minutiae, no_minutiae) = Default::default();
    let markup = case.mark(mark).ok()?.markup().clone();
    Some((Markup { minutiae, no_minutiae, ..markup }, params.clone()))
}

impl Choices {
    /// Keeps the choice that `request` holds, and puts that of `mark` in its place.
    pub fn follow(&mut self, case: &Case, mark: Option<MarkId>, request: &mut SearchRequest) {
        if let Some((mark, basis)) = self.current.take() {
            match request.options.hypothesis {
                Some(index) => self.chosen.insert(mark, (basis, index)),
                None => self.chosen.remove(&mark),
            };
        }
        let params = &request.params;
        self.chosen.retain(|&mark, (then, _)| basis(case, mark, params).as_ref() == Some(then));
        self.current = mark.and_then(|mark| Some((mark, basis(case, mark, params)?)));
        request.options.hypothesis = mark.and_then(|mark| Some(self.chosen.get(&mark)?.1));
    }

    pub fn all(&self) -> BTreeMap<MarkId, usize> {
        self.chosen.iter().map(|(&mark, &(_, index))| (mark, index)).collect()
    }
}
