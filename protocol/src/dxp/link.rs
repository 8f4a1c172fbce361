//! Messages on a stream.

use std::io::{self, BufReader, Read, Write};

use super::{DxpError, MAX_CHARACTERS, Message};
use crate::hub::FrameReader;

/// Writes a message and its NUL in one piece, since some peers take each read for one message.
pub fn send(out: &mut impl Write, message: &Message) -> io::Result<()> {
    out.write_all(format!("{message}\0").as_bytes())?;
    out.flush()
}

/// An iterator over a peer's messages, however they are split or joined, which ends when the peer hangs up.
///
/// The outer error is the connection's: after a timeout, reading may go on. The inner one is a bad message.
pub struct Receiver<R>(FrameReader<BufReader<R>>);

impl<R: Read> Receiver<R> {
    pub fn new(input: R) -> Self {
        // Chat in UTF-8 may take four bytes a character. Any other message of that length is malformed as it stands.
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
