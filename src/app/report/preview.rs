//! The report's own blocks, drawn in the window.

use casework::report::Block;
use casework::{Case, Error, MarkId, report};
use egui::{Label, RichText, Sense, Ui, vec2};

use crate::app::Shell;
use crate::app::kit::{Canvas, Lazy, Picture, View, theme, widgets};

const WIDTH: f32 = 860.0;
const TALLEST_PICTURE: f32 = 480.0;

/// Each block with its pictures.
type Chapter = Vec<(Block, Vec<Picture>)>;

/// One chapter at a time, since a case may have a hundred.
#[derive(Default)]
pub struct Preview {
    /// The mark whose chapter is shown, or `None` for the report.
    shown: Option<MarkId>,
    chapter: Lazy<(String, usize, Option<MarkId>), Result<Chapter, Error>>,
}

impl Preview {
    pub fn ui(&mut self, ui: &mut Ui, shell: &Shell) {
        let case = &shell.case;
        ui.set_max_width(ui.available_width().min(WIDTH));
        self.shown.take_if(|&mut shown| case.reported().all(|mark| mark.id != shown));
        let marks = case.reported().map(|mark| (Some(mark.id), format!("Notes on {}", mark.label)));
        ui.allocate_ui(vec2(230.0, 24.0), |ui| {
            widgets::choice(
                ui,
                "Chapter",
                &mut self.shown,
                [(None, "The report".to_owned())].into_iter().chain(marks),
            )
        });
        let shown = self.shown;
        let drawn = self.chapter.get(ui, (case.id.clone(), case.revision(), shown), || {
            let case = case.clone();
            move || chapter(&case, shown)
        });
        ui.push_id(shown, |ui| match drawn {
            None => widgets::waiting(ui, "Drawing the report…"),
            Some(Err(error)) => widgets::notice(ui, theme::palette(ui).error, error),
            Some(Ok(blocks)) => widgets::scrolling(ui, |ui| {
                blocks.iter().for_each(|(block, pictures)| draw(ui, block, pictures));
            }),
        });
    }
}

fn chapter(case: &Case, mark: Option<MarkId>) -> Result<Chapter, Error> {
    let blocks = match mark {
        Some(mark) => report::chapter(case, case.mark(mark)?)?,
        None => report::summary(case),
    };
    let with_pictures = |block: Block| {
        let pictures = match &block {
            Block::Pictures(all) => all.iter().map(|(pixels, _)| Picture::new(pixels)).collect(),
            _ => Vec::new(),
        };
        (block, pictures)
    };
    Ok(blocks.into_iter().map(with_pictures).collect())
}

fn draw(ui: &mut Ui, block: &Block, pictures: &[Picture]) {
    match block {
        Block::Chapter(text) => {
            ui.add_space(12.0);
            ui.heading(text);
            ui.separator();
        }
        Block::Heading(text) => widgets::section(ui, text),
        Block::Text(text) => _ = widgets::caption(ui, text),
        Block::Facts(facts) => facts.iter().for_each(|(caption, value)| {
            row(ui, [(RichText::new(caption).weak(), 0.22), (value.into(), 0.78)]);
        }),
        Block::Table(columns, rows) => {
            row(ui, columns.iter().map(|&(title, share)| (widgets::strong(title).weak(), share)));
            for cells in rows {
                row(ui, cells.iter().zip(columns).map(|(text, column)| (text.into(), column.1)));
            }
        }
        Block::Pictures(captions) => ui.columns(pictures.len(), |columns| {
            for ((ui, picture), (_, caption)) in columns.iter_mut().zip(pictures).zip(captions) {
                let size = vec2(picture.bounds().size().x, picture.bounds().size().y);
                let zoom = (ui.available_width() / size.x).min(TALLEST_PICTURE / size.y);
                let (rect, response) = ui.allocate_exact_size(size * zoom, Sense::hover());
                Canvas::still(ui.painter(), &response, rect, View::default(), picture.bounds())
                    .picture(picture, 1.0);
                ui.vertical(|ui| widgets::caption(ui, caption));
            }
        }),
    }
}

/// Cells, each with its share of the width.
fn row(ui: &mut Ui, cells: impl IntoIterator<Item = (RichText, f32)>) {
    let width = ui.available_width();
    ui.horizontal_top(|ui| {
        for (text, share) in cells {
            ui.vertical(|ui| {
                ui.set_width(width * share - ui.spacing().item_spacing.x);
                ui.add(Label::new(text).wrap());
            });
        }
    });
}
