//! Games in Portable Draughts Notation: read generously, written as strict PDN 3.0.
//!
//! ```
//! use damier_api::pdn::{Reader, Record};
//!
//! for record in Reader::from_text("[White \"Ada\"] 1. 32-28 19-23 2. 28x19 *") {
//!     let Record { mut game, tags, .. } = record?;
//!     assert_eq!(tags[0], ("White".to_owned(), "Ada".to_owned()));
//!     game.play_line("14x23")?;
//!     assert!(Record::new(game, tags).to_string().contains("2. 28x19 14x23"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::io::{Cursor, Read};

use damier_board::{Game, Variant};
use damier_pdn::{self as inner, Entry, GameResult};

use crate::Error;

/// A game's main line and its tags; comments and variations are not kept.
///
/// It prints as PDN. The set-up and the variant come from the game, and so does the result if the tags have none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// At its last position.
    pub game: Game,
    /// Names and values, in order.
    pub tags: Vec<(String, String)>,
}

impl Record {
    /// A game to write.
    pub fn new(game: Game, tags: Vec<(String, String)>) -> Self {
        Self { game, tags }
    }

    fn of(Entry { number, record, .. }: Entry) -> Result<Self, Error> {
        Self::numbered(number, record.map_err(|bad| Error::new(format_args!("game {number}: {bad}")))?)
    }

    pub(crate) fn numbered(number: u64, record: inner::Record) -> Result<Self, Error> {
        let refusal = |_| Error::new(format_args!("game {number}: a position is set up between its moves"));
        let [game] = record.segments().try_into().map_err(refusal)?;
        Ok(Self::new(game, record.tags.into_iter().map(|tag| (tag.name, tag.value)).collect()))
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut record = inner::Record::from_game(&self.game);
        for (name, value) in &self.tags {
            if !name.eq_ignore_ascii_case("Result") || GameResult::parse(value) != Some(GameResult::Unknown) {
                record.set_tag(name, value);
            }
        }
        record.fmt(f)
    }
}

/// Gives games one by one, in memory that does not grow with their number. A bad game is an error that names its line
/// and cause, and the games after it still follow.
pub struct Reader(inner::Reader<Box<dyn Read + Send>>);

impl Reader {
    /// Reads a file or other bytes. The source needs no buffer. The encoding of each game that is not UTF-8 is
    /// guessed, which [`encoding_notice`](Self::encoding_notice) reports.
    pub fn new(source: impl Read + Send + 'static) -> Self {
        Self(inner::Reader::new(Box::new(source)))
    }

    /// As [`new`](Self::new), with the encoding of the games that are not UTF-8, such as `windows-1250`.
    pub fn with_encoding(source: impl Read + Send + 'static, encoding: &str) -> Result<Self, Error> {
        let encoding = encoding.parse().map_err(|cause| Error::new(format_args!("{encoding:?}: {cause}")))?;
        Ok(Self(inner::Reader::with_encoding(Box::new(source), encoding)))
    }

    /// Reads text.
    pub fn from_text(text: &str) -> Self {
        Self::new(Cursor::new(text.to_owned()))
    }

    /// A sentence for the user on the encodings that were guessed so far, each with a name as it was read. `option`
    /// is how that user can name the right one, such as `--encoding`.
    pub fn encoding_notice(&self, option: &str) -> Option<String> {
        self.0.guesses().notice(option)
    }

    /// Takes games whose tags name no variant as this one, and not as the normal game.
    pub fn assuming(self, variant: Variant) -> Self {
        Self(self.0.assuming(variant))
    }
}

impl Iterator for Reader {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map_err(Error::new).and_then(Record::of))
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
