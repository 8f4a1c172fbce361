//! Gets a fuzzer's changes to a binary file past its checksums, so that they reach the decoder.

use std::io::Write;

use damier_system::sealed::{Format, HEADER_BYTES};
use tempfile::NamedTempFile;

/// The file with a true length and checksum in each envelope. One begins wherever the file's first 8 bytes recur.
pub fn resealed(file: &[u8]) -> Vec<u8> {
    let Some(&magic) = file.first_chunk() else { return file.to_vec() };
    let (mut rest, mut sealed) = (file, Vec::new());
    while let Some((header, after)) = rest.split_at_checked(HEADER_BYTES) {
        let length = after.windows(8).position(|bytes| bytes == magic).unwrap_or(after.len());
        let version = u32::from_le_bytes([header[8], header[9], header[10], header[11]]);
        sealed.extend(Format { name: "fuzzed", magic, version }.seal(&after[..length]));
        rest = &after[length..];
    }
    [&sealed, rest].concat()
}

/// As [`resealed`], for a reader that takes a path.
pub fn resealed_on_disk(file: &[u8]) -> NamedTempFile {
    let mut saved = NamedTempFile::new().expect("a temporary file");
    saved.write_all(&resealed(file)).expect("room for it");
    saved
}
