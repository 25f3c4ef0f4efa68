//! A request or a comparison as its receiver will read it.

use casework::Outgoing;
use egui::{Grid, Label, RichText, Sense, Ui, vec2};
use engine::formats::Item;
use engine::geometry::{Bounds, Point};
use engine::print::Minutia;

use super::sentence;
use crate::app::kit::theme::{self, ink};
use crate::app::kit::{Canvas, Icon, Picture, View, widgets};

/// The room that each line under the picture takes.
const FACT: f32 = 21.2;
const REMARK: f32 = 18.0;

pub struct Preview {
    pub outgoing: Outgoing,
    pictures: Vec<Option<Picture>>,
}

impl Preview {
    pub fn of(outgoing: Outgoing) -> Self {
        let picture = |item: &Item| item.print.as_ref().map(|print| Picture::new(&print.pixels));
        Self { pictures: impressions(&outgoing).map(picture).collect(), outgoing }
    }

    pub fn ui(&self, ui: &mut Ui, shows_fields: &mut bool) {
        let size =
            format!("What leaves: {} kB", widgets::count(self.outgoing.bytes.len().div_ceil(1000)));
        widgets::tabs(ui, shows_fields, &[(false, &size), (true, "Every field")]);
        if *shows_fields {
            return widgets::scrolling(ui, |ui| self.fields(ui));
        }
        let remarks = &self.outgoing.remarks;
        let summary = self.outgoing.summary();
        let lines = FACT * summary.len() as f32 + REMARK * remarks.len() as f32;
        let height = (ui.available_height() - lines).max(160.0);
        let names = ["The mark as it leaves", "The print as it leaves"];
        ui.columns(self.pictures.len(), |columns| {
            let items = impressions(&self.outgoing).zip(&self.pictures).zip(names);
            for (ui, ((item, picture), name)) in columns.iter_mut().zip(items) {
                pane(ui, name, height, item, picture.as_ref());
            }
        });
        widgets::scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 18.0;
            for remark in remarks {
                ui.label(
                    RichText::new(sentence(remark)).size(12.0).color(theme::palette(ui).warning),
                );
            }
            summary.into_iter().for_each(|(name, text)| widgets::fact(ui, name, text));
        });
    }

    fn fields(&self, ui: &mut Ui) {
        Grid::new("fields").striped(true).min_row_height(18.0).max_col_width(360.0).show(
            ui,
            |ui| {
                for field in &self.outgoing.fields {
                    ui.weak(&field.tag);
                    ui.weak(field.name);
                    let text = |rows: &[String]| {
                        Label::new(RichText::new(rows.join("\n")).size(12.0)).wrap()
                    };
                    match field.rows.len() {
                        0..=4 => _ = ui.add(text(&field.rows)),
                        count => {
                            let rows = egui::CollapsingHeader::new(format!("{count} rows"))
                                .id_salt(&field.tag);
                            ui.vertical(|ui| rows.show(ui, |ui| ui.add(text(&field.rows))));
                        }
                    }
                    ui.end_row();
                }
            },
        );
    }
}

fn impressions(outgoing: &Outgoing) -> impl Iterator<Item = &Item> {
    [&outgoing.shown].into_iter().chain(&outgoing.compared)
}

fn pane(ui: &mut Ui, name: &str, height: f32, shown: &Item, picture: Option<&Picture>) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), height), Sense::hover());
    let response = response.accessible_name(name);
    painter.rect_filled(response.rect, 2, theme::palette(ui).well);
    if let Some(bounds) = picture.map(Picture::bounds).or(shown.markup.roi.bounds()) {
        let canvas = Canvas::still(&painter, &response, response.rect, View::default(), bounds);
        picture.iter().for_each(|picture| canvas.picture(picture, 1.0));
        features(&canvas, shown, bounds);
    }
}

fn features(canvas: &Canvas, shown: &Item, bounds: Bounds) {
    let markup = &shown.markup;
    canvas.faded(0.6).outline(&markup.roi, ink::SKY);
    markup.cores.iter().for_each(|&at| canvas.core(at, ink::SKY));
    markup.deltas.iter().for_each(|&at| canvas.delta(at, ink::SKY));
    for minutia in &markup.minutiae {
        let is_sure = minutia.confidence >= Minutia::CONFIDENT;
        canvas.minutia(minutia, if is_sure { ink::GREEN } else { ink::YELLOW });
    }
    for pair in &shown.efs.correspondences {
        canvas.ring(pair.at, 6.0, ink::SKY);
        canvas.label(pair.at, &pair.label, ink::SKY);
    }
    if let Some(lean) = shown.efs.orientation.filter(|_| shown.has_markup()) {
        let (centre, reach) = (bounds.centre(), 0.42 * bounds.size().x.min(bounds.size().y));
        let ray = |turn: f32, length: f32| {
            Point::new(0.0, -length * reach).rotated((f32::from(lean.degrees) + turn).to_radians())
        };
        let tip = centre + ray(0.0, 1.0);
        canvas.line(&[centre + ray(0.0, 0.7), tip], ink::ORANGE);
        canvas.line(&[tip + ray(150.0, 0.1), tip, tip + ray(-150.0, 0.1)], ink::ORANGE);
        canvas.label(tip, "tip", ink::ORANGE);
    }
    let flags = [
        shown.efs.tones_reversed.map(|_| "flagged: tones reversed"),
        shown.efs.mirrored.map(|_| "flagged: mirrored"),
        shown.origin.is_corrected.then_some("flagged: geometry corrected"),
        markup.ppi_estimated.then_some("flagged: scale estimated"),
    ];
    canvas.badges(flags.into_iter().flatten().map(|flag| (flag, ink::YELLOW)));
    if let Some(ppi) = shown.ppi() {
        canvas.scale_bar(ppi);
    }
}

pub fn refusal(ui: &mut Ui, cause: &str) {
    widgets::empty_state(ui, Icon::Warning, "Nothing can leave yet", &sentence(cause), |_| ());
}
