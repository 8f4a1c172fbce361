//! Asks the operating system about the pipe on standard output.

/// Whether standard output is a pipe that holds bytes which its reader has not taken yet.
#[cfg(unix)]
pub fn has_backlog() -> bool {
    use rustix::fs::{FileType, fstat};

    let stdout = std::io::stdout();
    // On a terminal or a socket, the same question would count the bytes that are coming in.
    let is_pipe = fstat(&stdout).is_ok_and(|status| FileType::from_raw_mode(status.st_mode).is_fifo());
    is_pipe && rustix::io::ioctl_fionread(&stdout).is_ok_and(|unread| unread > 0)
}

/// No client on other systems needs to be waited for.
#[cfg(not(unix))]
pub fn has_backlog() -> bool {
    false
}
