//! String distance (Jain, Hong and Bolle, 1997): minutiae in polar coordinates around an anchor,
//! in the order of their angles, compared by an edit distance whose tolerance box adapts.

use engine::geometry::{Direction, Point};
use engine::print::Minutia;

use super::params::carried;
use super::{ClassicParams, Landmarks, alignment};

/// The half side of the box for directions, in radians.
const TWIST: f32 = 0.4;

struct Symbol {
    radius: f32,
    angle: Direction,
    minutia: Minutia,
}

/// The best edit of two prefixes. Deleting and inserting cost alike, so the least distance is
/// the most credit for substitutions.
#[derive(Clone, Copy, Default)]
struct Edit {
    credit: f32,
    /// Where the box has moved to along this path: outwards in pixels, and around in radians.
    drift: (f32, f32),
}

pub(super) fn score(probe: &Landmarks, exemplar: &Landmarks, params: &ClassicParams) -> f32 {
    let each = alignment::best(probe, exemplar, params).into_iter().map(|anchors| {
        let pose = params.refitted(anchors.pose, &probe.minutiae, &exemplar.minutiae);
        let ours = carried(&probe.minutiae, pose);
        let centres = [ours[anchors.probe].at, exemplar.minutiae[anchors.exemplar].at];
        let credit =
            credit(&string(&ours, centres[0]), &string(&exemplar.minutiae, centres[1]), params);
        params.share(credit, [ours.len(), exemplar.minutiae.len()])
    });
    each.fold(0.0, f32::max)
}

fn string(minutiae: &[Minutia], anchor: Point) -> Vec<Symbol> {
    let symbol = |&minutia: &Minutia| Symbol {
        radius: minutia.at.distance(anchor),
        angle: Direction::of(minutia.at - anchor),
        minutia,
    };
    let mut symbols: Vec<Symbol> = minutiae.iter().filter(|m| m.at != anchor).map(symbol).collect();
    symbols.sort_by(|a, b| a.angle.degrees().total_cmp(&b.angle.degrees()));
    symbols
}

fn credit(ours: &[Symbol], theirs: &[Symbol], params: &ClassicParams) -> f32 {
    let better = |a: Edit, b: Edit| if b.credit > a.credit { b } else { a };
    let mut row = vec![Edit::default(); theirs.len() + 1];
    for a in ours {
        let mut diagonal = row[0];
        for (column, b) in theirs.iter().enumerate() {
            let skipped = better(row[column], row[column + 1]);
            let best =
                substitute(diagonal, a, b, params).map_or(skipped, |edit| better(skipped, edit));
            diagonal = std::mem::replace(&mut row[column + 1], best);
        }
    }
    row[theirs.len()].credit
}

/// `before`, extended by pairing two symbols, if they fall in one box.
fn substitute(before: Edit, a: &Symbol, b: &Symbol, params: &ClassicParams) -> Option<Edit> {
    let side = params.box_side + params.box_growth * a.radius;
    let outwards = Some(b.radius - a.radius - before.drift.0).filter(|gap| gap.abs() < side)?;
    let around = b.angle.minus(a.angle) - before.drift.1;
    let twist = b.minutia.direction.minus(a.minutia.direction);
    let errors = [outwards / side, around * a.radius / side, twist / TWIST];
    let inside = errors.iter().all(|error| error.abs() < 1.0);
    // Close to the anchor an angle says little about the turn further out.
    let leverage = a.radius / (a.radius + 10.0 * params.box_side);
    (inside && params.may_pair(&a.minutia, &b.minutia)).then(|| Edit {
        credit: before.credit + 1.0 - errors.iter().map(|error| error * error).sum::<f32>() / 3.0,
        drift: (
            before.drift.0 + params.adaptation * outwards,
            before.drift.1 + params.adaptation * leverage * around,
        ),
    })
}
