//! Finds the program that a command names.

use std::env;
use std::path::{Path, PathBuf};

use super::from_home;

/// The program and its arguments. A path with blanks needs no quotes if it is the only reading that names a file.
pub fn locate<'a>(words: &'a [String], dir: Option<&Path>) -> (PathBuf, &'a [String]) {
    let Some((first, arguments)) = words.split_first() else { return (PathBuf::new(), words) };
    let is_path = first.contains(std::path::is_separator);
    let places = || dir.into_iter().chain(is_path.then_some(Path::new(".")));
    let found = (1..=words.len()).find_map(|length| {
        let path = from_home(&words[..length].join(" "));
        let program = places().find_map(|place| executable(place.join(&path)))?;
        Some((program, &words[length..]))
    });
    found.unwrap_or_else(|| (this_program(first).unwrap_or_else(|| first.into()), arguments))
}

fn executable(path: PathBuf) -> Option<PathBuf> {
    let mut suffixed = path.clone().into_os_string();
    suffixed.push(env::consts::EXE_SUFFIX);
    std::path::absolute([suffixed.into(), path].into_iter().find(|path| path.is_file())?).ok()
}

/// Lets `damier hub` work before `damier` is on the PATH.
fn this_program(name: &str) -> Option<PathBuf> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    let is_installed = env::split_paths(&search_path).any(|dir| executable(dir.join(name)).is_some());
    env::current_exe().ok().filter(|own| !is_installed && own.file_stem().is_some_and(|stem| stem == name))
}
