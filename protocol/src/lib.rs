//! Internal to the `damier` binary, with no stable interface: parses and writes the messages of Hub and DXP.

pub mod dxp;
pub mod hub;
