//! Chance correspondence measured on prints: a patch of one finger, laid on another where it fits best.

use engine::geometry::{Bounds, Point, Rigid};
use engine::print::Minutia;
use engine::progress::Progress;
use engine::stats::{Rate, Sample, stream};
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Error, Overlap, Tolerance, cells};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ChanceParams {
    /// The minutiae in a patch: the nearest to one picked at random.
    pub probe: u32,
    pub tolerance: Tolerance,
    /// How many patches are drawn, each against one other person's print.
    pub trials: usize,
    pub seed: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Chance {
    pub params: ChanceParams,
    /// The correspondences in each trial.
    pub matched: Sample,
    /// The mean area of a patch's bounding box, in pixels at 500 ppi.
    pub area: f64,
    /// The mean number of the other print's minutiae under a patch.
    pub exemplar: f64,
    /// Of the minutiae that met another in place, those that met one in direction too.
    pub agreement: Rate,
}

/// One patch on one print.
struct Trial {
    matched: usize,
    in_place: usize,
    covered: usize,
    area: f64,
}

impl Chance {
    /// Each print is its person's number and its minutiae. Prints of one person are never compared.
    pub fn measure(
        prints: &[(usize, Vec<Minutia>)],
        params: ChanceParams,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let size = params.probe as usize;
        if size < 3 {
            return Err(Error::PatchTooSmall);
        }
        let exemplars: Vec<_> = prints.iter().filter(|print| !print.1.is_empty()).collect();
        let probes: Vec<_> = prints.iter().filter(|print| print.1.len() >= size).collect();
        if probes.is_empty() || exemplars.iter().all(|print| print.0 == exemplars[0].0) {
            return Err(Error::TooFewPrints(params.probe));
        }
        progress.start(params.trials);
        let draw = |rng: &mut Pcg64| {
            let (person, minutiae) = probes.choose(rng)?;
            let other =
                std::iter::from_fn(|| exemplars.choose(rng)).find(|other| other.0 != *person)?;
            let centre = minutiae.choose(rng)?.at;
            let mut patch = minutiae.clone();
            patch.sort_by(|a, b| a.at.distance(centre).total_cmp(&b.at.distance(centre)));
            Trial::run(&patch[..size], &other.1, params.tolerance)
        };
        let trials = (0..params.trials)
            .into_par_iter()
            .map(|index| progress.step(|| draw(&mut stream(params.seed, index))));
        let trials: Vec<Trial> =
            trials.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let total = |of: fn(&Trial) -> usize| trials.iter().map(of).sum::<usize>();
        let count = trials.len().max(1) as f64;
        Ok(Self {
            params,
            matched: Sample::new(trials.iter().map(|trial| trial.matched as f64)),
            area: trials.iter().map(|trial| trial.area).sum::<f64>() / count,
            exemplar: total(|trial| trial.covered) as f64 / count,
            agreement: Rate {
                count: total(|trial| trial.matched),
                total: total(|trial| trial.in_place),
            },
        })
    }

    pub fn at_least(&self, matched: u32) -> Rate {
        self.matched.at_least(f64::from(matched))
    }

    pub fn exactly(&self, matched: u32) -> Rate {
        let rate = self.at_least(matched);
        Rate { count: rate.count - self.at_least(matched.saturating_add(1)).count, ..rate }
    }

    /// The model's inputs for the average trial.
    pub fn overlap(&self, ridge_period: f64) -> Overlap {
        let cells = cells(self.area, self.params.tolerance.distance, ridge_period);
        Overlap::new(cells, self.params.probe, self.exemplar.round() as u32)
    }
}

impl Trial {
    /// Tries every alignment that lays a minutia of the patch exactly on one of the exemplar.
    fn run(patch: &[Minutia], exemplar: &[Minutia], tolerance: Tolerance) -> Option<Self> {
        let mut target = Target::new(exemplar, tolerance.distance as f32)?;
        let least_cosine = tolerance.angle.to_radians().cos() as f32;
        let mut best: Option<(usize, &Minutia, &Minutia)> = None;
        for pivot in patch {
            let seen = seen_from(pivot, patch);
            for anchor in exemplar {
                let matched = target.pair(&seen, anchor, least_cosine);
                if best.is_none_or(|best| matched > best.0) {
                    best = Some((matched, pivot, anchor));
                }
            }
        }
        let (matched, pivot, anchor) = best?;
        let back = Rigid::pinning(anchor.at, pivot.at, pivot.direction.minus(anchor.direction));
        let frame = Bounds::around(patch.iter().map(|minutia| minutia.at))?;
        Some(Self {
            matched,
            in_place: target.pair(&seen_from(pivot, patch), anchor, -2.0).max(matched),
            covered: exemplar
                .iter()
                .filter(|minutia| frame.contains(back.apply(minutia.at)))
                .count(),
            area: f64::from(frame.size().x * frame.size().y),
        })
    }
}

/// Each minutia's place and heading, with the pivot at the origin and heading along x.
fn seen_from(pivot: &Minutia, patch: &[Minutia]) -> Vec<[Point; 2]> {
    let turn = -pivot.direction.radians();
    patch
        .iter()
        .map(|m| [(m.at - pivot.at).rotated(turn), m.direction.turned(turn).unit()])
        .collect()
}

/// An exemplar's minutiae, filed under each square of a grid that they can reach.
struct Target {
    /// Place and heading.
    minutiae: Vec<[Point; 2]>,
    reach: f32,
    origin: Point,
    side: f32,
    squares: Vec<Vec<usize>>,
    taken: Vec<bool>,
}

impl Target {
    const ACROSS: usize = 64;

    fn new(minutiae: &[Minutia], reach: f32) -> Option<Self> {
        let frame = Bounds::around(minutiae.iter().map(|minutia| minutia.at))?;
        let origin = frame.min - Point::new(reach, reach);
        let side = (frame.size().x.max(frame.size().y) + 2.0 * reach + 1.0) / Self::ACROSS as f32;
        let span = |v: f32| {
            ((v - reach) / side) as usize..=(((v + reach) / side) as usize).min(Self::ACROSS - 1)
        };
        let mut squares = vec![Vec::new(); Self::ACROSS * Self::ACROSS];
        for (index, at) in minutiae.iter().map(|minutia| minutia.at - origin).enumerate() {
            span(at.y)
                .for_each(|y| span(at.x).for_each(|x| squares[y * Self::ACROSS + x].push(index)));
        }
        let minutiae: Vec<_> = minutiae.iter().map(|m| [m.at, m.direction.unit()]).collect();
        Some(Self { taken: vec![false; minutiae.len()], minutiae, reach, origin, side, squares })
    }

    /// With the pivot on `anchor`, gives each minutia the nearest free one within tolerance, and counts the pairs.
    fn pair(&mut self, seen: &[[Point; 2]], anchor: &Minutia, least_cosine: f32) -> usize {
        let along = anchor.direction.unit();
        let turned =
            |p: Point| Point::new(p.x * along.x - p.y * along.y, p.x * along.y + p.y * along.x);
        self.taken.fill(false);
        let mut pairs = 0;
        for &[place, heading] in seen {
            let (at, heading) = (anchor.at + turned(place), turned(heading));
            let square = (at - self.origin) * self.side.recip();
            let (x, y) = (square.x as usize, square.y as usize);
            if square.x < 0.0 || square.y < 0.0 || x >= Self::ACROSS || y >= Self::ACROSS {
                continue;
            }
            let free =
                self.squares[y * Self::ACROSS + x].iter().copied().filter(|&i| !self.taken[i]);
            let alike = free.filter(|&i| self.minutiae[i][1].dot(heading) >= least_cosine);
            let gaps =
                alike.map(|i| (i, self.minutiae[i][0] - at)).map(|(i, gap)| (i, gap.dot(gap)));
            let near = gaps.filter(|&(_, squared)| squared <= self.reach * self.reach);
            if let Some((nearest, _)) = near.min_by(|a, b| a.1.total_cmp(&b.1)) {
                self.taken[nearest] = true;
                pairs += 1;
            }
        }
        pairs
    }
}
