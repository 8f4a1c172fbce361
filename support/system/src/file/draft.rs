//! The file that new contents are written to, before it takes the place of the old one.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

use super::destination::directory_of;

const PREFIX: &str = ".damier-";
const SUFFIX: &str = ".draft";

/// It is deleted when it is dropped. It is locked while it lives, so one that is not was left by a killed run.
pub struct Draft(NamedTempFile);

impl Draft {
    pub fn beside(path: &Path) -> io::Result<Self> {
        Self::inside(directory_of(path))
    }

    pub fn inside(dir: &Path) -> io::Result<Self> {
        remove_abandoned(dir);
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(dir, create_locked).map(Self)
    }

    pub fn file(&mut self) -> &mut File {
        self.0.as_file_mut()
    }

    /// Takes the place and the permissions of `path`.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        let (file, draft) = self.0.into_parts();
        if let Ok(old) = path.metadata() {
            // Some file systems have none to set.
            let _ = file.set_permissions(old.permissions());
        }
        file.sync_all()?;
        rename(draft, path)
    }
}

/// Gives the usual permissions, where a temporary file would be private.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Where there are no locks, no draft is taken for abandoned either.
    let _ = file.lock();
    // Another run may have removed it just before the lock. This error has another name tried.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}

fn remove_abandoned(dir: &Path) {
    for entry in dir.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(not(windows))]
fn rename(draft: TempPath, path: &Path) -> io::Result<()> {
    Ok(draft.persist(path)?)
}

/// Windows will not replace a file that is mapped, as a running engine's tables are, but it lets one be moved aside.
/// That one can be deleted only once it is unmapped, so it gets the name of a draft, which later writes try to remove.
#[cfg(windows)]
fn rename(draft: TempPath, path: &Path) -> io::Result<()> {
    let Err(refusal) = draft.persist(path) else { return Ok(()) };
    let aside = refusal.path.with_extension(format!("replaced{SUFFIX}"));
    fs::rename(path, &aside).map_err(|_| refusal.error)?;
    if let Err(failure) = refusal.path.persist(path) {
        fs::rename(&aside, path)?;
        return Err(failure.error);
    }
    let _ = fs::remove_file(aside);
    Ok(())
}
