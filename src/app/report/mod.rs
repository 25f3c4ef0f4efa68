//! The Report page: what remains to be done, the report as it stands, and the journal.

mod details;
mod preview;

use casework::{MarkId, report};
use egui::{Panel, RichText, ScrollArea, Ui, vec2};

use super::acev::{Signer, conclusion_colour, standing_colour, table};
use super::kit::{theme, widgets};
use super::{Page, Shell};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Progress,
    Preview,
    Journal,
}

#[derive(Default)]
pub struct Report {
    tab: Tab,
    preview: preview::Preview,
    signer: Signer,
}

impl Report {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::side_panel(ui, Panel::left("details"), 300.0, |ui| details::ui(ui, shell));
        widgets::toolbar(ui, "report", |ui| {
            for (tab, name) in
                [(Tab::Progress, "Overview"), (Tab::Preview, "Preview"), (Tab::Journal, "Journal")]
            {
                if widgets::tab(ui, vec2(130.0, 38.0), name, self.tab == tab).clicked() {
                    self.tab = tab;
                }
            }
            widgets::trailing(ui, |ui| {
                if widgets::primary(ui, "Export PDF…", shell.mark.is_some()).clicked() {
                    let name = format!("Report {}", shell.case.settings.title);
                    shell.export_from_case(None, &format!("{}.pdf", name.trim()), report::pdf);
                }
                let standing = shell.case.overall_standing();
                ui.label(
                    widgets::strong(standing.to_string()).color(standing_colour(ui, standing)),
                );
            });
        });
        widgets::centre(ui, 16, |ui| match self.tab {
            Tab::Progress => self.progress(ui, shell),
            Tab::Preview => self.preview.ui(ui, shell),
            Tab::Journal => journal(ui, shell),
        });
        self.signer.show(shell);
    }

    fn progress(&mut self, ui: &mut Ui, shell: &mut Shell) {
        shell.hint(
            "Sign each opinion, then export the PDF. Click a cell to go on with that comparison.",
        );
        let subjects: Vec<_> = match shell.case.purpose.is_handout() {
            true => Vec::new(),
            false => shell
                .case
                .subjects()
                .into_iter()
                .map(|(name, prints)| (name.to_owned(), prints))
                .collect(),
        };
        let marks: Vec<_> = shell.case.latents().map(|mark| mark.id).collect();
        let columns = ["Mark", "Value", "Opinion", "List"]
            .into_iter()
            .chain(subjects.iter().map(|(name, _)| name.as_str()));
        widgets::scrolling_both(ui, |ui| {
            table(ui, "progress", columns, |ui| {
                for &mark in &marks {
                    self.opinion_cells(ui, shell, mark);
                    subjects.iter().for_each(|(_, prints)| cell(ui, shell, mark, prints));
                    ui.end_row();
                }
            });
            if subjects.is_empty() {
                ui.add_space(8.0);
                widgets::caption(
                    ui,
                    "Subjects appear here when their prints are added on the Compare page.",
                );
            }
        });
    }

    fn opinion_cells(&mut self, ui: &mut Ui, shell: &mut Shell, mark: MarkId) {
        let label = shell.case.marks[mark.0].label.clone();
        if ui.link(&label).clicked() {
            shell.turn_to(mark);
            shell.go(Page::Analyse);
        }
        ui.label(shell.case.marks[mark.0].findings.decision());
        if shell.case.standing_opinion(mark).is_some() {
            let standing = shell.case.standing(mark);
            ui.colored_label(standing_colour(ui, standing), standing.to_string());
        } else if ui.button("Sign…").accessible_name(format!("Sign {label}")).clicked() {
            self.signer.open(mark);
        }
        let (viewed, candidates) = shell.case.viewed_of(mark);
        ui.weak(format!("{viewed} of {candidates} viewed"));
    }
}

fn cell(ui: &mut Ui, shell: &mut Shell, mark: MarkId, prints: &[MarkId]) {
    let palette = theme::palette(ui);
    let Some(coverage) = shell.case.coverage(mark, prints) else {
        ui.weak("Blind");
        return;
    };
    if shell.case.marks[mark.0].findings.value.is_some_and(|value| !value.comparable())
        && coverage.concluded == 0
    {
        ui.weak("Not compared");
        return;
    }
    let done = coverage.strongest.filter(|_| coverage.is_done());
    let colour = done.map_or(palette.warning, |conclusion| conclusion_colour(ui, conclusion));
    if ui.link(RichText::new(coverage.to_string()).color(colour)).clicked() {
        let next = prints.iter().find(|&&print| shell.case.conclusion(mark, print) == done);
        (shell.mark, shell.against) = (Some(mark), next.copied());
        shell.go(Page::Compare);
    }
}

fn journal(ui: &mut Ui, shell: &Shell) {
    let case = &shell.case;
    widgets::caption(
        ui,
        format!("Each entry's hash covers all before it. The last is {}.", case.journal().head()),
    );
    let steps: Vec<_> = case.log.iter().filter(|step| !step.routine).collect();
    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, ui.spacing().interact_size.y, steps.len(), |ui, rows| {
        for step in &steps[rows] {
            ui.horizontal(|ui| {
                let stamp = &step.stamp;
                ui.label(
                    RichText::new(format!("{:>5}  {}", stamp.entry, stamp.when()))
                        .monospace()
                        .weak(),
                );
                ui.weak(&stamp.examiner);
                ui.add(egui::Label::new(case.describe(step)).truncate());
            });
        }
    });
}
