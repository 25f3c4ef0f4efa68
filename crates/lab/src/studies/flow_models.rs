//! How closely each global model follows a print's flow.

use engine::analysis::{Error, WholePrint};
use engine::flow::models::{FlowModel, ModelKind, ModelParams, Observed};
use engine::geometry::Orientation;
use engine::print::{FlowField, Markup, Print, SingularPoints};
use engine::render::{Axis, Chart, Series};
use rayon::prelude::*;

use super::{Findings, Listing, Source, in_words};

/// The sparse models' sizes on the chart.
const SPARSITIES: [usize; 6] = [5, 10, 20, 30, 45, 60];

/// A model whose error is within this many degrees of the least is as good, for the answer.
const NEARLY_AS_CLOSE: f32 = 2.0;

/// A print's local flow, ready to be fitted.
#[derive(Debug, Clone)]
pub struct Subject {
    pub whole: WholePrint,
    observed: Observed,
}

/// One print's errors, in RMS degrees.
#[derive(Debug, Clone)]
pub struct Errors {
    /// Of the local flow itself.
    local: f32,
    /// For each of [`ModelKind::ALL`]: its parameters, its error, and its error on its own field.
    models: Vec<[f32; 3]>,
    curves: Vec<(ModelKind, Vec<[f32; 2]>)>,
}

impl Subject {
    /// A print with a marked region is read as a latent, as `--method` reads it.
    pub fn new(print: &Print, markup: &Markup) -> Result<Self, Error> {
        let read = if markup.roi.is_empty() { WholePrint::of } else { WholePrint::of_latent };
        let whole = read(print, markup)?;
        let zoom = print.scale_with(markup).ok_or(Error::ScaleUnknown)?.zoom();
        let Markup { cores, deltas, .. } =
            print.flattening(markup).features(markup).map(|at| at * zoom);
        let observed = Observed::new(&whole.flow).ok_or(Error::TooLittle)?;
        Ok(Self { whole, observed: observed.with_marks(&SingularPoints { cores, deltas }) })
    }

    pub fn fit(&self, kind: ModelKind, params: &ModelParams) -> Box<dyn FlowModel> {
        kind.fit(&self.observed, params)
    }

    /// Against `reference`, or else against the flow that was fitted.
    pub fn errors(
        &self,
        reference: Option<&FlowField>,
        params: &ModelParams,
        curves: bool,
    ) -> Errors {
        let flow = &self.whole.flow;
        let reference = reference.unwrap_or(flow);
        let measure = |kind: ModelKind| {
            let model = self.fit(kind, params);
            let mut own = model.field(flow.bounds(), 2.0 * flow.step);
            own = own.map(|at, &vector| if self.whole.has_ridges(at) { vector } else { [0.0; 2] });
            let again = Observed::new(&own).map(|observed| kind.fit(&observed, params).error(&own));
            [model.parameters() as f32, model.error(reference), again.unwrap_or(0.0)]
        };
        let kinds = [ModelKind::Fomfe, ModelKind::SparseFomfe, ModelKind::CompressedFomfe];
        let curve = |kind| (kind, self.curve(kind, reference, params));
        let squares: Vec<f32> = (reference.iter().filter(|(_, vector)| **vector != [0.0; 2]))
            .map(|(at, &v)| flow.orientation(at).minus(Orientation::from_doubled(v)).powi(2))
            .collect();
        Errors {
            local: (squares.iter().sum::<f32>() / squares.len().max(1) as f32).sqrt().to_degrees(),
            models: ModelKind::ALL.into_par_iter().map(measure).collect(),
            curves: kinds.into_par_iter().filter(|_| curves).map(curve).collect(),
        }
    }

    /// Coefficients and error, as the order rises for FOMFE and the sparsity for the others.
    fn curve(&self, kind: ModelKind, reference: &FlowField, params: &ModelParams) -> Vec<[f32; 2]> {
        let point = |index: usize| {
            let params = match kind {
                ModelKind::Fomfe => ModelParams { fourier_order: index + 1, ..*params },
                _ => ModelParams { sparsity: SPARSITIES[index], ..*params },
            };
            let model = self.fit(kind, &params);
            [model.parameters() as f32, model.error(reference)]
        };
        (0..SPARSITIES.len()).map(point).collect()
    }
}

/// Names the smallest model that is nearly as close as any. Each comes with its count of numbers
/// and its error.
pub fn answer(fits: &[(ModelKind, f32, f32)]) -> String {
    let fitted = || fits.iter().filter(|fit| fit.2.is_finite());
    let Some(closest) = fitted().min_by(|a, b| a.2.total_cmp(&b.2)) else {
        return "No model could be fitted.".into();
    };
    let near = fitted().filter(|fit| fit.2 <= closest.2 + NEARLY_AS_CLOSE);
    let smallest = near.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(closest);
    let told = |(kind, numbers, error): &(ModelKind, f32, f32)| {
        format!("{numbers:.0} numbers follow the flow to {error:.1}° ({})", in_words(kind.name()))
    };
    match smallest == closest {
        true => format!(
            "{}, and no smaller model comes within {NEARLY_AS_CLOSE}° of that.",
            told(closest)
        ),
        false => format!("{}; at best, {}.", told(smallest), told(closest)),
    }
}

/// Means over the prints, which must be at least one.
pub fn findings(all: &[Errors], against_reference: bool) -> Findings {
    let mean = |value: &dyn Fn(&Errors) -> f32| {
        f64::from(all.iter().map(value).sum::<f32>() / all.len().max(1) as f32)
    };
    let against = if against_reference { "the reference fields" } else { "the local flow" };
    let prints = if all.len() == 1 { "one print".into() } else { format!("{} prints", all.len()) };
    let mut findings = Findings::new(Source::Given(format!("{prints}, against {against}")));
    let fits = ModelKind::ALL.into_iter().enumerate().map(|(index, kind)| {
        let [size, error] = [0, 1].map(|part| mean(&|e| e.models[index][part]) as f32);
        (kind, size, error)
    });
    findings.notes.push(answer(&fits.collect::<Vec<_>>()));
    findings
        .notes
        .push("The last column is the error of a second fit, to the first one's flow.".into());
    let title = "Mean RMS error, in degrees";
    let mut table = Listing::new("errors", title, ["method", "parameters", "error", "own field"]);
    if against_reference {
        table.row(["no model".into(), String::new(), format!("{:.2}", mean(&|e| e.local))]);
    }
    for (index, kind) in ModelKind::ALL.into_iter().enumerate() {
        let [size, error, own] = [0, 1, 2].map(|part| mean(&|e| e.models[index][part]));
        table.row([
            kind.name().into(),
            format!("{size:.0}"),
            format!("{error:.2}"),
            format!("{own:.2}"),
        ]);
    }
    findings.tables.push(table);
    let curves = all.first().map_or(&[][..], |first| &first.curves);
    let series = curves.iter().enumerate().map(|(curve, (kind, points))| {
        let point = |index: usize| [0, 1].map(|part| mean(&|e| e.curves[curve].1[index][part]));
        Series::line(in_words(kind.name()), (0..points.len()).map(point))
    });
    let (x, y) = (Axis::count("Coefficients"), Axis::number("RMS error, degrees"));
    let chart = Chart::new("Error against the number of coefficients", x, y).all_series(series);
    findings.chart("coefficients", chart);
    findings
}
