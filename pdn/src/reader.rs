//! Reads the games of a file one by one, in memory that does not grow with the file.

use std::fmt;
use std::io::{self, Read};

use damier_board::Variant;

use crate::lexer::{Kind, Token, floor_boundary};
use crate::problem::{RawProblem, Warnings};
use crate::split::{self, Split};
use crate::text::{Decoder, Encoding};
use crate::{Cause, MAX_COMMENT_BYTES, MAX_GAME_BYTES, MAX_TAG_BYTES, Problem, Record, parser, tag_reader};

/// The bytes that must follow a game before its end is certain. This is more than the lexer ever looks ahead.
const LOOKAHEAD: usize = 2 * MAX_TAG_BYTES;
/// The buffer holds at most the longest game, plus the lookahead for the end of a comment that it leaves open.
const MAX_BUFFER_BYTES: usize = MAX_GAME_BYTES + MAX_COMMENT_BYTES + 2 * LOOKAHEAD;
/// After a game that is too long, the next one is searched for within this many bytes.
const MAX_SKIP_BYTES: usize = 256 << 20;

/// One game of a file, good or bad. It prints as strict PDN if it is good, and as its original text if not.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The game's number in the file, from 1.
    pub number: u64,
    /// The line on which the game begins.
    pub line: u64,
    pub record: Result<Record, BadGame>,
    pub warnings: Vec<Problem>,
}

/// A game whose main line cannot be replayed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{problem}")]
pub struct BadGame {
    pub problem: Problem,
    /// The game's original text. It is empty if the game is longer than [`MAX_GAME_BYTES`].
    pub text: String,
}

/// Why the rest of a file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("no game begins within the limit of {MAX_SKIP_BYTES} bytes after line {line}")]
    Endless { line: u64 },
    #[error("this is not PDN: it has neither tags such as [Event \"...\"] nor moves such as 32-28")]
    NoGame,
}

/// The games of a PDN file in any encoding. A bad game is an [`Entry`] like any other; an error ends the reading.
pub struct Reader<R> {
    decoder: Decoder<R>,
    assumed: Variant,
    buffer: String,
    /// The offset at which the unread part of the buffer begins, and its line number.
    start: usize,
    line: u64,
    games: u64,
    has_more: bool,
    is_inside_game: bool,
}

impl<R: Read> Reader<R> {
    /// The reader does its own buffering, so `source` need not be buffered.
    pub fn new(source: R) -> Self {
        Self::with_encoding(source, Encoding::default())
    }

    pub fn with_encoding(source: R, encoding: Encoding) -> Self {
        let decoder = Decoder::new(source, encoding);
        Self {
            decoder,
            assumed: Variant::default(),
            buffer: String::new(),
            start: 0,
            line: 1,
            games: 0,
            has_more: true,
            is_inside_game: false,
        }
    }

    /// Sets the variant of games whose tags name none, or give only a `GameType` that this variant shares.
    pub fn assuming(self, assumed: Variant) -> Self {
        Self { assumed, ..self }
    }

    fn read_entry(&mut self) -> Result<Option<Entry>, ReadError> {
        if std::mem::take(&mut self.is_inside_game) {
            self.skip_to_tag()?;
        }
        loop {
            let text = &self.buffer[self.start..];
            let split = split::first_game(text, self.games == 0);
            let is_long = split.end > MAX_GAME_BYTES;
            if self.has_more && !is_long && split.seen + LOOKAHEAD > text.len() && text.len() < MAX_BUFFER_BYTES {
                self.refill()?;
            } else if split.tokens.is_empty() {
                return if split.has_prose || is_long { Err(ReadError::NoGame) } else { Ok(None) };
            } else {
                let length = split.end;
                self.games += 1;
                self.is_inside_game = is_long && length == text.len();
                let entry = entry(text, split, self.assumed, self.games, self.line);
                self.advance(length);
                return Ok(Some(entry));
            }
        }
    }

    /// Skips the rest of a game that is too long for the buffer.
    fn skip_to_tag(&mut self) -> Result<(), ReadError> {
        let (line, mut skipped) = (self.line, 0);
        while skipped < MAX_SKIP_BYTES {
            self.refill()?;
            let text = &self.buffer[self.start..];
            let settled = if self.has_more { floor_boundary(text, text.len() - LOOKAHEAD) } else { text.len() };
            let mut line_ends = memchr::memchr_iter(b'\n', &text.as_bytes()[..settled]);
            let found = line_ends.find(|&end| tag_reader::begins_tag(&text[end + 1..]));
            self.advance(found.unwrap_or(settled));
            if found.is_some() || !self.has_more {
                return Ok(());
            }
            skipped += settled;
        }
        Err(ReadError::Endless { line })
    }

    fn advance(&mut self, length: usize) {
        self.line += count_lines(&self.buffer[self.start..][..length]);
        self.start += length;
    }

    /// Reads until the unread text has doubled, so that a long game is tokenised only a few times.
    fn refill(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let wanted = (2 * self.buffer.len().max(LOOKAHEAD)).min(MAX_BUFFER_BYTES);
        while self.has_more && self.buffer.len() < wanted {
            self.has_more = self.decoder.read_into(&mut self.buffer)?;
        }
        Ok(())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = self.read_entry().transpose();
        if !matches!(read, Some(Ok(_))) {
            (self.start, self.has_more) = (self.buffer.len(), false);
        }
        read
    }
}

fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

fn entry(text: &str, split: Split, assumed: Variant, number: u64, first_line: u64) -> Entry {
    let (tokens, mut warnings) = (split.tokens, Warnings::default());
    let line_of = |offset: usize| first_line + count_lines(&text[..offset]);
    let locate = |problem: RawProblem| Problem { line: line_of(problem.offset), at: problem.at, cause: problem.cause };
    let record = if split.end > MAX_GAME_BYTES {
        Err(BadGame { problem: locate(why_too_long(&tokens)), text: String::new() })
    } else {
        let bad = |problem| BadGame { problem: locate(problem), text: verbatim(&text[..split.end], &tokens) };
        parser::build(&tokens, assumed, &mut warnings).map_err(bad)
    };
    if let Some(offset) = memchr::memmem::find(&text.as_bytes()[..split.end], "\u{fffd}".as_bytes()) {
        warnings.add(RawProblem::new(offset, Cause::LostCharacter));
    }
    warnings.0.sort_by_key(|problem| problem.offset);
    Entry { number, line: line_of(tokens[0].offset), record, warnings: warnings.0.into_iter().map(locate).collect() }
}

fn why_too_long(tokens: &[Token]) -> RawProblem {
    let problem = parser::check_structure(tokens).err();
    let problem =
        problem.filter(|problem| matches!(problem.cause, Cause::LongComment | Cause::LongTag | Cause::DeepNesting));
    let problem = problem.unwrap_or_else(|| RawProblem::new(tokens[0].offset, Cause::LongGame));
    RawProblem { cause: Cause::UnusableFile(Box::new(problem.cause)), ..problem }
}

fn verbatim(text: &str, tokens: &[Token]) -> String {
    let text = text[tokens[0].offset..].trim_end();
    let has_moves = tokens.iter().any(|token| token.is_move() || token.kind == Kind::Result);
    // A `*` ends a game that has only tags, which would otherwise merge with the next game's tags.
    if has_moves || text.ends_with('*') { text.to_owned() } else { format!("{text}\n*") }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.record {
            Ok(record) => record.fmt(f),
            Err(bad) => writeln!(f, "{}\n", bad.text),
        }
    }
}
