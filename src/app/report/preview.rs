//! The report's own blocks, drawn in the window.

use egui::{Label, RichText, Sense, Ui, vec2};

use crate::app::Shell;
use crate::app::kit::{Canvas, Lazy, Picture, View, theme, widgets};
use crate::casework::report::{self, Block};

const WIDTH: f32 = 860.0;
const TALLEST_PICTURE: f32 = 480.0;

/// Each block with its pictures.
type Drawn = Vec<(Block, Vec<Picture>)>;

#[derive(Default)]
pub struct Preview(Lazy<(String, usize), Result<Drawn, String>>);

impl Preview {
    pub fn ui(&mut self, ui: &mut Ui, shell: &Shell) {
        let drawn = self.0.get(ui, (shell.case.id.clone(), shell.case.revision()), || {
            let case = shell.case.clone();
            let pictures = |block: &Block| match block {
                Block::Pictures(all) => {
                    all.iter().map(|(pixels, _)| Picture::new(pixels)).collect()
                }
                _ => Vec::new(),
            };
            move || {
                let blocks = report::blocks(&case).map_err(|error| error.to_string())?;
                Ok(blocks
                    .into_iter()
                    .map(|block| (pictures(&block), block))
                    .map(|(p, b)| (b, p))
                    .collect())
            }
        });
        match drawn {
            None => _ = ui.weak("Drawing the report…"),
            Some(Err(error)) => widgets::notice(ui, theme::palette(ui).error, error),
            Some(Ok(blocks)) => widgets::scrolling(ui, |ui| {
                ui.set_max_width(ui.available_width().min(WIDTH));
                // The journal has its own tab.
                let chapters =
                    blocks.iter().rposition(|(block, _)| matches!(block, Block::Chapter(_)));
                for (block, pictures) in &blocks[..chapters.unwrap_or_default()] {
                    draw(ui, block, pictures);
                }
            }),
        }
    }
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
