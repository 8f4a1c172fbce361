//! Decodes text files in any encoding, and with any line ending.

use std::io::{self, Read};
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The number of bytes that are read at a time.
const CHUNK_BYTES: usize = 128 * 1024;
/// A hint for `chardetng`: a few names are too little to tell Latin code pages apart, and `Hélène` would be `Hélčne`.
const LIKELY_ORIGIN: &[u8] = b"nl";

/// The encoding that the user named. By default `chardetng` guesses it. A byte-order mark overrides both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

#[derive(Debug, thiserror::Error)]
#[error("expected the name of an encoding, such as utf-8, utf-16le, windows-1252, windows-1251, cp866 or gbk")]
pub struct UnknownEncoding;

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let named = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).ok_or(UnknownEncoding)?;
        Ok(Self(Some(named)))
    }
}

impl Encoding {
    /// The text of a whole file, with LF line endings and no byte-order mark.
    pub fn decode(self, bytes: &[u8]) -> String {
        let (mut decoder, mut text) = (Decoder::new(bytes, self), String::new());
        // Reading from a slice cannot fail.
        while decoder.read_into(&mut text).unwrap_or(false) {}
        text
    }
}

fn guess(bytes: &[u8], last: bool) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, last);
    detector.guess(Some(LIKELY_ORIGIN), Utf8Detection::Allow)
}

/// The streaming form of [`Encoding::decode`].
pub struct Decoder<R> {
    source: R,
    chosen: Option<encoding_rs::Decoder>,
    after_return: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(source: R, encoding: Encoding) -> Self {
        Self { source, chosen: encoding.0.map(encoding_rs::Encoding::new_decoder), after_return: false }
    }

    /// Appends the next chunk to `text`, and returns whether more may follow.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let mut bytes = Vec::new();
        let mut read = |bytes: &mut Vec<u8>| self.source.by_ref().take(CHUNK_BYTES as u64).read_to_end(bytes);
        let mut last = read(&mut bytes)? < CHUNK_BYTES;
        // A file need not fit in memory, so the encoding is guessed at the first chunk that is not plain ASCII.
        if self.chosen.is_none() && !bytes.is_ascii() {
            last = last || read(&mut bytes)? < CHUNK_BYTES;
            self.chosen = Some(guess(&bytes, last).new_decoder());
        }
        let mut ascii = encoding_rs::UTF_8.new_decoder();
        let decoder = self.chosen.as_mut().unwrap_or(&mut ascii);
        let mut chunk = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(&bytes, &mut chunk, last);
        self.append_normalised(&chunk, text);
        Ok(!last)
    }

    /// Turns line endings into LF, and drops byte-order marks and the end-of-file mark of DOS.
    fn append_normalised(&mut self, chunk: &str, text: &mut String) {
        let mut rest = chunk;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn guessed(bytes: &[u8]) -> String {
        Encoding::default().decode(bytes)
    }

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
            b"G\xe9rard \x96 40\xb0\r\n\x9cuvre\r\x1a",
            b"G\xc3\xa9rard \xe2\x80\x93 40\xc2\xb0\r\xef\xbb\xbf\xc5\x93uvre\n",
        ] {
            assert_eq!(guessed(bytes), text, "{bytes:?}");
        }
        assert_eq!("UTF-16LE".parse::<Encoding>().unwrap().decode(&little), text);
    }

    #[test]
    fn the_guess_does_not_depend_on_where_the_names_stand() {
        for before in [0, CHUNK_BYTES - 9, CHUNK_BYTES - 8, 3 * CHUNK_BYTES] {
            let padding = "\n".repeat(before);
            let bytes = [padding.as_bytes(), b"White \"\xc8\xe2\xe0\xed\xee\xe2\""].concat();
            assert_eq!(&guessed(&bytes)[before..], "White \"Иванов\"", "{before}");
        }
    }

    #[test]
    fn characters_and_line_endings_may_straddle_two_pieces() {
        for before in (CHUNK_BYTES - 8..=CHUNK_BYTES).chain(2 * CHUNK_BYTES - 12..=2 * CHUNK_BYTES) {
            let padding = "é".to_owned() + &"a".repeat(before - 2);
            assert!(guessed(format!("{padding}€\r\n\r\nb").as_bytes()) == format!("{padding}€\n\nb"), "{before}");
        }
    }
}
