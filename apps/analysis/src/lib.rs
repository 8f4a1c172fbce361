//! Internal to the `damier` binary, with no stable interface: reviews of games, exercises, compositions, and their reports.
//!
//! A [`Reviewer`] judges a game one search at a time, with any engine that its caller has free.
//!
//! ```
//! use damier_analysis::{Effort, Judgement, Reviewer};
//! use damier_board::Game;
//! use damier_engine::{Config, Signals};
//!
//! let mut game = Game::default();
//! game.play_line("32-28 18-23 37-32")?;
//! let mut engine = Config::default().engine()?;
//! let mut reviewer = Reviewer::new(&game, Effort::Nodes(20_000));
//! while reviewer.steps_left() > 0 {
//!     reviewer.step(&mut engine, &Signals::new())?;
//! }
//! assert_eq!(reviewer.review().moves[2].judgement, Some(Judgement::Blunder));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotate;
mod batch;
pub mod chances;
mod evaluation;
mod exchange;
pub mod exercise;
pub mod html;
mod language;
mod lines;
mod opening;
pub mod preparation;
mod records;
mod review;
mod search;
mod shot;
pub mod solve;
pub mod theme;

pub use annotate::annotated;
pub use batch::map_in_order;
pub use evaluation::Evaluation;
pub use exchange::{after, piece_lead};
pub use language::{Language, UnknownLanguage};
pub use lines::{Analysis, ScoredLine, WrittenMove};
pub use opening::Opening;
pub use records::{is_whole_game, known_tag, main_line_games};
pub use review::{Judgement, MoveReview, PlayerSummary, Praise, Remark, Review, Reviewer, Source};
pub use search::{Cancelled, Effort};
pub use shot::Shot;

/// Serialises a value as its `Display` text.
fn as_text<S: serde::Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
