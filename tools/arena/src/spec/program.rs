//! Finds the program that a command names.

use std::env;
use std::path::{Path, PathBuf};

/// Splits a command into its program and arguments. A path with blanks needs no quotes: the program is the shortest run
/// of words that names a file in `dir` or, for a path, in the working directory. Any other name is left to the PATH.
pub fn locate<'a>(words: &'a [String], dir: Option<&Path>) -> (PathBuf, &'a [String]) {
    let Some((first, arguments)) = words.split_first() else { return (PathBuf::new(), words) };
    let is_path = first.contains(std::path::is_separator);
    let dirs = || dir.into_iter().chain(is_path.then_some(Path::new(".")));
    let found = (1..=words.len()).find_map(|length| {
        let path = expand_home(&words[..length].join(" "));
        let program = dirs().find_map(|dir| program_at(&dir.join(&path)))?;
        Some((program, &words[length..]))
    });
    found.unwrap_or_else(|| (this_program(first).unwrap_or_else(|| first.into()), arguments))
}

/// `which` adds the extension on Windows. A file that lacks permission to run still counts, so that the user is told
/// so, and no program of the same name is taken from the PATH.
fn program_at(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    which::which(&path).ok().or_else(|| path.is_file().then_some(path))
}

/// Lets `damier hub` work before `damier` is on the PATH.
fn this_program(name: &str) -> Option<PathBuf> {
    let own = env::current_exe().ok()?;
    (own.file_stem()? == name && which::which(name).is_err()).then_some(own)
}

/// Expands a leading `~/`, which the shell leaves alone inside the quotes around a spec.
pub fn expand_home(path: &str) -> PathBuf {
    let expanded = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    expanded.unwrap_or_else(|| path.into())
}
