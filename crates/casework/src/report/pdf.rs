//! Draws laid-out pages as PDF/A-2b, the kind that archives accept, or with an attachment as PDF/A-3b.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use engine::render::{Glyph, Lettering, typeset};
use image::DynamicImage;
use image::codecs::jpeg::JpegEncoder;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use krilla::color::rgb;
use krilla::configure::{Archival, ConfigurationBuilder};
use krilla::embed::{AssociationKind, EmbeddedFile, MimeType};
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::image::Image;
use krilla::metadata::{DateTime, Metadata};
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use krilla::{Document, SerializeSettings};

use super::Block;
use super::layout::{CAPTION, MARGIN, PAGE, Pages, Placed, WIDTH};
use crate::Error;

const FAILED: Error = Error::Drawing("report");

/// High enough to keep pores and ridge edges. Without loss, a few marks outgrow an e-mail.
const JPEG_QUALITY: u8 = 90;

/// The fonts that have been embedded so far.
type Fonts = BTreeMap<cosmic_text::fontdb::ID, Font>;

/// What every page bears.
pub struct Frame {
    pub title: String,
    pub standing: String,
    /// Whether the standing is printed in green, or in red.
    pub is_sound: bool,
    pub footer: String,
    /// The time of the case's last entry, so that the bytes do not depend on the clock.
    pub made: Timestamp,
    /// The name and text of a file for programs to read.
    pub attachment: Option<(&'static str, String)>,
}

pub fn write(frame: &Frame, blocks: &[Block]) -> Result<Vec<u8>, Error> {
    let (pages, mut fonts) = (Pages::of(blocks), Fonts::new());
    let level = if frame.attachment.is_some() { Archival::A3_B } else { Archival::A2_B };
    let archival = ConfigurationBuilder::new().with_archival_validator(level);
    let configuration = archival.finish().map_err(|_| FAILED)?;
    let mut document =
        Document::new_with(SerializeSettings { configuration, ..Default::default() });
    let metadata = Metadata::new().title(frame.title.clone()).creator("Ridgeline".into());
    document.set_metadata(metadata.language("en".into()).creation_date(date(frame.made)));
    if let Some((name, text)) = &frame.attachment {
        let file = EmbeddedFile {
            path: (*name).into(),
            mime_type: MimeType::new("text/plain"),
            description: Some(frame.title.clone()),
            association_kind: AssociationKind::Data,
            data: text.clone().into_bytes().into(),
            modification_date: Some(date(frame.made)),
            compress: Some(true),
            location: None,
        };
        document.embed_file(file).ok_or(FAILED)?;
    }
    for (number, items) in (1..).zip(&pages.done) {
        let size = PageSettings::from_wh(PAGE[0], PAGE[1]).ok_or(FAILED)?;
        let mut page = document.start_page_with(size);
        let mut surface = page.surface();
        for item in frame.around(&pages, number).iter().chain(items) {
            draw(&mut surface, item, &mut fonts)?;
        }
    }
    document.finish().map_err(|_| FAILED)
}

fn date(time: Timestamp) -> DateTime {
    let utc = time.to_zoned_datetime(TimeZone::UTC);
    let day = DateTime::new(utc.year() as u16).month(utc.month() as u8).day(utc.day() as u8);
    day.hour(utc.hour() as u8)
        .minute(utc.minute() as u8)
        .second(utc.second() as u8)
        .utc_offset_hour(0)
}

fn jpeg(pixels: &DynamicImage) -> Result<Image, Error> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
    encoder.encode_image(&pixels.to_rgb8()).map_err(|_| FAILED)?;
    Image::from_jpeg(bytes.into(), false).map_err(|_| FAILED)
}

impl Frame {
    fn around(&self, pages: &Pages, number: usize) -> Vec<Placed> {
        let first_line = |text: &str, style, width| {
            typeset(text, style, Some(width)).into_iter().next().unwrap_or_default()
        };
        let left = |y, text, style, width| {
            Placed::Text([MARGIN, y], first_line(text, style, width), style)
        };
        let right = |y, text: String, style| {
            let line = first_line(&text, style, WIDTH);
            Placed::Text([MARGIN + WIDTH - line.width, y], line, style)
        };
        let rgb = if self.is_sound { [20, 110, 60] } else { [185, 40, 35] };
        let standing = self.standing.to_uppercase();
        let (head, foot) = (46.0, PAGE[1] - 34.0);
        vec![
            left(head, &self.title, CAPTION, 0.45 * WIDTH),
            right(head, standing, Lettering { size: 10.0, bold: true, rgb }),
            Placed::Rule(head + 8.0),
            left(foot, &self.footer, Lettering { size: 7.0, ..CAPTION }, WIDTH),
            right(foot, format!("Page {number} of {}", pages.done.len()), CAPTION),
        ]
    }
}

fn embedded(Glyph { id, letters, advance, offset: [right, up] }: &Glyph) -> KrillaGlyph {
    KrillaGlyph::new(GlyphId::new((*id).into()), *advance, *right, *up, 0.0, letters.clone(), None)
}

fn draw(surface: &mut Surface, item: &Placed, fonts: &mut Fonts) -> Result<(), Error> {
    let ink =
        |[r, g, b]: [u8; 3]| Fill { paint: rgb::Color::new(r, g, b).into(), ..Fill::default() };
    match item {
        Placed::Text([x, y], line, style) => {
            surface.set_fill(Some(ink(style.rgb)));
            for run in &line.runs {
                let font = match fonts.entry(run.face.id) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(
                        Font::new(run.face.data.clone().into(), run.face.index).ok_or(FAILED)?,
                    ),
                };
                let glyphs: Vec<_> = run.glyphs.iter().map(embedded).collect();
                let start = Point::from_xy(x + run.x, *y);
                surface.draw_glyphs(start, &glyphs, font.clone(), &line.text, style.size, false);
            }
        }
        Placed::Rule(y) => {
            let mut path = PathBuilder::new();
            path.push_rect(Rect::from_xywh(MARGIN, *y, WIDTH, 0.4).ok_or(FAILED)?);
            surface.set_fill(Some(ink([200, 204, 210])));
            surface.draw_path(&path.finish().ok_or(FAILED)?);
        }
        Placed::Picture([x, y], [width, height], pixels) => {
            let size = Size::from_wh(*width, *height).ok_or(FAILED)?;
            surface.push_transform(&Transform::from_translate(*x, *y));
            surface.draw_image(jpeg(pixels)?, size);
            surface.pop();
        }
    }
    Ok(())
}
