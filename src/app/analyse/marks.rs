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
/// to see the marks. Once they are `shown` with their letters, any can be `left_out`.
pub fn offer(
    ui: &mut Ui,
    shell: &mut Shell,
    mark: &Mark,
    shown: bool,
    left_out: &mut Vec<usize>,
) -> bool {
    if shell.case.purpose.is_handout() || shell.case.withholds_help(mark.id) {
        return false;
    }
    let analysis = shell.analysis();
    let found = analysis.as_ref().map_or(Vec::new(), |it| shell.case.unclaimed(mark, it));
    let (Some(analysis), &[first, _, ..]) = (analysis, &found[..]) else {
        // Another outline makes other marks of the same letters.
        left_out.clear();
        offer_hand(ui, shell, mark);
        return false;
    };
    let count = found.len();
    let text = match analysis.marks[first].crossed_by.filter(|_| count == 2) {
        Some(_) => "Two marks seem to cross each other.".into(),
        None => format!("This image seems to hold {count} marks."),
    };
    widgets::card(ui, |ui| {
        ui.label(text);
        if shown {
            ui.horizontal_wrapped(|ui| found.iter().for_each(|&it| tick(ui, it, left_out)));
        }
        let chosen = found.iter().filter(|it| !left_out.contains(it)).count();
        let text = match chosen {
            1 => "Make it the only mark".into(),
            _ => format!("Make them {chosen} marks"),
        };
        ui.horizontal(|ui| {
            if ui.add_enabled(chosen > 0, egui::Button::new(text)).clicked() {
                shell.disclose(mark.id, Aid::Proposals);
                shell.messages.report(shell.case.take_marks(mark.id, &analysis, left_out));
            }
            !shown && ui.button("Show them").on_hover_text("And choose among them").clicked()
        })
        .inner
    })
}

fn tick(ui: &mut Ui, found: usize, left_out: &mut Vec<usize>) {
    let (letter, mut is_ticked) = (mark_letter(found), !left_out.contains(&found));
    if ui.checkbox(&mut is_ticked, &letter).accessible_name(format!("Make mark {letter}")).changed()
    {
        left_out.retain(|&other| other != found);
        left_out.extend((!is_ticked).then_some(found));
    }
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
