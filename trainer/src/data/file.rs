//! Data files: sealed batches, one after the other. Joining files with `cat` gives a valid file.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use damier_system::sealed::{Format, HEADER_BYTES, SealError};

use super::Batch;
use crate::TrainerError;
use crate::error::InFile;

const FORMAT: Format = Format { name: "training data", magic: *b"DMR-DATA", version: 1 };
/// Far more than a batch of the longest games takes.
const MAX_BATCH_BYTES: u64 = 1 << 20;

/// Calls `visit` with each batch, and returns the length of the whole batches. A kill can leave a last
/// batch that is cut short; that one is no fault, and is left out.
fn scan(file: &File, path: &Path, mut visit: impl FnMut(Batch)) -> Result<u64, TrainerError> {
    let (mut reader, mut sealed, mut offset) = (BufReader::new(file), Vec::new(), 0);
    loop {
        let fault = |cause: SealError| TrainerError::file(path, format_args!("at byte {offset}: {cause}"));
        sealed.clear();
        reader.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut sealed).in_file(path)?;
        let length = match FORMAT.contents_length(&sealed) {
            Ok(length) if length <= MAX_BATCH_BYTES => length,
            Ok(_) => return Err(fault(SealError::Damaged)),
            Err(SealError::Cut) => return Ok(offset),
            Err(cause) => return Err(fault(cause)),
        };
        reader.by_ref().take(length).read_to_end(&mut sealed).in_file(path)?;
        match FORMAT.open(&sealed) {
            Ok(opened) => visit(Batch::decode(opened.contents).ok_or_else(|| fault(SealError::Damaged))?),
            // More batches inside the supposed last one mean that its length is wrong, not that it was cut.
            Err(SealError::Cut) if !sealed[1..].windows(8).any(|bytes| bytes == FORMAT.magic) => return Ok(offset),
            Err(SealError::Cut) => return Err(fault(SealError::Damaged)),
            Err(cause) => return Err(fault(cause)),
        }
        offset += sealed.len() as u64;
    }
}

pub fn for_each_batch(path: &Path, visit: impl FnMut(Batch)) -> Result<(), TrainerError> {
    scan(&File::open(path).in_file(path)?, path, visit).map(drop)
}

/// The only writer of a data file.
pub struct Appender {
    file: File,
    path: PathBuf,
}

impl Appender {
    /// Opens or creates the file, and returns the seeds and numbers of the games that it already has.
    pub fn open(path: &Path) -> Result<(Self, HashSet<(u64, u64)>), TrainerError> {
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path).in_file(path)?;
        // Some network file systems have no locks, and shards on a cluster must still run there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(TrainerError::file(path, "another process is writing to it: give each its own file"));
        }
        let mut present = HashSet::new();
        let whole = scan(&file, path, |batch| {
            present
                .extend((0..batch.games.len() as u64).map(|place| (batch.seed, batch.first_game.wrapping_add(place))));
        })?;
        file.set_len(whole).and_then(|()| file.seek(SeekFrom::Start(whole))).in_file(path)?;
        Ok((Self { file, path: path.to_owned() }, present))
    }

    pub fn append(&mut self, batch: &Batch) -> Result<(), TrainerError> {
        self.file.write_all(&FORMAT.seal(&batch.encode())).in_file(&self.path)
    }
}
