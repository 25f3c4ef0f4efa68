//! Giving each response that was opened to its mark. The examiner is asked only when the response
//! names no request that the case knows.

use casework::{Answer, MarkId, Purpose};

use crate::app::kit::{theme, widgets};
use crate::app::{Page, Shell};

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Mark(MarkId),
    /// The mark that came back with the response.
    Enclosed,
}

#[derive(Default)]
pub struct Dialog {
    /// Messages of one list, and the mark that is chosen for them so far.
    asking: Option<(Vec<Answer>, Option<Choice>)>,
}

impl Dialog {
    pub fn show(&mut self, shell: &mut Shell) {
        while self.asking.is_none() && !shell.answers.is_empty() {
            let answer = shell.answers.remove(0);
            match shell.case.mark_answered(&answer) {
                Some(mark) => enter(shell, mark, vec![answer]),
                None => self.ask(shell, answer),
            }
        }
        let Some((answers, choice)) = &mut self.asking else { return };
        let (first, case) = (&answers[0], &shell.case);
        // Real prints never enter a practice case.
        let marks = case.latents().filter(|_| case.purpose == Purpose::Casework);
        let mut choices: Vec<_> =
            marks.map(|it| (Some(Choice::Mark(it.id)), it.label.as_str())).collect();
        choices
            .extend(first.latent().map(|_| (Some(Choice::Enclosed), "The mark in the response")));
        choice.take_if(|chosen| choices.iter().all(|it| it.0 != Some(*chosen)));
        let reply = widgets::dialog(&shell.ctx, "Which mark is this list for?", |ui| {
            let response = &first.response;
            let stated =
                |text: &str| if text.is_empty() { "not stated".into() } else { text.to_owned() };
            widgets::fact(ui, "File", &first.file_name);
            widgets::fact(ui, "From", &response.agency);
            widgets::fact(ui, "Case", stated(&response.case));
            widgets::fact(ui, "Answers request", stated(&response.answers));
            let text = match choices.is_empty() {
                true => {
                    "Open the case that sent the request, or the mark itself, and then this response again."
                }
                false => {
                    "No mark of this case left under that number, so the list may be another case's. The record will say that you chose the mark."
                }
            };
            widgets::notice(ui, theme::palette(ui).warning, text);
            if !choices.is_empty() {
                widgets::choice(ui, "Mark", choice, choices);
            }
            widgets::confirm(ui, "Open the list", choice.is_some())
        });
        let closed = self.asking.take_if(|_| reply != Some(false)).filter(|_| reply.is_some());
        match closed {
            Some((answers, Some(Choice::Mark(mark)))) => enter(shell, mark, answers),
            Some((answers, Some(Choice::Enclosed))) => {
                let enclosed = answers[0].latent().cloned().into_iter().collect();
                shell.add_latents(vec![enclosed], Purpose::Casework);
                if let Some(mark) = shell.mark {
                    enter(shell, mark, answers);
                }
            }
            _ => {}
        }
    }

    fn ask(&mut self, shell: &mut Shell, answer: Answer) {
        let (agency, number) = (answer.response.agency.clone(), answer.response.answers.clone());
        let is_same = |other: &mut Answer| {
            !number.is_empty()
                && (&other.response.agency, &other.response.answers) == (&agency, &number)
        };
        let answers = [answer].into_iter().chain(shell.answers.extract_if(.., is_same)).collect();
        self.asking = Some((answers, shell.mark.map(Choice::Mark)));
    }
}

fn enter(shell: &mut Shell, mark: MarkId, answers: Vec<Answer>) {
    for answer in answers {
        let file_name = answer.file_name.clone();
        match shell.case.record_answer(mark, answer) {
            Ok(()) => {
                shell.turn_to(mark);
                shell.go(if shell.case.is_blind(mark) { Page::Compare } else { Page::Search });
            }
            Err(error) => shell.messages.error(format!("{file_name}: {error}")),
        }
    }
}
