//! Internal to the `damier` binary, with no stable interface: building and verifying endgame tables.
//!
//! `docs/endgames.md` gives the method.

mod builder;
mod entries;
mod kings;
mod men;
mod pack;
mod sample;
mod unpacked;
mod verify;
mod wdl;

pub use builder::{BuildCost, BuildError, Builder};
pub use sample::verify_sample;
pub use verify::{CheckError, Checker, WdlCounts};
