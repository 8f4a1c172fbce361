//! The client's lines on their way to the dialogue. Those that concern a running search act on it at once.

use std::collections::VecDeque;
use std::io::{BufRead, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use damier_engine::Signals;
use damier_protocol::hub::{Dialect, Frame, FrameReader, Reply};

use super::output::Output;

/// No more input is read while this much is queued. An infinite search is then stopped, since no `stop` could reach it.
const MAX_WAITING_BYTES: usize = 4 << 20;

/// How long searches may go on after the end of input, so that a short script piped in gets its results.
const GRACE: Duration = Duration::from_millis(400);

pub struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    dialect: Dialect,
    waiting: VecDeque<Frame>,
    waiting_bytes: usize,
    search: Option<RunningSearch>,
    is_closed: bool,
}

pub struct RunningSearch {
    signals: Signals,
    /// Only a line from the client can end it.
    is_infinite: bool,
    /// A later `go` is waiting, and so any `ponder-hit` is meant for that one.
    has_next_go: bool,
}

impl RunningSearch {
    pub fn new(signals: &Signals, is_infinite: bool) -> Self {
        Self { signals: signals.clone(), is_infinite, has_next_go: false }
    }
}

impl Inbox {
    pub fn new(dialect: Dialect) -> Self {
        Self { state: Mutex::new(State { dialect, ..State::default() }), changed: Condvar::new() }
    }

    /// Takes in lines until the input ends.
    pub fn fill(&self, input: impl BufRead, output: &Output<impl Write>) {
        for frame in FrameReader::lines(input).map_while(Result::ok) {
            let mut state = self.lock();
            state.receive(frame, output);
            self.changed.notify_all();
            while state.is_full() {
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
        self.lock().is_closed = true;
        self.changed.notify_all();
        std::thread::sleep(GRACE);
        self.lock().receive(Frame { text: "quit".to_owned(), is_truncated: false }, output);
    }

    /// Waits for the next line, unless the input has ended.
    pub fn next(&self) -> Option<Frame> {
        let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closed;
        let mut state = self.changed.wait_while(self.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
        if state.is_full() {
            self.changed.notify_all();
        }
        let frame = state.waiting.pop_front()?;
        state.waiting_bytes -= memory_of(&frame);
        Some(frame)
    }

    /// Runs a search under the control of the lines that follow its `go`, whether they have arrived yet or not.
    pub fn run_search<T>(&self, search: RunningSearch, output: &Output<impl Write>, run: impl FnOnce() -> T) -> T {
        {
            let mut state = self.lock();
            state.search = Some(search);
            state.waiting_bytes = 0;
            for frame in std::mem::take(&mut state.waiting) {
                state.receive(frame, output);
            }
        }
        self.changed.notify_all();
        let outcome = run();
        self.lock().search = None;
        outcome
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn receive(&mut self, frame: Frame, output: &Output<impl Write>) {
        match (&mut self.search, self.dialect.command_word(&frame.text)) {
            (Some(_), "ping") => return output.send(&Reply::Pong),
            (Some(search), "ponder-hit") if !search.has_next_go => return search.signals.ponder_hit(),
            // These stay in the queue too, since they end every search that was asked for before them.
            (Some(search), "stop" | "quit") => search.signals.stop(),
            (Some(search), "go") => search.has_next_go = true,
            _ => {}
        }
        self.waiting_bytes += memory_of(&frame);
        self.waiting.push_back(frame);
        if let Some(search) = self.search.as_ref().filter(|search| search.is_infinite && self.is_full()) {
            search.signals.stop();
        }
    }

    fn is_full(&self) -> bool {
        self.waiting_bytes > MAX_WAITING_BYTES
    }
}

fn memory_of(frame: &Frame) -> usize {
    size_of::<Frame>() + frame.text.capacity()
}
