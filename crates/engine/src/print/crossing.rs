//! How a mark is told from another that lies across it.

use serde::{Deserialize, Serialize};

use crate::geometry::{Orientation, Point, Polygon};

/// What a mark's markup holds of the separation. It is a search aid, and no evidence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Crossing {
    /// The other mark's outline.
    pub outline: Polygon,
    /// Short lines along this mark's ridges, and along the other's.
    pub own: Vec<[Point; 2]>,
    pub rival: Vec<[Point; 2]>,
    /// The flow strokes that the examiner drew on the other mark.
    pub conceded: Vec<Vec<Point>>,
}

impl Crossing {
    /// How far from a stroke lines change hands, in lengths of a line.
    const REACH: f32 = 2.5;

    /// The same separation as the other mark holds it, given this one's outline and strokes.
    pub fn reversed(&self, outline: Polygon, conceded: Vec<Vec<Point>>) -> Self {
        Self { outline, own: self.rival.clone(), rival: self.own.clone(), conceded }
    }

    /// The lines along this mark's ridges, once the other's strokes and then its own `strokes` have
    /// claimed theirs.
    pub fn own_lines(&self, strokes: &[Vec<Point>]) -> Vec<[Point; 2]> {
        let mut settled = self.reversed(Polygon::default(), Vec::new());
        self.conceded.iter().for_each(|stroke| settled.claim(stroke));
        std::mem::swap(&mut settled.own, &mut settled.rival);
        strokes.iter().for_each(|stroke| settled.claim(stroke));
        settled.own
    }

    pub fn is_reverse_of(&self, other: &Self) -> bool {
        (&self.own, &self.rival) == (&other.rival, &other.own)
    }

    /// Gives this mark the ridges that `stroke` runs along. If they were the other's, the two
    /// exchange the area around the stroke.
    fn claim(&mut self, stroke: &[Point]) {
        let near = |line: &[Point; 2]| {
            let (middle, length) = ((line[0] + line[1]) * 0.5, line[0].distance(line[1]));
            let mut points = stroke.to_vec();
            points.dedup_by(|next, kept| next.distance(*kept) < 0.3 * length);
            let apart = |piece: &[Point]| middle.distance(middle.nearest_on(piece[0], piece[1]));
            let piece = points.windows(2).min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
            let turn =
                Orientation::of(piece[1] - piece[0]).minus(Orientation::of(line[1] - line[0]));
            let distance = apart(piece) / length;
            (distance < Self::REACH).then_some((turn.abs(), (-2.0 * distance * distance).exp()))
        };
        // Where a mark has no lines, it counts as running across the stroke.
        let misfit = |lines: &[[Point; 2]]| {
            let sums =
                lines.iter().filter_map(near).fold((0.08, 0.1), |(sum, all), (turn, weight)| {
                    (sum + weight * turn, all + weight)
                });
            sums.0 / sums.1
        };
        if misfit(&self.rival) < misfit(&self.own) {
            let given: Vec<_> = self.own.extract_if(.., |line| near(line).is_some()).collect();
            self.own.extend(self.rival.extract_if(.., |line| near(line).is_some()));
            self.rival.extend(given);
        }
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.outline
            .0
            .iter()
            .chain(self.conceded.iter().flatten())
            .chain(self.own.iter().chain(&self.rival).flatten())
    }

    pub(super) fn map(&self, transform: impl Fn(Point) -> Point) -> Self {
        let lines = |lines: &[[Point; 2]]| lines.iter().map(|line| line.map(&transform)).collect();
        Self {
            outline: self.outline.map(&transform),
            own: lines(&self.own),
            rival: lines(&self.rival),
            conceded: self
                .conceded
                .iter()
                .map(|stroke| stroke.iter().copied().map(&transform).collect())
                .collect(),
        }
    }
}
