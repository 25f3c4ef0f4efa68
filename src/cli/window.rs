//! With no command, the window.

use std::path::PathBuf;

use super::Outcome;

pub fn open(file: Option<PathBuf>, ppi: Option<f32>) -> Outcome {
    let unheard = close_own_console();
    let result = crate::app::run(file, ppi);
    if let (Err(error), true) = (&result, unheard) {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Ridgeline").set_description(error.to_string()).show();
    }
    Ok(result?)
}

/// The commands need a console program: a shell waits for no other kind. So Windows opens a console
/// even for a double click, and this closes one that no shell shares. Returns whether it did.
#[cfg(windows)]
#[allow(unsafe_code)]
fn close_own_console() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let mut process = 0;
    // SAFETY: the list has room for the one entry that is stated, and nothing is being written to
    // the console.
    unsafe { GetConsoleProcessList(&mut process, 1) == 1 && FreeConsole() != 0 }
}

#[cfg(not(windows))]
fn close_own_console() -> bool {
    false
}
