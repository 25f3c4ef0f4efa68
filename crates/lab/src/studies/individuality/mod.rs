//! How likely is a chance correspondence? Prabhakar's (2001) model, beside what prints show.

mod charts;
mod measure;

pub use measure::{Error as MeasureError, Population};

use engine::stats::Rate;

use super::{Findings, Listing, Source};
use crate::stats::individuality::{
    Chance, Correspondences, Displacements, Error, Overlap, Probability, RIDGE_PERIOD,
    earlier_models,
};

/// Goes wherever the model's figure goes.
pub const CAVEAT: &str = "This is the chance that two different fingers share minutiae, not the probability of an \
    identification. The model understates it: for 10 of 26 minutiae, Prabhakar measured 1.7e-2 where the model gives 1e-6.";

/// The most minutiae that the table of misjudgements takes to be missed, or wrongly paired.
const MISJUDGED: u32 = 4;

/// The twelve-point guideline: twelve minutiae, in the area that usually holds twelve.
pub fn twelve_points() -> (Overlap, u32) {
    (Overlap::new(70, 12, 12), 12)
}

/// What was measured on prints, and on which.
#[derive(Debug, Clone, PartialEq)]
pub struct Measured<T> {
    pub source: Source,
    pub value: T,
    /// Prints that could not be used, each with its cause.
    pub refused: Vec<String>,
}

pub struct Study<'a> {
    pub overlap: Overlap,
    /// q: the minutiae that correspond.
    pub matched: u32,
    pub chance: Option<&'a Measured<Chance>>,
    pub displacements: Option<&'a Measured<Displacements>>,
}

impl Study<'_> {
    pub fn findings(&self) -> Result<Findings, Error> {
        let model = self.overlap.correspondences()?;
        let mut findings = Findings::new(Source::Given("Prabhakar's (2001) model".into()));
        findings.caveat = Some(CAVEAT);
        findings.notes.push(self.answer(&model));
        findings.tables.push(self.summary(&model)?);
        let mut details =
            vec![self.distribution(&model), self.misjudgements(), self.earlier(&model)];
        if let Some(Measured { source, value: chance, .. }) = self.chance {
            let Overlap { cells, probe, exemplar, .. } = chance.overlap(RIDGE_PERIOD);
            findings.notes.push(format!(
                "{source} Patches of {probe} minutiae, each laid where it fits best on another person's print, within {:.1} px \
                 and {:.1}°. They average {cells} cells and cover {exemplar} minutiae. Directions agree in {} of the places that meet.",
                chance.params.tolerance.distance, chance.params.tolerance.angle, chance.agreement,
            ));
        }
        if let Some(Measured { source, value: found, refused }) = self.displacements {
            findings.problems.clone_from(refused);
            findings.notes.push(format!(
                "{source} Of {} correspondences in {} mated pairs, 97.5% lie within {:.1} px, and 97.5% within {:.1}°.",
                found.distances.len(), found.pairs, found.tolerance.distance, found.tolerance.angle,
            ));
            details.push(tolerances(found));
        }
        findings.tables.extend(details.into_iter().map(|table| Listing { long: true, ..table }));
        self.add_charts(&model, &mut findings);
        Ok(findings)
    }

    /// The model's figure, beside the most that was seen on prints.
    fn answer(&self, model: &Correspondences) -> String {
        let modelled = format!(
            "By the model, {} or more of {} minutiae correspond by chance with a probability of {}",
            self.matched,
            self.overlap.probe,
            model.at_least(self.matched)
        );
        let Some(Measured { source, value: chance, .. }) = self.chance else {
            return modelled + ".";
        };
        let prints =
            if matches!(source, Source::Simulated(_)) { "generated prints" } else { "prints" };
        let seen = (chance.matched.quantile(1.0).unwrap_or(0.0) as u32).min(self.matched);
        let Rate { count, total } = chance.at_least(seen);
        match seen == self.matched {
            true => format!("{modelled}; on {prints} it happened in {count} of {total} trials."),
            false => format!(
                "{modelled}; on {prints} the most was {seen}, in {count} of {total} trials, to which the model gives {}.",
                model.at_least(seen)
            ),
        }
    }

    fn summary(&self, model: &Correspondences) -> Result<Listing, Error> {
        let mut table = Listing::new(
            "chance",
            format!("The chance that q = {} correspond, of {}", self.matched, self.inputs()),
            ["measure", "probability"],
        );
        if let Some(Measured { value: chance, .. }) = self.chance {
            let rate = chance.at_least(self.matched);
            if rate.count > 0 {
                table.row([
                    format!("measured, at least q ({} of {} trials)", rate.count, rate.total),
                    Probability::new(rate.share()).to_string(),
                ]);
            }
            let unseen = if rate.count == 0 {
                format!(" (not seen in {} trials)", rate.total)
            } else {
                String::new()
            };
            table.row([
                format!("measured, at least q: upper 95% bound{unseen}"),
                Probability::new(rate.interval()[1]).to_string(),
            ]);
        }
        table.row(["model, at least q".into(), model.at_least(self.matched).to_string()]);
        table.row(["model, exactly q".into(), model.exactly(self.matched)?.to_string()]);
        Ok(table)
    }

    fn inputs(&self) -> String {
        format!(
            "{} and {} minutiae in {} cells",
            self.overlap.probe, self.overlap.exemplar, self.overlap.cells
        )
    }

    fn distribution(&self, model: &Correspondences) -> Listing {
        let measured =
            self.chance.iter().flat_map(|_| ["trials with exactly q", "trials with at least q"]);
        let columns = ["q", "model, exactly", "model, at least"].into_iter().chain(measured);
        let mut table = Listing::new(
            "distribution",
            format!("Every number of correspondences: {}", self.inputs()),
            columns,
        );
        for q in 0..=model.most() {
            let modelled = model
                .exactly(q)
                .into_iter()
                .chain([model.at_least(q)])
                .map(|chance| chance.to_string());
            let counts = self
                .chance
                .iter()
                .flat_map(|m| [m.value.exactly(q), m.value.at_least(q)])
                .map(|rate| rate.count.to_string());
            table.row([q.to_string()].into_iter().chain(modelled).chain(counts));
        }
        table
    }

    /// For each number of minutiae overlooked in one print: the chance of exactly q, less each
    /// number of wrong pairings.
    fn misjudged(&self) -> impl Iterator<Item = (u32, Vec<Probability>)> {
        (0..=MISJUDGED).filter_map(|missed| {
            let model = Overlap { exemplar: self.overlap.exemplar + missed, ..self.overlap }
                .correspondences()
                .ok()?;
            Some((missed, self.truly_matched().filter_map(|q| model.exactly(q).ok()).collect()))
        })
    }

    fn truly_matched(&self) -> impl Iterator<Item = u32> {
        (self.matched.saturating_sub(MISJUDGED)..=self.matched).rev()
    }

    fn misjudgements(&self) -> Listing {
        let columns =
            self.truly_matched().map(|q| format!("{} wrongly paired (q = {q})", self.matched - q));
        let title = format!("If minutiae were misjudged: exactly q, from {}", self.inputs());
        let mut table =
            Listing::new("misjudged", title, ["overlooked".to_owned()].into_iter().chain(columns));
        for (missed, chances) in self.misjudged() {
            table.row(
                [missed.to_string()].into_iter().chain(chances.iter().map(Probability::to_string)),
            );
        }
        table
    }

    fn earlier(&self, model: &Correspondences) -> Listing {
        let title = format!("Earlier models: one whole configuration of {} minutiae", self.matched);
        let mut table = Listing::new("earlier", title, ["author", "probability"]);
        earlier_models(self.matched)
            .into_iter()
            .for_each(|(author, chance)| table.row([author.into(), chance.to_string()]));
        table.row([
            format!("Prabhakar (2001): at least q, with {}", self.inputs()),
            model.at_least(self.matched).to_string(),
        ]);
        table
    }
}

fn tolerances(found: &Displacements) -> Listing {
    let mut table = Listing::new(
        "tolerance",
        "Displacement of corresponding minutiae",
        ["percentile", "pixels", "degrees"],
    );
    for share in [0.5, 0.9, 0.975] {
        let ends = [&found.distances, &found.angles]
            .into_iter()
            .filter_map(|sample| sample.quantile(share));
        table.row([100.0 * share].into_iter().chain(ends).map(|value| format!("{value:.1}")));
    }
    table
}
