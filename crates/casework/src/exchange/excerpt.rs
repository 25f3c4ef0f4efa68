//! Which pixels of an image go into a handout.

use std::sync::Arc;

use engine::geometry::{Bounds, Point};
use engine::print::{Print, Step};
use image::{GenericImage, Rgba};

use crate::acev::mark::pixels_around;
use crate::error::require;
use crate::{Case, Error, Mark, MarkId};

/// How far beyond a mark's region the crop reaches, in inches (5 mm), so that the verifier draws
/// her own outline.
const MARGIN: f32 = 0.2;
/// How far beyond another mark's region its ridges are taken to reach, in inches (1 mm).
const RIM: f32 = 0.04;
const BLANK: Rgba<u8> = Rgba([128, 128, 128, u8::MAX]);

/// The pixels go untouched, at their scale around the mark. The places on which its geometry was
/// measured go with them, so that the verifier can measure it herself. All between is blanked.
pub(super) struct Excerpt {
    mark: MarkId,
    pub ppi: f32,
    /// `[x, y, width, height]` in the original.
    pub window: [u32; 4],
    around_mark: Bounds,
    around_gauges: Vec<Bounds>,
    /// They stay behind even where they lie next to a gauge.
    other_marks: Vec<Bounds>,
}

impl Excerpt {
    pub fn of(case: &Case, id: MarkId) -> Result<Self, Error> {
        let (mark, print) = (case.mark(id)?, case.print(id)?);
        let original = case.original(mark.image)?;
        require(!original.imageless, "markup without an image cannot be examined by another")?;
        let ppi = case.ppi(mark).ok_or(Error::ScaleUnknown(mark.label.clone()))?;
        let others = || case.latents().filter(|other| other.image == mark.image && other.id != id);
        require(
            !mark.markup().roi.is_empty() || mark.exemplar.is_some() || others().next().is_none(),
            "outline each mark of an image that has several, so that it can be pointed out",
        )?;
        // A mark may lie across the parts of a palm, so a palm goes whole.
        let of_palm =
            mark.whole().filter(|_| mark.segment().is_some_and(|part| part.position.is_palm()));
        let shown = of_palm.map_or(Ok(mark), |palm| case.mark(palm))?;
        let [x, y, width, height] = shown.window(&print, MARGIN * ppi).map(|length| length as f32);
        let around_mark = Bounds { min: Point::new(x, y), max: Point::new(x + width, y + height) };
        let steps = Step::in_force(&mark.markup().steps).into_iter();
        let around = |at| Bounds { min: at, max: at }.padded(MARGIN * ppi, 1.0);
        let around_gauges: Vec<_> = steps.flat_map(|it| it.apply.gauges()).map(around).collect();
        let all = around_gauges.iter().chain([&around_mark]).flat_map(|room| [room.min, room.max]);
        let window = Bounds::around(all).and_then(|all| pixels_around(all, 0.0, original.size));
        let region = |other: &Mark| Some(other.markup().roi.bounds()?.padded(RIM * ppi, 1.0));
        Ok(Self {
            mark: id,
            ppi: ppi * case.flattening(mark).density_at(around_mark.centre()),
            window: window.unwrap_or([0, 0, original.size.0, original.size.1]),
            around_mark,
            around_gauges,
            other_marks: others().filter_map(region).collect(),
        })
    }

    pub fn corner(&self) -> Point {
        Point::new(self.window[0] as f32, self.window[1] as f32)
    }

    pub fn cut(&self, case: &Case) -> Result<Print, Error> {
        let (print, [left, top, width, height]) = (case.print(self.mark)?, self.window);
        let mut pixels = print.pixels.crop_imm(left, top, width, height);
        if !self.around_gauges.is_empty() {
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                if !self.keeps(self.corner() + Point::new(x as f32 + 0.5, y as f32 + 0.5)) {
                    pixels.put_pixel(x, y, BLANK);
                }
            }
        }
        Ok(Print { pixels: Arc::new(pixels), ..print })
    }

    fn keeps(&self, at: Point) -> bool {
        let any = |rooms: &[Bounds]| rooms.iter().any(|room| room.contains(at));
        self.around_mark.contains(at) || any(&self.around_gauges) && !any(&self.other_marks)
    }
}
