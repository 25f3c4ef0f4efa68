//! What a page draws: which pictures where, and whether any writing shows.

use lopdf::content::Content;
use lopdf::{Document, Object, ObjectId, Stream};

use super::{damaged, entry, explained, inherited, numbers, unread};
use crate::formats::Error;

/// How deep forms may lie within forms.
const MAX_DEPTH: usize = 8;
const MAX_PICTURES: usize = 10_000;

/// The way of drawing text that shows nothing, in which scanners add the words they recognised.
const INVISIBLE: i64 = 3;

pub(super) struct Placed<'a> {
    pub image: &'a Stream,
    /// The matrix from the unit square to the page, in points.
    pub place: [f64; 6],
}

impl Placed<'_> {
    pub fn area(&self) -> f64 {
        let [a, b, c, d, ..] = self.place;
        (a * d - b * c).abs()
    }
}

pub(super) struct Drawing<'a> {
    pdf: &'a Document,
    pub pictures: Vec<Placed<'a>>,
    pub has_writing: bool,
}

#[derive(Clone, Copy)]
struct State {
    matrix: [f64; 6],
    text_shows: bool,
}

impl State {
    fn transform(&mut self, by: &[f64]) {
        let (&[a, b, c, d, e, f], m) = (by, self.matrix) else { return };
        let step = |x: f64, y: f64| [x * m[0] + y * m[2], x * m[1] + y * m[3]];
        let ([a, b], [c, d], [e, f]) = (step(a, b), step(c, d), step(e, f));
        self.matrix = [a, b, c, d, e + m[4], f + m[5]];
    }
}

impl<'a> Drawing<'a> {
    /// `room` is how many more bytes of description the file may expand to.
    pub fn of(pdf: &'a Document, page: ObjectId, room: &mut usize) -> Result<Self, Error> {
        let mut drawing = Self { pdf, pictures: Vec::new(), has_writing: false };
        let content = pdf.get_page_content_with_limit(page, *room).map_err(explained)?;
        let state = State { matrix: [1.0, 0.0, 0.0, 1.0, 0.0, 0.0], text_shows: true };
        drawing.follow(&content, inherited(pdf, page, "Resources"), state, 0, room)?;
        Ok(drawing)
    }

    fn follow(
        &mut self,
        content: &[u8],
        resources: Option<&'a Object>,
        mut state: State,
        depth: usize,
        room: &mut usize,
    ) -> Result<(), Error> {
        *room = room.saturating_sub(content.len());
        let (pdf, mut saved) = (self.pdf, Vec::new());
        for step in Content::decode(content).map_err(explained)?.operations {
            match (step.operator.as_str(), &step.operands[..]) {
                ("q", _) => saved.push(state),
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("cm", _) => state.transform(&numbers(pdf, &Object::Array(step.operands))),
                ("Tr", [mode]) => state.text_shows = mode.as_i64().ok() != Some(INVISIBLE),
                ("Tj" | "TJ" | "'" | "\"", _) => self.has_writing |= state.text_shows,
                ("BI", _) => {
                    return Err(unread("this PDF page holds pictures inside its description"));
                }
                ("Do", [Object::Name(name)]) => {
                    let named = || {
                        let all =
                            entry(pdf, resources?.as_dict().ok()?, "XObject")?.as_dict().ok()?;
                        all.get_deref(name, pdf).and_then(Object::as_stream).ok()
                    };
                    let object = named().ok_or_else(|| damaged("a picture is missing"))?;
                    let part = |key| entry(pdf, &object.dict, key);
                    if depth == MAX_DEPTH || self.pictures.len() == MAX_PICTURES {
                        return Err(unread("this PDF page has too many parts to be a scan"));
                    } else if part("Subtype").and_then(|kind| kind.as_name().ok()) == Some(b"Image")
                    {
                        self.pictures.push(Placed { image: object, place: state.matrix });
                    } else {
                        let mut inner = state;
                        inner.transform(
                            &part("Matrix").map(|m| numbers(pdf, m)).unwrap_or_default(),
                        );
                        let form =
                            object.decompressed_content_with_limit(*room).map_err(explained)?;
                        *room = room.saturating_sub(object.content.len());
                        self.follow(
                            &form,
                            part("Resources").or(resources),
                            inner,
                            depth + 1,
                            room,
                        )?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
