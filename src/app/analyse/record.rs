//! Entering markup in the case, with the view that it was made on.

use std::sync::Arc;

use casework::{Aid, Edit, Error, Evidence, Mark, View};
use engine::analysis::{Analyser, Analysis, Params};
use engine::geometry::Point;
use engine::print::{ANALYSIS_PPI, Print, Scale, ScaleSource};
use engine::progress::Progress;

use super::Analyse;
use super::editor::{Editor, Outcome};
use crate::app::{Shell, workbench};

impl Analyse {
    pub(super) fn carry_out(&mut self, outcome: Outcome, shell: &mut Shell, mark: &Mark) {
        let (markup, view) = match outcome {
            Outcome::Panned(delta) => {
                self.viewer.pan(delta);
                return shell.ctx.request_repaint();
            }
            Outcome::Measured(ends) => {
                (self.editor, self.tab) = (Editor::default(), super::Tab::Darkroom);
                self.calibration.ask_length(ends);
                return shell.ctx.request_repaint();
            }
            Outcome::Accepted(markup) => (markup, View::Machine),
            Outcome::Marked(markup) if self.showed_ridges => (markup, View::Enhanced),
            Outcome::Marked(markup) if mark.processed.is_some() => (markup, View::Processed),
            Outcome::Marked(markup) if mark.markup().steps.iter().any(|step| !step.off) => {
                (markup, View::Adjusted)
            }
            Outcome::Marked(markup) => (markup, View::Original),
        };
        let placed =
            markup.minutiae.iter().any(|minutia| mark.findings.placement(minutia.at).is_none());
        if placed && self.showed_ridges {
            rely_on_ridges(shell, mark);
        }
        shell.messages.report(shell.case.redraw(mark.id, markup, view));
        shell.ctx.request_repaint();
    }
}

/// Keeps the chosen hypothesis's synthesised ridges in the case.
pub fn rely_on_ridges(shell: &mut Shell, mark: &Mark) -> Option<()> {
    let (id, name) = (mark.id, format!("{}-enhanced", mark.label));
    let index = shell.request.options.hypothesis.unwrap_or(0);
    let (analysis, params) =
        (shell.workbench.latest()?.analysis.clone(), shell.request.params.clone());
    let draw = move || {
        let hypothesis = analysis.hypotheses.get(index).ok_or(Error::Missing("hypothesis"))?;
        let bounds = hypothesis.ridges.clarity.bounds();
        let pixels = Arc::new(hypothesis.enhanced_image(bounds).into());
        let print = Print { name, pixels, scale: Scale::new(ANALYSIS_PPI, ScaleSource::File) };
        let (Point { x, y }, params) = (bounds.min, ron::to_string(&params)?);
        let how = format!("hypothesis {}, top left at ({x}, {y}) at 500 ppi, {params}", index + 1);
        Ok((Evidence::of_print(print)?, how))
    };
    shell.spawn_on_case("Keeping the enhanced ridges", draw, move |shell, (ridges, how)| {
        shell.messages.report(shell.case.rely_on(id, ridges, how));
    });
    Some(())
}

/// Fills in what the examiner has not marked. What is marked stands.
pub fn propose(shell: &mut Shell, mark: &Mark) {
    let (case, id, ready) = (shell.case.clone(), mark.id, shell.analysis());
    let (case_id, markup, params): (_, _, Params) =
        (case.id.clone(), mark.markup().clone(), shell.request.params.clone());
    let work = move || -> Result<Arc<Analysis>, workbench::Error> {
        let analyse = || {
            Analyser::new(case.print(id)?)
                .analyse(&markup, &params, &Progress::default())
                .map_err(workbench::Error::from)
        };
        ready.map_or_else(|| analyse().map(Arc::new), Ok)
    };
    shell.spawn("Proposing markup", work, move |shell, analysis| {
        let Some(mark) = shell.case.mark(id).ok().filter(|_| shell.case.id == case_id) else {
            return;
        };
        let markup = shell.case.completed_markup(mark, &analysis);
        let is_bare = mark.markup().roi.is_empty();
        let (found, is_new) = (shell.case.unclaimed(mark, &analysis).len(), markup != *mark.markup());
        let remark = match (markup.roi.is_empty(), is_new) {
            (true, _) if found > 1 => Some("No outline is proposed, since marks seem to cross here. Draw one (F), or choose among the marks.".into()),
            (true, _) => Some("No further mark was found on this image. Outline it yourself (F).".into()),
            (_, false) => Some("Nothing to add to your markup. Delete a part of it to have that part proposed.".into()),
            _ => (is_bare && found > 1).then(|| format!("This is the clearest of {found} marks that the image seems to hold. Undo to choose among them.")),
        };
        if is_new {
            shell.disclose(id, Aid::Proposals);
            shell.edit(id, Edit::Markup { markup, view: View::Machine });
        }
        remark.into_iter().for_each(|remark: String| shell.messages.info(remark));
    });
}
