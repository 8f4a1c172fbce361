//! Replacing a file that is in use, which Windows makes hard.

use std::fs::{self, File};

use damier_system::file::write_whole;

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
