//! Groups of compatible orientation elements (Yoon, 2014).

use std::collections::BTreeMap;
use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

use super::{Element, singular_orientation};
use crate::geometry::Orientation;
use crate::print::SingularPoints;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupParams {
    /// How far a member may lie from the seed, in blocks (Yoon).
    pub reach: i32,
    /// How far a member's residual may differ from the seed's, in radians (Yoon).
    pub tolerance: f32,
}

impl Default for GroupParams {
    fn default() -> Self {
        Self { reach: 5, tolerance: PI / 16.0 }
    }
}

/// Partitions `elements` into connected groups whose orientations are alike once the singular
/// field is taken away. A group has at most one element of any block.
pub fn group_elements(
    elements: &[Element],
    singular: &SingularPoints,
    params: &GroupParams,
) -> Vec<Vec<usize>> {
    let residuals: Vec<Orientation> = elements
        .iter()
        .map(|e| e.orientation.turned(-singular_orientation(singular, e.at).radians()))
        .collect();
    let mut unlabelled: BTreeMap<(i32, i32), Vec<usize>> = BTreeMap::new();
    for (index, element) in elements.iter().enumerate() {
        unlabelled.entry(element.block()).or_default().push(index);
    }
    let mut by_strength: Vec<usize> = (0..elements.len()).collect();
    by_strength.sort_by(|&a, &b| elements[b].strength.total_cmp(&elements[a].strength));

    let mut groups = Vec::new();
    // Elements alone in their block seed first; when none is left, the strongest does.
    for lone_only in [true, true, false] {
        for &seed in &by_strength {
            let rest = unlabelled.get(&elements[seed].block()).map_or(&[][..], Vec::as_slice);
            if rest.contains(&seed) && (rest.len() == 1 || !lone_only) {
                let offset = |index: usize| residuals[index].minus(residuals[seed]).abs();
                groups.push(grow(elements[seed].block(), offset, &mut unlabelled, params));
            }
        }
    }
    groups
}

fn grow(
    seed: (i32, i32),
    offset: impl Fn(usize) -> f32,
    unlabelled: &mut BTreeMap<(i32, i32), Vec<usize>>,
    params: &GroupParams,
) -> Vec<usize> {
    let (mut members, mut reached, mut next) = (Vec::new(), vec![seed], 0);
    while let Some(&(row, column)) = reached.get(next) {
        next += 1;
        let Some(rest) = unlabelled.get_mut(&(row, column)) else { continue };
        let nearest = (0..rest.len()).min_by(|&a, &b| offset(rest[a]).total_cmp(&offset(rest[b])));
        let Some(position) = nearest.filter(|&position| offset(rest[position]) <= params.tolerance)
        else {
            continue;
        };
        members.push(rest.remove(position));
        for block in [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)] {
            let is_near =
                (block.0 - seed.0).pow(2) + (block.1 - seed.1).pow(2) <= params.reach.pow(2);
            if is_near && !reached.contains(&block) {
                reached.push(block);
            }
        }
    }
    members
}
