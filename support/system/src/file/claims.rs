//! Finds out, before any work, whether a command could write its files, and would destroy none by it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::destination::{Destination, directory_of, is_standard_stream};
use super::draft::Draft;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Written whole, by way of a draft in its directory. It may be read first, to go on from it.
    Replace,
    /// Added to or changed where it lies.
    Update,
    /// A directory that files are made in. It is made too if it is missing.
    Fill,
}

/// A path that a command is about to use.
#[derive(Clone, Debug)]
pub struct Claim {
    /// What messages call it, such as `--html games.html`.
    pub label: String,
    pub path: PathBuf,
    pub access: Access,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{output} is the same file as {other}: give the output another name")]
    SameFile { output: String, other: String },
    #[error("cannot write {output}: {cause}")]
    Unwritable { output: String, cause: io::Error },
    /// There is nowhere to say so.
    #[error("standard error leads to an input")]
    MessagesIntoInput,
}

/// What makes two paths one file, whatever links and spellings lead to it.
#[derive(PartialEq)]
enum Identity {
    Existing(Handle),
    Planned { dir: PathBuf, name: String },
}

impl Identity {
    /// Only a plain file has one: pipes and devices hold nothing that could be lost, and opening one may block.
    fn of_existing(path: &Path) -> Option<Self> {
        path.is_file().then(|| Self::of_handle(Handle::from_path(path)))?
    }

    fn of_handle(handle: io::Result<Handle>) -> Option<Self> {
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file())).map(Self::Existing)
    }

    fn of_output(path: &Path) -> Option<Self> {
        if path.exists() {
            return Self::of_existing(path);
        }
        let name = path.file_name()?.to_string_lossy();
        let name = if cfg!(any(windows, target_os = "macos")) { name.to_lowercase() } else { name.into_owned() };
        Some(Self::Planned { dir: directory_of(path).canonicalize().ok()?, name })
    }
}

/// Refuses an output that cannot be written, or is the same file as an input or another output. The standard streams
/// count too, where they lead to files.
pub fn check_claims(claims: &[Claim]) -> Result<(), Refusal> {
    let (inputs, outputs): (Vec<_>, Vec<_>) = claims.iter().partition(|claim| claim.access == Access::Read);
    // One at a time, since there may be more inputs than a process can hold open.
    let inputs = || {
        let named = inputs.iter().filter_map(|claim| Some((claim.label.as_str(), Identity::of_existing(&claim.path)?)));
        named.chain(Identity::of_handle(Handle::stdin()).map(|stdin| ("standard input", stdin)))
    };
    let mut written = Vec::new();
    if let Some(stderr) = Identity::of_handle(Handle::stderr()) {
        if inputs().any(|(_, input)| input == stderr) {
            return Err(Refusal::MessagesIntoInput);
        }
        written.push(("standard error", stderr));
    }
    written.extend(Identity::of_handle(Handle::stdout()).map(|stdout| ("standard output", stdout)));
    let clash = |written: &[(&str, Identity)], label: &str, file: &Identity| {
        let found = written.iter().rfind(|(_, output)| output == file);
        found.map_or(Ok(()), |&(output, _)| Err(Refusal::SameFile { output: output.into(), other: label.into() }))
    };
    for claim in outputs {
        let unwritable = |cause| Refusal::Unwritable { output: claim.label.clone(), cause };
        if let Some(file) = try_writing(claim).map_err(unwritable)? {
            clash(&written, &claim.label, &file)?;
            written.push((&claim.label, file));
        }
    }
    if written.is_empty() { Ok(()) } else { inputs().try_for_each(|(label, file)| clash(&written, label, &file)) }
}

/// Takes the first steps of a write, and changes nothing.
fn try_writing(Claim { path, access, .. }: &Claim) -> io::Result<Option<Identity>> {
    if *access == Access::Fill {
        Draft::inside(path.ancestors().find(|dir| dir.exists()).unwrap_or(Path::new(".")))?;
        return Ok(None);
    }
    let Destination::File(path) = Destination::of(path)? else {
        return Ok(Identity::of_existing(path).filter(|_| !is_standard_stream(path)));
    };
    let exists = path.exists();
    if exists {
        File::options().append(true).open(&path)?;
    }
    if !exists || *access == Access::Replace {
        Draft::beside(&path)?;
    }
    Ok(Identity::of_output(&path))
}
