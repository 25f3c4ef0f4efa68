//! The way in from Search: the CMC of the open gallery, by the examiner's method.

use super::{CHOOSE_TRUTH, Evaluate, Plot};
use crate::app::Shell;
use crate::app::kit::Ask;

impl Evaluate {
    /// Runs at once if latents with known mates are at hand. Otherwise it asks for their table, and
    /// runs when that is read.
    pub(super) fn follow_search(&mut self, shell: &mut Shell) {
        let is_new = std::mem::take(&mut shell.wants_cmc);
        if is_new && self.set.is_none() {
            shell.ask(CHOOSE_TRUTH, Ask::TABLE);
        }
        self.awaits_set |= is_new;
        if self.awaits_set && self.set.is_some() {
            (self.awaits_set, self.plot, self.validating) = (false, Plot::Cmc, false);
            // A run of this gallery, or one that is under way, may have taken hours.
            if !self.job.is_running() && self.ran_on != Some(shell.source.revision) {
                self.methods = vec![shell.request.params.method];
                self.run(shell);
            }
        }
        // A table that was cancelled or refused ends the request.
        self.awaits_set &= shell.chooser.is_asking(CHOOSE_TRUTH) || self.reading.is_running();
    }
}
