//! One trainee's attempt at one exercise: the chosen print beside the true mate, and the comments.

use casework::{Command, Digest, MarkId, Pane, Paper, Spread, Topic, Work, report};
use egui::{Color32, Label, Panel, RichText, Ui, UiBuilder};
use engine::geometry::Rigid;

use crate::app::Shell;
use crate::app::acev::{SecondLook, paint_markup, text_area};
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, Drag, View, Viewer, widgets};

#[derive(Default)]
pub struct AttemptView {
    shows_markup: bool,
    look: SecondLook,
    viewers: [Viewer; 3],
    /// The mark's view, once the trainer has moved it, and whose attempt it is of.
    moved: Option<((MarkId, Digest), View)>,
}

impl AttemptView {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, paper: &Paper, mark: MarkId) {
        let Some(attempt) = paper.attempts.get(&mark) else { return };
        let (case, grade) = (shell.case.clone(), &attempt.grade);
        let work = &case.returned[attempt.work];
        widgets::toolbar(ui, "attempt", |ui| {
            ui.label(widgets::strong(format!("{}, {}", paper.trainee, case.class_name(mark))));
            grade.minutiae.map(|overlap| ui.weak(format!("Minutiae: {overlap}")));
            widgets::trailing(ui, |ui| {
                if ui
                    .button("This debrief…")
                    .on_hover_text("A PDF for this trainee alone")
                    .clicked()
                {
                    let (name, paper) = (report::debrief_file_name(&case, paper), paper.clone());
                    shell.export_from_case(None, &name, move |case| {
                        report::debrief_pdf(case, &paper)
                    });
                }
                ui.selectable_value(&mut self.shows_markup, true, "Both analyses");
                ui.selectable_value(&mut self.shows_markup, false, "Prints");
            });
        });
        let frame = egui::Frame::new().fill(theme::palette(ui).panel).inner_margin(8);
        Panel::bottom("comments").resizable(false).frame(frame).show(ui, |ui| {
            if !grade.remarks.is_empty() {
                let text = RichText::new(grade.remarks.join(" ")).color(theme::palette(ui).warning);
                ui.add(Label::new(text).wrap());
            }
            let topics = [
                (format!("To {}, on this exercise", paper.trainee), paper.topic(Some(mark))),
                (
                    "To the class, on this exercise".into(),
                    Topic { exercise: Some(mark), paper: None },
                ),
                (format!("To {}, on the whole set", paper.trainee), paper.topic(None)),
            ];
            ui.columns(topics.len(), |columns| {
                for (ui, (caption, topic)) in columns.iter_mut().zip(topics) {
                    let text = case.comment(&topic);
                    text_area(ui, shell, (&caption, topic.clone()), text, move |_, text| {
                        Some(Command::Comment(topic.clone(), text))
                    });
                }
            });
        });
        widgets::centre(ui, 0, |ui| match case.spread(work).filter(|_| !self.shows_markup) {
            Some(spread) => self.prints(ui, shell, (work, &paper.id), &spread),
            None => self.look.ui(ui, shell, work, true),
        });
    }

    /// Panes side by side that move together.
    fn prints(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        (work, paper): (&Work, &Digest),
        spread: &Spread,
    ) {
        let (area, mark) = (ui.available_rect_before_wrap(), &spread.panes[0]);
        let size = egui::vec2(area.width() / spread.panes.len() as f32, area.height());
        let subject = (work.mark, paper.clone());
        self.moved.take_if(|moved| moved.0 != subject);
        let view = self.moved.as_ref().map(|moved| moved.1).unwrap_or(View {
            centre: mark.centre,
            zoom: size.min_elem() / (spread.inches * mark.ppi),
            rotation: mark.rotation.to_radians(),
            mirrored: false,
        });
        for (index, (pane, viewer)) in spread.panes.iter().zip(&mut self.viewers).enumerate() {
            let rect =
                egui::Rect::from_min_size(area.min + egui::vec2(size.x * index as f32, 0.0), size);
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect.shrink(1.0)));
            let Some(picture) = shell.picture(pane.print) else {
                shell.await_picture(ui, pane.print);
                continue;
            };
            viewer.set_view(across(view, mark, pane));
            let canvas = viewer.show(ui, &pane.title, &picture, Drag::Pans);
            if viewer.moved() {
                self.moved = Some((subject.clone(), across(viewer.view, pane, mark)));
            }
            if index == 0 {
                let trainers = &shell.case.marks[work.mark.0].markup().minutiae;
                trainers.iter().for_each(|each| canvas.faded(0.6).ring(each.at, 9.0, ink::SKY));
                paint_markup(&canvas, &work.findings.markup, |minutia| work.gyro(minutia));
                canvas.scale_bar(pane.ppi);
            }
            paint_pairs(&canvas, pane);
        }
    }
}

/// A view of one pane as it is in another.
fn across(view: View, from: &Pane, to: &Pane) -> View {
    let (scale, turn) = (to.ppi / from.ppi, (from.rotation - to.rotation).to_radians());
    view.linked(scale, Rigid::pinning(from.centre * scale, to.centre, turn))
}

fn paint_pairs(canvas: &Canvas, pane: &Pane) {
    let numbered =
        (1..).zip(&pane.pairs).map(|(number, &at)| (at, format!("{number}"), Color32::WHITE));
    pane.pairs.iter().for_each(|&at| canvas.dot(at, 2.5, Color32::WHITE));
    canvas.labels(&numbered.collect::<Vec<_>>());
    let notes = pane.notes.iter().map(|note| (note.as_str(), ink::YELLOW));
    canvas.badges([(pane.title.as_str(), Color32::WHITE)].into_iter().chain(notes));
}
