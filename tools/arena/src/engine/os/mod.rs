//! Process trees that end with the runner, and pipes that can be read with a timeout.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{Pipe, ProcessGroup, was_terminated};
#[cfg(windows)]
pub use windows::{Pipe, ProcessGroup, was_terminated};
