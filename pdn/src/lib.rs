//! Internal to the `damier` binary, with no stable interface: reads and writes PDN files, and draws diagrams.
//!
//! Portable Draughts Notation is read leniently, and written as strict PDN 3.0.
//!
//! [`Reader`] drives the reading: `lexer` cuts the text into tokens, `tag_reader` reads each tag, `split` finds where
//! a game ends, `input` decodes that game, `parser` builds the [`Record`], and `replay` checks its moves. `writer` and
//! `tag_writer` write it, with its notes as `order` arranges them.
//!
//! ```
//! use damier_board::Game;
//! use damier_pdn::{GameResult, Reader, Record};
//!
//! let mut game = Game::default();
//! game.play(game.position().parse_move("32-28")?)?;
//! let record = Record::from_game(&game).with_tag("White", "Ada").with_outcome(GameResult::Draw).with_comments(["book"]);
//! let text = record.to_string();
//! assert!(text.ends_with("1. 32-28 {book} *\n\n"));
//!
//! for entry in Reader::new(text.as_bytes()) {
//!     let record = entry?.record?;
//!     assert_eq!((record.tag("White"), record.game()), (Some("Ada"), game.clone()));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod date;
pub mod diagram;
mod game_type;
mod input;
mod lexer;
mod line_parser;
mod order;
mod parser;
mod problem;
mod reader;
mod record;
mod replay;
mod result;
mod setup;
mod split;
mod tag_reader;
mod tag_writer;
pub mod text;
mod untagged;
mod writer;

pub use clock::elapsed_move_time;
pub use date::Date;
pub use problem::{Cause, Problem};
pub use reader::{BadGame, Entry, ReadError, Reader};
pub use record::{Line, MoveNumber, Note, Ply, Record, Tag};
pub use result::GameResult;
pub use writer::numbered_moves;

/// The maximum size of one game, including the text around it.
pub const MAX_GAME_BYTES: usize = 4 << 20;
/// The maximum size of one comment.
pub const MAX_COMMENT_BYTES: usize = 1 << 20;
/// The maximum size of one tag.
pub const MAX_TAG_BYTES: usize = 16 << 10;
/// The maximum depth of nested variations.
pub const MAX_NESTING: usize = 100;

/// A tag's value as one line that cannot steer a terminal, or `?` if it is empty.
pub fn printable(value: &str) -> String {
    if value.is_empty() { "?".to_owned() } else { value.replace(char::is_control, " ") }
}
