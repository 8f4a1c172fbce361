//! The PDN texts in files, folders and zip archives.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

/// Something to import.
pub enum Source {
    /// A PDN file, a zip archive, or a folder with any of them in it.
    Path(PathBuf),
    /// A PDN file or a zip archive, under another name than its path.
    File {
        name: String,
        file: File,
    },
    Stream {
        name: String,
        input: Box<dyn Read + Send>,
    },
}

/// What is done with each PDN text: it gets the name to show, the name to store, and the bytes.
pub type Visit<'a> = &'a mut dyn FnMut(&Names, io::Result<&mut dyn Read>);

pub struct Names {
    pub shown: String,
    pub stored: String,
}

/// The name under which a file's games are stored, whatever the working directory.
pub fn source_name(path: &Path) -> String {
    let existing = path.ancestors().find_map(|outer| {
        let found = if outer.as_os_str().is_empty() { Path::new(".") } else { outer }.canonicalize().ok()?;
        Some(found.join(path.strip_prefix(outer).ok()?).components().collect::<PathBuf>())
    });
    existing.as_deref().unwrap_or(path).display().to_string()
}

impl Source {
    pub fn text(name: &str, text: &str) -> Self {
        Self::Stream { name: name.to_owned(), input: Box::new(io::Cursor::new(text.to_owned())) }
    }

    /// The bytes of PDN, for a progress bar. A stream's are not known.
    pub fn size(&self) -> u64 {
        let of_file = |file: &File| {
            let archive = is_archive(&mut BufReader::new(file)).then(|| ZipArchive::new(file).ok()).flatten();
            let unpacked = archive.and_then(|archive| archive.decompressed_size());
            let size = unpacked.map(|bytes| bytes as u64).or_else(|| Some(file.metadata().ok()?.len()));
            size.filter(|_| Seek::rewind(&mut &*file).is_ok())
        };
        // A pipe must not be opened twice.
        let of_path = |path: PathBuf| of_file(&path.is_file().then(|| File::open(&path))?.ok()?);
        match self {
            Self::Path(path) => files_in(path).flatten().filter_map(of_path).sum(),
            Self::File { file, .. } => of_file(file).unwrap_or(0),
            Self::Stream { .. } => 0,
        }
    }

    pub(super) fn visit(self, visit: Visit) {
        let same = |name: String| Names { shown: name.clone(), stored: name };
        match self {
            Self::Stream { name, mut input } => visit(&same(name), Ok(&mut input)),
            Self::File { name, file } => visit_file(&same(name), file, visit),
            Self::Path(root) => {
                let names = |path: &Path| Names { shown: path.display().to_string(), stored: source_name(path) };
                let mut is_empty = true;
                for path in files_in(&root) {
                    is_empty = false;
                    match path {
                        Ok(path) => match File::open(&path) {
                            Ok(file) => visit_file(&names(&path), file, visit),
                            Err(error) => visit(&names(&path), Err(error)),
                        },
                        Err(error) => visit(&names(error.path().unwrap_or(&root)), Err(error.into())),
                    }
                }
                if is_empty {
                    visit(&names(&root), Err(no_pdn()));
                }
            }
        }
    }
}

fn no_pdn() -> io::Error {
    io::Error::other("it holds no file whose name ends in .pdn")
}

/// The path itself if it is no folder, and else the PDN files and zip archives in it, in the order of their names.
fn files_in(root: &Path) -> Box<dyn Iterator<Item = walkdir::Result<PathBuf>>> {
    if !root.is_dir() {
        return Box::new(std::iter::once(Ok(root.to_owned())));
    }
    let paths = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let is_wanted = |path: &PathBuf| path.is_file() && (has_extension(path, "pdn") || has_extension(path, "zip"));
    Box::new(
        paths
            .map(|entry| entry.map(walkdir::DirEntry::into_path))
            .filter(move |it| it.as_ref().map_or(true, is_wanted)),
    )
}

/// macOS puts a file named `._NAME` beside each file that it copies. That is no PDN.
fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
        && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"._"))
}

fn is_archive(input: &mut impl BufRead) -> bool {
    input.fill_buf().is_ok_and(|head| head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06"))
}

fn visit_file(names: &Names, file: File, visit: Visit) {
    let mut input = BufReader::new(file);
    if !is_archive(&mut input) {
        return visit(names, Ok(&mut input));
    }
    let mut archive = match ZipArchive::new(input) {
        Ok(archive) => archive,
        Err(error) => return visit(names, Err(error.into())),
    };
    let inner: Vec<_> =
        (0..archive.len()).filter_map(|index| Some((index, archive.name_for_index(index)?.to_owned()))).collect();
    let mut is_empty = true;
    for (index, name) in inner {
        let names = Names { shown: format!("{}/{name}", names.shown), stored: format!("{}/{name}", names.stored) };
        if has_extension(Path::new(&name), "zip") {
            visit(&names, Err(io::Error::other("an archive inside an archive is not opened: unpack it first")));
        } else if has_extension(Path::new(&name), "pdn") {
            is_empty = false;
            match archive.by_index(index) {
                Ok(mut file) => visit(&names, Ok(&mut file)),
                Err(error) => visit(&names, Err(error.into())),
            }
        }
    }
    if is_empty {
        visit(names, Err(no_pdn()));
    }
}
