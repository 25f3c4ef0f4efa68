//! Latents that found no source, kept to be searched against prints enrolled later.
//!
//! Leads are not stored. They are found again from each latent's `since`, so a crash cannot lose
//! one and a removed print leaves none behind.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::analysis::Params;
use crate::formats::{self, ImageFormat};
use crate::gallery::entry::check_name;
use crate::gallery::extractor::probe_extractor;
use crate::gallery::stored_print::Change;
use crate::gallery::{Candidate, Error, Filter, Gallery, Latent, Notice, SearchRequest, Shard};
use crate::matching::{Probe, SearchOptions, THRESHOLD};
use crate::print::{Markup, Print};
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
            options: request.options.clone(),
        })
    }

    pub fn latent(&self) -> Result<Latent, Error> {
        let image = || formats::decode_print(&self.name, &self.original, None);
        let print = (!self.original.is_empty()).then(image).transpose()?;
        Ok(Latent { name: self.name.clone(), print, markup: self.markup.clone() })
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
    /// When it was kept or last reviewed. Prints enrolled from then on can be its leads.
    pub since: Timestamp,
}

/// A newly enrolled print that an examiner should compare with an unsolved latent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub latent: String,
    pub candidate: Candidate,
}

/// An unsolved latent as it is stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub entry: UnsolvedEntry,
    /// The markup, parameters and options, in RON.
    pub settings: String,
    /// Stamps `probe`, which saves analysing the latent for every enrolment.
    pub extractor: i64,
    pub probe: Vec<u8>,
    pub original: Vec<u8>,
}

impl Kept {
    fn unpack(self) -> Result<Unsolved, Error> {
        let (markup, params, options) = ron::from_str(&self.settings).map_err(Error::damaged)?;
        let UnsolvedEntry { name, note, .. } = self.entry;
        Ok(Unsolved { name, note, original: self.original, markup, params, options })
    }

    fn probe(self) -> Result<Probe, Error> {
        let stored =
            (self.extractor == probe_extractor()).then(|| Probe::from_bytes(&self.probe).ok());
        stored.flatten().map_or_else(|| self.unpack()?.probe(), Ok)
    }
}

impl Gallery {
    /// Keeps a latent. Keeping the same image under the same name again replaces its markup and
    /// note, and leaves its leads pending.
    pub fn keep_unsolved(&self, latent: &Unsolved) -> Result<(), Error> {
        let Unsolved { name, note, original, markup, params, options } = latent;
        check_name(name)?;
        let earlier = self.keeper().kept(name)?;
        if earlier.as_ref().is_some_and(|earlier| earlier.original != *original) {
            return Err(Error::NameTaken(name.clone()));
        }
        let since = earlier.map_or_else(Timestamp::now, |earlier| earlier.entry.since);
        let kept = Kept {
            entry: UnsolvedEntry { name: name.clone(), note: note.clone(), since },
            settings: ron::to_string(&(markup, params, options)).map_err(Error::damaged)?,
            extractor: probe_extractor(),
            probe: latent.probe()?.to_bytes(),
            original: original.clone(),
        };
        self.keeper().apply(&[Change::Keep(Box::new(kept))])
    }

    /// In the order of their names.
    pub fn unsolved(&self) -> Result<Vec<UnsolvedEntry>, Error> {
        self.keeper().unsolved()
    }

    pub fn unsolved_latent(&self, name: &str) -> Result<Unsolved, Error> {
        self.kept(name)?.unpack()
    }

    /// Erases the latent and all that was derived from it.
    pub fn forget_unsolved(&self, name: &str) -> Result<(), Error> {
        self.kept(name)?;
        self.keeper().apply(&[Change::Forget(name.to_owned())])
    }

    /// Dismisses the latent's leads so far.
    pub fn mark_reviewed(&self, name: &str) -> Result<(), Error> {
        self.kept(name)?;
        self.keeper().apply(&[Change::Review(name.to_owned(), Timestamp::now())])
    }

    /// Searches each unsolved latent against the prints enrolled after it, and after `since` if
    /// that is given. Candidates that score above [`THRESHOLD`] are leads.
    pub fn leads(&self, since: Option<Timestamp>, progress: &Progress) -> Result<Vec<Lead>, Error> {
        let unsolved = self.unsolved()?;
        if !unsolved.is_empty() {
            self.refresh(progress)?;
        }
        progress.start(unsolved.len());
        let mut leads = Vec::new();
        for UnsolvedEntry { name, since: kept, .. } in unsolved {
            progress.check()?;
            let filter = Filter { enrolled_since: since.max(Some(kept)), ..Filter::default() };
            if self.count(&filter)? > 0 {
                let probe = self.kept(&name)?.probe().map_err(|cause| cause.within(&name))?;
                let request = SearchRequest { filter, ..SearchRequest::default() };
                let quiet = Progress::default();
                let list = self.searcher(&request, &quiet)?.search(&probe.into(), &quiet)?;
                let strong = list.candidates.into_iter().filter(|found| found.score > THRESHOLD);
                leads.extend(strong.map(|candidate| Lead { latent: name.clone(), candidate }));
            }
            progress.advance(1);
        }
        Ok(leads)
    }

    /// Returns the latents whose names another latent has in `target`.
    pub(crate) fn copy_unsolved_to(&self, target: &Self) -> Result<Vec<Notice>, Error> {
        let mut refused = Vec::new();
        for UnsolvedEntry { name, .. } in self.unsolved()? {
            let kept = self.kept(&name)?;
            match target.keeper().kept(&name)? {
                None => target.keeper().apply(&[Change::Keep(Box::new(kept))])?,
                Some(theirs) if theirs.original == kept.original => {}
                Some(_) => refused.push(Notice::new(&name, Error::NameTaken(name.clone()))),
            }
        }
        Ok(refused)
    }

    /// The shard that holds the unsolved latents.
    fn keeper(&self) -> &Shard {
        &self.shards[0]
    }

    fn kept(&self, name: &str) -> Result<Kept, Error> {
        self.keeper().kept(name)?.ok_or_else(|| Error::NoSuchLatent(name.to_owned()))
    }
}
