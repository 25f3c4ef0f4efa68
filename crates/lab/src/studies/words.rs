//! The words that the window shows for the names that commands and CSV tables use.

use clap::ValueEnum;

use super::classes::{entrant_name, entrant_title, entrants};
use super::persistence::ModelName;
use crate::classic::MatcherKind;

const GLOSSARY: &[(&str, &str)] = &[
    // Flow models.
    ("ode", "Differential equations, free"),
    ("ode-constrained", "Differential equations, best fit"),
    ("ode-0", "Differential equations, arch"),
    ("ode-2", "Differential equations, loop"),
    ("ode-4", "Differential equations, whorl"),
    ("fomfe", "Fourier series"),
    ("sparse-fomfe", "Sparse Fourier series"),
    ("compressed-fomfe", "Compressed Fourier series"),
    ("rational", "Cores and deltas alone"),
    ("polynomial", "Polynomial"),
    ("legendre", "Legendre polynomials"),
    ("own field", "Error on its own flow"),
    // Indexing.
    ("Class bins", "By class"),
    ("FOMFE", "By flow"),
    ("Both", "By both"),
    ("fold", "Times fewer prints"),
    ("searched %", "Gallery searched, %"),
    ("mates kept %", "Mates kept, %"),
    // Individuality, twins and persistence.
    ("earlier", "Earlier models"),
    ("misjudged", "Misjudged minutiae"),
    ("q", "Corresponding"),
    ("accepts", "At each threshold"),
    ("tests", "Significance"),
    ("D", "Largest gap"),
    ("p", "p-value"),
    ("EER percent", "Equal error rate, %"),
    ("roc", "ROC"),
    ("covariates", "Columns used"),
    ("AIC", "Akaike's criterion"),
    ("BIC", "Bayesian criterion"),
    ("least BIC", "Best by the Bayesian criterion"),
    ("intercept", "Starting score"),
    ("interval", "Years apart"),
    ("age", "Age"),
    ("quality", "Quality"),
    ("male", "Male"),
    ("white", "White"),
    ("sex", "Sex"),
    ("race", "Race"),
    ("residual variance", "Variance about a subject's trend"),
    ("variance of intercept", "Variance of starting scores"),
    ("variance of interval", "Variance of yearly changes"),
    ("covariance of intercept and interval", "Covariance of start and yearly change"),
    ("interval x male", "Years apart, extra if male"),
    ("interval x white", "Years apart, extra if white"),
    // Fusion, classes and minutia checks.
    ("likelihood ratio", "Fused by likelihood ratio"),
    ("ratio of the selected", "Best subset, by likelihood ratio"),
    ("sum rule", "Fused by sum"),
    ("product rule", "Fused by product"),
    ("FRR at 0.1% FAR", "False rejects at 0.1% false accepts"),
    ("several", "More prints"),
    ("paper's 5", "Paper, 5 classes"),
    ("paper's 4", "Paper, 4 classes"),
    ("same class", "Two impressions agree"),
    ("a print", "Minutiae a print"),
];

/// Columns that hold the user's own names, which stay as they are.
const USERS_TEXT: [&str; 5] = ["subject", "print", "latent", "mate", "pair"];

fn known(name: &str) -> Option<&'static str> {
    // In a study, `fused` is whatever that study fuses.
    let matchers = MatcherKind::ALL.into_iter().filter(|&kind| kind != MatcherKind::Fused);
    let matchers = matchers.map(|kind| (kind.name(), kind.title()));
    let classifiers = entrants().map(|entrant| (entrant_name(entrant), entrant_title(entrant)));
    let mut all = GLOSSARY.iter().copied().chain(matchers).chain(classifiers);
    all.find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// Names that are joined are put into words one by one.
fn listed(name: &str) -> Option<String> {
    let joined = |(separator, joint): (&str, &str)| {
        let words: Option<Vec<_>> = name.split(separator).map(|part| known(part.trim())).collect();
        Some(words?.join(joint))
    };
    known(name)
        .map(String::from)
        .or_else(|| [("+", " + "), (",", ", "), (" and ", " and ")].into_iter().find_map(joined))
}

/// For a heading, a chart, a table or a method. A name that is not listed gets a capital letter,
/// and spaces for its underscores.
pub fn in_words(name: &str) -> String {
    listed(name).unwrap_or_else(|| {
        let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    })
}

/// For a cell under the heading `column`. What is not listed stays as it is.
pub fn cell_in_words(column: &str, cell: &str) -> String {
    match ModelName::from_str(cell, false) {
        Ok(model) if column == "model" => in_words(model.title()),
        _ => listed(cell).filter(|_| !USERS_TEXT.contains(&column)).unwrap_or(cell.into()),
    }
}
