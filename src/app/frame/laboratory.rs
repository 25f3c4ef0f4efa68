//! Choosing, making and keeping the laboratory's profile.

use std::path::PathBuf;

use casework::{Error, Profile, Steps};
use egui::{ScrollArea, Ui};
use engine::formats;

use crate::app::kit::{Ask, widgets};
use crate::app::{Shell, agency};

const CHOOSE: &str = "Choose the laboratory's profile";
const CREATE: &str = "Make a laboratory profile";
const ADMIT: &str = "Choose examiners' public keys";

/// The profile as its file had it, and as it has been edited.
struct Draft {
    read: Profile,
    edited: Profile,
}

#[derive(Default)]
pub struct Laboratory {
    is_open: bool,
    draft: Option<Draft>,
    shows_agency: bool,
}

impl Laboratory {
    pub fn open(&mut self, shell: &mut Shell) {
        let draft = shell.read_profile().map(|read| Draft { edited: read.clone(), read });
        *self = Self { is_open: true, draft, shows_agency: false };
    }

    fn choose(&mut self, shell: &mut Shell, path: PathBuf) {
        if shell.messages.report(Profile::read(&path)).is_some() {
            shell.preferences.profile = Some(std::path::absolute(&path).unwrap_or(path));
            shell.adopt_profile();
        }
        self.open(shell);
    }

    pub fn show(&mut self, shell: &mut Shell) {
        self.collect_answers(shell);
        if !self.is_open {
            return;
        }
        let mut question = None;
        let answer = widgets::dialog(&shell.ctx, "Laboratory profile", |ui| {
            ui.set_width(520.0);
            widgets::caption(ui, match &shell.preferences.profile {
                Some(path) => path.display().to_string(),
                None => "One file that every examiner's window reads: the roster of keys, the rules and \
                         the letterhead. A verification counts only under keys on its roster.".into(),
            });
            ui.horizontal(|ui| {
                if ui.button("Use a profile…").clicked() {
                    question = Some((CHOOSE, Ask::File(&[Profile::EXTENSION])));
                }
                if ui.button("Make a profile…").clicked() {
                    question =
                        Some((CREATE, Ask::Save(format!("Laboratory.{}", Profile::EXTENSION))));
                }
            });
            if let Some(draft) = &mut self.draft {
                widgets::tabs(
                    ui,
                    &mut self.shows_agency,
                    &[(false, "Laboratory"), (true, "Other agency")],
                );
                if self.shows_agency {
                    agency::agreement(ui, &mut draft.edited.agency);
                } else if form(ui, &mut draft.edited) {
                    question = Some((ADMIT, Ask::Files(&["pub"])));
                }
            }
            widgets::confirm(
                ui,
                "Save profile",
                self.draft.as_ref().is_some_and(|it| it.edited != it.read),
            )
        });
        if let Some((title, ask)) = question {
            shell.ask(title, ask);
        }
        self.is_open = match answer {
            Some(true) => self.save(shell).is_none(),
            answer => answer.is_some(),
        };
    }

    fn save(&self, shell: &mut Shell) -> Option<()> {
        let (draft, path) = self.draft.as_ref().zip(shell.preferences.profile.clone())?;
        if shell.read_profile()? != draft.read {
            shell
                .messages
                .error("Someone else has changed the profile. Cancel, and open it again.");
            return None;
        }
        shell.messages.report(draft.edited.write(&path))?;
        shell.adopt_profile();
        Some(())
    }

    fn collect_answers(&mut self, shell: &mut Shell) {
        if let Some(path) = shell.chooser.answer(CHOOSE) {
            self.choose(shell, path);
        }
        if let Some(path) = shell.chooser.answer(CREATE) {
            // An empty profile in place of a roster would leave every signature unconfirmed.
            let made = if path.exists() {
                Err(Error::Occupied(path.clone()))
            } else {
                Profile::default().write(&path)
            };
            if shell.messages.report(made).is_some() {
                self.choose(shell, path);
            }
        }
        for path in shell.chooser.answers(ADMIT).unwrap_or_default() {
            let Some(draft) = &mut self.draft else { return };
            let read = formats::read_file(&path).map_err(Error::from);
            if let Err(error) =
                read.and_then(|key| draft.edited.admit(&String::from_utf8_lossy(&key)))
            {
                shell.messages.error(format!("{}: {error}", path.display()));
            }
        }
    }
}

/// True when keys are to be added.
fn form(ui: &mut Ui, profile: &mut Profile) -> bool {
    widgets::section(ui, "Letterhead");
    widgets::row(ui, "Name", |ui| ui.text_edit_singleline(&mut profile.laboratory));
    widgets::row(ui, "Address", |ui| ui.text_edit_singleline(&mut profile.address));
    widgets::section(ui, "Rules");
    rules(ui, &mut profile.steps, &mut profile.blind_lists, &mut profile.withhold_help);
    widgets::section(ui, "Roster");
    ScrollArea::vertical().max_height(130.0).show(ui, |ui| {
        for member in &mut profile.roster {
            ui.horizontal(|ui| {
                ui.label(&member.name);
                ui.weak(format!("{:.19}…", member.fingerprint()))
                    .on_hover_text(member.fingerprint());
                widgets::trailing(ui, |ui| match member.retired {
                    Some(time) => _ = ui.weak(format!("Retired {}", super::local_time(time))),
                    None => {
                        let retire = ui
                            .small_button("Retire")
                            .accessible_name(format!("Retire {}", member.name));
                        if retire.on_hover_text("It still confirms what it has signed").clicked() {
                            member.retired = Some(jiff::Timestamp::now());
                        }
                    }
                });
            });
        }
    });
    ui.button("Add keys…").clicked()
}

/// The rules that a profile or a single case can set. True when one was changed.
pub fn rules(
    ui: &mut Ui,
    steps: &mut Steps,
    blind_lists: &mut bool,
    withhold_help: &mut bool,
) -> bool {
    let scales = [(Steps::Three, "Three steps"), (Steps::Five, "Five steps")];
    let rescaled = widgets::choice(ui, "Conclusions", steps, scales);
    let blind = ui.checkbox(blind_lists, "Blind candidate lists");
    let blind = blind.on_hover_text("Shuffled, with no rank or score until the opinion is signed");
    let withheld = ui.checkbox(withhold_help, "No help before the value decision");
    let withheld =
        withheld.on_hover_text("Synthesised ridges, proposals, quality and pairings wait");
    rescaled || blind.changed() || withheld.changed()
}
