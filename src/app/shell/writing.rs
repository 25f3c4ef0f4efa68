//! Files that leave the window, and handouts that come back to it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use casework::{Case, Command, Digest, EXTENSION, Error, MarkId};
use engine::formats;

use super::Shell;
use crate::app::kit::Ask;
use crate::app::storage::Task;

const WRITE: &str = "Save as";
const COLLECT: &str = "Merge returned work";

pub type Write = Box<dyn FnOnce(&mut Shell, PathBuf) + Send>;

impl Shell {
    fn ask_where(
        &mut self,
        file_name: &str,
        write: impl FnOnce(&mut Self, PathBuf) + Send + 'static,
    ) {
        self.write = Some(Box::new(write));
        self.ask(WRITE, Ask::Save(file_name.into()));
    }

    /// Saves the case under a name that the user chooses, starting from `stem`.
    pub(in crate::app) fn save_as(&mut self, stem: &str) {
        self.ask_where(&format!("{stem}.{EXTENSION}"), |shell, path| {
            shell.storage.push(Task::Save(shell.case.clone(), path));
        });
    }

    /// Asks where to put `file_name`, and has `write` make it in the background. This is for what
    /// is no part of the case, such as a chart.
    pub fn export<E: Display>(
        &mut self,
        file_name: &str,
        write: impl FnOnce(&Path) -> Result<(), E> + Send + 'static,
    ) {
        self.ask_where(file_name, |shell, path| {
            let case = shell.case.clone();
            let spared = move || {
                case.spare(&path).map_err(|error| error.to_string())?;
                write(&path).map(|()| path).map_err(|error| error.to_string())
            };
            shell.spawn("Exporting", spared, |shell, path| shell.announce(&path));
        });
    }

    /// The same for a file made from the case. `write` gives the command that journals it.
    pub(in crate::app) fn hand_out(
        &mut self,
        file_name: &str,
        write: impl FnOnce(&Case, &Path) -> Result<Command, Error> + Send + 'static,
    ) {
        self.ask_where(file_name, |shell, path| {
            let case = shell.case.clone();
            let work = move || Ok((write(&case, &path)?, path));
            shell.spawn_on_case("Writing", work, |shell, (command, path)| {
                if shell.apply(command) {
                    shell.announce(&path);
                }
            });
        });
    }

    /// [`Self::hand_out`] for a file whose bytes `make` gives. The journal takes their hash.
    pub(in crate::app) fn export_from_case(
        &mut self,
        mark: Option<MarkId>,
        file_name: &str,
        make: impl FnOnce(&Case) -> Result<Vec<u8>, Error> + Send + 'static,
    ) {
        self.hand_out(file_name, move |case, path| {
            case.spare(path)?;
            let bytes = make(case)?;
            formats::write_atomic(path, &bytes)?;
            let file_name = path.file_name().unwrap_or_default().to_string_lossy().into();
            Ok(Command::Export { mark, file_name, sha256: Digest::of(&bytes) })
        });
    }

    fn announce(&mut self, path: &Path) {
        self.messages.info(format!("Wrote {}", path.display()));
    }

    /// Asks for verifiers' or trainees' files, and merges them.
    pub(in crate::app) fn collect_returned(&mut self) {
        self.ask(COLLECT, Ask::Files(&[EXTENSION]));
    }

    /// Acts on the answers to those questions.
    pub(super) fn collect_files(&mut self) {
        if let Some(path) = self.chooser.answer(WRITE)
            && let Some(write) = self.write.take()
        {
            write(self, path);
        }
        if let Some(paths) = self.chooser.answers(COLLECT) {
            self.adopt_profile();
            self.merge_in_turn(paths.into_iter());
        }
    }

    /// One file after another, so that the journal has them in the order chosen.
    fn merge_in_turn(&mut self, mut paths: std::vec::IntoIter<PathBuf>) {
        let Some(path) = paths.next() else { return };
        let name = formats::print_name(&path);
        let read = move || Ok(Case::open(&path, ""));
        self.spawn_on_case(&format!("Merging {name}"), read, move |shell, returned| {
            let held = shell.case.returned.len();
            match returned.and_then(|returned| shell.case.merge(&returned)) {
                Ok(()) => {
                    match shell.case.returned.get(held).map(|work| shell.case.names_in_copy(work)) {
                        Some(names) if names.len() > 1 => shell.messages.error(format!(
                            "Merged {name}, which holds work under several names: {}",
                            names.join(", ")
                        )),
                        _ => shell.messages.info(format!("Merged {name}")),
                    }
                }
                Err(error) => shell.messages.error(format!("{name}: {error}")),
            }
            shell.merge_in_turn(paths);
        });
    }
}
