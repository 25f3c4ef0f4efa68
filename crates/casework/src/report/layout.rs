//! Flows blocks down A4 pages. Lengths are in points, from the top left.

use std::sync::Arc;

use engine::render::{Lettering, Line, typeset};
use image::DynamicImage;

use super::Block;

pub const PAGE: [f32; 2] = [595.0, 842.0];
pub const MARGIN: f32 = 48.0;
pub const WIDTH: f32 = PAGE[0] - 2.0 * MARGIN;
const TOP: f32 = 72.0;
const BOTTOM: f32 = PAGE[1] - 58.0;
const GUTTER: f32 = 8.0;
const LEADING: f32 = 1.35;
/// A row stays on one page up to this height.
const UNBROKEN_LINES: usize = 12;
/// Of pictures side by side, and of one that has the page's width.
const TALLEST_PICTURES: [f32; 2] = [200.0, 420.0];

const CHAPTER: Lettering = Lettering { size: 17.0, bold: true, rgb: [20, 30, 45] };
const HEADING: Lettering = Lettering { size: 11.0, ..CHAPTER };
const BODY: Lettering = Lettering { size: 9.0, bold: false, rgb: [20, 20, 20] };
const CELL: Lettering = Lettering { size: 8.0, ..BODY };
pub const CAPTION: Lettering = Lettering { rgb: [95, 100, 110], ..CELL };
const COLUMN: Lettering = Lettering { bold: true, ..CAPTION };

/// Something at its place on a page.
pub enum Placed {
    /// From the left end of its baseline.
    Text([f32; 2], Line, Lettering),
    /// Across the page at this height.
    Rule(f32),
    /// Its corner and its size.
    Picture([f32; 2], [f32; 2], Arc<DynamicImage>),
}

pub struct Pages {
    pub done: Vec<Vec<Placed>>,
    y: f32,
}

/// A table cell: its text, its width and how it is lettered.
type Cell<'a> = (&'a str, f32, Lettering);

impl Pages {
    pub fn of(blocks: &[Block]) -> Self {
        let mut pages = Self { done: Vec::new(), y: BOTTOM };
        for (index, block) in blocks.iter().enumerate() {
            // A heading stays with the row of pictures that it names.
            if let (Block::Heading(_), Some(Block::Pictures(row))) = (block, blocks.get(index + 1))
                && row.len() > 1
            {
                pages.room(TALLEST_PICTURES[0] + 70.0);
            }
            pages.block(block);
        }
        pages
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Chapter(text) => {
                self.y += 24.0;
                self.room(0.6 * (BOTTOM - TOP));
                self.row(&[(text, WIDTH, CHAPTER)]);
            }
            Block::Heading(text) => {
                self.y += 8.0;
                self.room(70.0);
                self.row(&[(text, WIDTH, HEADING)]);
            }
            Block::Text(text) => self.row(&[(text, WIDTH, BODY)]),
            Block::Facts(facts) => facts.iter().for_each(|(caption, value)| {
                let quiet = Lettering { size: BODY.size, ..CAPTION };
                self.row(&[(caption, 0.22 * WIDTH, quiet), (value, 0.78 * WIDTH, BODY)]);
            }),
            Block::Table(columns, rows) => self.table(columns, rows),
            Block::Pictures(pictures) => self.pictures(pictures),
        }
        self.y += 4.0;
    }

    fn table(&mut self, columns: &[(&str, f32)], rows: &[Vec<String>]) {
        let titles: Vec<_> =
            columns.iter().map(|&(text, share)| (text, share * WIDTH, COLUMN)).collect();
        for (index, row) in rows.iter().enumerate() {
            let cells = row.iter().zip(&titles).map(|(text, title)| (text.as_str(), title.1, CELL));
            let lines = cells
                .clone()
                .map(|(text, width, style)| typeset(text, style, Some(width - GUTTER)).len());
            let height = LEADING * CELL.size * lines.max().unwrap_or(1).min(UNBROKEN_LINES) as f32;
            if self.room(height + if index == 0 { 18.0 } else { 2.0 }) || index == 0 {
                self.row(&titles);
            }
            self.place(Placed::Rule(self.y));
            self.y += 1.0;
            self.row(&cells.collect::<Vec<_>>());
        }
    }

    fn pictures(&mut self, pictures: &[(Arc<DynamicImage>, String)]) {
        let column = (WIDTH + GUTTER) / pictures.len() as f32;
        let is_chart = matches!(pictures, [(_, caption)] if caption.is_empty());
        let tallest = TALLEST_PICTURES[usize::from(is_chart)];
        let fitted = |picture: &DynamicImage| {
            let (width, height) = (picture.width() as f32, picture.height() as f32);
            let zoom = ((column - GUTTER) / width).min(tallest / height);
            [width * zoom, height * zoom]
        };
        let height = pictures.iter().map(|(picture, _)| fitted(picture)[1]).fold(0.0, f32::max);
        self.room(height + 30.0);
        for (index, (picture, _)) in pictures.iter().enumerate() {
            let corner = [MARGIN + index as f32 * column, self.y];
            self.place(Placed::Picture(corner, fitted(picture), picture.clone()));
        }
        self.y += height + 2.0;
        let captions = pictures.iter().map(|(_, caption)| (caption.as_str(), column, CAPTION));
        self.row(&captions.collect::<Vec<_>>());
    }

    /// Sets cells side by side. A tall row runs on over the page.
    fn row(&mut self, cells: &[Cell]) {
        let wrap = |&(text, width, style): &Cell| typeset(text, style, Some(width - GUTTER));
        let wrapped: Vec<_> = cells.iter().map(wrap).collect();
        let leading = LEADING * cells.iter().map(|cell| cell.2.size).fold(0.0, f32::max);
        let lines = wrapped.iter().map(Vec::len).max().unwrap_or(0);
        self.room(leading * lines.min(UNBROKEN_LINES) as f32);
        for line in 0..lines {
            self.room(leading);
            self.y += leading;
            let mut x = MARGIN;
            for (lines, &(_, width, style)) in wrapped.iter().zip(cells) {
                if let Some(text) = lines.get(line) {
                    self.place(Placed::Text([x, self.y - 1.0], text.clone(), style));
                }
                x += width;
            }
        }
        self.y += 3.0;
    }

    /// Turns the page unless `height` is left on it, and says whether it did.
    fn room(&mut self, height: f32) -> bool {
        let turns = self.y + height > BOTTOM;
        if turns {
            self.done.push(Vec::new());
            self.y = TOP;
        }
        turns
    }

    fn place(&mut self, item: Placed) {
        if let Some(page) = self.done.last_mut() {
            page.push(item);
        }
    }
}
