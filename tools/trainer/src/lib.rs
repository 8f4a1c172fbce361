//! Internal to the `damier` binary, with no stable interface: self-play, training, tuning and building the book.

pub mod book;
pub mod duel;
mod error;
pub mod generations;
pub mod selfplay;
pub mod spsa;
mod state;
pub mod train;
pub mod uncertainty;

pub use damier_selfplay as data;
pub use error::TrainerError;
