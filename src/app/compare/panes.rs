//! The two images: one physical scale, moving together, turned but never warped to fit.

use casework::{Adjustments, Alignment, Case, MarkId, Pair, Side};
use egui::{Color32, Key, Rect, Stroke, Ui, UiBuilder, vec2};
use engine::geometry::Point;
use engine::print::Flattening;

use super::Both;
use super::tools::Tools;
use crate::app::Shell;
use crate::app::acev::{extent, oriented};
use crate::app::agency::senders_pairs;
use crate::app::darkroom::Look;
use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Drag, Picture, Transform, View, Viewer, keys};

const BLINK_SECONDS: f64 = 0.5;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Layout {
    #[default]
    Beside,
    Overlay,
    Blink,
}

/// The mark comes first in each pair of values.
#[derive(Default)]
pub struct Panes {
    viewers: [Viewer; 2],
    /// The two places that are kept level with each other.
    anchor: [Point; 2],
    /// The recorded alignment that `anchor` was last taken from.
    aligned: Option<Alignment>,
    pub unlinked: bool,
    pub layout: Layout,
    /// How much of the exemplar shows in an overlay, beyond one half.
    pub fade: f32,
    originals: bool,
}

/// How the two images relate on screen.
struct Link {
    anchor: [Point; 2],
    displays: [Adjustments; 2],
    flattenings: [Flattening; 2],
    /// Pixels to the inch, or equal if either is unknown.
    ppi: [f32; 2],
}

impl Link {
    /// The place in the other image that is level with `at` in image `from`.
    fn across(&self, from: usize, at: Point) -> Point {
        let to = 1 - from;
        let [here, there] = [from, to].map(|side| self.flattenings[side]);
        let on_screen = self.displays[from].turn(here.flat(at) - here.flat(self.anchor[from]));
        let step = self.displays[to].turn_back(on_screen) * (self.ppi[to] / self.ppi[from]);
        there.original(there.flat(self.anchor[to]) + step)
    }

    /// The other image's view that goes with `view` of image `from`.
    fn follow(&self, from: usize, view: View) -> View {
        let zoom = view.zoom * self.ppi[from] / self.ppi[1 - from];
        let view = View { centre: self.across(from, view.centre), zoom, ..view };
        oriented(view, &self.displays[1 - from])
    }
}

impl Panes {
    /// Sets up for two marks. The view stays as it is while only the exemplar changes.
    pub fn start(&mut self, case: &Case, both: &Both, same_mark: bool) {
        self.aligned = None;
        self.centre(case, both);
        if !same_mark {
            self.fit(case, both);
        }
    }

    fn centre(&mut self, case: &Case, both: &Both) {
        self.anchor = [both.mark, both.against].map(|id| extent(case, &case.marks[id.0]).centre());
    }

    pub fn fit(&mut self, case: &Case, both: &Both) {
        self.viewers[0].fit(extent(case, &case.marks[both.mark.0]));
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.viewers[0].zoom_by(factor);
    }

    pub fn has_focus(&self) -> bool {
        self.viewers.iter().any(Viewer::has_focus)
    }

    /// The places in the middle of the two panes.
    pub fn middles(&self) -> Pair {
        Pair::new(self.viewers[0].view.centre, self.viewers[1].view.centre)
    }

    /// Both images, once they are rendered. Holding O gives them as received.
    pub fn pictures(
        &mut self,
        shell: &mut Shell,
        both: &Both,
        adjusting: Option<&(MarkId, Look)>,
    ) -> Option<[Picture; 2]> {
        let ids = [both.mark, both.against];
        let shown = ids.map(|id| match adjusting.filter(|held| held.0 == id) {
            Some((_, held)) => shell.picture_with(id, Some(held)),
            None => shell.picture(id),
        });
        let held = keys::held(&shell.ctx, Key::O);
        let originals = held.then(|| ids.map(|id| shell.picture_with(id, None)));
        let originals = originals.and_then(|[mark, exemplar]| Some([mark?, exemplar?]));
        self.originals = originals.is_some();
        let [mark, exemplar] = shown;
        originals.or(mark.zip(exemplar).map(Into::into))
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        both: &mut Both,
        pictures: &[Picture; 2],
        tools: &mut Tools,
    ) {
        let link = self.link(&shell.case, both, pictures.each_ref().map(Picture::flattening));
        let whole = ui.available_rect_before_wrap();
        let beside = self.layout == Layout::Beside;
        let width = if beside { whole.width() / 2.0 - 1.0 } else { whole.width() };
        let drag = if beside { tools.drag() } else { Drag::Pans };

        self.viewers[0].view = oriented(self.viewers[0].view, &link.displays[0]);
        let left = whole.with_max_x(whole.left() + width);
        let mark = self.pane(ui, 0, left, &pictures[0], drag);
        let mut following = link.follow(0, self.viewers[0].view);
        if !beside {
            self.viewers[1].set_view(following);
            self.overlay(ui, &mark, following, &pictures[1]);
            self.caption(&mark, &shell.case, both, &link, &[0, 1]);
            return shell.hint("Drag to pan. Side by side, the tools are back");
        }
        if self.unlinked && self.viewers[0].moved() {
            following.centre = self.viewers[1].view.centre;
        }
        self.viewers[1].set_view(following);
        let exemplar =
            self.pane(ui, 1, whole.with_min_x(whole.right() - width), &pictures[1], drag);
        if self.viewers[1].moved() {
            let view = link.follow(1, self.viewers[1].view);
            let centre = if self.unlinked { self.viewers[0].view.centre } else { view.centre };
            self.viewers[0].set_view(View { centre, ..view });
        }
        if self.unlinked {
            self.anchor = [0, 1].map(|side| self.viewers[side].view.centre);
        }

        let canvases = [mark, exemplar];
        for (index, side) in [Side::Mark, Side::Exemplar].into_iter().enumerate() {
            tools.pane(&canvases[index], side, shell, both);
            if !tools.hidden {
                senders_pairs::paint(&canvases[index], side, shell, both.mark, both.against);
            }
            if let Some(at) = canvases[1 - index].pointer() {
                crosshair(&canvases[index], link.across(1 - index, at));
            }
            self.caption(&canvases[index], &shell.case, both, &link, &[index]);
        }
    }

    fn link(&mut self, case: &Case, both: &Both, flattenings: [Flattening; 2]) -> Link {
        if self.aligned != both.comparison.alignment {
            self.aligned = both.comparison.alignment;
            match self.aligned {
                Some(Alignment { anchor, .. }) => self.anchor = [anchor.mark, anchor.exemplar],
                None => self.centre(case, both),
            }
        }
        let [mark, exemplar] = [both.mark, both.against].map(|id| &case.marks[id.0]);
        let turned = both.comparison.exemplar_display(&mark.adjustments, &exemplar.adjustments);
        let ppi = case.ppi(mark).zip(case.ppi(exemplar)).map_or([1.0; 2], Into::into);
        Link { anchor: self.anchor, displays: [mark.adjustments, turned], flattenings, ppi }
    }

    fn pane(
        &mut self,
        ui: &mut Ui,
        side: usize,
        rect: Rect,
        picture: &Picture,
        drag: Drag,
    ) -> Canvas {
        let name = ["Mark image", "Exemplar image"][side];
        let mut ui = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
        self.viewers[side].show(&mut ui, name, picture, drag)
    }

    fn overlay(&self, ui: &Ui, mark: &Canvas, view: View, exemplar: &Picture) {
        let opacity = if self.layout == Layout::Blink {
            let beats = ui.input(|input| input.time) / BLINK_SECONDS;
            ui.request_repaint_after_secs((BLINK_SECONDS * (1.0 - beats.fract())) as f32);
            (beats as u64 % 2) as f32
        } else {
            0.5 + self.fade
        };
        let transform =
            Transform::over(exemplar.flattening(), view, mark.response.rect, ui.pixels_per_point());
        Canvas { transform, ..mark.clone() }.picture(exemplar, opacity);
    }

    /// Names the images in a pane and announces all that has been done to them.
    fn caption(&self, canvas: &Canvas, case: &Case, both: &Both, link: &Link, sides: &[usize]) {
        let marks = [both.mark, both.against].map(|id| &case.marks[id.0]);
        let mut rows = Vec::new();
        for &side in sides {
            let name =
                if side == 0 { marks[0].label.clone() } else { case.name(both.mark, both.against) };
            let scale = match case.ppi(marks[side]) {
                Some(ppi) => (format!("{ppi:.0} ppi"), Color32::LIGHT_GRAY),
                None => ("Scale unknown: sizes are not comparable".into(), ink::ORANGE),
            };
            rows.push(vec![(name, Color32::WHITE), scale]);
            let shown = if self.originals { &[][..] } else { &marks[side].markup().steps };
            let mut steps = link.displays[side].captions(shown);
            steps.extend(self.originals.then(|| "pixels as received".into()));
            steps.extend(
                marks[side]
                    .processed
                    .iter()
                    .filter(|_| !self.originals)
                    .map(|_| "processed copy".into()),
            );
            if side == 1 && both.comparison.alignment.is_some() {
                steps.push("aligned, not warped".into());
            }
            rows.extend(steps.chunks(3).map(|steps| vec![(steps.join(", "), ink::YELLOW)]));
        }
        for (index, row) in rows.iter().enumerate() {
            let rect = canvas.response.rect;
            let painter =
                canvas.painter.with_clip_rect(rect.with_min_y(rect.top() + 26.0 * index as f32));
            Canvas { painter, ..canvas.clone() }
                .badges(row.iter().map(|(text, colour)| (text.as_str(), *colour)));
        }
        let is_true_to_scale = link.flattenings[sides[0]] == case.flattening(marks[sides[0]]);
        if let Some(ppi) = case.ppi(marks[sides[0]]).filter(|_| is_true_to_scale) {
            canvas.scale_bar(ppi);
        }
    }
}

fn crosshair(canvas: &Canvas, at: Point) {
    let centre = canvas.transform.to_screen(at);
    for arm in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
        for stroke in [Stroke::new(3.0, ink::HALO), Stroke::new(1.2, ink::YELLOW)] {
            canvas.painter.line_segment([centre + arm * 4.0, centre + arm * 14.0], stroke);
        }
    }
}
