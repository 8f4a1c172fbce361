//! Internal to the `damier` binary, with no stable interface: endgame tables, which hold the value of every position
//! with few pieces, with and without the rules that count moves.
//!
//! A [`Material`] is kept with the stronger side as White, in one or more [`Slice`]s. Each slice is a file, which is
//! probed where it lies, still compressed. `docs/endgames.md` gives the method. The public modules are the format, for
//! the builder.

mod built_in;
pub mod clock;
pub mod directory;
mod family;
pub mod layout;
mod lazy;
mod material;
pub mod placement;
mod probe;
mod random;
pub mod runs;
mod source;
pub mod table;
mod tablebases;
pub mod value;

#[cfg(target_family = "wasm")]
pub use built_in::build_in;
pub use directory::{FileFault, LeftOut, default_dir};
pub use family::{Family, NoTables};
pub use layout::Slice;
pub use lazy::Wait;
pub use material::{Material, MaterialError};
pub use probe::{Ending, Prober};
pub use random::random_position;
pub use source::{TableSource, UnreadableDirectory};
pub use tablebases::Tablebases;
pub use value::Wdl;

/// The most pieces that a table can have.
pub const MAX_PIECES: u32 = 6;
/// The most pieces in the normal game's tables that the binary holds.
pub const BUILT_IN_PIECES: u32 = 4;
