//! Checking, backing up and salvaging a gallery, salvaging a case, and news of locks and damage.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use casework::Case;
use egui::{Context, ScrollArea, Ui};
use engine::gallery::{Checkup, Event, Gallery, Listener};

use super::Shell;
use super::kit::{Ask, widgets};

const BACKUP: &str = "Back up the gallery as";
const CHOOSE: &str = "Choose the damaged gallery";
const CHOOSE_CASE: &str = "Choose the damaged case";
const SALVAGE: &str = "Salvage the gallery as";
const SALVAGE_CASE: &str = "Choose where to put the folder of what is salvaged";

pub enum Damaged {
    Gallery(PathBuf),
    Case(PathBuf),
}

pub struct Upkeep {
    _listener: Listener,
    events: Receiver<(String, Event)>,
    /// The location of the gallery that was opened last, whether or not it did open.
    pub watched: String,
    /// Whether its salvage has been offered unasked, which happens once.
    pub offered: bool,
    pub offer: Option<Damaged>,
    /// The file to salvage, while the user says where to.
    salvaging: Option<PathBuf>,
    findings: Option<Findings>,
}

struct Findings {
    headline: String,
    lines: Vec<String>,
    /// The gallery, if it is still damaged.
    damaged: Option<PathBuf>,
}

impl Upkeep {
    pub fn new(ctx: &Context) -> Self {
        let ((sender, events), ctx) = (channel(), ctx.clone());
        let _listener = Listener::new(move |gallery, event| {
            _ = sender.send((gallery.to_owned(), event.clone()));
            ctx.request_repaint();
        });
        let (watched, offered, offer, salvaging, findings) = Default::default();
        Self { _listener, events, watched, offered, offer, salvaging, findings }
    }
}

pub fn menu(ui: &mut Ui, shell: &mut Shell) {
    let open = shell.source.current().filter(|open| open.is_file()).cloned();
    ui.add_enabled_ui(open.is_some(), |ui| {
        if ui.button("Check for damage").clicked()
            && let Some(gallery) = open.as_ref().map(|open| open.gallery.clone())
        {
            ui.close();
            let file = PathBuf::from(gallery.location());
            shell.upkeep.offered = true;
            let show =
                move |shell: &mut Shell, checkup| shell.show_checkup(checkup, file.clone(), file);
            shell.spawn_long("Checking the gallery", move |progress| gallery.check(progress), show);
        }
        if ui.button("Back up…").clicked()
            && let Some(open) = &open
        {
            ui.close();
            let today = jiff::Timestamp::now().strftime("%Y-%m-%d");
            shell.ask(BACKUP, Ask::New(named_after(open.gallery.location().as_ref(), today)));
        }
    });
    if ui.button("Salvage a damaged gallery…").clicked() {
        ui.close();
        shell.ask(CHOOSE, Ask::File(&[]));
    }
}

pub fn ask_for_case(shell: &mut Shell) {
    shell.ask(CHOOSE_CASE, Ask::File(&[casework::EXTENSION]));
}

fn named_after(gallery: &Path, ending: impl std::fmt::Display) -> String {
    format!("{}-{ending}.gallery", engine::formats::print_name(gallery))
}

impl Shell {
    pub(super) fn poll_upkeep(&mut self) {
        self.hear_gallery();
        if let Some(target) = self.chooser.answer(BACKUP)
            && let Some(gallery) = self.source.current().map(|open| open.gallery.clone())
        {
            let (file, copy) = (PathBuf::from(gallery.location()), target.clone());
            let show = |shell: &mut Self, checkup| shell.show_checkup(checkup, copy, file);
            self.spawn_long("Backing up", move |progress| gallery.backup(&target, progress), show);
        }
        let warning = |(Damaged::Gallery(file) | Damaged::Case(file)): &Damaged| {
            format!(
                "{} is damaged. A salvage copies all that is intact, and names what is lost. The \
                 damaged file is not changed.",
                file.display()
            )
        };
        let question = ("Salvage a damaged file", "Salvage…");
        let accepted = widgets::confirmed(&self.ctx, &mut self.upkeep.offer, question, warning);
        let chosen = self.chooser.answer(CHOOSE).or(self.show_findings()).map(Damaged::Gallery);
        match accepted.or(chosen).or(self.chooser.answer(CHOOSE_CASE).map(Damaged::Case)) {
            Some(Damaged::Gallery(file)) => {
                self.ask(SALVAGE, Ask::New(named_after(&file, "salvaged")));
                self.upkeep.salvaging = Some(file);
            }
            Some(Damaged::Case(file)) => {
                self.ask(SALVAGE_CASE, Ask::Folder);
                self.upkeep.salvaging = Some(file);
            }
            None => {}
        }
        if let Some(place) = self.chooser.answer(SALVAGE_CASE)
            && let Some(damaged) = self.upkeep.salvaging.take()
        {
            self.salvage_case(damaged, &place);
        }
        if let Some(target) = self.chooser.answer(SALVAGE)
            && let Some(damaged) = self.upkeep.salvaging.take()
        {
            self.salvage_gallery(damaged, target);
        }
    }

    fn hear_gallery(&mut self) {
        while let Ok((gallery, event)) = self.upkeep.events.try_recv() {
            match event {
                Event::Remark(_) => self.messages.info(format!("{gallery}: {event}")),
                _ if gallery != self.upkeep.watched => {}
                Event::Waiting | Event::Repaired(_) => {
                    self.messages.info(format!("{gallery}: {event}"))
                }
                Event::Survived(_) | Event::Failed => {
                    if !std::mem::replace(&mut self.upkeep.offered, true) {
                        self.upkeep.offer = Some(Damaged::Gallery(gallery.into()));
                    }
                }
            }
        }
    }

    fn salvage_gallery(&mut self, damaged: PathBuf, target: PathBuf) {
        let new = target.clone();
        let work = move |progress: &_| Gallery::salvage(&damaged, &target, progress);
        self.spawn_long("Salvaging the gallery", work, |shell, done| {
            let lost = done.lost.iter().map(|notice| format!("Lost {notice}"));
            let lines = lost.chain(done.warnings.iter().map(ToString::to_string)).collect();
            shell.tell_findings(format!("{}: {done}.", new.display()), lines);
            shell.messages.leave(&shell.ctx);
            shell.open_gallery(new);
        });
    }

    fn salvage_case(&mut self, damaged: PathBuf, place: &Path) {
        let folder = place.join(format!("{}-salvaged", engine::formats::print_name(&damaged)));
        let examiner = self.preferences.examiner.clone();
        let work = move |progress: &_| Case::salvage(&damaged, &folder, &[], &examiner, progress);
        self.spawn_long("Salvaging the case", work, |shell, done| {
            let lines = done.losses.in_words().iter().map(|loss| format!("Lost {loss}")).collect();
            shell.tell_findings(format!("{done}."), lines);
            shell.open(done.case.into_iter().collect());
        });
    }

    fn show_checkup(&mut self, checkup: Checkup, checked: PathBuf, gallery: PathBuf) {
        let lines: Vec<_> = checkup.damaged.iter().map(ToString::to_string).collect();
        let made = if checked == gallery { "" } else { "Backed up to " };
        let (headline, damaged) =
            (format!("{made}{}: {checkup}.", checked.display()), !lines.is_empty());
        self.upkeep.findings =
            Some(Findings { headline, lines, damaged: damaged.then_some(gallery) });
    }

    fn tell_findings(&mut self, headline: String, lines: Vec<String>) {
        self.upkeep.findings = Some(Findings { headline, lines, damaged: None });
    }

    /// Gives the damaged gallery if the user asks for its salvage.
    fn show_findings(&mut self) -> Option<PathBuf> {
        let Findings { headline, lines, damaged } = self.upkeep.findings.as_ref()?;
        let answer = widgets::dialog(&self.ctx, "Findings", |ui| {
            ui.label(widgets::strong(headline));
            ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                lines.iter().for_each(|line| _ = ui.label(line));
            });
            match damaged {
                Some(_) => widgets::confirm(ui, "Salvage…", true),
                None => {
                    ui.horizontal(|ui| widgets::trailing(ui, |ui| ui.button("Close").clicked()))
                        .inner
                }
            }
        });
        let closed = self.upkeep.findings.take_if(|_| answer != Some(false))?;
        closed.damaged.filter(|_| answer == Some(true))
    }
}
