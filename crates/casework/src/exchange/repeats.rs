//! Images that come to a case a second time. They are known by their contents, not by their names.

use engine::gallery;
use engine::print::Position;
use serde::{Deserialize, Serialize};

use crate::{Case, Command, Error, Evidence, Mark, MarkId, Record};

/// What a gallery says of a print.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub label: String,
    /// Empty if unknown.
    pub subject: String,
    pub finger: Option<Position>,
}

impl Description {
    fn of(print: &Mark) -> Self {
        let source = print.exemplar.clone().unwrap_or_default();
        Self { label: print.label.clone(), subject: source.subject, finger: source.finger }
    }
}

impl Record {
    /// The known print that is this image at this scale.
    pub(crate) fn exemplar_of(&self, image: &Evidence) -> Option<&Mark> {
        let ppi = image.item.print.as_ref().map(|print| print.scale.map(|scale| scale.ppi));
        self.exemplars().filter(|print| print.whole().is_none()).find(|print| {
            let held = &self.originals[print.image.0];
            image.repeats(held) && ppi.is_none_or(|ppi| ppi == held.scale.map(|scale| scale.ppi))
        })
    }

    /// What to tell the examiner before a file is added as marks, or else as prints, if the case
    /// holds it already. A mark's file is added under another name all the same, since it may come
    /// with the markup of another mark on that image.
    pub fn repeat_notice(&self, file: &[Evidence], as_marks: bool) -> Option<String> {
        let image = file.iter().find(|image| image.item.latent).or(file.first())?;
        let print = self.exemplar_of(image).filter(|print| !print.is_from_gallery());
        let original = |mark: &Mark| &self.originals[mark.image.0];
        let mut marks = self.latents().filter(|mark| image.repeats(original(mark))).peekable();
        let twin = marks.peek().map(|mark| ("mark", *mark)).or(print.map(|it| ("known print", it)));
        let held = if as_marks { marks.find(|it| *original(it) == image.open().0) } else { print };
        let name = &image.item.name;
        match held.map(|held| &held.label) {
            Some(label) if label == name => Some(format!("{name} is in this case already.")),
            Some(label) => Some(format!("{name} is in this case already, as {label}.")),
            None => twin
                .map(|(kind, it)| format!("{name} is the same file as the {kind} {}.", it.label)),
        }
    }

    /// Whose print it is holds for its parts too.
    pub(crate) fn redescribe(&mut self, print: MarkId, description: Description) -> String {
        let Description { label, subject, finger } = description;
        let parts: Vec<_> = self.parts(print).map(|part| part.id).collect();
        for id in [print].into_iter().chain(parts) {
            let mark = &mut self.marks[id.0];
            mark.label.clone_from(&label);
            if let Some(source) = &mut mark.exemplar {
                source.subject.clone_from(&subject);
                source.finger = if id == print { finger } else { source.finger };
            }
            self.register.enter(&self.marks[id.0]);
            // Undoing an earlier edit would bring the old name back.
            self.forget_edits(id);
        }
        format!("Its gallery now gives it as {}", self.marks[print.0].title())
    }
}

impl Case {
    /// Takes over what a gallery says of a print. What the gallery does not know stays, and so does
    /// what the examiner said of a print that she added.
    pub(crate) fn bring_up_to_date(
        &mut self,
        print: MarkId,
        new: Description,
    ) -> Result<(), Error> {
        let mark = self.mark(print)?;
        let held = Description::of(mark);
        let (first, second) =
            if mark.is_from_gallery() { (new, held.clone()) } else { (held.clone(), new) };
        let subject = if first.subject.trim().is_empty() { second.subject } else { first.subject };
        let now = Description { subject, finger: first.finger.or(second.finger), ..first };
        if now == held { Ok(()) } else { self.apply(Command::Redescribe(print, now)) }
    }

    /// Follows the correction of a gallery's print, if the case holds a copy of it.
    pub fn follow_correction(
        &mut self,
        before: &gallery::Entry,
        after: &gallery::Entry,
    ) -> Result<(), Error> {
        let is_copy = |print: &&Mark| {
            let original = &self.originals[print.image.0];
            let sha256 = original.cut_from.as_ref().unwrap_or(&original.sha256);
            (&sha256.0, &print.label) == (&before.sha256, &before.name) && print.whole().is_none()
        };
        let Some(print) = self.exemplars().find(is_copy).map(|print| print.id) else {
            return Ok(());
        };
        let (label, subject) = (after.name.trim().into(), after.details.subject.clone());
        let (subject, finger) = (subject.unwrap_or_default(), after.details.finger);
        self.bring_up_to_date(print, Description { label, subject, finger })
    }
}
