//! The dialog that shows a COMP as its receiver will read it, before it is saved.

use casework::Error;
use egui::vec2;

use super::preview::Preview;
use super::request::column;
use crate::app::Shell;
use crate::app::kit::{Job, widgets};

const WIDTH: f32 = 760.0;

struct Draft {
    case: String,
    name: String,
    preview: Preview,
}

#[derive(Default)]
pub struct Dialog {
    drafting: Job<Result<Draft, Error>>,
    draft: Option<Draft>,
    shows_fields: bool,
}

impl Dialog {
    pub fn show(&mut self, shell: &mut Shell) {
        if let Some((mark, against)) = shell.wants_comparison.take() {
            *self = Self::default();
            let case = shell.case.clone();
            self.drafting.start(&shell.ctx, move |_| {
                let preview = Preview::of(case.build_comparison(mark, against)?);
                let name = format!("{} with {}", case.mark(mark)?.label, case.name(mark, against));
                Ok(Draft { case: case.id.clone(), name, preview })
            });
        }
        if let Some(drafted) = self.drafting.poll() {
            self.draft = shell.messages.report(drafted);
        }
        self.draft.take_if(|draft| draft.case != shell.case.id);
        let Some(Draft { name, preview, .. }) = &self.draft else { return };
        let size = vec2(WIDTH, (shell.ctx.content_rect().height() - 150.0).min(560.0));
        let answer = widgets::dialog(&shell.ctx, &format!("Send a comparison: {name}"), |ui| {
            ui.set_width(WIDTH);
            column(ui, "preview", size, |ui| preview.ui(ui, &mut self.shows_fields));
            widgets::confirm(ui, "Save comparison…", true)
        });
        if let Some(Draft { name, preview, .. }) = self.draft.take_if(|_| answer != Some(false))
            && answer == Some(true)
        {
            let write = move |case: &_, path: &_| preview.outgoing.write(case, path);
            shell.hand_out(&format!("{name}.comp"), write);
        }
    }
}
