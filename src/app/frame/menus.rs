//! The File, Edit and View menus, and their keys.

use casework::{self, Command, Unsaved};
use egui::{Button, Key, Modifiers, Ui};
use engine::formats;

use super::help::Help;
use super::laboratory::Laboratory;
use crate::app::Shell;
use crate::app::kit::{Ask, keys, widgets};
use crate::app::preferences::Appearance;
use crate::app::restoration::{self, Restoration};
use crate::app::storage::Task;

const OPEN_LATENTS: &str = "Open latents";
const OPEN_CASE: &str = "Open a case";

#[derive(Default)]
pub struct Menus {
    discarding: Option<Unsaved>,
    quitting: Option<()>,
    may_quit: bool,
    help: Help,
    laboratory: Laboratory,
    restoration: Option<Restoration>,
}

impl Menus {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        ui.scope(|ui| {
            let resting = &mut ui.visuals_mut().widgets.inactive;
            (resting.weak_bg_fill, resting.bg_stroke.color) = Default::default();
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 8.0;
            ui.menu_button("File", |ui| self.file(ui, shell));
            ui.menu_button("Edit", |ui| {
                edit(ui, shell);
                ui.separator();
                let (dialog, title) = (Restoration::of(shell), format!("{}…", restoration::TITLE));
                if ui.add_enabled_ui(dialog.is_some(), |ui| item(ui, &title, "")).inner {
                    self.restoration = dialog;
                }
            });
            ui.menu_button("View", |ui| view(ui, shell));
            ui.menu_button("Help", |ui| self.help.menu(ui));
        });
        shortcuts(ui, shell);
        collect_answers(shell);
        self.confirm_discard(shell);
        self.confirm_quit(ui, shell);
        self.laboratory.show(shell);
        self.restoration.take_if(|dialog| !dialog.show(shell));
        self.help.show(ui, shell.page);
    }

    fn file(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if item(ui, "New case", "Ctrl+N") {
            shell.new_case();
        }
        if item(ui, "Open latents…", "Ctrl+O") {
            ask_for_latents(shell);
        }
        if item(ui, "Open case…", "Ctrl+Shift+O") {
            ask_for_case(shell);
        }
        if item(ui, "Open the practice case", "") {
            shell.open_practice();
        }
        ui.add_enabled_ui(!shell.storage.recent.is_empty(), |ui| {
            ui.menu_button("Recent cases", |ui| {
                for path in shell.storage.recent.clone() {
                    if item(ui, &path.display().to_string(), "") {
                        shell.open(vec![path]);
                    }
                }
            });
        });
        ui.add_enabled_ui(!shell.storage.unsaved.is_empty(), |ui| {
            ui.menu_button("Unsaved work", |ui| self.unsaved(ui, shell));
        });
        if item(ui, "Salvage a damaged case…", "") {
            crate::app::upkeep::ask_for_case(shell);
        }
        ui.separator();
        if item(ui, "Save case", "Ctrl+S") {
            save(shell);
        }
        if item(ui, "Save case as…", "Ctrl+Shift+S") {
            save_as(shell);
        }
        ui.separator();
        crate::app::agency::menu(ui, shell);
        ui.separator();
        if item(ui, "Laboratory profile…", "") {
            self.laboratory.open(shell);
        }
        ui.separator();
        if item(ui, "Quit", "Ctrl+Q") {
            ui.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    fn unsaved(&mut self, ui: &mut Ui, shell: &mut Shell) {
        for unsaved in shell.storage.unsaved.clone() {
            ui.menu_button(local_time(unsaved.changed), |ui| {
                if item(ui, "Recover", "") {
                    shell.storage.push(Task::Recover(unsaved, shell.case.examiner.clone()));
                } else if item(ui, "Discard…", "") {
                    self.discarding = Some(unsaved);
                }
            });
        }
    }

    fn confirm_discard(&mut self, shell: &mut Shell) {
        let warning = |unsaved: &Unsaved| {
            format!("The work from {} will be deleted for good.", local_time(unsaved.changed))
        };
        let question = ("Discard unsaved work", "Discard");
        if let Some(unsaved) =
            widgets::confirmed(&shell.ctx, &mut self.discarding, question, warning)
        {
            shell.storage.push(Task::Discard(unsaved));
        }
    }

    /// Work that is autosaved outlives the window, so only work that is not holds it open.
    fn confirm_quit(&mut self, ui: &Ui, shell: &mut Shell) {
        if ui.input(|input| input.viewport().close_requested())
            && shell.storage.failure.is_some()
            && !self.may_quit
        {
            ui.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.quitting = Some(());
        }
        let warning =
            |_: &()| "Your work could not be autosaved. Save the case, or it is lost.".into();
        if widgets::confirmed(
            ui,
            &mut self.quitting,
            ("Quit without saving", "Quit anyway"),
            warning,
        )
        .is_some()
        {
            self.may_quit = true;
            ui.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}

pub(super) fn item(ui: &mut Ui, text: &str, key: &str) -> bool {
    ui.add(Button::new(text).shortcut_text(key)).accessible_name(text).clicked()
}

fn edit(ui: &mut Ui, shell: &mut Shell) {
    let words = |step: Option<(_, &str)>| step.map(|(_, text)| text.to_owned());
    let steps = [
        ("Undo", "Ctrl+Z", Command::Undo, words(shell.case.undoable())),
        ("Redo", "Ctrl+Y", Command::Redo, words(shell.case.redoable())),
    ];
    for (verb, key, command, step) in steps {
        let text = step.as_ref().map_or(verb.into(), |step| format!("{verb}: {step}"));
        if ui.add_enabled_ui(step.is_some(), |ui| item(ui, &text, key)).inner {
            step_history(shell, command);
        }
    }
}

/// Undoes or redoes, and brings the latent that it changes into view.
pub fn step_history(shell: &mut Shell, command: Command) {
    let step = if command == Command::Undo { shell.case.undoable() } else { shell.case.redoable() };
    if let Some((changed, _)) = step {
        shell.apply(command);
        if shell.case.latents().any(|mark| mark.id == changed) {
            shell.mark = Some(changed);
        }
    }
}

fn view(ui: &mut Ui, shell: &mut Shell) {
    let themes = [
        (Appearance::Dark, "Dark"),
        (Appearance::Light, "Light"),
        (Appearance::Desktop, "As the desktop"),
    ];
    for (theme, name) in themes {
        if ui.radio_value(&mut shell.preferences.appearance, theme, name).clicked() {
            ui.set_theme(theme);
        }
    }
    ui.separator();
    if item(ui, "Larger text", "Ctrl++") {
        egui::gui_zoom::zoom_in(ui);
    }
    if item(ui, "Smaller text", "Ctrl+-") {
        egui::gui_zoom::zoom_out(ui);
    }
    if item(ui, "Usual text", "Ctrl+0") {
        ui.set_zoom_factor(1.0);
    }
}

type Action = fn(&mut Shell);

fn shortcuts(ui: &Ui, shell: &mut Shell) {
    let (plain, shifted) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
    let actions: [(Modifiers, Key, Action); 10] = [
        (plain, Key::F, Shell::search),
        (plain, Key::N, Shell::new_case),
        (plain, Key::O, ask_for_latents),
        (shifted, Key::O, ask_for_case),
        (plain, Key::S, save),
        (shifted, Key::S, save_as),
        (plain, Key::Z, |shell| step_history(shell, Command::Undo)),
        (plain, Key::Y, |shell| step_history(shell, Command::Redo)),
        (shifted, Key::Z, |shell| step_history(shell, Command::Redo)),
        (plain, Key::Q, |shell| shell.ctx.send_viewport_cmd(egui::ViewportCommand::Close)),
    ];
    for (modifiers, key, action) in actions {
        if keys::chord(ui, modifiers, key) {
            action(shell);
        }
    }
}

pub fn ask_for_latents(shell: &mut Shell) {
    shell.ask(OPEN_LATENTS, Ask::Files(formats::EXTENSIONS));
}

fn ask_for_case(shell: &mut Shell) {
    shell.ask(OPEN_CASE, Ask::File(&[casework::EXTENSION]));
}

fn save(shell: &mut Shell) {
    match &shell.file {
        _ if shell.case.is_as_issued(shell.case.revision()) => {
            shell.messages.info("There is no work of yours to save yet.");
        }
        // Others may open the file that was handed out, so one's work goes into a copy.
        Some((path, revision)) if !shell.case.is_as_issued(*revision) => {
            shell.storage.push(Task::Save(shell.case.clone(), path.clone()));
        }
        _ => save_as(shell),
    }
}

fn save_as(shell: &mut Shell) {
    let is_handout = shell.file.as_ref().is_some_and(|file| shell.case.is_as_issued(file.1));
    let owner = if is_handout { format!(" by {}", shell.case.examiner) } else { String::new() };
    shell.save_as(&format!("{}{owner}", case_title(shell)));
}

fn collect_answers(shell: &mut Shell) {
    if let Some(paths) = shell.chooser.answers(OPEN_LATENTS).or(shell.chooser.answers(OPEN_CASE)) {
        shell.open(paths);
    }
}

pub fn case_title(shell: &Shell) -> String {
    match &shell.file {
        _ if !shell.case.settings.title.is_empty() => shell.case.settings.title.clone(),
        Some((path, _)) => formats::print_name(path),
        None => "Untitled case".into(),
    }
}

pub fn local_time(time: jiff::Timestamp) -> String {
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}
