//! An engine's process: started, listened to and always cleaned up.

use std::io::{BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use damier_protocol::hub::FrameReader;

use super::fault::{Fault, quotable};
use super::log::EngineLog;
use super::os::{self, ProcessGroup};
use crate::spec::locate;

/// How long a process may take to exit once it is told to, or once it has closed its output.
const EXIT_PATIENCE: Duration = Duration::from_secs(1);
/// How long the last words of a dead process may take to arrive.
const ECHO: Duration = Duration::from_millis(100);

/// Dropping it kills the process and all that it started.
pub struct Process {
    child: Child,
    group: ProcessGroup,
    last_words: Arc<Mutex<String>>,
    error_reader: Option<JoinHandle<()>>,
}

impl Process {
    pub fn start(words: &[String], dir: Option<&Path>, log: &EngineLog) -> Result<Self, Fault> {
        if let Some(dir) = dir.filter(|dir| !dir.is_dir()) {
            return Err(Fault::Refusal(format!("there is no directory {}", dir.display())));
        }
        let (program, arguments) = locate(words, dir);
        let mut command = Command::new(&program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(dir) = dir {
            command.current_dir(dir);
        }
        let (group, child) = ProcessGroup::spawn(&mut command)
            .map_err(|error| Fault::Refusal(format!("{}: {error}", program.display())))?;
        let mut process = Self { child, group, last_words: Arc::default(), error_reader: None };
        let errors = process.child.stderr.take();
        process.error_reader = errors.map(|errors| drain(errors, log.clone(), Arc::clone(&process.last_words)));
        Ok(process)
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.child.stdin.take().zip(self.child.stdout.take())
    }

    /// For an engine that speaks elsewhere, and would block on a full pipe.
    pub fn ignore_output(&mut self, log: &EngineLog) {
        if let Some(output) = self.child.stdout.take() {
            drain(output, log.clone(), Arc::default());
        }
    }

    /// Whether it has exited. If so its children are killed, since they may hold its pipes open.
    pub fn has_exited(&mut self) -> bool {
        self.exit_within(Duration::ZERO).inspect(|_| self.group.kill()).is_some()
    }

    /// Gives it time to act on an order to quit.
    pub fn await_exit(&mut self) {
        self.exit_within(EXIT_PATIENCE);
    }

    /// What became of a process that no longer speaks. `last_line` is the last that it said in the protocol's stream.
    pub fn post_mortem(&mut self, last_line: &str) -> Fault {
        let status = self.exit_within(EXIT_PATIENCE);
        self.group.kill();
        wait_until(ECHO, || self.error_reader.as_ref().is_none_or(JoinHandle::is_finished).then_some(()));
        if status.is_some_and(os::was_asked_to_end) {
            // The runner's own signal may be on its way, and then this game must not count.
            thread::sleep(ECHO);
        }
        let fate = status.map_or_else(|| "it stopped speaking".to_owned(), |status| format!("it ended with {status}"));
        let complaint = self.last_words.lock().map(|words| words.clone()).unwrap_or_default();
        Fault::Crash(match [complaint.as_str(), last_line].into_iter().find(|words| !words.trim().is_empty()) {
            Some(words) => format!("{fate} after saying {}", quotable(words)),
            None => fate,
        })
    }

    fn exit_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        wait_until(patience, || self.child.try_wait().ok().flatten())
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

fn wait_until<T>(patience: Duration, mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match probe() {
            None if start.elapsed() < patience => thread::sleep(Duration::from_millis(1)),
            found => return found,
        }
    }
}

/// Reads a stream to its end, keeping the last line that tells something.
fn drain(stream: impl Read + Send + 'static, log: EngineLog, last: Arc<Mutex<String>>) -> JoinHandle<()> {
    thread::spawn(move || {
        for line in FrameReader::lines(BufReader::new(stream)).map_while(Result::ok) {
            log.note('!', &line.text);
            if let Ok(mut last) = last.lock()
                && is_telling(&line.text)
            {
                *last = line.text;
            }
        }
    })
}

/// Not blank, and no part of a stack trace.
fn is_telling(line: &str) -> bool {
    line.starts_with(|first: char| !first.is_whitespace())
        && !line.starts_with("note: ")
        && !line.starts_with("stack backtrace")
}
