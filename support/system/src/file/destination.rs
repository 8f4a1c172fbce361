//! Resolves an output path to a stream or a regular file.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

const STDOUT_NAMES: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
const STDERR_NAMES: [&str; 3] = ["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"];

pub enum Destination {
    Stream,
    /// A regular file, which may not exist yet. Links are resolved, since a rename would replace the link itself.
    File(PathBuf),
}

impl Destination {
    /// Refuses a directory, a write-protected file and a name that no file can have.
    pub fn of(path: &Path) -> io::Result<Self> {
        match path.metadata() {
            Ok(found) if found.is_dir() => Err(io::Error::new(ErrorKind::IsADirectory, "it is a directory")),
            _ if is_stream(path) => Ok(Self::Stream),
            // This is checked here, since a file's permissions stop neither a rename nor an administrator.
            Ok(found) if found.permissions().readonly() => {
                Err(io::Error::new(ErrorKind::PermissionDenied, "it is write-protected"))
            }
            Ok(_) => Ok(Self::File(path.canonicalize().unwrap_or_else(|_| path.to_owned()))),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            Err(_) => match path.read_link() {
                Ok(target) => Self::of(&directory_of(path).join(target)),
                Err(_) if directory_of(path).is_dir() && !path.to_string_lossy().ends_with(path::is_separator) => {
                    Ok(Self::File(path.to_owned()))
                }
                Err(_) => Err(io::Error::new(ErrorKind::NotFound, "its directory does not exist")),
            },
        }
    }
}

pub fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn is_among(names: [&str; 3], path: &Path) -> bool {
    names.iter().any(|name| path == Path::new(name))
}

pub fn is_standard_stream(path: &Path) -> bool {
    is_among(STDOUT_NAMES, path) || is_among(STDERR_NAMES, path)
}

/// Whether the path is a pipe or device, which cannot be rewritten. An inherited descriptor always counts as one.
pub fn is_stream(path: &Path) -> bool {
    is_standard_stream(path)
        || path.starts_with("/dev/fd")
        || cfg!(windows) && path::absolute(path).is_ok_and(|path| is_windows_device(&path))
        || path.metadata().is_ok_and(|found| !found.is_file())
}

/// Whether the path is a device such as `NUL`, `CON` or a named pipe. These have no metadata to tell it by.
fn is_windows_device(absolute: &Path) -> bool {
    matches!(absolute.components().next(), Some(path::Component::Prefix(prefix))
        if matches!(prefix.kind(), path::Prefix::DeviceNS(_)))
}

/// Opens a stream or an existing file for appending.
pub fn open_stream(path: &Path) -> io::Result<Box<dyn Write + Send>> {
    Ok(if is_among(STDOUT_NAMES, path) {
        Box::new(io::stdout())
    } else if is_among(STDERR_NAMES, path) {
        Box::new(io::stderr())
    } else {
        Box::new(File::options().append(true).open(path)?)
    })
}
