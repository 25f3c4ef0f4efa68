//! The several marks of one image: those that the software finds, and those that the case holds.

use casework::{Aid, Case, Mark};
use egui::{Color32, Ui};
use engine::analysis::mark_letter;
use engine::geometry::Polygon;

use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, widgets};
use crate::app::workbench::Analysed;
use crate::app::{Page, Shell};

const SHARED: Color32 = ink::PURPLE;

/// Offers the marks that were found, or a search of neighbours as a hand. True if the examiner asks
/// to see the marks.
pub fn offer(ui: &mut Ui, shell: &mut Shell, mark: &Mark) -> bool {
    if shell.case.purpose.is_handout() || shell.case.withholds_help(mark.id) {
        return false;
    }
    let analysis = shell.analysis();
    let found = analysis.as_ref().map(|analysis| shell.case.unclaimed(mark, analysis));
    let (Some(analysis), Some([first, _, ..])) = (analysis, found.as_deref()) else {
        offer_hand(ui, shell, mark);
        return false;
    };
    let count = found.as_ref().map_or(0, Vec::len);
    let text = match analysis.marks[*first].crossed_by.filter(|_| count == 2) {
        Some(_) => "Two marks seem to lie across each other.".into(),
        None => format!("This image seems to hold {count} marks."),
    };
    widgets::card(ui, |ui| {
        ui.label(text);
        ui.horizontal(|ui| {
            if widgets::primary(ui, &format!("Make them {count} marks"), true).clicked() {
                shell.disclose(mark.id, Aid::Proposals);
                shell.messages.report(shell.case.take_marks(mark.id, &analysis));
            }
            ui.button("Show them").clicked()
        })
        .inner
    })
}

fn offer_hand(ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
    let Some(touch) = shell.case.touch_of(mark) else { return };
    let purpose = format!("{} marks of this image lie as neighbouring fingers do", touch.len());
    if ui.button("Search with its neighbours as a hand…").on_hover_text(purpose).clicked() {
        shell.wants_hand = Some(touch);
        shell.go(Page::Search);
    }
}

/// Outlines and letters the marks that were found, if there are several.
pub fn paint_found(canvas: &Canvas, analysed: &Analysed) {
    for (index, outline) in analysed.outlines.iter().enumerate() {
        labelled(canvas, outline, &mark_letter(index), ink::YELLOW);
    }
}

/// The case's other marks on this image, and the features that may belong to one of them.
pub fn paint_siblings(canvas: &Canvas, case: &Case, mark: &Mark) {
    for other in case.siblings(mark) {
        labelled(&canvas.faded(0.85), &other.markup().roi, &other.label, Color32::WHITE);
    }
    let markup = mark.markup();
    markup.crossing.iter().for_each(|crossing| canvas.outline(&crossing.outline, SHARED));
    for minutia in markup.minutiae.iter().filter(|minutia| markup.is_shared(minutia.at)) {
        canvas.ring(minutia.at, 11.0, SHARED);
    }
}

/// What must stay in view about a mark that was separated from another.
pub fn caution(ui: &mut Ui, mark: &Mark) {
    if mark.markup().crossing.is_some() {
        let text = "Another mark lies across this one, inside the purple outline. A feature there may \
                    be of either. The separation only aids the search; a flow stroke (S) along this \
                    mark's ridges takes an area from the other.";
        widgets::notice(ui, theme::palette(ui).warning, text);
    }
}

fn labelled(canvas: &Canvas, outline: &Polygon, label: &str, colour: Color32) {
    canvas.outline(outline, colour);
    if let Some(&top) = outline.0.iter().min_by(|a, b| a.y.total_cmp(&b.y)) {
        canvas.label(top, label, colour);
    }
}
