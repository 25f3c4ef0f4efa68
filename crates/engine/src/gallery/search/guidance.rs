//! What a latent's file says about how to search it.

use serde::{Deserialize, Serialize};

use super::Searcher;
use super::every_print::EveryPrint;
use crate::formats::Item;
use crate::formats::ansi_nist::Lean;
use crate::gallery::{Error, Query, SearchRequest};
use crate::print::{PatternClass, Position};
use crate::progress::Progress;

/// What a file that states no orientation is taken to mean. Most such files mean nothing by it.
const UNSTATED: Lean = Lean { degrees: 0, uncertainty: 15 };

/// How far from upright an exemplar may lie, in degrees: usually, and at most.
const USUAL_LEAN: f32 = 15.0;
const GREATEST_LEAN: f32 = 45.0;

/// EFS fields 301, 302, 307 and 315. Reversed tones (314) need none, since an image and its
/// negative are analysed alike.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Guidance {
    /// Whether the mark is, or may be, a mirror image.
    pub mirrored: bool,
    /// Degrees counterclockwise from upright, and how far that may be off.
    pub lean: Option<(i16, u8)>,
    /// Empty if it could be of any.
    pub positions: Vec<Position>,
    pub classes: Vec<PatternClass>,
}

/// A mark of several fingers may have its mate in a print of any one of them.
fn parts(position: Position) -> Vec<Position> {
    let mut parts: Vec<_> = Position::fingers().filter(|&one| position.may_show(one)).collect();
    parts.extend((parts.is_empty() || position.is_palm()).then_some(position));
    parts
}

impl Guidance {
    /// Only a latent has any: a known print's finger says nothing about where its mate is filed.
    pub fn of(item: &Item) -> Self {
        let efs = &item.efs;
        let lean = efs.orientation.filter(|&lean| lean != UNSTATED && item.latent);
        // A joint or tip may be filed under any finger, and one unknown among several opens them all.
        let position = |&code| {
            Position::from_code(code)
                .filter(|p| code != 19 && Position::all().any(|named| named == *p))
        };
        let positions: Option<Vec<_>> = efs.positions.iter().map(position).collect();
        let class = |code: &str| match code {
            "AU" => Some(&[PatternClass::Arch, PatternClass::TentedArch][..]),
            "WU" => Some(&[PatternClass::Whorl][..]),
            "LS" | "RS" if efs.mirrored.is_some() => {
                Some(&[PatternClass::LeftLoop, PatternClass::RightLoop][..])
            }
            "LS" => Some(&[PatternClass::LeftLoop][..]),
            "RS" => Some(&[PatternClass::RightLoop][..]),
            _ => None,
        };
        let mut classes = efs
            .general_patterns()
            .map(class)
            .collect::<Option<Vec<_>>>()
            .unwrap_or_default()
            .concat();
        classes.sort();
        classes.dedup();
        Self {
            mirrored: efs.mirrored.is_some(),
            lean: lean.map(|lean| (lean.degrees, lean.uncertainty)),
            positions: positions
                .into_iter()
                .filter(|_| item.latent)
                .flatten()
                .flat_map(parts)
                .collect(),
            classes,
        }
    }

    /// `request` with this filled in wherever the examiner has made no choice of their own.
    /// Doing so twice changes nothing more.
    pub fn applied_to(&self, request: &SearchRequest) -> SearchRequest {
        let mut request = request.clone();
        let (options, filter) = (&mut request.options, &mut request.filter);
        options.mirrored |= self.mirrored;
        if let Some((degrees, uncertainty)) = self.lean {
            let turn = f32::from(degrees).abs() + f32::from(uncertainty);
            let limit =
                options.max_rotation.map_or(turn + GREATEST_LEAN, |own| own.max(turn + USUAL_LEAN));
            options.max_rotation = Some(limit.min(180.0));
        }
        if filter.fingers.is_empty() {
            filter.fingers.clone_from(&self.positions);
        }
        // The gallery's classes are the software's guesses, so filtering by them stays a choice.
        if filter.pattern.bins && filter.pattern.classes.is_empty() && !self.classes.is_empty() {
            (filter.pattern.bins, filter.pattern.classes) = (false, self.classes.clone());
        }
        request
    }

    /// The positions, the orientation and the classes, in words. Each may be empty.
    pub fn words(&self) -> [String; 3] {
        let positions: Vec<_> = self.positions.iter().map(Position::to_string).collect();
        let classes: Vec<_> =
            self.classes.iter().map(|class| class.name().to_lowercase()).collect();
        let lean = self
            .lean
            .map(|(degrees, off)| format!("{degrees}° ± {off}° counterclockwise from upright"));
        [positions.join(" or "), lean.unwrap_or_default(), classes.join(" or ")]
    }

    /// What it says and what follows for a search, if it says anything.
    pub fn account(&self) -> Option<String> {
        let [positions, lean, classes] = self.words();
        let mirror = if self.mirrored { "possibly mirrored" } else { "" };
        let parts = [
            (mirror, "searched both ways"),
            (&positions, "other fingers are left out, unless you choose them"),
            (&lean, "much larger turns are not tried, unless you allow them"),
            (&classes, "used if you filter by the pattern's bins"),
        ];
        let said = parts.iter().filter(|(what, _)| !what.is_empty());
        let said: Vec<_> = said.map(|(what, effect)| format!("{what} ({effect})")).collect();
        (!said.is_empty()).then(|| format!("the statement that the mark is {}", said.join("; ")))
    }
}

impl Query {
    /// Whether the latent's file lets it be of this finger.
    pub(super) fn may_be_of(&self, finger: Position) -> bool {
        self.fingers.is_empty() || self.fingers.iter().any(|&stated| finger.may_show(stated))
    }
}

impl Searcher {
    /// The same among the positions that the latent's file allows, if that narrows it.
    pub(super) fn narrowed(
        &self,
        query: &Query,
        progress: &Progress,
    ) -> Result<Option<Self>, Error> {
        if query.fingers.is_empty() || !self.request.filter.fingers.is_empty() {
            return Ok(None);
        }
        let (gallery, mut request) = (self.gallery.clone(), self.request.clone());
        request.filter.fingers.clone_from(&query.fingers);
        let read = |matcher| EveryPrint::read(&gallery, matcher, &request.filter, progress);
        let every_print = request.matcher.as_ref().map(read).transpose()?;
        Ok(Some(Self { gallery, request, every_print, bins: self.bins.clone() }))
    }
}
