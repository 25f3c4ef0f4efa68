//! A century of earlier models, in the simplified forms that Prabhakar (2001) compares.

use super::Probability;

/// Galton's six-ridge squares for each minutia: 24 of them go with 36 minutiae.
const REGIONS_A_MINUTIA: f64 = 24.0 / 36.0;
/// Osterburg's millimetre cells in an average print.
const OSTERBURG_CELLS: f64 = 72.0;

/// Each author's probability of one whole configuration of this many minutiae.
/// Osterburg's is left out when the minutiae outnumber its cells.
pub fn earlier_models(minutiae: u32) -> Vec<(&'static str, Probability)> {
    let n = f64::from(minutiae);
    let regions = n * REGIONS_A_MINUTIA;
    // Every model is a factor times a base to a power.
    let models = [
        ("Galton (1892)", 1.0 / (16.0 * 256.0), 0.5, regions),
        ("Henry (1900)", 1.0, 0.25, n + 2.0),
        ("Balthazard (1911)", 1.0, 0.25, n),
        ("Bose (1917)", 1.0, 0.25, n),
        ("Wentworth and Wilder (1918)", 1.0, 1.0 / 50.0, n),
        ("Pearson (1930)", 1.0 / (16.0 * 256.0), 1.0 / 36.0, regions),
        ("Roxburgh (1933)", 1.0 / 1000.0, 1.5 / (10.0 * 2.412), n),
        ("Cummins and Midlo (1943)", 1.0 / 31.0, 1.0 / 50.0, n),
        ("Trauring (1963)", 1.0, 0.1944, n),
        ("Gupta (1968)", 0.01, 0.1, n),
        ("Osterburg et al. (1980)", 0.766f64.powf(OSTERBURG_CELLS - n), 0.234, n),
        ("Stoney (1985)", n / 5.0 * 0.6, 5e-3, n - 1.0),
    ];
    let applies = |author: &str| n <= OSTERBURG_CELLS || !author.starts_with("Osterburg");
    (models.into_iter().filter(|model| applies(model.0)))
        .map(|(author, factor, base, power)| {
            (author, Probability::from_ln(factor.ln() + power * f64::ln(base)))
        })
        .collect()
}
