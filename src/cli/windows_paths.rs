//! Paths as the shells of Windows hand them over: with their wildcards, or with a stray quote.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use clap::{ArgAction, ArgMatches, Command};

const WILDCARDS: [char; 2] = ['*', '?'];

/// `typed` as a Unix shell would have given it. Only paths change, since no file on Windows can
/// have `*`, `?` or `"` in its name, and a wildcard counts only where `command` takes several.
pub fn mended(typed: Vec<OsString>, mut command: Command) -> Result<Vec<OsString>, String> {
    let Ok(matches) = command.try_get_matches_from_mut(&typed) else { return Ok(typed) };
    let paths = paths_in(&command, &matches);
    let mut mended = Vec::new();
    for word in typed {
        let path = paths.iter().find(|(path, _)| **path == word);
        let (Some(&(_, among_several)), Some(text)) = (path, word.to_str()) else {
            mended.push(word);
            continue;
        };
        // Windows reads the end of `"My prints\"`, which PowerShell completes so, as a quote.
        let text = text.strip_suffix('"').unwrap_or(text);
        if let Some((folder, _)) = text.split_once('"') {
            return Err(format!("write \"{folder}\" without the backslash at its end"));
        }
        let files = if among_several { expanded(Path::new(text)) } else { Vec::new() };
        // A pattern that fits nothing stays, to be refused by name.
        match files.is_empty() {
            true => mended.push(text.into()),
            false => mended.extend(files.into_iter().map(as_argument)),
        }
    }
    Ok(mended)
}

/// Each path that was given, and whether more may stand beside it.
fn paths_in<'a>(command: &Command, matches: &'a ArgMatches) -> Vec<(&'a PathBuf, bool)> {
    let own = command.get_arguments().flat_map(|arg| {
        let several = matches!(arg.get_action(), ArgAction::Append)
            && arg.get_num_args().is_some_and(|count| count.max_values() > 1);
        let paths = matches.try_get_many(arg.get_id().as_str()).ok().flatten();
        paths.into_iter().flatten().map(move |path| (path, several))
    });
    let inner = matches
        .subcommand()
        .and_then(|(name, matches)| Some(paths_in(command.find_subcommand(name)?, matches)));
    own.chain(inner.into_iter().flatten()).collect()
}

/// What exists of the paths that `pattern` stands for, in order of name.
fn expanded(pattern: &Path) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        let text = part.as_os_str().to_string_lossy();
        if matches!(part, Component::Normal(_)) && text.contains(WILDCARDS) {
            found = found.iter().flat_map(|folder| fitting(folder, &text)).collect();
        } else {
            found.iter_mut().for_each(|path| path.push(part));
        }
    }
    found.retain(|path| path.exists());
    found.sort();
    found
}

fn fitting(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let letters = |text: &str| text.chars().flat_map(char::to_lowercase).collect::<Vec<_>>();
    let is_wanted = |name: &OsStr| {
        let name = name.to_string_lossy();
        (!name.starts_with('.') || pattern.starts_with('.'))
            && fits(&letters(&name), &letters(pattern))
    };
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name()).filter(|name| is_wanted(name));
    names.map(|name| folder.join(name)).collect()
}

fn fits(name: &[char], pattern: &[char]) -> bool {
    match pattern {
        [] => name.is_empty(),
        ['*', rest @ ..] => (0..=name.len()).any(|skipped| fits(&name[skipped..], rest)),
        [wanted, rest @ ..] => name
            .split_first()
            .is_some_and(|(letter, name)| (*wanted == '?' || wanted == letter) && fits(name, rest)),
    }
}

/// A file's name must not be taken for an option.
fn as_argument(path: PathBuf) -> OsString {
    let is_dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if is_dashed { Path::new(".").join(path) } else { path }.into()
}
