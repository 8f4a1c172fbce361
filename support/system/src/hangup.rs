//! Keeping `nohup` working in a program that handles requests to terminate.

/// Calls `install`, which sets signal handlers. If SIGHUP was ignored before, as under `nohup`, it stays ignored.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no access to signal dispositions")]
pub fn preserving_ignored_sighup<T>(install: impl FnOnce() -> T) -> T {
    use nix::sys::signal::{SigHandler, Signal, signal};

    // SAFETY: ignoring a signal installs no handler, so no code runs in a signal's context.
    let ignore = || unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) };
    let was_ignored = matches!(ignore(), Ok(SigHandler::SigIgn));
    let installed = install();
    if was_ignored {
        let _ = ignore();
    }
    installed
}

#[cfg(not(unix))]
pub fn preserving_ignored_sighup<T>(install: impl FnOnce() -> T) -> T {
    install()
}
