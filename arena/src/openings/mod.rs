//! The positions that games start from.

mod generated;
mod material;

pub use generated::{ballots, varied};
