//! The pairs of a comparison that another examiner sent. They show only when asked for, since
//! they can sway, and never become this examiner's own.

use casework::{Aid, MarkId, SendersPair, Side};
use egui::{Context, Id, Ui};

use crate::app::Shell;
use crate::app::kit::Canvas;
use crate::app::kit::theme::ink;

fn id(shell: &Shell, mark: MarkId, against: MarkId) -> Id {
    Id::unique(("sender's pairs", &shell.case.id, mark, against))
}

fn is_wanted(ctx: &Context, id: Id) -> bool {
    ctx.data(|data| data.get_temp(id)).unwrap_or(false)
}

fn pairs(shell: &Shell, mark: MarkId, against: MarkId) -> Option<&Vec<SendersPair>> {
    shell.case.mark(mark).ok()?.senders_pairs.get(&against)
}

pub fn switch(ui: &mut Ui, shell: &Shell, mark: MarkId, against: MarkId) {
    let Some(pairs) = pairs(shell, mark, against) else { return };
    let id = id(shell, mark, against);
    let mut wanted = is_wanted(ui, id);
    let tick = egui::Checkbox::new(&mut wanted, format!("Show the sender's {} pairs", pairs.len()));
    ui.add_enabled(!shell.case.withholds_help(mark), tick)
        .on_hover_text("The case records that you saw them. A debatable one has a question mark")
        .on_disabled_hover_text("Decide the mark's value first");
    ui.data_mut(|data| data.insert_temp(id, wanted));
}

pub fn paint(canvas: &Canvas, side: Side, shell: &mut Shell, mark: MarkId, against: MarkId) {
    if !is_wanted(&shell.ctx, id(shell, mark, against)) || !shell.disclose(mark, Aid::SendersPairs)
    {
        return;
    }
    for pair in pairs(shell, mark, against).into_iter().flatten() {
        let at = if side == Side::Mark { pair.mark } else { pair.exemplar };
        let doubt = if pair.debatable { "?" } else { "" };
        canvas.ring(at, 8.0, ink::VERMILION);
        canvas.label(at, &format!("Sender {}{doubt}", pair.label), ink::VERMILION);
    }
}
