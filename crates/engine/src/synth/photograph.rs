//! Colour photographs of a grey mark: on printed paper, glowing, at a slant, or on a bottle.
//!
//! Inks and stains multiply in linear light, and the camera blurs, adds noise and encodes with a
//! gamma. None of it uses the darkroom's code, which these pictures are there to test.

use std::sync::Arc;

use image::{Rgb, RgbImage};
use ndarray::Array2;

use super::drawing::Drawing;
use super::random::{Purpose, Random};
use super::{Shape, blur, paint, surface};
use crate::geometry::{Bounds, Point};
use crate::print::{
    ANALYSIS_PPI, Channel, Colour, Field, Markup, Operation, Print, Scale, ScaleSource,
};

const PER_MM: f32 = ANALYSIS_PPI / 25.4;
/// The strip below the mark that a ruler lies on, in pixels.
const RULER: usize = 200;
/// What full coverage lets through of red, green and blue light.
const RUHEMANNS_PURPLE: Colour = [0.55, 0.2, 0.55];
const INKS: [Colour; 6] = [
    [0.08, 0.08, 0.09],
    [0.08, 0.18, 0.6],
    [0.8, 0.12, 0.1],
    [0.1, 0.45, 0.2],
    [0.1, 0.5, 0.8],
    [0.85, 0.4, 0.08],
];
const GLOWS: [Colour; 2] = [[0.55, 1.0, 0.15], [1.0, 0.45, 0.05]];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// A purple stain on paper that bears text and fine printing in two or three inks.
    Ninhydrin,
    /// A glow on a dark surface whose own pattern glows too.
    Fluorescence,
    /// A stain on paper with one ink, beside a ruler, 35° to 50° from square on.
    Slanted,
    /// The same on a cylinder of 14 to 22 mm radius, 25° to 40° round from its crest.
    Bottle,
}

impl Setting {
    pub const ALL: [Self; 4] = [Self::Ninhydrin, Self::Fluorescence, Self::Slanted, Self::Bottle];
}

/// A photograph, and what a careful examiner would point at in it.
pub struct Photograph {
    /// Eight-bit RGB. Its scale is right wherever the surface faces the camera.
    pub print: Print,
    pub markup: Markup,
    pub ridge: Point,
    pub inks: Vec<Point>,
    pub paper: Point,
    /// Measured to within a pixel, if the surface is not flat and square on.
    pub geometry: Option<Operation>,
    camera: Camera,
}

#[derive(Clone, Copy)]
enum Camera {
    Square,
    /// The surface is tilted about the line through `middle` that runs along `axis`.
    Slanted {
        middle: Point,
        axis: Point,
        tilt: f32,
        distance: f32,
    },
    /// An upright cylinder, seen from afar.
    Round {
        crest: f32,
        radius: f32,
    },
}

impl Camera {
    fn to_image(self, at: Point) -> Point {
        match self {
            Self::Square => at,
            Self::Slanted { middle, axis, tilt, distance } => {
                let (step, across) = (at - middle, Point::new(-axis.y, axis.x));
                let size = distance / (distance + step.dot(across) * tilt.sin());
                middle + (axis * step.dot(axis) + across * (step.dot(across) * tilt.cos())) * size
            }
            Self::Round { crest, radius } => {
                Point::new(crest + radius * ((at.x - crest) / radius).clamp(-1.5, 1.5).sin(), at.y)
            }
        }
    }

    fn to_surface(self, at: Point) -> Point {
        match self {
            Self::Square => at,
            Self::Slanted { middle, axis, tilt, distance } => {
                let (step, across) = (at - middle, Point::new(-axis.y, axis.x));
                let far = step.dot(across) * distance
                    / (distance * tilt.cos() - step.dot(across) * tilt.sin());
                middle
                    + axis * (step.dot(axis) * (1.0 + far * tilt.sin() / distance))
                    + across * far
            }
            Self::Round { crest, radius } => {
                Point::new(crest + radius * ((at.x - crest) / radius).asin(), at.y)
            }
        }
    }
}

fn field(cells: Array2<f32>) -> Field<f32> {
    Field { origin: Point::default(), step: 1.0, cells }
}

/// How much of the developer lies at each pixel of `shape`, from 0 to 1.
fn deposit(mark: &Print, markup: &Markup, shape: Shape) -> Array2<f32> {
    let grey = field(mark.grey(Channel::Luminance));
    let mut tones: Vec<f32> =
        grey.cropped(markup.roi.bounds().unwrap_or(grey.bounds())).cells.into_iter().collect();
    tones.sort_by(f32::total_cmp);
    let at = |percent: usize| tones.get(tones.len() * percent / 100).copied().unwrap_or(0.5);
    let (dark, light) = (at(1), at(99));
    paint(shape, |at| {
        grey.get(at).map_or(0.0, |tone| ((light - tone) / (light - dark).max(0.05)).clamp(0.0, 1.0))
    })
}

/// Millimetre ticks, of which every fifth is longer.
fn ticks(shape: Shape, start: Point, count: u8) -> Array2<f32> {
    let mut drawing = Drawing::new(shape);
    for tick in 0..=count {
        let foot = start + Point::new(f32::from(tick) * PER_MM, 0.0);
        let length = if tick % 10 == 0 {
            4.0
        } else if tick % 5 == 0 {
            3.0
        } else {
            2.0
        };
        drawing.curve(&[foot, foot + Point::new(0.0, length * PER_MM)], 0.18 * PER_MM);
    }
    drawing.coverage()
}

impl Photograph {
    /// `mark` is at 500 ppi with dark ridges, and so is the photograph where it is square on.
    pub fn of(mark: &Print, markup: &Markup, setting: Setting, seed: u64) -> Self {
        let random = &mut Random::new(Purpose::Texture, &[seed, setting as u64]);
        let (height, width) = (mark.pixels.height() as usize, mark.pixels.width() as usize);
        let has_ruler = setting == Setting::Slanted;
        let shape = (height + if has_ruler { RULER } else { 0 }, width);
        let whole = Bounds { min: Point::default(), max: Point::new(width as f32, height as f32) };
        let region = markup.roi.bounds().unwrap_or(whole);
        let deposit = deposit(mark, markup, shape);

        let mut layers = vec![surface::text(random, shape)];
        if matches!(setting, Setting::Ninhydrin | Setting::Fluorescence) {
            layers.push(surface::hatching(random, shape));
            layers.extend(random.chance(0.3).then(|| surface::halftone(random, shape) * 0.5));
        }
        let first = random.below(INKS.len());
        let inks: Vec<Colour> =
            (0..layers.len()).map(|layer| INKS[(first + layer) % INKS.len()]).collect();
        let (strength, glow) = (random.between(0.25, 0.6), GLOWS[random.below(GLOWS.len())]);
        let lighting = surface::clouds(random, shape, 0.03);
        let (foot, count) =
            (Point::new(40.0, height as f32 + 40.0), ((width as f32 - 80.0) / PER_MM) as u8);
        let ticks = has_ruler.then(|| ticks(shape, foot, count));
        let light = [0, 1, 2].map(|part| {
            let at_pixel = |cell: (usize, usize)| {
                let inked = layers.iter().zip(&inks).map(|(layer, ink)| (layer[cell], ink[part]));
                match &ticks {
                    Some(ticks) if cell.0 >= height => 0.8 - 0.75 * ticks[cell],
                    _ if setting == Setting::Fluorescence => {
                        let own: f32 = inked.map(|(cover, ink)| 0.35 * cover * (ink + 0.2)).sum();
                        (0.02 + own + 0.25 * strength * deposit[cell] * glow[part]) * lighting[cell]
                    }
                    _ => {
                        let through: f32 =
                            inked.map(|(cover, ink)| 1.0 + cover * (ink - 1.0)).product();
                        let stain = RUHEMANNS_PURPLE[part].powf(strength * deposit[cell]);
                        [0.8, 0.78, 0.68][part] * through * stain * lighting[cell]
                    }
                }
            };
            field(Array2::from_shape_fn(shape, at_pixel))
        });

        let camera = match setting {
            Setting::Slanted => Camera::Slanted {
                middle: Point::new(width as f32, shape.0 as f32) * 0.5,
                axis: random.heading(),
                tilt: random.between(35.0, 50.0).to_radians(),
                distance: random.between(120.0, 250.0) * PER_MM,
            },
            Setting::Bottle => {
                let radius = random.between(14.0, 22.0) * PER_MM;
                let turn = random.sign() * random.between(25.0, 40.0).to_radians();
                Camera::Round { crest: region.centre().x + turn * radius, radius }
            }
            _ => Camera::Square,
        };
        let seen = light.map(|light| {
            let at_pixel = |at: Point| {
                let at = camera.to_surface(at);
                light.get(at).map_or(0.1, |_| light.sample(at))
            };
            blur(&paint(shape, at_pixel), 0.6)
        });
        let noise = random.between(0.002, 0.006);
        let pixels = RgbImage::from_fn(width as u32, shape.0 as u32, |x, y| {
            Rgb([0, 1, 2].map(|part| {
                let tone = seen[part][(y as usize, x as usize)].powf(1.0 / 2.2);
                (255.0 * (tone + noise * random.normal()) + 0.5) as u8
            }))
        });

        let mut clicked = |at: Point| camera.to_image(at) + random.offset(1.0, 1.0);
        let geometry = match camera {
            Camera::Square => None,
            Camera::Slanted { .. } => {
                let (width, height) = (f32::from(count), 7.0);
                let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)];
                let corners = corners.map(|step| clicked(foot + Point::from(step) * PER_MM));
                Some(Operation::Perspective { corners, width, height })
            }
            Camera::Round { crest, radius } => Some(Operation::Cylinder {
                crest: [20.0, height as f32 - 20.0].map(|y| clicked(Point::new(crest, y))),
                radius: (radius / PER_MM * 10.0).round() / 10.0,
                edge: None,
            }),
        };

        // The best place near the mark for each purpose, judged over about what a click reads.
        let soft = |cells: &Array2<f32>| field(blur(cells, 1.0));
        let (deposit, layers) = (soft(&deposit), layers.iter().map(soft).collect::<Vec<_>>());
        let best = |merit: &dyn Fn(f32, f32, Point) -> f32| {
            let near = deposit.cropped(region.padded(20.0, 1.0).clipped(whole));
            let judged = near.iter().map(|(at, &deposit)| {
                (at, merit(deposit, layers.iter().map(|layer| layer.sample(at)).sum(), at))
            });
            camera.to_image(
                judged.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(region.centre(), |it| it.0),
            )
        };
        let ink = |layer: &Field<f32>| {
            best(&|deposit, all, at| 4.0 * layer.sample(at) - 3.0 * all - 2.0 * deposit)
        };
        Self {
            print: Print {
                name: mark.name.clone(),
                pixels: Arc::new(pixels.into()),
                scale: Scale::new(ANALYSIS_PPI, ScaleSource::File),
            },
            markup: markup.map(|at| camera.to_image(at)),
            ridge: best(&|deposit, ink, _| deposit - 4.0 * ink),
            inks: layers.iter().map(ink).collect(),
            paper: best(&|deposit, ink, _| -deposit - 4.0 * ink),
            geometry,
            camera,
        }
    }

    /// Where a pixel of the grey mark lies in the photograph.
    pub fn place(&self, at: Point) -> Point {
        self.camera.to_image(at)
    }
}
