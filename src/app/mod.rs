//! The window: a thin face on the library.
//!
//! Every frame is drawn from the open case, which pages change only through its commands.
//! A page is a struct with a `ui` method; what pages share is the [`Shell`].

mod acev;
mod agency;
mod analyse;
mod boxes;
mod chart;
mod compare;
mod darkroom;
mod displays;
mod evaluate;
mod frame;
mod gallery;
mod graphics;
pub mod kit;
mod lab;

mod preferences;
mod report;
mod restoration;
mod review;
mod search;
mod shell;
mod source;
mod storage;
mod train;
mod upkeep;
mod workbench;
mod worklist;

use std::path::PathBuf;

use casework::Autosave;
use egui::{Context, Ui};
pub use shell::Shell;

const ICON: &[u8] = include_bytes!("../../assets/icon/ridgeline-256.png");

const SLOWEST_CLICK_SECONDS: f64 = 3.0;

const DRIVER_ADVICE: &str = if cfg!(windows) {
    "Windows 10 and later have one built in, which also works over Remote Desktop: update Windows, \
     or install the driver of the graphics card."
} else {
    "Install Mesa's, which needs no graphics card. On Debian and Ubuntu it is the package \
     mesa-vulkan-drivers."
};

macro_rules! pages {
    ($($page:ident => $field:ident: $state:ty,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum Page {
            $($page,)*
        }

        impl Page {
            pub const ALL: &[Self] = &[$(Self::$page,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$page => stringify!($page),)*
                }
            }
        }

        #[derive(Default)]
        struct Pages {
            $($field: $state,)*
        }

        impl Pages {
            fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
                ui.push_id(shell.page.name(), |ui| match shell.page {
                    $(Page::$page => self.$field.ui(ui, shell),)*
                });
            }
        }
    };
}

// The examiner's path comes first, left to right; the rest stand beside it.
pages! {
    Analyse => analyse: analyse::Analyse,
    Search => search: search::SearchPage,
    Compare => compare: compare::Compare,
    Report => report: report::Report,
    Review => review: review::Review,
    Train => train: train::Train,
    Evaluate => evaluate: evaluate::Evaluate,
    Gallery => gallery: gallery::Gallery,
    Lab => lab: lab::Lab,
}

/// How a window starts.
#[derive(Debug, Clone)]
pub struct Options {
    /// A latent, a folder of them, a case or a gallery. With none, the practice case opens.
    pub file: Option<PathBuf>,
    /// The scale of prints whose files state none.
    pub ppi: Option<f32>,
    /// Where unsaved work, recent files and preferences are kept.
    pub data_folder: PathBuf,
    /// Whether to use the desktop's file dialogs. Without them, paths are typed.
    pub desktop_dialogs: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no folder for unsaved work: set RIDGELINE_DATA to one")]
    NoDataFolder,
    #[error("the window could not open: {0}")]
    Window(String),
    #[error(
        "the window could not open, because no graphics driver answered. {DRIVER_ADVICE} ({0})"
    )]
    NoDriver(String),
}

/// Opens the window and returns when it is closed.
pub fn run(file: Option<PathBuf>, ppi: Option<f32>) -> Result<(), Error> {
    let data_folder = Autosave::user_folder().ok_or(Error::NoDataFolder)?;
    let options = Options { file, ppi, data_folder, desktop_dialogs: true };
    let icon = eframe::icon_data::from_png_bytes(ICON).map_err(|e| Error::Window(e.to_string()))?;
    let viewport = egui::ViewportBuilder::default()
        .with_icon(icon)
        .with_app_id("ridgeline")
        .with_inner_size([1366.0, 768.0])
        .with_min_inner_size([1100.0, 620.0])
        .with_drag_and_drop(true);
    // Listing the system's fonts can take a second, which no frame should wait for.
    std::thread::spawn(|| kit::theme::system_font("\u{4e2d}"));
    let wgpu_options = graphics::configuration();
    // Dithering would add noise to evidence.
    let native =
        eframe::NativeOptions { viewport, wgpu_options, dithering: false, ..Default::default() };
    let create = |context: &eframe::CreationContext| -> Result<Box<dyn eframe::App>, _> {
        let practice = options.file.is_none();
        let mut app = App::new(&context.egui_ctx, options);
        app.shell.chooser.attach_to(context);
        if practice {
            // Made while the user looks around, so that the first search need not wait for it.
            app.shell.prepare_practice_gallery();
        }
        Ok(Box::new(app))
    };
    eframe::run_native("Ridgeline", native, Box::new(create)).map_err(|error| match error {
        eframe::Error::Wgpu(cause) => Error::NoDriver(cause.to_string()),
        other => Error::Window(other.to_string()),
    })
}

pub struct App {
    pub shell: Shell,
    frame: frame::Frame,
    pages: Pages,
    agency: agency::Dialogs,
}

impl App {
    pub fn new(ctx: &Context, options: Options) -> Self {
        kit::theme::install(ctx);
        // A click is timed by frames, which can be slow with no graphics card or on a busy computer.
        ctx.options_mut(|options| options.input_options.max_click_duration = SLOWEST_CLICK_SECONDS);
        let mut shell = Shell::new(ctx, &options);
        match options.file {
            Some(file) => shell.open(vec![file]),
            None => shell.open_practice(),
        }
        Self {
            shell,
            frame: frame::Frame::default(),
            pages: Pages::default(),
            agency: Default::default(),
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let shell = &mut self.shell;
        shell.begin_frame();
        acev::settle_fields(shell);

        self.frame.ui(ui, shell);
        self.pages.search.tick(shell);
        self.pages.compare.tick(shell);
        self.pages.gallery.tick(shell);
        self.pages.train.guide(ui, shell);
        self.pages.ui(ui, shell);
        self.agency.show(shell);
        shell.end_frame();
    }

    fn on_exit(&mut self) {
        acev::store_typed_text(&mut self.shell);
        self.shell.close();
    }
}
