//! A recorded list: where it came from, its scores against rank, and a row for each candidate.

use casework::{Listed, RecordedSearch};
use egui::{Align2, FontId, Key, Ui, pos2, vec2};
use engine::render::{Axis, Chart, Series};

use crate::app::kit::{Canvas, Icon, View, keys, theme, widgets};
use crate::app::{Page, Shell, acev, chart};

pub const WIDTH: f32 = 310.0;

pub fn show(ui: &mut Ui, shell: &mut Shell, search: &RecordedSearch) {
    let rows = &search.candidates;
    widgets::caption(ui, search.parameters.lines().next().unwrap_or(&search.gallery));
    acev::reveal_button(ui, shell, search.mark);
    if rows.is_empty() {
        return widgets::notice(
            ui,
            theme::palette(ui).warning,
            "No print was searched. Check the gallery and the options.",
        );
    }
    let place = rows.iter().position(|row| Some(row.exemplar) == shell.against);
    let clicked_rank = chart::plot(ui, &scores(search, place), 150.0)
        .map(|[rank, _]| (rank.round() as usize).saturating_sub(1));
    let above = search.standing_out.unwrap_or(0);
    if let Some(count) = search.standing_out {
        let verdict = match count {
            0 => "Nothing stands out. The source may still be listed, or not be enrolled.".into(),
            1 => "1 candidate stands out. A look-alike can, too.".into(),
            _ => format!("{count} candidates stand out. Look-alikes can, too."),
        };
        widgets::caption(ui, verdict);
    }
    for remark in &search.remarks {
        widgets::notice(ui, theme::palette(ui).warning, remark);
    }

    // A focused pane or menu keeps its own arrows.
    let free = ui.memory(|memory| memory.focused().is_none());
    let next =
        (free && keys::pressed(ui, Key::ArrowDown)).then(|| place.map_or(0, |place| place + 1));
    let previous =
        (free && keys::pressed(ui, Key::ArrowUp)).then(|| place.unwrap_or(0).saturating_sub(1));
    let jumped = clicked_rank.or(next).or(previous).map(|index| index.min(rows.len() - 1));
    if let Some(index) = jumped {
        shell.against = Some(rows[index].exemplar);
        ui.request_repaint();
    }
    widgets::scrolling(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (index, listed) in rows.iter().enumerate() {
            if index == above && above > 0 {
                let (_, gap) = ui.allocate_space(vec2(ui.available_width(), 7.0));
                let ends = [gap.left_center(), gap.right_center()];
                ui.painter().extend(egui::Shape::dashed_line(
                    &ends,
                    (1.0, theme::palette(ui).weak),
                    4.0,
                    4.0,
                ));
            }
            let response = row(ui, shell, search, index + 1, *listed);
            if jumped == Some(index) {
                response.scroll_to_me(None);
            }
            if response.clicked() || response.gained_focus() {
                shell.against = Some(listed.exemplar);
            }
            if response.double_clicked() {
                shell.go(Page::Compare);
            }
        }
    });
}

fn scores(search: &RecordedSearch, selected: Option<usize>) -> Chart {
    let (rows, standing_out) = (&search.candidates, search.standing_out.unwrap_or(0));
    let point = |index: usize| [(index + 1) as f64, f64::from(rows[index].score)];
    let all = || rows.iter().map(|row| f64::from(row.score));
    // Low scores are not stretched to look high.
    let (low, high) = (all().fold(0.0, f64::min), all().fold(100.0, f64::max));
    let rank = Axis::rank("").range(0.5, rows.len() as f64 + 0.5);
    Chart::new("Score against rank", rank, Axis::number("").range(low, high * 1.05))
        .series(Series::bars("", (0..standing_out.min(rows.len())).map(point)).colour(0))
        .series(Series::bars("", (standing_out..rows.len()).map(point)).colour(7))
        .series(Series::points("", selected.map(point)).colour(4))
}

fn row(
    ui: &mut Ui,
    shell: &mut Shell,
    search: &RecordedSearch,
    rank: usize,
    listed: Listed,
) -> egui::Response {
    let palette = theme::palette(ui);
    let exemplar =
        shell.case.mark(listed.exemplar).ok().filter(|_| !shell.case.withholds_names(search.mark));
    let name = exemplar
        .map_or_else(|| shell.case.name(search.mark, listed.exemplar), |mark| mark.label.clone());
    let source = exemplar.and_then(|mark| mark.exemplar.clone()).unwrap_or_default();
    let stands_out = search.standing_out.is_some_and(|count| rank <= count);
    let verdict = if stands_out { ", stands out" } else { "" };
    let spoken = format!("Rank {rank}: {name}, score {:.1}{verdict}", listed.score);
    let response = widgets::selectable(
        ui,
        vec2(ui.available_width(), 56.0),
        &spoken,
        shell.against == Some(listed.exemplar),
    );
    let (rect, painter) = (response.rect.shrink(4.0), ui.painter());
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let middle = rect.center().y;
    painter.text(
        pos2(rect.left() + 10.0, middle),
        Align2::CENTER_CENTER,
        rank,
        FontId::proportional(12.0),
        palette.weak,
    );
    let image = egui::Rect::from_min_size(rect.min + vec2(26.0, 0.0), vec2(48.0, 48.0));
    painter.rect_filled(image, 2, palette.well);
    if let Some(picture) = shell.picture(listed.exemplar) {
        let shown = acev::extent(&shell.case, &shell.case.marks[listed.exemplar.0]);
        Canvas::still(painter, &response, image, View::default(), shown).picture(&picture, 1.0);
    }
    let (left, right) = (image.right() + 10.0, rect.right() - 8.0);
    let words = painter.with_clip_rect(rect.with_max_x(right - 42.0));
    words.text(
        pos2(left, middle - 1.0),
        Align2::LEFT_BOTTOM,
        name,
        theme::semibold(13.0),
        palette.text,
    );
    let details = [source.subject.clone(), source.finger_name()]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(", ");
    words.text(
        pos2(left, middle + 2.0),
        Align2::LEFT_TOP,
        details,
        FontId::proportional(11.5),
        palette.weak,
    );
    let colour = if stands_out { palette.text } else { palette.weak };
    painter.text(
        pos2(right, middle - 1.0),
        Align2::RIGHT_BOTTOM,
        format!("{:.1}", listed.score),
        FontId::proportional(13.0),
        colour,
    );
    if shell.case.viewing(search.mark, listed.exemplar).is_some() {
        let seen = egui::Rect::from_min_size(pos2(right - 14.0, middle + 2.0), vec2(14.0, 14.0));
        Icon::Eye.paint(painter, seen, palette.weak);
    }
    response
}
