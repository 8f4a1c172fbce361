//! Arguments that name files. Each declares whether the command reads or writes its file, and what it writes. So one
//! check can refuse, for every command, an output that is unwritable or would destroy a file.
//!
//! A path argument is a [`PathArg`], with one of this module's functions as its `value_parser`.

mod kind;
#[cfg(test)]
mod tests;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Command};
use damier_system::file::{Access, Claim, PathError, PathUse, check_paths, is_stream, with_suffix};
pub use kind::Kind;

/// The outputs that this run is to replace. They are global, since a command may add to those that `main` claimed.
static CLAIMS: Mutex<BTreeMap<PathBuf, Option<Claim>>> = Mutex::new(BTreeMap::new());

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
    /// What is written. Without it, the file's contents are not checked.
    kind: Option<Kind>,
    beside: &'static [(&'static str, Option<Kind>)],
    /// For a directory: the role of the file of this name in it, if the command uses that file.
    inside: Option<fn(&str) -> Option<Role>>,
}

/// A file that is only read.
pub fn input() -> Role {
    Role::new(Access::Read, None)
}

/// A file that is replaced atomically. The command may read it first, to resume from it.
pub fn output(kind: Kind) -> Role {
    Role::new(Access::Replace, Some(kind))
}

/// A file that is appended to or changed in place: a log, a journal, a database. It needs a lock of its own, if any.
pub fn updated(kind: Kind) -> Role {
    Role::new(Access::Update, Some(kind))
}

/// A database that is changed. SQLite also writes its journals beside it.
pub fn database() -> Role {
    updated(Kind::Database).with_suffixes(&[("-journal", None), ("-wal", None), ("-shm", None)])
}

/// An endgame table that is to be built. It may replace a damaged one, whatever that holds.
pub fn built_table() -> Role {
    Role::new(Access::Replace, None)
}

/// A directory whose endgame tables are read.
#[expect(clippy::case_sensitive_file_extension_comparisons, reason = "tables are looked for by their exact names")]
pub fn tables_dir() -> Role {
    Role { inside: Some(|name| name.ends_with(".dtb").then(input)), ..input() }
}

/// A directory in which the command writes files. `writes` gives the role of each by its name.
pub fn output_dir(writes: fn(&str) -> Option<Role>) -> Role {
    Role { inside: Some(writes), ..Role::new(Access::Directory, None) }
}

pub fn is_path(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<PathArg>()
}

impl Role {
    fn new(access: Access, kind: Option<Kind>) -> Self {
        Self { access, kind, beside: &[], inside: None }
    }

    /// Extends the role to the files whose names are the path plus a suffix, such as `.checkpoint`, each with its kind.
    pub fn with_suffixes(self, beside: &'static [(&'static str, Option<Kind>)]) -> Self {
        Self { beside, ..self }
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
    fn uses(&self) -> Vec<Use> {
        let Self { path, flag, role } = self;
        let beside = role.beside.iter().filter(|_| !is_stream(path));
        let beside = beside.map(|&(suffix, kind)| (with_suffix(path, suffix), Role { kind, ..*role }));
        let inside = role.inside.into_iter().flat_map(|role_of| {
            let entries = path.read_dir().into_iter().flatten().flatten();
            entries.filter_map(move |entry| Some((entry.path(), role_of(entry.file_name().to_str()?)?)))
        });
        let used = |label, path, Role { access, kind, .. }, is_named| Use {
            of: PathUse { label, path, access },
            kind,
            is_named,
        };
        let derived = |(path, role): (PathBuf, _)| used(format!("{} (of {flag})", path.display()), path, role, false);
        let own = used(format!("{flag} {}", path.display()), path.clone(), *role, true);
        std::iter::once(own).chain(beside.chain(inside).map(derived)).collect()
    }
}

struct Use {
    of: PathUse,
    kind: Option<Kind>,
    /// False for a file beside or inside the one that is named, whose claim covers it.
    is_named: bool,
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
pub struct Paths(Vec<Use>);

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
        check_paths(self.0.iter().map(|used| &used.of))?;
        for Use { of, kind, .. } in self.0.iter().filter(|used| used.of.path.is_file() && !is_stream(&used.of.path)) {
            kind.map_or(Ok(()), |kind| kind.check(&of.path)).map_err(|cause| of.unwritable(cause))?;
        }
        Ok(())
    }

    /// Checks the files, and keeps other runs from those that are replaced until [`release`] is called.
    pub fn claim(&self) -> Result<(), PathError> {
        self.check()?;
        let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
        for Use { of, .. } in self.0.iter().filter(|used| used.is_named && used.of.access == Access::Replace) {
            if !claims.contains_key(&of.path) {
                claims.insert(of.path.clone(), Claim::on(&of.path).map_err(|cause| of.unwritable(cause))?);
            }
        }
        Ok(())
    }
}

/// Gives up the claims on this run's outputs, before the process exits.
pub fn release() {
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner).clear();
}
