//! Self-play files: batches of games, one after the other, each in a checksummed envelope of its own. Joining files
//! with `cat` gives a valid file.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use damier_board::Variant;
use damier_system::sealed::{Format, HEADER_BYTES, SealError};

use crate::Batch;

const FORMAT: Format = Format { name: "training data", magic: *b"DMR-DATA", version: 2 };
/// The largest batch that is accepted. A batch of the longest games is far smaller.
const MAX_BATCH_BYTES: u64 = 4 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct DataError {
    path: PathBuf,
    cause: String,
}

impl DataError {
    fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// Reads a file's batches in order. A killed writer can leave the last batch incomplete, so that is skipped without an
/// error.
pub struct Reader {
    file: BufReader<File>,
    path: PathBuf,
    offset: u64,
    variant: Option<Variant>,
}

impl Reader {
    /// Opens a file. A pipe is first copied to a temporary file, so that it can be read more than once.
    pub fn open(path: &Path) -> Result<Self, DataError> {
        let open = || {
            let mut file = File::open(path)?;
            if file.stream_position().is_ok() {
                return Ok(file);
            }
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut file, &mut copy)?;
            copy.rewind().map(|()| copy)
        };
        Ok(Self::of(open().map_err(|cause| DataError::new(path, cause))?, path))
    }

    fn of(file: File, path: &Path) -> Self {
        Self { file: BufReader::new(file), path: path.to_owned(), offset: 0, variant: None }
    }

    /// Makes it an error to read a batch of any other variant.
    pub fn require_variant(&mut self, variant: Variant) {
        self.variant = Some(variant.plays_like());
    }

    /// The byte offset of the next batch.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Reads the batch at an [`offset`](Self::offset) that was noted in an earlier pass.
    pub fn read_at(&mut self, offset: u64) -> Result<Batch, DataError> {
        self.offset = self.file.seek(SeekFrom::Start(offset)).map_err(|cause| self.error(cause))?;
        self.read()?.ok_or_else(|| self.error(SealError::Cut))
    }

    fn error(&self, cause: impl Display) -> DataError {
        DataError::new(&self.path, format_args!("at byte {}: {cause}", self.offset))
    }

    fn read_more(&mut self, length: u64, bytes: &mut Vec<u8>) -> Result<usize, DataError> {
        self.file.by_ref().take(length).read_to_end(bytes).map_err(|cause| DataError::new(&self.path, cause))
    }

    fn read(&mut self) -> Result<Option<Batch>, DataError> {
        let mut sealed = Vec::new();
        self.read_more(HEADER_BYTES as u64, &mut sealed)?;
        match FORMAT.contents_length(&sealed) {
            Ok(length) if length <= MAX_BATCH_BYTES => self.read_more(length, &mut sealed)?,
            Ok(_) => return Err(self.error(SealError::Damaged)),
            Err(SealError::Cut) => return Ok(None),
            Err(cause) => return Err(self.error(cause)),
        };
        let batch = match FORMAT.open(&sealed) {
            Ok(opened) => Batch::decode(opened.contents, opened.version),
            // A batch that runs past the end of the file is only incomplete if no other batch begins inside it. If one
            // does, its length field is damaged.
            Err(SealError::Cut) if !sealed[1..].windows(8).any(|bytes| bytes == FORMAT.magic) => return Ok(None),
            Err(SealError::Cut) => None,
            Err(cause) => return Err(self.error(cause)),
        };
        let batch = batch.ok_or_else(|| self.error(SealError::Damaged))?;
        if let Some(wanted) = self.variant.filter(|&wanted| wanted != batch.variant) {
            return Err(self.error(format_args!("the games are of {} draughts, not {wanted}", batch.variant)));
        }
        self.offset += sealed.len() as u64;
        Ok(Some(batch))
    }
}

impl Iterator for Reader {
    type Item = Result<Batch, DataError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// Appends batches to a self-play file, which it keeps locked against other writers.
pub struct Appender {
    file: File,
    path: PathBuf,
}

impl Appender {
    /// Opens or creates a file of this variant's games, and calls `visit` with each batch that it already has.
    pub fn open(path: &Path, variant: Variant, mut visit: impl FnMut(Batch)) -> Result<Self, DataError> {
        let error = |cause: io::Error| DataError::new(path, cause);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(error)?;
        // Only a lock held by another process is an error. Some network file systems have no locks, and a cluster's
        // shards must still run there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(DataError::new(path, "another process is writing to it: give each its own file"));
        }
        let mut reader = Reader::of(file, path);
        reader.require_variant(variant);
        reader.try_for_each(|batch| batch.map(&mut visit))?;
        let (whole, mut file) = (reader.offset, reader.file.into_inner());
        file.set_len(whole).and_then(|()| file.seek(SeekFrom::Start(whole))).map_err(error)?;
        Ok(Self { file, path: path.to_owned() })
    }

    pub fn append(&mut self, batch: &Batch) -> Result<(), DataError> {
        self.file.write_all(&FORMAT.seal(&batch.encode())).map_err(|cause| DataError::new(&self.path, cause))
    }
}
