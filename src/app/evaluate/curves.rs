//! The outcomes so far, and the charts that they make.

use egui::Ui;
use engine::analysis::Method;
use engine::evaluation;
use engine::evaluation::{Outcome, Setup, charts};
use engine::gallery::Summary;
use engine::render::Chart;
use engine::stats::Cmc;
use lab::classic::MatcherKind;
use lab::studies::in_words;

use super::{Set, method_in_words};
use crate::app::kit::widgets;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Plot {
    #[default]
    Cmc,
    Roc,
    OpenSet,
}

impl Plot {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Cmc => {
                "How often the mate is found within each rank. Click a miss to open that latent."
            }
            Self::Roc => "Mates accepted against non-mates accepted, as the threshold moves.",
            Self::OpenSet => {
                "Whole searches against the threshold, counting those that have no mate."
            }
        }
    }
}

pub struct Results {
    /// Where the figures come from. It goes on every chart.
    source: String,
    pub generated: bool,
    practice: bool,
    trials: usize,
    pub last_rank: usize,
    methods: Vec<(Method, Vec<Outcome>)>,
    /// The method whose groups and misses are shown.
    focus: usize,
    by_group: bool,
    chart: Option<(Plot, Chart)>,
}

impl Results {
    pub(super) fn new(
        set: &Set,
        gallery: &Summary,
        setups: &[Setup],
        matcher: MatcherKind,
    ) -> Self {
        let lights_out = setups.iter().any(|setup| setup.request.params.auto);
        Self {
            source: format!(
                "{gallery}. {}, {}. {}.",
                set.name(),
                if lights_out { "lights out" } else { "with markup" },
                in_words(matcher.name()),
            ),
            generated: set.table.is_none(),
            practice: gallery.practice,
            trials: set.trials.len(),
            last_rank: Setup::default().request.top,
            methods: setups.iter().map(|setup| (setup.request.params.method, Vec::new())).collect(),
            focus: 0,
            by_group: setups.len() == 1,
            chart: None,
        }
    }

    pub fn is_practice(&self) -> bool {
        self.practice
    }

    pub fn add(&mut self, method: usize, outcome: Outcome) {
        let outcomes = &mut self.methods[method].1;
        // Sorted, so that nothing depends on the order in which threads finish.
        outcomes.insert(
            outcomes.partition_point(|other| other.trial.latent < outcome.trial.latent),
            outcome,
        );
        self.chart = None;
    }

    /// The method that is being worked through.
    pub fn running(&self) -> Method {
        let unfinished = self.methods.iter().find(|(_, outcomes)| outcomes.len() < self.trials);
        unfinished.unwrap_or(self.focused()).0
    }

    pub fn focused(&self) -> &(Method, Vec<Outcome>) {
        &self.methods[self.focus]
    }

    pub fn controls(&mut self, ui: &mut Ui) {
        let mut changed = widgets::choice(
            ui,
            "One for each",
            &mut self.by_group,
            [(false, "method"), (true, "group")],
        );
        if self.methods.len() > 1 {
            let methods =
                self.methods.iter().map(|(method, _)| method_in_words(*method)).enumerate();
            changed |= widgets::choice(ui, "Details of", &mut self.focus, methods);
        }
        self.chart.take_if(|_| changed);
    }

    /// The outcomes behind each curve, with its name.
    fn curves(&self) -> Vec<(String, Vec<Outcome>)> {
        if !self.by_group {
            return self
                .methods
                .iter()
                .map(|(method, outcomes)| (method_in_words(*method), outcomes.clone()))
                .collect();
        }
        let outcomes = &self.focused().1;
        let members = |(index, (name, _)): (usize, (String, _))| {
            let belongs =
                |outcome: &&Outcome| index == 0 || outcome.trial.group.as_ref() == Some(&name);
            let members = outcomes.iter().filter(belongs).cloned().collect();
            (name, members)
        };
        evaluation::ranks_by_group(outcomes).into_iter().enumerate().map(members).collect()
    }

    pub fn cmcs(&self) -> Vec<(String, Cmc)> {
        if self.by_group {
            return evaluation::cmc_by_group(&self.focused().1);
        }
        let overall = |(method, outcomes): &(Method, Vec<Outcome>)| {
            Some((
                method_in_words(*method),
                evaluation::cmc_by_group(outcomes).into_iter().next()?.1,
            ))
        };
        self.methods.iter().filter_map(overall).collect()
    }

    pub fn chart(&mut self, plot: Plot) -> &Chart {
        let cached = self.chart.take().filter(|(held, _)| *held == plot);
        let chart = cached.unwrap_or_else(|| (plot, self.draw(plot)));
        &self.chart.insert(chart).1
    }

    fn draw(&self, plot: Plot) -> Chart {
        fn named<T>(curves: &[(String, T)]) -> impl Iterator<Item = (&str, &T)> {
            curves.iter().map(|(name, curve)| (name.as_str(), curve))
        }
        fn each<T>(results: &Results, curve: fn(&[Outcome]) -> Option<T>) -> Vec<(String, T)> {
            results
                .curves()
                .into_iter()
                .filter_map(|(name, outcomes)| Some((name, curve(&outcomes)?)))
                .collect()
        }
        let chart = match plot {
            Plot::Cmc => charts::cmc(named(&self.cmcs()), self.last_rank),
            Plot::Roc => charts::roc(named(&each(self, evaluation::roc))),
            Plot::OpenSet => charts::open_set(named(&each(self, evaluation::open_set))),
        };
        let done: usize = self.methods.iter().map(|(_, outcomes)| outcomes.len()).sum();
        let all = self.trials * self.methods.len();
        let method =
            self.by_group.then(|| format!("Method: {}.", method_in_words(self.focused().0)));
        let partial = (done < all).then(|| format!("INCOMPLETE: {done} of {all} searches."));
        let missing = evaluation::missing_mates_note(&self.focused().1);
        let note = [partial, missing, Some(self.source.clone()), method, Some(chart.note.clone())];
        chart.note(note.into_iter().flatten().collect::<Vec<_>>().join(" ").trim())
    }
}
