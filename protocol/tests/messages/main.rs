//! Reading and writing Hub and DXP.

mod dxp_messages;
mod hub_lines;
