//! Search filters from a print's pattern: Kristensen's (2010) class bins, and FOMFE.
//!
//! A key holds a print's flow as sparse FOMFE coefficients. Two series can be compared only where
//! both prints have ridges, so the key also has a weight for each node of a grid around its centre.

use std::fmt::{self, Display};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::sparse_flow::{BASIS, KEPT, SparseFlow};
use super::{ClassModel, Description, Reference};
use crate::flow::find_singular_points;
use crate::flow::models::{Fourier, Observed, Series};
use crate::geometry::{Bounds, Orientation, Point};
use crate::print::{Field, FlowField, PatternClass};
use crate::ridges::{USUAL_PERIOD, Wave};
use crate::signal::simd::{LANES, total, vectorised};
use crate::signal::{blur, pool, weighted_blur};

/// The grid: nodes along a side, pixels between them, and how far its middle is below the centre.
const SIDE: usize = 12;
pub(super) const NODES: usize = SIDE * SIDE;
const SPACING: f32 = 28.0;
const DROP: f32 = 20.0;
/// Puts the logarithm of the ridge frequency on the scale of the doubled orientation.
const DENSITY_WEIGHT: f32 = 2.8;
/// A probe is tried at each of these turns, in radians, and shifts of its centre, in pixels.
const TURNS: [f32; 3] = [-0.2, 0.0, 0.2];
const SHIFTS: [(f32, f32); 7] =
    [(0., 0.), (12., 0.), (-12., 0.), (0., 14.), (0., -14.), (0., 30.), (0., -30.)];
/// A probe with less than this many square pixels of ridges, 260 mm², is a part of a finger.
const WHOLE_AREA: f32 = 100_000.0;

/// Which filters a search uses. Each can lose a mate, so none is on by default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PatternFilter {
    /// Only prints that might be of one of these classes.
    pub classes: Vec<PatternClass>,
    /// Only prints that might share a class with the probe.
    pub bins: bool,
    /// Only prints whose flow is like the probe's, if that is a whole, upright print.
    pub flow: bool,
}

impl PatternFilter {
    /// The most [`IndexQuery::class_distance`] that `bins` lets through.
    pub const CLASS_LIMIT: f32 = 0.7;
    /// The most [`IndexQuery::flow_distance`] that `flow` lets through.
    pub const FLOW_LIMIT: f32 = 0.62;

    pub fn is_on(&self) -> bool {
        *self != Self::default()
    }

    /// A probe without an image has no query, and only the named classes count.
    pub fn admits(&self, query: Option<&IndexQuery>, key: &IndexKey) -> bool {
        let named = PatternClass::ALL.map(|class| f32::from(self.classes.contains(&class)));
        (self.classes.is_empty() || class_distance(&named, key) <= Self::CLASS_LIMIT)
            && query.is_none_or(|query| {
                (!self.bins || query.class_distance(key) <= Self::CLASS_LIMIT)
                    && (!self.flow || query.flow_distance(key) <= Self::FLOW_LIMIT)
            })
    }
}

impl Display for PatternFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let letters: Vec<String> = self.classes.iter().map(|c| c.letter().to_string()).collect();
        let parts = [
            (!letters.is_empty()).then(|| format!("possible class {}", letters.join(" or "))),
            self.bins.then(|| "classes that the latent might be".to_owned()),
            self.flow.then(|| "flow like the latent's, if it is a whole print".to_owned()),
        ];
        formatter.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

/// What a gallery keeps of an exemplar's pattern.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct IndexKey {
    /// The square root of each class's probability, in 255ths.
    classes: [u8; 5],
    flow: SparseFlow,
    /// Densities and weights, in hundredths.
    nodes: [[[i8; LANES]; NODES / LANES]; 2],
}

impl IndexKey {
    /// Raised when the code that makes keys changes.
    pub const VERSION: u8 = 2;

    /// `waves` have their clarity as their amplitude. `None` if they have no centre.
    pub fn new(waves: &Field<Wave>) -> Option<Self> {
        let outline = Outline::new(waves);
        let model = outline.model(|series, observed| series.fitted_sparse(observed, KEPT))?;
        let [.., densities, weights] = model.nodes(Point::default(), 0.0, 1.0);
        let nodes = [densities, weights];
        Some(Self {
            classes: outline.classes()?.map(|root| (255.0 * root).round() as u8),
            flow: SparseFlow::of(&model.series),
            nodes: nodes.map(|part| part.map(|lanes| lanes.map(|v| (100.0 * v).round() as i8))),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        bytemuck::bytes_of(self).to_vec()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytemuck::try_pod_read_unaligned(bytes).ok()
    }
}

type Nodes = [[[f32; LANES]; NODES / LANES]; 4];

/// A probe's side of the filters.
#[derive(Debug, Clone)]
pub struct IndexQuery {
    classes: [f32; 5],
    /// One for each pose; none for a part of a finger, whose centre and top are unknown.
    poses: Vec<Nodes>,
}

impl IndexQuery {
    /// With `mirrored`, the mirror image's classes and flow are let through too.
    pub fn new(waves: &Field<Wave>, mirrored: bool) -> Self {
        let outline = Outline::new(waves);
        let known = outline.flow.cells.iter().filter(|&&vector| vector != [0.0; 2]).count();
        let is_whole = known as f32 * outline.flow.step.powi(2) >= WHOLE_AREA;
        let whole =
            is_whole.then(|| outline.model(Series::fitted).zip(outline.classes())).flatten();
        let Some((model, mut classes)) = whole else {
            return Self { classes: outline.possible_classes(), poses: Vec::new() };
        };
        if mirrored {
            let either = classes[2].max(classes[3]);
            (classes[2], classes[3]) = (either, either);
        }
        let sides: &[f32] = if mirrored { &[1.0, -1.0] } else { &[1.0] };
        let poses = ndarray::indices((SHIFTS.len(), TURNS.len(), sides.len())).into_iter();
        let poses = poses.map(|(s, t, side)| model.nodes(SHIFTS[s].into(), TURNS[t], sides[side]));
        Self { classes, poses: poses.collect() }
    }

    pub fn is_whole(&self) -> bool {
        !self.poses.is_empty()
    }

    /// From 0 when the two surely share a class, to 1 when they cannot.
    pub fn class_distance(&self, key: &IndexKey) -> f32 {
        class_distance(&self.classes, key)
    }

    /// The root mean square difference of flow and ridge spacing at the best pose. It shrinks as
    /// either print gets less clear, so that doubt keeps a print in. 0 for a part of a finger.
    pub fn flow_distance(&self, key: &IndexKey) -> f32 {
        vectorised!(nearest(&self.poses, key))
    }
}

fn class_distance(roots: &[f32; 5], key: &IndexKey) -> f32 {
    let overlap: f32 = roots.iter().zip(key.classes).map(|(a, b)| a * f32::from(b) / 255.0).sum();
    (1.0 - overlap).max(0.0)
}

#[inline(always)]
fn nearest(poses: &[Nodes], key: &IndexKey) -> f32 {
    let mut theirs: Nodes = [[[0.0; LANES]; NODES / LANES]; 4];
    let (flow, rest) = theirs.as_flattened_mut().as_flattened_mut().split_at_mut(2 * NODES);
    flow.copy_from_slice(key.flow.on_grid().as_flattened());
    for (value, &stored) in rest.iter_mut().zip(key.nodes.as_flattened().as_flattened()) {
        *value = 0.01 * f32::from(stored);
    }
    let mut best = if poses.is_empty() { 0.0 } else { f32::MAX };
    for ours in poses {
        let (mut cost, mut weights) = ([0.0; LANES], [0.0; LANES]);
        for group in 0..NODES / LANES {
            for lane in 0..LANES {
                let apart = |part: usize| ours[part][group][lane] - theirs[part][group][lane];
                let weight = (ours[3][group][lane] * theirs[3][group][lane]).powi(2);
                cost[lane] += weight * (apart(0).powi(2) + apart(1).powi(2) + apart(2).powi(2));
                weights[lane] += weight;
            }
        }
        best = best.min(total(cost) / (total(weights) + 1e-6));
    }
    let clarity = |nodes: &Nodes| nodes[3].iter().map(|&l| total(l)).sum::<f32>() / NODES as f32;
    (best * (poses.first().map_or(0.0, clarity) * clarity(&theirs)).max(0.0).sqrt()).sqrt()
}

/// Every print's series has the same frame around its centre, so that a term means the same in all.
pub(super) fn frame(centre: Point) -> Bounds {
    let (middle, half) = (centre + Point::new(0.0, DROP), Point::new(240.0, 240.0));
    Bounds { min: middle - half, max: middle + half }
}

/// From the print's centre.
pub(super) fn node_offset(node: usize) -> Point {
    let [x, y] = [node % SIDE, node / SIDE].map(|i| (i as f32 - 0.5 * (SIDE - 1) as f32) * SPACING);
    Point::new(x, y + DROP)
}

/// Ridges seen from afar, in cells of twice the waves' side.
struct Outline {
    flow: FlowField,
    clarity: Field<f32>,
    density: Field<f32>,
}

struct Model<'a> {
    outline: &'a Outline,
    series: Series<Fourier>,
    centre: Point,
}

impl Outline {
    fn new(waves: &Field<Wave>) -> Self {
        let pooled = |part: fn(Point, f32) -> f32| {
            let value = |wave: Wave| part(wave.vector, wave.vector.dot(wave.vector).max(0.01));
            pool(&waves.cells.mapv(|wave| wave.amplitude * value(wave)), 2)
        };
        let cos = pooled(|across, square| (across.y * across.y - across.x * across.x) / square);
        let sin = pooled(|across, square| 2.0 * across.x * across.y / square);
        let clarity = pooled(|_, _| 1.0);
        let density =
            pooled(|_, square| (square.sqrt() * USUAL_PERIOD / std::f32::consts::TAU).ln());
        let density = density / (&clarity + 1e-6);
        let cells = ndarray::Zip::from(&cos).and(&sin).map_collect(|&cos, &sin| [cos, sin]);
        let flow = Field { origin: waves.origin, step: 2.0 * waves.step, cells };
        let sigma = 12.0 / flow.step;
        Self {
            density: flow.with(weighted_blur(&density, &clarity, sigma, (0.0, 1e-3))),
            clarity: flow.with(blur(&clarity, sigma)),
            flow,
        }
    }

    /// The square root of each class's probability.
    fn classes(&self) -> Option<[f32; 5]> {
        let classification = ClassModel::shipped().ok()?.decide(&Description::of_flow(&self.flow)?);
        Some(classification.shares.map(f32::sqrt))
    }

    /// What a part of a finger, at any angle, rules out: a clear core or delta a plain arch, and
    /// two of a kind all but a whorl.
    fn possible_classes(&self) -> [f32; 5] {
        let surroundings = self.clarity.with(blur(&self.clarity.cells, 24.0 / self.clarity.step));
        let smooth = crate::flow::smoothed(&self.flow, 16.0);
        let found = find_singular_points(&smooth, |at| surroundings.sample(at) > 0.7);
        match found.cores.len().max(found.deltas.len()) {
            1 => [0.0, 1.0, 1.0, 1.0, 1.0],
            2 => [0.0, 0.0, 0.0, 0.0, 1.0],
            _ => [1.0; 5],
        }
    }

    fn model(&self, fit: fn(Series<Fourier>, &Observed) -> Series<Fourier>) -> Option<Model<'_>> {
        let centre = Reference::Symmetry.find(&self.flow)?;
        let middle = Bounds::around([centre + Point::new(0.0, DROP)])?;
        let observed = Observed::new(&self.flow.cropped(middle.padded(200.0, 1.0)))?;
        let series = fit(Series::new(BASIS, frame(centre)), &observed);
        Some(Model { outline: self, series, centre })
    }
}

impl Model<'_> {
    /// The grid, shifted and turned; in a mirror if `side` is -1.
    fn nodes(&self, shift: Point, turn: f32, side: f32) -> Nodes {
        let Outline { clarity, density, .. } = self.outline;
        let [cos, sin] = Orientation::from_radians(turn).doubled();
        let mut nodes: Nodes = [[[0.0; LANES]; NODES / LANES]; 4];
        for node in 0..NODES {
            let Point { x, y } = node_offset(node);
            let at = self.centre + shift + Point::new(side * x, y).rotated(turn);
            if clarity.bounds().contains(at) {
                let [c, s] = self.series.vector(at);
                let scale = c.hypot(s).max(1.0).recip();
                let values = [
                    (c * cos + s * sin) * scale,
                    side * (s * cos - c * sin) * scale,
                    (DENSITY_WEIGHT * density.sample(at)).clamp(-1.25, 1.25),
                    clarity.sample(at),
                ];
                (0..4).for_each(|part| nodes[part][node / LANES][node % LANES] = values[part]);
            }
        }
        nodes
    }
}
