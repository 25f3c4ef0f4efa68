//! The channels of RGB, Lab and CMYK.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::signal::ToneTable;

/// Which part of a colour image carries the print. Colours are taken to be sRGB.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    #[default]
    Luminance,
    Red,
    Green,
    Blue,
    Lightness,
    /// From green to magenta.
    LabA,
    /// From blue to yellow.
    LabB,
    Cyan,
    Magenta,
    Yellow,
    Black,
}

static LINEAR: LazyLock<ToneTable> = LazyLock::new(|| {
    ToneTable::of(|v| if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) })
});
static PERCEIVED: LazyLock<ToneTable> = LazyLock::new(|| {
    ToneTable::of(|v| if v > 0.008_856 { v.cbrt() } else { 7.787 * v + 16.0 / 116.0 })
});

impl Channel {
    pub const ALL: [Self; 11] = {
        use Channel::*;
        [Luminance, Red, Green, Blue, Lightness, LabA, LabB, Cyan, Magenta, Yellow, Black]
    };

    /// From 0 to 1. An ink's channel is dark where there is much of that ink, as on a plate.
    #[inline(always)]
    pub fn tone(self, [red, green, blue]: [f32; 3]) -> f32 {
        let perceived = |[r, g, b]: [f32; 3]| {
            PERCEIVED.at(r * LINEAR.at(red) + g * LINEAR.at(green) + b * LINEAR.at(blue))
        };
        let x = || perceived([0.4339, 0.3762, 0.1899]);
        let y = || perceived([0.2126, 0.7152, 0.0722]);
        let z = || perceived([0.0177, 0.1095, 0.8728]);
        let brightest = red.max(green).max(blue);
        let plate = |own: f32| (own + 0.002) / (brightest + 0.002);
        match self {
            Self::Luminance => (77.0 * red + 150.0 * green + 29.0 * blue) / 256.0,
            Self::Red => red,
            Self::Green => green,
            Self::Blue => blue,
            Self::Lightness => 1.16 * y() - 0.16,
            Self::LabA => 0.5 + (500.0 / 256.0) * (x() - y()),
            Self::LabB => 0.5 + (200.0 / 256.0) * (y() - z()),
            Self::Cyan => plate(red),
            Self::Magenta => plate(green),
            Self::Yellow => plate(blue),
            Self::Black => brightest,
        }
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lightness => f.write_str("Lab L"),
            Self::LabA => f.write_str("Lab a"),
            Self::LabB => f.write_str("Lab b"),
            other => write!(f, "{other:?}"),
        }
    }
}
