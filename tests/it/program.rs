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

/// With no display, whatever gets as far as the window fails there.
#[cfg(all(target_os = "linux", feature = "gui"))]
#[test]
fn only_a_bare_word_is_taken_for_a_mistyped_command() {
    let scratch = Scratch::new();
    scratch.run(&["serch"]).exits(2).says("neither a command nor a file");
    let mut command = scratch.command(&["cases/city"]);
    command.env_clear().env("RIDGELINE_DATA", scratch.path("data"));
    crate::support::Run::from(command.output().unwrap()).exits(1).says("the window could not open");
}

/// `cargo install` leaves the tests' dependencies out, and then fails on a feature that names one.
#[test]
fn no_feature_names_a_dependency_of_the_tests() {
    let section = |name: &str| {
        let rest = include_str!("../../Cargo.toml").split_once(name).unwrap().1;
        rest.split_once("\n[").unwrap().0
    };
    for name in section("[dev-dependencies]").lines().filter_map(|line| line.split_once(" = ")) {
        let only_for_tests = !section("[dependencies]").contains(&format!("\n{} = ", name.0));
        assert!(!(only_for_tests && section("[features]").contains(name.0)), "{}", name.0);
    }
}

#[test]
fn nothing_that_goes_to_court_uses_the_lab() {
    let manifests = [
        include_str!("../../crates/engine/Cargo.toml"),
        include_str!("../../crates/casework/Cargo.toml"),
    ];
    assert!(manifests.iter().flat_map(|text| text.lines()).all(|line| !line.starts_with("lab")));
}
