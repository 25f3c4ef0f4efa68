use std::sync::Arc;

use engine::geometry::Point;
use engine::print::{ANALYSIS_PPI, Channel, Print};
use engine::signal;
use image::{DynamicImage, ImageBuffer, Luma};
use serde::{Deserialize, Serialize};

/// How a mark is displayed. The original is never changed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustments {
    /// Degrees counterclockwise on screen, after mirroring.
    pub rotation: f32,
    /// Left and right exchanged.
    pub mirrored: bool,
    /// Kept equal to the markup's, so that the analysis reads what the examiner sees.
    pub channel: Channel,
    /// Suppress a periodic background. Kept equal to the markup's too.
    pub remove_pattern: bool,
    /// The share of locally equalised contrast that is mixed in, from 0 to 1.
    pub local_contrast: f32,
    pub levels: Levels,
    pub inverted: bool,
}

/// Stretches the tones from `black` to `white` (each 0 to 1) over the whole range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Levels {
    pub black: f32,
    pub white: f32,
    /// Above 1 lightens the middle tones.
    pub gamma: f32,
}

impl Default for Levels {
    fn default() -> Self {
        Self { black: 0.0, white: 1.0, gamma: 1.0 }
    }
}

impl Levels {
    fn apply(self, tone: f32) -> f32 {
        let stretched = (tone - self.black) / (self.white - self.black).max(f32::EPSILON);
        stretched.clamp(0.0, 1.0).powf(self.gamma.recip())
    }
}

/// The neighbourhood over which contrast is equalised, in analysis pixels: about 1 mm, two ridges.
const CONTRAST_SIGMA: f32 = 20.0;

impl Adjustments {
    /// The part that [`Self::render`] depends on.
    pub fn tones(self) -> Self {
        Self { rotation: 0.0, mirrored: false, ..self }
    }

    /// A step in the image as it lies on screen. Turning and mirroring move no pixel values, so
    /// they are left to whoever draws.
    pub fn turn(&self, step: Point) -> Point {
        self.flip(step).rotated(self.rotation.to_radians())
    }

    /// The inverse of [`Self::turn`].
    pub fn turn_back(&self, step: Point) -> Point {
        self.flip(step.rotated(-self.rotation.to_radians()))
    }

    pub(crate) fn flip(&self, step: Point) -> Point {
        if self.mirrored { Point::new(-step.x, step.y) } else { step }
    }

    /// The adjusted tones on the print's own pixel grid: 16-bit grey, or the original itself when
    /// no tone is adjusted. Window, chart and report all draw this.
    pub fn render(&self, print: &Print) -> Arc<DynamicImage> {
        if self.tones() == Self::default() {
            return print.pixels.clone();
        }
        let mut grey = print.grey(self.channel);
        if self.remove_pattern {
            grey = signal::remove_periodic(&grey);
        }
        if self.local_contrast > 0.0 {
            let ppi = print.scale.map_or(ANALYSIS_PPI, |scale| scale.ppi);
            let even = signal::local_contrast(&grey, CONTRAST_SIGMA * ppi / ANALYSIS_PPI);
            grey.zip_mut_with(&even, |tone, even| *tone += (even - *tone) * self.local_contrast);
        }
        grey.par_mapv_inplace(|tone| self.levels.apply(tone));
        let pixel = |x: u32, y: u32| {
            let tone = (grey[(y as usize, x as usize)] * f32::from(u16::MAX)).round() as u16;
            Luma([if self.inverted { u16::MAX - tone } else { tone }])
        };
        Arc::new(ImageBuffer::from_fn(grey.ncols() as u32, grey.nrows() as u32, pixel).into())
    }

    /// Each adjustment in force, in words, in the order of application.
    pub fn steps(&self) -> Vec<String> {
        let Levels { black, white, gamma } = self.levels;
        [
            (self.channel != Channel::Luminance, format!("{:?} channel", self.channel)),
            (self.remove_pattern, "periodic background removed".into()),
            (self.local_contrast > 0.0, format!("local contrast {:.2}", self.local_contrast)),
            (
                self.levels != Levels::default(),
                format!("levels {black:.3} to {white:.3}, gamma {gamma:.2}"),
            ),
            (self.inverted, "tones reversed".into()),
            (self.mirrored, "mirrored".into()),
            (self.rotation != 0.0, format!("turned {:.1}°", self.rotation)),
        ]
        .into_iter()
        .filter_map(|(applies, step)| applies.then_some(step))
        .collect()
    }
}
