//! Building tables into a directory, slice by slice.

mod kings;
mod men;
mod pack;

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use damier_system::file::write_whole;

use super::directory::{self, FileFault, LeftOut};
use super::layout::Layout;
use super::table::FORMAT;
use super::unpacked::Known;
use super::{CheckError, Slice, Tablebases};

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{} is kept as it is: {}", .0.path.display(), .0.cause)]
    NotOurs(LeftOut),
    #[error("{} cannot be read back: {}", .0.path.display(), .0.cause)]
    ReadBack(LeftOut),
    #[error(transparent)]
    Table(#[from] CheckError),
}

/// What building some slices will take, roughly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub disk_bytes: u64,
    pub memory_bytes: u64,
    /// The time on one core.
    pub work: Duration,
}

impl Cost {
    /// Scales the figures in `docs/endgames.md`.
    pub fn of(slices: &[Slice]) -> Self {
        const ENTRIES_PER_DISK_BYTE: u64 = 20;
        const KEPT_UNPACKED_BYTES: u64 = 100 << 20;
        let nanoseconds_per_entry = |slice: &Slice| if slice.material().pieces() < 6 { 90 } else { 120 };
        // With no man, the whole slice is one cell, of which the solver holds more copies.
        let memory = |slice: &Slice| slice.entries() * if slice.material().men() == 0 { 4 } else { 2 };
        Self {
            disk_bytes: slices.iter().map(|slice| slice.entries()).sum::<u64>() / ENTRIES_PER_DISK_BYTE,
            memory_bytes: KEPT_UNPACKED_BYTES + slices.iter().map(memory).max().unwrap_or(0),
            work: Duration::from_nanos(slices.iter().map(|slice| slice.entries() * nanoseconds_per_entry(slice)).sum()),
        }
    }
}

/// The one builder of a directory. Each file appears whole, so a build that is killed loses only its current slice.
pub struct Builder {
    dir: PathBuf,
    known: Known,
    /// Small slices from an earlier build, which are unpacked only if something is left to build.
    to_unpack: Vec<Slice>,
    _lock: File,
}

impl Builder {
    /// Makes the directory if need be. If another builder has it, calls `on_wait` and waits for that one to end.
    pub fn new(dir: &Path, on_wait: impl FnOnce()) -> Result<Self, BuildError> {
        let lock = lock(dir, on_wait).map_err(|source| BuildError::Write { path: dir.to_owned(), source })?;
        Ok(Self { dir: dir.to_owned(), known: Known::new(Tablebases::none()), to_unpack: Vec::new(), _lock: lock })
    }

    /// Takes over the sound files of `plan`. Returns the slices left to build, and the damaged files among them.
    pub fn resume(&mut self, plan: &[Slice]) -> Result<(Vec<Slice>, Vec<LeftOut>), BuildError> {
        let (mut to_build, mut damaged) = (Vec::new(), Vec::new());
        for &slice in plan {
            match directory::load(&self.dir, slice) {
                Ok(table) => {
                    self.known.tables.insert(Arc::new(table));
                    self.to_unpack.extend(Known::would_keep(slice.material()).then_some(slice));
                    continue;
                }
                Err(LeftOut { cause: FileFault::Missing, .. }) => {}
                Err(file @ LeftOut { cause: FileFault::NotAFile, .. }) => return Err(BuildError::NotOurs(file)),
                Err(file) => damaged.push(file),
            }
            to_build.push(slice);
        }
        Ok((to_build, damaged))
    }

    /// Solves a slice, all of whose successors are there, and writes its file. Returns the file's size.
    pub fn build(&mut self, slice: Slice) -> Result<u64, BuildError> {
        let smaller = |earlier: &mut Slice| earlier.material().pieces() < slice.material().pieces();
        for earlier in self.to_unpack.extract_if(.., smaller) {
            self.known.keep(self.known.unpack(earlier)?);
        }
        let solved = men::solve(Layout::of(slice), &self.known).ok_or(CheckError::LacksSuccessors(slice))?;
        let bytes = FORMAT.seal(&pack::pack(slice, &solved));
        // Only sound files stay mapped, here and in engines, so Windows too lets a damaged one be replaced.
        let path = self.dir.join(slice.file_name());
        write_whole(&path, &bytes).map_err(|source| BuildError::Write { path, source })?;
        self.known.tables.insert(Arc::new(directory::load(&self.dir, slice).map_err(BuildError::ReadBack)?));
        self.known.keep(solved);
        Ok(bytes.len() as u64)
    }
}

/// The system releases the lock when its holder ends, however that happens.
fn lock(dir: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    fs::create_dir_all(dir)?;
    let lock = File::options().create(true).truncate(false).write(true).open(dir.join(".build-lock"))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            on_wait();
            lock.lock()?;
        }
        // Some network drives have no locks. Two builders there only repeat each other's work.
        Err(TryLockError::Error(_)) => return Ok(lock),
    }
    remove_drafts(dir);
    Ok(lock)
}

/// Removes what a builder was writing when it was killed. A draft that stays does no harm.
fn remove_drafts(dir: &Path) {
    let is_table = |path: &Path| {
        let mut magic = [0; 8];
        File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == FORMAT.magic
    };
    for entry in dir.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_string_lossy().starts_with(".damier-") && path.is_file() && is_table(&path) {
            let _ = fs::remove_file(path);
        }
    }
}
