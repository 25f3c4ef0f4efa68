//! Making a set of exercises.

use std::ops::RangeInclusive;

use casework::{Course, Error, ExerciseSet, Level, Purpose};
use egui::{Button, DragValue, Ui};
use engine::progress::Progress;

use super::own_mark::OwnMark;
use crate::app::kit::{Ask, Job, apart, widgets};
use crate::app::{Page, Shell, source};

const TABLE: &str = "Choose the truth table";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Origin {
    #[default]
    Generated,
    Table,
    OwnMark,
}

#[derive(Default)]
pub struct Setting {
    origin: Origin,
    course: Course,
    /// The new set is for another class than the open one's, whose results stay behind.
    is_new_class: bool,
    making: Job<Result<ExerciseSet, Error>>,
    /// The id of the last set's case, and what there was to say about it.
    remarks: (String, Vec<String>),
    own_mark: OwnMark,
}

impl Setting {
    pub fn poll(&mut self, shell: &mut Shell) {
        match self.making.poll() {
            None | Some(Err(Error::Cancelled(_))) => {}
            Some(Err(error)) => shell.messages.error(error),
            Some(Ok(ExerciseSet { case, remarks })) => {
                self.remarks = (case.id.clone(), remarks);
                shell.replace_case(case, None);
                shell.go(Page::Train);
            }
        }
    }

    /// What was left out of the open set, if it has just been made.
    pub fn remarks(&self, shell: &Shell) -> &[String] {
        if self.remarks.0 == shell.case.id { &self.remarks.1 } else { &[] }
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::section(ui, "New exercises");
        let origins = [
            (Origin::Generated, "Generated prints"),
            (Origin::Table, "A truth table"),
            (Origin::OwnMark, "A mark of this case"),
        ];
        widgets::choice(ui, "From", &mut self.origin, origins);
        let course = &mut self.course;
        number(ui, "Prints in a list", &mut course.candidates, 2..=20);
        if self.origin == Origin::OwnMark {
            return self.own_mark.ui(ui, shell, course.candidates);
        }
        number(ui, "How many", &mut course.exercises, 1..=100);
        number(ui, "Without a mate", &mut course.mateless, 0..=course.exercises);
        let levels = Level::ALL.map(|level| (Some(level), level.to_string()));
        let levels = [(None, "Mixed".into())].into_iter().chain(levels);
        widgets::choice(ui, "Difficulty", &mut course.level, levels);
        widgets::choice(ui, "Expected value", &mut course.value, super::expected_values());
        if shell.case.has_results() {
            let mut is_same = !self.is_new_class;
            let tick = ui.checkbox(&mut is_same, "For the same class");
            tick.on_hover_text("The new set keeps the error rates of this one and those before");
            self.is_new_class = !is_same;
        }
        if self.making.is_running() {
            widgets::progress(ui, "Measuring", self.making.progress());
        } else if self.origin == Origin::Table {
            self.tabled(ui, shell);
        } else if ui.button("Generate").on_hover_text("Opens them as a new case").clicked() {
            self.start(shell, Course::generate);
        }
    }

    fn tabled(&mut self, ui: &mut Ui, shell: &mut Shell) {
        // Asked in a practice case, this would start on the practice gallery, which is no use here.
        if shell.case.purpose != Purpose::Practice {
            shell.gallery();
        }
        source::menu(ui, shell);
        let open = shell.source.current().filter(|open| !open.built_in);
        let gallery = open.map(|open| open.gallery.clone());
        let choose = ui.add_enabled(gallery.is_some(), Button::new("Choose the table…"));
        let choose = choose.on_hover_text("With the columns latent and mate, beside the marks");
        if choose.on_disabled_hover_text("Open the gallery that holds the mates first").clicked() {
            shell.ask(TABLE, Ask::TABLE);
        }
        if let Some((table, gallery)) = shell.chooser.answer(TABLE).zip(gallery) {
            let ppi = shell.ppi;
            self.start(shell, move |course, examiner, progress| {
                course.from_table((&table, ppi), &gallery, examiner, progress)
            });
        }
    }

    fn start(
        &mut self,
        shell: &Shell,
        make: impl FnOnce(&Course, &str, &Progress) -> Result<ExerciseSet, Error> + Send + 'static,
    ) {
        let (course, examiner) = (self.course.afresh(), shell.preferences.examiner.clone());
        let before = Some(shell.case.clone()).filter(|it| it.has_results() && !self.is_new_class);
        self.making.start(&shell.ctx, move |progress| {
            let mut set = apart(|| make(&course, &examiner, progress))?;
            if let Some(before) = before {
                set.case.apply(set.case.recall(&before)?)?;
            }
            Ok(set)
        });
    }
}

fn number(ui: &mut Ui, name: &str, value: &mut usize, range: RangeInclusive<usize>) {
    widgets::row(ui, name, |ui| ui.add(DragValue::new(value).range(range).speed(0.1)));
}
