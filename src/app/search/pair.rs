//! The latent and a candidate side by side, at one physical scale, neither as synthesised ridges.

use casework::{Command, MarkId};
use egui::{Color32, Key, Ui, vec2};
use engine::geometry::{Point, Rigid};
use engine::matching::{SearchOptions, Similarity};
use engine::print::{Markup, Minutia};

use crate::app::darkroom::Look;
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, Drag, Icon, Lazy, View, Viewer, keys, widgets};
use crate::app::{Page, Shell, acev};

type Subject = (String, MarkId, Option<MarkId>);

#[derive(Default)]
pub struct Pair {
    subject: Option<Subject>,
    /// The candidate has not been drawn yet.
    is_new: bool,
    latent: Viewer,
    candidate: Viewer,
    /// The mark for which the examiner asked to see the software's correspondences.
    wanted_for: Option<(String, MarkId)>,
    /// The pair whose correspondences the journal last noted.
    recorded: Option<Subject>,
    comparison: Lazy<(Option<Subject>, Markup, SearchOptions), Result<Similarity, String>>,
}

impl Pair {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, mark: MarkId, candidate: Option<MarkId>) {
        let Ok(latent) = shell.case.mark(mark).cloned() else { return };
        let subject = (shell.case.id.clone(), mark, candidate);
        if self.subject.as_ref().is_none_or(|shown| (&shown.0, shown.1) != (&subject.0, mark)) {
            (self.latent, self.candidate) = Default::default();
            self.latent.fit(acev::extent(&shell.case, &latent));
        }
        self.is_new |= self.subject.replace(subject.clone()) != Some(subject);
        let comparison = self.controls(ui, shell, mark, candidate);

        // Analysis pixels to one of each image's.
        let zoom = |id| shell.scale(id).map_or(1.0, |scale| scale.zoom());
        let (latent_zoom, candidate_zoom) = (zoom(mark), candidate.map_or(1.0, zoom));
        self.latent.view = acev::oriented(self.latent.view, &latent.adjustments);
        ui.spacing_mut().item_spacing.x = 2.0;
        // Columns fill all of their parent, and would cover the row of controls.
        let panes = egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap());
        ui.new_child(panes).columns_const(|[left, right]| {
            let Some(picture) = shell.picture(mark) else { return shell.await_picture(left, mark) };
            let latent_canvas = self.latent.show(left, "Latent", &picture, Drag::Pans);
            latent_canvas.faded(0.6).outline(&latent.markup().roi, ink::YELLOW);
            caption(&latent_canvas, shell, mark, None);
            let Some((id, picture)) = candidate.and_then(|id| Some((id, shell.picture(id)?)))
            else {
                right.painter().rect_filled(right.max_rect(), 0, theme::palette(right).well);
                if let Some(id) = candidate {
                    return shell.await_picture(right, id);
                }
                return widgets::empty_state(
                    right,
                    Icon::Eye,
                    "No candidate chosen",
                    "The case records each one that you look at.",
                    |_| (),
                );
            };

            let scale = latent_zoom / candidate_zoom;
            let own = self.candidate.view;
            let view = match &comparison {
                Some(comparison) => {
                    let centre = latent_canvas.transform.flattening().flat(self.latent.view.centre);
                    let flat = View { centre, ..self.latent.view };
                    let flat = aligned(flat, comparison, scale, candidate_zoom);
                    View { centre: picture.flattening().original(flat.centre), ..flat }
                }
                None => {
                    let skin = acev::extent(&shell.case, &shell.case.marks[id.0]);
                    let centre =
                        if std::mem::take(&mut self.is_new) { skin.centre() } else { own.centre };
                    View { centre, zoom: self.latent.view.zoom / scale, ..View::default() }
                }
            };
            self.candidate.set_view(view);
            let canvas = self.candidate.show(right, "Candidate", &picture, Drag::Pans);
            if self.candidate.moved() {
                let moved = self.candidate.view;
                self.latent.set_view(View { zoom: moved.zoom * scale, ..self.latent.view });
                if comparison.is_some() {
                    let middle = canvas.response.rect.center();
                    self.latent.pan(canvas.transform.to_screen(view.centre) - middle);
                }
            }
            if let Some(comparison) = &comparison {
                correspondences(
                    [
                        &latent_canvas.in_pixels_of(latent_zoom),
                        &canvas.in_pixels_of(candidate_zoom),
                    ],
                    comparison,
                );
            }
            let turned = (view.rotation.to_degrees() + 180.0).rem_euclid(360.0) - 180.0;
            let how = if view.mirrored { "mirrored and turned" } else { "turned" };
            caption(
                &canvas,
                shell,
                id,
                comparison.map(|_| format!("Aligned by the software: {how} {turned:.0}°")),
            );
        });
    }

    /// The row under the panes. Gives the correspondences once they are wanted and ready.
    fn controls(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        mark: MarkId,
        candidate: Option<MarkId>,
    ) -> Option<Similarity> {
        let row = |ui: &mut Ui| {
            let against = candidate?;
            let key = Some((shell.case.id.clone(), mark));
            let mut wanted = (self.wanted_for == key) ^ keys::pressed(ui, Key::P);
            let tick = egui::Checkbox::new(&mut wanted, "Correspondences");
            ui.add_enabled(!shell.case.withholds_help(mark), tick).on_disabled_hover_text("Decide the mark's value first").on_hover_text("Align the candidate and show the software's pairings. The case records that you asked  (P)");
            wanted &= !shell.case.withholds_help(mark);
            self.recorded.take_if(|_| !wanted);
            self.wanted_for = key.filter(|_| wanted);
            let outcome = wanted.then(|| self.compare(shell, mark, against)).flatten();
            match &outcome {
                Some(Ok(comparison)) => {
                    if self.recorded != self.subject {
                        self.recorded.clone_from(&self.subject);
                        shell.apply(Command::ShowPairings { mark, against });
                    }
                    let under = hypothesis_name(shell, comparison.hypothesis);
                    ui.weak(format!("{} pairs of minutiae, under {under}", comparison.pairs.len()));
                }
                Some(Err(cause)) => _ = ui.weak(cause),
                None if wanted => widgets::spinner(ui),
                None => {}
            }
            widgets::trailing(ui, |ui| {
                if widgets::primary(ui, "Compare this candidate", true).on_hover_text("C").clicked()
                    || keys::pressed(ui, Key::C)
                {
                    shell.go(Page::Compare);
                }
            });
            outcome?.ok()
        };
        widgets::footer(ui, "pair", row)
    }

    fn compare(
        &mut self,
        shell: &mut Shell,
        mark: MarkId,
        against: MarkId,
    ) -> Option<Result<Similarity, String>> {
        let analysis = shell.analysis();
        if analysis.is_none() && !shell.is_imageless(mark) {
            return Some(Err(shell.workbench.current()?.err()?.to_string()));
        }
        let markup = shell.case.mark(mark).ok()?.markup();
        let key = (self.subject.clone(), markup.clone(), shell.request.options.clone());
        let prepare = || {
            let (case, request) = (shell.case.clone(), shell.request.clone());
            let compare = move || -> Result<_, casework::Error> {
                let template = case.template(against)?;
                let query = case.query(mark, &request, analysis, &Default::default())?;
                let mut found = query.probe.compare(&template);
                case.keep_supported([mark, against], &mut found.pairs)?;
                Ok(found)
            };
            move || compare().map_err(|error| error.to_string())
        };
        self.comparison.get(&shell.ctx, key, prepare).cloned()
    }
}

/// The candidate's view that shows the same skin as the latent's.
fn aligned(latent: View, comparison: &Similarity, scale: f32, candidate_zoom: f32) -> View {
    let pose = Rigid { shift: comparison.pose.shift * candidate_zoom.recip(), ..comparison.pose };
    // A mirrored comparison's pose starts from the latent with x negated.
    let flipped = View {
        centre: Point::new(-latent.centre.x, latent.centre.y),
        mirrored: !latent.mirrored,
        ..latent
    };
    if comparison.mirrored { flipped } else { latent }.linked(scale, pose)
}

/// Numbers each pair on both prints, and joins the one under the pointer.
fn correspondences(canvases: [&Canvas; 2], comparison: &Similarity) {
    let sides = |pair: &(Minutia, Minutia)| [(canvases[0], pair.0), (canvases[1], pair.1)];
    let is_hovered = |(canvas, minutia): (&Canvas, Minutia)| {
        canvas
            .response
            .hover_pos()
            .is_some_and(|pointer| canvas.transform.to_screen(minutia.at).distance(pointer) < 10.0)
    };
    let hovered = comparison.pairs.iter().position(|pair| sides(pair).into_iter().any(is_hovered));
    for (index, pair) in comparison.pairs.iter().enumerate() {
        let colour = if hovered == Some(index) { ink::YELLOW } else { ink::SKY };
        for (canvas, minutia) in sides(pair) {
            canvas.minutia(&minutia, colour);
            if comparison.pairs.len() <= 30 || hovered == Some(index) {
                canvas.number(&minutia, index + 1, colour);
            }
        }
        if hovered == Some(index) {
            let ends = sides(pair).map(|(canvas, minutia)| canvas.transform.to_screen(minutia.at));
            let mut painter = canvases[1].painter.clone();
            painter.set_clip_rect(
                canvases[0].response.rect.union(canvases[1].response.rect).shrink2(vec2(1.0, 1.0)),
            );
            painter.line_segment(ends, (1.2, colour));
        }
    }
}

fn caption(canvas: &Canvas, shell: &Shell, id: MarkId, alignment: Option<String>) {
    let Ok(mark) = shell.case.mark(id) else { return };
    let mut look = Look::of(mark);
    if mark.exemplar.is_some() {
        look.adjustments = Default::default();
    }
    let mut badges = vec![(shell.case.name(shell.mark.unwrap_or(id), id), Color32::WHITE)];
    badges.extend(alignment.map(|text| (text, ink::YELLOW)));
    badges.extend(look.badges(canvas.transform.flattening(), mark.processed.is_some()));
    canvas.badges(badges.iter().map(|(text, colour)| (text.as_str(), *colour)));
    if let Some(scale) = shell.scale(id) {
        canvas.scale_bar(scale.ppi);
    }
}

/// As the strip of Analyse knows it.
fn hypothesis_name(shell: &Shell, index: usize) -> String {
    let mut rivals = shell.workbench.latest().into_iter().flat_map(|analysed| &analysed.rivals);
    match rivals.find(|rival| rival.variants.contains(&index)) {
        Some(rival) => format!("a variant of hypothesis {}", rival.hypothesis + 1),
        None => format!("hypothesis {}", index + 1),
    }
}
