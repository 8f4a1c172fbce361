//! How the mock chooses its moves, and when it fails on purpose.

use std::io::Write;
use std::process::{Command, exit};
use std::time::Duration;
use std::{env, fs, thread};

use damier_board::{Move, Position};

/// The mock's settings, from arguments of the form `key=value`.
pub struct MockEngine {
    /// `sight`: the depth of the material search. With 0 it plays at random, but always the same move in a position.
    depth: u32,
    /// `salt`: the seed for the choice among equal moves.
    seed: u64,
    /// `think`: milliseconds for each move.
    think: Duration,
    /// `fault` and `at`: the kind of fault, and the move from which it occurs, counted since the process started.
    fault: Option<(String, u32)>,
    moves: u32,
}

pub enum Action {
    /// A move, with its score in men.
    Play(Move, i32),
    Fault(String),
}

pub fn argument(key: &str) -> Option<String> {
    env::args().find_map(|word| Some(word.strip_prefix(key)?.strip_prefix('=')?.to_owned()))
}

pub fn number(key: &str) -> Option<u32> {
    argument(key)?.parse().ok()
}

impl MockEngine {
    /// Appends our process id to the file that `pids` names, and with `child` also that of a new, idle child.
    pub fn new() -> Self {
        if let Some(path) = argument("pids") {
            let mut file = fs::File::options().create(true).append(true).open(path).unwrap();
            let child = argument("child").map(|_| Command::new(env::current_exe().unwrap()).arg("mode=idle").spawn());
            for pid in child.map(|child| child.unwrap().id()).into_iter().chain([std::process::id()]) {
                file.write_all(format!("{pid}\n").as_bytes()).unwrap();
            }
        }
        Self {
            depth: number("sight").unwrap_or(0),
            seed: number("salt").unwrap_or(0).into(),
            think: Duration::from_millis(number("think").unwrap_or(0).into()),
            fault: argument("fault").map(|fault| (fault, number("at").unwrap_or(1))),
            moves: 0,
        }
    }

    /// Chooses a move. It crashes or hangs here if told to, and returns the faults that depend on the protocol.
    pub fn next_action(&mut self, position: &Position) -> Action {
        self.moves += 1;
        thread::sleep(self.think);
        match self.fault.as_ref().filter(|(_, at)| self.moves >= *at).map(|(fault, _)| fault.as_str()) {
            Some("crash") => {
                eprintln!("out of <cheese>");
                exit(3)
            }
            Some("hang") => idle(),
            Some(other) => Action::Fault(other.to_owned()),
            None => self.choose(position),
        }
    }

    fn choose(&self, position: &Position) -> Action {
        let seed = position.own().bits() ^ position.enemy().bits().rotate_left(17) ^ self.seed;
        let tie_break = |mv: Move| {
            let squares = u64::from(mv.origin().number() * 64 + mv.target().number());
            let mixed = (seed ^ squares << 20).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mixed.rotate_left(31).wrapping_mul(0xbf58_476d_1ce4_e5b9)
        };
        let score = |mv: Move| match self.depth {
            0 => material(position),
            depth => -search(&position.play_unchecked(mv), depth - 1),
        };
        let best = position.legal_moves().iter().copied().max_by_key(|&mv| (score(mv), tie_break(mv))).unwrap();
        Action::Play(best, score(best))
    }
}

pub fn idle() -> ! {
    // The sleep is finite, in case a failing test leaves the process behind.
    thread::sleep(Duration::from_secs(600));
    exit(0)
}

fn material(position: &Position) -> i32 {
    position.own().count() as i32 - position.enemy().count() as i32
}

fn search(position: &Position, depth: u32) -> i32 {
    if depth == 0 && !position.has_capture() {
        return material(position);
    }
    let moves = position.legal_moves();
    moves.iter().map(|&mv| -search(&position.play_unchecked(mv), depth.saturating_sub(1))).max().unwrap_or(-99)
}
