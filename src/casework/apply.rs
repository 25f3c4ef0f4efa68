//! How each command changes the record, and the rules of ACE-V that can refuse it.

use super::{
    Command, Comparison, Conclusion, Edit, Error, Mark, MarkId, Opinion, Record, Snapshot, Stamp,
    Step, Value, Viewing,
};

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Refused(otherwise)) }
}

impl Record {
    /// Carries out `command`, or refuses it and changes nothing.
    pub(super) fn apply(&mut self, command: Command, stamp: &Stamp) -> Result<(), Error> {
        self.check(&command)?;
        let (mark, against) = self.subjects(&command);
        let text = self.change(command, stamp);
        self.log.push(Step { stamp: stamp.clone(), mark, against, text });
        Ok(())
    }

    /// The marks that a command is about.
    fn subjects(&self, command: &Command) -> (Option<MarkId>, Option<MarkId>) {
        match *command {
            Command::Edit(mark, Edit::Compare { against, .. })
            | Command::View { mark, against }
            | Command::ShowPairings { mark, against } => (Some(mark), Some(against)),
            Command::Edit(mark, _)
            | Command::Commit(mark)
            | Command::RelyOnEnhanced { mark, .. }
            | Command::Reveal(mark)
            | Command::Sign(mark)
            | Command::Remark(mark, _) => (Some(mark), None),
            Command::Search(ref search) => (Some(search.mark), None),
            Command::Export { mark, .. } => (mark, None),
            Command::Undo => (self.undoable().map(|step| step.0), None),
            Command::Redo => (self.redoable().map(|step| step.0), None),
            _ => (None, None),
        }
    }

    /// Whether `command` would be accepted. Whatever passes has only valid ids.
    pub fn check(&self, command: &Command) -> Result<(), Error> {
        let opens = matches!(command, Command::Open { .. });
        require(opens == self.log.is_empty(), "a journal opens once, with its first entry")?;
        let (mark, against) = self.subjects(command);
        mark.into_iter().chain(against).try_for_each(|id| self.mark(id).map(drop))?;
        require(against.is_none() || mark != against, "a mark cannot be compared with itself")?;
        match command {
            Command::Undo => require(mark.is_some(), "there is nothing to undo"),
            Command::Redo => require(mark.is_some(), "there is nothing to redo"),
            Command::AddMark { image, .. } | Command::RelyOnEnhanced { image, .. } => {
                self.original(*image).map(drop)
            }
            Command::Settings(settings) => {
                let mut all = self.marks.iter().flat_map(|mark| mark.comparisons.values());
                let offered = |conclusion| settings.steps.conclusions().contains(&conclusion);
                let fits = all.all(|comparison| comparison.conclusion.is_none_or(offered));
                require(fits, "the case holds conclusions that this scale lacks")
            }
            Command::Edit(id, Edit::Processed(Some(copy))) => require(
                self.original(copy.image)?.size == self.original(self.marks[id.0].image)?.size,
                "a processed copy must have the original's width and height, so that marks stay on their ridges",
            ),
            Command::Edit(id, Edit::Compare { against, comparison }) => {
                self.check_comparison(*id, *against, comparison)
            }
            Command::Search(search) => {
                search.candidates.iter().try_for_each(|row| self.mark(row.exemplar).map(drop))?;
                self.check_committed(search.mark)
            }
            Command::View { mark, .. } => self.check_committed(*mark),
            Command::Commit(id) => require(
                !self.purpose.is_handout() || self.marks[id.0].findings.value.is_some(),
                "decide the mark's value before committing the analysis",
            ),
            Command::Sign(id) => self.check_signature(&self.marks[id.0]),
            _ => Ok(()),
        }
    }

    fn check_committed(&self, mark: MarkId) -> Result<(), Error> {
        let ready = !self.purpose.is_handout() || self.snapshots.contains_key(&mark);
        require(ready, "commit your own analysis before seeing an exemplar")
    }

    fn check_comparison(
        &self,
        mark: MarkId,
        against: MarkId,
        comparison: &Comparison,
    ) -> Result<(), Error> {
        require(self.viewing(mark, against).is_some(), "view the exemplar before judging it")?;
        let Some(conclusion) = comparison.conclusion else { return Ok(()) };
        let offered = self.settings.steps.conclusions().contains(&conclusion);
        require(offered, "that conclusion is not on this case's scale")?;
        let explained = !comparison.reason.trim().is_empty();
        require(conclusion != Conclusion::Inconclusive || explained, "say why it is inconclusive")
    }

    fn check_signature(&self, mark: &Mark) -> Result<(), Error> {
        let signed = self.opinion(mark.id).is_some_and(|opinion| opinion.stands_for(mark));
        require(!signed, "this opinion is signed already")?;
        let value = mark.findings.value.ok_or(Error::Refused("decide the mark's value first"))?;
        let strongest = mark.comparisons.values().filter_map(|each| each.conclusion).max();
        require(
            value.comparable() || strongest.is_none(),
            "a mark of no value cannot carry conclusions; change one or the other",
        )?;
        require(
            value == Value::Identification || strongest != Some(Conclusion::Identification),
            "a mark of value for exclusion only cannot be identified; change one or the other",
        )
    }

    /// Makes a checked change and says what it did.
    fn change(&mut self, command: Command, stamp: &Stamp) -> String {
        match command {
            Command::Open { id, purpose } => {
                (self.id, self.purpose) = (id, purpose);
                format!("Case opened ({purpose:?})")
            }
            Command::Settings(settings) => {
                self.settings = settings;
                "Case details edited".into()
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
                self.marks.push(mark);
                text
            }
            Command::Edit(id, edit) => {
                let before = self.marks[id.0].clone();
                let text = self.marks[id.0].edit(edit, &stamp.examiner);
                self.remember(before, &text);
                text
            }
            Command::Undo => step(&mut self.undo, &mut self.redo, &mut self.marks, "Undone"),
            Command::Redo => step(&mut self.redo, &mut self.undo, &mut self.marks, "Redone"),
            Command::Commit(mark) => {
                self.snapshot(mark, stamp);
                "Analysis committed".into()
            }
            Command::Search(search) => {
                self.snapshot(search.mark, stamp);
                let (gallery, size, rows) = (&search.gallery, search.size, search.candidates.len());
                let text = format!("Searched {gallery} ({size} prints): {rows} candidates");
                self.searches.push((stamp.clone(), search));
                text
            }
            Command::View { mark, against } => {
                self.snapshot(mark, stamp);
                // Another latent is under examination too, and has now been seen beside this one.
                self.snapshot(against, stamp);
                self.viewings.push(Viewing { stamp: stamp.clone(), mark, against });
                "Viewed".into()
            }
            Command::RelyOnEnhanced { mark, image, parameters } => {
                self.enhanced.push((mark, image, parameters));
                "Enhanced ridges relied on".into()
            }
            Command::ShowPairings { .. } => "The software's pairings shown on request".into(),
            Command::Reveal(mark) => {
                self.revealed.insert(mark);
                "Ranks, scores and names revealed".into()
            }
            Command::Export { file_name, sha256, .. } => {
                format!("Exported {file_name}, SHA-256 {}", sha256.short())
            }
            Command::Sign(mark) => {
                let Mark { findings, comparisons, .. } = self.marks[mark.0].clone();
                self.opinions.push(Opinion { stamp: stamp.clone(), mark, findings, comparisons });
                // A stray undo must not void a signature.
                self.undo.retain(|step| step.0.id != mark);
                self.redo.retain(|step| step.0.id != mark);
                "Opinion signed".into()
            }
            Command::Remark(mark, remark) => {
                let text = format!("Remark: {remark}");
                self.remarks.push((stamp.clone(), mark, remark));
                text
            }
        }
    }

    fn remember(&mut self, before: Mark, text: &str) {
        self.undo.push((before, text.into()));
        self.redo.clear();
    }

    fn snapshot(&mut self, mark: MarkId, stamp: &Stamp) {
        let Mark { findings, exemplar: None, .. } = &self.marks[mark.0] else { return };
        let snapshot = || Snapshot { stamp: stamp.clone(), findings: findings.clone() };
        self.snapshots.entry(mark).or_insert_with(snapshot);
    }
}

/// Restores the mark on top of `from`, and keeps the one it replaces on `to`.
fn step(
    from: &mut Vec<(Mark, String)>,
    to: &mut Vec<(Mark, String)>,
    marks: &mut [Mark],
    verb: &str,
) -> String {
    let Some((mark, text)) = from.pop() else { return String::new() };
    let said = format!("{verb}: {text}");
    let current = &mut marks[mark.id.0];
    to.push((std::mem::replace(current, mark), text));
    said
}
