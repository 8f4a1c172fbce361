//! Internal to the `damier` binary, with no stable interface: matches between engines, and their statistics.

pub mod openings;
pub mod stats;
