//! What the mock plays, and when it misbehaves.

use std::io::Write;
use std::process::{Command, exit};
use std::time::Duration;
use std::{env, fs, thread};

use damier_board::{Move, Position};

/// Set by arguments of the form `key=value`.
pub struct Brain {
    /// `sight`: plies of material search. With 0 it plays at random, but always alike in one position.
    sight: u32,
    /// `salt`: varies that choice.
    salt: u64,
    /// `think`: milliseconds for each move.
    think: Duration,
    /// `fault`, at move `at` of the process's life.
    fault: Option<(String, u32)>,
    moves: u32,
}

pub enum Decision {
    /// With its score in men.
    Play(Move, i32),
    Misbehave(String),
}

pub fn argument(key: &str) -> Option<String> {
    env::args().find_map(|word| Some(word.strip_prefix(key)?.strip_prefix('=')?.to_owned()))
}

pub fn number(key: &str) -> Option<u32> {
    argument(key)?.parse().ok()
}

impl Brain {
    /// `pids` names a file to add our process id to, and with `child` that of a child which never ends.
    pub fn new() -> Self {
        if let Some(path) = argument("pids") {
            let mut file = fs::File::options().create(true).append(true).open(path).unwrap();
            let child = argument("child").map(|_| Command::new(env::current_exe().unwrap()).arg("mode=idle").spawn());
            for pid in child.map(|child| child.unwrap().id()).into_iter().chain([std::process::id()]) {
                file.write_all(format!("{pid}\n").as_bytes()).unwrap();
            }
        }
        Self {
            sight: number("sight").unwrap_or(0),
            salt: number("salt").unwrap_or(0).into(),
            think: Duration::from_millis(number("think").unwrap_or(0).into()),
            fault: argument("fault").map(|fault| (fault, number("at").unwrap_or(1))),
            moves: 0,
        }
    }

    /// Acts out the faults that are alike in every protocol, and returns the others.
    pub fn decide(&mut self, position: &Position) -> Decision {
        self.moves += 1;
        thread::sleep(self.think);
        match self.fault.as_ref().filter(|(_, at)| self.moves >= *at).map(|(fault, _)| fault.as_str()) {
            Some("crash") => {
                eprintln!("out of <cheese>");
                exit(3)
            }
            Some("hang") => idle(),
            Some(other) => Decision::Misbehave(other.to_owned()),
            None => self.choose(position),
        }
    }

    fn choose(&self, position: &Position) -> Decision {
        let seed = position.own().bits() ^ position.enemy().bits().rotate_left(17) ^ self.salt;
        let luck = |mv: Move| {
            let squares = u64::from(mv.origin().number() * 64 + mv.target().number());
            (seed ^ squares << 20)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(31)
                .wrapping_mul(0xbf58_476d_1ce4_e5b9)
        };
        let worth = |mv: Move| match self.sight {
            0 => balance(position),
            sight => -search(&position.play_unchecked(mv), sight - 1),
        };
        let best = position.legal_moves().iter().copied().max_by_key(|&mv| (worth(mv), luck(mv))).unwrap();
        Decision::Play(best, worth(best))
    }
}

pub fn idle() -> ! {
    // Not for ever, in case a failing test does leave it behind.
    thread::sleep(Duration::from_secs(600));
    exit(0)
}

fn balance(position: &Position) -> i32 {
    position.own().count() as i32 - position.enemy().count() as i32
}

fn search(position: &Position, depth: u32) -> i32 {
    if depth == 0 && !position.has_capture() {
        return balance(position);
    }
    let moves = position.legal_moves();
    moves.iter().map(|&mv| -search(&position.play_unchecked(mv), depth.saturating_sub(1))).max().unwrap_or(-99)
}
