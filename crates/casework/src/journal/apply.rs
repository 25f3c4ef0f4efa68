//! How each command changes the record.

use std::sync::Arc;

use engine::wording::counted;

use super::record::History;
use crate::{
    Aid, Browsed, Command, Edit, Error, Mark, MarkId, Opinion, Purpose, Record, Showing, Snapshot,
    Stamp, Step, View, Viewing,
};

impl Record {
    /// Carries out `command`, or refuses one that makes no sense and changes nothing.
    pub(crate) fn apply(&mut self, command: Command, stamp: &Stamp) -> Result<(), Error> {
        let command = self.in_full(command)?;
        self.check_structure(&command)?;
        let (mark, against) = self.concerns(&command);
        let routine = match command {
            Command::Receive(_) | Command::AddMark { exemplar: Some(_), .. } => true,
            Command::Edit(id, Edit::Markup { view: View::Imported, .. }) => {
                self.marks[id.0].whole().is_some()
            }
            _ => false,
        };
        let value = |record: &Self| mark.map(|id| record.marks[id.0].findings.value);
        let conclusions = |record: &Self| mark.map(|id| record.marks[id.0].conclusions());
        let (before, text) = ((value(self), conclusions(self)), self.change(command, stamp)?);
        if let Some(mark) = mark.filter(|_| value(self) != before.0) {
            self.decided.insert(mark, stamp.entry);
        }
        if let Some(mark) = mark.filter(|_| conclusions(self) != before.1) {
            self.concluded.insert(mark, stamp.entry);
        }
        let against_title = against.map(|id| self.marks[id.0].title());
        self.log.push(Step { stamp: stamp.clone(), mark, against, against_title, text, routine });
        Ok(())
    }

    /// The marks that a command is about.
    pub(crate) fn concerns(&self, command: &Command) -> (Option<MarkId>, Option<MarkId>) {
        match *command {
            Command::Edit(mark, Edit::Compare { against, .. })
            | Command::View { mark, against }
            | Command::ShowPairings { mark, against } => (Some(mark), Some(against)),
            Command::Edit(mark, _)
            | Command::Amend(mark, _)
            | Command::Redescribe(mark, _)
            | Command::Commit(mark)
            | Command::RelyOnEnhanced { mark, .. }
            | Command::Reveal(mark)
            | Command::Assist { mark, .. }
            | Command::PointOut(mark, _)
            | Command::Sign(mark)
            | Command::Resolve(mark, _)
            | Command::Assign(mark, _)
            | Command::Remark(mark, _) => (Some(mark), None),
            Command::Search(ref search) => (Some(search.mark), None),
            Command::Send(ref sent) => (Some(sent.mark), None),
            Command::AgencyList(ref list) => (Some(list.mark), None),
            Command::SignStatement(ref signed) => (Some(signed.mark), None),
            Command::Export { mark, .. } => (mark, None),
            Command::Comment(ref topic, _) => (topic.exercise, None),
            Command::Undo => (self.undoable().map(|step| step.0), None),
            Command::Redo => (self.redoable().map(|step| step.0), None),
            _ => (None, None),
        }
    }

    /// Makes a checked change and says what it did.
    fn change(&mut self, command: Command, stamp: &Stamp) -> Result<String, Error> {
        Ok(match command {
            Command::Open { id, purpose, journals_help } => {
                (self.id, self.purpose, self.journals_help) = (id, purpose, journals_help);
                format!("Case opened ({purpose:?})")
            }
            Command::Settings(settings) => {
                let lists = if settings.blind_lists { "blind" } else { "ranked" };
                let help = if settings.withhold_help { "withheld" } else { "offered" };
                let steps = settings.steps.conclusions().len();
                let number = std::iter::once(&settings.title).filter(|title| !title.is_empty());
                let number: String = number.map(|title| format!("number {title}, ")).collect();
                let when =
                    if settings.unaided { "throughout" } else { "before the value decision" };
                self.settings = settings;
                format!(
                    "Case details: {number}{steps} conclusions, {lists} lists, help {help} {when}"
                )
            }
            Command::Adopt(profile) => {
                if self.fits_scale(profile.steps) {
                    self.settings.steps = profile.steps;
                }
                self.settings.blind_lists |= profile.blind_lists;
                self.settings.withhold_help |= profile.withhold_help;
                if !profile.laboratory.trim().is_empty() {
                    self.settings.laboratory.clone_from(&profile.laboratory);
                }
                let (digest, keys) = (profile.digest(), profile.roster.len());
                self.profile = Some(profile.into());
                format!("Laboratory profile {} adopted; keys on its roster: {keys}", digest.short())
            }
            Command::Receive(original) => {
                let text = format!("Image received, SHA-256 {}", original.sha256.short());
                self.originals.push(original);
                text
            }
            Command::AddMark { image, label, exemplar } => {
                let text = exemplar
                    .as_ref()
                    .map_or(format!("Mark {label} added"), |_| "Exemplar added".into());
                let mark = Mark { exemplar, ..Mark::new(MarkId(self.marks.len()), image, label) };
                // An image's first mark is how the image is reached, so only further ones undo.
                if mark.exemplar.is_none() && self.marks.iter().any(|other| other.image == image) {
                    self.remember(Mark { removed: true, ..mark.clone() }, &text);
                }
                if mark.exemplar.is_none() {
                    self.browsed.clear();
                }
                self.register.enter(&mark);
                self.marks.push(mark);
                text
            }
            Command::Edit(id, edit) => {
                let before = self.marks[id.0].clone();
                let received = matches!(
                    edit,
                    Edit::Markup { view: View::Imported, .. }
                        | Edit::MarkupOfFormat1 { view: View::Imported, .. }
                ) && before.findings == Default::default();
                let text = self.marks[id.0].edit(edit, &stamp.examiner);
                self.register.enter(&self.marks[id.0]);
                if !received {
                    self.remember(before, &text);
                }
                text
            }
            Command::Amend(..) => return Err(Error::Refused("an amendment is applied in full")),
            Command::Redescribe(print, description) => self.redescribe(print, description),
            Command::Undo => step(&mut self.undo, &mut self.redo, &mut self.marks, "Undone"),
            Command::Redo => step(&mut self.redo, &mut self.undo, &mut self.marks, "Redone"),
            Command::Commit(mark) => {
                self.snapshot(mark, stamp);
                "Analysis committed".into()
            }
            Command::Search(search) => {
                self.snapshot(search.mark, stamp);
                let (gallery, size) = (&search.gallery, counted(search.size, "print"));
                let rows = counted(search.candidates.len(), "candidate");
                let text = format!("Searched {gallery} ({size}): {rows}");
                self.searches.push((stamp.clone(), search));
                text
            }
            Command::SearchHand(search) => {
                for (place, &mark) in search.marks.iter().enumerate() {
                    self.snapshot(mark, stamp);
                    self.searches.push((stamp.clone(), search.list_of(place, self)));
                }
                let labels: Vec<_> =
                    search.marks.iter().map(|id| &*self.marks[id.0].label).collect();
                let (labels, gallery, size) =
                    (labels.join(", "), &search.gallery, counted(search.size, "print"));
                let text = format!("Searched {gallery} ({size}) with {labels} as one hand");
                self.hand_searches.insert(stamp.entry, search);
                text
            }
            Command::Send(sent) => {
                let text = format!(
                    "{} {} for {} written as {}, SHA-256 {}",
                    sent.purpose,
                    sent.control_number,
                    sent.destination,
                    sent.file_name,
                    sent.sha256.short()
                );
                self.sent.push((stamp.clone(), sent));
                text
            }
            Command::AgencyList(list) => {
                self.snapshot(list.mark, stamp);
                let text = list.account();
                self.searches.push((stamp.clone(), list.as_search()));
                self.agency_lists.insert(stamp.entry, list);
                text
            }
            Command::Browse(seen) => {
                let latents: Vec<_> = self.latents().map(|mark| mark.id).collect();
                latents.into_iter().for_each(|mark| self.snapshot(mark, stamp));
                self.browsed.insert(seen.clone());
                match seen {
                    Browsed { gallery, print: None } => format!("Thumbnails of {gallery} seen"),
                    Browsed { gallery, print: Some((name, sha256)) } => {
                        format!("Print {name} opened in {gallery}, SHA-256 {sha256:.12}")
                    }
                }
            }
            Command::View { mark, against } => {
                self.snapshot(mark, stamp);
                // Another latent is under examination too, and has now been seen beside this one.
                self.snapshot(against, stamp);
                self.viewed.entry((mark, against)).or_insert(self.viewings.len());
                self.viewings.push(Viewing { stamp: stamp.clone(), mark, against });
                "Viewed".into()
            }
            Command::RelyOnEnhanced { mark, image, parameters } => {
                self.enhanced.push((mark, image, parameters));
                "Enhanced ridges relied on".into()
            }
            Command::Assist { mark, aid } => self.show(mark, aid, stamp),
            Command::ShowPairings { mark, .. } => self.show(mark, Aid::Pairings, stamp),
            Command::Reveal(mark) => {
                self.revealed.insert(mark);
                self.unveil(mark, stamp);
                "Ranks, scores and names revealed".into()
            }
            Command::Export { file_name, sha256, .. } => {
                format!("Exported {file_name}, SHA-256 {}", sha256.short())
            }
            Command::Sign(mark) => self.file(self.opinion_of_format_1(&self.marks[mark.0], stamp)),
            Command::SignStatement(signed) => self.file(self.read_opinion(signed, stamp)?),
            Command::Remark(mark, remark) => {
                let text = format!("Remark: {remark}");
                self.remarks.push((stamp.clone(), mark, remark));
                text
            }
            Command::Resolve(mark, how) => {
                let text = format!("Difference of opinion resolved: {how}");
                self.resolutions.push((stamp.clone(), mark, how));
                text
            }
            Command::Assign(mark, assignment) => {
                let text = format!("{} candidates assigned", assignment.candidates.len());
                self.assignments.insert(mark, assignment);
                self.issued = self.purpose.is_handout().then_some(stamp.entry);
                text
            }
            Command::Comment(topic, comment) => {
                self.comments.insert(topic, comment);
                "Comment for the debrief edited".into()
            }
            Command::Recall(scores) => {
                let text = format!("{} results of other sets added", scores.len());
                self.recalled.retain(|held| scores.iter().all(|new| new.case != held.case));
                self.recalled.extend(scores);
                text
            }
            Command::Issue(handout) => {
                let kind =
                    if handout.purpose == Purpose::Review { "Blind package" } else { "Exercises" };
                let text = format!("{kind} {} handed out", handout.head.short());
                self.handouts.push(handout);
                text
            }
            Command::PointOut(mark, at) => {
                self.pointers.insert(mark, at);
                "Pointed out on its image".into()
            }
            Command::Collect(lines) => self.collect(&lines, stamp, self.needs_key())?,
            Command::Merge(lines) => self.collect(&lines, stamp, false)?,
            Command::Salvage(losses) => {
                let text = losses.statement();
                self.salvages.push((stamp.clone(), losses));
                text
            }
            Command::FallShort(saved) => {
                let text = saved.missed();
                self.shortfalls.push((stamp.clone(), saved));
                text
            }
        })
    }

    fn show(&mut self, mark: MarkId, aid: Aid, stamp: &Stamp) -> String {
        self.showings.push(Showing { stamp: stamp.clone(), mark, aid });
        format!("{aid} shown by the software")
    }

    fn file(&mut self, opinion: Opinion) -> String {
        // A stray undo must not void a signature.
        self.forget_edits(opinion.mark);
        self.unveil(opinion.mark, &opinion.stamp);
        let with = if opinion.seal.is_some() { "a key" } else { "a typed name" };
        self.opinions.push(opinion);
        format!("Opinion signed with {with}")
    }

    fn unveil(&mut self, mark: MarkId, stamp: &Stamp) {
        if *self.unveiled.entry(mark).or_insert(stamp.entry) == stamp.entry {
            self.register.draw_lots(&stamp.hash);
        }
    }

    pub(crate) fn forget_edits(&mut self, mark: MarkId) {
        self.undo.retain(|step| step.0.id != mark);
        self.redo.retain(|step| step.0.id != mark);
    }

    fn collect(
        &mut self,
        lines: &[String],
        stamp: &Stamp,
        needs_key: bool,
    ) -> Result<String, Error> {
        let work = self.new_work(lines, stamp, needs_key)?;
        let text = format!("Work returned by {} merged", work.last().map_or("", |it| &it.examiner));
        self.returned.extend(work);
        Ok(text)
    }

    fn remember(&mut self, before: Mark, text: &str) {
        self.undo.push(Arc::new((before, text.into())));
        self.redo.clear();
    }

    fn snapshot(&mut self, mark: MarkId, stamp: &Stamp) {
        let Mark { findings, exemplar: None, .. } = &self.marks[mark.0] else { return };
        let snapshot = || Snapshot { stamp: stamp.clone(), findings: findings.clone() };
        self.snapshots.entry(mark).or_insert_with(snapshot);
    }
}

/// Restores the mark on top of `from`, and keeps the one it replaces on `to`.
fn step(from: &mut History, to: &mut History, marks: &mut [Mark], verb: &str) -> String {
    let Some((mark, text)) = from.pop().map(Arc::unwrap_or_clone) else { return String::new() };
    let said = format!("{verb}: {text}");
    let current = &mut marks[mark.id.0];
    to.push(Arc::new((std::mem::replace(current, mark), text)));
    said
}
