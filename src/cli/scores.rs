//! Where the scores for fusion come from, and the choice of a matcher.

use std::path::{Path, PathBuf};

use engine::evaluation::read_truth;
use engine::gallery::Gallery;
use lab::classic::{MatcherKind, Panel};
use lab::studies::fusion::Scores;

use super::classify::read_model;
use super::{Console, Outcome, usage};

#[derive(clap::Args)]
pub struct ScoreArgs {
    /// Folders of prints named FINGER_IMPRESSION, or a table of `kind` (genuine or impostor) and a
    /// column of scores for each matcher. With --gallery, a table of `latent,mate`
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    /// The matchers, or the table's columns, to use [default: all that apply]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub matchers: Vec<String>,
    /// Score latents against their candidates in this gallery
    #[arg(long, value_name = "GALLERY")]
    pub gallery: Option<PathBuf>,
}

impl ScoreArgs {
    pub fn table(&self) -> Option<&Path> {
        self.data.first().map(PathBuf::as_path).filter(|path| !path.is_dir())
    }

    pub fn gather(&self, console: &Console) -> Outcome<Scores> {
        let Self { data, matchers, gallery } = self;
        Ok(match (gallery, &data[..]) {
            (None, _) => {
                console.working("Scoring", |p| Scores::gather(data, matchers, console.ppi, p))?
            }
            (Some(gallery), [truth]) => {
                let (gallery, trials) = (Gallery::open(gallery)?, read_truth(truth)?);
                console.working("Searching", |p| {
                    Scores::of_searches(&gallery, &trials, matchers, console.ppi, p)
                })?
            }
            (Some(_), _) => {
                return Err(usage("with --gallery, give one table of latents and mates"));
            }
        })
    }
}

#[derive(clap::Args)]
pub struct MatcherArgs {
    /// What scores two prints
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    matcher: MatcherKind,
    /// Score by a lab's own model from `train fusion`
    #[arg(long, value_name = "FILE", conflicts_with = "matcher")]
    fusion: Option<PathBuf>,
}

impl MatcherArgs {
    /// Its name, or the name and hash of the model's file.
    pub fn describe(&self) -> Outcome<String> {
        let Some(file) = &self.fusion else { return Ok(self.matcher.name().into()) };
        let digest = casework::Digest::of(&engine::formats::read_file(file)?);
        Ok(format!("fused by {}, SHA-256 {digest}", file.file_name().unwrap_or_default().display()))
    }

    /// `None` stands for the cascade.
    pub fn panel(&self) -> Outcome<Option<Panel>> {
        Ok(match &self.fusion {
            Some(file) => Some(Panel::fusing(read_model(file)?)?),
            None => Panel::unless_cascade(self.matcher)?,
        })
    }
}
