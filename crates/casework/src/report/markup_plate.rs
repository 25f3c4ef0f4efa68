//! The picture of a mark with its markup.

use engine::geometry::{Bounds, Point};
use engine::print::Minutia;
use engine::render::Canvas;
use engine::ridges::Clarity;
use image::{DynamicImage, RgbImage};

use super::plate::{FIELD_MARGIN, LEAST_DENSITY, PLATE, Plate, TRACE, sheet};
use crate::{Case, Error, Gyro, Mark};

/// The mark as it is `shown`, with its region, cores, deltas and minutiae.
pub(super) fn markup_plate(
    case: &Case,
    mark: &Mark,
    shown: &DynamicImage,
) -> Result<RgbImage, Error> {
    let (original, markup) = (case.image(mark.image)?, mark.markup());
    let margin = FIELD_MARGIN * case.ppi(mark).unwrap_or_default();
    let [x, y, width, height] = mark.window(&original, margin).map(|length| length as f32);
    let (flattening, max) = (case.flattening(mark), Point::new(x + width, y + height));
    let field = flattening.flat_bounds(Bounds { min: Point::new(x, y), max });
    let plate = Plate {
        corner: Point::default(),
        centre: field.centre(),
        zoom: PLATE / field.size().x.max(field.size().y),
        density: LEAST_DENSITY,
        adjustments: mark.adjustments,
        flattening,
    };
    sheet(PLATE, PLATE, LEAST_DENSITY, |canvas| {
        plate.draw(canvas, shown, case.ppi(mark));
        if let Some(map) = case.ppi(mark).and_then(|ppi| mark.findings.clarity_map(ppi)) {
            let half = Point::new(map.step, map.step) * 0.5;
            let across = Point::new(half.x, -half.y);
            for (at, level) in map.iter().filter(|cell| *cell.1 != Clarity::Background) {
                let corners = [at - half, at + across, at + half, at - across];
                canvas.polygon(&plate.path(&corners), level.rgb(), 0.2);
            }
        }
        for (from, to) in markup.holes.iter().chain([&markup.roi]).flat_map(|each| each.edges()) {
            canvas.line(&plate.path(&[from, to]), TRACE, 1.0, 1.5, false);
        }
        markup.cores.iter().for_each(|&at| outline(canvas, &plate, at, (24, 11.0), TRACE));
        markup.deltas.iter().for_each(|&at| outline(canvas, &plate, at, (3, 12.0), TRACE));
        paint_minutiae(canvas, &plate, &markup.minutiae, |minutia| case.gyro(mark, minutia));
        Ok(())
    })
}

/// A regular shape around a place of the image.
pub(super) fn outline(
    canvas: &mut Canvas,
    plate: &Plate,
    at: Point,
    (corners, radius): (u8, f32),
    rgb: [u8; 3],
) {
    let turn = |step: u8| std::f32::consts::TAU * f32::from(step) / f32::from(corners);
    let ring =
        (0..=corners).map(|step| plate.place(at) + Point::new(0.0, -radius).rotated(turn(step)));
    canvas.line(&ring.map(|at| [at.x, at.y]).collect::<Vec<_>>(), rgb, 1.0, 1.8, false);
}

pub(super) fn paint_minutiae(
    canvas: &mut Canvas,
    plate: &Plate,
    minutiae: &[Minutia],
    gyro: impl Fn(&Minutia) -> Gyro,
) {
    for minutia in minutiae {
        let gyro = gyro(minutia);
        outline(canvas, plate, minutia.at, (gyro.corners(), 6.0), gyro.rgb());
        let tail =
            [6.0, 15.0].map(|far| minutia.at + minutia.direction.unit() * (far / plate.zoom));
        canvas.line(&plate.path(&tail), gyro.rgb(), 1.0, 1.8, false);
    }
}
