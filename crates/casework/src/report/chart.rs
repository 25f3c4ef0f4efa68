//! The numbered comparison chart.

use engine::darkroom::developed;
use engine::geometry::{Bounds, Point};
use engine::print::Markup;
use engine::render::{Canvas, Lettering};
use image::RgbImage;

use super::leaders::leader_ends;
use super::plate::{FIELD_MARGIN, INK, LEAST_DENSITY, PLATE, Plate, TRACE, sheet};
use super::wording;
use crate::{Annotation, Case, Compared, Comparison, Error, MarkId, Opinion, Side};

/// The room around a plate for its labels, in points.
const RIM: f32 = 46.0;
const LABEL_GAP: f32 = 38.0;
const HEADER: f32 = 56.0;
const LINE: f32 = 20.0;
/// The least width shown, in inches.
const LEAST_FIELD: f32 = 0.4;
/// Pixels to the point. A wider field than this can hold is reduced, and says so.
const MOST_DENSITY: f32 = 6.0;
/// A longer note is cut short under the chart. The notes print it whole.
const LONGEST_LEGEND: usize = 150;

const LEADER: [u8; 3] = [215, 25, 35];
const TITLE: Lettering = Lettering { size: 18.0, bold: true, rgb: INK };
const NOTE: Lettering = Lettering { size: 14.0, bold: false, rgb: INK };

/// A place that a leader runs to, with its label and colour.
type Label = (Point, String, [u8; 3]);

/// The mark beside the exemplar at one physical scale, their features labelled around them. It is
/// displayed as it is now, and named as it was signed if an opinion stands.
pub fn chart(case: &Case, mark: MarkId, against: MarkId) -> Result<RgbImage, Error> {
    let mut opinion = case.draft(case.mark(mark)?);
    if let Some(signed) = case.standing_opinion(mark) {
        opinion.statement = signed.statement.clone();
    }
    draw(case, &opinion, against)
}

pub(super) fn draw(case: &Case, opinion: &Opinion, against: MarkId) -> Result<RgbImage, Error> {
    let first = &*opinion.examined;
    let charted = first.comparisons.get(&against).filter(|each| each.has_chart());
    let ((comparison, second), compared) = (charted.zip(opinion.prints.get(&against)))
        .zip(opinion.statement.compared(against))
        .ok_or(Error::Refused("pair some features before making a chart"))?;
    let turned = comparison.exemplar_display(&first.adjustments, &second.adjustments);
    let sides = [
        (Side::Mark, first, first.adjustments, opinion.statement.mark.label.clone()),
        (Side::Exemplar, second, turned, compared.source()),
    ];

    let mut views = Vec::new();
    for (side, mark, adjustments, name) in &sides {
        let ppi = case.ppi(mark).ok_or(Error::ScaleUnknown(name.clone()))?;
        let labels = labels(comparison, compared, first.markup(), *side);
        let (width, height) = case.original(mark.image)?.size;
        let flattening = case.flattening(mark);
        let middle = flattening.flat(Point::new(width as f32, height as f32) * 0.5);
        let extent =
            Bounds::around(labels.iter().map(|label| adjustments.turn(flattening.flat(label.0))));
        let inches =
            extent.map_or(0.0, |it| it.size().x.max(it.size().y) / ppi) + 2.0 * FIELD_MARGIN;
        views.push((
            extent.map_or(middle, |it| adjustments.turn_back(it.centre())),
            ppi,
            inches,
            labels,
        ));
    }
    let field = views.iter().map(|view| view.2).fold(LEAST_FIELD, f32::max);
    let finest = views.iter().map(|view| view.1).fold(0.0, f32::max);
    let density = (field * finest / PLATE).ceil().clamp(LEAST_DENSITY, MOST_DENSITY);
    let mut legend = legend(comparison, compared, first.markup());
    for (_, mark, _, name) in &sides {
        let notice = case.flattening(mark).notice();
        legend.extend(
            notice.map(|notice| format!("{name}: {notice}, by measurements on its own image")),
        );
    }
    let drawn_ppi = density * PLATE / field;
    legend.extend((drawn_ppi < finest).then(|| format!("Reduced to {drawn_ppi:.0} ppi")));

    let column = PLATE + 2.0 * RIM;
    let foot = HEADER + column + LINE / 2.0;
    sheet(2.0 * column, foot + LINE * (legend.len() + 1) as f32, density, |canvas| {
        let across = 2.0 * (column - RIM);
        fitted(canvas, &heading(case, opinion, compared), [RIM, 16.0], NOTE, across);
        for (index, ((side, shown, adjustments, name), (centre, ppi, _, labels))) in
            sides.into_iter().zip(views).enumerate()
        {
            let corner = Point::new(index as f32 * column + RIM, HEADER + RIM);
            let (zoom, flattening) = (PLATE / (field * ppi), case.flattening(shown));
            let plate = Plate { corner, centre, zoom, density, adjustments, flattening };
            plate.draw(canvas, &developed(&case.source_of(shown)?, shown.markup()), Some(ppi));
            plate.inside(canvas, |canvas| lines(canvas, &plate, comparison, side));
            lead(canvas, &plate, &labels);
            let processed = shown.processed.iter().map(|_| "processed copy".to_string());
            let steps: Vec<_> =
                processed.chain(adjustments.captions(&shown.markup().steps)).collect();
            let note = if steps.is_empty() {
                "Not adjusted".into()
            } else {
                format!("Shown: {}", steps.join(", "))
            };
            fitted(canvas, &name, [corner.x, HEADER - 12.0], TITLE, PLATE);
            fitted(canvas, &note, [corner.x, foot], NOTE, PLATE);
        }
        for (line, text) in (1_u16..).zip(&legend) {
            fitted(canvas, text, [RIM, foot + LINE * f32::from(line)], NOTE, across);
        }
        Ok(())
    })
}

fn heading(case: &Case, opinion: &Opinion, compared: &Compared) -> String {
    let number = case.settings.title.trim();
    let parts = [
        if number.is_empty() { String::new() } else { format!("Case {number}") },
        wording::practice(case),
        compared.conclusion.map_or("No conclusion".into(), |conclusion| conclusion.to_string()),
        wording::standing(case, opinion.mark),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  ·  ")
}

fn labels(comparison: &Comparison, compared: &Compared, markup: &Markup, side: Side) -> Vec<Label> {
    let pairs = (1..).zip(comparison.pairs.iter().zip(&compared.features));
    let pairs = pairs.filter(|(_, (pair, _))| !pair.uncharted).map(|(number, (pair, feature))| {
        let late = if feature.late { "*" } else { "" };
        let proposed = if feature.from_software { "†" } else { "" };
        let shared = if markup.is_shared(pair.mark) { "‡" } else { "" };
        (pair.on(side), format!("{number}{late}{proposed}{shared}"), LEADER)
    });
    let notes = comparison.notes.iter().enumerate().filter(|(_, note)| note.side == side);
    let counts = comparison.counts.iter().filter(|count| count.side == side);
    pairs
        .chain(notes.map(|(index, note)| (note.at, Annotation::letter(index), TRACE)))
        .chain(
            counts
                .map(|count| ((count.from + count.to) * 0.5, format!("{}r", count.ridges), TRACE)),
        )
        .collect()
}

fn legend(comparison: &Comparison, compared: &Compared, markup: &Markup) -> Vec<String> {
    let charted = comparison.pairs.iter().zip(&compared.features).filter(|it| !it.0.uncharted);
    let (shown, all) = (charted.clone().count(), comparison.pairs.len());
    let signs = [
        (shown < all, format!("{shown} of {all} pairs are charted")),
        (charted.clone().any(|it| it.1.late), "* not marked before the exemplar was seen".into()),
        (charted.clone().any(|it| it.1.from_software), "† proposed by the software".into()),
        (
            charted.clone().any(|it| markup.is_shared(it.0.mark)),
            "‡ where another mark lies across this one".into(),
        ),
        (!comparison.counts.is_empty(), "r: ridges counted along the dashed line".into()),
    ];
    let signs: Vec<_> = signs.into_iter().filter(|sign| sign.0).map(|sign| sign.1).collect();
    let notes = comparison.notes.iter().enumerate().map(|(index, note)| {
        let text = format!("{}: {note}", Annotation::letter(index));
        let cut =
            text.char_indices().nth(LONGEST_LEGEND).map(|(end, _)| format!("{}…", &text[..end]));
        cut.unwrap_or(text)
    });
    Some(signs.join("     ")).filter(|line| !line.is_empty()).into_iter().chain(notes).collect()
}

/// Writes `text` no wider than `width`.
fn fitted(canvas: &mut Canvas, text: &str, at: [f32; 2], lettering: Lettering, width: f32) {
    let shrink = (width / canvas.width_of(text, lettering)).min(1.0);
    canvas.text(text, at, Lettering { size: lettering.size * shrink, ..lettering });
}

fn lines(canvas: &mut Canvas, plate: &Plate, comparison: &Comparison, side: Side) {
    for trace in comparison.traces.iter().filter(|trace| trace.side == side) {
        canvas.line(&plate.path(&trace.points), TRACE, 0.8, 2.0, false);
    }
    for count in comparison.counts.iter().filter(|count| count.side == side) {
        canvas.line(&plate.path(&[count.from, count.to]), TRACE, 1.0, 1.5, true);
    }
}

/// Labels stand outside the plate, so that none hides any detail.
fn lead(canvas: &mut Canvas, plate: &Plate, labels: &[Label]) {
    let (middle, half) = (plate.middle(), PLATE / 2.0 + 5.0);
    let places: Vec<_> = labels.iter().map(|label| plate.place(label.0) - middle).collect();
    for ((&at, end), (_, text, rgb)) in
        places.iter().zip(leader_ends(&places, half, LABEL_GAP)).zip(labels)
    {
        let [at, edge] = [at, end].map(|it| middle + it).map(|it| [it.x, it.y]);
        canvas.line(&[at, edge], *rgb, 1.0, 0.9, false);
        canvas.dot(at, 2.0, *rgb, 1.0);
        let lettering = Lettering { size: 15.0, bold: true, rgb: *rgb };
        let width = canvas.width_of(text, lettering);
        let beyond = match end.x.abs() > end.y.abs() {
            true => Point::new((width / 2.0 + 3.0).copysign(end.x), 0.0),
            false => Point::new(0.0, 11.0_f32.copysign(end.y)),
        };
        canvas.text(text, [edge[0] + beyond.x - width / 2.0, edge[1] + beyond.y], lettering);
    }
}
