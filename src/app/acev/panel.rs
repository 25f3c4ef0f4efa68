//! The record of the analysis, beside the print.

use casework::{Change, Command, Edit, Evidence, Gyro, Mark, MarkId, Skin, Value};
use egui::{Key, RichText, Ui};
use engine::formats;

use super::brush::Brush;
use super::{Signer, keyed_button, list_row, onward, text_field};
use crate::app::kit::theme::ink;
use crate::app::kit::{Ask, Canvas, gyro_outline, keys, theme, widgets};
use crate::app::{Shell, agency};

const ATTACH: &str = "Attach a processed copy";
const CONFIDENCES: [(Gyro, Key); 3] =
    [(Gyro::Green, Key::G), (Gyro::Yellow, Key::Y), (Gyro::Red, Key::R)];

/// `selected` is an index into the mark's `markup().minutiae`.
#[derive(Default)]
pub struct Panel {
    brush: Brush,
    signer: Signer,
    /// What was done to the copy that is about to be attached.
    processing: String,
}

impl Panel {
    /// The value decision and the way on, at the foot of the side panel. True if that is taken.
    pub fn decision(ui: &mut Ui, shell: &mut Shell, mark: &Mark) -> bool {
        widgets::section(ui, "Value");
        ui.columns(2, |columns| {
            for (index, (value, key)) in Value::ALL.into_iter().zip(keys::DIGITS).enumerate() {
                let chosen = mark.findings.value == Some(value);
                if keyed_button(&mut columns[index % 2], &value.to_string(), key, chosen).clicked()
                {
                    shell.edit(mark.id, Edit::Value((!chosen).then_some(value)));
                }
            }
        });
        onward::analysis_button(ui, shell, mark.id)
    }

    /// The side panel's ACE-V tab.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, id: MarkId, selected: Option<usize>) {
        let Ok(mark) = shell.case.mark(id).cloned() else { return };
        let mut form = mark.findings.notes.clone();
        if mark.findings.value.is_some_and(Value::comparable)
            && widgets::choice(ui, "Left by", &mut form.skin, Skin::ALL.map(|skin| (skin, skin)))
        {
            shell.edit(id, Edit::Notes(form));
        }
        minutiae(ui, shell, &mark, selected);
        if !mark.findings.clarity.is_empty() {
            ui.checkbox(&mut self.brush.visible, "Show my clarity map");
        }
        commitment(ui, shell, &mark);
        if mark.findings.value.is_some_and(|value| !value.comparable())
            || shell.case.opinion(id).is_some()
        {
            self.signer.ui(ui, shell, id);
        }
        ui.add_space(4.0);
        ui.collapsing("Notes", |ui| notes(ui, shell, &mark));
        if !shell.case.purpose.is_handout() {
            ui.collapsing("Files", |ui| self.files(ui, shell, &mark));
        }
        marks(ui, shell, &mark);
    }

    /// Called on every frame of Analyse, whichever tab is open. A decision is announced unless it
    /// is `in_view`.
    pub fn keys(&mut self, shell: &mut Shell, id: MarkId, selected: Option<usize>, in_view: bool) {
        let ctx = shell.ctx.clone();
        for (value, key) in Value::ALL.into_iter().zip(keys::DIGITS) {
            if keys::pressed(&ctx, key) && shell.edit(id, Edit::Value(Some(value))) && !in_view {
                shell.messages.info(format!("{}: {value}", shell.case.marks[id.0].label));
            }
        }
        for (gyro, _) in CONFIDENCES.into_iter().filter(|&(_, key)| keys::pressed(&ctx, key)) {
            set_confidence(shell, id, selected, gyro);
        }
        if let Some(path) = shell.chooser.answer(ATTACH) {
            let how = std::mem::take(&mut self.processing);
            shell.spawn_on_case(
                "Reading",
                move || Evidence::read(&path, None),
                move |shell, copies| {
                    let attached =
                        copies.into_iter().next().map(|copy| shell.case.attach(id, copy, how));
                    shell.messages.report(attached.transpose());
                },
            );
        }
        self.signer.show(shell);
    }

    /// Draws the clarity map, the point that a handout puts on its mark, and the minutiae that were removed after the snapshot.
    pub fn paint(&mut self, canvas: &Canvas, shell: &Shell, id: MarkId) {
        let Ok(mark) = shell.case.mark(id) else { return };
        self.brush.paint(canvas, shell, mark);
        if let Some(&at) = shell.case.pointers.get(&id).filter(|_| mark.markup().roi.is_empty()) {
            canvas.ring(at, 7.0, ink::YELLOW);
            canvas.label(at, "Examine this impression", ink::YELLOW);
        }
        for change in shell.case.late_changes(mark) {
            if let Change::Removed(minutia) = change {
                canvas.faded(0.45).minutia(&minutia, ink::gyro(Gyro::Orange));
                canvas.faded(0.7).label(minutia.at, "was", ink::gyro(Gyro::Orange));
            }
        }
    }

    /// Called while the clarity brush is the tool.
    pub fn brush(&mut self, canvas: &Canvas, shell: &mut Shell, id: MarkId) {
        if let Ok(mark) = shell.case.mark(id).cloned() {
            self.brush.handle(canvas, shell, &mark);
        }
    }

    /// The brush's settings, on one row above the print.
    pub fn brush_options(&mut self, ui: &mut Ui) {
        self.brush.options(ui);
    }

    fn files(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
        let id = mark.id;
        if let Ok(original) = shell.case.original(mark.image) {
            widgets::fact(ui, "Original", &original.file_name);
            widgets::caption(ui, format!("SHA-256 {}", original.sha256));
        }
        if let Some(copy) = &mark.processed {
            widgets::caption(ui, format!("A processed copy is shown: {}", copy.how));
            if ui.button("Set the copy aside").clicked() {
                shell.edit(id, Edit::Processed(None));
            }
        } else {
            let field =
                egui::TextEdit::singleline(&mut self.processing).desired_width(f32::INFINITY);
            ui.add(field.hint_text("What another program did to a copy"))
                .accessible_name("Processing");
            let attach = egui::Button::new("Attach that copy…");
            if ui.add_enabled(!self.processing.trim().is_empty(), attach).clicked() {
                shell.ask(ATTACH, Ask::File(formats::EXTENSIONS));
            }
        }
        if ui.button(agency::REQUEST).on_hover_text("An LFFS or LFIS for another agency").clicked()
        {
            shell.wants_request = Some(id);
        }
    }
}

fn set_confidence(shell: &mut Shell, id: MarkId, selected: Option<usize>, gyro: Gyro) {
    let minutiae = &shell.case.marks[id.0].markup().minutiae;
    if let Some(at) = selected.and_then(|index| Some(minutiae.get(index)?.at)) {
        shell.edit(id, Edit::Grade(at, gyro));
    }
}

fn minutiae(ui: &mut Ui, shell: &mut Shell, mark: &Mark, selected: Option<usize>) {
    let all = &mark.markup().minutiae;
    widgets::section(ui, "Your minutiae");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (gyro, name) in Gyro::ALL.into_iter().zip(["high", "medium", "low", "late"]) {
            let count = all.iter().filter(|each| shell.case.gyro(mark, each) == gyro).count();
            let (_, swatch) = ui.allocate_space(egui::Vec2::splat(13.0));
            let outline = gyro_outline(gyro, swatch.center(), 6.0);
            ui.painter().add(egui::Shape::convex_polygon(
                outline,
                ink::gyro(gyro),
                (1.0, ink::HALO),
            ));
            ui.small(format!("{count} {name} "))
                .on_hover_text(format!("{gyro:?}: {}", gyro.meaning()));
        }
    });
    let ungraded = all.iter().filter(|each| mark.findings.is_ungraded(each.at)).count();
    if ungraded > 0 {
        widgets::caption(
            ui,
            format!("{ungraded} in purple stay the software's until you grade them."),
        );
    }
    let Some(minutia) = selected.and_then(|index| all.get(index)) else {
        widgets::caption(ui, "Select one, then press G, Y or R for your confidence.");
        return;
    };
    ui.columns(3, |columns| {
        for ((gyro, key), ui) in CONFIDENCES.into_iter().zip(columns) {
            let chosen = Gyro::of(minutia) == gyro && !mark.findings.is_ungraded(minutia.at);
            if keyed_button(ui, &format!("{gyro:?}"), key, chosen).clicked() {
                set_confidence(shell, mark.id, selected, gyro);
            }
        }
    });
    if let Some(placed) = mark.findings.placement(minutia.at) {
        widgets::caption(ui, format!("By {}, {}", placed.examiner, placed.view));
    }
}

fn commitment(ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
    widgets::section(ui, "Before comparing");
    let handout = shell.case.purpose.is_handout();
    let Some(snapshot) = shell.case.snapshots.get(&mark.id) else {
        widgets::caption(
            ui,
            match handout {
                true => "The candidates appear once you commit.",
                false => {
                    "A snapshot of your analysis is kept when you commit, or else when the first exemplar appears."
                }
            },
        );
        if !handout && ui.button("Commit analysis").clicked() {
            shell.apply(Command::Commit(mark.id));
        }
        return;
    };
    widgets::caption(ui, format!("Snapshot of {}", snapshot.stamp.when()));
    match shell.case.late_changes(mark).as_slice() {
        [] => _ = ui.label(RichText::new("Unchanged since").weak()),
        changes => widgets::notice(
            ui,
            theme::palette(ui).warning,
            format!("Since then: {}", Change::summary(changes)),
        ),
    }
}

fn notes(ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
    let (id, mut notes) = (mark.id, mark.findings.notes.clone());
    text_field(ui, shell, ("Label", id), &mark.label, move |_, label| {
        (!label.trim().is_empty()).then_some(Command::Edit(id, Edit::Label(label)))
    });
    for (line, (caption, text)) in notes.lines().into_iter().enumerate() {
        text_field(ui, shell, (caption, id), text, move |case, text| {
            let mut notes = case.mark(id).ok()?.findings.notes.clone();
            *notes.lines()[line].1 = text;
            Some(Command::Edit(id, Edit::Notes(notes)))
        });
    }
    if ui.checkbox(&mut notes.complex, "A complex mark").changed() {
        shell.edit(id, Edit::Notes(notes));
    }
}

fn marks(ui: &mut Ui, shell: &mut Shell, current: &Mark) {
    widgets::section(ui, "Marks in this case");
    let weak = theme::palette(ui).weak;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for mark in shell.case.latents_by_image() {
            let value = mark.findings.decision();
            let signed = if shell.case.standing_opinion(mark.id).is_some() { "Signed" } else { "" };
            if list_row(ui, &mark.label, (&value, weak), signed, mark.id == current.id).clicked() {
                (shell.mark, shell.against) = (Some(mark.id), None);
            }
        }
    });
    if !shell.case.purpose.is_handout() && shell.case.opinion(current.id).is_none() {
        let remove = ui.button("Remove this mark").on_hover_text("It stays in the journal");
        if remove.clicked() {
            shell.edit(current.id, Edit::Remove);
        }
    }
}
