//! What the sections share: the program, the data, and one enrolled gallery.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use engine::evaluation::{Trial, read_truth};
use engine::formats;
use engine::formats::{CsvWriter, Table};
use sha2::{Digest, Sha256};

use crate::sheet::Sheet;
use crate::{Args, Outcome};

/// Words and paths, as a command's arguments.
pub type Words<'a> = &'a [&'a dyn AsRef<OsStr>];

pub struct Rig<'a> {
    pub args: &'a Args,
    pub data: PathBuf,
    pub binary: PathBuf,
    /// Kept between runs of one program on one set of data. It holds copies of the prints.
    work: PathBuf,
    refused: AtomicUsize,
}

impl<'a> Rig<'a> {
    pub fn new(args: &'a Args) -> Outcome<Self> {
        let whole = |path: &Path| {
            path.canonicalize().map_err(|cause| format!("{}: {cause}", path.display()))
        };
        let (data, binary) = (whole(&args.data)?, whole(&args.binary)?);
        let key = Sha256::new().chain_update(fs::read(&binary)?);
        let key = key.chain_update(data.as_os_str().as_encoded_bytes()).finalize();
        let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("figures");
        let work = work.join(hex::encode(&key[..6]));
        fs::create_dir_all(&work)?;
        Ok(Self { args, data, binary, work, refused: AtomicUsize::new(0) })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.work.join(name)
    }

    pub fn empty_folder(&self, name: &str) -> Outcome<PathBuf> {
        let folder = self.file(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(&folder)?;
        Ok(folder)
    }

    /// What the program prints. Refused inputs are counted for the stamp; any other failure is an
    /// error.
    pub fn run(&self, words: Words) -> Outcome<String> {
        let output = Command::new(&self.binary).args(words).output()?;
        let messages = String::from_utf8_lossy(&output.stderr);
        let starting = |word| messages.lines().filter(move |line| line.starts_with(word));
        let refused = starting("refused").inspect(|line| eprintln!("{line}")).count();
        if starting("error").count() > 0 || output.status.code() != Some(i32::from(refused > 0)) {
            return Err(format!("{}: {messages}", output.status).into());
        }
        self.refused.fetch_add(refused, Relaxed);
        Ok(String::from_utf8(output.stdout)?)
    }

    /// The processor seconds that a command takes.
    pub fn seconds(&self, words: Words) -> Outcome<f64> {
        let (result, seconds) = timed(|| self.run(words));
        result.map(|_| seconds)
    }

    pub fn csv(&self, words: Words) -> Outcome<Table> {
        Ok(Table::parse(self.run(&[words, &[&"--csv"]].concat())?.as_bytes(), &[])?)
    }

    /// The first `N` tables of `ridgeline stats`.
    pub fn study<const N: usize>(&self, words: Words) -> Outcome<[Sheet; N]> {
        let text = self.run(&[&[&"stats" as &dyn AsRef<OsStr>], words].concat())?;
        let sheets = text.split("\n\n").skip(1).filter_map(Sheet::aligned).take(N);
        let sheets: Vec<Sheet> = sheets.collect();
        Ok(sheets.try_into().map_err(|_| format!("too few tables in:\n{text}"))?)
    }

    /// What a script in `benches/peers` prints.
    pub fn peer(&self, script: &str, words: Words) -> Outcome<Table> {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers").join(script);
        let text = printed(Command::new(&self.args.python).arg(script).args(words))?;
        Ok(Table::parse(text.as_bytes(), &[])?)
    }

    /// Enrols `gallery/` unless that is done.
    pub fn gallery(&self) -> Outcome<PathBuf> {
        let gallery = self.file("gallery.db");
        self.run(&[&"enroll", &gallery, &self.data.join("gallery")])?;
        Ok(gallery)
    }

    pub fn trials(&self, set: &str) -> Outcome<Vec<Trial>> {
        Ok(read_truth(&self.data.join(set).join("truth.csv"))?)
    }

    /// Writes a table of answers that names each latent by its path.
    pub fn truth<'t>(&self, trials: impl IntoIterator<Item = &'t Trial>) -> Outcome<PathBuf> {
        let mut table = CsvWriter::new(Vec::new(), ["latent", "mate", "group"])?;
        for trial in trials {
            let [mate, group] = [&trial.mate, &trial.group].map(|c| c.clone().unwrap_or_default());
            table.row([path_of(trial)?.display().to_string(), mate, group])?;
        }
        let file = self.file("truth.csv");
        fs::write(&file, table.finish()?)?;
        Ok(file)
    }

    /// A folder with copies of the first `count` prints of `rolled/`.
    pub fn first_rolled(&self, count: usize) -> Outcome<(PathBuf, usize)> {
        let folder = self.empty_folder("rolled")?;
        let prints = formats::expand(&self.data.join("rolled"))?;
        for print in prints.iter().take(count) {
            fs::copy(print, folder.join(print.file_name().unwrap_or_default()))?;
        }
        Ok((folder, count.min(prints.len())))
    }

    /// The code and machine, and the inputs refused since the last stamp.
    pub fn stamp(&self) -> String {
        let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
        let git = |words: &[&str]| printed(Command::new("git").current_dir(&docs).args(words));
        let commit = git(&["rev-parse", "--short", "HEAD"]).unwrap_or("unknown".into());
        let changed = git(&["diff", "--quiet", "HEAD", "--", "../src", "../crates"]).is_err();
        let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = processors.lines().find(|line| line.starts_with("model name"));
        let model = model.and_then(|line| line.split(": ").nth(1));
        let refused = match self.refused.swap(0, Relaxed) {
            0 => String::new(),
            count => format!(" Inputs refused: {count}."),
        };
        format!(
            "Commit {}{}, on {} threads of {}.{refused}",
            commit.trim(),
            if changed { " with changes" } else { "" },
            rayon::current_num_threads(),
            model.unwrap_or(std::env::consts::ARCH),
        )
    }
}

pub fn path_of(trial: &Trial) -> Outcome<&Path> {
    Ok(trial.path.as_deref().ok_or_else(|| format!("{} has no image", trial.latent))?)
}

/// The standard output of a command that must succeed.
pub fn printed(command: &mut Command) -> Outcome<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// The result of `work`, and the processor seconds of this program and of those that it ran. Where
/// the system does not tell them, they are the seconds that passed.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let processor_seconds = || {
        let status = fs::read_to_string("/proc/self/stat").ok()?;
        let ticks = status.rsplit(')').next()?.split_whitespace().skip(11).take(4);
        Some(ticks.map(|ticks| ticks.parse::<f64>().ok()).sum::<Option<f64>>()? / 100.0)
    };
    let (start, before) = (Instant::now(), processor_seconds());
    let result = work();
    let busy = before.zip(processor_seconds()).map(|(before, after)| after - before);
    (result, busy.unwrap_or_else(|| start.elapsed().as_secs_f64()))
}
