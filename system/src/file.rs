//! Files that are written whole or not at all, and where the user's own files live.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Set this environment variable to keep tables and games in another directory.
pub const DATA_VARIABLE: &str = "DAMIER_DATA";
const DRAFT_PREFIX: &str = ".damier-";

/// The directory for the user's tables and games. It may not exist yet.
pub fn data_dir() -> Option<PathBuf> {
    let chosen = std::env::var_os(DATA_VARIABLE).filter(|dir| !dir.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::data_local_dir()?.join("damier")))
}

/// Writes `bytes` to `path`, which keeps its old contents until the new ones are all on disk.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_whole_with(path, |out| out.write_all(bytes))
}

/// As [`write_whole`], for contents that are produced piece by piece.
pub fn write_whole_with<T, E: From<io::Error>>(
    path: &Path,
    produce: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    // A rename would replace a link or a device such as /dev/stdout instead of writing to it.
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return produce(&mut File::create(path)?);
    }
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(dir, |draft| File::create_new(draft))?;
    let mut out = BufWriter::new(draft.as_file_mut());
    let produced = produce(&mut out)?;
    out.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    replace(draft.into_temp_path(), path)?;
    Ok(produced)
}

#[cfg(not(windows))]
fn replace(draft: TempPath, path: &Path) -> io::Result<()> {
    Ok(draft.persist(path)?)
}

/// Windows will not replace a file that is mapped, as a running engine's tables are, but it lets one be moved aside.
/// That one can be deleted only once it is unmapped, so each later replacement in the directory tries again.
#[cfg(windows)]
fn replace(draft: TempPath, path: &Path) -> io::Result<()> {
    const ASIDE: &str = ".replaced";
    let Err(refusal) = draft.persist(path) else { return Ok(()) };
    if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
        return Err(refusal.error);
    }
    let aside = refusal.path.with_extension(&ASIDE[1..]);
    std::fs::rename(path, &aside).map_err(|_| refusal.error)?;
    if let Err(failure) = refusal.path.persist(path) {
        std::fs::rename(&aside, path)?;
        return Err(failure.error);
    }
    for entry in aside.parent().into_iter().flat_map(Path::read_dir).flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(DRAFT_PREFIX) && name.ends_with(ASIDE)) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
    Ok(())
}

/// Reads a file of at most `limit` bytes. A longer one, or an endless one, is refused.
pub fn read_limited(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, format!("larger than the limit of {limit} bytes"));
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}
