//! What the window tells the case by itself: who is at work, under which laboratory's rules, and
//! which of the software's aids are on screen.

use std::collections::BTreeSet;

use casework::{Aid, Command, MarkId, Profile, Purpose};

use super::Shell;
use crate::app::storage::Task;

/// The aids on screen in the last frame, and so far in this one.
#[derive(Default)]
pub struct Aids {
    before: BTreeSet<(MarkId, Aid)>,
    now: BTreeSet<(MarkId, Aid)>,
}

impl Aids {
    pub(super) fn end_frame(&mut self) {
        self.before = std::mem::take(&mut self.now);
    }
}

impl Shell {
    /// A name that is given in a handout ends with it, since it may be a visitor's.
    pub(in crate::app) fn set_examiner(&mut self, name: &str) {
        self.case.examiner = name.into();
        if !self.case.purpose.is_handout() {
            self.preferences.examiner = name.into();
        }
    }

    /// Whether `aid` may be shown. Ask on every frame that shows it: each appearance is journalled.
    pub(in crate::app) fn disclose(&mut self, mark: MarkId, aid: Aid) -> bool {
        if self.case.withholds_help(mark) {
            return false;
        }
        if self.aids.now.insert((mark, aid)) && !self.aids.before.contains(&(mark, aid)) {
            // What was seen of a filed case matters to an opinion that is still to come.
            let matters = self.file.is_some() && self.case.awaits_signature(mark);
            let command = Command::Assist { mark, aid };
            return if matters { self.apply(command) } else { self.apply_in_passing(command) };
        }
        true
    }

    /// Gives a command that by itself leaves no work to recover.
    pub(super) fn apply_in_passing(&mut self, command: Command) -> bool {
        let revision = self.case.revision();
        let is_saved = self.file.as_ref().is_some_and(|file| file.1 == revision);
        let is_idle = is_saved || self.storage.is_untouched(&self.case);
        let applied = self.apply(command);
        if is_idle && self.case.revision() != revision {
            self.storage.push(Task::Skip(self.case.clone()));
        }
        applied
    }

    /// The laboratory's profile as its file has it now. A failure is shown.
    pub(in crate::app) fn read_profile(&mut self) -> Option<Profile> {
        self.messages.report(Profile::read(self.preferences.profile.as_ref()?))
    }

    /// Brings casework under the laboratory's present roster and rules.
    pub(in crate::app) fn adopt_profile(&mut self) {
        if self.case.purpose == Purpose::Casework
            && let Some(profile) = self.read_profile()
        {
            self.apply_in_passing(Command::Adopt(profile));
        }
    }
}
