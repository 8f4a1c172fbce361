//! Internal to the `damier` binary, with no stable interface: the analysis of positions and games, and its reports.
//!
//! A [`Reviewer`] judges a game one position at a time, with any engine that its caller has free.
//!
//! ```
//! use damier_analysis::{Effort, Judgement, Reviewer};
//! use damier_board::Game;
//! use damier_engine::{Engine, Settings, Signals};
//!
//! let mut game = Game::default();
//! for text in ["32-28", "18-23", "37-32"] {
//!     game.play(game.position().parse_move(text)?)?;
//! }
//! let mut engine = Engine::new(Settings { threads: 1, table_size_log2: 16 })?;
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
pub mod html;
mod lines;
mod review;
mod shot;

pub use annotate::annotated;
pub use batch::{Batch, Reviewed};
pub use evaluation::Evaluation;
pub use lines::{Analysis, ScoredLine, WrittenMove};
pub use review::{Cancelled, Effort, Judgement, MoveReview, PlayerSummary, Review, Reviewer};
pub use shot::Shot;

/// Serialises a value as the text that it prints as.
fn as_text<S: serde::Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
