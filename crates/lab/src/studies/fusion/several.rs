//! One matcher's scores of two impressions, or of two fingers, set side by side.

use std::collections::BTreeMap;

use engine::matching::fusion::Scored;

use super::{ScoredPair, Scores};
use crate::studies::collection::finger_of;

/// The scores of one set, by the names of the prints.
struct Matrix<'a> {
    scores: BTreeMap<[&'a str; 2], f32>,
    /// Each finger's prints, in the order of their names.
    fingers: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Matrix<'a> {
    fn new(comparisons: impl Iterator<Item = &'a ScoredPair>, column: usize) -> Self {
        let mut scores = BTreeMap::new();
        for ScoredPair { prints: [a, b], scored, .. } in comparisons {
            scores.extend(
                [[a, b], [b, a]].map(|names| (names.map(String::as_str), scored.scores[column])),
            );
        }
        let mut fingers = BTreeMap::<_, Vec<_>>::new();
        scores
            .keys()
            .for_each(|&[print, _]| fingers.entry(finger_of(print)).or_default().push(print));
        fingers.values_mut().for_each(Vec::dedup);
        Self { scores, fingers }
    }

    /// Each print against every two enrolled impressions of each finger.
    fn impressions(&self) -> Vec<[[&'a str; 2]; 2]> {
        let enrolled = self.fingers.values().flat_map(|prints| prints.as_chunks::<2>().0);
        let probes = || self.fingers.values().flatten();
        enrolled.flat_map(|pair| probes().map(|&probe| pair.map(|print| [probe, print]))).collect()
    }

    /// The sets name no people, so every two fingers in order stand for one person's.
    fn fingers(&self) -> Vec<[[&'a str; 2]; 2]> {
        let fingers: Vec<_> = self.fingers.values().collect();
        let visits: Vec<_> =
            fingers.as_chunks::<2>().0.iter().flat_map(|[a, b]| a.iter().zip(b.iter())).collect();
        let pairs = (0..visits.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.map(|(a, b)| [[*visits[a].0, *visits[b].0], [*visits[a].1, *visits[b].1]]).collect()
    }
}

impl Scores {
    /// The two-impression and the two-finger scores of the matcher at `column`.
    pub(super) fn several(&self, column: usize) -> [(&'static str, Self); 2] {
        let mut all = ["two impressions", "two fingers"].map(|name| {
            let (source, names) = (self.source.clone(), vec!["first".into(), "second".into()]);
            (
                name,
                Self {
                    source,
                    names,
                    searches: false,
                    comparisons: Vec::new(),
                    refused: Vec::new(),
                },
            )
        });
        for set in self.sets() {
            let matrix = Matrix::new(self.comparisons.iter().filter(|c| c.set == set), column);
            for ((_, scores), doubles) in
                all.iter_mut().zip([matrix.impressions(), matrix.fingers()])
            {
                scores.comparisons.extend(doubles.into_iter().filter_map(|double| {
                    let scores = double
                        .iter()
                        .map(|pair| matrix.scores.get(pair).copied())
                        .collect::<Option<_>>()?;
                    let genuine = finger_of(double[0][0]) == finger_of(double[0][1]);
                    Some(ScoredPair {
                        set: set.to_owned(),
                        prints: double[0].map(String::from),
                        scored: Scored { scores, genuine },
                    })
                }));
            }
        }
        all
    }
}
