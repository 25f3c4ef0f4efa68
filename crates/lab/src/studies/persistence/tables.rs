//! The persistence study's tables.

use engine::stats::Rate;

use super::subjects::{OUTLYING, farthest_first};
use super::{Estimate, ModelName, Study};
use crate::stats::mixed::lower_triangle;
use crate::studies::findings::figure;
use crate::studies::{Findings, Listing};

impl Study {
    pub(super) fn add_tables(&self, findings: &mut Findings) {
        let model = self.options.model;
        let truth = self
            .scores
            .truth
            .filter(|truth| truth.model() == model)
            .map(|truth| truth.parameters());
        let title = format!("The score by {}: maximum-likelihood estimates", model.title());
        findings.tables.push(parameters("parameters", title, model, &self.linear, truth));
        findings.notes.push(match &self.linear.bootstrap {
            Some(bootstrap) => format!("Intervals are 95% percentiles of {} bootstrap samples of subjects.", bootstrap.samples()),
            None => "Intervals are Wald's, at 95%. They take a subject's scores as independent about its trend; \
                     scores that share an impression are not, so prefer the bootstrap."
                .to_owned(),
        });
        findings.notes.extend(cautions("linear", &self.linear));
        findings.tables.push(self.comparison());

        match self.decision.as_ref().zip(self.options.threshold) {
            Some((Ok(decision), threshold)) => {
                let title = format!("Log odds that a genuine pair scores above {threshold}");
                findings.tables.push(parameters("decision", title, ModelName::BT, decision, None));
                findings
                    .notes
                    .push(format!("Accepted: {}.", Rate::of(self.accepted.iter().copied())));
                findings.notes.extend(cautions("logistic", decision));
            }
            Some((Err(cause), _)) => findings.problems.push(format!("the logistic model: {cause}")),
            None => {}
        }

        let outliers = farthest_first(&self.trends).filter(|&subject| self.trends[subject].outlier);
        let title =
            format!("Outliers: beyond all but {}% of a normal population", 100.0 * OUTLYING);
        findings.tables.push(self.subjects("outliers", title, outliers));
        findings.tables.push(Listing {
            long: true,
            ..self.subjects("subjects", "Each subject's trend".into(), 0..self.trends.len())
        });
    }

    fn comparison(&self) -> Listing {
        let columns = ["model", "covariates", "parameters", "deviance", "AIC", "BIC", "remark"];
        let mut table = Listing::new("models", "Goodness of fit: less is better", columns);
        let best = self
            .compared
            .iter()
            .filter_map(|(_, fit)| Some(fit.as_ref().ok()?.bic()))
            .fold(f64::INFINITY, f64::min);
        for (name, fit) in &self.compared {
            let rest = match fit {
                Ok(fit) => {
                    let remarks = [(fit.bic() == best, "least BIC"), (fit.singular, "singular")];
                    let remark = remarks
                        .iter()
                        .filter(|remark| remark.0)
                        .map(|remark| remark.1)
                        .collect::<Vec<_>>()
                        .join(", ");
                    let [deviance, aic, bic] =
                        [fit.deviance, fit.aic(), fit.bic()].map(|value| format!("{value:.2}"));
                    [fit.parameters().len().to_string(), deviance, aic, bic, remark]
                }
                Err(cause) => std::array::from_fn(|cell| {
                    if cell == 4 { format!("not fitted: {cause}") } else { String::new() }
                }),
            };
            table.row([format!("{name:?}"), name.describe()].into_iter().chain(rest));
        }
        table
    }

    fn subjects(
        &self,
        name: &'static str,
        title: String,
        subjects: impl Iterator<Item = usize>,
    ) -> Listing {
        let terms = self.options.model.terms();
        let mut table = Listing::new(
            name,
            title,
            ["subject", "scores"].iter().chain(terms).chain(&["distance", "remark"]),
        );
        for subject in subjects {
            let trend = &self.trends[subject];
            let names = [self.scores.subjects[subject].clone(), trend.rows.len().to_string()];
            let figures = trend
                .coefficients
                .iter()
                .map(|&value| figure(value))
                .chain([format!("{:.2}", trend.distance)]);
            table.row(
                names.into_iter().chain(figures).chain(trend.outlier.then(|| trend.remark.clone())),
            );
        }
        table
    }
}

fn parameters(
    name: &'static str,
    title: String,
    model: ModelName,
    estimate: &Estimate,
    truth: Option<&[f64]>,
) -> Listing {
    let (fit, terms) = (&estimate.fit, model.terms());
    let random = lower_triangle(model.random()).map(|(row, column)| {
        if row == column {
            format!("variance of {}", terms[row])
        } else {
            format!("covariance of {} and {}", terms[column], terms[row])
        }
    });
    let names = terms
        .iter()
        .map(|&term| term.to_owned())
        .chain(fit.residual.map(|_| "residual variance".to_owned()))
        .chain(random);
    let columns = ["parameter", "estimate", "standard error", "95% low", "95% high"];
    let mut table =
        Listing::new(name, title, columns.into_iter().chain(truth.map(|_| "simulated with")));
    for (index, (name, value)) in names.zip(fit.parameters()).enumerate() {
        let alone: Option<Vec<f64>> = (index < terms.len())
            .then(|| (0..terms.len()).map(|i| f64::from(i == index)).collect());
        let resampled = estimate
            .bootstrap
            .as_ref()
            .and_then(|samples| samples.interval(|fit| fit.parameters()[index]));
        let interval = resampled.or_else(|| Some(estimate.interval(alone.as_ref()?)));
        let error = alone.map(|x| fit.combination(&x).1);
        let cells = [
            Some(value),
            error,
            interval.map(|ends| ends[0]),
            interval.map(|ends| ends[1]),
            truth.map(|truth| truth[index]),
        ];
        table.row([name].into_iter().chain(cells.map(|cell| cell.map(figure).unwrap_or_default())));
    }
    table
}

fn cautions(kind: &str, estimate: &Estimate) -> impl Iterator<Item = String> {
    let singular = estimate.fit.singular.then(|| {
        format!("The {kind} fit is singular: the subjects do not vary in every way that the model allows, so a variance is zero or a correlation is perfect.")
    });
    let failed =
        estimate.bootstrap.as_ref().map(|bootstrap| bootstrap.failed).filter(|&failed| failed > 0);
    singular.into_iter().chain(failed.map(|failed| {
        format!("{failed} bootstrap samples of the {kind} model did not converge and are left out.")
    }))
}
