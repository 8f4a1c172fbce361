//! Building tables into a directory, slice by slice.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use damier_board::Side;
use damier_endgame::layout::{Layout, Partition};
use damier_endgame::{Slice, TableFileError, Tablebases, UnusableFile, directory, table};
use damier_system::file::write_whole;

use crate::unpacked::{TableCache, Unpacked};
use crate::wdl::PackedWdl;
use crate::{CheckError, men, pack};

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{} is kept as it is: {}", .0.path.display(), .0.cause)]
    NotAFile(UnusableFile),
    #[error("{} cannot be read back: {}", .0.path.display(), .0.cause)]
    ReadBack(UnusableFile),
    #[error(transparent)]
    Table(#[from] CheckError),
}

/// An estimate of the resources needed to build some slices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BuildCost {
    pub disk_bytes: u64,
    pub memory_bytes: u64,
    /// The time on one core.
    pub work: Duration,
}

impl BuildCost {
    /// Extrapolates from the measurements in `docs/endgames.md`.
    pub fn of(slices: &[Slice]) -> Self {
        const ENTRIES_PER_DISK_BYTE: u64 = 20;
        const CACHE_BYTES: u64 = 100 << 20;
        let nanoseconds_per_entry = |slice: &Slice| if slice.material().pieces() < 6 { 90 } else { 120 };
        // With no man, the whole slice is one cell, of which the solver holds more copies.
        let memory = |slice: &Slice| slice.entries() * if slice.material().men() == 0 { 4 } else { 2 };
        Self {
            disk_bytes: slices.iter().map(|slice| slice.entries()).sum::<u64>() / ENTRIES_PER_DISK_BYTE,
            memory_bytes: CACHE_BYTES + slices.iter().map(memory).max().unwrap_or(0),
            work: Duration::from_nanos(slices.iter().map(|slice| slice.entries() * nanoseconds_per_entry(slice)).sum()),
        }
    }
}

/// Builds tables in a directory, which it locks. Files are written atomically, so a killed build loses only one slice.
pub struct Builder {
    dir: PathBuf,
    cache: TableCache,
    _lock: File,
}

impl Builder {
    /// Creates the directory if need be. If another builder has locked it, calls `on_wait` and waits for the lock.
    pub fn new(dir: &Path, on_wait: impl FnOnce()) -> Result<Self, BuildError> {
        let lock = lock(dir, on_wait).map_err(|source| BuildError::Write { path: dir.to_owned(), source })?;
        Ok(Self { dir: dir.to_owned(), cache: TableCache::new(Tablebases::none()), _lock: lock })
    }

    /// Those of `slices` that are left to build, and the damaged files among them.
    pub fn resume(&self, slices: &[Slice]) -> Result<(Vec<Slice>, Vec<UnusableFile>), BuildError> {
        let (mut to_build, mut damaged) = (Vec::new(), Vec::new());
        for &slice in slices {
            match directory::load(&self.dir, slice) {
                Ok(_) => continue,
                Err(UnusableFile { cause: TableFileError::Missing, .. }) => {}
                Err(file @ UnusableFile { cause: TableFileError::NotAFile, .. }) => {
                    return Err(BuildError::NotAFile(file));
                }
                Err(file) => damaged.push(file),
            }
            to_build.push(slice);
        }
        Ok((to_build, damaged))
    }

    /// Solves a slice and writes its file, whose size it returns. The slices that it leads to must already be built.
    pub fn build(&mut self, slice: Slice) -> Result<u64, BuildError> {
        self.open_successors(slice)?;
        let solved = men::solve(Layout::of(slice), &self.cache).ok_or(CheckError::MissingSuccessors(slice))?;
        let bytes = table::seal(slice, &pack::pack(&solved));
        let path = self.dir.join(slice.file_name());
        write_whole(&path, &bytes).map_err(|source| BuildError::Write { path, source })?;
        directory::load(&self.dir, slice).map_err(BuildError::ReadBack)?;
        self.cache_solved(slice, solved);
        Ok(bytes.len() as u64)
    }

    /// Caches a solved slice. Of a large one, only the WDL values that the material's later slices will probe are kept.
    fn cache_solved(&mut self, slice: Slice, solved: Unpacked) {
        if TableCache::is_small(slice.material()) {
            self.cache.insert(solved);
        } else if slice.part() == 0 {
            self.cache.evict(slice.material());
        } else {
            let turn = Partition::of(slice.material()).group.side().opponent();
            self.cache.insert_wdl(turn, PackedWdl::new(solved.layout, &solved.by_turn[turn as usize]));
        }
    }

    fn unpack(&mut self, slice: Slice) -> Result<(), CheckError> {
        let unpacked = self.cache.unpack(slice)?;
        if TableCache::is_small(slice.material()) {
            self.cache.insert(unpacked);
        } else {
            for (turn, bytes) in Side::BOTH.into_iter().zip(unpacked.by_turn) {
                self.cache.insert_wdl(turn, PackedWdl::new(unpacked.layout, &bytes));
            }
        }
        Ok(())
    }

    /// Maps only the tables that captures or one move can lead to, since all of them would take gigabytes.
    fn open_successors(&mut self, slice: Slice) -> Result<(), BuildError> {
        self.cache.tables = Tablebases::none();
        for earlier in Slice::needed_for(slice.material()).into_iter().take_while(|&earlier| earlier != slice) {
            let (material, is_smaller) = (earlier.material(), earlier.material().pieces() < slice.material().pieces());
            if is_smaller || material.men() + 1 >= slice.material().men() {
                self.cache.tables.insert(Arc::new(directory::load(&self.dir, earlier).map_err(BuildError::ReadBack)?));
            }
            // One capture can take a man and crown another.
            let is_near = TableCache::is_small(material) || material.men() + 2 >= slice.material().men();
            if is_smaller && is_near && !self.cache.contains(material) {
                self.unpack(earlier)?;
            }
        }
        Ok(())
    }
}

/// Locks the directory. The operating system releases the lock when the process ends, even if it is killed.
fn lock(dir: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    fs::create_dir_all(dir)?;
    let lock = File::options().create(true).truncate(false).write(true).open(dir.join(".build-lock"))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => {
            on_wait();
            lock.lock()?;
        }
        // Some network drives have no locks. Two builders there only repeat each other's work.
        Ok(()) | Err(TryLockError::Error(_)) => {}
    }
    Ok(lock)
}
