//! The clarity brush, and the map that it paints.

use casework::{BrushStroke, Edit, Findings, Mark, MarkId};
use egui::{Color32, Slider, Ui};
use engine::print::ANALYSIS_PPI;
use engine::ridges::Clarity;

use crate::app::Shell;
use crate::app::kit::theme::ink;
use crate::app::kit::{Canvas, Lazy, Picture, widgets};

const OPACITY: f32 = 0.3;

/// A case and one of its marks.
type Subject = (String, MarkId);

pub struct Brush {
    clarity: Clarity,
    /// In millimetres.
    width: f32,
    stroke: Option<BrushStroke>,
    /// The map's picture, by the mark and the strokes that it shows.
    painted: Lazy<(Subject, Vec<BrushStroke>), Option<Picture>>,
    pub visible: bool,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            clarity: Clarity::SureMinutiae,
            width: 2.0,
            stroke: None,
            painted: Lazy::default(),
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
            ui.painter().rect_filled(swatch.rect.shrink(5.0), 3, ink::clarity(level));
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
            canvas.ring(at, radius * canvas.transform.zoom(), ink::clarity(self.clarity));
            if canvas.is_drawn_on() || response.clicked() {
                let origin = response.ctx.input(|input| input.pointer.press_origin());
                let path = Vec::from_iter(origin.map(|origin| canvas.transform.to_image(origin)));
                let path = &mut self
                    .stroke
                    .get_or_insert(BrushStroke { clarity: self.clarity, radius, path })
                    .path;
                canvas.follow(path, radius / 4.0);
                path.extend(path.is_empty().then_some(at));
            }
        }
        if let Some(stroke) = self.stroke.take_if(|_| !response.dragged()) {
            shell.edit(mark.id, Edit::Paint(stroke));
        }
    }

    pub fn paint(&mut self, canvas: &Canvas, shell: &Shell, mark: &Mark) {
        let strokes: Vec<_> = mark.findings.clarity.iter().chain(&self.stroke).cloned().collect();
        if strokes.is_empty() || !self.visible {
            return;
        }
        let subject = (shell.case.id.clone(), mark.id);
        let ppi = shell.case.ppi(mark).unwrap_or(ANALYSIS_PPI);
        self.painted.get(&shell.ctx, (subject.clone(), strokes.clone()), || {
            move || {
                let tint = |&level: &Clarity| match level {
                    Clarity::Background => Color32::TRANSPARENT,
                    level => ink::clarity(level),
                };
                let map = Findings { clarity: strokes, ..Findings::default() }.clarity_map(ppi)?;
                Some(Picture::field(&map, 1.0, tint))
            }
        });
        if let Some((_, Some(picture))) = self.painted.latest().filter(|(key, _)| key.0 == subject)
        {
            canvas.picture(picture, OPACITY);
        }
    }
}
