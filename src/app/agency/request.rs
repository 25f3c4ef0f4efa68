//! The dialog that builds a search request, beside a preview of the very bytes that it will save.

use std::sync::Arc;

use casework::{Command, PATTERNS, Request, Searched, Settings};
use egui::{Button, DragValue, TextEdit, Ui, vec2};
use engine::formats::Resolution;
use engine::formats::ansi_nist::{Lean, Mirrored, Priority, Standard};
use engine::print::Position;

use super::preview::Preview;
use crate::app::Shell;
use crate::app::kit::{Job, Lazy, widgets};

const FORM: f32 = 340.0;
const PREVIEW: f32 = 560.0;

/// The request as typed. It is not yet in the case.
struct Draft {
    case: String,
    request: Request,
    /// As the case and the laboratory's profile gave it.
    suggested: Request,
    captured: String,
}

#[derive(Default)]
pub struct Dialog {
    drafting: Job<Result<Draft, String>>,
    draft: Option<Draft>,
    preview: Lazy<(Request, usize), Result<Arc<Preview>, String>>,
    shows_fields: bool,
}

impl Dialog {
    pub fn show(&mut self, shell: &mut Shell) {
        if let Some(mark) = shell.wants_request.take() {
            *self = Self::default();
            shell.adopt_profile();
            let case = shell.case.clone();
            self.drafting.start(&shell.ctx, move |_| {
                let request = case.draft_request(mark).map_err(|error| error.to_string())?;
                let captured = request.captured.map(|date| date.to_string()).unwrap_or_default();
                Ok(Draft { case: case.id.clone(), suggested: request.clone(), request, captured })
            });
        }
        if let Some(drafted) = self.drafting.poll() {
            self.draft = shell.messages.report(drafted);
        }
        self.draft.take_if(|draft| draft.case != shell.case.id);
        let Some(draft) = &mut self.draft else { return };

        let mut ready = None;
        let height = (shell.ctx.content_rect().height() - 150.0).min(560.0);
        let title = format!("Request a search: {}", shell.case.marks[draft.request.mark.0].label);
        let answer = widgets::dialog(&shell.ctx, &title, |ui| {
            ui.set_width(FORM + PREVIEW + 24.0);
            ui.horizontal_top(|ui| {
                let dated = column(ui, "form", vec2(FORM, height), |ui| {
                    widgets::scrolling(ui, |ui| form(ui, draft))
                });
                ui.add_space(12.0);
                let key = (draft.request.clone(), shell.case.revision());
                let prepare = || {
                    let (case, request) = (shell.case.clone(), draft.request.clone());
                    move || match case.build_request(&request) {
                        Ok(outgoing) => Ok(Arc::new(Preview::of(outgoing))),
                        Err(error) => Err(error.to_string()),
                    }
                };
                let built = self.preview.get(&shell.ctx, key, prepare).cloned();
                ready = built.and_then(Result::ok).filter(|_| dated.is_ok());
                let shown = self.preview.latest().map(|(_, built)| built.clone());
                let shown = dated.map_or_else(|cause| Some(Err(cause)), |()| shown);
                column(ui, "preview", vec2(PREVIEW, height), |ui| match shown {
                    Some(Ok(preview)) => preview.ui(ui, &mut self.shows_fields),
                    Some(Err(cause)) => super::preview::refusal(ui, &cause),
                    None => widgets::waiting(ui, "Cutting the mark out…"),
                });
            });
            widgets::confirm(ui, "Save request…", ready.is_some())
        });
        if let Some(preview) = ready.filter(|_| answer == Some(true)) {
            save(shell, draft, preview);
        }
        self.draft.take_if(|_| answer != Some(false));
    }
}

pub(super) fn column<R>(
    ui: &mut Ui,
    name: &str,
    size: egui::Vec2,
    add: impl FnOnce(&mut Ui) -> R,
) -> R {
    let layout = egui::Layout::top_down(egui::Align::Min);
    let fill = |ui: &mut Ui| {
        ui.set_min_size(size);
        ui.push_id(name, add).inner
    };
    ui.allocate_ui_with_layout(size, layout, fill).inner
}

fn save(shell: &mut Shell, Draft { request, suggested, .. }: &Draft, preview: Arc<Preview>) {
    // What was typed here need not be typed again for the next mark.
    let (now, before) = (&request.envelope, &suggested.envelope);
    let mut settings: Settings = shell.case.settings.clone();
    if settings.title.is_empty() && shell.case.opinions.is_empty() {
        settings.title = now.case.trim().into();
    }
    if now.agency.identifier != before.agency.identifier {
        settings.agency = now.agency.identifier.trim().into();
    }
    if now.agency.destination != before.agency.destination {
        settings.destination = now.agency.destination.trim().into();
    }
    shell.apply(Command::Settings(settings));
    let extension = match (now.agency.standard, request.searched) {
        (Standard::Interpol, _) => "nist",
        (_, Searched::Features) => "lffs",
        (_, Searched::Image) => "lfis",
    };
    let file_name = format!("{}.{extension}", shell.case.marks[request.mark.0].label);
    shell.hand_out(&file_name, move |case, path| preview.outgoing.write(case, path));
}

/// Fails while the date cannot be read.
fn form(ui: &mut Ui, Draft { request, suggested, captured, .. }: &mut Draft) -> Result<(), String> {
    let kinds = [(Searched::Features, "Features (LFFS)"), (Searched::Image, "Image (LFIS)")];
    widgets::tabs(ui, &mut request.searched, &kinds);
    let envelope = &mut request.envelope;
    widgets::section(ui, &format!("Addressed under {}", envelope.agency.standard));
    line(ui, "From", &mut envelope.agency.identifier, "Our identifier");
    if line(ui, "To", &mut envelope.agency.destination, "Their identifier") {
        let usual = &suggested.envelope.agency;
        let renamed = usual.between("", &envelope.agency.destination, "");
        envelope.agency.destination_name = renamed.destination_name;
    }
    line(ui, "Case number", &mut envelope.case, "");
    if envelope.agency.standard == Standard::Interpol {
        line(ui, "Exhibit", &mut envelope.exhibit, "");
    }
    widgets::choice(ui, "Priority", &mut envelope.priority, Priority::ALL.map(|it| (it, it)));

    widgets::section(ui, "The mark");
    line(ui, "Captured on", captured, "Year-month-day");
    let resolutions = [
        (None, "Best under 2 MB"),
        (Some(Resolution::Ppi1000), "1000 ppi"),
        (Some(Resolution::Ppi500), "500 ppi"),
    ];
    widgets::choice(ui, "Resolution", &mut envelope.resolution, resolutions);
    let mirror =
        [(None, "No"), (Some(Mirrored::Possibly), "Possibly"), (Some(Mirrored::Surely), "Yes")];
    widgets::choice(ui, "Mirror image", &mut request.mirrored, mirror);
    orientation(ui, &mut request.orientation);
    widgets::section(ui, "It may be from");
    positions(ui, &mut request.positions);
    widgets::section(ui, "Its pattern may be");
    patterns(ui, &mut request.patterns);
    widgets::caption(
        ui,
        "Choose all that are possible, or none. The agency leaves the others out.",
    );

    let date = Some(captured.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose();
    request.captured =
        date.map_err(|_| "give the date of capture as year-month-day, as in 2026-01-31")?;
    Ok(())
}

/// True when it was typed in.
fn line(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> bool {
    let field = TextEdit::singleline(text).desired_width(190.0).hint_text(hint);
    widgets::row(ui, name, |ui| ui.add(field).accessible_name(name).changed())
}

fn orientation(ui: &mut Ui, orientation: &mut Option<Lean>) {
    let mut is_known = orientation.is_some();
    let mut lean = orientation.unwrap_or(Lean { degrees: 0, uncertainty: 15 });
    ui.horizontal(|ui| {
        ui.checkbox(&mut is_known, "Orientation known");
        if is_known {
            widgets::trailing(ui, |ui| {
                ui.add(
                    DragValue::new(&mut lean.uncertainty).range(0..=179).prefix("± ").suffix("°"),
                )
                .accessible_name("Uncertainty");
                ui.add(DragValue::new(&mut lean.degrees).range(-179..=180).suffix("°"))
                    .accessible_name("Lean")
                    .on_hover_text(
                        "Counterclockwise from upright. The arrow should point to the tip",
                    );
            });
        }
    });
    *orientation = is_known.then_some(lean);
}

fn positions(ui: &mut Ui, chosen: &mut Vec<Position>) {
    let mut toggle = |ui: &mut Ui, position: Position, text: &str| {
        let is_on = chosen.contains(&position);
        if ui.add(Button::new(text).selected(is_on)).accessible_name(position.to_string()).clicked()
        {
            chosen.retain(|&other| other != position);
            chosen.extend((!is_on).then_some(position));
            chosen.sort();
        }
    };
    let fingers: Vec<_> = Position::fingers().collect();
    for (hand, fingers) in ["Right", "Left"].into_iter().zip(fingers.chunks(5)) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 6.0;
            ui.add_sized([40.0, 20.0], egui::Label::new(hand));
            for (&finger, name) in
                fingers.iter().zip(["thumb", "index", "middle", "ring", "little"])
            {
                toggle(ui, finger, name);
            }
        });
    }
    widgets::settings_menu(ui, "Palms and other skin", |ui| {
        egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            for position in Position::all().filter(|position| !position.is_finger()) {
                toggle(ui, position, &position.to_string());
            }
        });
    });
}

fn patterns(ui: &mut Ui, chosen: &mut Vec<String>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (code, name) in PATTERNS {
            let is_on = chosen.iter().any(|codes| codes.starts_with(code));
            if ui.add(Button::new(name).selected(is_on)).clicked() {
                chosen.retain(|codes| !codes.starts_with(code));
                chosen.extend((!is_on).then(|| code.to_owned()));
            }
        }
    });
}
