//! Starts an engine's process, reads its standard error, and kills it when it is no longer needed.

use std::io::{BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use damier_protocol::hub::FrameReader;

use super::fault::{Fault, quoted};
use super::log::EngineLog;
use super::os::{self, ProcessGroup};
use crate::spec::locate;

/// How long a process may take to exit once it is told to, or once it has closed its output.
const EXIT_TIMEOUT: Duration = Duration::from_secs(1);
/// How long to wait for the rest of a dead process's standard error.
const STDERR_TIMEOUT: Duration = Duration::from_millis(100);
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

/// A running program. Dropping this kills it and all the processes that it started.
pub struct Process {
    child: Child,
    group: ProcessGroup,
    last_stderr: Arc<Mutex<String>>,
    stderr_reader: Option<JoinHandle<()>>,
}

impl Process {
    pub fn start(words: &[String], dir: Option<&Path>, log: &EngineLog) -> Result<Self, Fault> {
        if let Some(dir) = dir.filter(|dir| !dir.is_dir()) {
            return Err(Fault::Refused(format!("there is no directory {}", dir.display())));
        }
        let (program, arguments) = locate(words, dir);
        let mut command = Command::new(&program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(dir) = dir {
            command.current_dir(dir);
        }
        let (group, child) = ProcessGroup::spawn(&mut command)
            .map_err(|error| Fault::Refused(format!("{}: {error}", program.display())))?;
        let mut process = Self { child, group, last_stderr: Arc::default(), stderr_reader: None };
        let errors = process.child.stderr.take();
        process.stderr_reader = errors.map(|errors| drain(errors, log.clone(), Arc::clone(&process.last_stderr)));
        Ok(process)
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.child.stdin.take().zip(self.child.stdout.take())
    }

    /// Drains standard output into the log. A DXP engine talks over a socket, and would block if that pipe filled up.
    pub fn ignore_output(&mut self, log: &EngineLog) {
        if let Some(output) = self.child.stdout.take() {
            drain(output, log.clone(), Arc::default());
        }
    }

    /// Whether the process has exited. If so its children are killed, since they may hold its pipes open.
    pub fn has_exited(&mut self) -> bool {
        self.exit_within(Duration::ZERO).inspect(|_| self.group.kill()).is_some()
    }

    /// Gives the process time to exit after a `quit`.
    pub fn await_exit(&mut self) {
        self.exit_within(EXIT_TIMEOUT);
    }

    /// Describes a process whose output has ended: its exit status, and its last line of stderr or else `last_line`.
    pub fn crash_report(&mut self, last_line: &str) -> Fault {
        let status = self.exit_within(EXIT_TIMEOUT);
        self.group.kill();
        wait_until(STDERR_TIMEOUT, || self.stderr_reader.as_ref().is_none_or(JoinHandle::is_finished).then_some(()));
        if status.is_some_and(os::was_terminated) {
            // The runner may be about to get the same signal, and then this game must not count as a loss.
            thread::sleep(SIGNAL_DELAY);
        }
        let cause = status.map_or_else(|| "it stopped speaking".to_owned(), |status| format!("it ended with {status}"));
        let error_text = self.last_stderr.lock().map(|words| words.clone()).unwrap_or_default();
        Fault::Crash(match [error_text.as_str(), last_line].into_iter().find(|words| !words.trim().is_empty()) {
            Some(words) => format!("{cause} after saying {}", quoted(words)),
            None => cause,
        })
    }

    fn exit_within(&mut self, timeout: Duration) -> Option<ExitStatus> {
        wait_until(timeout, || self.child.try_wait().ok().flatten())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
        // The engine itself may have left its group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn wait_until<T>(timeout: Duration, mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match probe() {
            None if start.elapsed() < timeout => thread::sleep(Duration::from_millis(1)),
            found => return found,
        }
    }
}

/// Copies a stream to the log on a new thread, and keeps its last informative line in `last`.
fn drain(stream: impl Read + Send + 'static, log: EngineLog, last: Arc<Mutex<String>>) -> JoinHandle<()> {
    thread::spawn(move || {
        for line in FrameReader::lines(BufReader::new(stream)).map_while(Result::ok) {
            log.write('!', &line.text);
            if let Ok(mut last) = last.lock()
                && is_informative(&line.text)
            {
                *last = line.text;
            }
        }
    })
}

/// Whether the line is neither blank nor part of a stack trace.
fn is_informative(line: &str) -> bool {
    line.starts_with(|first: char| !first.is_whitespace())
        && !line.starts_with("note: ")
        && !line.starts_with("stack backtrace")
}
