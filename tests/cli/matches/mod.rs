//! `damier match`, with the mock engine of tools/arena/examples.

mod dxp;
mod evidence;
mod faults;
mod inputs;
#[cfg(unix)]
mod kills;
mod playing;
mod resuming;
mod shards;
mod support;
mod variants;
