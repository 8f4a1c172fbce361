//! Arguments that name files. Each declares whether the command reads or writes its file, so that one check can refuse,
//! for every command, an output that is unwritable or would overwrite another of its files.
//!
//! A path argument is a [`PathArg`], with one of this module's functions as its `value_parser`.

#[cfg(test)]
mod tests;

use std::any::TypeId;
use std::ffi::OsStr;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Command};
use damier_system::file::{Access, PathError, PathUse, check_paths, is_stream, with_suffix};

/// A path that the user gave.
#[derive(Clone, Debug)]
pub struct PathArg {
    path: PathBuf,
    /// The argument's name in messages, such as `--html`, or `the input` for one with no flag.
    flag: String,
    role: Role,
}

/// What a command does with a path.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    access: Access,
    suffixes: &'static [&'static str],
    /// For a directory: tests whether the command uses the file of this name in it.
    uses_file: Option<fn(&str) -> bool>,
}

/// A file that is only read.
pub fn input() -> Role {
    Role::new(Access::Read)
}

/// A file that is replaced atomically. The command may read it first, to resume from it.
pub fn output() -> Role {
    Role::new(Access::Replace)
}

/// A file that is appended to or changed in place: a log, a journal, a database.
pub fn updated() -> Role {
    Role::new(Access::Update)
}

/// A directory whose endgame tables are read.
#[expect(clippy::case_sensitive_file_extension_comparisons, reason = "tables are looked for by their exact names")]
pub fn tables_dir() -> Role {
    Role { uses_file: Some(|name| name.ends_with(".dtb")), ..input() }
}

/// A directory in which the command writes the files whose names pass `writes`.
pub fn output_dir(writes: fn(&str) -> bool) -> Role {
    Role { uses_file: Some(writes), ..Role::new(Access::Directory) }
}

pub fn is_path(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<PathArg>()
}

impl Role {
    fn new(access: Access) -> Self {
        Self { access, suffixes: &[], uses_file: None }
    }

    /// Extends the role to the files whose names are the path plus one of these suffixes, such as `.checkpoint`.
    pub fn with_suffixes(self, suffixes: &'static [&'static str]) -> Self {
        Self { suffixes, ..self }
    }
}

impl TypedValueParser for Role {
    type Value = PathArg;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<PathArg, clap::Error> {
        let path = PathBufValueParser::new().parse_ref(command, arg, value)?;
        let flag = arg.and_then(Arg::get_long).map_or_else(|| "the input".to_owned(), |long| format!("--{long}"));
        Ok(PathArg { path, flag, role: *self })
    }
}

impl PathArg {
    fn uses(&self) -> Vec<PathUse> {
        let Self { path, flag, role } = self;
        let beside = role.suffixes.iter().filter(|_| !is_stream(path)).map(|suffix| with_suffix(path, suffix));
        let inside = role.uses_file.into_iter().flat_map(|uses_file| {
            let entries = path.read_dir().into_iter().flatten().flatten();
            entries.filter(move |entry| entry.file_name().to_str().is_some_and(uses_file)).map(|entry| entry.path())
        });
        let access = if role.access == Access::Directory { Access::Replace } else { role.access };
        let derived = |path: PathBuf| PathUse { label: format!("{} (of {flag})", path.display()), path, access };
        let own = PathUse { label: format!("{flag} {}", path.display()), path: path.clone(), access: role.access };
        std::iter::once(own).chain(beside.chain(inside).map(derived)).collect()
    }
}

impl Deref for PathArg {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl AsRef<Path> for PathArg {
    fn as_ref(&self) -> &Path {
        self
    }
}

/// All the files of one run. `main` checks those of the command line. A command that learns of more, from a
/// configuration or a default, checks again with those added.
#[derive(Default)]
pub struct Paths(Vec<PathUse>);

impl Paths {
    pub fn of(matches: &ArgMatches) -> Self {
        let levels = std::iter::successors(Some(matches), |level| level.subcommand().map(|(_, inner)| inner));
        let values = levels.flat_map(|level| level.ids().filter_map(|id| level.try_get_many(id.as_str()).ok()?));
        let paths = Self(values.flatten().flat_map(PathArg::uses).collect());
        std::env::current_exe().iter().fold(paths, |paths, program| paths.and("the program", program, input()))
    }

    /// Adds a file that no argument names. Messages call it `what`, such as "the state file".
    pub fn and(mut self, what: &str, path: &Path, role: Role) -> Self {
        self.0.extend(PathArg { path: path.to_owned(), flag: what.to_owned(), role }.uses());
        self
    }

    pub fn check(&self) -> Result<(), PathError> {
        check_paths(&self.0)
    }
}
