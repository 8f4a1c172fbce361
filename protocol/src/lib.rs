//! Internal to the `damier` binary, with no stable interface: Hub and DXP as messages, for both ends of the line.

pub mod dxp;
pub mod hub;
