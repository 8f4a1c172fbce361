//! Text files as people save them: UTF-8, UTF-16 or Windows-1252, with any line ending.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK: usize = 64 * 1024;

/// The text of a whole file, with LF line endings and no byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    let (mut decoder, mut text) = (Decoder::new(bytes), String::new());
    // Reading from a slice cannot fail.
    while decoder.read_into(&mut text).unwrap_or(false) {}
    text
}

/// As [`decode`], piece by piece.
pub struct Decoder<R> {
    source: R,
    bytes: Vec<u8>,
    charset: Option<Charset>,
    after_return: bool,
}

enum Charset {
    /// UTF-8 wherever it is valid and Windows-1252 elsewhere, since collections are pasted together from both.
    Bytes,
    Utf16(encoding_rs::Decoder),
}

impl<R: Read> Decoder<R> {
    pub fn new(source: R) -> Self {
        Self { source, bytes: Vec::new(), charset: None, after_return: false }
    }

    /// Appends the next piece to `text`, and tells whether more may follow.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let last = self.source.by_ref().take(CHUNK as u64).read_to_end(&mut self.bytes)? < CHUNK;
        let mut piece = String::with_capacity(2 * self.bytes.len() + 16);
        let used = match self.charset.get_or_insert_with(|| Charset::of(&self.bytes)) {
            Charset::Bytes => decode_bytes(&self.bytes, &mut piece, last),
            Charset::Utf16(decoder) => decoder.decode_to_string(&self.bytes, &mut piece, last).1,
        };
        self.bytes.drain(..used);
        self.append_tidied(&piece, text);
        Ok(!last)
    }

    /// Turns line endings into LF, and drops byte-order marks and the end-of-file mark of DOS.
    fn append_tidied(&mut self, piece: &str, text: &mut String) {
        let mut rest = piece;
        while !rest.is_empty() {
            if std::mem::take(&mut self.after_return) {
                rest = rest.strip_prefix('\n').unwrap_or(rest);
            }
            let plain = memchr::memchr3(b'\r', 0x1a, 0xef, rest.as_bytes()).unwrap_or(rest.len());
            text.push_str(&rest[..plain]);
            let mut others = rest[plain..].chars();
            match others.next() {
                Some('\r') => {
                    text.push('\n');
                    self.after_return = true;
                }
                Some('\u{feff}' | '\u{1a}') | None => {}
                Some(other) => text.push(other),
            }
            rest = others.as_str();
        }
    }
}

impl Charset {
    fn of(start: &[u8]) -> Self {
        let utf16 = |encoding: &'static Encoding| Self::Utf16(encoding.new_decoder_without_bom_handling());
        match start {
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => utf16(UTF_16LE),
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => utf16(UTF_16BE),
            _ => Self::Bytes,
        }
    }
}

/// Returns the number of bytes used: a character that is cut in two waits for the next piece.
fn decode_bytes(bytes: &[u8], text: &mut String, last: bool) -> usize {
    let mut used = 0;
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        used += chunk.valid().len();
        if !last && used + chunk.invalid().len() == bytes.len() {
            break;
        }
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
        used += chunk.invalid().len();
    }
    used
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "Gérard – 40°\nœuvre\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            text.as_bytes(),
            &[b"\xef\xbb\xbf", text.as_bytes()].concat(),
            &[b"\xff\xfe", &little[..]].concat(),
            &[b"\xfe\xff", &big[..]].concat(),
            &little,
            &big,
            b"G\xe9rard \x96 40\xb0\r\n\x9cuvre\r\x1a",
            b"G\xc3\xa9rard \x96 40\xb0\r\xef\xbb\xbf\xc5\x93uvre\n",
        ] {
            assert_eq!(decode(bytes), text, "{bytes:?}");
        }
    }

    #[test]
    fn characters_and_line_endings_may_straddle_two_pieces() {
        for before in CHUNK - 8..=CHUNK {
            let padding = "a".repeat(before);
            assert!(decode(format!("{padding}€\r\n\r\nb").as_bytes()) == format!("{padding}€\n\nb"), "{before}");
        }
        assert_eq!(decode(b"caf\xe9"), "café");
    }
}
