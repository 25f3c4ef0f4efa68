//! Groups of options that several commands take.

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use engine::analysis::{Method, Params};
use engine::gallery::Filter;
use engine::matching::{Depth, SearchOptions};
use engine::pattern::{Design, PatternFilter};
use engine::print::{PatternClass, Position};

#[derive(clap::Args)]
#[command(next_help_heading = "Analysis")]
pub struct AnalysisArgs {
    /// The orientation estimator
    #[arg(long, default_value_t, default_value_if("as_published", "true", "ransac"), value_parser = method())]
    method: Method,
    /// Use the papers' own values: 8 wedges, a Gabor period of 8 pixels, and linear fits of the
    /// series. The method is then `ransac` unless another is named
    #[arg(long)]
    as_published: bool,
    /// Steps of descent on the angles after the linear fit of a series [default: 5, or 0 as published]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(0..=50))]
    refinements: Option<usize>,
    /// How many of the best hypotheses to keep
    #[arg(long, value_name = "N", default_value_t = Params::default().hypotheses, value_parser = count(100))]
    hypotheses: usize,
    /// Ignore the markup except its scale and steps, and find the region and singular points automatically
    #[arg(long)]
    auto: bool,
    /// Seeds the random sampling of hypotheses
    #[arg(long, value_name = "S", default_value_t = Params::default().seed)]
    seed: u64,
}

impl AnalysisArgs {
    pub fn params(&self) -> Params {
        let Self { method, hypotheses, auto, seed, as_published, refinements } = *self;
        let usual = Params { method, hypotheses, auto, seed, ..Params::default() };
        let mut params = if as_published { usual.as_published() } else { usual };
        params.models.refinements = refinements.unwrap_or(params.models.refinements);
        params
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Matching")]
pub struct MatchingArgs {
    /// Also search the latent's mirror image
    #[arg(long)]
    mirrored: bool,
    /// The most that the latent may be turned from upright [default: any]
    #[arg(long, value_name = "DEGREES", value_parser = half_turn_at_most)]
    max_rotation: Option<f32>,
}

#[derive(clap::Args)]
pub struct DepthArgs {
    /// Stop at the first list: short shortlists, and few scales
    #[arg(long)]
    quick: bool,
}

impl DepthArgs {
    pub fn depth(&self) -> Depth {
        if self.quick { Depth::Quick } else { Depth::Thorough }
    }
}

impl MatchingArgs {
    pub fn options(&self) -> SearchOptions {
        SearchOptions {
            mirrored: self.mirrored,
            max_rotation: self.max_rotation,
            ..SearchOptions::default()
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterArgs {
    /// Only these fingers, such as 2,7 or left-index, and prints whose finger is unknown
    #[arg(long, value_delimiter = ',')]
    finger: Vec<Position>,
    /// Only this subject's prints
    #[arg(long)]
    subject: Option<String>,
    /// Only prints with this text in their names
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
}

impl FilterArgs {
    pub fn filter(self) -> Filter {
        let Self { finger: fingers, subject, name: name_contains } = self;
        Filter { fingers, subject, name_contains, ..Filter::default() }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pattern filters (each can lose a mate)")]
pub struct PatternArgs {
    /// Only prints that might be of these classes, such as L,T
    #[arg(long, value_delimiter = ',', value_name = "CLASS")]
    class: Vec<PatternClass>,
    /// Only prints that might share a class with the latent
    #[arg(long)]
    bins: bool,
    /// Only prints with a like flow. It applies to whole, upright prints
    #[arg(long)]
    fomfe: bool,
}

impl PatternArgs {
    pub fn filter(self) -> PatternFilter {
        PatternFilter { classes: self.class, bins: self.bins, flow: self.fomfe }
    }
}

/// A whole number from 1 to `most`.
pub fn count(most: u64) -> RangedU64ValueParser<usize> {
    (1..=most).into()
}

fn method() -> impl TypedValueParser<Value = Method> {
    let names = Method::ALL.iter().map(|method| &*method.to_string().leak());
    PossibleValuesParser::new(names).map(|name| name.parse::<Method>().unwrap_or_default())
}

fn half_turn_at_most(text: &str) -> Result<f32, &'static str> {
    let degrees = text.parse().ok().filter(|degrees| (0.0..=180.0).contains(degrees));
    degrees.ok_or("give a number from 0 to 180")
}

pub fn design() -> impl TypedValueParser<Value = Design> {
    let named = |name: String| Design::ALL.into_iter().find(|design| design.name() == name);
    PossibleValuesParser::new(Design::ALL.map(Design::name))
        .map(move |name| named(name).unwrap_or_default())
}
