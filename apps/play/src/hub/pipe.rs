//! Asks the operating system about the pipe on standard output.

/// Whether standard output is a pipe that holds bytes which its reader has not taken yet.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot count the bytes in a pipe")]
pub fn has_backlog() -> bool {
    use std::os::fd::AsRawFd;

    use nix::sys::stat::{SFlag, fstat};

    nix::ioctl_read_bad!(count_unread, nix::libc::FIONREAD, std::ffi::c_int);

    let (stdout, mut unread) = (std::io::stdout(), 0);
    // On a terminal or a socket, the same question would count the bytes that are coming in.
    let kind = fstat(&stdout).map(|status| SFlag::from_bits_truncate(status.st_mode) & SFlag::S_IFMT);
    // SAFETY: the descriptor is open, and this request writes one `int` through the pointer.
    kind == Ok(SFlag::S_IFIFO) && unsafe { count_unread(stdout.as_raw_fd(), &raw mut unread) }.is_ok() && unread > 0
}

/// No client on other systems needs to be waited for.
#[cfg(not(unix))]
pub fn has_backlog() -> bool {
    false
}
