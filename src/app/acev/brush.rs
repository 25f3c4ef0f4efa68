//! The clarity brush, and the map that it paints.

use egui::{Color32, PointerButton, Slider, Ui};

use super::colour;
use crate::app::Shell;
use crate::app::kit::{Canvas, Picture, widgets};
use crate::casework::{BrushStroke, Edit, Findings, Mark};
use crate::print::ANALYSIS_PPI;
use crate::ridges::Clarity;

const OPACITY: f32 = 0.3;

pub struct Brush {
    clarity: Clarity,
    /// In millimetres.
    width: f32,
    stroke: Option<BrushStroke>,
    /// The map's picture, with the strokes that it shows.
    painted: Option<(Vec<BrushStroke>, Picture)>,
    pub visible: bool,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            clarity: Clarity::SureMinutiae,
            width: 2.0,
            stroke: None,
            painted: None,
            visible: true,
        }
    }
}

impl Brush {
    pub fn options(&mut self, ui: &mut Ui) {
        for level in Clarity::ALL {
            let swatch = widgets::selectable(
                ui,
                egui::Vec2::splat(24.0),
                level.label(),
                self.clarity == level,
            );
            ui.painter().rect_filled(swatch.rect.shrink(5.0), 3, colour(level.rgb()));
            if swatch.on_hover_text(level.label()).clicked() {
                self.clarity = level;
            }
        }
        ui.add(Slider::new(&mut self.width, 0.4..=8.0).suffix(" mm").fixed_decimals(1))
            .accessible_name("Brush width");
        ui.weak(self.clarity.label());
    }

    pub fn handle(&mut self, canvas: &Canvas, shell: &mut Shell, mark: &Mark) {
        shell.hint("Drag to paint clarity. In doubt, choose the lower level. Black erases");
        self.visible = true;
        let radius = self.width / 2.0 / 25.4 * shell.case.ppi(mark).unwrap_or(ANALYSIS_PPI);
        let response = &canvas.response;
        if let Some(at) = canvas.pointer() {
            canvas.ring(at, radius * canvas.transform.zoom(), colour(self.clarity.rgb()));
            if response.dragged_by(PointerButton::Primary) || response.clicked() {
                let origin = response.ctx.input(|input| input.pointer.press_origin());
                let path = Vec::from_iter(origin.map(|origin| canvas.transform.to_image(origin)));
                let path = &mut self
                    .stroke
                    .get_or_insert(BrushStroke { clarity: self.clarity, radius, path })
                    .path;
                if path.last().is_none_or(|last| last.distance(at) > radius / 4.0) {
                    path.push(at);
                }
            }
        }
        if let Some(stroke) = self.stroke.take_if(|_| !response.dragged()) {
            shell.edit(mark.id, Edit::Paint(stroke));
        }
    }

    pub fn paint(&mut self, canvas: &Canvas, shell: &Shell, mark: &Mark) {
        let strokes = || mark.findings.clarity.iter().chain(&self.stroke);
        if self.painted.as_ref().is_none_or(|(shown, _)| !shown.iter().eq(strokes())) {
            let findings =
                Findings { clarity: strokes().cloned().collect(), ..Findings::default() };
            let map = findings.clarity_map(shell.case.ppi(mark).unwrap_or(ANALYSIS_PPI));
            let tint = |&level: &Clarity| match level {
                Clarity::Background => Color32::TRANSPARENT,
                level => colour(level.rgb()),
            };
            self.painted = map.map(|map| (findings.clarity, Picture::field(&map, 1.0, tint)));
        }
        if let Some((_, picture)) = self.painted.as_ref().filter(|_| self.visible) {
            canvas.picture(picture, OPACITY);
        }
    }
}
