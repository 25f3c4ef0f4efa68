//! Pairing features, tracing and counting ridges, and noting details.

use casework::{
    Annotation, Comparison, Detail, Edit, Gyro, MarkId, Pair, RidgeCount, Side, Trace, count_ridges,
};
use egui::{Color32, Key};
use engine::geometry::Point;
use engine::print::Markup;

use super::Both;
use crate::app::Shell;
use crate::app::acev::{paint_markup, paint_notes};
use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Drag, Lazy, keys, widgets};

/// How near the pointer must be to something to mean it, in screen points.
const REACH: f32 = 9.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Pan,
    Pair,
    Trace,
    Count,
    Note,
}

/// The case, the two marks and the markup that pairings were asked for.
type Question = (String, [MarkId; 2], Markup);

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    pub hidden: bool,
    /// Whether the software's pairings were asked for, for this exemplar.
    pub proposing: bool,
    proposals: Lazy<Question, Result<Vec<Pair>, String>>,
    /// The first click of a pair or a count.
    begun: Option<(Side, Point)>,
    tracing: Option<Trace>,
    /// A note that has its place, and awaits its words.
    noting: Option<Annotation>,
    /// The pair whose point is being dragged, and where to.
    moving: Option<(usize, Side, Point)>,
}

impl Tools {
    pub fn start(&mut self) {
        (self.proposing, self.begun, self.tracing, self.moving) = (false, None, None, None);
        self.noting = None;
    }

    pub fn choose(&mut self, tool: Tool) {
        (self.tool, self.begun, self.tracing, self.hidden) = (tool, None, None, false);
    }

    pub fn drag(&self) -> Drag {
        if self.tool == Tool::Trace || self.moving.is_some() { Drag::Tool } else { Drag::Pans }
    }

    /// The software's pairings that the examiner has not taken. `None` until asked for and ready.
    pub fn proposed(&mut self, shell: &mut Shell, both: &Both) -> Option<Vec<Pair>> {
        let (case, mark, against) = (&shell.case, both.mark, both.against);
        let markup = case.mark(mark).ok().filter(|_| self.proposing)?.markup().clone();
        let found =
            self.proposals.get(&shell.ctx, (case.id.clone(), [mark, against], markup), || {
                let (case, request) = (case.clone(), shell.request.clone());
                move || {
                    case.propose_pairs(mark, against, &request).map_err(|error| error.to_string())
                }
            });
        let found = shell.messages.report(found?.clone());
        self.proposing = found.is_some();
        let taken = |pair: &Pair| both.comparison.pairs.iter().any(|own| own.mark == pair.mark);
        Some(found?.into_iter().filter(|pair| !taken(pair)).collect())
    }

    /// Takes one pane's input and draws its annotations.
    pub fn pane(&mut self, canvas: &Canvas, side: Side, shell: &mut Shell, both: &mut Both) {
        let proposed = self.proposed(shell, both).unwrap_or_default();
        if self.begun.is_some() && keys::pressed(&shell.ctx, Key::Escape) {
            self.begun = None;
        }
        let (reach, focused) = (REACH / canvas.transform.zoom(), canvas.response.has_focus());
        let cross = focused.then(|| canvas.transform.to_image(canvas.response.rect.center()));
        if let Some(at) = cross
            .or(canvas.pointer())
            .filter(|_| !self.hidden && keys::pressed(&shell.ctx, Key::Delete))
        {
            erase(&mut both.comparison, side, at, reach);
        }
        if let Some(at) = canvas.pointer().filter(|_| !self.hidden) {
            if canvas.response.secondary_clicked() {
                erase(&mut both.comparison, side, at, reach);
            }
            match self.tool {
                Tool::Pan => {}
                Tool::Pair => self.pair(canvas, (side, at, reach), shell, both, &proposed),
                Tool::Trace => self.trace(canvas, (side, at, reach), both),
                Tool::Count => self.count(canvas, (side, at, reach), shell, both),
                Tool::Note if canvas.response.clicked() => {
                    let (detail, explanation) = (Detail::Discrepancy, String::new());
                    self.noting = Some(Annotation { side, at, detail, explanation });
                }
                Tool::Note => {}
            }
        }
        shell.hint(match (self.tool, self.begun) {
            (Tool::Pan, _) if shell.case.purpose.is_handout() => "Up and down: candidates.  P: pair features.  Digits: your conclusion.  Ctrl+Enter: go on",
            (Tool::Pan, _) => "Up and down: candidates.  Left and right: this person's other fingers.  P: pair features.  Digits: your conclusion.  Ctrl+Enter: go on",
            (Tool::Pair, None) => "Click a feature in one image, then in the other.  Drag to correct, right-click to remove",
            (Tool::Pair, Some(_)) => "Click the same feature in the other image.  Esc: cancel",
            (Tool::Trace, _) => "Drag along a ridge, or click along it and twice at its end.  Right-click a trace to remove it",
            (Tool::Count, _) => "Click two features to count the ridges between them, then check the count on the right",
            (Tool::Note, _) => "Click a discrepancy, scar, crease or other detail.  Right-click a note to remove it",
        });
        if !self.hidden {
            self.paint(canvas, side, shell, both, &proposed);
        }
    }

    /// Asks what a note that was just placed points out.
    pub fn describe_note(&mut self, ctx: &egui::Context, comparison: &mut Comparison) {
        let Some(note) = &mut self.noting else { return };
        let answer = widgets::dialog(ctx, "What do you see here?", |ui| {
            for detail in Detail::ALL {
                ui.radio_value(&mut note.detail, detail, detail.to_string());
            }
            let hint = if note.detail == Detail::Discrepancy {
                "What differs, and how you explain it"
            } else {
                "Remarks, if any"
            };
            let field =
                egui::TextEdit::singleline(&mut note.explanation).desired_width(f32::INFINITY);
            widgets::focus_first(&ui.add(field.hint_text(hint)).accessible_name("Explanation"));
            widgets::confirm(ui, "Add note", note.is_complete())
        });
        let ended = self.noting.take_if(|_| answer != Some(false));
        comparison.notes.extend(ended.filter(|_| answer == Some(true)));
    }

    fn pair(
        &mut self,
        canvas: &Canvas,
        pointer: Pointer,
        shell: &Shell,
        both: &mut Both,
        proposed: &[Pair],
    ) {
        let ((side, at, reach), response) = (pointer, &canvas.response);
        let minutiae = &shell.case.marks[both.id(side).0].markup().minutiae;
        let pairs = &mut both.comparison.pairs;
        if response.ctx.input(|input| input.pointer.primary_pressed()) {
            self.moving =
                nearest(pairs.iter().map(|pair| pair.on(side)), at, reach).map(|i| (i, side, at));
        }
        if let Some((index, _, to)) = self.moving.as_mut().filter(|moving| moving.1 == side) {
            *to = at;
            if let Some(pair) = pairs.get_mut(*index).filter(|_| response.drag_stopped()) {
                *(if side == Side::Mark { &mut pair.mark } else { &mut pair.exemplar }) = at;
            }
            self.moving.take_if(|_| !response.ctx.input(|input| input.pointer.primary_down()));
        } else if response.clicked() {
            let offered = nearest(proposed.iter().map(|pair| pair.on(side)), at, reach);
            let snapped = nearest(minutiae.iter().map(|minutia| minutia.at), at, reach);
            let at = snapped.map_or(at, |index| minutiae[index].at);
            match (self.begun.take(), offered) {
                (Some(first), _) if first.0 != side => pairs.push(joined(first, at)),
                (_, Some(index)) => pairs.push(proposed[index]),
                _ => self.begun = Some((side, at)),
            }
        }
    }

    fn trace(&mut self, canvas: &Canvas, (side, at, reach): Pointer, both: &mut Both) {
        if canvas.is_drawn_on() {
            let origin = canvas.response.ctx.input(|input| input.pointer.press_origin());
            self.tracing.take_if(|_| canvas.response.drag_started());
            let points = Vec::from_iter(origin.map(|origin| canvas.transform.to_image(origin)));
            let points = &mut self.tracing.get_or_insert(Trace { side, points }).points;
            canvas.follow(points, reach / 3.0);
            both.comparison.traces.extend(self.tracing.take_if(|_| canvas.response.drag_stopped()));
        } else if canvas.response.clicked() {
            // Click by click, as the keyboard must. The same place again ends the trace.
            self.tracing.take_if(|trace| trace.side != side);
            let points = &mut self.tracing.get_or_insert(Trace { side, points: Vec::new() }).points;
            if points.last().is_none_or(|last| last.distance(at) > reach / 3.0) {
                points.push(at);
            } else {
                both.comparison
                    .traces
                    .extend(self.tracing.take().filter(|trace| trace.points.len() > 1));
            }
        }
    }

    fn count(
        &mut self,
        canvas: &Canvas,
        (side, at, reach): Pointer,
        shell: &mut Shell,
        both: &mut Both,
    ) {
        if !canvas.response.clicked() {
            return;
        }
        let pairs = &both.comparison.pairs;
        let snapped = nearest(pairs.iter().map(|pair| pair.on(side)), at, reach);
        let to = snapped.map_or(at, |index| pairs[index].on(side));
        let Some((_, from)) = self.begun.take().filter(|first| first.0 == side) else {
            return self.begun = Some((side, to));
        };
        let (case, id, mark, against) =
            (shell.case.clone(), both.id(side), both.mark, both.against);
        let count = move || {
            let ridges = count_ridges(&case.source(id)?, case.mark(id)?.markup(), from, to);
            Ok(RidgeCount { side, from, to, ridges })
        };
        shell.spawn_on_case("Counting ridges", count, move |shell, count| {
            let so_far = shell.case.marks[mark.0].comparisons.get(&against);
            let mut comparison = so_far.cloned().unwrap_or_default();
            comparison.counts.push(count);
            shell.edit(mark, Edit::Compare { against, comparison });
        });
    }

    fn paint(&self, canvas: &Canvas, side: Side, shell: &Shell, both: &Both, proposed: &[Pair]) {
        let (case, comparison) = (&shell.case, &both.comparison);
        let shown = &case.marks[both.id(side).0];
        paint_markup(&canvas.faded(0.85), shown.markup(), |minutia| case.gyro(shown, minutia));
        paint_notes(canvas, side, comparison);
        for trace in comparison.traces.iter().chain(&self.tracing).filter(|each| each.side == side)
        {
            canvas.line(&trace.points, ink::SKY);
        }
        for count in comparison.counts.iter().filter(|count| count.side == side) {
            canvas.line(&[count.from, count.to], ink::YELLOW);
            canvas.label(
                (count.from + count.to) * 0.5,
                &format!("{} ridges", count.ridges),
                ink::YELLOW,
            );
        }
        let mut labels = Vec::new();
        for (letter, pair) in (1..).zip(proposed) {
            canvas.ring(pair.on(side), 7.0, ink::PURPLE);
            labels.push((pair.on(side), format!("s{letter}"), ink::PURPLE));
        }
        for (index, pair) in comparison.pairs.iter().enumerate() {
            let moved = self.moving.filter(|moving| (moving.0, moving.1) == (index, side));
            let at = moved.map_or(pair.on(side), |moving| moving.2);
            let feature = case.feature(&case.marks[both.mark.0], pair);
            let (sign, tint) = match (super::features::is_ungraded(&feature), feature.late) {
                (true, late) => (if late { "*" } else { "" }, ink::gyro(Gyro::Ungraded)),
                (false, true) => ("*", ink::gyro(Gyro::Orange)),
                (false, false) => ("", Color32::WHITE),
            };
            canvas.dot(at, 3.0, tint);
            labels.push((at, format!("{}{sign}", index + 1), tint));
        }
        canvas.labels(&labels);
        if let Some((_, at)) = self.begun.filter(|first| first.0 == side) {
            canvas.ring(at, 9.0, Color32::WHITE);
        }
    }
}

/// The image under the pointer, the place in it, and [`REACH`] in its pixels.
type Pointer = (Side, Point, f32);

impl Both {
    fn id(&self, side: Side) -> MarkId {
        if side == Side::Mark { self.mark } else { self.against }
    }
}

fn joined((side, at): (Side, Point), other: Point) -> Pair {
    if side == Side::Mark { Pair::new(at, other) } else { Pair::new(other, at) }
}

fn nearest(places: impl Iterator<Item = Point>, at: Point, reach: f32) -> Option<usize> {
    let near = places.map(|place| place.distance(at)).enumerate().filter(|near| near.1 <= reach);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|near| near.0)
}

/// Removes the pair, else the note, the count or the trace, that lies under the pointer.
fn erase(comparison: &mut Comparison, side: Side, at: Point, reach: f32) {
    let Comparison { pairs, notes, counts, traces, .. } = comparison;
    let touches = |on: Side, line: &[Point]| {
        on == side
            && line.windows(2).any(|ends| at.nearest_on(ends[0], ends[1]).distance(at) <= reach)
    };
    if let Some(index) = nearest(pairs.iter().map(|pair| pair.on(side)), at, reach) {
        pairs.remove(index);
    } else if let Some(index) =
        notes.iter().position(|it| it.side == side && it.at.distance(at) <= reach)
    {
        notes.remove(index);
    } else if let Some(index) = counts.iter().position(|c| touches(c.side, &[c.from, c.to])) {
        counts.remove(index);
    } else if let Some(index) = traces.iter().position(|each| touches(each.side, &each.points)) {
        traces.remove(index);
    }
}
