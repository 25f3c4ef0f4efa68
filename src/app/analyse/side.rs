//! The side panel of Analyse: layers, method, darkroom and ACE-V.

use std::path::PathBuf;

use casework::{Aid, Edit, Mark, MarkId, Purpose, View};
use egui::{Key, Panel, Ui};
use engine::analysis::Warning;
use engine::formats;
use engine::geometry::{Bounds, Point};
use engine::print::{ANALYSIS_PPI, Markup, Minutia};

use super::editor::Editor;
use super::tool::Tool;
use super::{Analyse, marks, method};
use crate::app::darkroom::Look;
use crate::app::kit::{Ask, keys, theme, widgets};
use crate::app::{Shell, acev};

const IMPORT: &str = "Import markup";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Layers,
    Method,
    Darkroom,
    AceV,
}

impl Tab {
    /// The other two need the room.
    pub fn shows_value(self) -> bool {
        matches!(self, Self::Layers | Self::AceV)
    }
}

impl Analyse {
    /// True if the examiner takes the way on.
    pub(super) fn side_panel(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        mark: &Mark,
        look: &mut Look,
    ) -> bool {
        if keys::pressed(ui, Key::N) {
            self.tab = if self.tab == Tab::Darkroom { Tab::Layers } else { Tab::Darkroom };
        }
        if self.step_through.keys(ui, self.tab == Tab::Method) {
            self.tab = Tab::Method;
        }
        widgets::side_panel(ui, Panel::right("side"), 300.0, |ui| {
            ui.add_space(-4.0);
            widgets::tabs(
                ui,
                &mut self.tab,
                &[
                    (Tab::Layers, "Layers"),
                    (Tab::Method, "Method"),
                    (Tab::Darkroom, "Darkroom"),
                    (Tab::AceV, "ACE-V"),
                ],
            );
            // While a step is open, the analysis waits, and what it last said may no longer hold.
            if !self.darkroom.is_in_use() {
                problems(ui, shell, mark, self.tab);
            }
            marks::caution(ui, mark);
            let mut goes_on = false;
            if self.tab.shows_value() {
                let shown = self.wants_analysis;
                self.wants_analysis |= marks::offer(ui, shell, mark, shown, &mut self.left_out);
                let foot = Panel::bottom("value").frame(egui::Frame::NONE).resizable(false);
                goes_on = foot.show(ui, |ui| acev::Panel::decision(ui, shell, mark)).inner;
            }
            ui.push_id(self.tab as u8, |ui| {
                widgets::scrolling(ui, |ui| match self.tab {
                    Tab::Layers => {
                        self.wants_analysis |= self.layers.ui(ui);
                        if shell.case.withholds_help(mark.id) {
                            withheld(ui, shell);
                        } else {
                            self.findings(ui, shell, mark);
                            self.extender.ui(ui, shell, mark);
                        }
                        files(ui, shell, mark);
                    }
                    Tab::Method if shell.case.withholds_help(mark.id) => withheld(ui, shell),
                    Tab::Method => self.step_through.ui(ui, shell, mark.id, self.viewer.view),
                    Tab::Darkroom => self.darkroom_tab(ui, shell, mark, look),
                    Tab::AceV => self.acev.ui(ui, shell, mark.id, self.editor.selected_minutia()),
                });
            });
            goes_on
        })
    }

    fn darkroom_tab(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark, look: &mut Look) {
        let (was_measuring, line) = (self.darkroom.is_measuring(), self.calibration.line());
        // An open step needs the room.
        if !self.darkroom.is_in_use() && self.calibration.ui(ui, shell, mark) {
            self.editor = Editor::with(Tool::Ruler);
        }
        if !shell.is_imageless(mark.id) {
            self.darkroom.ui(ui, shell, mark, look, self.viewer.view.centre);
        }
        if !self.darkroom.is_in_use() {
            original(ui, shell, mark);
        }
        let has_new_line = self.calibration.line().is_some() && line.is_none();
        if has_new_line || self.darkroom.is_measuring() && !was_measuring {
            let (width, height) = shell.case.original(mark.image).map_or((1, 1), |it| it.size);
            self.viewer.fit(Bounds {
                min: Point::default(),
                max: Point::new(width as f32, height as f32),
            });
        } else if was_measuring && !self.darkroom.is_measuring() {
            self.viewer.fit(acev::extent(&shell.case, mark));
        }
    }

    fn findings(&mut self, ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
        let palette = theme::palette(ui);
        widgets::section(ui, "Analysis");
        method::choice(ui, shell);

        let Some(analysed) = shell.workbench.latest().cloned() else { return };
        let analysis = &analysed.analysis;

        // The value decision is the examiner's: the software's view comes after it, or on request.
        if self.wants_quality
            || mark.findings.value.is_some()
            || shell.case.purpose == Purpose::Practice
        {
            shell.disclose(mark.id, Aid::Quality);
            widgets::fact(ui, "Quality for searching", format!("{:.0} of 100", analysis.quality));
            let (_, bar) = ui.allocate_space(egui::vec2(ui.available_width(), 3.0));
            widgets::meter(ui, bar, analysis.quality / 100.0, palette.accent);
            widgets::caption(ui, analysis.advice(mark.markup()));
        } else {
            let why = "Withheld until you have decided the mark's value, so as not to sway you";
            let ask = |ui: &mut Ui| {
                ui.button("Show").accessible_name("Show quality").on_hover_text(why).clicked()
            };
            self.wants_quality = widgets::row(ui, "Quality for searching", ask);
        }
        let square_mm = analysis.region.area() * (25.4 / ANALYSIS_PPI).powi(2);
        widgets::fact(ui, "Region", format!("{square_mm:.0} mm²"));
        let Some(shown) = self.shown(&analysed, shell.request.options.hypothesis) else { return };
        let mut found = shown.found(mark.markup());
        found.retain(|minutia| minutia.confidence >= Minutia::CONFIDENT);
        widgets::fact(
            ui,
            "Minutiae",
            format!("{} yours, {} proposed", mark.markup().minutiae.len(), found.len()),
        );
        let accept =
            ui.add_enabled(!found.is_empty(), egui::Button::new("Accept proposed minutiae"));
        if accept
            .on_hover_text(
                "Adds the software's confident minutiae to your analysis, for you to grade",
            )
            .clicked()
            && let Some(shows_ridges) = shell.messages.report(shell.case.ridge_test(mark.id))
        {
            found.retain(|minutia| shows_ridges(minutia.at));
            let mut markup = mark.markup().clone();
            found
                .into_iter()
                .for_each(|minutia| _ = super::handle::Handle::Found(minutia).adopt(&mut markup));
            shell.edit(mark.id, Edit::Markup { markup, view: View::Machine });
        }
    }
}

fn withheld(ui: &mut Ui, shell: &Shell) {
    widgets::notice(ui, theme::palette(ui).accent, shell.case.why_withheld());
}

/// Above every tab. An unknown scale has its own place, under Darkroom.
fn problems(ui: &mut Ui, shell: &Shell, mark: &Mark, tab: Tab) {
    let colour = theme::palette(ui).warning;
    if let Some(Err(error)) = shell.workbench.current().filter(|_| shell.scale(mark.id).is_some()) {
        widgets::notice(ui, colour, error);
    }
    let warnings = shell.workbench.latest().into_iter().flat_map(|done| &done.analysis.warnings);
    for warning in warnings {
        match warning {
            // The darkroom's strip shows the choice.
            Warning::ColourChosen(_) if tab == Tab::Darkroom => {}
            Warning::ColourChosen(_) => {
                let text =
                    "The analysis reads the colours as the darkroom's first suggestion does (N).";
                widgets::caption(ui, text).on_hover_text(warning.to_string());
            }
            _ => widgets::notice(ui, colour, warning),
        }
    }
}

fn files(ui: &mut Ui, shell: &mut Shell, mark: &Mark) {
    if let Some(path) = shell.chooser.answer(IMPORT) {
        import(shell, mark.id, path);
    }
    widgets::menu(ui, "Import and export", |ui| {
        let kinds = "A .markup.ron, ANSI 378, ISO 19794-2 or .xyt file of this image";
        if ui.button("Import markup or minutiae…").on_hover_text(kinds).clicked() {
            ui.close();
            shell.ask(IMPORT, Ask::File(&[]));
        }
        if ui.button("Export the markup…").clicked() {
            ui.close();
            let original = shell.case.original(mark.image);
            let file = original.map_or(&mark.label, |original| &original.file_name);
            let (name, id) = (formats::markup_path(file.as_ref()), mark.id);
            shell.export_from_case(Some(id), &name.to_string_lossy(), move |case| {
                Ok(formats::encode_markup(case.mark(id)?.markup())?.into_bytes())
            });
        }
        let ready = shell.analysis().is_some() && !shell.case.withholds_help(mark.id);
        if ui.add_enabled(ready, egui::Button::new("Export the enhanced image…")).clicked() {
            ui.close();
            export_ridges(shell, mark);
        }
    });
}

/// The image covers the whole latent, as that of `ridgeline enhance` does.
fn export_ridges(shell: &mut Shell, mark: &Mark) -> Option<()> {
    super::record::rely_on_ridges(shell, mark)?;
    let (analysis, (width, height)) =
        (shell.analysis()?, shell.case.original(mark.image).ok()?.size);
    let hypothesis =
        analysis.hypotheses.get(shell.request.options.hypothesis.unwrap_or(0))?.clone();
    let whole = Bounds { min: Point::default(), max: Point::new(width as f32, height as f32) };
    let max = analysis.flattening.flat_bounds(whole).max * analysis.zoom;
    shell.export_from_case(Some(mark.id), &format!("{}-enhanced.png", mark.label), move |_| {
        let image = hypothesis.enhanced_image(Bounds { min: Point::default(), max }).into();
        Ok(formats::encode_image(formats::ImageFormat::Png, &image, Some(ANALYSIS_PPI))?)
    });
    Some(())
}

/// A markup file replaces the whole markup; a template replaces the minutiae.
fn import(shell: &mut Shell, id: MarkId, path: PathBuf) {
    let case = shell.case.clone();
    let read = move || {
        let own = case.mark(id)?.markup().clone();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            let read = formats::read_markup(&path)?;
            let scale = if read.ppi.is_some() { &read } else { &own };
            return Ok(Markup { ppi: scale.ppi, ppi_estimated: scale.ppi_estimated, ..read });
        }
        let items = formats::decode_onto(
            &formats::read_file(&path)?,
            &(case.print(id)?, own.clone()),
            None,
        )?;
        let found = items
            .into_iter()
            .map(|item| item.markup.minutiae)
            .find(|minutiae| !minutiae.is_empty());
        Ok(Markup {
            minutiae: found.ok_or(
                formats::Error::Invalid("it holds no minutiae".into()).within(path.display()),
            )?,
            ..own
        })
    };
    shell.spawn_on_case("Importing", read, move |shell, markup| {
        shell.edit(id, Edit::Markup { markup, view: View::Imported });
    });
}

fn original(ui: &mut Ui, shell: &Shell, mark: &Mark) {
    let Ok(original) = shell.case.original(mark.image) else { return };
    widgets::section(ui, "Original, never changed");
    widgets::fact(ui, "File", &original.file_name);
    widgets::fact(ui, "Pixels", format!("{} × {}", original.size.0, original.size.1));
    widgets::fact(ui, "SHA-256", format!("{}…", original.sha256.short()));
}
