//! Someone else's work on a mark, shown with this case's own.

use casework::{Change, Comparison, Gyro, MarkId, Work};
use egui::{Color32, Ui, UiBuilder};
use engine::print::Minutia;

use super::paint_markup;
use crate::app::Shell;
use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Drag, Viewer};

/// Two panes of one mark that move together.
#[derive(Default)]
pub struct SecondLook {
    viewers: [Viewer; 2],
    shown: Option<(String, MarkId)>,
}

impl SecondLook {
    /// This case's analysis on the left and `work` on the right, or with `overlaid` both there.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, work: &Work, overlaid: bool) {
        let (Some(picture), Some(original)) =
            (shell.picture(work.mark), shell.picture_with(work.mark, None))
        else {
            return shell.await_picture(ui, work.mark);
        };
        let (case, mark) = (&shell.case, &shell.case.marks[work.mark.0]);
        let shown = Some((case.id.clone(), mark.id));
        if self.shown != shown {
            self.viewers[0].fit(super::extent(case, mark));
            self.shown = shown;
        }
        self.viewers[0].view = super::oriented(self.viewers[0].view, &mark.adjustments);
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_fraction(0.5);
        let mut pane = |viewer: &mut Viewer, name, rect: egui::Rect, picture| {
            let builder = UiBuilder::new().id_salt(name).max_rect(rect.shrink(1.0));
            viewer.show(&mut ui.new_child(builder), name, picture, Drag::Pans)
        };
        let [first, second] = &mut self.viewers;
        let ours = pane(first, "First analysis", left, &picture);
        second.set_view(first.view);
        let theirs = pane(second, "Second analysis", right, &original);
        if second.moved() {
            first.set_view(second.view);
        }

        paint_markup(&ours, mark.markup(), |minutia| case.gyro(mark.id, minutia));
        paint_pairs(&ours, mark.comparisons.values());
        let examiner =
            case.opinion(mark.id).map_or(&case.examiner, |signed| &signed.stamp.examiner);
        let steps = mark.adjustments.steps().join(", ");
        let badges = [(examiner.as_str(), Color32::WHITE), (&steps, ink::YELLOW)];
        ours.badges(badges.into_iter().filter(|badge| !badge.0.is_empty()));

        if overlaid {
            mark.markup()
                .minutiae
                .iter()
                .for_each(|minutia| theirs.ring(minutia.at, 9.0, ink::PURPLE));
        }
        let gyro = |each: &Minutia| {
            if work.late.contains(&Change::Added(*each)) { Gyro::Orange } else { Gyro::of(each) }
        };
        paint_markup(&theirs, &work.findings.markup, gyro);
        paint_pairs(&theirs, work.comparisons.values());
        let key = format!("Rings: {examiner}");
        theirs.badges(
            [(work.examiner.as_str(), Color32::WHITE)]
                .into_iter()
                .chain(overlaid.then_some((&*key, ink::PURPLE))),
        );
        if let Some(ppi) = case.ppi(mark) {
            ours.scale_bar(ppi);
        }
    }
}

/// The features that were paired for the conclusion nearest to identification.
fn paint_pairs<'a>(canvas: &Canvas, comparisons: impl Iterator<Item = &'a Comparison>) {
    let strongest = comparisons.max_by_key(|comparison| comparison.conclusion);
    for (number, pair) in (1..).zip(strongest.iter().flat_map(|comparison| &comparison.pairs)) {
        canvas.dot(pair.mark, 2.5, Color32::WHITE);
        canvas.label(pair.mark, &number.to_string(), Color32::WHITE);
    }
}
