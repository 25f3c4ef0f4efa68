//! The Lab's page on altered prints: where one looks altered, a Z-cut undone, and its search.

mod subject;

use std::sync::Arc;

use egui::{Grid, Ui};
use engine::formats;
use engine::gallery::{AlteredList, Error, SearchRequest};
use engine::pattern::alteration::{Reading, ZCut};
use engine::print::Print;
use engine::synth::Alteration;
use subject::{Layer, Origin, Subject};

use super::controls::slider;
use super::{Bench, Live};
use crate::app::kit::theme::ink;
use crate::app::kit::{Ask, Drag, Job, Picture, Viewer, apart, widgets};
use crate::app::restoration::{self, Cuts};
use crate::app::{Shell, source};

const OPEN: &str = "Choose a rolled or plain print";

#[derive(Default)]
pub struct Altered {
    origin: Origin,
    subject: Live<Origin, Arc<Subject>>,
    layer: Layer,
    cuts: Cuts,
    restored: Live<(Origin, ZCut), (Print, Picture)>,
    viewers: [Viewer; 2],
    search: Job<Result<AlteredList, Error>>,
    /// The cut that was searched, and the list once it is there.
    found: Option<(Option<ZCut>, Option<AlteredList>)>,
}

impl Bench for Altered {
    fn question(&self) -> &'static str {
        "Have these ridges been changed?"
    }

    fn controls(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.choose_print(ui, shell);
        let Some(subject) = self.subject.latest().cloned().filter(|_| !self.subject.is_running())
        else {
            return;
        };
        widgets::section(ui, "Signs of change");
        let layers = [
            (Layer::Heat, "Where skin looks changed"),
            (Layer::Error, "Yoon's broken flow"),
            (Layer::Density, "Yoon's crowded minutiae"),
            (Layer::None, "None"),
        ];
        widgets::choice(ui, "Map", &mut self.layer, layers);

        widgets::section(ui, "Z-cut");
        ui.horizontal(|ui| {
            if ui.button("Mark the cuts").clicked() {
                self.cuts.begin();
                // A map would hide the scars.
                self.layer = Layer::None;
            }
            if ui.add_enabled(self.cuts.is_in_use(), egui::Button::new("Clear the cuts")).clicked()
            {
                self.cuts = Cuts::default();
            }
        });
        if let Some((print, _)) = self.restored.latest().filter(|_| self.cuts.cut.is_some())
            && ui.button("Export the restored image…").clicked()
        {
            let print = print.clone();
            shell.export(&format!("{}.png", print.name), move |path| {
                formats::write_image(path, &print.pixels, print.scale.map(|scale| scale.ppi))
            });
        }
        self.search(ui, shell, subject);
    }

    fn results(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let ppi = shell.ppi;
        let subject = self
            .subject
            .follow(ui, &self.origin, move |origin, _| Subject::open(origin, ppi).map(Arc::new))
            .cloned();
        self.subject.status(ui, "Reading");
        let Some(subject) = subject else { return };
        super::findings::answer(ui, &subject.answer);
        if self.cuts.is_in_use() {
            shell.hint(restoration::INSTRUCTION);
        }
        ui.columns_const(|[left, right]| {
            let drag = if self.cuts.is_in_use() { Drag::Tool } else { Drag::Pans };
            let canvas = self.viewers[0].show(left, "The print as taken", &subject.picture, drag);
            subject
                .layers
                .get(self.layer as usize)
                .into_iter()
                .for_each(|layer| canvas.flat().picture(layer, 0.6));
            let generated = matches!(self.origin, Origin::Generated { .. });
            let reshaped = subject.picture.flattening().notice().map(|it| (it, ink::ORANGE));
            canvas.badges(
                generated.then_some(("Generated print", ink::SKY)).into_iter().chain(reshaped),
            );
            self.cuts.ui(&canvas);
            self.show_restored(right, subject);
        });
    }
}

impl Altered {
    fn choose_print(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::section(ui, "Print");
        let mut origin = self.origin.clone();
        if ui.radio(matches!(origin, Origin::Generated { .. }), "A practice finger").clicked() {
            origin = Origin::default();
        }
        if let Origin::Generated { kind, number } = &mut origin {
            let kinds = Alteration::ALL.map(|kind| (Some(kind), kind.title()));
            widgets::choice(ui, "Skin", kind, [(None, "Natural")].into_iter().chain(kinds));
            slider(ui, "Finger", number, 1..=20);
        }
        if ui.button("Open a print…").clicked() {
            shell.ask(OPEN, Ask::File(formats::EXTENSIONS));
        }
        let origin = shell.chooser.answer(OPEN).map_or(origin, Origin::File);
        if origin != self.origin {
            *self = Self { origin, layer: self.layer, ..Self::default() };
        }
    }

    fn show_restored(&mut self, ui: &mut Ui, subject: Arc<Subject>) {
        let Some(cut) = self.cuts.cut else {
            widgets::caption(ui, "Mark the cuts of a Z, and its flaps are put back here.");
            return;
        };
        self.restored.follow(ui, &(self.origin.clone(), cut), move |(_, cut), _| {
            cut.restore(&subject.print, &subject.markup)
                .map(|(print, _)| (print.clone(), Picture::new(&print.pixels)))
        });
        if self.restored.has_failed() {
            return self.restored.status(ui, "Restoring");
        }
        let Some((_, picture)) = self.restored.latest() else { return };
        let [left, right] = &mut self.viewers;
        right.set_view(left.view);
        let canvas = right.show(ui, "The restored print", picture, Drag::Pans);
        canvas.badges([(restoration::AID, ink::ORANGE)]);
        if right.moved() {
            left.set_view(right.view);
        }
    }

    fn search(&mut self, ui: &mut Ui, shell: &mut Shell, subject: Arc<Subject>) {
        widgets::section(ui, "Search");
        source::menu(ui, shell);
        let cut = self.cuts.cut;
        if self.found.take_if(|(searched, _)| *searched != cut).is_some() {
            self.search = Job::default();
        }
        if let Some(result) =
            self.search.poll().filter(|result| !matches!(result, Err(Error::Cancelled(_))))
        {
            self.found = Some((cut, shell.messages.report(result)));
        }
        let gallery = shell.gallery().cloned();
        if self.search.is_running() {
            widgets::progress(ui, "Searching", self.search.progress());
        } else if widgets::primary(ui, "Search every reading", gallery.is_some()).clicked()
            && let Some(gallery) = gallery
        {
            self.found = Some((cut, None));
            self.search.start(ui, move |progress| {
                let readings = Reading::all_of(
                    (&subject.print, &subject.markup),
                    Some(&subject.finding),
                    cut.as_ref(),
                );
                let readings = readings.map_err(|cause| Error::Invalid(cause.to_string()))?;
                apart(|| gallery.search_altered(&readings, &SearchRequest::default(), progress))
            });
        }
        if let Some((_, Some(found))) = &self.found {
            candidates(ui, found);
        }
    }
}

fn candidates(ui: &mut Ui, found: &AlteredList) {
    widgets::caption(ui, found.fused.provenance());
    widgets::caption(
        ui,
        "By highest rank. The columns are the ranks when whole, masked and restored.",
    );
    Grid::new("Candidates of the altered print")
        .striped(true)
        .min_col_width(16.0)
        .max_col_width(110.0)
        .show(ui, |ui| {
            for candidate in &found.fused.candidates {
                ui.add(
                    egui::Label::new(format!("{}. {}", candidate.rank, candidate.entry.name))
                        .truncate(),
                );
                ui.label(format!("{:.1}", candidate.score));
                for reading in Reading::ALL {
                    ui.weak(
                        found.rank(reading, candidate).map_or("-".into(), |rank| rank.to_string()),
                    );
                }
                ui.end_row();
            }
        });
}
