//! Endgame tables.

pub use damier_endgame::*;
