//! A player's score.
