//! Boxing and labelling the fingers on a scanned ten-print card.

use std::path::PathBuf;

use casework::{Browsed, Command, Digest};
use egui::{Panel, PointerButton, Ui};
use engine::formats;
use engine::gallery::{Details, FingerBox, Submission};
use engine::geometry::{Bounds, Point, Polygon};
use engine::print::Position;

use super::enrol::given_scale;
use crate::app::Shell;
use crate::app::kit::theme::ink;
use crate::app::kit::{Ask, Canvas, Drag, Icon, Job, Picture, Viewer, widgets};

const CHOOSE_CARD: &str = "Choose a scanned card";
/// The ten rolled fingers and the two plain thumbs.
fn positions() -> impl Iterator<Item = Position> {
    Position::all().filter(|position| position.code() <= 12)
}

pub fn menu(ui: &mut Ui, shell: &mut Shell) {
    if ui.button("Enrol a scanned card…").clicked() {
        shell.ask(CHOOSE_CARD, Ask::File(formats::EXTENSIONS));
    }
}

struct Draft {
    path: PathBuf,
    /// The card as the journal names it.
    seen: Browsed,
    picture: Picture,
    stated_ppi: Option<f32>,
    given_ppi: Option<f32>,
    subject: Option<String>,
    boxes: Vec<FingerBox>,
    /// The finger that the next box is for.
    finger: Position,
    viewer: Viewer,
    /// The corners of the box being dragged out.
    corners: Option<[Point; 2]>,
}

#[derive(Default)]
pub struct Card {
    reading: Job<Result<Draft, formats::Error>>,
    draft: Option<Draft>,
}

impl Card {
    /// Whether a card is being boxed. It then takes the whole page.
    pub fn poll(&mut self, shell: &mut Shell) -> bool {
        if let Some(path) = shell.chooser.answer(CHOOSE_CARD) {
            let given_ppi = shell.ppi;
            self.reading.start(&shell.ctx, move |_| {
                let (print, _) = formats::load_print(&path, None)?;
                let (picture, stated_ppi) =
                    (Picture::new(&print.pixels), print.scale.map(|scale| scale.ppi));
                let (subject, boxes, viewer, corners) = Default::default();
                let sha256 = Digest::of(&formats::read_file(&path)?).to_string();
                let card = Some((formats::print_name(&path), sha256));
                Ok(Draft {
                    path,
                    seen: Browsed { gallery: "the boxing of a card".into(), print: card },
                    picture,
                    stated_ppi,
                    given_ppi,
                    subject,
                    boxes,
                    finger: Position::RIGHT_THUMB,
                    viewer,
                    corners,
                })
            });
        }
        if let Some(draft) = self.reading.poll() {
            self.draft = shell.messages.report(draft);
        }
        self.draft.is_some()
    }

    /// Gives the card once the user enrols it.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) -> Option<Submission> {
        let draft = self.draft.as_mut()?;
        let decision = widgets::side_panel(ui, Panel::right("card"), 300.0, |ui| {
            widgets::scrolling(ui, |ui| draft.form(ui))
        });
        widgets::centre(ui, 0, |ui| {
            if !super::unanalysed(shell).is_empty() {
                return widgets::empty_state(ui, Icon::Eye, "The card is an exemplar", "", |ui| {
                    super::veil(ui, shell)
                });
            }
            if !shell.apply(Command::Browse(draft.seen.clone())) {
                return;
            }
            let canvas = draft.viewer.show(ui, "Card", &draft.picture, Drag::Tool);
            draft.draw_boxes(&canvas);
        });
        shell.hint(format!(
            "Drag a box around the {}, or choose another finger on the right.",
            draft.finger
        ));
        let confirmed = decision?;
        let Draft { path, given_ppi, subject, boxes, .. } = self.draft.take()?;
        ui.request_repaint();
        confirmed.then(|| Submission {
            details: Details { subject, finger: None },
            ppi: given_ppi,
            boxes,
            ..Submission::file(path)
        })
    }
}

impl Draft {
    /// `Some` once the user has enrolled or cancelled.
    fn form(&mut self, ui: &mut Ui) -> Option<bool> {
        ui.heading(formats::print_name(&self.path));
        widgets::optional_text(ui, "Subject", &mut self.subject);
        match self.stated_ppi {
            Some(ppi) => widgets::fact(ui, "Scale", format!("{ppi:.0} ppi, from the file")),
            None => given_scale(ui, &mut self.given_ppi, "Give the scale"),
        }
        widgets::section(ui, "Fingers");
        for finger in positions() {
            ui.horizontal(|ui| {
                let name = finger.to_string();
                ui.radio_value(&mut self.finger, finger, format!("{}  {name}", finger.code()));
                if self.boxes.iter().any(|boxed| boxed.finger == finger)
                    && widgets::trailing(ui, |ui| {
                        ui.small_button("Clear").accessible_name(format!("Clear {name}")).clicked()
                    })
                {
                    self.boxes.retain(|boxed| boxed.finger != finger);
                }
            });
        }
        ui.add_space(8.0);
        let ready = !self.boxes.is_empty() && self.stated_ppi.or(self.given_ppi).is_some();
        let buttons = |ui: &mut Ui| {
            let cancelled = ui.button("Cancel").clicked().then_some(false);
            widgets::trailing(ui, |ui| {
                widgets::primary(ui, "Enrol the boxed fingers", ready).clicked().then_some(true)
            })
            .or(cancelled)
        };
        ui.horizontal(buttons).inner
    }

    fn draw_boxes(&mut self, canvas: &Canvas) {
        let (response, sheet) = (&canvas.response, self.picture.bounds().max);
        let on_card = |at: Point| Point::new(at.x.clamp(0.0, sheet.x), at.y.clamp(0.0, sheet.y));
        let pressed = response
            .ctx
            .input(|input| input.pointer.press_origin())
            .map(|at| canvas.transform.to_image(at));
        let mut finished = None;
        if response.dragged_by(PointerButton::Primary) {
            let from = self.corners.map(|corners| corners[0]).or(pressed);
            self.corners = from.zip(canvas.pointer()).map(|(from, to)| [from, to].map(on_card));
        } else if response.clicked() && response.interact_pointer_pos().is_none() {
            // From the keyboard, the box is whatever the pane shows.
            finished = Some(
                [response.rect.min, response.rect.max]
                    .map(|at| on_card(canvas.transform.to_image(at))),
            );
        } else {
            finished = self.corners.take();
        }
        if let Some(bounds) = finished
            .and_then(Bounds::around)
            .filter(|bounds| bounds.size().x.min(bounds.size().y) >= 32.0)
        {
            self.boxes.retain(|boxed| boxed.finger != self.finger);
            self.boxes.push(FingerBox { bounds, finger: self.finger });
            self.finger = positions().find(|&next| next > self.finger).unwrap_or(self.finger);
            response.ctx.request_repaint();
        }
        let dragged =
            self.corners.and_then(Bounds::around).map(|bounds| (bounds, self.finger, ink::YELLOW));
        for (Bounds { min, max }, finger, colour) in
            self.boxes.iter().map(|boxed| (boxed.bounds, boxed.finger, ink::SKY)).chain(dragged)
        {
            let lower_left = Point::new(min.x, max.y);
            canvas.outline(&Polygon(vec![min, Point::new(max.x, min.y), max, lower_left]), colour);
            canvas.label(lower_left, &finger.to_string(), colour);
        }
    }
}
