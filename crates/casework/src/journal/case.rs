use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use engine::formats::ansi_nist::Reversed;
use engine::print::{Operation, Print};
use jiff::Timestamp;

use super::chain::now;
use crate::{
    Command, Conclusion, Description, Digest, Edit, Entry, Error, Evidence, Exemplar, ImageId,
    Journal, Mark, MarkId, Processed, Profile, Purpose, Received, Record, View,
};

/// Originals and a journal. Read it as the [`Record`] that it dereferences to; change it with
/// [`Self::apply`]. Clones share the files, the decoded pixels and, until one is changed, the record.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// Whose name the next entries carry.
    pub examiner: String,
    pub(crate) journal: Journal,
    pub(crate) record: Arc<Record>,
    pub(crate) files: BTreeMap<Digest, Arc<[u8]>>,
    /// One for each original, decoded on first use.
    prints: Vec<Arc<OnceLock<Print>>>,
}

impl Deref for Case {
    type Target = Record;
    fn deref(&self) -> &Record {
        &self.record
    }
}

impl Case {
    pub fn new(examiner: &str, purpose: Purpose) -> Result<Self, Error> {
        let mut case = Self { examiner: examiner.into(), ..Self::default() };
        let id = format!("{:032x}", rand::random::<u128>());
        case.apply(Command::Open { id, purpose, journals_help: true })?;
        Ok(case)
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Grows with every change.
    pub fn revision(&self) -> usize {
        self.journal.lines().len()
    }

    /// Journals and carries out a command, or refuses it and changes nothing. A command that would
    /// record nothing new is dropped, so a caller may give it on every frame.
    pub fn apply(&mut self, command: Command) -> Result<(), Error> {
        if self.repeats(&command) {
            return Ok(());
        }
        self.check(&command)?;
        if let Command::Receive(original) = &command {
            self.files.get(&original.sha256).ok_or(Error::Missing("file"))?;
        }
        self.enter(self.examiner.clone(), now(), self.in_short(command))
    }

    pub(crate) fn enter(
        &mut self,
        examiner: String,
        time: Timestamp,
        command: Command,
    ) -> Result<(), Error> {
        let entry = Entry { time, examiner, software: env!("CARGO_PKG_VERSION").into(), command };
        self.append(&ron::to_string(&entry)?, entry)
    }

    /// The case with keys confirmed by this profile's roster, in place of its own copy's.
    pub fn under_roster(mut self, profile: Profile) -> Self {
        Arc::make_mut(&mut self.record).profile = Some(profile.into());
        self
    }

    pub fn edit(&mut self, mark: MarkId, edit: Edit) -> Result<(), Error> {
        self.apply(Command::Edit(mark, edit))
    }

    pub(crate) fn append(&mut self, text: &str, entry: Entry) -> Result<(), Error> {
        let stamp = self.journal.stamp(&entry, text);
        Arc::make_mut(&mut self.record).apply(entry.command, &stamp)?;
        self.journal.push(text, stamp.hash);
        self.prints.resize_with(self.record.originals.len(), Arc::default);
        Ok(())
    }

    fn repeats(&self, command: &Command) -> bool {
        match command {
            Command::Commit(mark) => self.snapshots.contains_key(mark),
            Command::View { mark, against } => self.viewing(*mark, *against).is_some(),
            Command::Browse(seen) => self.browsed.contains(seen) || self.latents().next().is_none(),
            Command::Reveal(mark) => self.revealed.contains(mark),
            Command::Settings(settings) => *settings == self.settings,
            Command::Comment(topic, text) => self.comment(topic) == text,
            Command::Adopt(profile) => self.profile.as_deref() == Some(profile),
            Command::RelyOnEnhanced { mark, image, .. } => {
                self.enhanced.iter().any(|relied| (relied.0, relied.1) == (*mark, *image))
            }
            Command::Edit(_, Edit::Received(_)) => false,
            Command::Edit(id, edit) => self.mark(*id).is_ok_and(|mark| {
                let mut edited = mark.clone();
                edited.edit(edit.clone(), &self.examiner);
                edited == *mark
            }),
            _ => false,
        }
    }

    /// Stores a file as received. One that the case holds already is not stored twice.
    pub fn receive(&mut self, evidence: Evidence) -> Result<ImageId, Error> {
        let (original, print) = evidence.open();
        if let Some(index) = self.originals.iter().position(|held| *held == original) {
            return Ok(ImageId(index));
        }
        self.files.insert(original.sha256.clone(), evidence.bytes);
        self.apply(Command::Receive(original))?;
        let index = self.originals.len() - 1;
        self.prints[index] = Arc::new(print.into());
        Ok(ImageId(index))
    }

    /// Adds an image with one mark on it, named after the print, and the markup that came with it.
    pub fn add_latent(&mut self, evidence: Evidence) -> Result<MarkId, Error> {
        let (label, mut markup) = (evidence.item.name.clone(), evidence.item.markup.clone());
        let is_reversed = evidence.item.efs.tones_reversed == Some(Reversed::Wholly);
        markup.steps.extend(is_reversed.then(|| Operation::Invert.into()));
        let received = Received::with(&evidence.item);
        let display = Received::display(&evidence.item);
        let image = self.receive(evidence)?;
        let mark = self.add_mark(image, label, None)?;
        self.edit(mark, Edit::Markup { markup, view: View::Imported })?;
        display.map(|display| self.edit(mark, Edit::Adjust(display))).transpose()?;
        received.map(|received| self.edit(mark, Edit::Received(received))).transpose()?;
        Ok(mark)
    }

    /// Adds a print of known source, or finds it if the case has it already, under any name.
    pub fn add_exemplar(&mut self, evidence: Evidence, source: Exemplar) -> Result<MarkId, Error> {
        let (label, markup) = (evidence.item.name.clone(), evidence.item.markup.clone());
        let Some(held) = self.exemplar_of(&evidence) else {
            let image = self.receive(evidence)?;
            let mark = self.add_mark(image, label, Some(source))?;
            return self.edit(mark, Edit::Markup { markup, view: View::Imported }).map(|()| mark);
        };
        let id = held.id;
        if source.from_gallery {
            let Exemplar { subject, finger, .. } = source;
            self.bring_up_to_date(id, Description { label, subject, finger })?;
        } else if held.is_from_gallery() {
            self.edit(id, Edit::Source(source))?;
        }
        Ok(id)
    }

    pub fn add_mark(
        &mut self,
        image: ImageId,
        label: String,
        exemplar: Option<Exemplar>,
    ) -> Result<MarkId, Error> {
        self.apply(Command::AddMark { image, label, exemplar })?;
        Ok(MarkId(self.marks.len() - 1))
    }

    /// Attaches a copy of the mark's original that another program has processed.
    pub fn attach(&mut self, mark: MarkId, copy: Evidence, how: String) -> Result<(), Error> {
        let image = self.receive(copy)?;
        self.edit(mark, Edit::Processed(Some(Processed { image, how })))
    }

    /// "None of these": excludes the candidates that were viewed and have no conclusion yet. Those
    /// that may show the same finger as an identified one stay as they are. Gives the number not viewed.
    pub fn none_of_these(&mut self, mark: MarkId) -> Result<usize, Error> {
        let candidates = self.candidates(mark);
        let sources: Vec<_> = candidates
            .iter()
            .filter(|each| each.conclusion > Some(Conclusion::Inconclusive))
            .collect();
        let is_other = |id: &MarkId| {
            sources.iter().all(|source| !self.marks[source.id.0].may_share_skin(&self.marks[id.0]))
        };
        let open = candidates.iter().filter(|each| each.viewed && each.conclusion.is_none());
        // Having seen a card at one place, the examiner has not compared its fingers.
        let is_several =
            |id: MarkId| self.has_parts(id) || self.marks[id.0].shows_several_fingers();
        let open = open.filter(|each| !is_several(each.id));
        self.edit(mark, Edit::Exclude(open.map(|each| each.id).filter(is_other).collect()))?;
        Ok(candidates.iter().filter(|each| !each.viewed).count())
    }

    /// Keeps synthesised ridges that the examiner marked on, searched with or exported.
    pub fn rely_on(
        &mut self,
        mark: MarkId,
        ridges: Evidence,
        parameters: String,
    ) -> Result<(), Error> {
        let image = self.receive(ridges)?;
        self.apply(Command::RelyOnEnhanced { mark, image, parameters })
    }

    /// An original's file, byte for byte.
    pub fn bytes(&self, image: ImageId) -> Result<&Arc<[u8]>, Error> {
        self.files.get(&self.original(image)?.sha256).ok_or(Error::Missing("file"))
    }

    /// An original, decoded.
    pub fn image(&self, image: ImageId) -> Result<Print, Error> {
        let original = self.original(image)?;
        let cached = &self.prints[image.0];
        if let Some(print) = cached.get() {
            return Ok(print.clone());
        }
        let mut together = original.decode_together(self.bytes(image)?);
        let held = self.originals.iter().zip(&self.prints);
        for (other, slot) in held.filter(|(other, _)| original.shares_file_with(other)) {
            if let Some(print) = together.get_mut(other.part).and_then(Option::take) {
                _ = slot.set(Print { scale: other.scale, ..print });
            }
        }
        let print =
            cached.get().cloned().map_or_else(|| original.decode(self.bytes(image)?), Ok)?;
        Ok(cached.get_or_init(|| print).clone())
    }

    /// A mark's original under the mark's label. The markup's calibration is not applied.
    pub fn print(&self, mark: MarkId) -> Result<Print, Error> {
        let mark = self.mark(mark)?;
        Ok(Print { name: mark.label.clone(), ..self.image(mark.image)? })
    }

    /// What the mark is shown from: its processed copy if it has one, else its
    /// original, at the scale in force.
    pub fn source(&self, mark: MarkId) -> Result<Print, Error> {
        self.source_of(self.mark(mark)?)
    }

    /// The same for a mark as it stood at some time.
    pub(crate) fn source_of(&self, mark: &Mark) -> Result<Print, Error> {
        let mut print = Print { name: mark.label.clone(), ..self.image(mark.image)? };
        print.scale = print.scale_with(mark.markup());
        if let Some(copy) = &mark.processed {
            print.pixels = self.image(copy.image)?.pixels;
        }
        Ok(print)
    }
}
