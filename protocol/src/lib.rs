//! Internal to the `damier` binary, with no stable interface: Hub, DXP and PDN as messages and files.

pub mod diagram;
pub mod dxp;
pub mod hub;
pub mod pdn;
pub mod text;
