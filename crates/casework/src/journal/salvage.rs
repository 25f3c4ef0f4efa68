//! Getting all that is intact out of a damaged case, which is only read.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::formats;
use engine::pages::{self, Pages};
use engine::progress::Progress;
use rusqlite::types::Value;
use serde::{Deserialize, Serialize};

use super::chain::now;
use super::file::{EXTENSION, connect};
use crate::{Case, Command, Digest, Entry, Error, Journal, Record};

/// SQLite's default, which cases have.
const PAGE_SIZE: usize = 4096;

/// The longest entry in which a flipped bit is looked for: the work grows with its square.
const LONGEST_MENDED: usize = 32 << 10;

/// What a salvaged case lacks. It is an entry of that case's journal for good.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    /// The first entry that is missing, if the journal is not known to be whole.
    pub from_entry: Option<usize>,
    /// Each with its file name.
    pub originals: Vec<(String, Digest)>,
}

impl Losses {
    pub fn in_words(&self) -> Vec<String> {
        let entries = self.from_entry.map(|first| format!("the journal from entry {first} on"));
        let original = |(name, sha256): &(_, _)| format!("the original {name}, SHA-256 {sha256}");
        entries.into_iter().chain(self.originals.iter().map(original)).collect()
    }

    pub(crate) fn statement(&self) -> String {
        match &self.in_words()[..] {
            [] => "Salvaged from a damaged file. Nothing was lost".into(),
            lost => format!("Salvaged from a damaged file. Lost: {}", lost.join("; ")),
        }
    }
}

impl Record {
    /// What every reader of the case must be told; empty unless it was ever salvaged.
    pub fn salvage_notice(&self) -> String {
        let told = self.salvages.iter().map(|(stamp, losses)| {
            format!("{} (entry {}, {}).", losses.statement(), stamp.entry, stamp.when())
        });
        told.collect::<Vec<_>>().join(" ")
    }

    /// Whether entries were lost after `entry`. They may have changed or disputed what it signed.
    pub(crate) fn has_gap_after(&self, entry: usize) -> bool {
        self.salvages
            .iter()
            .any(|(stamp, losses)| stamp.entry > entry && losses.from_entry.is_some())
    }

    pub(crate) fn has_lost(&self, original: &Digest) -> bool {
        self.salvages
            .iter()
            .flat_map(|(_, losses)| &losses.originals)
            .any(|lost| lost.1 == *original)
    }
}

/// What a salvage wrote, and what it could not.
#[derive(Debug, Clone, PartialEq)]
pub struct Salvage {
    /// The case to go on with, unless not even its first entry is intact.
    pub case: Option<PathBuf>,
    pub entries: usize,
    pub originals: usize,
    pub losses: Losses,
}

impl std::fmt::Display for Salvage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { case, entries, originals, .. } = self;
        write!(formatter, "{originals} originals and {entries} journal entries salvaged")?;
        case.iter().try_for_each(|case| write!(formatter, "; go on with {}", case.display()))
    }
}

/// A row of the journal, as it was found.
struct Line {
    number: i64,
    text: Vec<u8>,
    hash: Digest,
}

/// The rows that were found.
#[derive(Default)]
struct Wreck {
    lines: Vec<Line>,
    heads: Vec<Digest>,
    /// By the hash that they have, with whether their row states that one.
    files: BTreeMap<Digest, (Arc<[u8]>, bool)>,
}

impl Case {
    /// Makes `folder`, with the intact originals, every line of the journal that can be read, and
    /// a case of all up to the first line that is lost. Any of `copies` that has the hash of a lost
    /// original takes its place.
    pub fn salvage(
        damaged: &Path,
        folder: &Path,
        copies: &[PathBuf],
        examiner: &str,
        progress: &Progress,
    ) -> Result<Salvage, Error> {
        // If SQLite can, it undoes a save that was cut short.
        let opened = connect(damaged);
        let mut wreck = Wreck::read(damaged, progress)?;
        if wreck.lines.is_empty() && !pages::had_table(damaged, "journal") {
            return Err(Error::NotACase(damaged.into()));
        }
        let mut case = Self::default();
        let whole = wreck.replay(&mut case, progress)?;
        if let (Err(newer @ Error::Newer { .. }), false) = (opened, whole) {
            return Err(newer);
        }
        for copy in copies {
            let bytes = formats::read_file(copy)?;
            wreck.files.entry(Digest::of(&bytes)).or_insert((bytes.into(), false));
        }
        let entries = case.revision();
        let mut losses =
            Losses { from_entry: (!whole).then_some(entries + 1), ..Losses::default() };
        let names = wreck.file_names(&case);
        let missing = names.iter().filter(|(sha256, _)| !wreck.files.contains_key(sha256));
        losses.originals = missing.map(|(sha256, name)| (name.clone(), sha256.clone())).collect();
        wreck.files.retain(|sha256, (_, stated)| *stated || names.contains_key(sha256));

        create_like(folder, damaged).map_err(Error::io(folder))?;
        wreck.write_out(folder, &names, &case)?;
        let path = (entries > 0)
            .then(|| folder.join(format!("{}-salvaged.{EXTENSION}", formats::print_name(damaged))));
        if let Some(path) = &path {
            let held = case.originals.iter().map(|original| &original.sha256);
            let held = held.filter_map(|own| Some((own.clone(), wreck.files.get(own)?.0.clone())));
            case.files = held.collect();
            case.enter(examiner.into(), now(), Command::Salvage(losses.clone()))?;
            case.save(path)?;
        }
        Ok(Salvage { case: path, entries, originals: wreck.files.len(), losses })
    }
}

impl Wreck {
    fn read(path: &Path, progress: &Progress) -> Result<Self, Error> {
        let (pages, mut wreck) =
            (Pages::open(path, PAGE_SIZE).map_err(Error::io(path))?, Self::default());
        let bytes = |value| match value {
            Value::Text(text) => text.into_bytes(),
            Value::Blob(bytes) => bytes,
            _ => Vec::new(),
        };
        let digest = |bytes: &[u8]| Digest(String::from_utf8_lossy(bytes).into());
        for row in pages.rows(progress)?.iter().filter(|row| row.shape.len() <= 3) {
            let values = pages.values(row, 3).unwrap_or_default();
            match &values.into_iter().map(bytes).collect::<Vec<_>>()[..] {
                [head] if head.len() == 64 => wreck.heads.push(digest(head)),
                [stated, file] if stated.len() == 64 => {
                    let sha256 = Digest::of(file);
                    let is_stated = sha256 == digest(stated);
                    wreck.files.entry(sha256).or_insert((file[..].into(), false)).1 |= is_stated;
                }
                [_, text, hash] if hash.len() == 64 => {
                    wreck.lines.push(Line {
                        number: row.key,
                        text: text.clone(),
                        hash: digest(hash),
                    });
                }
                _ => {}
            }
        }
        wreck.lines.sort_by_key(|line| line.number);
        Ok(wreck)
    }

    /// Gives `case` the lines for as long as the chain vouches for them. True if that is to its end.
    fn replay(&self, case: &mut Case, progress: &Progress) -> Result<bool, Error> {
        loop {
            progress.check()?;
            let head = case.journal().head();
            let text = self.line_after(&head, case.revision() as i64 + 1);
            if !text.is_some_and(|text| case.replay(&text)) {
                return Ok(case.revision() > 0 && self.heads.contains(&head));
            }
        }
    }

    fn line_after(&self, previous: &Digest, number: i64) -> Option<String> {
        let follows = |previous: &Digest, line: &Line| {
            str::from_utf8(&line.text).is_ok_and(|text| Journal::link(previous, text) == line.hash)
        };
        let mut own = self.lines.iter().filter(|line| line.number == number);
        // Its number may be what is damaged.
        if let Some(line) = own.clone().chain(&self.lines).find(|line| follows(previous, line)) {
            return String::from_utf8(line.text.clone()).ok();
        }
        own.find_map(|line| {
            // If it is the hash beside it, the next line still vouches for it.
            let vouched = |text: &String| {
                let hash = Journal::link(previous, text);
                self.heads.contains(&hash) || self.lines.iter().any(|next| follows(&hash, next))
            };
            let intact = String::from_utf8(line.text.clone()).ok().filter(vouched);
            intact.or_else(|| line.with_one_bit_mended(previous))
        })
    }

    /// Of every original that the journal knows, also beyond the lines that the case has.
    fn file_names(&self, case: &Case) -> BTreeMap<Digest, String> {
        let later = self.intact_after(case).filter_map(|(_, text)| {
            match ron::from_str::<Entry>(text?).ok()?.command {
                Command::Receive(original) => Some(original),
                _ => None,
            }
        });
        let all = later.chain(case.originals.iter().cloned());
        all.map(|original| (original.sha256, original.file_name)).collect()
    }

    /// The lines that `case` does not reach, each with its text if that fits the hashes around it.
    fn intact_after(&self, case: &Case) -> impl Iterator<Item = (&Line, Option<&str>)> {
        let reached = case.revision() as i64;
        let before = [None].into_iter().chain(self.lines.iter().map(Some));
        self.lines.iter().zip(before).filter(move |(line, _)| line.number > reached).map(
            |(line, before)| {
                let fits = |text: &&str| {
                    before.is_some_and(|own| Journal::link(&own.hash, text) == line.hash)
                };
                (line, str::from_utf8(&line.text).ok().filter(fits))
            },
        )
    }

    fn write_out(
        &self,
        folder: &Path,
        names: &BTreeMap<Digest, String>,
        case: &Case,
    ) -> Result<(), Error> {
        for (sha256, (bytes, _)) in &self.files {
            // Two originals can have one name.
            let name = names.get(sha256).map_or("unnamed", String::as_str);
            let name = formats::portable_name(&format!("{}-{name}", sha256.short()));
            formats::write_atomic(&folder.join(name), bytes)?;
        }
        let replayed = (1..).zip(case.journal().lines());
        let replayed =
            replayed.map(|(number, (text, _))| format!("{number}\tin the case\t{text}\n"));
        let later = self.intact_after(case).map(|(line, text)| {
            let state = if text.is_some() { "intact" } else { "UNCHECKED" };
            format!("{}\t{state}\t{}\n", line.number, String::from_utf8_lossy(&line.text))
        });
        let journal: String = replayed.chain(later).collect();
        Ok(formats::write_atomic(&folder.join("journal.txt"), journal.as_bytes())?)
    }
}

impl Line {
    /// Only the true text has the line's SHA-256, so this invents nothing.
    fn with_one_bit_mended(&self, previous: &Digest) -> Option<String> {
        let mut text = Some(self.text.clone()).filter(|text| text.len() <= LONGEST_MENDED)?;
        (0..text.len() * 8).find_map(|bit| {
            text[bit / 8] ^= 1 << (bit % 8);
            let fits = |text: &&str| Journal::link(previous, text) == self.hash;
            let found = str::from_utf8(&text).ok().filter(fits).map(str::to_owned);
            text[bit / 8] ^= 1 << (bit % 8);
            found
        })
    }
}

/// Makes a new folder that only those can enter who may read `file`.
fn create_like(folder: &Path, file: &Path) -> std::io::Result<()> {
    let (_permissions, builder) = (file.metadata()?.permissions(), &mut fs::DirBuilder::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
        let shared = _permissions.mode() & 0o066;
        builder.mode(0o700 | shared | (shared & 0o044) >> 2);
    }
    builder.create(folder)
}
