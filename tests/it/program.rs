//! What belongs to the program as a whole.

use crate::support::Scratch;

#[test]
fn every_shell_gets_completions_for_commands_and_options() {
    let scratch = Scratch::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = scratch.command(&["completions", shell]).output().unwrap();
        let text = String::from_utf8(script.stdout).unwrap();
        assert!(script.status.success(), "{shell}");
        assert!(text.contains("individuality") && text.contains("max-rotation"), "{shell}");
    }
    scratch.run(&["completions", "cmd"]).exits(2);
}
