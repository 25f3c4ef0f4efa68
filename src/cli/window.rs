//! With no command, the window.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::{Console, Outcome};
use crate::app;

pub fn open(file: Option<PathBuf>, console: &Console) -> Outcome {
    let has_no_console = close_own_console();
    let Err(error) = app::run(file, console.ppi) else { return Ok(()) };
    // Before the dialog, which waits for a person.
    console.fault(format_args!("error: {error}"));
    // A desktop's menu gives no terminal. Other errors may mean that there is no desktop either.
    if has_no_console || matches!(error, app::Error::NoDriver(_)) && !io::stderr().is_terminal() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Ridgeline").set_description(error.to_string()).show();
    }
    Ok(())
}

/// The commands need a console program: a shell waits for no other kind. So Windows opens a console
/// even for a double click, and this closes one that no shell shares. Returns whether it did.
#[cfg(windows)]
#[allow(unsafe_code)]
fn close_own_console() -> bool {
    use windows_sys::Win32::System::Console::{
        FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
        SetStdHandle,
    };

    let streams = [
        (STD_INPUT_HANDLE, io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    let mut process = 0;
    // SAFETY: the list has room for the one entry that is stated, and nothing is being written to
    // the console.
    let closed = unsafe { GetConsoleProcessList(&mut process, 1) == 1 && FreeConsole() != 0 };
    // Windows gives the numbers of the closed handles to files, where messages would then land.
    for (stream, _) in streams.into_iter().filter(|&(_, was_console)| closed && was_console) {
        // SAFETY: null stands for no stream, and what is written to none is dropped.
        unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
    }
    closed
}

#[cfg(not(windows))]
fn close_own_console() -> bool {
    false
}
