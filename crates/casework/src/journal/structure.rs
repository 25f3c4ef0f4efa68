//! What every entry of a journal must satisfy in order to mean anything, whenever it was written.

use crate::error::require;
use crate::{Assignment, Command, Edit, Error, MarkId, Record};

impl Record {
    /// Whatever passes has only valid ids.
    pub(crate) fn check_structure(&self, command: &Command) -> Result<(), Error> {
        let opens = matches!(command, Command::Open { .. });
        require(opens == self.log.is_empty(), "a journal opens once, with its first entry")?;
        let (mark, against) = self.concerns(command);
        let mut named = mark.into_iter().chain(against).chain(further_marks(command));
        named.try_for_each(|id| self.mark(id).map(drop))?;
        require(against.is_none() || mark != against, "a mark cannot be compared with itself")?;
        match command {
            Command::Undo => require(mark.is_some(), "there is nothing to undo"),
            Command::Redo => require(mark.is_some(), "there is nothing to redo"),
            Command::Redescribe(print, _) => {
                require(self.marks[print.0].exemplar.is_some(), "only a known print has a source")
            }
            Command::AddMark { image, .. } | Command::RelyOnEnhanced { image, .. } => {
                self.original(*image).map(drop)
            }
            Command::Edit(id, Edit::Processed(Some(copy))) => require(
                self.original(copy.image)?.size == self.original(self.marks[id.0].image)?.size,
                "a processed copy must have the original's width and height, so that marks stay on their ridges",
            ),
            _ => Ok(()),
        }
    }
}

/// The marks that a command lists, besides those that it is about.
fn further_marks(command: &Command) -> Vec<MarkId> {
    match command {
        Command::Search(search) => search.candidates.iter().map(|row| row.exemplar).collect(),
        Command::SearchHand(search) => {
            let prints = search.hands.iter().flat_map(|hand| hand.prints.iter().flatten());
            prints.map(|row| row.exemplar).chain(search.marks.iter().copied()).collect()
        }
        Command::AgencyList(list) => {
            let ranked = list.own.iter().flat_map(|own| &own.candidates);
            list.prints().chain(ranked.map(|row| row.exemplar)).collect()
        }
        Command::AddMark { exemplar: Some(source), .. }
        | Command::Edit(_, Edit::Source(source)) => source.part_of.into_iter().collect(),
        Command::Edit(_, Edit::Exclude(others)) => others.clone(),
        Command::Assign(_, Assignment { candidates, mate, .. }) => {
            candidates.iter().chain(mate).copied().collect()
        }
        Command::Issue(handout) => handout.aliases.iter().map(|alias| alias.mark).collect(),
        _ => Vec::new(),
    }
}
