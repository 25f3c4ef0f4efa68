//! Files that leave a case or come back to it. The journal records each.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Id;

use crate::app::Shell;
use crate::app::kit::Ask;
use crate::casework::{Case, Command, Digest, EXTENSION, Error, MarkId};
use crate::formats;

const WRITE: &str = "Write the file";
const COLLECT: &str = "Merge returned work";

/// Writes a file from the case, and gives the command that says so. With its usual extension.
#[derive(Clone)]
struct Writer(Arc<Write>, OsString);
type Write = dyn Fn(&Case, &Path) -> Result<Command, Error> + Send + Sync;

impl Shell {
    /// As [`Self::spawn`], for a sequel that makes sense only while the same case is open.
    pub(in crate::app) fn spawn_on_case<T: Send + 'static>(
        &mut self,
        doing: &str,
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let (case, doing_again) = (self.case.id.clone(), doing.to_owned());
        self.spawn(doing, work, move |shell, value| match shell.case.id == case {
            true => sequel(shell, value),
            false => {
                shell.messages.error(format!("{doing_again}: not recorded, the case was closed"))
            }
        });
    }
}

/// Asks where to put `file_name`, and has `write` make it in the background.
pub fn hand_out(
    shell: &mut Shell,
    file_name: &str,
    write: impl Fn(&Case, &Path) -> Result<Command, Error> + Send + Sync + 'static,
) {
    let extension = Path::new(file_name).extension().unwrap_or_default().into();
    shell.ctx.data_mut(|data| data.insert_temp(Id::NULL, Writer(Arc::new(write), extension)));
    shell.ask(WRITE, Ask::Save(file_name.replace(std::path::is_separator, "-")));
}

/// The same for a file whose bytes `make` gives.
pub fn export(
    shell: &mut Shell,
    mark: Option<MarkId>,
    file_name: &str,
    make: impl Fn(&Case) -> Result<Vec<u8>, Error> + Send + Sync + 'static,
) {
    hand_out(shell, file_name, move |case, path| {
        case.spare(path)?;
        let bytes = make(case)?;
        formats::write_atomic(path, &bytes)?;
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Command::Export { mark, file_name, sha256: Digest::of(&bytes) })
    });
}

/// Asks for verifiers' or trainees' files, and merges them.
pub fn collect(shell: &mut Shell) {
    shell.ask(COLLECT, Ask::Files(&[EXTENSION]));
}

/// Acts on the answers to those questions. To be called before every frame.
pub fn settle_files(shell: &mut Shell) {
    if let Some(path) = shell.chooser.answer(WRITE)
        && let Some(Writer(write, extension)) = shell.ctx.data(|data| data.get_temp(Id::NULL))
    {
        let case = shell.case.clone();
        // A typed name may lack the extension, by which the window knows a case.
        let bare = path.extension().is_none() && !path.with_extension(&extension).exists();
        let path = if bare { path.with_extension(extension) } else { path };
        let work = move || Ok((write(&case, &path)?, path));
        shell.spawn_on_case("Writing", work, |shell, (command, path): (_, PathBuf)| {
            if shell.apply(command) {
                shell.messages.info(format!("Wrote {}", path.display()));
            }
        });
    }
    if let Some(paths) = shell.chooser.answers(COLLECT) {
        let read =
            move || Ok(paths.into_iter().map(|path| (Case::open(&path, ""), path)).collect());
        shell.spawn_on_case("Merging", read, |shell, files: Vec<_>| {
            for (returned, path) in files {
                let name = formats::print_name(&path);
                match returned.and_then(|returned| shell.case.merge(&returned)) {
                    Ok(()) => shell.messages.info(format!("Merged {name}")),
                    Err(error) => shell.messages.error(format!("{name}: {error}")),
                }
            }
        });
    }
}
