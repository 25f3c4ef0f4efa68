//! Draws laid-out pages as PDF.

use ab_glyph::FontRef;
use krilla::Document;
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::image::Image;
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};

use super::Block;
use super::layout::{CAPTION, MARGIN, PAGE, Pages, Placed, Style, WIDTH};
use crate::casework::{Error, Standing};
use crate::formats::chart::FONTS;
use crate::formats::{self, ImageFormat};

const FAILED: Error = Error::Drawing("report");

/// What every page bears.
pub struct Frame {
    pub title: String,
    pub standing: Standing,
    pub footer: String,
}

pub fn write(frame: &Frame, blocks: &[Block]) -> Result<Vec<u8>, Error> {
    let measure = |bytes| FontRef::try_from_slice(bytes).map_err(|_| FAILED);
    let embed = |bytes: &'static [u8]| Font::new(bytes.into(), 0).ok_or(FAILED);
    let metrics = [measure(FONTS[0])?, measure(FONTS[1])?];
    let fonts = [embed(FONTS[0])?, embed(FONTS[1])?];
    let pages = Pages::of(blocks, &metrics);
    let mut document = Document::new();
    document.set_metadata(Metadata::new().title(frame.title.clone()).creator("Ridgeline".into()));
    for (number, items) in (1..).zip(&pages.done) {
        let size = PageSettings::from_wh(PAGE[0], PAGE[1]).ok_or(FAILED)?;
        let mut page = document.start_page_with(size);
        let mut surface = page.surface();
        for item in frame.around(&pages, number).iter().chain(items) {
            draw(&mut surface, item, &fonts)?;
        }
    }
    document.finish().map_err(|_| FAILED)
}

impl Frame {
    fn around(&self, pages: &Pages, number: usize) -> Vec<Placed> {
        let right = |y, text: String, style| {
            Placed::Text([MARGIN + WIDTH - pages.width(&text, style), y], text, style)
        };
        let rgb = if self.standing < Standing::Resolved { [185, 40, 35] } else { [20, 110, 60] };
        let title = pages.wrap((&self.title, WIDTH / 2.0, CAPTION)).into_iter().next();
        let foot = PAGE[1] - 34.0;
        vec![
            Placed::Text([MARGIN, 46.0], title.unwrap_or_default(), CAPTION),
            right(
                46.0,
                self.standing.to_string().to_uppercase(),
                Style { size: 10.0, bold: true, rgb },
            ),
            Placed::Rule(54.0),
            Placed::Text([MARGIN, foot], self.footer.clone(), Style { size: 7.0, ..CAPTION }),
            right(foot, format!("Page {number} of {}", pages.done.len()), CAPTION),
        ]
    }
}

fn draw(surface: &mut Surface, item: &Placed, fonts: &[Font; 2]) -> Result<(), Error> {
    let ink =
        |[r, g, b]: [u8; 3]| Fill { paint: rgb::Color::new(r, g, b).into(), ..Fill::default() };
    match item {
        Placed::Text([x, y], text, style) => {
            let (start, font) = (Point::from_xy(*x, *y), fonts[usize::from(style.bold)].clone());
            surface.set_fill(Some(ink(style.rgb)));
            surface.draw_text(start, font, style.size, text.trim_end(), false, TextDirection::Auto);
        }
        Placed::Rule(y) => {
            let mut path = PathBuilder::new();
            path.push_rect(Rect::from_xywh(MARGIN, *y, WIDTH, 0.4).ok_or(FAILED)?);
            surface.set_fill(Some(ink([200, 204, 210])));
            surface.draw_path(&path.finish().ok_or(FAILED)?);
        }
        Placed::Picture([x, y], [width, height], pixels) => {
            let png = formats::encode_image(ImageFormat::Png, pixels, None)?;
            let image = Image::from_png(png.into(), false).map_err(|_| FAILED)?;
            let size = Size::from_wh(*width, *height).ok_or(FAILED)?;
            surface.push_transform(&Transform::from_translate(*x, *y));
            surface.draw_image(image, size);
            surface.pop();
        }
    }
    Ok(())
}
