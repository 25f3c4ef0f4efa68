//! A Z-cut marked on a case's mark, beside the skin put back. The restored picture appears nowhere else.

mod cuts;

use casework::{Aid, Edit, MarkId};
pub use cuts::Cuts;
use egui::{Ui, vec2};
use engine::pattern::alteration::ZCut;

use super::Shell;
use super::kit::theme::{self, ink};
use super::kit::{Drag, Lazy, Picture, Viewer, widgets};

pub const TITLE: &str = "Restore a Z-cut";
pub const INSTRUCTION: &str = "Click the four corners of the Z from one end to the other, then drag the handles onto the scars.";
pub const AID: &str = "Restored: a search aid, not evidence";

/// The dialog, for as long as it is open.
pub struct Restoration {
    /// The case and the mark.
    subject: (String, MarkId),
    cuts: Cuts,
    viewers: [Viewer; 2],
    restored: Lazy<ZCut, Result<Picture, String>>,
}

impl Restoration {
    /// For the current mark, if it has an image and can be searched.
    pub fn of(shell: &Shell) -> Option<Self> {
        let mark = shell.case.mark(shell.mark?).ok()?;
        (!shell.case.purpose.is_handout() && !shell.is_imageless(mark.id)).then(|| Self {
            subject: (shell.case.id.clone(), mark.id),
            cuts: Cuts::resuming(mark.cut),
            viewers: Default::default(),
            restored: Lazy::default(),
        })
    }

    /// False once it is closed.
    pub fn show(&mut self, shell: &mut Shell) -> bool {
        let ctx = shell.ctx.clone();
        self.subject.0 == shell.case.id
            && widgets::dialog(&ctx, TITLE, |ui| self.ui(ui, shell)) == Some(false)
    }

    /// True once the case has taken the examiner's answer.
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) -> bool {
        let mark = self.subject.1;
        let size = (ui.content_rect().size() - vec2(160.0, 260.0)).max(vec2(440.0, 200.0));
        ui.set_width(size.x);
        ui.label(INSTRUCTION);
        let mut is_sound = false;
        ui.allocate_ui(size, |ui| {
            ui.set_min_size(size);
            let Some(picture) = shell.picture(mark) else { return shell.await_picture(ui, mark) };
            ui.columns_const(|[left, right]| {
                self.cuts.ui(&self.viewers[0].show(
                    left,
                    "The mark as received",
                    &picture,
                    Drag::Tool,
                ));
                is_sound = self.show_restored(right, shell, &picture).is_some();
            });
        });
        widgets::caption(
            ui,
            "A search of a gallery then reads the mark three ways: whole, without the moved skin, and restored. The report says so. Compare shows only the mark as received.",
        );
        let is_kept = shell.case.mark(mark).is_ok_and(|mark| mark.cut.is_some());
        let forget = ui.horizontal(|ui| {
            if ui.button("Mark the cuts again").clicked() {
                self.cuts.begin();
            }
            is_kept && ui.button("Stop using the restoration").clicked()
        });
        let keep = widgets::confirm(ui, "Use in searches", is_sound);
        (forget.inner || keep) && shell.edit(mark, Edit::Cut(self.cuts.cut.filter(|_| keep)))
    }

    /// `None` while there is no restored picture to show.
    fn show_restored(&mut self, ui: &mut Ui, shell: &mut Shell, received: &Picture) -> Option<()> {
        let mark = self.subject.1;
        let Some(cut) = self.cuts.cut else {
            widgets::caption(ui, "The flaps are put back here.");
            return None;
        };
        self.restored.get(&shell.ctx, cut, || {
            let case = shell.case.clone();
            move || {
                let restored = case.restored(mark, cut).map_err(|cause| cause.to_string())?;
                Ok(Picture::new(&restored.pixels))
            }
        });
        let shown = self.restored.latest()?.1.clone().and_then(|picture| {
            let withheld =
                "this laboratory withholds the software's help until you have decided the value";
            shell.disclose(mark, Aid::Restoration).then_some(picture).ok_or(withheld.into())
        });
        let failed = |cause| {
            widgets::notice(ui, theme::palette(ui).error, format!("Not restored: {cause}."))
        };
        let picture = shown.map_err(failed).ok()?.laid_flat(received.flattening());
        let [left, right] = &mut self.viewers;
        right.set_view(left.view);
        right.show(ui, "The restored mark", &picture, Drag::Pans).badges([(AID, ink::ORANGE)]);
        if right.moved() {
            left.set_view(right.view);
        }
        Some(())
    }
}
