//! Several marks on one image: taking them from an analysis, and keeping two that cross in step.

use engine::analysis::{Analysis, mark_letter, touches};
use engine::print::{ANALYSIS_PPI, Markup};

use crate::{Case, Edit, Error, Mark, MarkId, View};

impl Case {
    /// The other latents on the same image.
    pub fn siblings<'a>(&'a self, mark: &'a Mark) -> impl Iterator<Item = &'a Mark> {
        self.latents().filter(|other| other.image == mark.image && other.id != mark.id)
    }

    /// The marks that `analysis` found on a mark's image, less those that a sibling has outlined.
    pub fn unclaimed(&self, mark: &Mark, analysis: &Analysis) -> Vec<usize> {
        let is_free = |&found: &usize| {
            let middle = analysis.in_image(analysis.marks[found].middle());
            !mark.markup().roi.is_empty()
                || self.siblings(mark).all(|other| !other.markup().roi.contains(middle))
        };
        (0..analysis.marks.len()).filter(is_free).collect()
    }

    /// The markup with the software's proposals for what the examiner has not marked.
    pub fn completed_markup(&self, mark: &Mark, analysis: &Analysis) -> Markup {
        let mut markup = mark.markup().clone();
        let Some(&found) = self.unclaimed(mark, analysis).first() else { return markup };
        let mut proposal = analysis.proposed_markup(found);
        // Half of a separation is no outline, and it takes an action of its own.
        proposal.roi.0.retain(|_| proposal.crossing.is_none());
        for (own, proposed) in [
            (&mut markup.roi.0, proposal.roi.0),
            (&mut markup.cores, proposal.cores),
            (&mut markup.deltas, proposal.deltas),
        ] {
            if own.is_empty() {
                *own = proposed;
            }
        }
        markup
    }

    /// Makes each unclaimed mark of `analysis` a mark of the case, labelled with its letter, unless it
    /// is `left_out`. Mark `id` keeps the examiner's features, and becomes the one that holds most of them.
    pub fn take_marks(
        &mut self,
        id: MarkId,
        analysis: &Analysis,
        left_out: &[usize],
    ) -> Result<Vec<MarkId>, Error> {
        let mark = self.mark(id)?.clone();
        let own = mark.markup();
        let found = self.unclaimed(&mark, analysis).into_iter().filter(|it| !left_out.contains(it));
        let found: Vec<_> = found.map(|found| (found, analysis.proposed_markup(found))).collect();
        let held = |(found, proposal): &&(usize, Markup)| {
            let features = own.minutiae.iter().map(|minutia| &minutia.at).chain(&own.cores);
            (features.filter(|&&at| proposal.roi.contains(at)).count(), std::cmp::Reverse(*found))
        };
        let kept = found.iter().max_by_key(held).ok_or(Error::Missing("further mark"))?.0;
        let mut taken = Vec::new();
        for (found, Markup { roi, cores, deltas, crossing, .. }) in found {
            let target = if found == kept { id } else { self.add_mark_beside(id)? };
            let mut markup = Markup { roi, crossing, ..own.clone() };
            if found != kept {
                (markup.minutiae, markup.no_minutiae, markup.strokes) = Default::default();
            }
            if found != kept || (own.cores.is_empty() && own.deltas.is_empty()) {
                (markup.cores, markup.deltas) = (cores, deltas);
            }
            self.edit(target, Edit::Markup { markup, view: View::Machine })?;
            let label = self.free_label(&format!("{} {}", mark.label, mark_letter(found)));
            self.edit(target, Edit::Label(label))?;
            taken.push(target);
        }
        Ok(taken)
    }

    /// Enters new markup. A mark that lies across this one learns of its outline and its strokes.
    pub fn redraw(&mut self, id: MarkId, markup: Markup, view: View) -> Result<(), Error> {
        let before = self.mark(id)?;
        let is_partner = |other: &&Mark| {
            let both = before.markup().crossing.as_ref().zip(other.markup().crossing.as_ref());
            both.is_some_and(|(own, theirs)| own.is_reverse_of(theirs))
        };
        let partner = self.siblings(before).find(is_partner).cloned();
        let theirs = markup
            .crossing
            .as_ref()
            .map(|own| own.reversed(markup.roi.clone(), markup.strokes.clone()));
        self.edit(id, Edit::Markup { markup, view })?;
        match partner.filter(|partner| theirs.is_some() && partner.markup().crossing != theirs) {
            Some(partner) => {
                let markup = Markup { crossing: theirs, ..partner.markup().clone() };
                self.edit(partner.id, Edit::Markup { markup, view })
            }
            None => Ok(()),
        }
    }

    /// The marks that lie with this one as the neighbouring fingers of one touch do, itself included.
    pub fn touch_of(&self, mark: &Mark) -> Option<Vec<MarkId>> {
        let zoom = ANALYSIS_PPI / self.ppi(mark)?;
        let marks: Vec<&Mark> = self.latents().filter(|other| other.image == mark.image).collect();
        let tip = |mark: &&Mark| {
            let region = self.flattening(mark).features(mark.markup()).roi;
            let bounds = region.bounds().filter(|_| mark.markup().crossing.is_none())?;
            let size = bounds.size() * zoom;
            Some((bounds.centre() * zoom, std::f32::consts::FRAC_PI_4 * size.x * size.y))
        };
        let runs = touches(&marks.iter().map(tip).collect::<Vec<_>>()).into_iter();
        let mut runs = runs.map(|run| run.into_iter().map(|at| marks[at].id).collect::<Vec<_>>());
        runs.find(|run| run.contains(&mark.id))
    }
}
