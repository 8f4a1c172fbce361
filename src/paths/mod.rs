//! Arguments that name files. Each says what the command does with its file, so that one check serves all commands.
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
use damier_system::file::{Access, Claim, Refusal, check_claims, is_stream, with_suffix};

/// A path that the user gave.
#[derive(Clone, Debug)]
pub struct PathArg {
    path: PathBuf,
    /// Such as `--html`, or `the input` for an argument with no flag.
    flag: String,
    role: Role,
}

/// What a command does with a path.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    access: Access,
    suffixes: &'static [&'static str],
    /// For a directory: whether the command uses the file with this name in it.
    uses: Option<fn(&str) -> bool>,
}

/// A file that is only read.
pub fn input() -> Role {
    Role::new(Access::Read)
}

/// A file that is written whole. The command may read it first, to go on from it.
pub fn output() -> Role {
    Role::new(Access::Replace)
}

/// A file that is added to or changed where it lies: a log, a journal, a database.
pub fn updated() -> Role {
    Role::new(Access::Update)
}

/// A directory whose endgame tables are read.
#[expect(clippy::case_sensitive_file_extension_comparisons, reason = "tables are looked for by their exact names")]
pub fn tables_dir() -> Role {
    Role { uses: Some(|name| name.ends_with(".dtb")), ..input() }
}

/// A directory in which the files with such names are written.
pub fn output_dir(writes: fn(&str) -> bool) -> Role {
    Role { uses: Some(writes), ..Role::new(Access::Fill) }
}

pub fn is_path(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<PathArg>()
}

impl Role {
    fn new(access: Access) -> Self {
        Self { access, suffixes: &[], uses: None }
    }

    /// The command does the same with the files whose names add these to the path, such as `.checkpoint`.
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
    fn claims(&self) -> Vec<Claim> {
        let Self { path, flag, role } = self;
        let beside = role.suffixes.iter().filter(|_| !is_stream(path)).map(|suffix| with_suffix(path, suffix));
        let inside = role.uses.into_iter().flat_map(|uses| {
            let entries = path.read_dir().into_iter().flatten().flatten();
            entries.filter(move |entry| entry.file_name().to_str().is_some_and(uses)).map(|entry| entry.path())
        });
        let access = if role.access == Access::Fill { Access::Replace } else { role.access };
        let derived = |path: PathBuf| Claim { label: format!("{} (of {flag})", path.display()), path, access };
        let own = Claim { label: format!("{flag} {}", path.display()), path: path.clone(), access: role.access };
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
pub struct Paths(Vec<Claim>);

impl Paths {
    pub fn of(matches: &ArgMatches) -> Self {
        let levels = std::iter::successors(Some(matches), |level| level.subcommand().map(|(_, inner)| inner));
        let values = levels.flat_map(|level| level.ids().filter_map(|id| level.try_get_many(id.as_str()).ok()?));
        let paths = Self(values.flatten().flat_map(PathArg::claims).collect());
        std::env::current_exe().iter().fold(paths, |paths, program| paths.and("the program", program, input()))
    }

    /// Adds a file that no argument names. Messages call it `what`, such as "the state file".
    pub fn and(mut self, what: &str, path: &Path, role: Role) -> Self {
        self.0.extend(PathArg { path: path.to_owned(), flag: what.to_owned(), role }.claims());
        self
    }

    pub fn check(&self) -> Result<(), Refusal> {
        check_claims(&self.0)
    }
}
