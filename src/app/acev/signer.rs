//! Signing opinions, after showing what they say and what they must answer for.

use std::collections::BTreeMap;

use casework::{Edit, Error, Key, MarkId, Standing, Statement, Value, report};
use egui::{ScrollArea, TextEdit, Ui};

use super::credentials::Credentials;
use super::standing_colour;
use crate::app::Shell;
use crate::app::kit::{Job, theme, widgets};

#[derive(Default)]
pub struct Signer(Option<Box<Dialog>>);

#[derive(Default)]
struct Dialog {
    case: String,
    /// Every mark that awaits a signature, those that were asked for first.
    marks: Vec<MarkId>,
    /// The marks to sign, each with the answer to its challenges.
    chosen: BTreeMap<MarkId, String>,
    /// What each says, and the revision of the case that it was taken from.
    statements: (usize, BTreeMap<MarkId, Statement>),
    credentials: Credentials,
    unlocking: Job<Result<Key, Error>>,
    is_key_new: bool,
    failure: Option<String>,
}

impl Signer {
    /// The mark's standing, with the button that signs it. [`Self::show`] must follow.
    pub fn ui(&mut self, ui: &mut Ui, shell: &Shell, mark: MarkId) {
        ui.add_space(6.0);
        let case = &shell.case;
        match case.opinion(mark) {
            Some(opinion) if !case.awaits_signature(mark) => {
                let signed = format!("Signed by {}", opinion.stamp.examiner);
                let (colour, text) = match case.purpose.is_handout() {
                    true => (theme::palette(ui).good, signed),
                    false => (
                        standing_colour(ui, case.standing(mark)),
                        format!("{signed}. {}.", report::standing(case, mark)),
                    ),
                };
                return widgets::notice(ui, colour, text);
            }
            Some(_) => {
                let text = "Changed since signing. Reports give the signed opinion until a new one supersedes it.";
                widgets::notice(ui, standing_colour(ui, Standing::Disputed), text);
            }
            None => {}
        }
        ui.vertical_centered_justified(|ui| {
            if widgets::leading(ui, "Sign opinion…", false).clicked() {
                self.open(shell, &[mark]);
            }
        });
    }

    /// Starts with `wanted` ticked.
    pub fn open(&mut self, shell: &Shell, wanted: &[MarkId]) {
        let latents = shell.case.latents().map(|mark| mark.id);
        let is_ready = |mark: &MarkId| {
            shell.case.marks[mark.0].findings.value.is_some() && shell.case.awaits_signature(*mark)
        };
        let mut marks: Vec<_> =
            latents.filter(|mark| wanted.contains(mark) || is_ready(mark)).collect();
        marks.sort_by_key(|mark| !wanted.contains(mark));
        self.0 = Some(Box::new(Dialog {
            case: shell.case.id.clone(),
            marks,
            chosen: wanted.iter().map(|&mark| (mark, String::new())).collect(),
            credentials: Credentials::of(&shell.case.examiner),
            ..Dialog::default()
        }));
    }

    pub fn show(&mut self, shell: &mut Shell) {
        self.0.take_if(|dialog| dialog.case != shell.case.id || !dialog.show(shell));
    }
}

impl Dialog {
    /// False once it is closed.
    fn show(&mut self, shell: &mut Shell) -> bool {
        match self.unlocking.poll() {
            Some(Ok(key)) => return self.sign(shell, Some(&key)),
            Some(Err(error)) => self.failure = Some(format!("Not signed: {error}.")),
            None => {}
        }
        let was_typing = shell.ctx.text_edit_focused();
        let answer = widgets::dialog(&shell.ctx.clone(), "Sign your opinions", |ui| {
            ui.set_width(520.0);
            if self.unlocking.is_running() {
                ui.disable();
            }
            let height = (ui.content_rect().height() - 400.0).max(150.0);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                widgets::follow_focus(ui, |ui| {
                    for mark in self.marks.clone() {
                        ui.push_id(mark, |ui| self.mark(ui, shell, mark));
                    }
                })
            });
            ui.separator();
            let is_known = self.credentials.ui(ui, shell);
            let (case, name) = (&shell.case, &self.credentials.name);
            let check =
                |(&mark, answer): (&MarkId, &String)| case.check_signature(mark, name, answer);
            let allowed = self.chosen.iter().try_for_each(check);
            match (&self.failure, &allowed) {
                (Some(failure), _) => widgets::notice(ui, theme::palette(ui).error, failure),
                (_, Err(why @ Error::Refused(_))) => {
                    widgets::notice(ui, theme::palette(ui).warning, format!("Not yet: {why}."));
                }
                _ => {
                    _ = widgets::caption(
                        ui,
                        "A signed opinion never changes. A correction is a new one, and both stay.",
                    )
                }
            }
            let is_ready = is_known && allowed.is_ok() && !self.chosen.is_empty();
            widgets::confirm(ui, "Sign", is_ready)
                || is_ready && was_typing && ui.input(|input| input.key_pressed(egui::Key::Enter))
        });
        match answer {
            Some(true) if !shell.case.needs_key() => self.sign(shell, None),
            Some(true) => {
                let (credentials, keyring) = (self.credentials.clone(), shell.keyring.clone());
                (self.is_key_new, self.failure) = (credentials.makes_key(&keyring), None);
                self.unlocking.start(&shell.ctx, move |_| credentials.key(&keyring));
                true
            }
            answer => answer.is_some(),
        }
    }

    fn mark(&mut self, ui: &mut Ui, shell: &mut Shell, id: MarkId) {
        let mark = shell.case.marks[id.0].clone();
        let (mut is_ticked, mut value) = (self.chosen.contains_key(&id), mark.findings.value);
        ui.horizontal(|ui| {
            ui.checkbox(&mut is_ticked, widgets::strong(&mark.label));
            widgets::trailing(ui, |ui| ui.weak(mark.findings.decision()));
        });
        if !is_ticked {
            self.chosen.remove(&id);
            return;
        }
        if value.is_none()
            && widgets::choice(ui, "Value", &mut value, Value::ALL.map(|it| (Some(it), it)))
        {
            shell.edit(id, Edit::Value(value));
        }
        if self.statements.0 != shell.case.revision() {
            self.statements = (shell.case.revision(), BTreeMap::new());
        }
        let draft = || Statement::clone(&shell.case.draft(&shell.case.marks[id.0]).statement);
        let (statement, answer) =
            (self.statements.1.entry(id).or_insert_with(draft), self.chosen.entry(id).or_default());
        if !statement.value.is_some_and(Value::comparable) {
            return;
        }
        widgets::card(ui, |ui| {
            ui.label(statement.conclusions().join("\n"));
            if statement.left_open > 0 {
                widgets::caption(
                    ui,
                    format!("Prints left without a conclusion: {}", statement.left_open),
                );
            }
            if !statement.challenges.is_empty() {
                let challenges: Vec<_> =
                    statement.challenges.iter().map(|it| format!("{it}.")).collect();
                widgets::notice(ui, theme::palette(ui).warning, challenges.join("\n"));
                let field = TextEdit::singleline(answer).desired_width(f32::INFINITY);
                let field =
                    ui.add(field.hint_text("Explain, for the report. Or cancel, and correct it"));
                field.accessible_name("Explanation");
            }
        });
    }

    /// Whether the dialog stays open.
    fn sign(&mut self, shell: &mut Shell, key: Option<&Key>) -> bool {
        shell.set_examiner(key.map_or(self.credentials.name.trim(), Key::name));
        shell.adopt_profile();
        for (mark, answer) in std::mem::take(&mut self.chosen) {
            shell.messages.report(shell.case.sign(mark, &answer, key));
        }
        if self.is_key_new {
            shell.messages.info(
                "Your key is made. Click your name, below on the right, to save its public half for the laboratory's roster.",
            );
        }
        shell.ctx.request_repaint();
        false
    }
}
