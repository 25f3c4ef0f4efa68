//! The one button, and the one key, that lead to whatever needs the examiner next.

use casework::{Command, Due, MarkId, Purpose};
use egui::{Key, Modifiers, Response, Ui};

use crate::app::kit::{keys, widgets};
use crate::app::{Page, Shell};

pub const KEY: &str = "Ctrl+Enter";

/// It works while a field is being typed in, too.
pub fn is_pressed(ui: &Ui) -> bool {
    keys::chord(ui, Modifiers::COMMAND, Key::Enter)
}

/// Whether the marks are to be compared with prints that the case holds, so that a search is not
/// the way on.
pub fn brings_prints(shell: &Shell) -> bool {
    shell.case.purpose.is_handout() || shell.case.own_prints().next().is_some()
}

/// Under an analysis. [`leave_analysis`] is what it does.
pub fn analysis_button(ui: &mut Ui, shell: &Shell, mark: MarkId) -> bool {
    let (case, due) = (&shell.case, shell.case.after_analysis(mark));
    let is_decided = case.marks[mark.0].findings.value.is_some();
    let text = match due {
        _ if case.snapshots.contains_key(&mark) => going_on(shell, mark, due),
        Due::Analysis(_) if is_decided => "Commit, and analyse the next mark",
        Due::Comparison(next) if needs_search(shell, next) => "Commit and search",
        Due::Comparison(_) => "Commit and compare",
        Due::Analysis(_) | Due::Signing => "Commit and go on",
    };
    let button = ui.add_enabled_ui(is_decided, |ui| button(ui, text, brings_prints(shell))).inner;
    button.on_disabled_hover_text(UNDECIDED).clicked()
}

const UNDECIDED: &str = "Decide the mark's value first (1 to 4).";

/// Commits the analysis, and goes on.
pub fn leave_analysis(shell: &mut Shell, mark: MarkId) {
    if shell.case.marks[mark.0].findings.value.is_none() {
        shell.messages.info(UNDECIDED);
    } else if shell.apply(Command::Commit(mark)) {
        go(shell, shell.case.after_analysis(mark));
    }
}

/// Under a conclusion.
pub fn comparison_button(ui: &mut Ui, shell: &Shell, mark: MarkId) -> bool {
    let mut comparisons = shell.case.marks[mark.0].comparisons.values();
    let leads = comparisons.any(|comparison| comparison.conclusion.is_some());
    button(ui, going_on(shell, mark, shell.case.after_comparison(mark)), leads).clicked()
}

pub fn leave_comparison(shell: &mut Shell, mark: MarkId) {
    go(shell, shell.case.after_comparison(mark));
}

fn going_on(shell: &Shell, from: MarkId, due: Due) -> &'static str {
    match due {
        Due::Analysis(_) => "Analyse the next mark",
        Due::Comparison(next) if needs_search(shell, next) => "Go on to the search",
        Due::Comparison(next) if next == from => "Go on to the comparison",
        Due::Comparison(_) => "Compare the next mark",
        Due::Signing => "Go on to signing",
    }
}

fn needs_search(shell: &Shell, mark: MarkId) -> bool {
    !brings_prints(shell) && shell.case.viewed_of(mark).1 == 0
}

fn button(ui: &mut Ui, text: &str, leads: bool) -> Response {
    let wide = |ui: &mut Ui| widgets::leading(ui, text, leads && ui.is_enabled());
    ui.vertical_centered_justified(wide).inner.on_hover_text(KEY)
}

fn go(shell: &mut Shell, due: Due) {
    match due {
        Due::Analysis(mark) => {
            shell.turn_to(mark);
            shell.go(Page::Analyse);
        }
        Due::Comparison(mark) if needs_search(shell, mark) => {
            shell.turn_to(mark);
            shell.search();
        }
        Due::Comparison(mark) => {
            shell.turn_to(mark);
            // A handout's list is in random order, so its first print is no better a start than any.
            shell.wants_first_print = Some(mark).filter(|_| !shell.case.purpose.is_handout());
            shell.go(Page::Compare);
        }
        Due::Signing => shell.go(match shell.case.purpose {
            Purpose::Review => Page::Review,
            Purpose::Exercise => Page::Train,
            Purpose::Casework | Purpose::Practice => Page::Report,
        }),
    }
}
