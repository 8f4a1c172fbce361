//! Replacing a file.

use std::fs::{self, File};
use std::io;

use damier_system::file::{write_whole, write_whole_with};

#[test]
#[expect(unsafe_code, reason = "maps a file as the engine maps its tables")]
fn a_mapped_file_is_replaced_while_its_reader_keeps_the_old_one() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("table");
    write_whole(&path, b"old").unwrap();
    // SAFETY: `write_whole` never changes a file in place.
    let map = unsafe { memmap2::Mmap::map(&File::open(&path).unwrap()) }.unwrap();
    write_whole(&path, b"newer").unwrap();
    assert_eq!((&map[..], &fs::read(&path).unwrap()[..]), (&b"old"[..], &b"newer"[..]));
}

#[test]
fn a_write_removes_the_drafts_of_killed_runs_and_no_other_file() {
    let dir = tempfile::tempdir().unwrap();
    let path = |name| dir.path().join(name);
    fs::write(path(".damier-config"), "the user's").unwrap();
    let outer = write_whole_with(&path("outer"), |out| {
        fs::write(path(".damier-a1B2c3.draft"), "abandoned")?;
        write_whole(&path("inner"), b"inner")?;
        out.write_all(b"outer")
    });
    outer.unwrap();
    let mut names: Vec<_> = dir.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, [".damier-config", "inner", "outer"]);
}

#[test]
fn a_failed_or_forbidden_write_leaves_the_old_contents() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("file");
    write_whole(&path, b"old").unwrap();
    assert!(write_whole_with(&path, |out| out.write_all(b"new").and(Err::<(), _>(io::Error::other("stop")))).is_err());
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_eq!(write_whole(&path, b"new").unwrap_err().to_string(), "it is write-protected");
    assert_eq!((fs::read(&path).unwrap(), dir.path().read_dir().unwrap().count()), (b"old".to_vec(), 1));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_private_file_stays_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let dir = tempfile::tempdir().unwrap();
    let (link, file) = (dir.path().join("link"), dir.path().join("file"));
    symlink("file", &link).unwrap();
    write_whole(&link, b"old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    write_whole(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read(&file).unwrap(), file.metadata().unwrap().permissions().mode() & 0o777),
        (b"new".to_vec(), 0o600)
    );
}
