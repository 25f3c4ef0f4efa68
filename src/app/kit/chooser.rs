//! Asking for files: the desktop's dialog, or a typed path where there is none.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Context, Key, TextEdit};

use super::{Job, widgets};

/// Without a desktop portal the dialog reports Cancel at once, sooner than any person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// What to ask for. Extensions are given without the dot; none means any file.
#[derive(Debug, Clone)]
pub enum Ask {
    File(&'static [&'static str]),
    Files(&'static [&'static str]),
    Folder,
    /// A file to write, with the suggested name.
    Save(String),
}

impl Ask {
    fn native(self, title: &str) -> Option<Vec<PathBuf>> {
        let mut dialog = rfd::FileDialog::new().set_title(title);
        if let Self::File(extensions @ [_, ..]) | Self::Files(extensions @ [_, ..]) = self {
            let cases = extensions.iter().flat_map(|&each| [each.to_owned(), each.to_uppercase()]);
            dialog = dialog.add_filter("Supported files", &cases.collect::<Vec<_>>());
            dialog = dialog.add_filter("All files", &["*"]);
        }
        match self {
            Self::File(_) => dialog.pick_file().map(|path| vec![path]),
            Self::Files(_) => dialog.pick_files(),
            Self::Folder => dialog.pick_folder().map(|path| vec![path]),
            Self::Save(name) => dialog.set_file_name(name).save_file().map(|path| vec![path]),
        }
    }
}

enum Outcome {
    Chosen(Vec<PathBuf>),
    Cancelled,
    NoDialog,
}

/// Asks one question at a time. A question is known by its title.
pub struct Chooser {
    use_desktop: bool,
    question: Option<(String, Ask)>,
    desktop: Job<Outcome>,
    typed: Option<String>,
    answer: Option<(String, Vec<PathBuf>)>,
}

impl Chooser {
    pub fn new(use_desktop: bool) -> Self {
        Self { use_desktop, question: None, desktop: Job::default(), typed: None, answer: None }
    }

    pub fn ask(&mut self, ctx: &Context, title: &str, ask: Ask) {
        self.question = Some((title.to_owned(), ask.clone()));
        let (title, use_desktop) = (title.to_owned(), self.use_desktop);
        self.desktop.start(ctx, move |_| {
            let opened = Instant::now();
            match use_desktop.then(|| ask.native(&title)).flatten() {
                Some(paths) => Outcome::Chosen(paths),
                None if use_desktop && opened.elapsed() > QUICKEST_CANCEL => Outcome::Cancelled,
                None => Outcome::NoDialog,
            }
        });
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
        let outcome = self.desktop.poll().or_else(|| self.typed_outcome(ctx));
        match outcome {
            Some(Outcome::NoDialog) => {
                self.typed = Some(match &self.question {
                    Some((_, Ask::Save(name))) => name.clone(),
                    _ => String::new(),
                });
            }
            Some(Outcome::Chosen(paths)) => {
                self.typed = None;
                self.answer = self.question.take().map(|(title, _)| (title, paths));
            }
            Some(Outcome::Cancelled) => (self.typed, self.question) = (None, None),
            None => return,
        }
        ctx.request_repaint();
    }

    fn typed_outcome(&mut self, ctx: &Context) -> Option<Outcome> {
        let ((title, ask), typed) = self.question.as_ref().zip(self.typed.as_mut())?;
        let dialog = widgets::dialog(ctx, title, |ui| {
            ui.weak("This desktop has no file dialog. Type the path.");
            let field = TextEdit::singleline(typed).desired_width(f32::INFINITY);
            widgets::focus_first(&ui.add(field).accessible_name("Path"));
            let path = Path::new(typed.trim().trim_matches('"'));
            let replaces = matches!(ask, Ask::Save(_)) && path.exists();
            let verb = match ask {
                Ask::Save(_) if replaces => "Replace",
                Ask::Save(_) => "Save",
                _ => "Choose",
            };
            let entered = !replaces && ui.input(|input| input.key_pressed(Key::Enter));
            let ready = !path.as_os_str().is_empty();
            (widgets::confirm(ui, verb, ready) || entered && ready).then(|| path.to_owned())
        });
        match dialog {
            Some(path) => path.map(|path| Outcome::Chosen(vec![path])),
            None => Some(Outcome::Cancelled),
        }
    }
}
