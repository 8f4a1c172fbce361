//! Reads the games of a file one by one, in memory that does not grow with the file.

use std::fmt;
use std::io::{self, Read};

use super::problem::Flaw;
use super::split::{self, Split};
use super::token::Kind;
use super::{GAME_LIMIT, Problem, Record, TAG_LIMIT, tree};
use crate::text::Decoder;

/// The text that must follow a game before its end is certain: more than any token looks ahead.
const LOOKAHEAD: usize = 2 * TAG_LIMIT;

/// One game of a file, good or bad. It prints as strict PDN if it is good, and as it stood in the file if not.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its place in the file, from 1.
    pub number: u64,
    /// The line on which it begins.
    pub line: u64,
    pub record: Result<Record, BadGame>,
    pub warnings: Vec<Problem>,
}

/// A game whose main line cannot be replayed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{problem}")]
pub struct BadGame {
    pub problem: Problem,
    /// All of the game, as it stood in the file.
    pub text: String,
}

/// Why the rest of a file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}: a game, with its comments and variations, is longer than the limit of {GAME_LIMIT} bytes")]
    LongGame { line: u64 },
    #[error("this is not PDN: it has neither tags such as [Event \"...\"] nor moves such as 32-28")]
    NoGame,
}

/// The games of a PDN file in any encoding. A bad game is an [`Entry`] like any other; an error ends the reading.
pub struct Reader<R> {
    decoder: Decoder<R>,
    window: String,
    /// Where the unread part of the window begins, and on which line.
    start: usize,
    line: u64,
    games: u64,
    has_more: bool,
}

impl<R: Read> Reader<R> {
    /// The source needs no buffer.
    pub fn new(source: R) -> Self {
        Self { decoder: Decoder::new(source), window: String::new(), start: 0, line: 1, games: 0, has_more: true }
    }

    fn read_entry(&mut self) -> Result<Option<Entry>, ReadError> {
        loop {
            let text = &self.window[self.start..];
            let split = split::first_game(text);
            let is_certain = !self.has_more || split.seen + LOOKAHEAD <= text.len();
            if split.end > GAME_LIMIT || !is_certain && text.len() > 2 * GAME_LIMIT {
                return Err(ReadError::LongGame { line: self.line });
            } else if !is_certain {
                self.widen()?;
            } else if split.tokens.is_empty() {
                return if split.has_prose { Err(ReadError::NoGame) } else { Ok(None) };
            } else {
                let length = split.end;
                let entry = entry(text, split, self.games + 1, self.line);
                self.line += count_lines(&text[..length]);
                self.start += length;
                self.games += 1;
                return Ok(Some(entry));
            }
        }
    }

    /// At least doubles the unread text, so that a long game is split only a few times.
    fn widen(&mut self) -> io::Result<()> {
        self.window.drain(..std::mem::take(&mut self.start));
        let wanted = 2 * self.window.len().max(LOOKAHEAD);
        while self.has_more && self.window.len() < wanted {
            self.has_more = self.decoder.read_into(&mut self.window)?;
        }
        Ok(())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = self.read_entry().transpose();
        if !matches!(read, Some(Ok(_))) {
            (self.start, self.has_more) = (self.window.len(), false);
        }
        read
    }
}

fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

fn entry(text: &str, split: Split, number: u64, first_line: u64) -> Entry {
    let Split { tokens, mut warnings, .. } = split;
    let line_of = |offset: usize| first_line + count_lines(&text[..offset]);
    let place = |flaw: Flaw| Problem { line: line_of(flaw.offset), at: flaw.at, cause: flaw.cause };
    let record = tree::build(&tokens, &mut warnings).map_err(|flaw| {
        let mut text = text[tokens[0].offset..split.end].trim_end().to_owned();
        // Tags alone would join those of the next game.
        if !tokens.iter().any(|token| matches!(token.kind, Kind::Move | Kind::Lettered | Kind::Result))
            && !text.ends_with('*')
        {
            text += "\n*";
        }
        BadGame { problem: place(flaw), text }
    });
    warnings.0.sort_by_key(|flaw| flaw.offset);
    Entry { number, line: line_of(tokens[0].offset), record, warnings: warnings.0.into_iter().map(place).collect() }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.record {
            Ok(record) => record.fmt(f),
            Err(bad) => writeln!(f, "{}\n", bad.text),
        }
    }
}
