//! Levels of play.
