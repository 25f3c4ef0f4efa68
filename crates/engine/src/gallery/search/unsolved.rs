//! Latents that found no source, kept to be searched against prints enrolled later.
//!
//! Leads are not stored. They are found again among the prints that arrived after the latent was
//! last searched, so a crash cannot lose one and a removed print leaves none behind.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::analysis::Params;
use crate::formats::{self, ImageFormat};
use crate::gallery::entry::check_name;
use crate::gallery::extractor::probe_extractor;
use crate::gallery::stored_print::Change;
use crate::gallery::{
    Candidate, Entry, Error, Event, Filter, Gallery, Latent, Notice, PrintId, Query, SearchRequest,
    Shard,
};
use crate::matching::{Probe, SearchOptions};
use crate::print::{Markup, Position, Print};
use crate::progress::Progress;

/// A latent with all that is needed to search it again.
#[derive(Debug, Clone, Default)]
pub struct Unsolved {
    pub name: String,
    pub note: String,
    /// An encoded image. If it is empty, the markup's minutiae are searched alone.
    pub original: Vec<u8>,
    /// Its `ppi` must be set if the image states none.
    pub markup: Markup,
    pub params: Params,
    pub options: SearchOptions,
    /// The positions that its file limits it to.
    pub fingers: Vec<Position>,
    /// Whether it is practice data. It is kept only in a gallery of its own kind.
    pub practice: bool,
}

impl Unsolved {
    /// Packs a latent's pixels without loss, and none of the rest of the file that they came in.
    pub fn of(latent: &Latent, request: &SearchRequest) -> Result<Self, Error> {
        let encode = |print: &Print| {
            formats::encode_image(ImageFormat::Png, &print.pixels, print.scale.map(|s| s.ppi))
        };
        let given = latent.print.as_ref().and_then(|print| Some(print.scale?.ppi));
        Ok(Self {
            name: latent.name.clone(),
            note: String::new(),
            original: latent.print.as_ref().map(encode).transpose()?.unwrap_or_default(),
            markup: Markup { ppi: latent.markup.ppi.or(given), ..latent.markup.clone() },
            params: request.params.clone(),
            options: latent.guidance.applied_to(request).options,
            fingers: latent.guidance.positions.clone(),
            practice: false,
        })
    }

    pub fn latent(&self) -> Result<Latent, Error> {
        let image = || formats::decode_print(&self.name, &self.original, None);
        let print = (!self.original.is_empty()).then(image).transpose()?;
        Ok(Latent {
            name: self.name.clone(),
            print,
            markup: self.markup.clone(),
            guidance: Default::default(),
        })
    }

    fn probe(&self) -> Result<Probe, Error> {
        let (params, options) = (self.params.clone(), self.options.clone());
        let request = SearchRequest { params, options, ..SearchRequest::default() };
        Ok(request.query(&self.latent()?, &Progress::default())?.probe)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UnsolvedEntry {
    pub name: String,
    pub note: String,
    /// When it was kept or last reviewed.
    pub since: Timestamp,
}

/// A point in a gallery's own sequence of changes: the last arrival in each of its shards.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment(pub(crate) Vec<i64>);

impl Moment {
    /// All is new in a shard that it does not know.
    fn of(&self, shard: usize) -> i64 {
        self.0.get(shard).copied().unwrap_or(0)
    }
}

/// The newly arrived prints that an examiner should compare with one unsolved latent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Leads {
    pub latent: String,
    pub candidates: Vec<Candidate>,
    /// The new prints that could not be compared, or the latent itself if it cannot be searched.
    pub skipped: Vec<Notice>,
    /// Up to when no lead is missing from these, if none is.
    complete: Option<Moment>,
}

/// How far a latent's leads have been dealt with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Review {
    /// No print that arrived up to here is a lead any more.
    pub searched: Moment,
    /// Nor are these, wherever the latent and they are copied to.
    dismissed: BTreeSet<PrintId>,
    /// The leads that were listed last, and what [`Leads::complete`] was then.
    shown: (Vec<PrintId>, Option<Moment>),
    /// Whether it has not been reviewed since its gallery was of format 1.
    #[serde(default)]
    pub of_format_1: bool,
}

impl Review {
    /// The score that made a lead in a gallery of format 1.
    const LEAD_OF_FORMAT_1: f32 = 40.0;

    /// A lead that is pending stays so, though it may no longer stand out among further prints.
    fn takes_as_lead(&self, found: &Candidate) -> bool {
        let pending_from_format_1 = self.of_format_1 && found.score > Self::LEAD_OF_FORMAT_1;
        found.stands_out() || self.shown.0.contains(&found.entry.id) || pending_from_format_1
    }
}

impl Leads {
    fn as_shown(&self) -> (Vec<PrintId>, Option<Moment>) {
        (self.candidates.iter().map(|lead| lead.entry.id).collect(), self.complete.clone())
    }
}

/// An unsolved latent as it is stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub entry: UnsolvedEntry,
    /// [`Settings`], in RON.
    pub settings: String,
    /// Stamps `probe`, which saves analysing the latent for every enrolment.
    pub extractor: i64,
    pub probe: Vec<u8>,
    pub original: Vec<u8>,
    pub review: Review,
}

#[derive(Deserialize)]
struct Settings(Markup, Params, SearchOptions, #[serde(default)] Vec<Position>);

impl Kept {
    fn unpack(&self, practice: bool) -> Result<Unsolved, Error> {
        let Settings(markup, params, options, fingers) =
            ron::from_str(&self.settings).map_err(Error::damaged)?;
        let (UnsolvedEntry { name, note, .. }, original) =
            (self.entry.clone(), self.original.clone());
        Ok(Unsolved { name, note, original, markup, params, options, fingers, practice })
    }

    pub fn is_readable(&self) -> bool {
        self.unpack(false).and_then(|unsolved| unsolved.latent()).is_ok()
    }
}

impl Gallery {
    /// Keeps a latent. Keeping the same image under the same name again replaces its markup and
    /// note, and leaves its leads pending.
    pub fn keep_unsolved(&self, latent: &Unsolved) -> Result<(), Error> {
        let Unsolved { name, note, original, markup, params, options, fingers, practice } = latent;
        check_name(name)?;
        self.takes(*practice)?;
        let (earlier, searched) = match self.keeper().kept(name) {
            // Keeping it again is what mends a damaged latent, and every print is then new to it.
            Err(cause) if cause.is_damage() => (None, Moment::default()),
            earlier => (earlier?, self.moment()?),
        };
        if earlier.as_ref().is_some_and(|earlier| earlier.original != *original) {
            return Err(Error::NameTaken(name.clone()));
        }
        let (since, review) = match earlier {
            Some(earlier) => (earlier.entry.since, earlier.review),
            None => (Timestamp::now(), Review { searched, ..Review::default() }),
        };
        let kept = Kept {
            entry: UnsolvedEntry { name: name.clone(), note: note.clone(), since },
            settings: ron::to_string(&(markup, params, options, fingers))
                .map_err(Error::damaged)?,
            extractor: probe_extractor(),
            probe: latent.probe()?.to_bytes(),
            original: original.clone(),
            review,
        };
        self.admit(*practice)?;
        self.keeper().apply(&[Change::Keep(Box::new(kept))])
    }

    /// In the order of their names.
    pub fn unsolved(&self) -> Result<Vec<UnsolvedEntry>, Error> {
        Ok(self.keeper().unsolved()?.into_iter().map(|(latent, _)| latent).collect())
    }

    pub fn unsolved_latent(&self, name: &str) -> Result<Unsolved, Error> {
        self.kept(name)?.unpack(self.summary()?.practice)
    }

    /// Erases the latent and all that was derived from it.
    pub fn forget_unsolved(&self, name: &str) -> Result<(), Error> {
        self.review(name)?;
        self.keeper().apply(&[Change::Forget(name.to_owned())])
    }

    pub fn moment(&self) -> Result<Moment, Error> {
        self.on_every_shard(Shard::sequence).map(Moment)
    }

    /// Searches each unsolved latent against the prints that are new to it, or only against those
    /// of them that arrived after `since`.
    pub fn leads(&self, since: Option<&Moment>, progress: &Progress) -> Result<Vec<Leads>, Error> {
        let unsolved = self.keeper().unsolved()?;
        if !unsolved.is_empty() {
            self.refresh(progress)?;
        }
        progress.start(unsolved.len());
        let search = |(latent, review): &(UnsolvedEntry, Review)| {
            progress.step(|| self.search_new_prints(&latent.name, review, since))?
        };
        unsolved.iter().map(search).collect()
    }

    pub fn leads_of(&self, latent: &str) -> Result<Leads, Error> {
        self.search_new_prints(latent, &self.review(latent)?.1, None)
    }

    fn search_new_prints(
        &self,
        latent: &str,
        review: &Review,
        since: Option<&Moment>,
    ) -> Result<Leads, Error> {
        let (now, quiet) = (self.moment()?, Progress::default());
        let start = |shard| review.searched.of(shard).max(since.map_or(0, |since| since.of(shard)));
        let arrived_after = Some(Moment((0..self.shards.len()).map(start).collect()));
        let filter = Filter { arrived_after, ..Filter::default() };
        let mut leads = Leads { latent: latent.into(), ..Leads::default() };
        if self.count(&filter)? > 0 {
            let query = match self.query_of(latent) {
                Ok(query) => query,
                Err(cause) => {
                    return Ok(Leads { skipped: vec![Notice::new(latent, cause)], ..leads });
                }
            };
            let mut request = SearchRequest { filter, ..SearchRequest::default() };
            // A list that is all leads may have been cut short.
            loop {
                let list = self.searcher(&request, &quiet)?.search(&query, &quiet)?;
                let strong =
                    list.candidates.into_iter().filter(|found| review.takes_as_lead(found));
                (leads.candidates, leads.skipped) = (strong.collect(), list.skipped);
                if leads.candidates.len() < request.top {
                    break;
                }
                request.top *= 4;
            }
            let mut listed = review.dismissed.clone();
            leads.candidates.retain(|lead| listed.insert(lead.entry.id));
        }
        Ok(Leads {
            complete: (since.is_none() && leads.skipped.is_empty()).then_some(now),
            ..leads
        })
    }

    /// An unsolved latent, ready to be searched.
    pub fn query_of(&self, latent: &str) -> Result<Query, Error> {
        let kept = self.kept(latent)?;
        let Settings(.., fingers) = ron::from_str(&kept.settings).map_err(Error::damaged)?;
        Ok(Query { fingers, ..self.probe_of(latent, kept)?.into() })
    }

    /// The probe that is kept with the latent, made again if it is out of date or damaged.
    fn probe_of(&self, latent: &str, kept: Kept) -> Result<Probe, Error> {
        let extractor = probe_extractor();
        if kept.extractor == extractor {
            if let Ok(probe) = Probe::from_bytes(&kept.probe) {
                return Ok(probe);
            }
            let what = format!("the features of {latent} were damaged, and have been made again");
            self.keeper().local().inspect(|store| store.tell(Event::Repaired(what)));
        }
        let probe = kept.unpack(false)?.probe()?;
        let (latent, settings) = (latent.into(), kept.settings);
        // Storing it only saves time, so a gallery that cannot be changed does without.
        _ = self.keeper().apply(&[Change::Probe {
            latent,
            settings,
            extractor,
            probe: probe.to_bytes(),
        }]);
        Ok(probe)
    }

    /// Records that these leads have been put before a person, for [`Self::mark_reviewed`].
    pub fn mark_shown(&self, all: &[Leads]) -> Result<(), Error> {
        let mut changes = Vec::new();
        for (UnsolvedEntry { name, since, .. }, review) in self.keeper().unsolved()? {
            let shown = all.iter().find(|leads| leads.latent == name).map(Leads::as_shown);
            if let Some(shown) = shown.filter(|shown| *shown != review.shown) {
                changes.push(Change::Review(name, since, Review { shown, ..review }));
            }
        }
        match (!changes.is_empty()).then(|| self.keeper().apply(&changes)) {
            // Nothing can be dismissed in these either.
            None | Some(Err(Error::ReadOnly | Error::Replica)) => Ok(()),
            Some(outcome) => outcome,
        }
    }

    /// Dismisses the leads that were last shown, and no others. Returns how many.
    pub fn mark_reviewed(&self, latent: &str) -> Result<usize, Error> {
        let review = self.review(latent)?.1;
        let count = review.shown.0.len();
        self.close(latent, review).map(|()| count)
    }

    /// Dismisses exactly these leads, which a person has before them.
    pub fn dismiss(&self, leads: &Leads) -> Result<(), Error> {
        self.close(
            &leads.latent,
            Review { shown: leads.as_shown(), ..self.review(&leads.latent)?.1 },
        )
    }

    fn close(&self, latent: &str, mut review: Review) -> Result<(), Error> {
        let (shown, complete) = std::mem::take(&mut review.shown);
        review.dismissed.extend(shown);
        review.of_format_1 &= complete.is_none();
        review.searched = complete.unwrap_or(review.searched);
        self.keeper().apply(&[Change::Review(latent.into(), Timestamp::now(), review)])
    }

    /// `arrivals` are this gallery's. Returns the latents that could not be copied.
    pub(crate) fn copy_unsolved_to(
        &self,
        target: &Self,
        arrivals: &[(Entry, i64)],
    ) -> Result<Vec<Notice>, Error> {
        let (latents, mut refused) = (self.unsolved()?, Vec::new());
        if latents.is_empty() {
            return Ok(refused);
        }
        let here: BTreeMap<PrintId, i64> = arrivals.iter().map(|(own, at)| (own.id, *at)).collect();
        let there = target.on_every_shard(Shard::arrivals)?;
        let copy = |name: &str| {
            let mut kept = self.kept(name)?;
            // In the target, it has been searched up to the first print that it has not met here.
            let met = |(Entry { id, .. }, _): &&(Entry, i64)| {
                let searched = kept.review.searched.of(id.shard(self.shards.len()));
                here.get(id).is_some_and(|&arrival| arrival <= searched)
            };
            let reached =
                |shard: &Vec<_>| shard.iter().take_while(met).last().map_or(0, |last| last.1);
            let searched = Moment(there.iter().map(reached).collect());
            kept.review = Review { searched, shown: Default::default(), ..kept.review };
            kept.extractor *= i64::from(!kept.probe.is_empty());
            match target.keeper().kept(name)? {
                None => target.keeper().apply(&[Change::Keep(Box::new(kept))]),
                Some(theirs) if theirs.original == kept.original => Ok(()),
                Some(_) => Err(Error::NameTaken(name.into())),
            }
        };
        for UnsolvedEntry { name, .. } in latents {
            refused.extend(copy(&name).err().map(|cause| Notice::new(name, cause)));
        }
        Ok(refused)
    }

    fn review(&self, name: &str) -> Result<(UnsolvedEntry, Review), Error> {
        let found = self.keeper().unsolved()?.into_iter().find(|(latent, _)| latent.name == name);
        found.ok_or_else(|| Error::NoSuchLatent(name.to_owned()))
    }

    /// The shard that holds the unsolved latents.
    fn keeper(&self) -> &Shard {
        &self.shards[0]
    }

    fn kept(&self, name: &str) -> Result<Kept, Error> {
        self.keeper().kept(name)?.ok_or_else(|| Error::NoSuchLatent(name.to_owned()))
    }
}
