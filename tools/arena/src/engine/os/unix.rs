use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

/// The guard's script. Its input ends when the runner dies, even by `kill -9`, and it then kills its process group.
const GUARD_SCRIPT: &str = "trap '' HUP INT TERM; read line; kill -s KILL 0";

/// A process group for an engine and all that it starts. Ctrl-C does not reach it.
pub struct ProcessGroup {
    id: Pid,
    /// The shell that runs [`GUARD_SCRIPT`] and leads the group. None if the system has no shell.
    guard: Option<Child>,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD_SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let pid = |process: &Child| Pid::from_raw(process.id() as i32);
        if let Ok(guard) = guard.process_group(0).spawn() {
            let group = Self { id: pid(&guard), guard: Some(guard) };
            let child = command.process_group(group.id.as_raw()).spawn()?;
            return Ok((group, child));
        }
        let child = command.process_group(0).spawn()?;
        Ok((Self { id: pid(&child), guard: None }, child))
    }

    pub fn kill(&self) {
        // This fails only if all the processes are gone already.
        let _ = killpg(self.id, Signal::SIGKILL);
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
        if let Some(guard) = &mut self.guard {
            let _ = guard.wait();
        }
    }
}

/// Whether a process died of a signal that a scheduler sends to every process of a job.
pub fn was_terminated(status: ExitStatus) -> bool {
    [Signal::SIGHUP, Signal::SIGINT, Signal::SIGTERM].iter().any(|&signal| status.signal() == Some(signal as i32))
}

pub struct Pipe {
    output: ChildStdout,
    timeout: PollTimeout,
}

impl Pipe {
    pub fn new(output: ChildStdout, timeout: Duration) -> Self {
        Self { output, timeout: timeout.try_into().unwrap_or(PollTimeout::MAX) }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match poll(&mut [PollFd::new(self.output.as_fd(), PollFlags::POLLIN)], self.timeout)? {
            0 => Err(io::ErrorKind::TimedOut.into()),
            _ => self.output.read(buffer),
        }
    }
}
