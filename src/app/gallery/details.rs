//! One print of the gallery: its picture, its details, and its removal.

use std::path::Path;

use egui::{TextEdit, Ui, vec2};
use engine::cards::Split;
use engine::gallery;
use engine::gallery::{Entry, Error, Gallery, PrintId};
use engine::print::{Position, Segment};

use crate::app::kit::{Ask, Drag, Lazy, Picture, Viewer, widgets};
use crate::app::source::OpenGallery;
use crate::app::{Shell, boxes, frame};

const CHOOSE_TABLE: &str = "Choose a table of subjects and fingers";

pub fn menu(ui: &mut Ui, shell: &mut Shell) {
    let button = ui
        .button("Details from a table…")
        .on_hover_text("With the columns print, subject and finger");
    if button.clicked() {
        shell.ask(CHOOSE_TABLE, Ask::TABLE);
    }
}

/// Acts on the table that [`menu`] asked for.
pub fn take_table(shell: &mut Shell, gallery: &Gallery) {
    if let Some(table) = shell.chooser.answer(CHOOSE_TABLE) {
        let gallery = gallery.clone();
        change(shell, "Reading the table", move || describe_from(&gallery, &table));
    }
}

/// The subject and finger of one print, or of all that are about to be enrolled.
pub fn fields(ui: &mut Ui, details: &mut gallery::Details) {
    widgets::optional_text(ui, "Subject", &mut details.subject);
    let known = Position::all().map(|position| (Some(position), position.to_string()));
    widgets::choice(
        ui,
        "Finger",
        &mut details.finger,
        [(None, "unknown".into())].into_iter().chain(known),
    );
}

type Shown = (Picture, Vec<Segment>);

#[derive(Default)]
pub struct Details {
    /// The print as it is stored, and as it is being edited.
    editing: Option<(Entry, Entry)>,
    picture: Lazy<(PrintId, u64), Result<Shown, String>>,
    viewer: Viewer,
    removing: Option<Entry>,
    /// The user has asked to check the boxes on the print.
    pub wants_boxes: bool,
}

impl Details {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        open: &OpenGallery,
        entry: Option<&Entry>,
        pictures: bool,
    ) {
        let gallery = &open.gallery;
        self.confirm_removal(shell, gallery);
        let Some(entry) = entry else {
            widgets::section(ui, "Print");
            ui.weak("None chosen.");
            return;
        };
        if self.editing.as_ref().is_none_or(|(stored, _)| stored != entry) {
            (self.editing, self.viewer) = (Some((entry.clone(), entry.clone())), Viewer::default());
        }
        if pictures && super::browse(shell, gallery, Some(entry)) {
            let size =
                vec2(ui.available_width(), (ui.available_height() - 240.0).clamp(120.0, 380.0));
            ui.allocate_ui(size, |ui| self.picture(ui, (gallery, shell.source.revision), entry));
        }
        let Some((_, edited)) = &mut self.editing else { return };
        ui.add_space(4.0);
        widgets::row(ui, "Name", |ui| {
            ui.add(TextEdit::singleline(&mut edited.name).desired_width(150.0))
        });
        fields(ui, &mut edited.details);
        widgets::fact(ui, "Scale", format!("{:.0} ppi", entry.ppi));
        widgets::fact(ui, "Enrolled", frame::local_time(entry.enrolled));
        widgets::fact(ui, "SHA-256", format!("{:.12}…", entry.sha256));
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if ui.button("Remove…").clicked() {
                self.removing = Some(entry.clone());
            }
            if Split::applies_to(entry.details.finger) && !open.built_in {
                let boxes = ui
                    .button("Boxes…")
                    .on_hover_text("Check where its fingers or parts were found");
                self.wants_boxes |= boxes.clicked();
            }
            if widgets::trailing(ui, |ui| {
                widgets::primary(ui, "Save changes", edited != entry).clicked()
            }) {
                save(shell, gallery.clone(), entry.clone(), edited.clone());
            }
        });
    }

    fn picture(&mut self, ui: &mut Ui, (gallery, revision): (&Gallery, u64), entry: &Entry) {
        ui.take_available_space();
        let decode = || {
            let (gallery, id) = (gallery.clone(), entry.id);
            move || {
                let both = gallery
                    .print(id)
                    .and_then(|print| Ok((Picture::new(&print.pixels), gallery.segments(id)?)));
                both.map_err(|error| error.to_string())
            }
        };
        match self.picture.get(ui, (entry.id, revision), decode) {
            Some(Ok((picture, segments))) => {
                let canvas = self.viewer.show(ui, "Print", picture, Drag::Pans);
                boxes::paint(&canvas, segments, None);
                canvas.scale_bar(entry.ppi);
            }
            Some(Err(cause)) => _ = ui.weak(cause),
            None => widgets::waiting(ui, ""),
        }
    }

    fn confirm_removal(&mut self, shell: &mut Shell, gallery: &Gallery) {
        let warning = |entry: &Entry| {
            format!(
                "{} will be erased from the gallery, with its original and all derived from it. This cannot be undone. Cases that listed it keep their own copy.",
                entry.name
            )
        };
        let question = ("Remove a print", "Erase");
        if let Some(entry) = widgets::confirmed(&shell.ctx, &mut self.removing, question, warning) {
            let gallery = gallery.clone();
            change(shell, "Removing", move || {
                Ok(match gallery.remove(entry.id)?.as_slice() {
                    [] => format!("Erased {}.", entry.name),
                    others => format!(
                        "Removed {}. Its file stays until these go too: {}.",
                        entry.name,
                        others.join(", ")
                    ),
                })
            });
        }
    }
}

/// The open case follows, if it holds a copy of the print.
fn save(shell: &mut Shell, gallery: Gallery, stored: Entry, edited: Entry) {
    let work = move || {
        let is_renamed = edited.name != stored.name;
        let renamed = is_renamed.then(|| gallery.rename(edited.id, edited.name.trim())).transpose();
        let saved = renamed.and_then(|_| gallery.describe(edited.id, &edited.details));
        Ok::<_, Error>(saved.map(|_| (stored, edited)))
    };
    shell.spawn("Saving", work, |shell, outcome| {
        if let Some((stored, edited)) = shell.messages.report(outcome) {
            shell.messages.info(format!("Saved {}.", edited.name));
            shell.messages.report(shell.case.follow_correction(&stored, &edited));
        }
        shell.gallery_changed();
    });
}

/// Changes the gallery in the background, and shows what `work` says. A failure may come after
/// part of the change, so the page is read again either way.
pub fn change(
    shell: &mut Shell,
    doing: &str,
    work: impl FnOnce() -> Result<String, Error> + Send + 'static,
) {
    shell.spawn(
        doing,
        || Ok::<_, Error>(work()),
        |shell, outcome| {
            if let Some(said) = shell.messages.report(outcome) {
                shell.messages.info(said);
            }
            shell.gallery_changed();
        },
    );
}

fn describe_from(gallery: &Gallery, table: &Path) -> Result<String, Error> {
    let (described, unknown) = gallery.describe_from(table, &Default::default())?;
    let unused = gallery::unused_details(table).map(|text| format!(" The table has {text}."));
    let said = format!("Prints described: {described}.{}", unused.unwrap_or_default());
    match unknown.first() {
        None => Ok(said),
        Some(first) => Err(Error::Invalid(format!(
            "{said} Rows that were not used: {}, such as {first}.",
            unknown.len()
        ))),
    }
}
