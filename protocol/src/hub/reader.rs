//! Cuts a stream into lines or messages, in bounded memory.

use std::io::{self, BufRead, Read};

/// The longest Hub line that is read whole: room for a history of 150,000 moves.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// One line or message, without its terminator. Bytes that are not UTF-8 are read as Latin-1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub text: String,
    /// Whether `text` was truncated, because the frame is longer than the limit.
    pub is_truncated: bool,
}

/// An iterator over frames, which ends with the stream. After an error such as a timeout it resumes with no loss.
pub struct FrameReader<R> {
    input: R,
    terminator: u8,
    limit: usize,
    pending: Vec<u8>,
    is_skipping: bool,
}

impl<R: BufRead> FrameReader<R> {
    /// Reads Hub lines. A carriage return is left in the text, where parsing treats it as whitespace.
    pub fn lines(input: R) -> Self {
        Self::new(input, b'\n', MAX_LINE_BYTES)
    }

    pub(crate) fn new(input: R, terminator: u8, limit: usize) -> Self {
        Self { input, terminator, limit, pending: Vec::new(), is_skipping: false }
    }

    fn read(&mut self) -> io::Result<Option<Frame>> {
        if self.is_skipping {
            self.input.skip_until(self.terminator)?;
            self.is_skipping = false;
        }
        let room = self.limit + 1 - self.pending.len();
        self.input.by_ref().take(room as u64).read_until(self.terminator, &mut self.pending)?;
        if self.pending.is_empty() {
            return Ok(None);
        }
        let mut bytes = std::mem::take(&mut self.pending);
        bytes.pop_if(|last| *last == self.terminator);
        self.is_skipping = bytes.len() > self.limit;
        let text =
            String::from_utf8(bytes).unwrap_or_else(|bad| bad.as_bytes().iter().copied().map(char::from).collect());
        Ok(Some(Frame { text, is_truncated: self.is_skipping }))
    }
}

impl<R: BufRead> Iterator for FrameReader<R> {
    type Item = io::Result<Frame>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
