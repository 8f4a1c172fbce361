//! The envelope that wraps each of the project's binary formats: a header with the file's type, version, checksum and
//! length. To seal contents is to put that header before them, and to open them is to check it.
//!
//! The header is 8 bytes of magic, then little-endian numbers: version (4 bytes), CRC-32 of the contents (4) and their
//! length (8). Envelopes can follow each other in one file.

/// One kind of file, at the version that this build writes.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The format's name in messages, such as "network".
    pub name: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SealError {
    #[error("not a damier {0} file")]
    Foreign(&'static str),
    #[error("format version {found} is unknown: this damier reads up to version {newest}")]
    Version { found: u32, newest: u32 },
    #[error("the file is cut short")]
    Cut,
    #[error("the file is damaged: its checksum does not match")]
    Damaged,
}

/// The checked contents of an envelope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opened<'a> {
    pub version: u32,
    pub contents: &'a [u8],
}

pub const HEADER_BYTES: usize = 24;

impl Format {
    pub fn seal(&self, contents: &[u8]) -> Vec<u8> {
        let (checksum, length) = (crc32fast::hash(contents), contents.len() as u64);
        [&self.magic[..], &self.version.to_le_bytes(), &checksum.to_le_bytes(), &length.to_le_bytes(), contents]
            .concat()
    }

    /// Opens a file that is exactly one envelope.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Opened<'a>, SealError> {
        match self.open_first(bytes)? {
            (opened, []) => Ok(opened),
            _ => Err(SealError::Damaged),
        }
    }

    /// Opens the envelope at the start of `bytes`, and returns what follows it too.
    pub fn open_first<'a>(&self, bytes: &'a [u8]) -> Result<(Opened<'a>, &'a [u8]), SealError> {
        let length = usize::try_from(self.contents_length(bytes)?).map_err(|_| SealError::Cut)?;
        let (contents, rest) = bytes[HEADER_BYTES..].split_at_checked(length).ok_or(SealError::Cut)?;
        if u64::from(crc32fast::hash(contents)) != number(&bytes[12..16]) {
            return Err(SealError::Damaged);
        }
        Ok((Opened { version: number(&bytes[8..12]) as u32, contents }, rest))
    }

    /// Checks the header at the start of `bytes`, and returns how many bytes must follow it.
    pub fn contents_length(&self, bytes: &[u8]) -> Result<u64, SealError> {
        if !bytes.iter().zip(self.magic).all(|(&found, expected)| found == expected) {
            return Err(SealError::Foreign(self.name));
        }
        let header = bytes.get(..HEADER_BYTES).ok_or(SealError::Cut)?;
        let version = number(&header[8..12]) as u32;
        if !(1..=self.version).contains(&version) {
            return Err(SealError::Version { found: version, newest: self.version });
        }
        Ok(number(&header[16..]))
    }
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Format = Format { name: "note", magic: *b"DMR-NOTE", version: 1 };

    #[test]
    fn contents_come_back() {
        assert_eq!(NOTE.open(&NOTE.seal(b"text")), Ok(Opened { version: 1, contents: b"text" }));
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_refused() {
        let sealed = NOTE.seal(b"text");
        for length in 0..sealed.len() {
            assert_eq!(NOTE.open(&sealed[..length]), Err(SealError::Cut));
        }
        for bit in 0..8 * sealed.len() {
            let mut damaged = sealed.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(NOTE.open(&damaged).is_err(), "bit {bit}");
        }
    }

    #[test]
    fn a_newer_version_is_named() {
        let newer = Format { version: 2, ..NOTE }.seal(b"");
        assert_eq!(NOTE.open(&newer), Err(SealError::Version { found: 2, newest: 1 }));
    }
}
