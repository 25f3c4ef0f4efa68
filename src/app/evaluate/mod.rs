//! The Evaluate page: error curves over a set of latents with known mates, drawn as results arrive.

mod curves;
mod from_search;
mod misses;
mod truth;
mod validation;

use std::path::PathBuf;

use casework::practice;
use casework::validation::{Inputs, TruthTable};
use curves::{Plot, Results};
use egui::{Key, Panel, Ui};
use engine::analysis::{Method, Params};
use engine::evaluation;
use engine::evaluation::{Outcome, Setup, Trial};
use engine::gallery::SearchRequest;
use lab::classic;
use lab::classic::MatcherKind;
use lab::studies::in_words;

use super::kit::{self, Ask, Icon, Job, keys, theme, widgets};
use super::{Shell, chart, source};

const CHOOSE_TRUTH: &str = "Choose the table of known mates";

/// Latents with known mates.
#[derive(Clone)]
struct Set {
    /// `None` for the generated set.
    table: Option<PathBuf>,
    trials: Vec<Trial>,
    /// Names the table's columns that are not read.
    unused: Option<String>,
}

enum Update {
    Basis(Box<validation::Basis>),
    Outcome(usize, Box<Outcome>),
    Failed(String),
}

pub struct Evaluate {
    set: Option<Set>,
    /// A table that cannot be run comes back to be mended, if it can be read at all.
    reading: Job<Result<Set, (String, Option<TruthTable>)>>,
    methods: Vec<Method>,
    matcher: MatcherKind,
    lights_out: bool,
    job: Job<Update>,
    results: Option<Results>,
    plot: Plot,
    misses: misses::Misses,
    truth: truth::Truth,
    validation: validation::Validating,
    /// Whether the Validation tab is in front of the plot.
    validating: bool,
    /// Search asked for a run, and there was no set yet.
    awaits_set: bool,
    /// The revision of the gallery that the results are of.
    ran_on: Option<u64>,
}

impl Default for Evaluate {
    fn default() -> Self {
        Self {
            set: None,
            reading: Job::default(),
            methods: vec![Method::default()],
            matcher: MatcherKind::default(),
            lights_out: false,
            job: Job::default(),
            results: None,
            plot: Plot::default(),
            misses: misses::Misses::default(),
            truth: truth::Truth::default(),
            validation: validation::Validating::default(),
            validating: false,
            awaits_set: false,
            ran_on: None,
        }
    }
}

impl Evaluate {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.collect(shell);
        self.follow_search(shell);
        if self.truth.ui(ui, shell) {
            return;
        }
        widgets::side_panel(ui, Panel::left("setup"), 270.0, |ui| {
            widgets::scrolling(ui, |ui| self.setup(ui, shell))
        });
        if let Some(results) = &self.results {
            widgets::side_panel(ui, Panel::right("misses"), 300.0, |ui| {
                self.misses.ui(ui, shell, results)
            });
        }
        widgets::centre(ui, 14, |ui| self.centre(ui, shell));
    }

    fn centre(&mut self, ui: &mut Ui, shell: &mut Shell) {
        shell.hint("Choose a gallery and a table of latents with known mates, then run (R).");
        if shell.gallery().is_none() && self.results.is_none() {
            return source::missing(ui, shell);
        }
        ui.add_space(-8.0);
        let mut tab = Some(self.plot).filter(|_| !self.validating);
        let plots = [(Plot::Cmc, "CMC"), (Plot::Roc, "ROC"), (Plot::OpenSet, "Open set")];
        let tabs = plots.map(|(plot, name)| (Some(plot), name));
        widgets::tabs(ui, &mut tab, &[&tabs[..], &[(None, "Validation")]].concat());
        (self.plot, self.validating) = (tab.unwrap_or(self.plot), tab.is_none());
        ui.add_space(4.0);
        if self.validating {
            self.validation.ui(ui, shell, self.results.as_ref());
        } else if let Some(results) = &mut self.results {
            shell.hint(self.plot.meaning());
            chart::show(ui, shell, results.chart(self.plot), ui.available_height());
        } else {
            let text = "A curve describes many searches of one gallery. It says nothing about any one case.";
            widgets::empty_state(ui, Icon::Chart, "How often is the mate found?", text, |_| ());
        }
    }

    fn collect(&mut self, shell: &mut Shell) {
        if let Some(table) = self.truth.collect(shell).or(shell.chooser.answer(CHOOSE_TRUTH)) {
            let read = move |_: &_| {
                Ok(Set {
                    trials: evaluation::read_truth(&table)
                        .map_err(|error| (error.to_string(), TruthTable::read(&table).ok()))?,
                    unused: evaluation::unused_truth(&table),
                    table: Some(table),
                })
            };
            self.reading.start(&shell.ctx, read);
        }
        match self.reading.poll() {
            Some(Ok(set)) => self.set = Some(set),
            Some(Err((error, table))) => {
                shell.messages.error(error);
                table.into_iter().for_each(|table| self.truth.edit(table));
            }
            None => {}
        }
        // The generated set belongs with the generated gallery, and with no other.
        let built_in = shell.source.current().is_some_and(|open| open.built_in);
        if self.set.as_ref().is_none_or(|set| set.table.is_none()) && self.set.is_some() != built_in
        {
            self.set =
                built_in.then(|| Set { table: None, trials: practice::trials(), unused: None });
        }
        while let Some((update, results)) = self.job.poll().zip(self.results.as_mut()) {
            match update {
                Update::Basis(basis) => self.validation.set_basis(Some(*basis)),
                Update::Outcome(method, outcome) => results.add(method, *outcome),
                Update::Failed(cause) => shell.messages.error(cause),
            }
        }
    }

    fn setup(&mut self, ui: &mut Ui, shell: &mut Shell) {
        ui.add_enabled_ui(!self.job.is_running(), |ui| {
            widgets::section(ui, "Prints");
            source::menu(ui, shell);
            widgets::section(ui, "Latents");
            if let Some(set) = &self.set {
                widgets::fact(ui, &set.name(), format!("{} latents", set.trials.len()));
                if let Some(unused) = &set.unused {
                    widgets::caption(ui, format!("The table has {unused}."));
                }
            }
            ui.horizontal_wrapped(|ui| {
                if ui.button("Choose a table…").clicked() {
                    shell.ask(CHOOSE_TRUTH, Ask::TABLE);
                }
                self.truth.buttons(ui, shell, self.set.as_ref().and_then(|set| set.table.as_ref()));
            });
            widgets::caption(
                ui,
                "With the columns latent, mate and, if you like, group. The images lie beside it.",
            );
            widgets::section(ui, "Methods");
            self.choose_methods(ui);
            widgets::choice(
                ui,
                "Matcher",
                &mut self.matcher,
                MatcherKind::ALL.map(|kind| (kind, in_words(kind.name()))),
            );
            widgets::section(ui, "Markup");
            ui.checkbox(&mut self.lights_out, "Ignore it (lights out)")
                .on_hover_text("The software marks each latent itself");
        });
        ui.add_space(10.0);
        if self.job.is_running() {
            let doing = self
                .results
                .as_ref()
                .map_or(String::new(), |results| method_in_words(results.running()));
            widgets::progress(ui, &doing, self.job.progress());
        } else {
            let ready =
                self.set.is_some() && shell.source.current().is_some() && !self.methods.is_empty();
            let run = widgets::primary(ui, "Run", ready).on_hover_text("R");
            let run = run.on_disabled_hover_text("Choose a gallery, a table and a method first");
            if run.clicked() || ready && keys::pressed(ui, Key::R) {
                self.run(shell);
            }
        }
        if let Some(results) = &mut self.results {
            widgets::section(ui, "Curves");
            results.controls(ui);
            if results.is_practice() {
                widgets::notice(
                    ui,
                    theme::palette(ui).warning,
                    "Practice data: these figures say nothing about real prints.",
                );
            }
        }
    }

    fn choose_methods(&mut self, ui: &mut Ui) {
        let title = match self.methods.as_slice() {
            [only] => format!("Method: {}", method_in_words(*only)),
            several => format!("Methods: {} chosen", several.len()),
        };
        widgets::settings_menu(ui, &title, |ui| {
            let mut tick = |ui: &mut Ui, method: &Method| {
                let mut on = self.methods.contains(method);
                if ui.checkbox(&mut on, method_in_words(*method)).changed() {
                    let chosen =
                        |it: &Method| if it == method { on } else { self.methods.contains(it) };
                    self.methods = Method::ALL.iter().copied().filter(chosen).collect();
                }
            };
            let is_model = |method: &&Method| matches!(method, Method::Model(_));
            Method::ALL.iter().filter(|it| !is_model(it)).for_each(|method| tick(ui, method));
            ui.collapsing("The Lab's flow models", |ui| {
                Method::ALL.iter().filter(is_model).for_each(|method| tick(ui, method));
            });
        });
    }

    fn run(&mut self, shell: &mut Shell) -> Option<()> {
        let (open, set) = (shell.source.current()?.clone(), self.set.clone()?);
        let panel = shell.messages.report(classic::Panel::unless_cascade(self.matcher))?;
        let setup = |&method| {
            let params = Params { method, auto: self.lights_out, ..Params::default() };
            let matcher = panel.clone().map(Into::into);
            let request = SearchRequest { params, matcher, ..SearchRequest::default() };
            Setup { request, ppi: shell.ppi, ..Setup::default() }
        };
        let setups: Vec<Setup> = self.methods.iter().map(setup).collect();
        self.ran_on = Some(shell.source.revision);
        self.results = Some(Results::new(&set, &open.summary, &setups, self.matcher));
        self.validation.set_basis(None);
        let matcher = self.matcher;
        self.job.stream(&shell.ctx, move |progress, outbox| {
            let inputs = Inputs::take(&open.gallery, set.table.as_deref(), &set.trials, None);
            let (inputs, trials) = (inputs.map_err(|error| error.to_string()), set.trials.len());
            let basis = validation::Basis { setups: setups.clone(), matcher, trials, inputs };
            outbox.send(Update::Basis(Box::new(basis)));
            let run = |(method, setup): (usize, &Setup)| {
                let report = |outcome: &Outcome| {
                    outbox.send(Update::Outcome(method, Box::new(outcome.clone())))
                };
                match set.table {
                    Some(_) => evaluation::run(&open.gallery, &set.trials, setup, progress, report),
                    None => evaluation::run_with(
                        &open.gallery,
                        &set.trials,
                        setup,
                        practice::trial_latent,
                        progress,
                        report,
                    ),
                }
                .map(drop)
            };
            if let Err(error) = kit::apart(|| setups.iter().enumerate().try_for_each(run))
                && progress.check().is_ok()
            {
                outbox.send(Update::Failed(error.to_string()));
            }
        });
        Some(())
    }
}

impl Set {
    fn name(&self) -> String {
        let file = self.table.as_ref().and_then(|table| table.file_name());
        file.map_or("Practice set".into(), |name| name.to_string_lossy().into_owned())
    }
}

/// The Lab's models go by the names that they have there.
pub fn method_in_words(method: Method) -> String {
    match method {
        Method::Model(kind) => in_words(kind.name()),
        other => other.title().into(),
    }
}
