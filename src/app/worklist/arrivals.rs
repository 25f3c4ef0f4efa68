//! Asking whose prints have been dropped, and which of the files are marks.

use casework::{Exemplar, Purpose, Sorted, Sorting};
use egui::{Label, ScrollArea, Ui};
use engine::print::Position;

use crate::app::Shell;
use crate::app::compare::exemplar;
use crate::app::kit::widgets;

pub const ADD_PRINTS: &str = "Add prints to the case";

/// Files that wait for the examiner's word.
pub struct Arrivals {
    pub sorting: Sorting,
    /// They were given to the open case as its prints, whatever kind of case that is.
    pub as_prints: bool,
}

impl Arrivals {
    /// True when prints have just been added.
    pub(super) fn tick(shell: &mut Shell) -> bool {
        let Some(mut arrivals) = shell.arrivals.take() else { return false };
        let answer = widgets::dialog(&shell.ctx, "Whose prints are these?", |ui| {
            let was_typing = ui.text_edit_focused();
            arrivals.form(ui);
            widgets::caption(ui, "They are kept in this case, and enrolled in no gallery.");
            widgets::confirm(ui, "Add", true)
                || was_typing && ui.input(|input| input.key_pressed(egui::Key::Enter))
        });
        match answer {
            Some(true) => arrivals.add(shell),
            Some(false) => shell.arrivals = Some(arrivals),
            None => {}
        }
        answer == Some(true)
    }

    fn add(mut self, shell: &mut Shell) {
        let marks = self.sorting.take_marks();
        if !marks.is_empty() || !self.as_prints {
            shell.add_latents(marks, Purpose::Casework);
        }
        let repeats = shell.messages.report(shell.case.add_people(self.sorting));
        repeats.into_iter().flatten().for_each(|notice| shell.messages.error(notice));
        shell.ctx.request_repaint();
    }

    fn form(&mut self, ui: &mut Ui) {
        let Sorting { people, files } = &mut self.sorting;
        if let ([person], [file]) = (&mut people[..], &files[..])
            && self.as_prints
        {
            identity(ui, person);
            if file.lacks_position() {
                person.finger = person.finger.or(files[0].shows.take());
                exemplar::position(ui, person);
                files[0].shows = person.finger;
            }
            return;
        }
        ui.set_width(620.0);
        let height = ui.content_rect().height() - 220.0;
        let names: Vec<String> =
            (1..).zip(&*people).map(|(number, person)| name(number, person)).collect();
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height.min(40.0 * (files.len() + 2 * people.len()) as f32))
            .show(ui, |ui| {
                widgets::follow_focus(ui, |ui| {
                    for group in (0..people.len()).map(Some).chain([None]) {
                        if group.is_none() && files.iter().all(|file| file.person.is_some()) {
                            continue;
                        }
                        widgets::section(
                            ui,
                            &group
                                .map_or("Marks".into(), |person| format!("Person {}", person + 1)),
                        );
                        if let Some(person) = group {
                            ui.push_id(person, |ui| identity(ui, &mut people[person]));
                        }
                        for (place, file) in
                            files.iter_mut().enumerate().filter(|(_, file)| file.person == group)
                        {
                            ui.push_id(("file", place), |ui| {
                                ui.horizontal(|ui| row(ui, file, &names))
                            });
                        }
                    }
                });
            });
        // The last choice of each file stands for someone who is not listed yet.
        if files.iter().any(|file| file.person == Some(people.len())) {
            people.push(Exemplar::default());
        }
    }
}

fn name(number: usize, person: &Exemplar) -> String {
    if person.subject.trim().is_empty() {
        format!("Person {number}")
    } else {
        person.subject.clone()
    }
}

fn identity(ui: &mut Ui, person: &mut Exemplar) {
    widgets::row(ui, "Subject", |ui| {
        widgets::focus_first(&ui.text_edit_singleline(&mut person.subject))
    });
    exemplar::role(ui, person);
}

fn row(ui: &mut Ui, file: &mut Sorted, people: &[String]) {
    let name = file.name();
    widgets::trailing(ui, |ui| {
        let owners = people.iter().cloned().chain(["Someone else".into()]).enumerate();
        let owners =
            owners.map(|(person, name)| (Some(person), name)).chain([(None, "A mark".into())]);
        widgets::bare_choice(ui, "Whose", &mut file.person, owners)
            .accessible_name(format!("Whose is {name}"));
        if file.person.is_some() && file.lacks_position() {
            let known = Position::all().map(|position| (Some(position), position.to_string()));
            let shows = [(None, "to be recognised".into())].into_iter().chain(known);
            widgets::bare_choice(ui, "Shows", &mut file.shows, shows)
                .accessible_name(format!("What {name} shows"));
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(Label::new(egui::RichText::new(&name).weak()).truncate())
        });
    });
}
