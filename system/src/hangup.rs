//! Keeping `nohup` working in a program that handles requests to terminate.

/// Calls `install`, which sets signal handlers, and goes on ignoring a hang-up if the process was started that way.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no access to signal dispositions")]
pub fn keeping_it_ignored<T>(install: impl FnOnce() -> T) -> T {
    // SAFETY: ignoring a signal installs no handler, so no code runs in a signal's context.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    let installed = install();
    if was_ignored {
        ignore();
    }
    installed
}

#[cfg(not(unix))]
pub fn keeping_it_ignored<T>(install: impl FnOnce() -> T) -> T {
    install()
}
