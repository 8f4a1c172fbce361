//! Internal to the `damier` binary, with no stable interface: the Hub and DXP dialogues, the levels and scoring.

pub mod dxp;
pub mod hub;
pub mod level;
pub mod scoring;
