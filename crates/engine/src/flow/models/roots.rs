//! The singular points of the differential-equation model.
//!
//! Yoon counts them by the signature of Hermite's matrix. Eliminating `z̄` gives the same count
//! from one polynomial of degree 8, and their places with it.

use super::Complex;

/// `table[i][j]` multiplies `z^i · z̄^j`.
pub(super) type Table = [[Complex; 3]; 3];

/// The cores and the deltas, anywhere in the plane.
pub(super) fn singular_points(table: &Table) -> [Vec<Complex>; 2] {
    let mut found = [Vec::new(), Vec::new()];
    for candidate in zeros(&resultant(table)) {
        if let Some((root, is_core)) = polished(table, candidate)
            && found.iter().flatten().all(|other: &Complex| (other - root).norm_sqr() > 1e-10)
        {
            found[usize::from(!is_core)].push(root);
        }
    }
    found
}

/// Vanishes at every `z` where the field and its conjugate, as quadratics in `z̄`, share a zero.
fn resultant(table: &Table) -> Vec<Complex> {
    let own = [0, 1, 2].map(|j| table.map(|row| row[j]));
    let mirrored = table.map(|row| row.map(|entry| entry.conj()));
    let minor = |i: usize, j: usize| cross(&own[i], &mirrored[j], &own[j], &mirrored[i]);
    cross(&minor(2, 0), &minor(2, 0), &minor(2, 1), &minor(1, 0))
}

/// The polynomial `a · b - c · d`, lowest power first. All four are of one degree.
fn cross(a: &[Complex], b: &[Complex], c: &[Complex], d: &[Complex]) -> Vec<Complex> {
    let mut result = vec![Complex::default(); 2 * a.len() - 1];
    for (i, j) in ndarray::indices((a.len(), a.len())) {
        result[i + j] += a[i] * b[j] - c[i] * d[j];
    }
    result
}

/// By the Durand-Kerner iteration.
fn zeros(polynomial: &[Complex]) -> Vec<Complex> {
    let largest = polynomial.iter().map(|term| term.norm_sqr()).fold(0.0, f64::max);
    let degree = polynomial.iter().rposition(|term| term.norm_sqr() > 1e-24 * largest).unwrap_or(0);
    let value = |z: Complex| {
        polynomial[..=degree].iter().rev().fold(Complex::default(), |sum, term| sum * z + term)
    };
    let mut zeros: Vec<Complex> =
        (0..degree).map(|power| Complex::new(0.4, 0.9).powi(power as i32)).collect();
    for _ in 0..80 {
        let mut moved = 0.0;
        for index in 0..degree {
            let others = (0..degree).filter(|&other| other != index);
            let spread: Complex = others.map(|other| zeros[index] - zeros[other]).product();
            let step = value(zeros[index]) / (polynomial[degree] * spread);
            zeros[index] -= step;
            moved += step.norm_sqr();
        }
        if moved < 1e-14 {
            break;
        }
    }
    zeros
}

/// The singular point that Newton's method reaches from `z`, and whether it is a core.
fn polished(table: &Table, mut z: Complex) -> Option<(Complex, bool)> {
    for _ in 0..10 {
        let w = z.conj();
        let rows = table.map(|[a, b, c]| a + (b + c * w) * w);
        let [a, b, c] = table.map(|[_, b, c]| b + c * w * 2.0);
        let value = rows[0] + (rows[1] + rows[2] * z) * z;
        let (along_z, along_w) = (rows[1] + rows[2] * z * 2.0, a + (b + c * z) * z);
        let determinant = along_z.norm_sqr() - along_w.norm_sqr();
        let step = (along_z.conj() * value - along_w * value.conj()) / determinant;
        z -= step;
        if step.norm_sqr() < 1e-16 {
            return Some((z, determinant > 0.0));
        }
    }
    None
}
