//! Two marks across each other, told apart. Where they cross, the network reads only the clearer. With
//! those ridges taken out of the image it reads the other, and each mark is pieced together from both.

use super::Error;
use super::image_cues::ImageCues;
use super::learned::{Learned, ridge_maps};
use crate::flow::{drawn_flow, untangle};
use crate::geometry::{Direction, Orientation, Point};
use crate::learn::{Network, RidgeMaps};
use crate::print::{Field, FlowField, Mask, SingularPoints};
use crate::progress::Progress;
use crate::signal::{blur, pool_of, smoothstep};

/// The context that the network needs around a mark, and the grid that keeps its cells in place.
const MARGIN: f32 = 24.0;
const GRID: f32 = 16.0;
/// Ridges are taken out by averaging along them, with this sigma in pixels.
const ALONG: f32 = 5.0;
/// The chance of clear ridges over which a second flow goes from unseen to sure, and the same for
/// its angle to the first, in radians.
const CHANCE: (f32, f32) = (0.08, 0.3);
const ANGLE: (f32, f32) = (0.2, 0.45);
/// The same for its strength beside the first: the network finds lines in the faintest remains.
const STRENGTH: (f32, f32) = (0.12, 0.28);
/// A second flow that is less sure than this is given to neither mark.
const FAINT: f32 = 0.1;
/// Marks cross if two flows cover this many square pixels.
const LEAST_AREA: f32 = 2500.0;
/// Where the flows of two marks run side by side, within this many radians, each takes this many
/// cells of the other.
const PARALLEL: f32 = 0.15;
const SHARED_CELLS: usize = 3;
/// The flow within this many pixels of a marked core or delta says whose it is.
const AROUND_POINT: f32 = 48.0;

/// What the network reads of a region, and what it reads beneath that.
pub(super) struct Layers<'a> {
    cues: &'a ImageCues,
    top: RidgeMaps,
    beneath: RidgeMaps,
    /// The flow of each layer, as long as the confidence in it, and zero outside the region.
    flows: Field<[[f32; 2]; 2]>,
}

fn length([cos, sin]: [f32; 2]) -> f32 {
    cos.hypot(sin)
}

impl<'a> Layers<'a> {
    pub fn read(
        cues: &'a ImageCues,
        maps: &RidgeMaps,
        region: &Mask,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let bounds = region.bounds().padded(MARGIN, GRID);
        let (grey, top) = (cues.grey.cropped(bounds), maps.cropped(bounds));
        let rest = without_ridges(&grey, &top.flow);
        let beneath = ridge_maps(Network::Latent, &rest, progress)?;
        let (strong, weak) = (strength(&grey, &top), strength(&rest, &beneath));
        let flows = top.flow.map(|at, &first| {
            let second = beneath.flow.orientation(at);
            let angle = second.minus(Orientation::from_doubled(first)).abs();
            let chance = beneath.region.sample(at) * beneath.clarity.sample(at);
            let share = weak.sample(at) / strong.sample(at).max(f32::MIN_POSITIVE);
            let sureness = [(CHANCE, chance), (ANGLE, angle), (STRENGTH, share)]
                .map(|((unseen, sure), value)| smoothstep(unseen, sure, value));
            let sureness: f32 = sureness.into_iter().product();
            let both = [first, second.doubled().map(|part| part * sureness)];
            if region.contains(at) { both } else { [[0.0; 2]; 2] }
        });
        Ok(Self { cues, top, beneath, flows })
    }

    pub fn are_crossed(&self) -> bool {
        self.flows.map(|_, flows| length(flows[1]) > 0.5).area() >= LEAST_AREA
    }

    /// Each mark, with its region as a field of 0 and 1. The first shows more on top.
    pub fn both(&self) -> [(Learned, Field<f32>); 2] {
        let mut exchanged = self.flows.with(untangle(&self.flows.cells));
        let inside = self.flows.map(|_, flows| length(flows[0]) > 0.0);
        if 2 * inside.points().filter(|&at| exchanged.contains(at)).count()
            > inside.points().count()
        {
            exchanged.cells.mapv_inplace(|exchanged| !exchanged);
        }
        [false, true].map(|second| {
            let on_top = inside.map(|at, &inside| inside && exchanged.contains(at) == second);
            let beneath =
                self.flows.map(|at, flows| !on_top.contains(at) && length(flows[1]) > FAINT);
            let mut own = inside.map(|at, _| on_top.contains(at) || beneath.contains(at));
            let flow = |at| {
                if beneath.contains(at) { &self.beneath } else { &self.top }.flow.orientation(at)
            };
            for _ in 0..SHARED_CELLS {
                own = own.map(|at, &is_own| {
                    let steps = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)];
                    let continues = |step: (f32, f32)| {
                        let from = at + Point::from(step) * own.step;
                        own.contains(from) && flow(from).minus(flow(at)).abs() < PARALLEL
                    };
                    is_own || (inside.contains(at) && steps.into_iter().any(continues))
                });
            }
            (self.pieced(&beneath), own.with(blur(&own.cells.mapv(f32::from), 1.0)))
        })
    }

    /// The mark along whose ridges these lines run.
    pub fn recorded(&self, lines: &[[Point; 2]]) -> Learned {
        let lines: Vec<Vec<Point>> = lines.iter().map(|line| line.to_vec()).collect();
        let drawn = drawn_flow(self.flows.bounds(), self.flows.step, &lines);
        self.pieced(&self.flows.map(|at, &[first, second]| {
            let miss = |flow| Orientation::from_doubled(flow).minus(drawn.orientation(at)).abs();
            length(drawn.sample(at)) > 0.1 && length(second) > 0.0 && miss(second) < miss(first)
        }))
    }

    /// The top layer, with the other in its place where `beneath` is set.
    fn pieced(&self, beneath: &Mask) -> Learned {
        let share = beneath.map(|_, &beneath| f32::from(beneath));
        let mixed = |top: &Field<f32>, other: &Field<f32>| {
            let other = |at| other.get(at).copied().unwrap_or_default();
            top.map(|at, &top| top + share.sample(at) * (other(at) - top))
        };
        let flow = self
            .top
            .flow
            .map(|at, &top| if beneath.contains(at) { self.beneath.flow.sample(at) } else { top });
        let rival = self.flows.map(|at, flows| flows[usize::from(!beneath.contains(at))]);
        let (top, other) = (&self.top, &self.beneath);
        let maps = RidgeMaps {
            ridges: mixed(&top.ridges, &other.ridges),
            flow,
            period: mixed(&top.period, &other.period),
            region: mixed(&top.region, &other.region),
            clarity: mixed(&top.clarity, &other.clarity),
        };
        Learned::new(maps, Some(rival), self.cues.band())
    }
}

/// How plainly a mark's flow turns around these points as it does around cores and deltas.
pub(super) fn turning_around(
    points: &SingularPoints,
    (mark, found): &(Learned, Field<f32>),
) -> f32 {
    let around = |centre: Point, sense: f32| {
        let near = mark.maps.flow.iter().filter(|(at, _)| at.distance(centre) < AROUND_POINT);
        let unwound = near.map(|(at, &[cos, sin])| {
            let angle = sense * Direction::of(at - centre).radians();
            Point::new(cos, sin).rotated(angle) * found.sample(at)
        });
        unwound.fold(Point::default(), |sum, vector| sum + vector).length()
    };
    let cores = points.cores.iter().map(|&at| around(at, 1.0));
    cores.chain(points.deltas.iter().map(|&at| around(at, -1.0))).sum()
}

/// How much of the image's contrast the ridges of `maps` account for, in its cells.
fn strength(grey: &Field<f32>, maps: &RidgeMaps) -> Field<f32> {
    let cell = maps.flow.step as usize;
    let products =
        pool_of([&detail(grey).cells, &maps.ridges.cells], cell, |[tone, wave]| tone * wave);
    maps.flow.with(blur(&products, 1.5))
}

fn detail(grey: &Field<f32>) -> Field<f32> {
    grey.with(&grey.cells - &blur(&grey.cells, 5.0))
}

/// The image less whatever stays the same along `flow`.
fn without_ridges(grey: &Field<f32>, flow: &FlowField) -> Field<f32> {
    let detail = detail(grey);
    let taps = [-8.0, -6.0, -4.0, -2.0, 0.0, 2.0, 4.0, 6.0, 8.0]
        .map(|step: f32| (step, (-0.5 * (step / ALONG).powi(2)).exp()));
    let total: f32 = taps.iter().map(|tap| tap.1).sum();
    grey.map(|at, own| {
        let ahead = flow.orientation(at).unit();
        own - taps
            .iter()
            .map(|&(step, weight)| weight * detail.sample(at + ahead * step))
            .sum::<f32>()
            / total
    })
}
