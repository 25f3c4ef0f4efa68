//! A scanned card on its way into the gallery, or one that is there: its boxes, found and confirmed.

use std::path::PathBuf;

use casework::{Browsed, Command, Digest};
use egui::{Panel, Ui};
use engine::analysis::Exemplar;
use engine::cards::Split;
use engine::formats;
use engine::gallery::{Details, Entry, Error, FingerBox, Gallery, Submission};
use engine::print::{Markup, Print, Scale, ScaleSource};

use super::enrol::given_scale;
use crate::app::Shell;
use crate::app::boxes::{self, Boxes};
use crate::app::kit::{self, Ask, Job, Lazy, Picture, theme, widgets};

const CHOOSE_CARD: &str = "Choose a scanned card";

pub fn menu(ui: &mut Ui, shell: &mut Shell) {
    if ui.button("Enrol a scanned card…").clicked() {
        shell.ask(CHOOSE_CARD, Ask::File(formats::EXTENSIONS));
    }
}

struct Draft {
    /// The card as the journal names it.
    seen: Browsed,
    picture: Picture,
    boxes: Boxes,
    origin: Origin,
}

enum Origin {
    File(Box<Scan>),
    Enrolled(Gallery, Entry),
}

struct Scan {
    path: PathBuf,
    print: Print,
    markup: Markup,
    given_ppi: Option<f32>,
    details: Details,
    split: Lazy<(Option<f32>, Option<engine::print::Position>), Result<Split, String>>,
    /// The split whose boxes were last put on the card.
    taken: Option<Split>,
}

#[derive(Default)]
pub struct Card {
    reading: Job<Result<Draft, Error>>,
    draft: Option<Draft>,
}

impl Card {
    /// Opens a print of the gallery.
    pub fn check(&mut self, shell: &Shell, gallery: &Gallery, entry: &Entry) {
        let (gallery, entry) = (gallery.clone(), entry.clone());
        self.reading.start(&shell.ctx, move |_| {
            Ok(Draft {
                seen: Browsed {
                    gallery: gallery.location().into(),
                    print: Some((entry.name.clone(), entry.sha256.clone())),
                },
                picture: Picture::new(&gallery.print(entry.id)?.pixels),
                boxes: Boxes::new(gallery.segments(entry.id)?),
                origin: Origin::Enrolled(gallery, entry),
            })
        });
    }

    /// Whether a card is open. It then takes the whole page.
    pub fn poll(&mut self, shell: &mut Shell) -> bool {
        if let Some(path) = shell.chooser.answer(CHOOSE_CARD) {
            let given_ppi = shell.ppi;
            self.reading.start(&shell.ctx, move |_| {
                let (print, markup) = formats::load_print(&path, None)?;
                let card = Some((
                    formats::print_name(&path),
                    Digest::of(&formats::read_file(&path)?).to_string(),
                ));
                let (details, split, taken) = Default::default();
                Ok(Draft {
                    seen: Browsed { gallery: "the boxing of a card".into(), print: card },
                    picture: Picture::new(&print.pixels),
                    boxes: Boxes::default(),
                    origin: Origin::File(Box::new(Scan {
                        path,
                        print,
                        markup,
                        given_ppi,
                        details,
                        split,
                        taken,
                    })),
                })
            });
        }
        if let Some(draft) = self.reading.poll() {
            self.draft = shell.messages.report(draft);
        }
        self.draft.is_some()
    }

    /// Gives a scanned card once the user enrols it.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) -> Option<Submission> {
        let Draft { seen, picture, boxes, origin } = self.draft.as_mut()?;
        let mut apart = false;
        let decision = widgets::side_panel(ui, Panel::right("card"), boxes::PANEL, |ui| {
            let is_checked = boxes::is_visible(shell) && !boxes.segments.is_empty();
            let decision = match origin {
                Origin::Enrolled(..) => {
                    boxes::decision(ui, "Confirm the boxes", is_checked, |_| ())
                }
                Origin::File(scan) => {
                    let ready = is_checked && scan.scale().is_some();
                    boxes::decision(ui, "Enrol the card", ready, |ui| {
                        let button =
                            ui.add_enabled(ready, egui::Button::new("Enrol the boxed fingers"));
                        apart = button
                            .on_hover_text(
                                "Each rolled finger and plain thumb becomes a print of its own",
                            )
                            .clicked();
                    })
                }
            };
            widgets::scrolling(ui, |ui| {
                match origin {
                    Origin::Enrolled(_, entry) => _ = ui.heading(&entry.name),
                    Origin::File(scan) => scan.form(ui, boxes),
                }
                boxes.form(ui);
            });
            decision
        });
        widgets::centre(ui, 0, |ui| {
            if boxes::is_shown(ui, shell) && shell.apply(Command::Browse(seen.clone())) {
                boxes.pane(ui, shell, picture);
            }
        });
        let confirmed = decision.or(apart.then_some(true))?;
        ui.request_repaint();
        let Draft { boxes: Boxes { segments, .. }, origin, .. } =
            self.draft.take().filter(|_| confirmed)?;
        match origin {
            Origin::File(scan) => {
                let card = Submission {
                    details: scan.details,
                    ppi: scan.given_ppi,
                    ..Submission::file(scan.path)
                };
                Some(match apart {
                    true => Submission {
                        boxes: FingerBox::of_segments(&segments),
                        details: Details { finger: None, ..card.details.clone() },
                        ..card
                    },
                    false => Submission { segments, ..card },
                })
            }
            Origin::Enrolled(gallery, Entry { id, name, .. }) => {
                super::details::change(shell, "Saving the boxes", move || {
                    match gallery.set_segments(id, &segments)? {
                        None => Ok(format!("Saved the boxes of {name}.")),
                        Some(warning) => Err(Error::Invalid(format!(
                            "Saved the boxes of {name}, but: {warning}"
                        ))),
                    }
                });
                None
            }
        }
    }
}

impl Scan {
    fn scale(&self) -> Option<Scale> {
        self.print
            .scale_with(&self.markup)
            .or_else(|| Scale::new(self.given_ppi?, ScaleSource::Given))
    }

    fn form(&mut self, ui: &mut Ui, boxes: &mut Boxes) {
        ui.heading(formats::print_name(&self.path));
        super::details::fields(ui, &mut self.details);
        match self.print.scale_with(&self.markup) {
            Some(Scale { ppi, .. }) => {
                widgets::fact(ui, "Scale", format!("{ppi:.0} ppi, from the file"))
            }
            None => given_scale(ui, &mut self.given_ppi, "Give the scale"),
        }
        let (Some(scale), stated) = (self.scale(), self.details.finger) else { return };
        let find = || {
            let (print, markup) =
                (Print { scale: Some(scale), ..self.print.clone() }, self.markup.clone());
            move || {
                let split = kit::apart(|| {
                    Exemplar::read(&print, &markup)
                        .map(|read| Split::of(&read, scale.zoom(), stated))
                });
                split.map_err(|cause| cause.to_string())
            }
        };
        let warning = theme::palette(ui).warning;
        match self.split.get(ui, (Some(scale.ppi), stated), find) {
            None => _ = ui.horizontal(|ui| (widgets::spinner(ui), ui.weak("Finding the fingers…"))),
            Some(Err(cause)) => widgets::notice(ui, warning, cause),
            Some(Ok(split)) => {
                // Boxes that the examiner has touched are never replaced.
                let is_untouched =
                    boxes.segments == self.taken.as_ref().map_or(&[][..], |old| &old.segments);
                if is_untouched && self.taken.as_ref() != Some(split) {
                    (*boxes, self.taken) =
                        (Boxes::new(split.segments.clone()), Some(split.clone()));
                }
                split.remarks.iter().for_each(|remark| widgets::notice(ui, warning, remark));
                if split.segments.is_empty() {
                    widgets::caption(ui, "No fingers were told apart. Drag a box around each.");
                }
            }
        }
    }
}
