//! Internal to the `damier` binary, with no stable interface: search, evaluation, endgame tables and opening book.

pub mod book;
pub mod endgame;
