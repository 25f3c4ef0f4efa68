//! Enrolling files and folders, with progress, cancel, and every refusal named.

use std::path::PathBuf;

use egui::{DragValue, Panel, ScrollArea, Ui};
use engine::gallery::{Details, Enrolment, Error, Gallery, Submission};
use engine::print::Scale;
use engine::progress::Progress;
use engine::{formats, gallery};

use super::details;
use crate::app::Shell;
use crate::app::kit::{self, Ask, Job, theme, widgets};

const CHOOSE_FILES: &str = "Choose prints to enrol";
const CHOOSE_FOLDER: &str = "Choose a folder to enrol";
const CHOOSE_TABLE: &str = "Choose the table of these prints' subjects and fingers";

pub fn menu(ui: &mut Ui, shell: &mut Shell) {
    if ui.button("Enrol files…").clicked() {
        shell.ask(CHOOSE_FILES, Ask::Files(formats::EXTENSIONS));
    }
    if ui.button("Enrol a folder…").clicked() {
        shell.ask(CHOOSE_FOLDER, Ask::Folder);
    }
}

/// What is about to be enrolled.
struct Plan {
    files: Vec<PathBuf>,
    details: Details,
    table: Option<PathBuf>,
    ppi: Option<f32>,
}

/// Submissions, with the table of their details.
type Batch = (Vec<Submission>, Option<PathBuf>);

struct Report {
    headline: String,
    remarks: Vec<String>,
    leads: usize,
}

#[derive(Default)]
pub struct Enrol {
    listing: Job<Vec<Result<formats::Listing, formats::Error>>>,
    plan: Option<Plan>,
    /// Ready to start, once a practice gallery has been told that they are practice prints.
    offered: Option<Batch>,
    job: Job<Result<Report, Error>>,
    report: Option<Report>,
}

impl Enrol {
    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn tick(&mut self, shell: &mut Shell) {
        if let Some(report) = self.job.poll() {
            self.report = shell.messages.report(report);
            self.report.iter().for_each(|report| shell.messages.info(&report.headline));
            shell.gallery_changed();
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let dropped = Some(shell.take_dropped_prints()).filter(|paths| !paths.is_empty());
        if let Some(paths) =
            shell.chooser.answers(CHOOSE_FILES).or(shell.chooser.answers(CHOOSE_FOLDER)).or(dropped)
        {
            self.listing
                .start(ui, move |_| paths.iter().map(|path| formats::Listing::of(path)).collect());
        }
        if let Some(listed) = self.listing.poll() {
            let listed: Vec<_> =
                listed.into_iter().filter_map(|one| shell.messages.report(one)).collect();
            let left_out: Vec<_> = listed.iter().flat_map(|one| one.left_out.clone()).collect();
            if !left_out.is_empty() {
                shell.messages.error(left_out.join("\n"));
            }
            let files: Vec<_> = listed.into_iter().flat_map(|one| one.files).collect();
            self.plan = (!files.is_empty()).then(|| Plan {
                files,
                details: Details::default(),
                table: None,
                ppi: shell.ppi,
            });
        }
        self.confirm(shell);
        self.declare(shell);
        if self.job.is_running() || self.report.is_some() {
            let frame = egui::Frame::new().fill(theme::palette(ui).bar).inner_margin(12);
            Panel::bottom("enrolment").resizable(false).frame(frame).show(ui, |ui| self.status(ui));
        }
    }

    fn confirm(&mut self, shell: &mut Shell) {
        let Some(mut plan) = self.plan.take() else { return };
        plan.table = shell.chooser.answer(CHOOSE_TABLE).or(plan.table);
        let (ctx, free) = (shell.ctx.clone(), !self.is_running());
        let answer = widgets::dialog(&ctx, "Enrol prints", |ui| {
            let into = shell.source.current().map(|open| open.name()).unwrap_or_default();
            widgets::fact(
                ui,
                &format!("Files to enrol in {into}"),
                widgets::count(plan.files.len()),
            );
            widgets::section(ui, "Optional");
            details::fields(ui, &mut plan.details);
            ui.horizontal(|ui| {
                ui.label("Details from a table");
                let name =
                    plan.table.as_deref().map_or("Choose a table…".into(), formats::print_name);
                if widgets::trailing(ui, |ui| {
                    ui.button(name)
                        .on_hover_text("With the columns print, subject and finger")
                        .clicked()
                }) {
                    shell.ask(CHOOSE_TABLE, Ask::TABLE);
                }
            });
            given_scale(ui, &mut plan.ppi, "Scale of files that state none");
            widgets::confirm(ui, "Start enrolling", free)
        });
        match answer {
            Some(true) => {
                let submit = |path| Submission {
                    details: plan.details.clone(),
                    ppi: plan.ppi,
                    ..Submission::file(path)
                };
                self.offered = Some((plan.files.iter().map(submit).collect(), plan.table.clone()));
            }
            Some(false) => self.plan = Some(plan),
            None => {}
        }
    }

    pub fn offer(&mut self, submissions: Vec<Submission>) {
        self.offered = Some((submissions, None));
    }

    fn declare(&mut self, shell: &mut Shell) {
        let practice =
            shell.source.current().is_some_and(|open| open.summary.practice && !open.built_in);
        let question = ("This is a practice gallery", "They are practice prints");
        let warning = |_: &Batch| {
            "Real prints are never kept in it. Choose another gallery for those.".into()
        };
        let batch = match practice {
            true => widgets::confirmed(&shell.ctx, &mut self.offered, question, warning),
            false => self.offered.take(),
        };
        if let Some(batch) = batch {
            self.start(shell, batch, practice);
        }
    }

    fn start(&mut self, shell: &mut Shell, (submissions, table): Batch, practice: bool) {
        let Some(open) = shell.source.current().cloned() else { return };
        if open.built_in {
            return shell.messages.error("The practice gallery is made afresh each time, and takes no prints. Create a gallery of your own.");
        }
        self.report = None;
        self.job.start(&shell.ctx, move |progress| {
            open.gallery.admit_prints(&submissions, practice)?;
            kit::apart(|| enrol(&open.gallery, submissions, table, progress))
        });
    }

    fn status(&mut self, ui: &mut Ui) {
        let Some(report) = &self.report else {
            return widgets::progress(ui, "Enrolling", self.job.progress());
        };
        let heading = |ui: &mut Ui| {
            ui.label(widgets::strong(&report.headline));
            if report.leads > 0 {
                ui.colored_label(
                    theme::palette(ui).warning,
                    format!("Leads for unsolved latents: {}.", report.leads),
                );
            }
            widgets::trailing(ui, |ui| ui.button("Close").clicked())
        };
        let closed = ui.horizontal(heading).inner;
        let area = ScrollArea::vertical()
            .max_height(130.0)
            .min_scrolled_height(130.0)
            .auto_shrink([false, true]);
        area.show_rows(ui, 16.0, report.remarks.len(), |ui, rows| {
            report.remarks[rows]
                .iter()
                .for_each(|remark| _ = ui.add(egui::Label::new(remark).truncate()));
        });
        self.report.take_if(|_| closed);
    }
}

/// A scale that the user may give, in ppi.
pub fn given_scale(ui: &mut Ui, ppi: &mut Option<f32>, name: &str) {
    let (mut given, mut value) = (ppi.is_some(), ppi.unwrap_or(500.0));
    ui.horizontal(|ui| {
        ui.checkbox(&mut given, name);
        let field = DragValue::new(&mut value)
            .range(Scale::BELIEVABLE_PPI)
            .fixed_decimals(0)
            .suffix(" ppi");
        widgets::trailing(ui, |ui| ui.add_enabled(given, field).accessible_name("Pixels per inch"));
    });
    *ppi = given.then_some(value);
}

fn enrol(
    gallery: &Gallery,
    mut submissions: Vec<Submission>,
    table: Option<PathBuf>,
    progress: &Progress,
) -> Result<Report, Error> {
    let started = gallery.moment()?;
    let unmatched =
        table.map(|table| gallery::apply_details(&table, &mut submissions)).transpose()?;
    let done = gallery.enroll(&submissions, progress)?;
    let warned = Some(done.warnings.len())
        .filter(|&count| count > 0)
        .map(|count| format!(" Warnings: {count}."));
    let headline = format!(
        "{}{done}.{}",
        if done.cancelled { "Stopped. " } else { "" },
        warned.unwrap_or_default()
    );
    let Enrolment { repeats, corrected, refused, warnings, cancelled, .. } = done;
    let refused = refused.iter().map(|notice| format!("Refused {notice}"));
    let mut remarks: Vec<_> = refused
        .chain(warnings.iter().map(|notice| format!("Warning: {notice}")))
        .chain(corrected.iter().map(|notice| format!("Corrected {notice}")))
        .chain(unmatched.iter().flatten().chain(&repeats).map(ToString::to_string))
        .collect();
    let leads = gallery.leads(Some(&started), progress).unwrap_or_else(|error| {
        remarks.extend(
            (!cancelled).then(|| format!("The unsolved latents were not searched: {error}")),
        );
        Vec::new()
    });
    let skipped = leads.iter().flat_map(|own| &own.skipped);
    remarks.extend(skipped.map(|notice| format!("Not searched for leads: {notice}")));
    Ok(Report { headline, remarks, leads: leads.iter().map(|own| own.candidates.len()).sum() })
}
