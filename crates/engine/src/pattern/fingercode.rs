//! FingerCode (Prabhakar, 2001): how much each sector around a reference point answers to each
//! filter of a Gabor bank.

use std::f32::consts::{PI, TAU};

use ndarray::{Array2, Array3, Zip};
use serde::{Deserialize, Serialize};

use super::Reference;
use crate::analysis::WholePrint;
use crate::geometry::{Bounds, Direction, Point};
use crate::print::Field;
use crate::signal::{blur, dominant_period};

/// A sector counts if this share of it shows ridges.
const LEAST_COVER: f32 = 0.6;

/// How a sector's filtered greys are summed up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deviation {
    AverageAbsolute,
    Standard,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CodeParams {
    pub reference: Reference,
    /// How far below the reference point the centre lies, in pixels.
    pub drop: f32,
    /// Rings around an unused central disc, and the width of each in pixels.
    pub bands: usize,
    pub band_width: f32,
    pub sectors: usize,
    /// Directions of the Gabor bank, over 180°.
    pub filters: usize,
    /// The filters' wavelength in pixels. `None` takes that of the ridges in the disc.
    pub period: Option<f32>,
    /// Of the filters' envelope, in pixels.
    pub sigma: f32,
    pub deviation: Deviation,
}

impl CodeParams {
    /// Prabhakar's fixed wavelength, in pixels.
    pub const PERIOD: f32 = 10.0;
    /// Prabhakar's 640 features for matching.
    pub const MATCHING: Self = Self {
        reference: Reference::Sine,
        drop: 0.0,
        bands: 5,
        band_width: 20.0,
        sectors: 16,
        filters: 8,
        period: Some(Self::PERIOD),
        sigma: 4.0,
        deviation: Deviation::AverageAbsolute,
    };
    /// His 896 for matching rolled prints.
    pub const ROLLED: Self = Self { bands: 7, ..Self::MATCHING };
    /// Prabhakar's 192 features for classification.
    pub const CLASSIFICATION: Self =
        Self { drop: 40.0, bands: 6, sectors: 8, filters: 4, ..Self::MATCHING };
    /// Kristensen's (2010) 640 features for classification.
    pub const KRISTENSEN: Self = Self {
        reference: Reference::TopCore,
        period: None,
        deviation: Deviation::Standard,
        ..Self::MATCHING
    };

    pub fn radius(&self) -> f32 {
        (self.bands + 1) as f32 * self.band_width
    }

    /// The centre of the tessellation, if the print has a reference point.
    pub fn centre(&self, whole: &WholePrint) -> Option<Point> {
        Some(self.reference.find(&whole.flow)? + Point::new(0.0, self.drop))
    }

    /// The `(band, sector)` at `offset` from the centre. Sectors run counterclockwise from the right.
    pub fn sector(&self, offset: Point) -> Option<(usize, usize)> {
        let band = ((offset.length() / self.band_width) as usize).checked_sub(1);
        let band = band.filter(|&band| band < self.bands && self.sectors > 0)?;
        let sector = Direction::of(offset).radians() / TAU * self.sectors as f32;
        Some((band, sector as usize % self.sectors))
    }
}

/// The tessellated disc, normalised and filtered. Coordinates are pixels from its centre.
#[derive(Debug, Clone, PartialEq)]
pub struct Filtered {
    params: CodeParams,
    sectors: Array2<Option<(usize, usize)>>,
    present: Array2<bool>,
    /// The wavelength that the filters were given, in pixels.
    pub period: f32,
    /// Every sector at a mean of 0 and a variance of 1.
    pub normalised: Field<f32>,
    /// Filter `i` keeps the ridges that run at `i / filters` of 180°.
    pub components: Vec<Field<f32>>,
}

impl Filtered {
    /// The disc around `centre`, with the print turned clockwise by `turn` radians.
    pub fn new(whole: &WholePrint, centre: Point, turn: f32, params: &CodeParams) -> Self {
        let disc = Bounds::default().padded(params.radius(), 1.0);
        let sectors = Field::from_fn(disc, 1.0, |offset| params.sector(offset));
        let [across, down] = [(1.0, 0.0), (0.0, 1.0)].map(|axis| Point::from(axis).rotated(turn));
        let source = |offset: Point| centre + across * offset.x + down * offset.y;
        let grey = sectors.map(|offset, sector| {
            let at = source(offset);
            (sector.is_some() && whole.has_ridges(at)).then(|| whole.grey.sample(at))
        });
        // For each sector: its pixels, those with ridges, and the sums of their greys and squares.
        let mut sums = Array2::from_elem((params.bands, params.sectors), [0.0_f32; 4]);
        Zip::from(&sectors.cells).and(&grey.cells).for_each(|sector, grey| {
            if let Some([all, seen, sum, squares]) = sector.map(|sector| &mut sums[sector]) {
                let value = grey.unwrap_or(0.0);
                (*all, *seen) = (*all + 1.0, *seen + f32::from(grey.is_some()));
                (*sum, *squares) = (*sum + value, *squares + value * value);
            }
        });
        let moments = sums.mapv(|[_, seen, sum, squares]| {
            let mean = sum / seen.max(1.0);
            (mean, (squares / seen.max(1.0) - mean * mean).max(1e-5).sqrt())
        });
        let seen = Zip::from(&sectors.cells).and(&grey.cells).map_collect(|&s, g| g.and(s));
        let normalised = sectors.with(Zip::from(&seen).and(&grey.cells).map_collect(|s, grey| {
            s.zip(*grey).map_or(0.0, |(s, grey)| (grey - moments[s].0) / moments[s].1)
        }));
        let measured = || Some(dominant_period(&normalised.cells)?.clamp(6.0, 14.0));
        let period = params.period.or_else(measured).unwrap_or(CodeParams::PERIOD);
        let filter = |index| {
            even_gabor(
                &normalised.cells,
                index as f32 / params.filters as f32,
                period,
                params.sigma,
            )
        };
        Self {
            params: *params,
            period,
            present: sums.mapv(|[all, seen, ..]| seen > LEAST_COVER * all),
            components: (0..params.filters).map(|index| sectors.with(filter(index))).collect(),
            sectors: seen,
            normalised,
        }
    }

    pub fn code(&self) -> FingerCode {
        let CodeParams { filters, bands, sectors, deviation, .. } = self.params;
        let mut values = Array3::zeros((bands, sectors, filters));
        for (filter, component) in self.components.iter().enumerate() {
            let mean = self.sector_means(component, |_, value| value);
            let spread = match deviation {
                Deviation::AverageAbsolute => {
                    self.sector_means(component, |sector, value| (value - mean[sector]).abs())
                }
                Deviation::Standard => self
                    .sector_means(component, |sector, value| (value - mean[sector]).powi(2))
                    .sqrt(),
            };
            Zip::from(values.index_axis_mut(ndarray::Axis(2), filter))
                .and(&spread)
                .and(&self.present)
                .for_each(|value, spread, &present| *value = spread * f32::from(present));
        }
        FingerCode { values, present: self.present.clone() }
    }

    fn sector_means(
        &self,
        image: &Field<f32>,
        term: impl Fn((usize, usize), f32) -> f32,
    ) -> Array2<f32> {
        let mut sums = Array2::from_elem(self.present.dim(), (0.0, 0.0_f32));
        Zip::from(&self.sectors).and(&image.cells).for_each(|&sector, &value| {
            if let Some(sector) = sector {
                let (sum, count) = &mut sums[sector];
                (*sum, *count) = (*sum + term(sector, value), *count + 1.0);
            }
        });
        sums.mapv(|(sum, count)| sum / count.max(1.0))
    }
}

/// An even Gabor filter of unit gain along `share` of 180°. Its envelope is round, so it is a
/// Gaussian blur between two multiplications by the carrier wave.
pub fn even_gabor(image: &Array2<f32>, share: f32, period: f32, sigma: f32) -> Array2<f32> {
    let normal = Direction::from_radians((share + 0.5) * PI).unit() * (TAU / period);
    let wave = |rate: f32, count: usize| -> Vec<_> {
        (0..count).map(|index| (rate * index as f32).sin_cos()).collect()
    };
    let (down, across) = (wave(normal.y, image.nrows()), wave(normal.x, image.ncols()));
    let carrier = |part: fn((f32, f32), (f32, f32)) -> f32| {
        let carrier = Array2::from_shape_fn(image.dim(), |(y, x)| part(down[y], across[x]));
        blur(&(image * &carrier), sigma) * carrier
    };
    (carrier(|a, b| a.1 * b.1 - a.0 * b.0) + carrier(|a, b| a.0 * b.1 + a.1 * b.0)) * 2.0
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FingerCode {
    /// Indexed by `(band, sector, filter)`; from 0 to about 1.
    pub values: Array3<f32>,
    /// Which `(band, sector)`s show ridges. The others' values are 0.
    pub present: Array2<bool>,
}

impl FingerCode {
    /// `None` if the print has no reference point.
    pub fn of(whole: &WholePrint, params: &CodeParams) -> Option<Self> {
        Some(Filtered::new(whole, params.centre(whole)?, 0.0, params).code())
    }

    /// The share of the sectors that show ridges.
    pub fn cover(&self) -> f32 {
        self.present.iter().filter(|&&present| present).count() as f32
            / self.present.len().max(1) as f32
    }

    /// The root mean square difference from `other` once that is turned clockwise by `steps`
    /// sectors, over the bands that both have. Codes of different sectors or filters are 1 apart.
    pub fn distance(&self, other: &Self, steps: isize) -> f32 {
        let ((bands, sectors, filters), shape) = (self.values.dim(), other.values.dim());
        let count = bands.min(shape.0) * sectors * filters;
        let slices = self.values.as_slice().zip(other.values.as_slice());
        let alike = count > 0 && (sectors, filters) == (shape.1, shape.2);
        let Some((ours, theirs)) = slices.filter(|_| alike) else { return 1.0 };
        let shift = steps.rem_euclid(sectors as isize) as usize;
        let filter_shift = shift * 2 * filters / sectors % filters;
        let sector = |(place, ours): (usize, &[f32])| {
            let turned = place - place % sectors + (place + shift) % sectors;
            let theirs = &theirs[turned * filters..][..filters];
            let theirs = theirs[filter_shift..].iter().chain(theirs);
            ours.iter().zip(theirs).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
        };
        (ours[..count].chunks(filters).enumerate().map(sector).sum::<f32>() / count as f32).sqrt()
    }
}
