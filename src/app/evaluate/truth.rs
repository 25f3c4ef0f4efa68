//! Building the table of known answers, which is checked again after each edit.

use std::path::PathBuf;
use std::sync::Arc;

use casework::Error;
use casework::validation::{Check, Checker, Fault, TruthRow, TruthTable};
use egui::{Label, RichText, ScrollArea, TextEdit, Ui, vec2};
use engine::gallery::Gallery;

use crate::app::kit::{Ask, Icon, Job, Lazy, theme, widgets};
use crate::app::{Shell, source};

const CHOOSE_FOLDER: &str = "Choose the folder of latents";
const ROW_HEIGHT: f32 = 26.0;
const COLUMNS: [(&str, f32); 3] = [("Latent", 190.0), ("Mate", 190.0), ("Group", 90.0)];

#[derive(Default)]
pub struct Truth {
    loading: Job<Result<TruthTable, Error>>,
    editor: Option<Editor>,
    /// A table that was saved, for the page to use.
    saving: Job<Result<PathBuf, Error>>,
}

struct Editor {
    table: TruthTable,
    file_name: String,
    /// By the gallery's revision.
    checker: Lazy<u64, Result<Arc<Checker>, String>>,
    check: Lazy<(u64, TruthTable), Result<Check, String>>,
    filling: Job<Result<(usize, TruthTable), Error>>,
    /// The rows that had faults when the user asked to see only those. They stay while being mended.
    only: Option<Vec<usize>>,
}

impl Truth {
    /// The buttons that open the editor. `chosen` is the table in use.
    pub fn buttons(&mut self, ui: &mut Ui, shell: &mut Shell, chosen: Option<&PathBuf>) {
        if ui.button("Build one…").on_hover_text("From a folder of latents").clicked() {
            shell.ask(CHOOSE_FOLDER, Ask::Folder);
        }
        if let Some(path) = chosen.filter(|_| ui.button("Check and edit").clicked()).cloned() {
            self.loading.start(ui.ctx(), move |_| TruthTable::read(&path));
        }
    }

    pub fn edit(&mut self, table: TruthTable) {
        let (checker, check, filling) = Default::default();
        let file_name = table.proposed_name();
        self.editor = Some(Editor { table, file_name, checker, check, filling, only: None });
    }

    /// Call it on every frame. Gives a table once it has been saved.
    pub fn collect(&mut self, shell: &mut Shell) -> Option<PathBuf> {
        if let Some(folder) = shell.chooser.answer(CHOOSE_FOLDER) {
            let ppi = shell.ppi;
            self.loading.start(&shell.ctx, move |_| TruthTable::of_folder(&folder, ppi));
        }
        if let Some(table) = self.loading.poll().and_then(|table| shell.messages.report(table)) {
            self.edit(table);
        }
        let saved = shell.messages.report(self.saving.poll()?)?;
        shell.messages.info(format!("Wrote {}", saved.display()));
        self.editor = None;
        Some(saved)
    }

    /// Fills the page while a table is being edited, and says whether it did.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) -> bool {
        let Some(editor) = &mut self.editor else { return false };
        shell.hint("Leave the mate empty for a latent whose source is not in the gallery.");
        let gallery = shell.gallery().cloned();
        let check = gallery.as_ref().and_then(|gallery| editor.checked(ui, shell, gallery));
        let runs = matches!(&check, Some((Ok(check), true)) if check.can_run());
        let mut closed = false;
        widgets::footer(ui, "Saving the table", |ui| {
            let field = TextEdit::singleline(&mut editor.file_name).desired_width(200.0);
            let label = ui.label("File beside the latents").id;
            ui.add(field).labelled_by(label);
            widgets::trailing(ui, |ui| {
                let path = editor.table.beside(&editor.file_name);
                let verb = if path.exists() { "Replace and use" } else { "Save and use" };
                let ready =
                    runs && !editor.table.rows.is_empty() && !editor.file_name.trim().is_empty();
                let save = widgets::primary(ui, verb, ready);
                if save.on_disabled_hover_text("Open a gallery, and mend the rows in red").clicked()
                {
                    let table = editor.table.clone();
                    self.saving.start(ui.ctx(), move |_| table.write(&path).map(|()| path));
                }
                closed = ui.button("Close without saving").clicked();
            });
        });
        widgets::centre(ui, 14, |ui| {
            ui.heading("The table of known mates");
            source::menu(ui, shell);
            let palette = theme::palette(ui);
            match &check {
                Some((Ok(check), _)) => drop(ui.label(widgets::strong(check.to_string()))),
                Some((Err(cause), _)) => widgets::notice(ui, palette.error, cause),
                None if gallery.is_some() => drop(ui.weak("Checking…")),
                None => drop(ui.weak("Open the gallery that holds the mates, to check them.")),
            }
            if let Some(unused) = &editor.table.unused {
                widgets::caption(ui, format!("The table has {unused}. Only those are saved."));
            }
            let check = check.and_then(|(check, _)| check.ok()).unwrap_or_default();
            ui.add_enabled_ui(!editor.filling.is_running(), |ui| {
                ui.horizontal(|ui| editor.tools(ui, shell, gallery, &check));
                editor.rows(ui, &check);
            });
        });
        self.editor.take_if(|_| closed);
        true
    }
}

impl Editor {
    /// The last check, and whether it is of the table as it stands.
    fn checked(
        &mut self,
        ui: &Ui,
        shell: &Shell,
        gallery: &Gallery,
    ) -> Option<(Result<Check, String>, bool)> {
        let (revision, ppi) = (shell.source.revision, shell.ppi);
        let checker = self.checker.get(ui.ctx(), revision, || {
            let gallery = gallery.clone();
            move || Checker::new(&gallery, ppi).map(Arc::new).map_err(|error| error.to_string())
        });
        let (checker, table) = (checker?, &self.table);
        let current = self.check.get(ui.ctx(), (revision, table.clone()), || {
            let (checker, table) = (checker.clone(), table.clone());
            move || checker?.check(&table).map_err(|error| error.to_string())
        });
        let is_current = current.is_some();
        // Once rows have moved, an older check would blame the wrong ones.
        let last = self.check.latest().filter(|((_, old), _)| old.rows.len() == table.rows.len());
        last.map(|(_, check)| (check.clone(), is_current))
    }

    fn tools(&mut self, ui: &mut Ui, shell: &mut Shell, gallery: Option<Gallery>, check: &Check) {
        let fill = ui.add_enabled(gallery.is_some(), egui::Button::new("Fill mates by name"));
        let fill = fill.on_hover_text("As c12-mate for the latent c12. No search is made");
        if let Some(gallery) = gallery.filter(|_| fill.clicked()) {
            let mut table = self.table.clone();
            self.filling.start(ui.ctx(), move |_| Ok((table.fill_mates_by_name(&gallery)?, table)));
        }
        if let Some((count, table)) = self.filling.poll().and_then(|it| shell.messages.report(it)) {
            self.table = table;
            shell
                .messages
                .info(format!("Mates filled by name: {count}. Check them against your records."));
        }
        let before = self.table.rows.len();
        if ui.button("Add a row").clicked() {
            self.table.rows.insert(0, TruthRow::default());
        }
        let unlisted = format!("Add the images that have no row: {}", check.unlisted.len());
        if !check.unlisted.is_empty() && ui.button(unlisted).clicked() {
            self.table.rows.splice(..0, check.unlisted.iter().map(TruthRow::of));
        }
        self.only.take_if(|_| self.table.rows.len() != before);
        let mut only = self.only.is_some();
        if ui.checkbox(&mut only, "Only rows with faults").changed() {
            let faulty = (0..before).filter(|&row| check.of_row(row).next().is_some());
            self.only = only.then(|| faulty.collect());
        }
    }

    fn rows(&mut self, ui: &mut Ui, check: &Check) {
        ui.horizontal(|ui| {
            for (name, width) in COLUMNS {
                ui.add_sized(vec2(width, 18.0), Label::new(RichText::new(name).weak()));
            }
        });
        let shown = self.only.clone().unwrap_or_else(|| (0..self.table.rows.len()).collect());
        let mut removed = None;
        let list = ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, ROW_HEIGHT, shown.len(), |ui, visible| {
            widgets::follow_focus(ui, |ui| {
                for &index in &shown[visible] {
                    let cells = |ui: &mut Ui| row(ui, index, &mut self.table.rows[index], check);
                    let scope = egui::UiBuilder::new().scope_id(egui::Id::unique(("truth", index)));
                    if ui.scope_builder(scope, |ui| ui.horizontal(cells).inner).inner {
                        removed = Some(index);
                    }
                }
            });
        });
        if let Some(gone) = removed {
            self.table.rows.remove(gone);
            if let Some(only) = &mut self.only {
                only.retain(|&row| row != gone);
                only.iter_mut().for_each(|row| *row -= usize::from(*row > gone));
            }
        }
    }
}

/// True if the row is to be removed.
fn row(ui: &mut Ui, index: usize, row: &mut TruthRow, check: &Check) -> bool {
    ui.set_height(ROW_HEIGHT);
    let number = index + 1;
    let cells = [&mut row.latent, &mut row.mate, &mut row.group];
    for (text, (name, width)) in cells.into_iter().zip(COLUMNS) {
        let field = TextEdit::singleline(text).hint_text(if name == "Mate" { "none" } else { "" });
        ui.add_sized(vec2(width, 22.0), field).accessible_name(format!("{name} {number}"));
    }
    let remove = widgets::selectable(ui, vec2(22.0, 22.0), &format!("Remove row {number}"), false);
    let palette = theme::palette(ui);
    Icon::Trash.paint(ui.painter(), remove.rect.shrink(3.0), palette.weak);
    let faults: Vec<_> = check.of_row(index).collect();
    for fault in &faults {
        if let Fault::MateMissing(Some(near)) = fault
            && ui.small_button(format!("Use {near}")).clicked()
        {
            row.mate.clone_from(near);
        }
    }
    if !faults.is_empty() {
        let stops = faults.iter().any(|fault| fault.stops_a_run());
        let text = faults.iter().map(ToString::to_string).collect::<Vec<_>>().join(". ");
        let colour = if stops { palette.error } else { palette.warning };
        ui.add(Label::new(RichText::new(text).color(colour)).truncate());
    }
    remove.on_hover_text("Remove the row").clicked()
}
