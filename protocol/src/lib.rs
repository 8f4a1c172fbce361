//! Internal to the `damier` binary, with no stable interface: hub, DXP and PDN as messages and files.

pub mod dxp;
pub mod hub;
pub mod pdn;
