//! The prints as thumbnails. Only those in view are drawn or read, so any number scrolls alike.

use std::collections::BTreeMap;
use std::ops::Range;

use egui::{Align2, FontId, Key, Rect, ScrollArea, Ui, Vec2, pos2, vec2};
use engine::gallery::{Entry, Error, Filter, Gallery};

use crate::app::Shell;
use crate::app::kit::{Canvas, Icon, Job, Lazy, Picture, View, keys, theme, widgets};

const CELL: Vec2 = vec2(136.0, 164.0);
const BATCH: usize = 48;
/// Batches further than this from the view are forgotten.
const BATCHES_AROUND: usize = 4;

/// A print that has no image has no thumbnail.
type Batch = Vec<(Entry, Option<Picture>)>;

#[derive(Default)]
pub struct Grid {
    pub selected: Option<Entry>,
    place: Option<usize>,
    /// The revision of the gallery and the filter that the batches belong to.
    contents: Option<(u64, Filter)>,
    count: Lazy<(u64, Filter), Result<usize, String>>,
    batches: BTreeMap<usize, Batch>,
    reading: Job<(usize, Result<Batch, Error>)>,
}

impl Grid {
    pub fn count(&self) -> Option<usize> {
        self.count.latest()?.1.clone().ok()
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        gallery: &Gallery,
        filter: &Filter,
        pictures: bool,
    ) {
        let contents = (shell.source.revision, filter.clone());
        if self.contents.as_ref() != Some(&contents) {
            (self.contents, self.batches, self.reading) =
                (Some(contents.clone()), BTreeMap::new(), Job::default());
            self.selected = None;
        }
        let counting = || {
            let (gallery, filter) = (gallery.clone(), filter.clone());
            move || gallery.count(&filter).map_err(|error| error.to_string())
        };
        if let Some(Err(cause)) = self.count.get(ui, contents, counting) {
            return widgets::notice(ui, theme::palette(ui).error, cause);
        }
        while let Some((number, batch)) = self.reading.poll() {
            self.batches.insert(number, shell.messages.report(batch).unwrap_or_default());
        }

        let count = self.count().unwrap_or(0);
        let columns = (((ui.available_width() - 12.0) / CELL.x) as usize).max(1);
        let size = vec2((ui.available_width() - 12.0) / columns as f32, CELL.y);
        let stepped = self.step_by_key(ui, columns, count);
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        let rows = ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            CELL.y,
            count.div_ceil(columns),
            |ui, rows| {
                if let Some(place) = stepped {
                    let down = ((place / columns) as f32 - rows.start as f32) * CELL.y;
                    ui.scroll_to_rect(
                        Rect::from_min_size(ui.cursor().min + vec2(0.0, down), CELL),
                        None,
                    );
                }
                widgets::follow_focus(ui, |ui| {
                    for row in rows.clone() {
                        let places = row * columns..count.min((row + 1) * columns);
                        ui.horizontal(|ui| {
                            places.for_each(|place| self.cell(ui, place, size, pictures))
                        });
                    }
                });
                rows
            },
        );
        self.read(
            ui,
            gallery,
            filter,
            rows.inner.start * columns..count.min(rows.inner.end * columns),
        );
        if let Some((entry, _)) = self
            .place
            .and_then(|place| self.at(place))
            .filter(|(entry, _)| self.selected.as_ref() != Some(entry))
        {
            self.selected = Some(entry.clone());
            ui.request_repaint();
        }
    }

    fn at(&self, place: usize) -> Option<&(Entry, Option<Picture>)> {
        self.batches.get(&(place / BATCH))?.get(place % BATCH)
    }

    fn step_by_key(&mut self, ui: &Ui, columns: usize, count: usize) -> Option<usize> {
        let (row, free) = (columns as isize, ui.memory(|memory| memory.focused().is_none()));
        let steps = [
            (Key::ArrowRight, 1),
            (Key::ArrowLeft, -1),
            (Key::ArrowDown, row),
            (Key::ArrowUp, -row),
            (Key::Home, isize::MIN),
            (Key::End, isize::MAX),
        ];
        let (key, step) = steps.into_iter().find(|&(key, _)| free && keys::pressed(ui, key))?;
        let from = self.place.or((key == Key::End).then_some(0));
        self.place = Some(
            from.map_or(0, |place| place.saturating_add_signed(step)).min(count.checked_sub(1)?),
        );
        self.place
    }

    /// Reads the first batch in view that is missing.
    fn read(&mut self, ui: &Ui, gallery: &Gallery, filter: &Filter, seen: Range<usize>) {
        let mut wanted = seen.start / BATCH..seen.end.div_ceil(BATCH);
        self.batches.retain(|number, _| {
            number + BATCHES_AROUND >= wanted.start && *number < wanted.end + BATCHES_AROUND
        });
        if let Some(number) = wanted
            .find(|number| !self.batches.contains_key(number))
            .filter(|_| !self.reading.is_running())
        {
            let (gallery, filter) = (gallery.clone(), filter.clone());
            self.reading.start(ui, move |_| {
                let with_thumbnail = |entry: Entry| {
                    let thumbnail = gallery.thumbnail(entry.id).ok();
                    (entry, thumbnail.map(|image| Picture::new(&image.into())))
                };
                let entries = gallery.entries(&filter, number * BATCH, BATCH);
                (number, entries.map(|entries| entries.into_iter().map(with_thumbnail).collect()))
            });
        }
    }

    fn cell(&mut self, ui: &mut Ui, place: usize, size: Vec2, pictures: bool) {
        let palette = theme::palette(ui);
        let print = self.at(place);
        let details = print.map(|(entry, _)| {
            [entry.details.subject.clone(), entry.details.finger.map(|finger| finger.to_string())]
        });
        let details = details.into_iter().flatten().flatten().collect::<Vec<_>>().join(", ");
        let name = print.map_or("Loading", |(entry, _)| &entry.name);
        let response = widgets::selectable(ui, size, name, self.place == Some(place));
        widgets::describe(&response, &details);
        let rect = response.rect.shrink(6.0);
        let (image, painter) =
            (rect.with_max_y(rect.bottom() - 36.0), ui.painter().with_clip_rect(rect));
        painter.rect_filled(image, 3, palette.well);
        if let Some((_, thumbnail)) = print {
            match thumbnail.as_ref().filter(|_| pictures) {
                Some(picture) => {
                    Canvas::still(&painter, &response, image, View::default(), picture.bounds())
                        .picture(picture, 1.0)
                }
                None => Icon::Logo.paint(
                    &painter,
                    Rect::from_center_size(image.center(), Vec2::splat(32.0)),
                    palette.hovered,
                ),
            }
            painter.text(
                pos2(rect.left(), image.bottom() + 5.0),
                Align2::LEFT_TOP,
                name,
                theme::semibold(12.0),
                palette.text,
            );
            painter.text(
                pos2(rect.left(), image.bottom() + 21.0),
                Align2::LEFT_TOP,
                details,
                FontId::proportional(11.0),
                palette.weak,
            );
        }
        if response.clicked() {
            self.place = Some(place);
        }
    }
}
