//! Finger minutiae records. INCITS 378-2004 and ISO/IEC 19794-2:2005 share a signature, and differ
//! in their headers, their unit of angle and the layout of cores and deltas.

use super::{confidence_of_quality, kind_of_code, observed, quality_of_confidence};
use crate::formats::bytes::Reader;
use crate::formats::error::within;
use crate::formats::item::sole_position;
use crate::formats::resolution::{CENTIMETRE, Density};
use crate::formats::{Error, Item, scale_choice};
use crate::geometry::Point;
use crate::print::{ANALYSIS_PPI, Markup, Minutia, MinutiaKind, Position};

pub const SIGNATURE: &[u8] = b"FMR\0";
const VERSION: &[u8] = b" 20\0";
const FORMAT: &str = "minutiae template";

/// A coordinate's bits; the two above them hold a type.
const COORDINATE: u16 = 0x3FFF;
const CORES_AND_DELTAS: u16 = 2;
/// The product owner that IBIA has registered for those who have no code. Zero is not allowed.
const UNKNOWN_VENDOR: u16 = 0x0103;
const MAX_SINGULAR_POINTS: usize = 15;

/// Neighbouring minutiae lie over a millimetre apart. Under this gap, in inches, they are too
/// crowded for a finger.
const CROWDED: f32 = 0.8 / 25.4;

fn degrees_per_step(iso: bool) -> f32 {
    if iso { 360.0 / 256.0 } else { 2.0 }
}

/// One item for each view of a finger.
pub fn decode(bytes: &[u8], given_ppi: Option<f32>) -> Result<Vec<Item>, Error> {
    let mut record = Reader::new(FORMAT, bytes);
    if &record.take(8)?[4..] != VERSION {
        return Err(Error::invalid("only INCITS 378-2004 and ISO 19794-2:2005 templates are read"));
    }
    // ISO gives the length in four bytes. INCITS uses two, or two zeros and then four.
    let (iso, length) = match record.u16()? {
        0 => match record.u16()? {
            low if usize::from(low) >= 24 => (true, u32::from(low)),
            high => (false, u32::from(high) << 16 | u32::from(record.u16()?)),
        },
        short => (false, short.into()),
    };
    if length as usize > bytes.len() {
        let detail = format!("its length is {length} bytes, but the file has {}", bytes.len());
        return Err(Error::damaged(FORMAT, detail));
    }
    let _product_and_equipment = record.take(if iso { 2 } else { 6 })?;
    let size = Point::new(record.u16()?.into(), record.u16()?.into());
    let density = Density::new(record.u16()?, record.u16()?, CENTIMETRE);
    let stated = density.ppi()?;
    let views = record.take(2)?[0];
    if views == 0 {
        return Err(Error::invalid("the template holds no finger"));
    }
    let view = |number: u8| within(format_args!("view {number}"), || read_view(&mut record, iso));
    let mut items: Vec<Item> = (1..=views).map(view).collect::<Result<_, _>>()?;
    let mut ppi = stated.or(given_ppi).ok_or(Error::ScaleUnknown)?;
    let warning = match density.mislabelled_ppi() {
        Some(meant) => {
            let is_given = |ppi| given_ppi.is_some_and(|given| scale_choice::agree(given, ppi));
            let crowded = usual_gap(&items).is_some_and(|gap| gap / ppi < CROWDED);
            let literal = ppi;
            if is_given(meant) || !is_given(literal) && crowded {
                ppi = meant;
            }
            (!is_given(ppi)).then(|| format!(
                "{}the template states {meant} pixels per centimetre ({literal} ppi), where {meant} ppi may be meant; by the spacing of its minutiae {ppi} ppi is used, and --ppi can pick the other",
                scale_choice::TOPIC
            ))
        }
        None => scale_choice::unused(given_ppi, ppi, "the file"),
    };
    items[0].warnings.extend(warning);
    let zoom = ANALYSIS_PPI / ppi;
    let scaled = |mut item: Item| {
        item.markup = item.markup.map(|at| at * zoom);
        item.extent = Some(size * zoom).filter(|size| size.x * size.y > 0.0);
        item.without_image()
    };
    Ok(items.into_iter().map(scaled).collect())
}

/// The median distance from a minutia to its nearest neighbour, if there are enough to tell.
fn usual_gap(items: &[Item]) -> Option<f32> {
    let mut gaps = Vec::new();
    for minutiae in items.iter().map(|item| &item.markup.minutiae) {
        let gap = |one: &Minutia| {
            let distances = minutiae.iter().map(|other| other.at.distance(one.at));
            distances.filter(|&distance| distance > 0.0).reduce(f32::min)
        };
        gaps.extend(minutiae.iter().filter_map(gap));
    }
    gaps.sort_by(f32::total_cmp);
    gaps.get(gaps.len() / 2).copied().filter(|_| gaps.len() >= 8)
}

/// A position, and the two bits above its x.
fn read_point(record: &mut Reader) -> Result<(Point, u16), Error> {
    let (x, y) = (record.u16()?, record.u16()?);
    Ok((Point::new((x & COORDINATE).into(), (y & COORDINATE).into()), x >> 14))
}

fn read_view(record: &mut Reader, iso: bool) -> Result<Item, Error> {
    let (position, impression, _quality) = (record.u8()?, record.u8()? & 0xF, record.u8()?);
    let (finger, latent) = (sole_position(&[position]), (4..=7).contains(&impression));
    let mut item = Item { finger, latent, ..Item::default() };
    for _ in 0..record.u8()? {
        let (at, kind) = read_point(record)?;
        item.markup.minutiae.push(Minutia {
            at,
            direction: (f32::from(record.u8()?) * degrees_per_step(iso)).into(),
            kind: kind_of_code(kind),
            confidence: confidence_of_quality(record.u8()?),
        });
    }
    // Writers, NIST's among them, miscount the extensions, so their lengths are not relied on.
    let length = usize::from(record.u16()?).min(record.rest.len());
    let extensions = Reader::new(FORMAT, record.rest);
    record.take(length)?;
    match read_singular_points(extensions, length, iso) {
        Ok(points) => [item.markup.cores, item.markup.deltas] = points,
        Err(_) => item.warnings.push("the template's extended data cannot be read".into()),
    }
    Ok(item)
}

/// The cores and the deltas among the extensions in the next `length` bytes.
fn read_singular_points(
    mut data: Reader,
    length: usize,
    iso: bool,
) -> Result<[Vec<Point>; 2], Error> {
    let after = data.rest.len() - length;
    let mut lists = [Vec::new(), Vec::new()];
    while data.rest.len() > after {
        let (kind, length) = (data.u16()?, data.u16()?);
        if kind != CORES_AND_DELTAS {
            data.take(length.saturating_sub(4).into())?;
            continue;
        }
        for (list, angles) in lists.iter_mut().zip([1, 3]) {
            let count = data.u8()?;
            for _ in 0..count & 0xF {
                let (at, flags) = read_point(&mut data)?;
                let has_angles = if iso { flags == 1 } else { count >> 6 == 1 };
                data.take(if has_angles { angles } else { 0 })?;
                list.push(at);
            }
        }
        break;
    }
    Ok(lists)
}

/// In the pixels of the first item.
pub fn encode(iso: bool, items: &[Item]) -> Result<Vec<u8>, Error> {
    let ppi_of = |item: &Item| item.ppi().ok_or(Error::ScaleUnknown);
    let ppi = ppi_of(items.first().ok_or(Error::ScaleUnknown)?)?;
    let count = u8::try_from(items.len()).map_err(|_| Error::invalid("too many fingers"))?;
    let (mut views, mut size) = (Vec::new(), Point::default());
    for (index, item) in items.iter().enumerate() {
        let zoom = ppi / ppi_of(item)?;
        let markup = observed(item)?.map(|at| at * zoom);
        let marked = markup.minutiae.iter().map(|minutia| minutia.at);
        let points = marked.chain(markup.cores.iter().chain(&markup.deltas).copied());
        let reach = points.map(|at| at + Point::new(1.0, 1.0));
        let corners = item.size().map_or_else(|| reach.collect(), |size| vec![size * zoom]);
        size = corners.iter().fold(size, |a, b| Point::new(a.x.max(b.x), a.y.max(b.y)));
        // These formats know the ten fingers, and plain impressions of the thumbs as such.
        let position =
            |item: &Item| item.finger.and_then(Position::sole_finger).map_or(0, Position::code);
        let view = items[..index].iter().filter(|other| position(other) == position(item)).count();
        // Neither standard has a code for a latent. The nearest is a plain print not scanned live.
        let impression = if item.latent { 2 } else { 0 };
        views.extend([position(item), (view.min(15) as u8) << 4 | impression, 0]);
        write_features(&mut views, &markup, iso)?;
    }
    if size.x.max(size.y) > f32::from(COORDINATE) {
        return Err(Error::invalid("a template cannot hold an image over 16383 pixels a side"));
    }
    let length = u16::try_from(views.len() + if iso { 24 } else { 26 })
        .map_err(|_| Error::invalid("too many minutiae for one template"))?;
    let density = (f64::from(ppi) / CENTIMETRE).round() as u16;
    // Zeros stand for an unreported product type and equipment.
    let mut words = if iso { vec![0, length, 0] } else { vec![length, UNKNOWN_VENDOR, 0, 0] };
    words.extend([size.x.round() as u16, size.y.round() as u16, density, density]);
    let header: Vec<u8> = words.into_iter().flat_map(u16::to_be_bytes).collect();
    Ok([SIGNATURE, VERSION, &header, &[count, 0], &views].concat())
}

fn write_features(out: &mut Vec<u8>, markup: &Markup, iso: bool) -> Result<(), Error> {
    let point = |at: Point, flags: u16| {
        let words = [flags << 14 | at.x.round() as u16, at.y.round() as u16];
        words.into_iter().flat_map(u16::to_be_bytes)
    };
    let count = markup.minutiae.len();
    let too_many =
        |_| Error::invalid(format!("a template holds 255 minutiae a finger, not {count}"));
    out.push(u8::try_from(count).map_err(too_many)?);
    for minutia in &markup.minutiae {
        let kind = match minutia.kind {
            MinutiaKind::Unknown => 0,
            MinutiaKind::Ending => 1,
            MinutiaKind::Bifurcation => 2,
        };
        let steps = |degrees: f32| (degrees / degrees_per_step(iso)).round() as u32;
        out.extend(point(minutia.at, kind));
        out.push((steps(minutia.direction.degrees()) % steps(360.0)) as u8);
        out.push(quality_of_confidence(minutia.confidence));
    }
    if markup.cores.is_empty() && markup.deltas.is_empty() {
        out.extend([0, 0]);
        return Ok(());
    }
    let mut data = Vec::new();
    for list in [&markup.cores, &markup.deltas] {
        let list = &list[..list.len().min(MAX_SINGULAR_POINTS)];
        data.push(list.len() as u8);
        data.extend(list.iter().flat_map(|&at| point(at, 0)));
    }
    let length = data.len() as u16 + 4;
    out.extend([length, CORES_AND_DELTAS, length].into_iter().flat_map(u16::to_be_bytes));
    out.extend(data);
    Ok(())
}
