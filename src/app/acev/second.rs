//! Someone else's work on a mark, shown with this case's own.

use casework::{Adjustments, Case, Comparison, Mark, MarkId, Pair, Pairing, Side, Work};
use egui::{Color32, Rect, Ui, UiBuilder};
use engine::geometry::{Bounds, Point};
use engine::print::ANALYSIS_PPI;

use super::paint_markup;
use crate::app::Shell;
use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Drag, Picture, Viewer};

/// Two panes of one mark that move together, above two of an exemplar.
#[derive(Default)]
pub struct SecondLook {
    marks: [Viewer; 2],
    exemplars: [Viewer; 2],
    shown: Option<(String, MarkId, Option<MarkId>)>,
}

impl SecondLook {
    /// This case's analysis on the left and `work` on the right, or with `overlaid` both there.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, work: &Work, overlaid: bool) {
        let Some([ours, theirs]) = self.analyses(ui, shell, work, None) else { return };
        let mark = first_mark(&shell.case, work);
        for (canvas, all) in [(&ours, &mark.comparisons), (&theirs, &work.comparisons)] {
            let strongest = all.values().max_by_key(|comparison| comparison.conclusion);
            strongest.inspect(|it| paint_comparison(canvas, Side::Mark, it, |_| Pairing::Shared));
        }
        if overlaid {
            mark.markup().minutiae.iter().for_each(|each| theirs.ring(each.at, 9.0, ink::PURPLE));
        }
        let key = format!("Rings: {}", first_examiner(&shell.case, work));
        let key = overlaid.then_some((&*key, ink::PURPLE));
        theirs.badges([(work.examiner.as_str(), Color32::WHITE)].into_iter().chain(key));
    }

    /// Both examiners' comparisons with one print, on the mark and on the print.
    pub fn comparisons(&mut self, ui: &mut Ui, shell: &mut Shell, work: &Work, against: MarkId) {
        let Some(picture) = shell.picture(against) else { return shell.await_picture(ui, against) };
        let is_new = self.shown != Some((shell.case.id.clone(), work.mark, Some(against)));
        let Some(on_mark) = self.analyses(ui, shell, work, Some(against)) else { return };
        let case = &shell.case;
        let (mark, print) = (first_mark(case, work), &case.marks[against.0]);
        let both = [&mark.comparisons, &work.comparisons]
            .map(|all| all.get(&against).cloned().unwrap_or_default());
        let ppi = [mark, print].map(|each| case.ppi(each).unwrap_or(ANALYSIS_PPI));
        if is_new {
            let room = Point::new(0.1, 0.1) * ppi[1];
            let paired =
                Bounds::around(both.iter().flat_map(|it| &it.pairs).map(|pair| pair.exemplar));
            let paired = paired.map(|it| Bounds { min: it.min - room, max: it.max + room });
            self.exemplars[0].fit(paired.unwrap_or(picture.bounds()));
        }
        let (_, below) = ui.available_rect_before_wrap().split_top_bottom_at_fraction(0.5);
        let display = both[0].exemplar_display(&mark.adjustments, &print.adjustments);
        let names = ["First comparison", "Second comparison"];
        let on_print = panes(ui, &mut self.exemplars, below, names, [&picture; 2], &display);
        for (index, comparison) in both.iter().enumerate() {
            let pairing = |pair: &Pair| Pairing::of(pair, &both[1 - index].pairs, ppi);
            paint_comparison(&on_mark[index], Side::Mark, comparison, pairing);
            paint_comparison(&on_print[index], Side::Exemplar, comparison, pairing);
            let said = comparison.conclusion.map_or("No conclusion".into(), |it| it.to_string());
            let key = [
                (Pairing::Alone, "ring: only here"),
                (Pairing::Conflicting, "two rings: paired otherwise"),
            ];
            let key = key
                .into_iter()
                .filter(|it| comparison.pairs.iter().any(|pair| pairing(pair) == it.0));
            let key = key.map(|(pairing, text)| (text, tint(pairing)));
            let reshaped = picture.flattening().notice().map(|notice| (notice, ink::ORANGE));
            let badges = [(said.as_str(), Color32::WHITE)].into_iter().chain(reshaped).chain(key);
            on_print[index].badges(badges);
        }
        on_mark[1].badges([(work.examiner.as_str(), Color32::WHITE)]);
        on_print[0].scale_bar(ppi[1]);
    }

    /// The mark under each analysis. It leaves the lower half free if there is a print to go there.
    fn analyses(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        work: &Work,
        against: Option<MarkId>,
    ) -> Option<[Canvas; 2]> {
        let Some((picture, original)) =
            shell.picture(work.mark).zip(shell.picture_with(work.mark, None))
        else {
            shell.await_picture(ui, work.mark);
            return None;
        };
        let case = &shell.case;
        let (mark, display) = (first_mark(case, work), case.marks[work.mark.0].adjustments);
        let shown = Some((case.id.clone(), mark.id, against));
        if self.shown != shown {
            self.marks[0].fit(super::extent(case, mark));
            self.shown = shown;
        }
        let share = if against.is_some() { 0.5 } else { 1.0 };
        let (above, _) = ui.available_rect_before_wrap().split_top_bottom_at_fraction(share);
        let names = ["First analysis", "Second analysis"];
        let [ours, theirs] =
            panes(ui, &mut self.marks, above, names, [&picture, &original], &display);

        let opacity = if against.is_some() { 0.45 } else { 1.0 };
        paint_markup(&ours.faded(opacity), mark.markup(), |minutia| case.gyro(mark, minutia));
        paint_markup(&theirs.faded(opacity), &work.findings.markup, |minutia| work.gyro(minutia));
        let steps = display.captions(&case.marks[work.mark.0].markup().steps).join(", ");
        let badges = [(first_examiner(case, work), Color32::WHITE), (&steps, ink::YELLOW)];
        ours.badges(badges.into_iter().filter(|badge| !badge.0.is_empty()));
        if let Some(ppi) = case.ppi(mark) {
            ours.scale_bar(ppi);
        }
        Some([ours, theirs])
    }
}

/// The mark as it was sent for verification, or else as it is.
fn first_mark<'a>(case: &'a Case, work: &Work) -> &'a Mark {
    case.sent_opinion(work).map_or(&case.marks[work.mark.0], |sent| &sent.examined)
}

fn first_examiner<'a>(case: &'a Case, work: &Work) -> &'a str {
    let opinion = case.sent_opinion(work).or(case.opinion(work.mark));
    opinion.map_or(&case.examiner, |signed| &signed.stamp.examiner)
}

/// Two panes side by side in `rect` that move together.
fn panes(
    ui: &mut Ui,
    [first, second]: &mut [Viewer; 2],
    rect: Rect,
    names: [&str; 2],
    pictures: [&Picture; 2],
    display: &Adjustments,
) -> [Canvas; 2] {
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    let mut pane = |viewer: &mut Viewer, index: usize, rect: Rect| {
        let builder = UiBuilder::new().id_salt(names[index]).max_rect(rect.shrink(1.0));
        viewer.show(&mut ui.new_child(builder), names[index], pictures[index], Drag::Pans)
    };
    first.view = super::oriented(first.view, display);
    let ours = pane(first, 0, left);
    second.set_view(first.view);
    let theirs = pane(second, 1, right);
    if second.moved() {
        first.set_view(second.view);
    }
    [ours, theirs]
}

fn tint(pairing: Pairing) -> Color32 {
    match pairing {
        Pairing::Shared => Color32::WHITE,
        Pairing::Alone => ink::YELLOW,
        Pairing::Conflicting => ink::VERMILION,
    }
}

fn paint_comparison(
    canvas: &Canvas,
    side: Side,
    comparison: &Comparison,
    pairing: impl Fn(&Pair) -> Pairing,
) {
    let mut labels = Vec::new();
    for (number, pair) in (1..).zip(&comparison.pairs) {
        let (at, pairing) = (pair.on(side), pairing(pair));
        let rings = [6.0, 10.0].into_iter().take(pairing as usize);
        rings.for_each(|radius| canvas.ring(at, radius, tint(pairing)));
        canvas.dot(at, 2.5, tint(pairing));
        labels.push((at, number.to_string(), tint(pairing)));
    }
    canvas.labels(&labels);
    super::paint_notes(canvas, side, comparison);
}
