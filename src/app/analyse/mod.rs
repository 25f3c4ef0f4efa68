//! The Analyse page: the latent, its markup, and every stage of its analysis as a layer.

mod editor;
mod extend;
mod habit;
mod handle;
mod hint;
mod layers;
mod marks;
mod method;
mod record;
mod scale;
mod side;
mod strip;
mod strokes;
mod tool;
mod toolbar;

use std::sync::Arc;

use casework::{Aid, Mark, MarkId, Purpose};
use editor::{Editor, Scene};
use egui::{Color32, Key, Ui};
use engine::geometry::{Direction, Point};
use engine::print::{Flattening, Markup, Minutia};
pub(super) use layers::Layers;
use layers::{Layer, Shown};
use side::Tab;
use tool::Tool;

use super::darkroom::{Darkroom, Look};
use super::kit::theme::ink;
use super::kit::{Canvas, Drag, View, Viewer, keys, widgets};
use super::shell::Framing;
use super::workbench::{Analysed, Preview};
use super::{Shell, acev, frame};

#[derive(Default)]
pub struct Analyse {
    /// The case and mark that the view and the editor belong to.
    subject: Option<(String, MarkId)>,
    viewer: Viewer,
    editor: Editor,
    habit: habit::Habit,
    layers: Layers,
    /// The marks that were found on the image, and that the examiner has unticked.
    left_out: Vec<usize>,
    tab: Tab,
    step_through: method::StepThrough,
    calibration: scale::Calibration,
    acev: acev::Panel,
    extender: extend::Extender,
    darkroom: Darkroom,
    /// A look whose control is still held.
    held: Option<Look>,
    hovered_hypothesis: Option<usize>,
    original_only: bool,
    /// An unmarked print is shown bare until the examiner asks for a layer or a hypothesis.
    wants_analysis: bool,
    wants_quality: bool,
    wants_proposal: bool,
    /// Whether the software's analysis is on screen, which the journal has been told.
    is_aided: bool,
    /// Whether synthesised ridges were on screen in the last frame.
    showed_ridges: bool,
}

impl Analyse {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let Some(mark) = shell.mark.and_then(|id| shell.case.mark(id).ok()).cloned() else {
            return widgets::centre(ui, 16, |ui| frame::no_latent(ui, shell));
        };
        self.turn_to(shell, &mark);
        // Steps come in quick succession, and an analysis of each would hold up their pictures.
        if !self.darkroom.is_in_use() {
            shell.analysis();
        }
        self.editor.notice_undo(shell.case.redoable().is_some().then(|| shell.case.revision()));

        let mut look = self.held.take().unwrap_or_else(|| Look::of(&mark));
        let goes_on = acev::onward::is_pressed(ui) | self.side_panel(ui, shell, &mark, &mut look);
        self.toolbar(ui, shell, &mark, &mut look);
        if let Some(tool) = self.editor.tool.rail(ui) {
            self.habit.notice(tool);
            self.take_up(tool);
        } else if let Some(tool) = self.habit.next_tool(&mark) {
            self.take_up(tool);
        }
        if self.layers.keys(ui) || self.wants_proposal {
            self.wants_analysis |= !self.wants_proposal;
            let hides_layers = matches!(self.tab, Tab::Darkroom | Tab::Method);
            self.tab = if hides_layers { Tab::Layers } else { self.tab };
        }
        self.wants_analysis |= shell.request.options.hypothesis.is_some();
        self.remember_layers(shell);
        self.disclose(shell, &mark);
        let analysed =
            shell.workbench.latest().filter(|_| !shell.case.withholds_help(mark.id)).cloned();
        if self.tab == Tab::Darkroom {
            self.hovered_hypothesis = None;
            self.darkroom.strip(ui, shell, &mark, &mut look, self.viewer.view);
        } else {
            self.darkroom.rest();
            let layers = if self.is_aided { self.shown_layers() } else { Layers::only(&[]) };
            self.hovered_hypothesis = strip::show(
                ui,
                analysed.as_deref(),
                &layers,
                &mut shell.request.options.hypothesis,
                self.viewer.view,
            );
        }
        self.acev.keys(shell, mark.id, self.editor.selected_minutia(), self.tab.shows_value());
        self.darkroom.keys(ui);
        if let Some(outcome) = self.editor.keys(ui, mark.markup()) {
            self.carry_out(outcome, shell, &mark);
        }
        if std::mem::take(&mut self.wants_proposal) {
            self.habit.notice_proposal();
            record::propose(shell, &mark);
        }
        widgets::centre(ui, 0, |ui| self.latent(ui, shell, mark.id, &mut look));
        let instruction = self.darkroom.instruction(&look);
        let instruction = instruction.as_deref().or(self.editor.tool.instruction());
        shell.hint(instruction.unwrap_or_else(|| hint::next_step(shell, &mark, self.tab)));
        self.held = look.enter(shell, &mark);
        let View { centre, zoom, .. } = self.viewer.view;
        shell.framing =
            self.viewer.framed().is_none().then_some(Framing { mark: mark.id, centre, zoom });
        if goes_on {
            acev::onward::leave_analysis(shell, mark.id);
        }
    }

    /// Starts afresh when another mark comes up. The layers stay as they were set.
    fn turn_to(&mut self, shell: &Shell, mark: &Mark) {
        let subject = Some((shell.case.id.clone(), mark.id));
        if self.subject == subject {
            return;
        }
        let (mut layers, acev) = (std::mem::take(&mut self.layers), std::mem::take(&mut self.acev));
        let mut tab = if shell.scale(mark.id).is_none() { Tab::Darkroom } else { self.tab };
        let is_handout = shell.case.purpose.is_handout();
        let (mut habit, mut ridges) =
            (self.habit, shell.preferences.enhanced_ridges && !is_handout);
        if self.subject.as_ref().is_none_or(|(case, _)| *case != shell.case.id) {
            habit = habit::Habit::default();
            layers.switch(Layer::Flow, shell.case.purpose == Purpose::Practice);
            if let Some(as_left) = shell.layers {
                // Neither the preference nor the case switches the ridges on against the other.
                (layers, ridges) = (as_left, ridges && as_left.is_switched_on(Layer::Ridges));
            }
        }
        layers.switch(Layer::Ridges, ridges);
        if is_handout {
            tab = Tab::AceV;
        } else if tab == Tab::Method {
            // It would show the software's reading before the examiner has seen the mark.
            tab = Tab::Layers;
        }
        let tool = habit.first_tool(mark).filter(|_| tab != Tab::Darkroom);
        *self = Self { subject, habit, layers, acev, tab, ..Self::default() };
        tool.into_iter().for_each(|tool| self.take_up(tool));
        match shell.framing.filter(|framing| framing.mark == mark.id) {
            Some(Framing { centre, zoom, .. }) => {
                self.viewer.set_view(View { centre, zoom, ..View::default() })
            }
            None => self.viewer.fit(acev::extent(&shell.case, mark)),
        }
    }

    /// The layers outlast the window with their case, and the switch of the synthesised ridges in all
    /// cases. In a handout that always starts off.
    fn remember_layers(&self, shell: &mut Shell) {
        shell.layers = Some(self.layers);
        if !shell.case.purpose.is_handout() {
            shell.preferences.enhanced_ridges = self.layers.is_switched_on(Layer::Ridges);
        }
    }

    /// A stage of the method has layers of its own.
    fn shown_layers(&self) -> Layers {
        if self.tab == Tab::Method { self.step_through.layers() } else { self.layers }
    }

    /// Journals the layers that this frame is about to show of the software's analysis.
    fn disclose(&mut self, shell: &mut Shell, mark: &Mark) {
        let wanted = self.wants_analysis
            || self.tab == Tab::Method
            || self.hovered_hypothesis.is_some()
            || !mark.markup().roi.is_empty();
        self.is_aided = wanted
            && !self.original_only
            && self.tab != Tab::Darkroom
            && shell.workbench.latest().is_some()
            && !shell.case.withholds_help(mark.id);
        // A hovered hypothesis shows its flow whatever the layers.
        let (layers, is_hovering) = (self.shown_layers(), self.hovered_hypothesis.is_some());
        let shows = |aid| layers.show(aid) || is_hovering && aid == Aid::Proposals;
        for aid in Aid::ALL.into_iter().filter(|&aid| self.is_aided && shows(aid)) {
            shell.disclose(mark.id, aid);
        }
    }

    /// Changes tool, and shows the layer that it draws on.
    fn take_up(&mut self, tool: Tool) {
        (self.editor, self.original_only) = (Editor::with(tool), false);
        self.darkroom.rest();
        match tool {
            Tool::Polygon | Tool::Freehand | Tool::Hole | Tool::Stroke => {
                self.layers.switch(Layer::Region, true)
            }
            Tool::Core | Tool::Delta => self.layers.switch(Layer::Singular, true),
            Tool::Minutia => {
                self.layers.switch(Layer::Minutiae, true);
                self.tab = if self.tab == Tab::Method { Tab::Layers } else { self.tab };
            }
            Tool::Select | Tool::Brush | Tool::Ruler => {}
        }
    }

    fn shown<'a>(&self, analysed: &'a Analysed, chosen: Option<usize>) -> Option<Shown<'a>> {
        let index = self.hovered_hypothesis.or(chosen).unwrap_or(0);
        Some(Shown {
            analysed,
            hypothesis: analysed.analysis.hypotheses.get(index)?,
            drawing: analysed.drawings.get(&index)?,
            with_outlines: self.wants_analysis && self.tab != Tab::Method,
        })
    }

    fn latent(&mut self, ui: &mut Ui, shell: &mut Shell, id: MarkId, look: &mut Look) {
        let bare = self.original_only || keys::held(ui, Key::O);
        let shown = self.darkroom.shown(look);
        let developed = shell.picture_with(id, Some(&shown));
        // Asked for at all times, so that it is ready the moment the key goes down.
        let original = shell.picture_with(id, None);
        let picture = if bare { original } else { original.and(developed) };
        let Some((picture, mark)) = picture.zip(shell.case.mark(id).ok().cloned()) else {
            return shell.await_picture(ui, id);
        };
        self.viewer.view = acev::oriented(self.viewer.view, &look.adjustments);
        let has_pointer = self.darkroom.has_pointer(look);
        let canvas =
            self.viewer.show(ui, "Latent", &picture, if bare { Drag::Pans } else { Drag::Tool });

        self.showed_ridges &= !bare;
        let mut badges = if bare {
            let turned = Look { adjustments: look.adjustments, ..Look::default() };
            [vec![("Original".into(), Color32::WHITE)], turned.badges(Flattening::default(), false)]
                .concat()
        } else {
            if has_pointer {
                (self.editor, self.showed_ridges) = (Editor::default(), false);
                canvas.faded(0.5).outline(&mark.markup().roi, ink::YELLOW);
            } else {
                self.marked(&canvas, shell, &mark);
            }
            self.darkroom.on_print(&canvas, shell, &mark, look);
            if self.darkroom.lets_pan() && canvas.response.dragged_by(egui::PointerButton::Primary)
            {
                self.viewer.pan(canvas.response.drag_delta());
            }
            shown.badges(picture.flattening(), mark.processed.is_some())
        };
        self.calibration.paint(&canvas);
        if self.showed_ridges {
            badges.insert(
                0,
                (
                    "Enhanced: a search aid, not evidence. Hold O for the original".into(),
                    ink::YELLOW,
                ),
            );
        }
        canvas.badges(badges.iter().map(|(text, colour)| (text.as_str(), *colour)));
        // No one scale holds across a slanted or curved image.
        let is_true_to_scale = picture.flattening() == shell.case.flattening(&mark);
        if let Some(scale) = shell.scale(id).filter(|_| is_true_to_scale) {
            canvas.scale_bar(scale.ppi);
        }
    }

    /// Takes the gesture under way, then draws the layers as it leaves them.
    fn marked(&mut self, canvas: &Canvas, shell: &mut Shell, mark: &Mark) {
        // An analysis of another geometry would lie beside its ridges.
        let fits = |it: &&Arc<Analysed>| it.analysis.flattening == canvas.transform.flattening();
        let analysed = shell.workbench.latest().filter(|_| self.is_aided).filter(fits).cloned();
        let mut shown = analysed
            .as_ref()
            .and_then(|analysed| self.shown(analysed, shell.request.options.hypothesis));
        let mut layers = self.shown_layers();
        let found = |shown: &Option<Shown>, markup: &Markup| {
            let visible = shown.as_ref().filter(|_| layers.is_on(Layer::Minutiae));
            visible.map_or(Vec::new(), |shown| shown.found(markup))
        };
        let pickable = found(&shown, mark.markup());
        if self.editor.tool == Tool::Brush {
            self.acev.brush(canvas, shell, mark.id);
        } else {
            let along_ridge = |at: Point| {
                let flow = |shown: &Shown| {
                    let analysis = &shown.analysed.analysis;
                    let at = analysis.place_of(at);
                    let direction =
                        Direction::from_degrees(shown.hypothesis.flow.orientation(at).degrees());
                    let along =
                        Minutia { at, direction, kind: Default::default(), confidence: 1.0 };
                    analysis.minutia_in_image(along).direction
                };
                shown.as_ref().map(flow).unwrap_or_default()
            };
            let scene = Scene {
                canvas,
                markup: mark.markup(),
                found: &pickable,
                along_ridge: &along_ridge,
            };
            if let Some(outcome) = self.editor.interact(&scene) {
                self.carry_out(outcome, shell, mark);
            }
        }

        let is_shown = self.tab != Tab::Darkroom;
        is_shown.then(|| self.extender.paint(canvas, shell, mark));
        let preview = is_shown.then(|| self.preview(shell)).flatten();
        if let Some((shown, preview)) = shown.as_mut().zip(preview.as_deref()) {
            (shown.hypothesis, shown.drawing) = (&preview.hypothesis, &preview.drawing);
        }
        let stored = shell.case.mark(mark.id).map_or(mark.markup(), Mark::markup);
        let markup = self.editor.draft().map_or(stored, |(draft, _)| draft);
        if let Some(shown) = &shown {
            let chosen = shell.request.options.hypothesis.unwrap_or(0);
            let rival = self.hovered_hypothesis.filter(|&hovered| hovered != chosen);
            if rival.is_some() {
                layers.switch(Layer::Flow, false);
                layers.switch(Layer::Minutiae, false);
            }
            layers.paint_analysis(canvas, shown, markup, &shown.found(markup));
            match rival {
                Some(rival) => strip::paint_departure(canvas, shown.analysed, rival, chosen),
                None if self.tab == Tab::Method => self.step_through.paint(canvas, shown),
                None => {}
            }
        }
        self.showed_ridges = shown.is_some() && layers.is_on(Layer::Ridges);
        self.acev.paint(canvas, shell, mark.id);
        layers.paint_markup(canvas, markup, &shell.case, &shell.case.marks[mark.id.0]);
        self.editor.paint(canvas, markup);
    }

    /// The flow and ridges under a core or delta that is being dragged.
    fn preview(&self, shell: &mut Shell) -> Option<Arc<Preview>> {
        // An edit that has just ended starts its analysis here, a frame sooner.
        shell.analysis();
        let dragged = self.editor.draft().filter(|(_, handle)| handle.is_singular());
        if let Some((draft, _)) = dragged {
            shell.workbench.bend(&shell.ctx, draft, shell.request.options.hypothesis.unwrap_or(0));
        }
        shell.workbench.preview(dragged.is_some())
    }
}
