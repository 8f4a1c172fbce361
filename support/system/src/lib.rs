//! Internal to the `damier` binary, with no stable interface: CPU levels, large memory and safely written files.

pub mod console;
pub mod cpu;
pub mod file;
pub mod hangup;
pub mod memory;
pub mod sealed;
