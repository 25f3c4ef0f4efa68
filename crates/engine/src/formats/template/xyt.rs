//! NBIS's `.xyt`: a line of `x y degrees [quality]` for each minutia, from the bottom left.

use super::{confidence_of_quality, flipped, observed, quality_of_confidence};
use crate::formats::{Error, Item, markup, scale_choice};
use crate::geometry::Point;
use crate::print::{ANALYSIS_PPI, Markup, Minutia, MinutiaKind, Scale};

/// With this many minutiae, directions that all stay under 180 are unlikely to be degrees.
const ENOUGH_TO_DOUBT: usize = 20;

/// Five metres at 500 ppi. A larger number is no coordinate.
const FURTHEST: f32 = 1e5;

/// The cells of each line that is neither empty nor a comment, with the line's number.
fn lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let lines = (1..).zip(text.lines()).map(|(number, line)| {
        let data = line.split('#').next().unwrap_or_default();
        // A comma separates only if nothing else does; otherwise it may be a decimal comma.
        let mut cells: Vec<&str> = data.split(|c: char| c.is_whitespace() || c == ';').collect();
        cells.retain(|cell| !cell.is_empty());
        if let [only] = cells[..] {
            cells = only.split(',').collect();
        }
        let bare = cells.into_iter().map(|cell| cell.trim_matches([',', '"']));
        (number, bare.filter(|cell| !cell.is_empty()).collect::<Vec<_>>())
    });
    let filled = lines.filter(|(_, cells)| !cells.is_empty());
    filled.skip_while(|(_, cells)| cells[0].eq_ignore_ascii_case("x"))
}

fn minutia(cells: &[&str]) -> Option<Minutia> {
    let number =
        |cell: &&str| cell.replace(',', ".").parse().ok().filter(|n| (0.0..FURTHEST).contains(n));
    let (x, y, degrees, quality) = match cells.iter().map(number).collect::<Option<Vec<f32>>>()?[..]
    {
        [x, y, degrees] => (x, y, degrees, 0.0),
        [x, y, degrees, quality] => (x, y, degrees, quality),
        _ => return None,
    };
    (degrees <= 360.0).then(|| Minutia {
        at: Point::new(x, y),
        direction: degrees.into(),
        kind: MinutiaKind::Unknown,
        confidence: confidence_of_quality(quality as u8),
    })
}

pub fn recognises(text: &str) -> bool {
    lines(text).take(3).any(|(_, cells)| minutia(&cells).is_some())
}

/// The format has no place for a scale, so a user may add one as the comment `# ppi 500`.
fn stated_ppi(text: &str) -> Option<f32> {
    text.lines().find_map(|line| {
        let comment = line.split_once('#')?.1.to_lowercase();
        let filler = |letter: char| letter.is_whitespace() || ":=,;\"".contains(letter);
        let (before, after) = comment.split_once("ppi")?;
        let ppi = [before, after].concat().trim_matches(filler).parse().ok();
        ppi.filter(|ppi| Scale::BELIEVABLE_PPI.contains(ppi))
    })
}

/// The file does not state its image's `height`, which is in 500 ppi pixels.
pub fn decode(text: &str, given_ppi: Option<f32>, height: Option<f32>) -> Result<Item, Error> {
    let read = |(number, cells): (usize, Vec<&str>)| {
        let expected = format_args!("line {number} is not `x y degrees [quality]`");
        minutia(&cells).ok_or_else(|| Error::damaged(".xyt file", expected))
    };
    let minutiae: Vec<Minutia> = lines(text).map(read).collect::<Result<_, _>>()?;
    let mut warnings = Vec::new();
    if minutiae.len() >= ENOUGH_TO_DOUBT && minutiae.iter().all(|m| m.direction.degrees() < 180.0) {
        warnings.push("no angle reaches 180: a file from `mindtct -m1` would be misread".into());
    }
    warnings
        .extend(stated_ppi(text).and_then(|ppi| scale_choice::unused(given_ppi, ppi, "the file")));
    let zoom = ANALYSIS_PPI / stated_ppi(text).or(given_ppi).ok_or(Error::XytScaleUnknown)?;
    let markup = flipped(&Markup { minutiae, ..Markup::default() }.map(|at| at * zoom), height);
    markup::check(&markup)?;
    Ok(Item { markup, warnings, ..Item::default() }.without_image())
}

/// Always at 500 ppi, which NBIS expects, and without a comment, which it cannot read.
pub fn encode(item: &Item) -> Result<String, Error> {
    let zoom = ANALYSIS_PPI / item.ppi().ok_or(Error::ScaleUnknown)?;
    let minutiae = Markup { minutiae: observed(item)?.minutiae, ..Markup::default() };
    let upward = flipped(&minutiae.map(|at| at * zoom), item.size().map(|size| size.y * zoom));
    markup::check(&upward)?;
    if upward.minutiae.iter().any(|minutia| minutia.at.x.max(minutia.at.y).round() >= FURTHEST) {
        return Err(Error::invalid("a minutia lies metres from the origin: check the scale"));
    }
    let line = |minutia: &Minutia| {
        let [x, y, degrees] =
            [minutia.at.x, minutia.at.y, minutia.direction.degrees()].map(|n| n.round() as u32);
        format!("{x} {y} {} {}\n", degrees % 360, quality_of_confidence(minutia.confidence))
    };
    Ok(upward.minutiae.iter().map(line).collect())
}
