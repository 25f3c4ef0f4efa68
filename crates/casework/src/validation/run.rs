//! The record of a run. Its report carries it as an attachment, for a later run to be compared with.

use engine::analysis::Method;
use engine::evaluation::{Outcome, Setup};
use engine::gallery::STANDS_OUT;
use engine::matching::Depth;
use engine::wording::counted;
use serde::{Deserialize, Serialize};

use super::Inputs;
use super::inputs::list_digest;
use crate::{Digest, Error};

/// The attachment's first line: this, and the hash of the rest.
const HEADING: &str = "// Ridgeline validation run, format 1, SHA-256 ";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// `None` for a table of outcomes, which does not say.
    pub conditions: Option<Conditions>,
    pub rows: Vec<Row>,
}

/// All that decides the outcomes, besides the latents.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// In UTC, as 2027-01-31.
    pub day: String,
    pub software: String,
    pub program: Option<Digest>,
    pub settings: String,
    pub prints: usize,
    pub gallery: Digest,
}

/// What became of one latent, for one mate.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub latent: String,
    pub mate: Option<String>,
    pub rank: Option<usize>,
    /// Its stated mate is not in the gallery.
    pub left_out: bool,
    pub failed: bool,
    pub mate_score: Option<f32>,
    pub non_mate_score: Option<f32>,
    pub mate_chance: Option<f32>,
    pub non_mate_chance: Option<f32>,
    /// Of the latent's files together.
    pub files: Option<Digest>,
}

impl Run {
    pub(super) fn new(inputs: &Inputs, setup: &Setup, matcher: &str, outcomes: &[Outcome]) -> Self {
        let row = |outcome: &Outcome| Row {
            latent: outcome.trial.latent.clone(),
            mate: outcome.trial.mate.clone(),
            rank: outcome.rank,
            left_out: outcome.trial.mate.is_some() && !outcome.mated,
            failed: outcome.failure.is_some(),
            mate_score: outcome.mate_score,
            non_mate_score: outcome.non_mate_scores.first().copied(),
            mate_chance: outcome.mate_chance,
            non_mate_chance: outcome.non_mate_chance,
            files: inputs.files.get(&outcome.trial.latent).map(list_digest),
        };
        let conditions = Conditions {
            day: jiff::Timestamp::now().strftime("%Y-%m-%d").to_string(),
            software: format!("Ridgeline {}", env!("CARGO_PKG_VERSION")),
            program: inputs.program.clone(),
            settings: settings(setup, matcher),
            prints: inputs.gallery.prints,
            gallery: inputs.gallery_sha256.clone(),
        };
        Self { conditions: Some(conditions), rows: outcomes.iter().map(row).collect() }
    }

    pub(crate) fn to_text(&self) -> Result<String, Error> {
        let body = ron::ser::to_string_pretty(self, ron::ser::PrettyConfig::new().depth_limit(2))?;
        Ok(format!("{HEADING}{}\n{body}", Digest::of(body.as_bytes())))
    }

    /// `None` if the text is some other attachment.
    pub(super) fn from_text(text: &str) -> Option<Result<Self, &'static str>> {
        let (heading, body) = text.split_once('\n')?;
        let Some(digest) = heading.strip_prefix(HEADING) else {
            let is_run = heading.starts_with(HEADING.split_once(',')?.0);
            return is_run.then_some(Err("it was written by a newer Ridgeline, or is damaged: use that version, or another copy"));
        };
        let intact = ron::from_str(body).ok().filter(|_| Digest::of(body.as_bytes()).0 == digest);
        Some(intact.ok_or("the record of its run is damaged: use another copy of the report"))
    }
}

impl Row {
    /// Where the mate came, in a word or two.
    pub fn place(&self) -> String {
        match (self.failed, &self.mate, self.rank) {
            _ if self.left_out => "left out".into(),
            (true, ..) => "failed".into(),
            (_, None, _) => "no mate".into(),
            (_, _, None) => "not listed".into(),
            (_, _, Some(rank)) => rank.to_string(),
        }
    }

    pub fn mate_stands_out(&self) -> bool {
        self.mate_chance.is_some_and(|chance| chance < STANDS_OUT)
    }

    pub fn non_mate_stands_out(&self) -> bool {
        self.non_mate_chance.is_some_and(|chance| chance < STANDS_OUT)
    }
}

fn settings(setup: &Setup, matcher: &str) -> String {
    let (params, options) = (&setup.request.params, &setup.request.options);
    let depth = if setup.request.depth == Depth::Quick { "Quick" } else { "Thorough" };
    let turn = options.max_rotation.map(|degrees| format!("rotation up to {degrees}°"));
    let parts = [
        Some(format!("{depth} search to rank {}", setup.request.top)),
        Some(format!("matcher {matcher}")),
        Some(match setup.flow {
            Some(_) => "given orientation fields".into(),
            None => format!("method {}", params.method.name()),
        }),
        params.fixed_period.map(|pixels| format!("as published, with a period of {pixels} pixels")),
        matches!(params.method, Method::Model(_))
            .then(|| counted(params.models.refinements, "refinement")),
        Some(format!("at most {} hypotheses, seed {}", params.hypotheses, params.seed)),
        Some(if params.auto { "markup ignored" } else { "with markup" }.into()),
        Some(turn.unwrap_or("any rotation".into())),
        options.mirrored.then(|| "mirror images too".into()),
        Some(setup.request.filter.to_string()),
        setup.ppi.map(|ppi| format!("{ppi} ppi where no scale is stated")),
        (setup.crowd > 1)
            .then(|| format!("each non-mate counted {} times in the shortlists", setup.crowd)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
