//! Internal to the `damier` binary, with no stable interface: endgame tables, which hold the value of every position
//! with few pieces, with and without the rules that count moves.
//!
//! A [`Material`] is stored with the stronger side as White, in one or more [`Slice`]s. Each slice is a file, which is
//! memory-mapped and probed without decompressing it. `docs/endgames.md` gives the method. The public modules define
//! the file format, for `damier-tablegen`.

mod built_in;
pub mod directory;
mod family;
pub mod layout;
mod lazy;
mod material;
pub mod metric;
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
pub use directory::{TableFileError, UnusableFile, check_has_tables, default_dir};
pub use family::{Family, NoTables};
pub use layout::Slice;
pub use lazy::Wait;
pub use material::{Material, MaterialError};
pub use probe::{ProbeResult, Prober};
pub use random::{random_large_ending, random_position};
pub use source::{TableSource, UnreadableDirectory};
pub use tablebases::Tablebases;
pub use value::Wdl;

/// The largest number of pieces that a table can have.
pub const MAX_PIECES: u32 = 6;
/// The largest number of pieces in the normal game's built-in tables.
pub const BUILT_IN_PIECES: u32 = 4;
