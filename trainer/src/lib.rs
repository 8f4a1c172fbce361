//! Internal to the `damier` binary, with no stable interface: self-play, training, tuning and building the book.

pub mod book;
