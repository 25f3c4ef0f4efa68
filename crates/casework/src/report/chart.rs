//! The numbered comparison chart, and the plate of a mark with its markup.

use engine::geometry::{Bounds, Point};
use engine::render::{Canvas, Lettering};
use engine::ridges::Clarity;
use image::RgbImage;

use super::plate::{INK, Plate, sheet};
use crate::{Case, Comparison, Error, Mark, MarkId, Side};

/// In points. The picture has two pixels to the point.
const PLATE: f32 = 480.0;
/// The room around a plate for its numbers.
const RIM: f32 = 36.0;
const HEADER: f32 = 30.0;
const FOOTER: f32 = 30.0;
/// The least width shown, and the room around the features, in inches.
const LEAST_FIELD: f32 = 0.4;
const FIELD_MARGIN: f32 = 0.08;

const LEADER: [u8; 3] = [215, 25, 35];
const TRACE: [u8; 3] = [0, 150, 220];
const TITLE: Lettering = Lettering { size: 18.0, bold: true, rgb: INK };
const NUMBER: Lettering = Lettering { size: 16.0, bold: true, rgb: LEADER };
const NOTE: Lettering = Lettering { size: 14.0, bold: false, rgb: INK };

/// The mark beside the exemplar at one physical scale, their paired features numbered around them.
pub fn chart(case: &Case, mark: MarkId, against: MarkId) -> Result<RgbImage, Error> {
    let (first, second) = (case.mark(mark)?, case.mark(against)?);
    let paired = first.comparisons.get(&against).filter(|each| !each.pairs.is_empty());
    let comparison = paired.ok_or(Error::Refused("pair some features before making a chart"))?;
    let turned = comparison.exemplar_display(&first.adjustments, &second.adjustments);
    let sides = [(Side::Mark, first, first.adjustments), (Side::Exemplar, second, turned)];

    let mut views = Vec::new();
    for (side, mark, adjustments) in sides {
        let ppi = case.ppi(mark).ok_or(Error::ScaleUnknown(mark.label.clone()))?;
        let places = comparison.pairs.iter().map(|pair| adjustments.turn(pair.on(side)));
        let extent = Bounds::around(places).unwrap_or_default();
        let inches = extent.size().x.max(extent.size().y) / ppi + 2.0 * FIELD_MARGIN;
        views.push((adjustments.turn_back(extent.centre()), ppi, inches));
    }
    let field = views.iter().map(|view| view.2).fold(LEAST_FIELD, f32::max);

    let column = PLATE + 2.0 * RIM;
    sheet(2.0 * column, HEADER + column + FOOTER, |canvas| {
        for (index, ((side, shown, adjustments), (centre, ppi, _))) in
            sides.into_iter().zip(views).enumerate()
        {
            let corner = Point::new(index as f32 * column + RIM, HEADER + RIM);
            let plate =
                Plate { corner, side: PLATE, centre, zoom: PLATE / (field * ppi), adjustments };
            plate.draw(canvas, &case.source(shown.id)?);
            plate.inside(canvas, |canvas| annotations(canvas, &plate, comparison, side));
            numbers(canvas, &plate, comparison.pairs.iter().map(|pair| plate.place(pair.on(side))));
            let name =
                if side == Side::Mark { first.label.clone() } else { case.name(mark, against) };
            let processed = shown.processed.iter().map(|_| "processed copy".to_string());
            let steps: Vec<_> = processed.chain(adjustments.steps()).collect();
            let note = if steps.is_empty() {
                "As received".into()
            } else {
                format!("Shown: {}", steps.join(", "))
            };
            fitted(canvas, &name, [corner.x, HEADER / 2.0 + 2.0], TITLE);
            fitted(canvas, &note, [corner.x, HEADER + column + FOOTER / 3.0], NOTE);
        }
        Ok(())
    })
}

/// Writes `text` no wider than a plate.
fn fitted(canvas: &mut Canvas, text: &str, at: [f32; 2], lettering: Lettering) {
    let shrink = (PLATE / canvas.width_of(text, lettering)).min(1.0);
    canvas.text(text, at, Lettering { size: lettering.size * shrink, ..lettering });
}

fn annotations(canvas: &mut Canvas, plate: &Plate, comparison: &Comparison, side: Side) {
    for trace in comparison.traces.iter().filter(|trace| trace.side == side) {
        canvas.line(&plate.path(&trace.points), TRACE, 0.8, 2.0, false);
    }
    for count in comparison.counts.iter().filter(|count| count.side == side) {
        canvas.line(&plate.path(&[count.from, count.to]), TRACE, 1.0, 1.5, true);
        let middle = plate.place((count.from + count.to) * 0.5);
        canvas.dot([middle.x, middle.y], 9.0, [255; 3], 0.9);
        centred(canvas, &count.ridges.to_string(), middle, Lettering { rgb: TRACE, ..NOTE });
    }
}

fn centred(canvas: &mut Canvas, text: &str, at: Point, lettering: Lettering) {
    let left = at.x - canvas.width_of(text, lettering) / 2.0;
    canvas.text(text, [left, at.y], lettering);
}

/// Leads a line from each feature outwards to its number. The numbers keep the features' order
/// around the plate's centre and are spread until none overlaps.
fn numbers(canvas: &mut Canvas, plate: &Plate, features: impl Iterator<Item = Point>) {
    use std::f32::consts::TAU;
    let middle = plate.middle();
    let bearing = |at: Point| (at.y - middle.y).atan2(at.x - middle.x);
    let mut labels: Vec<_> = (1..).zip(features).map(|(n, at)| (bearing(at), n, at)).collect();
    labels.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = labels.len();
    let gap = (26.0 / (PLATE / 2.0)).min(TAU / count as f32);
    for index in (0..count).cycle().take(50 * count) {
        let next = (index + 1) % count;
        let apart = labels[next].0 - labels[index].0 + if next == 0 { TAU } else { 0.0 };
        let push = (gap - apart).max(0.0) / 2.0;
        labels[index].0 -= push;
        labels[next].0 += push;
    }
    for (bearing, number, at) in labels {
        let (sin, cos) = bearing.sin_cos();
        let on_square =
            |half: f32| middle + Point::new(cos, sin) * (half / cos.abs().max(sin.abs()));
        let end = on_square(PLATE / 2.0 + 6.0);
        canvas.line(&[[at.x, at.y], [end.x, end.y]], LEADER, 1.0, 0.9, false);
        canvas.dot([at.x, at.y], 2.4, LEADER, 1.0);
        centred(canvas, &number.to_string(), on_square(PLATE / 2.0 + 20.0), NUMBER);
    }
}

/// A mark as it is displayed, with its region, cores, deltas and minutiae.
pub(super) fn markup_plate(case: &Case, mark: &Mark) -> Result<RgbImage, Error> {
    let (source, markup) = (case.source(mark.id)?, mark.markup());
    let margin = FIELD_MARGIN * case.ppi(mark).unwrap_or_default();
    let [x, y, width, height] = mark.window(&source, margin).map(|length| length as f32);
    let plate = Plate {
        corner: Point::default(),
        side: PLATE,
        centre: Point::new(x + width / 2.0, y + height / 2.0),
        zoom: PLATE / width.max(height),
        adjustments: mark.adjustments,
    };
    sheet(PLATE, PLATE, |canvas| {
        plate.draw(canvas, &source);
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
        let mut outline = |at: Point, corners: u8, radius: f32, rgb| {
            let turn = |step: u8| std::f32::consts::TAU * f32::from(step) / f32::from(corners);
            let ring = (0..=corners)
                .map(|step| plate.place(at) + Point::new(0.0, -radius).rotated(turn(step)));
            canvas.line(&ring.map(|at| [at.x, at.y]).collect::<Vec<_>>(), rgb, 1.0, 1.8, false);
        };
        markup.cores.iter().for_each(|&at| outline(at, 24, 11.0, TRACE));
        markup.deltas.iter().for_each(|&at| outline(at, 3, 12.0, TRACE));
        for minutia in &markup.minutiae {
            let gyro = case.gyro(mark.id, minutia);
            outline(minutia.at, gyro.corners(), 6.0, gyro.rgb());
        }
        for minutia in &markup.minutiae {
            let tail =
                [6.0, 15.0].map(|far| minutia.at + minutia.direction.unit() * (far / plate.zoom));
            canvas.line(&plate.path(&tail), case.gyro(mark.id, minutia).rgb(), 1.0, 1.8, false);
        }
        Ok(())
    })
}
