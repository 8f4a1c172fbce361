//! Internal to the `damier` binary, with no stable interface: the engine as an opponent.

pub mod dxp;
pub mod hub;
pub mod level;
pub mod player;
pub mod scoring;
