//! The fixed tree of 60 coded subbands, and the way from their coefficients to pixels.

use super::entropy::Coefficients;
use super::wavelet::{Axis, FilterBank};
use super::{Frame, damaged, decimal};
use crate::formats::Error;
use crate::formats::bytes::Reader;

enum Node {
    Coded,
    /// The finest diagonal detail, which is never transmitted.
    Dropped,
    /// Top left, top right, bottom left, bottom right: the order of the stream.
    Split(&'static [Node; 4]),
}

use Node::{Coded, Dropped, Split};

const FOUR: Node = Split(&[Coded, Coded, Coded, Coded]);
const SIXTEEN: Node = Split(&[FOUR, FOUR, FOUR, FOUR]);
const COARSEST: Node = Split(&[Split(&[FOUR, Coded, Coded, Coded]), FOUR, FOUR, FOUR]);
const QUARTERS: [Node; 4] = [Split(&[COARSEST, SIXTEEN, SIXTEEN, Coded]), FOUR, FOUR, Dropped];

pub(super) struct Quantiser {
    /// Where in its bin a coefficient is restored, as a share of the bin.
    centre: f32,
    /// Each subband's bin width, which is zero if it was left out, and its zero bin's width.
    bins: Vec<(f32, f32)>,
}

impl Quantiser {
    pub fn read(stream: &mut Reader) -> Result<Self, Error> {
        let _length = stream.u16()?;
        let centre = decimal(stream)?;
        let bins = (0..64).map(|_| Ok((decimal(stream)?, decimal(stream)?)));
        Ok(Self { centre, bins: bins.collect::<Result<_, Error>>()? })
    }
}

pub(super) fn reconstruct(
    frame: &Frame,
    filters: &FilterBank,
    quantiser: &Quantiser,
    coefficients: &Coefficients,
) -> Result<Vec<u8>, Error> {
    let axes = [frame.width, frame.height].map(|length| Axis::whole(length.into()));
    let mut bins = quantiser.bins.iter();
    if coded_count(&Split(&QUARTERS), axes, &mut bins) != coefficients.count {
        return Err(damaged("the coefficients do not fill the image"));
    }
    let mut walk =
        Walk { filters, quantiser, subband: 0, position: 0, nonzero: &coefficients.nonzero };
    let quarters = walk.children(&QUARTERS, axes);
    let mut pixels = Vec::with_capacity(axes[0].length * axes[1].length);
    filters.merge(&quarters, axes, |row| {
        pixels.extend(row.iter().map(|sample| grey_level(sample * frame.gain + frame.mean)));
    });
    Ok(pixels)
}

/// Rounds by adding 2²³, which leaves the level in the low bits. Unlike a cast, this vectorises.
#[inline(always)]
fn grey_level(value: f32) -> u8 {
    (value.clamp(0.0, 255.0) + 8_388_608.0).to_bits() as u8
}

fn quadrant([across, down]: [Axis; 2], index: usize) -> [Axis; 2] {
    [across.half(index % 2), down.half(index / 2)]
}

fn coded_count(node: &Node, axes: [Axis; 2], bins: &mut std::slice::Iter<(f32, f32)>) -> usize {
    match node {
        Coded if bins.next().is_some_and(|bin| bin.0 != 0.0) => axes[0].length * axes[1].length,
        Coded | Dropped => 0,
        Split(parts) => (0..4).map(|i| coded_count(&parts[i], quadrant(axes, i), bins)).sum(),
    }
}

/// A depth-first walk of the tree, which meets the subbands in the order of the stream.
struct Walk<'a> {
    filters: &'a FilterBank,
    quantiser: &'a Quantiser,
    subband: usize,
    position: usize,
    nonzero: &'a [(usize, i32)],
}

impl Walk<'_> {
    fn children(&mut self, parts: &[Node; 4], axes: [Axis; 2]) -> [Vec<f32>; 4] {
        std::array::from_fn(|index| self.samples(&parts[index], quadrant(axes, index)))
    }

    /// Row by row; empty if all are zero.
    fn samples(&mut self, node: &Node, axes: [Axis; 2]) -> Vec<f32> {
        let area = axes[0].length * axes[1].length;
        match node {
            Dropped => Vec::new(),
            Coded => self.dequantised(area),
            Split(parts) => {
                let quarters = self.children(parts, axes);
                let mut samples = Vec::with_capacity(area);
                self.filters.merge(&quarters, axes, |row| samples.extend_from_slice(row));
                samples
            }
        }
    }

    fn dequantised(&mut self, area: usize) -> Vec<f32> {
        let (bin, zero_bin) = self.quantiser.bins[self.subband];
        self.subband += 1;
        if bin == 0.0 {
            return Vec::new();
        }
        let count = self.nonzero.partition_point(|&(at, _)| at < self.position + area);
        let (own, later) = self.nonzero.split_at(count);
        let mut samples = vec![0.0; area];
        for &(at, value) in own {
            let size = bin * (value.abs() as f32 - self.quantiser.centre) + zero_bin / 2.0;
            samples[at - self.position] = size * value.signum() as f32;
        }
        self.nonzero = later;
        self.position += area;
        samples
    }
}
