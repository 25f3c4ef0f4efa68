//! A mark in the terms of the Extended Feature Set. What its own file said passes on unchanged,
//! unless the examiner has since said otherwise. No free text of the notes goes with it.

use engine::formats::ansi_nist::{
    Assessment, Detection, Examination, Lean, Method, Mirrored, Reversed, Signer, Transaction,
    UNRATED,
};
use engine::formats::{self, Item, Origin, ansi_nist as nist};
use engine::gallery::Guidance;
use engine::geometry::{Bounds, Point};
use engine::print::{Field, Markup, PatternClass, Position};

use crate::{Case, Error, Mark, MarkId, Skin, Stamp, Value, View};

/// How far off an examiner's upright may be, in degrees. It is what EFS assumes unasked.
const USUAL_UNCERTAINTY: u8 = 15;
const UNKNOWN_PALM: u8 = 20;

/// The general pattern classes of EFS that a mark can have, with their names.
pub const PATTERNS: [(&str, &str); 4] =
    [("AU", "arch"), ("LS", "left loop"), ("RS", "right loop"), ("WU", "whorl")];

pub(super) fn pattern_name(code: &str) -> &str {
    PATTERNS.iter().find(|row| row.0 == code).map_or(code, |row| row.1)
}

impl Case {
    pub(super) fn described(&self, id: MarkId) -> Result<Item, Error> {
        let (mark, received) = (self.mark(id)?, self.as_received(id)?);
        let has_image = !self.original(mark.image)?.imageless;
        let source = mark.exemplar.as_ref();
        let mut efs = Examination {
            detections: self.detections(mark, &received),
            tones_reversed: match (
                engine::print::Step::invert(&mark.markup().steps),
                received.efs.tones_reversed,
            ) {
                (true, _) => Some(Reversed::Wholly),
                (false, stated) => stated.filter(|&how| how == Reversed::Partly),
            },
            mirrored: (mark.adjustments.mirrored)
                .then(|| received.efs.mirrored.unwrap_or(Mirrored::Possibly)),
            ..Examination::default()
        };
        let mut origin = received.origin.clone();
        if source.is_none() {
            let [area, _, pattern] = Guidance::of(&received).words();
            let notes = &mark.findings.notes;
            efs.positions = if notes.area == area {
                received.efs.positions.clone()
            } else {
                positions(&notes.area)
            };
            if notes.skin == Skin::Palm && efs.positions.iter().all(|&code| code == 0) {
                efs.positions = vec![UNKNOWN_PALM];
            }
            efs.patterns = if notes.pattern == pattern {
                received.efs.patterns.clone()
            } else {
                patterns(&notes.pattern)
            };
            efs.orientation = orientation(mark, received.efs.orientation);
            efs.quality = self.quality(mark, received.efs.quality.as_ref());
            efs.assessment = self.assessment(mark, received.efs.assessment.as_ref());
            let told = self.sent_of(id).rev().find_map(|(_, sent)| sent.captured);
            origin.captured = told.or(origin.captured);
        }
        Ok(Item {
            name: mark.label.clone(),
            print: has_image.then(|| self.source(id)).transpose()?,
            markup: Markup { ppi: self.ppi(mark), ..mark.markup().clone() },
            finger: source.and_then(|source| source.finger),
            subject: source.map(|source| source.subject.clone()).filter(|name| !name.is_empty()),
            latent: source.is_none(),
            efs,
            origin,
            ..Item::default()
        })
    }

    /// What the mark's file says about it. A further mark on the image shares only its origin.
    fn as_received(&self, id: MarkId) -> Result<Item, Error> {
        let image = self.mark(id)?.image;
        let (original, bytes) = (self.original(image)?, self.bytes(image)?);
        if !Transaction::recognises_either_encoding(bytes) {
            let origin = Origin { captured: Origin::date_in_image(bytes), ..Origin::default() };
            return Ok(Item { origin, ..Item::default() });
        }
        let ppi = original.scale.map(|scale| scale.ppi);
        let item = formats::reopen("", bytes, original.part, None, ppi)?;
        let is_first =
            self.marks.iter().find(|mark| mark.image == image).is_some_and(|it| it.id == id);
        Ok(if is_first { item } else { Item { origin: item.origin, ..Item::default() } })
    }

    /// Who or what marked each kind of feature.
    fn detections(&self, mark: &Mark, received: &Item) -> Vec<Detection> {
        let (now, then) = (mark.markup(), &received.markup);
        let places = |markup: &Markup| markup.minutiae.iter().map(|minutia| minutia.at).collect();
        let kinds: [(u16, Vec<Point>, bool); 3] = [
            (Detection::CORES, now.cores.clone(), now.cores == then.cores),
            (Detection::DELTAS, now.deltas.clone(), now.deltas == then.deltas),
            (Detection::MINUTIAE, places(now), now.minutiae == then.minutiae),
        ];
        let describe = |(field, places, is_unchanged): (u16, Vec<Point>, bool)| {
            let theirs = received.efs.detections.iter().rfind(|it| it.covers(field));
            let theirs = theirs.map(|it| Detection { fields: vec![field], ..it.clone() });
            let placed: Vec<_> =
                places.iter().filter_map(|&at| mark.findings.placement(at)).collect();
            let count = |view| placed.iter().filter(|it| it.view == view).count();
            let (accepted, imported) = (count(View::Machine), count(View::Imported));
            let by = Some(self.signer(self.standing_opinion(mark.id).map(|it| &it.stamp)));
            let edited = |it: Detection| {
                let method = if it.method == Method::Manual { it.method } else { Method::Edited };
                Detection { method, by: by.clone(), note: String::new(), ..it }
            };
            match placed.len() {
                0 => None,
                _ if is_unchanged => theirs,
                all if accepted == all && placed.iter().all(|it| !it.graded) => {
                    Some(Detection::here(field, Method::Automatic, None))
                }
                all if accepted == all && placed.iter().all(|it| it.graded) => {
                    Some(Detection::here(field, Method::Reviewed, by))
                }
                _ if accepted > 0 => Some(Detection::here(field, Method::Edited, by)),
                // Of features from a file that does not say how they were found, nothing is known.
                _ if imported > 0 => theirs.map(edited),
                _ => Some(Detection::here(field, Method::Manual, by)),
            }
        };
        kinds.into_iter().filter_map(describe).collect()
    }

    /// What the examiner painted, over the map that came with the mark.
    fn quality(&self, mark: &Mark, received: Option<&Field<u8>>) -> Option<Field<u8>> {
        let Some(painted) = mark.findings.painted_map(self.ppi(mark)?) else {
            return received.cloned();
        };
        let all = received.iter().map(|map| map.bounds()).chain([painted.bounds()]);
        let bounds = Bounds::around(all.flat_map(|bounds| [bounds.min, bounds.max]))?;
        // A received map of absurd size must not make a vast one.
        let step = painted.step.max(bounds.size().x.max(bounds.size().y) / 2500.0);
        Some(Field::from_fn(bounds, step, |at| {
            let own = painted.get(at).copied().flatten().map(|level| level as u8);
            own.or_else(|| received?.get(at).copied()).unwrap_or(UNRATED)
        }))
    }

    fn assessment(&self, mark: &Mark, received: Option<&Assessment>) -> Option<Assessment> {
        let value = match mark.findings.value? {
            Value::Identification => nist::Value::Identification,
            Value::ExclusionOnly => nist::Value::ExclusionOnly,
            Value::NoValue => nist::Value::None,
            Value::NotAPrint => nist::Value::NotAPrint,
        };
        let signed = self.standing_opinion(mark.id).map(|opinion| &opinion.stamp);
        let mut stamps = self.log.iter().map(|step| &step.stamp);
        let decided = stamps.rfind(|stamp| Some(&stamp.entry) == self.decided.get(&mark.id));
        // A decision stays its sender's until somebody here signs it.
        let theirs = received.filter(|it| it.value == value && signed.is_none());
        let by = theirs.map_or_else(|| self.signer(signed.or(decided)), |it| it.by.clone());
        Some(Assessment { value, by, comment: String::new(), complex: mark.findings.notes.complex })
    }

    /// Whoever made this entry or, with none, whoever is at work.
    pub(super) fn signer(&self, entered: Option<&Stamp>) -> Signer {
        let name = entered.map_or(&self.examiner, |stamp| &stamp.examiner).trim();
        let turned = name.split_once(',').map(|(surname, given)| (given, surname));
        let (given_name, surname) = turned.or(name.rsplit_once(' ')).unwrap_or(("", name));
        Signer {
            surname: surname.trim().into(),
            given_name: given_name.trim().into(),
            affiliation: self.settings.laboratory.clone(),
            time: entered.or(self.log.last().map(|step| &step.stamp)).map(|stamp| stamp.time),
        }
    }
}

/// An examiner turns a mark to see it upright, so the turn is its lean undone.
fn orientation(mark: &Mark, received: Option<Lean>) -> Option<Lean> {
    let turn = if mark.adjustments.mirrored { 1.0 } else { -1.0 } * mark.adjustments.rotation;
    let degrees = 180 - (180 - turn.rem_euclid(360.0).round() as i16).rem_euclid(360);
    let own = (degrees != 0).then_some(Lean { degrees, uncertainty: USUAL_UNCERTAINTY });
    received.filter(|stated| stated.degrees == degrees).or(own)
}

fn alternatives(note: &str) -> Vec<String> {
    let note = note.to_lowercase().replace(" or ", ",");
    let parts = note.split([',', '/', ';']).map(|part| part.trim().trim_end_matches('.'));
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// None unless the whole note is understood, since half of it could rule out the true finger.
fn positions(note: &str) -> Vec<u8> {
    let code = |part: &String| part.parse().ok().map(Position::code);
    alternatives(note).iter().map(code).collect::<Option<_>>().unwrap_or_default()
}

/// Likewise.
fn patterns(note: &str) -> Vec<String> {
    let codes = |part: &String| -> Option<&[&str]> {
        Some(match (part.replace("slant", "").parse().ok(), part.as_str()) {
            (_, "arch") => &["AU"],
            (_, "loop") => &["LS", "RS"],
            (Some(PatternClass::Arch), _) => &["AU PA"],
            (Some(PatternClass::TentedArch), _) => &["AU TA"],
            (Some(PatternClass::LeftLoop), _) => &["LS"],
            (Some(PatternClass::RightLoop), _) => &["RS"],
            (_, whorl) if whorl == "w" || whorl.ends_with("whorl") => &["WU"],
            _ => return None,
        })
    };
    let all: Option<Vec<_>> = alternatives(note).iter().map(codes).collect();
    all.unwrap_or_default().concat().into_iter().map(str::to_owned).collect()
}
