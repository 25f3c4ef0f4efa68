use ndarray::{Array2, Zip};

use super::{blur, pool, pool_of};

/// The mean size of the fine detail in each block of `cell` pixels.
pub fn texture(grey: &Array2<f32>, cell: usize) -> Array2<f32> {
    pool_of([grey, &blur(grey, 2.0)], cell, |[sharp, smooth]| (sharp - smooth).abs())
}

/// 1 if the ridges are dark, else -1. Whatever makes ridges also shifts the mean grey its own way, so
/// textured areas are darker than plain ones exactly when the ridges are dark.
pub fn polarity(grey: &Array2<f32>) -> f32 {
    let texture = texture(grey, 16);
    let tone = pool(grey, 16);
    let covariance = ((&texture - texture.mean().unwrap_or(0.0)) * &tone).sum();
    -1.0_f32.copysign(covariance)
}

/// Keeps the wavelengths of ridges at 500 ppi, scaled so that clean ridges have amplitude 1.
pub fn normalised_band(grey: &Array2<f32>) -> Array2<f32> {
    let band = blur(grey, 0.9) - blur(grey, 3.0);
    // Clipping keeps ink lines and specks from outweighing the faint ridges beside them.
    let clipped = unit_power(band, 4.0, 0.001).mapv(|value| value.clamp(-1.6, 1.6));
    unit_power(&clipped - &blur(&clipped, 4.0), 6.0, 0.3) * std::f32::consts::FRAC_1_SQRT_2
}

/// Divides by the local root mean square; `floor` keeps flat areas flat.
fn unit_power(mut detail: Array2<f32>, sigma: f32, floor: f32) -> Array2<f32> {
    let power = blur(&(&detail * &detail), sigma);
    Zip::from(&mut detail)
        .and(&power)
        .for_each(|value, power| *value /= (power + floor * floor).sqrt());
    detail
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline(always)]
pub fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
