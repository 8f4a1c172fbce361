//! Tables as files in a directory.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use damier_system::file::data_dir;
use damier_system::sealed::SealError;
use memmap2::Mmap;

use super::table::{Bytes, Table};
use super::{BUILT_IN_PIECES, Slice};

/// Where tables are built and looked for by default. It may not exist yet.
pub fn default_dir() -> Option<PathBuf> {
    Some(data_dir()?.join("tables"))
}

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FileFault {
    #[error("the file is missing")]
    Missing,
    #[error("it is not a file")]
    NotAFile,
    #[error("{0}")]
    Unreadable(io::Error),
    #[error(transparent)]
    Seal(#[from] SealError),
    #[error("the file is damaged: its parts do not fit together")]
    Malformed,
    #[error("the file holds another table, {0}")]
    Misnamed(Slice),
}

impl From<io::Error> for FileFault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Unreadable(error) }
    }
}

/// A file that is not used, and why. It prints as one line.
#[derive(Debug, thiserror::Error)]
#[error("{} is left out: {cause}", path.display())]
pub struct LeftOut {
    pub path: PathBuf,
    pub cause: FileFault,
}

/// Maps a slice's file and checks all of it.
pub(super) fn load(dir: &Path, slice: Slice) -> Result<Table, LeftOut> {
    let path = dir.join(slice.file_name());
    let table = map(&path).and_then(|map| Table::open(Bytes::Mapped(map)));
    let named =
        table.and_then(|table| if table.slice == slice { Ok(table) } else { Err(FileFault::Misnamed(table.slice)) });
    named.map_err(|cause| LeftOut { path, cause })
}

#[expect(unsafe_code, reason = "mapped tables are shared between processes, and take memory only where probed")]
fn map(path: &Path) -> Result<Mmap, FileFault> {
    // Checked before opening, which would wait for ever on a named pipe.
    let found = path.metadata()?;
    if !found.is_file() {
        return Err(FileFault::NotAFile);
    }
    // Windows cannot map an empty file.
    if found.len() == 0 {
        return Err(SealError::Cut.into());
    }
    // SAFETY: a table's file is never changed in place: a builder renames a finished file over it.
    Ok(unsafe { Mmap::map(&File::open(path)?) }?)
}

/// The sound tables of at most `most_pieces` pieces in `dir`, and the files that are damaged or should be there.
pub(super) fn scan(dir: &Path, most_pieces: u32) -> (Vec<Table>, Vec<LeftOut>) {
    match dir.read_dir().map_err(FileFault::from) {
        Ok(_) => {}
        Err(FileFault::Missing) => return (Vec::new(), Vec::new()),
        Err(cause) => return (Vec::new(), vec![LeftOut { path: dir.to_owned(), cause }]),
    }
    let (mut tables, mut left_out, mut most_found) = (Vec::new(), Vec::new(), 0);
    for slice in Slice::up_to(most_pieces) {
        let pieces = slice.material().pieces();
        match load(dir, slice) {
            Ok(table) => tables.push(table),
            Err(missing @ LeftOut { cause: FileFault::Missing, .. }) => {
                left_out.extend((pieces > BUILT_IN_PIECES).then_some((pieces, missing)));
                continue;
            }
            Err(damaged) => left_out.push((pieces, damaged)),
        }
        most_found = pieces;
    }
    let expected = left_out.into_iter().filter(|(pieces, _)| *pieces <= most_found);
    (tables, expected.map(|(_, file)| file).collect())
}
