//! Hub, the library and the command line are one engine: the same input gives the same move or the same refusal.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use damier_api::{Engine, Options, Search};
use damier_board::{Game, Position, Variant};
use damier_engine::book::{Book, BookMove, Entry, GameCounts};
use damier_protocol::hub::Reply;
use serde_json::Value;

use crate::common::{self, FROZEN_NETWORK, Run};

const MIDDLE: &str = "W:W25,27,28,32,33,34,37,38,39,42,43,48:B3,8,9,12,13,14,16,17,19,21,23,24";
/// Every search ends at this many nodes at the latest, so that the machine's speed decides nothing.
const NODES: u64 = 20_000;

#[derive(Clone, Copy, Default)]
struct Setup<'a> {
    variant: Variant,
    fen: Option<&'a str>,
    /// The seconds left.
    clock: f64,
    network: Option<&'a str>,
    book: Option<&'a str>,
}

/// The move, its depth and its nodes, or the refusal.
type Answer = Result<(String, u64, u64), String>;

impl Setup<'_> {
    fn position(self) -> Position {
        self.fen.map_or(self.variant.start(), |fen| Position::from_fen(fen, self.variant).unwrap())
    }

    fn over_hub(self) -> Answer {
        let mut hub = common::damier().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (network, book) = (self.network.unwrap_or_default(), self.book.unwrap_or_default());
        let (variant, uses_book) = (self.variant.to_string(), self.book.is_some().to_string());
        let input = hub.stdin.as_mut().unwrap();
        for (name, value) in [("variant", &*variant), ("network", network), ("book-file", book), ("book", &uses_book)] {
            writeln!(input, "set-param name={name} value=\"{value}\"").unwrap();
        }
        writeln!(input, "init\npos fen={}\nlevel time={} nodes={NODES}\ngo think", self.position(), self.clock)
            .unwrap();
        let mut last_info = None;
        let mut replies = BufReader::new(hub.stdout.take().unwrap()).lines();
        let answer = replies.find_map(|line| match line.unwrap().parse().unwrap() {
            Reply::Error(cause) => Some(Err(cause)),
            Reply::Info(info) => {
                last_info = info.depth.zip(info.nodes);
                None
            }
            Reply::Done { best, .. } => last_info.map(|(depth, nodes)| Ok((best.unwrap(), depth.into(), nodes))),
            _ => None,
        });
        hub.kill().and_then(|()| hub.wait()).unwrap();
        answer.unwrap()
    }

    fn in_library(self) -> Answer {
        let options = self.network.into_iter().fold(Options::new(), Options::network);
        let options = self.book.into_iter().fold(options, Options::book);
        let search = Search::new().clock(Duration::from_secs_f64(self.clock), Duration::ZERO).nodes(NODES);
        let report = Engine::with_options(&options).unwrap().search(&Game::new(self.position()), &search);
        report.map(|it| (it.best().unwrap().to_string(), it.depth.into(), it.nodes)).map_err(|cause| cause.to_string())
    }

    fn on_command_line(self) -> Answer {
        let mut command = common::damier();
        command.args(["analyze", "--json", "--lines", "1", "--variant", self.variant.name()]);
        command.args(["--fen", &self.position().to_string(), "--clock", &self.clock.to_string()]);
        command.args(["--nodes", &NODES.to_string()]);
        command.args(self.network.iter().flat_map(|file| ["--network", file]));
        let run = Run::of(command.args(self.book.iter().flat_map(|file| ["--book", file])));
        if let Some(cause) = run.stderr.strip_prefix("error: ") {
            return Err(cause.trim_end().to_owned());
        }
        let json: Value = serde_json::from_str(&run.succeeded().stdout).unwrap();
        let count = |name: &str| json[name].as_u64().unwrap();
        Ok((json["best"].as_str().unwrap().to_owned(), count("depth"), count("nodes")))
    }

    #[track_caller]
    fn answer(self) -> Answer {
        let over_hub = self.over_hub();
        assert_eq!(self.in_library(), over_hub, "the library");
        assert_eq!(self.on_command_line(), over_hub, "the command line");
        over_hub
    }
}

/// A book whose only move is 35-30, which no search would choose.
fn write_book(path: &Path, variant: Variant) {
    let entry = |position: Position| {
        let listed = |&mv: &damier_board::Move| BookMove {
            mv,
            score: if mv.to_string() == "35-30" { 0 } else { -50 },
            games: GameCounts::default(),
        };
        (position, Entry { ply: 0, moves: position.legal_moves().iter().map(listed).collect() })
    };
    let start = variant.start();
    let after = start.play(start.parse_move("35-30").unwrap()).unwrap();
    std::fs::write(path, Book::serialise(variant, [entry(start), entry(after)])).unwrap();
}

#[test]
fn a_clock_gives_the_same_move() {
    let setup = Setup { fen: Some(MIDDLE), clock: 36_000.0, ..Setup::default() };
    let built_in = setup.answer().unwrap();
    assert!(built_in.2 >= NODES);
    // Two networks can agree on one position's move and depth by chance.
    let differs = |fen| {
        let setup = Setup { fen: Some(fen), ..setup };
        Setup { network: Some(FROZEN_NETWORK), ..setup }.answer().unwrap() != setup.answer().unwrap()
    };
    assert!([MIDDLE, "W:W24,29,32,36,38,45:B9,13,15,17,21,26", "B:W36-50:B1-15"].into_iter().any(differs));
    // The move overhead takes all of this clock.
    assert_eq!(Setup { clock: 0.001, ..setup }.answer().unwrap().1, 1);
    let forced = Setup { fen: Some("W:W28,46,47,48,49:B1,2,3,4,23"), ..setup }.answer().unwrap();
    assert!(forced.0 == "28x19x23" && forced.2 < NODES, "{forced:?}");
}

#[test]
fn a_book_gives_the_same_move_or_the_same_refusal() {
    let file = tempfile::NamedTempFile::new().unwrap();
    write_book(file.path(), Variant::Killer);
    let setup = Setup { variant: Variant::Killer, clock: 36_000.0, book: file.path().to_str(), ..Setup::default() };
    assert_eq!(setup.answer(), Ok(("35-30".to_owned(), 0, 0)));
    assert!(Setup { fen: Some(MIDDLE), ..setup }.answer().unwrap().2 >= NODES);
    let refusal = Setup { variant: Variant::Normal, ..setup }.answer().unwrap_err();
    assert_eq!(refusal, "the book is for killer draughts, not normal");
}

#[test]
fn another_variants_network_gives_the_same_refusal() {
    let setup = Setup { variant: Variant::Frisian, clock: 60.0, network: Some(FROZEN_NETWORK), ..Setup::default() };
    assert_eq!(setup.answer().unwrap_err(), "the network is for normal draughts, not frisian");
}

#[test]
fn a_level_is_the_librarys_skill() {
    let mut engine = Engine::new().unwrap();
    for seed in 0..4 {
        let played = common::run(&["play", "--level", "medium", "--black", "--seed", &seed.to_string()]).succeeded();
        let best = engine.search(&Game::default(), &Search::new().skill(10).seed(seed)).unwrap().best().unwrap();
        assert!(played.stdout.contains(&format!("Damier played {best}.")), "{best} in {}", played.stdout);
    }
}
