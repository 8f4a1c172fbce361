//! Internal to the `damier` binary, with no stable interface: building and verifying endgame tables.
//!
//! `docs/endgames.md` gives the method.

mod builder;
mod entries;
mod kings;
mod men;
mod pack;
mod results;
mod sample;
mod unpacked;
mod verify;

pub use builder::{BuildError, Builder, Cost};
pub use sample::verify_sample;
pub use verify::{CheckError, Checker, Counts};
