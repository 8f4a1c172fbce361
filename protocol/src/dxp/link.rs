//! Sends and receives DXP messages on a stream.

use std::io::{self, BufReader, Read, Write};

use super::{DxpError, MAX_CHARACTERS, Message};
use crate::hub::FrameReader;

/// Writes a message and its NUL in one call, since some peers treat each read as one message.
pub fn send(out: &mut impl Write, message: &Message) -> io::Result<()> {
    out.write_all(format!("{message}\0").as_bytes())?;
    out.flush()
}

/// An iterator over a peer's messages, however they are split or joined, which ends when the peer hangs up.
///
/// The outer error is an I/O error, and reading may continue after a timeout. The inner error is a bad message.
pub struct Receiver<R>(FrameReader<BufReader<R>>);

impl<R: Read> Receiver<R> {
    pub fn new(input: R) -> Self {
        // The limit allows for chat with four bytes a character. Any other message that long is malformed anyway.
        Self(FrameReader::new(BufReader::new(input), 0, 4 * MAX_CHARACTERS))
    }
}

impl<R: Read> Iterator for Receiver<R> {
    type Item = io::Result<Result<Message, DxpError>>;

    fn next(&mut self) -> Option<Self::Item> {
        let frame = self.0.find(|frame| !frame.as_ref().is_ok_and(|frame| frame.text.trim().is_empty()))?;
        Some(frame.map(|frame| frame.text.parse()))
    }
}
