//! What surrounds every page: menus, the page list, banners and the status bar.

mod examiner;
mod help;
mod laboratory;
mod marks;
mod menus;
mod status;

use egui::{Align2, Color32, Margin, Modifiers, Panel, Ui, vec2};
pub use laboratory::rules;
pub use marks::{mark_menu, no_latent};
pub use menus::{local_time, step_history};
pub use status::describe_scale;

use super::kit::{Icon, keys, theme, widgets};
use super::storage::Task;
use super::{Page, Shell};

const BAR_HEIGHT: f32 = 40.0;

#[derive(Default)]
pub struct Frame {
    menus: menus::Menus,
    status: status::Status,
    recovery_deferred: bool,
    title: String,
}

impl Frame {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let fill = theme::palette(ui).bar;
        let bar = egui::Frame::new().fill(fill).inner_margin(Margin::symmetric(12, 0));
        Panel::top("bar").exact_size(BAR_HEIGHT).resizable(false).frame(bar).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                let (_, logo) = ui.allocate_space(vec2(22.0, 22.0));
                Icon::Logo.paint(ui.painter(), logo, theme::palette(ui).accent);
                self.menus.ui(ui, shell);
                page_list(ui, shell);
                widgets::trailing(ui, |ui| status::case_name(ui, shell));
            });
        });
        Panel::bottom("status").exact_size(28.0).resizable(false).frame(bar).show(ui, |ui| {
            ui.horizontal_centered(|ui| self.status.ui(ui, shell));
        });
        self.banners(ui, shell);
        accept_drops(ui, shell);
        let title = format!("{} - Ridgeline", menus::case_title(shell));
        if title != self.title {
            self.title.clone_from(&title);
            ui.send_viewport_cmd(egui::ViewportCommand::Title(title));
        }
    }

    fn banners(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let palette = theme::palette(ui);
        if shell.case.is_practice() {
            let text =
                "Practice case. Its marks are generated: they are nobody's, and not evidence.";
            banner(ui, text, palette.warning, 22.0, |_| ());
        }
        for notice in [shell.case.salvage_notice(), shell.case.shortfall_notice()] {
            if !notice.is_empty() {
                banner(ui, &notice, palette.error, 26.0, |_| ());
            }
        }
        if let Some(failure) = &shell.storage.failure {
            let text =
                format!("Your work is not being autosaved. Save the case elsewhere. {failure}");
            banner(ui, &text, palette.error, 26.0, |_| ());
        }
        if let Some(unsaved) = shell.storage.unsaved.first().filter(|_| !self.recovery_deferred) {
            let (unsaved, examiner) = (unsaved.clone(), shell.case.examiner.clone());
            let text =
                format!("A case has unsaved work from {}.", menus::local_time(unsaved.changed));
            banner(ui, &text, palette.accent, 34.0, |ui| {
                if ui.button("Recover").clicked() {
                    shell.storage.push(Task::Recover(unsaved, examiner));
                    self.recovery_deferred = true;
                }
                self.recovery_deferred |=
                    ui.button("Later").on_hover_text("It stays in the File menu").clicked();
            });
        }
    }
}

fn banner(ui: &mut Ui, text: &str, colour: Color32, height: f32, buttons: impl FnOnce(&mut Ui)) {
    let fill = theme::palette(ui).panel.lerp_to_gamma(colour, 0.14);
    let frame = egui::Frame::new().fill(fill).inner_margin(Margin::symmetric(14, 0));
    let panel = Panel::top(text).exact_size(height).resizable(false).show_separator_line(false);
    panel.frame(frame).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal_centered(|ui| {
            ui.label(egui::RichText::new(text).size(12.0).color(colour));
            buttons(ui);
        });
    });
}

fn page_list(ui: &mut Ui, shell: &mut Shell) {
    let palette = theme::palette(ui);
    ui.spacing_mut().item_spacing.x = 0.0;
    for (index, (&page, key)) in Page::ALL.iter().zip(keys::DIGITS).enumerate() {
        match page {
            Page::Analyse | Page::Review => {
                let (_, gap) = ui.allocate_space(vec2(24.0, 18.0));
                ui.painter().vline(gap.center().x, gap.y_range(), (1.0, palette.hovered));
            }
            _ if Page::ALL[index..].contains(&Page::Report) => {
                let (_, gap) = ui.allocate_space(vec2(12.0, 12.0));
                Icon::Next.paint(ui.painter(), gap, palette.weak);
            }
            _ => {}
        }
        let width = 26.0 + 7.0 * page.name().len() as f32;
        let tab = widgets::tab(ui, vec2(width, BAR_HEIGHT - 2.0), page.name(), shell.page == page);
        let tab = tab.on_hover_text(format!("Ctrl+{}", index + 1));
        if tab.clicked() || keys::chord(ui, Modifiers::COMMAND, key) {
            shell.go(page);
        }
    }
    ui.spacing_mut().item_spacing.x = 8.0;
}

fn accept_drops(ui: &Ui, shell: &mut Shell) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter =
            ui.layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("drop")));
        let whole = ui.content_rect();
        painter.rect_filled(whole, 0, Color32::from_black_alpha(170));
        painter.text(
            whole.center(),
            Align2::CENTER_CENTER,
            match shell.page {
                Page::Gallery => "Drop to enrol",
                Page::Compare if shell.mark.is_some() && !shell.case.purpose.is_handout() => {
                    "Drop to add as known prints"
                }
                _ => "Drop to open",
            },
            theme::semibold(22.0),
            Color32::WHITE,
        );
    }
    shell.dropped = ui
        .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
}
