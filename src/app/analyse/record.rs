//! Entering markup in the case, with the view that it was made on.

use std::sync::Arc;

use super::Analyse;
use super::editor::{Editor, Outcome};
use crate::analysis::{Analyser, Params};
use crate::app::{Shell, workbench};
use crate::casework::{Adjustments, Edit, Mark, View};
use crate::geometry::Point;
use crate::print::{ANALYSIS_PPI, Markup, Print, Scale, ScaleSource};
use crate::progress::Progress;

impl Analyse {
    pub(super) fn carry_out(&mut self, outcome: Outcome, shell: &mut Shell, mark: &Mark) {
        let (markup, view) = match outcome {
            Outcome::Panned(delta) => {
                self.viewer.pan(delta);
                return shell.ctx.request_repaint();
            }
            Outcome::Measured(pixels) => {
                self.editor = Editor::default();
                self.calibration.ask_length(pixels);
                return shell.ctx.request_repaint();
            }
            Outcome::Accepted(markup) => (markup, View::Machine),
            Outcome::Marked(markup) if self.showed_ridges => (markup, View::Enhanced),
            Outcome::Marked(markup) if mark.processed.is_some() => (markup, View::Processed),
            Outcome::Marked(markup) if mark.adjustments.tones() != Adjustments::default() => {
                (markup, View::Adjusted)
            }
            Outcome::Marked(markup) => (markup, View::Original),
        };
        let placed =
            markup.minutiae.iter().any(|minutia| mark.findings.placement(minutia.at).is_none());
        if placed && self.showed_ridges {
            self.rely_on_ridges(shell, mark);
        }
        shell.edit(mark.id, Edit::Markup { markup, view });
    }

    /// Keeps the chosen hypothesis's synthesised ridges in the case.
    pub(super) fn rely_on_ridges(&self, shell: &mut Shell, mark: &Mark) -> Option<()> {
        let index = shell.options.hypothesis.unwrap_or(0);
        let hypothesis = shell.workbench.latest()?.analysis.hypotheses.get(index)?;
        let bounds = hypothesis.ridges.clarity.bounds();
        let print = Print {
            name: format!("{}-enhanced", mark.label),
            pixels: Arc::new(hypothesis.enhanced_image(bounds).into()),
            scale: Scale::new(ANALYSIS_PPI, ScaleSource::File),
        };
        let Point { x, y } = bounds.min;
        let params = ron::to_string(&shell.params).unwrap_or_default();
        let parameters =
            format!("hypothesis {}, top left at ({x}, {y}) at 500 ppi, {params}", index + 1);
        shell.messages.report(shell.case.rely_on(mark.id, print, parameters))
    }
}

/// Fills in what the examiner has not marked. What is marked stands.
pub fn propose(shell: &mut Shell, mark: &Mark) {
    let (case, id, ready) = (shell.case.clone(), mark.id, shell.analysis());
    let (case_id, markup, params): (_, _, Params) =
        (case.id.clone(), mark.markup().clone(), shell.params.clone());
    let work = move || -> Result<Markup, workbench::Error> {
        Ok(match ready {
            Some(analysis) => analysis.proposed_markup(),
            None => Analyser::new(case.print(id)?)
                .analyse(&markup, &params, &Progress::default())?
                .proposed_markup(),
        })
    };
    shell.spawn("Proposing markup", work, move |shell, proposal| {
        let Some(mark) = shell.case.mark(id).ok().filter(|_| shell.case.id == case_id) else {
            return;
        };
        let mut markup = mark.markup().clone();
        for (own, proposed) in [
            (&mut markup.roi.0, proposal.roi.0),
            (&mut markup.cores, proposal.cores),
            (&mut markup.deltas, proposal.deltas),
        ] {
            if own.is_empty() {
                *own = proposed;
            }
        }
        if markup == *mark.markup() {
            shell.messages.info(
                "Nothing to add to your markup. Delete a part of it to have that part proposed.",
            );
        } else {
            shell.edit(id, Edit::Markup { markup, view: View::Machine });
        }
    });
}
