//! The search, the network and the book, through the crate's interface.

mod book;
mod endgame_rules;
mod network;
mod search;
