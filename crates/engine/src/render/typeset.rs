//! Text in any script as lines of glyphs, for charts and reports.
//!
//! The built-in font comes first, so that what it covers looks alike on every machine. Other
//! letters come from the system's fonts.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef};
use cosmic_text::fontdb::{Database, ID, Source};
use cosmic_text::{
    Align, Attrs, AttrsList, BufferLine, Ellipsize, Family, FontSystem, Hinting, LayoutGlyph,
    LayoutLine, LineEnding, Shaping, Weight, Wrap,
};

const REGULAR: &[u8] = include_bytes!("../../assets/fonts/Inter-Regular.otf");
const BOLD: &[u8] = include_bytes!("../../assets/fonts/Inter-SemiBold.otf");
pub const FONTS: [&[u8]; 2] = [REGULAR, BOLD];

/// Drawn for a letter that no font has. Unlike a font's own empty box, it can carry that letter
/// into a PDF's text.
const STAND_IN: char = '□';

#[derive(Debug, Clone, Copy)]
pub struct Lettering {
    /// In points.
    pub size: f32,
    pub bold: bool,
    pub rgb: [u8; 3],
}

#[derive(Clone, Default)]
pub struct Line {
    /// The paragraph that the line is part of.
    pub text: Arc<str>,
    /// In points.
    pub width: f32,
    pub runs: Vec<Run>,
}

/// Glyphs of one font and one direction, from left to right.
#[derive(Clone)]
pub struct Run {
    pub face: Face,
    /// In points from the line's left end.
    pub x: f32,
    pub glyphs: Vec<Glyph>,
}

/// One font of a font file.
#[derive(Clone)]
pub struct Face {
    pub id: ID,
    pub data: Arc<dyn AsRef<[u8]> + Send + Sync>,
    pub index: u32,
}

/// Lengths are in ems.
#[derive(Clone)]
pub struct Glyph {
    pub id: u16,
    /// The bytes of the paragraph that it shows.
    pub letters: Range<usize>,
    pub advance: f32,
    /// To the right and upwards.
    pub offset: [f32; 2],
}

/// Shapes `text`, and breaks it at its line feeds and to fit `width`.
pub fn typeset(text: &str, lettering: Lettering, width: Option<f32>) -> Vec<Line> {
    static TYPESETTER: LazyLock<Mutex<Typesetter>> = LazyLock::new(|| Typesetter::new().into());
    let mut typesetter = TYPESETTER.lock().unwrap_or_else(PoisonError::into_inner);
    let unprintable = |letter: char| letter.is_control() || letter == '\u{2029}';
    let paragraphs = text.lines().map(|paragraph| paragraph.replace(unprintable, " "));
    paragraphs.flat_map(|paragraph| typesetter.set(paragraph, lettering, width)).collect()
}

struct Typesetter {
    fonts: FontSystem,
    /// Listing the system's fonts can take a second, so it waits until a letter needs them.
    has_system_fonts: bool,
    /// The built-in regular font, and its [`STAND_IN`].
    stand_in: (ID, u16),
}

impl Typesetter {
    fn new() -> Self {
        let mut fonts = Database::new();
        let [regular, _] = FONTS.map(|font| fonts.load_font_source(Source::Binary(Arc::new(font))));
        let glyph = FontRef::try_from_slice(REGULAR).map_or(0, |font| font.glyph_id(STAND_IN).0);
        Self {
            // With the user's own locale, one case could give two reports on one machine.
            fonts: FontSystem::new_with_locale_and_db("en".into(), fonts),
            has_system_fonts: false,
            stand_in: (regular.first().copied().unwrap_or_default(), glyph),
        }
    }

    fn set(&mut self, mut text: String, lettering: Lettering, width: Option<f32>) -> Vec<Line> {
        let mut lines = self.lay_out(&text, lettering, width);
        if !self.has_system_fonts && missing(&lines).next().is_some() {
            self.fonts.db_mut().load_system_fonts();
            self.has_system_fonts = true;
            lines = self.lay_out(&text, lettering, width);
        }
        // On paper a box says nothing, so the code points follow.
        let mut places: Vec<_> = missing(&lines).map(|glyph| (glyph.start, glyph.end)).collect();
        places.sort_unstable();
        places.dedup();
        let letters =
            places.iter().flat_map(|&(start, end)| text.get(start..end)).flat_map(str::chars);
        let codes: Vec<_> = letters.map(|letter| format!("U+{:04X}", u32::from(letter))).collect();
        if !codes.is_empty() {
            text = format!("{text} [{}]", codes.join(" "));
            lines = self.lay_out(&text, lettering, width);
        }
        let text = Arc::<str>::from(text);
        let line =
            |line: LayoutLine| Line { text: text.clone(), width: line.w, runs: self.runs(line) };
        lines.into_iter().map(line).collect()
    }

    fn lay_out(&mut self, text: &str, lettering: Lettering, width: Option<f32>) -> Vec<LayoutLine> {
        let weight = if lettering.bold { Weight::SEMIBOLD } else { Weight::NORMAL };
        let style = AttrsList::new(&Attrs::new().family(Family::Name("Inter")).weight(weight));
        let mut paragraph = BufferLine::new(text, LineEnding::None, style, Shaping::Advanced);
        paragraph.set_align(Some(Align::Left));
        let (wrap, cut, hinting) = (Wrap::WordOrGlyph, Ellipsize::None, Hinting::Disabled);
        paragraph
            .layout(&mut self.fonts, lettering.size, width, wrap, cut, None, 1, hinting)
            .to_vec()
    }

    fn runs(&self, mut line: LayoutLine) -> Vec<Run> {
        // A right-to-left paragraph comes from its right end, and may lie left of zero.
        if line.glyphs.first().zip(line.glyphs.last()).is_some_and(|(a, z)| a.x > z.x) {
            line.glyphs.reverse();
        }
        let left = line.glyphs.first().map_or(0.0, |glyph| glyph.x);
        for glyph in line.glyphs.iter_mut().filter(|glyph| glyph.glyph_id == 0) {
            (glyph.font_id, glyph.glyph_id) = self.stand_in;
        }
        let placed = |glyph: &LayoutGlyph| Glyph {
            id: glyph.glyph_id,
            letters: glyph.start..glyph.end,
            advance: glyph.w / glyph.font_size,
            offset: [glyph.x_offset, glyph.y_offset],
        };
        let run = |glyphs: &[LayoutGlyph]| {
            let face = self.face(glyphs[0].font_id)?;
            Some(Run { face, x: glyphs[0].x - left, glyphs: glyphs.iter().map(placed).collect() })
        };
        let alike = |a: &LayoutGlyph, b: &LayoutGlyph| (a.font_id, a.level) == (b.font_id, b.level);
        line.glyphs.chunk_by(alike).filter_map(run).collect()
    }

    fn face(&self, id: ID) -> Option<Face> {
        match self.fonts.db().face_source(id)? {
            (Source::Binary(data) | Source::SharedFile(_, data), index) => {
                Some(Face { id, data, index })
            }
            // Shaping has mapped every file that it used.
            (Source::File(_), _) => None,
        }
    }
}

fn missing(lines: &[LayoutLine]) -> impl Iterator<Item = &LayoutGlyph> {
    lines.iter().flat_map(|line| &line.glyphs).filter(|glyph| glyph.glyph_id == 0)
}
