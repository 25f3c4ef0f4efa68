use casework::{
    Adjustments, Annotation, Case, Command, Comparison, Conclusion, Gyro, Mark, MarkId, Side,
    Standing,
};
use egui::{Align2, Button, Color32, FontId, Grid, Key, Response, Ui, vec2};
use engine::geometry::{Bounds, Point};
use engine::print::{Markup, Minutia};

use crate::app::Shell;
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, View, widgets};

/// No conclusion is good or bad news, so none is green or red.
pub fn conclusion_colour(ui: &Ui, conclusion: Conclusion) -> Color32 {
    let palette = theme::palette(ui);
    match conclusion {
        Conclusion::Exclusion | Conclusion::SupportForDifferent => palette.text,
        Conclusion::Inconclusive => palette.warning,
        Conclusion::SupportForSame | Conclusion::Identification => palette.accent,
    }
}

pub fn standing_colour(ui: &Ui, standing: Standing) -> Color32 {
    let palette = theme::palette(ui);
    match standing {
        Standing::Draft => palette.weak,
        Standing::Disputed => palette.error,
        Standing::Unverified | Standing::Unconfirmed => palette.warning,
        Standing::Resolved | Standing::Verified => palette.good,
    }
}

/// Offers the names on a mark's list, for as long as they are withheld.
pub fn reveal_button(ui: &mut Ui, shell: &mut Shell, mark: MarkId) {
    if shell.case.withholds_names(mark) {
        let text =
            if shell.case.is_blind(mark) { "Reveal ranks and names" } else { "Reveal names" };
        if ui.small_button(text).on_hover_text("The journal and the report record this").clicked() {
            shell.apply(Command::Reveal(mark));
        }
    }
}

/// A button across the panel, with its key at the right.
pub fn keyed_button(ui: &mut Ui, text: &str, key: Key, chosen: bool) -> Response {
    let button = Button::new(text).selected(chosen).right_text("").truncate();
    let response = ui.add(button.min_size(vec2(ui.available_width(), 26.0)));
    ui.accesskit_node_builder(response.id, |node| node.set_keyboard_shortcut(key.name()));
    let (at, font) = (response.rect.right_center() - vec2(9.0, 0.0), FontId::proportional(11.5));
    ui.painter().text(at, Align2::RIGHT_CENTER, key.name(), font, theme::palette(ui).weak);
    response
}

/// A row of a list: a name, on as many lines as it needs, over its state, and an aside at the right.
pub fn list_row(
    ui: &mut Ui,
    name: &str,
    state: (&str, Color32),
    aside: &str,
    selected: bool,
) -> Response {
    let (width, colour) = (ui.available_width(), theme::palette(ui).text);
    let title = ui.painter().layout(name.into(), FontId::proportional(13.0), colour, width - 16.0);
    let response =
        widgets::selectable(ui, vec2(width, (title.size().y + 24.0).max(40.0)), name, selected);
    widgets::describe(&response, &format!("{} {aside}", state.0));
    if !ui.is_rect_visible(response.rect) {
        return response;
    }
    let (palette, rect) = (theme::palette(ui), response.rect.shrink2(vec2(8.0, 4.0)));
    let (painter, small) = (ui.painter_at(rect), FontId::proportional(11.5));
    painter.galley(rect.left_top(), title, colour);
    painter.text(rect.left_bottom(), Align2::LEFT_BOTTOM, state.0, small.clone(), state.1);
    painter.text(rect.right_bottom(), Align2::RIGHT_BOTTOM, aside, small, palette.weak);
    response
}

/// A striped table. `rows` ends each of its rows itself.
pub fn table<'a>(
    ui: &mut Ui,
    name: &str,
    columns: impl IntoIterator<Item = &'a str>,
    rows: impl FnOnce(&mut Ui),
) {
    Grid::new(name).striped(true).spacing(vec2(26.0, 6.0)).min_row_height(22.0).show(ui, |ui| {
        columns.into_iter().for_each(|column| _ = ui.label(widgets::strong(column).weak()));
        ui.end_row();
        rows(ui);
    });
}

/// An analysis as it is shown outside the Analyse page.
pub fn paint_markup(canvas: &Canvas, markup: &Markup, gyro: impl Fn(&Minutia) -> Gyro) {
    canvas.faded(0.6).outline(&markup.roi, ink::SKY);
    markup.cores.iter().for_each(|&at| canvas.core(at, ink::SKY));
    markup.deltas.iter().for_each(|&at| canvas.delta(at, ink::SKY));
    markup.minutiae.iter().for_each(|each| canvas.graded_minutia(each, gyro(each)));
}

/// The details that an examiner has pointed out on one image of a comparison.
pub fn paint_notes(canvas: &Canvas, side: Side, comparison: &Comparison) {
    for (index, note) in comparison.notes.iter().enumerate().filter(|(_, note)| note.side == side) {
        canvas.ring(note.at, 9.0, ink::SKY);
        canvas.label(note.at, &format!("{}: {}", Annotation::letter(index), note.detail), ink::SKY);
    }
}

/// What is worth seeing of a mark: its region with some room, or the whole image.
pub fn extent(case: &Case, mark: &Mark) -> Bounds {
    let (width, height) = case.original(mark.image).map_or((1, 1), |original| original.size);
    let whole = Bounds { min: Point::default(), max: Point::new(width as f32, height as f32) };
    mark.markup().roi.bounds().map_or(whole, |region| {
        let room = region.size() * 0.12;
        Bounds { min: region.min - room, max: region.max + room }
    })
}

pub fn oriented(view: View, display: &Adjustments) -> View {
    View { rotation: display.rotation.to_radians(), mirrored: display.mirrored, ..view }
}
