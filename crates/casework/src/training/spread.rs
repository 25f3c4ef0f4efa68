//! What a debrief lays side by side: the mark, the print that a trainee chose, and the true mate.

use engine::geometry::Point;

use crate::{Alignment, Comparison, Conclusion, Mark, MarkId, Record, Side, Work};

/// The least and the most that a pane shows across, and the room around a mark, in inches.
const FIELD: [f32; 2] = [0.5, 1.2];
const MARGIN: f32 = 0.12;

/// Panes at one physical scale, the mark's first. Prints are turned and shifted, never warped.
#[derive(Debug, Clone, PartialEq)]
pub struct Spread {
    /// The width that each pane shows.
    pub inches: f32,
    pub panes: Vec<Pane>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Pane {
    pub print: MarkId,
    /// Its part in the debrief, under the class's label.
    pub title: String,
    /// What the trainee said about it, and how it is laid.
    pub notes: Vec<String>,
    pub centre: Point,
    /// Degrees counterclockwise.
    pub rotation: f32,
    pub ppi: f32,
    /// The trainee's pairs between the mark and the print that was chosen, in their order.
    pub pairs: Vec<Point>,
}

fn fit_of(comparison: Option<&Comparison>) -> Option<Alignment> {
    let pairs = comparison.map(|it| &it.pairs).filter(|pairs| pairs.len() > 1)?;
    Alignment::fit(pairs, &Default::default(), &Default::default())
}

impl Record {
    /// The print that a trainee took for the source or could not exclude. Of several, a wrong one
    /// has more to teach.
    fn chosen(&self, work: &Work, mate: Option<MarkId>) -> Option<MarkId> {
        let open = work.comparisons.iter().filter_map(|(&print, it)| Some((print, it.conclusion?)));
        let open = open.filter(|&(_, conclusion)| conclusion >= Conclusion::Inconclusive);
        let weight = |&(print, conclusion): &(MarkId, Conclusion)| {
            (conclusion > Conclusion::Inconclusive, Some(print) != mate, conclusion)
        };
        open.max_by_key(weight).map(|(print, _)| print)
    }

    /// The middle of what is seen of a print, its longer side in inches, and its scale.
    fn framing(&self, print: &Mark) -> (Point, f32, f32) {
        let ((bounds, ppi), size) = (self.extent(print), self.inches(print));
        (bounds.centre(), size.x.max(size.y), ppi)
    }

    /// `None` unless the work's mark is an exercise.
    pub fn spread(&self, work: &Work) -> Option<Spread> {
        let (mark, key) = (self.mark(work.mark).ok()?, self.assignments.get(&work.mark)?);
        let label = |print| self.handouts.get(work.copy.handout)?.label(mark.id, print);
        let chosen = self.chosen(work, key.mate);
        let pairs = |side: Side| {
            let comparison = chosen.and_then(|print| work.comparisons.get(&print));
            comparison.iter().flat_map(|it| &it.pairs).map(|pair| pair.on(side)).collect()
        };
        let by_trainee =
            |print| fit_of(work.comparisons.get(&print)).zip(Some("the trainee's pairs"));
        let on_mate = key.mate.and_then(|mate| {
            let by_trainer = fit_of(mark.comparisons.get(&mate)).zip(Some("the trainer's pairs"));
            by_trainer.or(key.fit.zip(Some("the software"))).or_else(|| by_trainee(mate))
        });
        // The mate stands upright, and the rest turn to it.
        let upright = on_mate.map_or(0.0, |(fit, _)| -fit.rotation);
        let (middle, width, ppi) = self.framing(mark);
        let mut inches = (width + MARGIN).max(FIELD[0]);
        let turned = (upright.abs() >= 0.5).then(|| format!("Turned {upright:.0}°"));
        let mut panes = vec![Pane {
            print: mark.id,
            title: label(mark.id)?.into(),
            notes: [format!("{}: {}", work.examiner.trim(), work.findings.decision())]
                .into_iter()
                .chain(turned)
                .collect(),
            centre: middle,
            rotation: upright,
            ppi,
            pairs: pairs(Side::Mark),
        }];
        for print in chosen.filter(|&it| Some(it) != key.mate).into_iter().chain(key.mate) {
            let is_listed = work.list.contains(&print);
            let (fit, title) = match (Some(print) == key.mate, label(print).filter(|_| is_listed)) {
                (true, Some(label)) => (on_mate, format!("{label}: the mate")),
                (true, None) => (on_mate, "The source, which was not in the list".into()),
                (false, label) => (by_trainee(print), format!("{}: not the mate", label?)),
            };
            let said = work.conclusion(print).map_or("no conclusion".into(), |it| it.to_string());
            let said = is_listed.then(|| format!("{}: {said}", work.examiner.trim()));
            let laid = fit.map_or("Not aligned".into(), |(_, by)| format!("Aligned by {by}"));
            let (own_middle, own_width, own_ppi) = self.framing(self.mark(print).ok()?);
            let centre = fit.map_or(own_middle, |(Alignment { anchor, rotation }, _)| {
                let step = (middle - anchor.mark).rotated(-rotation.to_radians());
                anchor.exemplar + step * (own_ppi / ppi)
            });
            if fit.is_none() {
                inches = inches.max(own_width.min(FIELD[1]));
            }
            panes.push(Pane {
                print,
                title,
                notes: said.into_iter().chain([laid]).collect(),
                centre,
                rotation: fit.map_or(0.0, |(fit, _)| upright + fit.rotation),
                ppi: own_ppi,
                pairs: if Some(print) == chosen { pairs(Side::Exemplar) } else { Vec::new() },
            });
        }
        Some(Spread { inches, panes })
    }
}
