//! Fixtures that several areas share.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use engine::formats;
use engine::print::Position;
use engine::synth::{Finger, Grade, Hands, Impression, Sheet};
use rand::{RngExt, SeedableRng};

/// A temporary folder in which the real binary runs.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders that lead to it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `ridgeline ARGS`, ready to start in this folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ridgeline"));
        command.current_dir(self.0.path()).args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }
}

/// Generated prints, written as a user would have them. Finger N is the same in every test.
impl Scratch {
    /// Writes the image at 500 ppi, and its markup if it is a latent's.
    pub fn write_print(&self, name: &str, impression: &Impression, with_markup: bool) -> PathBuf {
        let path = self.write(name, "");
        formats::write_image(&path, &impression.print.pixels, Some(500.0)).unwrap();
        if with_markup {
            formats::write_markup(&formats::markup_path(&path), &impression.markup).unwrap();
        }
        path
    }

    pub fn write_sheet(&self, name: &str, sheet: &Sheet) -> PathBuf {
        let path = self.write(name, "");
        formats::write_image(&path, &sheet.print.pixels, Some(500.0)).unwrap();
        path
    }

    /// Writes `prints/f0.png`, `prints/f1.png`...
    pub fn write_exemplars(&self, fingers: impl IntoIterator<Item = u64>) {
        for number in fingers {
            self.write_print(&format!("prints/f{number}.png"), &finger(number).rolled(0), false);
        }
    }

    /// Writes `latents/lN.png`, a good latent of finger N, with its markup.
    pub fn write_latent(&self, number: u64) -> PathBuf {
        let latent = finger(number).latent(0, Grade::Good);
        self.write_print(&format!("latents/l{number}.png"), &latent, true)
    }

    /// A folder whose `g.db` holds fingers 0 to `count - 1`.
    pub fn with_gallery(count: u64) -> Self {
        let scratch = Self::new();
        scratch.write_exemplars(0..count);
        scratch.run(&["enroll", "g.db", "prints"]).exits(0);
        scratch
    }

    /// Writes `mN.xyt` for each N and returns the names. They enrol far faster than images.
    pub fn write_minutiae(&self, numbers: impl IntoIterator<Item = u64>) -> Vec<String> {
        let write = |number: u64| {
            let name = format!("m{number}.xyt");
            self.write(&name, random_minutiae(number));
            name
        };
        numbers.into_iter().map(write).collect()
    }

    /// Runs `ridgeline ARGS FILES`.
    pub fn run_on(&self, args: &[&str], files: &[String]) -> Run {
        self.command(args).args(files).output().unwrap().into()
    }
}

pub fn finger(number: u64) -> Finger {
    Finger::new(7, number)
}

/// Person N has fingers `10 * N - 9` to `10 * N`.
pub fn hands(number: u64) -> Hands {
    Hands::new(7, number)
}

pub fn position(code: u8) -> Position {
    Position::from_code(code).unwrap()
}

/// The text of an NBIS `.xyt` file.
pub fn random_minutiae(seed: u64) -> String {
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let mut line = |_| {
        let [x, y, degrees] = [200, 200, 360].map(|end| random.random_range(1..end));
        format!("{x} {y} {degrees} 80\n")
    };
    (0..16).map(&mut line).collect::<String>() + "# ppi 500\n"
}

/// Whether `part` occurs anywhere in `bytes`.
pub fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window[0] == part[0] && window == part)
}

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Checks that standard error holds `text`, in any letter case.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.to_lowercase().contains(&text.to_lowercase()), "{text:?}: {self:#?}");
        self
    }

    /// One column of [`Self::rows`].
    pub fn column(&self, index: usize) -> Vec<String> {
        self.rows().into_iter().map(|mut row| row.swap_remove(index)).collect()
    }

    /// The rows of `--csv` output, without the header.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let records = csv::Reader::from_reader(self.stdout.as_bytes()).into_records();
        records.map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
    }
}

impl Scratch {
    /// Writes a rolled impression of a generated finger.
    pub fn rolled(&self, name: &str, finger: &engine::synth::Finger, index: u64) {
        let pixels = finger.rolled(index).print.pixels;
        engine::formats::write_image(&self.write(name, ""), &pixels, Some(500.0)).unwrap();
    }
}
