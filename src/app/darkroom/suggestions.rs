//! The strip of ways to read a colour image: hovering previews one, clicking makes it a step.

use casework::{ImageId, Mark};
use egui::{Align2, FontId, Margin, Panel, Rect, Ui, pos2, vec2};
use engine::darkroom::{Suggestion, suggest};
use engine::print::{Markup, Stage, Step};

use super::{Bench, Darkroom, Look};
use crate::app::Shell;
use crate::app::kit::{Canvas, Lazy, Picture, View, theme, widgets};

const WIDTH: f32 = 132.0;

type Suggested = Result<Vec<(Suggestion, Picture)>, String>;

#[derive(Default)]
pub struct Strip {
    suggested: Lazy<(Option<ImageId>, Markup), Suggested>,
    pub hovered: Option<Suggestion>,
}

impl Strip {
    /// The suggestion that `step` is, for as long as it is not adjusted.
    pub fn name_of(&self, step: &Step) -> Option<&str> {
        let mut all = self.suggested.latest()?.1.as_ref().ok()?.iter().map(|each| &each.0);
        let is_it = |it: &&Suggestion| it.steps.first().is_some_and(|own| own.apply == step.apply);
        all.find(is_it).map(|suggestion| &*suggestion.name)
    }
}

impl Darkroom {
    /// Takes no room if the image has no colour.
    pub fn strip(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        mark: &Mark,
        look: &mut Look,
        view: View,
    ) {
        self.strip.hovered = None;
        let bench = Bench::of(shell, mark, None);
        if !bench.has_colour() || bench.ppi.is_none() {
            return;
        }
        let Markup { roi, holes, .. } = mark.markup().clone();
        let mut markup = Markup { roi, holes, ..mark.markup().without_features() };
        markup.steps.retain(|step| step.apply.stage() == Stage::Geometry);
        let suggested =
            self.strip.suggested.get(ui, (bench.basis(&[]).copy, markup.clone()), || {
                let (case, id) = (shell.case.clone(), mark.id);
                move || {
                    let print = case.source(id).map_err(|error| error.to_string())?;
                    let all = suggest(&print, &markup).map_err(|error| error.to_string())?;
                    let pictured = |each: Suggestion| (each.clone(), Picture::grey(&each.patch));
                    Ok(all.into_iter().map(pictured).collect())
                }
            });
        if matches!(suggested, Some(Ok(all)) if all.is_empty()) {
            return;
        }
        let (mut hovered, mut chosen) = (None, None);
        let frame =
            egui::Frame::new().fill(theme::palette(ui).panel).inner_margin(Margin::symmetric(6, 2));
        Panel::right("suggestions").resizable(false).exact_size(WIDTH).frame(frame).show(
            ui,
            |ui| {
                ui.add_space(-2.0);
                let inset = egui::Frame::new().inner_margin(Margin::symmetric(4, 0));
                inset.show(ui, |ui| widgets::section(ui, "Suggestions"));
                let Some(Ok(all)) = suggested else {
                    let cause = suggested.and_then(|it| it.as_ref().err());
                    inset.show(ui, |ui| {
                        widgets::caption(ui, cause.map_or("Trying the colours…", |it| it))
                    });
                    return;
                };
                ui.spacing_mut().item_spacing.y = 1.0;
                let height = (ui.available_height() / all.len() as f32 - 1.3).clamp(76.0, 96.0);
                let clearest = all.iter().map(|each| each.0.clarity).fold(1e-3, f32::max);
                widgets::scrolling(ui, |ui| {
                    for (suggestion, picture) in all {
                        let is_taken = Step::in_force(&look.steps).first().copied()
                            == suggestion.steps.first();
                        let name = format!("Suggestion: {}", suggestion.name);
                        let tile = widgets::selectable(
                            ui,
                            vec2(ui.available_width(), height),
                            &name,
                            is_taken,
                        );
                        thumbnail(
                            ui,
                            &tile,
                            (&suggestion.name, picture),
                            suggestion.clarity / clearest,
                            view,
                        );
                        if tile.clicked() {
                            chosen = Some(suggestion.clone());
                        } else if tile.hovered() && !is_taken {
                            hovered = Some(suggestion.clone());
                        }
                    }
                });
            },
        );
        if let Some(chosen) = chosen {
            chosen.adopt(&mut look.steps);
            self.rest();
        }
        self.strip.hovered = hovered;
    }
}

fn thumbnail(
    ui: &Ui,
    tile: &egui::Response,
    (name, picture): (&str, &Picture),
    clarity: f32,
    view: View,
) {
    let (palette, row) = (theme::palette(ui), tile.rect.shrink(4.0));
    let image = row.with_max_y(row.bottom() - 16.0);
    // The middle of the patch, large enough for its ridges to show.
    let seen = picture.bounds().size().x.min(190.0) / image.width() * image.size();
    let half = engine::geometry::Point::new(seen.x, seen.y) * 0.5;
    let middle = picture.bounds().centre();
    let bounds = engine::geometry::Bounds { min: middle - half, max: middle + half };
    let upright = View { rotation: 0.0, ..view };
    Canvas::still(ui.painter(), tile, image, upright, bounds).picture(picture, 1.0);
    let font = FontId::proportional(11.0);
    ui.painter().text(row.left_bottom(), Align2::LEFT_BOTTOM, name, font, palette.text);
    let bar = Rect::from_min_max(
        row.right_bottom() - vec2(36.0, 8.0),
        pos2(row.right(), row.bottom() - 5.0),
    );
    widgets::meter(ui, bar, clarity, palette.accent);
    widgets::describe(tile, &format!("{:.0}% as clear as the clearest", 100.0 * clarity));
}
