//! Fusion over fingers and over candidate lists.

use std::collections::BTreeMap;

/// Gives each latent a finger of its own so that the evidence, `evidence[latent][finger]`, has the
/// highest sum. It is meant for one hand: the time grows with the factorial of the size. With too
/// few fingers, the sum is minus infinity.
pub fn best_assignment(evidence: &[Vec<f32>]) -> (f32, Vec<usize>) {
    extend(evidence, &[])
}

fn extend(evidence: &[Vec<f32>], taken: &[usize]) -> (f32, Vec<usize>) {
    let Some(own) = evidence.get(taken.len()) else { return (0.0, taken.to_vec()) };
    let each = (0..own.len()).filter(|finger| !taken.contains(finger)).map(|finger| {
        let (rest, assignment) = extend(evidence, &[taken, &[finger]].concat());
        (own[finger] + rest, assignment)
    });
    each.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::NEG_INFINITY, Vec::new()))
}

/// Highest-rank fusion (Ho, Hull and Srihari, 1994) of lists of scored items, each best first.
/// Every item comes once, with its best score, which also orders items of equal best rank.
pub fn highest_rank<T: Ord + Copy>(lists: &[Vec<(T, f32)>]) -> Vec<(T, f32)> {
    let mut found = BTreeMap::<T, (usize, f32)>::new();
    for (rank, &(item, score)) in lists.iter().flat_map(|list| list.iter().enumerate()) {
        let best = found.entry(item).or_insert((rank, score));
        *best = (best.0.min(rank), best.1.max(score));
    }
    let mut fused: Vec<_> = found.into_iter().collect();
    fused.sort_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    fused.into_iter().map(|(item, (_, score))| (item, score)).collect()
}
