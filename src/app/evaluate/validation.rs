//! The Validation tab: the laboratory's pass criteria, an earlier run, and the report.

use casework::Error;
use casework::report::validation_pdf;
use casework::validation::{Criteria, Criterion, Earlier, Inputs, Measure, Shift, Validation};
use egui::{DragValue, Label, RichText, Ui};
use engine::analysis::Method;
use engine::evaluation::{Outcome, Setup};
use engine::formats;
use lab::classic::MatcherKind;

use super::curves::Results;
use crate::app::Shell;
use crate::app::kit::{Ask, Icon, Job, theme, widgets};

const OPEN_CRITERIA: &str = "Open the pass criteria";
const OPEN_EARLIER: &str = "Choose the earlier report or table of outcomes";
const MOST_CHANGES: usize = 50;

/// How the last run was made.
pub struct Basis {
    pub setups: Vec<Setup>,
    pub matcher: MatcherKind,
    pub trials: usize,
    /// They arrive before the first outcome.
    pub inputs: Result<Inputs, String>,
}

#[derive(Default)]
pub struct Validating {
    basis: Option<Basis>,
    criteria: Criteria,
    earlier: Option<Earlier>,
    reading_criteria: Job<Result<Criteria, Error>>,
    reading_earlier: Job<Result<Earlier, Error>>,
    judged: Option<(Method, Criteria, Validation)>,
}

impl Validating {
    /// `None` while a new run has yet to say.
    pub fn set_basis(&mut self, basis: Option<Basis>) {
        (self.basis, self.judged) = (basis, None);
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, results: Option<&Results>) {
        self.collect(shell);
        shell.hint(
            "Set the criteria before you run. The report records this run, and judges it by them.",
        );
        let finished = results.ok_or(None).and_then(|results| self.judge(results.focused()));
        let validation = self.judged.as_ref().map(|it| &it.2).filter(|_| finished.is_ok());
        ui.horizontal(|ui| {
            let palette = theme::palette(ui);
            widgets::trailing(ui, |ui| {
                let write = widgets::primary(ui, "Write the report…", validation.is_some());
                if let Some(validation) = validation.filter(|_| write.clicked()).cloned() {
                    shell.export("validation.pdf", move |path| {
                        Ok::<_, Error>(formats::write_atomic(path, &validation_pdf(&validation)?)?)
                    });
                }
                let text = match (validation, &finished) {
                    (Some(it), _) if it.is_clean_pass() => {
                        widgets::strong(it.standing()).color(palette.good)
                    }
                    (Some(it), _) => widgets::strong(it.standing()).color(palette.warning),
                    (_, Err(Some(cause))) => {
                        RichText::new(format!("No report: {cause}")).color(palette.error)
                    }
                    _ => {
                        RichText::new("A report needs a run that has searched every latent.").weak()
                    }
                };
                let left = egui::Layout::left_to_right(egui::Align::Center);
                ui.with_layout(left, |ui| ui.add(Label::new(text).truncate()));
            });
        });
        let mut forget = false;
        widgets::scrolling(ui, |ui| {
            criteria(ui, shell, &mut self.criteria, validation);
            forget = earlier(ui, shell, self.earlier.as_ref(), validation);
        });
        if forget {
            (self.earlier, self.judged) = (None, None);
        }
    }

    fn collect(&mut self, shell: &mut Shell) {
        if let Some(path) = shell.chooser.answer(OPEN_CRITERIA) {
            self.reading_criteria.start(&shell.ctx, move |_| Criteria::read(&path));
        }
        if let Some(path) = shell.chooser.answer(OPEN_EARLIER) {
            self.reading_earlier.start(&shell.ctx, move |_| Earlier::read(&path));
        }
        if let Some(read) = self.reading_criteria.poll().and_then(|it| shell.messages.report(it)) {
            self.criteria = read;
        }
        if let Some(read) = self.reading_earlier.poll().and_then(|it| shell.messages.report(it)) {
            (self.earlier, self.judged) = (Some(read), None);
        }
    }

    /// Brings the validation up to date. It fails with no cause while the run is unfinished.
    fn judge(&mut self, (method, outcomes): &(Method, Vec<Outcome>)) -> Result<(), Option<String>> {
        let basis =
            self.basis.as_ref().filter(|basis| basis.trials == outcomes.len()).ok_or(None)?;
        let setup =
            basis.setups.iter().find(|it| it.request.params.method == *method).ok_or(None)?;
        if self.judged.as_ref().is_none_or(|it| it.0 != *method || it.1 != self.criteria) {
            let (inputs, how) = (basis.inputs.clone()?, (setup, basis.matcher.name()));
            let validation = Validation::new(
                inputs,
                how,
                outcomes.clone(),
                &self.criteria,
                self.earlier.as_ref(),
            );
            self.judged = Some((*method, self.criteria.clone(), validation));
        }
        Ok(())
    }
}

fn criteria(ui: &mut Ui, shell: &mut Shell, criteria: &mut Criteria, run: Option<&Validation>) {
    widgets::section(ui, "The laboratory's pass criteria");
    let mut removed = None;
    for (index, criterion) in criteria.0.iter_mut().enumerate() {
        ui.push_id(index, |ui| {
            if ui.horizontal(|ui| edit(ui, index + 1, criterion)).inner {
                removed = Some(index);
            }
            if let Some(judgement) = run.and_then(|run| run.judgements.get(index)) {
                let palette = theme::palette(ui);
                let (word, colour) = match judgement.is_met() {
                    true => ("Met", palette.good),
                    false => ("Not met", palette.error),
                };
                ui.colored_label(colour, format!("{word}. {}", judgement.finding()));
                ui.add_space(4.0);
            }
        });
    }
    removed.map(|index| criteria.0.remove(index));
    ui.horizontal(|ui| {
        if ui.button("Add a criterion").clicked() {
            let measure = Measure::Rank(1);
            let limit = measure.strictest();
            criteria.0.push(Criterion { measure, limit, group: None, by_interval: false });
        }
        if ui.button("Open criteria…").clicked() {
            shell.ask(OPEN_CRITERIA, Ask::TABLE);
        }
        if !criteria.0.is_empty() && ui.button("Save criteria…").clicked() {
            let criteria = criteria.clone();
            shell.export("criteria.csv", move |path| criteria.write(path));
        }
    });
}

/// True if the criterion is to be removed.
fn edit(ui: &mut Ui, number: usize, criterion: &mut Criterion) -> bool {
    let before = criterion.measure;
    let own = Some(before).filter(|own| Measure::usual().all(|usual| usual != *own));
    let measures = Measure::usual().chain(own).map(|measure| (measure, measure));
    widgets::bare_choice(ui, "Measure", &mut criterion.measure, measures)
        .accessible_name(format!("Measure {number}"));
    if criterion.measure.bound() != before.bound() {
        criterion.limit = criterion.measure.strictest();
    }
    ui.label(criterion.measure.bound());
    let limit = DragValue::new(&mut criterion.limit).range(0.0..=100.0).max_decimals(3).suffix("%");
    ui.add(limit.speed(0.5)).accessible_name(format!("Limit {number}"));
    ui.label("of");
    let mut group = criterion.group.take().unwrap_or_default();
    let field = egui::TextEdit::singleline(&mut group).hint_text("all groups").desired_width(90.0);
    ui.add(field).accessible_name(format!("Group {number}"));
    criterion.group = Some(group).filter(|group| !group.is_empty());
    ui.checkbox(&mut criterion.by_interval, "With the whole interval")
        .on_hover_text("The 95% interval must be within the limit, and not only the measured rate");
    widgets::icon_button(ui, Icon::Trash, &format!("Remove criterion {number}"), "").clicked()
}

/// True if the earlier run is to be forgotten.
fn earlier(
    ui: &mut Ui,
    shell: &mut Shell,
    earlier: Option<&Earlier>,
    run: Option<&Validation>,
) -> bool {
    ui.add_space(8.0);
    widgets::section(ui, "Difference from an earlier run");
    let choose = |ui: &mut Ui| {
        if ui
            .button("Choose an earlier run…")
            .on_hover_text("Its report, or its outcomes")
            .clicked()
        {
            shell.ask(OPEN_EARLIER, Ask::File(&["pdf", "csv"]));
        }
        earlier.is_some_and(|earlier| {
            ui.label(&earlier.file.name);
            widgets::icon_button(ui, Icon::Close, "Forget the earlier run", "").clicked()
        })
    };
    let forget = ui.horizontal(choose).inner;
    let Some(difference) = run.and_then(|run| run.difference.as_ref()) else { return forget };
    ui.add(Label::new(difference.to_string()).wrap());
    let moved = || difference.shared.iter().filter(|change| change.shift <= Shift::Better);
    for change in moved().take(MOST_CHANGES) {
        let (name, before, now) = (&change.now.latent, change.before.place(), change.now.place());
        widgets::caption(
            ui,
            format!("{name}: {before} → {now}. {}: {}", change.shift, change.account),
        );
    }
    if moved().count() > MOST_CHANGES {
        widgets::caption(ui, "The report lists the rest.");
    }
    forget
}
