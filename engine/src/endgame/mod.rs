//! Endgame tables: the value of every position with few pieces, with and without the rules that count moves.
//!
//! A [`Material`] is kept with the stronger side as White, in one or more [`Slice`]s. Each slice is a file, which is
//! probed where it lies, still compressed. `docs/endgames.md` gives the method and the format.

mod build;
mod directory;
mod layout;
mod material;
mod placement;
mod random;
mod runs;
mod table;
mod tablebases;
mod unpacked;
mod value;
mod verify;

pub use build::{BuildError, Builder, Cost};
pub use directory::{FileFault, LeftOut, default_dir};
pub use layout::Slice;
pub use material::{Material, MaterialError};
pub use random::random_position;
pub use tablebases::{Ending, Tablebases};
pub use value::Outcome;
pub use verify::{CheckError, Checker, Counts};

/// The most pieces that a table can have.
pub const MOST_PIECES: u32 = 6;
/// The most pieces in the tables that the binary holds.
pub const BUILT_IN_PIECES: u32 = 4;
