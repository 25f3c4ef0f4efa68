//! Asking for files: the desktop's dialog, or a typed path where there is none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use egui::{Context, Key, TextEdit};
use rfd::FileDialog;

use super::widgets;

/// With neither a desktop portal nor zenity, rfd reports Cancel, sooner than any person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// What to ask for. Extensions are given without the dot; none means any file.
#[derive(Debug, Clone)]
pub enum Ask {
    File(&'static [&'static str]),
    Files(&'static [&'static str]),
    Folder,
    /// A file to write, with the suggested name. The answer has that name's extension.
    Save(String),
    /// The same for a file that never replaces another. The desktop is asked only for its folder,
    /// since its dialog for saving would offer to replace one.
    New(String),
}

impl Ask {
    /// A table of the kind that spreadsheets save.
    pub const TABLE: Self = Self::File(&["csv", "tsv", "txt", "xlsx", "xls", "ods"]);

    fn on_desktop(self, mut dialog: FileDialog) -> Outcome {
        // macOS merges all filters into one, so that "All files" would let nothing more through.
        if let Self::File(extensions @ [_, ..]) | Self::Files(extensions @ [_, ..]) = self
            && !cfg!(target_os = "macos")
        {
            let cases = extensions.iter().flat_map(|&each| [each.to_owned(), each.to_uppercase()]);
            dialog = dialog.add_filter("Supported files", &cases.collect::<Vec<_>>());
            dialog = dialog.add_filter("All files", &["*"]);
        }
        let opened = Instant::now();
        let paths = match self {
            Self::File(_) => Vec::from_iter(dialog.pick_file()),
            Self::Files(_) => dialog.pick_files().unwrap_or_default(),
            Self::Folder => Vec::from_iter(dialog.pick_folder()),
            Self::Save(name) => Vec::from_iter(dialog.set_file_name(name).save_file()),
            Self::New(name) => Vec::from_iter(dialog.pick_folder().map(|folder| folder.join(name))),
        };
        match paths.as_slice() {
            [] if opened.elapsed() > QUICKEST_CANCEL => Outcome::Cancelled,
            [] => Outcome::Type,
            _ => Outcome::Chosen(paths),
        }
    }

    /// `path` as it will be used.
    fn completed(&self, path: &Path) -> PathBuf {
        let (Self::Save(name) | Self::New(name)) = self else { return path.into() };
        let wanted = Path::new(name).extension().unwrap_or_default();
        match path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted)) {
            true => path.into(),
            false => path.with_added_extension(wanted),
        }
    }
}

enum Outcome {
    Chosen(Vec<PathBuf>),
    Cancelled,
    /// The path is to be typed instead.
    Type,
}

enum Asking {
    Desktop(Receiver<Outcome>),
    Typed(String),
}

/// Asks one question at a time, and holds the window until it is answered. A question is known by
/// its title.
pub struct Chooser {
    /// What the next of the desktop's dialogs starts from, if they are used.
    desktop: Option<FileDialog>,
    question: Option<(String, Ask, Asking)>,
    answer: Option<(String, Vec<PathBuf>)>,
}

impl Chooser {
    pub fn new(use_desktop: bool) -> Self {
        Self { desktop: use_desktop.then(FileDialog::new), question: None, answer: None }
    }

    /// Keeps the desktop's dialogs in front of the window.
    pub fn attach_to(&mut self, window: &eframe::CreationContext) {
        self.desktop = self.desktop.take().map(|dialog| dialog.set_parent(window));
    }

    pub fn ask(&mut self, ctx: &Context, title: &str, mut ask: Ask) {
        if let Ask::Save(name) | Ask::New(name) = &mut ask {
            *name = engine::formats::portable_name(name);
        }
        let asking = self.desktop.clone().map_or(Asking::typing(&ask), |dialog| {
            let (sender, receiver) = channel();
            let (ask, dialog, ctx) = (ask.clone(), dialog.set_title(title), ctx.clone());
            // Not a job: waiting for a person is no work to show progress for.
            std::thread::spawn(move || {
                _ = sender.send(ask.on_desktop(dialog));
                ctx.request_repaint();
            });
            Asking::Desktop(receiver)
        });
        self.question = Some((title.to_owned(), ask, asking));
        ctx.request_repaint();
    }

    /// Whether the question `title` is open, or its answer has yet to be collected.
    pub fn is_asking(&self, title: &str) -> bool {
        self.question.as_ref().is_some_and(|question| question.0 == title)
            || self.answer.as_ref().is_some_and(|answer| answer.0 == title)
    }

    /// The paths chosen for the question `title`, once.
    pub fn answers(&mut self, title: &str) -> Option<Vec<PathBuf>> {
        self.answer.take_if(|(asked, _)| asked == title).map(|(_, paths)| paths)
    }

    /// The same, for a question about one path.
    pub fn answer(&mut self, title: &str) -> Option<PathBuf> {
        self.answers(title)?.pop()
    }

    pub fn show(&mut self, ctx: &Context) {
        let Some((title, ask, asking)) = &mut self.question else { return };
        let outcome = widgets::dialog(ctx, title, |ui| match asking {
            Asking::Desktop(receiver) => {
                ui.weak("Choose in the desktop's file dialog.");
                let typed = widgets::confirm(ui, "Type the path instead", true);
                receiver.try_recv().ok().or(typed.then_some(Outcome::Type))
            }
            Asking::Typed(typed) => {
                typed_path(ui, ask, typed).map(|path| Outcome::Chosen(vec![path]))
            }
        });
        match outcome.unwrap_or(Some(Outcome::Cancelled)) {
            None => return,
            Some(Outcome::Cancelled) => self.question = None,
            Some(Outcome::Type) => *asking = Asking::typing(ask),
            Some(Outcome::Chosen(chosen)) => {
                let paths: Vec<_> = chosen.iter().map(|path| ask.completed(path)).collect();
                if (paths != chosen || matches!(ask, Ask::New(_))) && paths[0].exists() {
                    // The desktop has not asked about replacing this very name.
                    *asking = Asking::Typed(paths[0].display().to_string());
                } else {
                    let folder = paths[0].parent().unwrap_or(&paths[0]);
                    self.desktop = self.desktop.take().map(|dialog| dialog.set_directory(folder));
                    self.answer = self.question.take().map(|(title, ..)| (title, paths));
                }
            }
        }
        ctx.request_repaint();
    }
}

impl Asking {
    fn typing(ask: &Ask) -> Self {
        Self::Typed(if let Ask::Save(name) | Ask::New(name) = ask {
            name.clone()
        } else {
            String::new()
        })
    }
}

fn typed_path(ui: &mut egui::Ui, ask: &Ask, typed: &mut String) -> Option<PathBuf> {
    ui.weak("Type the path.");
    let field = TextEdit::singleline(typed).desired_width(f32::INFINITY);
    let field = ui.add(field).accessible_name("Path");
    let text = typed.trim().trim_matches('"');
    let path = ask.completed(Path::new(text));
    let replaces = matches!(ask, Ask::Save(_)) && path.exists();
    let verb = match ask {
        Ask::Save(_) if replaces => "Replace",
        Ask::Save(_) | Ask::New(_) => "Save",
        _ => "Choose",
    };
    let entered =
        !replaces && field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    widgets::focus_first(&field);
    let is_taken = matches!(ask, Ask::New(_)) && path.exists();
    if is_taken {
        widgets::caption(ui, "That file exists, and is never replaced. Give another name.");
    }
    let ready = !text.is_empty() && !is_taken;
    (widgets::confirm(ui, verb, ready) || entered && ready).then_some(path)
}
